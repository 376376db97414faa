"""Writes the models of the shipped objects: python objects/make_models.py"""

from pathlib import Path

import numpy as np
import trimesh
from scipy.interpolate import PchipInterpolator

WOOD, STEEL, BLACK = (0.55, 0.33, 0.14), (0.55, 0.57, 0.6), (0.03, 0.03, 0.035)


def lathe(outline: list[tuple[float, float]], steps: int = 3) -> trimesh.Trimesh:
    """Turn a smoothed outline of (radius, height), in millimetres, about Y."""
    along = np.arange(len(outline))
    points = PchipInterpolator(along, outline)(np.linspace(0, along[-1], steps * along[-1] + 1))
    mesh = trimesh.creation.revolve(points / 1000, sections=40)
    return mesh.apply_transform(trimesh.transformations.rotation_matrix(-np.pi / 2, [1, 0, 0]))


def handle() -> trimesh.Trimesh:
    """Half a ring, with its ends in the mug's wall."""
    around, across = np.meshgrid(np.linspace(-np.pi / 2, np.pi / 2, 21), np.linspace(0, 2 * np.pi, 13), indexing="ij")
    thick = 4.5 * np.cos(across)
    x, y = 37.5 + (29 + thick) * np.cos(around) ** 0.75, 51 + (28 + thick) * np.sin(around)
    vertices = np.stack([x, y, 7 * np.sin(across)], -1).reshape(-1, 3) / 1000
    corner = (13 * np.arange(20)[:, None] + np.arange(12)).ravel()
    faces = np.vstack([np.c_[corner, corner + 13, corner + 14], np.c_[corner, corner + 14, corner + 1]])
    return trimesh.Trimesh(vertices, faces)


def block(size: tuple[float, float, float], middle: tuple[float, float, float]) -> trimesh.Trimesh:
    return trimesh.creation.box(np.divide(size, 1000)).apply_translation(np.divide(middle, 1000))


def loft(sections: list[tuple[float, ...]], dish: float = 0.0) -> trimesh.Trimesh:
    """A solid that lies along Z, through ellipses: each one's z, width, thickness, x and y in millimetres.

    `dish` bends the wide ones up at their sides, by that many millimetres at 20 from the middle.
    """
    along = np.arange(len(sections))
    z, width, thickness, x, y = PchipInterpolator(along, sections)(np.linspace(0, along[-1], 4 * along[-1] + 1)).T[
        ..., None
    ]
    around = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    aside = width / 2 * np.cos(around)
    rings = np.stack([x + aside, y + thickness / 2 * np.sin(around) + dish * (aside / 20) ** 2, z + 0 * aside], -1)
    corner = np.arange(20 * (len(rings) - 1))
    beside, last = corner - corner % 20 + (corner + 1) % 20, 20 * (len(rings) - 1)
    fan = np.column_stack([np.zeros(18, int), np.arange(1, 19), np.arange(2, 20)])
    walls = [np.c_[corner, beside, beside + 20], np.c_[corner, beside + 20, corner + 20]]
    return trimesh.Trimesh(rings.reshape(-1, 3) / 1000, np.vstack([*walls, fan[:, ::-1], fan + last]))


def rod(*outline: tuple[float, float]) -> trimesh.Trimesh:
    """A round one along Z, by its z and diameter."""
    return loft([(z, diameter, diameter, 0, 0) for z, diameter in outline])


