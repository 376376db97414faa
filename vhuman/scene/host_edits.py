"""What the host may do to things and bodies between ticks."""

from __future__ import annotations

import numpy as np

from ..actor.actor import Actor, Simulation
from ..actor.arm import Arm
from ..animation.interpolation import Interpolation, Keys
from ..animation.locomotion.footing import place_of, root_transforms_at
from ..animation.path_tracking import Tracing
from ..animation.program import Priority, TimedProgram
from ..world.objects import Link, Thing
from .task import Status
from .task_queue import TaskQueue

_SEAT = 10.0  # metres from a seat's origin, within which its sitters are
_RISING = 0.6  # seconds in which a body gets up when its seat is taken away


def parts_of(thing: Thing) -> list[Thing]:
    """The whole mechanism that it belongs to, or else itself."""
    return [thing] if thing.link is None else list(thing.link.root.placed())


def move_thing(simulation: Simulation, thing: Thing, transform: np.ndarray) -> None:
    before = {part: part.transform for part in parts_of(thing)}
    simulation.world.put(thing, transform)
    _note_moves(simulation, before)


def turn_link(simulation: Simulation, link: Link, value: float) -> None:
    before = {part: part.transform for part in link.placed()}
    simulation.world.turn(link, value)
    _note_moves(simulation, before)


def remove_thing(simulation: Simulation, thing: Thing) -> None:
    """Hands are left empty, and what stood on it falls."""
    simulation.changes.remove(thing, simulation.time)
    simulation.pins.pop(thing, None)
    for actor in simulation.actors.values():
        if actor.seat is thing:
            _unseat(actor)
        for arm in actor.arms.values():
            if arm.grip is not None and arm.grip.thing is thing:
                arm.grip = None
            if arm.grasp is not None and arm.grasp.thing is thing and arm.pursuit is not None:
                arm.pursuit.stop()
                arm.pursuit = arm.reach_again = None
    simulation.world.remove(thing)
    simulation.lookahead.clear()


def move_actor(task_queue: TaskQueue, root_transform: np.ndarray) -> None:
    """With what it holds. The step that its task is on starts again from there."""
    actor, simulation, before = task_queue.actor, task_queue.actor.simulation, task_queue.actor.root_transform
    if np.allclose(before, root_transform, atol=1e-6):
        return
    task_queue.excuse()
    task_queue.suspend()
    if actor.walking is not None:
        actor.walking.cut_short()
        actor.end_walk()
        for hanging in actor.hanging.values():
            hanging.swing = 0 * hanging.swing
    actor.footing.stand(root_transform, actor.footing.pelvis_offset)
    actor.perched_over = None
    if actor.seat is not None:
        _unseat(actor)
    actor.locate()
    for arm in actor.arms.values():
        _detach(arm)
        if arm.grip is not None and arm.grip.thing.holder is arm:
            simulation.world.disturb(arm.grip.thing, but=arm.grip.thing.cargo)
            arm.bring_load()
    simulation.changes.move(actor, before, root_transform, simulation.time)


def remove_actor(task_queue: TaskQueue) -> None:
    """What it holds falls."""
    actor = task_queue.actor
    task_queue.excuse()
    for task in (*task_queue.tasks, *filter(None, [task_queue.current])):
        task_queue.stop(task, Status.HALTED, f"{actor.name} was removed")
    for arm in actor.arms.values():
        arm.let_go()
    actor.simulation.changes.remove(actor, actor.simulation.time)
    actor.simulation.actors = {name: other for name, other in actor.simulation.actors.items() if other is not actor}
    actor.simulation.crowd.remove(actor)
    actor.simulation.lookahead.pop(actor, None)


def _note_moves(simulation: Simulation, before: dict[Thing, np.ndarray]) -> None:
    for part, was in before.items():
        simulation.changes.move(part, was, part.transform, simulation.time)
        simulation.newcomers += [part.name] * part.fixed
    for actor in (actor for was in before.values() for actor in simulation.crowd.near(was[None, :3, 3], _SEAT)):
        if actor.seat in before and simulation.changes.moved.get(actor.seat) == simulation.time:
            _unseat(actor)


def _unseat(actor: Actor) -> None:
    for program in actor.arbiter.programs:  # one that was sitting down gets no farther
        if isinstance(program, TimedProgram) and not program.keeps and 0 in program.scope:
            actor.arbiter.stop(program)
            program.done = True
    actor.take_seat(None)
    if actor.perched_over is not None:
        down = root_transforms_at(place_of(actor.root_transform), actor.perched_over)
        actor.footing.stand(down, actor.footing.pelvis_offset)
        actor.perched_over = None
    actor.shift_pelvis(np.zeros(3), _RISING)
    rows = np.concatenate([hanging.scope for hanging in actor.hanging.values()])
    from_the_lap = Interpolation(rows, Priority.CLIP, _RISING, Keys((0, 1), (actor.pose[rows], actor.rest[rows])))
    from_the_lap.keeps = False
    actor.arbiter.start(from_the_lap)


def _detach(arm: Arm) -> None:
    """From whatever it was following in the world."""
    if arm.pursuit is not None:
        arm.pursuit.stop()
        arm.pursuit = None
    if isinstance(arm.motion, Tracing):
        arm.actor.arbiter.stop(arm.motion)
        arm.actor.arbiter.release(arm.hand.rows)
        arm.motion.done = True
        arm.motion = arm.grasp = None
    elif arm.motion is not None:
        arm.motion.target = None
        arm.motion.review()
