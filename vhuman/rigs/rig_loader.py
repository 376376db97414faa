"""From a character's file to a figure that every behavior can use."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..body.figure import Figure
from ..body.hanim import SIDES
from ..body.human import build_hand
from ..formats.asset import Asset, SkinnedSurface
from ..formats.reading import read_asset
from ..support.errors import InputError, log
from .bones import Bones, read_bones
from .generated import with_generated_skin
from .hand_model import read_hand
from .hands import can_grasp, with_hand
from .mapping import BoneMap, map_bones
from .motion_sample import MotionSample
from .neutral import upright
from .overrides import beside, read_overrides
from .props import props_in_hands
from .rig import build_rig
from .rotations import rotation_part
from .skinning import skinned
from .standing_pose import is_folded, is_standing, standing

# Metres to a unit, and the heights in that unit that a character is believed to have.
_UNITS = ((1.0, 0.25, 6.0), (0.0254, 48.0, 84.0), (0.01, 84.0, 600.0), (0.001, 600.0, 6000.0), (100.0, 0.005, 0.04))
_USUAL_HEIGHT = 1.75


@dataclass(frozen=True, eq=False)
class Mapped:
    asset: Asset
    surfaces: list[SkinnedSurface]
    bones: Bones
    found: BoneMap
    props: tuple[int, ...] = ()  # nodes whose meshes the hands hold, which are left out of the surfaces


def read_mapped(path: Path, mapping: Path | None = None) -> Mapped:
    """Read a file and find its joints. `mapping` overrides them, and so does a NAME.rig.xml beside the file."""
    asset = read_asset(path)
    surfaces = asset.skinned_surfaces()
    bones = read_bones(asset, surfaces)
    mapping = mapping or beside(path)
    overrides = {} if mapping is None else read_overrides(mapping, bones)
    if len(bones.skin_vertices) or not asset.animation_names:
        found = map_bones(bones, asset.humanoid, overrides)
        if props := props_in_hands(bones, found.joints, surfaces):
            surfaces = [surface for surface in surfaces if surface.node not in props]
            bones = read_bones(asset, surfaces)
            found = map_bones(bones, asset.humanoid, overrides)
        return Mapped(asset, surfaces, bones, found, props)
    motion = MotionSample.of(asset, range(len(asset.animation_names)))
    bones, found = _stood(bones, motion, overrides)
    return Mapped(asset, surfaces, replace(bones, hinges=motion.thumb_hinges(found.joints)), found)


def _stood(rest: Bones, motion: MotionSample, overrides: Mapping[str, int | None]) -> tuple[Bones, BoneMap]:
    """A skeleton with no skin, standing: in its rest pose, with no rotations at all, or in a pose from its motion."""
    asset, table, local = motion.asset, motion.asset.humanoid, motion.asset.local_matrices()
    local[:, :3, :3] = rotation_part(local).swapaxes(-1, -2) @ local[:, :3, :3]
    poses = [rest, replace(rest, world=asset.world_matrices(local))]
    if not asset.document.get("skins") and motion.passes_through(asset.local_matrices()):
        poses.reverse()  # a frame may only seem to stand, as in a jump
    for bones in poses:
        with suppress(InputError):  # a folded skeleton is no humanoid until it moves
            found = map_bones(bones, table, overrides)
            if is_standing(bones, found.joints) and (bones is rest or upright(bones, found.joints)[1, 1] > 0.9):
                return bones, found
    mean = replace(rest, world=asset.world_matrices(motion.mean_pose()))
    bones = standing(mean, map_bones(mean, table, overrides, upright=not is_folded(rest)).joints, motion)
    return bones, map_bones(bones, table, overrides)


def load_rig(
    path: Path, height: float | None = None, mapping: Path | None = None, hands: str | Path | None = None
) -> Figure:
    """A character from a file, `height` metres tall or else its own size.

    `hands` is "builtin" or a hand model's file. Without it, only a hand that cannot grasp is replaced.
    """
    return figure_of(read_mapped(Path(path), mapping), height, hands)


def figure_of(mapped: Mapped, height: float | None = None, hands: str | Path | None = None) -> Figure:
    if height is not None and not 0 < height < np.inf:
        raise InputError(f"height must be a number of metres above 0, not {height!r}.", mapped.asset.path)
    _warn_of_uneven_scale(mapped)
    if mapped.props:
        path, names = mapped.asset.path, [mapped.asset.names[node] for node in mapped.props]
        advice = f'To have one, add an object with model="{path.name}#NAME" and held-by.'
        log.info("%s: its hands start empty, without its props %s. %s", path, ", ".join(names), advice)
    replaced = [s for s in SIDES if hands is not None or not can_grasp(mapped.found.joints, mapped.bones.mass, s)]
    rig = build_rig(mapped.bones, mapped.found, replaced)
    figure, mesh_spaces = skinned(rig, mapped.asset, mapped.surfaces)
    if not figure.skins:
        figure = with_generated_skin(figure)
    for side in replaced:
        hand = build_hand(side) if hands is None or hands == "builtin" else read_hand(Path(hands), side)
        figure = with_hand(figure, hand, side, mesh_spaces)
    size = height_of(figure)
    return figure.scaled(_unit(size, mapped.asset.path) if height is None else height / size)


def height_of(figure: Figure) -> float:
    """From the floor to the top of the skin, in the neutral pose."""
    surfaces = figure.posed(figure.skeleton.frames(figure.skeleton.neutral()))
    return max(float(surface.vertices[:, 1].max()) for surface in surfaces)


def _warn_of_uneven_scale(mapped: Mapped) -> None:
    """A bone that turns under an uneven scale shears in an engine, so its skin is not where the grasp was planned."""
    parents = mapped.asset.parents[list(mapped.found.joints.values())]
    scales = np.linalg.svd(mapped.bones.world[parents[parents >= 0], :3, :3], compute_uv=False)
    if (scales[:, 0] > 1.01 * scales[:, 2]).any():
        log.warning("%s: its bones are scaled unevenly, so contacts will be off. Apply the scale.", mapped.asset.path)


def _unit(size: float, path: Path) -> float:
    for metres, low, high in _UNITS:
        if low <= size < high:
            return metres
    log.warning("%s: it is %.3g tall, in no usual unit, so it is made %g m. Give a height.", path, size, _USUAL_HEIGHT)
    return _USUAL_HEIGHT / size
