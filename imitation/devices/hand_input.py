"""All that a user wears, put together: fingers from one device and the wrist perhaps from another, calibrated."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from vhuman.body.hanim import SIDE_WORDS
from vhuman.support.errors import InputError, unknown

from ..recording.demonstration import HandState
from .calibration import Calibration, usual_map
from .device import GLOVE, Device, Sample

STALE = 0.1  # seconds without a sample that make a dropout
_SPIKE = 0.35  # radians by which a glove's joint jumps, from one sample to the next, only if a number is garbled


@dataclass(eq=False)
class Wiring:
    """Where one hand comes from."""

    fingers: Device
    wrist: Device | None = None  # if not `fingers`
    tracker: str | None = None  # its serial number, if the wrist's device has trackers and not hands


@dataclass(eq=False)
class _Latest:
    posture: np.ndarray | None = None
    wrist: np.ndarray | None = None
    posture_time: float = -np.inf
    wrist_time: float = -np.inf
    recent: deque[np.ndarray] = field(default_factory=lambda: deque(maxlen=2))
    tracked: bool = False


class HandInput:
    def __init__(self, wirings: Mapping[str, Wiring], calibration: Calibration | None = None) -> None:
        self.wirings, self.calibration = wirings, calibration or Calibration()
        self.devices = list(dict.fromkeys(d for w in wirings.values() for d in (w.fingers, w.wrist) if d is not None))
        self.place = np.eye(4)  # from the demonstrator's space to the world
        self.dropouts = 0
        self.heard: set[str] = set()  # the parts that samples have been of
        self._latest = {side: _Latest() for side in wirings}

    @property
    def garbled(self) -> int:
        return sum(device.garbled for device in self.devices)

    def samples(self, now: float) -> dict[str, tuple[list[Sample], list[Sample]]]:
        """For each side, what has just come for its fingers, and for its wrist."""
        arrived = {device: device.read(now) for device in self.devices}
        if len(self.heard) < 64:
            self.heard |= {sample.part for samples in arrived.values() for sample in samples}
        return {
            side: (
                [s for s in arrived[w.fingers] if s.part in (side, GLOVE) and (s.values or s.posture is not None)],
                [s for s in arrived[w.wrist or w.fingers] if s.part == (w.tracker or side) and s.frame is not None],
            )
            for side, w in self.wirings.items()
        }

    def read(self, now: float) -> dict[str, HandState]:
        """The hands that are tracked just now."""
        hands = {}
        for side, (fingers, wrists) in self.samples(now).items():
            latest = self._latest[side]
            for sample in fingers:
                latest.posture, latest.posture_time = self._posture(side, sample), sample.time
            if wrists:
                latest.wrist, latest.wrist_time = self._wrist(side, wrists[-1]), wrists[-1].time
            placed = latest.wrist is not None or self.wirings[side].wrist is not None
            tracked = now - min(latest.posture_time, latest.wrist_time if placed else now) <= STALE
            self.dropouts += latest.tracked and not tracked
            latest.tracked = tracked
            if tracked and latest.posture is not None:
                hands[side] = HandState(latest.posture, None if latest.wrist is None else self.place @ latest.wrist)
        return hands

    def silence(self, side: str, what: str = "") -> str:
        """Say why nothing may have come for a hand, or for `what` of it."""
        wiring, latest = self.wirings[side], self._latest[side]
        what = what or ("wrist" if latest.posture is not None else "fingers")
        text = f"nothing came for the {SIDE_WORDS[side]} hand's {what}."
        if wiring.tracker is not None and what == "wrist":
            trackers = sorted(self.heard - {*SIDE_WORDS, GLOVE})
            return f"{text} {unknown('tracker', wiring.tracker, trackers)}"
        if self.garbled:
            return f"{text} {self.garbled} packets made no sense: check the kind of device, and its baud rate."
        return f"{text} Check that the device is on, and that it sends to this port."

    def close(self) -> None:
        for device in self.devices:
            device.close()

    def _posture(self, side: str, sample: Sample) -> np.ndarray | None:
        if sample.values is None:
            return sample.posture
        glove = self.calibration.glove(side, sample.values)
        if glove is None and not sample.scaled:
            raise InputError("this glove's values mean nothing until it is calibrated. Run `vhuman calibrate` with it.")
        posture = raw = (glove or usual_map(tuple(sample.values))).posture(sample.values)
        recent = self._latest[side].recent  # neither protocol has a checksum, so a jump counts once it is confirmed
        if len(recent) == 2 and np.abs(raw - recent[1]).max() > _SPIKE:
            posture = np.median([*recent, raw], 0)
        recent.append(raw)
        return posture

    def _wrist(self, side: str, sample: Sample) -> np.ndarray | None:
        if self.wirings[side].tracker is None or sample.frame is None:
            return sample.frame
        if side not in self.calibration.mounts:
            raise InputError("it is not known how the tracker sits on the hand. Run `vhuman calibrate` with it.")
        return np.asarray(self.calibration.room @ sample.frame @ self.calibration.mounts[side])
