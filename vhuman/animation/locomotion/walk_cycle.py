"""The short, straight walk that steering bends and loops: two steps that close on themselves."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...body.hanim import ROOT, SIDES, kind
from ...body.legs import Legs
from ...body.skeleton import SHIFT, Skeleton
from ...geometry.transforms import Y, inverse, rigid, rotation, transform_points
from ..idle import HangingArm, swung
from ..motion_model import GAIT
from .foot_contacts import Contacts, find_contacts, progress
from .footing import place_of, root_transforms_at, standing_place
from .footsteps import Footfall
from .gait import RATE, Carriage
from .gait_playback import play_gait
from .live_footing import LiveFooting
from .path_deformation import flat
from .stance import Stance
from .walking import Walking

_SPARE = np.radians(5)  # the pelvis tips forward until the hips have this much extension left
_STROLL = 0.68  # hip heights
_CLEARANCE = 0.015  # of two steps' length: another body's feet may scrape the floor as they swing


class NoWalk(ValueError):
    pass


@dataclass(frozen=True, eq=False)
class Sidecar:
    """Its root moves along +Z at a steady speed. Each array has a row for each frame, and the last is as the first.

    A foot's *anchor* is a level frame that stays put while the foot is planted, and goes on as it swings.
    """

    poses: np.ndarray  # from the root transform
    length: float  # metres, of both steps
    marks: np.ndarray  # (5,) how far along the handles of four steps are; the middle two steps are played
    swung: np.ndarray  # (F, 2) the swings that each foot has made, which is whole while it is planted
    plants: np.ndarray  # (2, 3) the place of each anchor when `swung` is 0
    soles: np.ndarray  # (F, 2, 4, 4) from the anchor

    @property
    def frames(self) -> int:
        return len(self.poses) - 1


def stroll(skeleton: Skeleton, legs: Legs, rest: np.ndarray, steps: int = 8, stride: float = _STROLL) -> np.ndarray:
    """The body's own gait along +Z, from standing to standing, as poses. `stride` is a step, in hip heights."""
    footing = LiveFooting(skeleton, np.eye(4))
    arms = [HangingArm(skeleton, rest, side, np.empty(0, int)) for side in SIDES]
    ahead = stride * footing.hip_height * (np.minimum(np.arange(steps), steps - 2) + 0.8)
    pace = (stride / GAIT.step) ** (1 / GAIT.step_power)
    falls = [Footfall(k % 2, np.array([0, z, 0])) for k, z in enumerate(ahead)]
    walking, stance, poses = (
        Walking(skeleton, legs, footing, falls, arms, Carriage(pace)),
        Stance(skeleton, legs, footing),
        [],
    )
    walking.set_off(footing)
    trunk, is_over = np.empty((len(walking.scope), 3)), False
    while not is_over:
        pose, is_over = rest.copy(), play_gait(walking.address, 1 / RATE, trunk)
        pose[walking.scope] = trunk
        for arm in arms:
            pose[arm.scope] = swung(rest[arm.scope], arm.swing)
        poses.append(skeleton.constrained(stance.standing(pose)))
        poses[-1][SHIFT] += footing.base[:3, 3]
    return np.array(poses)


def make_sidecar(skeleton: Skeleton, legs: Legs, poses: np.ndarray) -> Sidecar:
    """From the two steps of a walk that come nearest to closing. Raises `NoWalk`."""
    steps = _contacts(skeleton, legs, poses)[0].steps if len(poses) > 8 else []
    if len(steps) < 3:
        raise NoWalk
    first = min(range(len(steps) - 2), key=lambda k: _mismatch(poses, steps[k], steps[k + 2]))
    a, between, b = steps[first : first + 3]
    cycle, length = _closed(skeleton, poses[a : b + 1])
    count, step = b - a, length * (between - a) / (b - a)
    long = np.concatenate([cycle[:-1]] * 4)
    long[:, SHIFT, 2] += length * (np.arange(len(long)) / count - 1)
    contacts, soles = _contacts(skeleton, legs, long)
    feet = [_foot(legs, soles[:, foot], contacts.plants[foot], count, length) for foot in (0, 1)]
    swung, plants, local = zip(*feet, strict=True)
    hips, spine = [skeleton.index[f"{side}_hip"] for side in SIDES], [kind(name) == "spine" for name in skeleton.names]
    tilt = max(float((skeleton.limits[hips, 0, 0] + _SPARE - cycle[:, hips, 0]).max()), 0.0)
    cycle[:, skeleton.index[ROOT], 0] += tilt
    cycle[:, np.flatnonzero(spine), 0] -= tilt / max(sum(spine), 1)
    cycle[:, SHIFT] -= standing_place(skeleton)[:3, 3]
    marks = np.array([step - length, 0, step, length, length + step])
    return Sidecar(cycle, length, marks, np.stack(swung, 1), np.array(plants), np.stack(local, 1))


