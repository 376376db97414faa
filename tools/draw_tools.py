"""Picks objects up and draws each in the hand: python tools/draw_tools.py SHEET.png [LIST.json RIG...]

Without a list, it draws the shipped tools. A list gives each mesh's `name`, `file`, `up`, `scale` and `mass`. The
built-in human comes first, and then each rig.
"""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image

import vhuman as vh
from vhuman.rendering.camera import Camera, bearing
from vhuman.rendering.pictures import View, shoot

OBJECTS = Path(__file__).resolve().parents[1] / "objects"
SHIPPED = {"hammer": 0.45, "knife": 0.12, "screwdriver": 0.08, "pen": 0.012, "spoon": 0.035, "mug": 0.32}  # kilograms
COLUMNS, SIZE = 6, (260, 260)


def in_hand(thing: dict, rig: str | None) -> np.ndarray:
    """From the thumb's side."""
    scene = vh.Scene()
    body = scene.add_character("Body", model=rig, height=1.75)
    scene.add_object("Table", box=(1.2, 0.9, 0.7), position=(0, 0.45, 0.6), fixed=True)
    scene.add_object("Thing", position=(-0.15, 0, 0.42), heading=60, on="Table", **thing)
    task = body.run("pick-up", object="Thing")
    recording = scene.bake()._recording
    if task.grasp is None:
        sys.exit(f"{thing}: {task.reason}")
    side, last = task.grasp.hand[0].lower(), recording.frame_count - 1
    middle = (body.joint(f"{side}_middle1")[0] + np.array(body.joint(f"{side}_thumb3")[0])) / 2
    camera = Camera(middle + 0.6 * bearing(np.radians(55 if side == "r" else -55), 0.3), middle)
    return next(iter(shoot(recording, [View("", SIZE, {last: camera})], [last], None)))[0]


if __name__ == "__main__":
    things = [{"model": OBJECTS / f"{name}.glb", "mass": mass} for name, mass in SHIPPED.items()]
    for listed in map(Path, sys.argv[2:3]):
        things = [
            {"model": listed.parent / own["file"], **{key: own[key] for key in ("up", "scale", "mass")}}
            for own in json.loads(listed.read_text())
        ]
    cells = [in_hand(thing, rig) for rig in (None, *sys.argv[3:]) for thing in things]
    cells += [0 * cells[0]] * (-len(cells) % COLUMNS)
    rows = [np.hstack(cells[k : k + COLUMNS]) for k in range(0, len(cells), COLUMNS)]
    Image.fromarray(np.vstack(rows)).save(sys.argv[1])
