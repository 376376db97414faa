"""Making an anatomy from the facts that a scene gives about a character. Rig readers load only when needed."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..animation.locomotion.footing import place_of, root_transforms_at
from ..animation.playback import RATE
from ..body.figure import Figure
from ..body.human import build_human
from ..body.human.figures import RANGES
from ..body.skeleton import Skeleton
from ..geometry.surface import Surface
from ..geometry.transforms import Y
from ..motion.anatomy import Anatomy as Anatomy
from ..support.errors import InputError
from ..support.files import split_fragment
from .arguments import PathLike, linear_color, number

_ON_THE_FLOOR = 0.03  # metres
_USUAL_HEIGHT, _SIZES = 1.75, 1.2  # metres; and the factor from one standard height to the next


def make_anatomy(
    model: PathLike | None = None,
    height: float | None = None,
    build: float | None = None,
    hand_size: float | None = None,
    mapping: PathLike | None = None,
    hands: PathLike | None = None,
    color: str | None = None,
) -> Anatomy:
    sizes = {"height": height, "build": build, "hand_size": hand_size}
    given = {name: number(name, value) for name, value in sizes.items() if value is not None}
    if model is None:
        if mapping is not None or hands is not None:
            raise InputError("mapping and hands are for a character with a model. Remove them, or give a model.")
        twin = _built_in(given.pop("height", _USUAL_HEIGHT), **given)
        return Anatomy(twin.figure if color is None else _dressed(twin.figure, linear_color(color)), twin)
    if given.keys() - {"height"} or color is not None:
        raise InputError("build, hand-size and color are for the built-in human. Remove them, or remove the model.")
    from ..rigs.rig_loader import load_rig

    fitted = None if hands is None else "builtin" if hands == "builtin" else Path(hands)
    files, tall = (None if mapping is None else Path(mapping), fitted), given.get("height")
    if tall is None or tall <= 0:
        return Anatomy(load_rig(Path(model), tall, *files))
    return Anatomy(load_rig(Path(model), _standard_height(tall), *files)).scaled(tall / _standard_height(tall))


def _standard_height(height: float) -> float:
    """The one that a character is scaled from. All that have it in common share their grasp sets."""
    return float(_USUAL_HEIGHT * _SIZES ** round(math.log(height / _USUAL_HEIGHT, _SIZES)))


@lru_cache(16)
def _built_in(height: float, **shape: float) -> Anatomy:
    low, high = RANGES["height"]
    if not low <= height <= high or (standard := min(max(_standard_height(height), low), high)) == height:
        return Anatomy(build_human(height, **shape))
    return _built_in(standard, **shape).scaled(height / standard)


def _dressed(figure: Figure, color: tuple[float, float, float]) -> Figure:
    def dyed(surface: Surface) -> Surface:
        material = surface.material
        return replace(surface, material=replace(material, color=color)) if material.name == "shirt" else surface

    return replace(figure, skins=tuple(replace(skin, surface=dyed(skin.surface)) for skin in figure.skins))


def modelled_place(anatomy: Anatomy) -> np.ndarray:
    """Where a rig stands in its own file, as a root transform."""
    if (source := anatomy.figure.source) is None or not np.allclose(source.space[:3, 1], Y, atol=0.05):
        raise InputError("as-modelled is for a rig in metres, with Y up and no height given. Give a position instead.")
    there = np.linalg.inv(source.space)
    return root_transforms_at(place_of(there), there[1, 3] * (there[1, 3] > _ON_THE_FLOOR))


def read_clip(path: Path, skeleton: Skeleton, animation: str | None) -> tuple[np.ndarray, np.ndarray]:
    from ..rigs.clips import load_clip

    path, named = split_fragment(path)
    return load_clip(path, skeleton, animation or named, RATE)
