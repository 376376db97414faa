"""Running a scene to its end, and keeping all that happens."""

from __future__ import annotations

from ..actor.steps import TICK
from .clip import Clip
from .loop import Loop
from .recorder import SceneRecorder

LONGEST_BAKE = 3600.0  # seconds
_TAIL = 0.5  # seconds that a bake goes on after the last plan ends
_LONGEST_TAIL = 5.0  # while things are still falling or rolling


def bake(loop: Loop, fps: float, seed: int) -> Clip:
    simulation, tasks = loop.simulation, dict(loop.tasks)
    start, idle = simulation.time, 0.0
    loop.admit_newcomers()
    with loop.event_bus.holding():
        for task_queue in list(loop.task_queues.values()):
            task_queue.begin()  # a clip that starts now is in the first frame
    recorder = SceneRecorder(simulation, TICK)
    loop.observers.append(observer := lambda: recorder.take(loop.fresh))
    try:
        while idle < _TAIL or (idle < _LONGEST_TAIL and not simulation.world.at_rest):
            tasks |= loop.tasks  # callbacks may give more
            if simulation.time - start > LONGEST_BAKE:
                for task in list(loop.tasks):
                    task._fail(f"the bake passed its limit of {LONGEST_BAKE:.0f} seconds")
                break
            loop.tick_alone()
            idle = 0.0 if loop.is_busy else idle + TICK
    finally:
        loop.observers.remove(observer)
    tracks = {task: recorder.name_of(task._task_queue.actor) for task in tasks}
    return Clip(recorder.finish(fps), tracks, recorder.things, recorder.collisions, start, seed)
