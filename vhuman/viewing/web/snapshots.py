"""The scene at one tick. Taking it copies next to nothing; the server's thread turns it into a message."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...actor.actor import Actor
from ...actor.events import HAND_NAMES
from ...grasping.hold_test import Contacts
from ...world.objects import Thing
from .messages import Message, encoded
from .models import Model


class Hold(NamedTuple):
    side: str
    object: str
    contacts: Contacts


class Bearing(NamedTuple):
    """A character's state."""

    actor: Actor
    base: np.ndarray
    pose: np.ndarray
    touching: tuple[int, ...]  # sensors, over both hands
    holds: tuple[Hold, ...]

    @classmethod
    def of(cls, actor: Actor) -> Bearing:
        touching, holds, first = [], [], 0
        for arm in actor.arms.values():
            touching += [first + sensor for sensor, _ in arm.touching]
            holds += [Hold(arm.side, arm.grip.thing.name, arm.grip.contacts)] if arm.grip else []
            first += len(arm.hand.sensors.names)
        return cls(actor, actor.base.copy(), actor.pose, tuple(touching), tuple(holds))

    def transforms(self) -> np.ndarray:
        return np.concatenate([self.actor.skeleton.frames(self.pose, self.base), self.base[None]])


@dataclass(frozen=True, eq=False)
class Snapshot:
    tick: int
    time: float
    characters: Mapping[Model, Bearing]
    others: Mapping[Model, np.ndarray]  # transforms, which are replaced and never changed

    @classmethod
    def of(cls, tick: int, time: float, cast: Mapping[Actor | Thing, Model], guests: Iterable[Model]) -> Snapshot:
        characters, others = {}, {model: model.transforms for model in guests if model.transforms is not None}
        for subject, model in cast.items():
            if isinstance(subject, Thing):
                others[model] = subject.transform
            else:
                characters[model] = Bearing.of(subject)
        return cls(tick, time, characters, others)

    @cached_property
    def text(self) -> str:
        return self.as_message({"type": "poses"})

    def as_message(self, head: Message) -> str:
        poses = {model: model.text(state, state.transforms) for model, state in self.characters.items()}
        poses |= {model: model.text(at, at.reshape(-1, 4, 4).view) for model, at in self.others.items()}
        touching = {model.name: sorted(set(state.touching)) for model, state in self.characters.items()}
        holds = [
            {"character": model.name, "hand": HAND_NAMES[side], "object": name, "contacts": contacts.points}
            for model, state in self.characters.items()
            for side, name, contacts in state.holds
        ]
        rest = encoded(head | {"tick": self.tick, "time": round(self.time, 5), "touching": touching, "holds": holds})
        return f'{rest[:-1]},"poses":{{{",".join(f"{json.dumps(m.name)}:{text}" for m, text in poses.items())}}}}}'
