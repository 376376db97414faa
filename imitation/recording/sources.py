"""Any file of moving hands, as a demonstration."""

from __future__ import annotations

from pathlib import Path

from vhuman.support.errors import InputError
from vhuman.support.text import lines_of

from ..devices.calibration import Calibration
from .bvh_hands import read_bvh
from .captures import COMPRESSED_JSON, read_capture
from .csv_hands import read_table
from .demonstration import Demonstration
from .landmark_columns import find_landmarks
from .landmark_hands import read_landmarks
from .storage import FORMAT, read_demonstration


def read_recording(path: Path, side: str = "r", calibration: Calibration | None = None) -> Demonstration:
    """A file of `vhuman record`, a Leap Motion or WebXR capture, BVH, or a CSV file of angles or landmarks.

    Its content tells which. Only the first has objects. `side` is for a hand that the file does not name, and
    `calibration` for raw values.
    """
    start = next((line.lstrip()[:200] for _, line in lines_of(path) if line.strip()), None)
    if start is None:
        raise InputError("is empty. Record or export it again.", path)
    if start.startswith("{"):
        return read_demonstration(path) if FORMAT in start or path.suffix == ".jsonl" else read_capture(path)
    if start.startswith(COMPRESSED_JSON) or path.suffix.lower() == ".json":
        return read_capture(path)
    if path.suffix.lower() == ".gz" and start.upper().startswith("HIERARCHY"):
        raise InputError("is a compressed BVH file. Unpack it.", path)
    if path.suffix.lower() == ".bvh" or start.upper().startswith("HIERARCHY"):
        return read_bvh(path, side)
    if start.startswith("PK\3\4"):
        raise InputError("is a workbook or an archive. Save its table as CSV.", path)
    if (columns := find_landmarks(path)) is not None:
        return read_landmarks(columns, side)
    return read_table(path, side, calibration or Calibration())
