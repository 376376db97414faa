"""LucidGloves, and others that speak to the OpenGloves driver: one line of text for each reading.

Legacy: thirteen numbers between &: five curls, a joystick, and buttons. Alpha: keys, each with its number. A to E are
the curls from the thumb on, (AB) is a splay and (BAC) is one joint. Force feedback goes back in the same encoding:
five numbers from 0, for a free finger, to 1000, for one that is held straight.

With force feedback on, as it is by default, the firmware waits up to a second for a line after each that it sends.
So every reading is answered.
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
_PATIENCE = 0.05  # seconds without a line, after which an answer is taken to be lost
_SILENCE = 3.0  # seconds without a line, after which the glove is told to start
_TRIGGER = "P"  # is worked out from the index finger, and ends one past the range of the sensors
_FEEDBACK_STEP = 15  # of 1000; less would only make the servos chatter


class OpenGloves(Decoder):
    """With no `bits`, it takes 10 until the numbers show 12, as a centred joystick does at once."""

    def __init__(self, bits: int | None = None) -> None:
        self._top, self._highest = 2 ** (bits or 10) - 1, 2 ** (bits or 12) - 1
        self._pending, self._run = b"", 0
        self._answer = "\n"  # until the encoding is known: a line in the other one would move the servos
        self._heard, self._answered, self._is_waiting = np.inf, np.inf, False
        self._limits = np.zeros(5, int)

    def decode(self, packets: Iterable[bytes], time: float) -> list[Sample]:
        *lines, self._pending = (self._pending + b"".join(packets)).split(b"\n")
        if len(self._pending) > 1024:
            self._pending, self.garbled = b"", self.garbled + 1
        samples = []
        self._heard = time if lines else min(self._heard, time)
        self._is_waiting |= bool(lines)
        for line in filter(None, map(bytes.strip, lines)):
            if line.startswith((b"Z", b"(Z")):  # the firmware's version, and the like
                continue
            numbers = _numbers(line)
            numbers.pop(_TRIGGER, None)
            values, largest = _sensors(numbers), max(numbers.values(), default=0)
            if values is None or largest > self._highest:
                self.garbled += 1
                continue
            self._answer = "{}&{}&{}&{}&{}\n" if b"&" in line else "A{}B{}C{}D{}E{}\n"
            self._run = self._run + 1 if largest > self._top else 0
            if self._run >= _AGREEING:
                self._top = self._highest
            if largest <= self._top:
                samples.append(Sample(time, GLOVE, values={k: v / self._top for k, v in values.items()}, scaled=True))
        return samples

    def resist(self, curls: np.ndarray) -> None:
        wanted = np.rint(1000 * (1 - np.clip(curls, 0, 1))).astype(int)
        self._limits = np.where((wanted == 0) | (np.abs(wanted - self._limits) >= _FEEDBACK_STEP), wanted, self._limits)

    def request(self, time: float) -> bytes:
        """One answer, however many lines have come: the firmware reads one at a time, and more would queue up."""
        if time - self._heard > _SILENCE:
            self._heard = time
            return b"(ZA)\n"  # some firmware waits to be told to start
        if not self._is_waiting and time - self._answered < _PATIENCE:
            self._answered = min(self._answered, time)
            return b""
        self._answered, self._is_waiting = time, False
        return self._answer.format(*self._limits).encode()

    def farewell(self) -> bytes:
        return self._answer.format(0, 0, 0, 0, 0).encode()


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
