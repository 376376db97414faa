"""The pieces of the head: its skin, the hair, the brows and the eyeballs."""

from __future__ import annotations

import numpy as np

from ...geometry.surface import vertex_normals
from ...geometry.transforms import rigid, unit
from ..skeleton import Skeleton
from .clay import Profile, Shape, bump, column, folded, fuse, ramp, trim
from .clothes import Outfit, spine_weights
from .decimation import thin
from .face import EYE, EYE_RADIUS, Face
from .mesher import contour, distances, settle, slit, tube_faces
from .palette import IRIS, IRIS_RIM, PUPIL, SCLERA, SCLERA_RIM
from .pieces import Piece, mixed
from .proportions import STATURE

# The height of the hair's edge, by degrees round the head from the front.
_HAIRLINE = [(0, 60), (18, 62), (38, 61), (53, 38), (65, 22), (73, -10), (82, -10), (88, 19), (104, 18), (120, -25)]
_NAPE = [(145, -56), (180, -62)]

# Degrees from the line of sight, and the colour there.
_EYE_RINGS = [
    (0.01, PUPIL),
    (10, PUPIL),
    (11.5, IRIS_RIM),
    (15, IRIS),
    (22.5, IRIS),
    (26, IRIS_RIM),
    (28, SCLERA),
    *((angle, SCLERA) for angle in (35, 45)),
    *((angle, SCLERA_RIM) for angle in (58, 72, 88, 105, 125, 150, 179.99)),
]


def head_pieces(skeleton: Skeleton, outfit: Outfit, build: float) -> list[Piece]:
    face = Face(build)
    origin = skeleton.positions[skeleton.index["l_eyeball_joint"]] - EYE
    hair = _hair_shape(face)
    brow, eye = _brow(face), _eyeball()
    pieces = [
        _skin(face, hair, outfit, origin),
        _hair(face, hair, STATURE - origin[1]),
        brow,
        brow.mirrored(),
        eye,
        eye.mirrored(),
    ]
    return [piece.placed(rigid(position=origin)) for piece in pieces]


def _skin(face: Face, hair: Shape, outfit: Outfit, origin: np.ndarray) -> Piece:
    def stretch(p: np.ndarray) -> np.ndarray:
        """Grid cells are larger on the scalp and the neck, and behind the ears."""
        y = p[1] + 1.5 * np.maximum(p[1] - 25, 0) - 2 * np.maximum(-90 - p[1], 0)
        return np.stack([p[0], y, p[2] - 0.4 * np.maximum(-10 - p[2], 0) - 1.5 * np.maximum(-80 - p[2], 0)])

    def shape(p: np.ndarray) -> np.ndarray:
        d, low = face.shape(p), p[1] < -90
        world = p[:, low] + column(origin)
        chest = np.maximum(outfit.chest(folded(world, 10)) + 5, outfit.neckline(world) - 30)
        d[low] = fuse(d[low], chest, 16)
        return np.asarray(np.maximum(d, np.maximum(-225 - p[1], np.abs(p[0]) - 96)))

    vertices, faces = contour(lambda p: shape(stretch(p)), (-101, -141, -112), (101, 66, 52), 1.7)
    mesh = thin(shape, (stretch(vertices.T).T, faces), 13000, face.spacing, 0.2)
    for outline in face.outlines():
        mesh, _ = slit(mesh, outline(mesh[0].T))
    vertices, faces = mesh
    p, world = vertices.T, (vertices + origin).T
    weights = mixed(spine_weights(world), {"l_eyelid": 1.0 * (p[0] > 0), "r_eyelid": 1.0 * (p[0] <= 0)}, face.lids(p))
    piece = Piece("skin", vertices, faces, settle(shape, vertices, 0.6)[1], face.colors(p), weights)
    hidden = (distances(hair, vertices) < -3) | ((p[1] < -120) & (outfit.neckline(world) > 14))
    return piece.only(~hidden[faces].all(1))


