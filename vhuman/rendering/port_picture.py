"""An object with its ports drawn over it and named."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..geometry.shape import Shape
from ..geometry.transforms import transform_points, unit
from ..geometry.tree import cast
from ..world.ports.port import Port
from .camera import Camera, bearing
from .moments import lettering
from .raster import render
from .studio import FAINT, INK, PAPER

_COLOURS = (
    (0, 150, 60),
    (20, 100, 230),
    (235, 130, 0),
    (150, 60, 200),
    (0, 160, 175),
    (210, 70, 160),
    (130, 130, 0),
    (110, 75, 45),
)
_KEEP_OFF = (225, 20, 20)
_TILE, _LEGEND, _LINE = 520, 300, 44  # pixels
_FINE = 2  # lines are drawn this much larger, and reduced


def write_port_picture(shape: Shape, ports: Sequence[Port], keep_off: Sequence[Port], file: BinaryIO) -> None:
    """Write a PNG: two views of an upright shape, and a legend."""
    regions = [*ports, *keep_off]
    sheet = Image.new("RGB", (2 * _TILE + _LEGEND, max(_TILE, _LINE * len(regions) + 24)), PAPER)
    for column, (turn, elevation) in enumerate(((0.35, 0.4), (2.6, 0.95))):
        sheet.paste(port_view(shape, ports, keep_off, turn, elevation, _TILE), (column * _TILE, 0))
    draw, large, small = ImageDraw.Draw(sheet), ImageFont.load_default(17), ImageFont.load_default(13)
    for k, (port, colour) in enumerate(zip(regions, _colours(ports, keep_off), strict=True)):
        x, y = 2 * _TILE + 18, 16 + k * _LINE
        sizes = 2 * port.half[: {"sphere": 1, "cylinder": 2, "box": 3}[port.form]]
        size = " x ".join(f"{1000 * value:.0f}" for value in sizes)
        facts = "keep off" if k >= len(ports) else f"{port.kind or port.form}, reluctance {port.reluctance:g}"
        draw.rectangle((x, y + 3, x + 12, y + 33), colour)
        draw.text((x + 22, y), lettering(port.name[:28]), INK, large)
        draw.text((x + 22, y + 21), f"{facts}, {size} mm", FAINT, small)
    sheet.save(file, "PNG")


def port_view(
    shape: Shape, ports: Sequence[Port], keep_off: Sequence[Port], turn: float, elevation: float, size: int
) -> Image.Image:
    """Seen from `turn` radians around from its broad side. Lines that the object hides are faint."""
    regions, colours = [*ports, *keep_off], _colours(ports, keep_off)
    wires = [transform_points(port.frame, port_wires(port) * port.half) for port in regions]
    middle = shape.bounds.mean(0)
    lift = np.array([middle[0], shape.bounds[0, 1], middle[2]])
    reach = np.linalg.norm(np.vstack([shape.extremes, *(w.reshape(-1, 3) for w in wires)]) - middle, axis=1).max()
    x, z = np.linalg.eigh(np.cov(shape.outline[:, ::2].T))[1][:, 0]
    camera = Camera(middle - lift + 4.1 * reach * bearing(np.arctan2(x, z) + turn, elevation), middle - lift)
    surfaces = [replace(surface, vertices=surface.vertices - lift) for surface in shape.surfaces]
    image = Image.fromarray(render(surfaces, camera, (size, size))).convert("RGBA")
    layer = Image.new("RGBA", (_FINE * size, _FINE * size))
    draw, font, eye = ImageDraw.Draw(layer), ImageFont.load_default(15 * _FINE), camera.eye + lift

    def pixels(points: np.ndarray) -> np.ndarray:
        seen = transform_points(camera.view, points - lift)
        return np.asarray((seen[..., :2] / seen[..., 2:] / camera.slope + 1) * _FINE * size / 2)

    for k, (segments, colour) in reversed(list(enumerate(zip(wires, colours, strict=True)))):
        toward = unit(eye - segments.mean(1))
        hidden = np.isfinite(cast(shape.tree, segments.mean(1) + 0.04 * reach * toward, toward))
        for ends, faint in sorted(zip(pixels(segments).tolist(), hidden, strict=True), key=lambda s: not s[1]):
            draw.line([*ends[0], *ends[1]], (*colour, 70 if faint else 255), _FINE * (3 if k == 0 else 2) - 1)
    spots: list[np.ndarray] = []
    for port, colour in zip(regions, colours, strict=True):
        spot = pixels(port.frame[:3, 3])
        while any((np.abs(spot - other) < np.array([56, 17]) * _FINE).all() for other in spots):
            spot = spot + np.array([0, 6 * _FINE])
        spots.append(spot)
        draw.text(tuple(spot), lettering(port.name), colour, font, "mm", stroke_width=2 * _FINE, stroke_fill="white")
    return Image.alpha_composite(image, layer.reduce(_FINE)).convert("RGB")


def _colours(ports: Sequence[Port], keep_off: Sequence[Port]) -> list[tuple[int, int, int]]:
    return [_COLOURS[k % len(_COLOURS)] for k in range(len(ports))] + [_KEEP_OFF] * len(keep_off)


def port_wires(port: Port) -> np.ndarray:
    """(segments, 2, 3): the outline of a port's form, from −1 to 1."""
    turn, run = np.linspace(0, 2 * np.pi, 49), np.linspace(-1, 1, 13)[:, None] * [0, 1, 0]
    ring = np.column_stack([np.cos(turn), np.zeros_like(turn), np.sin(turn)])
    if port.form == "sphere":
        lines = [np.roll(ring, k, axis=1) for k in range(3)]
    elif port.form == "cylinder":
        lines = [ring + run[0], ring + run[-1], *(run + point for point in ring[:-1:12])]
    else:
        lines = [np.roll(run + np.array([x, 0, z]), k, axis=1) for k, x, z in product(range(3), (-1, 1), (-1, 1))]
    return np.vstack([np.stack([line[:-1], line[1:]], 1) for line in lines])
