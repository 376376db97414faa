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
from ..actor.plan_cache import situation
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
from .grasp_cache import Known, Occasion
from .grasp_hints import Hint, Round
from .motion_request import Errand, approach_of, steady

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
class Wish:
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
    rehearsed: Decision | None = None  # what worked in imagination, before the body got here
    occasion: Callable[[list[Arm]], Occasion | None] = lambda arms: None  # by which a grasp is known again
    body: Snapshot | None = None  # as it will be, if not as it is
    terms: Mapping[str, Any] = field(default_factory=dict)  # of the contact policy
    hasty: bool = False  # only the first round of the search is worth its time


@dataclass(frozen=True, eq=False)
class Decision:
    errand: Errand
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


def decide(arms: list[Arm], wish: Wish) -> Decision:
    thing = wish.thing
    arms = sorted(nearer_first(arms, thing.centre), key=lambda arm: arm.side != wish.hint.side)

    def attempt(arm: Arm, grasp: Grasp, angles: np.ndarray) -> Decision:
        if wish.vet is not None:
            wish.vet(arm, grasp, angles)
        errand = replace(Errand.now(arm).toward(thing.box()), arc=wish.arc).declaring(
            intended=[(HANDS[arm.side], thing)]
        )
        now = situation(
            ("preshape", arm.hand, wish.closes, wish.opening),
            arm.wrist,
            (),
            arm.posture,
            grasp.ready,
            grasp.wide,
            grasp.closed,
        )
        fingers = arm.actor.stage.habits.of(now, lambda: grasp.preshape(arm.posture, wish.closes, wish.opening))
        arrive = approach_of(grasp, grasp.wrist_in_world)
        if (hinted := wish.hint.arrival(grasp, arrive)) is not None:
            with suppress(Failure):
                return Decision(errand, grasp, errand.route(angles, fingers, hinted), fingers)
        try:
            return Decision(errand, grasp, errand.route(angles, fingers, arrive), fingers)
        except Failure:  # where there is little room, the hand opens no wider than it has to
            narrow = Keys((0, WIDEST_AT, 1), (arm.posture, grasp.ready, grasp.ready))
            return Decision(errand, grasp, errand.route(angles, narrow, arrive), narrow)

    if (occasion := wish.occasion(arms)) and (known := occasion.recall(exactly=True)):
        with suppress(Failure):
            return attempt(arms[0].actor.arms[known.side], known.grasp, known.angles)
    return first_that_works({reacher_of(arm, 2.0 * k): arm for k, arm in enumerate(arms)}, wish, attempt, occasion)


