"""`vhuman rig`: how a character's bones are understood."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..support.errors import InputError
from ..support.files import check_outputs
from .outputs import bytes_job, write_all


def rig(
    file: Annotated[Path, typer.Argument(help="A character: glTF, GLB, VRM, FBX, X3D or BVH.")],
    outputs: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", help="A .png to draw the mapping in, or an .xml to edit it in. Repeatable."),
    ] = None,
    mapping: Annotated[Path | None, typer.Option(help="A mapping file. Default: NAME.rig.xml beside the rig.")] = None,
    hands: Annotated[str | None, typer.Option(help="'builtin' or a hand model, in place of its own hands.")] = None,
    height: Annotated[float | None, typer.Option(help="Metres. Default: its own size.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace an XML file that says something else.")] = False,
) -> None:
    """Show which bone of a character is which joint.

    Example: vhuman rig hero.glb -o hero.png
    """
    from ..body.hanim import SIDE_WORDS
    from ..rendering.rig_picture import write_rig_picture
    from ..rigs.overrides import overrides_xml
    from ..rigs.rig_loader import figure_of, height_of, read_mapped

    check_outputs(outputs := outputs or [], [file], (".png", ".xml"))
    mapped = read_mapped(file, mapping)
    figure, joints = figure_of(mapped, height, hands), mapped.found.joints
    xml = overrides_xml(joints, mapped.bones)
    for path in outputs:
        if path.suffix.lower() == ".xml" and path.exists() and not force and path.read_bytes() != xml:
            raise InputError("holds something else, which would be lost. Choose another name, or add --force.", path)
    labels = {name: mapped.bones.label(node) for name, node in joints.items()}
    typer.echo(f"{file.name}: {height_of(figure):.2f} m tall, {len(joints)} joints mapped from {mapped.found.basis}")
    for name, label in labels.items():
        typer.echo(f"  {name:<20}{label}")
    assert figure.source is not None
    for follower in figure.skeleton.followers:
        node, leader = figure.source.carriers.tolist().index(follower.joint), figure.skeleton.names[follower.leader]
        typer.echo(f"{mapped.bones.label(node)} takes {follower.share:.0%} of the twist of {leader}.")
    for side, word in SIDE_WORDS.items():
        if f"{side}_thumb1" not in figure.source.joints:
            typer.echo(f"The {word} hand is replaced by {'the built-in one' if hands in (None, 'builtin') else hands}.")
    drawn = partial(write_rig_picture, figure, labels)
    write_all([(path, drawn) if path.suffix.lower() == ".png" else bytes_job(path, xml) for path in outputs])
