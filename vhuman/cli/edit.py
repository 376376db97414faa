"""The command that edits a clip or a scene by a factor, or by two mimed gestures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..support.errors import InputError, unknown
from ..support.files import Job
from .bake import find_scene, load_scene, tell_of
from .options import Outputs, Rig
from .outputs import check_clips, write_all
from .progress import working

if TYPE_CHECKING:
    from ..performing.editing.inertial_velocity import Velocity

_AXES = ("x", "y", "z", "-x", "-y", "-z")


@dataclass(frozen=True)
class _Request:
    edit: str | None
    factor: float | None
    gestures: dict[str, Velocity]  # the reference and then the gesture, by their titles
    plot: Path | None

    def edit_among(self, edits: Sequence[str]) -> str:
        from ..performing.editing.features import infer

        if self.edit is not None:
            return self.edit
        reference, gesture = self.gestures.values()
        return infer(reference, gesture, edits)

    def factor_for(self, edit: str) -> float:
        from ..performing.editing.features import ratio

        if self.factor is not None:
            return self.factor
        reference, gesture = self.gestures.values()
        return ratio(reference, gesture, edit)

    def plots(self, edit: str | None) -> list[Job]:
        from ..performing.editing.plot import write_plot

        return [(self.plot, partial(write_plot, self.gestures, edit))] if self.plot else []


def edit(
    clip: Annotated[
        Path | None, typer.Argument(help="A BVH, glTF or FBX clip; jump, forward-jump or walk; or a scene.")
    ] = None,
    output: Outputs = None,
    jump_height: Annotated[bool, typer.Option("--jump-height", help="Scale each jump's rise.")] = False,
    jump_distance: Annotated[bool, typer.Option("--jump-distance", help="Scale the way that it flies.")] = False,
    stride: Annotated[bool, typer.Option("--stride", help="Scale the length of each step.")] = False,
    carry_height: Annotated[bool, typer.Option("--carry-height", help="In a scene: scale each carry's arch.")] = False,
    carry_length: Annotated[bool, typer.Option("--carry-length", help="Or its way over the floor.")] = False,
    throw_height: Annotated[bool, typer.Option("--throw-height", help="Or each throw's rise.")] = False,
    throw_length: Annotated[bool, typer.Option("--throw-length", help="Or its way over the floor.")] = False,
    factor: Annotated[float | None, typer.Option(help="From 0.1 to 10.")] = None,
    reference: Annotated[Path | None, typer.Option(help="Instead: a phone's log that mimes the clip as it is.")] = None,
    gesture: Annotated[Path | None, typer.Option(help="And one that mimes it as it should be.")] = None,
    up: Annotated[str | None, typer.Option(help="For logs with no orientation: the phone's upward axis.")] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the logs' velocities, as a PNG. It needs no clip.")] = None,
    animation: Annotated[str | None, typer.Option(help="Which of the file's animations.")] = None,
    character: Rig = None,
    fps: Annotated[
        float, typer.Option(min=1, max=240, help="Frames a second, where the clip's own are not kept.")
    ] = 30,
) -> None:
    """Scale a jump, a stride, a carry or a throw, by a factor or by two gestures mimed with a phone.

    With gestures and no kind of edit, the kind is inferred.

    Example: vhuman edit jump --jump-height --factor 2.5 -o high.glb
    """
    flags = {"jump-height": jump_height, "jump-distance": jump_distance, "stride": stride}
    flags |= {"carry-height": carry_height, "carry-length": carry_length}
    flags |= {"throw-height": throw_height, "throw-length": throw_length}
    chosen, outputs = [name for name, given in flags.items() if given], output or []
    logs = {title: path for title, path in (("reference", reference), ("gesture", gesture)) if path is not None}
    if len(chosen) > 1:
        raise InputError(f"--{chosen[0]} and --{chosen[1]} are two edits. Make one, and then edit its output.")
    if plot is not None and (not logs or plot.suffix.lower() != ".png"):
        raise InputError("--plot draws a --reference or a --gesture, as a PNG. Give a log, and end the name in .png.")
    if clip is None and (plot is None or outputs or factor is not None):
        raise InputError(
            "there is no clip to edit. Name one, as in: vhuman edit jump --jump-height --factor 2 -o a.glb"
        )
    if up is not None and not logs:
        raise InputError("--up is for a phone's log. With a factor, leave it out.")
    if clip is not None:
        if animation is not None and not clip.is_file():
            raise InputError("is no file, and so has no --animation to choose. Check the path.", clip)
        if len(logs) != (2 if factor is None else 0):
            raise InputError("an edit needs either --factor, or both --reference and --gesture. Give one of the two.")
        if factor is not None and not chosen:
            raise InputError(f"a factor does not say what to scale. Add one of --{', --'.join(flags)}.")
        if not outputs:
            raise InputError("there is no file to write. Add one, as in -o edited.bvh.")
    check_clips(outputs, [plot], [clip, character, reference, gesture])
    request = _Request(next(iter(chosen), None), factor, _read_gestures(logs, up), plot)
    if clip is None:
        write_all(request.plots(None))
    elif find_scene(clip).suffix.lower() == ".xml":
        if character is not None or animation is not None:
            raise InputError("a scene has its own characters. Leave out --character and --animation.", clip)
        _edit_scene(clip, request, outputs, fps)
    else:
        _edit_clip(clip, animation, request, outputs, character, fps)


def _read_gestures(logs: dict[str, Path], up: str | None) -> dict[str, Velocity]:
    import numpy as np

    from ..performing.editing.inertial_velocity import velocity_of
    from ..performing.editing.logs import read_log

    if up is not None and up.lower() not in _AXES:
        raise InputError(unknown("axis", up, _AXES), "--up")
    axis = None if up is None else np.vstack([np.eye(3), -np.eye(3)])[_AXES.index(up.lower())]
    gestures = {f"{title}, {path.name}": velocity_of(read_log(path), axis) for title, path in logs.items()}
    for velocity in gestures.values():
        for note in velocity.notes:
            typer.echo(f"{velocity.source}: {note}")
    return gestures


def _edit_clip(
    clip: Path, animation: str | None, request: _Request, outputs: list[Path], character: Path | None, fps: float
) -> None:
    """An output of the file's own kind keeps its skeleton and its rate. Any other shows the edit on a character."""
    from ..performing.editing.editor import describe, edit_motion
    from ..performing.editing.footage import Footage, recording_of
    from ..performing.editing.parameterisation import EDITS, possible_edits
    from ..scene.character_loader import make_anatomy
    from ..scene.output_formats import writer_for

    if request.edit not in (None, *EDITS):
        raise InputError(f"--{request.edit} is for a scene. For a clip, choose from --{', --'.join(EDITS)}.", clip)
    with working("Editing"):
        footage, jobs = Footage(clip, animation), list[Job]()
        file = footage.file
        own = [path for path in outputs if file and character is None and file.is_like(path)]
        writers = {path: writer_for(path) for path in outputs if path not in own}
        anatomy = make_anatomy(character) if writers else None
        shown = footage.on(anatomy) if anatomy else None
        motion = file.motion if file and own else shown
        assert motion is not None
        kind = request.edit_among(possible_edits(motion))
        factor = request.factor_for(kind)
        edited = edit_motion(motion, kind, factor)
        jobs += [(path, partial(file.write, edited)) for path in own if file]
        if anatomy and shown:
            recording = recording_of((edit_motion(shown, kind, factor) if own else edited).motion, anatomy, fps)
            jobs += [(path, partial(writer, recording)) for path, writer in writers.items()]
    write_all(jobs + request.plots(kind))
    typer.echo(describe(motion, kind, factor, edited))


def _edit_scene(path: Path, request: _Request, outputs: list[Path], fps: float) -> None:
    from ..performing.editing.plans import PLAN_EDITS, infer_plan_edits, scale_plans
    from ..scene.clip import write_clip

    if request.edit not in (None, *PLAN_EDITS):
        raise InputError(f"--{request.edit} is for a clip. For a scene, choose from --{', --'.join(PLAN_EDITS)}.", path)
    edits = [request.edit] if request.edit else infer_plan_edits(*request.gestures.values())
    factor = request.factor_for(PLAN_EDITS[edits[0]])
    with working("Thinking"):
        scene = load_scene(path, 0, None, None)
        outcomes = scale_plans(scene, edits, factor)
        clip = scene.bake(fps)
    if clip.succeeded and not outcomes:
        acts = " or ".join(edit.partition("-")[0] for edit in edits)
        raise InputError(f"has no {acts} that can be scaled. Choose another edit, or another scene.", path)
    write_all([(out, partial(write_clip, clip, out)) for out in outputs] + request.plots(PLAN_EDITS[edits[0]]))
    for outcome in outcomes:
        typer.echo(f"×{factor:.2f}: {outcome}")
    tell_of(clip)
    raise typer.Exit(0 if clip.succeeded else 1)
