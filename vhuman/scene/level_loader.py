"""A level: one model whose named nodes become objects of their own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..formats.meshes import MeshNode, has_nodes, read_nodes
from ..geometry.shape import Shape
from ..geometry.surface import face_normals, transformed
from ..geometry.transforms import Y, inverse, rigid, rotation, transform_points
from ..support.errors import InputError, log, unknown
from ..world.objects import DENSITY, Thing
from .object_factory import LARGEST

ROOM_SIZED = 3.0  # metres across, beyond which a fixed model is taken apart unasked
_SUNK = 0.03  # metres by which a level's floor may be under the scene's

Branch = tuple[tuple[int, str], ...]  # nodes from the top down: each one's number and name


@dataclass(frozen=True)
class Level:
    parts: list[Thing]
    groups: dict[str, list[Thing]]  # the whole, and each named node that has parts below it


def load_level(name: str, file: Path, linear: np.ndarray, place: np.ndarray, loose: str | None) -> Level | None:
    """None for a model that is one object: it has a single mesh or a furniture's size, and `loose` is None."""
    if not has_nodes(file):
        if loose:
            raise InputError(f"{file.name} has no nodes to make loose. Export it as GLB or FBX, or leave loose out.")
        return None
    nodes, space = _nodes(file, file.stat().st_mtime_ns), rigid(linear)
    if loose is None and (len(nodes) < 2 or _width(nodes, space) <= ROOM_SIZED):
        return None
    if (width := _width(nodes, space)) > LARGEST:
        raise InputError(f"the level {name!r} is {width:.3g} m across, past the limit of {LARGEST:g}. Set its scale.")
    _warn_of_a_sunk_floor(name, nodes, place @ space)
    freed, level, shapes = _matching(name, nodes, loose or ""), Level([], {name: []}), dict[object, Shape]()
    titles = _titles(name, nodes)
    for branch, own in _parts(nodes, freed, space).items():
        frame = _upright_frame(space @ own[0].world)
        placed = [(node, inverse(frame) @ space @ node.world) for node in own]
        likeness = tuple((node.mesh, (matrix.round(6) + 0.0).tobytes()) for node, matrix in placed)
        if likeness not in shapes:
            shapes[likeness] = Shape(tuple(transformed(s, matrix) for node, matrix in placed for s in node.surfaces))
        shape, is_loose = shapes[likeness], bool(branch) and branch[-1] in freed
        mass = max(DENSITY * shape.volume, 0.002) if is_loose else DENSITY
        thing = Thing(titles[branch[-1]] if branch else f"{name}/unnamed", shape, place @ frame, mass, not is_loose)
        level.parts.append(thing)
        for group in {name, *(titles[link] for node in own for link in node.branch)} - {thing.name}:
            level.groups.setdefault(group, []).append(thing)
    for thing in level.parts:  # a node with a mesh of its own answers to its name alone
        level.groups.pop(thing.name, None)
    return level


@lru_cache(2)
def _nodes(file: Path, saved: int) -> list[MeshNode]:
    return read_nodes(file)


def _width(nodes: Sequence[MeshNode], space: np.ndarray) -> float:
    corners = np.vstack([transform_points(space @ node.world, s.vertices) for node in nodes for s in node.surfaces])
    return float(np.ptp(corners[:, ::2], axis=0).max())


def _titles(name: str, nodes: Sequence[MeshNode]) -> dict[tuple[int, str], str]:
    """The second node of a name is `Name-2`."""
    links, titles, counts = dict.fromkeys(link for node in nodes for link in node.branch), {}, Counter[str]()
    taken = {own for _, own in links}
    for link in links:
        own = link[1]
        while counts[link[1]] and own in taken:
            own = f"{link[1]}-{counts[link[1]] + 1}"
            counts[link[1]] += own in taken
        counts[link[1]] += 1
        taken.add(own)
        titles[link] = f"{name}/{own}"
    return titles


def _matching(name: str, nodes: Sequence[MeshNode], loose: str) -> set[tuple[int, str]]:
    links, found = {link for node in nodes for link in node.branch}, set()
    for pattern in filter(None, (word.strip().removeprefix(f"{name}/") for word in loose.split(","))):
        if not (own := {link for link in links if link[1] == pattern or fnmatchcase(link[1], pattern)}):
            raise InputError("loose: " + unknown("node", pattern, sorted({own for _, own in links})))
        found |= own
    return found


def _parts(nodes: Sequence[MeshNode], freed: set[tuple[int, str]], space: np.ndarray) -> dict[Branch, list[MeshNode]]:
    """A loose node takes along all that hangs on it. So does a small one whose pieces are named after it."""
    below: dict[Branch, list[MeshNode]] = {}
    for node in nodes:
        for depth in range(len(node.branch)):
            below.setdefault(node.branch[: depth + 1], []).append(node)

    def is_one(branch: Branch) -> bool:
        pieces = {link for node in below[branch] for link in node.branch[len(branch) :]}
        is_named_so = all(own.startswith(branch[-1][1]) for _, own in pieces) and not pieces & freed
        return (branch[-1] in freed or is_named_so) and _width(below[branch], space) <= ROOM_SIZED

    whole, parts = {branch for branch in below if is_one(branch)}, dict[Branch, list[MeshNode]]()
    for node in nodes:
        tops = (node.branch[: depth + 1] for depth in range(len(node.branch)))
        parts.setdefault(next((top for top in tops if top in whole), node.branch), []).append(node)
    if large := next((branch[-1][1] for branch in parts if branch and branch[-1] in freed - {b[-1] for b in whole}), 0):
        raise InputError(f"loose: {large!r} is over {ROOM_SIZED:g} m across, which no hand could take. Leave it out.")
    return parts


def _upright_frame(matrix: np.ndarray) -> np.ndarray:
    """At a node's origin and with its heading. Its tilt and its scale go into the shape."""
    x = matrix[:3, 0]
    return rigid(rotation(np.arctan2(-x[2], x[0]) * Y * (abs(x[1]) < 0.9 * np.linalg.norm(x))), matrix[:3, 3])


def _warn_of_a_sunk_floor(name: str, nodes: Sequence[MeshNode], matrix: np.ndarray) -> None:
    """Its floor is at the height that has the most area facing up."""
    surfaces = [transformed(surface, matrix @ node.world) for node in nodes for surface in node.surfaces]
    upward = np.concatenate([face_normals(s.vertices, s.faces)[:, 1] for s in surfaces]).clip(0)
    heights = np.concatenate([s.vertices[s.faces, 1].mean(1) for s in surfaces]).round(2)
    levels, at = np.unique(heights, return_inverse=True)
    if (floor := levels[np.bincount(at, upward).argmax()]) < -_SUNK:
        log.warning(f"the floor of {name} is at y = {floor:g}, under the scene's at 0. Raise it with its position.")
