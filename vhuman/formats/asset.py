"""A rig or a clip as its file has it, in the one form that every reader gives: a decoded glTF."""

from __future__ import annotations

import hashlib
import io
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.surface import Material, Surface, vertex_normals
from ..geometry.transforms import unit
from ..support.errors import InputError, log, unknown
from .accessors import fractions, stored, triangles, view_bytes
from .gltf_builder import Json
from .keyframes import REST, composed, decomposed, interpolated

_LARGEST_TEXTURE = 2048  # for pictures only: the document keeps the whole image
_textures = WeakValueDictionary[tuple[bytes, bool], np.ndarray]()  # decoded, for all the models that have that image


@dataclass(frozen=True, eq=False)
class SkinnedSurface:
    """One primitive. A vertex v stands at Σₖ weights[v, k] · world[j] · inverse_binds[j] · v, with j = joints[v, k].

    A rigid mesh follows its own node, with an inverse bind of identity.
    """

    node: int  # the one that holds the mesh
    surface: Surface  # in the file's own units
    joints: np.ndarray  # (V, k) int64 indices of nodes; k is 4 or more
    weights: np.ndarray  # (V, k), each row adding up to 1
    inverse_binds: np.ndarray  # (nodes, 4, 4), indexed by node; identity for nodes outside the skin
    skin: int | None  # its place in the document's `skins`, or None if it is rigid

    def posed(self, world: np.ndarray) -> Surface:
        """The surface in the file's world, given every node's world matrix."""
        blend = np.einsum("vk,vkij->vij", self.weights, (world @ self.inverse_binds)[:, :3][self.joints])
        vertices = np.einsum("vij,vj->vi", blend[..., :3], self.surface.vertices) + blend[..., 3]
        normals = unit(np.einsum("vij,vj->vi", blend[..., :3], self.surface.normals))
        return replace(self.surface, vertices=vertices, normals=normals)


