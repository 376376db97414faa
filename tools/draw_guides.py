"""Draws the guides' moving pictures from their own files: python tools/draw_guides.py GAME_ASSETS"""

import re
import sys
import tempfile
from pathlib import Path

import numpy as np

import vhuman as vh
from vhuman import imitation
from vhuman.imitation.events import read_events
from vhuman.rendering.camera import Camera
from vhuman.rendering.pictures import View, write_gif

ROOT = Path(__file__).resolve().parents[1]
FPS, SIZE = 8, (420, 280)


def draw(guide: str, scene: vh.Scene, eye: tuple[float, ...], aim: tuple[float, ...]) -> None:
    if not (clip := scene.bake(FPS)).succeeded:
        sys.exit(str(clip.tasks))
    cameras = dict.fromkeys(range(clip._recording.frame_count), Camera(np.array(eye), np.array(aim), 30))
    with (ROOT / "docs" / "images" / f"{guide}.gif").open("wb") as file:
        write_gif(clip._recording, file, views=[View("", SIZE, cameras)])


def scene_of(guide: str, folder: Path) -> vh.Scene:
    """That of the first file which the guide has its reader save."""
    files = re.findall(r"(?s)Save this as `(.*?)`:\n\n```xml\n(.*?)```", (ROOT / "docs" / f"{guide}.md").read_text())
    for name, text in files:
        (folder / name).write_text(text)
    return vh.Scene.load(folder / files[0][0])


def scene_as_recorded(events: Path) -> vh.Scene:
    scene = vh.Scene()
    scene.add_character("Body")
    for thing in read_events(events).objects:
        shape = {"cylinder": (thing.size[0] / 2, thing.size[1])} if thing.form == "cylinder" else {"box": thing.size}
        scene.add_object(thing.name, position=thing.transform[:3, 3], fixed=thing.fixed, **shape)
    return scene


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        draw("script-an-npc", scene_of("script-an-npc", folder), (-0.6, 1.9, 4.4), (0.05, 0.95, 0))
        imitation.analyze(ROOT / "examples/recordings/can.jsonl.gz", events := folder / "events.xml")
        for guide, scene, objects in (
            ("record-a-demonstration", scene_as_recorded(events), {}),
            ("replay-in-a-new-scene", scene_of("replay-in-a-new-scene", folder), {"Can": "Bottle"}),
        ):
            imitation.imitate(scene["Body"], events, objects=objects)
            draw(guide, scene, (-0.9, 1.6, 2.2), (-0.05, 1.2, 0.3))
        for file in Path(sys.argv[1]).glob("*.glb"):
            (folder / file.name).symlink_to(file.resolve())
        draw("your-own-assets", scene_of("your-own-assets", folder), (2.6, 5.2, 10.5), (1.0, 0.8, 0.2))
