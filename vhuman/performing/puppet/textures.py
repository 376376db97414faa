"""The built-in puppet's paint and embroidery. Each picture wraps round its part, with the front in the middle."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw
from scipy.interpolate import make_interp_spline

Colour = tuple[int, int, int]
SILK, GOLD, NAVY = (168, 16, 28), (238, 190, 78), (20, 36, 98)
TEAL, SKY, IVORY = (10, 112, 118), (104, 180, 206), (246, 240, 226)
_INK, _ROUGE, _PORCELAIN = (14, 12, 16), (196, 24, 36), (250, 226, 208)
_OVERSIZE = 2


class _Cloth:
    """Drawn on in millimetres: x from the middle, and y up."""

    def __init__(self, width: float, low: float, high: float, colour: Colour, density: float) -> None:
        self._origin, self._scale = np.array([-width / 2, high]), _OVERSIZE * density
        self.image = Image.new("RGB", (round(width * self._scale), round((high - low) * self._scale)), colour)
        self._draw = ImageDraw.Draw(self.image)

    def fill(self, points: ArrayLike, colour: Colour, edge: Colour | None = None, width: float = 0.6) -> None:
        self._draw.polygon(self._pixels(points), colour)
        if edge:
            self.line(np.vstack([points, np.asarray(points)[:2]]), edge, width)

    def line(self, points: ArrayLike, colour: Colour, width: float) -> None:
        self._draw.line(self._pixels(points), colour, max(1, round(width * self._scale)), "curve")

    def stroke(self, points: ArrayLike, colour: Colour, widths: ArrayLike) -> None:
        """A brush's: a smooth curve through the points, as wide as `widths` at each."""
        table = _smooth(np.column_stack([points, widths]))
        along = np.gradient(table[:, :2], axis=0)
        aside = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None] * table[:, 2:].clip(0) / 2
        self.fill(np.vstack([table[:, :2] + aside, (table[:, :2] - aside)[::-1]]), colour)

    def disc(self, x: float, y: float, radius: float, colour: Colour, edge: Colour | None = None) -> None:
        self.fill(_arc(x, y, radius), colour, edge)

    def band(self, low: float, high: float, colour: Colour) -> None:
        self.fill([(-999, low), (999, low), (999, high), (-999, high)], colour)

    def blush(self, x: float, y: float, radii: ArrayLike, colour: Colour, strength: float) -> None:
        rows, columns = np.ogrid[: self.image.height, : self.image.width]
        (column, row), (wide, tall) = self._pixels([(x, y)])[0], np.multiply(radii, self._scale)
        mask = 255 * strength * np.exp(-(((columns - column) / wide) ** 2)) * np.exp(-(((rows - row) / tall) ** 2))
        self.image.paste(colour, mask=Image.fromarray(mask.astype(np.uint8)))

    def cloud(self, x: float, y: float, size: float, way: int, colour: Colour) -> None:
        tail = np.array([(0.3, -0.35), (1.5, -0.55), (2.6, -0.05)]) * (way, 1) * size + (x, y)
        self.stroke(tail, GOLD, np.array([0.9, 0.5, 0.05]) * size)
        for across, up, radius in ((-0.8, -0.2, 0.6), (0.8, -0.15, 0.55), (0, 0.15, 0.8)):
            centre = x + way * across * size, y + up * size
            self.disc(*centre, radius * size, colour, GOLD)
            turn = np.linspace(0, 3 * np.pi, 24)
            self.line(centre + radius * size * (turn / 12 * [way * np.cos(turn), np.sin(turn)]).T, GOLD, 0.45)

    def flower(self, x: float, y: float, radius: float) -> None:
        """A peony in a roundel."""
        for turn in np.arange(20) * np.pi / 10:
            self.disc(x + radius * np.sin(turn), y + radius * np.cos(turn), 0.16 * radius, GOLD)
        self.disc(x, y, radius * 0.97, NAVY, GOLD)
        rings = (0.88, 8, 0.5, TEAL), (0.74, 8, 0, IVORY), (0.54, 8, 0.5, (240, 140, 150)), (0.34, 6, 0, _ROUGE)
        for reach, count, phase, colour in rings:
            for turn in (np.arange(count) + phase) * 2 * np.pi / count:
                petal = _smooth(np.array([(0, 0.1), (0.27, 0.65), (0, 1), (-0.27, 0.65), (0, 0.1)])) * reach * radius
                spin = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
                self.fill(petal @ spin + (x, y), colour, GOLD, 0.4)
        self.disc(x, y, 0.12 * radius, GOLD)

    def texels(self) -> np.ndarray:
        return np.asarray(self.image.reduce(_OVERSIZE))

    def _pixels(self, points: ArrayLike) -> list[tuple[float, float]]:
        return [(x, y) for x, y in ((np.asarray(points, float) - self._origin) * (self._scale, -self._scale)).tolist()]


def _smooth(table: np.ndarray) -> np.ndarray:
    steps = np.linspace(0, 1, len(table))
    return np.asarray(make_interp_spline(steps, table, min(3, len(table) - 1))(np.linspace(0, 1, 32)))


def _arc(x: float, y: float, radius: float) -> np.ndarray:
    turn = np.linspace(0, 2 * np.pi, 33)
    return np.column_stack([x + radius * np.cos(turn), y + radius * np.sin(turn)])


