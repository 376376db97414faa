"""The built-in human and its three articulated parts, from the cache or newly sculpted."""

from __future__ import annotations

from dataclasses import replace
from numbers import Real
from pathlib import Path

import numpy as np

from ...geometry.surface import Surface
from ...support.cache import Arrays, cached, digest
from ...support.errors import InputError, log, unknown
from .. import hanim
from ..figure import Figure, Skin
from ..skeleton import Skeleton
from ..wrist_seam import join_hand
from .palette import MATERIALS
from .proportions import STATURE, human_skeleton

RANGES = {"height": (0.5, 3.0), "build": (0.0, 1.0), "hand_size": (0.8, 1.25)}


def build_human(height: float = 1.75, build: float = 0.5, hand_size: float = 1.0) -> Figure:
    """A clothed adult, `height` metres tall, from slight (`build` 0) to heavy (1), with hands scaled by `hand_size`."""
    figure, *hands = _parts(("body", *hanim.SIDES), height, build, hand_size)
    for side, hand in zip(hanim.SIDES, hands, strict=True):
        figure = join_hand(figure, hand, side)
    return figure


def build_body(height: float = 1.75, build: float = 0.5, hand_size: float = 1.0) -> Figure:
    """The human without hands. Its skeleton and its skin end at the wrists."""
    return _parts(("body",), height, build, hand_size)[0]


def build_hand(side: str, height: float = 1.75, build: float = 0.5, hand_size: float = 1.0) -> Figure:
    """The left (`l`) or right (`r`) hand of that human. Its root is the wrist, which stands where the body's does."""
    if side not in hanim.SIDES:
        raise InputError(unknown("side", str(side), hanim.SIDES))
    return _parts((side,), height, build, hand_size)[0]


def _parts(parts: tuple[str, ...], height: float, build: float, hand_size: float) -> list[Figure]:
    for (name, (low, high)), value in zip(RANGES.items(), (height, build, hand_size), strict=True):
        if not isinstance(value, Real) or not low <= float(value) <= high:
            raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    build, hand_size = float(build), float(hand_size)

    def generate() -> Arrays:
        from .assembly import sculpt  # slow to import, and needed only once

        log.info("Sculpting the built-in human. This takes a few seconds, once.")
        return sculpt(build, hand_size)

    sources = [*sorted(Path(__file__).parent.glob("*.py")), Path(hanim.__file__)]
    arrays = cached("human", digest(build, hand_size, *sources), generate)
    skeleton = human_skeleton(build, hand_size)
    return [_part(part, skeleton, arrays).scaled(float(height) / STATURE) for part in parts]


def _part(part: str, whole: Skeleton, arrays: Arrays) -> Figure:
    digits = [name[2:-1] in hanim.DIGITS for name in whole.names]
    if part == "body":
        kept = np.flatnonzero(np.logical_not(digits))
    else:
        kept = np.flatnonzero([whole.index[f"{part}_wrist"] in whole.lineage(joint) for joint in range(len(whole))])
    number = np.full(len(whole) + 1, -1)  # the spare entry takes a root's parent, -1, to -1
    number[kept] = np.arange(len(kept))
    followers = tuple(
        replace(f, joint=int(number[f.joint]), leader=int(number[f.leader])) for f in whole.followers if f.joint in kept
    )
    names, parents = tuple(whole.names[joint] for joint in kept), number[whole.parents[kept]]
    skeleton = Skeleton(names, parents, whole.positions[kept], whole.axes[kept], whole.limits[kept], followers)

    skins = []
    for name, material in MATERIALS.items():
        prefix = f"{part}/{name}/"
        if own := {key.removeprefix(prefix): array for key, array in arrays.items() if key.startswith(prefix)}:
            surface = Surface(own["vertices"], own["faces"], own["normals"], material, colors=own["colors"])
            skins.append(Skin(surface, number[own["joints"]], own["weights"]))
    return Figure(skeleton, tuple(skins), arrays["bind"][kept])
