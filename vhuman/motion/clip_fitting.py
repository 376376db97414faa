"""Fitting a clip to where a character is: to the floor under its feet, and to the seat under its hips."""

from __future__ import annotations

from itertools import product
from typing import Literal

import numpy as np

from ..animation.foot_locking import ankle_frames, foot_shifts, with_ankles_at
from ..animation.locomotion.foot_contacts import spans
from ..animation.locomotion.footing import standing_place
from ..animation.playback import Playback
from ..body.colliders import HANDS, LEGS, SKIN, Part
from ..body.hanim import ROOT, SIDES
from ..body.skeleton import SHIFT, Skeleton
from ..collision.policy import ARM_AND_CORE, BODY
from ..collision.world import Pairing
from ..geometry.transforms import Y, Z, between, inverse, rigid
from ..support.errors import log
from ..support.failure import Code, Failure
from ..world.objects import Thing
from .actor_state import ActorState
from .anatomy import Anatomy

_FLAT_THIGHS, _BEHIND_THE_FEET, _UPRIGHT = 0.62, 0.1, 0.6  # a cosine from the plumb line, hip heights, and a cosine
_ON_A_CHAIR = 0.3  # hip heights of the pelvis, below which it is on the floor
_TRIED = 40  # frames that are tested against the seat
_MOST_RAISED, _SINKING = 0.1, 0.03  # hip heights
_BRUSHING, _OFF_THE_FLOOR, _EASING = 0.002, 0.015, 25  # metres, metres and frames
_WRIST_TURNS = sorted(product([0, 0.2, -0.2, 0.45, -0.45, 0.75, -0.75], repeat=3), key=lambda turn: np.dot(turn, turn))
_TOWARD_EASE = np.linspace(0, 0.9, 7).tolist()
_MOSTLY = 0.4
_TO_STEP = 0.025  # metres that the legs need from a seat while the body stands
_BORNE = tuple((part, None) for part in (Part.TRUNK, *LEGS))


def lock_feet(anatomy: Anatomy, playback: Playback, lifts: np.ndarray | None = None) -> None:
    """Keep its planted feet from sliding. `lifts`, (F, 3), move the hips over the feet."""
    skeleton, poses, count = anatomy.figure.skeleton, playback.poses, len(playback.poses) - 1
    ankles = ankle_frames(skeleton, poses)
    if playback.loop:
        laps = [rigid(position=lap * playback.travel) @ ankles[:-1] for lap in range(3)]
        shifts = foot_shifts(skeleton, anatomy.legs, np.concatenate(laps))[count : 2 * count + 1]
        shifts -= np.multiply.outer(np.linspace(0, 1, count + 1), shifts[-1] - shifts[0])
    else:
        shifts = foot_shifts(skeleton, anatomy.legs, ankles)
    poses = poses.copy()
    poses[:, SHIFT] += 0 if lifts is None else lifts
    playback.poses = with_ankles_at(skeleton, poses, rigid(position=shifts) @ ankles)


def sitting_frames(skeleton: Skeleton, poses: np.ndarray) -> np.ndarray:
    """Marks the poses that sit on something of a chair's height."""
    names = [ROOT, *(f"{side}_{part}" for part in ("hip", "knee", "ankle") for side in SIDES)]
    frames, size = np.array([skeleton.frames(pose) for pose in poses]), skeleton.positions[skeleton.index["l_hip"], 1]
    pelvis, hips, knees, ankles = np.split(frames[:, [skeleton.index[name] for name in names]], [1, 3, 5], 1)
    thighs = (knees - hips)[..., :3, 3]
    is_flat = (-thighs[..., 1] < _FLAT_THIGHS * np.linalg.norm(thighs, axis=2)).all(1)
    ahead = ((ankles - hips)[..., :3, 3].mean(1) * pelvis[:, 0, :3, 2] * (1 - Y)).sum(1) > _BEHIND_THE_FEET * size
    return np.asarray(is_flat & ahead & (pelvis[:, 0, 1, 1] > _UPRIGHT) & (hips[:, 0, 1, 3] > _ON_A_CHAIR * size))


def seat_clip(body: ActorState, seat: Thing, playback: Playback, sits: np.ndarray) -> np.ndarray:
    """Bend a clip so that its seated frames rest on the seat that `body` is on, with the feet on the floor.

    Returns how far the clip's own spot is then from the body's, in the body's frame.
    """
    skeleton, poses, size = body.skeleton, playback.poses, body.footing.hip_height
    seated = np.median(poses[sits, SHIFT], axis=0)
    highest = max(float(poses[:, SHIFT, 1].max()), seated[1] + 0.2 * size)
    shares = np.clip((highest - poses[:, SHIFT, 1]) / (0.9 * (highest - seated[1])), 0, 1)
    tried = poses[sampled := np.linspace(0, len(poses) - 1, _TRIED).astype(int)]
    ankles, level = ankle_frames(skeleton, tried), body.footing.pelvis_offset[1] - seated[1]
    for forward in np.linspace(0, 0.4 * size, 11):
        spot, rise = (body.footing.pelvis_offset - seated) * (1 - Y) + forward * Z, level - _SINKING * size
        base = body.root_transform @ rigid(position=spot) @ standing_place(skeleton)
        while rise < level + _MOST_RAISED * size:
            raised = tried.copy()
            raised[:, SHIFT, 1] += rise * shares[sampled]
            frames = np.array([skeleton.frames(pose, base) for pose in with_ankles_at(skeleton, raised, ankles)])
            on_it = Pairing(body.body, frames, seat, seat.transform[None, None], _BORNE)
            gaps = on_it.gaps(np.full(len(_BORNE), _TO_STEP)).min(0)
            if (gaps[shares[sampled] < 0.1] < _TO_STEP).any():
                break
            if (depth := -float(gaps.min())) < BODY.contact / 2:
                lock_feet(body.anatomy, playback, np.outer(shares * rise, Y))
                return np.asarray(spot)
            rise += depth
    raise Failure(f"the clip's legs find no room at {seat.name}", Code.BLOCKED)


