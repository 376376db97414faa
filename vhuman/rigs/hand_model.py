"""A hand on its own, from a file, ready to be joined to a body."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..body.figure import Figure
from ..body.hanim import DIGITS, hand_directions
from ..formats.reading import read_asset
from ..geometry.transforms import Z, unit
from ..support.errors import InputError
from .bones import Bones, read_bones
from .digits import Chains, find_digits
from .mapping import BoneMap, with_digits
from .names import named
from .neutral_hand import hand_turns
from .rig import Assembly
from .skinning import skinned


def read_hand(path: Path, side: str) -> Figure:
    """The file's hand in the neutral pose, mirrored if it is the other side's. Its root is the wrist."""
    asset = read_asset(path)
    surfaces = asset.skinned_surfaces()
    bones = read_bones(asset, surfaces)
    wrists = [node for given in (side, "", "l", "r") if (node := named(bones, "wrist", given)) is not None]
    wrists += sorted(np.flatnonzero(bones.usable).tolist(), key=lambda node: -len(bones.children[node]))
    chains: Chains = {}
    if wrists and bones.bound.any():
        chains = find_digits(bones, wrists[0], bones.below(wrists[0])[1:] or np.flatnonzero(bones.usable).tolist(), Z)
    if "thumb" not in chains or len(chains) < 3:
        found = ", ".join(chains) or "none"
        raise InputError(f"a hand model needs a skinned thumb and two fingers or more. Found: {found}.", path)
    wrist = wrists[0]
    reach = max(bones.distance(wrist, chain[-1]) for chain in chains.values())
    if np.linalg.norm(bones.skin_vertices.points - bones.at[wrist], axis=1).max() > 2 * reach:
        raise InputError("holds more than a hand. Export one hand alone; the other is its mirror image.", path)

    joints = {f"{side}_wrist": wrist} | with_digits(side, chains)
    if not _is_side(bones, joints, chains, side):
        bones = bones.placed(np.diag([-1.0, 1, 1, 1]))
    assembly = Assembly(bones, BoneMap(joints, "names"))
    assembly.add_mapped(hand_turns(bones, joints, side, np.eye(3)))
    return replace(skinned(assembly.finish(np.eye(4)), asset, surfaces)[0], source=None)


def _is_side(bones: Bones, joints: dict[str, int], chains: Chains, side: str) -> bool:
    """Fingers curl toward the palm, and the thumb lies in front of it."""
    palmar = hand_directions(side, {name: bones.at[node] for name, node in joints.items()})[2]
    wrist = bones.at[joints[f"{side}_wrist"]]
    leans = {digit: unit(bones.at[chain[-1]] - wrist) @ palmar for digit, chain in chains.items()}
    return bool(leans["thumb"] + np.mean([leans[digit] for digit in DIGITS[1:] if digit in leans]) >= 0)
