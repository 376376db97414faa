"""Imitating demonstrations."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vhuman.cli.bake import bake, load_scene
from vhuman.cli.options import Fps, Grasps, Outputs, Plans, Report, Seed, StyleFile, Verify
from vhuman.cli.outputs import check_clips
from vhuman.cli.progress import working
from vhuman.support.errors import InputError

if TYPE_CHECKING:
    from vhuman.scene.handles import Character
    from vhuman.scene.scene import Scene

Events = Annotated[
    list[Path],
    typer.Argument(metavar="EVENTS...", help="From `vhuman analyze`. Of several for one task, what all have is kept."),
]
Pauses = Annotated[bool, typer.Option("--pauses", help="Keep the pauses between the movements.")]
HighLevel = Annotated[
    bool, typer.Option("--high-level", help="Keep only the hands, types, ports and placements of the events.")
]


def imitate(
    events: Events,
    scene: Annotated[Path, typer.Option(help="A scene file, or a shipped scene's name, such as demo.")],
    output: Outputs = None,
    mapping: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="SHOWN=OBJECT", help="Which object stands for which. May be repeated."),
    ] = None,
    character: Annotated[str | None, typer.Option(help="Who imitates, if the scene has several.")] = None,
    style: StyleFile = None,
    high_level: HighLevel = False,
    pauses: Pauses = False,
    report: Report = None,
    fps: Fps = 30,
    seed: Seed = 0,
    plans: Plans = None,
    grasps: Grasps = None,
    verify: Verify = False,
) -> None:
    """Have a character do what was demonstrated, in any scene.

    Example: vhuman imitate events.xml --scene kitchen.xml --map Cup=Mug -o kitchen.glb
    """
    check_clips(output or [], [report], [*events, scene, style])
    objects = _pairs(mapping or [])
    with working("Loading"):
        from ..replay.imitator import queue

        loaded = load_scene(scene, seed, plans, grasps)
        imitation = queue(_imitator(loaded, character, scene), events, objects, style, not high_level, pauses)
    for name, match in imitation.matches.items():
        if match.thing.name != name:
            typer.echo(f"{match.thing.name} stands for {name}, by {match.by}")
    bake(loaded, fps, output or [], report, verify)


def plan(
    events: Events,
    output: Annotated[Path, typer.Option("--output", "-o", help="The XML file to write. The plan takes its name.")],
    high_level: HighLevel = False,
    pauses: Pauses = False,
    plans: Plans = None,
    grasps: Grasps = None,
) -> None:
    """Turn a demonstration into a plan, whose parameters are its objects.

    Example: vhuman plan events.xml -o my-plans/lay-table.xml
    """
    check_clips([], [output], list(events))
    with working("Planning"):
        from ..replay.generator import generate_plan

        variables = generate_plan(
            events, output, low_level=not high_level, pauses=pauses, plans=plans or (), grasps=grasps or ()
        )
    typer.echo(f"wrote {output}")
    typer.echo(f"{output.stem} takes: {', '.join(f'{name} ({default})' for name, default in variables.items())}")


def learn(
    events: Annotated[list[Path], typer.Argument(metavar="EVENTS...", help="One person's grasp events.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The JSON file to write, for --style.")],
    grasps: Grasps = None,
) -> None:
    """Learn a person's choice of hand, grasp type and port, and their tempo, opening and arc.

    Example: vhuman learn monday.xml tuesday.xml -o ada.json
    """
    check_clips([], [output], list(events))
    with working("Learning"):
        from vhuman.motion.style_file import MANNER

        from ..replay import style_learner

        style = style_learner.learn(events, output, grasps=grasps or ())
        counts = style_learner.agreement(style)
    typer.echo(f"wrote {output}")
    for name in MANNER:
        value = getattr(style, name)
        typer.echo(f"{name.replace('_', ' ')}: {'not shown' if value is None else f'{value:.3g}'}")
    for name, (right, count) in zip(("hand", "grasp type", "port"), counts.values(), strict=True):
        typer.echo(f"{name}: {f'{right} of {count} predicted from the other grasps' if count else 'not shown'}")


def _pairs(entries: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for entry in entries:
        shown, _, own = (part.strip() for part in entry.partition("="))
        if not shown or not own:
            raise InputError(f"expected SHOWN=OBJECT, such as Cup=Mug, but found {entry!r}.", "--map")
        if pairs.setdefault(shown, own) != own:
            raise InputError(f"{shown!r} is mapped twice. Keep one.", "--map")
    return pairs


def _imitator(scene: Scene, name: str | None, path: Path) -> Character:
    from vhuman.scene.inspection import character_named

    names = [character.name for character in scene.characters]
    if name is None and len(names) != 1:
        advice = f"Choose one with --character: {', '.join(names)}." if names else "Add a <character>."
        raise InputError(f"has {len(names) or 'no'} characters. {advice}", path)
    return character_named(scene, names[0] if name is None else name, "--character")


COMMANDS: tuple[Callable[..., None], ...] = (imitate, plan, learn)
