"""How much searching one decision may take, so that one which cannot succeed ends soon.

Work is counted, and not timed, so a bake comes out the same on any machine and with any cache. The unit is about a
second of one core.
"""

from __future__ import annotations

from dataclasses import dataclass

PLACEMENT = 1 / 9000  # closing a hand in imagination
SETTLING, TWO_HANDED_GUESS, ROUTE = 0.02, 0.004, 0.06
_ALLOWANCE = 6.0


@dataclass(eq=False)
class SearchBudget:
    spent: float = 0.0

    def allows(self, work: float = 0.0) -> bool:
        return self.spent + work < _ALLOWANCE
