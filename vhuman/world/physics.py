"""Things that fall, tip and roll, in PyBullet. A thing at rest costs nothing, and stays exactly where it is."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from ..geometry.transforms import from_quaternion, moved, rigid
from .bullet import Bullet, pose_of
from .objects import Thing

GRAVITY = 9.81
_SUBSTEPS = (8, 64)  # in a tick
_STRIDE = 0.002  # metres in a substep, which is about how far a thing can sink into what it hits
_SURFACE = {"lateralFriction": 0.8, "restitution": 0.2}
_STILL = 0.001  # metres within which a thing that only trembles stays
_BLOW = 0.04  # metres a second that a blow must give a thing to wake it
_HAND = 0.3  # metres
_AROUND = 0.3
_FALLS_ASLEEP = 0.25  # seconds of stillness


class Physics:
    """A thing has bodies only while something near it is awake: a dynamic one if it is, and else its exact shape."""

    def __init__(self, bullet: Bullet) -> None:
        self.bullet = bullet
        self.awake: dict[Thing, float] = {}  # how long each has been still
        self.spared: dict[Thing, float] = {}  # for how much longer the hands near each are left out
        self._bodies: dict[Thing, list[int]] = {}
        self._placed: dict[Thing, np.ndarray] = {}
        self._anchors: dict[Thing, np.ndarray] = {}  # where each has been still
        self._balls: dict[float, list[int]] = {}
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

    def settle(self, thing: Thing) -> None:
        """Stop simulating it."""
        for body in self._bodies.pop(thing, []):
            self.bullet.removeBody(body)
        self.awake.pop(thing, None)
        self._placed.pop(thing, None)
        self._anchors.pop(thing, None)

    def reaches(self, dt: float) -> list[np.ndarray]:
        """A box around all that each waking thing could meet in a step."""
        return [thing.box() + np.array([[-1], [1]]) * (_AROUND + 2 * dt * self._speed(thing)) for thing in self.awake]

    def _speed(self, thing: Thing) -> float:
        return float(np.linalg.norm(self.bullet.getBaseVelocity(self._bodies[thing][0])[0]))

    def step(self, things: Collection[Thing], balls: np.ndarray, dt: float) -> None:
        """Move what is awake, among those things. `balls`, (N, 4), are of the hands, which push and are not pushed."""
        for thing in [thing for thing in self._placed if thing not in things]:
            self.settle(thing)
        for thing in things:
            if thing not in self.awake:
                self._stand(thing)
        for thing in self.spared:
            balls = balls[np.linalg.norm(balls[:, :3] - thing.centre, axis=1) > thing.shape.radius + _HAND]
        self.spared = {thing: left - dt for thing, left in self.spared.items() if left > dt}
        self._put_balls(balls)
        fastest = max(map(self._speed, self.awake))
        substeps = int(np.clip(fastest * dt / _STRIDE, *_SUBSTEPS))
        self.bullet.setTimeStep(dt / substeps)
        blows: list[tuple[int, float]] = []  # the body that is struck, and the momentum
        for _ in range(substeps):
            self.bullet.stepSimulation()
        for thing in list(self.awake):
            (body,), before = self._bodies[thing], thing.transform
            position, orientation = self.bullet.getBasePositionAndOrientation(body)
            thing.transform = rigid(from_quaternion(orientation), position) @ rigid(position=-thing.shape.centre)
            if _apart(thing, self._anchors[thing]) > _STILL:
                self._anchors[thing], self.awake[thing] = thing.transform, 0.0
            self.awake[thing] += dt
            if (speed := _apart(thing, before) / dt) > _BLOW:
                blows += [(c[2], speed * thing.mass) for c in self.bullet.getContactPoints(body) if c[8] < 0.001]
            if self.awake[thing] >= _FALLS_ASLEEP:
                self.settle(thing)
        for thing in things:
            asleep, own = (
                thing not in self.awake and not thing.fixed and thing.holder is None,
                self._bodies.get(thing, []),
            )
            if asleep and any(body in own and momentum > _BLOW * thing.mass for body, momentum in blows):
                self.wake(thing)

    def _stand(self, thing: Thing) -> None:
        if thing not in self._bodies:
            self._bodies[thing] = [self.bullet.createMultiBody(0, piece) for piece in self.bullet.exact(thing.shape)]
            for body in self._bodies[thing]:
                self.bullet.changeDynamics(body, -1, **_SURFACE)
        if self._placed.get(thing) is not thing.transform:
            self._placed[thing] = thing.transform
            for body in self._bodies[thing]:
                self.bullet.resetBasePositionAndOrientation(body, *pose_of(thing.transform))

    def _put_balls(self, balls: np.ndarray) -> None:
        radii = balls[:, 3].round(3)
        for radius in sorted({*self._balls, *radii.tolist()}):
            bodies, centres = self._balls.setdefault(radius, []), balls[radii == radius, :3].tolist()
            while len(bodies) < len(centres):
                bodies.append(self.bullet.createMultiBody(0, self.bullet.ball(radius)))
            while len(bodies) > len(centres):
                self.bullet.removeBody(bodies.pop())
            for body, centre in zip(bodies, centres, strict=True):
                self.bullet.resetBasePositionAndOrientation(body, centre, (0, 0, 0, 1))


def _apart(thing: Thing, transform: np.ndarray) -> float:
    """How far any of its points is from where it was at that transform, at the most."""
    turn = np.linalg.norm(thing.transform[:3, :3] - transform[:3, :3]) / np.sqrt(2)
    return float(np.linalg.norm(thing.centre - moved(transform, thing.shape.centre)) + turn * thing.shape.radius)
