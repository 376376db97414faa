"""What a performer gives, tick by tick. The devices behind it are found through an entry point."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np

from ..support.errors import InputError

BROWSER = "browser"  # the name of the device that is a page of the web stage


@dataclass(frozen=True, eq=False)
class HandReading:
    posture: np.ndarray  # (15, 3), as in `body.hand`
    wrist: np.ndarray | None = None  # (4, 4) H-Anim's wrist frame, if anything tracks it


@dataclass(frozen=True, eq=False)
class Reading:
    """Whatever is not tracked just now is left out."""

    hands: Mapping[str, HandReading] = field(default_factory=dict)  # by side
    body: np.ndarray | None = None  # a pose of the performer's skeleton

    def __bool__(self) -> bool:
        return bool(self.hands) or self.body is not None


class Feed:
    """Only `read` has to be written."""

    live = False  # it runs by the clock; a file is read as fast as it can be
    ended = False
    legend: tuple[tuple[str, str], ...] = ()  # the keys that it answers to, and what they do
    script: Path | None = None  # for a page of the web stage, if that is where the hands come from

    def read(self, now: float) -> Reading:
        """It never waits."""
        raise NotImplementedError

    def press(self, key: str, dt: float) -> None:
        """A key of the window has been down for `dt` seconds more, or with 0 has just gone down."""

    def receive(self, message: dict[str, Any]) -> None:
        """Take a message that its `script` has sent."""

    def silence(self) -> str:
        """Why nothing may have come."""
        return "the input holds no motion."

    def close(self) -> None:
        """Let go of the ports."""


class Replay(Feed):
    """Readings that are known beforehand, `rate` to a second."""

    def __init__(self, readings: list[Reading], rate: float) -> None:
        self.readings, self.rate = readings, rate

    def read(self, now: float) -> Reading:
        index, last = round(now * self.rate), len(self.readings) - 1
        self.ended = index >= last
        return self.readings[min(index, last)]


class Inputs(Protocol):
    """What the entry point `vhuman.inputs` offers."""

    def open_hands(self, fingers: Mapping[str, str], wrists: Mapping[str, str], user: str | None) -> Feed:
        """Both have a device's or a file's name for each side. `user` names a calibration."""

    def open_body(self, name: str, height: float) -> Feed:
        """A VMC sender's body, as poses of the built-in human of that height."""


def inputs() -> Inputs:
    for point in entry_points(group="vhuman.inputs"):
        return cast(Inputs, point.load())
    raise InputError("the devices are not installed. In the clone, run: pip install .")
