"""Choosing a hand, a grasp and a route to it, before anything moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from ..animation.interpolation import Keys
from ..geometry.transforms import inverse, transform_points
from ..grasping.choices import Choice, Reacher, natural_reach
from ..grasping.database import GraspType
from ..grasping.grasp import WIDEST_AT, Grasp
from ..grasping.hold_test import strength_of
from ..grasping.search import Option, search, work_of
from ..grasping.wrist_sampling import find_sites
from ..support.failure import Code, Failure, Reasons
from ..support.gravity import GRAVITY
from ..world.objects import Thing
from ..world.ports import find_ports
from ..world.ports.port import Port
from .actor_state import ActorState, ArmState
from .goal_poses import UNSUITABLE, nearer_first
from .grasp_cache import CachedGrasp, GraspCacheKey
from .grasp_costs import Onward, insecurity_cost, onward_cost, opening_cost
from .grasp_hints import Hint, Round
from .grasp_sets import from_set
from .motion_request import ArmMotion, MotionRequest, approach_of
from .plan_cache import Aim, key_of
from .uptake import Uptake

T = TypeVar("T")

Vet = Callable[[ArmState, Grasp, np.ndarray], None]  # raises `Failure` for a grasp that will not serve
_Sound = tuple[float, float, ArmState, Grasp, np.ndarray]  # the search's cost, the further cost, and the arm's angles

_BEYOND_ANY_GRIP = 3.0  # times the strongest grasp, for a weight that is not worth a search
_TRIFLE = 3.0  # a further cost that is not worth looking at another grasp for
_FOR_DISHES = ("feix:extension-type", "feix:parallel-extension")
_LARGE = 0.3  # metres of radius
_HIGH = 1.2  # hand lengths below the shoulder
_BESIDE = 0.7  # hand lengths
_BEHIND = np.radians(110)
_FRESH = 1.0  # of a search budget; a decision that has taken more is too hard for a grasp set
_EVERYDAY = 10.0  # types with less reluctance than this are tried first


@dataclass(frozen=True, eq=False)
class GraspRequest:
    thing: Thing
    port: Port | None = None
    type: GraspType | None = None
    closes: bool = False  # the fingers close as soon as the hand is there
    onward: Onward | None = None
    hint: Hint = field(default_factory=Hint)
    opening: float | None = None
    arc: float | None = None
    vet: Vet | None = None
    drawback: Callable[[ArmState, Grasp], float] = lambda arm, grasp: 0.0  # the cost of a grasp for the work to be done
    rehearsed: GraspPlan | None = None  # what was planned for this stance, before the body got here
    aims: list[Aim] | None = None  # of the carries that follow, if that is all, so that a grasp can be known again
    body: ActorState | None = None  # as it will be, if not as it is
    terms: Mapping[str, Any] = field(default_factory=dict)  # of the contact policy
    is_retry: bool = False  # a grasp has just failed in the making, so the stored ones are passed over
    hasty: bool = False  # only the first round of the search is worth its time
    rounds: Callable[[list[Reacher]], list[Round]] | None = None  # what to search, in place of the usual

    def insist(self, arm: ArmState, grasp: Grasp, angles: np.ndarray) -> None:
        """A `vet` for a change of grip: it refuses a grasp that will not serve for what comes next."""
        if self.drawback(arm, grasp) >= UNSUITABLE:
            raise Failure("the grip would not serve for what comes next", Code.NO_GRASP)


@dataclass(frozen=True, eq=False)
class GraspPlan:
    motion: ArmMotion
    grasp: Grasp
    uptake: Uptake | None = None  # what is to follow, if the grasp is only a first pinch


def handy_point(request: GraspRequest, body: ActorState) -> np.ndarray:
    """About where a hand will take hold: at the port, or at the middle, or at the near side of something large."""
    thing, ports = request.thing, [request.port] if request.port else request.thing.ports
    if not ports and thing.shape.radius < _LARGE:
        return thing.centre
    points = transform_points(thing.transform, [port.frame[:3, 3] for port in ports] if ports else thing.shape.outline)
    return np.asarray(points[np.linalg.norm(points - body.frames[0, :3, 3], axis=1).argmin()])


def reacher_of(arm: ArmState, reluctance: float = 0.0) -> Reacher:
    return Reacher(arm.hand, arm.limb, arm.base, arm.coming_angles, reluctance)


def shortfall(reacher: Reacher, point: np.ndarray) -> float:
    """How far a point is beyond the hollow of the hand, at full stretch."""
    wrist = reacher.limb.chain.tip(reacher.base, natural_reach(reacher, point))
    return float(np.linalg.norm(transform_points(wrist, reacher.hand.hollow) - point))


def plan_reach(arm: ArmState, point: np.ndarray, arc: float | None) -> ArmMotion:
    """Bring the hollow of the hand to a point."""
    if (short := shortfall(reacher_of(arm), point)) > 0.005:
        raise Failure(f"the point is out of reach, by about {100 * short:.0f} cm", Code.OUT_OF_REACH)
    request, angles = replace(MotionRequest.of(arm).toward(point[None]), arc=arc), natural_reach(reacher_of(arm), point)
    if blocked := request.in_the_way(angles, arm.posture):
        raise Failure(f"cannot reach the point: {blocked}", blocked.code)
    return request.plan(angles)


def route_to_grasp(request: MotionRequest, grasp: Grasp, angles: np.ndarray, fingers: Keys) -> GraspPlan:
    """Where there is little room, the hand opens no wider than it has to."""
    arrive, narrow = approach_of(grasp, grasp.wrist_in_world), (request.arm.posture, grasp.ready, grasp.ready)
    try:
        return GraspPlan(request.plan(angles, fingers, arrive), grasp)
    except Failure:
        return GraspPlan(request.plan(angles, Keys((0, WIDEST_AT, 1), narrow), arrive), grasp)


def plan_grasp(arms: list[ArmState], grasp_request: GraspRequest) -> GraspPlan:
    thing, closes, opening = grasp_request.thing, grasp_request.closes, grasp_request.opening
    arms = sorted(nearer_first(arms, thing.centre), key=lambda arm: arm.side != grasp_request.hint.side)

    def attempt(arm: ArmState, grasp: Grasp, angles: np.ndarray) -> GraspPlan:
        if grasp_request.vet is not None:
            grasp_request.vet(arm, grasp, angles)
        request = replace(MotionRequest.of(arm).toward(thing.box()), arc=grasp_request.arc).touching([thing])
        postures = arm.posture, grasp.ready, grasp.wide, grasp.closed
        now = key_of(("preshape", arm.hand, closes, opening), arm.wrist, (), *postures)
        fingers = arm.actor.context.cache.of(now, lambda: grasp.preshape(arm.posture, closes, opening))
        if (hinted := grasp_request.hint.arrival(grasp, approach_of(grasp, grasp.wrist_in_world))) is not None:
            with suppress(Failure):
                return GraspPlan(request.plan(angles, fingers, hinted), grasp)
        return route_to_grasp(request, grasp, angles, fingers)

    facts, aims = (grasp_request.port, grasp_request.type, closes, opening, grasp_request.arc), grasp_request.aims
    cache_key = None if aims is None else GraspCacheKey.of(arms, thing, facts, aims)
    if cache_key and (known := cache_key.recall(exactly=True)):
        with suppress(Failure):
            return attempt(arms[0].actor.arms[known.side], known.grasp, known.angles)
    return first_that_works(
        {reacher_of(arm, 2.0 * k): arm for k, arm in enumerate(arms)}, grasp_request, attempt, cache_key
    )


def first_that_works(
    reachers: dict[Reacher, ArmState],
    grasp_request: GraspRequest,
    attempt: Callable[[ArmState, Grasp, np.ndarray], T],
    cache_key: GraspCacheKey | None = None,
) -> T:
    """Offer sound grasps, with the arm's angles, to `attempt`, until it raises no `Failure`."""
    thing, (first, arm) = grasp_request.thing, next(iter(reachers.items()))
    outline = transform_points(thing.transform, thing.shape.outline)
    shoulder = first.limb.chain.frames(first.base, first.angles)[first.limb.trunk.sum() + 1, :3, 3]
    nearest = outline[np.linalg.norm(outline - shoulder, axis=1).argmin()]
    short = min(shortfall(reacher, nearest) for reacher in reachers)
    x, _, z = transform_points(
        inverse(first.limb.chain.frames(first.base, first.angles)[3]), nearest
    )  # from the pelvis
    if short > 0.4 * arm.hand.length:
        raise Failure(f"{thing.name} is out of reach, by about {100 * short:.0f} cm", Code.OUT_OF_REACH)
    if abs(np.arctan2(x, z)) > _BEHIND and np.hypot(x, z) > arm.hand.length:
        raise Failure(f"{thing.name} is behind {arm.actor.name}, who cannot turn round to it", Code.OUT_OF_REACH)

    if grasp_request.type is not None and grasp_request.type.cannot_lift:
        raise Failure(f"cannot grasp {thing.name}: {grasp_request.type.cannot_lift}", Code.UNSUITABLE)
    strongest = strength_of(arm.hand, max(kind.strength for kind in arm.actor.context.grasps.unasked()))
    if not thing.fixed and thing.laden_mass * GRAVITY > _BEYOND_ANY_GRIP * strongest:
        heavy = f"it is too heavy for one hand, at {thing.laden_mass:.3g} kg"
        raise Failure(f"cannot grasp {thing.name}: {heavy}", Code.TOO_HEAVY)
    rounds = _rounds(reachers, grasp_request)
    is_high = thing.centre[1] > shoulder[1] - _HIGH * arm.hand.length
    if rounds and (is_high or _is_hemmed_in(thing, arm)):  # the elbow may have to rise over its support or neighbours
        raised = {r: [replace(r, limb=limb) for limb in r.limb.overhead()] for r in reachers}
        if is_high:
            rounds[-1:-1] = [(raised[hands[0]], tried, 1 + k) for k, (hands, tried, _) in enumerate(rounds[-2:])]
        else:
            at = max(len(rounds) - 1, 1)
            rounds[at:at] = [(raised[r], rounds[at - 1][1], 1) for r in rounds[-1][0]]
        reachers = reachers | {other: own for r, own in reachers.items() for other in raised[r]}
    requests = {
        r: MotionRequest(own, r.limb, r.base, r.angles, None, grasp_request.body or own.actor)
        .toward(thing.box())
        .declaring(**grasp_request.terms)
        for r, own in reachers.items()
    }
    reasons = Reasons()

    def candidates() -> Iterator[_Sound]:
        last_resorts: list[_Sound] = []
        if (known := grasp_request.rehearsed) is not None and arm.side == known.motion.side:
            rehearsed = Option(first, replace(known.grasp, thing=thing), known.motion.goal, 0.0)
            yield from _sound([rehearsed], requests, grasp_request, reasons)
        if cache_key is not None and (cached_grasp := cache_key.recall(exactly=False)) is not None:
            reacher = next(reacher for reacher in reachers if reacher.hand.side == cached_grasp.side)
            cached = Option(reacher, cached_grasp.grasp, cached_grasp.angles, 0.0)
            for entry in _sound([cached], requests, grasp_request, Reasons()):
                if entry[1] + reacher.limb.effort(entry[4]) < cached_grasp.cost + _TRIFLE:
                    yield entry
        budget = arm.actor.context.budget
        for k, (hands, tried, thoroughness) in enumerate(rounds[: 1 if grasp_request.hasty else None]):
            if k and not budget.allows(work_of(len(hands) * len(tried), thoroughness) / 2):  # most end early
                continue
            near = {other: None for reacher in hands for other in requests[reacher].obstacles if other != thing}
            seed = int(arm.actor.context.rng.integers(2**31))
            searches = [(search(hands, thing, tried, list(near), seed, thoroughness, budget), reasons)]
            if hands == [first] and budget.spent < _FRESH and _is_plain(grasp_request, tried, thoroughness):
                searches.insert(0, (_known(arm.actor, first, thing, tried, list(near), seed), Reasons()))
            for options, noted in searches:
                for entry in _best_first(_sound(options, requests, grasp_request, noted)):
                    if entry[1] < UNSUITABLE:
                        yield entry
                    else:
                        last_resorts.append(entry)
        yield from last_resorts

    for _, further, chosen, grasp, angles in candidates():
        try:
            outcome = attempt(chosen, grasp, angles)
        except Failure as failure:
            reasons.add(failure, 10)
            if not arm.actor.context.budget.allows():
                break
        else:
            if cache_key is not None:
                cache_key.learn(CachedGrasp(chosen.side, grasp, angles, further + chosen.limb.effort(angles)))
            return outcome
    raise _explain(arm, grasp_request, reasons, short)


