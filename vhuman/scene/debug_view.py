"""What goes on inside the characters: the plan that each is running, and which program owns each bone."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from ..actor.steps import Row
from ..animation.arbiter import Arbiter
from ..animation.program import MotorProgram, Priority
from .loop import Loop
from .task_queue import TaskQueue


class Owner(NamedTuple):
    program: str
    priority: Priority
    joints: tuple[int, ...]
    bones: str  # the same, in words


class Insight(NamedTuple):
    character: str
    plan: tuple[Row, ...]
    owners: tuple[Owner, ...]  # the highest priority first


def insights(loop: Loop) -> tuple[Insight, ...]:
    return tuple(
        Insight(actor.name, outline_of(task_queue), owners_of(actor.arbiter))
        for actor, task_queue in loop.task_queues.items()
    )


def outline_of(task_queue: TaskQueue) -> tuple[Row, ...]:
    rows = [] if task_queue.current is None else list(task_queue.current._step.outline())
    rows += [Row(1, "thinking", "running")] * task_queue.is_thinking
    return (
        *rows,
        *(Row(0, task._step.label, "waiting") for task in task_queue.tasks if task is not task_queue.current),
    )


def owners_of(arbiter: Arbiter) -> tuple[Owner, ...]:
    joints: dict[tuple[str, Priority], list[int]] = {}
    for joint, program in enumerate(arbiter.owners[: len(arbiter.skeleton)]):
        if program is not None:
            joints.setdefault((program.title or type(program).__name__, _rank(program)), []).append(joint)
    owners = (Owner(*program, tuple(own), _in_words(own, arbiter.skeleton.names)) for program, own in joints.items())
    return tuple(sorted(owners, key=lambda owner: -owner.priority))


def _rank(program: MotorProgram) -> Priority:
    priority = min(program.priority, Priority.KEPT) if program.done else program.priority
    return max(rank for rank in Priority if rank <= priority)


def _in_words(joints: list[int], names: tuple[str, ...]) -> str:
    """Runs of joints, as `r_shoulder..r_wrist`."""
    runs = [[joint for _, joint in run] for _, run in groupby(enumerate(joints), lambda pair: pair[1] - pair[0])]
    return ", ".join(names[run[0]] + (f"..{names[run[-1]]}" if len(run) > 1 else "") for run in runs)
