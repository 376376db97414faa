"""From hand landmarks to joint angles, beside dex-retargeting: python benchmarks/landmarks.py

Both fit the built-in hand to the landmarks of a smooth movement of that hand, with 1 mm of noise. Ours also finds the
wrist and the hand's size, and starts afresh each time. The peer is given the fingertips in the wrist's frame, and
starts from its last answer; it runs as it comes, and with its smoothing off and a tighter tolerance.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from dex_retargeting.optimizer import PositionOptimizer
from dex_retargeting.robot_wrapper import RobotWrapper
from dex_retargeting.seq_retarget import SeqRetargeting
from peers import urdf

from vhuman.body.hand import AXES, HIGH, LOW, OFFSET
from vhuman.imitation.devices.landmarks import _tips, landmarks_of, model_hand, solve_hand

FRAMES = 300


def robot_of(hand) -> RobotWrapper:
    joints = []
    for digit, tip in enumerate(_tips(hand)):
        parent = "base"
        for link in range(1 + 3 * digit, 4 + 3 * digit):
            entry, offset = hand.arrays.links[link], hand.arrays.links[link, OFFSET]
            for k in np.flatnonzero(entry[LOW] < entry[HIGH]):
                joints.append((f"{link - 1}_{k}", parent, offset, entry[AXES + k], entry[[LOW, HIGH], k]))
                parent, offset = joints[-1][0], np.zeros(3)
        joints.append((f"tip{digit}", parent, tip))
    with TemporaryDirectory() as folder:
        (file := Path(folder, "hand.urdf")).write_text(urdf(joints))
        return RobotWrapper(str(file))


def peer(hand, tight: bool):
    robot, tips = robot_of(hand), [f"tip{digit}" for digit in range(5)]
    optimizer = PositionOptimizer(
        robot, robot.dof_joint_names, tips, np.arange(5), **({"norm_delta": 0} if tight else {})
    )
    optimizer.opt.set_ftol_abs(1e-7 if tight else 1e-5)
    series, places = SeqRetargeting(optimizer), np.array([name.split("_")[1:] for name in robot.dof_joint_names], int)

    def fit(points: np.ndarray):
        posture = np.zeros((15, 3))
        posture[tuple(places.T)] = series.retarget(points[4::4])
        return posture, np.eye(4)

    return fit


def main() -> None:
    torch.set_num_threads(1)
    hand, rng = model_hand("r"), np.random.default_rng(0)
    low, high = hand.arrays.links[1:, LOW], hand.arrays.links[1:, HIGH]
    waves = np.sin(np.arange(FRAMES)[:, None, None] / 60 * rng.uniform(1, 4, (15, 3)) + rng.uniform(0, 6, (15, 3)))
    true = np.array([landmarks_of(hand, posture) for posture in (low + high) / 2 + 0.35 * (high - low) * waves])
    seen, ours = true + rng.normal(0, 0.001, true.shape), None
    print(f"landmarks to joint angles, {FRAMES} frames")
    fits = {"vhuman": lambda points: ((found := solve_hand(hand, points)).posture, found.wrist)}
    for name, fit in (fits | {"dex-retargeting": peer(hand, False), "the same, tight": peer(hand, True)}).items():
        fit(seen[0])
        begun = time.perf_counter()
        found = [fit(points) for points in seen]
        seconds = (time.perf_counter() - begun) / FRAMES
        miss = np.linalg.norm([landmarks_of(hand, *entry) for entry in found] - true, axis=2)[:, 4::4].mean()
        ours = ours or seconds
        print(f"  {name:16} {1e6 * seconds:.0f} µs, {seconds / ours:.0f} times ours; tips off by {1000 * miss:.1f} mm")


if __name__ == "__main__":
    main()
