"""Adding to a running scene and taking from it. Files are read aside, and the changes outlast a restart."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...behaviors.anatomy import Anatomy
from ...scene import scene_file
from ...scene.arguments import placement
from ...scene.handles import Character
from ...scene.scene import Scene
from ...support.errors import InputError, unknown
from ...support.xml import key
from ...world.objects import Thing
from ...world.ports import Port
from .clients import Client
from .commands import params_in
from .messages import Message, text
from .placing import placed
from .stage import LiveStage

MOST_ADDED = 200
_SOURCES = ("model", "annotation", "box", "sphere", "cylinder")
_OBJECT = (*_SOURCES, "up", "scale", "mass", "color", "fixed", "position", "heading", "on")


@dataclass
class Changes:
    removed: set[str] = field(default_factory=set)
    things: dict[str, Thing] = field(default_factory=dict)  # as they were when they came
    characters: dict[str, tuple[Anatomy, np.ndarray, float]] = field(default_factory=dict)  # with position and heading
    ports: dict[str, tuple[Port, ...]] = field(default_factory=dict)

    def apply(self, scene: Scene) -> None:
        for name in self.removed:
            if name in scene:
                scene.remove(name)
        for thing in self.things.values():
            if thing.name not in scene:
                _admit(scene, thing)
        for name, facts in self.characters.items():
            _cast(scene, name, *facts)
        for name in self.ports.keys() & scene._stage.world.things:
            scene[name]._thing.ports = self.ports[name]


class Edits:
    def __init__(self, stage: LiveStage) -> None:
        self.stage, self.changes = stage, Changes()
        stage.on("add", self._add)
        stage.on("remove", self._remove)

    def copy(self) -> Changes:
        return Changes(**{name: entries.copy() for name, entries in vars(self.changes).items()})

    def add_thing(self, thing: Thing, facts: dict[str, Any], near: Character | None = None) -> Message:
        """One from `thing_for`. With no position, it goes to a free spot that a character can reach."""
        scene = self.stage.scene
        self._check_room()
        scene._check_name(thing.name)
        self.changes.things[thing.name] = thing = placed(scene, thing, facts.get("position"), facts.get("on"), near)
        _admit(scene, thing)
        return {"name": thing.name, "kind": "object"}

    def add_character(self, name: str, anatomy: Anatomy) -> Message:
        """In the place of the character of that name, if there is one, and with its tasks."""
        scene = self.stage.scene
        self._check_room()
        old = scene[name] if name in scene._stage.actors else None
        position, heading = (old.position, old.heading) if old else (np.zeros(3), 0.0)
        _cast(scene, name, anatomy, position, heading)
        self.changes.characters[name] = anatomy, position, heading
        return {"name": name, "kind": "character"}

    def _check_room(self) -> None:
        if len(self.changes.things) + len(self.changes.characters) >= MOST_ADDED:
            raise InputError(f"the limit of {MOST_ADDED} added objects and characters is reached. Remove some.")

    def _add(self, client: Client, message: Message) -> Future[Message | None]:
        name, facts = text(message, "name"), {}
        self.stage.scene._check_name(name)
        for short, value in params_in(self.stage, message, "object").items():
            if short not in map(key, _OBJECT):
                raise InputError(unknown("attribute", value.name[:80], _OBJECT), "add")
            facts[short] = scene_file.OBJECT[short](value)

        def make() -> Thing:
            with self.stage.fence.standing():
                return thing_for(name, facts)

        return self.stage.aside(make, lambda thing: self.add_thing(thing, facts))

    def _remove(self, client: Client, message: Message) -> None:
        self.stage.scene.remove(name := text(message, "name"))
        if self.changes.things.pop(name, None) is None:
            self.changes.removed.add(name)
        self.changes.characters.pop(name, None)
        self.changes.ports.pop(name, None)


def thing_for(name: str, facts: dict[str, Any]) -> Thing:
    """At the origin, with all that is slow about its shape done. It touches no running scene."""
    own = {fact: value for fact, value in facts.items() if fact not in ("position", "on")}
    thing = Scene().add_object(name, **own)._thing
    if thing.link is not None:
        raise InputError(f"{name} is on a hinge or a slider. Put it into the scene file.")
    _ = thing.shape.outline, thing.shape.radius, thing.shape.tree, thing.shape.form or thing.shape.field
    return thing


def anatomy_for(add: Callable[[Scene], Character]) -> Anatomy:
    """The same for a character."""
    anatomy = add(Scene())._actor.anatomy
    _ = anatomy.whole_bulk, anatomy.limbs, anatomy.collider
    return anatomy


def _admit(scene: Scene, template: Thing) -> None:
    scene._admit(template.name, [thing := replace(template)])
    if not thing.fixed:
        scene._loop.unplaced.append(thing)


def _cast(scene: Scene, name: str, anatomy: Anatomy, position: np.ndarray, heading: float) -> None:
    orders = []
    if name in scene._stage.actors:
        old = scene[name]
        orders, position, heading = [task._order for task in old.tasks], old.position, old.heading
        scene.remove(name)
    scene._check_name(name)
    body = scene._cast(name, anatomy, placement(position, heading))
    for order in orders:
        body._agenda.add(order)
