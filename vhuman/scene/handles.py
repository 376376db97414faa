"""The characters and objects of a scene, as a Python user holds them."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike
from pyquaternion import Quaternion

from ..behaviors.actor import Actor
from ..behaviors.arm import Arm
from ..behaviors.base import Notes
from ..behaviors.events import Collision
from ..geometry.transforms import quaternion, rigid
from ..planning.database import PlanDatabase
from ..planning.plan import Plan
from ..planning.refinement import refine
from ..support.errors import InputError, unknown
from ..support.xml import Value, key
from ..world.objects import Thing
from ..world.world import World
from .arguments import checked, number
from .task import Status, Task


def _orientation(transform: np.ndarray) -> Quaternion:
    return Quaternion(np.roll(quaternion(transform), 1))


class SceneObject:
    """A rigid object. Setting its position or orientation puts it there, and takes it out of any hand."""

    def __init__(self, thing: Thing, world: World) -> None:
        self._thing, self._world = thing, world

    def __repr__(self) -> str:
        return f"<SceneObject {self.name}>"

    @property
    def name(self) -> str:
        return self._thing.name

    @property
    def mass(self) -> float:
        return self._thing.mass

    @property
    def ports(self) -> tuple[str, ...]:
        return tuple(port.name for port in self._thing.ports)

    @property
    def held_by(self) -> tuple[str, str] | None:
        """The character and the hand."""
        arm = self._thing.holder
        return (arm.actor.name, arm.name) if isinstance(arm, Arm) else None

    @property
    def opening(self) -> float | None:
        """Of a part on a hinge or a slider: 0 when closed, and 1 when wide open. None for any other object."""
        link = self._thing.link
        return link.opening if link is not None and link.guide is not None else None

    @opening.setter
    def opening(self, opening: float) -> None:
        if (link := self._thing.link) is None or link.guide is None:
            raise InputError(f"{self.name} is on no hinge or slider, so it has no opening.")
        self._world.turn(link, link.value_at(number("opening", opening, 0, 1)))

    @property
    def position(self) -> np.ndarray:
        """Of the model's origin, which is the centre of a primitive."""
        return self._thing.transform[:3, 3].copy()

    @position.setter
    def position(self, position: ArrayLike) -> None:
        self._world.put(self._thing, rigid(self._thing.transform[:3, :3], checked("position", position, 3)))

    @property
    def orientation(self) -> Quaternion:
        return _orientation(self._thing.transform)

    @orientation.setter
    def orientation(self, orientation: Quaternion) -> None:
        turn = Quaternion(orientation)
        if not 1e-9 < turn.norm < np.inf:
            raise InputError(f"orientation must be a rotation, but is {orientation!r}.")
        self._world.put(self._thing, rigid(turn.rotation_matrix, self.position))


class Character:
    """A virtual human. Its tasks follow one another."""

    def __init__(self, actor: Actor, plans: PlanDatabase, history: list[Task]) -> None:
        self._actor, self._plans, self._history = actor, plans, history
        self._queue: deque[Task] = deque()

    def __repr__(self) -> str:
        return f"<Character {self.name}>"

    @property
    def name(self) -> str:
        return self._actor.name

    @property
    def joints(self) -> tuple[str, ...]:
        return self._actor.skeleton.names

    def joint(self, name: str) -> tuple[np.ndarray, Quaternion]:
        """A joint's position and orientation in the world. In H-Anim's neutral pose, every joint is unturned."""
        if name not in self._actor.skeleton.index:
            raise InputError(unknown("joint", name, self.joints))
        frame = self._actor.frames[self._actor.skeleton.index[name]]
        return frame[:3, 3].copy(), _orientation(frame)

    def run(self, plan: str | os.PathLike[str], /, **parameters: object) -> Task:
        """Queue a plan, by its name or its file. Raises `InputError` if it cannot be run as given."""
        where = f"{self.name}.run({os.fspath(plan)!r})"
        given = {key(name): Value(name, _text(value), where) for name, value in parameters.items()}
        return self._enqueue(Value("plan", os.fspath(plan), where), given)

    def _enqueue(self, name: Value, given: Mapping[str, Value]) -> Task:
        return self._queue_plan(self._plans.find(name), given, name.where)

    def _queue_plan(self, plan: Plan, given: Mapping[str, Value], where: str) -> Task:
        notes = Notes()
        task = Task(plan.name, self.name, refine(plan, given, self._actor, self._plans, notes, where), notes)
        self._queue.append(task)
        self._history.append(task)
        return task

    def _begin(self, time: float) -> None:
        """Start the first behaviors, with no time passing."""
        if self._queue and not self._queue[0].done:
            self._queue[0]._update(time, 0.0, [])

    def _think(self, time: float, dt: float, collisions: list[Collision]) -> None:
        if self._actor.oblige(dt):
            return
        while self._queue:
            task = self._queue[0]
            if not task.done:
                task._update(time, dt, collisions)
            if not task.done:
                return
            self._queue.popleft()
            if task.started is not None and task.ended is None:
                task.ended = time
            if task.status is Status.FAILED:  # those behind it count on its outcome
                for waiting in self._queue:
                    waiting._stop(Status.HALTED, f"not started, because {task.plan} failed")


def _text(value: object) -> str:
    if isinstance(value, SceneObject | Character):
        return value.name
    if isinstance(value, list | tuple | np.ndarray):
        return " ".join(map(str, value))
    return "" if value is None else str(value).strip()
