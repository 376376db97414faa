"""Keeping a thread's reading to certain folders, while it works for somebody who may not see the others."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError

_current = threading.local()  # not a context variable, which a sliced job's greenlet would not inherit


class Fence:
    """Links are followed first, so one that leads outside is outside."""

    def __init__(self, places: Iterable[Path] = ()) -> None:
        self._places = frozenset(map(_real, places))
        self.learnt: set[Path] = set()  # the files that were read while it was learning, as they were named

    @property
    def places(self) -> frozenset[Path]:
        return self._places

    def allow(self, place: Path) -> None:
        """A file, or a folder with all that is below it."""
        self._places |= {_real(place)}

    def holds(self, path: Path) -> bool:
        try:
            real = _real(path)
        except ValueError:  # a null character
            return False
        return not self._places.isdisjoint((real, *real.parents))

    @contextmanager
    def standing(self, learning: bool = False) -> Iterator[None]:
        """While `learning`, nothing is refused, and each file that is read is allowed from then on."""
        before, _current.fence = getattr(_current, "fence", None), (self, learning)
        try:
            yield
        finally:
            _current.fence = before


def is_allowed(path: Path) -> bool:
    fence, learning = getattr(_current, "fence", None) or (None, False)
    if fence is not None and learning and os.path.isfile(path):  # noqa: PTH113 - unlike Path's, it never raises
        fence.allow(path)
        fence.learnt.add(Path(os.path.abspath(path)))  # noqa: PTH100
    return fence is None or learning or fence.holds(path)


def check_allowed(path: Path, where: object = None) -> Path:
    """The error is the same whether the file exists or not."""
    if not is_allowed(path):
        raise InputError(
            f"{path.name[:200]!r} is outside the folders that may be read. Put it beside the scene.", where
        )
    return path


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
