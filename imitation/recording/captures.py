"""Captures of hands in JSON: a Leap Motion's, or a headset's from the Immersive Web Emulation Runtime."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from pyquaternion import Quaternion

from vhuman.geometry.transforms import unit
from vhuman.support.errors import InputError
from vhuman.support.text import LONGEST_LINE, lines_of

from ..devices.xr import ABOUT_FACE, SIDE_NAMES, hand_sample
from .demonstration import Demonstration, HandState, Moment, Setting

COMPRESSED_JSON = "N4I"  # what LZString's Base64 makes of {", as in the .json.lz files of Leap's recorder
_LEAP_STANDS = np.array([0.0, 0.8, 0.4])  # before the demonstrator, on a desk
_PALM = 1.15  # from the wrist to the middle knuckle, over that finger's first two bones

Frames = Iterator[tuple[float, dict[str, np.ndarray]]]  # a time, and each hand's joints


def read_capture(path: Path) -> Demonstration:
    capture = _json(path)
    if not isinstance(capture, dict) or not isinstance(capture.get("frames"), list):
        raise InputError("is neither a Leap Motion capture nor a WebXR one: it has no list of frames.", path)
    moments: list[Moment] = []
    lengths, start = [], None
    try:
        for time, hands in _webxr(capture) if "schema" in capture else _leap(capture):
            start = time if start is None else start
            if not (moments[-1].time if moments else 0) <= time - start < 1e9:
                raise ValueError("its time goes back")
            found = [sample for side, joints in hands.items() if (sample := hand_sample(time, side, joints))]
            lengths += [sample.hand_length for sample in found if sample.hand_length]
            states = {s.part: HandState(s.posture, s.frame) for s in found if s.posture is not None}
            moments.append(Moment(time - start, states))
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"frame {len(moments) + 1} cannot be read ({cause}). Export it again.", path) from None
    if not lengths:
        raise InputError("has no frame with a whole hand in it. Capture it again, with hand tracking on.", path)
    return Demonstration(Setting(hand_length=float(np.median(lengths)), source=path.name), lambda: iter(moments))


def _json(path: Path) -> Any:
    lines, size = [], 0
    for _, line in lines_of(path):
        lines.append(line)
        if (size := size + len(line)) > LONGEST_LINE:
            raise InputError(f"is larger than the limit of {LONGEST_LINE // 10**6} MB. Split it.", path)
    text = "".join(lines)
    if text.lstrip().startswith(COMPRESSED_JSON):
        text = _decompressed(text, path)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"{path}:{error.lineno}"
        raise InputError(f"is not JSON ({error.msg}, column {error.colno}). Export it again.", where) from None
    except (RecursionError, ValueError):
        raise InputError("is no capture of hands. Export it again.", path) from None


def _decompressed(text: str, path: Path) -> str:
    from lzstring import LZString

    with suppress(LookupError, TypeError, UnboundLocalError):  # the ways in which it meets damage
        if plain := LZString.decompressFromBase64("".join(text.split())):
            return str(plain)
    raise InputError("is compressed, and is cut short or damaged. Save it again.", path)


def _webxr(capture: dict[str, Any]) -> Frames:
    """A frame is [ms, head pose, inputs…]; a hand is [index, ray pose, grip, joints relative to the ray, buttons]."""
    schemas = {index: schema for index, schema in capture["schema"] if schema["hasHand"]}
    for frame in capture["frames"]:
        hands = {}
        for entry in frame[8:]:
            if schema := schemas.get(entry[0]):
                joints = np.array(entry[8 + bool(schema["hasGrip"])], float).reshape(25, 8)[:, :3]
                placed = joints @ Quaternion(vector=entry[4:7], scalar=entry[7]).rotation_matrix.T + entry[1:4]
                hands[SIDE_NAMES[schema["handedness"]]] = placed * ABOUT_FACE
        yield frame[0] / 1000, hands


def _leap(capture: dict[str, Any]) -> Frames:
    """Millimetres and microseconds. Its thumb has no metacarpal, so what it calls the knuckle is the thumb's root."""
    frames = capture["frames"]
    if frames and isinstance(frames[0], list):  # the recorder's format 2: the keys once, and then values alone
        frames = (_unpacked(capture["frames"][0], values) for values in frames[1:])
    for frame in frames:
        hands = {}
        for hand in frame["hands"]:
            own = {p["type"]: p for p in frame["pointables"] if p["handId"] == hand["id"] and not p.get("tool")}
            if len(own) == 5:
                joints = [[own[k][f"{joint}Position"] for joint in ("mcp", "pip", "dip", "tip")] for k in range(5)]
                digits = np.array(joints, float).reshape(5, 4, 3)
                palm = _PALM * np.linalg.norm(np.diff(digits[2, :3], axis=0), axis=1).sum()
                wrist = digits[2, 0] - palm * unit(hand["direction"])
                points = np.vstack([wrist, *digits]) / 1000
                hands[SIDE_NAMES[hand["type"]]] = points * ABOUT_FACE + _LEAP_STANDS
        yield frame["timestamp"] / 1e6, hands


def _unpacked(keys: list[Any], values: list[Any]) -> Any:
    """A key is a name, or {name: keys} for an object within. Keys in a list of their own are for a list of objects."""
    if keys and isinstance(keys[0], list):
        return [_unpacked(keys[0], item) for item in values]
    facts: dict[str, Any] = {}
    for key, value in zip(keys, values, strict=True):
        facts |= {key: value} if isinstance(key, str) else {name: _unpacked(own, value) for name, own in key.items()}
    return facts
