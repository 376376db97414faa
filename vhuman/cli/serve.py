"""Commands of the live stage."""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..support.errors import InputError, log
from ..viewing.web import check_extra
from .bake import find_scene
from .options import Grasps, HandwritingFile, Host, Library, Plans, Port, Seed
from .progress import stoppable, working

if TYPE_CHECKING:
    from ..viewing.web.stage import LiveStage

_MEDIAPIPE = ("vision_bundle.mjs", "wasm/vision_wasm_internal.wasm", "hand_landmarker.task")


def serve(
    scene: Annotated[
        Path | None,
        typer.Argument(metavar="[SCENE]", help="A scene file, or a shipped scene's name. Without it, a gallery."),
    ] = None,
    host: Host = None,
    port: Port = None,
    certificate: Annotated[
        Path | None, typer.Option(help="With --host: a PEM file of your own certificate and its key.")
    ] = None,
    vmc: Annotated[
        str | None, typer.Option(metavar="[HOST:]PORT", help="Also send a character to a VRM tool; 39539 is usual.")
    ] = None,
    vmc_character: Annotated[str | None, typer.Option(help="Which one. By default, the first.")] = None,
    mediapipe: Annotated[
        Path | None, typer.Option(help="For the webcam: a folder of MediaPipe's tasks-vision and hand_landmarker.task.")
    ] = None,
    clip: Annotated[list[Path] | None, typer.Option(help="A clip for a phone to edit. May be repeated.")] = None,
    handwriting: HandwritingFile = None,
    library: Library = None,
    seed: Seed = 0,
    plans: Plans = None,
    grasps: Grasps = None,
) -> None:
    """Open a running scene to browsers, headsets and game engines.

    Example: vhuman serve demo
    """
    check_extra()
    check_mediapipe(mediapipe)
    for path in clip or ():
        if not path.is_file():
            raise InputError("no such file. Check the path.", path)
        if sum(other.name == path.name for other in clip or ()) > 1:
            raise InputError("has the name of another --clip, so a phone could not tell them apart. Rename one.", path)
    if vmc is None and vmc_character is not None:
        raise InputError("--vmc-character goes with --vmc. Add that, as in --vmc 39539.")
    with ExitStack() as stack:
        with working("Loading"):
            from ..performing.pen.handwriting import Handwriting, read_handwriting
            from ..viewing.web.director import Director
            from ..viewing.web.pen import Pad
            from ..viewing.web.phone import Phone
            from ..viewing.web.uploads import routes_for
            from ..viewing.web.vmc import VmcSender

            sender = None if vmc is None else stack.enter_context(closing(VmcSender(vmc)))
            director = Director(
                find_scene(scene or Path("demo")), seed, plans or (), grasps or (), waits=sender is None
            )
            Pad(director.stage, Handwriting() if handwriting is None else read_handwriting(handwriting), library)
            Phone(director.stage, clip or [])
            director.stage.opens_gallery = scene is None
            if sender is not None:
                sender.follow(director.stage, vmc_character)
            if mediapipe is not None:
                director.stage.files["mediapipe"] = mediapipe
        run_stage(director.stage, host, port, "", certificate, routes_for(director.edits))
        if not director.session.is_saved:
            log.warning(f"the last changes to {director.stage.title} were not saved.")


def run_stage(
    stage: LiveStage,
    host: str | None = None,
    port: int | None = None,
    page: str = "",
    certificate: Path | None = None,
    routes: Iterable[Any] = (),
) -> None:
    """Serve a stage, print the address of one of its pages, and tick until Ctrl-C or `stage.stopping`."""
    check_extra()
    from ..viewing.web.server import Server

    with Server(stage, host, port, certificate, routes) as server, stoppable(stage.stopping.set):
        if host is not None:
            _print_qr_code(server.url(page))
        for name in server.hosts:
            typer.echo(f"{stage.title} is at {server.url(page, name)}")
        if server.fingerprint:
            typer.echo(f"A browser will warn of the certificate, which is self-signed. SHA-256: {server.fingerprint}")
        typer.echo("Ctrl-C stops it.")
        gc.freeze()
        stage.run()


def _print_qr_code(url: str) -> None:
    """In block characters; or in ANSI colours if the output's encoding lacks them, as Windows' does in a pipe."""
    import segno

    has_blocks = b"?" not in "▀▄█".encode(sys.stdout.encoding or "ascii", "replace")
    segno.make(url, error="l", micro=False).terminal(sys.stdout, border=2, compact=has_blocks)


def check_mediapipe(folder: Path | None) -> None:
    for name in _MEDIAPIPE:
        if folder is not None and not (folder / name).is_file():
            fix = "Give the folder of the npm package @mediapipe/tasks-vision, with the model put into it."
            raise InputError(f"has no {name}. {fix}", folder)
