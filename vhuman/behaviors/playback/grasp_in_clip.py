"""GraspInClip: make a body clip's mimed reach a real one."""

from __future__ import annotations

from functools import partial

import numpy as np

from ...actor.clip_loader import clip_of
from ...actor.generator_step import Script
from ...actor.steps import Step, Until
from ...animation.interpolation import Keys
from ...animation.playback import RATE, Playback
from ...animation.program import Priority
from ...animation.pursuit import Pursuit
from ...motion.grasp_planner import GraspRequest
from ...motion.motion_warping import PAUSE, Warp, plan_warp
from ...support.errors import InputError
from ...support.failure import Code, Failure
from ...world.objects import RidingOn
from .. import parameters
from ..hand.grasp_close import GraspClose
from ..hand.release import Release
from ..hand_behavior import HandBehavior
from ..parameters import Parameter, Required


class GraspInClip(HandBehavior):
    """Plays a clip that reaches and carries with an empty hand, with that arm bent onto an object and fingers added."""

    clip = Required(parameters.text, "A BVH, glTF, VRMA or FBX file.")
    animation = Parameter(parameters.text, "Which of the file's animations. By default, the first.")
    object = Required(parameters.thing, "The object to take. The hand is, by default, the one that pauses nearest it.")
    grasp_port = Parameter(parameters.text, "One of its ports. By default, the best one.", also=("port",))
    grasp_type = Parameter(parameters.grasp_type, "By default, the best one.")
    grasp_time = Parameter(
        parameters.seconds, "Seconds into the clip. By default, the hand's pause nearest the object."
    )
    release_time = Parameter(parameters.seconds, "By default, its next pause just over a surface, if there is one.")

    follows, replans = True, False  # a clip is not played again

    no_end = "lasts as long as its clip. Leave out the end."

    def check(self) -> None:
        self._port = parameters.port_of(self.object, self.grasp_port)
        self._body = clip_of(self.actor, self.clip, self.animation)
        named = [time for time in (self.grasp_time, self.release_time) if time is not None]
        if (np.diff([0, *named, self._body.duration]) < 2.5 * PAUSE / RATE).any():
            wanted = (
                f"in that order within the clip's {self._body.duration:.2f} s, and 0.4 s from its ends and each other"
            )
            raise InputError(f"the clip is too short, or its grasp-time and release-time are not {wanted}.", self.where)

    def run(self) -> Script:
        actor, thing, clip = self.actor, self.object, self._body
        self.claim(thing)
        if thing.holder is not None:
            raise Failure(f"{thing.name} is already in a hand", Code.BUSY)
        poses = np.tile(actor.anatomy.rest, (len(clip.poses), 1, 1))
        poses[:, clip.scope] = clip.poses[:, clip.scope]
        moments = (None if time is None else round(time * RATE) for time in (self.grasp_time, self.release_time))
        request = GraspRequest(thing.state, self._port, self.grasp_type, closes=True)
        warp = plan_warp(actor.arm_states(self.hand or "rl"), poses, request, *moments)
        arm, movement = self.use(warp.grasp.hand.side), self.movement()
        chain = actor.anatomy.limbs[arm.side].chain
        poses[:, chain.joints, chain.columns] = warp.angles
        playback = Playback(poses, np.union1d(clip.scope, chain.joints), Priority.CLIP)
        actor.look_at(None)
        actor.arbiter.release(np.r_[chain.joints, arm.hand.rows])
        actor.play(playback)
        movement.watched, movement.on_halt = [playback], playback.freeze
        arm.motion, arm.grasp, arm.reach_again = None, warp.grasp.live, None
        arm.pursuit, self.invariant = Pursuit(RidingOn(thing, warp.grasp.wrist)), partial(self._watch, playback, warp)
        movement.shape(arm, warp.fingers, (warp.grasped - PAUSE - warp.start) / RATE, warp.start / RATE)
        yield _until_frame(playback, warp.grasped - PAUSE)
        yield self.spawn(GraspClose, hand=arm.side)
        if warp.released is not None:
            yield _until_frame(playback, warp.released - PAUSE + 1)
            yield self.spawn(Release, hand=arm.side)
            relaxing = Keys((0, 0.3, 1), (arm.posture, arm.posture, warp.fingers.states[0]))
            movement.shape(arm, relaxing, max(warp.end / RATE - playback.time, 1 / RATE))
        yield Until(lambda: playback.finished)
        yield movement
        if warp.released is not None:
            actor.arbiter.release(arm.hand.rows)
            arm.grasp = arm.pursuit = None

    def _watch(self, playback: Playback, warp: Warp) -> None:
        if self.actor.clip is not playback:
            raise Failure("another clip has taken this one's place", Code.BUSY)
        until = np.inf if warp.released is None else warp.released - PAUSE
        if (
            warp.grasped + PAUSE < round(playback.time * RATE) < until
            and self.arm.grip is None
            and not self.object.fixed
        ):
            slip = f"{self.object.name} slips out of {self.arm} at {playback.time:.2f} s"
            raise Failure(f"{slip}, as the clip turns it", Code.NOT_HELD)


def _until_frame(playback: Playback, frame: int) -> Step:
    return Until(lambda: round(playback.time * RATE) >= frame)
