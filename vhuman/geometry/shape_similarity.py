"""How alike two shapes are, going by their bounding boxes and the primitives that they resemble."""

from __future__ import annotations

import numpy as np

from ..support.memo import weak_cache
from .shape import Form, Shape
from .solids import distances, pack
from .transforms import rotation

_FILLS: dict[Form, float] = {"box": 1.0, "cylinder": np.pi / 4, "sphere": np.pi / 6}  # of their bounding boxes
_OTHER_FORM = 0.35
_SYMMETRY = 0.004  # metres by which a surface may miss itself


@weak_cache
def form_of(shape: Shape) -> Form:
    """The primitive that fills its bounding box most nearly as the shape's convex hull does."""
    if shape.form is not None:
        return shape.form
    from scipy.spatial import ConvexHull

    size = np.maximum(np.ptp(shape.bounds, axis=0), 1e-6)
    fill = ConvexHull(shape.extremes, qhull_options="QJ").volume / size.prod()
    forms = [form for form in _FILLS if form != "sphere" or size.max() < 1.4 * size.min()]
    return min(forms, key=lambda form: abs(_FILLS[form] - fill))


def unlikeness(size: np.ndarray, form: Form | None, other_size: np.ndarray, other_form: Form | None) -> float:
    """0 for twins, however they are turned; about 0.1 for one that is a quarter larger; over 1 for unlike things.

    Proportions count for more than size does.
    """
    ratios = np.log(np.sort(np.maximum(size, 1e-4)) / np.sort(np.maximum(other_size, 1e-4)))
    differ = form is not None and other_form is not None and form != other_form
    return float(np.hypot(ratios.std(), 0.5 * ratios.mean()) + _OTHER_FORM * differ)


def symmetries(shape: Shape, axis: np.ndarray, turns: np.ndarray) -> np.ndarray:
    """Which of those turns, about an axis through the middle of its bounding box, leave the shape as it is."""
    middle, points = shape.bounds.mean(0), shape.samples(200)[0]
    turned = (points - middle) @ rotation(turns[:, None] * axis).swapaxes(1, 2) + middle
    misses = np.abs(distances(pack([(shape, np.eye(4))]), turned.reshape(-1, 3))).reshape(len(turns), -1)
    return np.asarray(np.percentile(misses, 95, axis=1) < _SYMMETRY)
