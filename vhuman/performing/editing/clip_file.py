"""A clip's file as a motion, and the edited motion written back on the same skeleton."""

from __future__ import annotations

import copy
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np
from scipy.spatial.transform import Rotation

from ...formats.gltf_builder import GltfBuilder
from ...formats.keyframes import decomposed
from ...formats.readers.bvh import Channels, read_channels
from ...rigs.clips import span_of
from ...rigs.rig import build_rig
from ...rigs.rig_loader import Mapped, read_mapped
from ...support.errors import InputError
from .editor import Edited
from .motion import Motion

MOST_FRAMES = 40_000
_MOST_MATRICES = 4_000_000  # frames times nodes
_FEWEST_FRAMES = 8


@dataclass(frozen=True, eq=False)
class ClipFile:
    mapped: Mapped
    animation: int
    motion: Motion
    start: float  # seconds; a T pose before the motion is left as it is
    channels: Channels | None  # of a BVH

    @property
    def own_ending(self) -> str:
        """That of the output that keeps the file's skeleton."""
        return ".glb" if self.channels is None else ".bvh"

    def is_like(self, output: Path) -> bool:
        return output.suffix.lower() == self.own_ending and not output.name.lower().endswith(".anim.glb")

    def write(self, edited: Edited, file: BinaryIO) -> None:
        if self.channels is None:
            self._write_glb(edited, file)
        else:
            file.write(_bvh(self.channels, self.motion, edited).encode())

    def _write_glb(self, edited: Edited, file: BinaryIO) -> None:
        """The same document, with that one animation's keys replaced. Morph targets keep their old timing."""
        asset, parts = self.mapped.asset, decomposed(edited.motion.local)
        gltf, rest = GltfBuilder(copy.deepcopy(asset.document), asset.buffer), decomposed(asset.local_matrices())
        old = gltf.document["animations"][self.animation]
        kept = [channel for channel in old["channels"] if channel["target"]["path"] not in parts]
        keyed = {(channel["target"].get("node"), channel["target"]["path"]) for channel in old["channels"]}
        channels = [
            (node, path, values[:, node])
            for path, values in parts.items()
            for node in range(len(asset.names))
            if (node, path) in keyed or not np.allclose(values[:, node], rest[path][node], 1e-5, 1e-6)
        ]
        for node in {node for node, _, _ in channels}:  # glTF lets no animated node have a matrix
            if gltf.document["nodes"][node].pop("matrix", None):
                gltf.document["nodes"][node] |= {path: values[node].tolist() for path, values in rest.items()}
        gltf.animation("", self.start + np.arange(len(edited.motion)) / self.motion.fps, channels)
        new = gltf.document["animations"].pop()
        for channel in kept:
            new["channels"].append(channel | {"sampler": len(new["samplers"])})
            new["samplers"].append(old["samplers"][channel["sampler"]])
        old |= {"channels": new["channels"], "samplers": new["samplers"]}
        gltf.write(file)


def read_clip_file(path: Path, name: str | None = None) -> ClipFile:
    mapped = read_mapped(path)
    asset, joints = mapped.asset, mapped.found.joints
    start, end = span_of(asset, build_rig(mapped.bones, mapped.found), 0 if name is None else name)
    animation, channels = asset.animation_names.index(name) if name else 0, None
    root = mapped.bones.junction(*(joints[name] for name in ("l_hip", "r_hip", "l_shoulder")))
    if path.suffix.lower() == ".bvh":
        channels = read_channels(path)
        fps, count = 1 / max(channels.step, 1e-6), len(channels.table) - (start > 0)
        while root >= 0 and len(channels.columns(root, "position")) < 3:
            root = int(asset.parents[root])
    else:
        steps = np.diff(asset.key_times(animation))
        fps = float(np.clip(np.round(1 / np.median(steps), 2), 24, 120)) if len(steps) else 30.0
        count = round((end - start) * fps) + 1
    if root < 0:
        raise InputError("has no root that moves the whole body. Export it with root motion.", path)
    if not _FEWEST_FRAMES <= count <= (most := min(MOST_FRAMES, _MOST_MATRICES // len(asset.names))):
        fix = "Cut out the part to edit." if count > most else "Choose a longer clip."
        raise InputError(f"has {count} frames, but an edit takes from {_FEWEST_FRAMES} to {most}. {fix}", path)
    times = start + np.arange(count) / fps if channels is None else asset.key_times(0)[-count:]
    times = times if len(times) == count else start + np.arange(count) / fps
    motion = Motion(asset.parents, asset.sample(animation, times), fps, joints, root, path)
    return ClipFile(mapped, animation, motion, start, channels)


def _bvh(channels: Channels, source: Motion, edited: Edited) -> str:
    """Whatever the edit has not touched keeps its numbers."""
    lead, nearest = len(channels.table) - len(source), np.rint(edited.frames).astype(int)
    table, local = channels.table[lead + nearest], edited.motion.local
    touched = np.abs(local - source.local[nearest]).max((2, 3)) > 1e-6
    for node in np.flatnonzero(touched.any(0)).tolist():
        rows = np.flatnonzero(touched[:, node])
        for axis, column in channels.columns(node, "position").items():
            table[rows, column] = local[rows, node, "XYZ".index(axis), 3]
        if own := channels.columns(node, "rotation"):
            cells, near = np.ix_(rows, np.array([*own.values()])), np.zeros((len(rows), 3))
            near[:, : len(own)] = table[cells]
            order = "".join(dict.fromkeys([*own, *"XYZ"]))
            table[cells] = _angles(local[rows, node, :3, :3], order, near)[:, : len(own)]
    table = np.vstack([channels.table[:lead], table]).round(6) + 0.0
    row = " ".join(["%.6f"] * table.shape[1])
    head = [channels.hierarchy, "MOTION", f"Frames: {len(table)}", f"Frame Time: {channels.step:.10g}"]
    return "\n".join([*head, *(row % tuple(values) for values in table.tolist()), ""])


def _angles(turns: np.ndarray, order: str, near: np.ndarray) -> np.ndarray:
    """Degrees about axes in that order: of all that give each rotation, those nearest to `near`."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # at gimbal lock, the rotation is still right
        angles = Rotation.from_matrix(turns).as_euler(order, degrees=True)  # type: ignore[call-overload]
    gaps = (np.stack([angles, 180 + angles * [1, -1, 1]]) - near + 180) % 360 - 180
    return np.asarray(near + gaps[np.abs(gaps).sum(2).argmin(0), np.arange(len(near))])
