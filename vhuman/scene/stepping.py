"""What an application needs of the loop, beyond `Scene.step` and `Scene.bake`."""

from __future__ import annotations

from collections.abc import Callable

from ..actor.steps import TICK as TICK
from .scene import Scene

BUDGET = 0.008  # seconds of planning in each tick of a live scene


def is_busy(scene: Scene, unless_thinking: bool = False) -> bool:
    """Is any character at a task, or recovering from one? With `unless_thinking`, one that plans does not count."""
    return any(
        (queue.is_busy or queue.actor.preempting) and not (unless_thinking and queue.is_thinking)
        for queue in scene._loop.awake
    )


def tick_unattended(scene: Scene) -> None:
    """One tick with no host to step in, so that tasks which all wait for one another fail."""
    scene._loop.tick_alone()


def after_each_tick(scene: Scene, callback: Callable[[], None]) -> None:
    scene._loop.observers.append(callback)


def admit_newcomers(scene: Scene) -> None:
    """Do now what the next tick would begin with: resolve overlaps, and release the objects that have no support."""
    scene._loop.admit_newcomers()
