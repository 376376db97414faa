"""The creature that ships: a crested newt, sculpted and animated in code. Lengths are millimetres until it is done."""

from __future__ import annotations

import io
from itertools import pairwise
from pathlib import Path

import numpy as np

from ...body.human import clay, mesher
from ...formats.asset import Asset
from ...formats.gltf_builder import GltfBuilder
from ...formats.readers import gltf as reader
from ...geometry.surface import Material, Surface
from ...geometry.transforms import quaternion, rigid, rotation, unit
from ...support.cache import Arrays, cached, digest
from . import newt_clips

# The joint that a chain hangs from, and then each of its own with a place and a girth. The last only ends it.
_Chain = tuple[str, list[tuple[str, tuple[float, float, float], float]]]
_TAIL = [(f"tail{k + 1}", (0, 76 - 3 * k + 1.6 * k * k, -95 - 58 * k), 31 - 5.4 * k) for k in range(6)]
_CHAINS: list[_Chain] = [
    ("", [("body", (0, 80, -45), 39), ("chest", (0, 84, 35), 46), ("neck", (0, 96, 118), 35),
          ("head", (0, 118, 165), 36), ("", (0, 122, 238), 24)]),
    ("head", [("jaw", (0, 100, 178), 16), ("", (0, 100, 246), 10)]),
    ("body", [*_TAIL[:-1], ("", *_TAIL[-1][1:])]),
]  # fmt: skip
for _side, _x in (("l", 1), ("r", -1)):
    for _hip, _limb, _z, _knee in (("chest", "arm", 88, -12), ("body", "leg", -58, 20)):
        _places = (28 * _x, 72, _z), (80 * _x, 64, _z + _knee), (92 * _x, 14, _z + 8), (102 * _x, 8, _z + 26)
        _names = (f"{_limb}1_{_side}", f"{_limb}2_{_side}", f"{_limb}3_{_side}", "")
        _CHAINS.append((_hip, list(zip(_names, _places, (19, 14, 10.5, 8), strict=True))))
_BONES = [(a[0], np.array(a[1]), np.array(b[1]), a[2], b[2]) for _, chain in _CHAINS for a, b in pairwise(chain)]
_NAMES = [bone[0] for bone in _BONES]
_PARENTS = [a for top, chain in _CHAINS for a in (top, *(joint[0] for joint in chain[:-2]))]
_EYE, _EYE_SIZE, _LIPS = np.array([27.0, 146, 200]), 16.5, 109.0
_SKIN, _BELLY, _SPOT, _CREST = (0.02, 0.26, 0.2), (0.95, 0.42, 0.04), (0.75, 0.62, 0.08), (0.9, 0.16, 0.03)


def newt_asset() -> Asset:
    return reader.read(newt_glb(), Path("newt"))


def newt_glb() -> bytes:
    sources = (Path(str(module.__file__)) for module in (clay, mesher, newt_clips))
    return cached("newt", digest(Path(__file__), *sources), _built)["glb"].tobytes()


def _built() -> Arrays:
    gltf, places, nodes = GltfBuilder(), {name: start / 1000 for name, start, *_ in _BONES}, dict[str, int]()
    for name, parent in zip(_NAMES, _PARENTS, strict=True):
        offset = places[name] - places.get(parent, 0)
        nodes[name] = gltf.node({"name": name, "translation": offset.tolist()}, nodes.get(parent))
    binds = gltf.accessor(rigid(None, -np.array(list(places.values()))))
    skin = gltf.add("skins", {"joints": list(nodes.values()), "inverseBindMatrices": binds})
    mesh = gltf.add("meshes", {"primitives": [gltf.primitive(*part) for part in (_hide(), *_eyes())]})
    gltf.node({"name": "Newt", "mesh": mesh, "skin": skin})
    for name, (seconds, pose) in newt_clips.CLIPS.items():
        phases = np.linspace(0, 1, round(30 * seconds) + 1)
        turns, still = pose(phases), np.zeros((len(phases), 3))
        channels = [(nodes["body"], "translation", places["body"] + turns.get("shift", still) / 1000)]
        channels += [(nodes[j], "rotation", quaternion(rotation(np.radians(turns.get(j, still))))) for j in _NAMES]
        gltf.animation(name, phases * seconds, channels)
    gltf.write(file := io.BytesIO())
    return {"glb": np.frombuffer(file.getvalue(), np.uint8)}


def _crest(p: np.ndarray) -> np.ndarray:
    line = np.array([(z, y + girth) for _, (_, y, z), girth in (*_TAIL[::-1], *_CHAINS[0][1][:4])]).T
    back = np.interp(p[2], *line)
    height = (15 + 9 * np.abs(np.sin(p[2] / 12))) * clay.ramp(p[2], 170, 110) * clay.ramp(p[2], -400, -330)
    inside = np.maximum.reduce([p[1] - back - height, back - 12 - p[1], p[2] - 165, -385 - p[2]])
    return clay.trim(np.abs(p[0]) - 4.5, inside, 5)


