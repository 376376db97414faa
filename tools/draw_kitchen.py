"""Draws the README's picture: python tools/draw_kitchen.py docs/images/kitchen.gif"""

import sys
from pathlib import Path

import numpy as np

import vhuman as vh
from vhuman.rendering.camera import Camera
from vhuman.rendering.pictures import View, write_gif

FPS, SIZE = 8, (560, 310)

if __name__ == "__main__":
    clip = vh.Scene.load(Path(__file__).resolve().parents[1] / "scenes" / "kitchen.xml").bake(FPS)
    if not clip.succeeded:
        sys.exit(str(clip.tasks))
    whole = Camera(np.array([1.5, 1.9, 4.6]), np.array([0.8, 0.88, -0.4]), 27)
    with Path(sys.argv[1]).open("wb") as file:
        write_gif(
            clip._recording, file, views=[View("", SIZE, dict.fromkeys(range(clip._recording.frame_count), whole))]
        )
