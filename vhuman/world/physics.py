"""Things that fall, tip and roll, in PyBullet. A thing at rest costs nothing, and stays exactly where it is."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

import numpy as np

from ..geometry.solids import distances, pack
from ..geometry.transforms import between, from_quaternion, rigid, rotation_vector, transform_points
from ..support.gravity import GRAVITY
from .bullet import Bullet, pose_of
from .objects import Thing

_SUBSTEPS = (8, 64)  # in a tick
_STRIDE = 0.002  # metres in a substep, which is about how far a thing can sink into what it hits
_SURFACE = {"lateralFriction": 0.8, "restitution": 0.2}
_STILL = 0.001  # metres within which a thing that only trembles stays
_BLOW = 0.04  # metres a second that a blow must give a thing to wake it
_MOST_BALLS = 160  # of characters' skin, around each thing that is awake
_MARGIN = 0.003  # metres by which a shape's convex pieces may stand out from it
_UNPUSHED = 0.6  # seconds for which a thing that is struck while it rests against skin is not pushed by that
_SQUEEZE = 0.0015  # metres by which skin may press a thing into another, before it stops pushing
_SUNK = 0.006  # metres beyond which its own motion takes no thing into skin
_PRESSED, _NO_SKIN = 0.0027, np.empty((0, 4))  # metres in skin, beyond which a thing stays awake to be pushed out
_LEAP = 10.0  # metres a second, beyond which a thing has been put somewhere and not moved there
_PARKED = (0, 1e5, 0)  # where a ball that is not in use waits
_AROUND = 0.3
_FALLS_ASLEEP = 0.25  # seconds of stillness


class Physics:
    """A thing has bodies only while something near it is awake: a dynamic one if it is, and else its exact shape."""

    def __init__(self, bullet: Bullet) -> None:
        self.bullet = bullet
        self.awake: dict[Thing, float] = {}  # how long each has been still
        self.spared: dict[Thing, float] = {}  # for how much longer the characters near each are left out
        self._unpushed: dict[Thing, float] = {}  # and for how long skin only stops each, and does not push it
        self._bodies: dict[Thing, list[int]] = {}
        self._placed: dict[Thing, np.ndarray] = {}
        self._anchors: dict[Thing, np.ndarray] = {}  # where each has been still
        self._balls: dict[float, list[int]] = {}
        self._in_use: dict[float, int] = {}
        self._driven: set[Thing] = set()  # those that are not awake, and have been given a velocity
        bullet.setGravity(0, -GRAVITY, 0)
        bullet.changeDynamics(bullet.createMultiBody(0, bullet.plane()), -1, **_SURFACE)

    def wake(self, thing: Thing, velocity: Sequence[float] = (0, 0, 0)) -> None:
        self.settle(thing)
        position, orientation = pose_of(thing.transform @ rigid(position=thing.shape.centre))
        body = self.bullet.createMultiBody(thing.mass, self.bullet.moving(thing.shape), -1, position, orientation)
        resistance = {"rollingFriction": 0.0004, "spinningFriction": 0.002, "linearDamping": 0, "angularDamping": 0.2}
        self.bullet.changeDynamics(body, -1, **_SURFACE, **resistance)
        self.bullet.resetBaseVelocity(body, list(velocity))
        self._bodies[thing], self.awake[thing] = [body], 0.0
        self._anchors[thing] = thing.transform

    def carried_over(self, bullet: Bullet) -> Physics:
        """The same motion, in a fresh simulation."""
        fresh = Physics(bullet)
        for thing in self.awake:
            fresh.wake(thing)
            bullet.resetBaseVelocity(fresh._bodies[thing][0], *self.bullet.getBaseVelocity(self._bodies[thing][0]))
        fresh.awake, fresh.spared, fresh._anchors = self.awake, self.spared, self._anchors
        return fresh

    def settle(self, thing: Thing) -> None:
        """Stop simulating it."""
        for body in self._bodies.pop(thing, []):
            self.bullet.removeBody(body)
        self.awake.pop(thing, None)
        self._placed.pop(thing, None)
        self._anchors.pop(thing, None)
        self._driven.discard(thing)

    def reaches(self, dt: float) -> list[np.ndarray]:
        """A box around all that each waking thing could meet in a step."""
        return [thing.box() + np.array([[-1], [1]]) * (_AROUND + 2 * dt * self._speed(thing)) for thing in self.awake]

    def velocity(self, thing: Thing) -> list[float]:
        return list(self.bullet.getBaseVelocity(self._bodies[thing][0])[0])

    def _speed(self, thing: Thing) -> float:
        return float(np.linalg.norm(self.velocity(thing)))

    def step(self, things: Collection[Thing], skin: Callable[[np.ndarray], np.ndarray], dt: float) -> list[Thing]:
        """Move what is awake among those things and the characters, who push and are not pushed.

        Returns those that have come to rest.
        """
        for thing in [thing for thing in self._bodies if thing not in things and thing not in self.awake]:
            self.settle(thing)
        starts = {thing: self._stand(thing, dt) for thing in things if thing not in self.awake}
        moving = {thing: start for thing, start in starts.items() if start is not thing.transform}
        around = {thing: self._skin_around(thing, skin, dt) for thing in self.awake if thing not in self.spared}
        balls = [spheres for thing, spheres in around.items() if thing not in self._unpushed]
        self.spared, self._unpushed = (
            {thing: left - dt for thing, left in own.items() if left > dt} for own in (self.spared, self._unpushed)
        )
        self._put_balls(np.unique(np.vstack([_NO_SKIN, *balls]), axis=0))

        fastest = max([*map(self._speed, self.awake), *(_apart(t, start) / dt for t, start in moving.items())])
        substeps = int(np.clip(fastest * dt / _STRIDE, *_SUBSTEPS))
        self.bullet.setTimeStep(dt / substeps)
        ways = {t: between(start, t.transform, np.arange(substeps) / substeps) for t, start in moving.items()}
        for substep in range(substeps):
            for thing, way in ways.items():
                self._place(thing, way[substep], _twist(way[0], thing.transform) / dt)
            self.bullet.stepSimulation()

        blows: list[tuple[int, float]] = []  # the body that is struck, and the momentum
        resting, characters = [], {body for bodies in self._balls.values() for body in bodies}
        for thing in list(self.awake):
            (body,), before = self._bodies[thing], thing.transform
            position, orientation = self.bullet.getBasePositionAndOrientation(body)
            after = rigid(from_quaternion(orientation), position) @ rigid(position=-thing.shape.centre)
            if self._is_squeezed(body, characters):  # neither skin nor furniture yields, so it would go through one
                self._hold_back(thing)
                self._unpushed[thing] = _UNPUSHED
            elif thing in around and _sinks_in(thing, after, around[thing]):
                self._hold_back(thing)
                self.awake[thing] = 0.0
            else:
                thing.transform = after
            if _apart(thing, self._anchors[thing]) > _STILL:
                self._anchors[thing], self.awake[thing] = thing.transform, 0.0
            self.awake[thing] += dt
            if (speed := _apart(thing, before) / dt) > _BLOW:
                blows += [(c[2], speed * thing.mass) for c in self.bullet.getContactPoints(body) if c[8] < 0.001]
            if self.awake[thing] >= _FALLS_ASLEEP and not characters & self._touched_by(body):
                if (
                    thing in self._unpushed
                    and (_gaps(thing, thing.transform, around.get(thing, _NO_SKIN)) < -_PRESSED).any()
                ):
                    continue
                self.settle(thing)
                resting.append(thing)
        for thing in things:
            asleep, own = (
                thing not in self.awake and not thing.fixed and thing.holder is None,
                self._bodies.get(thing, []),
            )
            if asleep and any(body in own and momentum > _BLOW * thing.mass for body, momentum in blows):
                self.wake(thing)
                gaps = _gaps(thing, thing.transform, self._skin_around(thing, skin, 0.0))
                if (gaps < _MARGIN).any():  # which Bullet's margins would turn into a push
                    self._unpushed[thing] = _UNPUSHED
        if not self.awake:  # no steps follow, so the next would take all their travel since for that of one tick
            self._placed.clear()
        return resting

    def _hold_back(self, thing: Thing) -> None:
        """Where it was before this step, and at rest."""
        place = pose_of(thing.transform @ rigid(position=thing.shape.centre))
        self.bullet.resetBasePositionAndOrientation(self._bodies[thing][0], *place)

    def _is_squeezed(self, body: int, characters: set[int]) -> bool:
        """Does skin press it into something that is on its other side?"""
        contacts = self.bullet.getContactPoints(body)
        pushes = [contact[7] for contact in contacts if contact[2] in characters and contact[9] > 0]
        walls = [contact[7] for contact in contacts if contact[2] not in characters and contact[8] < -_SQUEEZE]
        return any(np.dot(push, wall) < 0 for push in pushes for wall in walls)

    def _touched_by(self, body: int) -> set[int]:
        """The bodies that press on one. A thing that a character bears stays awake, to fall when that moves."""
        return {contact[2] for contact in self.bullet.getContactPoints(body) if contact[9] > 0}

    def _stand(self, thing: Thing, dt: float) -> np.ndarray:
        """Give a thing that is not awake its bodies. Returns where it was a tick ago, unless it has leapt."""
        if thing not in self._bodies:
            pieces = self.bullet.exact(thing.shape)
            self._bodies[thing] = [self.bullet.createMultiBody(0, piece) for piece in pieces]
            for body in self._bodies[thing]:
                self.bullet.changeDynamics(body, -1, **_SURFACE)
        before, self._placed[thing] = self._placed.get(thing), thing.transform
        if (
            before is not None
            and before is not thing.transform
            and not thing.spin
            and 1e-6 < _apart(thing, before) < _LEAP * dt
        ):
            self._driven.add(thing)
            return before
        if before is not thing.transform or thing in self._driven:
            self._driven.discard(thing)
            self._place(thing, thing.transform, np.zeros(6))
        return thing.transform

    def _place(self, thing: Thing, transform: np.ndarray, twist: np.ndarray) -> None:
        """With a linear and an angular velocity, through which its friction takes other things along."""
        for body in self._bodies[thing]:
            self.bullet.resetBasePositionAndOrientation(body, *pose_of(transform))
            self.bullet.resetBaseVelocity(body, twist[:3].tolist(), twist[3:].tolist())

    def _skin_around(self, thing: Thing, skin: Callable[[np.ndarray], np.ndarray], dt: float) -> np.ndarray:
        """The spheres that are nearest to it."""
        spheres = skin(thing.box() + np.array([[-1], [1]]) * (0.01 + dt * self._speed(thing)))
        if len(spheres) > _MOST_BALLS:
            return np.asarray(spheres[np.argsort(_gaps(thing, thing.transform, spheres))[:_MOST_BALLS]])
        return spheres

    def _put_balls(self, balls: np.ndarray) -> None:
        radii = np.maximum(balls[:, 3].round(3), 0.001)
        for radius in sorted({*self._balls, *radii.tolist()}):
            bodies, centres = self._balls.setdefault(radius, []), balls[radii == radius, :3].tolist()
            while len(bodies) < len(centres):
                bodies.append(self.bullet.createMultiBody(0, self.bullet.ball(radius), useMaximalCoordinates=True))
            unused, self._in_use[radius] = self._in_use.get(radius, 0) - len(centres), len(centres)
            for body, centre in zip(bodies, [*centres, *[_PARKED] * unused], strict=False):
                self.bullet.resetBasePositionAndOrientation(body, centre, (0, 0, 0, 1))


def _gaps(thing: Thing, transform: np.ndarray, spheres: np.ndarray) -> np.ndarray:
    return np.asarray(distances(pack([(thing.shape, transform)]), spheres[:, :3].copy())[:, 0] - spheres[:, 3])


def _sinks_in(thing: Thing, transform: np.ndarray, spheres: np.ndarray) -> bool:
    """Would going there take it deep into skin, and deeper than it is?"""
    least = _gaps(thing, transform, spheres).min() if len(spheres) else 0.0
    return bool(least < -_SUNK and least < _gaps(thing, thing.transform, spheres).min())


def _twist(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The shift of the origin, and the rotation vector, from one transform to another."""
    return np.append(end[:3, 3] - start[:3, 3], rotation_vector(end[:3, :3] @ start[:3, :3].T))


def _apart(thing: Thing, transform: np.ndarray) -> float:
    """How far any of its points is from where it was at that transform, at the most."""
    turn = np.linalg.norm(thing.transform[:3, :3] - transform[:3, :3]) / np.sqrt(2)
    return float(
        np.linalg.norm(thing.centre - transform_points(transform, thing.shape.centre)) + turn * thing.shape.radius
    )
