"""Copying what is needed of one glTF into another that is being built."""

from __future__ import annotations

from copy import deepcopy
from typing import Any

from .gltf_builder import GltfBuilder, Json

# Extensions that say how something looks, and refer to nothing but textures.
_LOOKS = ("KHR_materials_", "KHR_texture_", "EXT_texture_")
_UNSUPPORTED = ("KHR_materials_variants",)


class Copier:
    """Each item is copied once, with all that it refers to, when it is first asked for."""

    def __init__(self, gltf: GltfBuilder, document: Json, buffer: bytes) -> None:
        self.gltf, self.document, self.buffer = gltf, document, buffer
        self._copied: dict[tuple[str, int], int] = {}

    def copy(self, collection: str, index: int) -> int:
        """The new index of an item of `meshes`, `materials`, `accessors` or the like."""
        if (collection, index) not in self._copied:
            item = deepcopy(self.document[collection][index])
            if collection == "bufferViews":
                start = item.get("byteOffset", 0)
                new = self.gltf.view(self.buffer[start : start + item["byteLength"]], item.get("target"))
                self.gltf.document[collection][new] |= {k: item[k] for k in ("byteStride",) if k in item}
            else:
                new = self.gltf.add(collection, self.relinked(item))
            self._copied[collection, index] = new
        return self._copied[collection, index]

    def relinked(self, item: Any, name: str = "") -> Any:
        """Part of the document, with its references copied, and without extensions that would point nowhere."""
        if isinstance(item, list):
            return [self.relinked(member, name) for member in item]
        if not isinstance(item, dict) or name == "extras":
            return item
        if name in ("attributes", "targets"):
            return {key: self.copy("accessors", index) for key, index in item.items()}
        if name == "extensions":
            item = {key: value for key, value in item.items() if key.startswith(_LOOKS) and key not in _UNSUPPORTED}
            for listing in ("extensionsUsed", "extensionsRequired"):
                needed = [key for key in item if listing == "extensionsUsed" or key in self.document.get(listing, [])]
                if needed:
                    self.gltf.document[listing] = sorted({*self.gltf.document.get(listing, []), *needed})
        links = {"bufferView": "bufferViews", "material": "materials", "sampler": "samplers", "source": "images"}
        links |= {"indices": "accessors", "inverseBindMatrices": "accessors"}
        links |= {"index": "textures"} if name.endswith("Texture") else {}
        copied = {k: self.copy(links[k], v) if k in links else self.relinked(v, k) for k, v in item.items()}
        return {key: value for key, value in copied.items() if key != "extensions" or value}
