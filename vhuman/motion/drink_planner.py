"""Bringing a held vessel to the lips, and tipping it as the head goes back."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np

from ..body.colliders import Part
from ..body.face_landmarks import Face, face_of
from ..collision.world import Pairing
from ..geometry.solids import distances, pack
from ..geometry.transforms import X, Y, inverse, rigid, rotation, transform_points
from ..grasping.grasp import Grasp
from ..support.failure import Code, Failure, failing_as, first_feasible
from ..world.objects import Thing
from ..world.vessels import mouth_of
from .actor_state import ActorState, ArmState
from .goal_poses import UNSUITABLE
from .grasp_hints import line_of_sight
from .grip import slips
from .motion_request import MotionRequest
from .path_tracking import Stroke, angles_along, sweep_along
from .tilt_sampling import Tip, easiest_tips, is_wide_open, tips

_SAMPLES = 21
_FIRST_TILT = np.radians(10)
_TILTS = np.radians([95, 62])  # for a bottle, and for something open
_SIPS = (_FIRST_TILT, 1.0), (0.42, 1.0), (_FIRST_TILT, 0.75), (0.56, 1.0)  # first tilts, and shares of the last
_NODS = np.radians([30, 15])  # of the head, backward
_TOWARD_THE_HAND, _WITHIN_REACH = np.radians([0, 15, 28, 40]), 0.9  # and arm lengths from the shoulder to the lips
_BEFORE = np.array([0.0, -0.05, 0.09])  # metres from the lips, where the vessel's lip sets off
_ARRIVES = 0.45  # the share of the way at which it touches them
_TOWARDS = ((0, 0.0), (18, 1.5), (35, 5.0))  # degrees by which the vessel's base is out to the hand's side, and costs
_SIDEWAYS = ((-20, 2.0), (55, 8.0))  # further ones, for a large head
_FLARES = np.radians([0, 50])  # of the elbow, for a chest that is in the forearm's way
_HANDLE = 0.25  # radii of the mouth by which a handle puts the middle of a vessel's box to one side
_OFF_THE_HEAD = 0.008  # metres
_PUSHES = np.arange(0, 0.08, 0.001)  # metres


def head_poses(arm: ArmState, neck: np.ndarray, vessel: Thing) -> np.ndarray:
    """The states of the neck's joints at the first tilt, and at the full one."""
    turn, nod = _head_angles(arm, vessel)
    return np.repeat(np.array([[[turn, 0, 0]], [[turn, -nod, 0]]]) / max(len(neck), 1), len(neck), 1)


def _head_angles(arm: ArmState, vessel: Thing) -> tuple[float, float]:
    """A head that is large for the arm turns toward the hand, and hardly goes back."""
    skeleton, face = arm.actor.skeleton, face_of(arm.actor.anatomy.figure)
    shoulder, wrist = (skeleton.positions[skeleton.index[f"{arm.side}_{part}"]] for part in ("shoulder", "wrist"))
    turns = _TOWARD_THE_HAND * (1 if arm.side == "l" else -1)
    apart = np.linalg.norm(skeleton.positions[face.joint] + rotation(turns[:, None] * Y) @ face.lips - shoulder, axis=1)
    turn = float(turns[np.argmax(np.r_[apart[:-1] < _WITHIN_REACH * np.linalg.norm(shoulder - wrist), True])])
    return turn, float(_NODS[is_wide_open(vessel)]) * (0.3 if turn else 1)


def side_without_handle(body: ActorState, vessel: Thing) -> str | None:
    """The hand that can go round a vessel's side, if a handle is in the other one's way."""
    mouth = mouth_of(vessel.shape)
    jut = vessel.transform[:3, :3] @ (vessel.shape.bounds.mean(0) - mouth.centre)
    left = jut @ line_of_sight(body.root_transform, vessel.centre)[:, 0]
    return None if abs(left) < _HANDLE * mouth.radius else "r" if left > 0 else "l"


def drinking_cost(arm: ArmState, grasp: Grasp) -> float:
    """Of drinking with that grasp, wherever the body will stand."""
    body, face = arm.actor, face_of(arm.actor.anatomy.figure)
    limb, base = body.anatomy.limbs[arm.side].without_trunk(), body.footing.base_at(body.root_transform, np.zeros(3))
    turn, nod = _head_angles(arm, grasp.thing)
    lips = transform_points(base, body.skeleton.positions[face.joint] + rotation(turn * Y) @ face.lips)
    head = rigid(base[:3, :3] @ rotation(turn * Y) @ rotation(-nod * X))
    head[:3, 3] = lips - head[:3, :3] @ face.lips
    poses = [(float(_TILTS[is_wide_open(grasp.thing)]), lips), (_FIRST_TILT, lips + base[:3, :3] @ _BEFORE)]
    for cost, tip, _ in easiest_tips(_tips(arm, grasp), grasp, limb, base, limb.easiest, poses)[:4]:
        frames = tip.at(np.linspace(0.3, 1, 4) * poses[0][0], lips)
        if not _meets_face(face, grasp, inverse(head) @ frames[-1]) and not slips(grasp, frames):
            return 0.6 * min(cost, 120.0)
    return UNSUITABLE


def plan_drink(arm: ArmState, neck: np.ndarray) -> Stroke:
    """Where the arm cannot turn all the way, the vessel arrives already tipped, or it is only a sip."""
    return first_feasible(lambda sip: _tipping(arm, neck, *sip), _SIPS, Failure())


