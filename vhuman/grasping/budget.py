"""How much searching one decision may take, so that one which cannot succeed ends soon.

Work is counted, and not timed, so a bake comes out the same on any machine and with any cache. The unit is about a
second of one core.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

PLACEMENT = 1 / 9000  # one closure of a hand's spheres
SETTLING, TWO_HANDED_GUESS, ROUTE = 0.02, 0.004, 0.06
RANKING_SWEEPS, SWEEP = 0.2, 0.01  # of a door or a drawer
_ALLOWANCE, _RESERVE = 6.0, 3.0


@dataclass(eq=False)
class SearchBudget:
    spent: float = 0.0

    def allows(self, work: float = 0.0) -> bool:
        return self.spent + work < _ALLOWANCE

    @contextmanager
    def in_part(self) -> Iterator[None]:
        """For a first way of doing a thing, which must leave enough for a second."""
        self.spent += _RESERVE
        try:
            yield
        finally:
            self.spent = min(self.spent - _RESERVE, _ALLOWANCE - _RESERVE)
