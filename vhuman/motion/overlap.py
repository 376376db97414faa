"""How far the arms and a walk can move at once: a reach in the last stride, or a first step during a lift."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..animation.locomotion.walking import Walking
from .actor_state import ActorState
from .motion_request import ArmMotion
from .trajectory import Trajectory
from .walk_validation import treading

EARLIEST = 0.85  # seconds before a walk's end at which a reach may begin
_OF_A_REACH = (0.85, 0.6, 0.35)  # the shares of its time to try making on foot
_OF_A_RETURN = (0.0, 0.25, 0.5, 0.75)  # the shares of its time after which to try setting off
_MOST_CROUCH = 0.14  # hip heights, while a foot is in the air
_ON_BOTH_FEET = 0.22  # seconds at each end of a walk
_RATE = 50  # samples a second


def arrival(body: ActorState, walking: Walking) -> ActorState:
    """The state that a walk will leave."""
    last = np.array([len(walking.gait.places) - 1])
    return Trajectory.of_walk(body, walking, last).outcome(walking.destination)


def seconds_on_foot(walking: Walking, motion: ArmMotion, seconds: float) -> float:
    """For how long a motion that was planned from a walk's end can run beside the walk, and be clear."""
    times, body = np.linspace(0, seconds, 2 + round(_RATE * seconds)), motion.request.body
    on_the_spot = replace(motion.trajectory(motion.progress(times / seconds)), times=times, body=replace(body, delay=0))
    for share in _OF_A_REACH:
        both = min(share * seconds, EARLIEST, walking.seconds_left)
        samples = walking.samples_in(walking.seconds_left - both + times)
        if _crouches(on_the_spot, times < both - _ON_BOTH_FEET):
            continue
        policy = replace(motion.request.policy, intended={*motion.request.policy.intended, *treading(body, walking)})
        if body.collisions.sweep(on_the_spot.during(walking, samples).volume(), policy) is None:
            return both
    return 0.0


def seconds_before_setting_off(on_the_spot: Trajectory, walking: Walking, intended: Sequence[object] = ()) -> float:
    """How long a walk that was planned from a movement's end must wait for that, to be clear."""
    times, intended = on_the_spot.times, [*intended, *treading(on_the_spot.body, walking)]
    for delay in times[-1] * np.array(_OF_A_RETURN):
        if not _crouches(on_the_spot, times > delay + _ON_BOTH_FEET):
            both = on_the_spot.during(walking, walking.samples_in(times - delay))
            if both.obstruction(intended=intended, self_collision=False) is None:
                return float(delay)
    return float(times[-1])


def _crouches(trajectory: Trajectory, among: np.ndarray) -> bool:
    """Is it too low to step at any of the samples that are marked?"""
    footing, footwork = trajectory.body.footing, trajectory.footwork
    depths = footing.root_transform[1, 3] - (footing.base[None] if footwork is None else footwork.bases[among])[:, 1, 3]
    return bool((depths > _MOST_CROUCH * footing.hip_height).any())
