"""The files of a running scene's plans: finding one, and taking up those that have been saved."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..plans.plan import Plan, read_plan
from ..plans.variables import variables_of
from ..support.errors import InputError
from ..support.xml import Value, key
from .scene import Scene


def plan_file(scene: Scene, name: str) -> tuple[str, Path] | None:
    """A database plan's own spelling of its name, and its file, which is not read and so may have mistakes."""
    return scene._loop.plans._files.get(key(name))


def reload_plans(scene: Scene) -> Iterator[str]:
    """Tasks that use a saved plan start again. Yields what there is to tell. A mistake leaves them be."""
    loop, sound = scene._loop, dict[Path, Plan]()
    for path in loop.plans.refresh():
        try:
            read_plan(path)
            variables_of(plan := loop.plans.find(Value("plan", str(path), "")), loop.plans)
        except InputError as error:
            yield f"error: {error}"
        else:
            sound[path] = plan
            yield f"reloaded {path.name}"
    for task in list(loop.tasks) if sound else ():
        if task.done or (order := task._order) is None:
            continue
        try:
            used: dict[Plan, dict[str, str]] = {}
            variables_of(plan := sound.get(order.plan.file or Path(), order.plan), loop.plans, used)
            if any(other.file in sound for other in used):
                task._task_queue.restart(task, replace(order, plan=plan))
                yield f"{task.character}: {task.plan} starts again"
        except InputError as error:
            yield f"error: {error}"
