"""From what a phone's sensors read to its velocity, upward and over the floor."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from ...animation.locomotion.foot_contacts import spans
from ...geometry.transforms import Y, Z, from_quaternion, rotation, unit
from ...rigs.rotations import swing
from ...support.errors import InputError

_FEWEST_SAMPLES, _SLOWEST = 10, 15  # and samples a second
_REST, _QUIET = 0.4, 0.25  # seconds for which, and m/s² within which, a hand must keep still
_FLATTEST = np.sin(np.radians(15))


@dataclass(frozen=True, eq=False)
class Samples:
    """In the device's axes: x to the right, y up the screen and z out of it. All but the first two may be unknown.

    iOS gives both kinds of acceleration the opposite sign to Android's.
    """

    times: np.ndarray  # seconds, rising
    acceleration: np.ndarray  # m/s², without gravity
    gravity: np.ndarray | None = None  # in the same signs
    orientation: np.ndarray | None = None  # quaternions, from the device to the world
    sign: float | None = None  # 1 for Android's signs, and -1 for those of iOS
    notes: tuple[str, ...] = ()
    source: object = None


@dataclass(frozen=True, eq=False)
class Velocity:
    times: np.ndarray  # seconds from the start
    vertical: np.ndarray
    horizontal: np.ndarray  # its size
    notes: list[str] = field(default_factory=list)  # what had to be assumed
    source: object = None


def velocity_of(samples: Samples, up: np.ndarray | None = None) -> Velocity:
    """`up` is the device's upward direction, for a log that has neither orientation nor gravity."""
    times, notes = samples.times - samples.times[:1], list(samples.notes)
    if len(times) < _FEWEST_SAMPLES or np.median(np.diff(times)) > 1 / _SLOWEST:
        fix = f"Record a second or more, at {_SLOWEST} samples a second or more."
        raise InputError(f"has {len(times)} samples in {times.max(initial=0):.3g} s. {fix}", samples.source)
    sign, gravity = samples.sign, samples.gravity
    if samples.orientation is not None:
        turns = from_quaternion(samples.orientation)
        velocity = integrated(times, np.einsum("fij,fj->fi", turns, samples.acceleration))
        if gravity is not None:
            up, sign = unit(np.einsum("fij,fj->i", turns, gravity)), 1.0
        elif _hopping(velocity[:, 1]) > 3 * _hopping(velocity[:, 2]):
            up = Y
            notes.append("The orientation's world is taken to have y up, since the phone hops along that axis.")
        else:
            up = Z
    elif gravity is not None:
        ways, up, sign = unit(gravity), unit(gravity.mean(0)), 1.0
        axes = np.cross(ways, up)
        levels = rotation(unit(axes) * np.arctan2(np.linalg.norm(axes, axis=1), ways @ up)[:, None])
        velocity = integrated(times, np.einsum("fij,fj->fi", levels, samples.acceleration))
        notes.append("There is no orientation, so up is taken from gravity, and the phone to keep its heading.")
    else:
        velocity, given = integrated(times, samples.acceleration), up is not None
        up = _likely_up(times, velocity) if up is None else up
        up, sign = up * (sign or 1.0), (1.0 if given else None)
    if sign is None:
        sign = 1.0 if _rises(times, velocity @ up) else -1.0
    if samples.orientation is None and gravity is None:
        x, y, z = sign * up + 0.0
        way = "as given" if given else f"along its ({x:.2f}, {y:.2f}, {z:.2f}), the way in which it goes and comes back"
        notes.append(f"There is no orientation, so the phone is taken not to turn, and up to be {way}.")
    _, vertical, _ = level = swing(sign * up, Y) @ velocity.T
    return Velocity(times, vertical, np.hypot(*level[::2]), notes, samples.source)


def integrated(times: np.ndarray, acceleration: np.ndarray) -> np.ndarray:
    """By trapezoids, less the ramps that bring it to zero at both ends and wherever the hand rests."""
    velocity, rate = cumulative_trapezoid(acceleration, times, axis=0, initial=0), 1 / np.median(np.diff(times))
    calm = uniform_filter1d(acceleration, max(1, round(0.1 * rate)), axis=0)
    unrest = np.linalg.norm(calm - np.median(calm, axis=0), axis=1)
    margin = round(_REST / 2 * rate)
    resting = maximum_filter1d(unrest, 2 * margin + 1) < min(_QUIET, 0.2 * unrest.max())
    knots = np.unique([0, len(times) - 1, *(k for a, b in spans(resting) for k in range(a, b + 1))])
    level = uniform_filter1d(velocity, 2 * (margin // 2) + 1, axis=0, mode="nearest")  # without the hand's tremor
    level = np.where(resting[:, None], level, velocity)
    return np.asarray(velocity - np.column_stack([np.interp(times, times[knots], axis[knots]) for axis in level.T]))


def _hopping(velocity: np.ndarray) -> float:
    """How much of a movement along one axis comes back."""
    return float(np.abs(velocity).sum() - abs(velocity.sum()))


def _likely_up(times: np.ndarray, velocity: np.ndarray) -> np.ndarray:
    """A mimed hop may travel, but it ends at the height at which it began."""
    travel = np.trapezoid(velocity, times, axis=0)
    if np.linalg.norm(travel) > 0.2 * np.trapezoid(np.linalg.norm(velocity, axis=1), times):
        velocity = velocity - np.outer(velocity @ unit(travel), unit(travel))
    return np.asarray(np.linalg.eigh(velocity.T @ velocity)[1][:, -1])


def _rises(times: np.ndarray, velocity: np.ndarray) -> bool:
    """Does it go farther above its start than below?"""
    height = cumulative_trapezoid(velocity, times, initial=0)
    travelled = cumulative_trapezoid(np.abs(velocity), times, initial=0)
    height -= height[-1] * travelled / max(travelled[-1], 1e-12)
    return bool(height.max() >= -height.min())


def steering_angle(up: np.ndarray) -> float:
    """The least turn about the screen's normal that would level an edge: radians from −π/4 to π/4, to the left.

    `up` is in the device's axes, and may as well point down. A device that lies nearly flat gives 0.
    """
    x, y, _ = unit(up)
    return 0.0 if np.hypot(x, y) < _FLATTEST else float((np.arctan2(x, y) + np.pi / 4) % (np.pi / 2) - np.pi / 4)
