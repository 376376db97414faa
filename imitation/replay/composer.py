"""Selecting a plan for each event, and joining the calls into one plan whose variables are the objects."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from vhuman.behaviors.behavior import Behavior
from vhuman.behaviors.hand.release import Release
from vhuman.behaviors.hand.rest import Rest
from vhuman.behaviors.transport.lift import Lift
from vhuman.body.hanim import HAND_NAMES
from vhuman.plans.database import PlanDatabase
from vhuman.plans.plan import Call, Do, Group, Plan
from vhuman.plans.variables import variables_of
from vhuman.support.errors import log
from vhuman.support.xml import Value, key

from ..events import Event
from ..events.writer import spelled
from .episodes import Episode
from .features import Parameters, hints_of, manner_of, placing_of
from .scheduler import Movement, phases_of

PLANS = {"grasp": "grasp-object", "release": "put-down"}  # the one that is selected for each type of event
_FIRMLY = {"prefer-hand": "hand", "prefer-type": "grasptype", "prefer-port": "port"}  # for a plan that takes no hints
_PAUSE = 1.5  # seconds for which a hand waits for its next reach without going to rest

Step = Do | Call | Group


@dataclass(eq=False)
class Composer:
    plans: PlanDatabase
    objects: Mapping[str, str]  # for each of the demonstration's names, the default of its variable
    low_level: bool = True
    styled: frozenset[str] = frozenset()  # what the character has of manner from its style, and not from the events
    _variables: dict[str, str] = field(default_factory=dict)
    _warned: set[str] = field(default_factory=set)

    def compose(self, name: str, bouts: list[list[Episode]]) -> Plan:
        taken = {short for plan in PLANS.values() for short in self._takes(plan)}
        for own in self.objects:
            stem = re.sub(r"[\W_]+", "-", own.lower(), flags=re.ASCII).strip("-")
            stem = stem if stem[:1].isalpha() else f"object-{stem}".strip("-")
            names = (stem, *(f"{stem}-{k}" for k in range(2, len(taken) + 3)))
            self._variables[own] = next(variable for variable in names if key(variable) not in taken)
            taken.add(key(self._variables[own]))
        steps: list[Step] = []
        for bout, following in zip(bouts, [*bouts[1:], []], strict=True):
            steps += self._together(bout) if len(bout) > 1 else self._alone(bout[0], following)
        defaults = {key(variable): Value(variable, self.objects[own], "") for own, variable in self._variables.items()}
        return Plan(name, Group(False, tuple(steps)), defaults, {})

    def _alone(self, episode: Episode, following: list[Episode]) -> list[Step]:
        """The hand is a hint, and the steps after the grasp go on with whichever was taken."""
        steps = self._grasp(episode, {})
        if (release := episode.release) is None:
            return steps
        goes_on = [e for e in following if e.side == episode.side and e.reach[0] - release.time < _PAUSE]
        rest = [] if len(following) == len(goes_on) == 1 else [_do(Rest, release, {})]
        return [*steps, *self._release(episode, release, {}), *rest]

    def _together(self, bout: list[Episode]) -> list[Step]:
        phases, steps = phases_of(bout), list[Step]()
        for k, phase in enumerate(phases):
            later = [move for moves in phases[k + 1 :] for move in moves]
            done = [m for m in phase if not m.grasps and all(o.episode.side != m.episode.side for o in later)]
            branches = [self._move(move, later, rests=done == [move]) for move in phase]
            in_turn = [branch[0] if len(branch) == 1 else Group(False, tuple(branch)) for branch in branches]
            steps += branches[0] if len(phase) == 1 else [Group(True, tuple(in_turn))]
            if len(done) == 2:
                steps.append(_do(Rest, bout[-1].grasp, {"both": "true"}))
        return steps

    def _move(self, move: Movement, later: list[Movement], rests: bool) -> list[Step]:
        episode = move.episode
        hand = {"hand": HAND_NAMES[episode.side or "r"]}
        if not move.grasps and (release := episode.release) is not None:
            return [*self._release(episode, release, hand), *([_do(Rest, release, hand)] if rests else [])]
        # An object that was on its way while the other hand put something down is out of that hand's way.
        start, end = episode.carry
        held_up = any(not other.grasps and start < other.span[1] < end and move.depends_on(other) for other in later)
        lifts = held_up and episode.placement is not None and len(episode.names) > 1
        return [*self._grasp(episode, hand), *([_do(Lift, episode.grasp, hand)] if lifts else [])]

    def _grasp(self, episode: Episode, hand: Parameters) -> list[Step]:
        event, liked = episode.grasp, {} if hand or not episode.side else {"prefer-hand": HAND_NAMES[episode.side]}
        if episode.type is not None:
            liked["prefer-type"] = _literal(episode.type.name)
        if episode.port is not None:
            liked["prefer-port"] = _literal(episode.port)
        hints = hints_of(event) if self.low_level else {}
        return [self._call(event, {"object": self._refer(episode.object), **hand, **liked, **hints})]

    def _release(self, episode: Episode, release: Event, hand: Parameters) -> list[Step]:
        if (placement := episode.placement) is None:
            return [_do(Release, release, hand)]
        given = dict(hand)
        if placement.onto is not None:
            given["onto"] = "floor" if placement.onto == "floor" else self._refer(placement.onto)
        facts = placing_of(placement)
        if placement.beside in self._variables:
            given["beside"] = self._refer(placement.beside)
        else:
            facts = {name: text for name, text in facts.items() if name not in ("direction", "gap")}
        goes_back = placement.onto is None and placement.beside is None
        return [*([_do(Lift, release, hand)] if goes_back else []), self._call(release, given | facts)]

    def _call(self, event: Event, given: Parameters) -> Call:
        """A user's own plan of that name may take fewer parameters than the shipped one."""
        plan, takes = PLANS[event.type], self._takes(PLANS[event.type])
        manner = {name: value for name, value in manner_of(event).items() if self.low_level and name not in self.styled}
        given = given | {
            name.rpartition("_")[2]: spelled(value, 3 if name == "opening" else 2) for name, value in manner.items()
        }
        given = {name if key(name) in takes else _FIRMLY.get(name, name): text for name, text in given.items()}
        if (lacking := [name for name in given if key(name) not in takes]) and plan not in self._warned:
            self._warned.add(plan)
            log.warning(f"{event.where}: your plan {plan} does not take {', '.join(lacking)}, so that is not imitated.")
        arguments = {key(name): Value(name, text, event.where) for name, text in given.items() if key(name) in takes}
        return Call(Value("plan", plan, event.where), arguments)

    def _takes(self, plan: str) -> dict[str, str]:
        return variables_of(self.plans.find(Value("plan", plan, "")), self.plans)

    def _refer(self, name: str) -> str:
        return f"${self._variables[name].upper()}"


def _do(behavior: type[Behavior], event: Event, given: Parameters) -> Do:
    return Do(behavior, None, {name: Value(name, text, event.where) for name, text in given.items()}, event.where)


def _literal(text: str) -> str:
    return text.replace("$", "$$")