def _locks(p: np.ndarray) -> np.ndarray:
    """Ridges, from 0 to 1 high, that are combed from the brow back to the nape."""
    x, y, z = p
    comb = np.arctan2(x, y + 30 - 0.27 * z)
    comb += 0.42 * bump(comb, 0, 0.9) * ramp(z, 45, -70) * ramp(z, -200, -90)  # swept to one side over the top
    wave = np.sin(17 * comb + 0.6 * np.sin(9.3 * comb + z / 45))
    return np.asarray(np.sqrt(wave**2 + 0.04) * ramp(y, -50, 40))


def _hair_shape(face: Face) -> Shape:
    line = Profile(_HAIRLINE + _NAPE)

    def shape(p: np.ndarray) -> np.ndarray:
        q = folded(p, 2)
        x, y, z = p
        inside = y - line(np.degrees(np.arctan2(q[0], z + 76)))[0]
        locks = _locks(p)
        quiff = 12 * bump(x, 6, 58) * bump(z, -8, 48) * ramp(y, 50, 80) * ramp(y, 125, 85)
        depth = 2.5 + 4.5 * ramp(y, -10, 80) + quiff + (2.8 + 0.12 * quiff) * locks
        return trim(face.cranium(q) - depth * (0.25 + 0.75 * ramp(inside, -6, 26)), -0.6 * (inside + 1.5 * locks), 3)

    return shape


def _hair(face: Face, shape: Shape, top: float) -> Piece:
    mesh = contour(shape, (-94, -74, -190), (94, 130, 48), 3.0)
    vertices, faces = thin(shape, mesh, 9600, lambda p: 22 + 80 * ramp(face.cranium(p), -2, -8), 0.5)
    normals = settle(shape, vertices, 1.0)[1]
    vertices[:, 1] += (top - vertices[:, 1].max()) * ramp(vertices[:, 1], 60, vertices[:, 1].max())
    colors = (0.5 + 0.5 * _locks(vertices.T))[:, None].repeat(3, 1)
    weights = {"skullbase": np.ones(len(vertices))}
    piece = Piece("hair", vertices, faces, normals, colors, weights)
    return piece.only(face.cranium(vertices.T)[faces].max(1) > -3)


def _brow(face: Face) -> Piece:
    """A flattened, tapering tube laid on the forehead."""
    path = Profile([(11, 16, 0.3), (14, 16.8, 2.5), (24, 18.4, 2.8), (38, 19, 2.5), (48, 16.6, 1.6), (54, 13, 0.2)])
    x = path.start + (path.end - path.start) * np.linspace(0, 1, 24) ** 1.4
    y, half = path(x)
    angle = np.linspace(0, 2 * np.pi, 10, endpoint=False)
    points = np.column_stack([x.repeat(10), (y[:, None] + half[:, None] * np.cos(angle)).ravel(), np.full(240, 20.0)])
    for _ in range(12):
        points[:, 2] -= distances(face.shape, points)
    points[:, 2] += (0.25 * half[:, None] * np.sin(angle)).ravel() + 0.25
    faces = tube_faces(24, 10)
    return Piece(
        "hair", points, faces, vertex_normals(points, faces), np.ones_like(points), {"skullbase": np.ones(240)}
    )


def _eyeball(sides: int = 28) -> Piece:
    polar = np.radians([angle for angle, _ in _EYE_RINGS]).repeat(sides)
    around = np.tile(np.linspace(0, -2 * np.pi, sides, endpoint=False), len(_EYE_RINGS))
    normals = unit(np.column_stack([np.sin(polar) * np.cos(around), np.sin(polar) * np.sin(around), np.cos(polar)]))
    colors = np.array([color for _, color in _EYE_RINGS]).repeat(sides, 0)
    faces = tube_faces(len(_EYE_RINGS), sides)
    return Piece("eyes", EYE + EYE_RADIUS * normals, faces, normals, colors, {"l_eyeball_joint": np.ones(len(polar))})
