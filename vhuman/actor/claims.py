"""Who is after which thing, so that two characters never go for the same one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Generic, TypeVar

from ..world.objects import Thing
from .steps import Step

Claimant = TypeVar("Claimant")


class Claims(Generic[Claimant]):
    """A claim lasts while its step runs. It is on all the parts of a mechanism's link."""

    def __init__(self) -> None:
        self._wholes: dict[Step, object] = {}
        self._claimants: dict[object, dict[Step, Claimant]] = {}

    def on(self, thing: Thing) -> Iterable[Claimant]:
        return self._claimants.get(thing.link or thing, {}).values()

    def add(self, step: Step, claimant: Claimant, thing: Thing) -> None:
        self.drop(step)
        whole = self._wholes[step] = thing.link or thing
        self._claimants.setdefault(whole, {})[step] = claimant

    def drop(self, step: Step) -> None:
        if (whole := self._wholes.pop(step, None)) is not None:
            del self._claimants[whole][step]
            if not self._claimants[whole]:
                del self._claimants[whole]

    def __len__(self) -> int:
        return len(self._wholes)
