"""Clips to try an edit on when there is no capture at hand, made for any character."""

from __future__ import annotations

import numpy as np
from scipy.interpolate import CubicHermiteSpline, PchipInterpolator

from ...animation.locomotion.live_footing import LiveFooting
from ...animation.locomotion.stance import Stance
from ...animation.locomotion.walk_cycle import stroll
from ...animation.playback import RATE
from ...body.hanim import ROOT, SIDES, kind
from ...body.skeleton import SHIFT
from ...geometry.transforms import Y, Z, rigid
from ...motion.anatomy import Anatomy
from ...support.gravity import GRAVITY

SAMPLES = ("jump", "forward-jump", "walk")


def sample_poses(name: str, anatomy: Anatomy) -> np.ndarray:
    if name == "walk":
        return stroll(anatomy.figure.skeleton, anatomy.legs, anatomy.rest, 7, 0.55)
    return jump(anatomy, 0.2, 0.6 * (name == "forward-jump"))


def jump(anatomy: Anatomy, rise: float, length: float) -> np.ndarray:
    """A crouch, a push, a free flight and a landing. `rise` and `length` are the flight's, in hip heights."""
    skeleton, footing = anatomy.figure.skeleton, LiveFooting(anatomy.figure.skeleton, np.eye(4))
    stance, size = Stance(skeleton, anatomy.legs, footing), footing.hip_height
    speed = np.sqrt(2 * GRAVITY * rise * size)
    flight, lead = 2 * speed / GRAVITY, 0.3 * length
    up, down, far = 1.05, 1.05 + flight, length + 2 * lead
    keys, times = [0, 0.3, up - 0.3, up, down, down + 0.24, down + 0.85, down + 1.2], np.arange(0, down + 1.2, 1 / RATE)
    tiptoe, pace = 0.06 - 0.09 * length, length * size / flight
    places = np.array([[0, 0], [0, 0], [-0.27, -0.1], [tiptoe, lead], [tiptoe, lead + length], [-0.25, far - 0.1]])
    places = size * np.vstack([places, [0, far], [0, far]])
    speeds = np.zeros((8, 2))
    speeds[3:5] = [speed, pace], [-speed, pace]
    hips = CubicHermiteSpline(keys, places, speeds)(times) @ np.array([Y, Z])
    flown = np.clip((times - up) / flight, 0, 1)
    lifts = size * rise * 4 * flown * (1 - flown) * (1 + 0.3 * np.sin(np.pi * flown))
    feet = lifts[:, None] * Y + (size * far * flown**2 * (3 - 2 * flown))[:, None] * Z
    leans = PchipInterpolator(keys, [0, 0, 0.62, 0.1 + 0.2 * length, 0.15, 0.55, 0, 0])(times)
    rolls = PchipInterpolator(keys, [0, 0, 0, 0.6, 0.45 - 0.7 * length, 0, 0, 0])(times)
    arms = PchipInterpolator(keys, [0, 0, -0.7, 1.3, 0.7, 0.8, 0, 0])(times)
    spine, poses = [joint for joint, name in enumerate(skeleton.names) if kind(name) == "spine"], []
    for shift, foot, lean, roll, arm in zip(hips, feet, leans, rolls, arms, strict=True):
        footing.stride(np.eye(4), shift, rigid(position=foot) @ footing.stance, np.full(2, roll))
        pose = anatomy.rest.copy()
        pose[skeleton.index[ROOT], 0], pose[spine, 0] = 0.8 * lean, 0.4 * lean / max(len(spine), 1)
        for side in SIDES:
            pose[skeleton.index[f"{side}_shoulder"], :2] += arm, 0.12 * abs(arm)
            pose[skeleton.index[f"{side}_elbow"], 0] += 0.2 * arm * (1 + arm)
        poses.append(skeleton.constrained(stance.standing(pose)))
        poses[-1][SHIFT] += footing.base[:3, 3]
    return np.array(poses)
