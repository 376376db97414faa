"""How well a noisy live hand carries things, and what a moment costs: python benchmarks/recording.py [MESH ...]

The built-in human picks each object up and puts it down, and its hand stands in for a user's. The fingers are closed a
further 8° while they hold, as a user's are on what is not there. Each joint then jitters by 1.5° and drifts by 3°, and
the wrist by 1.5 mm and 4 mm. A carry is clean if the object is taken once, let go once, and ends within 2 cm of where
it should. A near miss is the same motion with the fingers frozen as they are just before they close. Meshes are Z up.
"""

import sys
import time
from pathlib import Path

import numpy as np

import vhuman as vh
from vhuman.body.hand import FLEXION, LINKS
from vhuman.geometry.transforms import rigid, rotation
from vhuman.imitation.devices.landmarks import landmarks_of, model_hand, solve_hand
from vhuman.imitation.recording.demonstration import HandState
from vhuman.imitation.recording.recorder import Recorder
from vhuman.support.files import shipped

SEEDS, RATE = 5, 60
OBJECTS = {
    "can": {"cylinder": (0.03, 0.12)},
    "ball": {"sphere": 0.035},
    "die": {"box": (0.02, 0.02, 0.02)},
    "carton": {"box": (0.04, 0.14, 0.09)},
    "mug": {"annotation": shipped("objects") / "mug.xml"},
    "bottle": {"annotation": shipped("objects") / "bottle.xml"},
}


def staged(facts: dict) -> vh.Scene:
    scene = vh.Scene()
    scene.add_object("Table", box=(1.2, 0.04, 0.7), position=(0, 0.88, 0.6), fixed=True)
    scene.add_object("Thing", position=(-0.2, 0, 0.42), on="Table", **facts)
    return scene


def performed(facts: dict):
    """The postures, the wrists, when it holds, and where the object ends."""
    scene = staged(facts)
    body = scene.add_character("Body")
    body.run("pick-and-place", object="Thing", onto="Table", position=(0, 0, 0.45), hand="RightHand")
    clip = scene.bake(RATE)
    if not clip.succeeded:
        return None
    (track,), (taken, left) = clip._recording.characters, (mark.time for mark in clip._recording.marks)
    wrist, *fingers = (track.figure.skeleton.index[f"r_{name}"] for name in ("wrist", *LINKS[1:]))
    wrists = np.array([track.frames(k)[wrist] for k in range(len(track.poses))])
    return track.poses[:, fingers], wrists, taken, left, scene["Thing"].position


def replayed(facts: dict, postures: np.ndarray, wrists: np.ndarray, seed: int) -> tuple[int, np.ndarray, float]:
    """How often it took hold or let go, where the object ends, and the seconds a moment."""
    recorder, rng = Recorder(staged(facts)), np.random.default_rng(seed)
    recorder.warm_up()
    phases, carrying, spent = rng.uniform(0, 7, 48), [False], 0.0
    for k, (posture, wrist) in enumerate(zip(postures, wrists, strict=True)):
        error = np.sin(k / RATE + phases) * ([0.05] * 45 + [0.004] * 3) + rng.normal(0, [0.026] * 45 + [0.0015] * 3)
        wrist = rigid(position=error[45:]) @ wrist @ rigid(rotation(rng.normal(0, 0.005, 3)))
        begun = time.process_time()
        moment = recorder.step(k / RATE, {"r": HandState(posture + error[:45].reshape(15, 3), wrist)})
        spent += time.process_time() - begun
        carrying.append(moment.hands["r"].carried is not None)
    return int(np.diff(carrying).sum()), recorder.world.things["Thing"].transform[:3, 3], spent / len(wrists)


def main() -> None:
    objects = OBJECTS | {Path(mesh).stem: {"model": mesh, "up": "z"} for mesh in sys.argv[1:]}
    print(f"{'':20}clean carries  false grasps  ms a moment")
    for name, facts in objects.items():
        if (performance := performed(facts)) is None:
            print(f"{name:20}the human cannot move it")
            continue
        postures, wrists, taken, left, end = performance
        times, squeezed, frozen = np.arange(len(wrists)) / RATE, postures.copy(), postures.copy()
        squeeze = np.interp(times, (taken - 0.15, taken, left, left + 0.1), (0, 1, 1, 0))
        squeezed[:, np.arange(15), FLEXION] += np.radians(8) * squeeze[:, None]
        widest = np.argmax([model_hand("r").aperture(posture) for posture in postures[times < taken]])
        frozen[widest:] = postures[widest]
        carries = [replayed(facts, squeezed, wrists, seed) for seed in range(SEEDS)]
        clean = sum(changes == 2 and np.linalg.norm(place - end) < 0.02 for changes, place, _ in carries)
        false = sum(replayed(facts, frozen, wrists, seed)[0] > 0 for seed in range(SEEDS))
        cost = 1e3 * np.mean([seconds for *_, seconds in carries])
        print(f"{name:20}{clean} of {SEEDS}{false:10} of {SEEDS}{cost:11.2f}", flush=True)

    hand = model_hand("r")
    points = [landmarks_of(hand, posture) for posture in postures]
    begun = time.process_time()
    for joints in points:
        solve_hand(hand, joints)
    print(f"Joint positions to angles: {1e6 * (time.process_time() - begun) / len(points):.0f} µs a hand")


if __name__ == "__main__":
    main()
