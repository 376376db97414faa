"""Joining a separate hand to a body at the wrist."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..geometry.surface import Surface
from ..geometry.transforms import transform_points, unit
from ..support.errors import InputError, unknown
from .figure import Figure, Skin
from .hanim import SIDES
from .skeleton import Skeleton

_FADE = 0.9  # how far the forearm's pull reaches into the hand, in radii of the wrist


def join_hand(body: Figure, hand: Figure, side: str) -> Figure:
    """One figure, in which the hand's root has become the body's `{side}_wrist`.

    The body's joints and skins keep their numbers, and the hand's follow them. The hand keeps its size and its
    neutral direction. Where its skin is open at the wrist, it takes on the weights of the body's skin nearby, so that
    the two bend as one; rims that coincide stay together in every pose.
    """
    if side not in SIDES:
        raise InputError(unknown("side", str(side), SIDES))
    name, trunk, limb = f"{side}_wrist", body.skeleton, hand.skeleton
    if name not in trunk.index:
        raise InputError(f"the body has no joint {name!r} to join a hand to.")
    if limb.names[0] != name or (limb.parents[1:] < 0).any():
        raise InputError(f"the hand's only root must be {name!r}, but it starts at {limb.names[0]!r}.")
    if shared := [joint for joint in limb.names[1:] if joint in trunk.index]:
        raise InputError(f"the body already has a joint {shared[0]!r}. Join hands to a body that ends at the wrist.")

    wrist = trunk.index[name]
    number = np.r_[wrist, len(trunk) + np.arange(len(limb) - 1)]
    followers = [replace(f, joint=int(number[f.joint]), leader=int(number[f.leader])) for f in limb.followers]
    skeleton = Skeleton(
        trunk.names + limb.names[1:],
        np.r_[trunk.parents, number[limb.parents[1:]]],
        np.r_[trunk.positions, limb.positions[1:] - limb.positions[0] + trunk.positions[wrist]],
        np.r_[trunk.axes, limb.axes[1:]],
        np.r_[trunk.limits, limb.limits[1:]],
        (*trunk.followers, *followers),
    )

    carry = np.linalg.inv(body.bind[wrist]) @ hand.bind[0]  # from the hand's bind space into the body's
    skins = []
    for skin in hand.skins:
        normals = unit(skin.surface.normals @ carry[:3, :3].T)
        surface = replace(skin.surface, vertices=transform_points(carry, skin.surface.vertices), normals=normals)
        skins.append(_grafted(Skin(surface, number[skin.joints], skin.weights), body, wrist))
    bind = np.r_[body.bind, hand.bind[1:] @ np.linalg.inv(carry)]
    return Figure(skeleton, (*body.skins, *skins), bind, body.source)


def _grafted(skin: Skin, body: Figure, wrist: int) -> Skin:
    """Near its opening, share the hand's weights with those of the nearest vertices of the body."""
    vertices = skin.surface.vertices
    edge = rim(skin.surface)
    edge = edge[(skin.weights[edge] * (skin.joints[edge] == wrist)).sum(1) > 0.99]
    if len(edge) < 3 or not body.skins:
        return skin
    centre = vertices[edge].mean(0)
    radius = np.linalg.norm(vertices[edge] - centre, axis=1).mean()

    points = np.vstack([other.surface.vertices for other in body.skins])
    skeleton, slots = body.skeleton, np.vstack([other.joints for other in body.skins])
    arm = np.array([skeleton.lineage(wrist)[-2:][0] in skeleton.lineage(joint) for joint in range(len(skeleton))])
    close = np.flatnonzero((np.linalg.norm(points - centre, axis=1) < 2 * radius) & arm[slots[:, 0]])
    if not len(close):
        return skin
    partners = close[_nearest(vertices[edge], points[close])[0]]
    near = np.flatnonzero(np.linalg.norm(vertices - centre, axis=1) < 3 * radius)
    which, gap = _nearest(vertices[near], vertices[edge])
    pull = np.clip(1 - gap / (_FADE * radius), 0, 1)[:, None] ** 2

    rows = np.arange(len(near))[:, None]
    shares = np.zeros((len(near), max(len(body.skeleton), skin.joints.max() + 1)))
    np.add.at(shares, (rows, skin.joints[near]), (1 - pull) * skin.weights[near])
    theirs = slots[partners[which]]
    np.add.at(shares, (rows, theirs), pull * np.vstack([other.weights for other in body.skins])[partners[which]])
    joints, weights = skin.joints.copy(), skin.weights.copy()
    joints[near] = np.argsort(-shares, axis=1)[:, : joints.shape[1]]
    strongest = shares[rows, joints[near]]
    weights[near] = strongest / strongest.sum(1, keepdims=True)
    return replace(skin, joints=np.where(weights > 0, joints, joints[:, :1]), weights=weights)


def rim(surface: Surface) -> np.ndarray:
    """The vertices on edges that have a single face. A seam, where vertices are doubled, is no rim."""
    welded = np.unique(surface.vertices, axis=0, return_inverse=True)[1].ravel()
    faces = welded[surface.faces]
    a, b = faces.ravel().astype(np.int64), faces[:, [1, 2, 0]].ravel().astype(np.int64)
    edges, count = np.unique(np.minimum(a, b) << 32 | np.maximum(a, b), return_counts=True)
    return np.flatnonzero(np.isin(welded, np.r_[edges[count == 1] >> 32, edges[count == 1] & 0xFFFFFFFF]))


def _nearest(points: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each point's nearest target, and its distance."""
    gaps = np.linalg.norm(points[:, None] - targets, axis=2)
    return gaps.argmin(1), gaps.min(1)
