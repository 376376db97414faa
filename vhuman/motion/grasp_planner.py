"""Choosing a hand, a grasp and a route to it, before anything moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from ..actor.arm import Arm
from ..actor.events import Failure, Hopeless
from ..actor.plan_cache import key_of
from ..actor.snapshot import Snapshot
from ..animation.interpolation import Keys
from ..animation.route import Route
from ..body.colliders import HANDS
from ..geometry.transforms import inverse, moved
from ..grasping.balance import SURE_FRICTION
from ..grasping.choices import Choice, Reacher, natural_reach
from ..grasping.database import GraspType
from ..grasping.grasp import WIDEST_AT, Grasp
from ..grasping.hold_test import MOST_SQUEEZE, TooHeavy, strength_of
from ..grasping.search import Option, search, work_of
from ..grasping.wrist_sampling import find_sites
from ..world.objects import Thing
from ..world.physics import GRAVITY
from ..world.ports import find_ports
from ..world.ports.port import Port
from .goal_poses import Ends, easiest_first
from .grasp_cache import CachedGrasp, GraspCacheKey
from .grasp_hints import Hint, Round
from .motion_request import MotionRequest, approach_of, steady

T = TypeVar("T")

_Sound = tuple[float, float, Arm, Grasp, np.ndarray]  # the search's cost, the further cost, and the arm's angles

_BEYOND_ANY_GRIP = 3.0  # times the strongest grasp, for a weight that is not worth a search
_TRIFLE = 3.0  # a further cost that is not worth looking at another grasp for
_INSECURE = 20.0  # the cost of a grasp that would not hold upside down
_USELESS = 100.0  # and of one with which the thing cannot go where the plan takes it
_FOR_DISHES = ("feix:extension-type", "feix:parallel-extension")
_HIGH = 1.2  # hand lengths below the shoulder
_BEHIND = np.radians(110)
_EVERYDAY = 10.0  # types with less reluctance than this are tried first
_RIGHT_HANDED = 0.05  # metres to the left of the body's middle that the right hand still takes


@dataclass(frozen=True, eq=False)
class GraspRequest:
    thing: Thing
    port: Port | None = None
    type: GraspType | None = None
    closes: bool = False  # the fingers close as soon as the hand is there
    onward: Callable[[Arm], tuple[Ends, Ends]] | None = None  # as `onward_ends` gives them
    hint: Hint = field(default_factory=Hint)
    opening: float | None = None
    arc: float | None = None
    vet: Callable[[Arm, Grasp, np.ndarray], None] | None = None  # raises `Failure` for a grasp that will not serve
    drawback: Callable[[Arm, Grasp], float] = lambda arm, grasp: 0.0  # the cost of a grasp for the work to be done
    rehearsed: GraspPlan | None = None  # what worked in imagination, before the body got here
    cache_key: Callable[[list[Arm]], GraspCacheKey | None] = lambda arms: None  # by which a grasp is known again
    body: Snapshot | None = None  # as it will be, if not as it is
    terms: Mapping[str, Any] = field(default_factory=dict)  # of the contact policy
    hasty: bool = False  # only the first round of the search is worth its time


@dataclass(frozen=True, eq=False)
class GraspPlan:
    request: MotionRequest
    grasp: Grasp
    route: Route
    fingers: Keys


def nearer_first(arms: list[Arm], point: np.ndarray) -> list[Arm]:
    left = moved(inverse(arms[0].actor.frames[0]), point)[0] > _RIGHT_HANDED
    return sorted(arms, key=lambda arm: (arm.side == "l") != left)


def reacher_of(arm: Arm, reluctance: float = 0.0) -> Reacher:
    return Reacher(arm.hand, arm.limb, arm.base, arm.coming_angles, reluctance)


def shortfall(reacher: Reacher, point: np.ndarray) -> float:
    """How far a point is beyond the hollow of the hand, at full stretch."""
    wrist = reacher.limb.chain.tip(reacher.base, natural_reach(reacher, point))
    return float(np.linalg.norm(moved(wrist, reacher.hand.hollow) - point))


def plan_grasp(arms: list[Arm], grasp_request: GraspRequest) -> GraspPlan:
    thing = grasp_request.thing
    arms = sorted(nearer_first(arms, thing.centre), key=lambda arm: arm.side != grasp_request.hint.side)

    def attempt(arm: Arm, grasp: Grasp, angles: np.ndarray) -> GraspPlan:
        if grasp_request.vet is not None:
            grasp_request.vet(arm, grasp, angles)
        request = replace(MotionRequest.now(arm).toward(thing.box()), arc=grasp_request.arc).declaring(
            intended=[(HANDS[arm.side], thing)]
        )
        now = key_of(
            ("preshape", arm.hand, grasp_request.closes, grasp_request.opening),
            arm.wrist,
            (),
            arm.posture,
            grasp.ready,
            grasp.wide,
            grasp.closed,
        )
        fingers = arm.actor.stage.plan_cache.of(
            now, lambda: grasp.preshape(arm.posture, grasp_request.closes, grasp_request.opening)
        )
        arrive = approach_of(grasp, grasp.wrist_in_world)
        if (hinted := grasp_request.hint.arrival(grasp, arrive)) is not None:
            with suppress(Failure):
                return GraspPlan(request, grasp, request.route(angles, fingers, hinted), fingers)
        try:
            return GraspPlan(request, grasp, request.route(angles, fingers, arrive), fingers)
        except Failure:  # where there is little room, the hand opens no wider than it has to
            narrow = Keys((0, WIDEST_AT, 1), (arm.posture, grasp.ready, grasp.ready))
            return GraspPlan(request, grasp, request.route(angles, narrow, arrive), narrow)

    if (cache_key := grasp_request.cache_key(arms)) and (known := cache_key.recall(exactly=True)):
        with suppress(Failure):
            return attempt(arms[0].actor.arms[known.side], known.grasp, known.angles)
    return first_that_works(
        {reacher_of(arm, 2.0 * k): arm for k, arm in enumerate(arms)}, grasp_request, attempt, cache_key
    )


def first_that_works(
    reachers: dict[Reacher, Arm],
    grasp_request: GraspRequest,
    attempt: Callable[[Arm, Grasp, np.ndarray], T],
    cache_key: GraspCacheKey | None = None,
) -> T:
    """Offer sound grasps, with the arm's angles, to `attempt`, until it raises no `Failure`."""
    thing, (first, arm) = grasp_request.thing, next(iter(reachers.items()))
    outline = moved(thing.transform, thing.shape.outline)
    shoulder = first.limb.chain.frames(first.base, first.angles)[first.limb.trunk.sum() + 1, :3, 3]
    nearest = outline[np.linalg.norm(outline - shoulder, axis=1).argmin()]
    short = min(shortfall(reacher, nearest) for reacher in reachers)
    x, _, z = moved(inverse(first.limb.chain.frames(first.base, first.angles)[3]), nearest)  # from the pelvis
    if short > 0.4 * arm.hand.length:
        raise Failure(f"{thing.name} is out of reach, by about {100 * short:.0f} cm")
    if abs(np.arctan2(x, z)) > _BEHIND and np.hypot(x, z) > arm.hand.length:
        raise Failure(f"{thing.name} is behind {arm.actor.name}, who cannot turn round to it")

    if grasp_request.type is not None and grasp_request.type.cannot_lift:
        raise Hopeless(f"cannot grasp {thing.name}: {grasp_request.type.cannot_lift}")
    strongest = strength_of(arm.hand, max(kind.strength for kind in arm.actor.stage.grasps.unasked()))
    if not thing.fixed and thing.laden_mass * GRAVITY > _BEYOND_ANY_GRIP * strongest:
        raise Hopeless(f"cannot grasp {thing.name}: it is too heavy for one hand, at {thing.laden_mass:.3g} kg")
    rounds = _rounds(reachers, grasp_request)
    if thing.centre[1] > shoulder[1] - _HIGH * arm.hand.length:  # the elbow may have to rise over what it is on
        raised = {r: [replace(r, limb=limb) for limb in r.limb.overhead()] for r in reachers}
        rounds[-1:-1] = [(raised[hands[0]], tried, 1 + k) for k, (hands, tried, _) in enumerate(rounds[-2:])]
        reachers = reachers | {other: own for r, own in reachers.items() for other in raised[r]}
    requests = {
        r: MotionRequest(own, r.limb, r.base, r.angles, None, grasp_request.body or Snapshot.of(own.actor))
        .toward(thing.box())
        .declaring(**grasp_request.terms)
        for r, own in reachers.items()
    }
    reasons: Counter[str] = Counter()

    def candidates() -> Iterator[_Sound]:
        last_resorts = []
        if (known := grasp_request.rehearsed) is not None and reachers[first] is known.request.arm:
            yield from _sound(
                iter([Option(first, known.grasp, known.route.control[-1], 0.0)]), requests, grasp_request, reasons
            )
        if cache_key is not None and (cached_grasp := cache_key.recall(exactly=False)) is not None:
            reacher = next(reacher for reacher in reachers if reacher.hand.side == cached_grasp.side)
            for entry in _sound(
                iter([Option(reacher, cached_grasp.grasp, cached_grasp.angles, 0.0)]),
                requests,
                grasp_request,
                Counter(),
            ):
                if entry[1] + reacher.limb.effort(entry[4]) < cached_grasp.cost + _TRIFLE:
                    yield entry
        budget = arm.actor.search_budget
        for k, (hands, tried, thoroughness) in enumerate(rounds[: 1 if grasp_request.hasty else None]):
            if k and not budget.allows(work_of(len(hands) * len(tried), thoroughness) / 2):  # most end early
                continue
            near = {other: None for reacher in hands for other in requests[reacher].obstacles if other is not thing}
            options = search(hands, thing, tried, list(near), int(arm.actor.rng.integers(2**31)), thoroughness, budget)
            for entry in _best_first(_sound(options, requests, grasp_request, reasons)):
                if entry[1] < _USELESS:
                    yield entry
                else:
                    last_resorts.append(entry)
        yield from last_resorts

    for _, further, chosen, grasp, angles in candidates():
        try:
            outcome = attempt(chosen, grasp, angles)
        except Failure as failure:
            reasons[str(failure)] += 10
            if not arm.actor.search_budget.allows():
                break
        else:
            if cache_key is not None:
                cache_key.learn(CachedGrasp(chosen.side, grasp, angles, further + chosen.limb.effort(angles)))
            return outcome
    raise _explain(arm, grasp_request, reasons, short)


