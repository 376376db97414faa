"""Bending a mimed reach, carry and withdrawal onto a real grasp."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..actor.events import Failure
from ..animation.displacement_map import displace
from ..animation.ik import solve
from ..animation.interpolation import Keys
from ..animation.limb import Limb
from ..animation.playback import RATE
from ..body.colliders import HANDS
from ..body.skeleton import SHIFT
from ..geometry.transforms import Y, inverse, moved, rotation, rotation_vector
from ..grasping.grasp import Grasp
from ..world.objects import resting, supposing
from .mimed_reach import Mime
from .motion_request import LIFT_OFF, MotionRequest, approach_of, steady

PAUSE = round(0.15 * RATE)  # frames for which the wrist is still on each side of a grasp or a release
_CATCH_UP = round(0.7 * RATE)  # frames in which the arm makes up for that
_WITHDRAWAL = round(1.1 * RATE)
_NEARLY_DOWN = 0.09  # metres: a pause with the thing this near to a surface sets it down


@dataclass(frozen=True, eq=False)
class Bent:
    """An arm's new angles through a whole clip, and the frames at which things happen."""

    angles: np.ndarray
    grasp: Grasp
    fingers: Keys
    start: int
    grasped: int
    released: int | None
    end: int


def like_the_clip(mime: Mime, moment: int) -> Limb:
    """The limb, finding easiest what the animator chose."""
    return replace(mime.limb, easiest=mime.angles[moment].copy())


def bend_mime(
    mime: Mime, grasp: Grasp, grasped: int, goal: np.ndarray, released: int | None, resting_hand: np.ndarray
) -> Bent:
    """`goal` is the arm's angles at the grasp. Raises `Failure` if something is in the way."""
    thing, angles, still = grasp.thing, mime.angles.copy(), np.zeros(3)
    start, end, offset = mime.reach_start(grasped), len(mime) - 1, inverse(grasp.wrist)
    free = MotionRequest(mime.arm, mime.limb, mime.bases[grasped], goal, None, mime.body_at(grasped))
    free = free.declaring(intended=[(HANDS[mime.arm.side], thing)], **mime.terms)

    def stretch(
        request: MotionRequest, first: int, last: int, ends: list[np.ndarray], fingers: Keys, *ways: np.ndarray
    ) -> None:
        span = slice(first, last + 1)
        request = request.toward(np.vstack([mime.hollows[span], thing.box()]))
        postures, reasons = [fingers.at(share) for share in np.linspace(0, 1, last + 1 - first).tolist()], []
        given = mime.limb, mime.bases[span], mime.angles[span], np.array(ends)
        for angles[span] in displace(*given, lambda t: request.load(fingers.at(t)), request.solids, *ways):
            poses = request.poses(angles[span], postures, mime.poses[span])
            poses[:, SHIFT] = mime.poses[span, SHIFT]
            try:
                return request.sweep(request.trajectory(np.arange(first, last + 1) / RATE, poses, both=True))
            except Failure as failure:
                reasons.append(failure)
        raise reasons[0]

    fingers = grasp.preshape(resting_hand, flowing=True)
    stretch(free, start, grasped, [mime.angles[start], goal], fingers, still, approach_of(grasp, grasp.wrist_in_world))

    # From here the thing turns as the clip's hand does, and keeps its distance from where that hand was.
    shift, turn = (
        grasp.wrist_in_world[:3, 3] - mime.wrists[grasped, :3, 3],
        mime.wrists[grasped, :3, :3].T @ grasp.wrist_in_world[:3, :3],
    )
    carried = mime.wrists.copy()
    carried[:, :3, :3], carried[:, :3, 3] = mime.wrists[:, :3, :3] @ turn, mime.wrists[:, :3, 3] + shift
    released, down = _set_down(
        mime,
        grasp,
        carried @ offset,
        mime.pauses_after(grasped) if released is None else [released],
        released is not None,
    )
    last = end if released is None else released
    if last > grasped:
        wrist = carried[last] if down is None else down @ grasp.wrist
        limb = like_the_clip(mime, last)
        there, reached, _ = limb.reach(mime.bases[last], wrist, mime.angles[last])
        if not reached and down is not None:
            raise Failure(f"{mime.arm} cannot set {thing.name} down where the clip does")
        arrive = still if down is None else -LIFT_OFF * Y
        stretch(
            replace(free, carried=(thing, offset)),
            grasped,
            last,
            [goal, there],
            steady(grasp.closed),
            LIFT_OFF * Y,
            arrive,
        )
    if released is not None:
        end, now = min(end, released + _WITHDRAWAL), thing.transform
        relaxing = Keys((0, 0.3, 1), (grasp.ready, grasp.ready, resting_hand))
        with supposing({thing: now if down is None else down}):
            stretch(
                free,
                released,
                end,
                [angles[released].copy(), mime.angles[end]],
                relaxing,
                -approach_of(grasp, wrist),
                still,
            )
    pauses = [grasped] if released is None else [grasped, released]
    return Bent(_paused(mime, angles, pauses), grasp, fingers, start, grasped, released, end)


