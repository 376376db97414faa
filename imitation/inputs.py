"""Devices and recordings as input for the performing tools, which reach this through an entry point."""

from __future__ import annotations

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from vhuman.body.human import build_human
from vhuman.performing.feeds import BROWSER, Feed, HandReading, Reading
from vhuman.support.errors import InputError

from .devices.calibration import calibration_of
from .devices.catalogue import open_hand_input
from .devices.device import Device, Sample
from .devices.hand_input import HandInput, Wiring
from .devices.links import UdpLink
from .devices.mouse import MouseHands
from .devices.vmc_body import VmcBody
from .live.tracked_hands import HandTracker
from .recording.file_device import FileDevice

_OVERDUE = 2.5  # of a source's usual intervals
_SLOWEST = 0.25  # seconds between samples


class _Cadence:
    """Tells a loss from the wait for a slow source's next sample."""

    def __init__(self) -> None:
        self._sample: np.ndarray | None = None
        self._time, self._usual = -np.inf, 0.0

    def is_current(self, sample: np.ndarray, now: float) -> bool:
        if sample is not self._sample:
            if self._sample is not None:
                gap = min(now - self._time, _SLOWEST)
                self._usual += (0.2 if self._usual else 1.0) * (min(gap, 2 * self._usual or gap) - self._usual)
            self._sample, self._time = sample, now
        return now - self._time <= _OVERDUE * (self._usual or _SLOWEST)


class _Hands(Feed):
    def __init__(self, hand_input: HandInput) -> None:
        self._hand_input, self._files = (
            hand_input,
            [device for device in hand_input.devices if isinstance(device, FileDevice)],
        )
        self._mouse = next((device for device in hand_input.devices if isinstance(device, MouseHands)), None)
        self._cadences = defaultdict[str, _Cadence](_Cadence)
        self.live = len(self._files) < len(hand_input.devices)
        self._start = min((file.upcoming.time for file in self._files if file.upcoming is not None), default=0.0)
        if self._mouse is not None:
            self._mouse.side = max(hand_input.wirings)
            keys = ("Space", "close the hand"), ("1 to 6", "its grasp"), ("A D, W S, Z X", "turn, tip, roll")
            self.legend = (*keys, ("Tab", "other hand"))

    def read(self, now: float) -> Reading:
        hands = self._hand_input.read(now + self._start)
        self.ended = bool(self._files) and all(file.upcoming is None for file in self._files)
        seen = {side: hand for side, hand in hands.items() if self._cadences[side].is_current(hand.posture, now)}
        return Reading({side: HandReading(hand.posture, hand.wrist) for side, hand in seen.items()})

    def press(self, key: str, dt: float) -> None:
        if (mouse := self._mouse) is not None:
            mouse.press(key, dt)
            if key == "TAB" and not dt:
                mouse.side = "l" if mouse.side == "r" else "r"

    def silence(self) -> str:
        if self.live:
            return self._hand_input.silence(min(self._hand_input.wirings))
        return "the file does not have the hand that is needed. Use the other hand, or another file."

    def close(self) -> None:
        self._hand_input.close()


class _Page(Device):
    """Keeps only each hand's newest sample, so that nothing piles up."""

    def __init__(self) -> None:
        self.newest: dict[str, Sample] = {}

    def read(self, now: float) -> list[Sample]:
        samples, self.newest = self.newest, {}
        return [replace(sample, time=now) for sample in samples.values()]


class _PageHands(_Hands):
    script = Path(__file__).parent / "live" / "static" / "performer.js"

    def __init__(self, sides: Iterable[str]) -> None:
        self._page, self._tracker = _Page(), HandTracker(np.zeros(3))
        super().__init__(HandInput({side: Wiring(self._page) for side in sides}))

    def receive(self, message: dict[str, Any]) -> None:
        self._page.newest |= {sample.part: sample for sample in self._tracker.samples(message, time.monotonic())}

    def silence(self) -> str:
        return "no page sent a hand. Open the address, and choose Enter VR or Use the webcam."


class _BodyFeed(Feed):
    live = True

    def __init__(self, link: UdpLink, decoder: VmcBody) -> None:
        self._link, self._decoder = link, decoder
        self._pose: np.ndarray | None = None
        self._cadence = _Cadence()

    def read(self, now: float) -> Reading:
        if (pose := self._decoder.decode(self._link.receive())) is not None:
            self._pose = pose
        return Reading(
            body=self._pose if self._pose is not None and self._cadence.is_current(self._pose, now) else None
        )

    def silence(self) -> str:
        if self._decoder.garbled:
            return f"{self._decoder.garbled} packets were not VMC. Check what sends to this port."
        return "no body came. Check that the sender is on, that it sends to this port, and that it sends Hips."

    def close(self) -> None:
        self._link.close()


def open_hands(fingers: Mapping[str, str], wrists: Mapping[str, str], user: str | None) -> Feed:
    if BROWSER in (names := {name.lower() for name in (*fingers.values(), *wrists.values())}):
        if len(names) > 1:
            raise InputError("a browser gives fingers and wrists alike. Use it alone, as in --device browser.")
        return _PageHands(fingers)
    return _Hands(open_hand_input(fingers, wrists, calibration_of(user)))


def open_body(name: str, height: float) -> Feed:
    match = re.fullmatch(r"(?i:vmc)(?::(?:([^:/]+):)?(\d{1,5}))?", name)
    if match is None or not 0 < int(match[2] or 39539) < 65536:
        raise InputError("write it as vmc, vmc:PORT or vmc:HOST:PORT, with a port up to 65535.", name)
    decoder = VmcBody(build_human().skeleton, height / 1.75)
    return _BodyFeed(UdpLink(match[1] or "127.0.0.1", int(match[2] or 39539)), decoder)
