"""Moving a hinge or a slider with the hand that is on it, while the feet make room."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from ..animation.constraints import EXACTLY, PUSHES, ClearanceConstraint, FrameConstraint, Linkage, PostureConstraint
from ..animation.idle import SWING
from ..animation.interpolation import Keys
from ..animation.locomotion.footing import place_of, root_transforms_at
from ..animation.locomotion.footsteps import footfalls, offset
from ..animation.locomotion.gait import RATE, Carriage
from ..animation.locomotion.walking import Walking
from ..animation.preview import Footwork
from ..animation.timing import minimum_jerk
from ..animation.trajectory_optimiser import CONTROL_POINTS, SAMPLES, Curve, bezier, optimise
from ..body.colliders import Part
from ..collision.policy import ContactPolicy
from ..geometry.transforms import inverse, rigid, rotation
from ..grasping.budget import RANKING_SWEEPS, ROUTE, SWEEP
from ..grasping.grasp import Grasp
from ..support.failure import Code, Failure, Reasons, failing_as
from ..support.jobs import pause
from ..world.guides import Guide
from ..world.objects import Thing
from ..world.swept_volume import SweptVolume
from ..world.world import solids_of
from .actor_state import ActorState, ArmState
from .motion_request import MotionRequest, approach_of
from .trajectory import Trajectory, planted

_MOST_SWEEPS = 24
_SAMPLES = 10  # of a sweep, while ways of making it are compared
_FOLLOWING = (0.0, 0.4, 0.7, 1.0)  # shares of the link's own motion that the body makes
_STEPS = ((0, 0), (0, -0.2), (0.25, -0.1), (-0.25, -0.1), (0, -0.4), (0.3, -0.35), (-0.3, -0.35), (0, 0.25))  # metres
_SLIPS = (0.0, 0.35, 0.7, 1.0)  # shares of a hinge's turn by which a round bar turns within the fingers
_STRIDE = 0.9  # of a usual step
_STEPPING = 22.0  # the cost of a metre, in units of the arm's effort
_MARGIN = 0.004  # metres, for the sway of a walk
_SPEED = 0.45  # metres a second, of the handle
_JUMP = 0.7  # radians between two samples: more is another way of holding the arm


@dataclass(frozen=True, eq=False)
class Articulation:
    """A part of a mechanism that is to be moved by its handle."""

    handle: Thing
    guide: Guide  # in the world, with the value 0 as it stands
    travel: float  # radians or metres
    moving: list[Thing]  # its parts, and what rides on them
    tipped: list[Thing]  # what stands on them, and will fall off

    def shift(self, share: float) -> np.ndarray:
        """What that share of the travel does to its parts."""
        return self.guide.motion(share * self.travel)

    def wrist_at(self, start: np.ndarray, share: float, slip: float) -> np.ndarray:
        """`slip` is the share of a hinge's turn by which a round bar turns within the fingers."""
        turn, bar = rotation(-slip * share * self.travel * self.guide.axis), self.handle.centre
        return np.asarray(self.shift(share) @ rigid(turn, bar - turn @ bar) @ start)

    def places(self, shares: np.ndarray) -> dict[Thing, np.ndarray]:
        shifts = np.array([self.shift(share) for share in shares])
        return {thing: shifts @ thing.transform for thing in self.moving}

    @property
    def as_one(self) -> set[tuple[Part | Thing, Thing]]:
        return set(combinations(self.moving, 2))


@dataclass(frozen=True, eq=False)
class Sweep:
    """A way of making the movement, with a row for each sample."""

    shares: np.ndarray  # of the travel
    places: np.ndarray  # of the body
    bases: np.ndarray
    slip: float
    seconds: float = 0.0
    walking: Walking | None = None
    footwork: Footwork | None = None  # of that walk


def refuse_a_jam(body: ActorState, part: Articulation) -> None:
    """Raises `Failure` if something stands in the part's way."""
    shares = np.linspace(0, 1, 61)
    policy = ContactPolicy(held=part.as_one, ignored=[body.body, *part.tipped], margin=-1.0)
    if violation := body.collisions.sweep(SweptVolume(shares, transforms=part.places(shares)), policy):
        raise violation.blockage


def vet_grasp(part: Articulation, arm: ArmState, grasp: Grasp, angles: np.ndarray) -> None:
    """Raises `Failure` if the part could not be moved with that grasp."""
    body, pose = arm.actor, arm.actor.pose.copy()
    arm.limb.chain.write(pose, angles)
    pose[arm.hand.rows] = arm.hand.angles(grasp.closed)
    plan_articulation(
        body.standing_at(body.root_transform, body.footing.pelvis_offset, pose).arms[arm.side], part, grasp
    )


