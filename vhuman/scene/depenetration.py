"""Moving what starts inside something else to the nearest free place. Fixed things may overlap one another."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ..actor.actor import Actor, Simulation
from ..collision.policy import OBJECT, Collider, ContactPolicy
from ..geometry.transforms import Y, rigid, transform_points
from ..support.errors import InputError
from ..world.objects import Thing
from ..world.supports import FLOOR
from ..world.swept_volume import SweptVolume
from .host_edits import move_actor
from .task_queue import TaskQueue

_FARTHEST, _ON_A_SEAT = 3.0, 0.12  # metres
_DISTANCES = np.r_[np.arange(0.004, 0.1, 0.008), np.geomspace(0.1, _FARTHEST, 50)]
_TURNS = np.radians(np.arange(0, 360, 15))
_LEVEL_WAYS = np.column_stack([np.sin(_TURNS), 0 * _TURNS, -np.cos(_TURNS)])  # backward first
_ELBOW_ROOM = 0.015  # metres that a character is given
_STEP_UP = 0.3  # metres: the highest thing that a character is stood on, if that is nearest


def make_room(
    simulation: Simulation, task_queues: Mapping[Actor, TaskQueue], newcomers: Sequence[str]
) -> Iterator[str]:
    """Says what it has moved. Of two that can be moved, the later gives way. Raises `InputError` for no room."""
    world, actors, things = simulation.world, dict[Actor, None](), dict[Thing, None]()
    for name in newcomers[::-1]:
        if (thing := world.things.get(name)) is None:
            actors |= {simulation.actors[name]: None} if name in simulation.actors else {}
        elif thing.fixed:
            actors |= dict.fromkeys(simulation.crowd.near(thing.box(), 0)[::-1])
            things |= dict.fromkeys(world.near(thing.box(), -OBJECT.limit)[::-1])
        else:
            things[thing] = None
    for actor in (actor for actor in actors if actor.clip is None or not actor.clip.is_hosted):
        near = world.near(actor.frames[:, :3, 3], 0.3) if actor.seat else []  # one who sits does not give way to these
        loose = [thing for thing in near if not thing.fixed and thing is not actor.seat and world.is_left_alone(thing)]
        things |= dict.fromkeys(loose)
        yield from _free_actor(task_queues[actor], loose)
    for thing in things:
        if not thing.fixed and world.is_left_alone(thing):
            yield from _free_thing(simulation, thing)


def _free_actor(task_queue: TaskQueue, ignored: list[Thing]) -> Iterator[str]:
    actor, collisions = task_queue.actor, task_queue.actor.simulation.collisions
    seat, state, below = [actor.seat] if actor.seat else [], actor.state(), -float(actor.root_transform[1, 3])
    falling = [
        thing
        for thing in actor.simulation.world.near(actor.frames[:, :3, 3], 0.5)
        if actor.simulation.world.is_moving(thing)
    ]
    policy = state.policy(self_collision=False, ignored=[FLOOR, *seat, *falling, *ignored])
    if (violation := collisions.overlap(state.volume(), policy)) is None and below < OBJECT.limit:
        return
    culprit: Collider = FLOOR if violation is None else violation.obstacle
    rise = float(culprit.box()[1, 1]) + below if isinstance(culprit, Thing) and culprit.fixed else np.inf
    ground = max(below, 0.0) * Y
    for distance in (0.0, *_DISTANCES[(_ON_A_SEAT if seat else _FARTHEST) >= _DISTANCES]):
        shifts = ground + distance * _LEVEL_WAYS @ actor.root_transform[:3, :3].T
        if not seat and 0 < rise <= min(distance, _STEP_UP):
            shifts = np.vstack([rise * Y, shifts])
        for shift in shifts:
            floor, there = (
                actor.root_transform[1, 3] + shift[1],
                state.volume().transformed(rigid(position=shift)[None]),
            )
            under = [
                t
                for t in actor.simulation.world.near(there.frames[actor.body][0, :, :3, 3], 0.5)
                if t.box()[1, 1] < floor + 0.01
            ]
            clear = state.policy(self_collision=False, ignored=[*policy.ignored, *under])
            if collisions.clearance(there, _ELBOW_ROOM, clear, 1.0)[0] >= _ELBOW_ROOM:
                _shift(task_queue, shift)
                yield _moved(actor.name, culprit, shift, actor.root_transform)
                return
    raise _no_room(actor.name, culprit)


def _shift(task_queue: TaskQueue, shift: np.ndarray) -> None:
    actor = task_queue.actor
    if actor.seat is None:
        move_actor(task_queue, rigid(position=shift) @ actor.root_transform)
    else:
        actor.footing.stand(rigid(position=shift) @ actor.root_transform, actor.footing.pelvis_offset)
        actor.locate()
        for arm in actor.arms.values():
            arm.bring_load()


def _free_thing(simulation: Simulation, thing: Thing) -> Iterator[str]:
    """One that stood on something stays on it, if there is room."""
    world, collisions, policy = simulation.world, simulation.collisions, ContactPolicy(ignored=[FLOOR])
    sunk = (
        -float(transform_points(thing.transform, thing.shape.extremes)[:, 1].min())
        if thing.box()[0, 1] < -OBJECT.limit
        else 0.0
    )
    violation = collisions.overlap(SweptVolume.still({}, {thing: thing.transform}), policy)
    if violation is None and sunk < OBJECT.limit:
        return
    culprit: Collider = FLOOR if violation is None else violation.obstacle
    start, nearest = rigid(position=max(sunk, 0.0) * Y) @ thing.transform, list[np.ndarray]()
    stood = world.supported(thing, start, but=culprit if isinstance(culprit, Thing) else None)
    for distance in (0.0, *_DISTANCES):
        if nearest and distance > 2 * np.linalg.norm((nearest[0] - start)[:3, 3]) + 0.1:
            break
        places = rigid(position=distance * np.vstack([_LEVEL_WAYS, Y])) @ start
        free = [
            at for at in places if not collisions.overlap(SweptVolume.still({}, {thing: at}), policy, is_planned=True)
        ]
        firm = [at for at in free if not stood or world.supported(thing, at)]
        nearest = firm[:1] or nearest or free[:1]
        if firm:
            break
    if not nearest:
        raise _no_room(thing.name, culprit)
    shift = (nearest[0] - thing.transform)[:3, 3]
    world.put(thing, nearest[0])
    world.leave_alone(thing)
    simulation.changes.move(thing, rigid(position=-shift) @ nearest[0], nearest[0], simulation.time)
    yield _moved(thing.name, culprit, shift, thing.transform)


def _name(culprit: Collider) -> str:
    return "the floor" if culprit == FLOOR else culprit.name


def _moved(name: str, culprit: Collider, shift: np.ndarray, place: np.ndarray) -> str:
    where = " ".join(f"{round(coordinate, 3) + 0.0:g}" for coordinate in place[:3, 3])
    length = 100 * np.linalg.norm(shift)
    return f"{name} starts partly inside {_name(culprit)}, so it is moved by {length:.1f} cm, to {where}."


def _no_room(name: str, culprit: Collider) -> InputError:
    return InputError(f"{name} starts inside {_name(culprit)}, and there is no free place near. Move one of them.")
