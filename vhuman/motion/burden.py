"""How a load shows: a heavy one slows the hands and the feet, and a full one is carried with care."""

from __future__ import annotations

from collections.abc import Collection

from ..animation.locomotion.gait import Carriage
from ..world.objects import Thing
from .actor_state import ActorState

_MOST = 8.0  # kilograms in one hand, at which the burden is 1
_SLOWER_HANDS, _SLOWER_FEET = 0.7, 0.3  # shares of the time and of the pace, for a burden of 1
_WITH_CARE = 0.8  # of the tempo and of the pace


def burden(loads: Collection[Thing]) -> float:
    """From 0 to 1. `loads` has an entry for each hand that holds something."""
    return min(sum(thing.laden_mass for thing in set(loads)) / (_MOST * max(len(loads), 1)), 1.0)


def needs_care(loads: Collection[Thing]) -> bool:
    return any(thing.is_filled or thing.cargo for thing in loads)


def slowdown(body: ActorState, load: Thing | None) -> float:
    """Times the natural seconds of a hand's movement. Cargo is never hurried, since its route is timed for it."""
    if load is None:
        return 1 / body.manner.tempo
    tempo = min(body.manner.tempo, _WITH_CARE if load.is_filled else 1.0 if load.cargo else body.manner.tempo)
    return (1 + _SLOWER_HANDS * burden([thing for thing, _ in body.loads.values() if thing == load])) / tempo


def carriage(body: ActorState, pace: float) -> Carriage:
    """At that many times the pace that its manner and its load give it."""
    loads, manner = [thing for thing, _ in body.loads.values()], body.manner
    natural = min(manner.pace, _WITH_CARE) if needs_care(loads) else manner.pace
    is_steady = body.hands["r"].bears or needs_care(loads)
    return Carriage(
        pace * natural * (1 - _SLOWER_FEET * burden(loads)), manner.vigour, is_steady, body.context.own_stride
    )
