"""The motor programs that follow a performer, and the floor that they keep a figure on."""

from __future__ import annotations

import numpy as np

from ..animation.arbiter import Arbiter
from ..animation.program import MotorProgram, Priority
from ..body.figure import Figure
from ..body.skeleton import SHIFT
from ..geometry.transforms import transform_points
from ..geometry.vectors import place, row
from ..support.jit import leaf

TRIGGERED = Priority.ACTION + 5  # a triggered clip takes the bones from the performer
_COASTING = 0.08  # seconds: the half-life of a figure's speed once its performer is lost
_LONG = 0.5  # seconds; a loss that lasts longer is not bridged
_STILL = 0.15  # seconds with no change of pose, after which a performer is at rest


class Told(MotorProgram):
    """Proposes whatever pose it was last given."""

    reads_pose = False

    def __init__(self, scope: np.ndarray, priority: int, pose: np.ndarray, title: str) -> None:
        super().__init__(scope, priority)
        self.pose, self.title = pose, title

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        return np.asarray(self.pose.take(self.scope, 0))


class Tracking:
    """Keeps a performer's bones through losses of tracking.

    In a short loss they carry on as they were going, ever more slowly. In a long one they go back to the last valid
    pose, and hold it. That, and the performer's return, hand the bones to a new program, so the arbiter blends.
    """

    def __init__(self, arbiter: Arbiter, scope: np.ndarray, title: str) -> None:
        self.arbiter, self.scope, self.title = arbiter, scope, title
        self._program: Told | None = None
        self._valid, self._speed = arbiter.pose, np.zeros_like(arbiter.pose)
        self._lost = self._unchanged = 0.0  # seconds

    def follow(self, pose: np.ndarray | None, dt: float) -> None:
        """`None` says that the performer is not seen."""
        if pose is None:
            self._coast(dt)
            return
        self._unchanged += dt
        if self._program is None or self._lost:
            self._hand_over(pose)
            self._speed[:], self._lost, self._unchanged = 0, 0.0, 0.0
        elif self._unchanged and _note_change(self._speed, self._valid, pose, self._unchanged):
            self._unchanged = 0.0
        elif self._unchanged > _STILL:
            self._speed[:] = 0
        assert self._program is not None
        self._program.pose = self._valid = pose

    def _coast(self, dt: float) -> None:
        if self._program is None or self._lost > _LONG:
            return
        self._lost += dt
        self._speed *= 0.5 ** (dt / _COASTING)
        self._speed[SHIFT, 1] = 0  # or it might sink into the floor
        self._program.pose = self._program.pose + self._speed * dt
        if self._lost > _LONG:
            self._hand_over(self._valid)

    def _hand_over(self, pose: np.ndarray) -> None:
        if self._program is not None:
            self.arbiter.stop(self._program)
        self._program = Told(self.scope, Priority.ACTION, pose, self.title)
        self.arbiter.start(self._program)


@leaf
def _note_change(speed: np.ndarray, old: np.ndarray, new: np.ndarray, seconds: float) -> bool:
    """Bring the speed half-way to that between two poses, if they differ: a device may be slower than the ticks."""
    differs = False
    for k in np.ndindex(new.shape):
        differs |= new[k] != old[k]
    if differs:
        for k in np.ndindex(new.shape):
            speed[k] += 0.5 * ((new[k] - old[k]) / seconds - speed[k])
    return differs


def advance(arbiter: Arbiter, dt: float) -> None:
    """A `dt` of 0 takes up the first pose at once."""
    if dt:
        arbiter.step(dt)
    else:
        arbiter.cut()


def unwind(arbiter: Arbiter, goal: np.ndarray) -> None:
    """After a spin or a somersault, drop the body's whole turns, which would be undone on the way to `goal`."""
    turns = np.round((arbiter.pose[:1] - goal[:1]) / (2 * np.pi))
    if turns.any():
        arbiter.restate(np.array([0]), arbiter.pose[:1] - 2 * np.pi * turns)


class Soles:
    """The outermost points of each joint's skin, which stand in for it against the floor."""

    def __init__(self, figure: Figure) -> None:
        surfaces = figure.posed(frames := figure.skeleton.frames(figure.skeleton.neutral()))
        points = np.vstack([surface.vertices for surface in surfaces])
        owners = np.concatenate([s.joints[np.arange(len(s.joints)), s.weights.argmax(1)] for s in figure.skins])
        ways = np.array([way for way in np.ndindex(3, 3, 3) if way.count(1) in (0, 2)]) - 1.0
        picks = [own[(points[own] @ ways.T).argmax(0)] for own in (np.flatnonzero(owners == j) for j in set(owners))]
        chosen = np.unique(np.concatenate(picks))
        self.joints = owners[chosen].astype(int)
        self._points = np.ascontiguousarray(transform_points(np.linalg.inv(frames)[self.joints], points[chosen]))
        self._all = np.ones(len(chosen), bool)

    def lowest(self, frames: np.ndarray, among: np.ndarray | None = None) -> float:
        """The least height. `among` is a mask of the points."""
        return _lowest(frames, self.joints, self._points, self._all if among is None else among)

    def points(self, frames: np.ndarray) -> np.ndarray:
        return transform_points(frames[self.joints], self._points)


@leaf
def _lowest(frames: np.ndarray, joints: np.ndarray, points: np.ndarray, among: np.ndarray) -> float:
    least = np.inf
    for k in range(len(joints)):
        if among[k]:
            least = min(least, place(frames, joints[k], row(points, k))[1])
    return least
