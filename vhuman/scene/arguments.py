"""Checking the numbers and colours that a Python user passes."""

from __future__ import annotations

import os

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.transforms import Y, rigid, rotation
from ..support.errors import InputError

FARTHEST = 1e4  # metres

PathLike = str | os.PathLike[str]


def checked(name: str, value: ArrayLike, count: int = 1, low: float = -FARTHEST, high: float = FARTHEST) -> np.ndarray:
    try:
        values = np.array(value, float).ravel()
    except (TypeError, ValueError):
        values = np.empty(0)
    if len(values) != count:
        raise InputError(f"{name} must be {'a number' if count == 1 else f'{count} numbers'}, but is {value!r}.")
    if not ((values >= low) & (values <= high)).all():
        raise InputError(f"{name} must be from {low:g} to {high:g}, but is {' '.join(f'{v:g}' for v in values)}.")
    return values


def number(name: str, value: ArrayLike, low: float = -FARTHEST, high: float = FARTHEST) -> float:
    return float(checked(name, value, 1, low, high)[0])


def linear_color(text: str) -> tuple[float, float, float]:
    """From a CSS colour."""
    from PIL.ImageColor import getrgb

    try:
        shades = np.array(getrgb(str(text).strip())[:3]) / 255
    except ValueError:
        shades = np.full(3, np.inf)
    if shades.max() > 1:
        raise InputError(f"the color {text!r} is not known. Give one like '#c0392b' or 'teal'.")
    red, green, blue = np.where(shades <= 0.04045, shades / 12.92, ((shades + 0.055) / 1.055) ** 2.4).tolist()
    return red, green, blue


def placement(position: ArrayLike, heading: float) -> np.ndarray:
    return rigid(rotation(np.radians(number("heading", heading)) * Y), checked("position", position, 3))