def _best_first(sound: Iterator[_Sound]) -> Iterator[_Sound]:
    """A grasp with a drawback that the search did not know of waits, until those that come after it are no better."""
    waiting: list[_Sound] = []
    for entry in sound:
        waiting = sorted([*waiting, entry], key=lambda entry: entry[0] + entry[1])
        while waiting and waiting[0][0] + waiting[0][1] <= entry[0] + _TRIFLE:
            yield waiting.pop(0)
    yield from waiting


def _rounds(reachers: dict[Reacher, Arm], grasp_request: GraspRequest) -> list[Round]:
    """What to try, in order, and how hard: what is hinted, the nearer hand and the everyday types, and everything."""
    hands, thing, stage = list(reachers), grasp_request.thing, next(iter(reachers.values())).actor.stage
    if (pins := stage.pins.get(thing)) and grasp_request.type is None and grasp_request.port is None:
        pairs = sorted(((pin, r) for r in hands for pin in pins), key=lambda pair: pair[0].side != pair[1].hand.side)
        return [([r], [choice], 1) for pin, r in pairs for choice in pin.for_side(r.hand.side, thing).choices(r.hand)]
    types = [grasp_request.type] if grasp_request.type else list(stage.grasps.unasked())
    liked = grasp_request.type or grasp_request.hint.type
    hinted = grasp_request.hint.rounds(hands, thing, [liked] if liked else types, grasp_request.port)
    if ports := (grasp_request.port,) if grasp_request.port else thing.ports:
        typed = [port for port in ports if port.grasp_type and not grasp_request.type]
        others = tuple(port for port in ports if port not in typed)
        choices = [Choice(stage.grasps.find(port.grasp_type or ""), (port,), True) for port in typed]
        choices += [Choice(grasp_type, others, True) for grasp_type in types if others]
    else:
        choices = [Choice(grasp_type, find_ports(thing.shape)) for grasp_type in types]
    everyday = [choice for choice in choices if (choice.type.reluctance or 0) < _EVERYDAY] or choices
    rims = tuple(
        port for port in choices[-1].ports if port.kind == "rim" and port.reluctance < 1 and not port.grasp_type
    )
    if rims and not grasp_request.type:  # a dish takes a grasp of its own, with the hand turned far from its easiest
        dishes = [Choice(stage.grasps.find(name), rims, choices[-1].strict) for name in _FOR_DISHES]
        under = [replace(dish, thumb_on_top=True) for dish in dishes]
        return [
            *hinted,
            (hands[:1], [*everyday, dishes[0]], 1),
            *[([h], under, 5) for h in hands],
            (hands, [*choices, *dishes], 3),
        ]
    return [*hinted, (hands[:1], everyday, 1), (hands, choices, 3)]


