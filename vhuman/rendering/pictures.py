"""A recording as a contact sheet or a GIF, with the cameras chosen for it.

The contact sheet has up to five columns: the marks and the end, then the reach, the carry and the start as room allows.
The top row shows the whole scene. Each further row is a close-up of one working hand, up to three; a single hand is
shown from two sides.

A working hand is one that has a mark. If there are no marks, as after a failed grasp, it is the hand that moves most.
The close-up follows it from the side on which most of the fingers and the object can be seen.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..formats.recording import Recording
from .camera import Camera
from .closeup import CloseUp
from .frame_contents import WorkingHand, frame_at, surfaces_at, working_hands
from .moments import happening, lettering, moments
from .overview import overview
from .palette import Palette
from .raster import render
from .studio import ACCENT, FAINT, INK, PAPER

Progress = Callable[[int, int], None]  # called with how many moments are drawn, and how many there are

_GAP, _CAPTION = 4, 32  # pixels
_MOST_HANDS = 3
_GIF_FPS = 17  # roughly: whole frames are skipped


@dataclass(frozen=True)
class View:
    title: str
    size: tuple[int, int]
    cameras: Sequence[Camera]  # one for each frame


def write_contact_sheet(
    recording: Recording,
    file: BinaryIO,
    progress: Progress | None = None,
    *,
    tile: int = 384,
    columns: int = 5,
    views: list[View] | None = None,
) -> None:
    """Write a PNG with a column for each telling moment: the whole scene, over close-ups `tile` pixels square.

    `views`, each `tile` wide, take the place of those.
    """
    hands = [] if views else working_hands(recording)
    chosen = moments(recording, hands, columns)
    stills = [frame for frame, _ in chosen]
    views = views or views_of(recording, hands, (tile, tile * 9 // 8), tile, both_sides=len(hands) == 1, stills=stills)
    height = _CAPTION + sum(view.size[1] + _GAP for view in views)
    sheet = Image.new("RGB", (_GAP + len(chosen) * (tile + _GAP), height), PAPER)
    shots = shoot(recording, views, stills, progress)
    for column, ((frame, label), pictures) in enumerate(zip(chosen, shots, strict=True)):
        left, top = _GAP + column * (tile + _GAP), _CAPTION
        _caption(sheet, (left, 0), tile, frame / recording.fps, label)
        for view, picture in zip(views, pictures, strict=True):
            sheet.paste(_titled(picture, view.title if column == 0 else ""), (left, top))
            top += view.size[1] + _GAP
    sheet.save(file, "PNG")


def write_gif(
    recording: Recording,
    file: BinaryIO,
    progress: Progress | None = None,
    *,
    height: int = 400,
    views: list[View] | None = None,
) -> None:
    """Write a looping GIF at real speed: the whole scene, beside a close-up of each working hand; or `views`."""
    views = views or views_of(recording, working_hands(recording), (height * 7 // 8, height), height, both_sides=False)
    last = recording.frame_count - 1
    frames = [*range(0, last, max(1, round(recording.fps / _GIF_FPS))), last]
    samples = frames[:: len(frames) // 8 + 1]  # drawn first, to choose the palette
    order = samples + sorted(set(frames) - set(samples))
    shots = shoot(recording, views, order, progress)
    strips = (strip_of(recording, views, pictures, frame) for frame, pictures in zip(order, shots, strict=True))
    first = [next(strips) for _ in samples]
    palette = Palette(first)
    images = dict(zip(order, [palette.apply(strip) for part in (first, strips) for strip in part], strict=True))
    # GIF counts hundredths of a second. Rounding the times, not the delays, keeps the speed exact.
    delays = np.diff(np.rint(np.array(frames) / recording.fps * 100)).astype(int)
    durations = [10 * max(int(delay), 2) for delay in delays] + [700]  # players slow down anything under 2
    rest = [images[frame] for frame in frames[1:]]
    images[0].save(file, "GIF", save_all=True, append_images=rest, duration=durations if rest else 700, loop=0)


def views_of(
    recording: Recording,
    hands: list[WorkingHand],
    wide: tuple[int, int],
    close: int,
    *,
    both_sides: bool,
    stills: Sequence[int] = (),
) -> list[View]:
    views = [View("", wide, [overview(recording, hands, wide[0] / wide[1])] * recording.frame_count)]
    for hand in hands[:_MOST_HANDS]:
        title = f"{hand.character.name}, {hand.side_name}" if len(recording.characters) > 1 else hand.side_name
        follow = CloseUp(recording, hand)
        views.append(View(title, (close, close), follow.cameras(stills=stills)))
        if both_sides:
            views.append(
                View(f"{title}, from another side", (close, close), follow.cameras(other_side=True, stills=stills))
            )
    return views


def shoot(
    recording: Recording, views: list[View], frames: list[int], progress: Progress | None
) -> Iterator[list[np.ndarray]]:
    """Each frame's pictures, drawn a few frames at a time: the kernels release the interpreter's lock."""

    def draw(frame: int) -> list[np.ndarray]:
        surfaces = surfaces_at(recording, frame)
        return [render(surfaces, view.cameras[frame], view.size) for view in views]

    workers = min(os.cpu_count() or 1, 8)
    with ThreadPoolExecutor(workers) as pool:
        for start in range(0, len(frames), 2 * workers):
            for done, pictures in enumerate(pool.map(draw, frames[start : start + 2 * workers]), start + 1):
                if progress:
                    progress(done, len(frames))
                yield pictures


def strip_of(recording: Recording, views: list[View], pictures: list[np.ndarray], frame: int) -> np.ndarray:
    """One frame of a GIF: the pictures side by side, over a timeline and the latest mark."""
    width, top = sum(view.size[0] + _GAP for view in views) - _GAP, views[0].size[1]
    strip, left = Image.new("RGB", (width, top + _GAP + _CAPTION), PAPER), 0
    for view, picture in zip(views, pictures, strict=True):
        strip.paste(_titled(picture, view.title), (left, 0))
        left += view.size[0] + _GAP
    draw, scale = ImageDraw.Draw(strip), (width - 1) / max(recording.frame_count - 1, 1)
    draw.rectangle((0, top, frame * scale, top + _GAP - 1), FAINT)
    for mark in recording.marks:
        at = frame_at(recording, mark.time)
        draw.rectangle((at * scale - 1, top, at * scale + 1, top + _GAP - 1), ACCENT)
    label = happening(recording, frame - round(0.4 * recording.fps), 0.4)  # from each mark, for 0.8 s
    _caption(strip, (0, top + _GAP), width, frame / recording.fps, label)
    return np.asarray(strip)


def _caption(image: Image.Image, corner: tuple[int, int], width: int, time: float, label: str) -> None:
    band, font = Image.new("RGB", (width, _CAPTION), PAPER), ImageFont.load_default(16)  # it clips long names
    draw = ImageDraw.Draw(band)
    draw.text((8, 6), f"{time:.2f} s", FAINT, font)
    draw.text((72, 6), lettering(label), INK, font)
    image.paste(band, corner)


def _titled(picture: np.ndarray, title: str) -> Image.Image:
    image = Image.fromarray(picture)
    if title := lettering(title):
        draw, font = ImageDraw.Draw(image, "RGBA"), ImageFont.load_default(13)
        draw.rounded_rectangle((6, 6, 22 + draw.textlength(title, font), 28), 6, (*PAPER, 190))
        draw.text((14, 9), title, INK, font)
    return image
