"""Reading a body clip in which a hand reaches and carries with nothing in it."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ..animation.playback import RATE
from ..body.colliders import ARMS
from ..geometry.transforms import transform_points
from .actor_state import ActorState, ArmState

_PAUSE_WEIGHT = 0.3  # seconds: a metre a second of speed counts as 30 cm of distance
_SLOW = 0.12  # of a movement's peak speed
_SHORTEST_MOVE = round(0.3 * RATE)


class Mime:
    """One arm's part in a clip. Moments are frame numbers."""

    def __init__(self, arm: ArmState, poses: np.ndarray) -> None:
        self.arm, self.limb = arm, arm.actor.anatomy.limbs[arm.side].without_trunk()
        self.poses, chain = poses, self.limb.chain
        self.terms = {"parts": ARMS[arm.side]}  # of a contact policy: the rest of the body is as the clip has it
        self.angles = poses[:, chain.joints, chain.columns]
        self.bases = np.array([chain.base(arm.actor.base, pose) for pose in poses])
        self.wrists = np.array([chain.tip(base, angles) for base, angles in zip(self.bases, self.angles, strict=True)])

    def __len__(self) -> int:
        return len(self.angles)

    def body_at(self, moment: int) -> ActorState:
        return self.arm.actor.posed(self.poses[moment])

    @cached_property
    def hollows(self) -> np.ndarray:
        return transform_points(self.wrists, self.arm.hand.hollow)

    @cached_property
    def speeds(self) -> np.ndarray:
        """Of the hollow of the hand, over a tenth of a second, which evens out a capture's jitter."""
        frames = np.arange(len(self))
        before, after = np.maximum(frames - 3, 0), np.minimum(frames + 3, len(self) - 1)
        travel = np.linalg.norm(self.hollows[after] - self.hollows[before], axis=1)
        return np.asarray(travel * RATE / np.maximum(after - before, 1))

    def closest(self, point: np.ndarray) -> tuple[float, int]:
        """The moment at which the hand first is both near a point and slow, and how poorly it is that."""
        poorness = np.linalg.norm(self.hollows - point, axis=1) + _PAUSE_WEIGHT * self.speeds
        poorness[:_SHORTEST_MOVE] += 1.0  # the fingers need time to get there
        first = int(np.argmax(poorness < poorness.min() + 0.03))
        return float(poorness.min()), self._middle_of_pause(first + int(poorness[first : first + RATE // 2].argmin()))

    def reach_start(self, moment: int) -> int:
        """Where the movement that ends at that moment begins."""
        earliest = max(0, moment - 2 * RATE)
        peak = earliest + int(self.speeds[earliest : moment + 1].argmax())
        slow = np.flatnonzero(self.speeds[earliest:peak] < 0.3 * _SLOW * self.speeds[peak])
        return max(0, min(earliest + (int(slow[-1]) if len(slow) else 0), moment - 2 * _SHORTEST_MOVE))

    def pauses_after(self, moment: int) -> list[int]:
        """The pauses that come after some carrying, and that the hand then moves on from."""
        away = np.linalg.norm(self.hollows[moment:] - self.hollows[moment], axis=1)
        slow = self.speeds < _SLOW * self.speeds[moment:].max()
        starts = np.flatnonzero(slow[1:] & ~slow[:-1]) + 1
        pauses = [self._middle_of_pause(int(start)) for start in starts if start > moment + _SHORTEST_MOVE]
        return [
            pause
            for pause in pauses
            if away[: pause - moment].max() > 0.04
            and pause < len(self) - _SHORTEST_MOVE
            and np.linalg.norm(self.hollows[pause:] - self.hollows[pause], axis=1).max() > 0.1
        ]

    def _middle_of_pause(self, moment: int) -> int:
        """Of the frames around it, within half a second, in which the hand is within a centimetre."""
        low, high = max(0, moment - RATE // 2), min(len(self), moment + RATE // 2 + 1)
        near = np.flatnonzero(np.linalg.norm(self.hollows[low:high] - self.hollows[moment], axis=1) < 0.01)
        return low + round(float(near.mean()))
