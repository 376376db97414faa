"""A mapping drawn: the creature and the hands in their starting poses, each limb in the colour of its finger."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ...body.figure import Figure
from ...body.hanim import SIDE_WORDS, SIDES
from ...geometry.surface import Material
from ...geometry.transforms import X, Y, rigid, rotation, transform_points
from ...rendering.camera import bearing
from ...rendering.moments import lettering
from ...rendering.overview import overview
from ...rendering.raster import render
from ...rendering.studio import FAINT, INK, PAPER
from ..bare_hands import bare_hand, hand_pose
from ..troupe import PosedFigure, recording_of
from . import hands
from .display import wrist_frame
from .mapping import Mapping

# sRGB: the left hand's five digits, the right hand's, and then the right wrist and the left.
_COLOURS = np.array(
    [
        *((30, 100, 235), (20, 190, 220), (25, 165, 90), (150, 205, 40), (135, 115, 240)),
        *((230, 45, 45), (250, 135, 25), (245, 205, 35), (245, 105, 185), (165, 55, 170)),
        *((140, 85, 45), (45, 95, 105)),
    ]
)
_CLAY = (0.55, 0.54, 0.52)
_HEIGHT, _CREATURE, _HANDS, _LINE, _DOT = 720, 880, 640, 22, 10  # pixels
_SEGMENTS = {"0": "root", "1": "knuckle", "2": "middle joint", "3": "end joint"}

Dot = tuple[int, np.ndarray, int]  # a pair's number, where it is, and its driver


def driver_words(driver: int) -> str:
    side, part = hands.NAMES[driver].split("_")
    if part == "wrist":
        return f"{SIDE_WORDS[side]} wrist"
    segment = "base" if part == "thumb1" else _SEGMENTS[part[-1]]
    return f"{SIDE_WORDS[side]} {part[:-1].replace('pinky', 'little')}, {segment}"


def described(mapping: Mapping) -> list[tuple[int, int, str]]:
    """Each driver in the hands' order, with its control joint and the names of all that it drives."""
    names, rows = mapping.creature.names, []
    for driver, control in sorted(zip(mapping.drivers.tolist(), mapping.controls, strict=True)):
        joints = [control, *(joint for joint, (leader, _) in mapping.copies.items() if leader == control)]
        rows.append((driver, control, " + ".join(names[joint] for joint in joints)))
    return rows


