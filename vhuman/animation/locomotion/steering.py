"""An endless walk that follows a steering angle, after Lockwood and Singh (2016).

Each tick, the sidecar's handles are bent by the angle, and the root goes as far as it does in that bent clip. Unlike
the paper's, a planted foot stays where it is when the angle changes; only the foot in the air is sent elsewhere.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...body.hanim import SIDES, kind
from ...body.legs import Legs
from ...body.skeleton import SHIFT, Skeleton
from ...geometry.transforms import Y, between, inverse, transform_points
from ..idle import SWING
from ..preview import Footwork
from ..program import Kernel, MotorProgram, Priority
from ..timing import minimum_jerk, spring
from .footing import Footing, place_of, root_transforms_at
from .footsteps import offset, wrapped
from .gait import RATE
from .path_deformation import Deformation, bent
from .walk_cycle import Sidecar
from .walking import Walking

SHARPEST = np.radians(45)  # in a step
FORECAST = 4.0  # seconds
_WHEEL = 0.15  # seconds in which the walk takes up half of a change of angle
_SETTING_OFF, _WAKING = 1.4, 0.35  # seconds to full stride, and to stepping on the spot
_MARKING_TIME = 0.4  # how much of the clip's movement is left on the spot
_COMMITTED = 0.8  # of a swing, after which its aim stays
_CROUCH = 0.035  # hip heights, in the sharpest turn, where the outer leg has farther to go
_EARLY = 0.015  # metres before a leg is straight at which the hips start to come down
_SETTLING = 0.1  # seconds, the half-life with which lowered hips come back up
_UPPER = ("neck", "sternoclavicular", "shoulder", "elbow", "wrist")


class Steering(Walking):
    """Set `angle`, in radians to the left, at any time. While `held`, it steps and turns on the spot."""

    kernel, is_passive = Kernel.NONE, False

    def __init__(self, skeleton: Skeleton, legs: Legs, footing: Footing, rest: np.ndarray, sidecar: Sidecar) -> None:
        super().__init__(skeleton, legs, footing, ())
        toes = [joint for joint, name in enumerate(skeleton.names) if kind(name) == "metatarsal"]
        self.scope = np.array([*self.scope[:-1], *toes, SHIFT])
        self.sidecar, self.rest, self.pose = sidecar, rest, rest
        self.angle, self.held = 0.0, False
        self.upper = _Upper(self)  # to be started beside it
        self._joints = np.array([[skeleton.index[f"{side}_{p}"] for p in ("hip", "knee", "ankle")] for side in SIDES])
        self._reach = 0.996 * np.linalg.norm(np.diff(skeleton.positions[self._joints], axis=1), axis=2).sum(1)
        self._wheel, self._wheel_speed = np.zeros((2, 1))
        self._going = self._awake = self._sunk = 0.0
        self._frame = float((sidecar.swung % 1 == 0).all(1).argmax())
        self._place, self._anchors = (
            place_of(footing.root_transform),
            np.array([place_of(sole) for sole in footing.soles]),
        )
        self._anchors[:, 2] = self._place[2] + wrapped(self._anchors[:, 2] - self._place[2])
        self._aims, self._stance = self._anchors.copy(), np.array([place_of(sole) for sole in footing.stance])

    @property
    def sample(self) -> int:
        return 0

    def halt(self, within: float = 0.0) -> None:
        self.halted = True

    def footwork(self, samples: np.ndarray) -> Footwork:
        """With the feet as they are now."""
        footing, root_transforms = self.footing, root_transforms_at(self.gait.places[samples], self._floor)
        soles, still = (
            (root_transforms @ inverse(footing.root_transform))[:, None] @ footing.soles,
            np.zeros((len(samples), 2)),
        )
        return Footwork(
            footing.base_at(root_transforms, footing.shift), soles, still, np.zeros((len(samples), 2, SWING))
        )

    def trunk(self, samples: np.ndarray) -> np.ndarray:
        return np.repeat(self.pose[None, self.scope], len(samples), 0)

    def forecast(self, seconds: float) -> np.ndarray:
        """The places that it would pass at full stride and this angle, one for each tick."""
        ticks, frames = np.arange(round(seconds * RATE)), self.sidecar.frames
        headings = self._place[2] + self.angle * 2 * ticks / frames
        way = np.cumsum(np.column_stack([np.sin(headings), np.cos(headings)]), axis=0) * self.sidecar.length / frames
        return np.column_stack([self._place[:2] + way, headings])

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        if self.done:
            return np.asarray(self.rest[self.scope])
        self.time += dt
        angle = 0.0 if self.halted else float(np.clip(self.angle, -SHARPEST, SHARPEST))
        gap, self._wheel_speed = spring(self._wheel - angle, self._wheel_speed, _WHEEL, dt)
        self._wheel = angle + gap
        self._going = float(np.clip(self._going + (-dt if self.halted or self.held else dt) / _SETTING_OFF, 0, 1))
        over = self.halted and self._going == 0 and self._is_standing()
        self._awake = float(np.clip(self._awake + (-dt if over else dt) / _WAKING, 0, 1))
        if not over:
            self._advance(dt * RATE)
        vigour = minimum_jerk(self._awake) * (_MARKING_TIME + (1 - _MARKING_TIME) * minimum_jerk(self._going))
        self._take_pose(vigour, dt)
        self.gait = replace(self.gait, places=self._place + self._going * (self.forecast(FORECAST) - self._place))
        self.path = np.insert(self.gait.places[:, :2], 1, self._floor, axis=1)
        if over and self._awake == 0:
            self.done = True
            self.footing.stand(self.footing.root_transform, np.zeros(3))
        return np.asarray(self.pose[self.scope])

    def _is_standing(self) -> bool:
        homes = np.array([offset(self._place, sole) for sole in self._stance])
        return bool(np.abs(homes - self._anchors).max() < 5e-4 and not (self._at(self.sidecar.swung) % 1).any())

    def _advance(self, frames: float) -> None:
        """A tick that crosses the end of the cycle goes up to it, rewinds, and spends the rest."""
        marks = self.sidecar.marks
        clip = Deformation(marks, marks + 0j, bent(marks + 0j, float(self._wheel[0])))
        while frames > 0:
            part, was, swung = min(frames, self.sidecar.frames - self._frame), self._frame, self._at(self.sidecar.swung)
            self._frame, frames = self._frame + part, frames - part
            self._place = self._ahead(clip, was, self._mark(self._frame), minimum_jerk(self._going))
            for foot, (before, now) in enumerate(zip(swung, self._at(self.sidecar.swung), strict=True)):
                if now > before:
                    self._steer_foot(clip, foot, before, now)
            self._frame %= self.sidecar.frames

    def _steer_foot(self, clip: Deformation, foot: int, before: float, now: float) -> None:
        plant = np.floor(before) + 1
        if before % 1 < _COMMITTED:
            coming = self._going + 0.2 * (plant - now + 1) * (-1 if self.halted or self.held else 1) / _SETTING_OFF
            stride, (left, along, turn) = minimum_jerk(min(max(coming, 0.0), 1.0)), self.sidecar.plants[foot]
            beside = self._ahead(clip, self._frame, along + plant * self.sidecar.length, stride)
            self._aims[foot] = offset(beside, stride * np.array([left, 0, turn]) + (1 - stride) * self._stance[foot])
        self._anchors[foot] += (self._aims[foot] - self._anchors[foot]) * min((now - before) / (plant - before), 1.0)

    def _mark(self, frame: float) -> float:
        return self.sidecar.length * frame / self.sidecar.frames

    def _ahead(self, clip: Deformation, frame: float, mark: float, stride: float) -> np.ndarray:
        """The place in the world of a mark on the bent clip, if the root is now at that frame of it."""
        marks = np.array([self._mark(frame), mark])
        points, turns = clip.moved(marks + 0j, marks)
        way = stride * (points[1] - points[0]) / turns[0]
        return offset(self._place, np.array([way.imag, way.real, np.angle(turns[1] / turns[0])]))

    def _at(self, rows: np.ndarray) -> np.ndarray:
        whole = min(int(self._frame), self.sidecar.frames - 1)
        return np.asarray(rows[whole] + (self._frame - whole) * (rows[whole + 1] - rows[whole]))

    def _take_pose(self, vigour: float, dt: float) -> None:
        self.pose = self.rest + vigour * (self._at(self.sidecar.poses) - self.rest)
        shift, self.pose[SHIFT] = self.pose[SHIFT].copy(), 0
        shift[1] -= _CROUCH * self.footing.hip_height * vigour * float(self._wheel[0] / SHARPEST) ** 2
        root_transform = root_transforms_at(self._place, self._floor)
        soles = root_transforms_at(self._anchors, self._floor) @ between(
            np.eye(4), self._at(self.sidecar.soles), vigour
        )
        hips = self.skeleton.frames(self.pose, self.footing.base_at(root_transform, shift))[self._joints[:, 0], :3, 3]
        x, y, z = (hips - transform_points(soles, self.skeleton.positions[self._joints[:, 2]] * Y)).T
        needed = float((y - np.sqrt(np.maximum(self._reach**2 - x**2 - z**2, 0))).max())
        needed = max(needed, float(np.clip(needed + _EARLY, 0, 2 * _EARLY)) ** 2 / (4 * _EARLY))
        self._sunk = max(needed, self._sunk * 0.5 ** (dt / _SETTLING))
        self.footing.stride(root_transform, shift - self._sunk * minimum_jerk(self._awake) * Y, soles, np.zeros(2))


class _Upper(MotorProgram):
    """The walk's arms and head, which give way to a load, a gesture or a look."""

    reads_pose = keeps = False

    def __init__(self, steering: Steering) -> None:
        names = steering.skeleton.names
        super().__init__(np.flatnonzero([kind(name) in _UPPER for name in names]), Priority.CLIP + 1)
        self.steering, self.title = steering, "Steering, for the arms and head"

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        self.done = self.steering.done
        return np.asarray(self.steering.pose[self.scope])
