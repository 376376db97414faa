"""The paper's annotated objects: a model, a scale and grasp ports."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from ..geometry.mesh_loader import load_surfaces
from ..geometry.primitives import primitive
from ..geometry.shape import Form, Shape
from ..geometry.surface import Material, Surface, transformed
from ..geometry.transforms import X, Y, Z, rigid, rotation, unit
from ..support.errors import log
from ..support.xml import Node, Value, read_xml
from .guides import Guide
from .ports.affordance import GRIPS, Handle
from .ports.port import KINDS, Port

FORMS: dict[str, Form] = {"SPHERICAL": "sphere", "CYLINDRICAL": "cylinder", "BOX": "box"}
_SIZES = {"sphere": ("radius",), "cylinder": ("radius", "length", "axis"), "box": ("size", "rotation")}
_STAND_IN = Material("stand-in", (0.62, 0.13, 0.06), 0.45)


@dataclass(frozen=True, eq=False)
class Model:
    """A shape and its ports, in one space."""

    shape: Shape
    ports: tuple[Port, ...] = ()
    mass: float | None = None
    keep_off: tuple[Port, ...] = ()  # where no hand may touch it
    pinned: tuple[Path, ...] = ()  # files of grasps to use as they are
    linear: np.ndarray = field(default_factory=lambda: np.eye(3))  # takes the model file's coordinates to these
    guide: Guide | None = None  # the hinge or the slider that it moves on
    handle: Handle | None = None  # its grip for use

    def changed(self, linear: np.ndarray) -> Model:
        """Turn and scale it."""
        if np.array_equal(linear, np.eye(3)):
            return self
        upright = np.allclose(linear, linear[0, 0] * np.eye(3))
        surfaces = tuple(transformed(surface, rigid(linear)) for surface in self.shape.surfaces)
        return replace(
            self,
            shape=Shape(surfaces, self.shape.form if upright else None),
            ports=tuple(port.changed(linear) for port in self.ports),
            keep_off=tuple(region.changed(linear) for region in self.keep_off),
            linear=linear @ self.linear,
            handle=self.handle and self.handle.changed(linear),
            guide=self.guide and self.guide.changed(rigid(linear)),
        )


def up_axis(name: str) -> np.ndarray:
    """The turn that stands up a model whose up is `y` or `z`."""
    return rotation(-np.pi / 2 * X).round() if name == "z" else np.eye(3)


def read_annotation(path: Path, load: Callable[[Path], list[Surface]] = load_surfaces) -> Model:
    """Ports are given in the model's own units and axes; `scale` and `up` apply to both. `load` reads the model."""
    root = read_xml(path, "annotated-object")
    root.allow(
        ["version"],
        ["name", "scale", "up", "mass", "grasp-port", "keep-off", "pinned-grasp", "model", "hinge", "slider", "grip"],
    )
    ports = read_ports(root)
    keep_off = tuple(_port(node, f"keep-off-{k}") for k, node in enumerate(root.all("keep-off"), 1))
    pinned = tuple(_pinned(node) for node in root.all("pinned-grasp"))

    source = root.get("model")
    if source is not None and source.path.is_file():
        shape = Shape(tuple(load(source.path)))
    elif not ports:
        raise root.error("has neither a <model> that exists nor a <grasp-port>, so it has no shape. Add one of them.")
    else:
        if source is not None:
            log.warning(f"{source.where}: the model {source.text} does not exist; the shape of its ports stands in.")
        shape = _stand_in(ports)

    scale, up, mass = root.get("scale"), root.get("up"), root.get("mass")
    linear = up_axis(up.choice("yz") if up else "y") * (scale.numbers(1, 3, positive=True) if scale else 1.0)
    model = Model(shape, ports, mass.number(positive=True) if mass else None, keep_off, pinned)
    guide = _guide([*root.all("hinge"), *root.all("slider")])
    return replace(model, guide=guide, handle=_handle(root.all("grip"))).changed(linear)


def read_ports(parent: Node) -> tuple[Port, ...]:
    """Its <grasp-port> children."""
    ports: list[Port] = []
    for node in parent.all("grasp-port"):
        port = _port(node, f"port-{len(ports) + 1}")
        if port.name.lower() in (other.name.lower() for other in ports):
            raise node.error(f"there is already a port named {port.name!r}. Give each its own name.")
        ports.append(port)
    return tuple(ports)


