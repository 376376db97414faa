"""All the things in a scene: what is near, what a sensor touches, and what rests on what."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..geometry.primitives import primitive
from ..geometry.solids import Solids, pack
from ..geometry.surface import Material
from ..geometry.transforms import inverse, moved, rigid
from ..geometry.tree import cast, signed_distances
from .bullet import Bullet
from .buttons import Spring
from .conveying import drive, load_of, take_along
from .index import Index
from .mechanisms import Link
from .objects import Thing
from .physics import Physics
from .touching import Feelers, Touch, feel
from .vessels import contains, is_upright

_RESTING = 0.002  # a thing this near to another can rest on it
LEVEL = 1 - 1e-9  # the cosine of a tilt that is none
_LEFT_ALONE = 0.25  # seconds
_MOST_REMOVED = 50

FLOOR = Thing("floor", primitive("box", np.array([1e3, 1, 1e3]), Material()), rigid(position=(0, -1, 0)), 0, True)


def solids_of(things: Sequence[Thing]) -> Solids:
    return pack([(thing.shape, thing.transform) for thing in things])


class World:
    def __init__(self) -> None:
        self.things: dict[str, Thing] = {}
        self.index = Index()
        self.index.add(FLOOR, is_floor=True)
        self.drives: list[Thing] = []  # the belts and turntables among them
        self.springs: dict[Link, Spring] = {}  # the buttons that a finger is at
        self._physics: Physics | None = None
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

    def is_moving(self, thing: Thing) -> bool:
        return self._physics is not None and thing in self._physics.awake

    def near(self, points: np.ndarray, reach: float, but: Thing | None = None) -> list[Thing]:
        """The things, the floor too, that may come within `reach` of the box around the points."""
        return [thing for thing in self.index.near(points, reach) if thing is not but]

    def touches(self, centres: np.ndarray, radii: np.ndarray) -> list[Touch]:
        """What sphere sensors touch."""
        feelers = Feelers(np.column_stack([centres, radii]))
        feel(self.index, [feelers.address])
        return feelers.touches(self.index)

    def under(self, point: np.ndarray, but: Thing | None = None) -> Thing:
        """The first thing straight below a point."""

        def drop(thing: Thing) -> float:
            to_thing = inverse(thing.transform)
            return float(cast(thing.shape.tree, moved(to_thing, point[None]), -to_thing[None, :3, 1].copy())[0])

        return min([FLOOR, *self.near(np.array([point, point * [1, 0, 1]]), 0, but=but)], key=drop)

    def supported(self, thing: Thing, transform: np.ndarray | None = None, firmly: bool = True) -> bool:
        """Does it meet something below it? Firmly: with its centre of mass over the places where it does?"""
        transform = thing.transform if transform is None else transform
        points, centre = moved(transform, thing.shape.outline), moved(transform, thing.shape.centre)
        points = points[points[:, 1] <= centre[1] + _RESTING]
        feet = [points[self._borne(points, other)] for other in self.near(points, _RESTING, but=thing)]
        offsets = np.vstack([np.empty((0, 3)), *feet])[:, ::2] - centre[::2]
        if not firmly or not len(offsets):
            return len(offsets) > 0
        turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        return bool((offsets @ [np.cos(turns), np.sin(turns)]).max(0).min() > -0.001)

    def _borne(self, points: np.ndarray, support: Thing) -> np.ndarray:
        local = moved(inverse(support.transform), points)
        low, high = support.shape.bounds
        within = (local > low - _RESTING) & (local < high + _RESTING)
        borne = within[:, 0] & within[:, 1] & within[:, 2]
        if support.shape.form == "box":
            return np.asarray(borne)
        borne[borne] = signed_distances(support.shape.tree, local[borne])[0] < _RESTING
        return np.asarray(borne)

    def let_go(self, thing: Thing, velocity: Sequence[float] = (0, 0, 0)) -> None:
        """Hand a thing to PyBullet. One that stands firm starts asleep, since its hull would only jostle it."""
        thing.holder = None
        if thing.fixed or (np.linalg.norm(velocity) < 0.05 and self.supported(thing)):
            self.settle(thing)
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
        thing.transform, thing.holder, self._put[thing] = transform, None, _LEFT_ALONE

    def remove(self, thing: Thing) -> None:
        """What stood on it falls."""
        riders = [*self.riders(thing), *(rider for rider, (bearer, _) in self._riders.items() if bearer is thing)]
        self.settle(thing)
        del self.things[thing.name]
        self.index.remove(thing)
        self.drives = [bearer for bearer in self.drives if bearer is not thing]
        self._put.pop(thing, None)
        self._riders = {rider: on for rider, on in self._riders.items() if thing not in (rider, on[0])}
        thing.holder, self._removed = None, self._removed + 1
        for rider in riders:
            if rider.holder is None and rider not in self._put:
                self._wake(rider)

    def turn(self, link: Link, value: float) -> None:
        """Set a hinge or a slider. What stands on its parts goes along."""
        shift, link.value = link.shift(value), value
        places = link.placed()
        for thing in (
            dict.fromkeys(rider for part in places for rider in load_of(self, part)) if shift[1, 1] > LEVEL else ()
        ):
            places[thing] = shift @ thing.transform
        for thing, place in places.items():
            if shift[1, 1] <= LEVEL:
                self.disturb(thing)
            thing.transform = place

    def _wake(self, thing: Thing, velocity: Sequence[float] = (0, 0, 0)) -> None:
        self.disturb(thing)
        self._physics = self._physics or Physics(self.bullet)
        self._physics.wake(thing, velocity)

    def settle(self, thing: Thing) -> None:
        if self._physics is not None:
            self._physics.settle(thing)

    def disturb(self, thing: Thing) -> None:
        """This thing is about to move. Loose things that lie on it, or in it, wake when it does."""
        self._riders |= dict.fromkeys(self.riders(thing), (thing, thing.transform))

    def riders(self, thing: Thing) -> list[Thing]:
        bottom, found = thing.box()[0, 1], []
        for other in (other for other in self.near(thing.box(), _RESTING, but=thing) if not other.fixed):
            points = moved(other.transform, other.shape.outline)
            lower = points[points[:, 1] < other.centre[1]]
            if points[:, 1].min() > bottom + _RESTING and self._borne(lower, thing).any():
                found.append(other)
        return found

    def step(self, hands: Callable[[list[np.ndarray]], np.ndarray], dt: float) -> None:
        """Move whatever is awake, among the spheres of the hands that are near its box."""
        if self._removed > _MOST_REMOVED and self.at_rest:  # PyBullet frees shapes only with its whole simulation
            self._physics, self._removed = None, 0
            vars(self).pop("bullet", None)
        for bearer in self.drives:
            take_along(self, bearer, shift := drive(bearer, dt), dt)
            if bearer.spin:
                bearer.transform = shift @ bearer.transform
        for link, spring in list(self.springs.items()):
            self.turn(link, link.value_at(opening := spring.opening(link, dt)))
            if not opening and not spring.expected():
                del self.springs[link]
        for thing in list(self._put):
            self._put[thing] -= dt
            if self._put[thing] < 0:
                del self._put[thing]
                if thing.holder is None:
                    self.let_go(thing)
        for rider, (bearer, was) in list(self._riders.items()):
            if np.abs(bearer.transform - was).max() > 1e-4:
                del self._riders[rider]
                shifted = replace(rider, transform=bearer.transform @ inverse(was) @ rider.transform)
                carried = bearer.holder is not None and rider.holder is None and not self.is_moving(rider)
                if carried and is_upright(bearer) and contains(bearer, shifted):  # the walls keep it in
                    rider.transform, self._riders[rider] = shifted.transform, (bearer, bearer.transform)
                elif rider.holder is None and not self.is_moving(rider):
                    self._wake(rider)
        if self._physics is not None and self._physics.awake:
            boxes = self._physics.reaches(dt)
            near = {thing: None for box in boxes for thing in self.near(box, 0, but=FLOOR)}
            self._physics.step(near, hands(boxes), dt)
