"""Signs of life, as a function of time: breath, sway, shifts of weight, glances, blinks and stirring fingers.

Nothing is stepped or stored, so it costs nothing until somebody looks. Each sign has its own irregular rhythm.
"""

from __future__ import annotations

import math

import numpy as np

from ..support.jit import kernel, leaf
from .motion_model import IDLE
from .postural_channels import COUNT, Channel

IDLES = ("alive", "still")
_DRAWS = np.random.default_rng(0).uniform(-1, 1, (2, 8191))  # each character starts at its own places in these
_CALM = 0.6  # the captured people were waiting for a camera: their movements are this much smaller and rarer here
# Postures that are held and now and then changed: each one's size, the seconds between changes, and those of a change.
_HELD = np.array(
    [
        (IDLE.shift, 1.4 * IDLE.shift_every / _CALM, 1.5),  # the weight, from side to side
        (_CALM * IDLE.shift_ahead, 1.7 * IDLE.shift_every / _CALM, 2.0),
        (0.07, 7.3, 1.8),  # the trunk's twist
        (1.7 * _CALM * IDLE.glance, IDLE.glance_every / _CALM, 0.65),
        (0.08, 5.9, 0.8),  # the nod
        (0.04, 4.7, 1.6),  # each arm's swing
        (0.04, 5.3, 1.6),
        (0.09, 6.1, 0.9),  # each hand's curl
        (0.09, 6.7, 0.9),
    ]
).T.copy()
_GLANCE = 3  # its column
_EYES_LEAD = 0.45  # seconds
_SWAY_RATES = np.array([[0.113, 0.197, 0.371], [0.131, 0.229, 0.317]])  # hertz, aside and ahead
_SWAY_SIZES = np.array([0.007, 0.0055, 0.004])  # hip heights
_BREATH_RATE, _SIGHS = 0.24, 0.031  # hertz; and that at which the rate itself wanders
_BLINK_EVERY, _BLINK = 3.6, 0.24  # seconds


class IdleMotion:
    def __init__(self, rng: np.random.Generator) -> None:
        self._starts = rng.uniform(0, _DRAWS.shape[1], _HELD.shape[1] + 1)
        self._phases, self._speed = rng.uniform(0, 2 * np.pi, (3, 3)), float(rng.uniform(0.88, 1.12))

    def at(self, time: float, restlessness: float) -> np.ndarray:
        """The postural channels, thrice: the hips' sway, which goes on while the hands work; the body; and the head."""
        return _signs(2 * np.pi * self._speed * time, time * restlessness, self._starts, self._phases, _DRAWS)

    def blink(self, time: float) -> float:
        """1 with the eyes shut."""
        cell, share = divmod(float(self._starts[-1]) + time / _BLINK_EVERY, 1)
        since = (share - 0.45 * (1 + float(_DRAWS[0, int(cell) % _DRAWS.shape[1]]))) * _BLINK_EVERY / _BLINK
        return math.sin(math.pi * since**0.65) if 0 < since < 1 else 0.0


@leaf
def _held(k: int, time: float, quicker: float, start: float, draws: np.ndarray) -> float:
    """Time is cut into cells, and at some moment of each the posture changes, taking `quicker` seconds less."""
    size, every, seconds = _HELD[0, k], _HELD[1, k], _HELD[2, k]
    cell = int(start + time / every)
    now, before = cell % draws.shape[1], (cell - 1) % draws.shape[1]
    since = (start + time / every - cell) * every - (1 + draws[1, now]) / 2 * (every - seconds)
    t = min(max(since / (seconds - quicker), 0.0), 1.0)
    return float(size * (draws[0, before] + t**3 * (10 + t * (6 * t - 15)) * (draws[0, now] - draws[0, before])))


@kernel
def _signs(turns: float, time: float, starts: np.ndarray, phases: np.ndarray, draws: np.ndarray) -> np.ndarray:
    signs, held = np.zeros((3, COUNT)), np.empty(_HELD.shape[1])
    for k in range(len(held)):
        held[k] = _held(k, time, 0.0, starts[k], draws)
    for axis in range(2):
        for k in range(len(_SWAY_SIZES)):
            signs[0, axis] += _SWAY_SIZES[k] * math.sin(turns * _SWAY_RATES[axis, k] + phases[axis, k])
    body, glance = signs[1], signs[2]
    body[Channel.HIPS_ASIDE.value], body[Channel.BEND_ASIDE.value] = 0.65 * held[0], 0.8 * held[0]
    body[Channel.SWAY_ASIDE.value] = 0.35 * held[0] + 0.5 * signs[0, 0]
    body[Channel.SWAY_AHEAD.value], body[Channel.TWIST.value] = held[1] + 0.7 * signs[0, 1], held[2]
    body[Channel.BREATH.value] = math.sin(turns * _BREATH_RATE + phases[2, 0] + 0.9 * math.sin(turns * _SIGHS))
    for side in range(2):
        body[Channel.ARM_SWING.value + side], body[Channel.FINGER_CURL.value + side] = held[5 + side], held[7 + side]
    glance[Channel.HEAD_TURN.value], glance[Channel.HEAD_NOD.value] = held[_GLANCE], held[4]
    glance[Channel.EYES_TURN.value] = 1.3 * _held(_GLANCE, time, _EYES_LEAD, starts[_GLANCE], draws) - held[_GLANCE]
    return signs
