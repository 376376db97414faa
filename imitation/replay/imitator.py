"""Having a character do what was demonstrated."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vhuman.motion.style import Style
from vhuman.motion.style_file import MANNER, read_style
from vhuman.scene.arguments import PathLike
from vhuman.scene.handles import Character
from vhuman.scene.inspection import cast_of, character_state, grasps_of, plans_of, world_of
from vhuman.scene.styles import current_style, set_style
from vhuman.scene.task import Task
from vhuman.scene.task_requests import queue_task
from vhuman.support.errors import InputError

from ..events import EventSequence, read_events
from .composer import Composer
from .episodes import episodes_of
from .generalisation import generalised
from .object_matcher import Match, match_objects
from .scheduler import bouts_of, room_in

Events = PathLike | Iterable[PathLike]  # one demonstration, or several of one task


@dataclass(frozen=True, eq=False)
class Imitation:
    task: Task
    matches: dict[str, Match]


def imitate(
    character: Character,
    events: Events,
    *,
    objects: Mapping[str, str] | None = None,
    style: PathLike | None = None,
    low_level: bool = True,
    pauses: bool = False,
) -> Task:
    """Queue the task that a file of grasp events shows. Raises `InputError` if it cannot be run in this scene.

    `objects` maps the demonstration's names to the scene's. The character keeps the `style` for its later tasks.
    """
    return queue(character, events, objects or {}, style, low_level, pauses).task


def apply_style(character: Character, style: PathLike | None) -> None:
    """Give a character a learned style, for all that it does from now on. None takes it away."""
    set_style(character, Style() if style is None else read_style(Path(style), grasps_of(character)))


def queue(
    character: Character,
    events: Events,
    objects: Mapping[str, str],
    style: PathLike | None,
    low_level: bool,
    pauses: bool,
) -> Imitation:
    files, grasps, state = files_of(events), grasps_of(character), character_state(character)
    takes, spot = [demonstration_in(file) for file in files], state.root_transform
    own = current_style(character) if style is None else read_style(Path(style), grasps)
    episodes = generalised([episodes_of(take, grasps, leave_open=bool(own.examples)) for take in takes])
    matches = match_objects(takes[0], episodes, world_of(character).things, spot, objects)
    things = {name: match.thing for name, match in matches.items()}
    styled = frozenset(name for name in MANNER if getattr(own, name) is not None)
    others = [other for other in cast_of(character) if other is not character]
    others.sort(key=lambda other: float(np.linalg.norm(other.position - character.position)))
    names = {name: thing.name for name, thing in things.items()}
    composer = Composer(plans_of(character), names, low_level, styled, pauses, spot, [other.name for other in others])
    plan = composer.compose(Path(files[0]).stem, bouts_of(episodes, room_in(things, spot, episodes)))
    task = queue_task(character, plan, {}, os.fspath(files[0]))
    set_style(character, own)
    return Imitation(task, matches)


def files_of(events: Events) -> list[PathLike]:
    if not (files := [events] if isinstance(events, str | os.PathLike) else list(events)):
        raise InputError("there is nothing to imitate. Give a file of events.")
    return files


def demonstration_in(events: PathLike) -> EventSequence:
    demonstration = read_events(events)
    if not demonstration.events:
        raise InputError("has no events. Record a demonstration in which something is grasped.", os.fspath(events))
    return demonstration
