"""Place: set what a hand holds down on something."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from ...actor.arm import Arm, Grip
from ...actor.events import Failure
from ...geometry.shape_similarity import symmetries
from ...geometry.transforms import Y, inverse, moved, rigid, rotation, unit
from ...grasping.grasp import Grasp
from ...motion.goal_poses import Ends, headings, turned_about
from ...motion.grasp_hints import Hint
from ...motion.insertion import ends_in
from ...motion.motion_request import LIFT_OFF, MotionRequest
from ...motion.placement_sampling import Surface, roomy_first, spread
from ...support.errors import InputError
from ...world.footprints import Footprint, view_from
from ...world.objects import Thing, resting
from ...world.stable_poses import heading_of, laid, lies, undersides
from ...world.vessels import is_upright, mouth_in_world, mouth_of
from ...world.world import FLOOR
from .. import action_parameters, parameters
from ..hand.regrasp import Retaking
from ..hand.task_constraints import ConstrainsGrasp
from ..parameters import Parameter
from .carry import Aim
from .scaled_carry import ScaledCarry
from .set_down import SetDown

_SPOTS = 8  # tried when no position is given
_RELATIVE_SPOTS, _TURNS = 14, 7
_GAP = 0.04
_ALL_ROUND = np.radians(np.arange(0, 360, 30))
_HALF_WAY, _UNTURNED = 35.0, 300.0  # costs of setting it down on the way to an orientation: on its side, and as it is
_ASKEW = 30.0
_SLIM = 0.36  # hand lengths
_MOST_RETAKES = 3
_MISPLACED, _MISTURNED = 400.0, 25.0  # costs for a metre and a radian, on the scale of the arm's effort


class Place(ScaledCarry, SetDown, ConstrainsGrasp):
    """Sets what a hand holds down, by default the way up that it was taken. The fingers stay closed until a Release.

    With an `offset` or a `beside`, left and forward are the character's, and a spot that is taken or out of reach gives
    way to the nearest free one. A `position` is kept, or the behavior fails.

    Where the wrist cannot turn it to an `orientation` at once, it sets it down on the way and takes it anew.
    """

    suits_both_hands = True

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
    heading = Parameter(
        parameters.angle, "Instead of a turn: degrees in the world, as in a scene file; on its side, those of its top."
    )
    orientation = Parameter(action_parameters.orientation, "upright, upside-down or on-side.")
    into = Parameter(
        parameters.thing,
        "Instead of a place: a vessel to put it in, as deep as the hand has room. It falls the rest at the Release.",
        also=("in",),
    )

    aloft = False  # with `into`: keep above the rim
    _retakes = 0
    _remembered: tuple[object, Ends] = (None, [])
    _seen_from: np.ndarray | None = None  # the spot whose left and forward count

    def check(self) -> None:
        if self.position is not None and (self.offset is not None or self.beside is not None):
            raise InputError("Place takes a position, or an offset and a beside, and not both. Keep one.", self.where)
        if self.offset is not None and self.onto in (None, FLOOR):
            raise InputError("an offset is from the middle of an object. Name it as onto.", self.where)
        if self.beside is None and (self.direction is not None or self.gap is not None):
            raise InputError("a direction and a gap are from an object. Name it as beside.", self.where)
        if self.into is not None and (self.onto is not None or self.position is not None or self._relative):
            raise InputError("into says where it goes. Leave out onto, position, offset and beside.", self.where)
        if self.length_factor is not None and (self.into is not None or self._relative):
            raise InputError("into, offset and beside fix where it ends. Leave out the length-factor.", self.where)
        if self.turn is not None and (self.heading is not None or self.orientation is not None):
            raise InputError("a turn is from how it was taken. With an orientation, give only a heading.", self.where)

    def start(self) -> None:
        grip = self.held()
        self._seen_from = self.actor.spot if self._seen_from is None else self._seen_from
        if self.into is None and not self._relative and self.length_pending():
            end = moved(min(self.options(grip), key=lambda end: end[1])[0], grip.thing.shape.bounds.mean(0))
            self.arguments["position"], self._remembered = self.stretched(end), (None, [])
        there = f"into {self.into.name}" if self.into else f"onto {self.onto.name}" if self.onto else "there"
        goal = self.carry(there, -LIFT_OFF * Y, afoot=True)
        if goal is not None:
            self.set_down(goal, self.into)
            centre = moved(goal, grip.thing.shape.centre)
            self.actor.look_at(lambda: centre)

    def update(self, dt: float) -> bool:
        if not super().update(dt):
            return False
        thing = self._thing
        if self.orientation is None or lies(thing.transform, self.orientation):
            return True
        if self._retakes == _MOST_RETAKES:
            raise Failure(f"{self.arm} finds no grasp with which to set {thing.name} down {self.orientation}")
        self._retakes, self.programs, self._journeys = self._retakes + 1, [], None
        retaking = self.spawn(Retaking, hand=self.arm.side)
        retaking.thing, retaking.later = thing, [self]
        self.first(retaking)
        return False

    def aim(self) -> Aim | None:
        if (
            self.position is None
            or self.onto is None
            or self.orientation
            or self.turn is not None
            or self.heading is not None
        ):
            return None
        if self.length_pending():
            return None
        x, height, z = self.position
        return Aim(
            (Place, self.onto.shape.likeness), [np.array([x, height, z]), np.array([x, self.onto.box()[1, 1], z])]
        )

    def options(self, grip: Grip) -> Ends:
        back = self.onto is None and self.position is None and not self._relative and self.into is None
        start = grip.taken_from if back else self.actor.spot @ inverse(grip.taken_at) @ grip.taken_from
        if not (ends := self.ends(self.arm, grip.thing, start)):
            if (vessel := self.into) is not None:
                hollow = is_upright(vessel) and mouth_of(vessel.shape).depth
                raise Failure(
                    f"{grip.thing.name} does not fit into {vessel.name}"
                    if hollow
                    else f"{vessel.name} is not open at the top"
                )
            onto = "anything" if self.onto is None else self.onto.name
            if self.position is None:
                where = f"beside {self.beside.name}" if self.beside and not self.onto else f"on {onto}"
                raise Failure(f"there is no room for {grip.thing.name} {where}")
            raise Failure(f"cannot set {grip.thing.name} down there: it would not stay on {onto}")
        if self.orientation is not None and self.into is None and not self._retakes:
            ends = ends + [(end, cost + _UNTURNED) for end, cost in self._ends(self.arm, grip.thing, start, False)]
        return ends

    def ends(self, arm: Arm, thing: Thing, start: np.ndarray) -> Ends:
        """Remembered, since a Reach asks for each grasp."""
        named = [other.box() for other in (self.onto, self.beside, self.into) if other not in (None, FLOOR) and other]
        around = np.vstack([start[:3, 3], *named, *([] if self.position is None else [self.position])])
        places = (arm.actor.spot, arm.actor.base, start, *(other.transform for other in self.world.near(around, 1.0)))
        if (key_of := (arm, thing, np.array(places).tobytes())) != self._remembered[0]:
            starts, middle = [(start, 0.0)], moved(start, thing.shape.bounds.mean(0))
            if (wanted := self.orientation) is not None and not lies(start, wanted):
                ways = [(way, 0.0) for way in undersides(thing.shape, wanted)]
                if self.into is None and wanted != "on-side" and abs(start[1, 1]) > 0.7:
                    ways += [(way, _HALF_WAY) for way in undersides(thing.shape, "on-side")]
                elif self.into is None and _askew(arm, start, wanted) > 0.5:
                    ways.append((-start[1, :3], _HALF_WAY))
                turns = [(laid(start[:3, :3], way), cost) for way, cost in ways]
                starts = [(rigid(turn, middle - turn @ thing.shape.bounds.mean(0)), cost) for turn, cost in turns]
            ends = [(end, a + b) for at, a in starts for end, b in self._ends(arm, thing, at, at is not start)]
            if wanted is not None:
                ends = [
                    (end, cost + (0 if lies(end, wanted) else _ASKEW * _askew(arm, end, wanted))) for end, cost in ends
                ]
            self._remembered = key_of, ends
        return self._remembered[1]

    def drawback(self, arm: Arm, grasp: Grasp) -> float:
        return 0.0  # its ends say it all

    def hinted(self, hint: Hint, thing: Thing, arms: list[Arm]) -> Hint:
        """Fingers that wrap round something slim would end under it, so the fingertips are tried first."""
        slim = np.ptp(thing.shape.bounds, axis=0)[::2].min() < _SLIM * arms[0].hand.length
        if self.orientation == "on-side" and slim and hint.type is None and not lies(thing.transform, "on-side"):
            return replace(hint, type=self.actor.stage.grasps.find("palmar"))
        return hint

    def _ends(self, arm: Arm, thing: Thing, start: np.ndarray, tipped: bool) -> Ends:
        """For the thing that way up. One that has been `tipped` may face any way."""
        middle, ends = moved(start, thing.shape.bounds.mean(0)), []
        if self.into is not None:
            turns = self._turns(arm, thing, start, mouth_in_world(self.into), tipped)
            return ends_in(self.into, thing, start, turns, self.aloft) if is_upright(self.into) else []
        anywhere = self.onto is not None and self.position is None
        back = self.onto is None and self.position is None
        spots = [] if self._relative else [middle] if back else self._spots(arm, thing, start)
        if self._relative or (anywhere and not spots):
            return self._relative_ends(arm, thing, start, tipped)
        if back and not tipped:
            keeps = self.turn is None and self.heading is None
            turns = [(0.0, 0.0)] if keeps else self._turns(arm, thing, start, middle, tipped)
            return [(turned_about(start, middle, heading), cost) for heading, cost in turns]
        for rank, spot in enumerate(spots[:: _SPOTS // 2] if tipped else spots):
            onto = self.onto or self.world.under(spot + (middle[1] + 1.0 - spot[1]) * Y * (not back), but=thing)
            turns = self._turns(arm, thing, start, spot, tipped)
            for heading, cost in turns if self.position is not None or tipped else turns[:3]:
                end = resting(thing.shape, rotation(heading * Y) @ start[:3, :3], spot, onto)
                if end is not None and self._stays(thing, end, onto):
                    ends.append((end, cost + 0.5 * rank))
        return ends

    def _in_order(self, request: MotionRequest, options: list[np.ndarray]) -> Iterator[np.ndarray]:
        return roomy_first(request, options)

    @property
    def _relative(self) -> bool:
        return self.offset is not None or self.beside is not None

    def _turns(
        self, arm: Arm, thing: Thing, start: np.ndarray, spot: np.ndarray, tipped: bool
    ) -> list[tuple[float, float]]:
        """Headings and their costs. A round thing looks the same at any, so it goes as the arm likes."""
        final = self.orientation is None or lies(start, self.orientation)
        if self.heading is not None and final and not symmetries(thing.shape, start[1, :3], np.array([0.7, 1.9])).all():
            return [(self.heading - heading_of(start), 0.0)]
        if tipped:
            return [(turn, 0.0) for turn in np.r_[_ALL_ROUND[::2], _ALL_ROUND[1::2]]]
        easy = headings(arm, moved(start, thing.shape.bounds.mean(0)), spot)
        if self.turn is None or symmetries(thing.shape, start[1, :3], np.array([0.7, 1.9])).all():
            return easy
        turns = [*(self.turn + np.array([0, -0.3, 0.3, -0.7, 0.7])), *(heading for heading, _ in easy[:3])]
        return [(heading, _MISTURNED * abs(heading - self.turn)) for heading in turns]

    def _relative_ends(self, arm: Arm, thing: Thing, start: np.ndarray, tipped: bool) -> Ends:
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
                if ends := self._ends_at(arm, thing, start, onto, near, spots, tipped):
                    return ends
        if self.onto is None:
            return []
        surface = Surface.of(self.world, self.onto, thing, height)
        if self.offset is not None:
            wished = surface.outline.middle + np.clip(self.offset, -1, 1) @ surface.outline.spans(view)
        else:
            wished = Footprint.of(neighbour or thing).middle if self.onto.fixed else surface.outline.middle
        return self._ends_at(arm, thing, start, self.onto, wished, partial(surface.around, wished=wished), tipped)

    def _ends_at(
        self,
        arm: Arm,
        thing: Thing,
        start: np.ndarray,
        onto: Thing,
        near: np.ndarray,
        spots: Callable[[Footprint], Iterator[tuple[np.ndarray, float]]],
        tipped: bool,
    ) -> Ends:
        ends, top = [], onto.box()[1, 1]
        for heading, cost in self._turns(arm, thing, start, np.insert(near, 1, top), tipped)[:_TURNS]:
            turned = rigid(rotation(heading * Y) @ start[:3, :3])
            own, points = Footprint.of(thing, turned), moved(turned, thing.shape.extremes)[:, ::2]
            aside = (points.min(0) + points.max(0)) / 2 - own.middle  # `resting` goes by the world's axes
            for spot, off in spread(spots(own), 2 if tipped else _RELATIVE_SPOTS):
                end = resting(thing.shape, turned[:3, :3], np.insert(spot + aside, 1, top), onto)
                if end is not None and self._stays(thing, end, onto):
                    ends.append((end, cost + _MISPLACED * off))
        return ends

    def _stays(self, thing: Thing, end: np.ndarray, onto: Thing) -> bool:
        return self.world.under(moved(end, thing.shape.centre), but=thing) is onto or self.world.supported(thing, end)

    def _spots(self, arm: Arm, thing: Thing, start: np.ndarray) -> list[np.ndarray]:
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
        both = arm.bears or arm.astride is not None
        ahead = max(0.3 * shoulder[1], 0.17 * shoulder[1] + own.reach(-view_from(actor.spot)[1]))
        handy = moved(actor.base, [0 if both else shoulder[0], 0, ahead])[::2]
        surface = Surface.of(self.world, onto, thing, float(np.ptp(moved(start, thing.shape.extremes)[:, 1])), handy)
        top, corners = onto.box()[1, 1] + thing.shape.radius + 0.025, moved(start, thing.shape.extremes)[:, ::2]
        aside = (corners.min(0) + corners.max(0)) / 2 - own.middle  # `resting` goes by the world's axes
        return [np.insert(spot + aside, 1, top) for spot in islice(surface.handy(own, handy), _SPOTS)]


def _askew(arm: Arm, lying: np.ndarray, orientation: str) -> float:
    """From 0 to 2. A lying thing is stood up easily if the end that is to be the lower points away from the body."""
    if orientation == "on-side":
        return 0.0
    return float(1 - lying[:3, 1] @ arm.actor.spot[:3, 2] * (1 if orientation == "upside-down" else -1))
