"""Signs of life, as a function of time: breath, sway, shifts of weight, glances, blinks and stirring fingers.

Nothing is stepped or stored, so it costs nothing until somebody looks. Each sign has its own irregular rhythm.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .motion_model import IDLE
from .postural_channels import COUNT, Channel
from .timing import minimum_jerk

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
).T
_GLANCE = 3  # its column
_EYES_LEAD = 0.45  # seconds
_SWAY_RATES = np.array([[0.113, 0.197, 0.371], [0.131, 0.229, 0.317]])  # hertz, aside and ahead
_SWAY_SIZES = np.array([0.007, 0.0055, 0.004])  # hip heights
_BREATH_RATE = 0.24  # hertz
_BLINK_EVERY, _BLINK = 3.6, 0.24  # seconds


class Signs(NamedTuple):
    """The first three are values of the postural channels."""

    sway: np.ndarray  # of the hips alone, which goes on while the hands work
    body: np.ndarray
    glance: np.ndarray
    blink: float  # 1 with the eyes shut


class IdleMotion:
    def __init__(self, rng: np.random.Generator) -> None:
        self._starts = rng.uniform(0, _DRAWS.shape[1], _HELD.shape[1] + 1)
        self._phases, self._speed = rng.uniform(0, 2 * np.pi, (3, 3)), float(rng.uniform(0.88, 1.12))

    def at(self, time: float, restlessness: float) -> Signs:
        sway, body, glance = np.zeros((3, COUNT))
        turns = 2 * np.pi * self._speed * time
        sway[[Channel.HIPS_ASIDE, Channel.HIPS_AHEAD]] = np.sin(turns * _SWAY_RATES + self._phases[:2]) @ _SWAY_SIZES
        shift, ahead, twist, turn, nod, *limbs = self._held(time * restlessness, 0.0).tolist()
        body[Channel.SWAY_ASIDE] = 0.35 * shift + 0.5 * sway[Channel.HIPS_ASIDE]
        body[Channel.SWAY_AHEAD] = ahead + 0.7 * sway[Channel.HIPS_AHEAD]
        body[[Channel.HIPS_ASIDE, Channel.BEND_ASIDE, Channel.TWIST]] = 0.65 * shift, 0.8 * shift, twist
        body[[Channel.ARM_SWING, Channel.ARM_SWING + 1, Channel.FINGER_CURL, Channel.FINGER_CURL + 1]] = limbs
        body[Channel.BREATH] = np.sin(turns * _BREATH_RATE + self._phases[2, 0] + 0.9 * np.sin(turns * 0.031))
        eyes = self._held(time * restlessness, _EYES_LEAD)[_GLANCE]
        glance[[Channel.HEAD_TURN, Channel.HEAD_NOD, Channel.EYES_TURN]] = turn, nod, 1.3 * eyes - turn
        cell, share = divmod(self._starts[-1] + time / _BLINK_EVERY, 1)
        since = (share - 0.45 * (1 + _DRAWS[0, int(cell) % _DRAWS.shape[1]])) * _BLINK_EVERY / _BLINK
        return Signs(sway, body, glance, float(np.sin(np.pi * since**0.65)) if 0 < since < 1 else 0.0)

    def _held(self, time: float, quicker: float) -> np.ndarray:
        """Time is cut into cells, and at some moment of each the posture changes, taking that many seconds less."""
        sizes, every, seconds = _HELD
        cells, shares = np.divmod(self._starts[:-1] + time / every, 1)
        now, before = (cells.astype(int) - [[0], [1]]) % _DRAWS.shape[1]
        onsets = (1 + _DRAWS[1, now]) / 2 * (every - seconds)
        changed = minimum_jerk(np.clip((shares * every - onsets) / (seconds - quicker), 0, 1))
        return np.asarray(sizes * (_DRAWS[0, before] + changed * (_DRAWS[0, now] - _DRAWS[0, before])))
