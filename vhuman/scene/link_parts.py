"""Which of a link's shapes become objects of their own.

Each object has a distance field, and every motion nearby is checked against each. Furniture from public sets has links
of hundreds of scraps, so those are joined into a few objects.
"""

from __future__ import annotations

import re

import numpy as np

from ..geometry.shape import Shape
from ..geometry.surface import face_normals, merged, transformed
from ..geometry.transforms import transform_points, unit
from ..world.guides import Guide

Part = tuple[str, Shape, np.ndarray]  # its name, and its transform in the link

MOST_APART = 24  # a link with no more shapes than this keeps them all apart
_LARGEST_APART = 8  # of a link with more: its panels and shelves
_AREA_OF_DETAILS = 1.5  # m² in one object, buried faces too: its field has cells of 5 mm
_MOST_DETAILS = 12
_HANDLE = re.compile("handle|knob|grip", re.IGNORECASE)
_BULK = 0.9  # the share of a link's area that lies behind its front
_PROUD = 0.01  # metres by which a handle stands out from that front


def objects_of(parts: list[Part], guide: Guide | None) -> list[Part]:
    """The largest first. Of many, the largest few stay apart, the handle is one, and the rest are `details`."""
    if len(parts) <= MOST_APART:
        return sorted(parts, key=lambda part: -part[1].radius)
    meshes = [
        (transform_points(at, vertices), faces)
        for _, shape, at in parts
        for vertices, faces in [merged([*shape.surfaces])]
    ]
    by_size = np.argsort([-np.linalg.norm(np.ptp(vertices, axis=0)) for vertices, _ in meshes], kind="stable").tolist()
    named = [k for k in by_size[1:] if _HANDLE.search(parts[k][0])]
    handle = named or ([] if guide is None else [k for k in _standing_out(meshes, guide) if k != by_size[0]])
    others = np.array(by_size)[~np.isin(by_size, handle)].tolist()
    scraps = others[_LARGEST_APART:]
    area = sum(np.linalg.norm(face_normals(*meshes[k]), axis=1).sum() for k in scraps)
    count = min(int(area / _AREA_OF_DETAILS) + 1, _MOST_DETAILS)
    groups = [(parts[named[0]][0] if named else "handle", handle)]
    groups += [("details", scraps[k::count]) for k in range(count)]  # dealt out, so that few in one overlap
    joined = [(name, _joined([parts[k] for k in group]), np.eye(4)) for name, group in groups if group]
    return [*(parts[k] for k in others[:_LARGEST_APART]), *joined]


def _standing_out(meshes: list[tuple[np.ndarray, np.ndarray]], guide: Guide) -> list[int]:
    """The parts that reach beyond the link's front, which is the side that leads as it opens."""
    middles = np.vstack([vertices[faces].mean(1) for vertices, faces in meshes])
    areas = np.concatenate([np.linalg.norm(face_normals(*mesh), axis=1) for mesh in meshes])
    way = np.cross(guide.axis, areas @ middles / areas.sum() - guide.point) if guide.turns else guide.axis
    way = unit(way * np.sign(guide.open - guide.closed))
    front = np.quantile(middles @ way, _BULK, weights=areas, method="inverted_cdf")
    return [k for k, (vertices, _) in enumerate(meshes) if (vertices @ way).max() > front + _PROUD]


def _joined(parts: list[Part]) -> Shape:
    return Shape(tuple(transformed(surface, at) for _, shape, at in parts for surface in shape.surfaces))