@dataclass(frozen=True, eq=False)
class Asset:
    """A document with one plain buffer and embedded images, and no compressed, sparse or quantised accessors.

    Nodes form trees, but a child may come before its parent: see `order`. Copy the document before changing it.
    """

    document: Json
    buffer: bytes
    path: Path
    humanoid: dict[str, int] = field(default_factory=dict)  # the file's own table: H-Anim 1.0 name to node

    def accessor(self, index: int) -> np.ndarray:
        """Scalars (N,), vectors (N, k) or matrices (N, 4, 4), as float64 or int64."""
        accessor = self.document["accessors"][index]
        view = self.document["bufferViews"][accessor["bufferView"]]
        values = stored(accessor, view_bytes(view, self.buffer), view.get("byteStride", 0))
        if accessor.get("normalized"):
            return fractions(values)
        return values.astype(float if values.dtype.kind == "f" else np.int64, order="C")

    @property
    def nodes(self) -> list[Json]:
        return list(self.document.get("nodes", []))

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Each node's name, which may be empty or shared with another."""
        return tuple(str(node.get("name") or "") for node in self.nodes)

    @cached_property
    def parents(self) -> np.ndarray:
        """Each node's parent, or -1."""
        parents = np.full(len(self.nodes), -1, np.int64)
        for index, node in enumerate(self.nodes):
            parents[node.get("children", [])] = index
        return parents

    @cached_property
    def order(self) -> list[int]:
        """Every node, parents before their children."""
        return self.below(np.flatnonzero(self.parents < 0).tolist())

    def local_matrices(self) -> np.ndarray:
        """(nodes, 4, 4) in the rest pose, scale included."""
        local = composed(**self._rest)
        for index, node in enumerate(self.nodes):
            if "matrix" in node:
                local[index] = np.reshape(node["matrix"], (4, 4)).T
        return local

    def world_matrices(self, local: np.ndarray | None = None) -> np.ndarray:
        """(..., nodes, 4, 4) in the rest pose, or for local matrices such as those of `sample`."""
        world = self.local_matrices() if local is None else local.copy()
        for node in self.order:
            if self.parents[node] >= 0:
                world[..., node, :, :] = world[..., self.parents[node], :, :] @ world[..., node, :, :]
        return world

    def skinned_surfaces(self) -> list[SkinnedSurface]:
        """Every primitive of the default scene that has triangles, with morph targets at their default weights."""
        nodes, scenes = self.nodes, self.document.get("scenes")
        shown = self.below(scenes[self.document.get("scene", 0)].get("nodes", [])) if scenes else self.order
        found = []
        for node in sorted(node for node in set(shown) if "mesh" in nodes[node]):
            mesh = self.document["meshes"][nodes[node]["mesh"]]
            for primitive in mesh["primitives"]:
                if surface := self._surface(primitive, nodes[node].get("weights", mesh.get("weights", []))):
                    found.append(self._skinned(node, surface, primitive["attributes"]))
        return found

    @property
    def animation_names(self) -> tuple[str, ...]:
        """A nameless animation goes by its number."""
        return tuple(str(item.get("name") or n) for n, item in enumerate(self.document.get("animations", [])))

    def key_times(self, animation: int | str = 0) -> np.ndarray:
        """Every time at which the animation has a key, in order."""
        inputs = {sampler["input"] for sampler in self._animation(animation)["samplers"]}
        return np.unique(np.concatenate([self.accessor(index) for index in inputs]))

    def duration(self, animation: int | str = 0) -> float:
        return float(self.key_times(animation)[-1])

    def sample(self, animation: int | str, times: ArrayLike) -> np.ndarray:
        """Local matrices (F, nodes, 4, 4) at F times, in seconds. What has no channel keeps its rest pose."""
        clip, at = self._animation(animation), np.atleast_1d(np.asarray(times, float))
        parts = {path: np.tile(values, (len(at), 1, 1)) for path, values in self._rest.items()}
        moving = set()
        for channel in clip["channels"]:
            target, sampler = channel["target"], clip["samplers"][channel["sampler"]]
            if target["path"] in parts and "node" in target:
                keys, values = self.accessor(sampler["input"]), self.accessor(sampler["output"])
                mode = sampler.get("interpolation", "LINEAR")
                parts[target["path"]][:, target["node"]] = interpolated(keys, values, at, mode)
                moving.add(target["node"])
        local = np.tile(self.local_matrices(), (len(at), 1, 1, 1))
        local[:, sorted(moving)] = composed(**{path: values[:, sorted(moving)] for path, values in parts.items()})
        return local

    def _animation(self, animation: int | str) -> Json:
        names = self.animation_names
        if not names:
            raise InputError("holds no animation. Export it with one.", self.path)
        if animation not in (names if isinstance(animation, str) else range(len(names))):
            raise InputError(unknown("animation", str(animation), names), self.path)
        return dict(self.document["animations"][names.index(animation) if isinstance(animation, str) else animation])

    def below(self, roots: list[int]) -> list[int]:
        """These nodes and all that is under them, parents before their children."""
        nodes, found = self.nodes, list(roots)
        for node in found:
            found.extend(nodes[node].get("children", []))
        return found

    @cached_property
    def _rest(self) -> dict[str, np.ndarray]:
        nodes = [decomposed(np.reshape(n["matrix"], (4, 4)).T) if "matrix" in n else n for n in self.nodes]
        return {
            path: np.array([node.get(path, rest) for node in nodes], float).reshape(-1, len(rest))
            for path, rest in REST.items()
        }

    def _surface(self, primitive: Json, morphs: list[float]) -> Surface | None:
        attributes = primitive["attributes"]
        if "POSITION" not in attributes:
            return None
        vertices = self.accessor(attributes["POSITION"])
        for weight, target in zip(morphs, primitive.get("targets", []), strict=False):
            if weight and "POSITION" in target:
                vertices += weight * self.accessor(target["POSITION"])
        indices = self.accessor(primitive["indices"]) if "indices" in primitive else np.arange(len(vertices))
        faces = triangles(indices, primitive.get("mode", 4))
        if not len(faces):
            return None
        normals = self.accessor(attributes["NORMAL"]) if "NORMAL" in attributes else vertex_normals(vertices, faces)
        colors = self.accessor(attributes["COLOR_0"])[:, :3].copy() if "COLOR_0" in attributes else None
        if "material" not in primitive:
            plain = Material() if colors is None else Material(color=(1.0, 1.0, 1.0))
            return Surface(vertices, faces, normals, plain, None, colors)
        material = self._materials[primitive["material"]]
        model = self.document["materials"][primitive["material"]].get("pbrMetallicRoughness", {})
        uv = None if material.texture is None else self._uv(attributes, model["baseColorTexture"])
        if uv is None and material.texture is not None:
            material = replace(material, texture=None)
        return Surface(vertices, faces, normals, material, uv, colors)

    def _uv(self, attributes: Json, reference: Json) -> np.ndarray | None:
        change = reference.get("extensions", {}).get("KHR_texture_transform", {})
        name = f"TEXCOORD_{change.get('texCoord', reference.get('texCoord', 0))}"
        if name not in attributes:
            return None
        cosine, sine = np.cos(change.get("rotation", 0)), np.sin(change.get("rotation", 0))
        uv = self.accessor(attributes[name]) * change.get("scale", 1)
        return np.asarray(uv @ [[cosine, -sine], [sine, cosine]] + change.get("offset", 0))

    def _skinned(self, node: int, surface: Surface, attributes: Json) -> SkinnedSurface:
        count, holder = len(surface.vertices), self.document["nodes"][node]
        binds = np.tile(np.eye(4), (len(self.names), 1, 1))
        if "skin" not in holder or "JOINTS_0" not in attributes:
            return SkinnedSurface(
                node, surface, np.full((count, 4), node), np.tile(np.eye(4)[0], (count, 1)), binds, None
            )
        skin = self.document["skins"][holder["skin"]]
        if "inverseBindMatrices" in skin:
            binds[skin["joints"]] = self.accessor(skin["inverseBindMatrices"])[: len(skin["joints"])]
        sets = [name[len("JOINTS_") :] for name in sorted(attributes) if name.startswith("JOINTS_")]
        joints, weights = (np.hstack([self.accessor(attributes[k + n]) for n in sets]) for k in ("JOINTS_", "WEIGHTS_"))
        weights[weights.sum(1) <= 0, 0] = 1
        joints = np.array(skin["joints"])[np.where(weights > 0, joints, 0)]
        return SkinnedSurface(node, surface, joints, weights / weights.sum(1, keepdims=True), binds, holder["skin"])

    @cached_property
    def _materials(self) -> list[Material]:
        items = self.document.get("materials", [])
        models = [item.get("pbrMetallicRoughness", {}) for item in items]
        references = [model.get("baseColorTexture") for model in models]
        sources = [self.document["textures"][used["index"]].get("source") if used else None for used in references]
        uses = [(k, item.get("alphaMode", "OPAQUE") == "OPAQUE") for k, item in zip(sources, items, strict=True)]
        wanted = sorted({use for use in uses if use[0] is not None})
        with ThreadPoolExecutor() as pool:  # decoding images is most of the wait for a textured character
            images = dict(zip(wanted, pool.map(lambda use: self._texels(*use), wanted), strict=True))
        materials = []
        for item, model, use in zip(items, models, uses, strict=True):
            red, green, blue = map(float, model.get("baseColorFactor", (1, 1, 1))[:3])
            # A metallic map, which the pictures do not use, mostly says "not metal".
            metallic = 0.0 if "metallicRoughnessTexture" in model else float(model.get("metallicFactor", 1))
            name, roughness = str(item.get("name", "material")), float(model.get("roughnessFactor", 1))
            materials.append(
                Material(name, (red, green, blue), roughness, metallic, images.get(use), bool(item.get("doubleSided")))
            )
        return materials

    def _texels(self, source: int, is_opaque: bool) -> np.ndarray | None:
        from PIL import Image

        view = self.document["bufferViews"][self.document["images"][source]["bufferView"]]
        encoded = view_bytes(view, self.buffer)
        if (known := _textures.get(key := (hashlib.sha256(encoded).digest(), is_opaque))) is not None:
            return known
        try:
            image: Image.Image = Image.open(io.BytesIO(encoded))
            image = image.convert("RGBA" if image.has_transparency_data and not is_opaque else "RGB")
        except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
            log.warning("%s: image %d cannot be read (%s), so pictures leave it out.", self.path, source, error)
            return None
        return _textures.setdefault(key, np.array(image.reduce(-(-max(image.size) // _LARGEST_TEXTURE))))
