"""The small XML file in which a user says which bone is which joint."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from lxml import etree

from ..body.hanim import ROOT
from ..support.errors import unknown
from ..support.xml import FORMAT_VERSION, Value, read_xml
from .bones import Bones
from .limbs import LIMBS
from .mapping import JOINTS


def beside(rig: Path) -> Path | None:
    """`hero.rig.xml`, for `hero.glb`, if there is one."""
    path = rig.with_suffix(".rig.xml")
    return path if path.is_file() else None


def read_overrides(path: Path, bones: Bones) -> dict[str, int | None]:
    """Each joint that the file speaks of, with its node, or None if it is to be left out."""
    root = read_xml(path, "rig")
    root.allow(["version"], ["joint"])
    joints: dict[str, int | None] = {}
    for entry in root.all("joint"):
        entry.allow(["name", "bone"])
        name, bone = entry.need("name").choice(JOINTS), entry.get("bone")
        if name in joints:
            raise entry.error(f"{name} is given twice. Keep one.")
        if bone is None or (not bone.text and name in (ROOT, *LIMBS)):
            raise entry.error(f'{name} needs a bone. Add bone="...".')
        node = _node(bone, bones) if bone.text else None
        if node is not None and node in joints.values():
            other = next(joint for joint, taken in joints.items() if taken == node)
            raise entry.error(f"{bone.text!r} is {other} already. A bone can be only one joint.")
        joints[name] = node
    return joints


def overrides_xml(joints: Mapping[str, int], bones: Bones) -> bytes:
    root = etree.Element("rig", version=str(FORMAT_VERSION))
    for name, node in joints.items():
        label = bones.label(node)
        etree.SubElement(root, "joint", name=name, bone=label if label.isprintable() else f"#{node}")
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _node(bone: Value, bones: Bones) -> int:
    """A bone goes by its name, or by its number after a `#`."""
    named = [node for node, name in enumerate(bones.names) if name == bone.text]
    named = [node for node in named if bones.usable[node]] or named
    numbers = {f"#{node}": node for node in range(len(bones.names))}
    if len(named) > 1:
        raise bone.error(f"several are named {bone.text!r}. Write one of {', '.join(f'#{node}' for node in named)}.")
    if not named and bone.text not in numbers:
        raise bone.error(unknown("bone", bone.text, map(bones.label, range(len(bones.names)))))
    return named[0] if named else numbers[bone.text]
