"""Play: put a clip under everything else."""

from __future__ import annotations

from collections.abc import Generator
from copy import copy

import numpy as np

from ...actor.clip_loader import clip_of
from ...actor.generator_step import Script
from ...actor.steps import TICK, Pause, Step, Until
from ...animation.foot_locking import STEPPING_IN, stepping_into
from ...animation.locomotion.footing import place_of, root_transforms_at
from ...animation.playback import BRAKING, RATE, Playback
from ...animation.timing import minimum_jerk
from ...body.hanim import ROOT
from ...collision.policy import Violation
from ...geometry.transforms import inverse, rigid
from ...motion.burden import needs_care
from ...motion.clip_fitting import keep_both_hands_on, keep_load_clear, lock_feet, seat_clip, sitting_frames
from ...motion.seat_planner import place_on_seat
from ...motion.trajectory import Trajectory
from ...support.failure import Code, Failure
from ...world.supports import FLOOR
from .. import parameters
from ..behavior import Behavior
from ..locomotion.path_following import PathFollowing
from ..locomotion.sit import Sit
from ..parameters import Parameter

_LOOK_AHEAD = 0.5  # seconds
_GLANCES = 6  # ticks between looks


class Play(Behavior):
    """Plays a clip at low priority, so that other behaviors take only the bones that they need.

    An arm that holds something follows the clip, and its fingers keep their grip. On a seat, a clip that sits is fitted
    to it, and any other plays above the hips. It slows to a stop, and fails, before it would run into something.
    """

    clip = Parameter(
        parameters.text, "A BVH, glTF, VRMA or FBX file, or FILE#ANIMATION. With none, the clip that is playing stops."
    )
    animation = Parameter(parameters.text, "Which of the file's animations. By default, the first.")
    loop = Parameter(parameters.flag, "If true, the step ends at once, or at `end`, and the clip goes on.")
    seat = Parameter(parameters.thing, "For a clip that sits: the seat, which it first goes to.")

    replans = False

    def check(self) -> None:
        file = self.clip
        self._playback = clip_of(self.actor, file, self.animation, bool(self.loop)) if file else None
        if self._playback is not None:
            self._playback.source = [value for value in (file, self.animation) if value]

    def run(self) -> Script:
        actor = self.actor
        if self._playback is None:
            actor.play(None)
            yield Pause(self.lasting(0.0))
            return
        playback, seated = copy(self._playback), actor.seat is not None or self.seat is not None
        sits = sitting_frames(actor.skeleton, playback.poses) if seated else np.zeros(1, bool)
        ending = yield from self._fit(playback, sits)
        swung = [arm for arm in actor.arms.values() if arm.holds_unaided and not needs_care(actor.body.load)]
        playback.swings = {arm.side for arm in swung}
        self._keep_loads_clear(playback)
        is_whole = actor.has_moved and (swung or self.notes.is_exported)  # all of it is to be as it was made
        if is_whole or any(arm.bears for arm in swung):
            way_in = self._way_into(playback)
            yield from self._play(way_in, way_in.duration)
        elif actor.has_moved and len(actor.skeleton) in playback.scope:
            opening = [playback.at(tick / RATE) for tick in range(round(STEPPING_IN * RATE))]
            playback.lead_in = stepping_into(actor.skeleton, actor.pose, np.array(opening), actor.seat is not None)
        seconds = self.lasting(playback.duration * (not self.loop or self.notes.is_exported))
        self.notes.played = seconds, playback.loop
        yield from self._play(playback, seconds)
        if ending is not None and playback.finished:
            actor.rebase(*ending)
            actor.take_seat(self.seat if sits[-1] else None, ending[1])

    def _fit(self, playback: Playback, sits: np.ndarray) -> Generator[Step, None, tuple[np.ndarray, np.ndarray] | None]:
        """For a clip that sits down or gets up, returns the root transform and the pelvis offset that it ends with."""
        actor = self.actor
        if self.seat is not None and (sits[0] or not sits.any()):
            yield self.spawn(Sit, on=self.seat)
        if actor.seat is not None and not (sits[0] or (self.seat is not None and sits.any())):
            playback.scope = np.setdiff1d(
                playback.scope, [*actor.stance.scope, actor.skeleton.index[ROOT], len(actor.skeleton)]
            )
            return None
        if sits[0] and actor.seat is not None:
            spot = seat_clip(actor.state(), actor.seat.state, playback, sits)
            playback.move(spot - actor.footing.pelvis_offset)
            return None if sits[-1] else (actor.root_transform, np.zeros(3))
        if self.seat is None:
            lock_feet(actor.anatomy, playback)
            return None
        place, pelvis_offset = place_on_seat(actor.state(), self.seat.state, place_of(self.seat.transform)[2])
        on_it = root_transforms_at(place, actor.root_transform[1, 3])
        spot = seat_clip(actor.state().standing_at(on_it, pelvis_offset), self.seat.state, playback, sits)
        yield self.spawn(PathFollowing, place=place_of(on_it @ rigid(position=spot)))
        playback.move((inverse(actor.root_transform) @ on_it)[:3, 3] + spot)
        return (on_it, pelvis_offset) if sits[-1] else None

    def _keep_loads_clear(self, playback: Playback) -> None:
        for arm in (self.actor.arms[side] for side in sorted(playback.swings)):
            if arm.leads:
                (keep_both_hands_on if arm.bears else keep_load_clear)(self.actor.state(), arm.side, playback)

    def _way_into(self, playback: Playback) -> Playback:
        """From the body's pose to the clip's first."""
        actor, count = self.actor, round(STEPPING_IN * RATE) + 1
        pose, first = actor.pose, actor.pose.copy()
        first[playback.scope] = playback.poses[0, playback.scope]
        poses = np.repeat(first[None], count, 0)
        steps = stepping_into(
            actor.skeleton, pose, poses, actor.seat is not None and len(actor.skeleton) in playback.scope
        )
        turns = np.multiply.outer(1 - minimum_jerk(np.linspace(0, 1, count)), pose - first)
        way_in = Playback(
            poses + np.where(np.abs(steps).max((0, 2))[:, None] > 0, steps, turns), playback.scope, playback.priority
        )
        way_in.swings = playback.swings
        self._keep_loads_clear(way_in)
        return way_in

    def _play(self, playback: Playback, seconds: float) -> Script:
        actor = self.actor
        first = Trajectory.of_clip(body := actor.state(), playback, np.zeros(1)).volume()
        if violation := body.collisions.check(first, body.policy(self_collision=False)):
            raise Failure(f"the clip cannot start: {violation}", Code.BLOCKED)
        for arm in (actor.arms[side] for side in playback.swings):
            if arm.leads and arm.motion is not None and arm.motion.done:
                actor.arbiter.stop(arm.motion)
                arm.motion = None
        if playback.swings:
            actor.look_at(None)
        movement, playback.is_unattended = self.movement(), playback.loop
        movement.watched, movement.on_halt = [playback], playback.freeze
        actor.play(playback)
        for ticks in range(round(seconds / TICK) + 1):
            if ticks:
                yield None
            if actor.clip is not playback:
                return
            if ticks % _GLANCES == 0 and not actor.is_moving and (violation := self._look_ahead(playback)):
                playback.freeze()
                yield Until(lambda: playback.is_frozen or actor.clip is not playback)
                raise Failure(f"the clip has stopped short: {violation}", Code.BLOCKED)

    def _look_ahead(self, playback: Playback) -> Violation | None:
        """What it would run into before it could stop after the next look."""
        ahead = Trajectory.of_clip(self.actor.state(), playback, np.arange(0, _LOOK_AHEAD, 2 / RATE))
        self.actor.announce(ahead)
        violation = ahead.obstruction(self_collision=False, margin=-1.0, ignored=[FLOOR])
        return violation if violation and violation.time < BRAKING + _GLANCES / RATE else None