def plan_articulation(
    arm: ArmState, part: Articulation, grasp: Grasp | None
) -> tuple[MotionRequest, Sweep, np.ndarray]:
    """The sweep, at even times, and the limb's angles at its samples. Raises `Failure`."""
    reasons, budget = Reasons(), arm.actor.context.budget
    budget.spent += RANKING_SWEEPS
    for rough in _sweeps(arm, part):
        budget.spent += SWEEP
        steps = bool(np.ptp(rough.places, axis=0).any())
        request = MotionRequest.of(arm, arm.limb.without_hips() if steps else arm.limb)  # a walk has the hips
        request = request.touching(part.moving).declaring(ignored=part.tipped)
        try:
            _prove(request, part, grasp, rough, _follow(request, part, rough))
            angles = _follow(request, part, sweep := _timed(arm, part, rough, steps))
            try:
                _prove(request, part, grasp, sweep, angles)
            except Failure:  # the sway of the steps has taken the arm into something
                _prove(request, part, grasp, sweep, angles := _bent_clear(request, part, sweep, angles))
        except Failure as failure:
            reasons.add(failure)
        else:
            return request, sweep, np.array([arm.angles, *angles[1:]])
    with failing_as(f"cannot move {part.moving[0].name} that far"):
        raise reasons.commonest() or Failure()


def _sweeps(arm: ArmState, part: Articulation) -> Iterator[Sweep]:
    """First those that leave the arm at ease, with few steps."""
    body, guide, shares, found = arm.actor, part.guide, np.linspace(0, 1, _SAMPLES), []
    is_bar = (
        guide.turns and abs(part.handle.transform[:3, 1] @ guide.axis) > 0.999 and part.handle.shape.form == "cylinder"
    )
    is_afoot = (
        body.can_move and not body.footing.pelvis_offset.any() and (arm.other.is_in or body.present_offset is not None)
    )
    followings = _FOLLOWING if part.shift(1)[1, 1] > 0.999 else (0.0,)
    for following, step in product(followings, _STEPS) if is_afoot else [(0.0, (0, 0))]:
        pause()
        places = np.array(
            [offset(place_of(part.shift(following * t) @ body.root_transform), t * np.r_[step, 0]) for t in shares]
        )
        places[:, 2] = np.unwrap(places[:, 2])
        steps = bool(following or any(step))
        places = places if steps else np.tile(place_of(body.root_transform), (_SAMPLES, 1))
        bases = body.footing.base_at(root_transforms_at(places, body.root_transform[1, 3]), body.footing.pelvis_offset)
        limb = arm.limb.without_hips() if steps else arm.limb
        for slip in _SLIPS if is_bar else (0.0,):
            angles, reached, _ = limb.reach(bases[-1], part.wrist_at(arm.wrist, 1.0, slip), limb.easiest)
            cost = _STEPPING * (np.linalg.norm((places[-1] - places[0]) * [1, 1, 0.3]) + 0.1 * slip)
            found.append((cost + (limb.effort(angles) if reached else 1e3), Sweep(shares, places, bases, slip)))
    return (sweep for _, sweep in sorted(found, key=lambda entry: entry[0])[:_MOST_SWEEPS])


