"""The scene as it is arranged: a scene file's elements, with the stage's edits. It is replaced, and never changed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...plans.database import stamp_of
from ...scene.editing import yaw_of
from ...scene.scene_file import read_root
from ...support.xml import Node, key

Elements = Mapping[str, Node | None]  # characters and objects by name; None keeps the place of one that was removed

_PLACEMENT = ("position", "heading", "on", "seat", "opening")


@dataclass(frozen=True, eq=False)
class SceneDocument:
    file: Path
    stamp: tuple[int, int] | None  # of the file, when it was read or written
    stored: Elements  # as they are in the file
    elements: Elements
    others: tuple[Node, ...]  # runs, and folders of plans and grasps

    @classmethod
    def read(cls, file: Path) -> SceneDocument:
        stamp, elements, others = stamp_of(file), dict[str, Node](), []
        for node in read_root(file).children:
            if not (node.is_("object") or node.is_("character")):
                others.append(node)
            elif elements.setdefault(name := node.need("name").text, node) is not node:
                raise node.error(f"the name {name!r} is taken. Give each character and object its own.")
        return cls(file, stamp, elements, elements, tuple(others))

    @property
    def root(self) -> Node:
        folders, runs = ([node for node in self.others if node.is_("run") == is_run] for is_run in (False, True))
        return Node(
            "scene", {"version": "1"}, "", (*folders, *filter(None, self.elements.values()), *runs), self.file, 1
        )

    def edited(self, changes: Elements) -> SceneDocument:
        return replace(self, elements={**self.elements, **changes})

    def changes_since(self, earlier: Elements) -> Elements:
        return {name: node for name, node in self.elements.items() if node is not earlier.get(name)}


def with_attributes(node: Node, **texts: str | None) -> Node:
    """None removes one."""
    attributes = {name: text for name, text in node.attributes.items() if key(name) not in texts}
    return replace(node, attributes=attributes | {name: text for name, text in texts.items() if text is not None})


def placed_at(node: Node, transform: np.ndarray) -> Node:
    """With an upright transform's position and heading, and no support or seat."""
    position = " ".join(f"{coordinate:.10g}" for coordinate in transform[:3, 3].round(5) + 0.0)
    heading = round(float(np.degrees(yaw_of(transform))), 3)
    return with_attributes(node, position=position, heading=f"{heading:g}" if heading else None, on=None, seat=None)


def placement_of(node: Node) -> dict[str, str]:
    return {name: text for name, text in node.attributes.items() if key(name) in _PLACEMENT}


def has_same_model(a: Node, b: Node) -> bool:
    """Do they differ in no more than their placement and their ports?"""
    first, second = (node.attributes.items() - placement_of(node).items() for node in (a, b))
    return first == second and a.file.parent == b.file.parent
