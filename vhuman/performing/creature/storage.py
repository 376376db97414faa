"""A mapping as a JSON file, which a user may edit. Angles are in degrees."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ...support.errors import InputError, unknown
from ...support.json_files import check_format, check_keys, read_json
from . import hands
from .creature import BUILT_IN, Creature, load_creature
from .mapping import HANDS, WRISTS, Mapping

FORMAT, VERSION = "vhuman creature mapping", 1
_KEYS = ("creature", "clips", "hands", "wrists", "pairs", "start", "weights", "score", "optimal")


def write_mapping(mapping: Mapping, path: Path, file: BinaryIO) -> None:
    """`path` is where it will be kept: the creature's file is named relative to it."""
    creature, source = mapping.creature, mapping.creature.asset.path
    pairs = []
    for control, driver in zip(mapping.controls, mapping.drivers, strict=True):
        also = {creature.names[joint]: gain for joint, (leader, gain) in mapping.copies.items() if leader == control}
        pairs.append(
            {"joint": creature.names[control], "driver": hands.NAMES[driver]} | ({"also": also} if also else {})
        )
    try:
        place = Path(os.path.relpath(source.resolve(), path.resolve().parent)).as_posix()
    except ValueError:  # on another drive
        place = source.resolve().as_posix()
    start = {
        hands.NAMES[k]: np.degrees(mapping.hand_start[k]).round(2).tolist() for k in hands.joints_of(mapping.sides)
    }
    facts = {
        "format": FORMAT,
        "version": VERSION,
        "creature": place if source.exists() else BUILT_IN,
        "clips": creature.clips,
        "hands": next(word for word, sides in HANDS.items() if sides == mapping.sides),
        "wrists": mapping.wrists,
        "pairs": pairs,
        "start": {"clip": mapping.moment[0], "time": mapping.moment[1], "hands": start},
        "weights": asdict(mapping.weights),
        "score": None if mapping.score is None else round(mapping.score, 6),
        "optimal": mapping.proven,
    }
    file.write(json.dumps(facts, indent=2, ensure_ascii=False).encode() + b"\n")


def read_mapping(path: Path) -> Mapping:
    """An edited mapping need not keep the optimiser's constraints, but each joint has one driver."""
    facts = check_format(read_json(path), FORMAT, VERSION, _KEYS, path, "map")
    try:
        return _mapping(facts, path)
    except InputError as error:
        raise InputError(str(error), path) from None
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else f"a value is of the wrong kind: {error}"
        raise InputError(f"{cause}. Mend it, or map again.", path) from None


def _mapping(facts: dict[str, Any], path: Path) -> Mapping:
    source = path.parent / facts["creature"].replace("\\", "/")
    if facts["creature"] != BUILT_IN and not source.is_file():
        raise InputError(f'its creature, {source}, is not there. Put it back, or change "creature".')
    creature = load_creature(Path(BUILT_IN) if facts["creature"] == BUILT_IN else source, facts["clips"])
    sides = HANDS[_choice("choice of hands", facts["hands"], HANDS)]
    offered = [hands.NAMES[k] for k in hands.joints_of(sides)]
    drivers, copies = dict[int, int](), dict[int, tuple[int, float]]()
    check_keys(facts["start"], ("clip", "time", "hands"))
    for pair in facts["pairs"]:
        check_keys(pair, ("joint", "driver", "also"))
        control = _unclaimed(creature, pair["joint"], [*drivers, *copies])
        drivers[control] = hands.NAMES.index(_choice("driver", pair["driver"], offered))
        for name, gain in pair.get("also", {}).items():
            copies[_unclaimed(creature, name, [*drivers, *copies])] = control, _number(gain, f"the gain of {name}")
    if not drivers:
        raise InputError('"pairs" is empty. Map again.')
    start = hands.RELAXED.copy()
    for name, (bend, aside) in facts["start"]["hands"].items():
        angles = np.radians([_number(value, f"an angle of {name}") for value in (bend, aside)])
        start[hands.NAMES.index(_choice("hand joint", name, hands.NAMES))] = angles
    clip = _choice("clip", facts["start"]["clip"], creature.asset.animation_names)
    moment, controls = (clip, _number(facts["start"]["time"], "the starting time")), sorted(drivers)
    wrists = _choice("place for the wrists", facts.get("wrists", WRISTS[0]), WRISTS)
    start = np.clip(start, hands.LOW, hands.HIGH)
    return Mapping(creature, sides, controls, np.array([drivers[c] for c in controls]), start, moment, copies, wrists)


def _unclaimed(creature: Creature, name: str, claimed: list[int]) -> int:
    if (joint := creature.joint(name)) in claimed:
        raise InputError(f"{name} is named twice, but can have only one driver. Keep one.")
    if joint == 0:
        raise InputError(f"{name} is the body, which no finger drives. Leave it out.")
    return joint


def _choice(kind: str, value: str, known: Iterable[str]) -> str:
    if value not in known:
        raise InputError(unknown(kind, str(value), known))
    return value


def _number(value: object, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e6:
        raise InputError(f"{what} must be a number, not {value!r}. Mend it.")
    return float(value)