def _is_hemmed_in(thing: Thing, arm: ArmState) -> bool:
    """Does a neighbour stand up beside it, where the forearm or its sleeve would pass?"""
    near = arm.world.near(thing.box(), _BESIDE * arm.hand.length, thing)
    return any(other.box()[0, 1] < thing.centre[1] < other.box()[1, 1] for other in near if not other.holder)


def _is_plain(grasp_request: GraspRequest, choices: list[Choice], thoroughness: int) -> bool:
    """Is it a search that a grasp set may spare?"""
    thing = grasp_request.thing
    is_guided = grasp_request.rounds or any(own.placement or own.starts is not None for own in choices)
    is_guided = is_guided or grasp_request.is_retry
    return thoroughness == 1 and not (is_guided or thing.fixed or thing.holder or thing.link or thing.cargo)


def _known(
    actor: ActorState, reacher: Reacher, thing: Thing, choices: list[Choice], near: list[Thing], seed: int
) -> Iterator[Option]:
    for option, work in from_set(actor.anatomy, reacher, thing, choices, near, np.random.default_rng(seed)):
        actor.context.budget.spent += work
        yield option


def _best_first(sound: Iterator[_Sound]) -> Iterator[_Sound]:
    """A grasp with a drawback that the search did not know of waits, until those that come after it are no better."""
    waiting: list[_Sound] = []
    for entry in sound:
        waiting = sorted([*waiting, entry], key=lambda entry: entry[0] + entry[1])
        while waiting and waiting[0][0] + waiting[0][1] <= entry[0] + _TRIFLE:
            yield waiting.pop(0)
    yield from waiting


