"""Which triangle is nearest at each sample of a picture.

Triangles are filled in homogeneous coordinates (Olano and Greer, 1997). For corners a, b, c in the camera's space
and a ray d = (x, y, 1), the weights (d·b×c, d·c×a, d·a×b) / det(a, b, c) are all positive inside the triangle.
Their sum is 1 / depth, and divided by it they are perspective-correct. So no triangle needs to be cut up.
"""

from __future__ import annotations

import math

import numpy as np

from ..geometry.transforms import transform_points
from ..geometry.vectors import Vec, add, cross, dot, row, sub, times
from ..support.jit import leaf
from .batch import Batch
from .camera import Camera

NOTHING = -1
NEAR = 0.002  # metres; anything closer to the eye is cut away
LINEAR = np.array([v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in np.arange(256) / 255])


def look(batch: Batch, camera: Camera, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """For each of (rows, columns) samples: the nearest triangle or `NOTHING`, and 1 / its depth or 0."""
    columns, rows = size
    triangles, nearness = np.full((rows, columns), NOTHING, np.int32), np.zeros((rows, columns), np.float32)
    _fill(batch, transform_points(camera.view, batch.vertices), rows / 2 / camera.slope, LINEAR, triangles, nearness)
    return triangles, nearness


@leaf
def texel(
    faces: np.ndarray,
    uv: np.ndarray,
    texels: np.ndarray,
    linear: np.ndarray,
    image: tuple[int, int, int],
    triangle: int,
    weights: Vec,
) -> tuple[float, float, float, float]:
    """The linear colour and the alpha at a point of a triangle: bilinear, and repeating."""
    first, columns, rows = image
    a, b, c = faces[triangle, 0], faces[triangle, 1], faces[triangle, 2]
    u, v = dot(weights, (uv[a, 0], uv[b, 0], uv[c, 0])), dot(weights, (uv[a, 1], uv[b, 1], uv[c, 1]))
    if not abs(u) + abs(v) < 1e9:
        u = v = 0.0
    x, y = (u - math.floor(u)) * columns + 0.5, (v - math.floor(v)) * rows + 0.5
    red = green = blue = alpha = 0.0
    for corner in range(4):
        i, j = int(x) - 1 + (corner & 1), int(y) - 1 + (corner >> 1)
        share = (1.0 - abs(x - 1 - i)) * (1.0 - abs(y - 1 - j))
        i = columns - 1 if i < 0 else 0 if i >= columns else i
        j = rows - 1 if j < 0 else 0 if j >= rows else j
        at = first + j * columns + i
        red += share * linear[texels[at, 0]]
        green += share * linear[texels[at, 1]]
        blue += share * linear[texels[at, 2]]
        alpha += share * texels[at, 3] / 255.0
    return red, green, blue, alpha


@leaf
def _narrowed(first: float, last: float, base: float, step: float) -> tuple[float, float]:
    """The part of a span in which base + step·i ≥ 0, with a little slack that closes cracks between triangles."""
    if step > 1e-14:
        return max(first, -base / step - 1e-4), last
    if step < -1e-14:
        return first, min(last, -base / step + 1e-4)
    return first, last if base > -1e-9 else -1.0


@leaf
def _fill(
    batch: Batch, points: np.ndarray, focal: float, linear: np.ndarray, triangles: np.ndarray, nearness: np.ndarray
) -> None:
    rows, columns = triangles.shape
    faces, uv, texels, images, owners = batch.faces, batch.uv, batch.texels, batch.images, batch.owners
    middle_x, middle_y = columns / 2 - 0.5, rows / 2 - 0.5
    for t in range(len(faces)):
        left, right, top, bottom = 1e18, -1e18, 1e18, -1e18
        for k in range(3):
            p, q = row(points, faces[t, k]), row(points, faces[t, k + 1 if k < 2 else 0])
            if p[2] >= NEAR:
                x, y = p[0] / p[2], p[1] / p[2]
                left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
            if (p[2] >= NEAR) != (q[2] >= NEAR):
                cut = (NEAR - p[2]) / (q[2] - p[2])
                x, y = (p[0] + cut * (q[0] - p[0])) / NEAR, (p[1] + cut * (q[1] - p[1])) / NEAR
                left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
        left, right = max(left * focal + middle_x - 1e-6, 0.0), min(right * focal + middle_x + 1e-6, columns - 1.0)
        top, bottom = max(top * focal + middle_y - 1e-6, 0.0), min(bottom * focal + middle_y + 1e-6, rows - 1.0)
        if not (left <= right and top <= bottom) or math.ceil(left) > right or math.ceil(top) > bottom:
            continue
        a, b, c = row(points, faces[t, 0]), row(points, faces[t, 1]), row(points, faces[t, 2])
        volume = dot(a, cross(b, c))
        if not abs(volume) > 1e-20:
            continue
        ea, eb, ec = times(cross(b, c), 1 / volume), times(cross(c, a), 1 / volume), times(cross(a, b), 1 / volume)
        s = owners[t]
        holes, image = images[s, 3], (images[s, 0], images[s, 1], images[s, 2])
        # In samples, each weight is step·i + rise·j + base. A row is filled between the columns where they reach zero.
        step, rise = times((ea[0], eb[0], ec[0]), 1 / focal), times((ea[1], eb[1], ec[1]), 1 / focal)
        base = sub((ea[2], eb[2], ec[2]), add(times(step, middle_x), times(rise, middle_y)))
        slope = step[0] + step[1] + step[2]
        for j in range(math.ceil(top), int(bottom) + 1):
            at = add(base, times(rise, float(j)))
            first, last = _narrowed(left, right, at[0], step[0])
            first, last = _narrowed(first, last, at[1], step[1])
            first, last = _narrowed(first, last, at[2], step[2])
            if first > last:
                continue
            for i in range(math.ceil(first), int(last) + 1):
                near = at[0] + at[1] + at[2] + slope * i
                if nearness[j, i] < near <= 1 / NEAR:
                    if holes:
                        weights = times(add(at, times(step, float(i))), 1 / near)
                        if texel(faces, uv, texels, linear, image, t, weights)[3] < 0.5:
                            continue
                    triangles[j, i], nearness[j, i] = t, near
