"""`vhuman analyze` and `vhuman train`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vhuman.cli.options import Grasps
from vhuman.cli.progress import working
from vhuman.support.errors import InputError, log
from vhuman.support.files import check_outputs

if TYPE_CHECKING:
    from ..events import Event
    from ..recording.demonstration import Demonstration


class Side(str, Enum):
    left = "left"
    right = "right"


Hand = Annotated[Side, typer.Option(case_sensitive=False, help="The hand, in a file that does not say.")]
User = Annotated[str | None, typer.Option(help="Whose calibration to use, for a CSV file of raw glove values.")]
ByPosture = Annotated[bool, typer.Option("--by-posture", help="Find grasps by the fingers alone, ignoring objects.")]


def analyze(
    recording: Annotated[Path, typer.Argument(help="From `vhuman record`, or CSV, BVH, a Leap or a WebXR capture.")],
    output: Annotated[
        list[Path] | None, typer.Option("--output", "-o", help="The events (.xml), or a plot (.png). May be repeated.")
    ] = None,
    model: Annotated[Path | None, typer.Option(help="Your own, from `vhuman train`.")] = None,
    by_posture: ByPosture = False,
    hand: Hand = Side.right,
    user: User = None,
    grasps: Grasps = None,
) -> None:
    """Find the grasps and releases in a recording, and name each grasp in every taxonomy.

    Example: vhuman analyze demo.jsonl -o events.xml -o timeline.png
    """
    outputs, lines = output or [], list[str]()
    with working("Analysing"):
        from ..analysis import Analysis
        from ..analysis.outputs import check_analysis_outputs, classifier_for, save

        check_analysis_outputs(outputs, [recording, model])
        analysis = Analysis(_read(recording, hand, user), classifier_for(model, grasps or ()), by_posture)
        save(analysis, recording, outputs, lambda event: lines.append(_line(event)))
    timeline, going_by = analysis.timeline, "posture alone" if analysis.by_posture else "contacts"
    count = timeline.grasps
    lines.append(f"{count} grasp{'s' * (count != 1)} in {timeline.end - timeline.start:.1f} s, going by {going_by}.")
    typer.echo("\n".join([*lines, *(f"wrote {path}" for path in outputs)]))
    if not count and not analysis.by_posture:
        log.warning("no hand held an object. If the grasps were mimed, add --by-posture.")


def train(
    recordings: Annotated[list[Path], typer.Argument(help="Recordings of one user's grasps.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model to write (.json).")],
    label: Annotated[
        list[str] | None,
        typer.Option(
            help="One for each recording, in order: the type of all its grasps, or of each with commas between. "
            "- leaves a grasp out, and a taxonomy's name means all its types in order."
        ),
    ] = None,
    model: Annotated[Path | None, typer.Option(help="An earlier model to add to. It may be the output too.")] = None,
    by_posture: ByPosture = False,
    hand: Hand = Side.right,
    user: User = None,
    grasps: Grasps = None,
) -> None:
    """Fit the grasp classifier to one user, for `vhuman analyze --model`.

    Without labels, a dozen or more varied grasps calibrate it. With them, it learns the user's own way with each type.

    Example: vhuman train cans.jsonl keys.jsonl --label cylindrical --label feix:lateral -o me.json
    """
    if label and len(label) != len(recordings):
        counts = f"{len(label)} for {len(recordings)}"
        raise InputError(f"give --label once for each recording, not {counts}. One recording's go apart by commas.")
    with working("Training"):
        from vhuman.grasping.database import GraspDatabase

        from ..analysis import Analysis
        from ..analysis.user_model import check_examples, examples_of, labels_in, read_examples, write_examples

        check_outputs([output], recordings, [".json"])
        database = GraspDatabase(grasps or ())
        labels = [labels_in(text, database) for text in label] if label else [[] for _ in recordings]
        examples = read_examples(model, database) if model else []
        for path, own in zip(recordings, labels, strict=True):
            events = Analysis(_read(path, hand, user), by_posture=by_posture)
            examples += examples_of([event for event in events if event.type == "grasp"], own, path)
        check_examples(examples)
        write_examples(examples, output)
    for name, count in Counter(example.grasp or "unlabelled" for example in examples).items():
        typer.echo(f"{count:4} {name}")
    typer.echo(f"wrote {output}")


def _read(path: Path, hand: Side, user: str | None) -> Demonstration:
    from ..devices.calibration import calibration_of
    from ..recording.sources import read_recording

    return read_recording(path, hand.value[0], calibration_of(user))


def _line(event: Event) -> str:
    facts = [event.object]
    if event.type == "grasp":
        facts += [f"{category.name} {category.confidence:.0%}" for category in event.categories]
    elif (placement := event.placement) is not None:
        facts += [f"onto {placement.onto}", placement.beside and f"beside {placement.beside}"]
    facts[1:1] = [" ".join(filter(None, (action.type, action.target))) for action in event.actions]
    side = "left" if event.side == "l" else "right"
    return f"{event.time:8.2f} s  {side:<5} {event.type:<7}  {', '.join(filter(None, facts))}".rstrip()


COMMANDS: tuple[Callable[..., None], ...] = (analyze, train)
