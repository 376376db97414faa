"""Stand-ins for a user and for the hardware: motions of a hand, and each protocol's bytes for them."""

from __future__ import annotations

import json
import os
import socket
import threading
import time
from contextlib import contextmanager, suppress
from itertools import pairwise

import numpy as np
import pytest
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message_builder import OscMessageBuilder

import vhuman as vh
from vhuman.geometry.transforms import X, Y, Z, between, quaternion, rigid
from vhuman.imitation.devices.landmarks import landmarks_of, model_hand
from vhuman.imitation.devices.quantities import shaped

OPEN, CLOSED = shaped((95, -38, 0, 0), (0, 5, 5)), shaped((95, 0, 35, 35), (55, 65, 40))
CAN = np.array([0.0, 0.81, 0.45])


def table_with_can():
    scene = vh.Scene()
    scene.add_object("Table", box=(1, 0.04, 0.6), position=(0, 0.73, 0.5), fixed=True)
    scene.add_object("Can", cylinder=(0.03, 0.12), position=CAN, on="Table")
    return scene


def handshake(side: str, offset=(0, 0, 0)) -> np.ndarray:
    """The wrist of a hand that has the can before its palm, with the thumb on top."""
    hand, inward = model_hand(side), X if side == "r" else -X
    return rigid(np.column_stack([Z, Y, inward]) @ hand.directions, CAN - 0.09 * Z - 0.047 * inward + offset)


def motion(keys, rate=60):
    """(time, posture, wrist) at each frame, eased between such keys."""
    for (start, first, here), (end, last, there) in pairwise(keys):
        for frame in range(round(start * rate), round(end * rate)):
            t = (frame / rate - start) / (end - start)
            t = t * t * (3 - 2 * t)
            yield frame / rate, first + t * (last - first), between(here, there, t)


def pick_and_place(side: str = "r", down: float = 0.0):
    """It closes from 0.6 s, carries the can 20 cm along X, and opens from 2.6 s."""
    away = np.array([-0.08 if side == "r" else 0.08, 0, -0.08])
    there = np.array([0.2, -down, 0])
    return [
        (0.0, OPEN, handshake(side, away)),
        (0.6, OPEN, handshake(side)),
        (1.0, CLOSED, handshake(side)),
        (1.7, CLOSED, handshake(side, (0.1, 0.15, 0))),
        (2.4, CLOSED, handshake(side, there)),
        (2.6, CLOSED, handshake(side, there)),
        (3.0, OPEN, handshake(side, there)),
        (3.6, OPEN, handshake(side, there + away)),
    ]


def xr_packet(side: str, posture: np.ndarray, wrist: np.ndarray, count: int = 25) -> bytes:
    points = list(landmarks_of(model_hand(side), posture, wrist) * [-1, 1, -1])
    for knuckle in (17, 13, 9, 5):
        points.insert(knuckle, 0.7 * points[0] + 0.3 * points[knuckle])
    if count == 26:
        points.insert(0, (points[10] + points[11]) / 2)
    joints = [[*point.tolist(), 0, 0, 0, 1, 0.01] for point in points]
    return json.dumps({"hand": {"l": "left", "r": "right"}[side], "joints": joints}).encode()


def osc(address: str, *arguments):
    builder = OscMessageBuilder(address)
    for argument in arguments:
        builder.add_arg(argument)
    return builder.build()


def bundle(messages):
    builder = OscBundleBuilder(IMMEDIATELY)
    for message in messages:
        builder.add_content(message)
    return builder.build()


def unity(frame: np.ndarray) -> list[float]:
    mirror = np.diag([-1.0, 1, 1, 1])
    frame = mirror @ frame @ mirror
    return [*frame[:3, 3].tolist(), *quaternion(frame).tolist()]


def free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def send(port: int, *packets: bytes) -> None:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        for packet in packets:
            sender.sendto(packet, ("127.0.0.1", port))


def until(condition, seconds: float = 60):
    """Its first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.002)
    return value


class Cable:
    """A glove's end of a pseudo-terminal."""

    def __init__(self) -> None:
        pty, tty = pytest.importorskip("pty"), pytest.importorskip("tty")
        self._glove, self._host = pty.openpty()
        tty.setraw(self._host)
        os.set_blocking(self._glove, False)
        self.port = os.ttyname(self._host)

    def write(self, data: bytes) -> None:
        with suppress(BlockingIOError):
            os.write(self._glove, data)

    def read(self) -> bytes:
        try:
            return os.read(self._glove, 4096)
        except BlockingIOError:
            return b""

    def close(self) -> None:
        os.close(self._glove)
        os.close(self._host)


@contextmanager
def repeating(action, every: float = 0.004):
    """Call it over and over, in another thread."""
    stop = threading.Event()

    def loop():
        while not stop.wait(every):
            action()

    thread = threading.Thread(target=loop)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


class Sensors:
    """A CyberGlove on one user's hand: each sensor has its own gain and offset, and some run backwards."""

    def __init__(self, count: int = 22, dead: dict[int, int] | None = None, seed: int = 0) -> None:
        self._rng, self._dead, self._count = np.random.default_rng(seed), dead or {}, count
        self._gains = self._rng.uniform(45, 70, 22) * self._rng.choice([-1, 1], 22)
        self._offsets = self._rng.uniform(122, 134, 22)

    def values(self, posture: np.ndarray) -> np.ndarray:
        (opposition, flexion, _), p = posture[0], posture
        angles = [opposition + 0.5 * flexion, p[1, 1], p[2, 0], flexion - 0.4 * opposition]
        for row in (3, 6, 9, 12):
            angles += [p[row, 1], p[row + 1, 0], p[row + 2, 0], *([p[row - 3, 0] - p[row, 0]] if row > 3 else [])]
        values = self._offsets + self._gains * [*angles, 0, 0, 0] + self._rng.normal(0, 0.6, 22)
        values[list(self._dead)] = list(self._dead.values())
        return np.delete(np.rint(values).clip(1, 255).astype(np.uint8), [6, 9, 13, 17] if self._count == 18 else [])

    def record(self, posture: np.ndarray) -> bytes:
        return b"G" + self.values(posture).tobytes() + b"\0"
