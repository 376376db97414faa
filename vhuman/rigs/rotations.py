"""Rotations that take one direction to another."""

from __future__ import annotations

import numpy as np

from ..geometry.transforms import across, rotation, unit


def angle(a: np.ndarray, b: np.ndarray) -> float:
    """Between two directions, in degrees. It is 0 if either has no length."""
    return float(np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b)), a @ b)))


def angle_about(axis: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The turn about a unit axis, in radians, that brings `start` nearest to `end`."""
    a, b = across(start, axis), across(end, axis)
    return np.asarray(np.arctan2((np.cross(a, b) * axis).sum(-1), (a * b).sum(-1)))


def snapped(way: np.ndarray, degrees: float) -> np.ndarray:
    """The nearest axis, if it is within that angle of a direction. Otherwise the unit direction."""
    axis = np.eye(3)[np.abs(way).argmax()] * np.sign(way[np.abs(way).argmax()])
    return np.asarray(axis if angle(way, axis) < degrees else unit(way))


def swing(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The smallest rotation from one direction to another."""
    axis = np.cross(unit(start), unit(end))
    if np.linalg.norm(axis) < 1e-9:
        axis = np.cross(start, np.eye(3)[np.abs(start).argmin()])
    return rotation(unit(axis) * np.radians(angle(start, end)))


def aligning(first: np.ndarray, second: np.ndarray, onto_first: np.ndarray, onto_second: np.ndarray) -> np.ndarray:
    """The rotation that takes the first direction exactly to its goal, and the second as near to its own as it can."""
    turn, axis = swing(first, onto_first), unit(onto_first)
    return np.asarray(rotation(axis * angle_about(axis, turn @ second, onto_second)) @ turn)


def rotation_part(matrices: np.ndarray) -> np.ndarray:
    """The rotation that is left of transforms without their scale. A mirror counts as a scale of −1 on every axis."""
    left, _, right = np.linalg.svd(matrices[..., :3, :3])
    turn = left @ right
    return np.asarray(turn * np.sign(np.linalg.det(turn))[..., None, None])


def ramp(value: float | np.ndarray, low: float, high: float) -> np.ndarray:
    """0 up to `low`, 1 from `high`, and smooth between."""
    t = np.clip((value - low) / (high - low), 0.0, 1.0)
    return np.asarray(t * t * (3 - 2 * t))
