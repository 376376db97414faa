"""Editing a running scene. Each edit goes into the scene, into its document and onto the undo stack."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ...geometry.transforms import Y, moved, rigid, rotation
from ...scene.arguments import placement
from ...scene.handles import Character, SceneObject
from ...scene.host_edits import parts_of
from ...scene.scene import Scene
from ...support.errors import InputError, log
from ...support.xml import Node
from ...world.objects import Thing
from ...world.ports.port import Port
from .clients import Client
from .document import Document, Elements, has_same_model, placed_at, with_attributes, yaw_of
from .loader import Loader
from .messages import Message, text
from .stage import LiveStage
from .undo import LiveState, Step, UndoStack, restore, states_of

_RAISED = 0.002  # metres by which a rider is above the bottom of what it rides on

T = TypeVar("T")


class Edits:
    def __init__(self, stage: LiveStage, loader: Loader, document: Document) -> None:
        self.stage, self.loader, self.document, self.stack = stage, loader, document, UndoStack()
        self.on_change: Callable[[], None] = lambda: None
        self._starts: dict[str, np.ndarray] = {}  # where those were loaded that have a support or a seat
        stage.on("remove", self._remove)
        stage.on("undo", self._turn)
        stage.on("redo", self._turn)

    def begin(self, document: Document) -> None:
        """With another scene file."""
        self.document, self.stack, self._starts = document, UndoStack(), {}

    def note_starts(self) -> None:
        """The stage's scene has just been loaded."""
        scene = self.stage.scene
        for name, node in self.document.elements.items():
            if node and name in scene and (node.get("on") or node.get("seat")):
                self._starts[name] = _upright_place(scene[name])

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
        handle = self.stage.scene[name]
        names = [part.name for part in parts_of(handle._thing)] if isinstance(handle, SceneObject) else [name]
        return next((own for own in names if self.document.elements.get(own)), None)

    def add(self, node: Node, alone: Scene) -> None:
        """`alone` is the loader's, for that node. A character takes the place of one of its name."""
        name = node.need("name").text
        is_new = name not in self.stage.scene
        step = self._step(f"Add {name}" if is_new else f"Change the rig of {name}", name, {name: node}, is_new)
        _admit(self.stage.scene, name, alone)
        self._commit(step, {name: node})

    @contextmanager
    def moving(self, name: str, gesture: Hashable) -> Iterator[None]:
        """Around a move of a character or an object, whose new place is then the one that it starts in."""
        if (own := self.element_of(name)) is None or (node := self.document.elements[own]) is None:
            yield
            return
        changes, step = dict[str, Node | None](), None
        if not self.stack.continues(gesture := (own, gesture)):
            changes = self._detached(own, "on") | {own: node}
            step = replace(self._step(f"Move {own}", own, changes), gesture=gesture)
        yield
        handle = self.stage.scene[own]
        changes[own] = with_attributes(placed_at(node, _upright_place(handle)), **_opening(handle))
        self._commit(step, changes)

    def set_ports(self, node: Node, ports: tuple[Port, ...]) -> None:
        """The node has them as its children."""
        name = node.need("name").text
        step = self._step(f"Move a port of {name}", name, {name: node}, moves=False)
        self.stage.scene[name]._thing.ports = ports
        self.stage.describe()
        self._commit(step, {name: node})

    def catch_up(self, loaded: Elements, old: Scene) -> None:
        """The stage's scene was loaded from those elements. Bring in the edits that `old` has had since."""
        if changes := self.document.changes_since(loaded):
            self._bring(Step("", "", changes, states_of(old, changes)), loaded, {})

    def _remove(self, client: Client, message: Message) -> None:
        name = text(message, "name")
        if (own := self.element_of(name)) is None:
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

    def _bring(self, step: Step, present: Elements, before: dict[str, LiveState]) -> Future[Message | None]:
        """Make the scene as the step has it. `before` gains the states that this replaces."""
        document = self.document
        needed = {
            name: node
            for name, node in step.elements.items()
            if node and not ((old := present.get(name)) and has_same_model(node, old))
        }

        def apply(made: Mapping[str, Scene]) -> Message:
            scene = self.stage.scene
            before.update(states_of(scene, {step.subject, *step.states}))
            for name, node in step.elements.items():
                if node is None and name in scene:
                    scene.remove(name)
                elif name in made:
                    _admit(scene, name, made[name])
            for name, state in step.states.items():
                is_in_use = name != step.subject and name in scene and getattr(scene[name], "held_by", None)
                if name in scene and not is_in_use:
                    restore(scene, name, state, step.moves)
            self.stage.describe()
            return {"edit": step.label}

        return self.aside(lambda: {name: self.loader.load_alone(document, n) for name, n in needed.items()}, apply)

    def _step(self, label: str, name: str, changes: Elements, moves: bool = True) -> Step:
        scene, elements = self.stage.scene, self.document.elements
        names = [name, *(_riders(scene, name) if moves and name in scene else ())]
        return Step(label, name, {other: elements.get(other) for other in changes}, states_of(scene, names), moves)

    def _commit(self, step: Step | None, changes: Elements) -> None:
        self.document = self.document.edited(changes)
        if step is not None:
            self.stack.push(step)
        self.on_change()

    def _detached(self, support: str, attribute: str) -> dict[str, Node | None]:
        """Those that stand or sit on it, with the positions that this has given them."""
        handle = self.stage.scene[support]
        parts = {part.name for part in parts_of(handle._thing)} if isinstance(handle, SceneObject) else set()
        return {
            name: placed_at(node, self._starts[name])
            for name, node in self.document.elements.items()
            if node and name in self._starts and (value := node.get(attribute)) and value.text in parts
        }


