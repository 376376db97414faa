"""The command that bakes a library of clips."""

from __future__ import annotations

from collections import Counter
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from ..support.errors import InputError
from ..support.extras import need
from .options import Fps, Grasps, Plans
from .progress import counting


def batch(
    objects: Annotated[list[Path], typer.Argument(help="Meshes, annotated objects, or folders of meshes.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to fill.")],
    character: Annotated[list[Path] | None, typer.Option(help="A rig, or builtin. May be repeated.")] = None,
    plan: Annotated[list[str] | None, typer.Option(help="By default, pick-up. May be repeated.")] = None,
    seeds: Annotated[int, typer.Option(min=1, max=10**6, help="How many. Each has the object in another place.")] = 1,
    param: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help="For the plans that take it.")] = None,
    format_: Annotated[list[str] | None, typer.Option("--format", help="By default, glb. May be repeated.")] = None,
    frames: Annotated[bool, typer.Option("--frames", help="Also write each frame's joints and contacts.")] = False,
    manifest: Annotated[Path | None, typer.Option(help="CSV or Parquet. By default, manifest.csv there.")] = None,
    scheduler: Annotated[str | None, typer.Option(help="The address of a Dask cluster to use.")] = None,
    workers: Annotated[int | None, typer.Option(min=1, help="Local processes. By default, one a core.")] = None,
    height: Annotated[float | None, typer.Option(help="The characters', in metres.")] = None,
    up: Annotated[str, typer.Option(help="The meshes' up axis: y or z.")] = "y",
    scale: Annotated[float, typer.Option(help="Metres in one unit of the meshes.")] = 1.0,
    mass: Annotated[float | None, typer.Option(help="Kilograms. By default, estimated.")] = None,
    fps: Fps = 30,
    plans: Plans = None,
    grasps: Grasps = None,
) -> None:
    """Bake characters × objects × plans × seeds. Run it again to go on where it was stopped.

    Example: vhuman batch meshes/ --character hero.glb --seeds 10 -o clips/
    """
    need("cluster", "distributed", "pyarrow")
    from ..batching.batch import BUILT_IN, Batch, objects_in
    from ..batching.cluster import connected, run_jobs
    from ..batching.jobs import Settings
    from ..batching.library import Library, check_manifest, write_manifest
    from ..scene.output_formats import REPORT, writer_for
    from ..support.files import check_writable
    from ..support.threads import core_count
    from ..support.xml import key

    if scheduler is not None and workers is not None:
        raise InputError("--workers is for local processes, and a --scheduler has its own. Keep one.")
    if up.lower() not in ("y", "z"):
        raise InputError(f"--up must be y or z, but is {up!r}.")
    if lone := [text for text in param or () if "=" not in text]:
        raise InputError(f"{lone[0]!r} has no value. Write it as in onto=Table.", "--param")
    endings = tuple(dict.fromkeys("." + name.lower().lstrip(".") for name in format_ or ["glb"]))
    for ending in set(endings) - {REPORT}:
        writer_for(Path(f"clip{ending}"))
    check_manifest(manifest := manifest or output / "manifest.csv")
    for path in (manifest, output / "clip"):
        check_writable(path)
    given = tuple((key(name), value) for name, _, value in (text.partition("=") for text in param or ()))
    settings = Settings(endings, frames, fps, up.lower(), scale, mass, height, given)
    files = objects_in(objects, output)
    characters = character or [BUILT_IN]
    whole = Batch(
        Library(output), characters, files, plan or ["pick-up"], range(seeds), settings, plans or [], grasps or []
    )
    try:
        with counting("Baking", len(whole)) as advance:

            def tell(row: dict[str, Any]) -> None:
                name = f"{row['character']}/{row['object']}/{row['plan']}-{row['seed']}"
                advance(f"{name}: {row['status']}: {row['reason']}" if row["reason"] else None)

            if (first := next(submissions := whole.submissions(tell), None)) is not None:
                with connected(scheduler, workers or min(core_count(), len(whole))) as client:
                    run_jobs(client, chain([first], submissions))
    finally:
        if whole.rows:
            write_manifest(manifest, (row for _, row in sorted((whole.library.rows() | whole.rows).items())))
    counts = Counter(row["status"] for row in whole.rows.values())
    summary = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    typer.echo(f"wrote {manifest}: {summary}; {whole.skipped} were done before")
    raise typer.Exit(int(counts["succeeded"] < len(whole)))
