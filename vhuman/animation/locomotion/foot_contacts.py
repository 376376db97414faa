"""When a clip's feet are planted, when it flies, and where its steps are.

Lengths are in legs (hip to knee to ankle), with Y up, so that no file's unit matters. No level floor is assumed:
a capture's floor slopes, and a jump may end on a box.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

_GRAVITY = 11.3  # legs a second squared, for an adult
_STILL, _SLOW = 0.35, 0.8  # legs a second: a planted foot has a point below the first, and stays so up to the second
_SHORTEST_PLANT, _LONGEST_APEX = 0.04, 0.3  # seconds
_NUDGE = 0.03  # legs; a foot that moves less than this between two plants has stayed
_CLEARANCE = 0.0115  # legs above its own floor at which a foot has left it: a centimetre, for an adult
_SHORTEST_JUMP, _LOWEST_JUMP = 0.15, 0.04  # seconds and legs; a run's flights are less
_SHORTEST_STEP = 0.15  # legs

Span = tuple[int, int]  # a first and a last frame


@dataclass(frozen=True)
class Jump:
    """In frames. The feet leave and land between two."""

    take_off: float
    apex: int
    landing: float


@dataclass(frozen=True)
class Contacts:
    plants: tuple[list[Span], list[Span]]  # the left foot's, and the right's
    jumps: list[Jump]
    steps: list[int]  # the frame in which the hips are lowest, between each foot's passing and the other's


def smoothed(values: np.ndarray, frames: float) -> np.ndarray:
    """Along the first axis, by a Gaussian. A steady movement stays one up to the ends."""
    from scipy.ndimage import gaussian_filter1d

    pad = int(4 * frames) + 1
    padded = np.pad(values, [(pad, pad)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")
    return np.asarray(gaussian_filter1d(padded, frames, axis=0)[pad:-pad])


def spans(mask: np.ndarray) -> list[Span]:
    edges = np.flatnonzero(np.diff(np.r_[0, mask, 0]))
    return [(int(first), int(after) - 1) for first, after in edges.reshape(-1, 2)]


def find_contacts(pelvis: np.ndarray, feet: np.ndarray, fps: float) -> Contacts:
    """`pelvis` is (F, 3), and `feet` is (F, 2, P, 3): for each foot the ankle, and any points toward its tip."""
    falling = np.gradient(np.gradient(smoothed(pelvis[:, 1], 0.03 * fps))) * fps**2 < -0.45 * _GRAVITY
    speeds = np.linalg.norm(np.gradient(smoothed(feet, 0.012 * fps), axis=0), axis=-1).min(-1) * fps
    still = [_still(feet[:, foot], speeds[:, foot], falling, fps) for foot in (0, 1)]
    jumps = _jumps(pelvis, feet, still, fps)
    aloft = np.zeros(len(pelvis), bool)
    for jump in jumps:
        aloft[int(jump.take_off) + 1 : int(np.ceil(jump.landing))] = True
    left, right = (
        [(a, b) for a, b in spans(((speeds[:, foot] < _SLOW) | mask) & ~aloft) if mask[a : b + 1].any()]
        for foot, mask in enumerate(still)
    )
    return Contacts((left, right), jumps, _steps(pelvis, feet, (left, right), aloft, fps))


def progress(foot: np.ndarray) -> np.ndarray:
    """How much of its swing a foot (F, 3) has made, from 0 to 1, by its way over the floor. It eases at both ends."""
    way = np.r_[0, np.cumsum(np.linalg.norm(np.diff(foot[:, ::2], axis=0), axis=1) + 1e-4)]
    share = way / way[-1]
    eased = share - share * np.exp(-share / 0.08) + (1 - share) * np.exp((share - 1) / 0.08)
    return np.asarray((eased - eased[0]) / (eased[-1] - eased[0]))


def _still(foot: np.ndarray, speed: np.ndarray, falling: np.ndarray, fps: float) -> np.ndarray:
    """At the top of a jump the feet stop too, but briefly, and while the body falls freely."""
    kept = [
        (a, b)
        for a, b in spans(speed < _STILL)
        if b - a + 1 >= _SHORTEST_PLANT * fps and (b - a > _LONGEST_APEX * fps or falling[a : b + 1].mean() < 0.5)
    ]
    mask = np.zeros(len(speed), bool)
    for a, b in kept:
        mask[a : b + 1] = True
    for (_, a), (b, _) in pairwise(kept):
        mask[a:b] |= np.linalg.norm(foot[a : b + 1] - foot[a], axis=-1).max(0).min() < _NUDGE
    return mask


def _jumps(pelvis: np.ndarray, feet: np.ndarray, still: list[np.ndarray], fps: float) -> list[Jump]:
    jumps, frames = [], np.arange(len(pelvis))
    for a, b in spans(~(still[0] | still[1])):
        if a == 0 or b == len(pelvis) - 1:
            continue
        apex = a + int(pelvis[a : b + 1, 1].argmax())
        up, down = (_crossing(feet, still, frames[apex::way]) for way in (-1, 1))
        rise = pelvis[apex, 1] - np.interp([apex - up, apex + down], frames, pelvis[:, 1])
        if min(up, down) > 0 and up + down >= _SHORTEST_JUMP * fps and rise[0] > _LOWEST_JUMP and rise[1] > 0:
            jumps.append(Jump(apex - up, apex, apex + down))
    return jumps


def _crossing(feet: np.ndarray, still: list[np.ndarray], frames: np.ndarray) -> float:
    """How far along these frames a foot first comes down to where it is next planted."""
    soonest = np.inf
    for foot, mask in enumerate(still):
        if plants := spans(mask[frames]):
            (a, b), heights = plants[0], feet[frames, foot, :, 1]
            planted = heights[a : b + 1]
            floor = np.median(planted[planted[:, 0] < planted[:, 0].min() + _CLEARANCE], axis=0)  # with the heel down
            gap = (heights[: b + 1] - floor).min(1) - _CLEARANCE
            k = int((gap <= 0).argmax())
            soonest = min(soonest, k - gap[k] / (gap[k] - gap[k - 1]) if k else 0.0)
    return float(soonest)


def _steps(
    pelvis: np.ndarray, feet: np.ndarray, plants: tuple[list[Span], list[Span]], aloft: np.ndarray, fps: float
) -> list[int]:
    height, passings = smoothed(pelvis[:, 1], 0.03 * fps), []
    for foot, own in enumerate(plants):
        for a, b in own:
            place = np.median(feet[a : b + 1, foot, 0, ::2], axis=0)
            passings.append((a + int(np.linalg.norm(pelvis[a : b + 1, ::2] - place, axis=1).argmin()), foot))
    steps = []
    for (a, foot), (b, other) in pairwise(sorted(passings)):
        if foot != other and not aloft[a:b].any() and np.linalg.norm((pelvis[b] - pelvis[a])[::2]) > _SHORTEST_STEP:
            margin = (b - a) // 4
            steps.append(a + margin + int(height[a + margin : b - margin].argmin()))
    return steps
