"""What a planner or a behavior raises when it cannot do what it was asked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import TypeVar

Option = TypeVar("Option")
Result = TypeVar("Result")


class Code(str, Enum):
    """The kind of a failure. Logic reads this, and never the message."""

    OUT_OF_REACH = "out-of-reach"
    BLOCKED = "blocked"  # a planner found something in the way
    COLLISION = "collision"  # a movement was stopped on its way
    NO_PATH = "no-path"
    NO_PLACE = "no-place"  # to set a thing down
    NO_GRASP = "no-grasp"
    WEAK_GRASP = "weak-grasp"  # it would hold, if the hand were stronger
    TOO_HEAVY = "too-heavy"
    UNSUITABLE = "unsuitable"  # the object's size or shape rules it out
    NOT_HELD = "not-held"
    BUSY = "busy"  # a hand, an object or another character is taken
    TARGET_MOVED = "target-moved"
    TARGET_GONE = "target-gone"
    GOAL_NOT_MET = "goal-not-met"
    TIMEOUT = "timeout"
    INVALID = "invalid"  # a mistake in the plan that shows only as it runs
    OTHER = "other"

    def __str__(self) -> str:
        return str(self.value)

    @property
    def is_hopeless(self) -> bool:
        """Would it be no better from another stance, or later?"""
        return self in (Code.TOO_HEAVY, Code.UNSUITABLE)


class Failure(Exception):
    """A behavior cannot do what it was asked. The message is the reason, for the user."""

    code = Code.OTHER

    def __init__(self, reason: object = "", code: Code = Code.OTHER) -> None:
        super().__init__(reason)
        self.code = code


class Reasons(Counter[tuple[str, Code]]):
    """A tally of why the options of a search have failed."""

    def add(self, failure: Failure, weight: int = 1) -> None:
        self[str(failure), failure.code] += weight

    def commonest(self) -> Failure | None:
        return Failure(*self.most_common(1)[0][0]) if self else None


def first_feasible(attempt: Callable[[Option], Result], options: Iterable[Option], otherwise: Failure) -> Result:
    """The result for the first option that does not fail. Raises the first failure, or `otherwise` for no options."""
    first = None
    for option in options:
        try:
            return attempt(option)
        except Failure as failure:
            first = first or failure
    raise first or otherwise


@contextmanager
def failing_as(context: str) -> Iterator[None]:
    """Put `context` before the reason of a failure in the block."""
    try:
        yield
    except Failure as failure:
        raise Failure(f"{context}: {failure}", failure.code) from None
