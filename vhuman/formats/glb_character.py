"""A character in a GLB: its file's own nodes and meshes if it came from one, and new nodes for all the rest."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..body import hanim
from ..body.figure import Source
from ..geometry.surface import transformed
from ..geometry.transforms import inverse
from ..support.disk_arrays import roomy, spilled, stretches
from .asset import Asset
from .blink_targets import eyes_shut
from .glb_nodes import AnimatedDocument
from .gltf_builder import VERTICES, Json, is_constant
from .gltf_copy import Copier
from .keyframes import REST, decomposed
from .recording import CharacterTrack

_STAYS, _TRAVELS = -1, -2  # carriers of nodes that ride on no joint
_OUR_EXTRAS = ("character", "hanim", "object")


class CharacterNodes:
    """Adds a character to a stage, and knows afterwards which node stands for each joint."""

    def __init__(self, animated: AnimatedDocument, track: CharacterTrack, copiers: dict[bytes, Copier]) -> None:
        self.animated, self.track, self.figure = animated, track, track.figure
        self.joints: dict[int, tuple[int, np.ndarray]] = {}  # a node that rides on the joint, and how it is attached
        self.riders: dict[int, tuple[int, np.ndarray]] = {}  # the other way round, for every node; -1 is the placement
        self.sockets: dict[str, int] = {}  # by their sides
        source, skeleton = self.figure.source, self.figure.skeleton

        # A user's own asset has no top node, so its root bone has to do the walking.
        placements = track.placements if source is None else track.placements[:1]
        placements = placements if track.travel is None else np.eye(4)[None]
        self.top = animated.node({"name": track.name, "extras": {"character": track.name}}, None, placements)
        self.frames = roomy((len(skeleton) + 2, len(track.poses), 4, 4)).swapaxes(0, 1)
        self.frames[:, _STAYS], self.frames[:, _TRAVELS] = (
            np.eye(4),
            np.eye(4) if track.travel is None else track.travel,
        )
        for part in stretches(len(track.poses)):
            frames = np.array([skeleton.frames(pose) for pose in track.poses[part]])
            self.frames[part, :_TRAVELS] = (
                frames
                if source is None and track.travel is None
                else (inverse(placements) @ track.placements[part])[:, None] @ frames
            )
        if source is not None:
            source = source if track.travel is None else _with_a_travelling_root(source)
            copier = copiers.setdefault(source.buffer, Copier(animated.gltf, source.document, source.buffer))
            same = copier.document == source.document
            self._own_nodes(source, copier if same else Copier(animated.gltf, source.document, source.buffer))
        self._new_nodes()
        self.riders = {node: (joint, attachment) for joint, (node, attachment) in self.joints.items()} | self.riders

    def _own_nodes(self, source: Source, copier: Copier) -> None:
        """The nodes keep their rest pose. A channel moves each one that stands otherwise at any time."""
        gltf, asset = self.animated.gltf, Asset(source.document, source.buffer, Path())
        holder = self.animated.node({"name": f"{self.track.name} rig"}, self.top, source.space[None])
        frames = self.frames
        size = np.ptp(self.figure.skeleton.positions, axis=0).max()
        standard, number = {node: name for name, node in source.joints.items()}, {-1: holder}
        for index in asset.order:
            given, parent, carrier = source.document["nodes"][index], int(asset.parents[index]), source.carriers[index]
            node = _plain(given, standard.get(index))
            number[index] = gltf.node(node, number[parent])
            self.riders[number[index]] = max(int(carrier), _STAYS), source.attachments[index]
            if index in standard or (carrier >= 0 and source.carriers[parent] != carrier):
                self.joints.setdefault(int(carrier), (number[index], source.attachments[index]))

            host, above = (-1, source.space) if parent < 0 else (source.carriers[parent], source.attachments[parent])
            if abs(np.linalg.det(above)) < 1e-30:
                continue
            motion = np.eye(4)[None] if host == carrier else inverse(frames[:, host]) @ frames[:, carrier]
            rest = {path: np.array(node.get(path, value), float) for path, value in REST.items()}
            mirror = np.r_[np.where(rest["scale"] < 0, -1, 1), 1]
            paths = decomposed(np.linalg.inv(above) @ motion @ source.attachments[index] * mirror)
            paths["rotation"] *= np.where(paths["rotation"] @ rest["rotation"] < 0, -1, 1)[:, None]
            slack = {"rotation": 1e-5, "translation": 1e-5 * size / np.linalg.norm(above[:3, 0])}
            for path, tolerance in slack.items():
                keyed = path == "rotation" and index in standard  # or another clip's pose would stay on in an engine
                if keyed or np.abs(paths[path] - rest[path]).max() > tolerance:
                    self.animated.channels.append((number[index], path, self.animated.times, spilled(paths[path])))
        self.sockets = {side: number[node] for side, node in source.sockets.items()}
        self._own_meshes(source, copier, asset, number)

    def _own_meshes(self, source: Source, copier: Copier, asset: Asset, number: dict[int, int]) -> None:
        gltf, skins = self.animated.gltf, {}
        for index in dict.fromkeys(node for node, _ in source.primitives):
            given, node = source.document["nodes"][index], gltf.document["nodes"][number[index]]
            if "skin" in given and given["skin"] not in skins:
                skin = {k: v for k, v in source.document["skins"][given["skin"]].items() if k != "skeleton"}
                joints = [number[joint] for joint in skin["joints"]]
                skins[given["skin"]] = gltf.add("skins", copier.relinked(skin) | {"joints": joints})
            if not self.animated.meshes:
                continue
            node |= {"weights": given["weights"]} if "weights" in given else {}
            node |= {"skin": skins[given["skin"]]} if "skin" in given else {}
            if self.track.blinks is not None and (shut := eyes_shut(source.document, index)).any():
                self._blink(
                    number[index], given.get("weights") or source.document["meshes"][given["mesh"]].get("weights"), shut
                )
            changes = {
                source.primitives[k][1]: shifts for k, shifts in source.reshaped if source.primitives[k][0] == index
            }
            if not changes:
                node["mesh"] = copier.copy("meshes", given["mesh"])
                continue
            mesh = source.document["meshes"][given["mesh"]]
            copy = copier.relinked(mesh)
            drawn = [k for k, primitive in enumerate(mesh["primitives"]) if primitive.get("mode", 4) >= 4]
            for k, shifts in changes.items():
                positions = asset.accessor(mesh["primitives"][drawn[k]]["attributes"]["POSITION"]) + shifts
                copy["primitives"][drawn[k]]["attributes"]["POSITION"] = gltf.accessor(positions, VERTICES, bounds=True)
            node["mesh"] = gltf.add("meshes", copy)

    def _blink(self, node: int, usual: list[float] | None, shut: np.ndarray) -> None:
        """With keys only around each blink."""
        blinks, opened = np.asarray(self.track.blinks), np.resize(usual or 0.0, len(shut))
        if len(moving := np.flatnonzero(np.diff(blinks))):
            keys = np.unique(np.r_[0, moving, moving + 1, len(blinks) - 1])
            weights = opened + blinks[keys, None] * np.where(shut > 0, shut - opened, 0)
            self.animated.channels.append((node, "weights", self.animated.times[keys], weights))

    def _new_nodes(self) -> None:
        """Nodes for the joints that the file lacks, and one mesh of the skins that it lacks."""
        gltf, figure, skeleton, source = self.animated.gltf, self.figure, self.figure.skeleton, self.figure.source
        skins = [s for s in figure.skins[0 if source is None else len(source.primitives) :] if len(s.surface.faces)]
        tagged = {} if source is None else source.joints
        used = {int(joint) for skin in skins for joint in np.unique(skin.joints)}
        for joint, name in enumerate(skeleton.names):
            untagged = hanim.is_standard(name) and name not in tagged
            if joint in self.joints or not (source is None or untagged or joint in used):
                continue
            node: Json = {"name": name} | ({"extras": {"hanim": name}} if untagged else {})
            above = next((other for other in skeleton.lineage(joint)[::-1] if other in self.joints), None)
            if above is None:
                parent, local = self.top, self.frames[:, joint]
            else:
                parent, attachment = self.joints[above]
                local = np.linalg.inv(attachment) @ inverse(self.frames[:, above]) @ self.frames[:, joint]
            self.joints[joint] = self.animated.node(node, parent, local[:1] if is_constant(local) else local), np.eye(4)
        if not skins:
            return
        members = sorted(self.joints if source is None else used)
        space = self._bind_space(members)
        bind = np.array([np.linalg.inv(self.joints[joint][1]) @ figure.bind[joint] @ space for joint in members])
        bind[:, 3] = 0, 0, 0, 1  # exactly, as glTF demands
        name, nodes = self.track.name, [self.joints[joint][0] for joint in members]
        skin = gltf.add("skins", {"name": name, "joints": nodes, "inverseBindMatrices": gltf.accessor(bind)})
        if self.animated.meshes:
            back = np.linalg.inv(space)
            primitives = [
                gltf.primitive(
                    transformed(s.surface, back), np.searchsorted(members, s.joints[:, :4]), s.weights[:, :4]
                )
                for s in skins
            ]
            mesh = gltf.add("meshes", {"name": name, "primitives": primitives})
            gltf.node({"name": f"{name} skin", "mesh": mesh, "skin": skin}, self.top)

    def _bind_space(self, members: list[int]) -> np.ndarray:
        """From the space that the file's own skin is bound in to that of the figure's skins.

        Blender works out one rest pose from all the skins of an armature, so added skins must be bound there too.
        """
        figure, source = self.figure, self.figure.source
        if source is None:
            return np.eye(4)
        asset, lineage = Asset(source.document, source.buffer, Path()), figure.skeleton.lineage(members[0])
        nodes = (source.document["nodes"][node] for node, _ in source.primitives)
        for skin in (source.document["skins"][node["skin"]] for node in nodes if "skin" in node):
            for k, node in enumerate(skin["joints"]):
                if source.carriers[node] in lineage:
                    bind = (
                        asset.accessor(skin["inverseBindMatrices"])[k] if "inverseBindMatrices" in skin else np.eye(4)
                    )
                    return np.asarray(
                        np.linalg.inv(figure.bind[source.carriers[node]]) @ source.attachments[node] @ bind
                    )
        return np.eye(4)


def _with_a_travelling_root(source: Source) -> Source:
    """Its root is the topmost bone above the hips. Without one, the hips have the travel."""
    asset, node = Asset(source.document, source.buffer, Path()), source.joints["l_hip"]
    bones, carriers = (
        {joint for skin in source.document.get("skins", []) for joint in skin["joints"]},
        source.carriers.copy(),
    )
    while (node := int(asset.parents[node])) >= 0:
        if node in bones and carriers[node] == _STAYS:
            carriers[[own for own in asset.below([node]) if carriers[own] == _STAYS]] = _TRAVELS
    return replace(source, carriers=carriers)


def _plain(given: Json, joint: str | None) -> Json:
    """A node's name, transform and extras. A matrix is taken apart, since glTF cannot animate one."""
    node = {key: deepcopy(given[key]) for key in ("name", *REST) if key in given}
    if "matrix" in given:
        node |= {path: np.ravel(v).tolist() for path, v in decomposed(np.reshape(given["matrix"], (4, 4)).T).items()}
    extras = given.get("extras")
    extras = {k: v for k, v in extras.items() if k not in _OUR_EXTRAS} if isinstance(extras, dict) else {}
    extras |= {"hanim": joint} if joint else {}
    return node | ({"extras": extras} if extras else {})