def _rounds(reachers: dict[Reacher, ArmState], grasp_request: GraspRequest) -> list[Round]:
    """What to try, in order, and how hard: what is hinted, the nearer hand and the everyday types, and everything."""
    hands, thing, context = list(reachers), grasp_request.thing, next(iter(reachers.values())).actor.context
    if grasp_request.rounds is not None:
        return grasp_request.rounds(hands)
    if (pins := context.pins.get(thing)) and grasp_request.type is None and grasp_request.port is None:
        pairs = sorted(((pin, r) for r in hands for pin in pins), key=lambda pair: pair[0].side != pair[1].hand.side)
        return [([r], [choice], 1) for pin, r in pairs for choice in pin.for_side(r.hand.side, thing).choices(r.hand)]
    types = [grasp_request.type] if grasp_request.type else list(context.grasps.unasked())
    liked = grasp_request.type or grasp_request.hint.type
    world = reachers[hands[0]].world
    hinted = grasp_request.hint.rounds(hands, thing, [liked] if liked else types, grasp_request.port, world)
    if ports := (grasp_request.port,) if grasp_request.port else thing.ports:
        typed = [port for port in ports if port.grasp_type and not grasp_request.type]
        others = tuple(port for port in ports if port not in typed)
        choices = [Choice(context.grasps.find(port.grasp_type or ""), (port,), True) for port in typed]
        choices += [Choice(grasp_type, others, True) for grasp_type in types if others]
    else:
        choices = [Choice(grasp_type, find_ports(thing.shape)) for grasp_type in types]
    everyday = [choice for choice in choices if (choice.type.reluctance or 0) < _EVERYDAY] or choices
    rims = tuple(
        port for port in choices[-1].ports if port.kind == "rim" and port.reluctance < 1 and not port.grasp_type
    )
    if rims and not grasp_request.type:  # a dish takes a grasp of its own, with the hand turned far from its easiest
        dishes = [Choice(context.grasps.find(name), rims, choices[-1].strict) for name in _FOR_DISHES]
        under = [replace(dish, thumb_on_top=True) for dish in dishes]
        return [
            *hinted,
            (hands[:1], [*everyday, dishes[0]], 1),
            *[([h], under, 5) for h in hands],
            (hands, [*choices, *dishes], 3),
        ]
    return [*hinted, (hands[:1], everyday, 1), (hands, choices, 3)]


