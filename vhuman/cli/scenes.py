"""The commands that run scenes."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..support.errors import InputError
from .outputs import Job, write_all
from .progress import working

if TYPE_CHECKING:
    from ..scene.clip import Clip
    from ..scene.scene import Scene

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


def run(
    scene: SceneFile,
    output: Outputs = None,
    report: Report = None,
    fps: Fps = 30,
    seed: Seed = 0,
    plans: Plans = None,
    grasps: Grasps = None,
    verify: Verify = False,
    style: StyleFile = None,
) -> None:
    """Run a scene's plans, and write the animation.

    Example: vhuman run demo -o demo.glb -o demo.png
    """
    _check_outputs(output or [], [report], [scene, style])
    with working("Loading"):
        loaded = _load(scene, seed, plans, grasps)
        if style is not None:
            from ..behaviors.style_file import read_style

            learned = read_style(style, loaded._stage.grasps)
            for actor in loaded._stage.actors.values():
                actor.style = learned
    _bake(loaded, fps, output or [], report, verify)


def grasp(
    mesh: Annotated[Path, typer.Argument(help="A mesh, in metres, or an annotated object's XML.")],
    output: Outputs = None,
    character: Annotated[Path | None, typer.Option(help="A rig. By default, the built-in human.")] = None,
    height: Annotated[float | None, typer.Option(help="The character's, in metres.")] = None,
    up: Annotated[str, typer.Option(help="The mesh's up axis: y or z.")] = "y",
    scale: Annotated[float, typer.Option(help="Metres in one unit of the mesh.")] = 1.0,
    heading: Annotated[float, typer.Option(help="Degrees by which to turn the mesh on the table.")] = 0.0,
    mass: Annotated[float | None, typer.Option(help="Kilograms. By default, estimated.")] = None,
    hand: Annotated[str | None, typer.Option(help="RightHand or LeftHand.")] = None,
    port: Annotated[str | None, typer.Option(help="A port of an annotated object.")] = None,
    grasp_type: Annotated[str | None, typer.Option(help="A type from the grasp database, such as tip.")] = None,
    report: Report = None,
    fps: Fps = 30,
    seed: Seed = 0,
    grasps: Grasps = None,
    verify: Verify = False,
    pin: Annotated[
        Path | None, typer.Option(help="A saved grasp to use. It is mirrored if --hand is the other.")
    ] = None,
    save_grasp: Annotated[Path | None, typer.Option(help="Write the grasp as XML, to edit and to pin.")] = None,
) -> None:
    """Pick one mesh up from a table, with no scene file.

    Example: vhuman grasp mug.obj --up z -o mug.glb
    """
    _check_outputs(output or [], [report, save_grasp], [mesh, character, pin])
    with working("Loading"):
        from ..scene.scene import Scene
        from ..scene.tabletop import lay_table
        from ..support.xml import Value, key

        scene = Scene(seed=seed, grasps=grasps or ())
        body = scene.add_character("Body", model=character, height=height)
        aside = 0.25 if key(hand or "").startswith("left") else -0.25
        name = lay_table(scene, body, mesh, aside, up=up.lower(), scale=scale, mass=mass, heading=heading, pin=pin)
        flags = {"object": name, "hand": hand, "port": port, "grasp-type": grasp_type}
        given = {key(flag): Value(flag, text, f"--{flag}") for flag, text in flags.items() if text}
        body._enqueue(Value("plan", "pick-up", ""), given)
    _bake(scene, fps, output or [], report, verify, save_grasp)


def check(
    files: Annotated[list[Path], typer.Argument(help="Scenes, plans, annotated objects or grasp types.")],
    plans: Plans = None,
    grasps: Grasps = None,
) -> None:
    """Validate files, and all that they refer to, without running anything.

    Example: vhuman check kitchen.xml
    """
    from ..scene.checking import check_file

    faults = 0
    for file in files:
        try:
            with working(f"Checking {file}"):
                summary = check_file(_find(file), plans or [], grasps or [])
            typer.echo(f"{file}: {summary}")
        except InputError as error:
            typer.echo(f"error: {error}", err=True)
            faults += 1
    raise typer.Exit(2 if faults else 0)


def view(scene: SceneFile, seed: Seed = 0, plans: Plans = None, grasps: Grasps = None) -> None:
    """Run a scene's plans, and play the result in a window. Saving the scene or a plan runs them again.

    Example: vhuman view demo
    """

    def tell(outcome: Clip | InputError) -> None:
        if isinstance(outcome, InputError):
            typer.echo(f"error: {outcome}", err=True)
        else:
            _tell(outcome)

    with working("Thinking"):
        from ..viewing.showing import Showing
        from ..viewing.window import show

        showing = Showing(_find(scene), partial(_load, scene, seed, plans, grasps), tell)
    _tell(showing.clip)
    show(showing.clip._recording, f"{scene.name} - vhuman", showing)
    raise typer.Exit(0 if showing.clip.succeeded else 1)


def _find(scene: Path) -> Path:
    from ..support.files import shipped

    ours = shipped("scenes") / f"{scene}.xml"
    return ours if not scene.is_file() and ours.is_file() else scene


def _load(scene: Path, seed: int, plans: list[Path] | None, grasps: list[Path] | None) -> Scene:
    from ..scene.scene import Scene

    return Scene.load(_find(scene), seed=seed, plans=plans or (), grasps=grasps or ())


def _check_outputs(outputs: list[Path], others: list[Path | None], inputs: list[Path | None]) -> None:
    """Refuse now what would be refused after the bake."""
    from ..scene.saving import REPORT, writer_for
    from ..support.files import check_writable

    for path in outputs:
        if path.suffix.lower() != REPORT:
            writer_for(path)
    paths = [*outputs, *filter(None, others)]
    for path in paths:
        if sum(path.resolve() == other.resolve() for other in paths) > 1:
            raise InputError("is named for two outputs. Give each its own file.", path)
        check_writable(path)
        if any(source is not None and source.resolve() == path.resolve() for source in inputs):
            raise InputError("is also an input, and would be lost. Choose another name.", path)


def _bake(
    scene: Scene, fps: float, outputs: list[Path], report: Path | None, verify: bool, save_grasp: Path | None = None
) -> None:
    with working("Thinking"):
        clip = scene.bake(fps)
    grasps = [grasp for task in clip.tasks for grasp in task.grasps]
    with working("Verifying"):
        held = [(grasp, grasp.verify()) for grasp in grasps if verify]
    jobs: list[Job] = [(path, partial(clip._write, path)) for path in outputs]
    jobs += [(report, clip._write_report)] if report else []
    jobs += [(save_grasp, grasps[-1]._write)] if save_grasp and grasps else []
    write_all(jobs)
    _tell(clip)
    for grasp, count in held:
        typer.echo(f"{grasp.object} stays in the hand in {count} of 6 directions of gravity", err=count < 6)
    raise typer.Exit(0 if clip.succeeded and all(count == 6 for _, count in held) else 1)


def _tell(clip: Clip) -> None:
    """Failures come last, and on standard error."""
    for task in sorted(clip.tasks, key=lambda task: (task.status.value == "failed", task.reason is not None)):
        holds = "; ".join(f"{g.object} in a {g.category} grasp, {g.hand}" for g in task.grasps)
        detail = task.reason or holds
        typer.echo(
            f"{task.character}: {task.plan} {task.status}{f': {detail}' if detail else ''}", err=bool(task.reason)
        )
