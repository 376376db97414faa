"""Writing a performance in any format, with cameras that keep up with the performers."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..formats.recording import Recording
from ..geometry.transforms import rigid
from ..rendering.camera import Camera, bearing
from ..rendering.overview import overview
from ..rendering.pictures import View, write_contact_sheet, write_gif
from ..scene.output_formats import writer_for
from ..support.errors import InputError
from ..support.files import write_together

_SOLO = (".bvh", ".vrma")  # they hold one character
_TILE = 384
_EASE = 0.4  # seconds over which a camera's path is smoothed

Angle = tuple[float, float]  # degrees round from straight ahead, and up


def check_ending(path: Path, humanoid: bool) -> None:
    if path.suffix.lower() == ".json":
        raise InputError("a performance has no report. End the name with .glb, .bvh, .png or .gif, for example.", path)
    if path.suffix.lower() == ".vrma" and not humanoid:
        raise InputError("VRMA holds only humanoids. Save a creature as .glb, .fbx, .x3d or .bvh.", path)
    writer_for(path)


def check_formats(still: Recording, paths: Sequence[Path], acts: int) -> None:
    """Find out from one frame whether a format can hold these figures, before a live take is lost to that."""
    for path in paths:
        if path.suffix.lower() in _SOLO:
            if acts > 1:
                raise InputError("that format holds one figure. Save several as .glb, .fbx or .x3d.", path)
            _write(still, path, io.BytesIO(), (0, 0), acts)


def save_performance(recording: Recording, paths: Sequence[Path], angle: Angle, acts: int = 1) -> None:
    """All of the files are written, or none. The first `acts` characters are the acts' own figures."""
    write_together((path, partial(_write, recording, path, angle=angle, acts=acts)) for path in paths)


def cameras_for(recording: Recording, angle: Angle, aspect: float) -> list[Camera]:
    """One for each frame. They follow the middle of the characters along the floor."""
    roots = [t.placements[:, :3, :3] @ t.poses[:, -1, :, None] + t.placements[:, :3, 3:] for t in recording.characters]
    reach = max(1, round(2 * _EASE * recording.fps))
    bell, path = np.hanning(2 * reach + 1), np.mean(roots, 0)[..., 0] * [1, 0, 1]
    path = np.pad(path, ((reach, reach), (0, 0)), "edge")
    path = np.column_stack([np.convolve(column, bell / bell.sum(), "valid") for column in path.T])
    centred = [replace(track, placements=rigid(None, -path) @ track.placements) for track in recording.characters]
    camera = overview(replace(recording, characters=tuple(centred)), [], aspect, bearing(*np.radians(angle)))
    return [replace(camera, eye=camera.eye + shift, target=camera.target + shift) for shift in path]


def _write(recording: Recording, path: Path, file: BinaryIO, angle: Angle, acts: int) -> None:
    def view(size: tuple[int, int], turn: float = 0, of: Recording = recording, title: str = "") -> View:
        return View(title, size, cameras_for(of, (angle[0] + turn, angle[1]), size[0] / size[1]))

    kind, own = path.suffix.lower(), replace(recording, characters=recording.characters[:acts])
    if kind == ".png":
        views = [view((_TILE, _TILE * 7 // 8)), view((_TILE, _TILE), -25, own, "closer, from the side")]
        write_contact_sheet(recording, file, tile=_TILE, views=views)
    elif kind == ".gif":
        write_gif(recording, file, views=[view((560, 400))])
    elif kind == ".mp4":
        from ..rendering.video import write_mp4

        write_mp4(recording, file, views=[view((832, 544))])
    else:
        writer_for(path)(own if kind in _SOLO else recording, file)
