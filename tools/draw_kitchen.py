"""Draws the README's picture: python tools/draw_kitchen.py docs/images/kitchen.jpg"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import vhuman as vh
from vhuman.formats.recording import Recording
from vhuman.geometry.transforms import Y
from vhuman.rendering.camera import Camera, bearing
from vhuman.rendering.frame_contents import frame_at, surfaces_at
from vhuman.rendering.raster import render
from vhuman.rendering.studio import PAPER

WIDE, CLOSE, GAP = (1004, 684), 340, 4


def draw(recording: Recording) -> Image.Image:
    places = {track.name: track.transforms for track in recording.objects}

    def grasped(name: str, by: str) -> int:
        return frame_at(recording, next(m.time for m in recording.marks if (m.object, m.character) == (name, by)))

    pouring, drinking = (int(places[name][:, 1, 1].argmin()) for name in ("Bottle", "Mug"))
    close_ups = [  # a frame, the object in the middle, a height above its origin, the camera's bearing and distance
        (grasped("Can", "Guest") + 4, "Can", 0.33, (-75, 10), 2.2),
        (grasped("Mug", "Guest"), "Mug", 0.05, (175, 32), 0.75),
        (drinking, "Mug", 0.05, (-150, 5), 0.95),
        (int(places["Pot"][:, 1, 3].argmax()), "Pot", 0.0, (95, 25), 1.15),
    ]
    sheet = Image.new("RGB", (WIDE[0] + 2 * (CLOSE + GAP), WIDE[1]), PAPER)
    whole = Camera(np.array([1.5, 1.9, 4.6]), np.array([0.42, 0.93, -0.5]), 26)
    sheet.paste(Image.fromarray(render(surfaces_at(recording, pouring), whole, WIDE)))
    for k, (frame, name, above, angles, distance) in enumerate(close_ups):
        target = places[name][frame, :3, 3] + above * Y
        camera = Camera(target + distance * bearing(*np.radians(angles)), target)
        corner = (WIDE[0] + GAP + k % 2 * (CLOSE + GAP), k // 2 * (CLOSE + GAP))
        sheet.paste(Image.fromarray(render(surfaces_at(recording, frame), camera, (CLOSE, CLOSE))), corner)
    return sheet


if __name__ == "__main__":
    clip = vh.Scene.load(Path(__file__).resolve().parents[1] / "scenes" / "kitchen.xml").bake()
    if not clip.succeeded:
        sys.exit(str(clip.tasks))
    draw(clip._recording).save(sys.argv[1], quality=88)
