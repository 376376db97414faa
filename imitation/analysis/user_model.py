"""A user's own model: the postures of the grasps that they have shown, as JSON.

What is learned from examples:

- Any: an offset and a gain for each angle. Unlabelled ones are taken for a fair sample of all types, and refused if
  they are few or alike.
- Labelled with one of Feix's types: the user's habit in that type, and in similar ones.
- Labelled with any other type, such as your own: a new class around those examples.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vhuman.grasping.database import GraspDatabase
from vhuman.support.errors import InputError
from vhuman.support.files import replacing
from vhuman.support.json_files import check_format, read_json
from vhuman.support.xml import key

from ..events import Event, posture_of
from .population import angles_of, shipped_population
from .postures import Example

FORMAT, VERSION = "vhuman-grasp-examples", 1
SKIP = "-"  # as a label: leave this grasp out
_FEWEST_UNLABELLED = 12
_LEAST_VARIETY = 0.6  # of unlabelled postures' scatter, as a share of that among all types


def labels_in(text: str, database: GraspDatabase) -> list[str]:
    """Full names, from types apart by commas. A taxonomy's name stands for all its types, in order."""
    labels = []
    for word in (word.strip() for word in text.split(",")):
        if word and key(word) in map(key, database.taxonomies):
            labels += [grasp.name for grasp in database.of(word) if not grasp.cannot_lift]
        else:
            labels.append(word if word == SKIP else database.find(word, "--label").name)
    return labels


def examples_of(grasps: Sequence[Event], labels: Sequence[str], where: object) -> list[Example]:
    """`labels` has none, one for all the grasps, or one for each."""
    if not grasps:
        raise InputError("has no grasp. See what it shows with `vhuman analyze -o PLOT.png`.", where)
    if len(labels) not in (0, 1, len(grasps)):
        times = ", ".join(f"{grasp.time:.1f}" for grasp in grasps)
        fix = f"Give one label for all of them, or one for each, with {SKIP} for any to leave out."
        raise InputError(f"has {len(labels)} labels, but grasps at {times} s: {len(grasps)} in all. {fix}", where)
    names = [labels[row % len(labels)] if labels else None for row in range(len(grasps))]
    return [
        Example(angles_of(posture_of(grasp.side or "r", grasp.joints)), name)
        for grasp, name in zip(grasps, names, strict=True)
        if name != SKIP
    ]


def check_examples(examples: Sequence[Example]) -> None:
    """Unlabelled grasps are taken for a fair sample of all types. A narrow one would make the model worse."""
    if not examples:
        raise InputError(f"every grasp is labelled {SKIP}, so nothing is left to learn from. Label at least one.")
    angles = np.array([example.angles for example in examples if example.grasp is None])
    usual = np.sqrt(shipped_population().means.var(0).sum())
    if len(angles) and (len(angles) < _FEWEST_UNLABELLED or np.sqrt(angles.var(0).sum()) < _LEAST_VARIETY * usual):
        cause = "too few" if len(angles) < _FEWEST_UNLABELLED else "too much alike"
        fix = f"Name them with --label, or record at least {_FEWEST_UNLABELLED} grasps of many different kinds."
        raise InputError(f"grasps without labels must be many and varied, but these {len(angles)} are {cause}. {fix}")


def write_examples(examples: Sequence[Example], path: Path) -> None:
    rows = [json.dumps({"grasp": grasp, "degrees": np.degrees(angles).round(2).tolist()}) for angles, grasp in examples]
    lines = ",\n".join(rows)
    with replacing(path) as file:
        file.write(f'{{"format": "{FORMAT}", "version": {VERSION}, "examples": [\n{lines}\n]}}\n'.encode())


def read_examples(path: Path, database: GraspDatabase) -> list[Example]:
    facts = check_format(read_json(path), FORMAT, VERSION, ["examples"], path, "train")
    if not isinstance(facts.get("examples"), list):
        raise InputError('has no list of "examples". Train it again.', path)
    return [_example(entry, database, f"{path}, example {k}") for k, entry in enumerate(facts["examples"], 1)]


def _example(entry: object, database: GraspDatabase, where: str) -> Example:
    degrees, grasp = (entry.get("degrees"), entry.get("grasp")) if isinstance(entry, dict) else (None, None)
    angles = degrees if isinstance(degrees, list) else []
    sound = len(angles) == 16 and all(isinstance(angle, int | float) and abs(angle) <= 360 for angle in angles)
    if not sound or not isinstance(grasp, str | None):
        raise InputError('needs 16 angles as "degrees", and a name or null as "grasp". Correct or delete it.', where)
    try:
        return Example(np.radians(np.array(angles, float)), None if grasp is None else database.find(grasp).name)
    except InputError as error:
        raise InputError(f"{error} If the type is your own, give its folder with --grasps.", where) from None
