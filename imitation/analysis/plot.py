"""A picture of a timeline: for each hand its phases, over its closure, its wrist's speed and its contacts."""

from __future__ import annotations

from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vhuman.rendering.moments import lettering
from vhuman.rendering.studio import ACCENT, FAINT, INK, PAPER

from .samples import smoothed
from .timeline import Timeline, Track

PHASES = {"reach": (86, 156, 232), "grasp": ACCENT, "carry": (104, 196, 132), "release": (232, 106, 110)}
_UNSEEN, _RULE = (70, 56, 82), (50, 55, 64)
_LEFT, _RIGHT, _TOP, _AXIS = 130, 24, 46, 34  # pixels
_BAND, _CURVE, _GAP = 66, 76, 12
_NARROWEST, _WIDEST, _SECOND = 1100, 6000, 40  # pixels: the plot's width, and a second's where there is room
_FINE = 2  # it is drawn this much larger, and shrunk
_LETTING_GO = 0.25  # seconds for which a release is shown

Colour = tuple[int, ...]


class _Sheet:
    def __init__(self, start: float, end: float, height: int) -> None:
        self.start, self.end = start, max(end, start + 0.1)
        self.width = int(np.clip(_SECOND * (end - start), _NARROWEST, _WIDEST))
        self.image = Image.new("RGB", (_FINE * (_LEFT + self.width + _RIGHT), _FINE * height), PAPER)
        self._draw, self._font = ImageDraw.Draw(self.image, "RGBA"), ImageFont.load_default(13 * _FINE)

    def x(self, time: float) -> float:
        return _LEFT + self.width * (min(time, self.end) - self.start) / (self.end - self.start)

    def text(self, x: float, y: float, text: str, colour: Colour = FAINT, anchor: str = "lm") -> float:
        """Returns its width."""
        self._draw.text((_FINE * x, _FINE * y), text, colour, self._font, anchor)
        return self.length(text)

    def length(self, text: str) -> float:
        return self._draw.textlength(text, self._font) / _FINE

    def box(self, left: float, top: float, right: float, bottom: float, colour: Colour) -> None:
        self._draw.rectangle([_FINE * edge for edge in (left, top, max(right, left + 0.5), bottom)], colour)

    def line(self, points: np.ndarray, colour: Colour) -> None:
        self._draw.line((_FINE * points).ravel().tolist(), colour, 3)


def write_plot(timeline: Timeline, title: str, file: BinaryIO) -> None:
    """As a PNG."""
    curves = {side: _curves(track) for side, track in sorted(timeline.tracks.items(), reverse=True)}
    bottom = _TOP + sum(_BAND + len(own) * (_CURVE + _GAP) for own in curves.values())
    sheet = _Sheet(timeline.start, timeline.end, bottom + _AXIS)
    sheet.text(12, 20, lettering(title), INK)
    x = _LEFT + _NARROWEST - 440.0
    for name, colour in (*PHASES.items(), ("not tracked", _UNSEEN)):
        sheet.box(x, 14, x + 12, 26, colour)
        x += 38 + sheet.text(x + 18, 20, name)
    rough = (sheet.end - sheet.start) * 70 / sheet.width
    step = next(k for k in np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(rough)) if k >= rough)
    for time in step * np.arange(np.ceil(sheet.start / step), sheet.end / step):
        sheet.box(sheet.x(time), _TOP, sheet.x(time), bottom, _RULE)
        sheet.text(sheet.x(time), bottom + 12, f"{time + 0:g} s", anchor="mm")
    top = _TOP
    for side, own in curves.items():
        track, height = timeline.tracks[side], _BAND + len(own) * (_CURVE + _GAP)
        sheet.text(12, top + 46, "left hand" if side == "l" else "right hand", INK)
        gaps = _gaps(track, sheet.start, sheet.end)
        for start, end in gaps:
            sheet.box(sheet.x(start), top + _BAND, sheet.x(end), top + height - _GAP, (*_UNSEEN, 200))
        _draw_phases(sheet, track, top, top + height - _GAP)
        for row, (name, (times, values, least)) in enumerate(own.items()):
            _draw_curve(sheet, top + _BAND + row * (_CURVE + _GAP), name, times, values, least, gaps)
        top += height
    sheet.image.reduce(_FINE).save(file, "PNG")


