"""The left hand's shape, weights and colours, in millimetres from the wrist: distal, radial and palmar."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ...geometry.transforms import rigid, transform_points
from ..hanim import DIGITS
from .clay import Loft, Profile, bump, column, egg, fuse, ramp, rod, size, tinted, within
from .mesher import diffused
from .palette import BLUSH, CREASE, NAIL, NAIL_EDGE, PALM, SKIN
from .pieces import Weights, handed_down, mixed
from .proportions import HAND, HAND_AXES, digit_axes

FINGERS = DIGITS[1:]

# The pose that the hand is sculpted in: straight digits, well apart, and the thumb midway through its swing.
SPREAD = {
    "thumb1": {"opposition": 38.0, "flexion": -10.0},
    "index1": {"spread": 8.0},
    "ring1": {"spread": -7.0},
    "pinky1": {"spread": -14.0},
}

# Distal, the ulnar and the radial edge, the back and the front.
_PALM = [
    (-20, -27, 27, -19, 19),
    (0, -28.5, 28, -18, 18),
    (20, -34, 29, -16.5, 17),
    (45, -43, 31, -14.5, 12),
    (70, -48.5, 32.5, -12, 11),
]
# The palm's three main lines, each as the axis that it runs along and its course over the other.
_LINES = [
    (1, Profile([(-48, 65), (-30, 68), (-12, 74), (2, 82), (9, 92)])),
    (1, Profile([(-33, 45), (-20, 52), (-4, 61), (14, 69), (30, 73)])),
    (0, Profile([(8, -3), (26, -5), (44, 0), (57, 10), (66, 25)])),
]


class Hand:
    """`turns` has each digit's rotation from the neutral pose into `SPREAD`, in the character's axes."""

    def __init__(self, turns: Mapping[str, np.ndarray], build: float) -> None:
        self.plump = 0.95 + 0.1 * build
        self.frames = {
            name: rigid(HAND_AXES @ turns[name] @ HAND_AXES.T @ digit_axes(name).T, HAND[name].base) for name in DIGITS
        }
        self.lofts = {name: self._finger(name) for name in FINGERS} | {"thumb": self._thumb()}
        self.palm = Loft(_PALM, (15, 30), 2.5, 0.06)
        self.pads = Loft([(-38, 68, 110, -5, 13), (20, 66, 111, -6, 13.5)], (10, 10))

    def _finger(self, name: str) -> Loft:
        first, second, third = HAND[name].lengths
        girth, last = HAND[name].girth * self.plump, first + second
        sections = [  # along, half the width, and the depths of the back and of the pad
            (0, 10.2, 10.8, 11.0),
            (0.62 * first, 9.9, 9.4, 10.6),
            (first, 9.8, 9.1, 8.8),
            (first + 0.5 * second, 9.0, 7.6, 9.0),
            (last, 8.7, 7.1, 7.5),
            (last + 0.4 * third, 8.5, 6.0, 8.2),
            (last + third - 9, 8.0, 5.5, 7.6),
        ]
        return Loft([(t, -w * girth, w * girth, -b * girth, p * girth) for t, w, b, p in sections], (11, 9), 2.25)

    def _thumb(self) -> Loft:
        first, second, third = HAND["thumb"].lengths
        girth, last = self.plump, first + second
        sections = [
            (4, 12.5, 11.0, 13.0),
            (0.55 * first, 12.5, 11.4, 14.0),
            (first, 12.2, 11.2, 12.0),
            (first + 0.55 * second, 10.4, 9.2, 10.4),
            (last, 10.7, 8.9, 8.6),
            (last + 0.4 * third, 10.3, 7.0, 9.4),
            (last + third - 11, 9.7, 6.3, 8.6),
        ]
        return Loft([(t, -w * girth, w * girth, -b * girth, p * girth) for t, w, b, p in sections], (14, 11), 2.2)

    def _point(self, name: str, along: float, aside: float = 0.0, pad: float = 0.0) -> np.ndarray:
        return transform_points(self.frames[name], (along, aside, pad))

    def _digit(self, name: str, p: np.ndarray) -> np.ndarray:
        return self.lofts[name](*within(self.frames[name], p))

    def shape(self, p: np.ndarray) -> np.ndarray:
        arch = 0.004 * (p[1] + 4) ** 2 * ramp(p[0], 5, 45) * ramp(p[0], 100, 55)
        palm = self.palm(p[0], p[1], p[2] - arch)
        palm = fuse(palm, egg(p, (38, -26, 8.5), (38, 16, 13.5), (0, 0, -16)), 12)  # hypothenar
        row = np.stack([p[0] + 0.0075 * (p[1] - 5) ** 2, p[1], p[2]])  # follows the arch of the knuckles
        pads = self.pads(row[1], row[0], row[2] - 0.0012 * (p[1] + 6) ** 2)
        fingers = bones = np.full(p.shape[1], 1e3)
        for name in FINGERS:
            base, girth = np.array(HAND[name].base), HAND[name].girth
            bones = np.minimum(bones, rod(p, (22, 0.4 * base[1], -3), base - (1, 0.03 * base[1], 3.5), 7, 8 * girth))
            fingers = np.minimum(fingers, self._digit(name, p))
        hand = fuse(fuse(fuse(palm, bones, 8), pads, 10), fingers, 6)

        knuckle = HAND["thumb"].lengths[0]
        thenar = egg(p, (34, 15, 13), (33, 19, 13.5), (0, -14, 26))
        web = rod(p, self._point("thumb", knuckle - 2, 0, 2), (72, 22, 5), 7, 8)
        web = fuse(web, rod(p, self._point("thumb", 24, 0, 3), (52, 16, 5), 9, 11), 14)
        thumb = fuse(self._digit("thumb", p), thenar, 12)
        return fuse(hand, fuse(thumb, web, 10), 13 + 7 * ramp(p[2], 5, 18))

    def _nearness(self, p: np.ndarray) -> dict[str, np.ndarray]:
        """How far each point is from each digit's axis, drawn back into the palm."""
        return {
            name: rod(p, self._point(name, -10), self._point(name, sum(HAND[name].lengths))) - 9 * HAND[name].girth
            for name in DIGITS
        }

    def weights(self, p: np.ndarray, thumb: np.ndarray) -> Weights:
        """`thumb` is each point's `thumb_share`."""
        near = self._nearness(p)
        nearest = np.min([near[name] for name in FINGERS], axis=0)
        chains, claims = {}, {}
        for name in FINGERS:
            t, _, v = within(self.frames[name], p)
            first, second, _ = HAND[name].lengths
            pad = ramp(v, -6, 8)  # the pad's side folds over a longer stretch than the knuckle's
            steps = {
                f"l_{name}1": ramp(t, -10 - 6 * pad, 11 + 9 * pad),
                f"l_{name}2": ramp(t, first - 6.5 - 2 * pad, first + 6.5 + 2 * pad),
                f"l_{name}3": ramp(t, first + second - 5 - 1.5 * pad, first + second + 5 + 1.5 * pad),
            }
            chains[name] = handed_down("l_wrist", steps)
            claims[name] = ramp(near[name] - nearest, 9 - 8.5 * ramp(t, 14, 30), 0)
        weights: Weights = {}
        total = sum(claims.values())
        for name, chain in chains.items():
            for joint, share in chain.items():
                weights[joint] = weights.get(joint, 0.0) + share * claims[name] / total

        t = within(self.frames["thumb"], p)[0]
        first, second, _ = HAND["thumb"].lengths
        steps = {
            "l_thumb2": ramp(t, first - 9, first + 11) * ramp(near["thumb"], 18, 4),
            "l_thumb3": ramp(t, first + second - 7, first + second + 7),
        }
        return mixed(weights, handed_down("l_thumb1", steps), thumb * ramp(p[0], 0, 30))

    def thumb_share(self, p: np.ndarray, faces: np.ndarray) -> np.ndarray:
        """How much each vertex of an even mesh moves with the thumb: it fades over the thumb's ball and web."""
        near = self._nearness(p)
        to_thumb = np.maximum(near["thumb"] - 4, 0)
        to_palm = np.minimum(rod(p, (0, -4, -3), (85, 17, 0), 15, 15), rod(p, (0, -12, 12), (75, -2, 10), 9, 9))
        to_palm = np.maximum(np.minimum(to_palm, np.min([near[name] for name in FINGERS], axis=0) - 3), 0)
        share = diffused(faces, ramp(to_palm / (to_palm + to_thumb + 1e-6), 0.05, 1), 24)
        share += (1 - share) * ramp(within(self.frames["thumb"], p)[0], 52, 68) * ramp(near["thumb"], 8, 4)
        return np.asarray(share * np.maximum(ramp(p[0], 98, 74), ramp(near["thumb"], 12, 4)))

    def hinges(self, p: np.ndarray) -> np.ndarray:
        """1 round the joints of the digits, where the skin needs vertices to bend with, and 0 between them."""
        found = np.zeros(p.shape[1])
        for name in DIGITS:
            for along in np.cumsum([0, *HAND[name].lengths[:2]])[int(name == "thumb") :]:
                found = np.maximum(found, ramp(size(p - column(self._point(name, along, 0, -4))), 14, 8))
        return found

    def nails(self, p: np.ndarray) -> np.ndarray:
        """Roughly the distance along the skin from the outline of the nearest nail, negative within it."""
        outline = np.full(p.shape[1], 1e3)
        for name in DIGITS:
            t, u, v = within(self.frames[name], p)
            half = 0.265 * HAND[name].lengths[2]
            width = (7.0 if name == "thumb" else 5.7 * HAND[name].girth) * self.plump
            along = np.abs(t - (sum(HAND[name].lengths) - 1.6 - half)) / half
            oval = ((along**2.8 + np.abs(u / width) ** 2.8) ** (1 / 2.8) - 1) * width
            outline = np.minimum(outline, np.maximum(oval, np.maximum(v + 1, -v - 14)))
        return outline

    def creases(self, p: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each set of flexion creases: the signed distance from it (NaN far away), and how strongly it shows."""
        near = self._nearness(p)
        level, depth = np.full(p.shape[1], np.nan), np.zeros(p.shape[1])
        for name in DIGITS:
            t, _, v = within(self.frames[name], p)
            first, second, _ = np.cumsum(HAND[name].lengths)
            for at in (first + 5, second - 0.5) if name == "thumb" else (first, second - 1):
                own = (near[name] < 5) & (near[name] <= np.min(list(near.values()), axis=0))
                own &= (np.abs(t - at) < 6) & (v > 0)
                level[own], depth[own] = t[own] - at, ramp(v[own], 1, 6)
        found = [(level, depth)]
        for axis, line in _LINES:
            run, gap = p[axis], p[1 - axis] - line(p[axis])[0]
            depth = ramp(np.minimum(run - line.start, line.end - run), 0, 12) * ramp(p[2], 5, 9) * ramp(p[2], 30, 24)
            found.append((np.where((depth > 0) & (np.abs(gap) < 8), gap, np.nan), depth))
        return found

    def colors(self, p: np.ndarray, normals: np.ndarray, nail: np.ndarray) -> np.ndarray:
        """`nail` is 1 for the vertices of the nails and 0 elsewhere."""
        near = self._nearness(p)
        colors = tinted(SKIN, PALM, ramp(normals[2], -0.1, 0.7) * ramp(p[0], -10, 20))
        for level, depth in self.creases(p):
            colors = tinted(colors, CREASE, 0.42 * depth * ramp(np.abs(np.nan_to_num(level, nan=9)), 1, 0))
        edge = np.zeros(p.shape[1])
        for name in DIGITS:
            t, _, v = within(self.frames[name], p)
            first, second, tip = np.cumsum(HAND[name].lengths)
            own = ramp(near[name], 6, 3)
            joints = bump(t, first, 6) + 0.7 * bump(t, second, 4.5) + (name != "thumb") * 0.8 * bump(t, 0, 8)
            creases = bump(t, first, 4) + bump(t, second, 3.5)
            flush = 0.3 * joints * ramp(v, -2, -7) + 0.25 * creases * ramp(v, 1, 6) + 0.35 * ramp(t, tip - 20, tip)
            colors = tinted(colors, BLUSH, own * flush)
            edge += own * ramp(t, tip - 4.5, tip - 2.5)
        colors = tinted(colors, BLUSH, 0.7 * bump(self.nails(p), 0, 1.2))
        return np.asarray(np.where(nail[:, None] > 0, tinted(NAIL, NAIL_EDGE, np.minimum(edge, 1)), colors))