def _sound(
    options: Iterator[Option],
    requests: dict[Reacher, MotionRequest],
    grasp_request: GraspRequest,
    reasons: Counter[str],
) -> Iterator[_Sound]:
    """The options that hold, that the arm gets to, and that serve for what comes next."""
    for option in options:
        request, grasp, cost = requests[option.reacher], option.grasp, option.cost
        arm = request.arm
        angles, reached, _ = request.limb.reach(request.base, grasp.wrist_in_world, option.angles)
        fault = grasp.fault(strength_of(arm.hand, grasp.type.strength))
        if not fault and not reached:
            fault = "the arm cannot get the hand there"
        if not fault:
            angles, culprit = request.with_elbow_clear(grasp.wrist_in_world, angles, grasp.ready)
            fault = culprit and f"{culprit} is in the way"
        if not fault and grasp_request.type is not None and (missing := grasp.missing_digits()):
            fault = f"the {missing[0]} does not meet it, as a {grasp_request.type.category} grasp needs"
        if fault:
            reasons[fault] += 1
            continue
        cost += grasp_request.hint.cost(grasp)
        further = (
            _insecurity(grasp)
            + _onward_cost(request, grasp, angles, grasp_request)
            + grasp_request.drawback(arm, grasp)
        )
        yield cost, further, arm, grasp, angles


