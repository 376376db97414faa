"""Furniture from URDF: its links' shapes, and its hinges and sliders.

URDF has Z up and X forward. Here they become Y and Z, so that a cabinet at heading 0 faces +Z, as a character does.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..geometry.primitives import primitive
from ..geometry.shape import Shape
from ..geometry.surface import Material, Surface, transformed
from ..geometry.transforms import X, Y, Z, rigid, rotation, unit
from ..support.errors import unknown
from ..support.xml import Node, Value, read_xml
from .mechanisms import Guide

MOST_PARTS = 500
_UPRIGHT = rigid(np.array([Y, Z, X]))
_ALONG_Z = rigid(rotation(np.pi / 2 * X))  # URDF's cylinders run along Z, and ours along Y
_JOINTS = ("revolute", "continuous", "prismatic", "fixed")
_WOOD = (0.42, 0.27, 0.14)
# What URDF says of dynamics, control and sensing, which a kinematic model has no use for.
_OF_ROBOTS = ("transmission", "gazebo", "ros2_control", "mujoco", "sensor")
_OF_JOINTS = ("dynamics", "calibration", "safety_controller")


@dataclass(eq=False)
class Assembly:
    """A link, and those that are fixed to it. All is in the model's space, with every joint at 0."""

    name: str
    guide: Guide | None
    parts: list[tuple[str, Shape, np.ndarray]] = field(default_factory=list)
    children: list[Assembly] = field(default_factory=list)


def read_urdf(path: Path, load: Callable[[Path], list[Surface]], scale: float = 1.0) -> Assembly:
    root = read_xml(path, "robot")
    root.allow(["name", "version"], ["link", "joint", "material", *_OF_ROBOTS])
    links: dict[str, Node] = {}
    for node in root.all("link"):
        if links.setdefault(node.need("name").text, node) is not node:
            raise node.error(f"there is already a link named {node.need('name').text!r}. Give each its own name.")
    if not links or max(len(links), sum(len(link.all("visual")) for link in links.values())) > MOST_PARTS:
        raise root.error(f"must have from 1 to {MOST_PARTS} links, and no more shapes. Add some, or split it.")
    below: dict[str, list[tuple[Node, str]]] = {name: [] for name in links}
    hung: set[str] = set()
    for joint in root.all("joint"):
        joint.allow(["name", "type"], ["origin", "parent", "child", "axis", "limit", *_OF_JOINTS])
        parent, child = (_link_name(joint, end, links) for end in ("parent", "child"))
        if child in hung:
            raise joint.error(f"the link {child!r} already hangs on a joint. Give it one only.")
        hung.add(child)
        below[parent].append((joint, child))
    paints = {node.need("name").text: _colour(node) for node in root.all("material")}

    roots = [name for name in links if name not in hung]
    top = Assembly(roots[0] if roots else "", None)
    waiting = [(name, top, _UPRIGHT) for name in roots[:1]]
    for name, assembly, frame in waiting:
        assembly.parts += [(n, shape, frame @ at) for n, shape, at in _parts(links[name], paints, load, scale)]
        for joint, child in below[name]:
            at = frame @ _origin(joint, scale)
            if (guide := _guide(joint, at, scale)) is not None:
                assembly.children.append(Assembly(child, guide))
            waiting.append((child, assembly.children[-1] if guide else assembly, at))
    if len(waiting) != len(links):
        raise root.error("its links must form one tree, with no loop and none left over. Check the joints.")
    return top


def _only(node: Node, tag: str) -> Node | None:
    if len(found := node.all(tag)) > 1:
        raise found[1].error(f"<{tag}> is given twice. Keep one.")
    return found[0] if found else None


def _link_name(joint: Node, end: str, links: dict[str, Node]) -> str:
    if (node := _only(joint, end)) is None:
        raise joint.error(f'the joint has no <{end} link="…"/>. Add it.')
    if (name := node.need("link").text) not in links:
        raise node.error(unknown("link", name, links))
    return name


def _origin(node: Node, scale: float) -> np.ndarray:
    if (origin := _only(node, "origin")) is None:
        return np.eye(4)
    origin.allow(["xyz", "rpy"])
    xyz, (roll, pitch, yaw) = (v.numbers(3) if (v := origin.get(name)) else np.zeros(3) for name in ("xyz", "rpy"))
    return rigid(rotation(yaw * Z) @ rotation(pitch * Y) @ rotation(roll * X), scale * xyz)


