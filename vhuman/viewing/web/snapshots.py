"""The scene at one tick. Taking it copies next to nothing; the server's thread turns it into a message."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ...scene.handles import Character, SceneObject
from ...scene.inspection import CharacterState, character_state, thing_of
from .messages import Message, encoded
from .models import StageModel, joint_frames


@dataclass(frozen=True, eq=False)
class StageSnapshot:
    tick: int
    time: float
    characters: Mapping[StageModel, CharacterState]
    others: Mapping[StageModel, np.ndarray]  # transforms, which are replaced and never changed

    @classmethod
    def of(
        cls, tick: int, time: float, models: Mapping[Character | SceneObject, StageModel], guests: Iterable[StageModel]
    ) -> StageSnapshot:
        characters, others = {}, {model: model.transforms for model in guests if model.transforms is not None}
        for subject, model in models.items():
            if isinstance(subject, SceneObject):
                others[model] = thing_of(subject).transform
            else:
                characters[model] = character_state(subject)
        return cls(tick, time, characters, others)

    @cached_property
    def text(self) -> str:
        return self.as_message({"type": "poses"})

    def as_message(self, head: Message) -> str:
        poses = {model: model.text(state, partial(frames_of, state)) for model, state in self.characters.items()}
        poses |= {model: model.text(at, at.reshape(-1, 4, 4).view) for model, at in self.others.items()}
        touching = {model.name: sorted(set(state.touching)) for model, state in self.characters.items()}
        holds = [
            {"character": model.name, "hand": hand, "object": name, "contacts": contacts.points}
            for model, state in self.characters.items()
            for _, hand, name, contacts in state.holds
        ]
        rest = encoded(head | {"tick": self.tick, "time": round(self.time, 5), "touching": touching, "holds": holds})
        return f'{rest[:-1]},"poses":{{{",".join(f"{json.dumps(m.name)}:{text}" for m, text in poses.items())}}}}}'


def frames_of(state: CharacterState) -> np.ndarray:
    return joint_frames(state.anatomy.figure, state.pose, state.base)
