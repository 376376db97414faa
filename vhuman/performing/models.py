"""A figure from any skinned model, with whatever joints are asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..body.figure import Figure
from ..formats.asset import Asset, SkinnedSurface
from ..rigs.bones import Bones
from ..rigs.mapping import BoneMap
from ..rigs.rig import Assembly
from ..rigs.skinning import skinned


class Joint(NamedTuple):
    name: str
    parent: int  # its place in the list, or -1
    node: int | None
    place: np.ndarray
    turn: np.ndarray = np.eye(3)  # from the model's own pose into the neutral one


def articulated(
    asset: Asset, surfaces: Sequence[SkinnedSurface], bones: Bones, space: np.ndarray, joints: Sequence[Joint]
) -> Figure:
    """`bones` are already placed in `space`. Every other node rides on the joint above it, and every angle is locked.

    The skeleton may have further joints after those given, for skins that are bound in other ways.
    """
    assembly = Assembly(bones, BoneMap({}, "the model"))
    for number, joint in enumerate(joints):  # numbered, since a name such as l_wrist would be taken for a human's
        assembly.add(f"#{number}", None if joint.parent < 0 else f"#{joint.parent}", *joint[2:])
    figure = skinned(assembly.finish(space), asset, surfaces)[0]
    skeleton = figure.skeleton
    names = [joint.name for joint in joints]
    names += [f"{names[skeleton.parents[k]]} bind {k}" for k in range(len(joints), len(skeleton))]
    return replace(figure, skeleton=replace(skeleton, names=tuple(names)))
