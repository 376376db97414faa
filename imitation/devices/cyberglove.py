"""The CyberGlove's serial protocol, in its eight-bit binary form.

The host sends G. The glove answers with G, a byte from 1 to 255 for each sensor, and a zero. A record starts with S
instead if the glove has been left streaming. The glove can be set to add a status byte before the zero.
Its records tell the model. The CyberGlove III's twelve-bit mode is not read.
"""

from __future__ import annotations

from collections.abc import Iterable

from .device import GLOVE, Decoder, Sample

SENSORS_22 = (
    *("thumb_cmc", "thumb_mcp", "thumb_ip", "thumb_abd"),
    *("index_mcp", "index_pip", "index_dip"),
    *("middle_mcp", "middle_pip", "middle_dip", "index_middle_abd"),
    *("ring_mcp", "ring_pip", "ring_dip", "middle_ring_abd"),
    *("pinky_mcp", "pinky_pip", "pinky_dip", "ring_pinky_abd"),
    *("palm_arch", "wrist_pitch", "wrist_yaw"),
)
SENSORS_18 = tuple(name for name in SENSORS_22 if not name.endswith("_dip"))
_LAYOUTS = {1 + len(names) + status: names for names in (SENSORS_18, SENSORS_22) for status in (0, 1)}
_AGREEING = 3  # records in a row that fix a length; one that has lost bytes must not pass for another model's
_PATIENCE = 0.1  # seconds to wait for an answer before asking again


class CyberGlove(Decoder):
    """Tells the 18-sensor glove from the 22-sensor one by its records."""

    def __init__(self) -> None:
        self._pending, self._asked = b"", -_PATIENCE
        self._length = self._candidate = self._run = 0

    def decode(self, packets: Iterable[bytes], time: float) -> list[Sample]:
        *records, self._pending = (self._pending + b"".join(packets)).split(b"\0")
        if len(self._pending) > 256:
            self._pending, self.garbled = b"", self.garbled + 1
        samples = []
        for record in filter(None, records):  # a status byte may be zero
            self._asked = -_PATIENCE
            names = _LAYOUTS.get(len(record)) if record[0] in b"GS" else None
            count = len(names or ())
            self._candidate, self._run = count, self._run + 1 if count == self._candidate else 1
            if count and self._run >= _AGREEING:
                self._length = count
            if names is None or self._length not in (0, count):
                self.garbled += 1
            elif self._length:
                samples.append(Sample(time, GLOVE, values=dict(zip(names, record[1:], strict=False))))
        return samples

    def request(self, time: float) -> bytes:
        if time - self._asked < _PATIENCE:
            return b""
        self._asked = time
        return b"G"
