"""Starting an object in a hand. The pick-up is rehearsed at a table that nobody sees, so the grip is a proved one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ..actor.actor import Actor
from ..animation.ik_program import InverseKinematics
from ..animation.interpolation import Keys
from ..animation.program import Priority
from ..animation.route import Route
from ..behaviors.hand.bimanual_grasp import follow_the_lead
from ..geometry.primitives import primitive
from ..geometry.surface import Material
from ..geometry.transforms import X, Y, Z, inverse, rigid, rotation
from ..grasping.use_grips import as_held, hold_point, misheld
from ..motion.motion_request import MotionRequest
from ..motion.retreat import carrying_angles
from ..support.errors import InputError, log
from ..world.affordances import affordance_of
from ..world.objects import Thing
from ..world.stable_poses import settled
from ..world.working_ends import spread_of
from .handles import Character

_HANDY = np.array([0.2, 0.98, 0.42])  # hip heights to the hand's side, up and ahead
_EDGE, _TABLE = 0.1, 2.0  # hip heights from the grip to the table's edge, and to its other sides
_HEADINGS = np.radians([45, 75, 15])  # of a tool, from straight ahead toward the other hand

# Gives a twin of the character that has picked up the last of the things, and the reason if it could not.
Rehearsal = Callable[[list[Thing]], tuple[Character, str | None]]


def put_in_hand(actor: Actor, thing: Thing, hand: str, rehearse: Rehearsal, admit: Callable[[], object]) -> None:
    """`hand` is r, l or both. `admit` adds the thing to the actor's scene. Raises `InputError` before that."""
    if taken := next((arm for arm in actor.arms.values() if arm.grip and hand in (arm.side, "both")), None):
        raise InputError(f"{taken} of {actor.name} already holds something. Name the other hand.")
    lead, reason = "l" if hand == "l" else "r", None
    for is_last, things in _layouts(actor, thing, lead, hand == "both"):
        character, reason = rehearse(things)
        twin, thing.holder = character._actor, None
        if reason is None and (hand == "both" or is_last or _is_for_use(twin, lead)):
            break
    else:
        raise InputError(f"{actor.name} cannot hold {thing.name}: {reason}. Check its size and its mass.")
    if hand != "both" and not _is_for_use(twin, lead):
        log.warning(f"{thing.name} is held in the handiest way, and not as for its use.")
    _take_over(actor, twin, thing, admit)


def _is_for_use(twin: Actor, side: str) -> bool:
    grasp = twin.state().arms[side].held_grasp
    use, is_pinned = affordance_of(grasp.thing), twin.context.pins.get(grasp.thing)
    return bool(is_pinned) or use.grip == "none" or misheld(grasp, as_held(grasp, use)) is None


def _layouts(actor: Actor, thing: Thing, side: str, for_both: bool) -> Iterator[tuple[bool, list[Thing]]]:
    """A tool lies flat, or stands on its butt for two hands. Anything else stands as it was modelled."""
    use, left, bulk = affordance_of(thing), 1 if side == "l" else -1, actor.anatomy.bulk
    spot, is_tool = (
        bulk.spot(_HANDY * [left * (not for_both), 1, 1]),
        use.grip in ("fist", "pen") and not use.is_upright,
    )
    spot[2] += bulk.front / 2
    held_at = hold_point(actor.anatomy.hands[side], use) if use.length else thing.shape.centre
    turn = np.eye(3)
    if is_tool:
        wide = use.front if use.front.any() and use.grip == "fist" else spread_of(thing.shape, use)
        ways = (Y, Z) if for_both else (Z, X * left) if use.grip == "fist" else (-X * left, Z)
        turn = np.column_stack([*ways, np.cross(*ways)]) @ np.array([use.axis, wide, np.cross(use.axis, wide)])
        turn = turn if for_both else settled(thing.shape, turn)
    elif use.opening is not None:
        turn = rotation((left * 0.8 - np.arctan2(use.front[0], use.front[2])) * Y)
    for number, heading in enumerate(_HEADINGS):
        turned = rotation(-left * (heading if is_tool and not for_both else number) * Y) @ turn
        points = (thing.shape.extremes - held_at) @ turned.T
        middle = spot + (0.12 * for_both * is_tool * bulk.reach) * Y
        middle[2] += 0 if is_tool else max(-points[:, 2].min() - 0.05, 0)
        top = max(middle[1] + points[:, 1].min() * is_tool, 0.05)
        middle[1], edge = top - points[:, 1].min(), spot[2] - _EDGE * bulk.reach
        half = np.array([_TABLE * bulk.reach, top / 2, _TABLE * bulk.reach])
        table = Thing(
            "the table", primitive("box", half, Material()), rigid(None, [0, top / 2, edge + half[2]]), 1, True
        )
        thing.transform = rigid(turned, middle - turned @ held_at)
        yield number == len(_HEADINGS) - 1, [table, thing]


def _take_over(actor: Actor, twin: Actor, thing: Thing, admit: Callable[[], object]) -> None:
    """Give the actor the twin's arms and grips, with the load wherever there is room for it."""
    holds = [(actor.arms[side], twin.arms[side]) for side in "rl" if twin.arms[side].grip is not None]
    lead, moved = holds[0][0], actor.root_transform @ inverse(twin.root_transform)
    for arm, theirs in holds:
        limb = actor.anatomy.limbs[arm.side]
        pose_arm(actor, arm.side, np.where(limb.trunk, limb.chain.read(actor.pose), limb.chain.read(twin.pose)))
        actor.arbiter.start(arm.shaping(Keys((0, 1), (theirs.posture, theirs.posture)), 0.0))
    actor.cut()
    assert holds[0][1].grip is not None
    thing.transform = lead.wrist @ holds[0][1].grip.offset
    admit()
    for arm, theirs in holds:
        assert theirs.grip is not None
        grip, arm.grasp = arm.grip_on(thing, theirs.grip.type, theirs.grip.contacts), theirs.grasp
        grip.taken_from, grip.uptake = moved @ theirs.grip.taken_from, theirs.grip.uptake
    state = actor.state().arms[lead.side]
    if len(holds) == 2:
        follow_the_lead(actor, lead)
    request = replace(MotionRequest.of(state), limb=state.limb.without_trunk())

    def has_room(angles: np.ndarray) -> bool:
        return state.actor.collisions.overlap(request.arrived(angles, state.posture), request.policy, True) is None

    if not has_room(state.angles):
        pose_arm(actor, lead.side, next(filter(has_room, carrying_angles(state, upright=True)), state.angles))
        actor.cut()
        lead.bring_load()


def pose_arm(actor: Actor, side: str, angles: np.ndarray, is_in: bool = True) -> None:
    """At once. One that is not drawn in has the trunk too."""
    arm, limb = actor.arms[side], actor.anatomy.limbs[side]
    mobility = (limb.without_trunk() if is_in else limb).mobility
    still = InverseKinematics(Route.still(limb.chain, actor.base, angles), actor.base, Priority.ACTION, mobility, 0)
    arm.replace_motion(still)
    arm.drawn_in = still if is_in else None
    actor.arbiter.start(still)
