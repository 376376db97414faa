"""Moving a hinge or a slider with the hand that is on it, while the feet make room."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ..geometry.solids import distances
from ..geometry.transforms import Y, inverse, moved, rigid, rotation
from ..grasping.grasp import Grasp
from ..motor.corridor import room_of
from ..motor.footing import place_of, spots_at
from ..motor.footsteps import footfalls, offset
from ..motor.gait import RATE, Walking
from ..motor.interpolation import Keys
from ..motor.limb import Limb
from ..motor.timing import minimum_jerk
from ..motor.tracing import Tracing
from ..support.slicing import pause
from ..world.conveying import load_of
from ..world.mechanisms import Link
from ..world.objects import Thing
from ..world.world import solids_of
from .arm import Arm
from .base import HandBehavior
from .crowding import outline
from .errand import Errand, approach_of, steady
from .events import Failure

_MOST_SWEEPS = 24
_SAMPLES = 10  # of a sweep, while ways of making it are compared
_FOLLOWING = (0.0, 0.4, 0.7, 1.0)  # shares of the link's own motion that the body makes
_STEPS = ((0, 0), (0, -0.2), (0.25, -0.1), (-0.25, -0.1), (0, -0.4), (0.3, -0.35), (-0.3, -0.35), (0, 0.25))  # metres
_SLIPS = (0.0, 0.35, 0.7, 1.0)  # shares of a hinge's turn by which a round bar turns within the fingers
_STEPPING = 22.0  # the cost of a metre, in units of the arm's effort
_SPEED = 0.45  # metres a second, of the handle


@dataclass(frozen=True, eq=False)
class _Sweep:
    """A row for each sample."""

    shares: np.ndarray  # of the link's way
    places: np.ndarray
    bases: np.ndarray
    wrists: np.ndarray


class Working(HandBehavior):
    """The link goes only as far as the hand takes it: if the hand cannot follow, both stop."""

    _walking: Walking | None = None

    def aim(self, handle: Thing, link: Link, goal: float) -> None:
        """Raises `Failure` if something stands in the sweep."""
        self.handle, self.link, self.goal, self._from = handle, link, goal, link.value
        parts = list(link.placed())
        self._moving = [*parts, *(thing for part in parts for thing in load_of(self.world, part))]
        self._still = [thing for thing in self.world.near(handle.centre[None], 2.0) if thing not in self._moving]
        if culprit := self._jammed():
            raise Failure(f"{culprit} is in the way of {self._moving[0].name}")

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
        for sweep, slip in self._sweeps():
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
        return tracing.done and (self._walking is None or self._walking.done)

    def halt(self) -> None:
        """On foot, it ends the sweep: the feet could not stop as soon as the hand."""
        if self._walking is None:
            super().halt()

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
        others = [t for t in self._still if t.link is None or t.link.root is not self.link.root]
        points = np.vstack([moved(thing.transform, thing.shape.outline) for thing in self._moving])
        gaps = np.array(
            [distances(solids_of(others), moved(self._shift(s), points)).min(0) for s in np.linspace(0, 1, 25)]
        )
        lacking = (np.minimum(gaps[0], 0) - 0.002 - gaps).max(0)
        return others[int(lacking.argmax())].name if lacking.max() > 0 else None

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
            bases = footing.base_at(spots_at(places, actor.spot[1, 3]), gait.shifts[pick])
        else:
            self._walking, shares = None, minimum_jerk(np.linspace(0, 1, 24))
            places, bases = rough.places[[0] * 24], rough.bases[[0] * 24]
            seconds = 0.6 + float(np.linalg.norm(np.diff(rough.wrists[:, :3, 3], axis=0), axis=1).sum()) / _SPEED
        return _Sweep(shares, places, bases, np.array([self._wrist_at(share, slip) for share in shares])), seconds

    def _trace(self, arm: Arm, sweep: _Sweep, steps: bool) -> tuple[Limb, np.ndarray]:
        """The limb's angles at each sample, if it gets there and nothing is hit. A walk has the hips."""
        actor, limb = self.actor, arm.limb.without_hips() if steps else arm.limb
        angles, errand, body = [arm.angles], Errand.now(arm), outline(actor, inverse(actor.base), but=arm)
        to_own, load = inverse(actor.base) @ arm.base, errand.load(arm.posture)[None]
        still, moving = solids_of(self._still), solids_of(others := [t for t in self._moving if t is not self.handle])
        legs = body[body[:, 1] < actor.footing.hip_height]
        for k, (share, base, wrist) in enumerate(zip(sweep.shares, sweep.bases, sweep.wrists, strict=True)):
            pause()
            start = np.where(limb.free | (not steps) | (k == 0), angles[-1], np.where(limb.trunk, 0, angles[-1]))
            found = limb.reach(base @ to_own, wrist, start)
            if not found.reached or (k and np.abs(found.angles - angles[-1]).max() > 0.7):
                raise Failure(f"{arm} cannot turn or reach as it would have to")
            angles.append(found.angles)
            for things, solids, back in (
                (self._still, still, np.eye(4)),
                (others, moving, inverse(self._shift(share))),
            ):
                (room,) = room_of(limb, back @ base @ to_own, found.angles[None], load, solids)
                gaps = distances(solids, moved(back @ base, legs[:, :3])) - legs[:, 3:]
                gaps[:, [thing.box()[1, 1] <= actor.spot[1, 3] + 0.01 for thing in things]] = 1
                if share > 0.02 and room[: len(limb.spheres), 0].min() < -0.002:
                    raise Failure(f"{things[int(room[room[: len(limb.spheres), 0].argmin(), 2])].name} is in the way")
                if share > 0.02 and (room[:, 1].min() < -0.02 or gaps.min(initial=1) < 0.004):
                    raise Failure("the body is in the way")
        for things, shifts in (
            (self._still, [np.eye(4)] * len(sweep.shares)),
            (others, map(self._shift, sweep.shares)),
        ):
            wrists = [inverse(shift) @ wrist for shift, wrist in zip(shifts, sweep.wrists, strict=True)]
            if things:
                Errand(arm, limb, arm.base, arm.angles, None, tuple(things)).check_skin(wrists, steady(arm.posture))
        if (grasp := self._grasp) is not None:  # at the end, it must have room to open and to back away
            last, fingers = (
                inverse(self._shift(1)) @ sweep.wrists[-1],
                Keys((0, 0.4, 1), (arm.posture, *[grasp.ready] * 2)),
            )
            away = [rigid(position=-share * approach_of(grasp, last)) @ last for share in (0, 0, 0, 0.3, 0.6, 1)]
            Errand(arm, limb, arm.base, arm.angles, None, tuple(self._moving)).check_skin(away, fingers)
        return limb, np.array([arm.angles, *angles[2:]])

    def _set_off(self, arm: Arm, limb: Limb, sweep: _Sweep, angles: np.ndarray, slip: float, seconds: float) -> None:
        from scipy.interpolate import PchipInterpolator

        actor, share = self.actor, PchipInterpolator(np.linspace(0, 1, len(sweep.shares)), sweep.shares)

        def follow(progress: float) -> np.ndarray:
            self.world.turn(self.link, self._from + float(share(progress)) * (self.goal - self._from))
            return self._wrist_at(float(share(progress)), slip)

        if self._walking is not None:
            actor.walk(self._walking)
        self._tracing = Tracing(
            limb, arm.base, actor.base, angles, follow, seconds if self._walking else self.lasting(seconds)
        )
        arm.pursuit = None
        arm.replace_motion(self.run(self._tracing))
        actor.look_at(lambda: self.handle.centre + 0.1 * Y)
