"""Place: set what a hand holds down on something."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ..geometry.likeness import symmetries
from ..geometry.transforms import Y, inverse, moved, rigid, rotation, unit
from ..motor.interpolation import Keys
from ..support.errors import InputError
from ..world.footprints import Footprint, view_from
from ..world.objects import Thing, resting
from ..world.world import FLOOR
from . import parameters
from .arm import Arm, Grip
from .carrying import Carrying
from .errand import LIFT_OFF, Errand, approach_of
from .events import Failure
from .parameters import Parameter
from .spots import Surface, spread
from .travel import Ends, headings, turned_about

_SPOTS = 8  # tried when no position is given
_RELATIVE_SPOTS, _TURNS = 14, 7
_GAP = 0.04
_MISPLACED, _MISTURNED = 400.0, 25.0  # costs for a metre and a radian, on the scale of the arm's effort


class Place(Carrying):
    """Sets what a hand holds down, the same way up as it was taken. The fingers stay closed until a Release.

    With an `offset` or a `beside`, left and forward are the character's, and a spot that is taken or out of reach gives
    way to the nearest free one. A `position` is kept, or the behavior fails.
    """

    onto = Parameter(
        parameters.support,
        "An object, or floor. By default, the topmost one at the position, up to a metre above the object.",
    )
    position = Parameter(
        parameters.vector,
        "The middle of the object goes to this x and z. By default, a handy free spot, or a loose support's middle.",
    )

    offset = Parameter(
        parameters.pair, "Instead of a position: left and forward from the middle of onto, whose edges are at ±1."
    )
    beside = Parameter(parameters.thing, "Instead of a position: an object to set it next to.")
    direction = Parameter(parameters.level_direction, "From beside, as left and forward. By default, the near side.")
    gap = Parameter(parameters.gap, f"Metres between it and beside. By default {_GAP}.")
    turn = Parameter(parameters.angle, "Degrees about the upright since it was taken, as far as the arm allows.")

    _remembered: tuple[object, Ends] = (None, [])
    _seen_from: np.ndarray | None = None  # the spot whose left and forward count

    def check(self) -> None:
        if self.position is not None and (self.offset is not None or self.beside is not None):
            raise InputError("Place takes a position, or an offset and a beside, and not both. Keep one.", self.where)
        if self.offset is not None and self.onto in (None, FLOOR):
            raise InputError("an offset is from the middle of an object. Name it as onto.", self.where)
        if self.beside is None and (self.direction is not None or self.gap is not None):
            raise InputError("a direction and a gap are from an object. Name it as beside.", self.where)

    def start(self) -> None:
        grip = self.held()
        self._seen_from = self.actor.spot if self._seen_from is None else self._seen_from
        goal = self.carry("there" if self.onto is None else f"onto {self.onto.name}", -LIFT_OFF * Y, afoot=True)
        if goal is not None:
            centre = moved(goal, grip.thing.shape.centre)
            self.actor.look_at(lambda: centre)

    def options(self, grip: Grip) -> Ends:
        back = self.onto is None and self.position is None and not self._relative
        start = grip.taken_from if back else self.actor.spot @ inverse(grip.taken_at) @ grip.taken_from
        if not (ends := self.ends(self.arm, grip.thing, start)):
            onto = "anything" if self.onto is None else self.onto.name
            if self.position is None:
                where = f"beside {self.beside.name}" if self.beside and not self.onto else f"on {onto}"
                raise Failure(f"there is no room for {grip.thing.name} {where}")
            raise Failure(f"cannot set {grip.thing.name} down there: it would not stay on {onto}")
        return ends

    def ends(self, arm: Arm, thing: Thing, start: np.ndarray) -> Ends:
        middle, ends = moved(start, thing.shape.bounds.mean(0)), []
        anywhere = self.onto is not None and self.position is None
        if self._relative or (anywhere and not self._spots(arm, thing)):  # remembered: a Reach asks for each grasp
            places = (arm.actor.spot, start, *(other.transform for other in self.world.things.values()))
            if (situation := (arm, thing, np.array(places).tobytes())) != self._remembered[0]:
                self._remembered = situation, self._relative_ends(arm, thing, start)
            return self._remembered[1]
        if self.onto is None and self.position is None:
            turns = [(0.0, 0.0)] if self.turn is None else self._turns(arm, thing, start, middle)
            return [(turned_about(start, middle, heading), cost) for heading, cost in turns]
        for rank, spot in enumerate(self._spots(arm, thing)):
            onto = self.onto or self.world.under(spot + (middle[1] + 1.0 - spot[1]) * Y, but=thing)
            turns = self._turns(arm, thing, start, spot)
            for heading, cost in turns if self.position is not None else turns[:3]:
                end = resting(thing.shape, rotation(heading * Y) @ start[:3, :3], spot, onto)
                if end is not None and self._stays(thing, end, onto):
                    ends.append((end, cost + 0.5 * rank))
        return ends

    def _in_order(self, errand: Errand, options: list[np.ndarray]) -> Iterator[np.ndarray]:
        """Last come the ends at which the hand would have no room to open, and to back away."""
        arm, cramped = errand.arm, []
        for angles in options:
            wrist = errand.limb.chain.tip(errand.base, angles)
            try:
                if arm.grasp is not None:
                    away = rigid(position=-approach_of(arm.grasp, wrist) / 2) @ wrist
                    errand.check_skin([wrist, wrist, away], Keys((0, 0.5, 1), (arm.posture, *[arm.grasp.ready] * 2)))
            except Failure:
                cramped.append(angles)
            else:
                yield angles
        yield from cramped

    @property
    def _relative(self) -> bool:
        return self.offset is not None or self.beside is not None

    def _turns(self, arm: Arm, thing: Thing, start: np.ndarray, spot: np.ndarray) -> list[tuple[float, float]]:
        """Headings and their costs. A round thing looks the same at any, so it goes as the arm likes."""
        easy = headings(arm, moved(start, thing.shape.bounds.mean(0)), spot)
        if self.turn is None or symmetries(thing.shape, start[1, :3], np.array([0.7, 1.9])).all():
            return easy
        turns = [*(self.turn + np.array([0, -0.3, 0.3, -0.7, 0.7])), *(heading for heading, _ in easy[:3])]
        return [(heading, _MISTURNED * abs(heading - self.turn)) for heading in turns]

    def _relative_ends(self, arm: Arm, thing: Thing, start: np.ndarray) -> Ends:
        """Beside the neighbour, on `onto` or on whatever the neighbour now stands on; failing that, on `onto`."""
        view = view_from(arm.actor.spot if self._seen_from is None else self._seen_from)
        neighbour, own = self.beside, Footprint.of(thing, start)
        height = float(np.ptp(moved(start, thing.shape.extremes)[:, 1]))
        if neighbour is not None and neighbour is not thing:
            other = Footprint.of(neighbour)
            way = unit(own.middle - other.middle + 1e-9) if self.direction is None else self.direction @ view
            supports = [self.onto] if self.onto else []
            if self.onto is None or self.onto.fixed:
                supports.append(self.world.under(neighbour.centre, but=neighbour))
            gap, near = _GAP if self.gap is None else self.gap, other.middle + other.reach(way) * way
            for onto in dict.fromkeys(supports):
                surface = Surface.of(self.world, onto, thing, height)
                spots = partial(surface.beside, neighbour=neighbour, way=way, gap=gap)
                if ends := self._ends_at(arm, thing, start, onto, near, spots):
                    return ends
        if self.onto is None:
            return []
        surface = Surface.of(self.world, self.onto, thing, height)
        if self.offset is not None:
            wished = surface.outline.middle + np.clip(self.offset, -1, 1) @ surface.outline.spans(view)
        else:
            wished = Footprint.of(neighbour or thing).middle if self.onto.fixed else surface.outline.middle
        return self._ends_at(arm, thing, start, self.onto, wished, partial(surface.around, wished=wished))

    def _ends_at(
        self,
        arm: Arm,
        thing: Thing,
        start: np.ndarray,
        onto: Thing,
        near: np.ndarray,
        spots: Callable[[Footprint], Iterator[tuple[np.ndarray, float]]],
    ) -> Ends:
        ends, top = [], onto.box()[1, 1]
        for heading, cost in self._turns(arm, thing, start, np.insert(near, 1, top))[:_TURNS]:
            turned = rigid(rotation(heading * Y) @ start[:3, :3])
            own, points = Footprint.of(thing, turned), moved(turned, thing.shape.extremes)[:, ::2]
            aside = (points.min(0) + points.max(0)) / 2 - own.middle  # `resting` goes by the world's axes
            for spot, off in spread(spots(own), _RELATIVE_SPOTS):
                end = resting(thing.shape, turned[:3, :3], np.insert(spot + aside, 1, top), onto)
                if end is not None and self._stays(thing, end, onto):
                    ends.append((end, cost + _MISPLACED * off))
        return ends

    def _stays(self, thing: Thing, end: np.ndarray, onto: Thing) -> bool:
        return self.world.under(moved(end, thing.shape.centre), but=thing) is onto or self.world.supported(thing, end)

    def _spots(self, arm: Arm, thing: Thing) -> list[np.ndarray]:
        """The position; or free spots on furniture, the handiest first. A loose support is filled from its middle."""
        if self.position is not None:
            return [self.position]
        onto, room = self.onto or FLOOR, thing.shape.radius + 0.02
        if not onto.fixed:
            return []
        reach = arm.actor.skeleton.positions[arm.actor.skeleton.index[f"{arm.side}_shoulder"]]
        handy = moved(arm.actor.base, [reach[0], 0, 0.3 * reach[1]])
        low, high = onto.box()
        middle, half = (low + high) / 2, np.maximum((high - low) / 2 - room, 0)
        steps = np.linspace(-0.4, 0.4, 11)
        grid = np.array([handy + np.array([x, 0, z]) for x in steps for z in steps])
        spots = np.unique(
            np.clip(grid, middle - half, middle + half) * [1, 0, 1] + (high[1] + room + 0.005) * Y, axis=0
        )
        free = [spot for spot in spots if set(self.world.near(spot[None], room)) <= {onto, thing}]
        return sorted(free, key=lambda spot: float(np.linalg.norm((spot - handy)[::2])))[:_SPOTS]
