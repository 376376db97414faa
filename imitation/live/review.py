"""A demonstration's labels, as the page lists them and as its user corrects them."""

from __future__ import annotations

from dataclasses import replace

from vhuman.body.hanim import SIDE_WORDS
from vhuman.grasping.database import GraspDatabase
from vhuman.support.errors import InputError, unknown
from vhuman.viewing.web.messages import Message, numbers, text

from ..events import Action, Category, Event, EventSequence
from ..events.actions import KINDS, LETTING_GO, WHOLE

NOTHING = "nothing"
_CARRYING = [name for name in KINDS if name not in (*LETTING_GO, *WHOLE, "switch-hands", "draw")]


def labels_of(shown: EventSequence, grasps: GraspDatabase) -> list[Message]:
    """One for each grasp's type and for each action, with what it may be changed to."""
    labels, types = [], [own.name for own in grasps.of("schlesinger")]
    for number, event in enumerate(shown.events):
        facts = {"event": number, "object": event.object, "hand": SIDE_WORDS[event.side or "r"]}
        if event.type == "grasp" and event.categories:
            labels.append(facts | {"time": event.time, "label": event.categories[0].name, "choices": types})
        for k, action in enumerate(event.actions):
            own = {"action": k, "time": action.start, "label": action.type, "target": action.target}
            labels.append(facts | own | {"choices": _choices(action)})
    return labels


def relabelled(shown: EventSequence, message: Message, grasps: GraspDatabase) -> EventSequence:
    events, label = list(shown.events), text(message, "label")
    number = _index(message, "event", len(events))
    if "action" in message:
        events[number] = _with_action(events[number], _index(message, "action", len(events[number].actions)), label)
    else:
        found = grasps.find(label)
        events[number] = replace(events[number], categories=(Category(found.taxonomy, found.category, 1.0),))
    return replace(shown, events=tuple(events))


def _choices(action: Action) -> list[str]:
    others = [name for name in _CARRYING if action.path and (action.target or not KINDS[name].needs_target)]
    return list(dict.fromkeys([action.type, *others, NOTHING]))


def _with_action(event: Event, k: int, label: str) -> Event:
    action = event.actions[k]
    if label not in _choices(action):
        raise InputError(unknown("action", label, _choices(action)))
    if label == NOTHING:
        return replace(event, actions=(*event.actions[:k], *event.actions[k + 1 :]))
    facts = {name: value for name, value in action.facts.items() if name in KINDS[label].facts}
    return replace(
        event, actions=(*event.actions[:k], replace(action, type=label, facts=facts), *event.actions[k + 1 :])
    )


def _index(message: Message, name: str, count: int) -> int:
    if (number := float(numbers(message, name))) not in range(count):
        raise InputError(f"there is no {name} {number:g}. Count from 0, as the labels do.", message["type"])
    return int(number)
