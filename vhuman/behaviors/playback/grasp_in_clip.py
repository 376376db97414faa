"""GraspInClip: make a body clip's mimed reach a real one."""

from __future__ import annotations

import numpy as np

from ...actor.events import Collision, Failure
from ...animation.interpolation import Keys
from ...animation.playback import RATE, Playback
from ...animation.program import Priority
from ...animation.pursuit import Pursuit
from ...grasping.choices import Reacher
from ...motion.grasp_planner import GraspRequest, first_that_works
from ...motion.mimed_reach import Mime
from ...motion.motion_warping import PAUSE, bend_mime, like_the_clip
from ...support.errors import InputError
from ...support.xml import Value
from .. import parameters
from ..behavior import Behavior, HandBehavior
from ..hand.grasp_close import GraspClose
from ..hand.release import Release
from ..parameters import Parameter

_FARTHEST = 0.35  # metres by which a reach may be bent


class GraspInClip(HandBehavior):
    """Plays a clip that reaches and carries with an empty hand, with that arm bent onto an object and fingers added."""

    clip = Parameter(parameters.text, "A BVH, glTF, VRMA or FBX file.")
    animation = Parameter(parameters.text, "Which of the file's animations. By default, the first.")
    object = Parameter(parameters.thing, "The object to take. The hand is, by default, the one that pauses nearest it.")
    grasp_port = Parameter(parameters.text, "One of its ports. By default, the best one.", also=("port",))
    grasp_type = Parameter(parameters.grasp_type, "By default, the best one.")
    grasp_time = Parameter(
        parameters.seconds, "Seconds into the clip. By default, the hand's pause nearest the object."
    )
    release_time = Parameter(parameters.seconds, "By default, its next pause just over a surface, if there is one.")

    follows, replans = True, False  # a clip is not played again

    def check(self) -> None:
        if self.clip is None or self.object is None or self.end is not None:
            raise InputError("GraspInClip needs a clip and an object, and takes no end: the clip has one.", self.where)
        self._thing, self._port = self.object, parameters.port_of(self.object, self.grasp_port)
        self._body = parameters.clip_of(self.actor, self.clip, self.animation)
        named = [time for time in (self.grasp_time, self.release_time) if time is not None]
        if (np.diff([0, *named, self._body.duration]) < 2.5 * PAUSE / RATE).any():
            wanted = (
                f"in that order within the clip's {self._body.duration:.2f} s, and 0.4 s from its ends and each other"
            )
            raise InputError(f"the clip is too short, or its grasp-time and release-time are not {wanted}.", self.where)

    def start(self) -> None:
        actor, thing, body = self.actor, self._thing, self._body
        self.claim(thing)
        poses = np.tile(actor.anatomy.rest, (len(body.poses), 1, 1))
        poses[:, body.scope] = body.poses[:, body.scope]
        mime, grasped = self._choose([Mime(actor.arms[side], poses) for side in self.hand or "rl"])
        arm = self.arm = self.notes.arms[actor] = mime.arm
        released = None if self.release_time is None else round(self.release_time * RATE)
        if released is not None and released < grasped + 2.5 * PAUSE:
            raise Failure(f"the clip reaches {thing.name} at {grasped / RATE:.2f} s, too late for that release-time")
        self._resting = arm.hand.posture(poses[mime.reach_start(grasped)])
        reacher = Reacher(arm.hand, like_the_clip(mime, grasped), mime.bases[grasped], mime.angles[grasped].copy())
        self._bent = bent = first_that_works(
            {reacher: arm},
            GraspRequest(thing, self._port, self.grasp_type, closes=True, body=mime.body_at(grasped), terms=mime.terms),
            lambda _, grasp, goal: bend_mime(mime, grasp, grasped, goal, released, self._resting),
        )

        chain = mime.limb.chain
        poses[:, chain.joints, chain.columns] = bent.angles
        self._playback = Playback(poses, np.union1d(body.scope, chain.joints), Priority.CLIP)
        actor.look_at(None)
        actor.arbiter.release(np.r_[chain.joints, arm.hand.rows])
        actor.play(self._playback)
        self.watched.append(self._playback)
        arm.motion, arm.grasp, arm.pursuit = None, bent.grasp, Pursuit(lambda: bent.grasp.wrist_in_world)
        self.run(arm.shaping(bent.fingers, (bent.grasped - PAUSE - bent.start) / RATE)).delay = bent.start / RATE
        self._cues: list[tuple[int, type[Behavior]]] = [(bent.grasped - PAUSE, GraspClose)]
        self._cues += [] if bent.released is None else [(bent.released - PAUSE + 1, Release)]
        self._fingers: Behavior | None = None

    def update(self, dt: float) -> bool:
        arm, bent, frame = self.arm, self._bent, round(self._playback.time * RATE)
        if self.actor.clip is not self._playback:
            raise Failure("another clip has taken this one's place")
        if self._fingers is None and self._cues and frame >= self._cues[0][0]:
            self._fingers = self._cues.pop(0)[1](
                self.actor, {"hand": Value("hand", arm.name, "")}, self.notes, self.where
            )
            self._fingers.start()
        if self._fingers is not None and self._fingers.update(dt):
            if isinstance(self._fingers, Release):
                keys = Keys((0, 0.3, 1), (arm.posture, arm.posture, self._resting))
                self.run(arm.shaping(keys, max(bent.end - frame, 1) / RATE))
            self._fingers = None
        carrying = bent.grasped + PAUSE < frame < (np.inf if bent.released is None else bent.released - PAUSE)
        if carrying and arm.grip is None and not self._thing.fixed:
            raise Failure(f"{self._thing.name} slips out of {arm} at {frame / RATE:.2f} s, as the clip turns it")
        if not (self._playback.finished and self._fingers is None and super().update(dt)):
            return False
        if bent.released is not None:
            self.actor.arbiter.release(arm.hand.rows)
            arm.grasp = arm.pursuit = None
        return True

    def on_collision(self, collision: Collision) -> None:
        if self._fingers is not None:
            self._fingers.on_collision(collision)

    def halt(self) -> None:
        super().halt()
        if self.programs and self.actor.clip is self._playback:
            self._playback.freeze()
            if self._fingers is not None:
                self._fingers.halt()

    def _choose(self, mimes: list[Mime]) -> tuple[Mime, int]:
        thing = self._thing
        if thing.holder is not None:
            raise Failure(f"{thing.name} is already in a hand")
        if self.grasp_time is None:
            (_, moment), mime = min(((mime.closest(thing.centre), mime) for mime in mimes), key=lambda pair: pair[0])
        else:
            moment = round(self.grasp_time * RATE)
            mime = min(mimes, key=lambda mime: float(np.linalg.norm(mime.hollows[moment] - thing.centre)))
        moment = min(moment, len(mime) - 1 - PAUSE)
        if (gap := np.linalg.norm(mime.hollows[moment] - thing.centre)) > _FARTHEST + thing.shape.radius:
            x, y, z = mime.hollows[moment]
            nearest = f"its best is {100 * gap:.0f} cm away, at {x:.2f} {y:.2f} {z:.2f} after {moment / RATE:.2f} s"
            raise Failure(f"the clip does not reach for {thing.name}: {nearest}. Move the object or the character")
        if mime.arm.grip is not None:
            raise Failure(f"{mime.arm} holds {mime.arm.grip.thing.name}")
        return mime, moment
