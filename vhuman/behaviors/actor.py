"""A character as behaviors see it: an arbiter, a gaze and two arms, in a world."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..body.hanim import ROOT, SIDES
from ..body.skeleton import SHIFT, Skeleton
from ..grasping.database import GraspDatabase
from ..grasping.pinning import Pin
from ..motor.arbiter import Arbiter
from ..motor.gaze import Gaze
from ..motor.playback import Playback
from ..motor.standing import HangingArm, Relaxed, Stance, standing_place
from ..world.objects import Thing
from ..world.world import World
from .anatomy import Anatomy
from .arm import Arm
from .events import Collision
from .style import Style


@dataclass(eq=False)
class Stage:
    """All that the names in a plan can refer to."""

    world: World
    grasps: GraspDatabase
    read_clip: Callable[[Path, Skeleton, str | None], tuple[np.ndarray, np.ndarray]]  # poses, and the rows they move
    pins: dict[Thing, list[Pin]] = field(default_factory=dict)
    actors: dict[str, Actor] = field(default_factory=dict)


class Actor:
    def __init__(self, name: str, anatomy: Anatomy, spot: np.ndarray, stage: Stage, rng: np.random.Generator) -> None:
        self.name, self.anatomy, self.stage, self.rng = name, anatomy, stage, rng
        self.skeleton = skeleton = anatomy.figure.skeleton
        self.spot, self.base = spot, spot @ standing_place(skeleton)
        self.arbiter = Arbiter(skeleton, anatomy.rest)
        self.gaze, stance = Gaze(skeleton, self.base), Stance(skeleton)
        self.hanging = {side: HangingArm(skeleton, anatomy.rest, side) for side in SIDES}
        standing = [stance, self.gaze, *self.hanging.values()]
        others = np.setdiff1d(np.arange(len(skeleton) + 1), np.concatenate([program.scope for program in standing]))
        for program in (*standing, Relaxed(anatomy.rest, others)):
            self.arbiter.start(program)
        self.clip: Playback | None = None
        self.style = Style()
        self.has_moved = False
        self._cut()
        self.arms = {side: Arm(self, side) for side in SIDES}

    @property
    def pose(self) -> np.ndarray:
        return self.arbiter.pose

    def move(self, dt: float) -> None:
        """Resolve the pose, and bring along what the hands hold."""
        self.arbiter.step(dt)
        self.has_moved = True
        self.frames = self.skeleton.frames(self.pose, self.base)
        for arm in self.arms.values():
            arm.carry(dt)

    def sense(self) -> list[Collision]:
        return [collision for arm in self.arms.values() for collision in arm.sense()]

    def look_at(self, target: Callable[[], np.ndarray] | None) -> None:
        self.arbiter.release(self.gaze.scope)
        self.gaze.aim(target)

    def play(self, clip: Playback | None) -> None:
        """Put a clip under everything else, in place of the last. One that is there from the first is cut to."""
        if self.clip is not None:
            self.arbiter.stop(self.clip)
        self.clip = clip
        if clip is not None:
            self.arbiter.release(np.array([self.skeleton.index[ROOT], SHIFT]))
            self.arbiter.start(clip)
            if not self.has_moved:
                self._cut()

    def _cut(self) -> None:
        self.arbiter.cut()
        self.frames = self.skeleton.frames(self.pose, self.base)
