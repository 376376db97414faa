"""Fit the shipped model of human movement to captured people: python tools/fit_motion.py FOLDER

The folder has gzipped BVH files and an index.tsv. Only the fitted numbers are kept. Lengths are in hip heights, angles
in radians, and times in seconds for the built-in human. Some people are left out, and the model is tested on them.
"""

import json
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
from captures import HIP_HEIGHT, RATE, SKELETON, Capture, captures_in, speed
from scipy.ndimage import find_objects, gaussian_filter1d, label
from scipy.optimize import curve_fit
from scipy.signal import find_peaks

from vhuman.animation.motion_model import FILE, harmonics
from vhuman.animation.timing import minimum_jerk, sharpened

HELD_OUT = ("15", "16", "26", "35", "39", "140", "143")  # people
PHASES = np.arange(32) / 32  # of a stride, from the left heel's strike
ODD, EVEN = (
    np.array([1, 0, 1] * 2),
    np.array([0, 1, 0] * 2),
)  # the harmonics of a gait whose two steps mirror each other
CURVES = {"surge": EVEN} | dict.fromkeys(
    ("sway", "pelvis_twist", "pelvis_tilt", "chest_twist", "chest_tilt", "arm_swing"), ODD
)
SLOW = 0.15  # of a movement's peak speed
OF_A_REACH = 0.783  # the share of a minimum-jerk movement's time in which it is faster than that


def pelvis(capture: Capture) -> np.ndarray:
    return capture.at("l_hip", "r_hip")


def chest(capture: Capture) -> np.ndarray:
    return capture.at("l_shoulder", "r_shoulder")


def strides(capture: Capture) -> list[dict]:
    """The straight and steady ones. One that starts with the right foot is mirrored."""
    hips, found = pelvis(capture), []
    going = gaussian_filter1d(np.gradient(hips, axis=0), 15, axis=0, mode="nearest") * [RATE, 0, RATE]
    pace = np.linalg.norm(going, axis=1)
    for side, sign in (("l", 1), ("r", -1)):
        ahead = ((capture.at(f"{side}_ankle") - hips) * going).sum(1) / (pace + 1e-9)
        for a, b in pairwise(find_peaks(ahead, prominence=0.25)[0]):
            if pace[a:b].min() < max(0.5, 0.85 * pace[a:b].max()) or going[a] @ going[b] < 0.99 * pace[a] * pace[b]:
                continue
            travel = (hips[b] - hips[a]) * [1, 0, 1]
            way = travel / np.linalg.norm(travel)
            axes = np.array([sign * np.cross([0, 1, 0], way), [0, 1, 0], way]).T
            curves = _curves(capture, side, axes, slice(a, b + 1))
            curves = {name: np.interp(PHASES, np.linspace(0, 1, b - a + 1), curve) for name, curve in curves.items()}
            length, seconds = float(np.linalg.norm(travel)) / HIP_HEIGHT / 2, (b - a) / RATE / 2
            found.append(curves | {"length": length, "speed": length / seconds, "capture": capture})
    return found


def _curves(capture: Capture, side: str, axes: np.ndarray, span: slice) -> dict[str, np.ndarray]:
    def line(start: str, end: str) -> np.ndarray:
        return ((capture.at(end) - capture.at(start)) @ axes)[span].T

    hips = (pelvis(capture) @ axes)[span] / HIP_HEIGHT
    curves = dict(zip(("sway", "surge"), (hips - np.linspace(hips[0], hips[-1], len(hips))).T[::2], strict=True))
    for name, joint in (("pelvis", "HumanoidRoot"), ("chest", "vt6")):
        x, y, z = (capture.turns(joint)[span, :, 0] @ axes).T * (1 if side == "l" else -1)
        curves |= {f"{name}_twist": np.arctan2(-z, x), f"{name}_tilt": np.arctan2(-y, x)}
    _, y, z = line(f"{side}_shoulder", f"{side}_elbow")
    curves["arm_swing"] = np.arctan2(z, -y)
    curves = {name: curve - curve.mean() for name, curve in curves.items()}
    if capture.has_own_skeleton:
        _, y, z = (capture.turns(f"{side}_ankle")[span, :, 2] @ axes).T
        roll = np.arctan2(-y, z)
        curves["foot_roll"] = roll - roll[round(0.22 * len(roll))]  # from where it is flat
    return curves


