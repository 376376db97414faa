"""Reading an object's mesh from any of the formats that are known."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ..geometry import mesh_loader
from ..geometry.surface import Surface, transformed
from ..geometry.transforms import X, Y, Z, rigid
from ..support.errors import InputError
from .reading import read_asset

_ASSETS = (".glb", ".gltf", ".fbx")  # these go through the readers of rigs, which decode compressed meshes
_Y_TO_Z = rigid(np.array([X, -Z, Y]))
SUFFIXES = tuple(dict.fromkeys((*mesh_loader.SUFFIXES, *_ASSETS)))


def read_mesh(path: Path) -> list[Surface]:
    """The file's triangles, each where its node puts it. Bad input raises `InputError`."""
    if path.suffix.lower() not in SUFFIXES and path.is_file():
        raise InputError(f"cannot read {path.suffix or 'such'} meshes. Convert it to {', '.join(SUFFIXES)}.", path)
    if path.suffix.lower() not in _ASSETS:
        return mesh_loader.load_surfaces(path)
    asset = read_asset(path)
    world = asset.world_matrices()
    with np.errstate(all="ignore"):
        surfaces = [
            transformed(part.surface, world[part.node]) if part.skin is None else part.posed(world)
            for part in asset.skinned_surfaces()
        ]
    mesh_loader.check_surfaces(surfaces, path)
    return surfaces


def read_link_mesh(path: Path) -> list[Surface]:
    """A mesh that a URDF names, in its link's axes and in metres.

    A COLLADA file's up axis is not applied: PyBullet and RViz take its coordinates as the link's, and so robots' meshes
    often say `Y_UP` though Z is up in them. An FBX is stood along the link's Z.
    """
    if path.suffix.lower() == ".dae":
        return mesh_loader.load_surfaces(path, upright=False)
    surfaces = read_mesh(path)
    return [transformed(surface, _Y_TO_Z) for surface in surfaces] if path.suffix.lower() == ".fbx" else surfaces
