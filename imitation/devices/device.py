"""What every device gives, and the two halves that most are made of: a link for bytes, and a protocol for sense."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

GLOVE = "glove"  # the part that a glove's samples are of: it may be on either hand


@dataclass(frozen=True, eq=False)
class Sample:
    """One reading. Frames are in the demonstrator's space: metres, Y up, ahead along +Z and left along +X."""

    time: float
    part: str  # "l", "r", GLOVE, or a tracker's serial number
    posture: np.ndarray | None = None
    frame: np.ndarray | None = None  # H-Anim's wrist frame, or a tracker's own
    values: Mapping[str, float] | None = None  # a glove's, by the names of `quantities.SENSORS`
    scaled: bool = False  # the values run from 0 to 1 over each sensor's range, and so serve without a calibration
    hand_length: float | None = None


class Device:
    """Anything that follows hands. Only `read` has to be written."""

    garbled = 0  # packets that made no sense, and were skipped

    def read(self, now: float) -> list[Sample]:
        """What has arrived since the last call. It never waits."""
        raise NotImplementedError

    def resist(self, curls: np.ndarray) -> None:
        """Keep each of five digits from closing past a curl, from 0 (straight) to 1 (free), if the device can."""

    def close(self) -> None:
        """Let go of the port."""


class Decoder:
    """A protocol, apart from any port and any clock."""

    garbled = 0

    def decode(self, packets: Iterable[bytes], time: float) -> list[Sample]:
        """Datagrams, or pieces of a stream that may be cut anywhere."""
        raise NotImplementedError

    def request(self, time: float) -> bytes:
        """What to send to the device just now."""
        return b""

    def resist(self, curls: np.ndarray) -> None:
        """As for a `Device`. It shows in the next `request`."""

    def farewell(self) -> bytes:
        return b""


class Link(Protocol):
    def receive(self) -> list[bytes]: ...
    def send(self, data: bytes) -> None: ...
    def close(self) -> None: ...


class Linked(Device):
    def __init__(self, link: Link, decoder: Decoder) -> None:
        self.link, self.decoder = link, decoder

    def read(self, now: float) -> list[Sample]:
        samples = self.decoder.decode(self.link.receive(), now)
        self.garbled = self.decoder.garbled
        self.link.send(self.decoder.request(now))
        return samples

    def resist(self, curls: np.ndarray) -> None:
        self.decoder.resist(curls)

    def close(self) -> None:
        self.link.send(self.decoder.farewell())
        self.link.close()