def write_mapping_picture(mapping: Mapping, file: BinaryIO) -> None:
    rows, creature = described(mapping), mapping.creature
    lines = -(-len(rows) // 4)
    sheet = Image.new("RGB", (_CREATURE + 4 + _HANDS, _HEIGHT + 20 + _LINE * lines), PAPER)

    tints = {control: driver for driver, control, _ in rows}
    tints |= {joint: tints[leader] for joint, (leader, _) in mapping.copies.items()}
    places = creature.skeleton.frames(mapping.start)[:, :3, 3]
    dots = [(number, places[control], driver) for number, (driver, control, _) in enumerate(rows, 1)]
    part = PosedFigure("", _tinted(creature.figure, tints), mapping.start, np.eye(4))
    tall = creature.size[1] > 0.4 * creature.size.max()
    back = bearing(*np.radians((-50, 20) if tall else (-35, 42)))
    sheet.paste(_view([part], dots, back, (_CREATURE, _HEIGHT), f"{creature.name} in its starting pose"))

    parts, dots = _raised_hands(mapping, rows)
    for top, angle, title in ((0, (180, 62), "start from this pose: from above"), (1, (12, 5), "from the front")):
        view = _view(parts, dots, bearing(*np.radians(angle)), (_HANDS, _HEIGHT // 2 - 2), title)
        sheet.paste(view, (_CREATURE + 4, top * (_HEIGHT // 2 + 2)))

    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for number, (driver, _, names) in enumerate(rows):
        x, y = 22 + number // lines * (sheet.width // 4), _HEIGHT + 21 + number % lines * _LINE
        _dot(draw, x, y, number + 1, driver)
        draw.text((x + 18, y), driver_words(driver), FAINT, font, anchor="lm")
        draw.text((x + 182, y), lettering(names)[:24], INK, font, anchor="lm")
    sheet.save(file, "PNG")


def _raised_hands(mapping: Mapping, rows: Sequence[tuple[int, int, str]]) -> tuple[list[PosedFigure], list[Dot]]:
    parts, dots = [], []
    raised = rigid(rotation(-1.45 * X), 2 * Y)
    for side in mapping.sides:
        figure, angles = bare_hand(side), mapping.hand_start.reshape(2, -1, 2)[SIDES.index(side)]
        pose, frame = hand_pose(side, hands.posture_of(angles)), raised @ wrist_frame(mapping, side, angles, 0.21)
        places, tints = figure.skeleton.frames(pose, frame)[:, :3, 3], {}
        for number, (driver, _, _) in enumerate(rows, 1):
            if (name := hands.NAMES[driver])[0] == side:
                joint = figure.skeleton.index[name.replace("0", "1")]
                tints[joint] = driver
                dots.append((number, (places[joint] + places[0]) / 2 if "0" in name else places[joint], driver))
        parts.append(PosedFigure(side, _tinted(figure, tints), pose, frame))
    return parts, dots


def _colour(driver: int) -> np.ndarray:
    return np.asarray(_COLOURS[hands.FINGER[driver] if hands.FINGER[driver] >= 0 else hands.SIDE[driver] * -1 - 1])


def _tinted(figure: Figure, drivers: dict[int, int]) -> Figure:
    """In clay, with each driven joint's skin coloured. What hangs from a finger's joint has a paler shade."""
    colours = np.tile(_CLAY, (len(figure.skeleton), 1))
    for joint in range(len(colours)):
        leader = next((above for above in figure.skeleton.lineage(joint)[::-1] if above in drivers), None)
        if leader == joint or (leader is not None and hands.DIGIT[drivers[leader]] >= 0):
            assert leader is not None
            colours[joint] += (0.9 if leader == joint else 0.65) * ((_colour(drivers[leader]) / 255) ** 2.2 - _CLAY)
    clay, skins = Material("clay", (1.0, 1.0, 1.0)), []
    for skin in figure.skins:
        painted = np.einsum("vk,vkc->vc", skin.weights, colours[skin.joints])
        skins.append(replace(skin, surface=replace(skin.surface, material=clay, uv=None, colors=painted)))
    return replace(figure, skins=tuple(skins))


def _view(
    parts: list[PosedFigure], dots: list[Dot], back: np.ndarray, size: tuple[int, int], title: str
) -> Image.Image:
    camera = overview(recording_of([parts], 1), [], size[0] / size[1], back)
    surfaces = [s for part in parts for s in part.figure.posed(part.figure.skeleton.frames(part.pose, part.placement))]
    image = Image.fromarray(render(surfaces, camera, size))
    seen = transform_points(camera.view, [place for _, place, _ in dots])
    joints = seen[:, :2] / seen[:, 2:] * size[1] / 2 / camera.slope + np.array(size) / 2
    spots = joints + np.random.default_rng(0).uniform(-0.5, 0.5, joints.shape)
    for _ in range(40):  # push apart the numbers that cover one another
        gaps = spots[:, None] - spots
        apart = np.linalg.norm(gaps, axis=2, keepdims=True)
        spots += 0.3 * (gaps / (apart + 1e-9) * np.maximum(2 * _DOT + 1 - apart, 0)).sum(1)
    draw = ImageDraw.Draw(image)
    for joint, spot in zip(joints.tolist(), spots.tolist(), strict=True):
        draw.line((*joint, *spot), PAPER)
    for (number, _, driver), (x, y) in zip(dots, spots, strict=True):
        _dot(draw, x, y, number, driver)
    draw.text((12, 10), lettering(title), PAPER, ImageFont.load_default(16))
    return image


def _dot(draw: ImageDraw.ImageDraw, x: float, y: float, number: int, driver: int) -> None:
    colour = _colour(driver)
    draw.ellipse((x - _DOT, y - _DOT, x + _DOT, y + _DOT), tuple(colour.tolist()), INK)
    ink = PAPER if colour @ (0.3, 0.6, 0.1) > 140 else INK
    draw.text((x, y), str(number), ink, ImageFont.load_default(12), anchor="mm")
