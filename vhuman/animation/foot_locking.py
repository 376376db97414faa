"""Taking the slide out of a clip's planted feet, and stepping into a clip."""

from __future__ import annotations

import numpy as np

from ..body.hanim import ROOT, SIDES
from ..body.legs import Legs
from ..body.skeleton import SHIFT, Skeleton
from ..geometry.transforms import Y, between, inverse, rigid, transform_points
from .chain import LIMITS, Chain
from .ik import LEVER
from .ik_tracking import track
from .locomotion.foot_contacts import spans
from .playback import RATE
from .timing import minimum_jerk

_DOWN, _PLANTED = 0.025, 0.4  # hip heights above the floor, and hip heights a second
_SHORTEST = 5  # frames of a plant
_FARTHEST = 0.2  # hip heights that a foot is held back; a longer skid is taken to be meant
_CLEAR, _STEP = 0.02, 0.05  # hip heights by which a shuffling foot is raised, and a stepping one
STEPPING_IN = 0.6  # seconds


def ankle_frames(skeleton: Skeleton, poses: np.ndarray) -> np.ndarray:
    """(F, 2, 4, 4)."""
    ankles = [skeleton.index[f"{side}_ankle"] for side in SIDES]
    return np.array([skeleton.frames(pose)[ankles] for pose in poses])


def with_ankles_at(skeleton: Skeleton, poses: np.ndarray, ankles: np.ndarray) -> np.ndarray:
    """The legs are bent as little as it takes, and not held to their limits but for the knee's."""
    poses, chains = poses.copy(), []
    for side in SIDES:
        hip, knee, ankle = (skeleton.index[f"{side}_{part}"] for part in ("hip", "knee", "ankle"))
        chain = Chain.between(skeleton, hip, ankle, locked=True)
        chain.hinges[:-1, LIMITS, :2] = -9, 9
        bend = int(np.flatnonzero(chain.joints == knee)[0])
        chains.append(
            (chain, skeleton.parents[hip], ankle, bend, 1.0 * ((chain.joints != knee) | (chain.columns == 0)))
        )
    for pose, targets in zip(poses, ankles, strict=True):
        frames = skeleton.frames(pose)
        for (chain, above, ankle, bend, mobility), target in zip(chains, targets, strict=True):
            if np.abs(frames[ankle] - target).max() > 1e-5:
                angles = chain.read(pose)
                chain.hinges[bend, LIMITS, 0] = min(angles[bend], 0.1)
                angles[bend] = max(angles[bend], 0.1)
                track(chain.hinges, frames[above], np.ascontiguousarray(target), angles, mobility, LEVER, 1e-5, 1e-4)
                chain.write(pose, angles)
    return poses


def foot_shifts(skeleton: Skeleton, legs: Legs, ankles: np.ndarray) -> np.ndarray:
    """(F, 2, 3) that keep each planted foot on its spot, and lift one that shuffles between two plants."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    size, height = skeleton.positions[[skeleton.index["l_hip"], skeleton.index["l_ankle"]], 1]
    shifts, frames = np.zeros((len(ankles), 2, 3)), np.arange(len(ankles))
    if len(ankles) < _SHORTEST:
        return shifts
    points = transform_points(ankles[:, :, None], np.array([legs.heel, legs.ball]) - height * Y)
    heights, moves = points[..., 1] - [0, legs.ball[1]], np.gradient(points * (1 - Y), axis=0)
    is_lowest = heights < heights.min(2, keepdims=True) + 0.005 * size
    speeds = np.where(is_lowest, np.linalg.norm(moves, axis=3), np.inf)
    slides, is_down = (
        np.take_along_axis(moves, speeds.argmin(2)[..., None, None], 2)[:, :, 0],
        heights.min(2) < _DOWN * size,
    )
    is_planted = np.zeros(is_down.shape, bool)
    for foot in (0, 1):
        for first, last in spans(is_down[:, foot] & (speeds[:, foot].min(1) * RATE < _PLANTED * size)):
            slid = np.cumsum(slides[first : last + 1, foot], 0)
            if last - first >= _SHORTEST and np.abs(slid - slid.mean(0)).max() < _FARTHEST * size:
                shifts[first : last + 1, foot], is_planted[first : last + 1, foot] = slid.mean(0) - slid, True
        if (own := is_planted[:, foot]).any():
            shifts[:, foot] = np.column_stack([np.interp(frames, frames[own], c[own]) for c in shifts[:, foot].T])
    shuffles = is_down & ~is_planted & maximum_filter1d(is_planted.any(1), RATE // 2)[:, None]
    lifts = np.where(shuffles, np.maximum(_CLEAR * size - heights.min(2), 0), 0)
    shifts[..., 1] = gaussian_filter1d(maximum_filter1d(lifts, 3, 0), 1.2, 0)
    return shifts


def stepping_into(skeleton: Skeleton, pose: np.ndarray, poses: np.ndarray, is_seated: bool = False) -> np.ndarray:
    """What to add to a clip's first poses, so that it starts from that pose and the feet step to their places.

    On a seat, the hips come off it a little as they shift.
    """
    size, shares = skeleton.positions[skeleton.index["l_hip"], 1], np.linspace(0, 1, len(poses))
    parts = [skeleton.index[f"{side}_{part}"] for side in SIDES for part in ("hip", "knee", "ankle")]
    rows, blended = [skeleton.index[ROOT], SHIFT, *parts], poses.copy()
    blended[:, rows] += np.multiply.outer(1 - minimum_jerk(shares), (pose - poses[0])[rows])
    blended[:, SHIFT, 1] += is_seated * _CLEAR * size * np.abs(np.sin(np.pi * shares)) ** 0.7
    were, ankles = ankle_frames(skeleton, pose[None])[0], ankle_frames(skeleton, poses)
    apart = np.linalg.norm((ankles[0] - were)[:, :3, 3], axis=1)
    for turn, foot in enumerate(np.argsort(-apart)):
        own = np.clip(2 * shares - turn, 0, 1)
        lift = np.sin(np.pi * own) ** 2 * min(_STEP * size, apart[foot])
        there = between(were[foot] @ inverse(ankles[0, foot]) @ ankles[:, foot], ankles[:, foot], minimum_jerk(own))
        ankles[:, foot] = rigid(position=np.outer(lift, Y)) @ there
    return np.asarray(with_ankles_at(skeleton, blended, ankles) - poses)
