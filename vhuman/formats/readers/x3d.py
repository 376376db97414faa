"""Reading the first H-Anim humanoid of an X3D file, and the clips of its timers and its motions.

An X3D transform turns about its `center`, in coordinates that it shares with its parent. Here each becomes a node
that stands at that centre. The rest pose is H-Anim's neutral one, whatever pose the file was saved in.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...geometry.transforms import quaternion, rigid, rotation, unit
from ...support.errors import InputError, log
from ..asset import Asset
from ..gltf_builder import Json
from ..humanoids import hanim_name
from . import x3d_shapes
from .gltf import finished
from .gltf_assembly import Building, Channel, influences
from .sources import MOST_NODES, linked_image
from .x3d_fields import Document, Element, strings
from .x3d_motion import motion_keys

_TRANSFORMS = ("HAnimHumanoid", "HAnimJoint", "Transform")
_GROUPS = ("HAnimSegment", "Group", "StaticGroup", "Collision", "Anchor", "Billboard", "Switch", "LOD")
_NOT_DRAWN = ("Cone", "Extrusion", "ElevationGrid", "IndexedTriangleStripSet", "IndexedTriangleFanSet", "Inline")
_SHAPES = ("Shape", *x3d_shapes.MESHES)  # a skin may be bare geometry, with no Shape around it
_PATHS = {"translation": (0, 0, 0), "rotation": (0, 0, 1, 0), "scale": (1, 1, 1)}
_MOST_DEPTH, _MOST_TRIANGLES = 200, 2_000_000

_Keys = tuple[dict[tuple[Element, str], tuple[np.ndarray, np.ndarray]], float]  # times and values; and the duration


@dataclass(frozen=True, eq=False)
class _Place:
    """A node of the glTF, and where it stands in X3D's coordinates."""

    node: int | None
    center: np.ndarray
    offset: np.ndarray  # from its parent's centre


def read(data: bytes, path: Path) -> Asset:
    x3d = Document(data, path)
    humanoids = [element for element in x3d.root.iter("HAnimHumanoid") if not element.get("USE")]
    if not humanoids:
        raise InputError("holds no <HAnimHumanoid>. Export an H-Anim character, with X3D's own nodes.", path)
    if len(humanoids) > 1:
        log.warning("%s: holds %d humanoids, of which the first is read.", path, len(humanoids))
    if humanoids[0].get("jointBindingPositions") or humanoids[0].get("jointBindingRotations"):
        raise x3d.error(
            humanoids[0], "has a binding pose of its own, which is not read. Export it in the neutral pose."
        )
    reader = _Reader(x3d, humanoids[0])
    return finished(reader.gltf, path, reader.table)


