"""Raising and lowering jumps under the gravity that the clip has.

A flight that rises k times as high lasts √k times as long, and so starts √k times as fast. The push before it and the
landing after it are retimed to meet that speed, and give the time back in the crouch.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from ...geometry.transforms import Y
from ...rigs.rotations import ramp
from .motion import Motion

_PUSH = 0.5  # seconds before a take-off, and after a landing, that are retimed


@dataclass(frozen=True, eq=False)
class Timing:
    """Each array has a row for each frame of the edited clip."""

    frames: np.ndarray  # the source's frame that gives the pose
    steady: np.ndarray  # the same, but passing evenly through a flight: the frame that gives the place
    shifts: np.ndarray  # (F, 3) from the pelvis of that pose to the new flight
    flights: list[tuple[float, float]]  # take-offs and landings, in the edited clip's frames


def retimed(motion: Motion, rises: list[float]) -> Timing:
    """`rises` has each jump's new height above its take-off."""
    jumps, path = motion.contacts.jumps, CubicSpline(np.arange(len(motion)), motion.pelvis)
    scales = [_scale(motion, j.take_off, j.landing, rise) for j, rise in zip(jumps, rises, strict=True)]
    added = [(np.sqrt(k) - 1) * (jump.landing - jump.take_off) for jump, k in zip(jumps, scales, strict=True)]
    edges = [0.0, *(edge for jump in jumps for edge in (jump.take_off, jump.landing)), len(motion) - 1.0]
    rooms = np.minimum(np.diff(edges)[::2], _PUSH * motion.fps)
    now = np.arange(len(motion) + sum(map(round, added)), dtype=float)
    frames, steady, lifts, flights, delay = now.copy(), now.copy(), np.zeros(len(now)), [], 0
    for n, (jump, k, more) in enumerate(zip(jumps, scales, added, strict=True)):
        length, rate = jump.landing - jump.take_off, np.sqrt(k)
        start, end = jump.take_off + delay, jump.landing + delay + more
        flown, before, after = (
            np.clip(now - start, 0, end - start),
            np.maximum(start - now, 0),
            np.maximum(now - end, 0),
        )
        even = flown / rate - flown + (more - round(more)) * ramp(after, 0, max(rooms[n + 1], 1))
        hurry = (rate - 1) * (_kick(after, rooms[n + 1]) - _kick(before, rooms[n]))
        # The limbs keep the push's speed for a moment, or they would seem to hit something.
        lag = 0.08 * length / max(rate, 1)
        fade = np.exp(-(end - start - flown) / lag) - np.exp(-flown / lag)
        linger = (rate - 1 / rate) * lag * (fade - (1 - np.exp(-(end - start) / lag)) * (2 * flown / (end - start) - 1))
        steady += even + hurry
        frames += even + hurry + linger
        heights = path(jump.take_off + flown / rate)[:, 1]
        lifts += (k - 1) * (heights - np.interp(flown, (0, end - start), path([jump.take_off, jump.landing])[:, 1]))
        flights.append((start, end))
        delay += round(more)
    frames, steady = (np.clip(values, 0, len(motion) - 1) for values in (frames, steady))
    return Timing(frames, steady, path(steady) - path(frames) + lifts[:, None] * Y, flights)


def _kick(distance: np.ndarray, room: float) -> np.ndarray:
    """Leaves 0 with a slope of 1, and is smoothly back at 0 after `room`."""
    return np.asarray(distance * np.maximum(1 - distance / max(room, 1e-9), 0) ** 3)


def _scale(motion: Motion, take_off: float, landing: float, rise: float) -> float:
    """By how much to scale the flight's height over the line between its ends, for that rise above the first."""
    frames, heights = np.arange(int(take_off) + 1, int(np.ceil(landing))), motion.pelvis[:, 1]
    ends = np.interp([take_off, landing], np.arange(len(motion)), heights)
    line = np.interp(frames, (take_off, landing), ends)
    over = heights[frames] > line
    return max(float(((ends[0] + rise - line[over]) / (heights[frames] - line)[over]).min()), 0.02)


def eased(change: np.ndarray, flights: list[tuple[float, float]], fps: float) -> np.ndarray:
    """Shifts that lead the pelvis, while it is on its feet, into each flight's new speed over the floor and out of it.

    `change` is how far the edit has moved it so far. No shift is more than about 4 cm.
    """
    now, shifts = np.arange(len(change)), np.zeros_like(change)
    for start, end in flights:
        first, last = int(start) + 1, int(np.ceil(end)) - 1
        for edge, inner, way in ((start, first, -1), (end, last, 1)):
            outer = np.clip([inner + way, inner + 2 * way], 0, len(now) - 1)
            jolt = (change[inner - way] - change[inner] - change[outer[0]] + change[outer[1]]) * (1 - Y)  # in a frame
            room = min(0.25 * fps, 0.4 / max(float(np.linalg.norm(jolt)), 1e-9))
            shifts -= _kick(np.maximum(way * (now - edge), 0), room)[:, None] * jolt
    return shifts