def _curves(track: Track) -> dict[str, tuple[np.ndarray, np.ndarray, float]]:
    """By name: times, values, and the least that the top of its scale is."""
    points = np.array(list(track.points))
    curves = {"closure": (points[:, 0], points[:, 1], 1.0)}
    tracked = points[~np.isnan(points[:, 3])]
    if len(tracked) and np.ptp(tracked[:, 0]) > 0.1:
        times, places = smoothed(tracked[:, 0].tolist(), tracked[:, 3:6])
        curves["speed, m/s"] = times, np.linalg.norm(np.gradient(places, times, axis=0), axis=1), 0.5
    if points[:, 2].any():
        curves["contacts"] = points[:, 0], points[:, 2], 5
    return curves


def _gaps(track: Track, start: float, end: float) -> list[tuple[float, float]]:
    times, unseen = np.array(list(track.points))[:, [0, -1]].T
    inner = [(times[row + 1] - length, times[row + 1]) for row, length in enumerate(np.diff(unseen)) if length]
    return [(a, b) for a, b in [(start, times[0]), *inner, (times[-1], end)] if b - a > 0.1]


def _draw_phases(sheet: _Sheet, track: Track, top: float, bottom: float) -> None:
    ends = [0.0, 0.0]  # of the labels so far, in two rows
    for episode in track.episodes:
        release = sheet.end if episode.release is None else episode.release
        carry = release if episode.carry is None else max(episode.carry, episode.grasp)
        edges = episode.reach, episode.grasp, carry, release, release + _LETTING_GO
        for colour, start, end in zip(PHASES.values(), edges, edges[1:], strict=False):
            if start < min(end, sheet.end):
                sheet.box(sheet.x(start), top + 38, sheet.x(end), top + 54, colour)
        left, right = sheet.x(episode.grasp), sheet.x(release)
        sheet.box(left, top + 54, right, bottom, (*INK, 14))
        sheet.box(left, top + 34, left + 1, bottom, ACCENT)
        if episode.release is not None:
            sheet.box(right, top + 34, right + 1, bottom, PHASES["release"])
        label = f"{lettering(episode.label)} ({episode.confidence:.2f})"
        left = min(left, _LEFT + sheet.width + _RIGHT - 4 - sheet.length(label))
        if (row := next((row for row in (0, 1) if ends[row] < left), None)) is not None:
            ends[row] = left + 8 + sheet.text(left, top + 25 - 16 * row, label, INK)


def _draw_curve(
    sheet: _Sheet,
    top: float,
    name: str,
    times: np.ndarray,
    values: np.ndarray,
    least: float,
    gaps: list[tuple[float, float]],
) -> None:
    low, high = min(np.floor(2 * values.min()) / 2, 0), max(np.ceil(2 * values.max()) / 2, least)
    sheet.text(12, top + _CURVE / 2, name)
    for level in {low, 0, high}:
        y = top + _CURVE * (high - level) / (high - low)
        sheet.box(_LEFT, y, _LEFT + sheet.width, y, _RULE)
        sheet.text(_LEFT - 6, np.clip(y, top + 4, top + _CURVE - 4), f"{level + 0:g}", anchor="rm")
    points = np.column_stack([[sheet.x(time) for time in times], top + _CURVE * (high - values) / (high - low)])
    # A point lies in a gap if an odd number of the gaps' edges come before it.
    stretches = np.searchsorted((np.reshape(gaps, (-1, 2)) + np.array([1e-6, -1e-6])).ravel(), times)
    for stretch in np.unique(stretches[stretches % 2 == 0]):
        sheet.line(points[stretches == stretch], INK)
