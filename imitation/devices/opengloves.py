"""LucidGloves, and others that speak to the OpenGloves driver: one line of text for each reading.

Legacy: thirteen numbers between &: five curls, a joystick, and buttons. Alpha: keys, each with its number. A to E are
the curls from the thumb on, (AB) is a splay and (BAC) is one joint. Force feedback goes back in the same encoding:
five numbers from 0, for a free finger, to 1000, for one that is held straight.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np

from vhuman.body.hanim import DIGITS

from .device import GLOVE, Decoder, Sample

_LEGACY = re.compile(rb"\d{1,4}(&\d{1,4}){6}(&[01]){6,8}&?")
_KEY = re.compile(rb"([A-Z]|\([A-Z]{2,3}\))(\d{0,4})")
_ALPHA = re.compile(rb"(?:%s)+" % _KEY.pattern)
_LETTERS = dict(zip(DIGITS, "ABCDE", strict=True))
_JOINTS = {  # a finger's joint A is in the palm
    digit: {"cmc": "A", "mcp": "B", "ip": "C"} if digit == "thumb" else {"mcp": "B", "pip": "C", "dip": "D"}
    for digit in DIGITS
}
_AGREEING = 3  # lines in a row with a number past 1023 that prove twelve bits
_SILENCE = 3.0  # seconds
_FEEDBACK_EVERY = 0.03  # seconds at least
_FEEDBACK_STEP = 15  # of 1000; less would only make the servos chatter


class OpenGloves(Decoder):
    """With no `bits`, it takes 10 until the numbers show 12, as a centred joystick does at once."""

    def __init__(self, bits: int | None = None) -> None:
        self._top, self._highest = 2 ** (bits or 10) - 1, 2 ** (bits or 12) - 1
        self._pending, self._run, self._legacy = b"", 0, False
        self._heard = np.inf
        self._wanted, self._sent, self._sent_at = np.zeros(5, int), np.zeros(5, int), -np.inf

    def decode(self, packets: Iterable[bytes], time: float) -> list[Sample]:
        *lines, self._pending = (self._pending + b"".join(packets)).split(b"\n")
        if len(self._pending) > 1024:
            self._pending, self.garbled = b"", self.garbled + 1
        samples = []
        self._heard = time if lines else min(self._heard, time)
        for line in filter(None, map(bytes.strip, lines)):
            if line.startswith((b"Z", b"(Z")):  # the firmware's version, and the like
                continue
            numbers = _numbers(line)
            values, largest = _sensors(numbers), max(numbers.values(), default=0)
            if values is None or largest > self._highest:
                self.garbled += 1
                continue
            self._legacy, self._run = b"&" in line, self._run + 1 if largest > self._top else 0
            if self._run >= _AGREEING:
                self._top = self._highest
            if largest <= self._top:
                samples.append(Sample(time, GLOVE, values={k: v / self._top for k, v in values.items()}, scaled=True))
        return samples

    def resist(self, curls: np.ndarray) -> None:
        self._wanted = np.rint(1000 * (1 - np.clip(curls, 0, 1))).astype(int)

    def request(self, time: float) -> bytes:
        if time - self._heard > _SILENCE:
            self._heard = time
            return b"(ZA)\n"  # some firmware waits to be told to start
        freed = ((self._wanted == 0) & (self._sent > 0)).any()
        changed = freed or np.abs(self._wanted - self._sent).max() >= _FEEDBACK_STEP
        if not changed or time - self._sent_at < _FEEDBACK_EVERY:
            return b""
        self._sent, self._sent_at = self._wanted, time
        return self._feedback(self._wanted)

    def farewell(self) -> bytes:
        return self._feedback(np.zeros(5, int)) if self._sent.any() else b""

    def _feedback(self, limits: np.ndarray) -> bytes:
        return (("{}&{}&{}&{}&{}\n" if self._legacy else "A{}B{}C{}D{}E{}\n").format(*limits)).encode()


def _numbers(line: bytes) -> dict[str, int]:
    """By alpha key. Nothing, if the line is neither encoding or is two lines run together."""
    if _LEGACY.fullmatch(line):
        return dict(zip("ABCDEFG", map(int, line.split(b"&")[:7]), strict=True))
    pairs = _KEY.findall(line) if _ALPHA.fullmatch(line) else []
    return {key.decode(): int(number) for key, number in pairs if number} if len(dict(pairs)) == len(pairs) else {}


def _sensors(numbers: dict[str, int]) -> dict[str, int] | None:
    values = {}
    for digit, letter in _LETTERS.items():
        joints = {f"{digit}_{joint}": f"({letter}A{key})" for joint, key in _JOINTS[digit].items()}
        if numbers.keys().isdisjoint(joints.values()):
            joints = {f"{digit}_curl": letter}
        for name, key in joints.items():
            if (number := numbers.get(key, numbers.get(letter))) is None:
                return None
            values[name] = number
        if f"({letter}B)" in numbers:
            values[f"{digit}_splay"] = numbers[f"({letter}B)"]
    return values
