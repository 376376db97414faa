"""The goal of setting a held thing down: the poses in which it could rest where it is asked to."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import islice

import numpy as np

from ..geometry.shape_similarity import symmetries
from ..geometry.transforms import Y, inverse, rigid, rotation, transform_points, unit
from ..support.failure import Code, Failure
from ..world.footprints import Footprint, view_from
from ..world.objects import Thing
from ..world.stable_poses import SIDEWAYS, heading_of, laid, lies, undersides
from ..world.state import WorldState
from ..world.supports import FLOOR, resting, resting_each
from ..world.vessels import is_upright, mouth_in_world, mouth_of
from .actor_state import ArmState
from .carry_planner import CarryGoal
from .goal_poses import Ends, headings, turned_about
from .insertion import ends_in
from .motion_request import LIFT_OFF, MotionRequest
from .placement_sampling import Surface, roomy_first, spread
from .plan_cache import Aim

GAP = 0.04  # metres from a neighbour
_SPOTS = 8  # tried when no position is given
_RELATIVE_SPOTS, _TURNS = 14, 7
_ALL_ROUND = np.radians(np.arange(0, 360, 30))
_HALF_WAY, _UNTURNED = 35.0, 300.0  # costs of setting it down on the way to an orientation: on its side, and as it is
_ASKEW, _TURNED_BACK = 30.0, 100.0
_ANY_TURNS = np.array([0.7, 1.9])  # radians
_MISPLACED, _MISTURNED = 400.0, 25.0  # costs for a metre and a radian, on the scale of the arm's effort


@dataclass(eq=False)
class PlacementGoal(CarryGoal):
    """Its fields are `Place`'s parameters. Its things are states."""

    onto: Thing | None
    position: np.ndarray | None
    offset: np.ndarray | None
    beside: Thing | None
    direction: np.ndarray | None
    gap: float | None
    turn: float | None
    heading: float | None
    orientation: str | None
    into: Thing | None
    aloft: bool = False  # with `into`: keep above the rim
    seen_from: np.ndarray | None = None  # the spot whose left and forward count; by default the body's
    may_stay_unturned: bool = True  # as a last resort, since it can be taken anew
    _remembered: tuple[object, Ends] = field(default=(None, []), init=False)
    arrive = -LIFT_OFF * Y

    @property
    def description(self) -> str:
        return f"into {self.into.name}" if self.into else f"onto {self.onto.name}" if self.onto else "there"

    @property
    def sets_down(self) -> bool:
        return self.into is None

    def aim(self, world: WorldState) -> Aim | None:
        is_turned = self.orientation or self.turn is not None or self.heading is not None
        if self.position is None or self.onto is None or is_turned:
            return None
        on_top = self.position * (1 - Y) + self.onto.box()[1, 1] * Y
        return Aim((PlacementGoal, self.onto.shape.likeness), [self.position, on_top])

    def options(self, arm: ArmState) -> Ends:
        grip, goes_back = arm.held, self.onto is None and self.position is None and not (self.is_relative or self.into)
        start = grip.taken_from if goes_back else arm.actor.root_transform @ inverse(grip.taken_at) @ grip.taken_from
        if not (ends := self.ends(arm, grip.thing, start)):
            raise Failure(self._why_nowhere(grip.thing.name), Code.NO_PLACE)
        if self.orientation is not None and self.into is None and self.may_stay_unturned:
            ends = ends + [(end, cost + _UNTURNED) for end, cost in self._ends(arm, grip.thing, start, False)]
        return ends

    def _why_nowhere(self, name: str) -> str:
        onto = "anything" if self.onto is None else self.onto.name
        if (vessel := self.into) is not None:
            is_open = is_upright(vessel) and mouth_of(vessel.shape).depth
            return f"{name} does not fit into {vessel.name}" if is_open else f"{vessel.name} is not open at the top"
        if self.position is not None:
            return f"cannot set {name} down there: it would not stay on {onto}"
        where = f"beside {self.beside.name}" if self.beside and not self.onto else f"on {onto}"
        return f"there is no room for {name} {where}"

    def ends(self, arm: ArmState, thing: Thing, start: np.ndarray) -> Ends:
        """Remembered, since the grasp planner asks for each grasp."""
        key_of = arm.side, arm.uses_both, thing, np.array([arm.actor.root_transform, arm.actor.base, start]).tobytes()
        if key_of != self._remembered[0]:
            starts, middle = [(start, 0.0)], transform_points(start, thing.shape.bounds.mean(0))
            if (wanted := self.orientation) is not None and not lies(thing.shape, start, wanted):
                ways = [(way, 0.0) for way in undersides(thing.shape, wanted)]
                if self.into is None and wanted not in SIDEWAYS and abs(start[1, 1]) > 0.7:
                    ways += [(way, _HALF_WAY) for way in undersides(thing.shape, "on-side")]
                elif self.into is None and _askew(arm, thing, start, wanted) > 0.5:
                    ways.append((-start[1, :3], _HALF_WAY))
                turns = [(laid(start[:3, :3], way), cost) for way, cost in ways]
                starts = [(rigid(turn, middle - turn @ thing.shape.bounds.mean(0)), cost) for turn, cost in turns]
            ends = [(end, a + b) for at, a in starts for end, b in self._ends(arm, thing, at, at is not start)]
            if wanted is not None:
                ends = [
                    (end, cost + (0 if lies(thing.shape, end, wanted) else _ASKEW * _askew(arm, thing, end, wanted)))
                    for end, cost in ends
                ]
            self._remembered = key_of, ends
        return self._remembered[1]

    def _ends(self, arm: ArmState, thing: Thing, start: np.ndarray, tipped: bool) -> Ends:
        """For the thing that way up. One that has been `tipped` may face any way."""
        middle, ends = transform_points(start, thing.shape.bounds.mean(0)), []
        if self.into is not None:
            turns = self._turns(arm, thing, start, mouth_in_world(self.into), tipped)
            return ends_in(self.into, thing, start, turns, self.aloft) if is_upright(self.into) else []
        anywhere = self.onto is not None and self.position is None
        back = self.onto is None and self.position is None
        spots = [] if self.is_relative else [middle] if back else self._spots(arm, thing, start)
        if self.is_relative or (anywhere and not spots):
            return self._relative_ends(arm, thing, start, tipped)
        if back and not tipped:
            keeps = self.turn is None and self.heading is None
            turns = self._turns(arm, thing, start, middle, tipped)
            if keeps:  # it faces as it did, unless the arm cannot have that and it takes the same room any way round
                is_round = (
                    not (thing.cargo or arm.uses_both) and symmetries(thing.shape, start[1, :3], _ANY_TURNS).all()
                )
                turns = [(0.0, 0.0), *((turn, _TURNED_BACK + cost) for turn, cost in turns if turn and is_round)]
            return [(turned_about(start, middle, heading), cost) for heading, cost in turns]
        for rank, spot in enumerate(spots[:: _SPOTS // 2] if tipped else spots):
            onto = self.onto or arm.world.under(spot + (middle[1] + 1.0 - spot[1]) * Y * (not back), but=thing)
            turns, stays = self._turns(arm, thing, start, spot, tipped), _staying(arm.world, thing, onto)
            angles, costs = np.array(turns if self.position is not None or tipped else turns[:3]).T
            found = resting_each(thing.shape, rotation(np.outer(angles, Y)) @ start[:3, :3], spot, onto)
            for end, cost in zip(found, costs.tolist(), strict=True):
                if end is not None and stays(end):
                    ends.append((end, cost + 0.5 * rank))
        return ends

    def in_order(self, request: MotionRequest, options: list[np.ndarray]) -> Iterator[np.ndarray]:
        return roomy_first(request, options)

    @property
    def is_relative(self) -> bool:
        return self.offset is not None or self.beside is not None

    def _turns(
        self, arm: ArmState, thing: Thing, start: np.ndarray, spot: np.ndarray, tipped: bool
    ) -> list[tuple[float, float]]:
        """Headings and their costs. A round thing looks the same at any, so it goes as the arm likes."""
        final = self.orientation is None or lies(thing.shape, start, self.orientation)
        if self.heading is not None and final and not symmetries(thing.shape, start[1, :3], _ANY_TURNS).all():
            return [(self.heading - heading_of(start), 0.0)]
        if tipped:
            return [(turn, 0.0) for turn in np.r_[_ALL_ROUND[::2], _ALL_ROUND[1::2]]]
        easy = headings(arm, transform_points(start, thing.shape.bounds.mean(0)), spot)
        if self.turn is None or symmetries(thing.shape, start[1, :3], _ANY_TURNS).all():
            return easy
        turns = [*(self.turn + np.array([0, -0.3, 0.3, -0.7, 0.7])), *(heading for heading, _ in easy[:3])]
        return [(heading, _MISTURNED * abs(heading - self.turn)) for heading in turns]

    def _relative_ends(self, arm: ArmState, thing: Thing, start: np.ndarray, tipped: bool) -> Ends:
        """Beside the neighbour, on `onto` or on whatever the neighbour now stands on; failing that, on `onto`."""
        view = view_from(arm.actor.root_transform if self.seen_from is None else self.seen_from)
        neighbour, own = self.beside, Footprint.of(thing, start)
        height = float(np.ptp(transform_points(start, thing.shape.extremes)[:, 1]))
        if neighbour is not None and neighbour != thing:
            other = Footprint.of(neighbour)
            way = unit(own.middle - other.middle + 1e-9) if self.direction is None else self.direction @ view
            supports = [self.onto] if self.onto else []
            if self.onto is None or self.onto.fixed:
                supports.append(arm.world.under(neighbour.centre, but=neighbour))
            gap, near = GAP if self.gap is None else self.gap, other.middle + other.reach(way) * way
            for onto in dict.fromkeys(supports):
                surface = Surface.of(arm.world, onto, thing, height)
                spots = partial(surface.beside, neighbour=neighbour, way=way, gap=gap)
                if ends := self._ends_at(arm, thing, start, onto, near, spots, tipped):
                    return ends
        if self.onto is None:
            return []
        surface = Surface.of(arm.world, self.onto, thing, height)
        if self.offset is not None:
            wished = surface.outline.middle + np.clip(self.offset, -1, 1) @ surface.outline.spans(view)
        else:
            wished = Footprint.of(neighbour or thing).middle if self.onto.fixed else surface.outline.middle
        return self._ends_at(arm, thing, start, self.onto, wished, partial(surface.around, wished=wished), tipped)

    def _ends_at(
        self,
        arm: ArmState,
        thing: Thing,
        start: np.ndarray,
        onto: Thing,
        near: np.ndarray,
        spots: Callable[[Footprint], Iterator[tuple[np.ndarray, float]]],
        tipped: bool,
    ) -> Ends:
        ends, top, stays = [], onto.box()[1, 1], _staying(arm.world, thing, onto)
        for heading, cost in self._turns(arm, thing, start, np.insert(near, 1, top), tipped)[:_TURNS]:
            turned = rigid(rotation(heading * Y) @ start[:3, :3])
            own, points = Footprint.of(thing, turned), transform_points(turned, thing.shape.extremes)[:, ::2]
            aside = (points.min(0) + points.max(0)) / 2 - own.middle  # `resting` goes by the world's axes
            for spot, off in spread(spots(own), 2 if tipped else _RELATIVE_SPOTS):
                end = resting(thing.shape, turned[:3, :3], np.insert(spot + aside, 1, top), onto)
                if end is not None and stays(end):
                    ends.append((end, cost + _MISPLACED * off))
        return ends

    def _spots(self, arm: ArmState, thing: Thing, start: np.ndarray) -> list[np.ndarray]:
        """The position; or free spots on furniture, the handiest first. A loose support is filled from its middle."""
        if self.position is not None:
            return [self.position]
        onto, actor = self.onto or FLOOR, arm.actor
        if not onto.fixed:
            return []
        own, shoulder = (
            Footprint.of(thing, start),
            actor.skeleton.positions[actor.skeleton.index[f"{arm.side}_shoulder"]],
        )
        ahead = max(0.3 * shoulder[1], 0.17 * shoulder[1] + own.reach(-view_from(actor.root_transform)[1]))
        handy = transform_points(actor.base, [0 if arm.uses_both else shoulder[0], 0, ahead])[::2]
        surface = Surface.of(
            arm.world, onto, thing, float(np.ptp(transform_points(start, thing.shape.extremes)[:, 1])), handy
        )
        top, corners = (
            onto.box()[1, 1] + thing.shape.radius + 0.025,
            transform_points(start, thing.shape.extremes)[:, ::2],
        )
        aside = (corners.min(0) + corners.max(0)) / 2 - own.middle  # `resting` goes by the world's axes
        return [np.insert(spot + aside, 1, top) for spot in islice(surface.handy(own, handy), _SPOTS)]


def _askew(arm: ArmState, thing: Thing, lying: np.ndarray, orientation: str) -> float:
    """From 0 to 2. A lying thing is stood up easily if the end that is to be the lower points away from the body."""
    if orientation in SIDEWAYS:  # and a forearm's roll lays a thing on a side that faces left or right
        ways = [] if orientation == "on-side" else undersides(thing.shape, orientation)
        return 1 - max((abs(float(arm.actor.root_transform[:3, 0] @ lying[:3, :3] @ way)) for way in ways), default=1)
    return float(1 - lying[:3, 1] @ arm.actor.root_transform[:3, 2] * (1 if orientation == "upside-down" else -1))


def _staying(world: WorldState, thing: Thing, onto: Thing) -> Callable[[np.ndarray], bool]:
    """The test of an end. Turns about the upright mostly leave the thing's centre where it is, to a tenth of a mm."""

    @cache
    def is_over(*centre: float) -> bool:
        return world.under(np.array(centre), but=thing) == onto

    return lambda end: is_over(*transform_points(end, thing.shape.centre).round(4)) or world.supported(thing, end)
