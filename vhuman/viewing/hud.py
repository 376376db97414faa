"""What is drawn flat over the scene: the key legend, the timeline and name tags. Pixels count from the lower left."""

from __future__ import annotations

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont
from pyglet.image import ImageData
from pyglet.shapes import Rectangle
from pyglet.sprite import Sprite

from ..formats.recording import Recording
from ..rendering.moments import describe, lettering
from ..rendering.studio import ACCENT, FAINT, INK, PAPER
from .panels import Line

BAR_HEIGHT = 52
_LEFT, _RIGHT = 132, 24  # margins of the timeline; the clock is in the left one
_TRACK_Y = 16
_MOST_CACHED = 512

Legend = tuple[tuple[str, str, bool], ...]  # a key, what it does, and whether that is on


class Labels:
    def __init__(self) -> None:
        self._font = ImageFont.load_default(14)  # Pillow's own, so the system needs no fonts
        self._sprites: dict[object, Sprite] = {}

    def legend(self, rows: Legend, height: int) -> None:
        if rows not in self._sprites:
            column = max(104, *(int(self._font.getlength(key)) + 20 for key, _, _ in rows))
            width = max(226, *(column + int(self._font.getlength(action)) + 8 for _, action, _ in rows))
            image, draw = self._panel(width, 20 * len(rows) + 14)
            for line, (key, action, active) in enumerate(rows):
                draw.text((10, 8 + 20 * line), key, FAINT, self._font)
                draw.text((column, 8 + 20 * line), action, ACCENT if active else INK, self._font)
            self._keep(rows, image)
        self._place(rows, 10, height - 10 - self._sprites[rows].height)

    def panel(self, lines: Sequence[Line], x: int, top: int, window_width: int) -> None:
        """A negative `x` is from the window's right edge to the panel's."""
        if lines and lines not in self._sprites:
            texts = [(10 + 12 * indent, lettering(text), color) for indent, text, color in lines]
            width = max(x + int(self._font.getlength(text)) + 10 for x, text, _ in texts)
            image, draw = self._panel(width, 18 * len(lines) + 12)
            for row, (left, text, color) in enumerate(texts):
                draw.text((left, 6 + 18 * row), text, color, self._font)
            self._keep(lines, image)
        if lines:
            sprite = self._sprites[lines]
            self._place(lines, x if x >= 0 else window_width + x - sprite.width, top - sprite.height)

    def tag(self, text: str, x: float, y: float, color: tuple[int, int, int] = INK) -> None:
        text = lettering(text)
        if (text, color) not in self._sprites:
            image, draw = self._panel(int(self._font.getlength(text)) + 12, 22)
            draw.text((6, 2), text, color, self._font)
            self._keep((text, color), image)
        self._place((text, color), x, y)

    def tags(self, names: Sequence[tuple[str, float, float]]) -> None:
        """Put names beside points, moving a name down when it would cover another."""
        taken: list[tuple[float, float]] = []
        for name, x, y in sorted(names, key=lambda item: -item[2]):
            for other_x, other_y in taken:
                if abs(x - other_x) < 110 and abs(y - other_y) < 24:
                    y = other_y - 24
            taken.append((x, y))
            self.tag(name, x, y)

    def _panel(self, width: int, height: int) -> tuple[Image.Image, ImageDraw.ImageDraw]:
        image = Image.new("RGBA", (width, height), (*PAPER, 0))
        draw = ImageDraw.Draw(image)
        draw.rounded_rectangle((0, 0, width - 1, height - 1), 6, (*PAPER, 225))
        return image, draw

    def _keep(self, key: object, image: Image.Image) -> None:
        if len(self._sprites) >= _MOST_CACHED:
            self._sprites.pop(next(iter(self._sprites))).delete()
        upright = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        self._sprites[key] = Sprite(ImageData(*image.size, "RGBA", upright.tobytes()))

    def _place(self, key: object, x: float, y: float) -> None:
        self._sprites[key].position = round(x), round(y), 0
        self._sprites[key].draw()


class Hud(Labels):
    """With a recording's timeline."""

    def __init__(self, recording: Recording) -> None:
        super().__init__()
        self.recording = recording

    def frame_under(self, x: float, width: int) -> int:
        return round((x - _LEFT) / max(width - _LEFT - _RIGHT, 1) * (self.recording.frame_count - 1))

    def timeline(self, frame: int, width: int) -> None:
        recording, length = self.recording, max(width - _LEFT - _RIGHT, 1)
        scale, time = length / max(recording.duration, 1e-9), frame / recording.fps
        _fill(0, 0, width, BAR_HEIGHT, PAPER)
        _fill(_LEFT, _TRACK_Y - 2, length, 4, (70, 76, 88))
        _fill(_LEFT, _TRACK_Y - 2, time * scale, 4, FAINT)
        self.tag(f"{time:.2f} / {recording.duration:.2f} s", 8, _TRACK_Y - 11, INK)
        free = 0.0
        for mark in sorted(recording.marks, key=lambda mark: mark.time):
            x = _LEFT + min(mark.time * scale, length)
            _fill(x - 1, _TRACK_Y - 7, 3, 14, ACCENT)
            text = lettering(describe(mark))
            room = self._font.getlength(text) + 12
            if (left := min(x - room / 2, width - room)) >= free:  # a crowded mark goes without its name
                self.tag(text, left, _TRACK_Y + 11, ACCENT)
                free = left + room
        _fill(_LEFT + time * scale - 3, _TRACK_Y - 9, 7, 18, INK)


def _fill(x: float, y: float, width: float, height: float, color: tuple[int, int, int]) -> None:
    shape = Rectangle(round(x), round(y), round(width), round(height), color)
    shape.draw()
    shape.delete()