def tools() -> None:
    """Each lies flat, with its working end toward +Z."""
    shaft = loft([(0, 24, 18, 0, 0), (6, 32, 25, 0, 0), (110, 30, 24, 0, 0), (200, 23, 18, 0, 0), (280, 23, 18, 0, 0)])
    head = loft([(-55, 26, 3, 0, 0), (-15, 27, 25, 0, 0), (20, 27, 25, 0, 0), (28, 22, 22, 0, 0), (50, 26, 26, 0, 0)])
    head.apply_transform(trimesh.transformations.rotation_matrix(np.pi / 2, [0, 1, 0])).apply_translation([0, 0, 0.275])
    save("hammer", (shaft, WOOD, 0.6), (head, STEEL, 0.3))
    grip = rod((0, 16), (8, 28), (75, 28), (88, 21), (102, 26), (105, 14))
    save("screwdriver", (grip, (0.8, 0.5, 0.02), 0.4), (rod((100, 6), (190, 6), (200, 2.5)), STEEL, 0.3))
    hilt = loft([(0, 18, 12, 0, 0), (6, 26, 18, 0, 0), (60, 25, 19, 0, 0), (115, 22, 16, 0, 0)])
    blade = loft(
        [(112, 18, 3, 0, 0), (124, 36, 3, 9, 0), (220, 34, 2.5, 8, 0), (270, 20, 2, 2, 0), (295, 2, 1.5, -6, 0)]
    )
    save("knife", (hilt, BLACK, 0.5), (blade, STEEL, 0.25))
    stem = [(0, 7, 4, 0, 5), (6, 14, 6, 0, 5), (60, 12, 6, 0, 9), (112, 8, 5, 0, 13), (128, 9, 4, 0, 10)]
    scoop = [(142, 30, 2.5, 0, 3), (160, 38, 2.5, 0, 1.3), (178, 28, 2.5, 0, 4), (188, 6, 2.5, 0, 9)]
    save("spoon", (loft(stem + scoop, dish=7), STEEL, 0.25))
    save("pen", (rod((0, 8), (3, 12), (120, 12), (132, 9), (145, 1.5)), (0.05, 0.15, 0.6), 0.35))


def save(name: str, *parts: tuple[trimesh.Trimesh, tuple[float, float, float], float]) -> None:
    scene = trimesh.Scene()
    for mesh, color, roughness in parts:
        material = trimesh.visual.material.PBRMaterial(
            name, baseColorFactor=(*color, 1.0), roughnessFactor=roughness, metallicFactor=0.0
        )
        mesh.visual = trimesh.visual.TextureVisuals(material=material)
        scene.add_geometry(mesh)
    scene.export(Path(__file__).with_name(f"{name}.glb"))


if __name__ == "__main__":
    outside = [(0, 0), (30, 0), (35, 1.5), (37.5, 7), (38.5, 50), (39, 95), (38.4, 97.4)]
    inside = [(37, 98), (35.6, 97.4), (35, 95), (34.5, 50), (33, 10), (28, 6), (0, 6)]
    glaze = (0.72, 0.1, 0.04)
    save("mug", (lathe(outside + inside), glaze, 0.25), (handle(), glaze, 0.25))
    body = [(0, 0), (25, 0), (29.5, 2), (31, 8), (31, 120), (29, 138), (17, 168), (13, 188), (12.5, 203), (12, 204)]
    throat = [(10.5, 204), (10, 203), (10, 188), (13, 170), (0, 168)]
    save("bottle", (lathe(body + throat), (0.03, 0.24, 0.1), 0.2))
    cap = [(0, 12), (13.4, 12), (13.4, 0), (15, 0), (15, 14), (13.5, 16), (0, 16)]
    save("cap", (lathe(cap, 1), (0.75, 0.55, 0.12), 0.4))
    bowl = [(0, 0), (32, 0), (58, 18), (74, 46), (77, 58), (75.5, 59), (74, 58), (71, 46), (55, 20), (30, 5), (0, 4)]
    save("bowl", (lathe(bowl), (0.85, 0.82, 0.74), 0.25))
    pot = [(0, 0), (92, 0), (96, 4), (96, 120), (93, 120), (93, 6), (0, 4)]
    lugs = [block((44, 12, 70), (side * 116, 100, 0)) for side in (-1, 1)]
    save("pot", (lathe(pot, 1), STEEL, 0.3), *((lug, BLACK, 0.6) for lug in lugs))
    tools()
