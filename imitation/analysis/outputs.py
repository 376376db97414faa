"""From a recording's file to the files of its events and its plot."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from lxml import etree

from vhuman.grasping.database import GraspDatabase
from vhuman.scene.arguments import PathLike
from vhuman.support.errors import InputError
from vhuman.support.files import check_outputs, replacing

from ..events import Event, EventSequence, ObjectState, events_xml
from ..recording.sources import read_recording
from .analyser import Analysis
from .classifier import Classifier
from .plot import write_plot
from .user_model import read_examples

EVENTS, PLOT = ENDINGS = ".xml", ".png"


def analyze(
    recording: PathLike,
    *outputs: PathLike,
    model: PathLike | None = None,
    by_posture: bool = False,
    grasps: Iterable[PathLike] = (),
) -> int:
    """Write a recording's grasp events (.xml) and a plot (.png), and return the count of grasps. Raises `InputError`.

    `model` is a file from `vhuman train`, and `grasps` are folders of your own grasp types.
    """
    source, paths, own = Path(recording), list(map(Path, outputs)), None if model is None else Path(model)
    check_analysis_outputs(paths, [source, own])
    analysis = Analysis(read_recording(source), classifier_for(own, map(Path, grasps)), by_posture)
    save(analysis, source, paths)
    return analysis.timeline.grasps


def classifier_for(model: Path | None, folders: Iterable[Path]) -> Classifier:
    database = GraspDatabase(folders)
    return Classifier(() if model is None else read_examples(model, database), database)


def check_analysis_outputs(outputs: Sequence[Path], inputs: Iterable[Path | None]) -> None:
    check_outputs(outputs, inputs, ENDINGS)
    for path in outputs:
        if sum(other.suffix.lower() == path.suffix.lower() for other in outputs) > 1:
            raise InputError(f"is one of several {path.suffix} files. Give one.", path)


def save(analysis: Analysis, source: Path, outputs: Sequence[Path], *listeners: Callable[[Event], None]) -> None:
    """Run the analysis. Events are written as they come, so that a long recording's are never all in memory."""
    with ExitStack() as stack:
        files = {path.suffix.lower(): stack.enter_context(replacing(path)) for path in outputs}
        if EVENTS in files:
            listeners += (stack.enter_context(_event_writer(files[EVENTS], analysis.objects)),)
        for event in analysis:
            for listener in listeners:
                listener(event)
        if not analysis.timeline.tracks:
            raise InputError("shows no hand. Check the device, and record it again.", source)
        if PLOT in files:
            write_plot(analysis.timeline, source.name, files[PLOT])


@contextmanager
def _event_writer(file: BinaryIO, objects: tuple[ObjectState, ...]) -> Iterator[Callable[[Event], None]]:
    start = etree.fromstring(events_xml(EventSequence((), objects)))
    with etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element(start.tag, start.attrib):
            xml.write(start.text or "\n", *start)
            yield lambda event: xml.write("  ", *etree.fromstring(events_xml(EventSequence((event,)))))
    file.write(b"\n")
