"""Ink that is no letter."""

import numpy as np
from scipy.interpolate import CubicSpline

from vhuman.performing.pen.ink import Ink


def as_ink(*paths, seconds=0.6, pressure=0.5):
    return Ink(tuple(np.column_stack([p, np.linspace(0, seconds, len(p)), np.full(len(p), pressure)]) for p in paths))


def scribble(rng):
    """A random walk, a tangle, hatching or loops, at least five times as long as it is wide."""
    while True:
        kind, t = rng.integers(5), np.linspace(0, 1, 240)
        if kind == 0:
            path = rng.normal(size=(rng.integers(25, 300), 2)).cumsum(0)
        elif kind == 1:
            path = rng.random((rng.integers(12, 90), 2))
        elif kind == 2:
            knots = rng.random((rng.integers(10, 30), 2))
            path = CubicSpline(np.linspace(0, 1, len(knots)), knots)(t)
        else:
            turn = 2 * np.pi * rng.uniform(4.5, 14) * t ** rng.uniform(0.8, 1.2) * rng.choice([-1, 1])
            swell = np.interp(t, np.linspace(0, 1, 9), rng.uniform(0.5, 1.2, 9)) * (t if rng.random() < 0.2 else 1)
            path = np.column_stack([rng.uniform(0, 3) * t + swell * np.cos(turn) * (kind == 4), swell * np.sin(turn)])
        angle = rng.uniform(0, 2 * np.pi)
        path = path @ [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
        ink = as_ink(*np.array_split(path, rng.choice([1, 1, 1, 2, 3])))
        if ink.length > 5 * ink.sides.max():
            return ink


W = np.column_stack([np.linspace(0, 1, 41), np.interp(np.arange(41), range(0, 41, 10), [0.8, 0, 0.7, 0, 0.8])])
