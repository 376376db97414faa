"""What a glTF must satisfy before anything relies on it. The errors name the item, as in `nodes[3].mesh`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ...support.errors import InputError
from ..asset import Asset
from ..gltf_builder import Json
from ..keyframes import REST
from .sources import MOST_NODES

_PRIMITIVE, _MODEL = "meshes.*.primitives.*", "materials.*.pbrMetallicRoughness"
_TRANSFORM = f"{_MODEL}.baseColorTexture.extensions.KHR_texture_transform"
_SPARSE = [f"accessors.*.sparse.{part}.bufferView" for part in ("indices", "values")]
_REFERENCES = {
    "scenes": ["scene"],
    "nodes": ["scenes.*.nodes.*", "nodes.*.children.*", "skins.*.joints.*", "animations.*.channels.*.target.node"],
    "meshes": ["nodes.*.mesh"],
    "skins": ["nodes.*.skin"],
    "materials": [f"{_PRIMITIVE}.material"],
    "textures": [f"{_MODEL}.baseColorTexture.index"],
    "images": ["textures.*.source", "textures.*.extensions.*.source"],
    "buffers": ["bufferViews.*.buffer"],
    "bufferViews": ["accessors.*.bufferView", "images.*.bufferView", *_SPARSE],
    "accessors": [
        *(f"{_PRIMITIVE}.{part}" for part in ("attributes.*", "indices", "targets.*.*")),
        *(f"animations.*.samplers.*.{part}" for part in ("input", "output")),
        "skins.*.inverseBindMatrices",
    ],
}
_NUMBERS: dict[str, tuple[int, ...]] = {
    **{f"nodes.*.{path}": (len(rest),) for path, rest in REST.items()},
    **dict.fromkeys(["nodes.*.weights.*", "meshes.*.weights.*", f"{_TRANSFORM}.rotation"], ()),
    **dict.fromkeys([f"{_MODEL}.metallicFactor", f"{_MODEL}.roughnessFactor"], ()),
    **dict.fromkeys([f"{_TRANSFORM}.offset", f"{_TRANSFORM}.scale"], (2,)),
    f"{_MODEL}.baseColorFactor": (4,),
    "nodes.*.matrix": (16,),
}
_LARGEST = float(np.finfo(np.float32).max)
_WIDTHS = {"POSITION": "3", "NORMAL": "3", "TEXCOORD": "2", "COLOR": "34", "JOINTS": "4", "WEIGHTS": "4"}


def found(item: Any, pattern: str, place: str = "") -> Iterator[tuple[str, Any]]:
    """Every value at a dotted path, in which * stands for all entries, and where it is."""
    step, _, rest = pattern.partition(".")
    if not step:
        yield place.lstrip("."), item
    elif step != "*":
        if step in item.keys():  # noqa: SIM118  (anything but an object must raise)
            yield from found(item[step], rest, f"{place}.{step}")
    elif place.endswith(("attributes", "extensions", "]")):
        for key, value in item.items():
            yield from found(value, rest, f"{place}.{key}")
    else:
        for index, value in enumerate(item + []):  # noqa: RUF005  (and here, anything but a list)
            yield from found(value, rest, f"{place}[{index}]")


def check_structure(document: Json, path: Path) -> None:
    """References lead somewhere, numbers are numbers, and the nodes form trees."""
    nodes = document.get("nodes", [])
    if not 0 < len(nodes) <= MOST_NODES:
        raise InputError(f"has {len(nodes)} nodes, but 1 to {MOST_NODES} are read. Export the character alone.", path)
    for collection, patterns in _REFERENCES.items():
        count = len(document.get(collection, []))
        for place, index in (pair for pattern in patterns for pair in found(document, pattern)):
            _require(
                type(index) is int and 0 <= index < count, f"{place} is {index!r}, but there are {count} {collection}"
            )
    for pattern, shape in _NUMBERS.items():
        for place, value in found(document, pattern):
            numbers = np.array(value)
            sound = numbers.shape == shape and numbers.dtype.kind in "if" and (np.abs(numbers) < _LARGEST).all()
            _require(sound, f"{place} should be {np.prod(shape, dtype=int)} finite number(s)")
    parents: dict[int, int] = {}
    for parent, node in enumerate(nodes):
        for child in node.get("children", []):
            _require(child not in parents, f"nodes[{child}] has two parents")
            parents[child] = parent
    reached = [node for node in range(len(nodes)) if node not in parents]
    for node in reached:
        reached.extend(nodes[node].get("children", []))
    _require(len(reached) == len(nodes), "its nodes form a cycle, so that one is its own ancestor")


def check_contents(asset: Asset) -> None:
    """The arrays of an unpacked file agree with one another."""
    document = asset.document
    for place, mesh in found(document, "meshes.*"):
        _require(mesh.get("primitives"), f"{place} has no primitives")
    for place, reference in found(document, f"{_MODEL}.baseColorTexture"):
        _require("index" in reference, f"{place} has no index")
    for place, primitive in found(document, _PRIMITIVE):
        _check_primitive(asset, place, primitive)
    for place, skin in found(document, "skins.*"):
        _require(bool(skin["joints"]), f"{place} has no joints")
        if "inverseBindMatrices" in skin:
            binds = asset.accessor(skin["inverseBindMatrices"])
            sound = binds.shape[1:] == (4, 4) and len(binds) >= len(skin["joints"]) and np.isfinite(binds).all()
            _require(sound, f"{place} lacks an inverse bind matrix for some joint")
    for mesh, skin in {(node["mesh"], node["skin"]) for node in asset.nodes if "mesh" in node and "skin" in node}:
        for _, attributes in found(document["meshes"][mesh], "primitives.*.attributes"):
            for name in (name for name in attributes if name.startswith("JOINTS_")):
                used = asset.accessor(attributes[name])[asset.accessor(attributes["WEIGHTS" + name[6:]]) > 0]
                sound = used.dtype.kind == "i" and used.max(initial=0) < len(document["skins"][skin]["joints"])
                _require(sound, f"meshes[{mesh}] uses a joint that skins[{skin}] does not have")
    for place, animation in found(document, "animations.*"):
        _check_animation(asset, place, animation)


def _check_primitive(asset: Asset, place: str, primitive: Json) -> None:
    accessors, counts = asset.document.get("accessors", []), set()
    for attributes in [primitive["attributes"], *primitive.get("targets", [])]:
        for name, index in attributes.items():
            widths, kind = _WIDTHS.get(name.partition("_")[0]), accessors[index]["type"]
            _require(not widths or kind in [f"VEC{width}" for width in widths], f"{place} has {kind} for its {name}")
            counts.add(accessors[index]["count"])
    _require(len(counts) == 1, f"the attributes of {place} differ in length")
    if "indices" in primitive:
        indices = asset.accessor(primitive["indices"])
        sound = indices.ndim == 1 and indices.dtype.kind == "i" and 0 <= indices.min() <= indices.max() < min(counts)
        _require(sound, f"{place} uses a vertex that it does not have")


def _check_animation(asset: Asset, place: str, animation: Json) -> None:
    samplers, accessors = animation["samplers"], asset.document["accessors"]
    _require(bool(samplers), f"{place} is empty")
    for index in {sampler["input"] for sampler in samplers}:
        times = asset.accessor(index)
        _require(times.ndim == 1 and bool((np.diff(times) >= 0).all()), f"the times of {place} run backward")
    for channel in animation["channels"]:
        sampler, path = samplers[channel["sampler"]], channel["target"]["path"]
        _require(path in (*REST, "weights", "pointer"), f"{place} moves {path!r}, which is no property of a node")
        if path in REST:
            keys, values = accessors[sampler["input"]], accessors[sampler["output"]]
            each = {"LINEAR": 1, "STEP": 1, "CUBICSPLINE": 3}[sampler.get("interpolation", "LINEAR")]
            sound = values["count"] == each * keys["count"] and values["type"] == f"VEC{len(REST[path])}"
            _require(sound, f"a {path} of {place} does not have a value for each key")


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