def _guide(joint: Node, frame: np.ndarray, scale: float) -> Guide | None:
    """The limit that is nearer to 0 is the closed one."""
    kind, axis, limit = joint.need("type").choice(_JOINTS), _only(joint, "axis"), _only(joint, "limit")
    if kind == "fixed":
        return None
    way = unit(axis.need("xyz").numbers(3)) if axis else X
    ends = [0.0, np.pi / 2]
    if kind != "continuous":
        ends = [value.number() if limit and (value := limit.get(end)) else 0.0 for end in ("lower", "upper")]
    if not way.any() or ends[0] == ends[1]:
        raise joint.error("the joint cannot move. Give it an <axis> with a direction, and a <limit> with a range.")
    closed, wide = np.array(sorted(ends, key=abs)) * (scale if kind == "prismatic" else 1)
    return Guide(kind != "prismatic", frame[:3, 3], frame[:3, :3] @ way, float(closed), float(wide))


def _colour(material: Node) -> tuple[float, float, float] | None:
    if (color := _only(material, "color")) is None:
        return None
    red, green, blue = np.clip(color.need("rgba").numbers(4)[:3], 0, 1) ** 2.2
    return float(red), float(green), float(blue)


def _parts(
    link: Node,
    paints: dict[str, tuple[float, float, float] | None],
    load: Callable[[Path], list[Surface]],
    scale: float,
) -> Iterator[tuple[str, Shape, np.ndarray]]:
    """What is seen is what a hand must meet, so collision shapes count only for a link with no visual one."""
    link.allow(["name", "type"], ["visual", "collision", "inertial", "contact"])
    for visual in link.all("visual") or link.all("collision"):
        visual.allow(["name"], ["origin", "geometry", "material"])
        geometry, material, name = _only(visual, "geometry"), _only(visual, "material"), visual.get("name")
        if geometry is None or len(geometry.children) != 1:
            raise visual.error("needs a <geometry> with one box, cylinder, sphere or mesh. Add it.")
        geometry.allow(children=["box", "cylinder", "sphere", "mesh"])
        named = material.get("name") if material else None
        colour = (_colour(material) or paints.get(named.text if named else "")) if material else None
        shape, turn = _shape(geometry.children[0], Material("paint", colour or _WOOD, 0.55), load, scale)
        yield (name or link.need("name")).text, shape, _origin(visual, scale) @ turn


def _shape(
    node: Node, paint: Material, load: Callable[[Path], list[Surface]], scale: float
) -> tuple[Shape, np.ndarray]:
    if node.is_("mesh"):
        node.allow(["filename", "scale"])
        factors = scale * (given.numbers(1, 3, positive=True) if (given := node.get("scale")) else np.ones(1))
        surfaces = load(_mesh_file(node.need("filename")))
        return Shape(tuple(transformed(surface, rigid(factors * np.eye(3))) for surface in surfaces)), np.eye(4)
    node.allow(["size"] if node.is_("box") else ["radius", "length"])
    if node.is_("box"):
        return primitive("box", scale * node.need("size").numbers(3, positive=True) / 2, paint), np.eye(4)
    half = np.full(3, scale * node.need("radius").number(positive=True))
    if node.is_("sphere"):
        return primitive("sphere", half, paint), np.eye(4)
    half[1] = scale * node.need("length").number(positive=True) / 2
    return primitive("cylinder", half, paint), _ALONG_Z


def _mesh_file(name: Value) -> Path:
    """A `package://` path is looked for from the file's folder and from the one above it."""
    scheme, _, rest = name.text.replace("\\", "/").rpartition("://")
    tails = [rest, rest.partition("/")[2]] if scheme == "package" else [rest] if scheme in ("", "file") else []
    folders = [name.folder, name.folder.parent] if scheme == "package" else [name.folder]
    if (found := next((f / tail for f in folders for tail in tails if (f / tail).is_file()), None)) is None:
        raise name.error(f"there is no mesh file {name.text!r}. Give its path from this file's folder.")
    return found
