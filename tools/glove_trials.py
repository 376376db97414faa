"""The held posture of every trial in the HUST CyberGlove recordings (Liu, Xiong, Xiong and Huang, 2016)."""

from __future__ import annotations

import csv
import gzip
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from glove_postures import SENSORS, posture_of
from vhuman.imitation.analysis.population import Population, angles_of

from vhuman.grasping.database import GraspDatabase


class Trial(NamedTuple):
    feix: int
    grasp: str  # the type's name
    object: int  # from 0, in the order in which the subject's file has that grasp's objects
    repeat: int  # from 0
    posture: np.ndarray  # in the last frame


def read_subjects(folder: Path) -> list[list[Trial]]:
    names = {grasp.number: grasp.name for grasp in GraspDatabase().of("feix")}
    return [_trials(path, names) for path in sorted(folder.glob("subject-*.csv.gz"))]


def population_of(subjects: list[list[Trial]]) -> Population:
    people = []
    for trials in subjects:
        postures = defaultdict(list)
        for trial in trials:
            postures[trial.grasp].append(trial.posture)
        people.append({grasp: angles_of(np.array(own)) for grasp, own in postures.items()})
    return Population.fit(people)


def _trials(path: Path, names: dict[int, str]) -> list[Trial]:
    trials, objects = [], defaultdict(dict)
    with gzip.open(path, "rt", newline="") as file:
        rows = csv.DictReader(file)
        for (feix, thing, _), frames in groupby(rows, lambda row: (int(row["feix"]), row["object"], row["trial"])):
            *_, last = frames
            objects[feix][thing] = repeat = objects[feix].get(thing, -1) + 1
            posture = posture_of(np.array([last[name] for name in SENSORS], float), (0, 0, 0, 0))
            trials.append(Trial(feix, names[feix], list(objects[feix]).index(thing), repeat, posture))
    return trials
