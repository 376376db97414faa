"""The user's hand in the scene: its fingers stop at surfaces, its sensors light, and it carries what it holds."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from vhuman.body.figure import Figure
from vhuman.body.hand import FLEXION, HIGH, LOW, Hand
from vhuman.body.hand_model import fit_hand
from vhuman.body.human import build_hand
from vhuman.geometry.transforms import inverse, rigid, transform_points
from vhuman.world.objects import Link, Thing
from vhuman.world.sensor_contacts import TOUCH
from vhuman.world.supports import FLOOR
from vhuman.world.world import World

from ..devices.landmarks import model_hand
from ..devices.quantities import curls
from .demonstration import Contact, HandState
from .depenetration import conform, nearness, slide
from .grip_detector import KEEPING, TAKING, GripDetector
from .surroundings import Surroundings

_DWELL = 0.045  # seconds for which a hold must have stood before it counts
_GRACE = 0.03  # and for which it must have failed
_UNSEEN = 2.0  # seconds for which a hand that is not tracked keeps what it holds
_THROWN = 0.25  # metres a second; a slower release is a setting down
_LOWER = rigid(position=(0, -0.008, 0))  # a thing that would then meet a support has been set down
_FIRMER = 0.2  # of two hands on a thing, the second takes it over once it holds this much more firmly
_JUMP = 0.1  # seconds without a sample, after which nothing is known of the way that the hand came
_OPENINGS = np.linspace(-1, 1, 21) ** 3 * 0.1  # shares of its range by which a door may go in one moment
_TORN_OFF = 0.12  # metres


def _gives(thing: Thing) -> bool:
    return not thing.fixed or (thing.link is not None and thing.link.guide is not None)


@lru_cache(maxsize=8)
def sized_hand(side: str, length: float) -> tuple[Figure, Hand]:
    """The built-in human's, at the user's size."""
    figure, model = build_hand(side), model_hand(side)
    if abs(length / model.length - 1) < 0.01:
        return figure, model
    figure = figure.scaled(length / model.length)
    return figure, fit_hand(figure, side)


class LiveHand:
    def __init__(self, hand: Hand, world: World, surroundings: Surroundings) -> None:
        self.hand, self._world, self._around = hand, world, surroundings
        self.held: Thing | None = None  # it may be in the other hand too, which then carries it
        self.limits = np.ones(5)  # the curl at which each digit is stopped
        self._grip_detector, self._posture, self._time = GripDetector(hand), np.zeros((15, 3)), -np.inf
        self._grip = np.eye(4)  # the carried thing in the wrist's frame
        self._shift = np.zeros(3)  # of the hand, where what it carries has met something
        self._riders: list[Thing] = []
        self._changing: tuple[Thing | None, float] = None, 0.0  # what the contacts say that it holds, and since when
        self._lit: set[tuple[int, Thing]] = set()

        self._extremes = np.zeros((2, 15, 3))
        self._extremes[:, np.arange(15), FLEXION] = hand.arrays.links[1 + np.arange(15), [[LOW], [HIGH]], FLEXION]
        self._balls = np.vstack([hand.arrays.spheres, np.column_stack([hand.sensors.centres, hand.sensors.radii])])
        self._links = np.concatenate([hand.sphere_links, hand.sensor_links])
        apart = np.linalg.norm(self._balls[:, None, :3] - hand.sensors.centres, axis=2)
        self._sensors = (apart + (self._links[:, None] != hand.sensor_links)).argmin(1)  # that speaks for each ball

    def follow(self, time: float, user: HandState) -> HandState:
        wanted, dt = self.hand.limited(user.posture), time - self._time
        if user.wrist is None:
            self.miss(time)
            return HandState(wanted)
        if dt > _JUMP:
            self._changing = self.held, time
        self._time, position = time, user.wrist[:3, 3]
        self._grip_detector.note(time, dt, position, wanted)
        wrist = self._carry(user.wrist)

        near = self._around.near(transform_points(wrist, self.hand.hollow), self.hand.length)
        loose = self._around.solids([thing for thing in near if _gives(thing)])
        fixed = self._around.solids([thing for thing in near if not _gives(thing)])
        shown = conform(self.hand.arrays, wrist, loose, fixed, self._extremes, wanted, self._posture)
        balls, things = self._balls.copy(), [thing for thing in near if thing is not FLOOR]
        balls[:, :3] = transform_points(self.hand.frames(shown, wrist)[self._links], balls[:, :3])
        found = dict(zip(things, nearness(self._around.solids(things), balls, KEEPING.gap), strict=True))
        found = {thing: own for thing, own in found.items() if own[:, 3].min() < KEEPING.gap}

        self._decide(time, position, balls, found)
        if self.held is not None and (self.held.holder is None or self._is_given(self.held, time)):
            self._take(self.held, wrist)
        contacts = self._contacts(balls, found)
        self.limits = np.ones(5)
        for digit in {(self.hand.sensor_links[sensor] - 1) // 3 for sensor, _ in self._lit} - {-1}:
            self.limits[digit] = curls(shown)[digit]
        carried = self.held.name if self.held is not None and self.held.holder is self else None
        return HandState(shown, wrist, contacts, carried, wanted if np.abs(shown - wanted).max() > 1e-3 else None)

    def miss(self, time: float) -> None:
        """It is not tracked just now."""
        if time - self._time > _UNSEEN:
            self._let_go(np.zeros(3))
            self.limits = np.ones(5)

    def _carry(self, wrist: np.ndarray) -> np.ndarray:
        """Move the load, and return where that lets the wrist be."""
        thing, wrist = self.held, wrist.copy()
        if thing is not None and thing.holder is self and thing.link is not None:
            self._operate(thing, thing.link, wrist)
        elif thing is not None and thing.holder is self:
            placed = wrist @ self._grip
            near = self._around.near(
                transform_points(placed, thing.shape.centre) + self._shift, thing.shape.radius + 0.03
            )
            firm = [o for o in near if o.holder is None and o not in self._riders and not self._world.is_moving(o)]
            self._shift = slide(self._around.solids(firm), transform_points(placed, thing.shape.outline), self._shift)
            placed[:3, 3] += self._shift
            thing.transform = placed
        else:
            self._shift = self._shift * 0.85
        wrist[:3, 3] += self._shift
        return wrist

    def _operate(self, thing: Thing, link: Link, wrist: np.ndarray) -> None:
        """Take a door or a drawer as near to the hand as its guide allows. The hand stays on it, if it is near."""
        wanted = transform_points(wrist, self.hand.hollow)
        held_at = transform_points(thing.transform @ inverse(self._grip), self.hand.hollow)
        values = [link.value_at(share) for share in np.clip(link.opening + _OPENINGS, 0, 1).tolist()]
        misses = transform_points(np.array([link.shift(value) for value in values]), held_at) - wanted
        best = int(np.linalg.norm(misses, axis=1).argmin())
        self._world.turn(link, values[best])
        self._shift = misses[best] * (np.linalg.norm(misses[best]) < _TORN_OFF)

    def _decide(self, time: float, position: np.ndarray, balls: np.ndarray, found: dict[Thing, np.ndarray]) -> None:
        count, verdict = len(self.hand.sphere_links), None
        for thing, own in found.items():
            if thing is self.held:
                verdict = thing if self._grip_detector.keeps(balls[:count, :3], own[:count], self._is_down) else None
            elif self.held is None and verdict is None and _gives(thing):
                verdict = thing if self._grip_detector.takes(time, position, balls[:count, :3], own[:count]) else None
        if verdict is not self._changing[0]:
            self._changing = verdict, time
        if verdict is not self.held and time - self._changing[1] >= (_DWELL if self.held is None else _GRACE):
            if verdict is None:
                self._let_go(self._grip_detector.velocity(time, position))
            self.held = verdict

    def _is_given(self, thing: Thing, time: float) -> bool:
        """Has the other hand, which carries it, begun to open, or gone out of sight?"""
        giver = thing.holder
        if not isinstance(giver, LiveHand) or giver is self:
            return False
        return giver.firmness(time) < self.firmness(time) - _FIRMER

    def firmness(self, time: float) -> float:
        return 0.0 if time - self._time > _JUMP else self._grip_detector.firmness

    def _is_down(self) -> bool:
        return self.held is not None and (
            self.held.fixed or self._world.supported(self.held, _LOWER @ self.held.transform, firmly=False)
        )

    def _take(self, thing: Thing, wrist: np.ndarray) -> None:
        if not thing.fixed:
            self._world.settle(thing)
            self._world.disturb(thing)
        self._riders, self._grip, thing.holder = self._world.riders(thing), inverse(wrist) @ thing.transform, self

    def _let_go(self, velocity: np.ndarray) -> None:
        thing, self.held = self.held, None
        self._grip_detector.forget()
        if thing is not None and thing.holder is self and thing.fixed:
            thing.holder = None
        elif thing is not None and thing.holder is self:
            thrown = np.linalg.norm(velocity) > _THROWN and not self._world.supported(thing, firmly=False)
            self._world.let_go(thing, velocity.tolist() if thrown else (0, 0, 0))

    def _contacts(self, balls: np.ndarray, found: dict[Thing, np.ndarray]) -> tuple[Contact, ...]:
        """A sensor speaks for the skin around it. On a held thing it stays lit for as long as that skin can hold."""
        contacts: dict[tuple[int, Thing], Contact] = {}
        for thing, own in found.items():
            near = np.flatnonzero(own[:, 3] < (KEEPING.gap if thing is self.held else TOUCH))
            near = near[np.abs(own[near, 3]).argsort()]
            points = balls[near, :3] - own[near, :3] * (own[near, 3:] + balls[near, 3:])
            for sensor, gap, point in zip(self._sensors[near].tolist(), own[near, 3].tolist(), points, strict=True):
                touches = gap < (TAKING.gap if thing is self.held else TOUCH) or (sensor, thing) in self._lit
                if touches and (sensor, thing) not in contacts:
                    contacts[sensor, thing] = Contact(self.hand.sensors.names[sensor], thing.name, point)
        self._lit = set(contacts)
        return tuple(contacts[key] for key in sorted(contacts, key=lambda key: key[0]))