def keep_load_clear(body: ActorState, side: str, playback: Playback) -> None:
    """Turn a wrist as little as it takes, wherever the clip would bring what it holds into the body or the floor."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    (thing, offset), hand, skeleton = body.loads[side], body.anatomy.hands[side], body.skeleton
    wrist, is_own = hand.joints[0], np.isin(np.arange(len(body.pose)), np.setdiff1d(playback.scope, hand.rows))
    poses, floor = np.where(is_own[:, None], playback.poses, body.pose), body.root_transform[1, 3]
    parts = tuple((part, None) for part in SKIN if part not in [HANDS[own] for own in body.loads])

    def depths(poses: np.ndarray) -> np.ndarray:
        frames = np.array([skeleton.frames(pose, body.base) for pose in poses])
        held = frames[:, wrist] @ offset
        gaps = Pairing(body.body, frames, thing, held[:, None], parts).gaps(np.zeros(len(parts)), precision=0.002)
        return np.asarray(
            -np.minimum(
                gaps.min(0), (held[:, 1, :3] @ thing.shape.extremes.T).min(1) + held[:, 1, 3] - floor - _OFF_THE_FLOOR
            )
        )

    mode: Literal["wrap", "nearest"] = "wrap" if playback.loop else "nearest"
    for first, last in spans(maximum_filter1d(depths(poses) > _BRUSHING, _EASING, mode=mode)):
        shares = np.zeros(len(poses))
        shares[first : last + 1] = 1
        shares = gaussian_filter1d(shares, _EASING / 6, mode=mode)
        own, found = np.flatnonzero(shares > 0.05)[:: 2 + (last - first) // 60], []
        for turn in _WRIST_TURNS:
            turned = poses[own]
            turned[:, wrist] += np.outer(shares[own], turn)
            low, high = skeleton.limits[wrist].T
            if (
                np.abs(turned[:, wrist] - turned[:, wrist].clip(low, high))
                > 0.1 + np.abs(poses[own, wrist] - poses[own, wrist].clip(low, high))
            ).any():
                continue
            found.append((float(depths(turned).max()), turn))
            if found[-1][0] <= _BRUSHING:
                break
        poses[:, wrist] += np.outer(shares, min(found, key=lambda entry: entry[0])[1])
    for pose in poses:
        skeleton.follow(pose)
    playback.poses = poses


def keep_both_hands_on(body: ActorState, side: str, playback: Playback) -> None:
    """Give the second arm its place on the load. Where it cannot have that, both go toward how they hold it now."""
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    lead, skeleton, (thing, offset) = body.arms[side], body.skeleton, body.loads[side]
    arms, to_second, chest = (lead, lead.other), inverse(lead.wrist) @ lead.other.wrist, body.anatomy.trunk_line[-1]
    is_own = np.isin(np.arange(len(body.pose)), np.setdiff1d(playback.scope, [arm.hand.rows for arm in arms]))
    poses, at_ease = np.where(is_own[:, None], playback.poses, body.pose), inverse(body.frames[chest]) @ lead.wrist
    parts = tuple((part, None) for part in SKIN if part not in HANDS.values())

    def holding(pose: np.ndarray, share: float, starts: list[np.ndarray]) -> tuple[np.ndarray, bool]:
        frames, pose, is_sound = skeleton.frames(pose, body.base), pose.copy(), True
        ends = frames[lead.hand.joints[0]], frames[chest] @ at_ease
        wrist = rigid(between(*ends, share**2)[:3, :3], between(*ends, share**0.8)[:3, 3])
        for arm, target, start in zip(arms, (wrist, wrist @ to_second), starts, strict=True):
            limb = body.anatomy.limbs[arm.side].without_trunk()
            angles, reached, _ = limb.reach(
                limb.chain.base(body.base, pose), target, np.where(limb.free, start, limb.chain.read(pose))
            )
            limb.chain.write(pose, angles)
            is_sound &= reached
        skeleton.follow(pose)
        frames = skeleton.frames(pose, body.base)[None]
        own = Pairing(body.body, frames, body.body, frames, ARM_AND_CORE)
        load = Pairing(body.body, frames, thing, (wrist @ offset)[None, None], parts)
        return pose, is_sound and all(
            each.gaps(np.zeros(len(each.parts)), precision=1.0).min() >= 0 for each in (own, load)
        )

    starts = [arm.angles for arm in arms]
    least = [next((share for share in _TOWARD_EASE if holding(pose, share, starts)[1]), 1.0) for pose in poses[::2]]
    shares = gaussian_filter1d(maximum_filter1d(np.repeat(least, 2), _EASING), _EASING / 6)
    if shares.mean() > _MOSTLY:
        log.warning(f"{body.name} cannot keep both hands on {thing.name} in much of the clip, so its arms swing less.")
    for pose, share in zip(poses, shares, strict=False):
        pose[:] = holding(pose, share, starts)[0]
        starts = [body.anatomy.limbs[arm.side].chain.read(pose) for arm in arms]
    playback.poses = poses
