"""The pose of a character that the host owns, such as a game's player."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..actor.actor import Actor
from ..animation.playback import Playback
from ..animation.program import Priority
from ..body.hanim import ROOT, kind
from ..body.skeleton import SHIFT
from ..geometry.transforms import inverse, rigid, transform_points
from ..motion.trajectory import Trajectory
from ..world.body_index import Forecast

_STILL, _FASTEST = 0.1, 12.0  # metres a second; beyond the second, it has been put there
_FORESEEN = 2.0  # seconds for which others take it to go straight on
_SMOOTHING, _STALE = 0.1, 0.2  # seconds


class HostedPose(Playback):
    """It lies under everything else, as a clip does, so an arm can still be borrowed to give or take a thing."""

    is_hosted = True

    def __init__(self, actor: Actor, rows: np.ndarray) -> None:
        super().__init__(actor.pose[None], rows, Priority.CLIP)
        self._actor, self._velocity, self._set_at = actor, np.zeros(3), actor.simulation.time
        self._root = actor.root_transform

    @property
    def finished(self) -> bool:
        return False

    @property
    def is_on_the_move(self) -> bool:
        return bool(np.linalg.norm(self._velocity) > _STILL and self._actor.simulation.time < self._set_at + _STALE)

    def set(self, root_transform: np.ndarray, pose: np.ndarray) -> None:
        """For the next tick."""
        if (gone := self._actor.simulation.time - self._set_at) > 0:
            velocity = (root_transform - self._root)[:3, 3] / gone
            velocity *= np.linalg.norm(velocity) < _FASTEST
            self._velocity += (velocity - self._velocity) * min(gone / _SMOOTHING, 1)
        self._root, self.poses, self._set_at = root_transform, pose[None], self._actor.simulation.time

    def step(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray:
        if not np.array_equal(self._root, self._actor.root_transform):
            self._actor.footing.stand(self._root, np.zeros(3))
        return super().step(pose, mine, dt)

    def forecast(self) -> Forecast | None:
        if not self.is_on_the_move:
            return None
        body = self._actor.state()
        volume, velocity = (
            Trajectory(body, np.zeros(1), body.pose[None], self.scope.tolist()).volume(),
            self._velocity.copy(),
        )
        return lambda times: volume.at(times).transformed(rigid(None, np.outer(np.minimum(times, _FORESEEN), velocity)))


def host_pose(
    actor: Actor, root_transform: np.ndarray, turns: Mapping[int, np.ndarray], hips: np.ndarray | None
) -> None:
    """`turns` are joints' rotations in the world, and `hips` is where the root joint is."""
    from ..rigs.angles import angles_about

    skeleton, pose, base = actor.skeleton, actor.anatomy.rest.copy(), actor.footing.base_at(root_transform, np.zeros(3))
    rows, world = sorted(turns), dict[int, np.ndarray]({-1: base[:3, :3]})
    at_rest = skeleton.frames(pose)[:, :3, :3]
    for joint, parent in enumerate(skeleton.parents):
        unmoved = world[parent] @ (at_rest[parent].T if parent >= 0 else np.eye(3)) @ at_rest[joint]
        world[joint] = turns.get(joint, unmoved)
    if rows:
        local = np.array([world[skeleton.parents[joint]].T @ world[joint] for joint in rows])
        pose[rows] = angles_about(skeleton.axes[rows], local[None], skeleton.limits[rows])[0]
        skeleton.follow(pose)
    if hips is not None:
        pose[SHIFT] = transform_points(inverse(base), hips) - skeleton.positions[skeleton.index[ROOT]]
    followers = [follower.joint for follower in skeleton.followers if follower.leader in turns]
    scope = np.unique([*(row for row in rows if kind(skeleton.names[row])), *followers, len(skeleton)])
    if not isinstance(hosted := actor.clip, HostedPose) or not np.array_equal(hosted.scope, scope):
        actor.take_seat(None)
        actor.end_walk()
        actor.footing.stand(root_transform, np.zeros(3))
        hosted = HostedPose(actor, scope)
        hosted.set(root_transform, pose)
        actor.play(hosted)
        actor.cut()
    hosted.set(root_transform, pose)
    for arm in actor.arms.values():
        if arm.leads and arm.is_in and arm.motion is not None and arm.hand.joints[0] in turns and not actor.running:
            actor.arbiter.stop(arm.motion)
            arm.motion = None
    actor.intent = actor.intent if actor.is_moving else hosted.forecast
    actor.wake()