def fit_gait(found: list[dict]) -> dict:
    """A step's length as a power of the speed; and for each curve a Fourier series, with a gain for the speed."""
    people = [stride["capture"].person for stride in found]
    weights = np.array([1 / people.count(person) for person in people])  # each person counts the same
    speeds, lengths = (np.array([stride[name] for stride in found]) for name in ("speed", "length"))
    is_plain = np.array([stride["capture"].shows.lower() in ("walk", "normal walk") for stride in found])
    usual = float(np.average(speeds, weights=weights * is_plain))
    power, factor = np.polyfit(np.log(speeds / usual), np.log(lengths), 1, w=weights**0.5)
    curves, gains = {}, {}
    for name, kept in CURVES.items():
        seen = np.array([stride[name] for stride in found])
        series = kept * np.linalg.lstsq(harmonics(PHASES), seen.T, rcond=None)[0].T
        mean = np.average(series, axis=0, weights=weights)
        slope, size = np.polyfit(speeds / usual - 1, series @ mean / (mean @ mean), 1, w=weights**0.5)
        curves[name], gains[name] = size * mean, np.clip(slope / size, -1, 1)  # it never changes sign
    rolls = np.mean([stride["foot_roll"] for stride in found if "foot_roll" in stride], axis=0)
    feet = {"toe_off": rolls.max(), "heel_strike": -rolls.min()}
    return {"speed": usual, "step": np.exp(factor), "step_power": power, "curves": curves, "gains": gains, **feet}


def test_gait(gait: dict, found: list[dict]) -> str:
    shares = np.array([stride["speed"] for stride in found]) / gait["speed"]
    steps = gait["step"] * shares ** gait["step_power"] / [stride["length"] for stride in found]
    lines = [f"{len(found)} strides: a step's length is {100 * np.abs(steps - 1).mean():.0f}% off"]
    for name, series in gait["curves"].items():
        seen = np.array([stride[name] for stride in found])
        left = seen - np.outer(1 + gait["gains"][name] * (shares - 1), harmonics(PHASES) @ series)
        lines.append(f"  {name}: {100 * (1 - left.var() / seen.var()):.0f}% of its variance is explained")
    return "\n".join(lines)


def reaches(capture: Capture) -> list[tuple[float, float]]:
    """The metres and the seconds of each hand's movements from rest to rest with one peak of speed, on the spot."""
    found, stands = [], speed(pelvis(capture)[:, ::2]) < 0.35
    for side in "lr":
        pace = speed(capture.at(f"{side}_wrist"))
        for peak in find_peaks(pace, height=0.3, prominence=0.2)[0]:
            spells = label(pace > SLOW * pace[peak])[0]
            spell = find_objects(spells)[spells[peak] - 1][0]
            is_single = len(find_peaks(pace[spell], prominence=0.2 * pace[peak])[0]) == 1
            if is_single and stands[spell].all() and (metres := pace[spell].sum() / RATE) > 0.1:
                found.append((metres, len(pace[spell]) / RATE / OF_A_REACH))
    return found


def stoop(capture: Capture) -> dict[str, float] | None:
    """The first time that a hand goes below the knees. Down and up are each one sharpened minimum-jerk movement."""
    height = np.minimum(capture.at("l_wrist")[:, 1], capture.at("r_wrist")[:, 1])
    if not (spells := find_objects(label(height < 0.45 * HIP_HEIGHT)[0])):
        return None
    lowest = spells[0][0].start + int(height[spells[0]].argmin())
    if min(lowest, len(height) - lowest) < 0.8 * RATE:
        return None
    found = {}
    for name, order in (("down", -1), ("up", 1)):
        rise = (height[lowest::order] - height[lowest])[: round(1.4 * RATE)]
        rise = np.maximum.accumulate(rise)
        rise = rise[np.argmax(rise > 0.01) - 1 :]

        def model(times: np.ndarray, seconds: float, sharpness: float, top: float) -> np.ndarray:
            return top * minimum_jerk(sharpened(np.minimum(times / seconds, 1), sharpness, 1.0))

        bounds = ((0.4, 0.4, 0.2), (3, 1.2, 1.1 * rise[-1] + 0.01))
        found[name], found[f"{name}_sharpness"], _ = curve_fit(model, np.arange(len(rise)) / RATE, rise, bounds=bounds)[
            0
        ]
    trunk = (chest(capture) - pelvis(capture))[lowest]
    found["bend"] = np.arccos(trunk[1] / np.linalg.norm(trunk))
    found["crouch"] = 1 - pelvis(capture)[lowest, 1] / HIP_HEIGHT
    found["hand"] = height[lowest] / HIP_HEIGHT
    return found


