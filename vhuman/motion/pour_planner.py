"""Bringing the lip of a held thing over a vessel's mouth, and tipping it."""

from __future__ import annotations

import numpy as np

from ..geometry.solids import distances
from ..geometry.transforms import Y, across, rotation, transform_points
from ..grasping.grasp import Grasp
from ..support.failure import Code, Failure, failing_as, first_feasible
from ..world.objects import Thing
from ..world.vessels import mouth_in_world, mouth_of
from .actor_state import ArmState
from .goal_poses import UNSUITABLE
from .grip import slips
from .motion_request import MotionRequest
from .path_tracking import Stroke, clear_angles
from .tilt_sampling import Tip, easiest_tips, is_wide_open, tips

ABOVE = 0.03  # metres from the mouth up to the lip
_SAMPLES = 17
_FIRST_TILT = np.radians(12)
_TILTS = np.radians([100, 75])  # for a bottle, and for something open
_CLEAR = 0.012  # metres between what is held and everything else
_RISES = np.arange(0, 0.3, 0.006)
_HIGHEST = 0.09  # of the lip's rise beyond `ABOVE`, at the full tilt
_TOWARDS = ((90, 0.0), (65, 0.5), (115, 1.0), (35, 3.0), (0, 6.0))  # degrees inward from straight away, and costs
_HANDY = np.array([0.03, 1.12, 0.42])  # hip heights to the hand's side, up and ahead


def handy_mouth(arm: ArmState, pelvis_offset: np.ndarray, inward: bool = False) -> np.ndarray:
    """Where a vessel is easy to pour into: a little to the hand's side of the middle, or `inward` of that."""
    side = 1 if (arm.side == "l") != inward else -1
    return transform_points(
        arm.actor.root_transform, arm.actor.anatomy.bulk.spot(_HANDY * [side, 1, 1]) + pelvis_offset
    )


def pouring_cost(arm: ArmState, grasp: Grasp, tilt: float | None) -> float:
    """Of pouring with that grasp, wherever the body will stand."""
    body, limb, mouth = arm.actor, arm.actor.anatomy.limbs[arm.side], handy_mouth(arm, np.zeros(3))
    base, poses = body.footing.base_at(body.root_transform, np.zeros(3)), _poses(grasp, mouth, tilt)
    options = tips(grasp, _towards(arm, body.root_transform[:3, 2])[:4:3], _CLEAR)
    for cost, tip, _ in easiest_tips(options, grasp, limb, base, limb.easiest, poses)[:2]:
        if not slips(grasp, tip.at(np.linspace(0.3, 1, 4) * poses[0][0], mouth)):
            return 0.6 * min(cost, 120.0)
    return UNSUITABLE


def plan_pour(arm: ArmState, vessel: Thing, tilt: float | None) -> Stroke:
    vessel, grasp = arm.world[vessel], arm.held_grasp
    mouth = mouth_in_world(vessel)
    request, poses = MotionRequest.of(arm).toward(mouth[None]), _poses(grasp, mouth, tilt)
    if not (options := tips(grasp, _towards(arm, across(mouth - arm.joint("shoulder"), Y)), _CLEAR)):
        raise Failure(f"cannot pour from {grasp.thing.name}: {arm} is over its mouth", Code.NO_GRASP)

    def stroke(option: tuple[float, Tip, np.ndarray]) -> Stroke:
        frames = _path(request, option[1], grasp, vessel, poses[0][0])
        if slips(grasp, frames[::4]):
            raise Failure("it would slip out of the fingers", Code.NO_GRASP)
        angles = clear_angles(request, frames[::-1] @ grasp.wrist, option[2], arm.posture)[::-1]
        return Stroke(request.plan(angles[0]), frames @ grasp.wrist, angles)

    found = easiest_tips(options, grasp, request.limb, request.base, request.angles, poses)
    beyond = Failure(f"{arm} cannot reach there, or turn that far", Code.OUT_OF_REACH)
    with failing_as(f"cannot pour from {grasp.thing.name} into {vessel.name}"):
        return first_feasible(stroke, found[:4] + found[4::3][:5], beyond)


def _poses(grasp: Grasp, mouth: np.ndarray, tilt: float | None) -> list[tuple[float, np.ndarray]]:
    """The tilt and the lip's point, at the end and at the start."""
    height, tilt = float(np.ptp(grasp.thing.shape.bounds[:, 1])), tilt or float(_TILTS[is_wide_open(grasp.thing)])
    return [(tilt, mouth + ABOVE * Y), (_FIRST_TILT, mouth + (ABOVE + height / 2) * Y)]


def _path(request: MotionRequest, tip: Tip, grasp: Grasp, vessel: Thing, tilt: float) -> np.ndarray:
    """The lip comes in over the mouth as the tilt grows, as low as what is held and the hand have room for."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    shares, radius = np.linspace(0, 1, _SAMPLES), mouth_of(vessel.shape).radius
    tilts = _FIRST_TILT + shares * (tilt - _FIRST_TILT)
    girth = float(((grasp.thing.shape.extremes - tip.lip) @ tip.side).max())
    back = 0.3 * radius + (0.7 * radius + girth + 2 * _CLEAR) * np.maximum(1 - shares / 0.7, 0) ** 2
    lips = mouth_in_world(vessel) + ABOVE * Y - back[:, None] * tip.toward
    load, rises = request.load(grasp.closed)[::2], np.zeros(_SAMPLES)
    for k, wrist in enumerate(tip.at(tilts, lips) @ grasp.wrist):
        points = transform_points(wrist, load[:, :3])
        gaps = (distances(request.solids, points + rise * Y).min(1, initial=1.0) - load[:, 3] for rise in _RISES)
        rises[k] = next((rise for rise, gap in zip(_RISES, gaps, strict=True) if gap.min() > _CLEAR), 1.0)
    if rises[-1] > _HIGHEST or rises.max() > _RISES[-1]:
        raise Failure("there is no room to tip it", Code.BLOCKED)
    rises = np.maximum(rises, rises[-1] + (1 - shares) * 0.5 * np.ptp(grasp.thing.shape.bounds[:, 1]))
    rises = gaussian_filter1d(maximum_filter1d(rises, 3), 1.3, mode="nearest")
    return tip.at(tilts, lips + rises[:, None] * Y)


def _towards(arm: ArmState, away: np.ndarray) -> list[tuple[np.ndarray, float]]:
    inward = 1 if arm.side == "r" else -1
    return [(rotation(inward * np.radians(degrees) * Y) @ away, cost) for degrees, cost in _TOWARDS]
