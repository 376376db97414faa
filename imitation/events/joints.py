"""Between a hand's posture, and the rotations of H-Anim joints that event files hold."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

import numpy as np

from vhuman.body.hand import LINKS
from vhuman.body.hanim import DIGITS, build_skeleton, hand_directions
from vhuman.body.skeleton import Skeleton
from vhuman.geometry.transforms import rotation, rotation_vector

_STEPS = 12


def wrist_directions(side: str) -> np.ndarray:
    """Rows, in a wrist's frame: toward the fingers (−Y), toward the thumb's side (+Z), and out of the palm (±X)."""
    return hand_directions(side, {})


def joint_turns(side: str, posture: np.ndarray) -> dict[str, np.ndarray]:
    """A (15, 3) posture as each joint's rotation vector, in its parent's frame."""
    hand = _plain_hand(side)
    turns = rotation(hand.axes[1:] * posture[:, :, None])
    return dict(zip(hand.names[1:], rotation_vector(turns[:, 0] @ turns[:, 1] @ turns[:, 2]), strict=True))


def posture_of(side: str, joints: Mapping[str, np.ndarray]) -> np.ndarray:
    """The posture that comes nearest to those rotations. The rows of joints that are not given are NaN."""
    hand = _plain_hand(side)
    axes, free = hand.axes[1:], hand.limits[1:, :, 0] < hand.limits[1:, :, 1]
    goal = rotation([joints.get(name, np.zeros(3)) for name in hand.names[1:]])
    posture = hand.limits[1:].mean(2)
    for _ in range(_STEPS):  # Gauss-Newton: a thumb's axes are not at right angles, so these are no Euler angles
        first, second, third = rotation(axes * posture[:, :, None]).swapaxes(0, 1)
        error = rotation_vector(goal @ (first @ second @ third).swapaxes(1, 2))
        turned = [axes[:, 0, :, None], first @ axes[:, 1, :, None], first @ second @ axes[:, 2, :, None]]
        posture += (np.linalg.pinv(np.concatenate(turned, 2) * free[:, None], 1e-6) @ error[..., None])[..., 0]
    return np.where([[name in joints] for name in hand.names[1:]], posture, np.nan)


@cache
def _plain_hand(side: str) -> Skeleton:
    """Straight, parallel fingers: the axes in a file then belong to no rig in particular."""
    distal, radial, _ = wrist_directions(side)
    places = [
        0.03 * (3 + segment) * distal + 0.02 * (2 - k) * radial for k in range(len(DIGITS)) for segment in range(3)
    ]
    names = [f"{side}_{link}" for link in ("wrist", *LINKS[1:])]
    return build_skeleton(names, [-1, *(k if k % 3 else 0 for k in range(15))], np.array([np.zeros(3), *places]))
