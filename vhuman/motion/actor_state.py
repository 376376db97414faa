"""A character as a value, in a `WorldState`: all that a planner is given."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any
from weakref import WeakSet, ref

import numpy as np

from ..animation.idle import HangingArm
from ..animation.limb import Limb
from ..animation.locomotion.footing import Footing
from ..animation.locomotion.own_stride import OwnStride
from ..animation.locomotion.stance import Stance
from ..animation.manner import Manner
from ..animation.preview import AS_POSED, HANGS, KEPT, FreeArm, free_arm
from ..body.colliders import HANDS, SKIN, Part
from ..body.hand import Hand
from ..body.hanim import OTHER_SIDE, ROOT, SIDES
from ..body.skeleton import Skeleton
from ..collision.policy import Collider, ContactPolicy
from ..collision.world import CollisionWorld
from ..geometry.transforms import inverse, transform_points
from ..grasping.budget import SearchBudget
from ..grasping.database import GraspDatabase
from ..grasping.grasp import Grasp
from ..grasping.pins import Pin
from ..world.body_index import BodyState
from ..world.floor_map import FloorMap
from ..world.objects import Thing
from ..world.state import WorldState
from ..world.terrain import STAIR, floor_beside
from .anatomy import Anatomy
from .grip import Grip, grasp_as_it_is
from .plan_cache import PlanCache

_BEHIND = np.radians(110)
_HANGING = 0.03  # radians within which an arm counts as left to hang
_ELSEWHERE = 30.0  # seconds ahead at which others are looked for, from a place that the actor has yet to walk to

Loads = Mapping[str, tuple[Thing, np.ndarray]]  # by side: what a hand holds, and its transform in the wrist's frame


@dataclass(eq=False)
class PlanningContext:
    """What one character's planners work with and remember. None of it is part of the scene."""

    grasps: GraspDatabase
    pins: Mapping[Thing, list[Pin]]
    cache: PlanCache
    floor_map: FloorMap
    rng: np.random.Generator
    stance: Stance  # as a solver of legs
    hanging: Mapping[str, HangingArm]  # and of idle arms
    budget: SearchBudget = field(default_factory=SearchBudget)
    hindrances: WeakSet[Collider] = field(default_factory=WeakSet)  # whatever they have found in the way
    own_stride: OwnStride | None = None


@dataclass(eq=False)
class HandState:
    grip: Grip | None
    grasp: Grasp | None  # the one that it is reaching for, or has, or has just let go of
    is_out: bool  # a movement has taken it from where it hangs
    is_in: bool  # it hangs, or holds its load close, as it does for a walk
    is_busy: bool
    shares: bool  # another hand, of anybody's, holds the same thing
    bears: bool  # its own other hand does, so that the two must move as one
    leads: bool  # what it holds follows this hand
    trunk_goal: np.ndarray | None  # the angles that its movement is taking the trunk to


