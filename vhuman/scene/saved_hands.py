"""What a saved scene keeps of a character's arms: how they are posed, and what they hold."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..actor.actor import Actor
from ..actor.arm import Arm
from ..animation.interpolation import Keys
from ..behaviors.hand.bimanual_grasp import follow_the_lead
from ..grasping.bimanual import paired, two_handed
from ..grasping.database import GraspType
from ..grasping.grasp import Grasp
from ..grasping.hold_test import find_contacts, target_of
from ..grasping.in_hand import InHandMove
from ..motion.uptake import Uptake
from ..world.objects import Thing
from .equipment import pose_arm

Json = dict[str, Any]
_ARRAYS = ("wrist", "approach", "wide", "ready", "goal", "closed")


def described(arm: Arm) -> Json | None:
    """None for one that hangs empty."""
    if arm.motion is None and arm.grip is None:
        return None
    angles = arm.actor.anatomy.limbs[arm.side].chain.read(arm.actor.arbiter.pose)
    saved: Json = {"angles": angles.tolist(), "fingers": arm.posture.tolist(), "in": arm.is_in}
    if (grip := arm.grip) is not None and arm.holds_unaided:
        grasp = arm.grasp if arm.grasp and arm.grasp.thing == grip.thing else arm.taken(grip.thing, grip.type, None)
        saved["grip"] = {"object": grip.thing.name, "type": grip.type.name, "grasp": _grasp(grasp), "leads": arm.leads}
        saved["grip"] |= {name: getattr(grip, name).tolist() for name in ("offset", "taken_from", "taken_at")}
        if (uptake := grip.uptake) is not None:
            saved["grip"]["uptake"] = {
                **{name: _grasp(getattr(uptake.move, name)) for name in ("start", "end")},
                **{name: np.asarray(getattr(uptake.move, name)).tolist() for name in ("wrists", "postures", "rolls")},
                **{name: getattr(uptake, name).tolist() for name in ("tilts", "up")},
            }
    return saved


def restore_arms(actor: Actor, saved: dict[str, Json | None]) -> None:
    arms = [(actor.arms[side], own) for side, own in saved.items() if own is not None]
    for arm, own in arms:
        pose_arm(actor, arm.side, np.array(own["angles"], float), is_in=bool(own["in"]))
        actor.arbiter.start(arm.shaping(Keys((0, 1), (np.array(own["fingers"], float),) * 2), 0.0))
    actor.cut()
    holding = sorted(((arm, own["grip"]) for arm, own in arms if "grip" in own), key=lambda pair: not pair[1]["leads"])
    for arm, own in holding:
        thing = actor.simulation.thing(own["object"])
        if own["leads"]:
            actor.simulation.world.weigh(thing)
            for part, transform in thing.with_cargo(arm.wrist @ np.array(own["offset"], float)).items():
                part.transform = transform
        grip = arm.grip_on(thing, _type(own["type"], arm), arm.contacts(thing))
        grip.taken_from, grip.taken_at = (np.array(own[name], float) for name in ("taken_from", "taken_at"))
        arm.grasp = _from(own["grasp"], arm, thing)
        if uptake := own.get("uptake"):
            ends = _from(uptake["start"], arm, thing), _from(uptake["end"], arm, thing)
            move = InHandMove(*ends, *(np.array(uptake[name], float) for name in ("wrists", "postures", "rolls")))
            grip.uptake = Uptake(move, np.array(uptake["tilts"], float), np.array(uptake["up"], float))
    right, left = actor.arms["r"], actor.arms["l"]
    if right.fellow is left and right.grasp is not None and left.grasp is not None:
        right.grasp = paired(right.grasp, left.grasp)
        follow_the_lead(actor, holding[0][0])
    for arm, own in holding:
        if (
            own["leads"]
            and arm.fellow is None
            and arm.grip
            and arm.grip.contacts.fault(arm.grip.thing, arm.strength, leeway=1.25)
        ):
            arm.let_go()


def _type(name: str, arm: Arm) -> GraspType:
    both = two_handed(arm.actor.context.grasps)
    return both if name == both.name else arm.actor.context.grasps.find(name)


def _grasp(grasp: Grasp) -> Json:
    return {"type": grasp.type.name, **{name: getattr(grasp, name).tolist() for name in _ARRAYS}}


def _from(saved: Json, arm: Arm, thing: Thing) -> Grasp:
    wrist, approach, wide, ready, goal, closed = (np.array(saved[name], float) for name in _ARRAYS)
    kind, contacts = (
        _type(saved["type"], arm),
        find_contacts(arm.hand, closed, wrist, target_of(thing)),
    )
    return Grasp(arm.hand, thing, kind, None, wrist, approach, wide, ready, goal, closed, contacts)
