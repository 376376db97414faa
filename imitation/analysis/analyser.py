"""From a recording to its grasp events, in one pass and in bounded memory."""

from __future__ import annotations

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

import numpy as np

from vhuman.body.hanim import SIDES
from vhuman.geometry.transforms import transform_points
from vhuman.world.objects import Thing

from .. import events
from ..events import Action, Event, ObjectState, placement_of, state_of
from ..events.writer import spelled
from ..recording.demonstration import Demonstration, HandState, Moment
from .action_recogniser import actions_in, with_its_ending
from .carries import CarryLog
from .classifier import Classifier
from .event_features import grasp_event, release_event, support_of
from .hold_detector import ByContact, ByPosture
from .manner import carry_of
from .presses import PressDetector
from .samples import HandSample, closure_of
from .segmenter import MEMORY, Grasped, Released, Segmenter
from .timeline import Timeline

_RESTING = 0.3  # seconds for which a released object must lie still
_FALLING = 3.0  # and the longest that it is waited for
_STIR = 5e-4  # the least change in a transform that is a movement
_RAISED, _OPENED = 0.04, 0.05  # metres, and a share of a door's range
_DELAY = MEMORY + _FALLING  # by then, every earlier event is known


@dataclass
class _Landing:
    release: Event
    thing: Thing
    taken_from: np.ndarray
    transform: np.ndarray  # where it was last seen to move to
    stirred: float  # and when
    flight: list[tuple[float, np.ndarray]]