def _shape(points: np.ndarray) -> np.ndarray:
    p = clay.folded(points)
    body = clay.fuse(clay.egg(p, (0, 120, 203), (47, 31, 60)), clay.egg(p, _EYE - (3, 2, 4), (19, 18, 19)), 12)
    for name, start, end, first, last in _BONES:
        if not name.endswith("_r") and name != "jaw":
            body = clay.fuse(body, clay.rod(p, start, end, first, last), 14 if name[-1] == "l" else 8)
        if name.endswith("3_l"):
            for turn in np.radians((-28, 8, 44, 80)):
                tip = end + 27 * np.array([np.sin(turn), -0.06, np.cos(turn)])
                toe = np.minimum(clay.rod(p, (start + end) / 2, tip, 6, 4.4), clay.rod(p, tip, tip + 0.1, 6.4, 6.4))
                body = clay.fuse(body, toe, 4)
    mouth = np.maximum(np.abs(p[1] - _lips(p)) - 2.3, 192 - p[2])
    return clay.fuse(clay.trim(body, -mouth, 3), _crest(p), 6)


def _lips(p: np.ndarray) -> np.ndarray:
    return np.asarray(_LIPS + 7 * clay.ramp(p[2], 235, 185))


def _hide() -> tuple[Surface, np.ndarray, np.ndarray]:
    vertices, faces = mesher.contour(_shape, (-150, -10, -410), (150, 185, 280), 3.6)
    vertices, normals = mesher.settle(_shape, vertices, 1.0)
    p, height = vertices.T, vertices[:, 1] - _lips(vertices.T)
    gaps = np.array([clay.rod(p, start, end, first, last) for _, start, end, first, last in _BONES])
    jaw, head, chin = _NAMES.index("jaw"), _NAMES.index("head"), clay.ramp(p[2], 160, 196)
    gaps[jaw] = np.inf
    shares = np.array([mesher.diffused(faces, (gaps.argmin(0) == k) * 1.0, 24) for k in range(len(gaps))])
    shares[jaw] = shares[head] * chin * clay.ramp(height, 1 + 12 * (1 - chin), -1 - 12 * (1 - chin))
    shares[head] -= shares[jaw]
    joints = np.argsort(-shares.T, axis=1)[:, :4]

    rng, back = np.random.default_rng(4), (normals[:, 1] > 0.1) & (np.abs(p[0]) > 9) & (p[2] < 150) & (p[1] > 45)
    spots: list[np.ndarray] = []
    for spot in rng.permutation(vertices[back])[:500]:
        spots += [spot] if all(np.linalg.norm(spot - other) > 27 for other in spots) else []
    near = np.min([clay.size(p - clay.column(spot)) - rng.uniform(4, 8) for spot in spots], axis=0)
    colors = clay.tinted(_SKIN, _SPOT, clay.ramp(near, 2, -1.5))
    colors = clay.tinted(colors, _BELLY, clay.ramp(mesher.diffused(faces, normals[:, 1], 6), -0.2, -0.55))
    colors = clay.tinted(colors, _BELLY, np.maximum(clay.ramp(p[1], 15, 9), chin * clay.ramp(height, 1, -2)))
    colors = clay.tinted(colors, _CREST, clay.ramp(_crest(p), 3, 0) * clay.ramp(gaps.min(0), 1, 9))
    inside = chin * clay.ramp(np.abs(height), 4.5, 3) * clay.ramp(np.abs(normals[:, 1]), 0.6, 0.9)
    colors = clay.tinted(colors, (0.5, 0.04, 0.06), inside)
    surface = Surface(vertices / 1000, faces, normals, Material("skin", (1.0, 1.0, 1.0), 0.4), colors=colors)
    return surface, joints, np.take_along_axis(shares.T, joints, 1)


def _eyes() -> list[tuple[Surface, np.ndarray, np.ndarray]]:
    polar, turn = np.meshgrid(np.linspace(np.pi, 0, 41), np.arange(20) * np.pi / 10, indexing="ij")
    ball = np.stack([np.sin(polar) * np.cos(turn), np.sin(polar) * np.sin(turn), np.cos(polar)], -1).reshape(-1, 3)
    colors = clay.tinted((0.95, 0.75, 0.25), (0.004, 0.004, 0.006), clay.ramp(polar.ravel(), 0.66, 0.58))
    joints, weights = np.full((len(ball), 4), _NAMES.index("head")), np.tile(np.eye(4)[0], (len(ball), 1))
    eyes, material = [], Material("eye", (1.0, 1.0, 1.0), 0.15)
    for side in (1, -1):
        normals = unit(ball @ rotation((-0.25, 0.75 * side, 0)).T)
        vertices = (_EYE * (side, 1, 1) + _EYE_SIZE * normals) / 1000
        eyes.append((Surface(vertices, mesher.tube_faces(41, 20), normals, material, colors=colors), joints, weights))
    return eyes
