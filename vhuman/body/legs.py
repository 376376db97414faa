"""What walking and crouching need to know of a figure's lower legs."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..geometry.surface import merged
from .figure import Figure
from .hanim import SIDES
from .proxy_spheres import ProxySpheres

_ON_THE_FLOOR = 0.003  # metres
_SHIN = np.array([0.15, 0.15, 0.13, 0.11, 0.1])  # radii from the knee to the ankle, in shin lengths


@dataclass(frozen=True, eq=False)
class Legs:
    heel: np.ndarray  # the points on which a foot rocks back and forward, from the floor under its ankle
    ball: np.ndarray
    pivot: np.ndarray  # the point of the left sole on which it turns, likewise
    proxy_spheres: ProxySpheres  # the shins and feet


def fit_legs(figure: Figure) -> Legs:
    """A foot with no toe joint rocks on its tip."""
    skeleton = figure.skeleton
    at = dict(zip(skeleton.names, skeleton.positions, strict=True))
    vertices, shin = merged(figure.posed(skeleton.frames(skeleton.neutral())))[0], at["l_knee"] - at["l_ankle"]
    size = float(np.linalg.norm(shin))
    sole = vertices[vertices[:, 1] < vertices[:, 1].min() + 0.08 * size, 2] - at["l_ankle"][2]
    back, front = min(sole.min(), -0.05 * size), max(sole.max(), 0.1 * size)
    toes = at["l_metatarsal"] - at["l_ankle"] * [1, 0, 1] if "l_metatarsal" in at else np.array([0, 0, front])

    left = vertices[(vertices[:, 1] < vertices[:, 1].min() + _ON_THE_FLOOR) & (vertices[:, 0] > 0)] - at["l_ankle"]
    forefoot = left[left[:, 2] >= min(toes[2], left[:, 2].max())] if len(left) else toes[None]
    pivot = forefoot[np.linalg.norm(forefoot[:, ::2] - (forefoot[:, 0].mean(), toes[2]), axis=1).argmin()] * [1, 0, 1]

    joints, spheres = [], []
    for side in SIDES:
        knee, ankle = at[f"{side}_knee"], at[f"{side}_ankle"]
        radius = min(0.11 * size, (front - back) / 2)
        spheres += np.column_stack([np.linspace(knee, ankle, len(_SHIN)), size * _SHIN]).tolist()
        spheres += [[ankle[0], radius, ankle[2] + z, radius] for z in np.linspace(back + radius, front - radius, 4)]
        joints += [skeleton.index[f"{side}_knee"]] * len(_SHIN) + [skeleton.index[f"{side}_ankle"]] * 4
    return Legs(np.array([0, 0, back]), toes * [0, 1, 1], pivot, ProxySpheres(np.array(joints), np.array(spheres)))