def face() -> np.ndarray:
    """A young hero's: white, with long eyes, swept brows and a red mark. y is from the middle of the head."""
    cloth = _Cloth(146, -29, 29, _PORCELAIN, 7)
    for side in (1, -1):
        flip = np.array([side, 1])
        cloth.blush(13 * side, -7, (7, 6.5), (238, 128, 128), 0.5)
        cloth.blush(11.5 * side, 3.6, (7, 3), (222, 84, 96), 0.65)
        upper = np.array([(4.4, 0.2), (7.5, 2.2), (12, 2.7), (17.5, 3.6)]) * flip
        lower = np.array([(4.4, 0.2), (8.5, -1.0), (13, 0.1), (16.4, 3.1)]) * flip
        cloth.fill(np.vstack([_smooth(upper), _smooth(lower)[::-1]]), (255, 253, 250))
        cloth.disc(9.7 * side, 0.9, 1.95, _INK)
        cloth.disc(9.7 * side - 0.6, 1.2, 0.42, IVORY)
        cloth.stroke(upper, _INK, (0.3, 1.0, 1.15, 0.1))
        cloth.stroke(lower, (96, 36, 36), (0.2, 0.35, 0.4, 0.2))
        cloth.stroke(np.array([(5.5, 2.6), (9.5, 4.2), (15, 4.7)]) * flip, (168, 84, 80), (0.05, 0.35, 0.05))
        cloth.stroke(np.array([(3.8, 6.2), (8.5, 8.0), (14, 10.0), (19.5, 11.2)]) * flip, _INK, (0.6, 1.9, 1.6, 0.05))
        cloth.stroke(np.array([(1.0, -9.3), (1.9, -9.2), (2.8, -8.5)]) * flip, (196, 120, 108), (0.2, 0.6, 0.1))
        hairline = _smooth(np.array([(0, 17.5), (10, 18), (20.5, 14), (25, 3), (26.5, -9)]))
        cloth.fill(np.vstack([hairline, (30, 3), (40, 3), (46, -16), (74, -22), (74, 30), (0, 30)]) * flip, _INK)
        lip = _smooth(np.array([(0, -13.4), (1.6, -12.8), (3.6, -13.7), (5.6, -14.1)]))
        under = _smooth(np.array([(5.6, -14.1), (3, -16.1), (0, -16.8)]))
        cloth.fill(np.vstack([lip, under]) * flip, _ROUGE)
        cloth.stroke(np.array([(0, -14.7), (2.6, -14.5), (6.1, -13.9)]) * flip, (96, 8, 16), (0.45, 0.4, 0.2))
    cloth.stroke([(0, 8.5), (0, 11), (0, 16)], _ROUGE, (0.1, 2.0, 0.05))
    return cloth.texels()


def robe(low: float, high: float) -> np.ndarray:
    """Waves and slanting water at the hem, clouds above them, and roundels before and behind."""
    cloth, shades = _Cloth(264, low, high, SILK, 3.8), (NAVY, TEAL, SKY, IVORY, GOLD, SILK)
    for side in (1, -1):
        for k in range(-4, 45):
            stripe = np.array([(3 * k, 0), (3 * k + 3, 0), (3 * k + 15, 22), (3 * k + 12, 22)]).clip((0, 0), 999)
            cloth.fill(stripe * (side, 1) + (0, low), shades[k % 6], GOLD, 0.3)
    for y, offset in ((29, 6), (24.5, 0)):
        for x in range(offset - 132, offset + 133, 12):
            for radius, colour in ((6.6, NAVY), (4.8, TEAL), (3.2, SKY), (1.6, IVORY)):
                cloth.fill(_arc(x, low + y - 3, radius)[:17], colour, GOLD, 0.35)
    cloth.band(low + 20, low + 21.6, GOLD)
    cloth.band(low, low + 3, GOLD)
    for x in (-132, 0, 132):
        cloth.flower(x, 158, 17)
        cloth.flower(x, 97, 14)
    clouds = [(29, 84, 4.2, SKY), (30, 108, 3.8, IVORY), (57, 96, 4.4, TEAL), (82, 83, 4, IVORY)]
    clouds += [(98, 107, 4.2, SKY), (28, 143, 3.2, SKY), (66, 146, 4, IVORY), (100, 143, 3.2, TEAL)]
    for side in (1, -1):
        for x, y, size, colour in clouds:
            cloth.cloud(side * x, y, size, side, colour)
    return cloth.texels()


def sleeve(length: float) -> np.ndarray:
    """y runs from the shoulder to the cuff, and the middle is the top of the arm."""
    cloth = _Cloth(130, 0, length, SILK, 3.8)
    for x, y, colour in (
        (0, 44, SKY),
        (-30, 36, IVORY),
        (30, 36, IVORY),
        (-52, 48, TEAL),
        (52, 48, TEAL),
        (0, 24, TEAL),
    ):
        cloth.cloud(x, y, 4, 1 if x >= 0 else -1, colour)
    for start, colour in ((25, GOLD), (23.5, NAVY), (14.5, GOLD), (13, IVORY)):
        cloth.band(length - start, length, colour)
    for x in range(-60, 66, 10):
        cloth.fill(np.array([(-3.6, 0), (0, 3), (3.6, 0), (0, -3)]) + np.array([x, length - 19]), TEAL, GOLD, 0.5)
    return cloth.texels()


def collar(lobes: int) -> np.ndarray:
    """y runs from the rim to the neck."""
    cloth = _Cloth(24 * lobes, 0, 30, TEAL, 4)
    for low, high, colour in ((0, 2.6, GOLD), (2.6, 5.5, NAVY), (5.5, 6.5, GOLD), (22, 23.5, GOLD), (23.5, 30, IVORY)):
        cloth.band(low, high, colour)
    for x in 24 * (np.arange(lobes + 1) - lobes / 2):
        cloth.flower(x, 13, 5.2)
    return cloth.texels()
