"""Captured grasps as demonstrations: python benchmarks/replayed_grasps.py FOLDER [--every N] [--rig FILE]

The folder is that of `human_grasps.py`. Each capture's 21 landmarks become a grasp event, beside its object on a table.
Another hand then imitates it and lifts the object, which stands elsewhere on another table, turned to the character as
it was to the person. A distance is the mean over the five fingertips, in the object's frame. Nothing is fitted.
"""

import argparse
import logging
import tempfile
from pathlib import Path

import numpy as np
import trimesh

import vhuman as vh
from vhuman.geometry.solids import pack
from vhuman.geometry.transforms import Y, inverse, rigid, rotation, transform_points
from vhuman.imitation import events as ev
from vhuman.imitation import imitate
from vhuman.imitation.analysis.classifier import Classifier
from vhuman.imitation.analysis.event_features import grasp_event
from vhuman.imitation.analysis.samples import HandSample
from vhuman.imitation.analysis.segmenter import Grasped
from vhuman.imitation.devices.landmarks import landmarks_of, model_hand, solve_hand
from vhuman.imitation.recording.demonstration import HandState, Setting
from vhuman.imitation.recording.depenetration import nearness
from vhuman.world.stable_poses import settled

TIPS, TOUCHING = [4, 8, 12, 16, 20], 0.008
SHOWN_AT = np.array([-0.15, 0.9, 0.45])


def bearing(way: np.ndarray) -> float:
    return float(np.arctan2(way[0], way[2]))


def standing(thing, turn: np.ndarray, spot: np.ndarray) -> np.ndarray:
    """With its middle over a spot of a table."""
    middle = turn @ thing.shape.bounds.mean(0)
    return rigid(turn, spot - middle * (1 - Y) - (thing.shape.extremes @ turn[1]).min() * Y)


def events_of(thing, joints: np.ndarray, place: np.ndarray) -> ev.EventSequence:
    hand, solved = model_hand("r"), solve_hand(model_hand("r"), transform_points(place, joints))
    frames = hand.frames(solved.posture)[hand.sensor_links]
    centres = transform_points(solved.wrist, solved.scale * transform_points(frames, hand.sensors.centres))
    near = nearness(pack([(thing.shape, place)]), np.column_stack([centres, hand.sensors.radii]), TOUCHING)[0]
    points = centres - near[:, :3] * (near[:, 3] + hand.sensors.radii)[:, None]
    touches = [ev.Contact(hand.sensors.names[k], thing.name, points[k]) for k in np.flatnonzero(near[:, 3] < TOUCHING)]
    held = [HandSample(1.0, HandState(solved.posture, solved.wrist, tuple(touches)), 1.0, {thing.name: place})]
    setting = Setting(hand_length=solved.scale * hand.length)
    grasp = grasp_event("r", Grasped(1.0, thing.name, 1.0, held, held), setting, {thing.name: thing}, CLASSIFIER)
    return ev.EventSequence((grasp, ev.Event(2.0, "hold", "r")))


def replayed(mesh: Path, joints: np.ndarray, up: np.ndarray, seed: int, options: argparse.Namespace) -> float | str:
    """The fingertips' distance, or why there is none."""
    rng, scene = np.random.default_rng(seed), vh.Scene(seed=seed)
    body, top = scene.add_character("Body", model=options.rig, height=1.72), rng.uniform(0.8, 0.92)
    scene.add_object("Table", box=(1.2, top, 0.7), position=(0, top / 2, 0.6), fixed=True)
    thing = scene.add_object("Thing", model=mesh, mass=0.2, position=(0, 0, 0.6), on="Table")._thing
    turn = settled(thing.shape, trimesh.geometry.align_vectors(up, Y)[:3, :3])
    reaching = turn @ (joints[[5, 9, 13]].mean(0) + thing.shape.centre - 2 * joints[0])  # from the person's forearm
    turn = rotation((bearing(SHOWN_AT) + 0.35 - bearing(reaching)) * Y) @ turn
    ev.write_events(events_of(thing, joints, standing(thing, turn, SHOWN_AT)), events := mesh.with_suffix(".xml"))
    spot = np.array([rng.uniform(-0.3, -0.05), top, rng.uniform(0.42, 0.5)])
    thing.transform = standing(thing, rotation((bearing(spot) - bearing(SHOWN_AT)) * Y) @ turn, spot)
    task, clip = imitate(body, events), scene.bake()
    if options.keep:
        clip.save(options.keep / f"{mesh.stem}-{seed}.glb")
    if not clip.succeeded:
        return task.reason
    if not (arm := body._actor.arms["r"]).grip or body._actor.arms["l"].grip:
        return "it was taken with another hand, or with both"
    tips = transform_points(inverse(thing.transform), landmarks_of(arm.hand, arm.posture, arm.wrist)[TIPS])
    return float(np.linalg.norm(tips - joints[TIPS], axis=1).mean())


def main(options: argparse.Namespace) -> None:
    outcomes, count = [], 0
    for file in sorted(options.folder.glob("*.npz")):
        data, own = np.load(file), []
        with tempfile.TemporaryDirectory() as folder:
            trimesh.Trimesh(data["vertices"], data["faces"]).export(mesh := Path(folder, f"{file.stem}.ply"))
            for joints, up in zip(data["joints"], data["up"], strict=True):
                count += 1
                own += [replayed(mesh, joints, up, count, options)] if count % options.every == options.first else []
        print(
            f"{file.stem:24}", *(o if isinstance(o, str) else f"{1000 * o:.0f} mm" for o in own), sep="; ", flush=True
        )
        outcomes += own
    lifted = [outcome for outcome in outcomes if not isinstance(outcome, str)]
    print(f"{len(lifted)} of {len(outcomes)} are lifted; fingertips' median: {1000 * np.median(lifted):.0f} mm")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only every Nth capture")
    parser.add_argument("--first", type=int, default=0, help="counting from this one")
    parser.add_argument("--rig", type=Path, help="by default, the built-in human")
    parser.add_argument("--keep", type=Path, help="a folder for the GLBs")
    logging.disable(logging.WARNING)
    CLASSIFIER = Classifier()
    main(parser.parse_args())
