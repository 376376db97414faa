"""A file's nodes as they stand in the pose that its skin was made in, and the skin that each one carries."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from ..formats.asset import Asset, SkinnedSurface
from ..geometry.surface import face_normals
from ..geometry.transforms import transform_points, unit
from .rotations import rotation_part


@dataclass(frozen=True, eq=False)
class SkinVertices:
    """The skin's vertices."""

    points: np.ndarray  # (V, 3)
    normals: np.ndarray  # (V, 3)
    shares: np.ndarray  # (V,) of the whole skin's area
    owners: np.ndarray  # (V,) the node that moves each most

    def __len__(self) -> int:
        return len(self.points)

    def of(self, nodes: Sequence[int] | np.ndarray) -> SkinVertices:
        own = np.flatnonzero(np.isin(self.owners, nodes))
        return SkinVertices(self.points[own], self.normals[own], self.shares[own], self.owners[own])

    @property
    def centre(self) -> np.ndarray:
        return np.asarray(np.average(self.points, 0, self.shares))


@dataclass(frozen=True, eq=False)
class Bones:
    path: Path
    names: tuple[str, ...]
    parents: np.ndarray  # (N,) as the anatomy has them, which is nearly always as the file does
    world: np.ndarray  # (N, 4, 4)
    usable: np.ndarray  # (N,) bool: could this node be a joint?
    bound: np.ndarray  # (N,) bool: is a skinned mesh weighted to it?
    mass: np.ndarray  # (N,) the share of the skin that each node moves
    skin_vertices: SkinVertices
    hinges: Mapping[int, np.ndarray] = field(default_factory=dict)  # in a node's axes: what its child bends about
    is_from_motion: bool = False  # the pose is an estimate, with the digits as the clips hold them

    @property
    def at(self) -> np.ndarray:
        return self.world[:, :3, 3]

    @cached_property
    def children(self) -> list[list[int]]:
        """Those that lead to a usable node."""
        children: list[list[int]] = [[] for _ in self.names]
        for node in sorted({above for end in np.flatnonzero(self.usable) for above in self.lineage(int(end))}):
            if self.parents[node] >= 0:
                children[self.parents[node]].append(node)
        return children

    def lineage(self, node: int) -> list[int]:
        """From the top down to this node."""
        line = [node]
        while self.parents[line[-1]] >= 0:
            line.append(int(self.parents[line[-1]]))
        return line[::-1]

    def below(self, node: int) -> list[int]:
        """The node and all that hangs from it."""
        found = [node]
        for member in found:
            found.extend(self.children[member])
        return found

    def junction(self, *nodes: int) -> int:
        """The lowest node that all of these hang from, or -1."""
        shared = [level[0] for level in zip(*map(self.lineage, nodes), strict=False) if len(set(level)) == 1]
        return shared[-1] if shared else -1

    def between(self, top: int, bottom: int) -> list[int]:
        """The nodes under `top`, down to and with `bottom`. None if that is not under it."""
        line = self.lineage(bottom)
        return line[line.index(top) + 1 :] if top in line else []

    def distance(self, a: int, b: int) -> float:
        return float(np.linalg.norm(self.at[a] - self.at[b]))

    def label(self, node: int) -> str:
        """A name that tells the node from all others."""
        name = self.names[node]
        return name if name.strip() == name != "" and self.names.count(name) == 1 else f"#{node}"

    def placed(self, matrix: np.ndarray) -> Bones:
        """Turned, scaled evenly and moved."""
        normals = unit(self.skin_vertices.normals @ matrix[:3, :3].T)
        skin_vertices = replace(
            self.skin_vertices, points=transform_points(matrix, self.skin_vertices.points), normals=normals
        )
        return replace(self, world=matrix @ self.world, skin_vertices=skin_vertices)


def read_bones(asset: Asset, surfaces: Sequence[SkinnedSurface]) -> Bones:
    world, mass = _bind_pose(asset, surfaces), np.zeros(len(asset.names))
    bound = np.zeros(len(mass), bool)
    parts: list[tuple[np.ndarray, ...]] = [(np.zeros((0, 3)), np.zeros((0, 3)), np.zeros(0), np.zeros(0, np.int64))]
    for skin in surfaces:
        posed = skin.posed(world)
        areas = np.linalg.norm(face_normals(posed.vertices, posed.faces), axis=1)
        areas = np.bincount(posed.faces.ravel(), np.repeat(areas, 3), len(posed.vertices))
        used = np.flatnonzero(areas > 0)
        bound[skin.joints[skin.weights > 0]] |= skin.skin is not None
        owners = skin.joints[used, skin.weights[used].argmax(1)]
        parts.append((posed.vertices[used], posed.normals[used], areas[used], owners))
        mass += np.bincount(skin.joints.ravel(), (skin.weights * areas[:, None]).ravel(), len(mass))
    points, normals, areas, owners = map(np.concatenate, zip(*parts, strict=True))

    usable = np.array([not {"mesh", "camera"} & set(node) for node in asset.nodes], bool)
    usable[[joint for skin in asset.document.get("skins", []) for joint in skin["joints"]]] = True
    usable[list(asset.humanoid.values())] = True
    usable[asset.parents[asset.parents >= 0]] = True
    for node in asset.order[::-1]:  # a rigid mesh is the skin of the bone that it hangs from
        if not usable[node] and (parent := asset.parents[node]) >= 0:
            mass[parent] += mass[node]
            owners[owners == node] = parent
    total = max(areas.sum(), 1e-300)
    skin_vertices = SkinVertices(points, normals, areas / total, owners)
    return _deforming(Bones(asset.path, asset.names, asset.parents, world, usable, bound, mass / total, skin_vertices))


