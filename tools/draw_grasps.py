"""Pick up each type's prop, say what touched, and draw a sheet for each taxonomy: python tools/draw_grasps.py"""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from grasp_trials import Trial, pick_up, prop_of
from PIL import Image, ImageDraw, ImageFont

from vhuman.geometry.surface import Material, Surface
from vhuman.geometry.transforms import X, Y, across, inverse, rigid, rotation, transform_points, unit
from vhuman.grasping.database import GraspDatabase
from vhuman.rendering.frame_contents import placed
from vhuman.rendering.raster import Camera, render

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
_COLUMNS = {"schlesinger": 3, "feix": 6, "cutkosky": 4}
_PICTURE, _CELL = (300, 260), (300, 290)
_TILT = 0.3  # radians by which the camera looks down
_PROP = Material("prop", (0.08, 0.27, 0.5), 0.45)
_FROM_THUMB, _FROM_PALM = (0.3, 1, 0.3), (0.35, 0.8, 0.7)  # toward the fingers, toward the thumb, out of the palm
_SEEN_FROM_PALM = {"rod", "bar", "stick", "disk", "ball", "slab", "tray"}


def close_up(trial: Trial, eye: tuple[float, float, float]) -> Image.Image:
    """The right arm and the prop, as the lift ends, turned so that the fingers point left and the palm down."""
    recording, actor = trial.clip._recording, trial.scene["Body"]._actor
    hand, track, last = actor.anatomy.hands["r"], recording.characters[0], recording.frame_count - 1
    frames, names = track.frames(last), track.figure.skeleton.names
    arm = np.isin(np.arange(len(names)), hand.joints) | np.array(
        [name.startswith(("r_elbow", "r_fore")) for name in names]
    )
    arm[[f.joint for f in track.figure.skeleton.followers if f.leader == hand.joints[0]]] = True
    surfaces: list[Surface] = []
    for skin, posed in zip(track.figure.skins, track.figure.posed(frames), strict=True):
        own = ((skin.weights * arm[skin.joints]).sum(1) > 0.05)[posed.faces].all(1)
        surfaces += [replace(posed, faces=posed.faces[own])] if own.any() else []
    if trial.task.grasp:
        prop = next(thing for thing in recording.objects if thing.name == "Prop")
        surfaces += [replace(surface, material=_PROP, colors=None) for surface in placed(prop, last)]
    toward = unit(eye) @ hand.directions
    right = across(-hand.directions[0], toward)
    turn = rotation(_TILT * X) @ np.array([right, np.cross(toward, right), toward])
    simulation = rigid(turn, 2 * Y) @ inverse(frames[hand.joints[0]])
    surfaces = [
        replace(s, vertices=transform_points(simulation, s.vertices), normals=s.normals @ simulation[:3, :3].T)
        for s in surfaces
    ]
    middle = turn @ (hand.hollow - 0.008 * hand.directions[0]) + 2 * Y
    return Image.fromarray(render(surfaces, Camera(middle + 0.5 * turn @ toward, middle, 21), _PICTURE))


def cell(trial: Trial) -> Image.Image:
    kind = trial.type
    if kind.cannot_lift:  # it is a posture only, so it is shown as one
        plan = Path(__file__).with_name("show_posture.xml")
        trial.scene["Body"].run(plan, grasptype=kind.name)
        trial = replace(trial, clip=trial.scene.bake())
    picture = Image.new("RGB", _CELL, "white")
    picture.paste(close_up(trial, _FROM_PALM if prop_of(kind).label in _SEEN_FROM_PALM else _FROM_THUMB))
    draw, label = ImageDraw.Draw(picture), f"{kind.number or ''}  {kind.category}".strip()
    draw.text((4, _PICTURE[1] + 3), label, (20, 24, 32), ImageFont.load_default(18))
    if trial.faults:
        note = "cannot lift" if kind.cannot_lift else "refused" if trial.task.reason else "\n".join(trial.faults)
        draw.text((6, 4), note, (150, 20, 20), ImageFont.load_default(14))
    return picture


def sheet(cells: list[Image.Image], columns: int) -> Image.Image:
    width, height = _CELL[0] + 4, _CELL[1] + 4
    whole = Image.new("RGB", (columns * width - 4, -(-len(cells) // columns) * height - 4), "white")
    for k, picture in enumerate(cells):
        whole.paste(picture, (k % columns * width, k // columns * height))
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="taxonomies or types; by default all")
    parser.add_argument("--into", type=Path, default=IMAGES, help="the folder for the sheets")
    parser.add_argument("--seeds", type=int, default=1, help="trials of each type; the first is drawn")
    parser.add_argument("--model", help="a rig, in place of the built-in human")
    arguments, database = parser.parse_args(), GraspDatabase()
    names = arguments.names or database.taxonomies
    sheets = {name: database.of(name) for name in names if name in database.taxonomies}
    if chosen := [database.find(name) for name in names if name not in sheets]:
        sheets["chosen"] = chosen
    arguments.into.mkdir(parents=True, exist_ok=True)
    for title, types in sheets.items():
        cells, counts = [], np.zeros(5, int)
        for kind in types:
            for seed in range(arguments.seeds):
                trial = pick_up(kind, seed, model=arguments.model)
                parts = [f"{link}{'' if link in kind.touches else '+'}" for link in trial.touching]
                print(f"{kind.name:30}{' '.join(parts)}  {'; '.join(trial.faults)}".rstrip(), flush=True)
                lifted, met = not trial.task.reason, len(set(kind.touches) & set(trial.touching))
                counts += [1, lifted, not trial.faults, met * lifted, len(kind.touches) * lifted]
                cells += [] if seed else [cell(trial)]
        print("{}: of {} trials, {} lift, {} with the right digits; {} of {} named parts touch".format(title, *counts))
        path = arguments.into / f"grasps-{title}.jpg"
        sheet(cells, _COLUMNS.get(title, min(6, len(cells)))).save(path, quality=88, subsampling=0, optimize=True)


if __name__ == "__main__":
    main()
