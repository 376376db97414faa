"""The live things and bodies of a scene, and the ways in which things are moved."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

import numpy as np

from ..geometry.solids import Solids, pack
from ..geometry.transforms import inverse, transform_points
from .body_index import BodyIndex
from .bullet import Bullet
from .buttons import Spring
from .conveyors import drive
from .index import Index
from .objects import Link, Thing
from .physics import Physics
from .sensor_contacts import SensorArrays, Touch, feel
from .supports import FLOOR, RESTING, Surroundings, rests_on

LEVEL = 1 - 1e-9  # the cosine of a tilt that is none
_CARGO_REACH = 0.6  # metres from a thing, within which whatever bears it is looked for
_LEFT_ALONE = 0.25  # seconds
_MOST_REMOVED = 50


def solids_of(things: Sequence[Thing]) -> Solids:
    return pack([(thing.shape, thing.transform) for thing in things])


class World(Surroundings):
    def __init__(self) -> None:
        self.things: dict[str, Thing] = {}
        self.index, self.bodies = Index(), BodyIndex()
        self.index.add(FLOOR, is_floor=True)
        self.drives: list[Thing] = []  # the belts and turntables among them
        self.springs: dict[Link, Spring] = {}  # the buttons that a finger is at
        self.moved: dict[Thing, np.ndarray] = {}  # what hands, joints and belts have moved in this tick, and from where
        self.turned: dict[Link, float] = {}  # the same for hinges and sliders
        self.fallen: dict[Thing, Thing] = {}  # what has come off a held thing, and off which
        self.dropped: list[Thing] = []  # those that have just been left alone, wherever they were put
        self._physics: Physics | None = None
        self._stale: dict[Thing, None] = {}  # held things on which something has come to rest
        self._riders: dict[Thing, tuple[Thing, np.ndarray]] = {}  # what each lies on, and where that was
        self._put: dict[Thing, float] = {}  # the seconds until each is left to gravity
        self._removed = 0  # things whose shapes PyBullet still has

    @cached_property
    def bullet(self) -> Bullet:
        return Bullet()

    @property
    def at_rest(self) -> bool:
        return not self._put and (self._physics is None or not self._physics.awake)

    def add(self, thing: Thing) -> None:
        self.things[thing.name] = thing
        self.index.add(thing)
        if thing.belt.any() or thing.spin:
            self.drives = [*self.drives, thing]

    @property
    def moving(self) -> Collection[Thing]:
        return () if self._physics is None else self._physics.awake

    def is_moving(self, thing: Thing) -> bool:
        return thing in self.moving

    def velocity_of(self, thing: Thing) -> list[float]:
        return self._physics.velocity(thing) if self._physics is not None and self.is_moving(thing) else [0.0] * 3

    def near(self, points: np.ndarray, reach: float, but: Thing | None = None) -> list[Thing]:
        return [thing for thing in self.index.near(points, reach) if thing != but]

    def touches(self, centres: np.ndarray, radii: np.ndarray) -> list[Touch]:
        """What sphere sensors touch."""
        sensor_arrays = SensorArrays(np.column_stack([centres, radii]))
        feel(self.index, [sensor_arrays.address])
        return sensor_arrays.touches(self.index)

    def let_go(self, thing: Thing, velocity: Sequence[float] = (0, 0, 0), stays: bool = False) -> None:
        """Hand a thing to PyBullet. One that stands firm, or `stays`, starts asleep: its hull would only jostle it."""
        thing.holder = None
        if thing.fixed or (np.linalg.norm(velocity) < 0.05 and (stays or self.supported(thing))):
            self.settle(thing)
            self._note_rest(thing)
            thing.cargo = {}
        else:
            self._wake(thing, velocity)

    def spare(self, thing: Thing, seconds: float) -> None:
        """Keep the hands from a thing that has just been thrown. They move in leaps of a tick, and would strike it."""
        if self._physics is not None:
            self._physics.spared[thing] = seconds

    def put(self, thing: Thing, transform: np.ndarray) -> None:
        """Take a thing out of any hand, to there. It falls only once it is left alone, so that it can be animated."""
        if thing.link is not None:  # the whole mechanism goes along
            root = thing.link.root
            root.place = transform @ inverse(thing.transform) @ root.place
            for part, place in root.placed().items():
                self.disturb(part)
                part.transform = place
            return
        self.disturb(thing)
        self.settle(thing)
        self.detach(thing)
        thing.cargo = {}
        thing.transform, thing.holder, self._put[thing] = transform, None, _LEFT_ALONE

    def leave_alone(self, thing: Thing) -> None:
        """Give a thing that has been put somewhere over to gravity."""
        del self._put[thing]
        if thing.holder is None:
            self.let_go(thing)

    def is_left_alone(self, thing: Thing) -> bool:
        return thing.holder is None and thing not in self._put

    def remove(self, thing: Thing) -> None:
        """What stood on it falls."""
        riders = [*self._dependents(thing), *(rider for rider, (bearer, _) in self._riders.items() if bearer is thing)]
        self.settle(thing)
        self.detach(thing)
        self.moved.pop(thing, None)
        self.fallen = {rider: off for rider, off in self.fallen.items() if thing not in (rider, off)}
        self._stale.pop(thing, None)
        del self.things[thing.name]
        self.index.remove(thing)
        self.drives = [bearer for bearer in self.drives if bearer is not thing]
        self._put.pop(thing, None)
        self._riders = {rider: on for rider, on in self._riders.items() if thing not in (rider, on[0])}
        thing.holder, self._removed = None, self._removed + 1
        for rider in riders:
            if rider.holder is None and rider not in self._put:
                self._wake(rider)

    def move(self, thing: Thing, transform: np.ndarray) -> None:
        """In a way that the monitor can take back."""
        self.moved.setdefault(thing, thing.transform)
        thing.transform = transform

    def turn(self, link: Link, value: float) -> None:
        """Set a hinge or a slider. What stands on its parts goes along, if they stay level."""
        self.turned.setdefault(link, link.value)
        shift, link.value = link.shift(value), value
        places = link.placed()
        if shift[1, 1] > LEVEL:
            places |= {rider: shift @ rider.transform for part in places for rider in self.load_of(part)}
        for thing in places:
            self.disturb(thing, but=places)
        for thing, place in places.items():
            self.move(thing, place)

    def take(self, thing: Thing, holder: object) -> None:
        """Into a hand, with its cargo."""
        self.settle(thing)
        self.detach(thing)
        self.fallen.pop(thing, None)
        self.weigh(thing)
        thing.holder = holder
        for part in (thing, *thing.cargo):
            self.disturb(part, but=(thing, *thing.cargo))

    def weigh(self, thing: Thing) -> None:
        """Find its cargo. That of a held thing is known already."""
        if thing.holder is None:
            thing.cargo = {} if thing.fixed else self.attachments_to(thing)

    def carry(self, thing: Thing, transform: np.ndarray, dt: float) -> None:
        """Move a held thing. Its cargo goes along, until it would slide or topple."""
        self.moved[thing], thing.transform = thing.transform, transform
        for rider, attachment in thing.cargo.items():
            before = rider.centre
            self.move(rider, transform @ attachment.offset)
            if not attachment.withstands(transform, velocity := (rider.centre - before) / dt, dt):
                self._wake(rider, velocity.tolist())
                self.fallen[rider] = thing
                self._stale[thing] = None

    def detach(self, thing: Thing) -> None:
        """It is no longer part of anything's cargo."""
        for other in self.near(thing.box(), _CARGO_REACH, but=thing):
            if thing in other.cargo:
                other.cargo = {rider: on for rider, on in other.cargo.items() if rider is not thing}
                self._stale[other] = None

    def _note_rest(self, thing: Thing) -> None:
        self._stale |= {other: None for other in self.near(thing.box(), _CARGO_REACH, but=thing) if other.holder}

    def _restow(self) -> None:
        """Find anew the cargo of the held things that have lost or gained some."""
        stale, self._stale = self._stale, {}
        for thing in (thing for thing in stale if thing.holder is not None):
            before, found = thing.cargo, self.attachments_to(thing)
            thing.cargo = {rider: before.get(rider, on) for rider, on in found.items()}
            for rider in before.keys() - found.keys():
                if rider.holder is None and not self.is_moving(rider):
                    self._wake(rider)
            for part in (thing, *found):
                self.fallen.pop(part, None)
                self._riders.pop(part, None)
                self.disturb(part, but=(thing, *found))

    def _wake(self, thing: Thing, velocity: Sequence[float] = (0, 0, 0)) -> None:
        self.disturb(thing)
        self.detach(thing)
        thing.cargo = {}
        self._physics = self._physics or Physics(self.bullet)
        self._physics.wake(thing, velocity)

    def settle(self, thing: Thing) -> None:
        if self._physics is not None:
            self._physics.settle(thing)

    def disturb(self, thing: Thing, but: Collection[Thing] = ()) -> None:
        """This thing is about to move. The loose things that need it wake when it does."""
        self._riders |= dict.fromkeys(self._dependents(thing, but), (thing, thing.transform))

    def _dependents(self, thing: Thing, but: Collection[Thing] = ()) -> list[Thing]:
        """Those that rest on it, or that lean or hang on it and do not stand firm by themselves."""
        return [
            other
            for other in self.near(thing.box(), RESTING, but=thing)
            if not other.fixed
            and other not in but
            and (rests_on(other, thing) or (self._touches(other, thing) and not self.supported(other, but=thing)))
        ]

    def _touches(self, thing: Thing, other: Thing) -> bool:
        return any(
            self.borne(transform_points(one.transform, one.shape.outline), two).any()
            for one, two in ((thing, other), (other, thing))
        )

    def _take_along(self, bearer: Thing, shift: np.ndarray, dt: float) -> None:
        """Move a belt's load. What comes off the end falls; what runs into something, the monitor puts back."""
        before = {thing: thing.centre for thing in self.load_of(bearer)}
        for thing in before:
            self.move(thing, shift @ thing.transform)
        for thing in before:
            if self.under(thing.centre, but=thing) not in (bearer, *before) and not self.supported(thing):
                self.let_go(thing, ((thing.centre - before[thing]) / dt).tolist())

    def foreseen(self, seconds: float) -> dict[Thing, np.ndarray]:
        """Where the things on belts and turntables will be, if nothing stops them."""
        return {t: drive(bearer, seconds) @ t.transform for bearer in self.drives for t in self.load_of(bearer)}

    def step(self, skin: Callable[[np.ndarray], np.ndarray], dt: float) -> None:
        """Move belts, buttons and whatever is awake. `skin` gives the characters' spheres that reach into a box."""
        if self._removed > _MOST_REMOVED:  # PyBullet frees shapes only with its whole simulation
            vars(self).pop("bullet", None)
            self._physics, self._removed = None if self._physics is None else self._physics.carried_over(self.bullet), 0
        for bearer in self.drives:
            self._take_along(bearer, shift := drive(bearer, dt), dt)
            if bearer.spin:
                bearer.transform = shift @ bearer.transform
        for link, spring in list(self.springs.items()):
            self.turn(link, link.value_at(opening := spring.opening(link, dt)))
            if not opening and not spring.expected():
                del self.springs[link]
        for thing in list(self._put):
            self._put[thing] -= dt
            if self._put[thing] < 0:
                self.leave_alone(thing)
                self.dropped.append(thing)
        for rider, (bearer, was) in list(self._riders.items()):
            if np.abs(bearer.transform - was).max() > 1e-4:
                del self._riders[rider]
                if rider.holder is None and not self.is_moving(rider) and rider not in self.moved:
                    self._wake(rider)
        if self._physics is not None and self._physics.awake:
            near = {thing: None for box in self._physics.reaches(dt) for thing in self.near(box, 0, but=FLOOR)}
            for thing in self._physics.step(near, skin, dt):
                self._note_rest(thing)
        if self._stale:
            self._restow()
