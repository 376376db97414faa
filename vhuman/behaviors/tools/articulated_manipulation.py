"""Moving a hinge or a slider with the hand that is on it, while the feet make room."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from ...actor.arm import Arm
from ...actor.events import Failure
from ...actor.walk_stop import brake
from ...animation.interpolation import Keys
from ...animation.limb import Limb
from ...animation.locomotion.footing import place_of, spots_at
from ...animation.locomotion.footsteps import footfalls, offset
from ...animation.locomotion.gait import RATE, Walking
from ...animation.path_tracking import Tracing
from ...animation.preview import Footwork
from ...animation.timing import minimum_jerk
from ...body.colliders import HANDS, Part
from ...collision.policy import ContactPolicy
from ...geometry.transforms import Y, inverse, rigid, rotation
from ...grasping.budget import RANKING_SWEEPS, SWEEP
from ...grasping.grasp import Grasp
from ...motion.motion_request import MotionRequest, approach_of
from ...support.jobs import pause
from ...world.mechanisms import Link
from ...world.objects import Thing
from ...world.state import Trajectory, WorldState
from ...world.world import LEVEL
from ..behavior import HandBehavior

_MOST_SWEEPS = 24
_SAMPLES = 10  # of a sweep, while ways of making it are compared
_FOLLOWING = (0.0, 0.4, 0.7, 1.0)  # shares of the link's own motion that the body makes
_STEPS = ((0, 0), (0, -0.2), (0.25, -0.1), (-0.25, -0.1), (0, -0.4), (0.3, -0.35), (-0.3, -0.35), (0, 0.25))  # metres
_SLIPS = (0.0, 0.35, 0.7, 1.0)  # shares of a hinge's turn by which a round bar turns within the fingers
_STEPPING = 22.0  # the cost of a metre, in units of the arm's effort
_MARGIN = 0.004  # metres, for the sway of a walk
_SPEED = 0.45  # metres a second, of the handle


@dataclass(frozen=True, eq=False)
class _Sweep:
    """A row for each sample."""

    shares: np.ndarray  # of the link's way
    places: np.ndarray
    bases: np.ndarray
    wrists: np.ndarray
    footwork: Footwork | None = None  # of a walk whose steps are known


class ArticulatedManipulation(HandBehavior):
    """The link goes only as far as the hand takes it: if the hand cannot follow, both stop."""

    _walking: Walking | None = None

    def aim(self, handle: Thing, link: Link, goal: float) -> None:
        """Raises `Failure` if something stands in the sweep."""
        self.handle, self.link, self.goal, self._from = handle, link, goal, link.value
        parts = list(link.placed())
        riders = (thing for part in parts for thing in self.world.load_of(part) if link.shift(goal)[1, 1] > LEVEL)
        self._moving = list(dict.fromkeys([*parts, *riders]))
        self._tipped = [thing for part in parts for thing in self.world.load_of(part) if thing not in self._moving]
        if reason := self._jammed():
            raise Failure(reason)

    def vet(self, arm: Arm, grasp: Grasp, angles: np.ndarray) -> None:
        """Raises `Failure` if the sweep could not be made with that grasp."""
        actor, pose = self.actor, self.actor.pose.copy()
        arm.limb.chain.write(pose, angles)
        pose[arm.hand.rows] = arm.hand.angles(grasp.closed)
        with actor.imagining(actor.spot, actor.footing.sink, pose):
            self._rehearse(arm, grasp)

    def start(self) -> None:
        arm = self.choose_arm()
        if fault := arm.contacts(self.handle).fault(self.handle, np.inf):
            raise Failure(f"{arm} has no hold of {self.handle.name}: {fault}")
        self.aim(self.handle, self.link, self.goal)
        self._set_off(arm, *self._rehearse(arm, arm.grasp))

    def _rehearse(self, arm: Arm, grasp: Grasp | None) -> tuple[Limb, _Sweep, np.ndarray, float, float]:
        self.arm, self._grasp, self._wrist = arm, grasp, arm.wrist
        reasons: Counter[str] = Counter()
        self.actor.search_budget.spent += RANKING_SWEEPS
        for sweep, slip in self._sweeps():
            self.actor.search_budget.spent += SWEEP
            try:
                self._trace(arm, sweep, steps := bool(np.ptp(sweep.places, axis=0).any()))
                sweep, seconds = self._timed(sweep, slip, steps)
                limb, angles = self._trace(arm, sweep, steps)
            except Failure as failure:
                reasons[str(failure)] += 1
                continue
            return limb, sweep, angles, slip, seconds
        raise Failure(f"cannot move {self._moving[0].name} that far: {reasons.most_common(1)[0][0]}")

    def update(self, dt: float) -> bool:
        tracing = self._tracing
        if tracing.miss > 0.003:
            raise Failure(f"{self.arm} cannot follow {self.handle.name}")
        if (grasp := self.arm.grasp) is not None:  # a bar may have turned within the fingers
            self.arm.grasp = replace(grasp, wrist=inverse(self.handle.transform) @ self.arm.wrist)
        if done := tracing.done and (self._walking is None or self._walking.done):
            self.actor.works = []
        return done

    def shortfall(self) -> str | None:
        if abs(self.link.value - self.goal) > 1e-3:
            return f"{self._moving[0].name} has stopped at {self.link.opening:.0%} of its way"
        return None

    def halt(self) -> None:
        """On foot, it stops short, with the hand on the handle."""
        super().halt()
        if self.programs and self._walking is not None and self.actor.walking is self._walking:
            brake(self.actor)

    def _shift(self, share: float) -> np.ndarray:
        there = self.link.frame(self._from + share * (self.goal - self._from))
        return np.asarray(there @ inverse(self.link.frame(self._from)))

    def _wrist_at(self, share: float, slip: float) -> np.ndarray:
        back = np.eye(4)
        if slip and (guide := self.link.guide) is not None:
            turn = rotation(-slip * share * (self.goal - self._from) * self.link.frame()[:3, :3] @ guide.axis)
            back = rigid(turn, self._bar - turn @ self._bar)
        return np.asarray(self._shift(share) @ back @ self._wrist)

    def _jammed(self) -> str | None:
        shares = np.linspace(0, 1, 61)
        trajectory = Trajectory(shares, transforms=self._places(shares))
        policy = ContactPolicy(held=self._as_one(), ignored=[self.actor.body, *self._tipped], margin=-1.0)
        violation = self.actor.stage.collisions.sweep(trajectory, policy)
        return violation and str(violation)

    def _places(self, shares: np.ndarray) -> dict[Thing, np.ndarray]:
        shifts = np.array([self._shift(share) for share in shares])
        return {thing: shifts @ thing.transform for thing in self._moving}

    def _as_one(self) -> set[tuple[Part | Thing, Thing]]:
        return set(combinations(self._moving, 2))

    def _sweeps(self) -> Iterator[tuple[_Sweep, float]]:
        """First those that leave the arm at ease, with few steps."""
        actor, guide, handle = self.actor, self.link.guide, self.handle
        self._bar, start, shares = handle.centre, place_of(actor.spot), np.linspace(0, 1, _SAMPLES)
        parallel = (
            guide and guide.turns and abs(handle.transform[:3, 1] @ self.link.frame()[:3, :3] @ guide.axis) > 0.999
        )
        slips = _SLIPS if parallel and handle.shape.form == "cylinder" else (0.0,)
        afoot = (
            actor.can_move and not actor.footing.sink.any() and (self.arm.other.is_in or actor.true_sink is not None)
        )
        upright = self._shift(1)[1, 1] > 0.999
        found = []
        for following, step in product(_FOLLOWING if upright else (0.0,), _STEPS) if afoot else [(0.0, (0, 0))]:
            pause()
            spots = [self._shift(following * share) @ actor.spot for share in shares]
            places = np.array(
                [offset(place_of(s), share * np.r_[step, 0]) for s, share in zip(spots, shares, strict=True)]
            )
            places[:, 2] = np.unwrap(places[:, 2])
            places = places if following or any(step) else np.tile(start, (_SAMPLES, 1))
            bases = actor.footing.base_at(spots_at(places, actor.spot[1, 3]), actor.footing.sink)
            for slip in slips:
                pause()
                wrists = np.array([self._wrist_at(share, slip) for share in shares])
                limb = self.arm.limb.without_hips() if following or any(step) else self.arm.limb
                angles, reached, _ = limb.reach(bases[-1], wrists[-1], limb.easiest)
                cost = _STEPPING * (np.linalg.norm((places[-1] - places[0]) * [1, 1, 0.3]) + 0.1 * slip)
                cost += limb.effort(angles) if reached else 1e3
                found.append((cost, _Sweep(shares, places, bases, wrists), slip))
        for _, sweep, slip in sorted(found, key=lambda entry: entry[0])[:_MOST_SWEEPS]:
            yield sweep, slip

    def _timed(self, rough: _Sweep, slip: float, steps: bool) -> tuple[_Sweep, float]:
        """The same sweep at even times, with the link keeping pace with the body; and how long it takes."""
        from scipy.ndimage import gaussian_filter1d

        actor, footing = self.actor, self.actor.footing
        if steps:
            falls = footfalls(rough.places, footing.hip_height, 0.6)
            self._walking = Walking(actor.skeleton, actor.anatomy.legs, footing, falls)
            gait = self._walking.gait
            gone = np.r_[0, np.cumsum(np.linalg.norm(np.diff(gait.places, axis=0) * [1, 1, 0.5], axis=1))]
            gone = gaussian_filter1d(gone, 0.15 * RATE, mode="nearest")
            pick = np.linspace(0, len(gone) - 1, len(gone) // 6).round().astype(int)
            shares, places, seconds = ((gone - gone[0]) / np.ptp(gone))[pick], gait.places[pick], (len(gone) - 1) / RATE
            footwork = self._walking.footwork(pick)._replace(swings=np.zeros((len(pick), 2)))
            bases = footwork.bases
        else:
            self._walking, footwork, shares = None, None, minimum_jerk(np.linspace(0, 1, 24))
            places, bases = rough.places[[0] * 24], rough.bases[[0] * 24]
            seconds = 0.6 + float(np.linalg.norm(np.diff(rough.wrists[:, :3, 3], axis=0), axis=1).sum()) / _SPEED
        wrists = np.array([self._wrist_at(share, slip) for share in shares])
        return _Sweep(shares, places, bases, wrists, footwork), seconds

    def _trace(self, arm: Arm, sweep: _Sweep, steps: bool) -> tuple[Limb, np.ndarray]:
        """The limb's angles at each sample, if it gets there and nothing is hit. A walk has the hips."""
        actor, limb = self.actor, arm.limb.without_hips() if steps else arm.limb
        angles, to_own = [arm.angles], inverse(actor.base) @ arm.base
        for k, (base, wrist) in enumerate(zip(sweep.bases, sweep.wrists, strict=True)):
            pause()
            start = np.where(limb.free | (not steps) | (k == 0), angles[-1], np.where(limb.trunk, 0, angles[-1]))
            found = limb.reach(base @ to_own, wrist, start)
            if not found.reached or (k and np.abs(found.angles - angles[-1]).max() > 0.7):
                raise Failure(f"{arm} cannot turn or reach as it would have to")
            angles.append(found.angles)
        way, request = np.array([arm.angles, *angles[2:]]), MotionRequest.now(arm, limb)
        request = request.declaring(intended=[(HANDS[arm.side], thing) for thing in self._moving], ignored=self._tipped)
        poses, body = request.poses(np.array(angles[1:]), [arm.posture] * len(way)), request.snapshot
        footwork = sweep.footwork or body.standing(len(way))._replace(
            bases=sweep.bases, soles=spots_at(sweep.places, actor.spot[1, 3])[:, None] @ actor.footing.stance
        )
        trajectory = body.trajectory(1 + sweep.shares, poses, actor.hanging[arm.side].scope, footwork)
        trajectory = replace(trajectory, transforms={**trajectory.transforms, **self._places(sweep.shares)})
        request.sweep(trajectory, held={*request.policy.held, *self._as_one()}, margin=_MARGIN * steps)

        if (grasp := self._grasp) is not None:  # at the end, it must have room to open and to back away
            last, fingers = sweep.wrists[-1], Keys((0, 0.4, 1), (arm.posture, grasp.ready, grasp.ready))
            away = [rigid(position=-share * approach_of(grasp, last)) @ last for share in (0, 0, 0, 0.3, 0.6, 1)]
            there = WorldState(transforms=trajectory.state(-1).transforms)
            if violation := request.hand_obstruction(away, fingers, supposed=there):
                raise Failure(str(violation))
        return limb, way

    def _set_off(self, arm: Arm, limb: Limb, sweep: _Sweep, angles: np.ndarray, slip: float, seconds: float) -> None:
        from scipy.interpolate import PchipInterpolator

        actor, share = self.actor, PchipInterpolator(np.linspace(0, 1, len(sweep.shares)), sweep.shares)

        def follow(progress: float) -> np.ndarray:
            self.world.turn(self.link, self._from + float(share(progress)) * (self.goal - self._from))
            return self._wrist_at(float(share(progress)), slip)

        actor.works = self._moving
        if self._walking is not None:
            actor.walk(self._walking)
        self._tracing = Tracing(
            limb, arm.base, actor.base, angles, follow, seconds if self._walking else self.lasting(seconds)
        )
        arm.pursuit = None
        arm.replace_motion(self.run(self._tracing))
        actor.look_at(lambda: self.handle.centre + 0.1 * Y)
