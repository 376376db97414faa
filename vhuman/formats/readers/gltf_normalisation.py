"""Rewriting a glTF so that any player can read it: one buffer, plain arrays, and PNG or JPEG images.

Accessors keep their indices, and so does everything else that an extension might refer to, but buffer views.
"""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ...geometry.transforms import unit
from ...support.errors import InputError
from ..accessors import COMPONENTS, SHAPES, fractions, stored, view_bytes
from ..gltf_builder import INDICES, VERTICES, GltfBuilder, Json
from .gltf_checks import found
from .sources import MOST_BYTES, embedded_image, linked, linked_image

_DRACO, _WEBP = "KHR_draco_mesh_compression", "EXT_texture_webp"
_MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_UNDONE = (_DRACO, _WEBP, *_MESHOPT, "KHR_mesh_quantization")
# One white texel stands in for an image that is absent, so that materials need no change.
_BLANK = b"GIF87a\1\0\1\0\x80\0\0\xff\xff\xff\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;"


def unpack(document: Json, binary: bytes, path: Path) -> GltfBuilder:
    """Change the document in place, and return a builder that holds it and its new buffer."""
    source, roles = _Source(document, binary, path), _roles(document)
    accessors, primitives = (
        document.pop("accessors", []),
        [item for _, item in found(document, "meshes.*.primitives.*")],
    )
    given = {index: values for primitive in primitives for index, values in source.draco(primitive).items()}
    arrays = [
        _plain(given[index] if index in given else source.values(accessor), accessor, roles.get(index, ""), index)
        for index, accessor in enumerate(accessors)
    ]
    for primitive in primitives:
        _balance(primitive["attributes"], arrays)
    gltf = GltfBuilder(document)
    for index, (accessor, values) in enumerate(zip(accessors, arrays, strict=True)):
        role = roles.get(index, "")
        target = INDICES if role == "indices" else VERTICES if role != role.lower() else None
        gltf.accessor(values, target, bounds=role in ("POSITION", "moved POSITION", "times"))
        document["accessors"][index] |= {key: accessor[key] for key in ("name", "extras") if key in accessor}
    for image in document.get("images", []):
        data = linked_image([image.pop("uri")], path) if "uri" in image else bytes(source.view(image["bufferView"]))
        source.spend(len(data or b""))
        image |= embedded_image(gltf, data or _BLANK, path) or embedded_image(gltf, _BLANK, path)
    for texture in document.get("textures", []):
        texture |= _taken(texture, _WEBP)
    for listing in ("extensionsUsed", "extensionsRequired"):
        document[listing] = [name for name in document.get(listing, []) if name not in _UNDONE]
    _drop_empty_lists(document)
    return gltf


class _Source:
    """The buffers and views that came with the file, which are taken out of its document."""

    def __init__(self, document: Json, binary: bytes, path: Path) -> None:
        self._buffers, self._views = document.pop("buffers", []), document.pop("bufferViews", [])
        self._binary, self._path, self._spent = binary, path, 0
        self._loaded: dict[int, bytes] = {}
        self._unpacked: dict[int, bytes] = {}

    def spend(self, size: int) -> None:
        """Count bytes before they are allocated: a small file can promise any amount."""
        self._spent += abs(size)
        if self._spent > MOST_BYTES:
            raise InputError(f"unpacks to more than the limit, {MOST_BYTES // 10**6} MB. Simplify it.", self._path)

    def view(self, index: int) -> bytes | memoryview:
        view = self._views[index]
        packing = next((item for name, item in view.get("extensions", {}).items() if name in _MESHOPT), None)
        if packing is None:
            return view_bytes(view, self._buffer(view["buffer"]))
        if index not in self._unpacked:
            from .meshopt import unpacked

            count, stride = int(packing["count"]), int(packing["byteStride"])
            self.spend(count * max(stride, 4))
            data = view_bytes(packing, self._buffer(packing["buffer"]))
            self._unpacked[index] = unpacked(data, count, stride, packing["mode"], packing.get("filter", "NONE"))
        return self._unpacked[index]

    def values(self, accessor: Json) -> np.ndarray:
        shape = (int(accessor["count"]), *SHAPES[accessor["type"]])
        self.spend(shape[0] * 4 * int(np.prod(shape[1:])))
        if "bufferView" in accessor:
            index = accessor["bufferView"]
            values = stored(accessor, self.view(index), self._views[index].get("byteStride", 0))
        else:
            values = np.zeros(shape, COMPONENTS[accessor["componentType"]])
        if sparse := accessor.get("sparse"):
            where = {"type": "SCALAR", "count": sparse["count"]} | sparse["indices"]
            what = accessor | {"count": sparse["count"], "byteOffset": 0} | sparse["values"]
            values = values.copy()
            values[stored(where, self.view(where["bufferView"]))] = stored(what, self.view(what["bufferView"]))
        return values

    def draco(self, primitive: Json) -> dict[int, np.ndarray]:
        """The arrays that a primitive keeps in Draco's form, by accessor."""
        packing = _taken(primitive, _DRACO)
        if not packing:
            return {}
        import DracoPy

        try:
            mesh = DracoPy.decode(bytes(self.view(packing["bufferView"])))
        except DracoPy.FileTypeException:
            raise ValueError("its Draco data cannot be unpacked") from None
        arrays = {
            primitive["attributes"][name]: np.asarray(mesh.get_attribute_by_unique_id(identifier)["data"])
            for name, identifier in packing["attributes"].items()
        }
        if "indices" in primitive:
            arrays[primitive["indices"]], primitive["mode"] = np.asarray(mesh.faces, np.uint32), 4
        self.spend(sum(values.nbytes for values in arrays.values()))
        return arrays

    def _buffer(self, index: int) -> bytes:
        if index not in self._loaded:
            address = self._buffers[index].get("uri")
            self._loaded[index] = self._binary if address is None else linked(address, self._path)
        return self._loaded[index]


