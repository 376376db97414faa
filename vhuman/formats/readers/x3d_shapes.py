"""X3D's Shape node: its geometry and its appearance."""

from __future__ import annotations

import numpy as np

from ...geometry.polygons import triangulated
from ...geometry.primitives import primitive
from ...geometry.shape import Form
from ...geometry.surface import Material, face_normals, vertex_normals
from ...geometry.transforms import unit
from .gltf_assembly import Corners
from .x3d_fields import Document, Element, flag

MESHES = ("IndexedFaceSet", "IndexedTriangleSet", "TriangleSet", "IndexedQuadSet", "QuadSet")
SOLIDS: dict[str, Form] = {"Box": "box", "Sphere": "sphere", "Cylinder": "cylinder"}
POINTS = ("Coordinate", "CoordinateDouble")
GAMMA = 2.2  # X3D's colours are as a screen shows them


def material(x3d: Document, appearance: Element | None, geometry: Element, *, painted: bool) -> Material:
    """`painted` says that a texture or vertex colours take the place of the material's own colour."""
    node = x3d.child(appearance, "Material", "PhysicalMaterial", "UnlitMaterial")
    roughness, metallic = 1 - x3d.vector(node, "shininess", 0.2)[0], 0.0
    if node is not None and node.tag == "PhysicalMaterial":
        color = x3d.vector(node, "baseColor", 1, 1, 1)
        roughness, metallic = x3d.vector(node, "roughness", 1)[0], x3d.vector(node, "metallic", 1)[0]
    else:
        unlit = node is not None and node.tag == "UnlitMaterial"
        shown = x3d.vector(node, "emissiveColor", 1, 1, 1) if unlit else x3d.vector(node, "diffuseColor", 0.8, 0.8, 0.8)
        color = np.clip(shown, 0, 1) ** GAMMA
    red, green, blue = (1.0, 1.0, 1.0) if painted else color
    name = "plain" if node is None else node.get("DEF", "plain")
    return Material(name, (red, green, blue), roughness, metallic, None, not flag(geometry, "solid"))


def corners(x3d: Document, geometry: Element) -> Corners | None:
    """The triangles of one of `MESHES` or `SOLIDS`, or None if it has none."""
    if geometry.tag in SOLIDS:
        return _solid(x3d, geometry)
    points = x3d.numbers(x3d.child(geometry, *POINTS), "point", 3)
    if geometry.tag == "IndexedFaceSet":
        indices = x3d.integers(geometry, "coordIndex")
        ends = np.flatnonzero(np.append(indices, -1) == -1)
        starts = np.append(0, ends[:-1] + 1)
    else:
        indices = x3d.integers(geometry, "index") if geometry.tag.startswith("Indexed") else np.arange(len(points))
        size = 4 if geometry.tag.endswith("QuadSet") else 3
        starts = np.arange(len(indices) // size) * size
        ends = starts + size
    if not len(points) or not (ends - starts > 2).any():
        return None
    places = x3d.picked(geometry, points, np.where(indices == -1, 0, indices), "point")
    faces, polygons = triangulated(places, starts, ends - starts)
    at = faces[:, :: 1 if flag(geometry, "ccw") else -1].ravel()

    def attribute(name: str, values: np.ndarray) -> np.ndarray | None:
        if not len(values):
            return None
        own = x3d.integers(geometry, f"{name}Index")
        if flag(geometry, f"{name}PerVertex"):
            chosen = x3d.picked(geometry, own if len(own) else indices, at, f"{name}Index")
        else:
            chosen = (x3d.picked(geometry, own, polygons, f"{name}Index") if len(own) else polygons).repeat(3)
        return x3d.picked(geometry, values, chosen, name)

    paint = x3d.child(geometry, "Color", "ColorRGBA")
    tints = x3d.numbers(paint, "color", 4 if paint is not None and paint.tag == "ColorRGBA" else 3)[:, :3]
    normals = attribute("normal", x3d.numbers(x3d.child(geometry, "Normal"), "vector", 3))
    if normals is None:
        crease = x3d.radians * x3d.vector(geometry, "creaseAngle", 0)[0] if geometry.tag == "IndexedFaceSet" else np.pi
        normals = _shaded(points, indices[at].reshape(-1, 3), crease)
    uv = attribute("texCoord", x3d.numbers(x3d.child(geometry, "TextureCoordinate"), "point", 2))
    uv = _projected(points)[indices[at]] if uv is None else uv
    return Corners(points, indices[at], normals, uv, attribute("color", np.clip(tints, 0, 1) ** GAMMA))


def _shaded(points: np.ndarray, faces: np.ndarray, crease: float) -> np.ndarray:
    """Across an edge of some angle, each face is about half that angle off the mean."""
    smooth, flat = vertex_normals(points, faces)[faces.ravel()], unit(face_normals(points, faces)).repeat(3, 0)
    return np.where((smooth * flat).sum(1, keepdims=True) < np.cos(min(crease, np.pi) / 2), flat, smooth)


def _projected(points: np.ndarray) -> np.ndarray:
    """X3D's default texture coordinates: along the longest two sides of the bounding box."""
    size = np.ptp(points, axis=0)
    return np.asarray((points - points.min(0))[:, np.argsort(-size, kind="stable")[:2]] / max(size.max(), 1e-12))


def _solid(x3d: Document, geometry: Element) -> Corners | None:
    radius = x3d.vector(geometry, "radius", 1)[0]
    if geometry.tag == "Box":
        half = x3d.vector(geometry, "size", 2, 2, 2) / 2
    else:
        half = np.array(
            [radius, radius if geometry.tag == "Sphere" else x3d.vector(geometry, "height", 2)[0] / 2, radius]
        )
    if half.min() <= 0:
        return None
    (surface,) = primitive(SOLIDS[geometry.tag], half, Material()).surfaces
    return Corners(surface.vertices, surface.faces.ravel(), surface.normals[surface.faces.ravel()], None, None)
