"""A user's own puppet, and the performer of a motion file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...animation.playback import RATE
from ...body.figure import Figure
from ...body.hanim import ROOT, kind
from ...body.postures import relaxed
from ...body.skeleton import SHIFT
from ...formats.reading import read_asset
from ...geometry.transforms import Y, rigid, rotation, unit
from ...rigs.angles import turns_of
from ...rigs.bones import Bones, read_bones
from ...rigs.clips import load_clip
from ...rigs.names import side_of, words
from ...rigs.rig import build_rig
from ...rigs.rig_loader import height_of, load_rig, read_mapped
from ...rigs.skinning import skinned
from ...scene.character_loader import make_anatomy
from ...support.errors import InputError, unknown
from ..editing.samples import SAMPLES, sample_poses
from ..feeds import Reading, Replay
from ..models import Joint, articulated
from .joints import ARMS, HEAD, LEGS, arm_angles

PARTS = dict(zip(("head", "left-arm", "right-arm", "left-leg", "right-leg"), (HEAD, *ARMS, *LEGS), strict=True))
_WORDS = {"head": {"head"}, "arm": {"arm", "upperarm", "sleeve"}, "leg": {"leg", "upperleg", "upleg", "thigh"}}


def load_performer(path: Path, animation: str | None, height: float, rate: float) -> tuple[Figure, Replay]:
    """The file's own character at that height, and its poses `rate` times a second. Or a shipped sample."""
    if str(path) in SAMPLES and not path.is_file():
        anatomy = make_anatomy()
        poses = sample_poses(str(path), anatomy)
        poses[:, SHIFT] *= (scale := height / height_of(anatomy.figure))
        return anatomy.figure.scaled(scale), Replay([Reading(body=pose) for pose in poses], RATE)
    figure = load_rig(path, height)
    poses, animated = load_clip(path, figure.skeleton, animation, rate)
    poses[:, ~animated] = relaxed(figure.skeleton)[~animated]
    return figure, Replay([Reading(body=pose) for pose in poses], rate)


def load_puppet(path: Path, height: float, named: Mapping[str, str]) -> Figure:
    """Any humanoid, or a model with bones for just a head and two arms. `named` gives bones for some of PARTS."""
    if stranger := next((part for part in named if part not in PARTS), None):
        raise InputError(unknown("part", stranger, PARTS))
    figure = None if named else _humanoid(path)
    figure = figure or _simple(path, named)
    return figure.scaled(height / height_of(figure))


def _humanoid(path: Path) -> Figure | None:
    try:
        mapped = read_mapped(path)
    except InputError:
        return None
    figure = skinned(build_rig(mapped.bones, mapped.found), mapped.asset, mapped.surfaces)[0]
    names = list(figure.skeleton.names)
    if not (neck := [joint for joint, name in enumerate(names) if kind(name) == "neck"]) or not figure.skins:
        return None
    names[neck[-1]] = HEAD
    return replace(figure, skeleton=replace(figure.skeleton, names=tuple(names)))


def _simple(path: Path, named: Mapping[str, str]) -> Figure:
    """It stands along +Y, and is turned to have its left arm at +X."""
    asset = read_asset(path)
    if not (surfaces := asset.skinned_surfaces()):
        raise InputError("has no mesh to show. Export the puppet with its skin.", path)
    bones = read_bones(asset, surfaces)
    nodes = {part: node for part in PARTS if (node := _bone(bones, part, named.get(part))) is not None}
    if missing := [part for part in list(PARTS)[:3] if part not in nodes]:
        known = ", ".join(bones.label(int(node)) for node in np.flatnonzero(bones.usable)[:40])
        way = f"Name it, as in --bone {missing[0]}=NAME. Its bones are: {known}."
        raise InputError(f"no bone was found for the {' or the '.join(missing)}. {way}", path)
    for part, node in nodes.items():
        if other := next((o for o, top in nodes.items() if o != part and top in bones.lineage(node)), None):
            raise InputError(f"the {part} is, or hangs from, the {other}. Give each its own branch with --bone.", path)
    x, _, z = bones.at[nodes["left-arm"]] - bones.at[nodes["right-arm"]]
    turn, middle = rotation(np.arctan2(z, x) * Y), bones.at[nodes["head"]] * [1, 0, 1]
    space = rigid(turn, -turn @ middle - bones.skin_vertices.points[:, 1].min() * Y)
    bones, body = bones.placed(space), bones.junction(*nodes.values())
    if body < 0:
        raise InputError("its head and limbs hang from no common bone. Put them all under one.", path)
    hips = [bones.at[nodes[part]] for part in ("left-leg", "right-leg") if part in nodes]
    joints = [Joint(ROOT, -1, body, np.mean(hips, 0) if len(hips) == 2 else 0.55 * bones.at[nodes["head"]])]
    for part, node in nodes.items():
        lowering = np.eye(3)
        if "arm" in part and len(skin_vertices := bones.skin_vertices.of(bones.below(node))):
            end = bones.at[bones.below(node)[-1]] if bones.children[node] else skin_vertices.centre
            lowering = turns_of(np.eye(3), np.array(arm_angles(*unit(end - bones.at[node])))).T
        joints.append(Joint(PARTS[part], 0, node, bones.at[node], lowering))
    return articulated(asset, surfaces, bones, space, joints)


def _bone(bones: Bones, part: str, name: str | None) -> int | None:
    """The one of that name; or else the topmost whose name has the part's word and side."""
    usable = np.flatnonzero(bones.usable).tolist()
    if name is not None:
        labels = {bones.label(node): node for node in usable}
        if name not in labels:
            raise InputError(unknown("bone", name, labels), bones.path)
        return int(labels[name])
    side, _, word = part.rpartition("-")
    found = [n for n in usable if _WORDS[word] & set(words(bones.names[n])) and side_of(bones.names[n]) == side[:1]]
    return min(found, key=lambda node: len(bones.lineage(node)), default=None)
