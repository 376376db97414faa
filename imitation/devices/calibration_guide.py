"""Guiding a user through the poses of a calibration."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from vhuman.body.hanim import SIDE_WORDS
from vhuman.support.errors import InputError, unknown

from ..recording.csv_hands import HandTable
from .calibration import HAND_LENGTHS, Calibration, GloveMap
from .calibration_fit import GLOVE_POSES, TRACKER_POSES, fit_glove, fit_mount, fit_room
from .device import Sample
from .hand_input import HandInput
from .quantities import SENSORS

_POLL = 0.01  # seconds
_CIRCLING = 4  # times as long as a pose is held
_FEWEST = 3  # samples of a pose

Say = Callable[[str], None]
Taken = dict[str, tuple[list[Sample], list[Sample]]]  # for each side: of its fingers, and of its wrist


def guide(hand_input: HandInput, say: Say, pause: float, hold: float, patience: float) -> None:
    """Change the input's calibration. The user has `pause` seconds to make each pose, and keeps it for `hold`."""
    calibration, trackers = (
        hand_input.calibration,
        [side for side, w in hand_input.wirings.items() if w.tracker is not None],
    )
    deadline = time.monotonic() + patience
    while _lack(hand_input, first := _collect(hand_input, 0.3), 1) and time.monotonic() < deadline:
        pass
    if lack := _lack(hand_input, first, 1):
        raise InputError(lack)
    gloves = [side for side, (fingers, _) in first.items() if fingers[0].values]
    poses = {name: pose.instruction for name, pose in GLOVE_POSES.items() if gloves or name == "flat"}
    poses |= TRACKER_POSES if trackers else {}

    taken: dict[str, Taken] = {}
    for step, (name, instruction) in enumerate(poses.items(), 1):
        say(f"{step}/{len(poses)} {name}: {instruction}")
        _collect(hand_input, pause)
        say("    Keep going..." if name == "circle" else "    Hold still...")
        taken[name] = _collect(hand_input, hold * (_CIRCLING if name == "circle" else 1))
        if lack := _lack(hand_input, taken[name], _FEWEST):
            raise InputError(f"in the pose {name}, {lack}")

    for side in gloves:
        readings = {name: [sample.values or {} for sample in taken[name][side][0]] for name in GLOVE_POSES}
        _adopt(calibration, side, fit_glove(readings), say)
    for side in sorted(trackers):
        frames = {name: np.array([sample.frame for sample in taken[name][side][1]]) for name in TRACKER_POSES}
        calibration.mounts[side] = mount = fit_mount(side, frames)
        calibration.room = fit_room(side, frames["flat"][len(frames["flat"]) // 2] @ mount)
        say(f"The {SIDE_WORDS[side]} tracker is {100 * np.linalg.norm(mount[:3, 3]):.1f} cm from the wrist.")
    if lengths := [s.hand_length for fingers, _ in taken["flat"].values() for s in fingers if s.hand_length]:
        calibration.hand_length = float(np.clip(np.median(lengths), *HAND_LENGTHS))
        say(f"The hand is {100 * calibration.hand_length:.1f} cm long.")


def from_table(path: Path, side: str, calibration: Calibration, say: Say) -> None:
    """From a CSV file of a glove's values, whose column `pose` tells what the hand was doing."""
    table, poses = HandTable(path, side), ", ".join(GLOVE_POSES)
    if "pose" not in table.general or SENSORS.keys().isdisjoint(table.hands.get(side, ())):
        raise InputError(f"needs the {SIDE_WORDS[side]} glove's values, and a column pose, with: {poses}.", path)
    readings: dict[str, list[Mapping[str, float]]] = defaultdict(list)
    for where, cells, hands in table.rows():
        if (pose := cells[table.general["pose"][0]].lower()) and pose not in GLOVE_POSES:
            raise InputError(unknown("pose", pose, GLOVE_POSES), where)
        if pose and side in hands:
            readings[pose].append(hands[side])
    if missing := [pose for pose in GLOVE_POSES if pose not in readings]:
        raise InputError(f"has no row for the pose {missing[0]}. It needs all of: {poses}.", path)
    _adopt(calibration, side, fit_glove(readings), say)


def _adopt(calibration: Calibration, side: str, glove: GloveMap, say: Say) -> None:
    calibration.add(side, glove)
    say(f"The {SIDE_WORDS[side]} glove has {len(glove.sensors)} finger sensors that work.")
    for name in glove.dead:
        say(f"The sensor {name} is dead: it did not follow the poses. Its joint is estimated from its neighbours.")


def _collect(hand_input: HandInput, seconds: float) -> Taken:
    taken: Taken = {side: ([], []) for side in hand_input.wirings}
    end = time.monotonic() + seconds
    while (now := time.monotonic()) < end:
        for side, (fingers, wrists) in hand_input.samples(now).items():
            taken[side][0].extend(fingers)
            taken[side][1].extend(wrists)
        time.sleep(_POLL)
    return taken


def _lack(hand_input: HandInput, taken: Taken, fewest: int) -> str | None:
    for side, (fingers, wrists) in taken.items():
        if len(fingers) < fewest:
            return hand_input.silence(side, "fingers")
        if hand_input.wirings[side].tracker is not None and len(wrists) < fewest:
            return hand_input.silence(side, "wrist")
    return None
