"""Giving a body other hands: sized to its arms, coloured like its own, and joined where its own are tucked away."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..body.figure import Figure, Skin
from ..body.hanim import DIGITS
from ..body.wrist_seam import join_hand, rim
from ..geometry.surface import Surface
from ..geometry.transforms import unit
from .mapping import FINGERS
from .rig import stature
from .rotations import ramp
from .skinning import strongest

_OF_FOREARM, _OF_STATURE = 0.71, 0.108  # a hand's usual length
_LARGEST = 1.8  # times that, for a figure whose own hands are large
_INSIDE = 0.9  # of the new hand's opening: where the old skin goes
_TAPER = 0.5  # of the hand's length: how far up the forearm it starts to go there


def can_grasp(joints: Mapping[str, int], mass: np.ndarray, side: str) -> bool:
    """A thumb and one finger that curls will do, if they move skin. A generated skin needs every finger's bones."""
    if not mass.any():
        return all(f"{side}_{part}" in joints for part in FINGERS)
    moving = {part for part in FINGERS if f"{side}_{part}" in joints and mass[joints[f"{side}_{part}"]] > 0}
    return bool({"thumb1", "thumb2"} & moving) and any(f"{digit}2" in moving for digit in DIGITS[1:])


def with_hand(body: Figure, hand: Figure, side: str, mesh_spaces: Sequence[np.ndarray]) -> Figure:
    """`mesh_spaces` take each of the file's own meshes to the body's bind space."""
    skeleton = body.skeleton
    wrist, elbow = (skeleton.index[f"{side}_{part}"] for part in ("wrist", "elbow"))
    forearm = skeleton.positions[elbow, 1] - skeleton.positions[wrist, 1]
    length = float(np.sqrt(_OF_FOREARM * forearm * _OF_STATURE * stature(skeleton)))
    length = float(np.clip(_own_length(body, wrist), length, _LARGEST * length))
    hand = hand.scaled(length / -_from_wrist(hand)[0][:, 1].min())
    points, opening = _from_wrist(hand)
    opening = opening if len(opening) >= 3 else points[points[:, 1] > points[:, 1].max() - 0.1 * length]

    shares, arms = _shares(body, wrist), _shares(body, elbow)
    hand = _tinted(hand, [_colours(skin.surface)[share > 0.3] for skin, share in zip(body.skins, shares, strict=True)])
    matrices, skins, changes = skeleton.frames(skeleton.neutral()) @ body.bind, list(body.skins), []
    for number, (skin, share) in enumerate(zip(body.skins, shares, strict=True)):
        if (own := np.flatnonzero(arms[number] > 0.3)).size:
            blend = np.einsum("vk,vkij->vij", skin.weights[own], matrices[skin.joints[own]])
            at = np.einsum("vij,vj->vi", blend[:, :3, :3], skin.surface.vertices[own]) + blend[:, :3, 3]
            tuck = _tuck(at - skeleton.positions[wrist], share[own], opening, length)
            shifts = np.zeros_like(skin.surface.vertices)
            shifts[own] = np.einsum("vij,vj->vi", np.linalg.pinv(blend[:, :3, :3]), tuck)
            skins[number] = replace(skin, surface=replace(skin.surface, vertices=skin.surface.vertices + shifts))
            if number < len(mesh_spaces):
                changes.append((number, shifts @ np.linalg.inv(mesh_spaces[number][:3, :3]).T))
    source = body.source
    if source is not None:
        earlier = dict(source.reshaped)
        reshaped = earlier | {number: shifts + earlier.get(number, 0.0) for number, shifts in changes}
        source = replace(source, reshaped=tuple(reshaped.items()))

    width = body.skins[0].joints.shape[1]
    joined = join_hand(replace(body, skins=tuple(skins), source=source), hand, side)
    added = [Skin(s.surface, *strongest(*strongest(s.joints, s.weights, 4), width)) for s in joined.skins[len(skins) :]]
    return replace(joined, skins=(*skins, *added))


def _own_length(body: Figure, wrist: int) -> float:
    surfaces = body.posed(body.skeleton.frames(body.skeleton.neutral()))
    heights = [surface.vertices[share > 0.5, 1] for surface, share in zip(surfaces, _shares(body, wrist), strict=True)]
    top = float(body.skeleton.positions[wrist, 1])
    return top - float(np.concatenate(heights).min(initial=top))


def _shares(figure: Figure, top: int) -> list[np.ndarray]:
    """For each skin, how much of each vertex goes with a joint and those below it."""
    below = np.array([top in figure.skeleton.lineage(joint) for joint in range(len(figure.skeleton))])
    return [(skin.weights * below[skin.joints]).sum(1) for skin in figure.skins]


def _from_wrist(hand: Figure) -> tuple[np.ndarray, np.ndarray]:
    """The neutral hand's vertices, and those of its opening, measured from the wrist."""
    surfaces = hand.posed(hand.skeleton.frames(hand.skeleton.neutral()))
    points = np.vstack([surface.vertices for surface in surfaces]) - hand.skeleton.positions[0]
    edge = np.vstack([surface.vertices[rim(surface)] for surface in surfaces]) - hand.skeleton.positions[0]
    return points, edge[edge[:, 1] > 0.15 * points[:, 1].min()]


def _tuck(points: np.ndarray, shares: np.ndarray, opening: np.ndarray, length: float) -> np.ndarray:
    """Shifts that draw the old hand into a ring just inside the new one's opening. The forearm narrows to meet it."""
    low, high = opening.min(0), opening.max(0)
    centre, radii, mouth = (low + high) / 2, (high - low) / 2 + 1e-9, min(low[1], 0.0)
    ring = centre + _INSIDE * radii * unit((points - centre) / radii * [1, 0, 1])
    ring[:, 1] = np.maximum(points[:, 1], mouth - 0.02 * length)
    near = ramp(-points[:, 1], -_TAPER * length - mouth, -high[1])
    snug = 1 - ramp(np.linalg.norm((points - centre)[:, ::2], axis=1) / radii.max(), 1.8, 2.4)  # a wide sleeve stays
    return np.asarray((ring - points) * (near * np.maximum(ramp(shares, 0.0, 0.3), snug))[:, None])


def _colours(surface: Surface) -> np.ndarray:
    """Each vertex's linear colour."""
    colours = np.tile(surface.material.color, (len(surface.vertices), 1)).astype(float)
    if (texture := surface.material.texture) is not None and surface.uv is not None:
        columns, rows = (np.nan_to_num(surface.uv) % 1 * texture.shape[1::-1]).astype(int).T
        colours *= (texture[rows % texture.shape[0], columns % texture.shape[1], :3] / 255) ** 2.2
    return colours if surface.colors is None else colours * surface.colors


def _tinted(hand: Figure, old: list[np.ndarray]) -> Figure:
    """A hand that has a texture keeps its looks."""
    if not sum(map(len, old)):
        return hand
    wanted, skins = np.median(np.vstack(old), axis=0), []
    for skin in hand.skins:
        surface = skin.surface
        if surface.material.texture is None:
            usual = 1.0 if surface.colors is None else np.maximum(np.median(surface.colors, axis=0), 1e-3)
            shades = np.ones_like(surface.vertices) if surface.colors is None else surface.colors / usual
            material = replace(surface.material, color=(1.0, 1.0, 1.0))
            surface = replace(surface, material=material, colors=np.clip(shades * wanted, 0, 1))
        skins.append(replace(skin, surface=surface))
    return replace(hand, skins=tuple(skins))
