"""Reading FBX, through ufbx. A node at the top turns the file's own units and axes into metres with Y up.

ufbx runs in a process of its own, because version 0.0.5 of its Python binding frees elements that are still in use.
"""

from __future__ import annotations

import pickle
import subprocess
import sys
from pathlib import Path, PureWindowsPath
from urllib.parse import quote

import numpy as np

from ...geometry.polygons import triangulated
from ...geometry.surface import Material
from ...geometry.transforms import rigid
from ...support.errors import InputError
from ..asset import Asset
from ..gltf_builder import Json
from . import fbx_worker
from .fbx_worker import Plain
from .gltf import finished
from .gltf_assembly import Building, Corners, influences
from .sources import linked_image

_MOST_SECONDS = 120

_Look = tuple[Material, bytes | None]


def read(data: bytes, path: Path) -> Asset:
    scene, gltf = _loaded(data, path), Building(path)
    looks = [_look(material, path) for material in scene["materials"]]
    for node in scene["nodes"]:  # ufbx lists parents first
        name = node["name"] or ("RootNode" if node["parent"] is None else "")
        gltf.node({"name": name} | node["transform"], node["parent"])
    for index, node in enumerate(scene["nodes"]):
        if node["mesh"] is not None and (mesh := scene["meshes"][node["mesh"]]):
            slots = [looks[material] for material in node["materials"]] or [(Material(), None)]
            gltf.document["nodes"][index] |= _mesh(gltf, mesh, slots, index, node["name"])
    for name, channels in scene["clips"]:
        gltf.clip(name, channels)
    return finished(gltf, path)


def _loaded(data: bytes, path: Path) -> Plain:
    try:
        done = subprocess.run(
            [sys.executable, fbx_worker.__file__], input=data, capture_output=True, timeout=_MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"takes more than the limit of {_MOST_SECONDS} s to read. Export fewer takes.", path) from None
    last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    scene: Plain = {"error": last_words or "ufbx crashed"} if done.returncode else pickle.loads(done.stdout)
    if "error" in scene:
        raise InputError(f"cannot be read as FBX ({scene['error']}). Export it again, or as GLB.", path)
    return scene


def _look(material: Plain, path: Path) -> _Look:
    image = material["image"]
    if not image and material["file"]:  # the path is often one on the author's machine, so try the name alone too
        name = PureWindowsPath(material["file"]).name
        places = [material["file"], name, f"{path.stem}.fbm/{name}", f"textures/{name}"]
        image = linked_image([quote(place, "/\\ :") for place in places], path)
    red, green, blue = (1.0, 1.0, 1.0) if image else material["color"]  # in FBX a texture replaces the colour
    return Material(material["name"], (red, green, blue), material["roughness"], material["metallic"]), image


def _mesh(gltf: Building, mesh: Plain, looks: list[_Look], node: int, name: str) -> Json:
    """The `mesh` and the `skin` of a node."""
    entries, skin = {}, None
    if clusters := mesh["clusters"]:
        binds = {cluster["node"]: rigid(cluster["bind"][:, :3], cluster["bind"][:, 3]) for cluster in clusters}
        slots = {joint: slot for slot, joint in enumerate(binds)}
        vertices, weights = (np.concatenate([cluster[key] for cluster in clusters]) for key in ("vertices", "weights"))
        joints = np.concatenate([np.full(len(cluster["vertices"]), slots[cluster["node"]]) for cluster in clusters])
        skin = influences(len(mesh["points"]), vertices, joints, weights, slots.get(node, len(slots)))
        if skin[0].max() == len(slots):  # vertices with no weight stay with the mesh's own node
            binds[node] = np.eye(4)
        matrices = gltf.accessor(np.array(list(binds.values())))
        entries["skin"] = gltf.add("skins", {"joints": list(binds), "inverseBindMatrices": matrices})
    faces, polygons = triangulated(mesh["points"][mesh["indices"]], *mesh["faces"].T)
    chosen, primitives = np.minimum(mesh["slots"][polygons], len(looks) - 1), []
    for slot in np.unique(chosen):
        at = faces[chosen == slot].ravel()
        uv = None if mesh["uv"] is None else mesh["uv"][at]
        colors = None if mesh["colors"] is None else np.clip(mesh["colors"][at, :3], 0, 1) ** 2.2
        corners = Corners(mesh["points"], mesh["indices"][at], mesh["normals"][at], uv, colors)
        primitives.append(gltf.welded(corners, *looks[slot], skin))
    return entries | {"mesh": gltf.add("meshes", {"name": name, "primitives": primitives})}