def _insecurity(grasp: Grasp) -> float:
    """The cost of a grasp that would not hold any way up, or only with no friction and no strength to spare."""
    thing, strength = grasp.thing, strength_of(grasp.hand, grasp.type.strength)
    most = min(MOST_SQUEEZE, strength / (thing.mass * GRAVITY))
    if grasp.contacts.worst_squeeze(thing, SURE_FRICTION) < 0.7 * most:
        return 0.0
    return _INSECURE * (0.6 if grasp.contacts.worst_squeeze(thing) < most else 1.2)


def _onward_cost(request: MotionRequest, grasp: Grasp, angles: np.ndarray, grasp_request: GraspRequest) -> float:
    """Of the posture in which this grasp leaves the arm where the plan takes the thing.

    A place that no grasp serves for is for the later behavior to report.
    """
    ends, distant = grasp_request.onward(request.arm) if grasp_request.onward else ([], [])
    if not ends:
        return 0.0
    laden = replace(request, carried=(grasp.thing, inverse(grasp.wrist))).toward(
        np.array([end[:3, 3] for end, _ in ends])
    )
    options = easiest_first(request.arm, [(end @ grasp.wrist, extra) for end, extra in ends], angles)
    if distant:
        if not any(_hand_fits(request, grasp, end) for end, _ in distant):
            return _USELESS
        return 0.6 * min(options[0][0] if options else np.inf, 80.0)
    return next(
        (0.6 * min(cost, 80.0) for cost, there in options if not laden.in_the_way(there, grasp.closed)), _USELESS
    )


def _hand_fits(request: MotionRequest, grasp: Grasp, end: np.ndarray) -> bool:
    """Has the hand room where the thing ends, wherever the body will stand? A rim may be in the fingers' way."""
    ignored = [grasp.thing, *grasp.thing.cargo, *request.arm.actor.stage.collisions.bodies_near(end[None, :3, 3], 0.3)]
    return request.hand_obstruction([end @ grasp.wrist], steady(grasp.closed), ignored=ignored) is None


def _explain(arm: Arm, grasp_request: GraspRequest, reasons: Counter[str], short: float) -> Failure:
    widths = find_sites(grasp_request.thing, grasp_request.port).widths
    types = [grasp_request.type] if grasp_request.type else arm.actor.stage.grasps.unasked()
    span = max(arm.hand.aperture(arm.hand.limited(kind.start)) for kind in types)
    kind = f"a {grasp_request.type.category} grasp" if grasp_request.type else "the hand"
    if arm.actor.stage.pins.get(grasp_request.thing) and not (grasp_request.type or grasp_request.port):
        kind = "its pinned grasp"
    opening = f"cannot grasp {grasp_request.thing.name}: "
    if (narrowest := np.percentile(np.minimum(widths, 1e3), 3)) > 0.9 * span:
        sizes = f"it is {100 * narrowest:.0f} cm across where it is narrowest, and {kind} spans {100 * span:.0f} cm"
        return Hopeless(opening + sizes)
    if heavy := [reason for reason in reasons if isinstance(reason, TooHeavy)]:
        strongest = strength_of(arm.hand, max(kind.strength for kind in types))
        return (Hopeless if 4 * grasp_request.thing.laden_mass * GRAVITY > strongest else Failure)(opening + heavy[0])
    if short > 0.005:
        return Failure(opening + "it is at the very edge of the arm's reach")
    if not reasons:
        return Failure(opening + f"there is no room for {kind} to close on it")
    return Failure(opening + f"no placement of {kind} works; with the best ones, {reasons.most_common(1)[0][0]}")
