"""Keeping each tick of a bake, and resampling the ticks to frames."""

from __future__ import annotations

from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

import numpy as np

from ..actor.actor import Actor, Simulation
from ..actor.arm import Arm
from ..actor.events import Collision
from ..formats.recording import CharacterTrack, Mark, ObjectTrack, Recording
from ..geometry.transforms import between
from ..support.disk_arrays import roomy, stretches
from ..world.affordances import known_markers
from ..world.objects import Thing
from .track_buffer import TrackBuffer

_LEAP = 0.5  # metres in a tick: the host has put it there, and no frame shows it on the way


class SceneRecorder:
    def __init__(self, simulation: Simulation, tick: float) -> None:
        self.collisions: list[tuple[float, Collision]] = []
        self._simulation, self._tick, self._ticks = simulation, tick, 0
        self._buffers: dict[Actor | Thing, TrackBuffer] = {}
        self._spool = SpooledTemporaryFile(1 << 22)  # noqa: SIM115 - `finish` closes it
        self._names: set[str] = set()
        self._held: dict[tuple[Actor, str], Thing] = {}
        self._marks: list[Mark] = []
        self.take([])

    def take(self, collisions: list[Collision]) -> None:
        time, actors = self._ticks * self._tick, self._simulation.actors.values()
        self.collisions += [(time, collision) for collision in collisions]
        awake = set(self._simulation.crowd.awake)
        for actor in actors:
            if not (buffer := self._buffer(actor)).is_at(self._ticks, pose := actor.shown_pose()) or actor in awake:
                buffer.add(np.concatenate([actor.base, pose, actor.blink, *map(_lit, actor.arms.values())], axis=None))
        for thing in self._simulation.world.things.values():
            if not (buffer := self._buffer(thing)).is_at(self._ticks, thing.transform):
                buffer.add(thing.transform.ravel())
        held = {(actor, arm.side): arm.grip.thing for actor in actors for arm in actor.arms.values() if arm.grip}
        for kind, these, those in (("release", self._held, held), ("grasp", held, self._held)):
            for (actor, side), thing in these.items():
                if those.get((actor, side)) is not thing:
                    self._marks.append(Mark(time, kind, self._buffer(actor).name, side, self._buffer(thing).name))
        self._held, self._ticks = held, self._ticks + 1

    @property
    def things(self) -> dict[str, Thing]:
        """By the names of their tracks."""
        return {buffer.name: subject for subject, buffer in self._buffers.items() if isinstance(subject, Thing)}

    def name_of(self, actor: Actor) -> str | None:
        """Of its track; None if it came and went between two ticks."""
        return self._buffers[actor].name if actor in self._buffers else None

    def finish(self, fps: float) -> Recording:
        """The last frame is at the last tick or just after it, so that nothing is cut off."""
        count = int(np.ceil((self._ticks - 1) * self._tick * fps - 1e-6)) + 1
        place = np.minimum(np.arange(count) / fps / self._tick + 1e-9, self._ticks - 1)
        with self._spool:
            characters = [_character(s, buffer, place) for s, buffer in self._buffers.items() if isinstance(s, Actor)]
            objects = [_object(s, buffer, place) for s, buffer in self._buffers.items() if isinstance(s, Thing)]
        return Recording(fps, count, tuple(characters), tuple(objects), tuple(self._marks))

    def _buffer(self, subject: Actor | Thing) -> TrackBuffer:
        """One that has the name of an earlier one gets a number."""
        if subject not in self._buffers:
            name, number = subject.name, 1
            while name in self._names:
                name = f"{subject.name} ({(number := number + 1)})"
            self._names.add(name)
            self._buffers[subject] = TrackBuffer(name, self._ticks, self._spool)
        return self._buffers[subject]


def _sampled(
    buffer: TrackBuffer, moments: np.ndarray, places: np.ndarray
) -> Iterator[tuple[slice, np.ndarray, np.ndarray, np.ndarray]]:
    """Fills in the `places` at those moments, in ticks. For each stretch, gives the rest of the rows on either side."""
    ticks, rows = buffer.whole()
    for part in stretches(len(moments)):
        before, share = np.divmod(moments[part], 1)
        early, late = (rows[np.maximum(np.searchsorted(ticks, at, "right") - 1, 0)] for at in (before, before + 1))
        start, end = early[:, :16].reshape(-1, 4, 4), late[:, :16].reshape(-1, 4, 4)
        leaps = np.linalg.norm(end[:, :3, 3] - start[:, :3, 3], axis=1) > _LEAP
        places[part] = between(start, end, share * ~leaps)
        yield part, early[:, 16:], late[:, 16:], share


def _object(thing: Thing, buffer: TrackBuffer, moments: np.ndarray) -> ObjectTrack:
    for _ in _sampled(buffer, moments, places := roomy((len(moments), 4, 4))):
        pass
    return ObjectTrack(
        buffer.name,
        thing.shape.surfaces,
        thing.ports or known_markers(thing),
        places,
        buffer.present(moments.astype(int)),
    )


def _character(actor: Actor, buffer: TrackBuffer, moments: np.ndarray) -> CharacterTrack:
    sensors, count, shape = tuple(arm.hand.sensors for arm in actor.arms.values()), len(moments), actor.pose.shape
    places, poses, blinks = roomy((count, 4, 4)), roomy((count, *shape)), roomy((count,))
    touching = roomy((count, sum(len(hand.names) for hand in sensors)), bool)
    for part, early, late, share in _sampled(buffer, moments, places):
        start, end = (rows[:, : actor.pose.size].reshape(-1, *shape) for rows in (early, late))
        smooth = (
            np.abs(end - start).max(2, keepdims=True) < 1.0
        )  # else a clip has gone to other angles for the same turn
        poses[part], touching[part] = (
            start + share[:, None, None] * (end - start) * smooth,
            early[:, actor.pose.size + 1 :],
        )
        blinks[part] = early[:, actor.pose.size]
    present = buffer.present(moments.astype(int))
    return CharacterTrack(buffer.name, actor.anatomy.figure, places, poses, sensors, touching, present, blinks)


def _lit(arm: Arm) -> np.ndarray:
    lit = np.zeros(len(arm.hand.sensors.names), bool)
    lit[[sensor for sensor, _ in arm.touching]] = True
    return lit
