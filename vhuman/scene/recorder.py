"""Keeping each tick of a bake, and resampling the ticks to frames."""

from __future__ import annotations

import numpy as np

from ..behaviors.actor import Actor, Stage
from ..behaviors.arm import Arm, holders_of
from ..behaviors.events import Collision
from ..formats.recording import CharacterTrack, Mark, ObjectTrack, Recording
from ..geometry.transforms import between
from ..world.objects import Thing


class Recorder:
    def __init__(self, stage: Stage, tick: float) -> None:
        self.collisions: list[tuple[float, Collision]] = []
        self._tick, self._ticks = tick, 0
        self._poses: dict[Actor, list[np.ndarray]] = {actor: [] for actor in stage.actors.values()}
        self._bases: dict[Actor, list[np.ndarray]] = {actor: [] for actor in self._poses}
        self._touching: dict[Actor, list[np.ndarray]] = {actor: [] for actor in self._poses}
        self._transforms: dict[Thing, list[np.ndarray]] = {thing: [] for thing in stage.world.things.values()}
        self._holders: dict[Thing, list[Arm]] = {thing: [] for thing in self._transforms}
        self._marks: list[Mark] = []
        self.take([])

    def take(self, collisions: list[Collision]) -> None:
        time = self._ticks * self._tick
        self.collisions += [(time, collision) for collision in collisions]
        for actor, poses in self._poses.items():
            poses.append(actor.pose)
            self._bases[actor].append(actor.base.copy())
            self._touching[actor].append(np.concatenate([_lit(arm) for arm in actor.arms.values()]))
        for thing, transforms in self._transforms.items():
            transforms.append(thing.transform)
            were, are = self._holders[thing], holders_of(thing)
            for kind, arms, others in (("release", were, are), ("grasp", are, were)):
                self._marks += [Mark(time, kind, a.actor.name, a.side, thing.name) for a in arms if a not in others]
            self._holders[thing] = are
        self._ticks += 1

    def finish(self, fps: float) -> Recording:
        """The last frame is at the last tick or just after it, so that nothing is cut off."""
        count = int(np.ceil((self._ticks - 1) * self._tick * fps - 1e-6)) + 1
        place = np.minimum(np.arange(count) / fps / self._tick + 1e-9, self._ticks - 1)
        before = place.astype(int)
        after, share = np.minimum(before + 1, self._ticks - 1), place - before
        characters = []
        for actor, kept in self._poses.items():
            poses, sensors = np.array(kept), tuple(arm.hand.sensors for arm in actor.arms.values())
            step = poses[after] - poses[before]
            smooth = np.abs(step).max(2, keepdims=True) < 1.0  # else a clip has gone to other angles for the same turn
            poses = poses[before] + share[:, None, None] * step * smooth
            bases, touching = np.array(self._bases[actor]), np.array(self._touching[actor])[before]
            placements = between(bases[before], bases[after], share)
            characters.append(CharacterTrack(actor.name, actor.anatomy.figure, placements, poses, sensors, touching))
        objects = []
        for thing, kept in self._transforms.items():
            transforms = np.array(kept)
            sampled = between(transforms[before], transforms[after], share)
            objects.append(ObjectTrack(thing.name, thing.shape.surfaces, thing.ports, sampled))
        return Recording(fps, count, tuple(characters), tuple(objects), tuple(self._marks))


def _lit(arm: Arm) -> np.ndarray:
    lit = np.zeros(len(arm.hand.sensors.names), bool)
    lit[[sensor for sensor, _ in arm.touching]] = True
    return lit
