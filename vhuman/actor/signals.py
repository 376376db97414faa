"""Signals between characters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from ..support.xml import key


class Signals:
    """Each character keeps those that it is sent until it takes them, so it does not matter who is first."""

    def __init__(self) -> None:
        self.fresh: list[
            tuple[str, str | None]
        ] = []  # their names and their senders', until the scene has told of them
        self._kept: WeakKeyDictionary[object, Counter[str]] = WeakKeyDictionary()

    def send(self, name: str, sender: str | None, receivers: Iterable[object]) -> None:
        self.fresh.append((name, sender))
        for actor in receivers:
            self._kept.setdefault(actor, Counter())[key(name)] += 1

    def kept_by(self, actor: object) -> list[str]:
        return list(self._kept.get(actor, Counter()).elements())

    def has(self, actor: object, name: str) -> bool:
        return key(name) in self._kept.get(actor, ())

    def take(self, actor: object, name: str) -> None:
        self._kept[actor] -= Counter([key(name)])
