"""A whole scene as X3D 3.3: skinned H-Anim humanoids, objects, and the interpolators that move them."""

from __future__ import annotations

import base64
import io
import re
from typing import BinaryIO

import numpy as np
from lxml import etree
from numpy.typing import ArrayLike
from PIL import Image

from ...body.figure import Figure
from ...geometry.surface import Surface, transformed
from ...geometry.transforms import Y, Z, inverse, quaternion, transform_points, unit
from ...support.xml import legal
from ..gltf_builder import continuous, is_constant
from ..keyframes import decomposed
from ..readers.x3d_fields import Element
from ..readers.x3d_shapes import GAMMA
from ..recording import VANISHED, CharacterTrack, ObjectTrack, Recording

_CLOCK = "Clock"


def write_x3d(recording: Recording, file: BinaryIO) -> None:
    """Every DEF is made up here. Users' names appear only as the values of fields."""
    root = etree.Element("X3D", profile="Immersive", version="3.3")
    head, scene = _add(root, "head"), _add(root, "Scene")
    _add(head, "component", name="H-Anim", level="1")
    _add(head, "meta", name="generator", content="vhuman")
    marks = _add(_add(scene, "WorldInfo", title="Scene"), "MetadataSet", name="marks", containerField="metadata")
    for mark in recording.marks:
        entry = _add(marks, "MetadataSet", name=mark.kind, containerField="value")
        _add(entry, "MetadataDouble", name="time", value=_numbers(mark.time), containerField="value")
        for field in ("character", "side", "object"):
            _label(entry, field, getattr(mark, field), "value")
    middle = Y + np.mean([track.placements[0, :3, 3] for track in recording.characters] or [np.zeros(3)], axis=0)
    _add(
        scene, "Viewpoint", description="Front", position=_numbers(middle + 3.5 * Z), centerOfRotation=_numbers(middle)
    )
    _add(scene, "DirectionalLight", direction="0.3 -1 -0.3", intensity="0.6", ambientIntensity="0.5")
    export = _Export(scene, recording)
    for number, character in enumerate(recording.characters):
        export.character(f"Character{number}", character)
    for number, thing in enumerate(recording.objects):
        export.object(f"Object{number}", thing)
    scene.extend(export.animation)  # a ROUTE has to follow the nodes that it joins
    file.write(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


class _Export:
    def __init__(self, scene: Element, recording: Recording) -> None:
        self.scene, self.animation = scene, etree.Element("Group")
        self._keys = _numbers(np.linspace(0, 1, recording.frame_count))
        self._textures: dict[int, str] = {}
        length = _numbers(max(recording.duration, 1 / recording.fps))
        _add(self.animation, "TimeSensor", DEF=_CLOCK, cycleInterval=length, loop="true")

    def character(self, prefix: str, track: CharacterTrack) -> None:
        """H-Anim turns each joint about a centre that is given in the neutral pose."""
        figure, skeleton = track.figure, track.figure.skeleton
        humanoid = _add(self.scene, "HAnimHumanoid", DEF=prefix, name=track.name, version="1.0")
        self._show(humanoid, track.present)
        frames = np.array([track.frames(frame) for frame in range(len(track.poses))])
        joints: list[Element] = []
        for index, (name, parent) in enumerate(zip(skeleton.names, skeleton.parents, strict=True)):
            fields = {"DEF": f"{prefix}_Joint{index}", "name": name, "center": _numbers(skeleton.positions[index])}
            if parent < 0:
                joints.append(_add(humanoid, "HAnimJoint", containerField="skeleton", **fields))
                self._move(joints[-1], "translation", frames[:, index, :3, 3] - skeleton.positions[index])
            else:
                joints.append(_add(joints[parent], "HAnimJoint", **fields))
            self._turn(joints[-1], frames[:, index] if parent < 0 else inverse(frames[:, parent]) @ frames[:, index])
        if figure.skins:
            binds = skeleton.frames(skeleton.neutral()) @ figure.bind  # from the bind pose into the neutral one
            joints += _weigh(joints, figure, binds @ np.linalg.inv(binds[0]))
            self._skin(humanoid, prefix, [transformed(skin.surface, binds[0]) for skin in figure.skins])
        for joint in joints:
            _add(humanoid, "HAnimJoint", USE=str(joint.get("DEF")), containerField="joints")

    def object(self, identifier: str, track: ObjectTrack) -> None:
        transform = _add(self.scene, "Transform", DEF=identifier)
        _label(transform, "object", track.name, "metadata")
        for surface in track.surfaces:
            mesh = self._shape(_add(transform, "Shape"), surface, 0)
            _add(mesh, "Coordinate", point=_numbers(surface.vertices))
            _add(mesh, "Normal", vector=_numbers(surface.normals, 3))
        self._move(transform, "translation", track.transforms[:, :3, 3])
        self._turn(transform, track.transforms)
        self._show(transform, track.present)

    def _show(self, node: Element, present: np.ndarray | None) -> None:
        if present is not None:
            self._move(node, "scale", np.outer(np.where(present, 1.0, VANISHED), np.ones(3)))

    def _skin(self, humanoid: Element, prefix: str, surfaces: list[Surface]) -> None:
        points, normals = (np.vstack([getattr(s, field) for s in surfaces]) for field in ("vertices", "normals"))
        _add(humanoid, "Coordinate", DEF=f"{prefix}_Points", point=_numbers(points), containerField="skinCoord")
        _add(humanoid, "Normal", DEF=f"{prefix}_Normals", vector=_numbers(normals, 3), containerField="skinNormal")
        start = 0
        for surface in surfaces:
            mesh = self._shape(_add(humanoid, "Shape", containerField="skin"), surface, start)
            _add(mesh, "Coordinate", USE=f"{prefix}_Points")
            _add(mesh, "Normal", USE=f"{prefix}_Normals")
            start += len(surface.vertices)

    def _shape(self, shape: Element, surface: Surface, start: int) -> Element:
        """Fill a Shape, all but the points and normals of its mesh, among which the surface's begin at `start`."""
        material, appearance = surface.material, _add(shape, "Appearance")
        color = np.clip(material.color, 0, 1)
        shininess = _numbers(np.clip(1 - material.roughness, 0, 1), 3)
        _add(appearance, "Material", diffuseColor=_numbers(color ** (1 / GAMMA), 3), shininess=shininess)
        own, shared = (_numbers(np.insert(surface.faces.astype(int) + shift, 3, -1, 1)) for shift in (0, start))
        mesh = _add(shape, "IndexedFaceSet", coordIndex=shared, solid=str(not material.double_sided).lower())
        if surface.colors is not None:  # they replace the material's colour, and do not multiply it
            mesh.set("colorIndex", own)
            _add(mesh, "Color", color=_numbers(np.clip(surface.colors * color, 0, 1) ** (1 / GAMMA), 3))
        if surface.uv is not None and material.texture is not None:
            mesh.set("texCoordIndex", own)
            _add(mesh, "TextureCoordinate", point=_numbers(surface.uv * [1, -1] + [0, 1], 5))
            self._texture(appearance, material.texture)
        return mesh

    def _texture(self, appearance: Element, texels: np.ndarray) -> None:
        if id(texels) in self._textures:
            _add(appearance, "ImageTexture", USE=self._textures[id(texels)])
            return
        self._textures[id(texels)], encoded = f"Texture{len(self._textures)}", io.BytesIO()
        kind = "jpeg" if texels.shape[2] == 3 and len(texels) > 512 else "png"
        Image.fromarray(texels).save(encoded, kind, quality=95, compress_level=3)
        address = f'"data:image/{kind};base64,{base64.b64encode(encoded.getvalue()).decode()}"'
        _add(appearance, "ImageTexture", DEF=self._textures[id(texels)], url=address)

    def _turn(self, node: Element, transforms: np.ndarray) -> None:
        self._move(node, "rotation", _axis_angles(continuous(quaternion(transforms))))

    def _move(self, node: Element, field: str, values: np.ndarray) -> None:
        node.set(field, _numbers(values[0]))
        if not is_constant(values):
            target, kind = str(node.get("DEF")), "Orientation" if field == "rotation" else "Position"
            name = f"{target}_{field}"
            _add(self.animation, f"{kind}Interpolator", DEF=name, key=self._keys, keyValue=_numbers(values))
            _add(
                self.animation,
                "ROUTE",
                fromNode=_CLOCK,
                fromField="fraction_changed",
                toNode=name,
                toField="set_fraction",
            )
            _add(
                self.animation, "ROUTE", fromNode=name, fromField="value_changed", toNode=target, toField=f"set_{field}"
            )


def _weigh(joints: list[Element], figure: Figure, binds: np.ndarray) -> list[Element]:
    """Give joints their share of the skin, and return the helper joints that this takes.

    H-Anim expects a skin that was modelled in the neutral pose, and bending one into that pose would spoil it by
    centimetres. So a joint that was bound in another pose leaves its share to a child that makes up the difference.
    """
    owners, weights = (np.vstack([getattr(skin, field) for skin in figure.skins]) for field in ("joints", "weights"))
    helpers = []
    for index, (joint, bind, center) in enumerate(zip(joints, binds, figure.skeleton.positions, strict=True)):
        shares = (weights * (owners == index)).sum(1)
        if not len(vertices := np.flatnonzero(shares)):
            continue
        if not np.allclose(bind, np.eye(4), atol=1e-6):
            parts, bound = decomposed(bind), transform_points(np.linalg.pinv(bind), center)
            fields = {"center": bound, "translation": center - bound, "scale": parts["scale"]}
            fields["rotation"] = _axis_angles(parts["rotation"][None])
            names = {field: f"{joint.get(field)}_bind" for field in ("DEF", "name")}
            joint = _add(joint, "HAnimJoint", **names, **{field: _numbers(value) for field, value in fields.items()})
            helpers.append(joint)
        joint.set("skinCoordIndex", _numbers(vertices))
        joint.set("skinCoordWeight", _numbers(shares[vertices]))
    return helpers


def _axis_angles(turns: np.ndarray) -> np.ndarray:
    sine = np.linalg.norm(turns[:, :3], axis=1, keepdims=True)
    return np.hstack([np.where(sine > 1e-9, unit(turns[:, :3]), Z), 2 * np.arctan2(sine, turns[:, 3:])])


def _add(parent: Element, tag: str, **fields: str) -> Element:
    return etree.SubElement(parent, tag, {field: legal(text) for field, text in fields.items()})


def _label(parent: Element, name: str, text: str, field: str) -> None:
    quoted = '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'
    _add(parent, "MetadataString", name=name, value=quoted, containerField=field)


def _numbers(values: ArrayLike, decimals: int = 6) -> str:
    flat = np.ravel(values)
    if flat.dtype.kind == "f":
        flat = np.nan_to_num(flat.astype(float)).round(decimals) + 0.0
    return " ".join(map(str, flat.tolist()))
