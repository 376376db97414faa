"""A character with its mapped joints drawn over it, so that a wrong mapping shows at a glance."""

from __future__ import annotations

from collections.abc import Mapping
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..body.figure import Figure
from ..body.hanim import SIDES, is_standard, kind
from ..body.postures import relaxed
from ..geometry.transforms import Y, Z, transform_points, unit
from .camera import Camera
from .moments import lettering
from .raster import render
from .studio import INK, PAPER

_COLOURS = {"l_": (20, 110, 220), "r_": (215, 60, 40)}
_TRUNK = (20, 120, 60)
_HEIGHT, _WIDTH, _LINE = 900, 1040, 21  # pixels, of the whole body's picture and of a label


def write_rig_picture(figure: Figure, bones: Mapping[str, str], file: BinaryIO) -> None:
    """Write a PNG: the body with each joint's bone named, and each hand open and curled. `bones` has those names."""
    skeleton, tile = figure.skeleton, _HEIGHT // 2
    pose = relaxed(skeleton)
    for side in SIDES:
        pose[skeleton.index[f"{side}_shoulder"]] = 0.25, 0.6, 0
        pose[skeleton.index[f"{side}_wrist"]] = -1.2, 0, 0
    curled, opened = skeleton.constrained(pose), skeleton.constrained(pose)
    digits = [j for j, name in enumerate(skeleton.names) if (kind(name) or "").startswith(("finger", "thumb"))]
    curled[digits] *= [[1.3 if "thumb" in skeleton.names[joint] else 2.0] for joint in digits]
    opened[digits] = 0

    top = max(surface.vertices[:, 1].max() for surface in figure.posed(skeleton.frames(opened)))
    sheet = Image.new("RGB", (_WIDTH + 2 * tile, _HEIGHT), PAPER)
    body = [j for j, name in enumerate(skeleton.names) if is_standard(name) and j not in digits]
    camera = Camera(top * (0.55 * Y + 2.3 * Z), top * 0.5 * Y)
    sheet.paste(_view(figure, opened, camera, (_WIDTH, _HEIGHT), body, bones), (0, 0))
    for column, side in enumerate(SIDES[::-1]):
        wrist = skeleton.index[f"{side}_wrist"]
        own = [wrist, *(joint for joint in digits if skeleton.names[joint][0] == side)]
        size, frame = np.ptp(skeleton.positions[own, 1]), skeleton.frames(opened)[wrist]
        inward, target = 1 if side == "r" else -1, transform_points(frame, -0.6 * size * Y)
        for row, (shown, way) in enumerate(((opened, (inward, 0, 0)), (curled, (inward, -0.2, 0.9)))):
            camera = Camera(target + 3.2 * size * frame[:3, :3] @ unit(way), target)
            picture = _view(figure, shown, camera, (tile, tile), [] if row else own, {})
            sheet.paste(picture, (_WIDTH + column * tile, row * tile))
    sheet.save(file, "PNG")


def _view(
    figure: Figure, pose: np.ndarray, camera: Camera, size: tuple[int, int], joints: list[int], bones: Mapping[str, str]
) -> Image.Image:
    skeleton, frames = figure.skeleton, figure.skeleton.frames(pose)
    image = Image.fromarray(render(figure.posed(frames), camera, size))
    seen = transform_points(camera.view, frames[:, :3, 3])
    spots = seen[:, :2] / seen[:, 2:] * size[1] / 2 / camera.slope + np.array(size) / 2
    draw, font = ImageDraw.Draw(image, "RGBA"), ImageFont.load_default(14)
    columns: dict[bool, list[int]] = {False: [], True: []}
    for joint in joints:
        name, (x, y) = skeleton.names[joint], spots[joint]
        colour = _COLOURS.get(name[:2], _TRUNK)
        if skeleton.parents[joint] in joints:
            draw.line((*spots[skeleton.parents[joint]], x, y), colour, 2)
        draw.ellipse((x - 4, y - 4, x + 4, y + 4), INK, colour, 2)
        if name in bones:
            columns[name.startswith("l_") if name[:2] in _COLOURS else joint % 2 == 1].append(joint)
        elif not bones and name.endswith("3"):
            draw.text((x, y + 10), name[2:-1], INK, font, anchor="mt", stroke_width=2, stroke_fill=PAPER)
    for right, column in columns.items():
        y, x = 0.0, size[0] - 300 if right else 300
        for joint in sorted(column, key=lambda joint: spots[joint, 1]):
            name, y = skeleton.names[joint], max(y + _LINE, spots[joint, 1] - 2 * _LINE)
            colour, text = _COLOURS.get(name[:2], _TRUNK), lettering(f"{name}: {bones[name].split(':')[-1][-26:]}")
            draw.line((x, y, *spots[joint]), (*colour, 70))
            draw.text((x + (6 if right else -6), y), text, colour, font, anchor="lm" if right else "rm")
    return image