def _set_down(
    mime: Mime, grasp: Grasp, transforms: np.ndarray, pauses: list[int], named: bool
) -> tuple[int | None, np.ndarray | None]:
    """The first pause at which the thing is just over a surface, and how it then rests there, upright as it was."""
    thing, world = grasp.thing, mime.arm.world
    for pause in pauses:
        middle = moved(transforms[pause], thing.shape.bounds.mean(0))
        heading = rotation_vector(transforms[pause, :3, :3] @ thing.transform[:3, :3].T)[1]
        support = world.under(middle + _NEARLY_DOWN * Y, but=thing)
        down = resting(thing.shape, rotation(heading * Y) @ thing.transform[:3, :3], middle, support)
        if down is not None and abs(moved(down, thing.shape.bounds.mean(0))[1] - middle[1]) < _NEARLY_DOWN:
            return pause, down
    return (pauses[0] if named else None), None


def _paused(mime: Mime, angles: np.ndarray, pauses: list[int]) -> np.ndarray:
    """Keep the wrist still in the world around those frames, for the fingers. The rest of the body goes on."""
    from scipy.interpolate import PchipInterpolator

    chain, last = mime.limb.chain, len(mime) - 1
    knots = {0: 0, last: last}
    for pause, before, after in zip(pauses, [-np.inf, *pauses], [*pauses[1:], np.inf], strict=False):
        for way, room in ((-1, pause - before), (1, after - pause)):
            frame = pause + way * int(min(PAUSE + _CATCH_UP, room / 2))
            knots |= {k: k for k in (frame, frame + way) if 0 < k < last and abs(k - pause) <= room / 2}
    for pause in pauses:
        knots = {k: v for k, v in knots.items() if abs(k - pause) > PAUSE}
        knots |= {max(pause - PAUSE, 0): pause, min(pause + PAUSE, last): pause}
    frames = np.arange(last + 1)
    warped = np.clip(PchipInterpolator(sorted(knots), [knots[k] for k in sorted(knots)])(frames), 0, last)

    result = angles.copy()
    for frame in np.flatnonzero(np.abs(warped - frames) > 1e-6).tolist():
        k, share = min(int(warped[frame]), last - 1), warped[frame] - min(int(warped[frame]), last - 1)
        then, base = (values[k] + share * (values[k + 1] - values[k]) for values in (angles, mime.bases))
        seed = np.where(mime.limb.trunk, angles[frame], then)
        wrist, mobility = chain.tip(base, then), mime.limb.mobility
        result[frame] = solve(chain, mime.bases[frame], wrist, seed, mobility=mobility, tolerance=(2e-5, 2e-4)).angles
    return result