def _sound(
    options: Iterable[Option],
    requests: dict[Reacher, MotionRequest],
    grasp_request: GraspRequest,
    reasons: Reasons,
) -> Iterator[_Sound]:
    """The options that hold, that the arm gets to, and that serve for what comes next."""
    for option in options:
        request, grasp, cost = requests[option.reacher], option.grasp, option.cost
        arm = request.arm
        angles, reached, _ = request.limb.reach(request.base, grasp.wrist_in_world, option.angles)
        fault = grasp.fault(strength_of(arm.hand, grasp.type.strength))
        if not fault and not reached:
            fault = Failure("the arm cannot get the hand there", Code.OUT_OF_REACH)
        if not fault:
            angles, fault = request.with_elbow_clear(grasp.wrist_in_world, angles, grasp.ready)
        if not fault and grasp_request.type is not None and (missing := grasp.missing_digits()):
            fault = Failure(f"the {missing[0]} does not meet it, as a {grasp.type.category} grasp needs", Code.NO_GRASP)
        if fault:
            reasons.add(fault)
            continue
        cost += grasp_request.hint.cost(grasp)
        further = (
            insecurity_cost(grasp)
            + onward_cost(request, grasp, angles, grasp_request.onward)
            + grasp_request.drawback(arm, grasp)
            + opening_cost(grasp, grasp_request.opening)
        )
        yield cost, further, arm, grasp, angles


