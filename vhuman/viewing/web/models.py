"""What a viewer draws: a GLB, and the transforms that pose it."""

from __future__ import annotations

import io
import secrets
from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from ...actor.actor import Actor
from ...body.figure import Figure
from ...formats.glb_character import CharacterNodes
from ...formats.glb_nodes import AnimatedDocument
from ...formats.gltf_builder import GltfBuilder
from ...formats.keyframes import decomposed
from ...formats.recording import CharacterTrack
from ...geometry.shape import Shape
from ...geometry.transforms import quaternion
from ...world.objects import Thing
from ...world.ports.port import Port
from .messages import Message, encoded

PLACEMENT = "placement"  # the last of a figure's transforms: the frame that its skeleton is posed from


class Model:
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


def model_of(subject: Actor | Thing) -> Model:
    if isinstance(subject, Thing):
        return Model(subject.name, "object", partial(_shape_glb, subject.shape))
    figure = subject.anatomy.figure
    return Model(subject.name, "character", partial(figure_glb, figure), (*figure.skeleton.names, PLACEMENT))


def facts_of(subject: Actor | Thing) -> Message:
    """What a model's description has besides."""
    if isinstance(subject, Actor):
        hands = [arm.hand.sensors for arm in subject.arms.values()]
        rows = [row for s in hands for row in zip(s.names, s.joints, s.centres, s.radii, strict=True)]
        sensors = [dict(zip(("name", "joint", "centre", "radius"), row, strict=True)) for row in rows]
        return {"parents": np.append(subject.skeleton.parents, -1), "sensors": sensors}
    shape, hinged = subject.shape, subject.link is not None and subject.link.guide is not None
    facts = {"fixed": subject.fixed, "opens": hinged, "mass": subject.mass}
    return facts | {"form": shape.form, "bounds": shape.bounds, "ports": list(map(port_facts, subject.ports))}


def port_facts(port: Port) -> Message:
    place = {"position": port.frame[:3, 3], "rotation": quaternion(port.frame), "half": port.half}
    return {"name": port.name, "form": port.form} | place


def figure_glb(figure: Figure) -> bytes:
    """With its file's own materials. `extras.follow` tells which node rides on which joint, and how."""
    stage, count = AnimatedDocument(np.zeros(1), True), len(figure.skeleton)
    track = CharacterTrack("Figure", figure, np.eye(4)[None], figure.skeleton.neutral()[None], (), np.empty(0))
    riders = CharacterNodes(stage, track, {}).riders
    follow = [[node, joint % (count + 1), offset.T.ravel().tolist()] for node, (joint, offset) in riders.items()]
    stage.gltf.document["extras"] = {"follow": follow}
    return _written(stage.gltf)


def _shape_glb(shape: Shape) -> bytes:
    gltf = GltfBuilder()
    gltf.node({"mesh": gltf.add("meshes", {"primitives": [gltf.primitive(s) for s in shape.surfaces if len(s.faces)]})})
    return _written(gltf)


def _written(gltf: GltfBuilder) -> bytes:
    gltf.write(file := io.BytesIO())
    return file.getvalue()
