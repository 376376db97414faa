"""Drink: bring what a hand holds to the lips."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ...actor.arm import Arm, Grip
from ...actor.events import Failure
from ...actor.face_landmarks import face_of
from ...animation.interpolation import Interpolation, Keys
from ...animation.program import Priority
from ...animation.route import Route
from ...body.hanim import kind
from ...geometry.solids import distances, pack
from ...geometry.transforms import X, Y, inverse, moved, rigid, rotation
from ...grasping.grasp import Grasp
from ...motion.motion_request import MotionRequest, steady
from ...motion.tilt_sampling import Tip, easiest_tips, lips_of, tips
from ...world.objects import Thing
from ...world.vessels import mouth_of
from .. import parameters
from ..hand.rest import Rest
from ..hand.task_constraints import UNSUITABLE
from ..parameters import Parameter
from ..routine import Phase, followed, sweep_along
from .tool_action import ToolAction, slips

_SAMPLES = 21
_FIRST_TILT = np.radians(10)
_TILTS = np.radians([95, 62])  # for a bottle, and for something open
_NODS = np.radians([20, 12])  # of the head, backward
_BEFORE = np.array([0.0, -0.05, 0.09])  # metres from the lips, where the vessel's lip sets off
_ARRIVES = 0.45  # the share of the way at which it touches them
_TOWARDS = ((0, 0.0), (18, 1.5), (35, 5.0))  # degrees by which the vessel's base is out to the hand's side, and costs
_AT_THE_LIPS = 0.06  # metres; a nose keeps a wide rim some way off
_FLARES = np.radians([0, 50])  # of the elbow, for a chest that is in the forearm's way
_PUSHES = np.arange(0, 0.08, 0.001)


class Drink(ToolAction):
    """Raises what a hand holds to the lips, tips it as the head goes back, and lowers it again."""

    duration = Parameter(parameters.seconds, "Seconds at the full tilt. By default 1.")

    def drawback(self, arm: Arm, grasp: Grasp) -> float:
        actor, face = self.actor, face_of(self.actor.anatomy.figure)
        limb, base = actor.anatomy.limbs[arm.side].without_trunk(), actor.footing.base_at(actor.spot, np.zeros(3))
        lips = moved(base, actor.skeleton.positions[face.joint] + face.lips)
        head = rigid(base[:3, :3] @ rotation(-_NODS[_is_open(grasp.thing)] * X))
        head[:3, 3] = lips - head[:3, :3] @ face.lips
        poses = [(float(_TILTS[_is_open(grasp.thing)]), lips), (_FIRST_TILT, lips + base[:3, :3] @ _BEFORE)]
        for cost, tip, _ in easiest_tips(self._tips(arm, grasp), grasp, limb, base, limb.easiest, poses)[:4]:
            frames = tip.at(np.linspace(0.3, 1, 4) * poses[0][0], lips)
            if not self._meets_face(grasp, inverse(head) @ frames[-1]) and not slips(grasp, frames):
                return 0.6 * min(cost, 120.0)
        return UNSUITABLE

    def phases(self) -> Iterator[Phase]:
        grip = yield from self.in_hand()
        arm, actor = self.arm, self.actor
        if np.abs(arm.angles[arm.limb.trunk]).sum() > 0.15 or (actor.can_move and actor.footing.sink.any()):
            yield self.spawn(Rest, both=True)
        neck = np.flatnonzero([kind(name) == "neck" for name in actor.skeleton.names])
        level, back = np.zeros((2, len(neck), 3))
        back[:, 1] = -_NODS[_is_open(grip.thing)] / max(len(neck), 1)
        request, route, wrists, angles = self._plan(grip, neck, back)

        def nod(*keys: np.ndarray) -> None:
            self.run(Interpolation(neck, Priority.ACTION, self.programs[0].duration, Keys((0, 1), keys)))

        actor.look_at(None)
        arm.pursuit = None
        self.travel(request, route, self.lasting(route.duration))
        nod(actor.pose[neck], level)
        yield None
        self.sweep(request, wrists, angles, 1.4)
        nod(level, back)
        yield None
        face = face_of(actor.anatomy.figure)
        lips = moved(actor.frames[face.joint], face.lips)
        self._short = float(np.linalg.norm(moved(grip.thing.transform, lips_of(grip.thing)) - lips, axis=1).min())
        yield 1.0 if self.duration is None else self.duration
        self.sweep(request, wrists[::-1], angles[::-1], 1.1)
        nod(back, level)
        yield None
        yield self.spawn(Rest, hand=arm.side)
        actor.look_at(None)

    def shortfall(self) -> str | None:
        return f"the vessel stayed {100 * self._short:.0f} cm from the lips" if self._short > _AT_THE_LIPS else None

    def _tips(self, arm: Arm, grasp: Grasp) -> list[Tip]:
        outward, ahead = -1 if arm.side == "r" else 1, self.actor.spot[:3, 2]
        towards = [(rotation(outward * np.radians(degrees) * Y) @ -ahead, cost) for degrees, cost in _TOWARDS]
        return tips(grasp, towards, 0.02)

    def _plan(
        self, grip: Grip, neck: np.ndarray, back: np.ndarray
    ) -> tuple[MotionRequest, Route, np.ndarray, np.ndarray]:
        arm, actor, face = self.arm, self.actor, face_of(self.actor.anatomy.figure)
        shares, poses = np.linspace(0, 1, _SAMPLES), np.tile(actor.pose, (_SAMPLES, 1, 1))
        poses[:, neck] = shares[:, None, None] * back
        heads = np.array([actor.skeleton.frames(pose, actor.base)[face.joint] for pose in poses])
        lips = moved(heads, face.lips + np.outer(np.maximum(1 - shares / _ARRIVES, 0) ** 2, _BEFORE))
        tilts = _FIRST_TILT + shares * (_TILTS[_is_open(grip.thing)] - _FIRST_TILT)
        grasp, reasons = arm.taken(grip.thing, grip.type, None), []
        request = MotionRequest.now(arm, arm.limb.without_trunk()).toward(lips)
        request = replace(request, snapshot=replace(request.snapshot, pose=poses[0]))
        if not (options := self._tips(arm, grasp)):
            raise Failure(f"cannot drink from {grip.thing.name}: {arm} is over its mouth")
        ends = [(tilts[-1], lips[-1]), (tilts[0], lips[0])]
        found = easiest_tips(options, grasp, request.limb, request.base, request.angles, ends)[:6]
        for flare, (_, tip, tipped) in product(_FLARES, found):
            try:
                frames = self._clear_of_face(tip.at(tilts, lips), heads, grasp)
                if slips(grasp, frames[::4]):
                    raise Failure("it would slip out of the fingers")
                angles = followed(
                    replace(request, limb=request.limb.flared(flare)), frames[::-1] @ grasp.wrist, tipped
                )[::-1]
                sweep_along(request, angles, arm.posture, poses)
                return request, request.route(angles[0], steady(arm.posture)), frames @ grasp.wrist, angles
            except Failure as failure:
                reasons.append(str(failure))
        raise Failure(
            f"cannot drink from {grip.thing.name}: {reasons[0] if reasons else f'{arm} cannot turn that far'}"
        )

    def _clear_of_face(self, frames: np.ndarray, heads: np.ndarray, grasp: Grasp) -> np.ndarray:
        """Each moved forward as far as it takes for the lips, the nose and the chin to be outside it."""
        from scipy.ndimage import gaussian_filter1d, maximum_filter1d

        face = face_of(self.actor.anatomy.figure)
        solid, pushes = pack([(grasp.thing.shape, np.eye(4))]), []
        for frame, head in zip(frames, heads, strict=True):
            skin, way = moved(inverse(frame) @ head, face.skin), frame[:3, :3].T @ head[:3, 2]
            pushes.append(next((p for p in _PUSHES if distances(solid, skin - p * way).min() > -0.001), _PUSHES[-1]))
        frames = frames.copy()
        frames[:, :3, 3] += gaussian_filter1d(maximum_filter1d(pushes, 3), 1, mode="nearest")[:, None] * heads[:, :3, 2]
        return frames

    def _meets_face(self, grasp: Grasp, transform: np.ndarray) -> bool:
        """Would the hand seem to, with the vessel there in the head's frame? It is for ranking grasps."""
        skin, hand = face_of(self.actor.anatomy.figure).skin[::8], grasp.hand
        centres = hand.sphere_centres(grasp.closed, transform @ grasp.wrist)
        return bool((np.linalg.norm(skin[:, None] - centres, axis=2) < hand.arrays.spheres[:, 3]).any())


def _is_open(thing: Thing) -> int:
    return int(mouth_of(thing.shape).radius > 0.025)
