"""Strips of our stoop, turn, sit and drink, each under a capture's: python tools/draw_likeness.py FOLDER OUT.png

The folder is that of `fit_motion.py`. Both rows of a pair span the same seconds, round the same moment.
"""

import sys
from pathlib import Path

import numpy as np
from captures import RATE, captures_in
from PIL import Image

import vhuman as vh
from vhuman.formats.recording import CharacterTrack, Recording
from vhuman.rendering.camera import Camera, bearing
from vhuman.rendering.pictures import View, shoot

COUNT, SIZE = 10, (190, 235)


def stoop(scene, body):
    scene.add_object("Can", cylinder=(0.033, 0.12), position=(0.3, 0, 2.5), on="floor")
    body.run("pick-up", object="Can")
    body.run("walk-to", position=(0, 0, 5))


def turn(scene, body):
    body.run("walk-to", position=(0, 0, 3))
    body.run("walk-to", position=(3, 0, 3))


def sit(scene, body):
    scene.add_object("Stool", box=(0.4, 0.45, 0.35), position=(0, 0.225, -0.6), fixed=True)
    body.run("sit-down", seat="Stool")
    body.run("Wait", duration=0.6)
    body.run("stand-up")


def drink(scene, body):
    scene.add_object("Table", box=(0.8, 0.9, 0.5), position=(0, 0.45, 0.6), fixed=True)
    scene.add_object(
        "Bottle", annotation=Path(__file__).parents[1] / "objects/bottle.xml", position=(-0.15, 0, 0.45), on="Table"
    )
    body.run("drink", object="Bottle")


def lowest_hand(joints):
    return np.minimum(joints("l_wrist"), joints("r_wrist"))[:, 1, 3].argmin()


def half_turned(joints):
    headings = np.unwrap(np.arctan2(*joints("HumanoidRoot")[:, ::2, 2].T))
    return np.argmax(np.abs(headings - headings[0]) > np.pi / 4)


def half_seated(joints):
    heights = joints("HumanoidRoot")[:, 1, 3]
    return np.argmax(heights < (heights[0] + heights.min()) / 2)


def hand_at_the_face(joints):
    heights = np.maximum(joints("l_wrist"), joints("r_wrist"))[:, 1, 3]
    return np.argmax(heights > heights.max() - 0.08)


# Each act, its capture, the moment, the seconds before and after that, and the degrees from which it is seen.
ACTS = [
    (stoop, "69_72", lowest_hand, 1.3, 1.3, 80),
    (turn, "Male1_B9_WalkToTurnLeft90", half_turned, 0.9, 0.9, 0),
    (sit, "143_18", half_seated, 0.9, 0.9, 80),
    (drink, "13_09", hand_at_the_face, 1.0, 2.4, -40),
]


def strip(recording, moment, before, after, degrees):
    track = recording.characters[0]
    frames = np.array([track.frames(k) for k in range(recording.frame_count)])
    middle = moment(lambda name: frames[:, track.figure.skeleton.index[name]])
    shown = np.clip(middle + np.linspace(-before, after, COUNT) * RATE, 0, len(frames) - 1).astype(int).tolist()
    azimuth = np.arctan2(*frames[middle, 0, ::2, 2]) + np.radians(degrees)
    targets = {k: np.insert(frames[k, 0, ::2, 3], 1, 0.88) for k in shown}
    view = View("", SIZE, {k: Camera(at + 3.5 * bearing(azimuth, 0.1), at) for k, at in targets.items()})
    return np.hstack([pictures[0] for pictures in shoot(recording, [view], shown, None)])


def main(folder, out):
    captures, rows = {capture.name: capture for capture in captures_in(folder)}, []
    for act, name, *seen in ACTS:
        scene = vh.Scene()
        act(scene, scene.add_character("Body"))
        ours, poses = scene.bake(RATE)._recording, captures[name].poses
        own, count = ours.characters[0], len(poses)
        lit = np.zeros((count, own.touching.shape[1]), bool)
        theirs = CharacterTrack(name, own.figure, np.tile(np.eye(4), (count, 1, 1)), poses, own.sensors, lit)
        rows += [strip(Recording(RATE, count, (theirs,), (), ()), *seen), strip(ours, *seen)]
    Image.fromarray(np.vstack(rows)).save(out)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
