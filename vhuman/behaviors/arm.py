"""One arm of an actor: where it is, what it is after, what it holds and what it feels."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..body.hand import Hand
from ..geometry.transforms import inverse, moved
from ..grasping.database import GraspType
from ..grasping.grasp import Grasp
from ..grasping.holding import Contacts, find_contacts, strength_of, target_of
from ..motor.interpolation import Interpolation, Keys
from ..motor.limb import Limb
from ..motor.program import Priority
from ..motor.pursuit import Pursuit
from ..motor.reaching import InverseKinematics
from ..world.objects import Thing
from ..world.ports import Port
from .events import HAND_NAMES, Collision

if TYPE_CHECKING:
    from .actor import Actor
    from .base import Behavior

_RETEST_TILT = np.cos(np.radians(4))


@dataclass(eq=False)
class Grip:
    """A thing in a hand."""

    thing: Thing
    type: GraspType
    offset: np.ndarray  # the thing's transform in the wrist's frame
    taken_from: np.ndarray  # its transform when it was grasped
    taken_at: np.ndarray  # and the body's spot
    contacts: Contacts
    posture: np.ndarray  # the fingers, and
    up: np.ndarray  # the world's up in the thing's space, when the hold was last tested
    velocity: np.ndarray


class Arm:
    def __init__(self, actor: Actor, side: str) -> None:
        self.actor, self.side, self.world = actor, side, actor.stage.world
        self.grasp: Grasp | None = None  # the one that it is reaching for, or has, or has just let go of
        self.grip: Grip | None = None
        self.motion: InverseKinematics | None = None  # None while it hangs
        self.drawn_in: InverseKinematics | None = None  # the last motion that brought what it holds to the body
        self.pursuit: Pursuit | None = None
        self.opening: tuple[np.ndarray, float] | None = None  # a reach's widest posture, and the seconds until then
        self.reach_again: Callable[[], Behavior] | None = None  # makes a reach for another grasp of the same thing
        self.touching: set[tuple[int, Thing]] = set()

    def __str__(self) -> str:
        return f"the {'left' if self.side == 'l' else 'right'} hand"

    @property
    def name(self) -> str:
        return HAND_NAMES[self.side]

    @property
    def hand(self) -> Hand:
        return self.actor.anatomy.hands[self.side]

    @property
    def other(self) -> Arm:
        return self.actor.arms["l" if self.side == "r" else "r"]

    @property
    def limb(self) -> Limb:
        """With the trunk, unless the other arm is moving that. A clip keeps the hips, since it has the legs."""
        limb = self.actor.limb(self.side)
        return limb.without_trunk() if self.other.moves_trunk else limb.without_hips() if self.actor.clip else limb

    @property
    def base(self) -> np.ndarray:
        return self.limb.chain.base(self.actor.base, self.actor.pose)

    @property
    def is_busy(self) -> bool:
        return self.motion is not None and not self.motion.done

    @property
    def is_in(self) -> bool:
        """Does it hang, or hold its load close, as it does for a walk?"""
        return self.motion is None or (self.motion is self.drawn_in and self.motion.progress > 1 - 1e-9)

    @property
    def moves_trunk(self) -> bool:
        motion, trunk = self.motion, self.actor.anatomy.limbs[self.side].trunk
        return motion is not None and not motion.done and bool(motion.mobility[trunk].any())

    @property
    def angles(self) -> np.ndarray:
        return self.limb.chain.read(self.actor.pose)

    @property
    def coming_angles(self) -> np.ndarray:
        """The same, with the trunk where the other arm is taking it."""
        angles, trunk = self.angles, self.limb.trunk
        if self.other.motion is not None and self.other.moves_trunk:
            angles[trunk] = self.other.motion.route.control[-1, : trunk.sum()]
        return angles

    @property
    def posture(self) -> np.ndarray:
        return self.hand.posture(self.actor.pose)

    @property
    def wrist(self) -> np.ndarray:
        return np.asarray(self.actor.frames[self.hand.joints[0]])

    def replace_motion(self, motion: InverseKinematics) -> None:
        if self.motion is not None:
            self.actor.arbiter.stop(self.motion)
            self.motion.done = True
        self.motion = motion

    def shaping(self, postures: Keys, duration: float, priority: int = Priority.ACTION) -> Interpolation:
        keys = Keys(postures.times, [self.hand.angles(posture) for posture in postures.states])
        return Interpolation(self.hand.rows, priority, duration, keys)

    def contacts(self, thing: Thing) -> Contacts:
        return find_contacts(self.hand, self.posture, inverse(thing.transform) @ self.wrist, target_of(thing))

    def take(self, thing: Thing, grasp_type: GraspType) -> str | None:
        """Hold the thing if the fingers do. If they do not, returns why."""
        contacts = self.contacts(thing)
        if fault := contacts.fault(thing, strength_of(self.hand, grasp_type.strength)):
            return fault
        if self.pursuit is not None:
            self.pursuit.stop()
        if not thing.fixed:
            self.world.disturb(thing)
            self.world.settle(thing)
            thing.holder, offset = self, inverse(self.wrist) @ thing.transform
            up = thing.transform[1, :3]
            self.grip = Grip(
                thing, grasp_type, offset, thing.transform, self.actor.spot, contacts, self.posture, up, np.zeros(3)
            )
        return None

    def taken(self, thing: Thing, grasp_type: GraspType, port: Port | None) -> Grasp:
        """The grasp that the hand has on a thing now."""
        wrist, posture, approach = inverse(thing.transform) @ self.wrist, self.posture, self.hand.directions[2]
        contacts = self.contacts(thing)
        return Grasp(
            self.hand, copy(thing), grasp_type, port, wrist, approach, posture, posture, posture, posture, contacts
        )

    def let_go(self) -> None:
        if self.grip is not None:
            grip, self.grip = self.grip, None
            self.world.let_go(grip.thing, grip.velocity.tolist())

    def carry(self, dt: float) -> None:
        """Bring the held thing along, for as long as the contacts hold it."""
        if (grip := self.grip) is None:
            return
        thing, before = grip.thing, grip.thing.centre
        if thing.holder is not self:  # somebody has taken it out of the hand
            self.grip = None
            return
        thing.transform = self.wrist @ grip.offset
        grip.velocity = (thing.centre - before) / dt
        reshaped = np.abs(self.posture - grip.posture).max() > 1e-3
        if reshaped or thing.transform[1, :3] @ grip.up < _RETEST_TILT:
            grip.contacts = self.contacts(thing) if reshaped else grip.contacts
            grip.posture, grip.up = self.posture, thing.transform[1, :3]
            if grip.contacts.fault(thing, strength_of(self.hand, grip.type.strength), leeway=1.25):
                self.let_go()

    def sense(self) -> list[Collision]:
        """The sensors that have begun to touch something since the last call."""
        sensors = self.hand.sensors
        touches = self.world.touches(sensors.positions(self.actor.frames), sensors.radii)
        fresh = [touch for touch in touches if (touch.sensor, touch.thing) not in self.touching]
        self.touching = {(touch.sensor, touch.thing) for touch in touches}
        return [Collision(self.actor.name, self.name, sensors.names[t.sensor], t.thing.name, t.point) for t in fresh]

    def hollow(self) -> np.ndarray:
        """The point in the world that the hand would close around."""
        return moved(self.wrist, self.hand.hollow)
