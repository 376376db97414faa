"""Working out a calibration from a few poses.

For a glove, it finds each sensor's gain, of either sign, and its offset. The two at the thumb's root are fitted
together, since each feels both movements. For a tracker, it finds the wrist's offset and turn from it, and puts the
place of `flat` 30 cm ahead of the character and 20 cm to its side. For tracked hands, it finds their length.

A sensor that does not follow the poses is named as dead. Its joint, like one that has no sensor, takes the likeliest
angle given its neighbours. Calibrate again if a sensor dies later. Sensors are taken to be linear, and the angles of
the poses are assumed, not measured.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vhuman.geometry.transforms import Y, across, rigid, rotation, transform_points, unit
from vhuman.support.errors import InputError

from .calibration import GloveMap
from .landmarks import model_hand
from .quantities import SENSORS, shaped


@dataclass(frozen=True, eq=False)
class Pose:
    instruction: str
    posture: np.ndarray  # NaN for the angles that the instruction leaves open


_ANY, _TOGETHER = (np.nan,) * 4, (-2, 0, 2, 5)
_PINCH = shaped((70, -19, 14, 30), (44, 54, 31), _ANY)
_PINCH[6:] = np.nan
GLOVE_POSES = {
    "flat": Pose(
        "Lay your hand flat on the table, pointing straight ahead, with the fingers and the thumb together.",
        shaped((10, 20, 0, 0), (0, 0, 0), _TOGETHER),
    ),
    "spread": Pose(
        "Keep it flat, and spread the fingers and the thumb wide.",
        shaped((10, -35, 0, 0), (0, 0, 0), (14, 0, -11, -24)),
    ),
    "jaw": Pose(
        "Lift it, with the fingers straight and together. Point the thumb straight out in front of the palm.",
        shaped((90, -35, 0, 0), (0, 0, 0), _TOGETHER),
    ),
    "roof": Pose("Bend the knuckles to a right angle, with the fingers straight.", shaped(_ANY, (80, 0, 0), _ANY)),
    "hook": Pose("Straighten the knuckles, and curl the fingers into a hook.", shaped(_ANY, (0, 95, 65), _ANY)),
    "fist": Pose("Make a fist, with the thumb across the fingers.", shaped((70, -22, 35, 45), (85, 100, 65), _ANY)),
    "pinch": Pose("Make a round O, with the tips of the thumb and the index finger touching.", _PINCH),
}
TRACKER_POSES = {
    "flat": GLOVE_POSES["flat"].instruction,
    "up": "Point your fingers straight up.",
    "circle": "Hold your forearm still, and keep circling the hand widely at the wrist.",
}

_COUPLED = (("thumb_cmc", "thumb_abd"), ("thumb_cmc", "thumb_splay"), ("thumb_curl", "thumb_splay"))
_EXERCISED = np.radians(5)  # by which the poses must change a quantity
_ABOVE_NOISE, _OF_THE_OTHERS = 4.0, 0.05  # what a live sensor's range is at least
_EXPLAINED = 0.5  # the share of a live sensor's variance that the poses explain
_WORST_CONDITION = 12.0


def fit_glove(readings: Mapping[str, Sequence[Mapping[str, float]]]) -> GloveMap:
    """From several readings in each of `GLOVE_POSES`.

    Each sensor's value is fitted as a line in its quantity, of any slope and sign. The two at the thumb's root are
    each fitted in both of their quantities, since either is stretched by both movements. The fit is then inverted.
    """
    names = [name for name in readings["flat"][0] if name in SENSORS]
    tables = [np.array([[r.get(name, np.nan) for name in names] for r in readings[pose]]) for pose in GLOVE_POSES]
    values = np.array([np.nanmedian(table, 0) for table in tables])
    noise = 1.48 * np.mean([np.nanmedian(np.abs(t - v), 0) for t, v in zip(tables, values, strict=True)], 0)
    postures, rows = np.array([p.posture.ravel() for p in GLOVE_POSES.values()]), np.array([SENSORS[n] for n in names])
    quantities = np.where(np.isnan(postures) @ (rows.T != 0), np.nan, np.nan_to_num(postures) @ rows.T)

    def line(sensor: int, inputs: list[int]) -> tuple[np.ndarray, float]:
        """The slopes and the constant, and the share of the variance that they explain."""
        known = ~np.isnan(quantities[:, inputs]).any(1)
        design, seen = np.column_stack([quantities[known][:, inputs], np.ones(known.sum())]), values[known, sensor]
        fit = np.linalg.lstsq(design, seen)[0]
        return fit, float(1 - np.var(design @ fit - seen) / max(np.var(seen), 1e-12))

    pair = next(([names.index(name) for name in pair] for pair in _COUPLED if set(pair) <= set(names)), [])
    used = np.flatnonzero(np.nanmax(quantities, 0) - np.nanmin(quantities, 0) > _EXERCISED).tolist()
    ranges = np.array([np.ptp(values[~np.isnan(quantities[:, k]), k]) for k in range(len(names))])
    least = np.maximum(_ABOVE_NOISE * noise, _OF_THE_OTHERS * np.median(ranges))
    live = [k for k in used if ranges[k] > least[k] and line(k, pair if k in pair else [k])[1] > _EXPLAINED]
    if 2 * len(live) <= len(used):
        fix = "Check that the glove is on the hand, and hold each pose while it is measured."
        raise InputError(f"only {len(live)} of the glove's {len(used)} sensors followed the poses. {fix}")

    coupled = bool(pair) and set(pair) <= set(live)
    coupled = coupled and np.linalg.cond(unit([line(k, pair)[0][:2] for k in pair])) < _WORST_CONDITION
    slopes, constants = np.zeros((len(names), len(names))), np.zeros(len(names))
    for k in live:
        inputs = pair if coupled and k in pair else [k]
        fit = line(k, inputs)[0]
        slopes[k, inputs], constants[k] = fit[:-1], fit[-1]
    weights = np.linalg.inv(slopes[np.ix_(live, live)])
    dead = tuple(names[k] for k in used if k not in live)
    unused = tuple(name for k, name in enumerate(names) if k not in used)
    return GloveMap(tuple(names[k] for k in live), weights, -weights @ constants[live], dead, unused)


def fit_mount(side: str, frames: Mapping[str, np.ndarray]) -> np.ndarray:
    """The wrist's frame in the tracker's, from the tracker's frames in each of `TRACKER_POSES`.

    Gravity gives the palm's normal and the fingers' direction. The wrist is the point that stays put in the circling.
    """
    palmar, distal = -unit(frames["flat"][:, 1, :3].mean(0)), unit(frames["up"][:, 1, :3].mean(0))
    if abs(palmar @ distal) > 0.5:
        raise InputError("the hand did not turn by a right angle from lying flat to pointing up. Try again.")
    distal = across(distal, palmar)
    radial = np.cross(distal, palmar) * (1 if side == "r" else -1)
    centred = frames["circle"] - frames["circle"].mean(0)
    turns, places = centred[:, :3, :3].reshape(-1, 3), centred[:, :3, 3].ravel()
    wrist, _, _, spans = np.linalg.lstsq(turns, -places)
    if spans[-1] / np.sqrt(len(centred)) < 0.08:
        fix = "Fix it to the back of the hand, not to the arm, and circle more widely."
        raise InputError(f"the tracker hardly turned while the hand circled. {fix}")
    if (wander := np.sqrt(3 * np.mean((turns @ wrist + places) ** 2))) > 0.02:
        raise InputError(
            f"the wrist moved by {100 * wander:.0f} cm while the hand circled. Rest the arm, and try again."
        )
    return rigid(np.column_stack([distal, radial, palmar]) @ model_hand(side).directions, wrist)


def fit_room(side: str, wrist: np.ndarray) -> np.ndarray:
    """From the trackers' space to the demonstrator's, given the flat hand's wrist in it. Heights stay as they are."""
    x, _, z = wrist[:3, :3] @ model_hand(side).directions[0]
    turn = rigid(rotation(-np.arctan2(x, z) * Y))
    return rigid(
        turn[:3, :3], ((0.2 if side == "l" else -0.2, 0, 0.3) - transform_points(turn, wrist[:3, 3])) * (1, 0, 1)
    )