class _Reader:
    def __init__(self, x3d: Document, humanoid: Element) -> None:
        self.x3d, self.gltf = x3d, Building(x3d.path)
        self.table: dict[str, int] = {}
        self._places: dict[Element, _Place] = {}
        self._skins: list[tuple[Element, _Place]] = []
        self._images: dict[tuple[str, ...], bytes | None] = {}
        self._routes = list(x3d.root.iter("ROUTE"))
        self._routed = {route.get("toNode", "") for route in self._routes}
        self._visits = self._triangles = 0
        self._coordinates = x3d.child(humanoid, *x3d_shapes.POINTS)
        place = _Place(None, np.zeros(3), np.zeros(3))
        if x3d.metres != 1:
            place = replace(place, node=self.gltf.node({"name": "Metres", "scale": [x3d.metres] * 3}))
        for ancestor in reversed(list(humanoid.iterancestors("Transform"))):
            place = self._transform(ancestor, place)
        self._walk(humanoid, place, ())
        self._joints = [element for element in self._places if element.tag == "HAnimJoint"]
        if not self._joints:
            raise x3d.error(humanoid, "has no <HAnimJoint>. Give it a skeleton.")
        if self._skins:
            self._skin()
        for timer in x3d.root.iter("TimeSensor"):
            self.gltf.clip(timer.get("DEF", ""), self._channels(self._timed(timer)))
        for motion in map(x3d.used, humanoid.iterchildren("HAnimMotion")):
            self.gltf.clip(motion.get("name") or motion.get("DEF", ""), self._channels(self._captured(motion)))

    def _walk(self, element: Element, place: _Place, above: tuple[Element, ...]) -> None:
        self._visits += 1
        if element in above:
            raise self.x3d.error(element, "contains itself through USE. Remove that USE.")
        if len(above) > _MOST_DEPTH or self._visits > MOST_NODES:
            raise self.x3d.error(
                element, f"is past the limits of {MOST_NODES} nodes and {_MOST_DEPTH} levels. Simplify it."
            )
        if element.tag in _SHAPES:
            self._shape(element, place)
            return
        if element.tag in _TRANSFORMS:
            place = self._transform(element, place)
        children = [child for child in element.iterchildren("{*}*") if not child.tag.startswith("Metadata")]
        if element.tag in ("Switch", "LOD"):
            choice = int(self.x3d.vector(element, "whichChoice", 0 if element.tag == "LOD" else -1)[0])
            children = children[choice : choice + 1]
        for child in children:
            listing = child.tag in ("HAnimJoint", "HAnimSegment") and child.get("USE")  # the humanoid lists them again
            if child.tag in _NOT_DRAWN:
                self._leave_out(child)
            elif child.tag in (*_TRANSFORMS[1:], *_GROUPS, *_SHAPES) and not listing:
                self._walk(self.x3d.used(child), place, (*above, element))

    def _leave_out(self, element: Element) -> None:
        log.warning(
            "%s: left out this <%s>. Make it an <IndexedFaceSet> to see it.", self.x3d.where(element), element.tag
        )

    def _transform(self, element: Element, parent: _Place) -> _Place:
        center, joint = self.x3d.vector(element, "center", 0, 0, 0), element.tag == "HAnimJoint"
        place = _Place(None, center, center - parent.center)
        name = element.get("name") or element.get("DEF") or element.tag
        node: Json = {"name": name} | {path: self._field(element, place, path)[0].tolist() for path in _PATHS}
        standard = joint and (hanim_name(name) or hanim_name(name.partition("_")[2]))  # a DEF has a prefix
        if standard or (joint and element.get("DEF") in self._routed):  # a helper's fixed rotation is no pose
            del node["rotation"]
        if joint and next(element.iterancestors("HAnimJoint"), None) is None:
            node["translation"] = place.offset.tolist()  # the root's translation belongs to the pose
        index = self.gltf.node(node, parent.node)
        if standard:
            self.table.setdefault(standard, index)
        self._places[element] = replace(place, node=index)
        return self._places[element]

    def _field(self, element: Element, place: _Place, path: str) -> np.ndarray:
        return self._converted(path, self.x3d.vector(element, path, *_PATHS[path])[None], place)

    def _geometry(self, shape: Element) -> Element | None:
        return self.x3d.child(shape, *x3d_shapes.MESHES, *x3d_shapes.SOLIDS) if shape.tag == "Shape" else shape

    def _shape(self, shape: Element, place: _Place) -> None:
        for other in shape.iterchildren(*_NOT_DRAWN):
            self._leave_out(other)
        geometry = self._geometry(shape)
        if self._coordinates is not None and self.x3d.child(geometry, *x3d_shapes.POINTS) is self._coordinates:
            self._skins.append((shape, place))
        elif primitive := self._primitive(shape, place.center, None):
            self._mesh([primitive], {"name": shape.get("DEF", "Shape")}, place)

    def _primitive(self, shape: Element, center: np.ndarray, skin: tuple[np.ndarray, np.ndarray] | None) -> Json | None:
        geometry = self._geometry(shape)
        if geometry is None or (corners := x3d_shapes.corners(self.x3d, geometry)) is None:
            return None
        self._triangles += len(corners.indices) // 3
        if self._triangles > _MOST_TRIANGLES:
            raise self.x3d.error(shape, f"is past the limit of {_MOST_TRIANGLES} triangles. Simplify the character.")
        appearance = self.x3d.child(shape, "Appearance")
        texture = self.x3d.child(appearance, "ImageTexture")
        if texture is None:
            texture = self.x3d.child(self.x3d.child(appearance, "Material", "PhysicalMaterial"), "ImageTexture")
        addresses = () if texture is None else tuple(strings(texture, "url"))
        if addresses not in self._images:
            self._images[addresses] = linked_image(list(addresses), self.x3d.path)
        image = self._images[addresses]
        material = x3d_shapes.material(
            self.x3d, appearance, geometry, painted=bool(image) or corners.colors is not None
        )
        corners = replace(corners, points=corners.points - center, uv=corners.uv if image else None)
        return self.gltf.welded(corners, material, image, skin)

    def _mesh(self, primitives: list[Json], node: Json, place: _Place) -> None:
        self.gltf.node(node | {"mesh": self.gltf.add("meshes", {"primitives": primitives})}, place.node)

    def _skin(self) -> None:
        count, listed = len(self.x3d.numbers(self._coordinates, "point", 3)), []
        for slot, joint in enumerate(self._joints):
            vertices = self.x3d.picked(
                joint, np.arange(count), self.x3d.integers(joint, "skinCoordIndex"), "skin point"
            )
            weights = self.x3d.numbers(joint, "skinCoordWeight").ravel()
            if len(weights) < len(vertices):
                raise self.x3d.error(
                    joint, f"has {len(weights)} weights for {len(vertices)} points. Give one for each."
                )
            listed.append((vertices, np.full(len(vertices), slot), weights[: len(vertices)]))
        vertices, slots, weights = (np.concatenate(column) for column in zip(*listed, strict=True))
        skin = influences(count, vertices, slots, weights, 0)
        if primitives := [item for shape, _ in self._skins if (item := self._primitive(shape, np.zeros(3), skin))]:
            places = [self._places[joint] for joint in self._joints]
            binds = self.gltf.accessor(rigid(None, [-place.center for place in places]))
            index = self.gltf.add("skins", {"joints": [place.node for place in places], "inverseBindMatrices": binds})
            self._mesh(primitives, {"name": "Skin", "skin": index}, self._skins[0][1])

    def _timed(self, timer: Element) -> _Keys:
        """What a timer drives, through interpolators."""
        routes, named = self._routes, self.x3d.named
        driven = {route.get("toNode") for route in routes if route.get("fromNode") == timer.get("DEF")}
        length, keyed = self.x3d.vector(timer, "cycleInterval", 1)[0], {}
        for route in (route for route in routes if route.get("fromNode") in driven):
            source, target = named.get(route.get("fromNode", "")), named.get(route.get("toNode", ""))
            path = route.get("toField", "").removeprefix("set_")
            if source is not None and target is not None and target in self._places and path in _PATHS:
                keys, values = self.x3d.numbers(source, "key"), self.x3d.numbers(source, "keyValue", len(_PATHS[path]))
                if count := min(len(keys), len(values)):  # as players do
                    values = self._converted(path, values[:count], self._places[target])
                    keyed[target, path] = keys[:count, 0] * length, values
        return keyed, length

    def _captured(self, motion: Element) -> _Keys:
        """What an HAnimMotion drives. Its joints go by the names of either version, and the others are ignored."""
        joints = {_either_name(joint.get("name", "")): joint for joint in self._joints}
        keyed, length = {}, 0.0
        for name, path, times, values in motion_keys(self.x3d, motion):
            if (joint := joints.get(_either_name(name))) is not None:
                keyed[joint, path] = times, values + self._places[joint].offset if path == "translation" else values
                length = times[-1]
        return keyed, length

    def _channels(self, keys: _Keys) -> Iterator[Channel]:
        """Joints that have no keys hold the pose that the file was saved in."""
        keyed, length = keys
        for element, place in self._places.items() if keyed else ():
            for path in _PATHS:
                if (element, path) in keyed:
                    yield place.node or 0, path, *keyed[element, path]
                elif element.get(path) and element.tag == "HAnimJoint":
                    yield place.node or 0, path, np.array([0, length]), self._field(element, place, path).repeat(2, 0)

    def _converted(self, path: str, values: np.ndarray, place: _Place) -> np.ndarray:
        """Rows of an X3D field, as glTF has them."""
        if path == "rotation":
            return quaternion(rotation(unit(values[:, :3]) * values[:, 3:] * self.x3d.radians))
        return np.asarray(values + place.offset) if path == "translation" else values


def _either_name(name: str) -> str:
    return hanim_name(name) or name