def read_opening(value: Value) -> float:
    """`open`, `closed`, or a share of the way."""
    if value.text[:1].isalpha():
        return float(value.choice(("open", "closed")) == "open")
    if not 0 <= value.number() <= 1:
        raise value.error(f"must be open, closed, or from 0 to 1, but is {value.text}.")
    return value.number()


def _guide(nodes: list[Node]) -> Guide | None:
    if len(nodes) > 1:
        raise nodes[1].error("an object moves on one hinge or one slider. Keep one, or use URDF for more.")
    for node in nodes:
        turns = node.is_("hinge")
        node.allow(children=["axis", "range", *(["position"] if turns else [])])
        axis, (closed, wide) = unit(node.need("axis").numbers(3)), node.need("range").numbers(2)
        if not axis.any() or closed == wide:
            raise node.error("cannot move. Give it an <axis> with a direction, and a <range> from closed to open.")
        point, factor = (node.need("position").numbers(3), np.pi / 180) if turns else (np.zeros(3), 1.0)
        return Guide(turns, point, axis, factor * closed, factor * wide)
    return None


def _handle(nodes: list[Node]) -> Handle | None:
    if len(nodes) > 1:
        raise nodes[1].error("an object has one <grip>. Keep one.")
    for node in nodes:
        node.allow(["type", "from", "to"])
        grip = node.need("type").choice(GRIPS)
        if node.get("from") is None and node.get("to") is None:
            return Handle(grip)
        ends = np.array([node.need(end).numbers(3) for end in ("from", "to")])
        if not np.ptp(ends, axis=0).any():
            raise node.error("from and to are the same point. Give the butt of the handle, and its other end.")
        return Handle(grip, ends)
    return None


def _pinned(node: Node) -> Path:
    node.allow(text=True)
    path = Value(node.tag, node.text, node.where, node.file.parent).path
    if not path.is_file():
        raise node.error(f"there is no grasp file {node.text!r}. Give its path from this file's folder.")
    return path


def _port(node: Node, default_name: str) -> Port:
    form = FORMS[node.need("type").choice(FORMS)]
    advice = ["grasp-type", "kind", "reluctance"] if node.is_("grasp-port") else []
    node.allow(["type"], ["name", "position", *advice, *_SIZES[form]])
    turn = np.eye(3)
    if form == "box":
        half = node.need("size").numbers(3, positive=True) / 2
        if angles := node.get("rotation"):
            x, y, z = np.radians(angles.numbers(3))
            turn = rotation(z * Z) @ rotation(y * Y) @ rotation(x * X)
    else:
        half = np.full(3, node.need("radius").number(positive=True))
    if form == "cylinder":
        half[1] = node.need("length").number(positive=True) / 2
        if axis := node.get("axis"):
            way = unit(axis.numbers(3))
            if not way.any():
                raise axis.error("has no direction. Give the way that the cylinder runs, such as 0 1 0.")
            pivot = unit(np.cross(Y, way))
            turn = rotation((pivot if pivot.any() else X) * np.arccos(np.clip(way[1], -1, 1)))
    name, position, grasp_type = node.get("name"), node.get("position"), node.get("grasp-type")
    frame = rigid(turn, position.numbers(3) if position else (0, 0, 0))
    kind, reluctance = node.get("kind"), node.get("reluctance")
    if reluctance and reluctance.number() < 0:
        raise reluctance.error(f"must be 0 or more, but is {reluctance.text!r}.")
    return Port(
        name.text if name and name.text else default_name,
        form,
        frame,
        half,
        grasp_type.text if grasp_type else None,
        kind.choice(KINDS) if kind else None,
        reluctance.number() if reluctance else 0.0,
    )


def _stand_in(ports: tuple[Port, ...]) -> Shape:
    shapes = [primitive(port.form, port.half, _STAND_IN) for port in ports]
    if len(ports) == 1 and np.array_equal(ports[0].frame, np.eye(4)):
        return shapes[0]
    return Shape(tuple(transformed(shape.surfaces[0], port.frame) for shape, port in zip(shapes, ports, strict=True)))
