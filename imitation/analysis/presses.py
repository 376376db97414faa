"""Recognising a press: a fingertip that is put on a small fixed thing, and taken off again."""

from __future__ import annotations

from collections.abc import Mapping

from vhuman.body.hand import FLEXION
from vhuman.world.objects import Thing

from ..events import Action, Event, state_of
from ..events.writer import spelled
from .samples import HandSample

_BUTTON = 0.15  # metres of radius
_POINTING = 0.7  # radians by which the ring finger is more curled than the index finger
_SHORTEST, _LAPSE = 0.08, 0.25  # seconds


class PressDetector:
    def __init__(self, side: str, things: Mapping[str, Thing]) -> None:
        self._side, self._things = side, things
        self._press: tuple[Thing, float, float] | None = None  # since when, and until when

    def see(self, sample: HandSample, is_holding: bool) -> Event | None:
        if is_holding:
            self._press = None
        elif (thing := self._pressed(sample)) is not None:
            self._press = thing, (self._press[1] if self._press else sample.time), sample.time
        elif self._press is not None and sample.time > self._press[2] + _LAPSE:
            return self.finish()
        return None

    def finish(self) -> Event | None:
        press, self._press = self._press, None
        if press is None or press[2] - press[1] < _SHORTEST:
            return None
        thing, start, end = press
        action = Action("press", start, end, None, {"duration": spelled(end - start, 2)})
        return Event(start, "press", self._side, (thing.name,), state=state_of(thing), actions=(action,))

    def _pressed(self, sample: HandSample) -> Thing | None:
        posture = sample.hand.posture if sample.hand.measured is None else sample.hand.measured
        curls = posture[range(15), FLEXION].reshape(5, 3).sum(1)
        tips = [
            self._things[own.object] for own in sample.hand.contacts if own.sensor.endswith(("index3", "index_tip"))
        ]
        buttons = [thing for thing in tips if thing.fixed and thing.shape.radius < _BUTTON]
        return (
            min(buttons, key=lambda thing: thing.shape.radius, default=None)
            if curls[3] > curls[1] + _POINTING
            else None
        )
