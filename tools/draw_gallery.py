"""Draws the start of each shipped scene, for the stage's gallery: python tools/draw_gallery.py"""

from pathlib import Path

import numpy as np
from PIL import Image

import vhuman as vh
from vhuman.rendering.camera import Camera, bearing
from vhuman.rendering.pictures import View, shoot
from vhuman.scene.inspection import single_frame, world_of

ROOT = Path(__file__).resolve().parents[1]
SIZE = 320, 200

if __name__ == "__main__":
    (folder := ROOT / "vhuman/viewing/web/static/gallery").mkdir(exist_ok=True)
    for file in sorted((ROOT / "scenes").glob("*.xml")):
        scene = vh.Scene.load(file)
        heads = [body.position + np.array([0, 1.8, 0]) for body in scene.characters]
        points = np.vstack(
            [
                *heads,
                *(body.position for body in scene.characters),
                *(thing.box() for thing in world_of(scene).things.values()),
            ]
        )
        middle, sizes = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0)
        camera = Camera(middle + max(2.2 * sizes[1], 1.5 * np.hypot(*sizes[::2])) * bearing(-0.6, 0.3), middle)
        picture = next(iter(shoot(single_frame(scene), [View("", SIZE, {0: camera})], [0], None)))[0]
        Image.fromarray(picture).save(folder / f"{file.stem}.jpg", quality=80)
