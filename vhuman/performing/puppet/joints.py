"""A puppet's six moving joints, and their angles.

The torso's are heading, lean and bow, so that a bow can go all the way over. The head's and a leg's are the paper's
y, x and z. An arm's are about X, Y and Z from hanging, which keeps its whole range clear of gimbal lock.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ...body.figure import Figure
from ...body.hanim import ROOT
from ...geometry.transforms import X, Y, Z
from .rules import Rules, Triple

HEAD, ARMS, LEGS = "skullbase", ("l_shoulder", "r_shoulder"), ("l_hip", "r_hip")
_FREE = -np.inf, np.inf


def limited(figure: Figure, rules: Rules) -> Figure:
    """The figure with a puppet's axes and limits. Every other joint is locked, and it need not have legs."""
    skeleton = figure.skeleton
    axes, limits = skeleton.axes.copy(), np.zeros_like(skeleton.limits)
    arm = ((-180, 0), (-35, 35), (-90, 90)) if rules.depth >= 0 else (_FREE,) * 3
    table = {ROOT: ((Y, Z, X), (_FREE,) * 3), HEAD: ((Y, X, Z), (rules.turn, rules.nod, rules.tilt))}
    table |= dict.fromkeys(ARMS, ((X, Y, Z), arm)) | dict.fromkeys(LEGS, ((Y, X, Z), (_FREE, rules.swing, _FREE)))
    for name, (own, degrees) in table.items():
        if name in skeleton.index:
            axes[skeleton.index[name]], limits[skeleton.index[name]] = own, np.radians(degrees)
    return replace(figure, skeleton=replace(skeleton, axes=axes, limits=limits, followers=()))


def arm_angles(x: float, y: float, z: float) -> Triple:
    """Radians that point an arm along a unit vector, by the least turn from straight ahead: it never twists."""
    k = 1 / max(1 + z, 1e-9)
    lift = math.atan2(-(1 - k * y * y), -y)
    twist = math.asin(min(max(-k * x * y, -1), 1))
    return lift - math.tau * (lift > math.pi / 2), twist, math.atan2(x, 1 - k * x * x)


def yxz_angles(turn: np.ndarray) -> Triple:
    """Degrees x, y and z of R = Ry·Rx·Rz."""
    (_, _, xz), (yx, yy, yz), (_, _, zz) = turn.tolist()
    x, y, z = math.atan2(-yz, math.hypot(yx, yy)), math.atan2(xz, zz), math.atan2(yx, yy)
    return math.degrees(x), math.degrees(y), math.degrees(z)


def torso_angles(turn: np.ndarray, last: np.ndarray) -> Triple:
    """Radians of R = Ry·Rz·Rx: of the two solutions and their whole turns, the nearest to the last."""
    (xx, _, _), (yx, yy, yz), (zx, _, _) = turn.tolist()
    heading, lean, bow = math.atan2(-zx, xx), math.atan2(yx, math.hypot(yy, yz)), math.atan2(-yz, yy)
    before = last.tolist()
    steps = [
        [math.remainder(angle - old, math.tau) for angle, old in zip(angles, before, strict=True)]
        for angles in ((heading, lean, bow), (heading + math.pi, math.pi - lean, bow + math.pi))
    ]
    a, b, c = min(steps, key=lambda step: sum(map(abs, step)))
    return before[0] + a, before[1] + b, before[2] + c
