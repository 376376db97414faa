"""A simulated phone in a hand that mimes hops, and the files that sensor apps would make of it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

G = 9.80665
KINDS = ("sensor-logger-ios", "sensor-logger-android", "phyphox", "browser-ios", "browser-android")


@dataclass
class Mime:
    """In Android's signs, in a world with z up."""

    times: np.ndarray
    acceleration: np.ndarray
    gravity: np.ndarray
    turns: Rotation


def mime(rng, height, length=0.0, hops=1, seconds=0.8, grip=None, rate=100, wobble=12.0) -> Mime:
    """Each hop is height·sin²(πt/T), and goes `length` forward. The hand rests before and after.

    The wrist turns by up to about `wobble` degrees, and trembles. The sensor has noise of 0.05 m/s², a bias of 0.08
    m/s² on each axis, an uneven clock, and an orientation that is half a degree off.
    """
    lead, tail = rng.uniform(0.4, 1.0, 2)
    times = np.arange(0, lead + hops * seconds + tail, 1 / rate)
    times += rng.uniform(-0.1, 0.1, len(times)) / rate
    phase = np.clip((times - lead) / seconds, 0, hops)
    moving, turn, heading = (phase > 0) & (phase < hops), 2 * np.pi * phase, rng.uniform(0, 2 * np.pi)
    # The step in the acceleration at each end is spread over a sample, as the sensor's own filter does.
    share = np.clip(np.minimum(times - lead, lead + hops * seconds - times) * rate + 0.5, 0, 1)
    upward = share * height / 2 * (2 * np.pi / seconds) ** 2 * np.cos(turn)
    forward = moving * length * 2 * np.pi / seconds**2 * np.sin(turn)
    world = np.column_stack([forward * np.cos(heading), forward * np.sin(heading), upward])
    world += 0.08 * np.sin(2 * np.pi * rng.uniform(8, 11, 3) * times[:, None] + rng.uniform(0, 6, 3))
    wrist = np.outer(np.sin(turn / 2) ** 2, rng.uniform(-1, 1, 3)) * np.radians(wobble) / np.sqrt(3)
    turns = Rotation.from_rotvec(wrist) * (Rotation.random(random_state=rng) if grip is None else grip)
    sensed = turns.inv().apply(world) + rng.normal(0, 0.08, 3) + rng.normal(0, 0.05, world.shape)
    believed = Rotation.from_rotvec(rng.normal(0, np.radians(0.5) / np.sqrt(3), 3)) * turns
    return Mime(times - times[0], sensed, believed.inv().apply([0, 0, G]), believed)


def _table(path: Path, header: str, *columns) -> Path:
    np.savetxt(path, np.column_stack(columns), "%.10g", ",", header=header, comments="")
    return path


def sensor_logger(folder: Path, motion: Mime, platform: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    sign, clocks = -1 if platform == "ios" else 1, (1e9 * motion.times, motion.times)
    for name, values in (("Accelerometer", motion.acceleration), ("Gravity", motion.gravity)):
        _table(folder / f"{name}.csv", "time,seconds_elapsed,z,y,x", *clocks, sign * values[:, ::-1])
    quaternions = motion.turns.as_quat()[:, [0, 2, 3, 1]]
    _table(folder / "Orientation.csv", "time,seconds_elapsed,qx,qz,qw,qy", *clocks, quaternions)
    (folder / "Metadata.csv").write_text(f"version,device name,platform\n3,Phone,{platform}")
    return folder


def phyphox(path: Path, motion: Mime) -> Path:
    header = ",".join(['"Time (s)"', *(f'"Linear Acceleration {axis} (m/s^2)"' for axis in "xyz")])
    return _table(path, header, motion.times, motion.acceleration)


def browser(motion: Mime, platform: str) -> dict:
    """What the phone's page sends. Browsers round to 0.1 m/s² and 0.1°."""
    sign = -1 if platform == "ios" else 1
    readings = {
        "acceleration": sign * motion.acceleration,
        "total": sign * (motion.acceleration + motion.gravity),
        "angles": motion.turns.as_euler("ZXY", degrees=True),
    }
    return {"times": motion.times.tolist()} | {name: values.round(1).tolist() for name, values in readings.items()}
