"""Editing a running scene. Each edit goes into the scene, into its document and onto the undo stack."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ...scene.editing import (
    SavedState,
    part_names,
    restore_state,
    riders_of,
    save_state,
    set_ports,
    transplant,
    upright_transform,
)
from ...scene.handles import Character, SceneObject
from ...scene.scene import Scene
from ...support.errors import InputError, log
from ...support.xml import Node
from ...world.ports.port import Port
from .clients import Client
from .document import Elements, SceneDocument, has_same_model, placed_at, with_attributes
from .loader import Loader
from .messages import Message, text
from .stage import LiveStage
from .undo import UndoStack, UndoStep

T = TypeVar("T")


class Edits:
    def __init__(self, stage: LiveStage, loader: Loader, document: SceneDocument) -> None:
        self.stage, self.loader, self.document, self.stack = stage, loader, document, UndoStack()
        self.on_change: Callable[[], None] = lambda: None
        self._starts: dict[str, np.ndarray] = {}  # where those were loaded that have a support or a seat
        stage.on("remove", self._remove)
        stage.on("undo", self._turn)
        stage.on("redo", self._turn)

    def begin(self, document: SceneDocument) -> None:
        """With another scene file."""
        self.document, self.stack, self._starts = document, UndoStack(), {}

    def note_starts(self) -> None:
        """The stage's scene has just been loaded."""
        scene = self.stage.scene
        for name, node in self.document.elements.items():
            if node and name in scene and (node.get("on") or node.get("seat")):
                self._starts[name] = upright_transform(scene[name])

    def aside(self, work: Callable[[], T], then: Callable[[T], Message | None]) -> Future[Message | None]:
        """As the stage's, for work that is void if another scene is opened meanwhile."""
        stack = self.stack

        def finish(outcome: T) -> Message | None:
            if stack is not self.stack:
                raise InputError("another scene has been opened meanwhile. Try again in this one.")
            return then(outcome)

        return self.stage.aside(work, finish)

    def element_of(self, name: str) -> str | None:
        """The name of the document's element that it comes from: for a door, that of the whole cupboard."""
        return next((own for own in part_names(self.stage.scene[name]) if self.document.elements.get(own)), None)

    def add(self, node: Node, alone: Scene, verb: str = "Change the rig of") -> None:
        """`alone` is the loader's, for that node. It takes the place of any of its name, with that `verb`."""
        name = node.need("name").text
        is_new = name not in self.stage.scene
        step = self._step(
            f"Add {name}" if is_new else f"{verb} {name}", name, {name: node}, is_new or node.is_("object")
        )
        transplant(self.stage.scene, name, alone)
        self._commit(step, {name: node})

    @contextmanager
    def moving(self, name: str, gesture: Hashable) -> Iterator[None]:
        """Around a move of a character or an object, whose new place is then the one that it starts in."""
        if (own := self.element_of(name)) is None or (node := self.document.elements[own]) is None:
            _warn_if_of_a_level(self, name)
            yield
            return
        changes, step = dict[str, Node | None](), None
        if not self.stack.continues(gesture := (own, gesture)):
            changes = self._detached(own, "on") | {own: node}
            step = replace(self._step(f"Move {own}", own, changes), gesture=gesture)
        yield
        handle = self.stage.scene[own]
        changes[own] = with_attributes(placed_at(node, upright_transform(handle)), **_opening(handle))
        self._commit(step, changes)

    def set_ports(self, node: Node, ports: tuple[Port, ...]) -> None:
        """The node has them as its children."""
        name = node.need("name").text
        step = self._step(f"Move a port of {name}", name, {name: node}, moves=False)
        set_ports(self.stage.scene[name], ports)
        self.stage.describe()
        self._commit(step, {name: node})

    def catch_up(self, loaded: Elements, old: Scene) -> None:
        """The stage's scene was loaded from those elements. Bring in the edits that `old` has had since."""
        if changes := self.document.changes_since(loaded):
            self._bring(UndoStep("", "", changes, _states_of(old, changes)), loaded, {})

    def _remove(self, client: Client, message: Message) -> None:
        name = text(message, "name")
        if (own := self.element_of(name)) is None:
            _warn_if_of_a_level(self, name)
            return self.stage.scene.remove(name)
        changes = self._detached(own, "on") | self._detached(own, "seat") | {own: None}
        step = self._step(f"Remove {own}", own, changes)
        self.stage.scene.remove(own)
        return self._commit(step, changes)

    def _turn(self, client: Client, message: Message) -> Future[Message | None]:
        """Undo or redo. The document changes at once, and the scene follows when the models have been read."""
        step, present = self.stack.next(message["type"]), self.document.elements
        inverse = replace(step, elements={name: present.get(name) for name in step.elements}, states={}, gesture=None)
        outcome = self._bring(step, present, inverse.states)
        self.stack.turn(message["type"], inverse)
        self.document = self.document.edited(step.elements)
        self.on_change()
        return outcome

    def _bring(self, step: UndoStep, present: Elements, before: dict[str, SavedState]) -> Future[Message | None]:
        """Make the scene as the step has it. `before` gains the states that this replaces."""
        document = self.document
        needed = {
            name: node
            for name, node in step.elements.items()
            if node and not ((old := present.get(name)) and has_same_model(node, old))
        }

        def apply(made: Mapping[str, Scene]) -> Message:
            scene = self.stage.scene
            before.update(_states_of(scene, {step.subject, *step.states}))
            for name, node in step.elements.items():
                if node is None and name in scene:
                    scene.remove(name)
                elif name in made:
                    transplant(scene, name, made[name])
            for name, state in step.states.items():
                is_in_use = name != step.subject and name in scene and getattr(scene[name], "held_by", None)
                if name in scene and not is_in_use:
                    restore_state(scene, name, state, step.moves)
            self.stage.describe()
            return {"edit": step.label}

        return self.aside(lambda: {name: self.loader.load_alone(document, n) for name, n in needed.items()}, apply)

    def _step(self, label: str, name: str, changes: Elements, moves: bool = True) -> UndoStep:
        scene, elements = self.stage.scene, self.document.elements
        names = [name, *(riders_of(scene, name) if moves and name in scene else ())]
        return UndoStep(label, name, {other: elements.get(other) for other in changes}, _states_of(scene, names), moves)

    def _commit(self, step: UndoStep | None, changes: Elements) -> None:
        self.document = self.document.edited(changes)
        if step is not None:
            self.stack.push(step)
        self.on_change()

    def _detached(self, support: str, attribute: str) -> dict[str, Node | None]:
        """Those that stand or sit on it, with the positions that this has given them."""
        parts = part_names(self.stage.scene[support])
        return {
            name: placed_at(node, self._starts[name])
            for name, node in self.document.elements.items()
            if node and name in self._starts and (value := node.get(attribute)) and value.text in parts
        }


def _warn_if_of_a_level(edits: Edits, name: str) -> None:
    if edits.document.elements.get(level := name.partition("/")[0]):
        log.warning(f"a change to {name} lasts until a restart, and is not saved. Make it in the model of {level}.")


def _opening(handle: Character | SceneObject) -> dict[str, str]:
    """A scene file has one opening for a whole mechanism, so it is kept only if all the parts agree."""
    openings = {round(opening, 3) for opening in save_state(handle).openings.values()}
    return {"opening": f"{openings.pop() + 0.0:g}"} if len(openings) == 1 else {}


def _states_of(scene: Scene, names: Iterable[str]) -> dict[str, SavedState]:
    return {name: save_state(scene[name]) for name in names if name in scene}
