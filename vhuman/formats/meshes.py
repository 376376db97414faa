"""Reading an object's mesh from any of the formats that are known."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..geometry import mesh_loader
from ..geometry.surface import Surface, transformed
from ..geometry.transforms import X, Y, Z, rigid, unit
from ..support.errors import InputError, unknown
from ..support.files import split_fragment
from .reading import read_asset

_ASSETS = (".glb", ".gltf", ".fbx")  # these go through the readers of rigs, which decode compressed meshes
_Y_TO_Z = rigid(np.array([X, -Z, Y]))
SUFFIXES = tuple(dict.fromkeys((*mesh_loader.SUFFIXES, *_ASSETS)))


class MeshNode(NamedTuple):
    branch: tuple[tuple[int, str], ...]  # the named nodes from the top down to it: each one's number and name
    mesh: tuple[int, int]  # the same for nodes that have the same surfaces
    surfaces: list[Surface]
    world: np.ndarray  # (4, 4) takes them into the file's world


def has_nodes(path: Path) -> bool:
    return path.suffix.lower() in _ASSETS and path.is_file()


def read_mesh(path: Path) -> list[Surface]:
    """The file's triangles, each where its node puts it. Bad input raises `InputError`.

    `FILE#NAME` gives those of one node, with that node's origin and axes.
    """
    path, node = split_fragment(path)
    if path.suffix.lower() not in SUFFIXES and path.is_file():
        raise InputError(f"cannot read {path.suffix or 'such'} meshes. Convert it to {', '.join(SUFFIXES)}.", path)
    if path.suffix.lower() not in _ASSETS and node is None:
        return mesh_loader.load_surfaces(path)
    return [transformed(surface, own.world) for own in read_nodes(path, node) for surface in own.surfaces]


def read_nodes(path: Path, top: str | None = None) -> list[MeshNode]:
    """Those that have triangles. With `top`, only that node and those below it, as seen from it."""
    asset, found = read_asset(path), dict[int, MeshNode]()
    world, branches, view = asset.world_matrices(), {-1: tuple[tuple[int, str], ...]()}, np.eye(4)
    for node in asset.order:
        name = asset.names[node].strip()
        branches[node] = branches[asset.parents[node]] + ((node, name),) * bool(name)
    with np.errstate(all="ignore"):
        for part in asset.skinned_surfaces():
            node, is_rigid = part.node, part.skin is None
            mesh = asset.document["nodes"][node]["mesh"], -1 if is_rigid else node
            own = found.setdefault(node, MeshNode(branches[node], mesh, [], world[node] if is_rigid else np.eye(4)))
            own.surfaces.append(part.surface if is_rigid else part.posed(world))
        nodes = list(found.values())
        if top is not None:
            numbers = {name: number for own in nodes[::-1] for number, name in own.branch}
            if top not in numbers:
                raise InputError(unknown("node", top, sorted(numbers)), path)
            frame, nodes = world[numbers[top]], [own for own in nodes if (numbers[top], top) in own.branch]
            view = np.linalg.pinv(rigid(unit(frame[:3, :3].T).T, frame[:3, 3]))
        mesh_loader.check_surfaces([transformed(s, own.world) for own in nodes for s in own.surfaces], path)
    return [own._replace(world=view @ own.world) for own in nodes]


def read_link_mesh(path: Path) -> list[Surface]:
    """A mesh that a URDF names, in its link's axes and in metres.

    A COLLADA file's up axis is not applied: PyBullet and RViz take its coordinates as the link's, and so robots' meshes
    often say `Y_UP` though Z is up in them. An FBX is stood along the link's Z.
    """
    if path.suffix.lower() == ".dae":
        return mesh_loader.load_surfaces(path, upright=False)
    surfaces = read_mesh(path)
    return [transformed(surface, _Y_TO_Z) for surface in surfaces] if path.suffix.lower() == ".fbx" else surfaces
