"""Draws the pictures of the performing tools' pages: python tools/draw_performing.py docs/images"""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

import vhuman as vh
from vhuman.motion.gestures.keys import GESTURES
from vhuman.performing.creature.creature import load_creature
from vhuman.performing.creature.mapping import find_mapping
from vhuman.performing.creature.picture import write_mapping_picture
from vhuman.performing.export import cameras_for
from vhuman.performing.puppet.act import PuppetAct
from vhuman.performing.puppet.loader import load_performer
from vhuman.performing.puppet.model import build_puppet
from vhuman.performing.puppet.rules import Rules
from vhuman.performing.troupe import Troupe
from vhuman.rendering.camera import Camera
from vhuman.rendering.frame_contents import surfaces_at
from vhuman.rendering.raster import render

TILE = 220, 270


def mapping() -> Image.Image:
    write_mapping_picture(find_mapping(load_creature(Path("newt")), "auto"), file := io.BytesIO())
    return Image.open(file).convert("RGB")


def puppet() -> Image.Image:
    performer, feed = load_performer(Path("walk"), None, 0.3, 60)
    troupe = Troupe([(PuppetAct(build_puppet(0.3), performer, Rules(), show_performer=True, show_hand=True), feed)])
    troupe.run(0)
    camera = cameras_for(recording := troupe.recording(), (-12, 6), 2)[45]
    return Image.fromarray(render(surfaces_at(recording, 45), camera, (1100, 550)))


def gestures() -> Image.Image:
    sheet, camera = (
        Image.new("RGB", (6 * TILE[0], 2 * TILE[1])),
        Camera(np.array([-1.3, 1.6, 2.9]), np.array([0, 1.45, 0])),
    )
    for k, (symbol, (name, _)) in enumerate(GESTURES.items()):
        (scene := vh.Scene()).add_character("Body").run("Gesture", symbol=symbol, size=0.85, emphasis=0.7)
        recording = scene.bake()._recording
        poses = recording.characters[0].poses
        farthest = int(np.abs(poses - poses[0]).sum((1, 2)).argmax())
        tile = Image.fromarray(render(surfaces_at(recording, farthest), camera, TILE))
        ImageDraw.Draw(tile).text((8, 6), f"{symbol}  {name}", "black", font_size=15)
        sheet.paste(tile, (k % 6 * TILE[0], k // 6 * TILE[1]))
    return sheet


if __name__ == "__main__":
    for draw in (mapping, puppet, gestures):
        draw().save(Path(sys.argv[1], f"{draw.__name__}.jpg"), quality=85)