def stand(capture: Capture) -> dict[str, float]:
    """Over the frames in which both feet stay."""
    across = capture.at("l_ankle") - capture.at("r_ankle")
    across = across * [1, 0, 1] / np.linalg.norm(across[:, ::2], axis=1)[:, None]
    planted = np.maximum(speed(capture.at("l_ankle")), speed(capture.at("r_ankle"))) < 0.08
    hips = (pelvis(capture) - capture.at("l_ankle", "r_ankle")) / HIP_HEIGHT
    aside, ahead = (hips * across).sum(1), np.cross(across, hips)[:, 1]
    slow = gaussian_filter1d(aside, 0.6 * RATE, mode="nearest")
    turn = capture.poses[:, [SKELETON.index["vc7"], SKELETON.index["skullbase"]], 0].sum(1)
    seconds = len(aside) / RATE

    def every(curve: np.ndarray, least: float) -> float:
        return seconds / (1 + sum(len(find_peaks(sign * curve, prominence=least)[0]) for sign in (1, -1)))

    return {
        "shift": slow[planted].std(),
        "shift_every": every(slow, 0.01),
        "shift_ahead": ahead[planted].std(),
        "glance": turn.std(),
        "glance_every": every(gaussian_filter1d(turn, 6), 0.15),
    }


def medians(rows: list[dict[str, float] | None]) -> dict[str, float]:
    found = [row for row in rows if row]
    return {name: float(np.median([row[name] for row in found])) for name in found[0]}


def measure(captures: list[Capture]) -> tuple[dict, list[dict], np.ndarray]:
    def of(*categories: str) -> list[Capture]:
        return [capture for capture in captures if capture.category in categories and "Back" not in capture.name]

    walks = [stride for capture in of("walk", "start_stop_turn") for stride in strides(capture)]
    moves = [(*move, capture.person) for capture in of("reach", "pick_place", "kitchen") for move in reaches(capture)]
    counts = Counter(person for _, _, person in moves)
    moves = np.array([(metres, seconds, 1 / counts[person]) for metres, seconds, person in moves])  # and a weight
    return {"stoop": medians([*map(stoop, of("pick_place"))]), "idle": medians([*map(stand, of("idle"))])}, walks, moves


def rounded(value: object) -> object:
    if isinstance(value, dict):
        return {name: rounded(inner) for name, inner in value.items()}
    return np.round(value, 4).tolist()


def main(captures: list[Capture]) -> None:
    model, walks, moves = measure([capture for capture in captures if capture.person not in HELD_OUT])
    power, factor = np.polyfit(*np.log(moves[:, :2]).T, 1, w=moves[:, 2] ** 0.5)
    model |= {"gait": fit_gait(walks), "reach": {"seconds": np.exp(factor), "power": power}}
    FILE.write_text(json.dumps(rounded(model), indent=1) + "\n", encoding="utf-8")
    people = {stride["capture"].person for stride in walks}
    print(f"Fitted to {len(walks)} strides of {len(people)} people, and {len(moves)} reaches.")

    others, walks, moves = measure([capture for capture in captures if capture.person in HELD_OUT])
    ratios = np.exp(factor) * moves[:, 0] ** power / moves[:, 1]
    print("On the people who were left out:", test_gait(model["gait"], walks), sep="\n")
    print(f"{len(moves)} reaches: the model takes {np.median(ratios):.2f} of their time, at the median")
    for part, theirs in others.items():
        for name, value in theirs.items():
            print(f"{part} {name}: {model[part][name]:.3g} in the model, and {value:.3g} in them")


if __name__ == "__main__":
    main(captures_in(Path(sys.argv[1])))
