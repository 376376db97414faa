"""The T-shirt, the trousers and the shoes, which are also the shape of the trunk and the legs."""

from __future__ import annotations

import numpy as np

from ...geometry.transforms import rigid
from ..skeleton import Skeleton
from .arm import arm_weights
from .clay import Loft, Shape, bump, egg, folded, fuse, ramp, rod, tinted, trim, within
from .decimation import thin
from .mesher import contour, diffused, distances, settle, slit, tube_faces
from .palette import LEATHER, RIBBING, SOLE, WHITE
from .pieces import Piece, Weights, handed_down, mixed, opposite

HEM, SLEEVE, CUFF = 915.0, 160.0, 78.0  # the shirt's height, the sleeve's length, and the trousers' height

# Height, half the width, the back and the front; then what the heaviest build adds to the width and the front.
_TRUNK = [
    (880, 178, -129, 106, 24, 26),
    (950, 173, -125, 106, 25, 38),
    (1040, 155, -101, 106, 27, 56),
    (1120, 148, -95, 108, 25, 52),
    (1210, 155, -108, 116, 21, 36),
    (1300, 168, -122, 119, 18, 22),
    (1370, 172, -120, 96, 15, 15),
]
# Height, the inner and the outer side from the leg's axis, the back and the front.
_LEG = [
    (40, -49, 50, -68, 54),
    (150, -49, 50, -67, 47),
    (260, -54, 56, -75, 47),
    (380, -60, 64, -84, 53),
    (470, -60, 61, -70, 62),
    (520, -62, 63, -66, 68),
    (620, -72, 73, -75, 78),
    (740, -86, 83, -90, 88),
    (840, -90, 85, -98, 88),
    (915, -80, 77, -96, 84),
]
# From the ankle forward: the inner and the outer side, then the bottom and the top.
_SHOE = [
    (-35, -36, 36, -65, 92),
    (20, -39, 40, -70, 100),
    (70, -44, 46, -52, 82),
    (120, -49, 51, -40, 62),
    (155, -47, 46, -35, 53),
]


def _bulk(build: float) -> float:
    """-0.55 for the slightest build, 0 for the middle one and 1 for the heaviest."""
    return float(np.interp(build, (0, 0.5, 1), (-0.55, 0, 1)))


def _both(weights: Weights, x: np.ndarray, width: np.ndarray | float) -> Weights:
    """Weights that were worked out on the left, given to whichever side each point is on."""
    return mixed({opposite(name): share for name, share in weights.items()}, weights, ramp(x, -width, width))


def _even(spacing: float) -> Shape:
    return lambda p: np.full(p.shape[1], spacing)


def spine_weights(p: np.ndarray) -> Weights:
    y = p[1]
    neck = y + 0.45 * p[2]  # the neck's joints slope down toward the throat
    steps = {
        "vl5": ramp(y, 950, 1060),
        "vl1": ramp(y, 1060, 1200),
        "vt6": ramp(y, 1200, 1350),
        "vc7": ramp(neck, 1470, 1530) * ramp(np.abs(p[0]) - np.maximum(y - 1490, 0), 100, 55),
        "skullbase": ramp(y + 0.62 * p[2], 1525, 1572),
    }
    return handed_down("sacroiliac", steps)