def _bind_pose(asset: Asset, surfaces: Sequence[SkinnedSurface]) -> np.ndarray:
    """The rest pose's lengths and scales with the bind pose's rotations: a rest pose may be any frame of a clip."""
    local, world = asset.local_matrices(), asset.world_matrices()
    wanted: dict[int, np.ndarray] = {}
    for members, used, inverse_binds in _skins(asset, surfaces):
        known = used | {node for node in members if not np.array_equal(inverse_binds[node], np.eye(4))}
        nodes = [node for node in asset.order if node in known]
        bound = rotation_part(inverse_binds[nodes]).transpose(0, 2, 1)
        spaces = rotation_part(world[nodes]) @ bound.transpose(0, 2, 1)  # where each joint has put the mesh's space
        weighted = spaces[[node in used for node in nodes]]
        if shared := [k for k, node in enumerate(nodes) if node in wanted and node in used]:
            space = wanted[nodes[shared[0]]] @ bound[shared[0]].T
        elif np.abs(weighted - weighted[0]).max() < 1e-3:
            wanted = {node: rotation_part(world[node]) for node in used} | wanted
            continue
        else:
            above = asset.parents[nodes[0]]
            armature = np.eye(3) if above < 0 else rotation_part(world[above])
            space = armature @ _squared(armature.T @ spaces[0])
        wanted = dict(zip(nodes, space @ bound, strict=True)) | wanted
    for node in asset.order:
        world[node] = local[node] if asset.parents[node] < 0 else world[asset.parents[node]] @ local[node]
        if node in wanted:
            world[node, :3, :3] = wanted[node] @ rotation_part(world[node]).T @ world[node, :3, :3]
    return world


def _skins(asset: Asset, surfaces: Sequence[SkinnedSurface]) -> Iterator[tuple[set[int], set[int], np.ndarray]]:
    """Each skin's joints, those that move a mesh, and its inverse bind matrices by node. The largest comes first."""
    skins = asset.document.get("skins", [])
    for skin in sorted((s for s in surfaces if s.skin is not None), key=lambda s: -len(np.unique(s.joints))):
        yield set(skins[skin.skin]["joints"]), set(np.unique(skin.joints).tolist()), skin.inverse_binds
    for bare in [] if surfaces else sorted(skins, key=lambda skin: -len(skin["joints"])):  # a clip with no mesh
        if "inverseBindMatrices" in bare:
            binds = np.tile(np.eye(4), (len(asset.names), 1, 1))
            binds[bare["joints"]] = asset.accessor(bare["inverseBindMatrices"])[: len(bare["joints"])]
            if used := {node for node in bare["joints"] if not np.array_equal(binds[node], np.eye(4))}:
                yield set(bare["joints"]), used, binds


def _squared(turn: np.ndarray) -> np.ndarray:
    """The nearest rotation that takes axes to axes."""
    square, left = np.zeros((3, 3)), np.abs(turn)
    for _ in range(3):
        row, column = np.unravel_index(left.argmax(), (3, 3))
        square[row, column] = np.sign(turn[row, column])
        left[row], left[:, column] = -1, -1
    return square if np.linalg.det(square) > 0 else turn


def _deforming(bones: Bones) -> Bones:
    """Rigify scatters its deforming bones among its controls. Keep only those, each under its anatomical parent."""
    deforming = {name[4:]: node for node, name in enumerate(bones.names) if name.startswith("DEF-")}
    if bones.mass[list(deforming.values())].sum() < 0.5:
        return bones
    parents, usable = bones.parents.copy(), np.zeros(len(bones.names), bool)
    usable[list(deforming.values())] = True
    for node in deforming.values():
        twins = [deforming.get(re.sub("^(ORG|DEF)-", "", bones.names[above])) for above in bones.lineage(node)[:-1]]
        for twin in twins[::-1]:
            if twin is not None and node not in replace(bones, parents=parents).lineage(twin):
                parents[node] = twin
                break
    return replace(bones, parents=parents, usable=usable)