def _roles(document: Json) -> dict[int, str]:
    """What each accessor is for. Those of vertices have capitals."""
    roles = {index: "times" for _, index in found(document, "animations.*.samplers.*.input")}
    for _, primitive in found(document, "meshes.*.primitives.*"):
        roles |= {index: f"moved {name}" for target in primitive.get("targets", []) for name, index in target.items()}
        roles |= {index: name.split("_")[0] or "CUSTOM" for name, index in primitive["attributes"].items()}
        if "indices" in primitive:
            roles[primitive["indices"]] = "indices"
    for animation in document.get("animations", []):
        for channel in animation["channels"]:
            sampler = animation["samplers"][channel["sampler"]]
            if channel["target"]["path"] == "rotation" and sampler.get("interpolation") != "CUBICSPLINE":
                roles[sampler["output"]] = "rotation"
    return roles


def _plain(values: np.ndarray, accessor: Json, role: str, index: int) -> np.ndarray:
    values = values.reshape(-1, *SHAPES[accessor["type"]])
    if role == "indices":
        return values
    if role == "JOINTS":
        return values.astype(np.uint8 if values.itemsize == 1 else np.uint16)
    values = (fractions(values) if accessor.get("normalized") and values.dtype.kind != "f" else values).astype("<f4")
    if role in ("NORMAL", "TANGENT", "TEXCOORD"):  # exporters leave NaN on faces that have no area
        values[~np.isfinite(values)] = 0
    if not np.isfinite(values).all():
        raise ValueError(f"accessors[{index}] holds {role + ' ' if role else ''}values that are not finite numbers")
    if role in ("NORMAL", "TANGENT", "rotation"):
        directions = values[:, : 4 if role == "rotation" else 3]
        squares = np.einsum("vk,vk->v", directions, directions)
        directions[squares < 1e-12, -1] = 1
        wrong = np.abs(squares - 1) > 1e-5
        directions[wrong] = unit(directions[wrong])
    if role == "TANGENT":
        values[:, 3] = np.where(values[:, 3] < 0, -1, 1)
    return values


def _balance(attributes: Json, arrays: list[np.ndarray]) -> None:
    """Make each vertex's weights add up to 1, which quantised ones rarely do."""
    sets = [arrays[index] for name, index in attributes.items() if name.startswith("WEIGHTS_")]
    if sets:
        total = sum(np.maximum(weights, 0, out=weights) @ np.ones(4) for weights in sets)
        sets[0][total == 0, 0] = 1
        for weights in sets:
            weights /= np.where(total == 0, 1, total)[:, None]


def _taken(item: Json, extension: str) -> Json:
    """Remove an extension from an item, and return it."""
    taken = item.get("extensions", {}).pop(extension, {})
    if item.get("extensions") == {}:
        del item["extensions"]
    return dict(taken)


def _drop_empty_lists(document: Json) -> None:
    """glTF forbids them, but exporters write them."""
    for item in [document, *document["nodes"], *(item for _, item in found(document, "meshes.*.primitives.*"))]:
        for key in [key for key, value in item.items() if value == []]:
            del item[key]
