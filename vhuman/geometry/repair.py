"""Making a solid of any triangles: one of each, all facing out, and single sheets given a thickness.

A polygon may be concave, and in a DAE it may have holes. One that is not flat gets the triangles of least area, which
follow its creases; a quad is cut from its first corner unless that would fold it over.

Exports hold the original triangles. Contacts are worked out on a solid that is made from them:

- Flipped, doubled or unjoined faces become one of each, facing out.
- Several shells, which may overlap, become their union.
- Small or ragged holes, or a missing base, are filled.
- A single sheet whose two sides can be seen, such as a cup with no thickness, becomes a wall 0.4 mm thick.
- A shell of more than 2 m every way is a room, and empty.
- More than 40,000 faces become fewer, within 0.3 mm. A rough scan keeps most of them.

A single-sheet cup that stands upside down cannot be told from a scan with no base, and is filled.
"""

from __future__ import annotations

import numpy as np

from .surface import face_normals, vertex_normals
from .topology import Patches, distinct, openings_of, patches_of, proper, totals, welded
from .transforms import unit
from .tree import build_tree, cast

SHEET = 0.0004  # metres: the thickness that a single sheet is given
ROOM = 2.0  # a shell that is this large every way is one that people stand in
_AJAR = 0.04  # of a patch's area: a smaller opening is a flaw in a solid
_GAPING = 0.3  # and one that is larger than this is none, however ragged
_RAYS, _FEWEST_RAYS, _MOST_RAYS = 4000, 12, 400_000


def repaired(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Y is up. An open shell is a vessel if its inside can be seen, and a solid if it stands on its opening."""
    numbers, firsts = welded(vertices)
    origin = vertices[firsts].mean(0)
    faces, copies = distinct(proper(numbers[faces]))
    points, patches = vertices[firsts] - origin, patches_of(faces)
    faces, patch, count = patches.faces, patches.patch, patches.patch.max() + 1
    normals, openings = face_normals(points, faces), openings_of(points, patches.border)
    area = np.bincount(patch, np.linalg.norm(normals, axis=1)) + 1e-30
    volume = np.bincount(patch, np.einsum("fj,fj->f", points[faces[:, 0]], normals))
    volume += np.bincount(openings.patch, (openings.centres * openings.areas).sum(1), count)
    shares, gap, mouth = np.linalg.norm(openings.areas, axis=1) / area[openings.patch], np.zeros(count), np.zeros(count)
    np.maximum.at(gap, openings.patch, shares)
    np.maximum.at(mouth, openings.patch, np.where(openings.ragged & (shares < _GAPING), 0, shares))

    inward, sheet, buried = volume < 0, np.zeros(count, bool), np.zeros(count, bool)
    if (gap > _AJAR).any():
        front, back, lit = _light(points, patches, normals, area, gap > _AJAR)
        inward = np.where(gap > _AJAR, back > front, inward)  # one that is hidden stays as the file has it
        sheet = (mouth > _AJAR) & (lit > _AJAR)
        # Where two solids share a face, it is inside their union.
        buried = (gap > _GAPING) & (front + back == 0) & (np.bincount(patch, copies == copies.min()) == 0)
    if np.ptp(points, axis=0).min() > ROOM:
        low, high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
        np.minimum.at(low, patch, points[faces].min(1))
        np.maximum.at(high, patch, points[faces].max(1))
        sheet |= ((high - low).min(1) > ROOM) | (gap > _GAPING)
    solid = np.where(inward[patch, None], faces[:, ::-1], faces)[~(sheet | buried)[patch]]
    if not sheet.any():
        return compact(vertices[firsts], solid)
    skins, walls = _thickened(vertices[firsts], patches, sheet)
    return compact(np.vstack([vertices[firsts], skins]), np.vstack([solid, walls + len(firsts)]))


def compact(vertices: np.ndarray, faces: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Without the vertices that no face uses."""
    used = np.zeros(len(vertices), bool)
    used[faces] = True
    return vertices[used], (np.cumsum(used) - 1)[faces]


def _light(
    points: np.ndarray, patches: Patches, normals: np.ndarray, area: np.ndarray, asked: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The share of rays that escape from each patch's front and from its back (Takayama et al. 2014).

    Third, the lesser of the two once the mesh stands on the ground.
    """
    rng, order = np.random.default_rng(0), np.argsort(patches.patch, kind="stable")
    fewest = max(1, min(_FEWEST_RAYS, _MOST_RAYS // int(asked.sum())))
    counts = np.where(asked, np.maximum(_RAYS * area / area[asked].sum(), fewest), 0).astype(int)
    owner = np.repeat(np.arange(len(area)), counts)
    places = np.cumsum(area)[owner] - area[owner] * rng.uniform(0.001, 0.999, len(owner))
    chosen = order[np.searchsorted(np.cumsum(np.linalg.norm(normals[order], axis=1))[:-1], places)]
    spots = np.einsum("pk,pkj->pj", rng.dirichlet([2, 2, 2], len(owner)), points[patches.faces[chosen]])
    facing = unit(normals[chosen] / np.maximum(np.abs(normals[chosen]).max(1, keepdims=True), 1e-300))
    ways = unit(facing + 0.99 * unit(rng.normal(size=spots.shape)))  # by Lambert's law
    tree, low, high = build_tree(points, patches.faces), points.min(0), points.max(0)
    size, shares = (high - low).max(), []
    for side in (1, -1):
        free = np.isinf(cast(tree, spots + side * 1e-5 * size * facing, side * ways))
        fall = np.maximum(-side * ways[:, 1:2], 1e-9)
        landing = (spots + side * ways * (spots[:, 1:2] - low[1]) / fall)[:, ::2]
        grounded = ((landing > low[::2]) & (landing < high[::2])).all(1) & (spots[:, 1] > low[1] + 0.002)
        shares += [np.bincount(owner, rays, len(area)) / np.maximum(counts, 1) for rays in (free, free & ~grounded)]
    return shares[0], shares[2], np.minimum(shares[1], shares[3])


def _thickened(vertices: np.ndarray, patches: Patches, sheet: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each sheet as a closed shell of its own: a front, a back, and a wall along its border."""
    own, border = sheet[patches.patch], patches.border[sheet[patches.border[:, 2]]]
    keys, front = np.unique(patches.patch[own, None] << 32 | patches.faces[own], return_inverse=True)
    front, points, count = front.reshape(-1, 3), vertices[keys & 0xFFFFFFFF], len(keys)
    corners = points[front]
    sides = unit(np.roll(corners, -1, 1) - corners)
    angles = np.arccos(np.clip(-(sides * np.roll(sides, 1, 1)).sum(2), -1, 1))
    facing = vertex_normals(corners.reshape(-1, 3), np.arange(front.size).reshape(-1, 3))
    lift = SHEET / 2 * unit(totals(front.ravel(), facing * angles.reshape(-1, 1)))
    a, b = np.searchsorted(keys, border[:, 2:] << 32 | border[:, :2]).T
    walls = [np.column_stack([b, a, a + count]), np.column_stack([b, a + count, b + count])]
    return np.vstack([points + lift, points - lift]), np.vstack([front, front[:, ::-1] + count, *walls])
