"""What an application may read of a scene, beyond the public API: plain values, and the lower layers' data."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..actor.steps import TICK, Row
from ..body.sensors import Sensors
from ..formats.recording import Recording
from ..grasping.database import GraspDatabase
from ..grasping.hold_test import Contacts
from ..motion.anatomy import Anatomy
from ..plans.database import PlanDatabase
from ..support.errors import InputError, unknown
from ..world.objects import Thing
from ..world.world import World
from .debug_view import Insight, insights, outline_of
from .handles import Character, SceneGroup, SceneObject
from .recorder import SceneRecorder
from .scene import Scene


class HeldObject(NamedTuple):
    side: str  # l or r
    hand: str  # LeftHand or RightHand
    name: str
    contacts: Contacts


class CharacterState(NamedTuple):
    """A character at one tick. Later ticks do not change it, so another thread may read it."""

    anatomy: Anatomy
    root_transform: np.ndarray  # (4, 4) where it stands
    base: np.ndarray  # (4, 4) the frame that its skeleton is posed from
    pose: np.ndarray
    touching: tuple[int, ...]  # sensors, numbered over both hands
    holds: tuple[HeldObject, ...]
    deliberate_pose: np.ndarray  # without its breath and other secondary motion

    @property
    def sensors(self) -> tuple[Sensors, ...]:
        return tuple(hand.sensors for hand in self.anatomy.hands.values())


def character_state(character: Character) -> CharacterState:
    actor, touching, holds, first = character._actor, [], [], 0
    for arm in actor.arms.values():
        touching += [first + sensor for sensor, _ in arm.touching]
        holds += [HeldObject(arm.side, arm.name, arm.grip.thing.name, arm.grip.contacts)] if arm.grip else []
        first += len(arm.hand.sensors.names)
    return CharacterState(
        actor.anatomy,
        actor.root_transform.copy(),
        actor.base.copy(),
        actor.shown_pose(),
        (*touching,),
        (*holds,),
        actor.pose,
    )


def thing_of(handle: SceneObject) -> Thing:
    """The object's rigid body, to read. `editing` has the functions that change it."""
    return handle._thing


def members_of(scene: Scene) -> list[Character | SceneObject]:
    """The characters and objects, in the order in which they were added."""
    return [own for own in scene._simulation.handles.values() if not isinstance(own, SceneGroup)]


def cast_of(character: Character) -> list[Character]:
    """All the characters of its scene."""
    return [own for own in character._loop.simulation.handles.values() if isinstance(own, Character)]


def character_named(scene: Scene, name: str, where: object = None) -> Character:
    if name not in scene or not isinstance(character := scene[name], Character):
        raise InputError(unknown("character", name[:80], scene._simulation.actors), where)
    return character


def world_of(owner: Scene | Character) -> World:
    return owner._loop.simulation.world


def grasps_of(owner: Scene | Character) -> GraspDatabase:
    return owner._loop.simulation.grasps


def plans_of(owner: Scene | Character) -> PlanDatabase:
    return owner._loop.plans


def single_frame(scene: Scene) -> Recording:
    """The scene as it is now, as a recording of one frame."""
    return SceneRecorder(scene._simulation, TICK).finish(1 / TICK)


def insights_of(scene: Scene) -> tuple[Insight, ...]:
    return insights(scene._loop)


def plan_outline(character: Character) -> tuple[Row, ...]:
    """The steps of the running task, and then the tasks that wait."""
    return outline_of(character._task_queue)
