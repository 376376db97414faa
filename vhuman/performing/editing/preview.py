"""An edit on a character, to be looked at right away, and the same edit as a file."""

from __future__ import annotations

import io
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ...animation.playback import RATE
from ...body.figure import Figure
from ...formats.recording import Recording
from ...motion.anatomy import Anatomy
from ...scene.output_formats import writer_for
from ...support.errors import InputError, unknown
from .editor import describe, edit_motion
from .features import infer, ratio
from .footage import Footage, recording_of
from .inertial_velocity import Velocity
from .motion import Motion
from .parameterisation import EDITS, possible_edits


class Preview(NamedTuple):
    figure: Figure
    recording: Recording
    edit: str | None
    factor: float
    text: str


def preview(clip: Path, anatomy: Anatomy, edit: str | None, gestures: Sequence[Velocity]) -> Preview:
    """With fewer than a reference and a gesture, it is the clip as it is."""
    if edit not in (None, *EDITS):
        raise InputError(unknown("edit", str(edit)[:80], EDITS))
    motion = _motion(clip, anatomy)
    if len(gestures) < 2:
        return Preview(anatomy.figure, recording_of(motion, anatomy, RATE), None, 1.0, "")
    edit = edit or infer(gestures[0], gestures[1], possible_edits(motion))
    edited = edit_motion(motion, edit, factor := ratio(gestures[0], gestures[1], edit))
    recording = recording_of(edited.motion, anatomy, RATE)
    return Preview(anatomy.figure, recording, edit, factor, describe(motion, edit, factor, edited))


def export(clip: Path, shown: Preview, output: Path) -> bytes:
    """An output of the clip's own kind keeps its skeleton, units and rate. Any other has the preview's character."""
    source, file = Footage(clip).file, io.BytesIO()
    if source is not None and source.is_like(output) and shown.edit is not None:
        source.write(edit_motion(source.motion, shown.edit, shown.factor), file)
    else:
        writer_for(output)(shown.recording, file)
    return file.getvalue()


@lru_cache(maxsize=4)
def _motion(clip: Path, anatomy: Anatomy) -> Motion:
    return Footage(clip).on(anatomy)
