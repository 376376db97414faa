"""Creatures and the glove puppet: python benchmarks/puppetry.py [CREATURE...]

Each creature is mapped by the command, in a process of its own. Its mapping is then set beside random feasible ones.
Deviation is the mean angle between the control joints and their targets. For poses, a hand takes the nearest posture
within its ranges; for clips, it also has a lag and a top speed, and time is warped as in the paper. Each random
mapping gets its own best starting pose. A frame's cost is set beside the mean tick of a busy human.
"""

import os
import subprocess
import sys
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from crowds import CYCLE, busy, timed

from vhuman.body.human import build_human
from vhuman.performing.creature import hands
from vhuman.performing.creature.creature import load_creature
from vhuman.performing.creature.driver import CreatureAct
from vhuman.performing.creature.mapping import Mapping, find_mapping
from vhuman.performing.creature.objective import SAMPLES, objective_of
from vhuman.performing.creature.reference_poses import fitted_start
from vhuman.performing.creature.simulated_hands import mime
from vhuman.performing.feeds import Reading
from vhuman.performing.puppet.act import PuppetAct
from vhuman.performing.puppet.model import build_puppet

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from mappings import random_mappings

RANDOM, FOLLOWED, MOST_CLIPS = 1000, 3, 6


def command(creature: Path) -> tuple[float, float]:
    """Seconds and megabytes."""
    with TemporaryDirectory() as folder:
        words, begun = ["-m", "vhuman", "map", creature, "-o", f"{folder}/map.json"], time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen([sys.executable, *words], stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    return time.perf_counter() - begun, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def warped(costs: np.ndarray) -> float:
    """The mean cost along the cheapest path through them."""
    sums, steps = np.r_[0, np.full(costs.shape[1], np.inf)].tolist(), [0] * (costs.shape[1] + 1)
    for row in costs.tolist():
        old, before, sums, steps = sums, steps, [np.inf], [0]
        for k, cost in enumerate(row):
            least, count = min((old[k], before[k]), (old[k + 1], before[k + 1]), (sums[k], steps[k]))
            sums.append(least + cost)
            steps.append(count + 1)
    return sums[-1] / steps[-1]


def deviations(mapping: Mapping) -> np.ndarray:
    creature, controls = mapping.creature, mapping.controls
    poses = creature.poses[creature.key_frames]
    reached = mapping.start[controls, :2] + (mapping.hand_for(poses) - mapping.hand_start)[:, mapping.drivers]
    clips = []
    for name in creature.clips[:: 1 + (len(creature.clips) - 1) // MOST_CLIPS]:
        target, act, played = creature.clip(name)[:600], CreatureAct(mapping), []
        for k, reading in enumerate(mime(mapping, target).readings):
            act.step(reading, (k > 0) / 60)
            played.append(act.arbiter.pose[controls, :2])
        clips.append(warped(np.linalg.norm(np.array(played)[::3, None] - target[::3, controls, :2], axis=3).mean(2)))
    return np.degrees([np.linalg.norm(reached - poses[:, controls, :2], axis=2).mean(), np.mean(clips)])


def frame_cost(act, readings: list[Reading], human) -> float:
    """In ticks of the human. They take turns, as the machine's speed drifts."""
    act.step(readings[0], 0.0)
    ratios = []
    for _ in range(9):
        begun = time.perf_counter()
        for reading in islice(cycle(readings), 2 * CYCLE):
            act.step(reading, 1 / 60)
        ratios.append((time.perf_counter() - begun) / timed(human, 2 * CYCLE).sum())
    return np.median(ratios)


def main(files: list[Path]) -> None:
    timed(human := busy(1), 3 * CYCLE)
    print("creature  controls  seconds  MB  score  best random  poses  clips  random poses  clips  frame/tick")
    for file in files:
        mapping, (seconds, size) = find_mapping(creature := load_creature(file)), command(file)
        objective = objective_of(
            creature, mapping.controls, mapping.sides, mapping.weights, hands.sample_poses(SAMPLES, 0)
        )
        others, frames = random_mappings(objective.below, mapping.sides, mapping.drivers, RANDOM), creature.key_frames
        targets, pose = creature.angles[frames][:, mapping.controls], frames.tolist().index(creature.typical_frame)
        rivals = [
            replace(mapping, drivers=d, hand_start=fitted_start(targets, pose, d, mapping.sides, mapping.weights))
            for d in others[1 :: 1 + len(others) // FOLLOWED]
        ]
        cost = frame_cost(CreatureAct(mapping), mime(mapping, creature.poses).readings, human)
        figures = [
            mapping.score,
            max(map(objective.score, others)),
            *deviations(mapping),
            *np.mean([*map(deviations, rivals)], 0),
        ]
        head = f"{creature.name:9} {len(mapping.controls):3} {seconds:5.1f} {size:4.0f}"
        print(
            head,
            *(f"{figure:7.1f}" for figure in figures),
            f"{cost:6.2f}",
            f"of {len(others)}",
            "" if mapping.proven else "unproven",
            flush=True,
        )
    body = build_human()
    waves = 0.5 * np.sin(np.arange(600)[:, None, None] / 20 + np.arange(len(body.skeleton) + 1)[:, None])
    readings = [Reading(body=body.skeleton.constrained(wave.repeat(3, 1))) for wave in waves]
    cost = frame_cost(PuppetAct(build_puppet(0.3), body), readings, human)
    print(f"the puppet: a frame costs {cost:.2f} times a human's tick")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:] or ["newt"]])