@dataclass(eq=False)
class ActorState(BodyState):
    """It is never changed. Its methods give the states that it could come to."""

    world: WorldState
    anatomy: Anatomy
    context: PlanningContext
    pose: np.ndarray
    footing: Footing
    hands: Mapping[str, HandState]
    rest: np.ndarray  # the relaxed pose, standing or seated
    idle_rows: np.ndarray  # marks the bones that the stance and the hanging arms have
    seat: Thing | None
    has_clip: bool
    is_walking: bool
    is_waiting: bool  # for somebody to get out of its way
    is_stopped: bool  # by the monitor, in mid-movement
    destination: np.ndarray | None  # the x and z that it is going to, or is about to
    manner: Manner
    delay: float = 0.0  # seconds from now at which it is so
    present_offset: np.ndarray | None = None  # of the hips, if this state has them where they have yet to get to
    two_handed: Thing | None = None  # what it is to take with both hands
    meeting: tuple[Thing, ...] = ()  # proxy colliders of a hand that it is to meet

    @property
    def name(self) -> str:
        return self.body.name

    @property
    def skeleton(self) -> Skeleton:
        return self.body.skeleton

    @property
    def root_transform(self) -> np.ndarray:
        return self.footing.root_transform

    @property
    def base(self) -> np.ndarray:
        return self.footing.base

    @property
    def can_move(self) -> bool:
        """May it step or crouch, unasked?"""
        return not self.has_clip and self.seat is None

    @property
    def arms(self) -> dict[str, ArmState]:
        return {side: self.arm(side) for side in self.hands}

    def arm(self, side: str) -> ArmState:
        if side not in self._arms or (arm := self._arms[side]()) is None:
            self._arms[side] = ref(arm := ArmState(**vars(self.hands[side]), actor=self, side=side))
        return arm

    @cached_property
    def _arms(self) -> dict[str, ref[ArmState]]:
        """Weakly, since they refer to it: a cycle would leave every state to the collector, which stalls a tick."""
        return {}

    @cached_property
    def loads(self) -> Loads:
        return {side: (hand.grip.thing, hand.grip.offset) for side, hand in self.hands.items() if hand.grip}

    @cached_property
    def collisions(self) -> CollisionWorld:
        return CollisionWorld(self.world, self.context.hindrances)

    def policy(self, loads: Loads | None = None, **terms: Any) -> ContactPolicy:
        """One in which each hand and its load move as one, and the load may rest against the body."""
        loads = self.loads if loads is None else loads
        held: list[tuple[Part | Thing, Thing]] = [(HANDS[side], thing) for side, (thing, _) in loads.items()]
        held += [pair for thing, _ in loads.values() for pair in combinations((thing, *thing.cargo), 2)]
        intended = {(part, thing) for thing, _ in loads.values() for part in SKIN} | set(terms.pop("intended", ()))
        return ContactPolicy(intended, set(held), **terms)

    def others_near(self, points: np.ndarray, reach: float) -> list[ActorState]:
        others = (self.world.body(body) for body in self.world.bodies_near(points, reach) if body is not self.body)
        return [other for other in others if isinstance(other, ActorState)]

    def as_from_here(self, point: np.ndarray) -> float:
        """The height that a point would have if the floor beside it, which may be up some stairs, were this one."""
        floor = float(self.root_transform[1, 3])
        rise = floor_beside(self.world, point, floor, STAIR * self.footing.hip_height) - floor
        return float(point[1] - rise * (abs(rise) > 0.02))

    def faces(self, point: np.ndarray) -> bool:
        x, _, z = transform_points(inverse(self.frames[self.skeleton.index[ROOT]]), point)
        return bool(abs(np.arctan2(x, z)) < _BEHIND or np.hypot(x, z) < 0.2 * self.footing.hip_height)

    def posed(self, pose: np.ndarray) -> ActorState:
        return replace(self, pose=pose, frames=self.skeleton.frames(pose, self.base))

    def standing_at(
        self, root_transform: np.ndarray, pelvis_offset: np.ndarray, pose: np.ndarray | None = None
    ) -> ActorState:
        """Somewhere else, with what it holds: in its present pose, or arriving upright in that one."""
        footing, context = self.footing.copy(), self.context
        footing.stand(root_transform, pelvis_offset)
        standing = context.stance.standing(self.pose if pose is None else pose, footing)
        for side, hanging in context.hanging.items() if pose is not None else ():
            if side not in self.loads and np.array_equal(standing[hanging.scope], self.rest[hanging.scope]):
                standing[hanging.scope] = hanging.hanging(standing)
        frames, places = self.skeleton.frames(standing, footing.base), dict[Thing, np.ndarray]()
        for side, (thing, offset) in self.loads.items():
            places |= thing.with_cargo(frames[self.anatomy.hands[side].joints[0]] @ offset)
        world = self.world.with_things(places) if places else self.world
        return replace(
            self,
            frames=frames,
            load=[world[thing] for thing in self.load],
            world=world,
            pose=standing,
            footing=footing,
            hands={s: replace(h, grip=h.grip.on(world[h.grip.thing])) if h.grip else h for s, h in self.hands.items()},
            delay=self.delay if np.array_equal(root_transform, self.root_transform) else _ELSEWHERE,
            present_offset=self.footing.pelvis_offset if pose is None else np.zeros(3),
        )

    @cached_property
    def free_arms(self) -> tuple[FreeArm, ...]:
        """What each arm does in a movement that leaves it alone."""
        found, to_base = [], inverse(self.base)
        for side in SIDES:
            hand, hanging = self.hands[side], self.context.hanging[side]
            hangs = self.idle_rows[hanging.scope].all()
            hangs = hangs or np.abs(hanging.hanging(self.pose) - self.pose[hanging.scope]).max() < _HANGING
            mode = KEPT if hand.grip or (hand.is_out and not hangs) else HANGS if hangs else AS_POSED
            limb, wrist = self.anatomy.limbs[side], to_base @ self.frames[self.anatomy.hands[side].joints[0]]
            found.append(free_arm(mode, hanging.address, hanging.scope, self.anatomy.trunk_line, limb, wrist))
        return tuple(found)


