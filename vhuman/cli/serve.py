"""Commands of the live stage."""

from __future__ import annotations

import gc
import signal
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .progress import working
from .scenes import Grasps, Plans, SceneFile, Seed, _find, _load

if TYPE_CHECKING:
    from ..viewing.web.stage import LiveStage

Host = Annotated[
    str | None,
    typer.Option(help="Serve a headset or a phone on this address, or 0.0.0.0 for all. Turns on TLS and a token."),
]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="By default, the first free one from 8750.")]


def serve(
    scene: SceneFile, host: Host = None, port: Port = None, seed: Seed = 0, plans: Plans = None, grasps: Grasps = None
) -> None:
    """Open a running scene to browsers, headsets and game engines.

    Example: vhuman serve demo
    """
    from ..viewing.web import check_extra

    check_extra()
    with working("Loading"):
        from ..viewing.web.stage import LiveStage

        stage = LiveStage(_load(scene, seed, plans, grasps), scene.stem, _find(scene).parent)
        stage.scene.budget = 0.008
    run_stage(stage, host, port)


def run_stage(
    stage: LiveStage,
    host: str | None = None,
    port: int | None = None,
    page: str = "",
    certificate: Path | None = None,
    routes: Iterable[Any] = (),
) -> None:
    """Serve a stage, print the address of one of its pages, and tick until Ctrl-C or `stage.stopping`."""
    from ..viewing.web import check_extra

    check_extra()
    import segno

    from ..viewing.web.server import Server

    with Server(stage, host, port, certificate, routes) as server:
        if host is not None:
            segno.make(server.url(page), error="l", micro=False).terminal(compact=True, border=2)
        for name in server.hosts:
            typer.echo(f"{stage.title} is at {server.url(page, name)}")
        if server.fingerprint:
            typer.echo(f"A browser will warn of the certificate, which is self-signed. SHA-256: {server.fingerprint}")
        typer.echo("Ctrl-C stops it.")
        gc.freeze()
        stops = (signal.SIGINT, signal.SIGTERM)
        before = {number: signal.signal(number, lambda *_: stage.stopping.set()) for number in stops}
        try:
            stage.run()
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)


COMMANDS: tuple[Callable[..., None], ...] = (serve,)
