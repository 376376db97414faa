"""The limits of a hand inside a puppet, after Lee, Pan, Hsu and Liu. Angles are degrees (x, y, z) of R = Ry·Rx·Rz.

Positive x nods the head and swings a leg back. A wrist is in the torso's frame, in arm lengths: x = 0 on the centre
line, y = 0 where it hangs and 1 at the shoulders, z = 0 in their plane.

A wrist is measured in the torso's frame, in arm lengths, with y = 0 where it hangs and 1 at the shoulders. The paper's
rule for x has lost its consequence, and this completion is ours.

The rules alone make an arm jump when a wrist passes its shoulder. So within `--near` of it the arm stays as it was, and
no joint turns faster than `--top-speed`, 900° a second. `--smoothing` comes before the limits.

In a loss of tracking the puppet carries on, ever more slowly. After 0.5 s it returns to the last valid pose, and it
blends back when the performer returns.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from ...support.errors import InputError

Triple = tuple[float, float, float]


@dataclass(frozen=True)
class Rules:
    nod: tuple[float, float] = (0.0, 50.0)
    turn: tuple[float, float] = (0.0, 0.0)
    tilt: tuple[float, float] = (-30.0, 30.0)
    swing: tuple[float, float] = (-50.0, 0.0)  # of a leg
    arm_dis: float = -0.1  # the paper's armDis: a wrist is at most y − armDis from the centre line
    forward: float = 1.0  # the paper's i: a wrist goes i − y further forward
    depth: float = 0.0  # a wrist's least z
    near: float = 0.05  # a wrist this near to its shoulder leaves the arm as it was
    smoothing: float = 0.0  # a half-life in seconds, before the limits
    top_speed: float = 900.0  # degrees a second, of the head and the limbs; 0 for none

    def __post_init__(self) -> None:
        for name, most in (("nod", 85), ("turn", 170), ("tilt", 170), ("swing", 85)):
            if not -most <= getattr(self, name)[0] <= getattr(self, name)[1] <= most:
                raise InputError(f"--{name} takes two angles from {-most} to {most}, the lesser first.")
        spans = {"arm_dis": (-3, 3), "forward": (-3, 3), "depth": (-1, 1), "near": (0, 1), "smoothing": (0, 1)}
        for name, (low, high) in (spans | {"top_speed": (0, 100_000)}).items():
            if not low <= getattr(self, name) <= high:
                raise InputError(f"--{name.replace('_', '-')} must be a number from {low} to {high}.")

    def head(self, x: float, y: float, z: float) -> Triple:
        """The index finger curls forward and leans a little, but cannot twist."""
        return _clamped(x, self.nod), _clamped(y, self.turn), _clamped(z, self.tilt)

    def leg(self, x: float, y: float, z: float) -> Triple:
        """The other hand flicks it forward, never back."""
        return _clamped(x, self.swing), y, z

    def wrist(self, x: float, y: float, z: float) -> Triple:
        """A lowered arm falls inward and reaches forward, and none goes behind."""
        wide = max(y - self.arm_dis, 0.0)
        return min(max(x, -wide), wide), y, max(z + self.forward - y, self.depth)


def _clamped(angle: float, limits: tuple[float, float]) -> float:
    return min(max(math.remainder(angle, 360), limits[0]), limits[1])
