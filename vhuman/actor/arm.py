"""One arm of an actor: where it is, what it is after, what it holds and what it feels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from ..animation.arbiter import Arbiter
from ..animation.ik_program import InverseKinematics
from ..animation.interpolation import Interpolation, Keys
from ..animation.locomotion.live_footing import LiveFooting
from ..animation.program import MotorProgram, Priority
from ..animation.pursuit import Pursuit
from ..body.colliders import HANDS
from ..body.hand import Hand
from ..body.hanim import HAND_NAMES, OTHER_SIDE
from ..geometry.transforms import inverse, rigid, transform_points
from ..grasping.database import GraspType
from ..grasping.grasp import Grasp
from ..grasping.hold_test import BEARING, Contacts, brace_on, strength_of
from ..motion.actor_state import HandState, PlanningContext
from ..motion.anatomy import Anatomy
from ..motion.grip import Grip, contacts_of, grasp_as_it_is
from ..motion.uptake import Uptake
from ..support.failure import Failure
from ..world.bodies import Body, fingers_differ
from ..world.objects import Thing
from ..world.ports.port import Port
from ..world.state import WorldState
from ..world.world import World
from .events import Collision
from .placement_goal import Placement
from .steps import Step

_RETEST_TILT = np.cos(np.radians(4))
_SLID_FLAT = np.cos(np.radians(0.5))  # a thing that has only been slid lies as firmly as it did
_LAPSES = 2  # ticks for which fingers at work may lose a braced thing, which has hardly begun to fall by then
_RETEST_SHIFT = 0.0005  # metres by which a second hand may move on a thing before the hold is tested again


class Owner(Protocol):
    """What an arm knows of its actor."""

    name: str
    body: Body
    arbiter: Arbiter
    footing: LiveFooting
    anatomy: Anatomy
    context: PlanningContext
    arms: dict[str, Arm]

    def wake(self) -> None: ...


@dataclass(eq=False)
class TrackedGrip(Grip):
    """A grip in the scene, with what it takes to test the hold as things change."""

    posture: np.ndarray  # the fingers, and
    up: np.ndarray  # the world's up in the thing's space, when the hold was last tested
    fellow: Arm | None = None  # another hand that took hold of it too
    mass: float = 0.0  # with its cargo, when the hold was last tested
    stride: tuple[np.ndarray, np.ndarray, float] | None = None  # its last two transforms, and the seconds between
    is_braced: bool = False  # it holds only for as long as a support bears the thing too
    was_poised: bool = False  # the scene had set it down in an attitude from which it would topple
    lapses: int = 0  # tests in a row that it has failed

    @property
    def velocity(self) -> np.ndarray:
        if self.stride is None:
            return np.zeros(3)
        before, after, seconds = self.stride
        return np.asarray(
            (transform_points(after, self.thing.shape.centre) - transform_points(before, self.thing.shape.centre))
            / seconds
        )


class Arm:
    def __init__(self, actor: Owner, side: str, world: World) -> None:
        self.actor, self.side, self.world = actor, side, world
        self.hand: Hand = actor.anatomy.hands[side]
        self.sensor_arrays, self._live_wrist = actor.body.sensor_arrays[side], actor.body.frames[self.hand.joints[0]]
        self.grasp: Grasp | None = None  # the one that it is reaching for, or has, or has just let go of
        self._grip: TrackedGrip | None = None
        self.motion: InverseKinematics | None = None  # None while it hangs
        self.drawn_in: InverseKinematics | None = None  # the last motion that brought what it holds to the body
        self.uptake: Uptake | None = None  # what is to follow the grasp that it is reaching for
        self.pursuit: Pursuit | None = None
        self.opening: tuple[np.ndarray, float] | None = None  # a reach's widest posture, and the seconds until then
        self.reach_again: Callable[[], Step] | None = None  # makes a reach for another grasp of the same thing
        self.closing: list[MotorProgram] = []  # the fingers' last, which the monitor may have stopped
        self.placement: Placement | None = None  # where it has set down what it holds
        self.is_releasing = False  # the fingers are opening, so they go no deeper
        self.touching: set[tuple[int, Thing]] = set()

    def __str__(self) -> str:
        return str(HANDS[self.side])

    @property
    def grip(self) -> TrackedGrip | None:
        return self._grip

    @grip.setter
    def grip(self, grip: TrackedGrip | None) -> None:
        self._grip, thing = grip, None if grip is None else grip.thing
        self.actor.body.hold(self.side, thing, -1 if thing is None else self.world.index.grid.slots[thing])
        self.actor.wake()

    @property
    def name(self) -> str:
        return HAND_NAMES[self.side]

    @property
    def other(self) -> Arm:
        return self.actor.arms[OTHER_SIDE[self.side]]

    @property
    def fellow(self) -> Arm | None:
        """Another hand, of anybody's, that holds the same thing."""
        if (grip := self.grip) is None or (fellow := grip.fellow) is None or fellow.grip is None:
            return None
        return fellow if fellow.grip.thing is grip.thing and grip.thing.holder in (self, fellow) else None

    @property
    def bears(self) -> bool:
        """Does it hold a thing together with the other hand, so that the two must move as one?"""
        return self.fellow is self.other and self.is_paired

    @property
    def leads(self) -> bool:
        return self.grip is not None and self.grip.thing.holder is self

    @property
    def holds_unaided(self) -> bool:
        """As against sliding a thing, working it in, or being half-way through taking it from another hand."""
        return self.grip is not None and not self.grip.is_braced and (self.leads or self.bears)

    @property
    def is_paired(self) -> bool:
        """Are both hands after one thing, or on it, or just off it?"""
        right, left = (self.actor.arms[side].grasp for side in "rl")
        return right is not None and left is not None and right.second is left

    @property
    def is_busy(self) -> bool:
        return self.motion is not None and not self.motion.done

    @property
    def is_in(self) -> bool:
        """Does it hang, or hold its load close, as it does for a walk?"""
        if self.bears and not self.leads:
            return self.other.is_in
        return self.motion is None or (self.motion is self.drawn_in and self.motion.progress > 1 - 1e-9)

    @property
    def lingers(self) -> bool:
        """Is it still where it let go of something?"""
        return (
            self.grip is None
            and self.grasp is not None
            and self.pursuit is None
            and bool(self.motion and self.motion.done)
        )

    @property
    def posture(self) -> np.ndarray:
        return self.hand.posture(self.actor.arbiter.pose)

    @property
    def wrist(self) -> np.ndarray:
        return np.asarray(self.actor.body.still_frames[self.hand.joints[0]])

    def state(self, world: WorldState) -> HandState:
        grip, grasp, motion, trunk = self.grip, self.grasp, self.motion, self.actor.anatomy.limbs[self.side].trunk
        moves_trunk = motion is not None and not motion.done and motion.mobility[trunk].any()
        return HandState(
            grip and grip.on(world[grip.thing]),
            grasp and replace(grasp, thing=world[grasp.thing]),
            *(motion is not None, self.is_in, self.is_busy, self.fellow is not None, self.bears, self.leads),
            motion.route.control[-1, trunk] if motion and moves_trunk else None,
        )

    def give_up_reaching(self) -> None:
        self.opening = None
        if self.pursuit is not None:
            self.pursuit.stop()

    def replace_motion(self, motion: InverseKinematics) -> None:
        if self.motion is not None:
            self.actor.arbiter.stop(self.motion)
            self.motion.done = True
        self.motion = motion

    def shaping(self, postures: Keys, duration: float, priority: int = Priority.ACTION) -> Interpolation:
        keys = Keys(postures.times, [self.hand.angles(posture) for posture in postures.states])
        return Interpolation(self.hand.rows, priority, duration, keys)

    def contacts(self, thing: Thing, finely: bool = True) -> Contacts:
        return contacts_of(self.actor.context.cache, self.hand, self.posture, self.wrist, thing, finely)

    def take(self, thing: Thing, grasp_type: GraspType, is_braced: bool = False) -> Failure | None:
        """Hold the thing if the fingers do, or if they do with its support's help. If they do not, returns why."""
        self.world.weigh(thing)
        contacts = self.contacts(thing)
        brace = self._brace(thing) if is_braced else None
        if fault := contacts.braced(brace).fault(thing, strength_of(self.hand, grasp_type.strength)):
            return fault
        if self.pursuit is not None:
            self.pursuit.stop()
        if not thing.fixed:
            self.grip_on(thing, grasp_type, contacts).is_braced = is_braced
        return None

    def _brace(self, thing: Thing) -> Contacts | None:
        return brace_on(thing, self.world.near(thing.box(), BEARING, but=thing))

    def grip_on(self, thing: Thing, grasp_type: GraspType, contacts: Contacts) -> TrackedGrip:
        """Have a thing whose hold has been tested. A hand that holds it already keeps its hold, and the lead."""
        offset, up = inverse(self.wrist) @ thing.transform, thing.transform[1, :3]
        taken = thing.transform, self.actor.footing.root_transform
        self.grip = grip = TrackedGrip(thing, grasp_type, offset, *taken, contacts, None, self.posture, up)
        grip.was_poised = thing.holder is None and not self.world.is_moving(thing) and self.world.is_poised(thing)
        if isinstance(first := thing.holder, Arm) and first.actor is not self.actor and (first.bears or self.is_paired):
            for giver in holders_of(thing):  # more than two hands do not share a thing, so it passes at once
                giver.grip = None
            thing.holder = self
        elif isinstance(first, Arm) and first is not self and first.grip is not None:
            self.grip.fellow, first.grip.fellow = first, self
            self.grip.taken_from, self.grip.taken_at = first.grip.taken_from, first.grip.taken_at
        else:
            self.world.take(thing, self)
        return grip

    def taken(self, thing: Thing, grasp_type: GraspType, port: Port | None) -> Grasp:
        """The grasp that the hand has on a thing now."""
        return grasp_as_it_is(self.actor.context.cache, self.hand, self.posture, self.wrist, thing, grasp_type, port)

    def throw(self, velocity: np.ndarray) -> None:
        if self.grip is not None:
            self.grip.stride = np.eye(4), rigid(position=velocity), 1.0
        self.let_go()

    def let_go(self) -> None:
        """A fellow keeps the thing, if it can hold it alone."""
        if (grip := self.grip) is None:
            return
        fellow, self.grip = self.fellow, None
        if fellow is not None and fellow.grip is not None:
            fellow.grip.fellow, grip.thing.holder = None, fellow
            fellow.grip.offset, fellow.grip.stride = inverse(fellow.wrist) @ grip.thing.transform, grip.stride
            if fellow.grip.contacts.fault(grip.thing, fellow.strength, leeway=1.25):
                fellow.let_go()
        else:
            untilted = grip.thing.transform[1, :3] @ grip.taken_from[1, :3]
            is_as_it_was = untilted > _RETEST_TILT if grip.was_poised else grip.is_braced and untilted > _SLID_FLAT
            self.world.let_go(grip.thing, grip.velocity.tolist(), is_as_it_was and self.world.is_poised(grip.thing))

    @property
    def strength(self) -> float:
        """Of its grip, in newtons."""
        return strength_of(self.hand, self.grip.type.strength) if self.grip else 0.0

    def bring_load(self) -> None:
        """Put what it holds, with its cargo, where the hand now has it. No time passes."""
        if (grip := self.grip) is not None:
            for thing, transform in grip.thing.with_cargo(self.wrist @ grip.offset).items():
                thing.transform = transform

    def carry(self, grip: TrackedGrip, dt: float) -> None:
        """Bring the held thing along, for as long as the contacts hold it."""
        thing = grip.thing
        if thing.holder is not self:
            if self.fellow is None:  # somebody has taken it out of the hand
                self.grip = None
            return
        before = thing.transform
        self.world.carry(thing, self._live_wrist.dot(grip.offset), dt)
        grip.stride = before, thing.transform, dt
        fellow, changed = grip.fellow and self.fellow, self._touch_again(grip)
        theirs = fellow.grip if fellow else None
        if fellow is not None and theirs is not None:
            changed |= fellow._touch_again(theirs)
        if thing.cargo and thing.laden_mass != grip.mass:
            changed, grip.mass = True, thing.laden_mass
        if not (changed or grip.is_braced) and thing.transform[1, :3].dot(grip.up) >= _RETEST_TILT:
            return
        grip.up = thing.transform[1, :3]
        if fellow is None or theirs is None:
            brace = self._brace(thing) if grip.is_braced else None
            grip.lapses = grip.lapses + 1 if grip.contacts.braced(brace).fault(thing, self.strength, leeway=1.25) else 0
            if grip.lapses > _LAPSES * (brace is not None):
                self.let_go()
        elif not (len(grip.contacts.points) and len(theirs.contacts.points)) or grip.contacts.joined(
            theirs.contacts
        ).fault(thing, self.strength + fellow.strength, leeway=1.25):
            (self if grip.contacts.fault(thing, self.strength, leeway=1.25) else fellow).let_go()

    def _touch_again(self, grip: TrackedGrip) -> bool:
        """Find the contacts anew if the fingers have moved, or the hand has on the thing. Have they?"""
        thing = grip.thing
        shifted = thing.holder is not self and (
            np.linalg.norm(transform_points(thing.transform @ inverse(grip.offset), self.hand.hollow) - self.hollow)
            > _RETEST_SHIFT
        )
        if not shifted and not fingers_differ(self.actor.body.address, self.hand.joints, grip.posture, 1e-3):
            return False
        grip.contacts, grip.posture = self.contacts(thing, not self.is_releasing), self.posture
        if shifted:
            grip.offset = inverse(self.wrist) @ thing.transform
        return True

    def sense(self) -> list[Collision]:
        """The sensors that have begun to touch something since the last call."""
        sensors, touches = self.hand.sensors, self.sensor_arrays.touches(self.world.index)
        fresh = [touch for touch in touches if (touch.sensor, touch.thing) not in self.touching]
        self.touching = {(touch.sensor, touch.thing) for touch in touches}
        return [Collision(self.actor.name, self.name, sensors.names[t.sensor], t.thing.name, t.point) for t in fresh]

    @property
    def hollow(self) -> np.ndarray:
        """The point in the world that the hand would close around."""
        return transform_points(self.wrist, self.hand.hollow)


def holders_of(thing: Thing) -> list[Arm]:
    """The hands that hold a thing, first the one that it follows."""
    return [arm for arm in (thing.holder, thing.holder.fellow) if arm] if isinstance(thing.holder, Arm) else []
