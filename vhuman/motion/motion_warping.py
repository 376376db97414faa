"""Bending a mimed reach, carry and withdrawal onto a real grasp."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..animation.displacement_map import displace
from ..animation.ik import solve
from ..animation.interpolation import Keys
from ..animation.limb import Limb
from ..animation.playback import RATE
from ..body.skeleton import SHIFT
from ..geometry.transforms import Y, inverse, rotation, rotation_vector, transform_points
from ..grasping.choices import Reacher
from ..grasping.grasp import Grasp
from ..support.failure import Code, Failure
from ..world.supports import resting
from .actor_state import ArmState
from .grasp_planner import GraspRequest, first_that_works
from .mimed_reach import Mime
from .motion_request import LIFT_OFF, MotionRequest, approach_of, steady

PAUSE = round(0.15 * RATE)  # frames for which the wrist is still on each side of a grasp or a release
_CATCH_UP = round(0.7 * RATE)  # frames in which the arm makes up for that
_WITHDRAWAL = round(1.1 * RATE)
_FARTHEST = 0.35  # metres by which a reach may be bent
_NEARLY_DOWN = 0.09  # metres: a pause with the thing this near to a surface sets it down


@dataclass(frozen=True, eq=False)
class Warp:
    """An arm's new angles through a whole clip, and the frames at which things happen."""

    angles: np.ndarray
    grasp: Grasp
    fingers: Keys
    start: int
    grasped: int
    released: int | None
    end: int


def plan_warp(
    arms: list[ArmState], poses: np.ndarray, request: GraspRequest, grasped: int | None, released: int | None
) -> Warp:
    """For the arm that pauses nearest the thing. `grasped` and `released` are frames, if they are known."""
    thing, mimes = request.thing, [Mime(arm, poses) for arm in arms]
    if grasped is None:
        (_, grasped), mime = min(((mime.closest(thing.centre), mime) for mime in mimes), key=lambda pair: pair[0])
    else:
        mime = mimes[np.argmin([np.linalg.norm(mime.hollows[grasped] - thing.centre) for mime in mimes])]
    arm, moment = mime.arm, min(grasped, len(mime) - 1 - PAUSE)
    if (gap := np.linalg.norm(mime.hollows[moment] - thing.centre)) > _FARTHEST + thing.shape.radius:
        x, y, z = mime.hollows[moment]
        nearest = f"its best is {100 * gap:.0f} cm away, at {x:.2f} {y:.2f} {z:.2f} after {moment / RATE:.2f} s"
        advice = "Move the object or the character"
        raise Failure(f"the clip does not reach for {thing.name}: {nearest}. {advice}", Code.OUT_OF_REACH)
    if arm.grip is not None:
        raise Failure(f"{arm} holds {arm.grip.thing.name}", Code.BUSY)
    if released is not None and released < moment + 2.5 * PAUSE:
        late = f"the clip reaches {thing.name} at {moment / RATE:.2f} s, too late for that release-time"
        raise Failure(late, Code.INVALID)
    reacher = Reacher(arm.hand, _like_the_clip(mime, moment), mime.bases[moment], mime.angles[moment].copy())
    request = replace(request, body=mime.body_at(moment), terms=mime.terms)
    return first_that_works({reacher: arm}, request, lambda _, grasp, goal: _warp(mime, grasp, moment, goal, released))


def _like_the_clip(mime: Mime, moment: int) -> Limb:
    """The limb, finding easiest what the animator chose."""
    return replace(mime.limb, easiest=mime.angles[moment].copy())


def _warp(mime: Mime, grasp: Grasp, grasped: int, goal: np.ndarray, released: int | None) -> Warp:
    """`goal` is the arm's angles at the grasp. Raises `Failure` if something is in the way."""
    thing, angles, still = grasp.thing, mime.angles.copy(), np.zeros(3)
    start, end, offset = mime.reach_start(grasped), len(mime) - 1, inverse(grasp.wrist)
    resting_hand = mime.arm.hand.posture(mime.poses[start])
    free = MotionRequest(mime.arm, mime.limb, mime.bases[grasped], goal, None, mime.body_at(grasped))
    free = free.touching([thing]).declaring(**mime.terms)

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
                return request.sweep(request.trajectory(np.arange(first, last + 1) / RATE, poses, both=True).volume())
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
        limb = _like_the_clip(mime, last)
        there, reached, _ = limb.reach(mime.bases[last], wrist, mime.angles[last])
        if not reached and down is not None:
            raise Failure(f"{mime.arm} cannot set {thing.name} down where the clip does", Code.OUT_OF_REACH)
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
        end, relaxing = min(end, released + _WITHDRAWAL), Keys((0, 0.3, 1), (grasp.ready, grasp.ready, resting_hand))
        free = free if down is None else free.within(free.body.world.with_things({thing: down}))
        ends = [angles[released].copy(), mime.angles[end]]
        stretch(free, released, end, ends, relaxing, -approach_of(grasp, wrist), still)
    pauses = [grasped] if released is None else [grasped, released]
    return Warp(_paused(mime, angles, pauses), grasp, fingers, start, grasped, released, end)


def _set_down(
    mime: Mime, grasp: Grasp, transforms: np.ndarray, pauses: list[int], named: bool
) -> tuple[int | None, np.ndarray | None]:
    """The first pause at which the thing is just over a surface, and how it then rests there, upright as it was."""
    thing, world = grasp.thing, mime.arm.world
    for pause in pauses:
        middle = transform_points(transforms[pause], thing.shape.bounds.mean(0))
        heading = rotation_vector(transforms[pause, :3, :3] @ thing.transform[:3, :3].T)[1]
        support = world.under(middle + _NEARLY_DOWN * Y, but=thing)
        down = resting(thing.shape, rotation(heading * Y) @ thing.transform[:3, :3], middle, support)
        if down is not None and abs(transform_points(down, thing.shape.bounds.mean(0))[1] - middle[1]) < _NEARLY_DOWN:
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
