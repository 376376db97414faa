"""Spheres that stand in for the arms, trunk, head and thighs when a motion is planned around things."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..geometry.sphere_packing import cover, inscribed
from ..geometry.surface import merged, scatter
from .figure import Figure
from .hanim import SIDES, is_standard, kind

_SAMPLES = 12000
_BULKY, _SLACK, _MOST_FILLING = 0.6, 0.012, 16  # the first two in hip heights
_OVAL = 1.15  # the ratio of its axes from which a slice takes more than one sphere
_SLEEVE = 0.04  # of the height: the radius from which that goes for a limb too
_OVERHANG = 0.025  # of the height: how far a forearm's sphere may reach beyond its skin, over the hand


@dataclass(frozen=True, eq=False)
class ProxySpheres:
    joints: np.ndarray  # (S,) the joint that carries each sphere
    spheres: np.ndarray  # (S, 4): centre in the neutral pose, in the character's space, and radius


def fit_proxy_spheres(figure: Figure, reach: float) -> ProxySpheres:
    """Cut each part's skin into level slices in the neutral pose, and put a row of spheres across each slice.

    A belly or a head that is large for the `reach` is filled instead, since its slices' spheres would overhang.
    """
    skeleton = figure.skeleton
    carrier = np.arange(len(skeleton))
    for joint, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents, strict=True)):
        if parent >= 0 and (not is_standard(name) or name == "sacroiliac" or kind(name) == "eyeball_joint"):
            carrier[joint] = carrier[parent]
    vertices, faces = merged(figure.posed(skeleton.frames(skeleton.neutral())))
    strongest = np.concatenate([s.joints[np.arange(len(s.joints)), s.weights.argmax(1)] for s in figure.skins])
    chosen, shares = scatter(vertices, faces, _SAMPLES)
    points = np.einsum("pk,pkj->pj", shares, vertices[faces[chosen]])
    owners = carrier[strongest[faces[chosen, shares.argmax(1)]]]
    height = float(np.ptp(vertices[:, 1]))

    joints, spheres = [], []
    limbs = [f"{side}_{part}" for side in SIDES for part in ("shoulder", "elbow", "hip")]
    for joint, name in enumerate(skeleton.names):
        own = points[owners == joint]
        if len(own) < 20 or not (name in limbs or kind(name) in ("root", "spine", "neck")):
            continue
        if name not in limbs and np.ptp(own[:, ::2], axis=0).min() > _BULKY * reach:
            spheres += (found := _filling(own, reach))
            joints += [joint] * len(found)
            continue
        thickness = height * (0.018 if kind(name) == "elbow" else 0.035)
        levels = np.linspace(own[:, 1].min(), own[:, 1].max(), max(1, round(np.ptp(own[:, 1]) / thickness)) + 1)
        for bottom, top in pairwise(levels):
            level = own[(own[:, 1] >= bottom) & (own[:, 1] <= top)]
            if len(level) >= 8:
                found = _across_slice(level, (bottom + top) / 2, name in limbs, _SLEEVE * height)
                room = (bottom + top) / 2 - levels[0]
                if kind(name) == "elbow" and found[0][3] > room + _OVERHANG * height:
                    found = _around_slice(level, np.mean(found, 0).tolist(), room + 0.2 * _OVERHANG * height)
                joints += [joint] * len(found)
                spheres += found
    return ProxySpheres(np.array(joints), np.array(spheres))


def _filling(points: np.ndarray, reach: float) -> list[list[float]]:
    """Spheres inside the convex hull."""
    from scipy.spatial import ConvexHull

    hull = ConvexHull(points, qhull_options="QJ")
    chosen, shares = scatter(points, hull.simplices, 900)
    on_it = np.einsum("pk,pkj->pj", shares, points[hull.simplices[chosen]])
    balls = inscribed(on_it, np.ascontiguousarray(hull.equations[chosen, :3]), _SLACK * reach, reach)
    return list(balls[cover(on_it, balls, 2 * _SLACK * reach, _MOST_FILLING)].tolist())


def _across_slice(points: np.ndarray, y: float, is_limb: bool, baggy: float) -> list[list[float]]:
    low, high = np.percentile(points[:, ::2], [1, 99], axis=0)
    (x, z), (wide, deep) = (low + high) / 2, (high - low) / 2
    if is_limb and deep > max(baggy, _OVAL * wide) and wide > deep / 2:
        return [[x, y, z + step * (deep - wide), wide] for step in (-1, 1)]
    if is_limb or wide < _OVAL * deep:
        return [[x, y, z, max(wide, deep)]]
    return [[x + step * (wide - 0.9 * deep), y, z, deep * (0.9 if step else 1)] for step in (-1, 0, 1)]


def _around_slice(points: np.ndarray, ball: list[float], radius: float) -> list[list[float]]:
    """A ring of small spheres inside a wide cuff, where one large sphere would swallow the hand."""
    x, y, z, outer = ball
    turns = np.linspace(0, 2 * np.pi, int(np.clip(4 * outer / radius, 5, 14)), endpoint=False)
    ways = np.column_stack([np.cos(turns), np.sin(turns)])
    reaches = np.maximum(((points[:, ::2] - (x, z)) @ ways.T).max(0) - radius, 0)
    return [[x + dx, y, z + dz, radius] for dx, dz in ways * reaches[:, None]]