def _timed(arm: ArmState, part: Articulation, rough: Sweep, steps: bool) -> Sweep:
    """The same sweep at even times, with the part keeping pace with the body."""
    from scipy.ndimage import gaussian_filter1d

    body = arm.actor
    if not steps:
        path = np.array([part.wrist_at(arm.wrist, share, rough.slip)[:3, 3] for share in rough.shares])
        seconds, first = 0.6 + float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum()) / _SPEED, [0] * 24
        return Sweep(minimum_jerk(np.linspace(0, 1, 24)), rough.places[first], rough.bases[first], rough.slip, seconds)
    falls = footfalls(rough.places, body.footing.hip_height, _STRIDE, body.footing.balls(body.anatomy.legs))
    walking = Walking(body.skeleton, body.anatomy.legs, body.footing, falls, (), Carriage(is_steady=True))
    gone = np.r_[0, np.cumsum(np.linalg.norm(np.diff(walking.gait.places, axis=0) * [1, 1, 0.5], axis=1))]
    gone = gaussian_filter1d(gone, 0.15 * RATE, mode="nearest")
    pick = np.linspace(0, len(gone) - 1, len(gone) // 6).round().astype(int)
    shares, seconds = ((gone - gone[0]) / np.ptp(gone))[pick], (len(gone) - 1) / RATE
    footwork = walking.footwork(pick)._replace(swings=np.zeros((len(pick), 2, SWING)))
    return Sweep(shares, walking.gait.places[pick], footwork.bases, rough.slip, seconds, walking, footwork)


def _follow(request: MotionRequest, part: Articulation, sweep: Sweep) -> np.ndarray:
    """The limb's angles at each sample, whatever is in the way."""
    arm, limb, angles = request.arm, request.limb, [request.angles]
    straightens = limb.trunk & ~limb.free & np.ptp(sweep.places, axis=0).any()
    for k, (base, share) in enumerate(zip(sweep.bases @ inverse(arm.actor.base) @ arm.base, sweep.shares, strict=True)):
        pause()
        start = np.where(straightens & (k > 0), 0, angles[-1])
        found = limb.reach(base, part.wrist_at(arm.wrist, share, sweep.slip), start)
        if not found.reached or (k and np.abs(found.angles - angles[-1]).max() > _JUMP):
            raise Failure(f"{arm} cannot turn or reach as it would have to", Code.OUT_OF_REACH)
        angles.append(found.angles)
    return np.array(angles[1:])


def _bent_clear(request: MotionRequest, part: Articulation, sweep: Sweep, angles: np.ndarray) -> np.ndarray:
    """The angles, with the elbow and the trunk optimised away from the room and from the moving part."""
    arm, limb, rows = request.arm, request.limb, (SAMPLES * (len(angles) - 1)).round().astype(int)
    arm.actor.context.budget.spent += ROUTE
    bases, shifts = sweep.bases @ inverse(arm.actor.base) @ arm.base, np.array([part.shift(t) for t in sweep.shares])
    wrists = np.array([part.wrist_at(arm.wrist, share, sweep.slip) for share in sweep.shares])
    still = [thing for thing in request.toward(wrists[:, :3, 3]).obstacles if thing not in part.moving]
    constraints = [
        FrameConstraint(Linkage(limb.chain, bases[rows]), wrists[rows], EXACTLY),
        PostureConstraint(angles[rows], limb.free / limb.give),
    ]
    for seen, things in ((bases, still), (np.linalg.inv(shifts) @ bases, part.moving)):  # in the part's own frame
        linkage, solids = Linkage(limb.chain, seen[rows]), solids_of(things)
        clearance = ClearanceConstraint.between(linkage, limb, angles[[0, -1]], lambda _: np.empty((0, 4)), solids)
        constraints.append(replace(clearance, weight=PUSHES[-1]))
    control = optimise(Curve.of(limb, angles[rows]), np.zeros((CONTROL_POINTS, len(limb.chain))), constraints)
    return np.asarray(angles + bezier(np.linspace(0, 1, len(angles))) @ control)


def _prove(request: MotionRequest, part: Articulation, grasp: Grasp | None, sweep: Sweep, angles: np.ndarray) -> None:
    """Raises `Failure` unless the sweep is clear, and the hand then has room to open and to back away."""
    arm, body, is_afoot = request.arm, request.body, np.ptp(sweep.places, axis=0).any()
    soles = root_transforms_at(sweep.places, body.root_transform[1, 3])[:, None] @ body.footing.stance
    footwork = sweep.footwork or planted(body, len(angles))._replace(bases=sweep.bases, soles=soles)
    poses = request.poses(angles, [arm.posture] * len(angles))
    volume = Trajectory(body, 1 + sweep.shares, poses, body.context.hanging[arm.side].scope.tolist(), footwork).volume()
    volume = replace(volume, transforms={**volume.transforms, **part.places(sweep.shares)})
    request.sweep(volume, held={*request.policy.held, *part.as_one}, margin=_MARGIN * is_afoot)
    if grasp is not None:
        last, fingers = (
            part.wrist_at(arm.wrist, 1.0, sweep.slip),
            Keys((0, 0.4, 1), (arm.posture, grasp.ready, grasp.ready)),
        )
        away = [rigid(position=-share * approach_of(grasp, last)) @ last for share in (0, 0, 0, 0.3, 0.6, 1)]
        there = request.within(body.world.after(replace(volume, frames={})))
        if violation := there.hand_obstruction(away, fingers):
            raise violation.blockage
