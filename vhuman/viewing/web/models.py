"""What a viewer draws: a GLB, and the transforms that pose it."""

from __future__ import annotations

import io
import secrets
from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from ...body.figure import Figure
from ...formats.glb_character import CharacterNodes
from ...formats.glb_nodes import AnimatedDocument
from ...formats.gltf_builder import GltfBuilder
from ...formats.keyframes import decomposed
from ...formats.recording import CharacterTrack
from ...geometry.shape import Shape
from ...geometry.transforms import quaternion
from ...scene.handles import Character, SceneObject
from ...scene.inspection import character_state, thing_of
from ...support.memo import weak_cache
from ...world.ports.port import Port
from .messages import Message, encoded

PLACEMENT = "placement"  # the last of a figure's transforms: the frame that its skeleton is posed from


class StageModel:
    """Its kind is `character`, `object`, or `model` for one that is not the scene's."""

    def __init__(self, name: str, kind: str, build: Callable[[], bytes], joints: Sequence[str] = ()) -> None:
        self.name, self.kind, self.joints, self._build = name, kind, tuple(joints), build
        self.id = secrets.token_hex(8)
        self.transforms: np.ndarray | None = None
        self._text: tuple[object, str] = None, "null"

    @cached_property
    def glb(self) -> bytes:
        """Built when a viewer first asks, away from the tick thread."""
        return self._build()

    def pose(self, transforms: np.ndarray | None) -> None:
        """(N, 4, 4) in the world, one for each node of the GLB, in the file's order. None hides it."""
        self.transforms = None if transforms is None else np.array(transforms, float).reshape(-1, 4, 4)

    def described(self) -> Message:
        facts = {"name": self.name, "kind": self.kind, "url": f"/models/{self.id}.glb"}
        return facts | {"stride": 10 if self.kind == "model" else 7, "joints": self.joints}

    def text(self, state: object, transforms: Callable[[], np.ndarray]) -> str:
        """The JSON of its transforms. What stays in one `state` is encoded once."""
        known, text = self._text
        if state is not known:
            frames = transforms()
            parts = decomposed(frames).values() if self.kind == "model" else (frames[:, :3, 3], quaternion(frames))
            self._text = _, text = state, encoded({"": np.hstack(list(parts)).ravel()})[4:-1]
        return text


def joint_names(figure: Figure) -> tuple[str, ...]:
    return *figure.skeleton.names, PLACEMENT


def joint_frames(figure: Figure, pose: np.ndarray, placement: np.ndarray) -> np.ndarray:
    """The transforms that pose a figure's model: one for each of `joint_names`, in the world."""
    return np.concatenate([figure.skeleton.frames(pose, placement), placement[None]])


def model_of(subject: Character | SceneObject) -> StageModel:
    if isinstance(subject, SceneObject):
        return StageModel(subject.name, "object", partial(_shape_glb, thing_of(subject).shape))
    figure = character_state(subject).anatomy.figure
    return StageModel(subject.name, "character", partial(figure_glb, figure), joint_names(figure))


def facts_of(subject: Character | SceneObject) -> Message:
    """What a model's description has besides."""
    if isinstance(subject, Character):
        state = character_state(subject)
        rows = [row for s in state.sensors for row in zip(s.names, s.joints, s.centres, s.radii, strict=True)]
        sensors = [dict(zip(("name", "joint", "centre", "radius"), row, strict=True)) for row in rows]
        figure = state.anatomy.figure
        body = {"height": _stature(figure), "rig": figure.source is not None}
        return {"parents": np.append(figure.skeleton.parents, -1), "sensors": sensors} | body
    thing = thing_of(subject)
    facts: Message = {
        "fixed": thing.fixed,
        "opens": subject.opening is not None,
        "mass": thing.mass,
        "form": thing.shape.form,
    }
    if thing.link is not None:
        facts["link"] = next(iter(thing.link.parts)).name
    return facts | {"bounds": thing.shape.bounds, "ports": list(map(port_facts, thing.ports))}


@weak_cache
def _stature(figure: Figure) -> float:
    return float(
        max(skin.vertices[:, 1].max() for skin in figure.posed(figure.skeleton.frames(figure.skeleton.neutral())))
    )


def port_facts(port: Port) -> Message:
    place = {"position": port.frame[:3, 3], "rotation": quaternion(port.frame), "half": port.half}
    return {"name": port.name, "form": port.form} | place


def figure_glb(figure: Figure) -> bytes:
    """With its file's own materials. `extras.follow` tells which node rides on which joint, and how."""
    document, count = AnimatedDocument(np.zeros(1), True), len(figure.skeleton)
    track = CharacterTrack("Figure", figure, np.eye(4)[None], figure.skeleton.neutral()[None], (), np.empty(0))
    riders = CharacterNodes(document, track, {}).riders
    follow = [[node, joint % (count + 1), offset.T.ravel().tolist()] for node, (joint, offset) in riders.items()]
    document.gltf.document["extras"] = {"follow": follow}
    return _written(document.gltf)


def _shape_glb(shape: Shape) -> bytes:
    gltf = GltfBuilder()
    gltf.node({"mesh": gltf.add("meshes", {"primitives": [gltf.primitive(s) for s in shape.surfaces if len(s.faces)]})})
    return _written(gltf)


def _written(gltf: GltfBuilder) -> bytes:
    gltf.write(file := io.BytesIO())
    return file.getvalue()
