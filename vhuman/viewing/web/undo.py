"""What is kept of an edit in order to take it back, and the stacks of those."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass

from ...scene.editing import SavedState
from ...support.errors import InputError
from .document import Elements

MOST_STEPS = 200


@dataclass(frozen=True, eq=False)
class UndoStep:
    """How things were before an edit; or, on the redo stack, after it."""

    label: str
    subject: str
    elements: Elements
    states: dict[str, SavedState]  # of the subject, and of what stood on it
    moves: bool = True
    gesture: Hashable = None  # edits that follow one another with the same one are a single step


class UndoStack:
    def __init__(self) -> None:
        self.steps = {way: deque[UndoStep](maxlen=MOST_STEPS) for way in ("undo", "redo")}

    @property
    def labels(self) -> dict[str, str | None]:
        return {way: steps[-1].label if steps else None for way, steps in self.steps.items()}

    def push(self, step: UndoStep) -> None:
        self.steps["undo"].append(step)
        self.steps["redo"].clear()

    def continues(self, gesture: Hashable) -> bool:
        done = self.steps["undo"]
        return bool(done) and done[-1].gesture == gesture and not self.steps["redo"]

    def next(self, way: str) -> UndoStep:
        if not self.steps[way]:
            raise InputError(f"there is nothing to {way}.")
        return self.steps[way][-1]

    def turn(self, way: str, inverse: UndoStep) -> None:
        """The next step of that way has been taken."""
        self.steps[way].pop()
        self.steps["redo" if way == "undo" else "undo"].append(inverse)
