"""A skin for a bare skeleton: the built-in human's, stretched to its proportions."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..body.figure import Figure, Skin
from ..body.hanim import ROOT, SIDES, kind
from ..body.human import build_body, build_hand
from ..body.skeleton import Skeleton
from ..body.wrist_seam import join_hand
from ..geometry.transforms import Y, rigid
from .rig import stature

_NEXT = {"shoulder": "elbow", "elbow": "wrist", "hip": "knee", "knee": "ankle"}


def with_generated_skin(bare: Figure) -> Figure:
    """A hand is skinned only where the skeleton has fingers."""
    human, skeleton = build_body(), bare.skeleton
    for side in SIDES:
        if f"{side}_index1" in skeleton.index:
            human = join_hand(human, build_hand(side), side)
    model = human.skeleton
    stretches = np.array([_stretch(model, skeleton, joint) for joint in range(len(model))])
    surfaces = human.posed(stretches @ model.frames(model.neutral()))
    heirs = np.array([_heir(model, skeleton, joint, stretches[joint]) for joint in range(len(model))])
    skins = [Skin(surface, heirs[old.joints], old.weights) for surface, old in zip(surfaces, human.skins, strict=True)]
    return replace(bare, skins=tuple(skins), bind=rigid(None, -skeleton.positions))


def _stretch(model: Skeleton, skeleton: Skeleton, joint: int) -> np.ndarray:
    """The affine map, between the two neutral poses, of the skin that one of the model's joints moves."""
    while kind(model.names[joint]) in (None, "metatarsal", "eyeball_joint"):
        joint = int(model.parents[joint])
    name, girth = model.names[joint], stature(skeleton) / stature(model)
    side, part = name[:2], name[2:]

    def at(*names: str) -> np.ndarray:
        """In the model, and in the skeleton."""
        return np.array([one.positions[[one.index[name] for name in names]].mean(0) for one in (model, skeleton)])

    def along(start: np.ndarray, end: np.ndarray, across: np.ndarray) -> np.ndarray:
        """Scale by `across`, and then stretch and shear so that both ends land where they should."""
        old, new = end - start
        linear = across + np.outer(new - across @ old, old) / (old @ old)
        return rigid(linear, start[1] - linear @ start[0])

    def even(start: np.ndarray, scale: float | np.ndarray) -> np.ndarray:
        return rigid(np.eye(3) * scale, start[1] - scale * start[0])

    shoulders = at("l_shoulder", "r_shoulder")
    if kind(name) == "neck":
        return even(shoulders, girth)
    if kind(name) in ("root", "spine", "sternoclavicular"):
        limb = "hip" if name == ROOT else "shoulder"
        old, new = (at(f"l_{limb}") - at(f"r_{limb}"))[:, 0]
        width = new / old if part == "sternoclavicular" else np.sqrt(girth * new / old)
        return along(at(ROOT), shoulders, np.diag([width, girth, girth]))
    if part in _NEXT:
        return along(at(name), at(side + _NEXT[part]), girth * np.eye(3))
    if part == "ankle":
        return even(at(name), girth + Y * (at(name)[1, 1] / at(name)[0, 1] - girth))
    if f"{side}middle1" not in skeleton.index:
        return even(at(name), girth)
    if part == "wrist":
        old, new = (at(f"{side}index1") - at(f"{side}pinky1"))[:, 2]
        return along(at(name), at(f"{side}middle1"), np.diag([girth, girth, np.sqrt(girth * new / old)]))
    if name.endswith("3"):
        return even(at(name), girth)
    return along(at(name), at(f"{name[:-1]}{int(name[-1]) + 1}"), girth * np.eye(3))


def _heir(model: Skeleton, skeleton: Skeleton, joint: int, stretch: np.ndarray) -> int:
    """The skeleton's joint that takes over one of the model's."""
    name = model.names[joint]
    if kind(name) == "spine" or name == "vc7":
        height = (stretch @ np.r_[model.positions[joint], 1])[1]
        peers = [k for k, other in enumerate(skeleton.names) if kind(other) == kind(name)]
        if peers:
            return min(peers, key=lambda k: abs(skeleton.positions[k, 1] - height))
    if "forearm_twist" in name:
        return skeleton.index[f"{name[0]}_wrist" if name.endswith("3") else f"{name[0]}_forearm_twist1"]
    if name in skeleton.index and kind(name):
        return skeleton.index[name]
    return _heir(model, skeleton, int(model.parents[joint]), stretch)
