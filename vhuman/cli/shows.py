"""What the commands that put on a creature or a puppet share: their options, and running the show."""

from __future__ import annotations

import math
import signal
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..support.errors import InputError, log
from ..viewing.web import check_extra
from .outputs import check_clips
from .progress import stoppable, working
from .serve import check_mediapipe, run_stage

if TYPE_CHECKING:
    from ..performing.export import Angle
    from ..performing.feeds import Feed
    from ..performing.troupe import Troupe

DEVICES = "cyberglove:PORT, opengloves:PORT, vmc[:PORT], xr[:PORT], browser, mouse, or a file"
RightWrist = Annotated[str | None, typer.Option(metavar="DEVICE", help="A separate tracker for the right wrist.")]
LeftWrist = Annotated[str | None, typer.Option(metavar="DEVICE", help="The same, for the left wrist.")]
User = Annotated[str | None, typer.Option(help="Whose calibration: a name, or a .json file.")]
Triggers = Annotated[
    list[str] | None,
    typer.Option(
        "--trigger",
        metavar="WHEN=CLIP",
        help="Play a clip at a time in seconds, or at left-pinch, right-pinch, left-roll or right-roll. Repeatable.",
    ),
]
Seconds = Annotated[float | None, typer.Option(min=0, help="Stop after this long.")]
Wait = Annotated[float, typer.Option(min=0, help="Seconds to wait for a live performer when nothing is shown.")]
Window = Annotated[
    bool | None, typer.Option("--window/--no-window", help="Show it in a window. Default: only if there is no -o.")
]
Serve = Annotated[bool, typer.Option("--serve", help="Show it on the web stage, in place of the window.")]
Mediapipe = Annotated[Path | None, typer.Option(help="For a browser's webcam: the folder that `vhuman serve` takes.")]


@dataclass
class ShowOptions:
    """Where a show is seen. Making one checks that its options go together."""

    outputs: Sequence[Path]
    window: bool | None  # None stands for: if it is neither written nor served
    serve: bool
    host: str | None
    port: int | None
    mediapipe: Path | None

    def __post_init__(self) -> None:
        if not self.serve and (self.host, self.port, self.mediapipe) != (None, None, None):
            raise InputError("--host, --port and --mediapipe go with --serve. Add that.")
        if self.serve and self.window:
            raise InputError("--serve takes the place of --window. Leave one of them out.")
        if self.serve:
            check_extra()
        check_mediapipe(self.mediapipe)
        self.window = not (self.outputs or self.serve) if self.window is None else self.window


def by_side(right: str | None, left: str | None) -> dict[str, str]:
    return {side: name for side, name in (("r", right), ("l", left)) if name}


def check_finite(**values: float | None) -> None:
    for name, value in values.items():
        if value is not None and not math.isfinite(value):
            raise InputError(f"--{name.replace('_', '-')} must be a number, not {value}.")


def check_outputs(outputs: Sequence[Path], sources: Sequence[object], humanoid: bool) -> None:
    from ..performing.export import check_ending

    for path in outputs:
        check_ending(path, humanoid)
    check_clips(list(outputs), [], [Path(str(source)) for source in sources if source])


def open_hands(fingers: dict[str, str], wrists: dict[str, str], user: str | None, options: ShowOptions) -> Feed:
    from ..performing.feeds import BROWSER, inputs

    names = {name.lower() for name in (*fingers.values(), *wrists.values())}
    if "mouse" in names and not options.window:
        raise InputError("the mouse needs the window. Add --window, or give a device or a file.")
    if BROWSER in names and not options.serve:
        raise InputError("a browser needs the web stage. Add --serve.")
    return inputs().open_hands(fingers, wrists, user)


def run_show(
    troupe: Troupe, options: ShowOptions, angle: Angle, wait: float, guides: Sequence[Callable[[], bytes]] = ()
) -> None:
    """Run it to its end or to Ctrl-C, and write it. What comes from files is shown afterwards, over and over.

    `guides` make a PNG for each act, which the web stage shows its performer.
    """
    from ..performing.export import check_formats, save_performance
    from ..performing.troupe import LONGEST, recording_of
    from ..viewing.window import show

    with closing(troupe):
        check_formats(recording_of([troupe.parts()], troupe.fps), options.outputs, len(troupe.acts))
        if troupe.live and options.serve:
            _serve(troupe, options, guides)
        elif troupe.live:
            _perform_live(troupe, options, angle, wait)
        else:
            with working("Performing"):
                troupe.run()
    for cue in troupe.cues:
        if not isinstance(cue.when, str) and cue.when > troupe.time >= 0:
            log.warning("it ended at %.1f s, before %s at %g s.", troupe.time, cue.clip, cue.when)
    if troupe.keeps and troupe.time > LONGEST - troupe.tick:
        log.warning("a recording ends at its limit of %g s.", LONGEST)
    if options.outputs:
        with working("Writing"):
            save_performance(troupe.recording(), options.outputs, angle, len(troupe.acts))
    elif troupe.time < 0 and not (options.window or options.serve):
        troupe.recording()  # which says why nothing came
    for path in options.outputs:
        typer.echo(f"wrote {path}")
    if not troupe.live and options.serve:
        _serve(troupe, options, guides)
    elif not troupe.live and options.window:
        show(troupe.recording())


def _perform_live(troupe: Troupe, options: ShowOptions, angle: Angle, wait: float) -> None:
    from ..viewing.window import show_troupe

    with stoppable(troupe.stop, by=[signal.SIGINT]):
        if options.window:
            show_troupe(troupe, angle)
        else:
            typer.echo("Performing. Ctrl-C finishes.", err=True)
            troupe.run(wait)


def _serve(troupe: Troupe, options: ShowOptions, guides: Sequence[Callable[[], bytes]]) -> None:
    from ..viewing.web.troupe import WebPerformance

    show = WebPerformance(troupe, guides, options.mediapipe)
    run_stage(show.stage, options.host, options.port)
    if show.failure is not None:
        raise show.failure