class Outfit:
    """The clothes of a figure whose joints stand at `frames`."""

    def __init__(self, skeleton: Skeleton, frames: np.ndarray, build: float) -> None:
        self.proxy_spheres = proxy_spheres = _bulk(build)
        self.shoulder = frames[skeleton.index["l_shoulder"]]
        self.hip = frames[skeleton.index["l_hip"]] @ rigid(position=(0, -915, 0))
        rows = [
            (y, -w - proxy_spheres * dw, w + proxy_spheres * dw, b - 12 * proxy_spheres, f + proxy_spheres * df)
            for y, w, b, f, dw, df in _TRUNK
        ]
        rows += [
            (
                1430,
                -145 - 14 * proxy_spheres,
                145 + 14 * proxy_spheres,
                -104 - 10 * proxy_spheres,
                52 + 10 * proxy_spheres,
            )
        ]
        self.trunk = Loft(rows, (60, 42), 2.4, 0.05)
        self.leg = Loft(np.array(_LEG) * [1, *[1 + 0.14 * proxy_spheres] * 4], (30, 70), 2.1, 0.025)
        sleeve = [(16, -44, 45, -54, 54), (80, -47, 50, -57, 57), (SLEEVE + 20, -46, 47, -52, 54)]
        self.sleeve = Loft(np.array(sleeve) * [1, *[0.87 + 0.26 * build] * 4], (52, 20), ease=0.06)

    def chest(self, q: np.ndarray) -> np.ndarray:
        """The shirt without its sleeves, for folded points."""
        slope = rod(q, (15, 1463, -32), self.shoulder[:3, 3] + (-16, 6, -2), 48, 37)
        return fuse(self.trunk(q[1], q[0], q[2]), slope, 44)

    def neckline(self, p: np.ndarray) -> np.ndarray:
        """Negative in the opening for the neck."""
        return egg(p, (0, 1522, -12), (65 + 6 * self.proxy_spheres, 84, 77 + 7 * self.proxy_spheres), (-8, 0, 0))

    def _shirt(self, p: np.ndarray) -> np.ndarray:
        q = folded(p, 10)
        u, down, v = within(self.shoulder, q)
        x, y, z = p
        drape = np.sin((y - 0.9 * q[0] + 0.25 * x) / 15 + np.sin(x / 47)) * bump(y, 1030, 75) * ramp(q[0], 30, 140)
        drape += 0.7 * np.sin(x / 21 + z / 40 + 2 * np.sin(x / 57)) * ramp(y, 1060, 900)
        return fuse(
            self.chest(q) + 1.3 * drape,
            self.sleeve(-down, u, v),
            14 + 44 * ramp(y, 1280, 1380) - 26 * ramp(y, 1400, 1450),
        )

    def _cloth(self, p: np.ndarray) -> np.ndarray:
        """How far within the shirt's three kinds of edge a point is."""
        q = folded(p)
        u, down, v = within(self.shoulder, q)
        on_sleeve = self.sleeve(-down, u, v) < self.trunk(q[1], q[0], q[2])
        return np.asarray(np.minimum(np.where(on_sleeve, SLEEVE + down, p[1] - HEM), self.neckline(p)))

    def _shirt_weights(self, p: np.ndarray, faces: np.ndarray) -> Weights:
        q = folded(p)
        u, down, v = within(self.shoulder, q)
        collar = ramp(q[0], 65, 160) * ramp(q[1], 1230, 1410)
        weights = mixed(self._hip_weights(q), {"l_sternoclavicular": np.ones(len(u))}, collar)
        side = self.sleeve(np.maximum(-down, 40), u, v) - self.trunk(q[1], q[0], q[2])
        band = 30 + 70 * ramp(q[1], 1270, 1400)
        arm = ramp(side, band, -band) * ramp(-down, -75, 55) * ramp(q[1], 1190, 1250)
        arm = np.maximum(arm, ramp(-down, 90, 150) * ramp(side, 4, -4) * (q[1] > 1190))
        arm = diffused(faces, arm, 8) * ramp(self.neckline(p), 10, 60)
        return _both(mixed(weights, arm_weights(-down), arm), p[0], 20.0)

    def _hip_weights(self, q: np.ndarray) -> Weights:
        y = within(self.hip, q)[1]
        leg = handed_down("l_hip", {"l_knee": ramp(y, 545, 450), "l_ankle": 0.6 * ramp(y, 150, 70)})
        return mixed(spine_weights(q), leg, ramp(q[1] - 0.3 * np.minimum(q[0], 130), 945, 790))

    def shirt(self) -> Piece:
        mesh = thin(self._shirt, contour(self._shirt, (-400, 810, -165), (400, 1530, 190), 10), 9000, _even(36), 0.8)
        for inset in (15, 14, 0):
            mesh, kept = slit(mesh, self._cloth(mesh[0].T) - inset)
        vertices, faces = mesh
        colors = tinted(WHITE, RIBBING, 1.0 * (self._cloth(vertices.T) < 14.5))
        normals = settle(self._shirt, vertices, 3)[1]
        return (
            Piece("shirt", vertices, faces, normals, colors, self._shirt_weights(vertices.T, faces))
            .only(kept)
            .hemmed(14)
        )

    def _trousers(self, p: np.ndarray) -> np.ndarray:
        q = folded(p, 2)
        u, y, v = within(self.hip, q)
        creases = np.sin((y + 0.5 * v + 14 * np.sin(u / 25)) / 10) * bump(y, 150, 60)
        creases += np.sin((y + 0.4 * u) / 11) * bump(y, 490, 50) * ramp(v, 40, -40)
        proxy_spheres = self.proxy_spheres
        pelvis = egg(p, (0, 920, -2 + 6 * proxy_spheres), (150 + 18 * proxy_spheres, 118, 98 + 18 * proxy_spheres))
        seat = egg(
            folded(p, 24), (60, 885, -42 - 8 * proxy_spheres), (86 + 10 * proxy_spheres, 100, 78 + 4 * proxy_spheres)
        )
        trousers = fuse(self.leg(y, u, v) + 1.3 * creases, fuse(pelvis, seat, 25), 34)
        tucked = self.trunk(np.maximum(q[1], HEM), q[0], q[2]) + 7 - 0.4 * np.maximum(HEM - 10 - q[1], 0)
        return trim(trim(trousers, tucked + 0.1 * np.maximum(q[1] - HEM, 0), 10), q[1] - HEM - 55, 20)

    def trousers(self) -> Piece:
        mesh = contour(self._trousers, (-270, -10, -160), (270, 1000, 160), 10)
        mesh = thin(self._trousers, mesh, 6400, _even(40), 0.8)
        _, y, v = within(self.hip, folded(mesh[0].T))
        (vertices, faces), kept = slit(mesh, y - CUFF - 0.2 * v)
        p = vertices.T
        weights = _both(self._hip_weights(folded(p)), p[0], 2 + 40 * ramp(p[1], 770, 860))
        normals = settle(self._trousers, vertices, 3)[1]
        return Piece("trousers", vertices, faces, normals, np.ones_like(vertices), weights).only(kept).hemmed(20)

    def shoe(self) -> Piece:
        last = Loft(_SHOE, (42, 52), 2.4, 0.04)

        def shape(p: np.ndarray) -> np.ndarray:
            upper = fuse(last(p[2], p[0], np.maximum(p[1], 14)), rod(p, (0, 60, -12), (0, 125, -10), 35, 33), 18)
            return trim(upper - 2.5 * ramp(p[1], 34, 18), 9 * ramp(p[2], 130, 230) - p[1], 9)

        mesh = thin(shape, contour(shape, (-66, -12, -92), (66, 170, 222), 4.5), 2000, _even(40), 0.6)
        for height in (24, 25):
            mesh, _ = slit(mesh, mesh[0][:, 1] - height)
        vertices, faces = mesh
        normals = settle(shape, vertices, 2.5)[1]
        vertices[:, 1] = np.where(vertices[:, 1] < 0.2, 0, vertices[:, 1])
        colors = tinted(LEATHER, SOLE, 1.0 * (vertices[:, 1] < 24.5))

        # Each lace is a thin tube, laid over the instep.
        around = np.linspace(0, 2 * np.pi, 6, endpoint=False)
        for z in (58, 74, 90, 106):
            path = np.column_stack([np.linspace(-20, 20, 7), np.full(7, 90.0), np.full(7, z)])
            for _ in range(10):
                path[:, 1] -= distances(shape, path)
            path[[0, -1], 1] -= 4
            outward = np.tile(np.column_stack([0 * around, np.cos(around), np.sin(around)]), (7, 1))
            faces = np.r_[faces, tube_faces(7, 6) + len(vertices)]
            vertices = np.r_[vertices, path.repeat(6, 0) + 3.2 * outward]
            normals, colors = np.r_[normals, outward], np.r_[colors, np.tile(SOLE, (42, 1))]
        steps = {"l_ankle": 1 - 0.9 * ramp(vertices[:, 1], 90, 150), "l_metatarsal": ramp(vertices[:, 2], 100, 145)}
        return Piece("shoes", vertices, faces, normals, colors, handed_down("l_knee", steps)).placed(self.hip)
