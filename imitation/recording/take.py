"""One recording, from the devices to the file. It begins when a hand first appears."""

from __future__ import annotations

import time
from collections.abc import Iterator
from pathlib import Path
from threading import Event

import numpy as np

from vhuman.support.errors import InputError

from ..devices.hand_input import HandInput
from .demonstration import Moment
from .file_device import FileDevice
from .recorder import Recorder
from .storage import DemonstrationWriter

RATE = 60  # moments a second, from live devices


class Take:
    def __init__(self, hand_input: HandInput, recorder: Recorder, path: Path, seconds: float = np.inf) -> None:
        self.hand_input, self.recorder, self.path, self._seconds = hand_input, recorder, path, seconds
        self.stop = Event()  # set it, from any thread, to end the recording
        self.moment: Moment | None = None  # the latest
        self.moments = 0
        self.seen: set[str] = set()  # the sides
        self.carried: dict[str, None] = {}  # the objects, in order
        self._files = [device for device in hand_input.devices if isinstance(device, FileDevice)]

    @property
    def counts(self) -> dict[str, int]:
        return {"moments": self.moments, "dropouts": self.hand_input.dropouts, "garbled": self.hand_input.garbled}

    def run(self, patience: float = np.inf, hurry: bool = False) -> None:
        """Until it is stopped, or its files end. `patience` is the seconds to wait for a first hand.

        In a `hurry`, files alone are taken at their own rate, and as fast as they can be.
        """
        only_files = len(self._files) == len(self.hand_input.devices)
        writer, start = None, 0.0
        try:
            for now in self._file_times() if hurry and only_files else self._clock():
                hands = self.hand_input.read(now)
                if writer is None and hands:
                    writer, start = DemonstrationWriter(self.path, self.recorder.setting), now
                if writer is not None:
                    self._keep(self.recorder.step(now - start, hands), writer)
                    if now - start >= self._seconds:
                        break
                elif now > patience and not only_files:
                    break
                if self.stop.is_set() or (self._files and all(file.upcoming is None for file in self._files)):
                    break
        finally:
            if writer is not None:
                writer.close(self.counts)
        if writer is None:
            side = min(self.hand_input.wirings)
            cause = "the file does not have that hand. Try --device." if only_files else self.hand_input.silence(side)
            raise InputError(f"there was no hand to record: {cause}")

    def _keep(self, moment: Moment, writer: DemonstrationWriter) -> None:
        writer.write(moment)
        self.moment, self.moments = moment, self.moments + 1
        self.seen |= moment.hands.keys()
        self.carried |= dict.fromkeys(hand.carried for hand in moment.hands.values() if hand.carried)
        for side, wiring in self.hand_input.wirings.items():
            wiring.fingers.resist(self.recorder.hands[side].limits)

    def _clock(self) -> Iterator[float]:
        start = time.monotonic()
        while True:
            yield time.monotonic() - start
            time.sleep(-(time.monotonic() - start) % (1 / RATE))

    def _file_times(self) -> Iterator[float]:
        while times := [file.upcoming.time for file in self._files if file.upcoming is not None]:
            yield min(times)