class Analysis:
    """Iterate over it, once, for the events in order of time. `timeline` fills as that goes.

    Grasps are found by their contacts if the recording has objects and a tracked wrist, and else by posture alone.
    """

    def __init__(
        self, recording: Demonstration, classifier: Classifier | None = None, by_posture: bool = False
    ) -> None:
        self._recording, self._setting, self._classifier = recording, recording.setting, classifier or Classifier()
        props = self._setting.objects
        self._things = {p.name: Thing(p.name, p.shape, p.transform, p.mass, p.fixed) for p in props}
        self.objects: tuple[ObjectState, ...] = tuple(map(state_of, self._things.values()))
        tracked = (hand.wrist is not None for moment in recording for hand in moment.hands.values())
        self.by_posture = by_posture or not props or not any(tracked)
        self.timeline = Timeline()
        self._hands = {side: Segmenter(ByPosture() if self.by_posture else ByContact(self._things)) for side in SIDES}
        self._presses = {side: PressDetector(side, self._things) for side in SIDES}
        self._grasps: dict[str, Event] = {}  # each hand's, while it lasts
        self._taken: dict[str, tuple[float, np.ndarray]] = {}  # when and where each held object was first grasped
        self._logs: dict[str, CarryLog] = {}
        self._openings: dict[str, tuple[float, float]] = {}  # of each handle that is held: at first, and now
        self._landings: list[_Landing] = []
        self._ready: list[Event] = []

    def __iter__(self) -> Iterator[Event]:
        for moment in self._recording:
            self._see(moment)
            while self._ready and self._ready[0].time < moment.time - _DELAY:
                yield self._ready.pop(0)
        for side, hand in self._hands.items():
            self._note(side, hand.finish())
            self._add(self._presses[side].finish())
        for landing in self._landings:
            self._land(landing)
        for side, grasp in self._grasps.items():
            self._hold_on(side, grasp)
        yield from self._ready

    def _see(self, moment: Moment) -> None:
        for name, transform in moment.moved.items():
            self._things[name].transform = transform
        carriers = {state.carried: side for side, state in moment.hands.items()}
        for name, thing in self._things.items():
            if name in carriers or thing.holder in moment.hands:
                thing.holder = carriers.get(name)
        self._log(moment, carriers)
        for side, hand in self._hands.items():
            if (state := moment.hands.get(side)) is None or (state.wrist is None and not self.by_posture):
                self._note(side, hand.miss(moment.time))
            else:
                sample = self._sample(moment.time, state)
                self.timeline.add_sample(side, sample)
                self._note(side, hand.see(sample))
                self._add(None if self.by_posture else self._presses[side].see(sample, hand.holding is not None))
        self._landings = [landing for landing in self._landings if not self._has_landed(landing, moment.time)]

    def _log(self, moment: Moment, carried: Container[str | None]) -> None:
        for name, share in moment.openings.items():
            self._openings[name] = self._openings.get(name, (share,))[0], share
        for name, thing in self._things.items():
            if name in carried and name not in self._logs and not (thing.fixed or self.by_posture):
                self._logs[name] = CarryLog(thing, self._things.values())
        for log in self._logs.values():
            log.add(moment.time, [self._things[name] for name in moment.moved])

    def _sample(self, time: float, state: HandState) -> HandSample:
        names = {contact.object for contact in state.contacts} | ({state.carried} if state.carried else set())
        posture = state.posture if state.measured is None or not self.by_posture else state.measured
        return HandSample(time, state, closure_of(posture), {name: self._things[name].transform for name in names})

    def _note(self, side: str, changes: Iterator[Grasped | Released]) -> None:
        for change in changes:
            if isinstance(change, Grasped):
                event = grasp_event(side, change, self._setting, self._things, self._classifier)
                self._grasps[side] = event
                if (lay := change.held[0].touched.get(change.object)) is not None:
                    self._taken.setdefault(change.object, (event.time, lay))
                self.timeline.add_event(event)
                self._add(event)
                continue
            grasp = self._grasps.pop(side)
            event, thing = release_event(change, grasp, self._setting, self._things), self._things.get(change.object)
            self.timeline.add_event(event)
            if (
                thing is None
                or thing.name not in self._taken
                or any(own.object == thing.name for own in self._grasps.values())
                or self._is_held(thing)
            ):
                self._add(event)
                continue
            taken_from, actions = self._taken[thing.name][1], self._actions(thing, event.time)
            if actions:
                onward = [sample for sample in change.held if sample.time >= actions[-1].end]
                event = replace(event, actions=actions, manner=carry_of(onward))
            if thing.fixed:
                self._add(event)
            else:
                last = change.held[-1]
                flight = [(event.time, transform_points(last.touched[thing.name], thing.shape.centre))]
                self._landings.append(_Landing(event, thing, taken_from, thing.transform, event.time, flight))

    def _actions(self, thing: Thing, end: float) -> tuple[Action, ...]:
        """All since the thing was taken, which is then forgotten."""
        start, log = self._taken.pop(thing.name)[0], self._logs.pop(thing.name, None)
        first, last = self._openings.pop(thing.name, (0.0, 0.0))
        if abs(last - first) > _OPENED:
            return (
                Action("open", start, end, None, {"to": spelled(round(last) if abs(last - 0.5) > 0.45 else last, 2)}),
            )
        return tuple(actions_in(None if log is None else log.carry(start, end, self._setting)))

    def _hold_on(self, side: str, grasp: Event) -> None:
        """The recording is over, and the hand has not let go."""
        if (name := grasp.object) is not None and name in self._taken:
            thing, end = self._things[name], self.timeline.end
            is_raised = thing.transform[1, 3] > self._taken[name][1][1, 3] + _RAISED
            if (actions := self._actions(thing, end)) or is_raised:
                self._add(Event(end, "hold", side, (name,), state=state_of(thing), actions=actions))

    def _is_held(self, thing: Thing) -> bool:
        return any(hand.holding == thing.name for hand in self._hands.values())

    def _has_landed(self, landing: _Landing, time: float) -> bool:
        taken_again = self._is_held(landing.thing)
        landing.flight += [] if taken_again else [(time, landing.thing.centre)]
        if not taken_again and np.abs(landing.thing.transform - landing.transform).max() > _STIR:
            landing.transform, landing.stirred = landing.thing.transform, time
        if taken_again or time > min(landing.stirred + _RESTING, landing.release.time + _FALLING):
            self._land(landing)
            return True
        return False

    def _land(self, landing: _Landing) -> None:
        thing = replace(landing.thing, transform=landing.transform)
        others = [other for other in self._things.values() if other is not landing.thing and not self._is_held(other)]
        placement = placement_of(thing, landing.taken_from, support_of(thing, others), others, self._setting.stance)
        actions = with_its_ending(landing.release.actions, landing.flight, thing, others, self._setting)
        self._add(replace(landing.release, state=state_of(thing), placement=placement, actions=tuple(actions)))

    def _add(self, event: Event | None) -> None:
        if event is not None:
            self._ready = sorted([*self._ready, event], key=lambda event: event.time)


def analyse(recording: Demonstration, classifier: Classifier | None = None) -> events.EventSequence:
    """All of a recording's events, ready to be written or imitated."""
    analysis = Analysis(recording, classifier)
    return events.EventSequence(tuple(analysis), analysis.objects)
