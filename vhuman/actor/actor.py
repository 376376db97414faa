"""A character as behaviors see it: an arbiter, a gaze and two arms, in a world."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..animation.arbiter import Arbiter
from ..animation.gaze import Gaze
from ..animation.idle import HangingArm, Relaxed
from ..animation.limb import Limb
from ..animation.locomotion.footing import Footing, Sinking, place_of, spots_at
from ..animation.locomotion.gait import RATE, Walking
from ..animation.locomotion.stance import Stance
from ..animation.playback import Playback
from ..animation.program import MotorProgram, Priority
from ..body.hanim import ROOT, SIDES
from ..body.skeleton import SHIFT, Skeleton
from ..collision.policy import Violation
from ..collision.world import CollisionWorld
from ..geometry.transforms import Y, inverse, moved
from ..grasping.budget import SearchBudget
from ..grasping.database import GraspDatabase
from ..grasping.pins import Pin
from ..support.jobs import pause, pretending
from ..world.annotation import Model
from ..world.bodies import Body, locate
from ..world.objects import Thing
from ..world.state import Trajectory, WorldState
from ..world.world import World
from .activity import Activity
from .anatomy import Anatomy
from .arm import Arm
from .claims import Claims
from .crowd import Crowd
from .events import Failure
from .host_edits import Changes
from .plan_cache import PlanCache
from .signals import Signals
from .snapshot import Snapshot
from .style import Style

_DEEP_CROUCH = 0.4  # hip heights
_BEHIND = np.radians(110)


@dataclass(eq=False)
class Stage:
    """All that the names in a plan can refer to."""

    world: World
    grasps: GraspDatabase
    read_clip: Callable[[Path, Skeleton, str | None], tuple[np.ndarray, np.ndarray]]  # poses, and the rows they move
    pins: dict[Thing, list[Pin]] = field(default_factory=dict)
    actors: dict[str, Actor] = field(default_factory=dict)
    handles: dict[str, Any] = field(default_factory=dict)  # what a Python user holds of each actor and thing
    newcomers: list[str] = field(default_factory=list)  # added or moved by the host, and not yet tested for overlaps
    time: float = 0.0
    changes: Changes = field(default_factory=Changes)
    claims: Claims = field(default_factory=Claims)
    signals: Signals = field(default_factory=Signals)
    plan_cache: PlanCache = field(default_factory=PlanCache)
    models: dict[Hashable, Model] = field(default_factory=dict)  # the latest, for things to come

    def __post_init__(self) -> None:
        self.collisions = CollisionWorld(self.world)
        self.crowd = Crowd(self.collisions)


class Actor:
    def __init__(self, name: str, anatomy: Anatomy, spot: np.ndarray, stage: Stage, rng: np.random.Generator) -> None:
        self.name, self.anatomy, self.stage, self.rng = name, anatomy, stage, rng
        self.skeleton = skeleton = anatomy.figure.skeleton
        self.footing = Footing(skeleton, spot)
        self.base = self.footing.base
        self.arbiter = Arbiter(skeleton, anatomy.rest)
        self.body = Body(
            name, skeleton, anatomy.hands, anatomy.collider, self.arbiter.pose_buffer.arrays.before, self.base
        )
        self.arbiter.on_change, self.arbiter.on_schedule = self.wake, self.body.set_improvising
        self.gaze, self.stance = Gaze(skeleton, self.base), Stance(skeleton, anatomy.legs, self.footing)
        self.hanging = {side: HangingArm(skeleton, anatomy.rest, side, anatomy.hands[side].rows) for side in SIDES}
        standing = [self.stance, self.gaze, *self.hanging.values()]
        others = np.setdiff1d(np.arange(len(skeleton) + 1), np.concatenate([program.scope for program in standing]))
        self.standing_programs = (*standing, Relaxed(anatomy.rest, others))
        for program in self.standing_programs:
            self.arbiter.start(program)
        self.clip: Playback | None = None
        self.walking: Walking | None = None
        self.seat: Thing | None = None
        self._seated = anatomy.rest
        self.under_way: list[Activity] = []  # those that wait for another behavior to go first
        self._preempting: Activity | None = None
        self.true_sink: np.ndarray | None = None  # while it imagines another
        self._sinking: Sinking | None = None
        self._imagined: np.ndarray | None = None
        self._limbs: dict[tuple[str, bool, bytes], Limb] = {}
        self._true_spot: np.ndarray | None = None  # while it imagines
        self.has_task: Callable[[], bool] = lambda: False
        self.is_waiting = False  # for somebody to get out of its way
        self.destination: np.ndarray | None = None  # the x and z that it is going to, or is about to
        self.workspace: np.ndarray | None = None  # (2, 3) from where it stands to the point that a hand last went for
        self.works: list[Thing] = []  # the parts of a mechanism that it is moving, and what rides on them
        self.violations = 0  # how often the monitor has stopped it
        self.mishap: Violation | None = None  # why it stopped a movement that no behavior was waiting for
        self.holds: list[MotorProgram] = []  # that keep bones where the monitor stopped them
        self.style, self.search_budget = Style(), SearchBudget()
        self.has_moved = False
        self._frames: np.ndarray | None = None
        self.cut()
        self.arms = {side: Arm(self, side) for side in SIDES}

    @property
    def pose(self) -> np.ndarray:
        return self.arbiter.pose if self._imagined is None else self._imagined

    @property
    def frames(self) -> np.ndarray:
        """Each joint's, in the world. They are replaced, never changed."""
        if self._frames is None:
            self._frames = self.body.frames.copy()
        return self._frames

    @frames.setter
    def frames(self, imagined: np.ndarray | None) -> None:
        self._frames = imagined

    @property
    def preempting(self) -> Activity | None:
        """What it does outside any task, while its own tasks wait."""
        return self._preempting

    @preempting.setter
    def preempting(self, behavior: Activity | None) -> None:
        self._preempting = behavior
        self.wake()

    @property
    def is_still(self) -> bool:
        """Would a tick change nothing about it?"""
        return self._preempting is None and not any(arm.grip for arm in self.arms.values()) and self.arbiter.is_still

    @property
    def spot(self) -> np.ndarray:
        return self.footing.spot

    @property
    def rest(self) -> np.ndarray:
        return self.anatomy.rest if self.seat is None else self._seated

    @property
    def is_shifting(self) -> bool:
        """Are its legs at work?"""
        return self.walking is not None or (self._sinking is not None and not self._sinking.done)

    @property
    def is_moving(self) -> bool:
        """Is it making any movement of its own accord?"""
        return any(program.priority >= Priority.AIDING and not program.done for program in self.arbiter.programs)

    @property
    def is_elsewhere(self) -> bool:
        """Does it imagine itself at another spot?"""
        return self._true_spot is not None and not np.array_equal(self._true_spot, self.spot)

    @property
    def can_move(self) -> bool:
        """May it step or crouch, unasked?"""
        return self.clip is None and self.seat is None

    @property
    def is_upright(self) -> bool:
        return not self.footing.sink.any() and all(arm.is_in for arm in self.arms.values())

    def state(self, with_load: bool = True) -> WorldState:
        """As it is, or as it imagines itself."""
        return WorldState({self.body: self.frames}, {thing: thing.transform for thing in self.body.load if with_load})

    def faces(self, point: np.ndarray) -> bool:
        x, _, z = moved(inverse(self.frames[self.skeleton.index[ROOT]]), point)
        return bool(abs(np.arctan2(x, z)) < _BEHIND or np.hypot(x, z) < 0.2 * self.footing.hip_height)

    def limb(self, side: str) -> Limb:
        """The arm and the trunk, over the legs as they are bent."""
        limb, sink, seated = self.anatomy.limbs[side], self.footing.sink, self.seat is not None
        if not sink.any():
            return limb
        if (known := (side, seated, sink.round(2).tobytes())) not in self._limbs:
            stoop = 0.0 if seated else float(np.clip(-sink[1] / self.footing.hip_height / _DEEP_CROUCH, 0, 1))
            pose, proxy_spheres, legs = self.rest.copy(), self.anatomy.all_proxy_spheres, self.anatomy.on_legs
            bow = 0.0 if seated else self._most_bow(limb)
            limb.chain.write(pose, limb.over(np.empty((0, 4)), stoop, bow).easiest)
            frames = self.skeleton.frames(self.stance.standing(pose))[proxy_spheres.joints[legs]]
            centres = moved(
                frames, proxy_spheres.spheres[legs, :3] - self.skeleton.positions[proxy_spheres.joints[legs]]
            )
            limb = limb.over(np.column_stack([centres, proxy_spheres.spheres[legs, 3]]), stoop, bow)
            self._limbs[known] = limb.without_hips() if seated else limb
        return self._limbs[known]

    def _most_bow(self, limb: Limb) -> float:
        """How far the pelvis can tip forward before the hips run out of flexion."""
        hip, pose, angles = self.skeleton.index["l_hip"], self.rest.copy(), limb.chain.read(self.rest)
        for angles[0] in np.linspace(limb.chain.limits[0, 1], 0, 13):
            limb.chain.write(pose, angles)
            if self.stance.standing(pose)[hip, 0] < self.skeleton.limits[hip, 0, 1] - 0.03:
                break
        return float(angles[0])

    @contextmanager
    def imagining(self, spot: np.ndarray, sink: np.ndarray, pose: np.ndarray | None = None) -> Iterator[None]:
        """Be somewhere else for the purpose of planning, in that pose or the present one, with what is held."""
        footing, load = self.footing, self.body.load

        def read() -> tuple[Any, ...]:
            feet = footing.spot, footing.sink, footing.shift, footing.soles, footing.rolls, self.base.copy()
            return feet, (self._imagined, self.frames, self.true_sink, self._true_spot), [t.transform for t in load]

        def write(state: tuple[Any, ...]) -> None:
            footing.spot, footing.sink, footing.shift, footing.soles, footing.rolls, self.base[:] = state[0]
            self._imagined, self.frames, self.true_sink, self._true_spot = state[1]
            for thing, transform in zip(load, state[2], strict=True):
                thing.transform = transform

        pause()
        with pretending(read, write):
            self.true_sink = footing.sink if pose is None else np.zeros(3)
            self._true_spot = footing.spot if self._true_spot is None else self._true_spot
            footing.stand(spot, sink)
            self._imagined = self.stance.standing((self.pose if pose is None else pose).copy())
            for side, hanging in self.hanging.items():
                if (
                    pose is not None
                    and self.arms[side].grip is None
                    and np.array_equal(pose[hanging.scope], self.rest[hanging.scope])
                ):
                    self._imagined[hanging.scope] = hanging.hanging(self._imagined)
            self.frames = self.skeleton.frames(self._imagined, self.base)
            for arm in self.arms.values():
                arm.bring_load()
            yield

    def step_preempting_behavior(self, dt: float) -> bool:
        """Advance the behavior that has pre-empted its tasks, if any. Returns whether they must still wait."""
        if (preempting := self._preempting) is not None and dt:
            try:
                done = preempting.tick(dt)
            except Failure:
                preempting.stop()
                done = True
            if done and self.preempting is preempting:
                self.preempting = None
        return self._preempting is not None

    def walk(self, walking: Walking) -> None:
        self.arbiter.start(walking)
        self.walking = walking

        def intent(times: np.ndarray) -> Trajectory | None:
            samples = np.minimum(walking.sample + np.rint(times * RATE).astype(int), len(walking.gait.places) - 1)
            return Snapshot.of(self).walking(walking, samples) if self.walking is walking else None

        way = np.insert(walking.gait.places[:, :2], 1, self.spot[1, 3], axis=1)
        self.stage.collisions.announce(self.body, intent, way)

    def sink(self, to: np.ndarray, duration: float) -> Sinking:
        if self._sinking is not None:
            self._sinking.done = True
            self.arbiter.stop(self._sinking)
        self._sinking = Sinking(self.footing, to, duration)
        self.arbiter.start(self._sinking)
        return self._sinking

    def seated_pose(self, sink: np.ndarray) -> np.ndarray:
        """The relaxed pose on a seat that has the hips there."""
        with self.imagining(self.spot, sink, self.anatomy.rest):
            thighs = self.pose[self.skeleton.index["l_hip"]]
        return self.anatomy.seated(thighs)

    def take_seat(self, seat: Thing | None, sink: np.ndarray | None = None) -> None:
        """`sink` is where the hips will be on it."""
        self.seat, self._seated = seat, self.anatomy.rest if seat is None or sink is None else self.seated_pose(sink)
        for hanging in self.hanging.values():
            hanging.lay(None if seat is None else self.rest)
        self.wake()

    def leave_clip(self) -> None:
        """Stop the clip, and stand where it has brought the body."""
        from scipy.spatial.transform import Rotation

        root = self.skeleton.index[ROOT]
        pelvis, rows = self.frames[root], np.array([root, SHIFT])
        spot = spots_at(place_of(pelvis), self.spot[1, 3])
        spot[:3, 3] -= spot[:3, :3] @ (self.skeleton.positions[root] * (1 - Y))
        self.play(None)
        self.footing.stand(spot, np.zeros(3))
        seen = inverse(self.base) @ pelvis
        angles = Rotation.from_matrix(seen[:3, :3]).as_euler("XZY") * [1, -1, 1]
        self.arbiter.restate(rows, np.array([angles, seen[:3, 3] - self.skeleton.positions[root]]))
        self.locate()

    def follow_through(self, dt: float) -> None:
        """Once the tick's pose is known."""
        if self.walking is not None and self.walking.done:
            self.arbiter.stop(self.walking)
            self.walking = None
            self.stage.collisions.announce(self.body, None)
        self.has_moved = True
        for arm in self.arms.values():
            if arm.grip is not None:
                arm.carry(arm.grip, dt)

    def look_at(self, target: Callable[[], np.ndarray] | None) -> None:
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

    def cut(self) -> None:
        """Take the programs' states at once: for a first pose."""
        self.arbiter.cut()
        self.locate()

    def locate(self) -> None:
        """After a change of pose or place between ticks."""
        locate([self.body], self.stage.collisions.bodies.address)
        self._frames = None
        self.wake()

    def wake(self) -> None:
        self.stage.crowd.wake(self)
