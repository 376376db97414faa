"""Which object of a scene stands for which of a demonstration."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from vhuman.geometry.shape_similarity import form_of, unlikeness
from vhuman.geometry.transforms import inverse, transform_points
from vhuman.support.errors import InputError, log, unknown
from vhuman.support.xml import key
from vhuman.world.objects import Thing

from ..events import EventSequence, ObjectState, state_of
from .episodes import Episode
from .features import stance_of

_UNLIKE = 0.9  # of `unlikeness`; beyond it, one thing does not stand for another
_BY_FORM = 0.6  # what it counts for that a thing merely suits the type of grasp
_FOR_A_METRE = 0.02  # so that of twins, the one that stands in the same place is taken
_SPELLINGS: tuple[Callable[[str], str], ...] = (str, key, lambda name: key(name).rstrip("0123456789.") or name)


@dataclass(frozen=True, eq=False)
class Match:
    thing: Thing
    by: str  # map, name or shape


def match_objects(
    demonstration: EventSequence,
    episodes: list[Episode],
    things: Mapping[str, Thing],
    stance: np.ndarray,
    mapping: Mapping[str, str],
) -> dict[str, Match]:
    """By `mapping`, then by name, then by shape. A neighbour that has no match is left out, with a warning."""
    states = {event.state.name: event.state for event in reversed(demonstration.events) if event.state is not None}
    states |= {state.name: state for state in demonstration.objects}
    needed = list(dict.fromkeys(name for episode in episodes for name in episode.names))
    names = list(dict.fromkeys([*needed, *states]))
    found = _mapped(mapping, names, things)

    def free() -> list[Thing]:
        return [thing for thing in things.values() if all(match.thing is not thing for match in found.values())]

    for spelling in _SPELLINGS:
        for name in (name for name in names if name not in found):
            same = [thing for thing in free() if spelling(thing.name) == spelling(name)]
            if len(same) == 1 and sum(spelling(other) == spelling(name) for other in names if other not in found) == 1:
                found[name] = Match(same[0], "name")

    left, candidates = [name for name in needed if name not in found], free()
    costs = np.array([[_misfit(name, states.get(name), t, episodes, stance) for t in candidates] for name in left])
    costs = np.minimum(costs.reshape(len(left), len(candidates)), _UNLIKE)
    for row, column in zip(*linear_sum_assignment(costs), strict=True):
        if costs[row, column] < _UNLIKE and (left[row] in states or (costs[row] < _UNLIKE).sum() == 1):
            found[left[row]] = Match(candidates[column], "shape")
    for name in (name for name in left if name not in found):
        _do_without(name, episodes, things)
    return {name: found[name] for name in needed if name in found}


def _mapped(mapping: Mapping[str, str], names: list[str], things: Mapping[str, Thing]) -> dict[str, Match]:
    for name, target in mapping.items():
        if name not in names:
            raise InputError("in the events, " + unknown("object", name, names), "--map")
        if target not in things:
            raise InputError("in the scene, " + unknown("object", target, things), "--map")
        if list(mapping.values()).count(target) > 1:
            raise InputError(f"two objects are mapped to {target!r}. Give each its own.", "--map")
    return {name: Match(things[target], "map") for name, target in mapping.items()}


def _misfit(name: str, state: ObjectState | None, thing: Thing, episodes: list[Episode], stance: np.ndarray) -> float:
    grasps = [episode for episode in episodes if episode.object == name]
    if grasps and thing.fixed and not (state is not None and state.fixed):
        return np.inf
    if state is None:
        suits = [episode.type.suits for episode in grasps if episode.type is not None]
        return _BY_FORM if form_of(thing.shape) in suits else np.inf
    own = state_of(thing)
    here = transform_points(inverse(stance), own.transform[:3, 3])
    there = transform_points(inverse(stance_of(episodes[0].grasp)), state.transform[:3, 3])
    misfit = unlikeness(state.size, state.form, own.size, own.form)
    if state.fixed and thing.fixed and not grasps:  # a slab on legs is as good a table as a block
        misfit = min(misfit, unlikeness(_as_furniture(state), None, _as_furniture(own), None))
    return misfit + _FOR_A_METRE * min(float(np.linalg.norm(here - there)), 5.0)


def _as_furniture(state: ObjectState) -> np.ndarray:
    """The size of its top, and how high that is."""
    upright = np.abs(state.transform[1, :3]).argmax()
    return np.asarray(np.r_[np.delete(state.size, upright), state.transform[1, 3] + state.size[upright] / 2])


def _do_without(name: str, episodes: list[Episode], things: Mapping[str, Thing]) -> None:
    for episode in (episode for episode in episodes if name in episode.names):
        placement = episode.placement
        where = (episode.grasp if episode.object == name else episode.release or episode.grasp).where
        targets = [action.target for action in episode.actions]
        if placement is None or name in (episode.object, placement.onto, *targets) or placement.onto is None:
            hint = unknown("object", name, things).removeprefix(f"unknown object {name!r}. ")
            cause = f"nothing in the scene is named {name!r}, and no one object stands out as like it."
            raise InputError(f'{cause} Say which it is, with --map "{name}=NAME". {hint}', where)
        log.warning(f"{where}: the scene has nothing like {name}, so {episode.object} just goes onto {placement.onto}.")
