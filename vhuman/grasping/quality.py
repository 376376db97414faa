"""Figures that say how good a hold is."""

from __future__ import annotations

import numpy as np

from ..geometry.transforms import unit
from ..world.objects import Thing
from .balance import EDGES, FRICTION, LEVER, add_cone
from .hold_test import Contacts

_SAME_FACE = 0.7  # the cosine within which a link's contacts count as one patch


def patches(contacts: Contacts) -> list[tuple[int, np.ndarray, np.ndarray, float]]:
    """The contacts, gathered: each patch's link, middle, push and radius."""
    found, left = [], np.ones(len(contacts.links), bool)
    while left.any():
        seed = int(left.argmax())
        own = left & (contacts.links == contacts.links[seed]) & (contacts.pushes @ contacts.pushes[seed] > _SAME_FACE)
        own[seed] = True
        points = contacts.points[own]
        apart = np.linalg.norm(points - points.mean(0), axis=1)
        middle = np.flatnonzero(own)[apart.argmin()]
        found.append(
            (int(contacts.links[seed]), contacts.points[middle], unit(contacts.pushes[middle]), float(apart.mean()))
        )
        left &= ~own
    return found


def quality(contacts: Contacts, thing: Thing) -> float:
    """Ferrari and Canny's ε: the smallest wrench that normal forces adding up to 1 cannot resist; 0 with no closure.

    Torques are divided by the object's radius.
    """
    from scipy.spatial import ConvexHull, QhullError

    found = patches(contacts)
    wrenches = np.empty((EDGES * len(found), 6))
    for k, (_, point, push, radius) in enumerate(found):
        (ax, ay, az), (px, py, pz) = point - thing.shape.centre, push
        add_cone(wrenches, EDGES * k, (ax, ay, az), (px, py, pz), radius, FRICTION)
    wrenches[:, 3:] *= LEVER / thing.shape.radius
    try:
        return max(0.0, -float(ConvexHull(wrenches, qhull_options="QJ").equations[:, -1].max()))
    except (QhullError, ValueError):  # too few contacts to span six dimensions
        return 0.0
