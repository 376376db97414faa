"""`vhuman grasps`: the types of grasp that a plan can name."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer


def grasps(
    name: Annotated[str | None, typer.Argument(help="A taxonomy to list, or a type to describe: feix:16.")] = None,
    folders: Annotated[list[Path] | None, typer.Option("--grasps", help="A folder of your own grasp types.")] = None,
) -> None:
    """List the types of grasp, with their counterparts in the other taxonomies (~ marks a mere resemblance).

    Example: vhuman grasps
    """
    from ..body.hanim import DIGITS
    from ..grasping.database import GraspDatabase, GraspType
    from ..support.xml import key

    database = GraspDatabase(folders or ())

    def counterparts(grasp: GraspType) -> str:
        others = (database.translate(grasp, taxonomy) for taxonomy in database.taxonomies)
        return "  ".join(
            other.name if database.translate(grasp, other.taxonomy, exact=True) else f"~{other.name}"
            for other in others
            if other is not None and other is not grasp
        )

    if name is None or key(name) in map(key, database.taxonomies):
        for grasp in database if name is None else database.of(name):
            typer.echo(f"{grasp.number or '':>2} {grasp.name:<29} {counterparts(grasp)}".rstrip())
        return
    grasp = database.find(name)
    facts = {
        "number": grasp.number,
        "touches": ", ".join(link if way == "pad" else f"{link} ({way})" for link, way in grasp.touches.items()),
        "keeps clear": ", ".join(DIGITS[digit] for digit in grasp.clear),
        "strength": f"{grasp.strength:g} N",
        "chosen": "by name, or by the search" if grasp in database.unasked() else "by name only",
        "cannot lift": grasp.cannot_lift,
        "counterparts": counterparts(grasp),
    }
    typer.echo("\n".join([grasp.name, *(f"  {label:<14}{fact}" for label, fact in facts.items() if fact)]))
