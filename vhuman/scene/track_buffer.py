"""What one actor or thing did in each tick of a bake. All but the latest ticks are in a temporary file."""

from __future__ import annotations

import os
from typing import IO

import numpy as np

from ..support.disk_arrays import roomy

_KEPT = 600  # rows in memory


class TrackBuffer:
    """It has a row for each tick in which something changed, from the tick at which its subject came until it went."""

    def __init__(self, name: str, first: int, spool: IO[bytes]) -> None:
        self.name, self.first, self.last, self._spool = name, first, first, spool
        self._ticks: list[int] = []
        self._rows: list[np.ndarray] = []
        self._written: list[tuple[int, np.ndarray]] = []  # where each batch is in the spool, and its ticks
        self._state: object = None

    def is_at(self, tick: int, state: object) -> bool:
        """Is `state` still the very same? If not, give its row to `add`."""
        same, self._state, self.last = state is self._state, state, tick
        return same

    def add(self, row: np.ndarray) -> None:
        if len(self._rows) == _KEPT:
            self._written.append((self._spool.seek(0, os.SEEK_END), np.array(self._ticks)))
            self._spool.write(np.array(self._rows).tobytes())
            self._ticks, self._rows = [], []
        self._ticks.append(self.last)
        self._rows.append(row)

    def whole(self) -> tuple[np.ndarray, np.ndarray]:
        """The ticks, and their rows."""
        ticks = np.concatenate([*(own for _, own in self._written), self._ticks])
        rows = roomy((len(ticks), len(self._rows[0])))
        for k, (place, _) in enumerate(self._written):
            batch = rows[k * _KEPT : (k + 1) * _KEPT]
            self._spool.seek(place)
            batch[:] = np.frombuffer(self._spool.read(batch.nbytes)).reshape(batch.shape)
        rows[len(self._written) * _KEPT :] = self._rows
        return ticks, rows

    def present(self, ticks: np.ndarray) -> np.ndarray | None:
        there = (ticks >= self.first) & (ticks <= self.last)
        return None if there.all() else there
