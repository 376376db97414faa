"""What follows when the monitor finds a contact too deep: the tick's movement is taken back, and stopped there."""

from __future__ import annotations

import numpy as np

from ..animation.ik_program import InverseKinematics
from ..animation.interpolation import Interpolation, Keys
from ..animation.path_tracking import Tracing
from ..animation.program import MotorProgram, Priority
from ..animation.route import Route
from ..collision.policy import Collider, Violation
from ..support.errors import log
from ..world.bodies import Body
from ..world.objects import Thing
from .actor import Actor, Simulation
from .arm import Arm
from .walk_execution import brake


def take_back(simulation: Simulation) -> None:
    """Until no contact is too deep. Of two that both moved, the faster gives way first."""
    crowd, undone = simulation.crowd, set[object]()
    while violations := crowd.violations():
        earlier = undone.copy()
        for violation in violations:
            sides = [(_mover(simulation, v.mover), v) for v in (violation, violation.reversed())]
            fresh = [
                (m, v) for m, v in sides if m is not None and m not in earlier and _travel(simulation, v.mover) > 0
            ]
            if fresh and not any(mover in undone for mover, _ in fresh):
                mover, seen = max(fresh, key=lambda side: _travel(simulation, side[1].mover, side[1].part))
                undone.add(mover)
                if isinstance(mover, Thing):
                    _put_back(simulation, mover)
                else:
                    _recoil(mover, seen)
        if undone == earlier:
            break


def _mover(simulation: Simulation, collider: Collider) -> Actor | Thing | None:
    """Whoever moved it; or the thing itself, if a belt or a spring did. What the host moves stays moved."""
    moving = (actor for actor in simulation.crowd.awake if collider in _moved_by(actor))
    actor = simulation.crowd.actors[collider] if isinstance(collider, Body) else next(moving, None)
    if actor is not None:
        return None if actor.clip is not None and actor.clip.is_hosted and not actor.is_moving else actor
    return collider if isinstance(collider, Thing) and collider in simulation.world.moved else None


def _moved_by(actor: Actor) -> list[Thing]:
    led = [
        thing for arm in actor.arms.values() if arm.leads and arm.grip for thing in arm.grip.thing.with_cargo(np.eye(4))
    ]
    is_working = any(isinstance(arm.motion, Tracing) and arm.grip is None for arm in actor.arms.values())
    return [*led, *actor.works] if is_working else led


def _travel(simulation: Simulation, collider: Collider, part: int | None = None) -> float:
    """How far it went in this tick."""
    if isinstance(collider, Thing):
        return float(np.abs(collider.transform - simulation.world.moved.get(collider, collider.transform)).max())
    joints = slice(None) if part is None else simulation.crowd.actors[collider].anatomy.parts == part
    return float(np.abs(collider.frames - collider.earlier_frames())[joints].max(initial=0))


def _put_back(simulation: Simulation, thing: Thing) -> None:
    world = simulation.world
    if thing.link is not None and thing.link in world.turned:
        thing.link.value = world.turned.pop(thing.link)
    for part in thing.link.placed() if thing.link else (thing, *world.load_of(thing)):
        part.transform = world.moved.pop(part, part.transform)


def _recoil(actor: Actor, violation: Violation) -> None:
    arbiter, before, things = actor.arbiter, actor.body.earlier_pose, _moved_by(actor)
    has_moved = np.abs(actor.pose - before).max(1) > 0
    actor.footing.rewind()
    arbiter.restate(np.arange(len(before)), before)
    for _ in range(2):  # the second time, so that it has not moved since the one before
        actor.locate()
    for thing in things:
        if thing.link is not None:
            _put_back(actor.simulation, thing)
        thing.transform = actor.simulation.world.moved.pop(thing, thing.transform)
    for arm in actor.arms.values():
        if arm.grip is not None:
            arm.grip.stride = None
    actor.violations += 1

    stopped = [program for program in arbiter.programs if _is_moving(actor, program)]
    held = np.zeros(len(before), bool)
    for program in stopped:
        program.violation = violation
        if program is actor.walking:
            continue
        if isinstance(program, Tracing) and actor.walking is not None:  # the hand stays on its handle as the feet stop
            program.rewind()
            continue
        held |= arbiter.rows_of(program) & program.keeps
        program.done = True
        arbiter.stop(program)
    if actor.walking is not None:
        brake(actor, at_once=True)
    elif not stopped:
        if actor.clip is not None and (has_moved & arbiter.rows_of(actor.clip)).any():
            stopped = [actor.clip]
            actor.clip.stop_short(violation)
        held = has_moved & ~(arbiter.rows_of(actor.stance) & ~arbiter.blending_rows)
    if any(program.is_unattended for program in stopped):
        if actor.has_task():
            actor.mishap = violation
        else:
            log.warning(f"{actor.name} has stopped, since {violation.collision}.")
    _hold(actor, np.flatnonzero(held))


def _is_moving(actor: Actor, program: MotorProgram) -> bool:
    if program is actor.walking:
        return True
    follows = isinstance(program, InverseKinematics) and program.target is not None
    return follows or (
        not program.done and program not in actor.standing_programs and program not in (actor.clip, *actor.holds)
    )


def _hold(actor: Actor, rows: np.ndarray) -> None:
    """Keep bones where they are, as a finished movement does, until the next one takes them."""
    if not len(rows):
        return
    hold = Interpolation(rows, Priority.ACTION, 0.0, Keys((0, 1), (actor.pose[rows], actor.pose[rows])))
    hold.title = "Stopped short"
    actor.holds = [*(earlier for earlier in actor.holds if earlier in actor.arbiter.programs), hold]
    actor.arbiter.start(hold)
    for arm in actor.arms.values():
        if np.isin(actor.hanging[arm.side].scope, rows).any() and (arm.leads or not arm.bears):
            _leave_out(actor, arm)


def hold_arm(actor: Actor, arm: Arm) -> None:
    """Keep an arm as it is, until it is put to rest."""
    _leave_out(actor, arm)
    rows = np.unique(actor.anatomy.limbs[arm.side].chain.joints[~actor.anatomy.limbs[arm.side].trunk])
    actor.arbiter.start(Interpolation(rows, Priority.ACTION, 0.0, Keys((0, 1), (actor.pose[rows], actor.pose[rows]))))


def _leave_out(actor: Actor, arm: Arm) -> None:
    """Note that an arm is neither hanging nor drawn in, so that it is put to rest before a walk."""
    if arm.pursuit is not None:
        arm.pursuit.stop()
    state = actor.state().arms[arm.side]
    route = Route.still(state.limb.chain, state.base, state.angles)
    still = InverseKinematics(route, actor.base, Priority.KEPT, state.limb.mobility, 0.0)
    still.done, still.progress = True, 1.0
    arm.replace_motion(still)
    arm.opening = None
