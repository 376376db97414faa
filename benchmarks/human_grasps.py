"""Our grasps beside captured ones: python benchmarks/human_grasps.py FOLDER

The folder has a file for each object, as DexYCB's right-hand grasps are kept: `vertices`, `faces`, and for each grasp
its 21 `joints` in the mesh's frame and its `up`. Nothing is fitted to them.

The built-in human picks each object up from a table with the right hand, at two headings, standing it as most of the
captures have it. A distance is the mean over the wrist and 15 finger joints, in the mesh's frame, to the nearest
capture. Beside it is that of each capture to the nearest of the others.
"""

import logging
import sys
import tempfile
from pathlib import Path

import numpy as np
import trimesh

import vhuman as vh

DIGITS = ("thumb", "index", "middle", "ring", "pinky")
JOINTS = ["r_wrist", *(f"r_{digit}{k}" for digit in DIGITS for k in (1, 2, 3))]
LANDMARKS = [0, *(4 * digit + k for digit in range(5) for k in (1, 2, 3))]
HEADINGS = (30, 210)


def nearest(hand: np.ndarray, others: np.ndarray) -> float:
    return float(np.linalg.norm(others - hand, axis=2).mean(1).min())


def our_hand(mesh: Path, heading: float) -> np.ndarray | None:
    scene = vh.Scene()
    body = scene.add_character("Body")
    scene.add_object("Table", box=(1.2, 0.9, 0.7), position=(0, 0.45, 0.6), fixed=True)
    thing = scene.add_object("Thing", model=mesh, mass=0.2, position=(-0.15, 0, 0.45), heading=heading, on="Table")
    body.run("pick-up", object=thing, hand="RightHand")
    if not scene.bake().succeeded:
        return None
    return (np.array([body.joint(name)[0] for name in JOINTS]) - thing.position) @ thing.orientation.rotation_matrix


def main() -> None:
    logging.disable(logging.WARNING)
    ours, theirs, failures = [], [], 0
    for file in sorted(Path(sys.argv[1]).glob("*.npz")):
        data = np.load(file)
        up = data["up"][((data["up"] @ data["up"].T) > 0.95).sum(1).argmax()]
        turn = trimesh.geometry.align_vectors(up, [0, 1, 0])[:3, :3]
        captures = data["joints"][:, LANDMARKS] @ turn.T
        with tempfile.TemporaryDirectory() as folder:
            trimesh.Trimesh(data["vertices"] @ turn.T, data["faces"]).export(mesh := Path(folder) / "thing.ply")
            hands = [our_hand(mesh, heading) for heading in HEADINGS]
        own = [nearest(hand, captures) for hand in hands if hand is not None]
        people = np.median([nearest(hand, np.delete(captures, k, 0)) for k, hand in enumerate(captures)])
        ours, theirs, failures = [*ours, *own], [*theirs, people], failures + len(hands) - len(own)
        print(f"{file.stem:24} ours {' '.join(f'{1000 * d:4.0f}' for d in own):9} people {1000 * people:4.0f} mm")
    print(f"median: ours {1000 * np.median(ours):.0f} mm, people {1000 * np.median(theirs):.0f} mm; {failures} failed")


if __name__ == "__main__":
    main()