def _tipping(arm: ArmState, neck: np.ndarray, start: float, share: float) -> Stroke:
    body, face, grasp = arm.actor, face_of(arm.actor.anatomy.figure), arm.held_grasp
    shares, poses = np.linspace(0, 1, _SAMPLES), np.tile(body.pose, (_SAMPLES, 1, 1))
    straightens = arm.limb.trunk & arm.limb.free & (not body.has_clip)  # on the way to the lips
    for pose in poses:
        arm.limb.chain.write(pose, np.where(straightens, 0, arm.angles))
    first, last = head_poses(arm, neck, grasp.thing)
    poses[:, neck] = first + shares[:, None, None] * (last - first)
    joints = np.array([body.skeleton.frames(pose, body.base) for pose in poses])
    heads = joints[:, face.joint]
    lips = transform_points(heads, face.lips + np.outer(np.maximum(1 - shares / _ARRIVES, 0) ** 2, _BEFORE))
    tilts = start + shares * (share * _TILTS[is_wide_open(grasp.thing)] - start)
    raising = MotionRequest.of(arm, arm.limb.without_trunk() if body.has_clip else arm.limb).toward(lips)
    raising = (
        replace(
            raising, body=body.posed(np.where(np.isin(np.arange(len(body.pose)), neck)[:, None], poses[0], body.pose))
        )
        if first.any()
        else raising
    )
    upright = arm.limb.chain.read(poses[0])
    request = replace(raising, limb=arm.limb.without_trunk(), angles=upright, body=body.posed(poses[0]))

    def stroke(option: tuple[bool, float, tuple[float, Tip, np.ndarray]]) -> Stroke:
        is_strict, flare, (_, tip, tipped) = option
        frames = _clear_of_face(face, tip.at(tilts, lips), heads, grasp)
        frames = _clear_of_head(body, joints, frames, grasp.thing, heads[:, :3, 2]) if first[:, 0].any() else frames
        if slips(grasp, frames[::4]):
            raise Failure("it would slip out of the fingers", Code.NO_GRASP)
        angles = angles_along(replace(request, limb=request.limb.flared(flare)), frames[::-1] @ grasp.wrist, tipped)[
            ::-1
        ]
        sweep_along(request.declaring(self_collision=is_strict), angles, arm.posture, poses)
        return Stroke(raising.declaring(self_collision=is_strict).plan(angles[0]), frames @ grasp.wrist, angles)

    with failing_as(f"cannot drink from {grasp.thing.name}"):
        if not (options := _tips(arm, grasp)):
            raise Failure(f"{arm} is over its mouth", Code.NO_GRASP)
        ends = [(tilts[-1], lips[-1]), (tilts[0], lips[0])]
        found = easiest_tips(options, grasp, request.limb, request.base, request.angles, ends)[:6]
        strictness = (True, False) if first[:, 0].any() else (True,)  # a forearm may press into a huge beard or cheek
        return first_feasible(
            stroke, product(strictness, _FLARES, found), Failure(f"{arm} cannot turn that far", Code.OUT_OF_REACH)
        )


def _tips(arm: ArmState, grasp: Grasp) -> list[Tip]:
    turn, outward = _head_angles(arm, grasp.thing)[0], -1 if arm.side == "r" else 1
    ahead, towards = rotation(turn * Y) @ arm.actor.root_transform[:3, 2], (*_TOWARDS, *_SIDEWAYS * bool(turn))
    return tips(
        grasp, [(rotation(outward * np.radians(degrees) * Y) @ -ahead, cost) for degrees, cost in towards], 0.02
    )


def _clear_of_face(face: Face, frames: np.ndarray, heads: np.ndarray, grasp: Grasp) -> np.ndarray:
    """Each moved forward as far as it takes for the lips, the nose and the chin to be outside it."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    solid, pushes = pack([(grasp.thing.shape, np.eye(4))]), []
    for frame, head in zip(frames, heads, strict=True):
        skin, way = transform_points(inverse(frame) @ head, face.skin), frame[:3, :3].T @ head[:3, 2]
        pushes.append(next((p for p in _PUSHES if distances(solid, skin - p * way).min() > -0.001), _PUSHES[-1]))
    frames = frames.copy()
    frames[:, :3, 3] += gaussian_filter1d(maximum_filter1d(pushes, 3), 1, mode="nearest")[:, None] * heads[:, :3, 2]
    return frames


def _clear_of_head(
    body: ActorState, joints: np.ndarray, frames: np.ndarray, vessel: Thing, ahead: np.ndarray
) -> np.ndarray:
    """The same by the collider, for a head so large that a rim would pass between the points of its face."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    parts, pushes = ((Part.HEAD, None), (Part.TRUNK, None)), np.zeros(len(frames))
    for _ in range(8):
        pushed = rigid(None, pushes[:, None] * ahead) @ frames
        pushes += _OFF_THE_HEAD - Pairing(body.body, joints, vessel, pushed[:, None], parts).gaps(
            np.full(2, _OFF_THE_HEAD)
        ).min(0)
    return np.asarray(
        rigid(None, gaussian_filter1d(maximum_filter1d(pushes, 5), 1, mode="nearest")[:, None] * ahead) @ frames
    )


def _meets_face(face: Face, grasp: Grasp, transform: np.ndarray) -> bool:
    """Would the hand seem to, with the vessel there in the head's frame? It is for ranking grasps."""
    centres = grasp.hand.sphere_centres(grasp.closed, transform @ grasp.wrist)
    return bool((np.linalg.norm(face.skin[::8, None] - centres, axis=2) < grasp.hand.arrays.spheres[:, 3]).any())
