"""What contacts and an object's shape say about the type of a grasp, going by the grasp database.

The figures here are model-made priors, not fitted ones. They are mild, so that a clear posture outweighs them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np

from vhuman.body.hanim import DIGITS
from vhuman.geometry.shape import Form
from vhuman.grasping.database import GraspType

_MEANT, _IDLE, _CLEAR = 0.85, 0.3, 0.05  # the chance that a digit touches, by its part in the grasp
_INNER_MEANT, _INNER_IDLE = 0.7, 0.2  # the same for the palm, and for a finger's two inner segments
_WIDTHS = 0.5  # the standard deviation of the logarithm of an object's width, about a type's typical one
_MISFIT = 0.15  # the likelihood of a shape that does not suit, where one that does has 1
_UNUSUAL = 0.4  # and of an unusual width, or of flat faces in a grasp for round things, or the reverse


def contact_log_likelihood(grasp: GraspType, sensors: Iterable[str]) -> float:
    """Of those sensors touching, and no others."""
    links = {re.sub(r"^sensor_[lr]_", "", sensor).replace("_tip", "3") for sensor in sensors}
    if "thumb1" in links:  # the ball of the thumb
        links = (links - {"thumb1"}) | {"palm"}
    total, depths = _log_chance("palm" in links, _INNER_MEANT if "palm" in grasp.touches else _INNER_IDLE), []
    for index, digit in enumerate(DIGITS):
        whole, inner = {f"{digit}{k}" for k in (1, 2, 3)}, {f"{digit}1", f"{digit}2"}
        meant = whole & grasp.touches.keys()
        total += _log_chance(bool(whole & links), _MEANT if meant else _CLEAR if index in grasp.clear else _IDLE)
        if index and whole & links:
            depths.append(_log_chance(bool(inner & links), _INNER_MEANT if inner & meant else _INNER_IDLE))
    return total + sum(depths) / max(len(depths), 1)  # the fingers wrap together, so that is one fact


def shape_log_likelihood(grasp: GraspType, suits: Form | None, form: Form | None, size: np.ndarray) -> float:
    """Of an object with that form and size, in hand lengths, where the grasp's class `suits` a form."""
    fit = 1.0
    if grasp.lie is not None:  # it may be held across any of its three extents
        nearest = np.abs(np.log(np.maximum(size, 0.01) / max(grasp.lie.width, 0.01))).min()
        fit = _UNUSUAL + (1 - _UNUSUAL) * np.exp(-0.5 * (nearest / _WIDTHS) ** 2)
    shortest, middle, longest = np.sort(size)
    misfits = {
        "sphere": form == "box" or longest > 1.4 * middle,
        "cylinder": form == "sphere" or shortest < 0.3 * middle,
        "box": False,
    }
    if suits is not None and misfits[suits]:
        fit *= _MISFIT
    elif suits is not None and form is not None and (suits == "box") != (form == "box"):
        fit *= _UNUSUAL
    return float(np.log(fit))


def _log_chance(happened: bool, chance: float) -> float:
    return float(np.log(chance if happened else 1 - chance))