def _explain(arm: ArmState, grasp_request: GraspRequest, reasons: Reasons, short: float) -> Failure:
    widths = find_sites(grasp_request.thing, grasp_request.port).widths
    types = [grasp_request.type] if grasp_request.type else arm.actor.context.grasps.unasked()
    span = max(arm.hand.aperture(arm.hand.limited(kind.start)) for kind in types)
    kind = f"a {grasp_request.type.category} grasp" if grasp_request.type else "the hand"
    if arm.actor.context.pins.get(grasp_request.thing) and not (grasp_request.type or grasp_request.port):
        kind = "its pinned grasp"
    opening = f"cannot grasp {grasp_request.thing.name}: "
    if (narrowest := np.percentile(np.minimum(widths, 1e3), 3)) > 0.9 * span:
        sizes = f"it is {100 * narrowest:.0f} cm across where it is narrowest, and {kind} spans {100 * span:.0f} cm"
        return Failure(opening + sizes, Code.UNSUITABLE)
    if heavy := next((reason for reason, code in reasons if code is Code.WEAK_GRASP), None):
        strongest = strength_of(arm.hand, max(kind.strength for kind in types))
        is_beyond = 4 * grasp_request.thing.laden_mass * GRAVITY > strongest
        return Failure(opening + heavy, Code.TOO_HEAVY if is_beyond else Code.WEAK_GRASP)
    if short > 0.005:
        return Failure(opening + "it is at the very edge of the arm's reach", Code.OUT_OF_REACH)
    if (commonest := reasons.commonest()) is None:
        return Failure(opening + f"there is no room for {kind} to close on it", Code.NO_GRASP)
    return Failure(opening + f"no placement of {kind} works; with the best ones, {commonest}", Code.NO_GRASP)
