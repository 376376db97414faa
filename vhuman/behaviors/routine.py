"""A behavior that takes one hand through several movements in turn."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Generator, Iterator
from typing import TypeVar

import numpy as np

from ..actor.arm import Arm
from ..actor.events import Failure
from ..animation.path_tracking import Tracing
from ..animation.timing import minimum_jerk
from ..geometry.transforms import between
from ..motion.motion_request import MotionRequest
from ..support.errors import InputError
from ..world.objects import Thing
from .approach import Approach
from .behavior import Behavior

T = TypeVar("T")
Phase = Behavior | float | None  # one to run, seconds to pause, or None to wait for the programs that were started

_JUMP = 0.6  # radians between two samples of a path: more is another way of holding the arm
_SEEDS = 24
_BETWEEN = 3  # samples that are tested for each one of a path


class Routine(Approach):
    """`phases` is a generator. It starts motor programs, and goes on when what it has yielded is over."""

    _phases: Iterator[Phase] | None = None
    _pause = 0.0
    _over = False

    @abstractmethod
    def phases(self) -> Iterator[Phase]: ...

    def start(self) -> None:
        self._phases = self._phases or self.phases()
        self.programs, self._journeys, self._overdue = [], None, 0.0
        try:
            phase = next(self._phases)
        except StopIteration:
            self._over = True
            return
        if isinstance(phase, Behavior):
            self.first(phase)
        elif phase is not None:
            self._pause = phase

    def update(self, dt: float) -> bool:
        self._pause -= dt
        if not self._over and (not self.programs or super().update(dt)) and self._pause < dt / 2:
            self.start()
        return self._over

    def check(self) -> None:
        if self.end is not None:
            raise InputError(
                f"{type(self).__name__} is several movements. Give a tempo in place of the end.", self.where
            )

    def approach(
        self, arms: list[Arm], point: np.ndarray, attempt: Callable[[list[Arm]], T], target: Thing | None = None
    ) -> Generator[Phase, None, T]:
        """`from_somewhere`, for `yield from`."""
        while (found := self.from_somewhere(arms, point, attempt, target)) is None:
            yield None
        return found

    def sweep(self, request: MotionRequest, wrists: np.ndarray, angles: np.ndarray, seconds: float) -> None:
        """Take the wrist through frames that `traced` has passed, from rest to rest."""
        shares = minimum_jerk(np.linspace(0, 1, _SEEDS))
        seeds = np.column_stack([np.interp(shares, np.linspace(0, 1, len(angles)), column) for column in angles.T])
        self.follow(request, lambda t: frame_at(wrists, minimum_jerk(t)), seeds, self.lasting(seconds))

    def follow(
        self, request: MotionRequest, path: Callable[[float], np.ndarray], seeds: np.ndarray, seconds: float
    ) -> Tracing:
        """The same for a wrist frame at each share of the time, with the limb's angles at even times."""
        arm = request.arm
        seeds = seeds + np.outer(np.linspace(1, 0, len(seeds)) ** 2, arm.angles - seeds[0])
        tracing = Tracing(request.limb, arm.base, self.actor.base, seeds, path, seconds)
        arm.pursuit = None
        arm.replace_motion(self.run(tracing))
        self._journeys, self._looked = {arm: tracing}, np.inf
        return tracing


def frame_at(frames: np.ndarray, share: float) -> np.ndarray:
    place = share * (len(frames) - 1)
    k = min(int(place), len(frames) - 2)
    return between(frames[k], frames[k + 1], place - k)


def traced(request: MotionRequest, wrists: np.ndarray, start: np.ndarray, posture: np.ndarray) -> np.ndarray:
    """The limb's angles at each wrist frame, solved from `start` on. Raises `Failure` if there is no clear way."""
    angles = followed(request, wrists, start)
    sweep_along(request, angles, posture)
    return angles


def followed(request: MotionRequest, wrists: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The same, whatever is in the way."""
    limb, found = request.limb, list[np.ndarray]()
    for wrist in wrists:
        angles, reached, _ = limb.reach(request.base, wrist, found[-1] if found else start)
        if not reached or (found and np.abs(angles - found[-1]).max() > _JUMP):
            raise Failure(f"{request.arm} cannot turn or reach as it would have to")
        found.append(angles)
    return np.array(found)


def sweep_along(
    request: MotionRequest, angles: np.ndarray, posture: np.ndarray, under: np.ndarray | None = None
) -> None:
    """Raises `Failure` unless each row of angles is clear, and the way between them. `under` has the other bones."""
    poses = request.poses(angles, [posture] * len(angles), under)
    steps = np.linspace(0, len(poses) - 1, _BETWEEN * (len(poses) - 1) + 1)
    before = np.minimum(steps.astype(int), len(poses) - 2)
    poses = poses[before] + (steps - before)[:, None, None] * np.diff(poses, axis=0)[before]
    trajectory = request.trajectory(1 + steps / steps[-1], poses)
    if violation := request.arm.actor.stage.collisions.check(trajectory.state(0), request.policy, trajectory.times[0]):
        raise Failure(str(violation))
    request.sweep(trajectory)
