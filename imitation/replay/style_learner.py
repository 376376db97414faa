"""Learning a person's style from their demonstrations.

How each part is learned:

- Hand: a vote of the examples, weighted mainly by how far to the side their objects stood.
- Grasp type, port: a vote weighted by likeness of shape. An object unlike all of them is left to the search.
- `tempo`: times the character's natural speed, from 0.4 to 1.6.
- `opening`: metres by which the thumb and index finger open wider than they end up.
- `reach_arc`, `carry_arc`: the height of the wrist's path above the straight line, as a share of that line.
"""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from vhuman.geometry.transforms import inverse, transform_points
from vhuman.grasping.database import GraspDatabase
from vhuman.motion.style import Habit, Situation, Style
from vhuman.motion.style_file import write_style
from vhuman.scene.arguments import PathLike
from vhuman.support.errors import InputError

from ..events import Event, EventSequence, read_events
from .episodes import UNNAMED
from .features import manner_of, stance_of, type_of


def learn(events: PathLike | Iterable[PathLike], output: PathLike, *, grasps: Iterable[PathLike] = ()) -> Style:
    """Write the style that one or more files of grasp events show, as JSON."""
    files = [events] if isinstance(events, str | os.PathLike) else list(events)
    style = style_of(map(read_events, files), GraspDatabase(map(Path, grasps)))
    if not style.examples:
        where = ", ".join(os.fspath(file) for file in files)
        raise InputError("there is no grasp to learn from. Give events in which something is grasped.", where)
    write_style(style, Path(output))
    return style


def style_of(demonstrations: Iterable[EventSequence], grasps: GraspDatabase) -> Style:
    """Each grasp is an example. The manner is the median over all the movements."""
    examples, measures = [], defaultdict[str, list[float]](list)
    for demonstration in demonstrations:
        for event in demonstration.events:
            for name, value in manner_of(event).items():
                measures[name].append(value)
            if event.type == "grasp":
                kind = type_of(event, grasps)
                habit = Habit(event.side, None if kind is None else kind.name, event.port)
                examples.append((_situation(event, demonstration), habit))
    manner: dict[str, Any] = {name: median(values) for name, values in measures.items()}
    return Style(examples=tuple(examples), **manner)


def agreement(style: Style) -> dict[str, tuple[int, int]]:
    """For the hand, the type and the port: of how many examples that have one, the others predict it."""
    counts = {name: [0, 0] for name in Habit._fields}
    for k, (situation, habit) in enumerate(style.examples):
        guess = replace(style, examples=style.examples[:k] + style.examples[k + 1 :]).predict(situation)
        for name, shown, predicted in zip(Habit._fields, habit, guess, strict=True):
            if shown is not None:
                counts[name] = [counts[name][0] + (shown == predicted), counts[name][1] + 1]
    return {name: (right, count) for name, (right, count) in counts.items()}


def _situation(event: Event, demonstration: EventSequence) -> Situation:
    name = event.object or UNNAMED
    if (state := event.state) is not None:
        return Situation(
            name, state.size, state.form, transform_points(inverse(stance_of(event)), state.transform[:3, 3])[0]
        )
    listed = next((state for state in demonstration.objects if state.name == name), None)
    return Situation(name) if listed is None else Situation(name, listed.size, listed.form)
