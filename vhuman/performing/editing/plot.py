"""A picture of gestures' velocities, with the features that were found."""

from __future__ import annotations

from collections.abc import Mapping
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ...rendering.moments import lettering
from ...rendering.studio import ACCENT, FAINT, INK, PAPER
from .features import counted, find_hops
from .inertial_velocity import Velocity

_FINER = 2  # it is drawn this many times as large, for smooth lines
_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = (_FINER * pixels for pixels in (900, 260, 56, 40, 30))
_ACROSS, _GRID, _SHADE = (110, 168, 254), (52, 57, 67), (45, 43, 40)


def write_plot(gestures: Mapping[str, Velocity], edit: str | None, file: BinaryIO) -> None:
    """A panel for each title, all to one scale. The hops that count for the edit are shaded."""
    image = Image.new("RGB", (_WIDTH, _HEIGHT * len(gestures)), PAPER)
    seconds = max(float(velocity.times[-1]) for velocity in gestures.values())
    top = 1.15 * max(0.2, *(float(np.abs([v.vertical, v.horizontal]).max()) for v in gestures.values()))
    for row, (title, velocity) in enumerate(gestures.items()):
        image.paste(_panel(title, velocity, edit, seconds, top), (0, row * _HEIGHT))
    image.reduce(_FINER).save(file, "PNG")


def _panel(title: str, velocity: Velocity, edit: str | None, seconds: float, top: float) -> Image.Image:
    image, font = Image.new("RGB", (_WIDTH, _HEIGHT), PAPER), ImageFont.load_default(13 * _FINER)
    draw, hops, right = ImageDraw.Draw(image), find_hops(velocity), _WIDTH - _BOTTOM

    def at(time: float, speed: float) -> tuple[float, float]:
        return _LEFT + (right - _LEFT) * time / seconds, _TOP + (_HEIGHT - _TOP - _BOTTOM) * (1 - speed / top) / 2

    for hop in counted(hops, edit) if edit else ():
        draw.rectangle([at(hop.rise[0], top), at(hop.fall[0], -top)], _SHADE)
    for speed in _ticks(-top, top):
        draw.line([at(0, speed), at(seconds, speed)], _GRID, _FINER)
        draw.text((_LEFT - 8 * _FINER, at(0, speed)[1]), f"{speed:g}", FAINT, font, "rm")
    for time in _ticks(0, seconds):
        draw.text((at(time, 0)[0], _HEIGHT - _BOTTOM / 2), f"{time:g} s", FAINT, font, "mm")
    for values, colour in ((velocity.horizontal, _ACROSS), (velocity.vertical, ACCENT)):
        draw.line(list(map(at, velocity.times, values)), colour, 2 * _FINER, "curve")
    for x, y in (at(*feature) for hop in hops for feature in (hop.rise, hop.fall)):
        draw.ellipse((x - 4 * _FINER, y - 4 * _FINER, x + 4 * _FINER, y + 4 * _FINER), INK)
    found = f"{len(hops)} hop{'s' * (len(hops) > 1)}" if hops else "no clear features"
    draw.text((_LEFT, _TOP / 2), f"{lettering(title)[:60]}: {found}", INK, font, "lm")
    draw.text((right - 130 * _FINER, _TOP / 2), "upward, m/s", ACCENT, font, "rm")
    draw.text((right, _TOP / 2), "over the floor, m/s", _ACROSS, font, "rm")
    return image


def _ticks(low: float, high: float) -> np.ndarray:
    power = 10 ** np.floor(np.log10((high - low) / 7))
    step = next(power * k for k in (1, 2, 5, 10) if (high - low) / (power * k) <= 7)
    return np.asarray(step * np.arange(np.ceil(low / step), np.floor(high / step) + 1) + 0.0)
