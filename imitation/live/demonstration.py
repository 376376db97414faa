"""One demonstration on the stage, from the first sight of a hand to its files."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vhuman.body.hanim import SIDES
from vhuman.scene.scene import Scene
from vhuman.viewing.web.models import figure_glb

from ..analysis.outputs import analyze
from ..devices.device import Sample
from ..recording.demonstration import HAND_LENGTH, HandState, Moment
from ..recording.live_hand import sized_hand
from ..recording.recorder import Recorder
from ..recording.storage import DemonstrationWriter

_LENGTHS = (0.14, 0.24)  # of a hand, in metres


class AnalysedDemonstration(NamedTuple):
    recording: bytes
    events: bytes
    grasps: int


class LiveDemonstration:
    def __init__(self, scene: Scene, stance: np.ndarray, first: Sample, source: str) -> None:
        """This takes a while. The scene must not step meanwhile."""
        length = round(float(np.clip(first.hand_length or HAND_LENGTH, *_LENGTHS)), 2)
        self._recorder, self._stance = Recorder(scene, length, source), stance
        self._recorder.warm_up()
        self.figures = {side: sized_hand(side, length)[0] for side in SIDES}
        self.glbs = {side: figure_glb(figure) for side, figure in self.figures.items()}
        self.moments: list[Moment] = []
        self.carried: dict[str, None] = {}  # the objects, in order
        self._start: float | None = None

    @property
    def duration(self) -> float:
        return self.moments[-1].time if self.moments else 0.0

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

    def analysed(self) -> AnalysedDemonstration:
        setting = replace(self._recorder.setting, stance=self._stance)
        with tempfile.TemporaryDirectory(prefix="vhuman-") as folder:
            recording, events = Path(folder, "shown.jsonl"), Path(folder, "events.xml")
            with DemonstrationWriter(recording, setting) as writer:
                for moment in self.moments:
                    writer.write(moment)
            grasps = analyze(recording, events)
            return AnalysedDemonstration(recording.read_bytes(), events.read_bytes(), grasps)