@dataclass(eq=False)
class ArmState(HandState):
    actor: ActorState
    side: str

    def __str__(self) -> str:
        return str(HANDS[self.side])

    @property
    def hand(self) -> Hand:
        return self.actor.anatomy.hands[self.side]

    @property
    def world(self) -> WorldState:
        return self.actor.world

    @property
    def other(self) -> ArmState:
        return self.actor.arm(OTHER_SIDE[self.side])

    @property
    def uses_both(self) -> bool:
        """Do the two hands move as one, or are they about to?"""
        return self.bears or self.actor.two_handed is not None

    @cached_property
    def limb(self) -> Limb:
        """With the trunk, unless the other arm is moving that. A clip keeps the hips, since it has the legs."""
        actor = self.actor
        limb = actor.anatomy.limb_over(self.side, actor.footing, actor.context.stance, actor.rest, bool(actor.seat))
        if self.other.trunk_goal is not None:
            return limb.without_trunk()
        return limb.without_hips() if actor.has_clip else limb

    @cached_property
    def base(self) -> np.ndarray:
        return self.limb.chain.base(self.actor.base, self.actor.pose)

    @property
    def angles(self) -> np.ndarray:
        return self.limb.chain.read(self.actor.pose)

    @property
    def coming_angles(self) -> np.ndarray:
        """The same, with the trunk where the other arm is taking it."""
        angles = self.angles
        if self.other.trunk_goal is not None:
            angles[self.limb.trunk] = self.other.trunk_goal
        return angles

    @cached_property
    def posture(self) -> np.ndarray:
        return self.hand.posture(self.actor.pose)

    @property
    def wrist(self) -> np.ndarray:
        return np.asarray(self.actor.frames[self.hand.joints[0]])

    @property
    def hollow(self) -> np.ndarray:
        """The point in the world that the hand would close around."""
        return transform_points(self.wrist, self.hand.hollow)

    @property
    def held(self) -> Grip:
        assert self.grip is not None
        return self.grip

    @property
    def held_grasp(self) -> Grasp:
        """The grasp that it has on what it holds."""
        given = self.hand, self.posture, self.wrist, self.held.thing
        return grasp_as_it_is(self.actor.context.cache, *given, self.held.type, None)

    def joint(self, name: str) -> np.ndarray:
        """The position of its shoulder, elbow or wrist."""
        return np.asarray(self.actor.frames[self.actor.skeleton.index[f"{self.side}_{name}"], :3, 3])

    def upright_joint(self, name: str) -> np.ndarray:
        """The same with the body upright, over the legs as they are."""
        skeleton = self.actor.skeleton
        return transform_points(self.actor.base, skeleton.positions[skeleton.index[f"{self.side}_{name}"]])