def first_that_works(
    reachers: dict[Reacher, Arm],
    wish: Wish,
    attempt: Callable[[Arm, Grasp, np.ndarray], T],
    occasion: Occasion | None = None,
) -> T:
    """Offer sound grasps, with the arm's angles, to `attempt`, until it raises no `Failure`."""
    thing, (first, arm) = wish.thing, next(iter(reachers.items()))
    outline = moved(thing.transform, thing.shape.outline)
    shoulder = first.limb.chain.frames(first.base, first.angles)[first.limb.trunk.sum() + 1, :3, 3]
    nearest = outline[np.linalg.norm(outline - shoulder, axis=1).argmin()]
    short = min(shortfall(reacher, nearest) for reacher in reachers)
    x, _, z = moved(inverse(first.limb.chain.frames(first.base, first.angles)[3]), nearest)  # from the pelvis
    if short > 0.4 * arm.hand.length:
        raise Failure(f"{thing.name} is out of reach, by about {100 * short:.0f} cm")
    if abs(np.arctan2(x, z)) > _BEHIND and np.hypot(x, z) > arm.hand.length:
        raise Failure(f"{thing.name} is behind {arm.actor.name}, who cannot turn round to it")

    if wish.type is not None and wish.type.cannot_lift:
        raise Hopeless(f"cannot grasp {thing.name}: {wish.type.cannot_lift}")
    strongest = strength_of(arm.hand, max(kind.strength for kind in arm.actor.stage.grasps.unasked()))
    if not thing.fixed and thing.laden_mass * GRAVITY > _BEYOND_ANY_GRIP * strongest:
        raise Hopeless(f"cannot grasp {thing.name}: it is too heavy for one hand, at {thing.laden_mass:.3g} kg")
    rounds = _rounds(reachers, wish)
    if thing.centre[1] > shoulder[1] - _HIGH * arm.hand.length:  # the elbow may have to rise over what it is on
        raised = {r: [replace(r, limb=limb) for limb in r.limb.overhead()] for r in reachers}
        rounds[-1:-1] = [(raised[hands[0]], tried, 1 + k) for k, (hands, tried, _) in enumerate(rounds[-2:])]
        reachers = reachers | {other: own for r, own in reachers.items() for other in raised[r]}
    errands = {
        r: Errand(own, r.limb, r.base, r.angles, None, wish.body or Snapshot.of(own.actor))
        .toward(thing.box())
        .declaring(**wish.terms)
        for r, own in reachers.items()
    }
    reasons: Counter[str] = Counter()

    def candidates() -> Iterator[_Sound]:
        last_resorts = []
        if (known := wish.rehearsed) is not None and reachers[first] is known.errand.arm:
            yield from _sound(iter([Option(first, known.grasp, known.route.control[-1], 0.0)]), errands, wish, reasons)
        if occasion is not None and (habit := occasion.recall(exactly=False)) is not None:
            reacher = next(reacher for reacher in reachers if reacher.hand.side == habit.side)
            for entry in _sound(iter([Option(reacher, habit.grasp, habit.angles, 0.0)]), errands, wish, Counter()):
                if entry[1] + reacher.limb.effort(entry[4]) < habit.cost + _TRIFLE:
                    yield entry
        budget = arm.actor.search_budget
        for k, (hands, tried, thoroughness) in enumerate(rounds[: 1 if wish.hasty else None]):
            if k and not budget.allows(work_of(len(hands) * len(tried), thoroughness) / 2):  # most end early
                continue
            near = {other: None for reacher in hands for other in errands[reacher].obstacles if other is not thing}
            options = search(hands, thing, tried, list(near), int(arm.actor.rng.integers(2**31)), thoroughness, budget)
            for entry in _best_first(_sound(options, errands, wish, reasons)):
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
            if occasion is not None:
                occasion.learn(Known(chosen.side, grasp, angles, further + chosen.limb.effort(angles)))
            return outcome
    raise _explain(arm, wish, reasons, short)


def _best_first(sound: Iterator[_Sound]) -> Iterator[_Sound]:
    """A grasp with a drawback that the search did not know of waits, until those that come after it are no better."""
    waiting: list[_Sound] = []
    for entry in sound:
        waiting = sorted([*waiting, entry], key=lambda entry: entry[0] + entry[1])
        while waiting and waiting[0][0] + waiting[0][1] <= entry[0] + _TRIFLE:
            yield waiting.pop(0)
    yield from waiting


def _rounds(reachers: dict[Reacher, Arm], wish: Wish) -> list[Round]:
    """What to try, in order, and how hard: what is hinted, the nearer hand and the everyday types, and everything."""
    hands, thing, stage = list(reachers), wish.thing, next(iter(reachers.values())).actor.stage
    if (pins := stage.pins.get(thing)) and wish.type is None and wish.port is None:
        pairs = sorted(((pin, r) for r in hands for pin in pins), key=lambda pair: pair[0].side != pair[1].hand.side)
        return [([r], [choice], 1) for pin, r in pairs for choice in pin.for_side(r.hand.side, thing).choices(r.hand)]
    types = [wish.type] if wish.type else list(stage.grasps.unasked())
    liked = wish.type or wish.hint.type
    hinted = wish.hint.rounds(hands, thing, [liked] if liked else types, wish.port)
    if ports := (wish.port,) if wish.port else thing.ports:
        typed = [port for port in ports if port.grasp_type and not wish.type]
        others = tuple(port for port in ports if port not in typed)
        choices = [Choice(stage.grasps.find(port.grasp_type or ""), (port,), True) for port in typed]
        choices += [Choice(grasp_type, others, True) for grasp_type in types if others]
    else:
        choices = [Choice(grasp_type, find_ports(thing.shape)) for grasp_type in types]
    everyday = [choice for choice in choices if (choice.type.reluctance or 0) < _EVERYDAY] or choices
    rims = tuple(
        port for port in choices[-1].ports if port.kind == "rim" and port.reluctance < 1 and not port.grasp_type
    )
    if rims and not wish.type:  # a dish takes a grasp of its own, with the hand turned far from its easiest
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
    options: Iterator[Option], errands: dict[Reacher, Errand], wish: Wish, reasons: Counter[str]
) -> Iterator[_Sound]:
    """The options that hold, that the arm gets to, and that serve for what comes next."""
    for option in options:
        errand, grasp, cost = errands[option.reacher], option.grasp, option.cost
        arm = errand.arm
        angles, reached, _ = errand.limb.reach(errand.base, grasp.wrist_in_world, option.angles)
        fault = grasp.fault(strength_of(arm.hand, grasp.type.strength))
        if not fault and not reached:
            fault = "the arm cannot get the hand there"
        if not fault:
            angles, culprit = errand.with_elbow_clear(grasp.wrist_in_world, angles, grasp.ready)
            fault = culprit and f"{culprit} is in the way"
        if not fault and wish.type is not None and (missing := grasp.missing_digits()):
            fault = f"the {missing[0]} does not meet it, as a {wish.type.category} grasp needs"
        if fault:
            reasons[fault] += 1
            continue
        cost += wish.hint.cost(grasp)
        further = _insecurity(grasp) + _onward_cost(errand, grasp, angles, wish) + wish.drawback(arm, grasp)
        yield cost, further, arm, grasp, angles