def _upright_place(handle: Character | SceneObject) -> np.ndarray:
    """A scene file has no tilt, so an object that has one is stood up, with its lowest point as high as it is."""
    if isinstance(handle, Character):
        return placement(handle.position, handle.heading)
    thing = handle._thing
    place = thing.transform if thing.link is None else thing.link.root.place
    upright = rigid(rotation(yaw_of(place) * Y), place[:3, 3])
    if thing.link is None and place[1, 1] < 1 - 1e-9:
        now, then = (moved(transform, thing.shape.extremes) for transform in (place, upright))
        shift = moved(place, thing.shape.centre) - moved(upright, thing.shape.centre)
        upright[:3, 3] += shift[0], now[:, 1].min() - then[:, 1].min(), shift[2]
    return upright


def _opening(handle: Character | SceneObject) -> dict[str, str]:
    """A scene file has one for a whole mechanism, so it is kept only if all the parts agree."""
    links = [part.link for part in parts_of(handle._thing)] if isinstance(handle, SceneObject) else []
    openings = {round(min(max(link.opening, 0), 1), 3) for link in links if link and link.guide}
    return {"opening": f"{openings.pop() + 0.0:g}"} if len(openings) == 1 else {}


def _riders(scene: Scene, name: str) -> list[str]:
    """The loose objects in it or above it, which fall if it goes."""
    if not isinstance(handle := scene[name], SceneObject):
        return []
    corners = np.vstack([part.box() for part in parts_of(handle._thing)])
    low, high = corners.min(0), corners.max(0)

    def is_over(thing: Thing) -> bool:
        box = thing.box()
        return bool((box[1] > low).all() and (box[0] < high)[::2].all() and box[0, 1] > low[1] + _RAISED)

    return [o.name for o in scene.objects if not o._thing.fixed and not o.held_by and is_over(o._thing)]


def _admit(scene: Scene, name: str, alone: Scene) -> None:
    """Move what the loader has made into the scene. A character takes over the place and tasks of its namesake."""
    old = scene._stage.handles.get(name)
    orders = [task._order for task in old.tasks] if isinstance(old, Character) else []
    if old is not None:
        scene.remove(name)
    scene._check_name(name)
    if alone.characters:
        model = old if isinstance(old, Character) else alone[name]
        body = scene._cast(name, alone[name]._actor.anatomy, placement(model.position, model.heading))
        for order in filter(None, orders):
            try:
                body._task_queue.add(order)
            except InputError as error:
                log.warning(f"{name} leaves out {order.plan.name}: {error}")
        return
    things = [handle._thing for handle in alone.objects]
    scene._admit(name, things)
    scene._stage.pins.update(alone._stage.pins)
    scene._loop.unplaced.extend(thing for thing in things if not thing.fixed)
