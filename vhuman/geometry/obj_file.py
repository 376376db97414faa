"""Wavefront OBJ, rewritten into the plain form that trimesh reads rightly."""

from __future__ import annotations

import io
import re
from pathlib import Path

import numpy as np

from ..support.errors import InputError
from .polygons import triangulated

_FACE = re.compile(rb"\nf +([^\n]*)")
_NOT_PLAIN = re.compile(rb"\nf (?: *[^ \n]+ +[^ \n]+ +[^ \n]+ +[^ \n]|[^\n-]*-)")  # a fourth corner, or a minus
_KINDS = (b"v", b"vt", b"vn")  # what a corner's numbers count


def plain_obj(data: bytes, path: Path) -> bytes:
    """With nothing but triangles and absolute indices, and no tabs, indents or comments at the ends of lines."""
    data = b"\n" + data.replace(b"\t", b" ").replace(b"\xc2\xa0", b" ").replace(b"\\\n", b" ") + b"\n"
    for sign, pattern, plain in ((b" #", rb" #[^\n]*", b""), (b"\n ", rb"\n +", b"\n"), (b" \n", rb" +\n", b"\n")):
        data = re.sub(pattern, plain, data) if sign in data else data
    if b"," in data and (comma := re.search(rb"\nv [^\n]*,", data)):
        line = data.count(b"\n", 0, comma.end())
        raise InputError("has a comma in a vertex. Export it with decimal points.", f"{path}:{line}")
    return _with_triangles(data) if _NOT_PLAIN.search(data) else data


def _with_triangles(data: bytes) -> bytes:
    """trimesh makes a fan of any polygon, and counts a negative index from the end of the whole file."""
    pieces = _FACE.split(data)
    between, lines = pieces[::2], pieces[1::2]
    if any(b"-" in line for line in lines):
        so_far = np.cumsum([[text.count(b"\n%s " % kind) for kind in _KINDS] for text in between], axis=0)
        lines = [_absolute(line, counts) for line, counts in zip(lines, so_far.tolist(), strict=False)]
    sizes, corners = np.array([len(line.split()) for line in lines]), b" ".join(lines).split()
    vertices = np.loadtxt(io.BytesIO(b"\n".join(re.findall(rb"\nv ([^\n]*)", data))), usecols=(0, 1, 2), ndmin=2)
    indices = np.array([int(corner.partition(b"/")[0]) for corner in corners]) - 1
    if len(wrong := indices[indices >= len(vertices)]):
        raise ValueError(f"a face uses vertex {wrong[0] + 1} of {len(vertices)}")
    faces, polygons = triangulated(vertices[np.maximum(indices, 0)], np.cumsum(sizes) - sizes, sizes)
    written = [
        b"\nf %s %s %s" % (corners[a], corners[b], corners[c]) for a, b, c in zip(*faces.T.tolist(), strict=True)
    ]
    places = np.searchsorted(polygons, np.arange(len(between)))
    return b"".join(np.insert(np.array(written, object), places, np.array(between, object)))


def _absolute(line: bytes, counts: list[int]) -> bytes:
    """A face's corners, given how many there are of each of `_KINDS` above it."""

    def index(number: bytes, count: int) -> bytes:
        if number.startswith(b"-") and -int(number) > count:
            raise ValueError(f"a face counts back by {-int(number)}, but only {count} are above it")
        return b"%d" % (count + 1 + int(number)) if number.startswith(b"-") else number

    return b" ".join(b"/".join(map(index, corner.split(b"/"), counts)) for corner in line.split())
