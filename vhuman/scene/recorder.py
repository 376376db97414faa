"""Keeping each tick of a bake, and resampling the ticks to frames."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..behaviors.actor import Actor, Stage
from ..behaviors.arm import Arm
from ..behaviors.events import Collision
from ..formats.recording import CharacterTrack, Mark, ObjectTrack, Recording
from ..geometry.transforms import between
from ..world.objects import Thing

_LEAP = 0.5  # metres in a tick: the host has put it there, and no frame shows it on the way


@dataclass
class _Reel:
    """Of one actor or thing, from the tick at which it came until it went."""

    name: str
    first: int
    ticks: list[tuple[np.ndarray, ...]] = field(default_factory=list)

    def at(self, ticks: np.ndarray) -> list[np.ndarray]:
        """Before and after, it is as it was first and last."""
        rows = [self.ticks[k] for k in np.clip(ticks - self.first, 0, len(self.ticks) - 1)]
        return [np.array(column) for column in zip(*rows, strict=True)]

    def present(self, ticks: np.ndarray) -> np.ndarray | None:
        there = (ticks >= self.first) & (ticks < self.first + len(self.ticks))
        return None if there.all() else there


class Recorder:
    def __init__(self, stage: Stage, tick: float) -> None:
        self.collisions: list[tuple[float, Collision]] = []
        self._stage, self._tick, self._ticks = stage, tick, 0
        self._reels: dict[Actor | Thing, _Reel] = {}
        self._names: set[str] = set()
        self._held: dict[Arm, Thing] = {}
        self._marks: list[Mark] = []
        self.take([])

    def take(self, collisions: list[Collision]) -> None:
        time, actors = self._ticks * self._tick, self._stage.actors.values()
        self.collisions += [(time, collision) for collision in collisions]
        for actor in actors:
            lit = np.concatenate([_lit(arm) for arm in actor.arms.values()])
            self._reel(actor).ticks.append((actor.base.copy(), actor.pose, lit))
        for thing in self._stage.world.things.values():
            self._reel(thing).ticks.append((thing.transform,))
        held = {arm: arm.grip.thing for actor in actors for arm in actor.arms.values() if arm.grip}
        for kind, these, those in (("release", self._held, held), ("grasp", held, self._held)):
            for arm, thing in these.items():
                if those.get(arm) is not thing:
                    self._marks.append(Mark(time, kind, self._reel(arm.actor).name, arm.side, self._reel(thing).name))
        self._held, self._ticks = held, self._ticks + 1

    def finish(self, fps: float) -> Recording:
        """The last frame is at the last tick or just after it, so that nothing is cut off."""
        count = int(np.ceil((self._ticks - 1) * self._tick * fps - 1e-6)) + 1
        place = np.minimum(np.arange(count) / fps / self._tick + 1e-9, self._ticks - 1)
        before = place.astype(int)
        after, share = np.minimum(before + 1, self._ticks - 1), place - before
        characters, objects = [], []
        for subject, reel in self._reels.items():
            early, late, present = reel.at(before), reel.at(after), reel.present(before)
            leaps = np.linalg.norm(late[0][:, :3, 3] - early[0][:, :3, 3], axis=1) > _LEAP
            places = between(early[0], late[0], share * ~leaps)
            if isinstance(subject, Thing):
                objects.append(ObjectTrack(reel.name, subject.shape.surfaces, subject.ports, places, present))
                continue
            step, sensors = late[1] - early[1], tuple(arm.hand.sensors for arm in subject.arms.values())
            smooth = np.abs(step).max(2, keepdims=True) < 1.0  # else a clip has gone to other angles for the same turn
            poses, figure = early[1] + share[:, None, None] * step * smooth, subject.anatomy.figure
            characters.append(CharacterTrack(reel.name, figure, places, poses, sensors, early[2], present))
        return Recording(fps, count, tuple(characters), tuple(objects), tuple(self._marks))

    def _reel(self, subject: Actor | Thing) -> _Reel:
        """One that has the name of an earlier one gets a number."""
        if subject not in self._reels:
            name, number = subject.name, 1
            while name in self._names:
                name = f"{subject.name} ({(number := number + 1)})"
            self._names.add(name)
            self._reels[subject] = _Reel(name, self._ticks)
        return self._reels[subject]


def _lit(arm: Arm) -> np.ndarray:
    lit = np.zeros(len(arm.hand.sensors.names), bool)
    lit[[sensor for sensor, _ in arm.touching]] = True
    return lit
