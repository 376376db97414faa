"""`vhuman annotate`: where an object can be held."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from ..support.errors import InputError
from .progress import working


def annotate(
    mesh: Annotated[Path, typer.Argument(help="A mesh, or an annotated object's XML to draw.")],
    outputs: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", help="An .xml to edit the ports in, or a .png to draw them in. Repeatable."),
    ] = None,
    up: Annotated[str, typer.Option(help="The mesh's up axis: y or z.")] = "y",
    scale: Annotated[float, typer.Option(help="Metres in one unit of the mesh.")] = 1.0,
    force: Annotated[bool, typer.Option("--force", help="Replace an XML file even if it has been edited.")] = False,
) -> None:
    """Find where a mesh can be held, and write that as an annotated object.

    Example: vhuman annotate mug.obj --up z -o mug.xml -o mug.png
    """
    outputs, up, annotated = outputs or [], up.lower(), mesh.suffix.lower() == ".xml"
    if up not in ("y", "z"):
        raise InputError(f"--up must be y or z, but is {up!r}.")
    if annotated and (up != "y" or scale != 1):
        raise InputError("is an annotation, so --up and --scale do not apply. Set <up> and <scale> in it.", mesh)
    with working("Finding ports"):
        from ..scene.arguments import number
        from ..scene.object_factory import check_size, make_model
        from ..support.files import check_outputs, replacing
        from ..world.affordances import find_affordance
        from ..world.annotation import up_axis
        from ..world.annotation_writer import annotation_xml
        from ..world.ports import find_ports

        check_outputs(outputs, [None if annotated else mesh], (".xml", ".png"))
        for output in outputs:
            _check_output(output, annotated, force)
        linear = number("--scale", scale, 1e-6, 1e6) * up_axis(up)
        model = make_model(mesh.stem, {"annotation" if annotated else "model": mesh}, False).changed(linear)
        check_size(mesh.stem, model, False)
        ports, use = model.ports or find_ports(model.shape), find_affordance(model.shape, model.handle, model.ports)
    size = " × ".join(f"{100 * side:.1f}" for side in model.shape.bounds[1] - model.shape.bounds[0])
    typer.echo(f"{mesh.name}: {size} cm, with {'its own ports' if model.ports else 'ports found from its shape'}")
    for port in ports:
        typer.echo(f"  {port.name:<12} {port.kind or '':<7} {port.form:<9} reluctance {port.reluctance:g}")
    for region in (*model.keep_off, *use.keep_off):
        typer.echo(f"  {region.name:<12} {'':<7} {region.form:<9} keep off")
    if use.grip != "none":
        typer.echo(f"  It is used in a {use.grip} grip{', and kept upright' * use.is_upright}.")
    for output in outputs:
        with working(f"Writing {output}"), replacing(output) as file:
            if output.suffix.lower() == ".xml":
                file.write(annotation_xml(ports, mesh, output.parent, up, scale, use))
            else:
                from ..rendering.port_picture import write_port_picture

                write_port_picture(model.shape, [*use.markers(), *ports], [*model.keep_off, *use.keep_off], file)
        typer.echo(f"wrote {output}")


def _check_output(output: Path, annotated: bool, force: bool) -> None:
    from ..world.annotation_writer import is_unedited

    if output.suffix.lower() != ".xml":
        return
    if annotated:
        raise InputError("an annotation can only be drawn. Ask for a .png, or give the mesh itself.", output)
    try:
        replaceable = force or not output.exists() or is_unedited(output.read_bytes())
    except OSError:
        replaceable = False
    if not replaceable:
        raise InputError("holds edits that would be lost. Choose another name, or add --force.", output)
