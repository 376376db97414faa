"""A skinned model and its clips, as a figure whose angles are a bend φ, a sideways angle θ and a twist."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

import numpy as np

from ...animation.playback import RATE
from ...body.figure import Figure
from ...body.skeleton import SHIFT, Skeleton
from ...formats.asset import Asset
from ...formats.reading import read_asset
from ...geometry.transforms import X, Y, Z, rigid
from ...rigs.angles import angles_about
from ...rigs.bones import Bones, read_bones
from ...rigs.rotations import rotation_part
from ...support.errors import InputError, unknown
from ..models import Joint, articulated
from .anatomy import bending_axes, bone_directions, joint_tree

BUILT_IN = "newt"
MOST_JOINTS = 600
_SURVEY_RATE, _SURVEY_FRAMES = 30, 900  # a second, and at most in all
_POSES = 32
_SLACK = np.radians(15)  # that a performer may go beyond the range of the clips
_SIZES = 0.05, 30.0  # metres; a model that is not within these is made 2 m long
_LONGEST_CLIP = 1800  # seconds
_CHUNK = 300  # frames that are sampled at once


@dataclass(frozen=True, eq=False)
class Creature:
    """Joint 0 is the body, which no finger drives."""

    name: str
    asset: Asset
    figure: Figure
    nodes: np.ndarray  # (J,) the node of each joint
    clips: tuple[str, ...]  # those that it is mapped for
    moments: tuple[tuple[str, float], ...]  # the clip and the time of each of `poses`
    poses: np.ndarray  # (F, rows, 3), spread over those clips
    rests: np.ndarray  # (J, 2): φ and θ from the parent's bone, where a pose's angles are zero
    levers: np.ndarray  # (J,) how much skin a radian moves, and how far

    @property
    def skeleton(self) -> Skeleton:
        return self.figure.skeleton

    @property
    def names(self) -> tuple[str, ...]:
        return self.skeleton.names[: len(self.nodes)]

    @cached_property
    def below(self) -> np.ndarray:
        """(J, J): below[i, q] says that q hangs from i."""
        below = np.zeros((len(self.nodes),) * 2, bool)
        for joint in range(len(self.nodes)):
            below[self.skeleton.lineage(joint)[:-1], joint] = True
        return below

    @cached_property
    def angles(self) -> np.ndarray:
        """(F, J, 2): φ and θ from the parent's bone, which is the paper's t."""
        return np.asarray(self.poses[:, : len(self.nodes), :2] + self.rests)

    @cached_property
    def key_frames(self) -> np.ndarray:
        """The paper's P, as numbers of `poses`."""
        return np.unique(np.linspace(0, len(self.poses) - 1, _POSES).round().astype(int))

    @cached_property
    def motion(self) -> np.ndarray:
        """(J,) radians by which each joint usually strays from its mean."""
        return np.asarray(np.sqrt(self.angles.var(0).sum(1)))

    @cached_property
    def typical_frame(self) -> int:
        """The one of `key_frames` that is nearest to the middle of all the poses."""
        gaps = np.abs(self.poses[self.key_frames] - np.median(self.poses, 0)).sum(2)
        return int(self.key_frames[(gaps[:, : len(self.nodes)] @ self.levers).argmin()])

    @cached_property
    def size(self) -> np.ndarray:
        """Its width, height and length at rest."""
        surfaces = self.figure.posed(self.skeleton.frames(self.skeleton.neutral()))
        return np.asarray(np.ptp(np.vstack([surface.vertices for surface in surfaces]), axis=0))

    def joint(self, name: str) -> int:
        if found := [k for k, own in enumerate(self.names) if own == name] or [
            k for k, own in enumerate(self.names) if own.casefold() == name.casefold()
        ]:
            return found[0]
        if name in self.asset.names:
            raise InputError(f"{name!r} is no joint: it moves no skin, or all of it. Choose another.", self.asset.path)
        raise InputError(unknown("joint", name, self.names), self.asset.path)

    def matching(self, pattern: str) -> list[int]:
        """The joint of that name, or those that match a pattern such as `tail*`."""
        found = [k for k, name in enumerate(self.names) if fnmatchcase(name.casefold(), pattern.casefold())]
        return found if found and pattern not in self.names else [self.joint(pattern)]

    def pose_at(self, clip: str, time: float) -> np.ndarray:
        return np.asarray(self._poses(self.asset, clip, np.array([time]))[0])

    def clip(self, name: str | int, asset: Asset | None = None) -> np.ndarray:
        """Poses, 60 to a second, from one of its own clips or from another file's that has the same bones."""
        asset = asset or self.asset
        if (keys := asset.key_times(name))[-1] - keys[0] > _LONGEST_CLIP:
            raise InputError(f"{name!r} is longer than the limit of {_LONGEST_CLIP} s. Cut it.", asset.path)
        return self._poses(asset, name, keys[0] + np.arange(int((keys[-1] - keys[0]) * RATE + 1e-3) + 1) / RATE)

    def _poses(self, asset: Asset, clip: str | int, times: np.ndarray) -> np.ndarray:
        assert self.figure.source is not None
        nodes, space = self.nodes, self.figure.source.space
        if asset is not self.asset:
            nodes, space = self._found_in(asset, space)
        world = np.concatenate([(space @ world)[:, nodes] for world in _sampled(asset, clip, times)])
        turns = rotation_part(world) @ rotation_part(self.figure.source.attachments[self.nodes]).swapaxes(-1, -2)
        return _posed(self.skeleton, _local(self.skeleton.parents, turns), world[:, 0, :3, 3])

    def _found_in(self, asset: Asset, space: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Its joints' nodes in another file, and that file's space. In one of ours, a character has a top node."""
        tops = [
            k for k, node in enumerate(asset.nodes) if isinstance(e := node.get("extras"), dict) and "character" in e
        ]
        own = [self.asset.names[node] for node in self.asset.order]
        for top in tops or [-1]:
            among = asset.order if top < 0 else asset.below([top])[2:]
            places = {name: [node for node in among if asset.names[node] == name] for name in set(own)}
            ranks = [own[: self.asset.order.index(node)].count(self.asset.names[node]) for node in self.nodes]
            found = [places[self.asset.names[node]][k : k + 1] for node, k in zip(self.nodes, ranks, strict=True)]
            if all(found):
                return np.ravel(found), space if top < 0 else np.linalg.inv(asset.world_matrices()[top])
        missing = next(name for name, node in zip(self.names, found, strict=True) if not node)
        raise InputError(f"is no animation of {self.name}: it has no bone {missing!r}. Give another.", asset.path)


def load_creature(path: Path, clips: Sequence[str] = ()) -> Creature:
    """From a file, or by the built-in one's name. Without `clips`, all are used."""
    if str(path) == BUILT_IN and not path.exists():
        from .newt import newt_asset

        return creature_of(newt_asset(), clips)
    return creature_of(read_asset(path), clips)


def creature_of(asset: Asset, clips: Sequence[str] = ()) -> Creature:
    surfaces = asset.skinned_surfaces()
    if not any(surface.skin is not None for surface in surfaces):
        raise InputError("has no skinned mesh. Export the creature with its armature and its skin.", asset.path)
    if not asset.animation_names:
        way = "Export it with at least one clip in which every joint that you want to play goes through its range."
        raise InputError(f"has no clips, and they are what shows how its joints move. {way}", asset.path)
    if len(asset.names) > MOST_JOINTS:
        raise InputError(f"has {len(asset.names)} nodes; the limit is {MOST_JOINTS}. Export fewer bones.", asset.path)
    names = tuple(dict.fromkeys([clip_named(asset, clip) for clip in clips] or asset.animation_names))
    bones = read_bones(asset, surfaces)
    space = _space(bones)
    bones = bones.placed(space)

    spans = np.array([asset.key_times(name)[[0, -1]] for name in names])
    rate = min(_SURVEY_RATE, _SURVEY_FRAMES / max(np.ptp(spans, axis=1).sum(), 1e-9))
    times = [np.linspace(start, end, 2 + int((end - start) * rate)).round(4) for start, end in spans]
    world = space @ np.concatenate(
        [w for name, at in zip(names, times, strict=True) for w in _sampled(asset, name, at)]
    )

    tree = joint_tree(bones, world)
    nodes = list(tree)
    joints = [Joint(bones.label(n), nodes.index(p) if p >= 0 else -1, n, bones.at[n]) for n, p in tree.items()]
    figure = articulated(asset, surfaces, bones, space, joints)
    skeleton, count = figure.skeleton, len(nodes)
    parents = skeleton.parents[:count]
    centres, masses, levers = _flesh(bones, figure, count)
    local = _local(parents, rotation_part(world[:, nodes]) @ rotation_part(bones.world[nodes]).swapaxes(-1, -2))

    axes, limits = skeleton.axes.copy(), skeleton.limits.copy()
    directions = bone_directions(parents, bones.at[nodes], centres, masses)
    axes[:count], rests = bending_axes(parents, skeleton.offsets, directions, local)
    axes[0] = Y, Z, X
    skeleton, cuts = replace(skeleton, axes=axes), np.cumsum([len(at) for at in times])[:-1]
    parts = zip(np.split(local, cuts), np.split(world[:, nodes[0], :3, 3], cuts), strict=True)
    poses = np.concatenate([_posed(skeleton, *part) for part in parts])
    limits[:count] = np.stack([poses.min(0) - _SLACK, poses.max(0) + _SLACK], -1)[:count]
    limits[0] = -np.inf, np.inf
    moments = tuple((name, float(time)) for name, at in zip(names, times, strict=True) for time in at)
    figure = replace(figure, skeleton=replace(skeleton, limits=limits))
    return Creature(asset.path.stem, asset, figure, np.array(nodes), names, moments, poses, rests, levers)


def clip_named(asset: Asset, name: str) -> str:
    for clip in sorted(asset.animation_names, key=lambda clip: clip != name):
        if clip.casefold() == name.casefold():
            return clip
    raise InputError(unknown("clip", name, asset.animation_names), asset.path)


def _space(bones: Bones) -> np.ndarray:
    """Its own axes and size, if that is a likely one. One that is made around its middle floats over the floor."""
    size = float(np.ptp(bones.skin_vertices.points, axis=0).max()) if len(bones.skin_vertices) else 0.0
    if not size > 0:
        raise InputError("its skin has no size. Export it again.", bones.path)
    scale = 1.0 if _SIZES[0] <= size <= _SIZES[1] else 2 / size
    depth = max(-bones.skin_vertices.points[:, 1].min(), 0)
    return rigid(scale * np.eye(3), scale * (depth + 0.12 * size * (depth > 0.05 * size)) * Y)


def _sampled(asset: Asset, clip: str | int, times: np.ndarray) -> list[np.ndarray]:
    return [asset.world_matrices(asset.sample(clip, times[k : k + _CHUNK])) for k in range(0, len(times), _CHUNK)]


def _local(parents: np.ndarray, turns: np.ndarray) -> np.ndarray:
    local = turns[:, parents[: turns.shape[1]].clip(0)].swapaxes(-1, -2) @ turns
    local[:, 0] = turns[:, 0]
    return np.asarray(local)


def _posed(skeleton: Skeleton, local: np.ndarray, body: np.ndarray) -> np.ndarray:
    count = local.shape[1]
    usual = np.tile(np.array([[-2.0, 2.0], [-1.5, 1.5], [-2.0, 2.0]]), (count, 1, 1))
    usual[0] = -np.inf, np.inf
    poses = np.zeros((len(local), len(skeleton) + 1, 3))
    poses[:, :count], poses[:, SHIFT] = angles_about(skeleton.axes[:count], local, usual), body - skeleton.positions[0]
    return poses


def _flesh(bones: Bones, figure: Figure, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each joint: the middle of the skin that hangs from it, that skin's share of the whole, and its lever."""
    assert figure.source is not None
    skeleton, skin_vertices = figure.skeleton, bones.skin_vertices
    owners, places = figure.source.carriers[skin_vertices.owners], skeleton.positions[:count]
    moments = (
        np.column_stack([np.ones(len(skin_vertices)), skin_vertices.points, (skin_vertices.points**2).sum(1)])
        * skin_vertices.shares[:, None]
    )
    sums = np.zeros((count + 1, 5))
    np.add.at(sums, owners, moments)
    for joint in range(count - 1, 0, -1):
        sums[skeleton.parents[joint]] += sums[joint]
    masses, firsts, seconds = sums[:count, 0], sums[:count, 1:4], sums[:count, 4]
    inertia = seconds - 2 * (firsts * places).sum(1) + masses * (places**2).sum(1)
    centres = np.where(masses[:, None] > 0, firsts / np.maximum(masses, 1e-300)[:, None], places)
    return centres, masses, np.sqrt(np.maximum(inertia, 0) / inertia[0])
