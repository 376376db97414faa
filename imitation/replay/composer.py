"""Selecting a plan for each event, and joining the calls into one plan whose variables are the objects."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from vhuman.behaviors.behavior import Behavior
from vhuman.behaviors.catalogue import find_behavior
from vhuman.behaviors.hand.release import Release
from vhuman.behaviors.hand.rest import Rest
from vhuman.behaviors.parameters import BOTH, LONGEST
from vhuman.behaviors.transport.lift import Lift
from vhuman.behaviors.wait import Wait
from vhuman.body.hanim import HAND_NAMES
from vhuman.geometry.transforms import transform_points
from vhuman.plans.database import PlanDatabase
from vhuman.plans.plan import Call, Do, Group, Plan
from vhuman.plans.variables import variables_of
from vhuman.support.errors import log
from vhuman.support.xml import Value, key

from ..events import Action, Event
from ..events.actions import KINDS, LETTING_GO, WHOLE, WITH_TOOLS
from ..events.writer import spelled
from .episodes import Episode
from .features import Parameters, hints_of, manner_of, placing_of, stance_of
from .scheduler import Movement, phases_of

PLANS = {"grasp": "grasp-object", "release": "put-down"}  # the one that is selected for each type of event
_FIRMLY = {"prefer-hand": "hand", "prefer-type": "grasptype", "prefer-port": "port"}  # for a plan that takes no hints
_PAUSE = 1.5  # seconds for which a hand waits for its next reach without going to rest
_LEADS = {"grasp": 0.7, "action": 1.2, "release": 0.0}  # seconds before each kind of movement that are no pause
_BRIEF = 0.3  # seconds; a shorter pause is not kept

Step = Do | Call | Group


@dataclass(eq=False)
class Composer:
    plans: PlanDatabase
    objects: Mapping[str, str]  # for each of the demonstration's names, the default of its variable
    low_level: bool = True
    styled: frozenset[str] = frozenset()  # what the character has of manner from its style, and not from the events
    keeps_pauses: bool = False
    stance: np.ndarray | None = None  # where the character stands, if that is known
    partners: Sequence[str] = ()  # the others in its scene, the nearest first
    _until: float = np.inf  # when the last movement ended, in the demonstration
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
        steps = self._pause(Movement(episode, True))
        if episode.does(WHOLE):
            self._until = episode.actions[-1].end
            whole = [self._act(episode, action, {}) for action in episode.actions]
            return [*steps, *whole, *([_do(Rest, episode.grasp, {})] if episode.does(["press"]) else [])]
        steps += self._grasp(episode, {"hand": BOTH} if episode.with_both else {})
        for action in episode.actions:
            steps += [*self._pause(Movement(episode, False, action)), self._act(episode, action, {})]
        if (release := episode.release) is None:
            return [*steps, *([_do(Lift, episode.grasp, {})] if episode.is_lifted and not episode.actions else [])]
        steps += self._pause(Movement(episode, False))
        goes_on = [e for e in following if e.side == episode.side and e.reach[0] - release.time < _PAUSE]
        rest = [] if len(following) == len(goes_on) == 1 else [_do(Rest, release, {})]
        return [*steps, *self._release(episode, release, {}), *rest]

    def _together(self, bout: list[Episode]) -> list[Step]:
        phases, steps = phases_of(bout), list[Step]()
        for k, phase in enumerate(phases):
            later = [move for moves in phases[k + 1 :] for move in moves]
            steps += self._pause(min(phase, key=lambda move: move.span[0]))
            self._until = phase[-1].span[1]
            done = [
                m for m in phase if not (m.grasps or m.action) and all(o.episode.side != m.episode.side for o in later)
            ]
            branches = [self._move(move, later, rests=done == [move]) for move in phase]
            in_turn = [branch[0] if len(branch) == 1 else Group(False, tuple(branch)) for branch in branches]
            steps += branches[0] if len(phase) == 1 else [Group(True, tuple(in_turn))]
            if len(done) == 2:
                steps.append(_do(Rest, bout[-1].grasp, {"both": "true"}))
        return steps

    def _move(self, move: Movement, later: list[Movement], rests: bool) -> list[Step]:
        episode = move.episode
        hand = {"hand": HAND_NAMES[episode.side_at(move.span[1])]}
        if move.action is not None:
            return [self._act(episode, move.action, hand)]
        if not move.grasps and (release := episode.release) is not None:
            return [*self._release(episode, release, hand), *([_do(Rest, release, hand)] if rests else [])]
        # An object that was on its way while the other hand put something down is out of that hand's way.
        start, end = episode.carry
        held_up = any(not other.grasps and start < other.span[1] < end and move.depends_on(other) for other in later)
        lifts = held_up and episode.placement is not None and len(episode.names) > 1
        return [*self._grasp(episode, hand), *([_do(Lift, episode.grasp, hand)] if lifts else [])]

    def _pause(self, move: Movement) -> list[Step]:
        """For the time before a movement that the character's own way to it does not take."""
        lead = _LEADS["action" if move.action else "grasp" if move.grasps else "release"]
        idle, self._until = move.span[0] - self._until - lead, move.span[1]
        seconds = {"duration": spelled(min(idle, LONGEST), 1)} if self.keeps_pauses and idle > _BRIEF else None
        return [] if seconds is None else [_do(Wait, move.episode.grasp, seconds)]

    def _act(self, episode: Episode, action: Action, hand: Parameters) -> Do:
        kind, given = KINDS[action.type], {"object": self._refer(episode.object), **hand}
        given |= {name: _literal(text) for name, text in action.facts.items() if name != "tempo" or self._keeps(name)}
        if action.type == "hand-over":
            known = action.target in self.partners or not self.partners
            given["to"] = _literal(str(action.target) if known else self.partners[0])
        elif kind.target is not None and action.target is not None:
            given[kind.target] = "floor" if action.target == "floor" else self._refer(action.target)
        if action.type == "throw" and "position" in action.facts:
            spot = Value("position", action.facts["position"], action.where).numbers(3)
            given["position"] = spelled(
                transform_points(stance_of(episode.grasp) if self.stance is None else self.stance, spot), 2
            )
        if action.type == "retrace" and (path := action.path) is not None:
            facts = {"duration": action.end - action.start, "point": path.point, "size": path.size, "path": path.poses}
            given |= {name: spelled(value, 4) for name, value in facts.items() if value is not None}
        arguments = {name: Value(name, text, action.where) for name, text in given.items()}
        return Do(find_behavior(Value("type", kind.behavior, action.where)), None, arguments, action.where)

    def _keeps(self, manner: str) -> bool:
        return self.low_level and manner not in self.styled

    def _grasp(self, episode: Episode, hand: Parameters) -> list[Step]:
        event, liked = episode.grasp, {} if hand or not episode.side else {"prefer-hand": HAND_NAMES[episode.side]}
        if episode.with_both or episode.does(WITH_TOOLS):
            return [self._call(event, {"object": self._refer(episode.object), **hand, **liked})]
        if episode.type is not None:
            liked["prefer-type"] = _literal(episode.type.name)
        if episode.port is not None:
            liked["prefer-port"] = _literal(episode.port)
        hints = hints_of(event) if self.low_level else {}
        return [self._call(event, {"object": self._refer(episode.object), **hand, **liked, **hints})]

    def _release(self, episode: Episode, release: Event, hand: Parameters) -> list[Step]:
        if episode.does(LETTING_GO):
            return []
        if (placement := episode.placement) is None:
            return [_do(Release, release, hand)]
        given = dict(hand)
        if placement.into and placement.onto is not None:
            return [self._call(release, given | {"into": self._refer(placement.onto)})]
        if placement.onto is not None:
            given["onto"] = "floor" if placement.onto == "floor" else self._refer(placement.onto)
        facts = placing_of(placement)
        if placement.beside in self._variables:
            given["beside"] = self._refer(placement.beside)
        else:
            facts = {name: text for name, text in facts.items() if name not in ("direction", "gap")}
        goes_back = placement.onto is None and placement.beside is None and not episode.actions
        return [*([_do(Lift, release, hand)] if goes_back else []), self._call(release, given | facts)]

    def _call(self, event: Event, given: Parameters) -> Call:
        """A user's own plan of that name may take fewer parameters than the shipped one."""
        plan, takes = PLANS[event.type], self._takes(PLANS[event.type])
        manner = {name: value for name, value in manner_of(event).items() if self._keeps(name)}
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
