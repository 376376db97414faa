"""The commands for writing and trying plans."""

from __future__ import annotations

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from ..support.errors import InputError, log
from .bake import load_scene
from .options import Grasps, Plans, Seed
from .progress import working


def shell(
    scene: Annotated[
        Path | None,
        typer.Argument(metavar="[SCENE]", help="As for `run`. By default, one character."),
    ] = None,
    window: Annotated[bool, typer.Option(help="Show the scene live, if there is a display.")] = True,
    seed: Seed = 0,
    plans: Plans = None,
    grasps: Grasps = None,
) -> None:
    """Give characters commands at a console, and watch them. Tab completes; `help` lists the commands.

    Example: vhuman shell demo
    """
    with working("Loading"):
        from prompt_toolkit.patch_stdout import patch_stdout

        from ..scene.scene import Scene
        from ..scene.stepping import BUDGET
        from ..viewing.window import open_window, show_live
        from .session import ShellSession

        if scene is None:
            loaded = Scene(seed=seed, plans=plans or (), grasps=grasps or ())
            loaded.add_character("Body")
        else:
            loaded = load_scene(scene, seed, plans, grasps)
        session, opened, typed = ShellSession(loaded), None, sys.stdin.isatty()
        try:
            opened = open_window("vhuman shell", instead="Going on without one.") if window else None
        except InputError as error:
            log.warning(str(error))
        if opened is not None or typed:
            loaded.budget = BUDGET
    if typed:
        typer.echo("Tab completes, help lists the commands, and quit or Ctrl-D leaves.")
    with patch_stdout() if typed else nullcontext():
        try:
            if opened is not None:
                show_live(opened, loaded, session.advance)
            elif typed:
                session.run_live()
            else:
                session.run_script()
        finally:
            session.close()
    raise typer.Exit(0 if typed else 2 if session.had_errors else int(session.interpreter.has_failed))


def schema(plans: Plans = None, grasps: Grasps = None) -> None:
    """Print an XML Schema for plans, with which editors complete and check them.

    Example: vhuman schema > plan.xsd
    """
    from ..grasping.database import GraspDatabase
    from ..plans.database import PlanDatabase
    from ..plans.schema import plan_schema

    types = [grasp_type.category for grasp_type in GraspDatabase(grasps or ()).unasked()]
    typer.echo(plan_schema(PlanDatabase(plans or ()).names, types), nl=False)
