"""One demonstration on the stage, from the first sight of a hand to its files."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vhuman.body.hanim import SIDES
from vhuman.scene.handles import Character
from vhuman.scene.inspection import character_state
from vhuman.scene.scene import Scene
from vhuman.viewing.web.models import figure_glb

from ..analysis import analyse
from ..devices.device import Sample
from ..events import EventSequence, events_xml
from ..recording.demonstration import HAND_LENGTH, Demonstration, HandState, Moment
from ..recording.live_hand import sized_hand
from ..recording.recorder import Recorder
from ..recording.storage import DemonstrationWriter

_LENGTHS = (0.14, 0.24)  # of a hand, in metres


class AnalysedDemonstration(NamedTuple):
    recording: bytes
    shown: EventSequence
    trim: tuple[float, float]  # the seconds between which it is kept

    @property
    def events(self) -> bytes:
        return events_xml(self.shown)

    @property
    def grasps(self) -> int:
        return sum(event.type in ("grasp", "press") for event in self.shown.events)


class LiveDemonstration:
    def __init__(self, scene: Scene, body: Character, first: Sample, source: str) -> None:
        """This takes a while. The scene must not step meanwhile."""
        length = round(float(np.clip(first.hand_length or HAND_LENGTH, *_LENGTHS)), 2)
        self._recorder, self._stance = Recorder(scene, length, source, body), character_state(body).base
        self._recorder.warm_up()
        self.figures = {side: sized_hand(side, length)[0] for side in SIDES}
        self.glbs = {side: figure_glb(figure) for side, figure in self.figures.items()}
        self.moments: list[Moment] = []
        self.carried: dict[str, None] = {}  # the objects, in order
        self._start: float | None = None

    @property
    def duration(self) -> float:
        return self.moments[-1].time if self.moments else 0.0

    @property
    def has_touched(self) -> bool:
        return any(hand.contacts for moment in self.moments for hand in moment.hands.values())

    def step(self, time: float, samples: Sequence[Sample]) -> dict[str, np.ndarray]:
        """Returns the frames of each hand that is in sight: its joints', and last the world's."""
        self._start = time if self._start is None else self._start
        user = {
            sample.part: HandState(sample.posture, self._stance @ sample.frame)
            for sample in samples
            if sample.posture is not None and sample.frame is not None
        }
        self.moments.append(moment := self._recorder.step(time - self._start, user))
        self.carried |= dict.fromkeys(hand.carried for hand in moment.hands.values() if hand.carried)
        return {
            side: np.concatenate([self._recorder.hands[side].hand.frames(hand.posture, hand.wrist), np.eye(4)[None]])
            for side, hand in moment.hands.items()
        }

    def analysed(self, start: float = 0.0, end: float = np.inf) -> AnalysedDemonstration:
        """Between those seconds."""
        moments, places = [own for own in self.moments if start <= own.time <= end], dict[str, np.ndarray]()
        for moment in (own for own in self.moments if own.time < start):
            places |= moment.moved
        props = tuple(
            replace(own, transform=places.get(own.name, own.transform)) for own in self._recorder.setting.objects
        )
        setting = replace(self._recorder.setting, objects=props)
        with tempfile.TemporaryDirectory(prefix="vhuman-") as folder:
            with DemonstrationWriter(recording := Path(folder, "shown.jsonl"), setting) as writer:
                for moment in moments:
                    writer.write(moment)
            shown = analyse(Demonstration(setting, lambda: iter(moments)))
            return AnalysedDemonstration(
                recording.read_bytes(), shown, (start, round(min(end, self.duration + 0.05), 1))
            )
