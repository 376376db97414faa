"""What is kept of an edit in order to take it back, and the stacks of those."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

import numpy as np

from ...scene.handles import Character
from ...scene.host_edits import parts_of
from ...scene.scene import Scene
from ...support.errors import InputError
from ...world.ports.port import Port
from .document import Elements

MOST_STEPS = 200


@dataclass(frozen=True, eq=False)
class LiveState:
    """Of a character or an object in the running scene, where it may be far from its place in the document."""

    transform: np.ndarray
    heading: float = 0.0  # of a character
    openings: dict[str, float] = field(default_factory=dict)  # of a mechanism's parts, by name
    ports: tuple[Port, ...] = ()


def states_of(scene: Scene, names: Iterable[str]) -> dict[str, LiveState]:
    """Of those that are there."""
    states = {}
    for handle in (scene[name] for name in names if name in scene):
        if isinstance(handle, Character):
            states[handle.name] = LiveState(handle._actor.spot.copy(), handle.heading)
        else:
            parts = [scene[part.name] for part in parts_of(handle._thing)]
            openings = {part.name: min(max(part.opening, 0), 1) for part in parts if part.opening is not None}
            states[handle.name] = LiveState(handle._thing.transform, 0.0, openings, handle._thing.ports)
    return states


def restore(scene: Scene, name: str, state: LiveState, moves: bool) -> None:
    """Unless it `moves`, it stays where it is."""
    handle = scene[name]
    if isinstance(handle, Character):
        if moves:
            handle.heading, handle.position = state.heading, state.transform[:3, 3]
        return
    handle._thing.ports = state.ports
    if moves:
        for part, opening in state.openings.items():
            if part in scene:
                scene[part].opening = opening
        handle._put(state.transform)


@dataclass(frozen=True, eq=False)
class Step:
    """How things were before an edit; or, on the redo stack, after it."""

    label: str
    subject: str
    elements: Elements
    states: dict[str, LiveState]  # of the subject, and of what stood on it
    moves: bool = True
    gesture: Hashable = None  # edits that follow one another with the same one are a single step


class UndoStack:
    def __init__(self) -> None:
        self.steps = {way: deque[Step](maxlen=MOST_STEPS) for way in ("undo", "redo")}

    @property
    def labels(self) -> dict[str, str | None]:
        return {way: steps[-1].label if steps else None for way, steps in self.steps.items()}

    def push(self, step: Step) -> None:
        self.steps["undo"].append(step)
        self.steps["redo"].clear()

    def continues(self, gesture: Hashable) -> bool:
        done = self.steps["undo"]
        return bool(done) and done[-1].gesture == gesture and not self.steps["redo"]

    def next(self, way: str) -> Step:
        if not self.steps[way]:
            raise InputError(f"there is nothing to {way}.")
        return self.steps[way][-1]

    def turn(self, way: str, inverse: Step) -> None:
        """The next step of that way has been taken."""
        self.steps[way].pop()
        self.steps["redo" if way == "undo" else "undo"].append(inverse)
