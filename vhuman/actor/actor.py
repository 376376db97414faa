"""A character as behaviors see it: an arbiter, a gaze and two arms, in a world."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable
from copy import copy
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from ..animation.arbiter import Arbiter
from ..animation.gaze import Gaze
from ..animation.idle import HangingArm, Relaxed
from ..animation.locomotion.footing import PelvisShift, place_of, root_transforms_at
from ..animation.locomotion.live_footing import LiveFooting
from ..animation.locomotion.stance import Stance
from ..animation.locomotion.walking import Walking
from ..animation.manner import Manner, manner_of
from ..animation.playback import Playback
from ..animation.program import MotorProgram, Priority
from ..animation.target import Source
from ..body.hanim import ROOT, SIDES
from ..body.skeleton import SHIFT, Skeleton
from ..collision.policy import Violation
from ..collision.world import CollisionWorld
from ..geometry.transforms import Y, inverse
from ..grasping.database import GraspDatabase
from ..grasping.pins import Pin
from ..motion.actor_state import ActorState, ArmState, PlanningContext
from ..motion.anatomy import Anatomy
from ..motion.lookahead import SpeculativePlan
from ..motion.perch_planner import perch_on
from ..motion.plan_cache import PlanCache
from ..motion.seat_planner import place_on_seat, seated_pose
from ..motion.style import Style
from ..motion.trajectory import Trajectory
from ..support.errors import InputError, unknown
from ..support.failure import Failure
from ..world.annotation import Model
from ..world.bodies import Body, locate
from ..world.body_index import Forecast
from ..world.floor_map import FloorMap
from ..world.groups import part_of
from ..world.objects import Thing
from ..world.state import WorldState
from ..world.swept_volume import SweptVolume
from ..world.world import World
from .arm import Arm
from .claims import Claims
from .crowd import Crowd
from .host_edits import Changes
from .signals import Signals
from .steps import NOW, Step

_ARMS_LENGTH = 2.0  # metres, at the most


@dataclass(eq=False)
class Simulation:
    """All that the names in a plan can refer to."""

    world: World
    grasps: GraspDatabase
    read_clip: Callable[[Path, Skeleton, str | None], tuple[np.ndarray, np.ndarray]]  # poses, and the rows they move
    pins: dict[Thing, list[Pin]] = field(default_factory=dict)
    actors: dict[str, Actor] = field(default_factory=dict)
    groups: dict[str, list[Thing]] = field(default_factory=dict)  # levels, and branches of their nodes
    handles: dict[str, Any] = field(default_factory=dict)  # what a Python user holds of each actor and thing
    newcomers: list[str] = field(default_factory=list)  # added or moved by the host, and not yet tested for overlaps
    time: float = 0.0
    changes: Changes = field(default_factory=Changes)
    claims: Claims[Actor] = field(default_factory=Claims)
    signals: Signals = field(default_factory=Signals)
    plan_cache: PlanCache = field(default_factory=PlanCache)
    lookahead: dict[Actor, Callable[[], None]] = field(default_factory=dict)  # planning that can wait, the oldest first
    floor_map: FloorMap = field(default_factory=FloorMap)
    models: dict[Hashable, Model] = field(default_factory=dict)  # the latest, for things to come

    def __post_init__(self) -> None:
        self.crowd = Crowd[Actor](self.world)

    def thing(self, name: str, kind: str = "object", where: object = None, spot: np.ndarray | None = None) -> Thing:
        """A group stands for its part under that spot, or for its largest. Raises `InputError` for no such name."""
        things = self.world.things
        if name in things:
            return things[name]
        if parts := [part for part in self.groups.get(name, ()) if things.get(part.name) is part]:
            return part_of(parts, spot)
        meant = [own for own in things if own.partition("/")[2] == name]
        raise InputError(
            f"unknown {kind} {name!r}. Did you mean {meant[0]!r}?" if meant else unknown(kind, name, things), where
        )

    @property
    def collisions(self) -> CollisionWorld:
        """For the world as it is now."""
        return CollisionWorld(WorldState.of(self.world))


class Actor:
    def __init__(
        self, name: str, anatomy: Anatomy, root_transform: np.ndarray, simulation: Simulation, rng: np.random.Generator
    ) -> None:
        self.name, self.anatomy, self.simulation = name, anatomy, simulation
        self.skeleton = skeleton = anatomy.figure.skeleton
        self.alarm = NOW  # the scene's time before which its tasks need no update
        self.footing = LiveFooting(skeleton, root_transform)
        self.base = self.footing.base
        self.arbiter = Arbiter(skeleton, anatomy.rest)
        self.body = Body(
            name, skeleton, anatomy.hands, anatomy.collider, self.arbiter.pose_buffer.arrays.before, self.base
        )
        self.arbiter.on_change, self.arbiter.on_schedule = self.wake, self.body.set_improvising
        self.gaze, self.stance = (
            Gaze(skeleton, self.base, anatomy.bulk.neck),
            Stance(skeleton, anatomy.legs, self.footing),
        )
        self.hanging = {
            side: HangingArm(skeleton, anatomy.rest, side, anatomy.hands[side].rows, anatomy.bulk.is_stout)
            for side in SIDES
        }
        standing = [self.stance, self.gaze, *self.hanging.values()]
        others = np.setdiff1d(np.arange(len(skeleton) + 1), np.concatenate([program.scope for program in standing]))
        self.standing_programs = (*standing, Relaxed(anatomy.rest, others))
        for program in self.standing_programs:
            self.arbiter.start(program)
        self.clip: Playback | None = None
        self.walking: Walking | None = None
        self.seat: Thing | None = None
        self.perched_over: float | None = None  # the floor's height, while it is on a seat that it must hop off
        self._seated = anatomy.rest
        self.running: list[Step] = []  # the behaviors that have started and not ended
        self._preempting: Step | None = None
        self._pelvis_shift: PelvisShift | None = None
        self.intent: Callable[[], Forecast | None] = lambda: None  # the movement that others are to plan around
        self.has_task: Callable[[], bool] = lambda: False
        self.is_waiting = False  # for somebody to get out of its way
        self.destination: np.ndarray | None = None  # the x and z that it is going to, or is about to
        self.chosen_place: np.ndarray | None = None  # the x and z that a planner last took it to, for a hand's work
        self.workspace: np.ndarray | None = None  # (2, 3) from where it stands to the point that a hand last went for
        self.works: list[Thing] = []  # the parts of a mechanism that it is moving, and what rides on them
        self.violations = 0  # how often the monitor has stopped it
        self.mishap: Violation | None = None  # why it stopped a movement that no behavior was waiting for
        self.holds: list[MotorProgram] = []  # that keep bones where the monitor stopped them
        self.style, self.has_moved = Style(), False
        self.may_leave_seat = False  # for what it cannot reach from there
        self.given_manner: Manner | None = None  # by default, it comes with the style
        self.quirks = (0.0,) * len(Manner())  # by which its manner differs from others'
        self.contacts = deque[tuple[float, str]](maxlen=3)  # when a hand took hold or let go, or will, and which
        self.shown_pose: Callable[[], np.ndarray] = lambda: self.pose  # with its secondary motion
        self.is_detailed = True  # or else that fades out
        self.blink = 0.0  # how far its eyes were shut in that pose, from 0 to 1
        self.unreached: np.ndarray | None = None  # the x and z that its behavior has just found no way to
        self.speculative_plan: SpeculativePlan | None = None  # what has been planned ahead for a step to come
        self.walks_for: Step | None = None  # the behavior that has yet to start, if it has set off early for that
        self.context = PlanningContext(
            simulation.grasps,
            simulation.pins,
            simulation.plan_cache,
            simulation.floor_map,
            rng,
            self.stance,
            self.hanging,
        )
        self.cut()
        self.arms = {side: Arm(self, side, simulation.world) for side in SIDES}

    @property
    def pose(self) -> np.ndarray:
        return self.arbiter.pose

    @property
    def manner(self) -> Manner:
        return manner_of(self.given_manner, self.style.tempo, self.quirks)

    @property
    def frames(self) -> np.ndarray:
        """Each joint's, in the world. They are replaced, never changed."""
        return self.body.still_frames

    @property
    def preempting(self) -> Step | None:
        """What it does outside any task, while its own tasks wait."""
        return self._preempting

    @preempting.setter
    def preempting(self, behavior: Step | None) -> None:
        self._preempting = behavior
        self.wake()

    @property
    def is_still(self) -> bool:
        """Would a tick change nothing about it?"""
        return self._preempting is None and not any(arm.grip for arm in self.arms.values()) and self.arbiter.is_still

    @property
    def root_transform(self) -> np.ndarray:
        return self.footing.root_transform

    @property
    def rest(self) -> np.ndarray:
        return self.anatomy.rest if self.seat is None else self._seated

    @property
    def is_shifting(self) -> bool:
        """Are its legs at work?"""
        return self.walking is not None or (self._pelvis_shift is not None and not self._pelvis_shift.done)

    @property
    def is_moving(self) -> bool:
        """Is it making any movement of its own accord?"""
        return any(program.priority >= Priority.AIDING and not program.done for program in self.arbiter.programs)

    @property
    def can_move(self) -> bool:
        """May it step or crouch, unasked?"""
        return self.clip is None and self.seat is None

    def state(self, with_forecast: bool = False) -> ActorState:
        """As it is now, for planners. Those of other characters want its forecast too."""
        world, rows_of = WorldState.of(self.simulation.world), self.arbiter.rows_of
        state = ActorState(
            *(self.body, self.frames, [world[thing] for thing in self.body.load], None, world, self.anatomy),
            *(
                self.context,
                self.pose,
                self.footing.copy(),
                {side: arm.state(world) for side, arm in self.arms.items()},
            ),
            rest=self.rest,
            idle_rows=rows_of(self.stance) | rows_of(self.hanging["l"]) | rows_of(self.hanging["r"]),
            seat=self.seat,
            has_clip=self.clip is not None,
            is_walking=self.walking is not None or (self.clip is not None and self.clip.is_on_the_move),
            is_waiting=self.is_waiting,
            is_stopped=bool(self.holds),
            destination=self.destination,
            manner=self.manner,
        )
        if with_forecast:
            state.forecast = (
                self.intent() if self.walking is None else partial(_walked, copy(state), copy(self.walking))
            )
        return state

    def arm_states(self, sides: Iterable[str]) -> list[ArmState]:
        state = self.state()
        return [state.arms[side] for side in sides]

    def announce(self, trajectory: Trajectory) -> None:
        """Let others plan around a movement that starts now."""
        start, volume = self.simulation.time, cache(trajectory.volume)

        def intent() -> Forecast | None:
            gone = self.simulation.time - start
            return (
                None if gone > trajectory.times[-1] or not self.is_moving else lambda times: volume().at(gone + times)
            )

        self.intent = intent

    def rival_for(self, thing: Thing) -> Actor | None:
        """Somebody else who has claimed a thing, or has a hand in place around it. Furniture is there for everybody."""
        if thing.fixed and (thing.link is None or thing.link.guide is None):
            return None
        rivals = [*self.simulation.claims.on(thing)]
        for other in self.simulation.crowd.near(thing.box(), _ARMS_LENGTH):
            wanted = (
                arm.grasp.thing for arm in other.arms.values() if arm.grasp and arm.pursuit and not arm.pursuit.lost
            )
            rivals += [other for own in wanted if (own.link or own) is (thing.link or thing)]
        return next((other for other in rivals if other is not self), None)

    def step_preempting_behavior(self, dt: float) -> bool:
        """Advance the behavior that has pre-empted its tasks, if any. Returns whether they must still wait."""
        if (preempting := self._preempting) is not None and dt:
            try:
                done = preempting.update(dt)
            except Failure:
                preempting.stop()
                done = True
            if done and self.preempting is preempting:
                self.preempting = None
        return self._preempting is not None

    def walk(self, walking: Walking) -> None:
        """Set off on a walk, which may have been planned from a state."""
        self.walking, self.footing.has_gait = walking, True
        walking.set_off(self.footing)
        self.arbiter.start(walking)
        self.simulation.world.bodies.set_path(self.body, walking.path)

    def end_walk(self) -> None:
        if self.walking is not None:
            self.arbiter.stop(self.walking)
        self.walking, self.footing.has_gait = None, False
        self.simulation.world.bodies.set_path(self.body, None)

    def shift_pelvis(self, to: np.ndarray, duration: float) -> PelvisShift:
        if self._pelvis_shift is not None:
            self._pelvis_shift.done = True
            self.arbiter.stop(self._pelvis_shift)
        self._pelvis_shift = PelvisShift(self.footing, to, duration)
        self.arbiter.start(self._pelvis_shift)
        return self._pelvis_shift

    def take_seat(self, seat: Thing | None, pelvis_offset: np.ndarray | None = None) -> None:
        """`pelvis_offset` is where the hips will be on it."""
        self.seat, self._seated = (
            seat,
            self.anatomy.rest if seat is None or pelvis_offset is None else seated_pose(self.state(), pelvis_offset),
        )
        for hanging in self.hanging.values():
            hanging.lay(None if seat is None else self.rest)
        self.wake()

    def start_seated(self, seat: Thing) -> None:
        """Put a new character on a seat, facing the way that it does now. Raises `Failure` if it does not fit."""
        floor, heading = float(self.root_transform[1, 3]), place_of(self.root_transform)[2]
        try:
            place, pelvis_offset = place_on_seat(self.state(), seat.state, heading)
            self.footing.stand(root_transforms_at(place, floor), pelvis_offset)
        except Failure:
            root_transform, pelvis_offset = perch_on(self.state(), seat.state, heading)
            self.footing.stand(root_transform, pelvis_offset)
            self.perched_over = floor
        self.take_seat(seat, pelvis_offset)
        self.cut()

    def leave_clip(self) -> None:
        """Stop the clip, and stand where it has brought the body."""
        from scipy.spatial.transform import Rotation

        if self.seat is not None:
            self.play(None)
            return
        root = self.skeleton.index[ROOT]
        pelvis, rows = self.frames[root], np.array([root, SHIFT])
        root_transform = root_transforms_at(place_of(pelvis), self.root_transform[1, 3])
        root_transform[:3, 3] -= root_transform[:3, :3] @ (self.skeleton.positions[root] * (1 - Y))
        self.play(None)
        self.footing.stand(root_transform, np.zeros(3))
        seen = inverse(self.base) @ pelvis
        angles = Rotation.from_matrix(seen[:3, :3]).as_euler("XZY") * [1, -1, 1]
        self.arbiter.restate(rows, np.array([angles, seen[:3, 3] - self.skeleton.positions[root]]))
        self.locate()

    def rebase(self, root_transform: np.ndarray, pelvis_offset: np.ndarray) -> None:
        """Give a body in a clip another footing of the same heading, with no joint moving."""
        before = self.base.copy()
        self.footing.stand(root_transform, pelvis_offset)
        shift = (inverse(self.base) @ before)[:3, 3]
        if self.clip is not None:
            self.clip.move(shift)
        self.arbiter.restate(np.array([SHIFT]), self.pose[[SHIFT]] + shift)
        self.locate()

    def follow_through(self, dt: float) -> None:
        """Once the tick's pose is known."""
        if self.walking is not None and self.walking.done:
            self.end_walk()
        self.has_moved = True
        for arm in self.arms.values():
            if arm.grip is not None:
                arm.carry(arm.grip, dt)

    def look_at(self, target: Source | None) -> None:
        self.gaze.aim(target)
        self.arbiter.release(self.gaze.scope)

    def play(self, clip: Playback | None) -> None:
        """Put a clip under everything else, in place of the last. One that is there from the first is cut to."""
        if self.clip is not None:
            self.arbiter.stop(self.clip)
        self.clip = clip
        while self.holds:
            self.arbiter.stop(self.holds.pop())
        if clip is not None:
            self.arbiter.release(np.array([self.skeleton.index[ROOT], SHIFT]))
            self.arbiter.start(clip)
            if not self.has_moved:
                self.cut()
                for arm in self.arms.values():
                    if arm.leads:
                        arm.bring_load()

    def cut(self) -> None:
        """Take the programs' states at once: for a first pose."""
        self.arbiter.cut()
        self.locate()

    def locate(self) -> None:
        """After a change of pose or place between ticks."""
        locate([self.body], self.simulation.world.bodies.grid.address)
        self.wake()

    def wake(self) -> None:
        self.alarm = NOW
        self.simulation.crowd.wake(self)


def _walked(body: ActorState, walking: Walking, times: np.ndarray) -> SweptVolume:
    return Trajectory.of_walk(body, walking, walking.samples_in(times)).volume()
