"""Describing the things of a scene for an event: their shapes, and where one lies among the others."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from scipy.spatial import ConvexHull

from vhuman.geometry.shape import Form, Shape
from vhuman.geometry.transforms import Y, rigid, rotation_vector, unit
from vhuman.world.footprints import Footprint, view_from
from vhuman.world.objects import Thing
from vhuman.world.world import FLOOR

from .model import ObjectState, Placement

BESIDE = 0.1  # metres; a wider gap is taken for chance
_FILLS: dict[Form, float] = {"box": 1.0, "cylinder": np.pi / 4, "sphere": np.pi / 6}  # of their bounding boxes


def state_of(thing: Thing, transform: np.ndarray | None = None) -> ObjectState:
    """A thing where it is, or where it was with that transform."""
    transform, bounds = thing.transform if transform is None else transform, thing.shape.bounds
    middle = transform @ rigid(position=bounds.mean(0))
    return ObjectState(thing.name, middle, bounds[1] - bounds[0], _form(thing.shape), thing.fixed)


def placement_of(
    thing: Thing, taken_from: np.ndarray, onto: Thing, others: Iterable[Thing], stance: np.ndarray
) -> Placement:
    """Of a thing that now lies on `onto` (`FLOOR` too), and was grasped at the transform `taken_from`.

    It is beside the nearest of the `others` that stands at its level, if one is near enough.
    """
    view, own = view_from(stance), Footprint.of(thing)
    turn = float(rotation_vector(thing.transform[:3, :3] @ taken_from[:3, :3].T) @ Y)
    offset = None
    if onto is not FLOOR:
        support = Footprint.of(onto)
        offset = np.linalg.solve(support.spans(view).T, own.middle - support.middle)
    low, high = thing.box()[:, 1]
    level = [o for o in others if o not in (thing, onto) and o.box()[0, 1] < high and o.box()[1, 1] > low + 0.005]
    gaps = {other: own.gap(Footprint.of(other)) for other in level}
    # What it lies over or under, such as the tray beneath its plate, is no neighbour.
    near = min((other for other in gaps if -0.01 < gaps[other] < BESIDE), key=gaps.__getitem__, default=None)
    if near is None:
        return Placement(onto.name, offset, turn=turn)
    direction = view @ unit(own.middle - Footprint.of(near).middle)
    return Placement(onto.name, offset, near.name, direction, max(gaps[near], 0.0), turn)


def _form(shape: Shape) -> Form:
    if shape.form is not None:
        return shape.form
    size = np.maximum(np.ptp(shape.bounds, axis=0), 1e-6)
    fill = ConvexHull(shape.extremes, qhull_options="QJ").volume / size.prod()
    forms = [form for form in _FILLS if form != "sphere" or size.max() < 1.4 * size.min()]
    return min(forms, key=lambda form: abs(_FILLS[form] - fill))
