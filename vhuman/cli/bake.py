"""From a scene's name to its written outputs, for every command that bakes one."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from ..support.files import Job, shipped
from .outputs import write_all
from .progress import working

if TYPE_CHECKING:
    from ..scene.clip import Clip
    from ..scene.scene import Scene


def find_scene(scene: Path) -> Path:
    ours = shipped("scenes") / f"{scene}.xml"
    return ours if not scene.is_file() and ours.is_file() else scene


def load_scene(scene: Path, seed: int, plans: list[Path] | None, grasps: list[Path] | None) -> Scene:
    from ..scene.scene import Scene

    return Scene.load(find_scene(scene), seed=seed, plans=plans or (), grasps=grasps or ())


def bake(
    scene: Scene,
    fps: float,
    outputs: list[Path],
    report: Path | None,
    verify: bool,
    save_grasp: Path | None = None,
    key_error: float | None = None,
) -> None:
    from ..scene.clip import write_clip
    from ..scene.grasp import write_grasp

    with working("Thinking"):
        clip = scene.bake(fps)
    grasps = [grasp for task in clip.tasks for grasp in task.grasps]
    with working("Verifying"):
        held = [(grasp, grasp.verify()) for grasp in grasps if verify]
    jobs: list[Job] = [(path, partial(write_clip, clip, path, key_error=key_error)) for path in outputs]
    jobs += [(report, partial(write_clip, clip, Path("report.json")))] if report else []
    jobs += [(save_grasp, partial(write_grasp, grasps[-1]))] if save_grasp and grasps else []
    write_all(jobs)
    tell_of(clip)
    for grasp, count in held:
        typer.echo(f"{grasp.object} stays in the hand in {count} of 6 directions of gravity", err=count < 6)
    raise typer.Exit(0 if clip.succeeded and all(count == 6 for _, count in held) else 1)


def tell_of(clip: Clip) -> None:
    """Failures come last, and on standard error."""
    for task in sorted(clip.tasks, key=lambda task: (task.status.value == "failed", task.reason is not None)):
        holds = "; ".join(f"{g.object} in a {g.category} grasp, {g.hand}" for g in task.grasps)
        detail = task.reason or holds
        typer.echo(
            f"{task.character}: {task.plan} {task.status}{f': {detail}' if detail else ''}", err=bool(task.reason)
        )
