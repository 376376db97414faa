"""The arguments and options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

SceneFile = Annotated[
    Path, typer.Argument(metavar="SCENE", help="A scene file, or a shipped scene's name, such as demo.")
]
Outputs = Annotated[
    list[Path] | None,
    typer.Option("--output", "-o", help="A file to write; its ending chooses the format. May be repeated."),
]
Report = Annotated[Path | None, typer.Option(help="Also write a JSON report.")]
Fps = Annotated[float, typer.Option(min=1, max=240, help="Frames a second.")]
Seed = Annotated[int, typer.Option(min=0, help="Another seed gives another grasp.")]
Plans = Annotated[list[Path] | None, typer.Option(help="A folder to add to the plan database. May be repeated.")]
Grasps = Annotated[list[Path] | None, typer.Option(help="A folder to add to the grasp database. May be repeated.")]
StyleFile = Annotated[Path | None, typer.Option("--style", help="A style from `vhuman learn`.")]
Verify = Annotated[
    bool, typer.Option("--verify", help="Also try each grasp in PyBullet, with gravity from six directions.")
]
HandwritingFile = Annotated[Path | None, typer.Option("--handwriting", help="A writer's samples and ranges, as JSON.")]
Library = Annotated[Path | None, typer.Option(help="A file of your own gestures.")]
Rig = Annotated[Path | None, typer.Option(help="A rig to show it on. By default, the built-in human.")]
Host = Annotated[
    str | None,
    typer.Option(help="Serve a headset or a phone on this address, or 0.0.0.0 for all. Turns on TLS and a token."),
]
Port = Annotated[int | None, typer.Option(min=0, max=65535, help="By default, the first free one from 8750.")]
