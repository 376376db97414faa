"""The command that turns handwriting into gestures."""

from __future__ import annotations

import json
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..support.errors import InputError
from .bake import tell_of
from .options import Fps, HandwritingFile, Library, Outputs, Rig
from .outputs import bytes_job, check_clips, write_all
from .progress import working

if TYPE_CHECKING:
    from ..performing.pen.encoding import Encoding


def pen(
    inks: Annotated[list[Path], typer.Argument(metavar="INK...", help="JSON or InkML, a symbol each; or encodings.")],
    output: Outputs = None,
    recognize: Annotated[bool, typer.Option("--recognize", help="Print just the symbol.")] = False,
    teach: Annotated[str | None, typer.Option(metavar="SYMBOL", help="Add them to --handwriting as that.")] = None,
    calibrate: Annotated[bool, typer.Option("--calibrate", help="Take its ranges of style from them.")] = False,
    handwriting: HandwritingFile = None,
    library: Library = None,
    pad: Annotated[float | None, typer.Option(help="The pad's height, in the ink's unit.")] = None,
    character: Rig = None,
    fps: Fps = 30,
) -> None:
    """Make the gesture that a written letter stands for, in the style in which it was written.

    An output that ends in .json is the gesture's encoding.

    Example: vhuman pen wave.json -o wave.glb
    """
    from ..performing.pen.handwriting import Handwriting, Scribble, read_handwriting
    from ..performing.pen.ink import Ink
    from ..performing.pen.reader import read_pen_file

    outputs, learns = output or [], teach is not None or calibrate
    if not (outputs or recognize or learns) or (learns and (outputs or recognize)):
        raise InputError("choose what to do: -o OUT.glb or --recognize; or else --teach or --calibrate.")
    if pad is not None and not 0 < pad < 1e15:
        raise InputError(f"--pad must be more than 0, but is {pad}.")
    is_new = handwriting is None or (learns and not handwriting.exists())
    writer = Handwriting() if is_new or handwriting is None else read_handwriting(handwriting)
    given = [read_pen_file(path, pad) for path in inks]
    if learns:
        if handwriting is None or not all(isinstance(ink, Ink) for ink in given):
            raise InputError("--teach and --calibrate take ink, and a file to keep it in. Add --handwriting me.json.")
        written = [ink for ink in given if isinstance(ink, Ink)]
        writer = writer if teach is None else writer.taught(teach, written)
        data = (writer.calibrated(written) if calibrate else writer).as_json()
        return write_all([bytes_job(handwriting, data)])
    try:
        encodings = [writer.encode(entry) if isinstance(entry, Ink) else entry for entry in given]
    except Scribble as scribble:
        typer.echo(str(scribble), err=True)
        raise typer.Exit(1) from None
    for encoding in encodings if recognize else ():
        typer.echo(encoding.symbol)
    if outputs:
        check_clips(outputs, [], [*inks, character, handwriting, library])
        _perform(list(zip(inks, encodings, strict=True)), outputs, character, library, fps, recognize)
    return None


def _perform(
    encodings: list[tuple[Path, Encoding]],
    outputs: list[Path],
    rig: Path | None,
    library: Path | None,
    fps: float,
    quiet: bool,
) -> None:
    from ..performing.pen.encoding import FORMAT, VERSION
    from ..performing.pen.playback import perform
    from ..scene.clip import write_clip
    from ..scene.scene import Scene

    if len(encodings) > 1 and any(path.suffix.lower() == ".json" for path in outputs):
        raise InputError("an encoding is of one gesture. Give one ink, or leave the .json out.")
    with working("Gesturing"):
        body = (scene := Scene()).add_character("Body", model=rig)
        sent = [perform(body, encoding, library, source)[1] for source, encoding in encodings]
        clip = scene.bake(fps)
    text = json.dumps({"format": FORMAT, "version": VERSION} | sent[0].as_message(), ensure_ascii=False) + "\n"
    jobs = [
        bytes_job(path, text.encode()) if path.suffix.lower() == ".json" else (path, partial(write_clip, clip, path))
        for path in outputs
    ]
    write_all(jobs, quiet)
    for encoding in () if quiet else sent:
        typer.echo(f"{encoding.symbol}: " + ", ".join(f"{k} {v:.2f}" for k, v in [*encoding.parameters.items()][1:]))
    if not clip.succeeded:
        tell_of(clip)
        raise typer.Exit(1)