def _contacts(skeleton: Skeleton, legs: Legs, poses: np.ndarray) -> tuple[Contacts, np.ndarray]:
    """And the soles' frames, (F, 2, 4, 4)."""
    rows = [skeleton.index[name] for name in (ROOT, "l_ankle", "r_ankle")]
    frames = np.array([skeleton.frames(pose)[rows] for pose in poses])
    soles = frames[:, 1:] @ rigid(position=-skeleton.positions[rows[1:]] * Y)
    points = transform_points(soles[:, :, None], np.array([np.zeros(3), legs.heel, legs.ball]))
    leg = float(np.ptp(skeleton.positions[rows, 1]))
    return find_contacts(frames[:, 0, :3, 3] / leg, points / leg, RATE), soles


def _mismatch(poses: np.ndarray, a: int, b: int) -> float:
    """Of the poses and of the speeds."""
    speeds = np.gradient(poses[:, SHIFT], axis=0)[[a, b]] * RATE
    return float(np.abs(poses[a, :SHIFT] - poses[b, :SHIFT]).sum() + np.linalg.norm(speeds[1] - speeds[0]))


def _closed(skeleton: Skeleton, poses: np.ndarray) -> tuple[np.ndarray, float]:
    """Turned to go along +Z, with its travel taken out and its end bent to meet its start; and how far it went."""
    from scipy.ndimage import gaussian_filter1d
    from scipy.spatial.transform import Rotation

    poses, root = poses.copy(), skeleton.index[ROOT]
    travel = complex(flat(poses[-1, SHIFT] - poses[0, SHIFT]))
    back = rotation(-np.angle(travel) * Y)
    turns = back @ Rotation.from_euler("XZY", poses[:, root] * [1, -1, 1]).as_matrix()
    poses[:, root] = Rotation.from_matrix(turns).as_euler("XZY") * [1, -1, 1]
    poses[:, SHIFT] = poses[:, SHIFT] @ back.T
    poses -= np.multiply.outer(np.linspace(-0.5, 0.5, len(poses)), poses[-1] - poses[0])
    poses[:, SHIFT] -= poses[:-1, SHIFT].mean(0) * (1 - Y)
    poses[:-1] = gaussian_filter1d(poses[:-1], 0.8, axis=0, mode="wrap")
    poses[-1] = poses[0]
    return poses, abs(travel)


def _foot(
    legs: Legs, soles: np.ndarray, plants: list[tuple[int, int]], count: int, length: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One foot's part of a sidecar, from four cycles of which the second starts at z = 0. A slide is taken out."""
    inner = [(a, b) for a, b in plants if count // 2 <= a < count // 2 + count and b - a < count - 2]
    if not inner:
        raise NoWalk
    a, b = max(inner, key=lambda plant: plant[1] - plant[0])
    own = soles[a : a + count + 1].copy()
    points = transform_points(own[:, None], np.array([legs.heel, legs.ball]))
    moves = np.diff(points, axis=0) * (1 - Y)
    least = moves[np.arange(count), np.linalg.norm(moves, axis=2).argmin(1)]
    slides = least * np.interp(np.linalg.norm(least, axis=1) * RATE, (0.25, 0.6), (1, 0))[:, None]
    slid = np.vstack([np.zeros(3), np.cumsum(slides * (np.arange(count) < b - a)[:, None], axis=0)])
    swung = np.r_[np.zeros(b - a), progress(own[b - a :, :3, 3])]
    heights = (points[..., 1] - [0, legs.ball[1]]).min(1)
    clear = _CLEARANCE * length * np.sqrt(np.abs(np.sin(np.pi * swung)))
    floor = np.minimum(np.median(heights[: b - a + 1]), heights - clear)
    own[:, :3, 3] -= slid - swung[:, None] * slid[-1] + floor[:, None] * Y
    plant = place_of(own[(b - a) // 2])
    local = inverse(root_transforms_at(plant + np.outer(swung, [0, length, 0]), 0.0)) @ own
    laps, rows = np.divmod(np.arange(count + 1) + count - a, count)
    return swung[rows] + laps, plant, local[rows]