def _insecurity(grasp: Grasp) -> float:
    """The cost of a grasp that would not hold any way up, or only with no friction and no strength to spare."""
    thing, strength = grasp.thing, strength_of(grasp.hand, grasp.type.strength)
    most = min(MOST_SQUEEZE, strength / (thing.mass * GRAVITY))
    if grasp.contacts.worst_squeeze(thing, SURE_FRICTION) < 0.7 * most:
        return 0.0
    return _INSECURE * (0.6 if grasp.contacts.worst_squeeze(thing) < most else 1.2)


def _onward_cost(errand: Errand, grasp: Grasp, angles: np.ndarray, wish: Wish) -> float:
    """Of the posture in which this grasp leaves the arm where the plan takes the thing.

    A place that no grasp serves for is for the later behavior to report.
    """
    ends, distant = wish.onward(errand.arm) if wish.onward else ([], [])
    if not ends:
        return 0.0
    laden = replace(errand, carried=(grasp.thing, inverse(grasp.wrist))).toward(
        np.array([end[:3, 3] for end, _ in ends])
    )
    options = easiest_first(errand.arm, [(end @ grasp.wrist, extra) for end, extra in ends], angles)
    if distant:
        if not any(_hand_fits(errand, grasp, end) for end, _ in distant):
            return _USELESS
        return 0.6 * min(options[0][0] if options else np.inf, 80.0)
    return next(
        (0.6 * min(cost, 80.0) for cost, there in options if not laden.in_the_way(there, grasp.closed)), _USELESS
    )


def _hand_fits(errand: Errand, grasp: Grasp, end: np.ndarray) -> bool:
    """Has the hand room where the thing ends, wherever the body will stand? A rim may be in the fingers' way."""
    ignored = [grasp.thing, *grasp.thing.cargo, *errand.arm.actor.stage.collisions.bodies_near(end[None, :3, 3], 0.3)]
    return errand.hand_obstruction([end @ grasp.wrist], steady(grasp.closed), ignored=ignored) is None


def _explain(arm: Arm, wish: Wish, reasons: Counter[str], short: float) -> Failure:
    widths = find_sites(wish.thing, wish.port).widths
    types = [wish.type] if wish.type else arm.actor.stage.grasps.unasked()
    span = max(arm.hand.aperture(arm.hand.limited(kind.start)) for kind in types)
    kind = f"a {wish.type.category} grasp" if wish.type else "the hand"
    if arm.actor.stage.pins.get(wish.thing) and not (wish.type or wish.port):
        kind = "its pinned grasp"
    opening = f"cannot grasp {wish.thing.name}: "
    if (narrowest := np.percentile(np.minimum(widths, 1e3), 3)) > 0.9 * span:
        sizes = f"it is {100 * narrowest:.0f} cm across where it is narrowest, and {kind} spans {100 * span:.0f} cm"
        return Hopeless(opening + sizes)
    if heavy := [reason for reason in reasons if isinstance(reason, TooHeavy)]:
        strongest = strength_of(arm.hand, max(kind.strength for kind in types))
        return (Hopeless if 4 * wish.thing.laden_mass * GRAVITY > strongest else Failure)(opening + heavy[0])
    if short > 0.005:
        return Failure(opening + "it is at the very edge of the arm's reach")
    if not reasons:
        return Failure(opening + f"there is no room for {kind} to close on it")
    return Failure(opening + f"no placement of {kind} works; with the best ones, {reasons.most_common(1)[0][0]}")
