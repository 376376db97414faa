"""A gait: footfalls spread over time, and the body carried over them as people's is.

The pelvis goes evenly from one footfall to the next. On that are laid the fitted curves of a stride, by phase and pace,
and a lean into each change of speed. The hips dip as far as the legs need to reach.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...body.hanim import ROOT, SIDES
from ...body.legs import Legs
from ...body.skeleton import Skeleton
from ...geometry.transforms import X, Y, Z, rigid, rotation, transform_points
from ...support.gravity import GRAVITY
from ..idle import SWING
from ..motion_model import GAIT, HIP_HEIGHT
from ..timing import minimum_jerk
from .foot_swing import Step, move_foot
from .footing import Footing, place_of, root_transforms_at
from .footsteps import FORWARD, Footfall, pivoted, seen_from
from .own_stride import OwnStride
from .stance import rocked

RATE = 60  # samples a second
RUNNING = 1.65  # the pace from which both feet leave the ground
_LEAD, _TAIL = 0.24, 0.22  # seconds for the weight to shift before the first step, and after the last
_RUNNING_STEP = 0.37  # seconds
_SHORTEST, _LONGEST = 0.4, 1.14  # usual steps; a faster walk takes quicker ones
_QUICK, _CLIMBING = 0.74, 1.1  # the shares of a step's usual time that a short one takes, and one on stairs
_STAIR = 0.08  # hip heights
# In a walk, and in a run: the share of a step's time in which its foot is in the air; the share of the way from the
# last footfall that the pelvis has gone by the next; and the trunk's lean in radians.
_SWING, _PASSED, _LEAN = (0.8, 1.38), (0.51, 0.74), (0.05, 0.15)
_INTO_A_CHANGE = 0.35  # the share of the lean that would balance an acceleration
_MOST_LEAN, _CLIMBING_LEAN = 0.12, 0.5  # radians; and those for a hip height a second
_SLOW_SWAY = 1.8  # times the usual sway, on the spot
_ROLL = 0.7  # the share of the fitted tilts that is used: the captures' shared skeleton overstates them
_DIP, _MOST_BOB, _RUNNING_DIP, _BOUNCE = 0.004, 0.036, 0.02, 0.03  # hip heights
_EXTENDED = 0.993  # the share of its standing length that a leg is stretched to; a straighter knee would snap
_RUNNING_ELBOW, _RUNNING_SHOULDER = 1.3, -0.25  # radians


class Carriage(NamedTuple):
    """How a body goes."""

    pace: float = 1.0  # times the usual speed
    vigour: float = 1.0  # times the usual swing of the arms and the hips
    is_steady: bool = False  # the chest keeps still, for a load
    own: OwnStride | None = None  # in place of the fitted walk

    @property
    def stride(self) -> float:
        """A step's length, as a share of the usual one."""
        if self.own is not None and not self.runs:
            return float(np.clip(self.own.step / GAIT.step * self.pace**GAIT.step_power, _SHORTEST, _LONGEST))
        return (
            self.pace * _RUNNING_STEP * GAIT.speed / GAIT.step
            if self.runs
            else min(float(self.pace**GAIT.step_power), _LONGEST)
        )

    @property
    def runs(self) -> bool:
        return self.pace > RUNNING


@dataclass(frozen=True, eq=False)
class Gait:
    """Each array has a row for each sample. Heights are in metres above the floor that it starts from."""

    places: np.ndarray  # (T, 3)
    heights: np.ndarray  # (T,)
    shifts: np.ndarray  # (T, 3) of the hips, in the root's frame
    feet: np.ndarray  # (T, 2, 3) places
    lifts: np.ndarray  # (T, 2) heights
    slopes: np.ndarray  # (T, 2)
    rolls: np.ndarray  # (T, 2)
    pelvis: np.ndarray  # (T, 3) the root's angles
    spine: np.ndarray  # (T, 3) those of all its joints together
    arms: np.ndarray  # (T, 2, SWING)


def time_steps(start: np.ndarray, falls: Sequence[Footfall], carriage: Carriage, size: float) -> list[Step]:
    """When each foot lifts and lands. A pendulum's time goes by the root of its length."""
    usual = carriage.stride * GAIT.step / (carriage.pace * GAIT.speed) * np.sqrt(size / HIP_HEIGHT)
    if carriage.own is not None and not carriage.runs:
        usual = carriage.own.seconds * carriage.stride / carriage._replace(pace=1).stride / carriage.pace
    were, steps = [Footfall(0, start), Footfall(1, start)], list[Step]()
    for fall in falls:
        swung, advance = (seen_from(were[foot].place, fall.place) for foot in (fall.foot, 1 - fall.foot))
        extent = float(np.hypot(*swung[:2]) / (2 * FORWARD * size * min(carriage.stride, 1)) + abs(swung[2]) / 6)
        is_stair = abs(fall.height - were[1 - fall.foot].height) > _STAIR * size and not fall.slope
        flight = float(np.clip((advance[1] / (FORWARD * size * carriage.stride) - 0.4) / 0.3, 0, 1)) * carriage.runs
        seconds = usual * (
            _CLIMBING if is_stair else 1 if carriage.runs else np.interp(extent, (0.2, 0.8), (_QUICK, 1))
        )
        air = seconds * np.interp(flight, (0, 1), _SWING)
        lands = steps[-1].lands + seconds if steps else _LEAD + air
        steps.append(Step(fall, float(lands - air), float(lands), float(seconds), flight))
        were[fall.foot] = fall
    return steps


def plan_gait(skeleton: Skeleton, legs: Legs, footing: Footing, steps: Sequence[Step], carriage: Carriage) -> Gait:
    """From standing at the footing's place."""
    size, start = footing.hip_height, place_of(footing.root_transform)
    times = np.arange(round((steps[-1].lands + _TAIL if steps else 0) * RATE) + 2) / RATE
    feet, (lifts, slopes, rolls) = np.tile(start, (len(times), 2, 1)), np.zeros((3, len(times), 2))
    for step in steps:
        foot, stays = step.fall.foot, 1 - step.fall.foot
        move_foot(step, times, size, feet[:, foot], lifts[:, foot], slopes[:, foot], rolls[:, foot])
        if step.fall.pivot:
            turned = minimum_jerk(np.clip(1 + (times - step.lands) / (0.88 * (step.lands - step.lifts)), 0, 1))
            was = feet[-1, stays].copy()
            feet[:, stays] += pivoted(was, footing.balls(legs)[stays], step.fall.pivot * turned) - was
            rolls[:, stays] += 0.6 * abs(step.fall.pivot) * turned * (1 - turned)

    path = _pelvis_path(start, steps, times)
    places, heights = path[:, :3], path[:, 3]
    phases, stepping, reach, flight = _rhythm(start, steps, times, FORWARD * size * carriage.stride)
    pace, swinging = min(carriage.pace, RUNNING), stepping * reach * carriage.vigour

    def curve(name: str, later: float = 0.0) -> np.ndarray:
        return GAIT.curve(name, phases + later, pace)

    def posture(part: str) -> np.ndarray:
        tilts = _ROLL * carriage.vigour * stepping * (0.5 + 0.5 * reach) * (1 - 0.5 * flight) * curve(f"{part}_tilt")
        return np.column_stack([0 * times, tilts, swinging * curve(f"{part}_twist")])

    leaning = _leaning(places, flight, size)
    leaning[:, 0] += _CLIMBING_LEAN * np.clip(_smooth(np.gradient(heights) * RATE, 0.2) / size, 0, 0.3)
    leaning *= 0.4 if carriage.is_steady else 1
    pelvis = posture("pelvis") * (0.5 if carriage.is_steady else 1) + leaning
    spine = (0 if carriage.is_steady else 0.6) * posture("chest") + leaning - pelvis
    sway = stepping * np.interp(reach, (0, 1), (_SLOW_SWAY, 1)) * GAIT.curve("sway", phases, min(pace, 1.3))
    bounce = -flight * (_RUNNING_DIP + _BOUNCE * np.cos(4 * np.pi * (phases - 0.17)))
    shifts = size * np.column_stack([sway, bounce - _DIP * stepping, stepping * reach * (1 - flight) * curve("surge")])
    swings = swinging[:, None] * np.column_stack([curve("arm_swing"), curve("arm_swing", 0.5)])
    arms = np.stack([swings + _RUNNING_SHOULDER * flight[:, None], np.outer(flight, [_RUNNING_ELBOW] * 2)], -1)
    arms = np.pad(arms, ((0, 0), (0, 0), (0, SWING - 2)))
    if carriage.own is not None and not carriage.runs:
        own = carriage.own.at(phases) * (_smooth(stepping, 0.08) * (0.15 + 0.85 * reach**2))[:, None, None]
        calm = 0.5 * min(carriage.vigour, 1) if carriage.is_steady else 1
        pelvis, spine, shifts = calm * own[:, 0] + 0.4 * leaning, calm * own[:, 1], calm * size * own[:, 2]
        arms = np.concatenate([0 * arms[..., :2], own[:, 3:].reshape(-1, 2, 9)], -1)
        lifts *= 1 if heights.any() else np.clip(carriage.own.lift * size / max(lifts.max(), 0.03 * size), 1, 3)

    gait = Gait(places, heights, shifts, feet, lifts, slopes, rolls, pelvis, spine, arms)
    dips = _widened(lacking(skeleton, legs, footing, gait), 0.14)
    is_level = (1 - flight) * (not heights.any())  # there the knees stay soft, rather than let the hips bob more
    shifts[:, 1] -= _smooth(np.maximum(dips, is_level * (_widened(dips, 0.6) - _MOST_BOB * size)), 0.055)
    edges = minimum_jerk(np.clip(np.minimum(times, times[-1] - times) / 0.2, 0, 1))
    for values in (shifts, pelvis, spine, arms):
        values *= edges.reshape(-1, *[1] * (values.ndim - 1))
    return gait


def soles_of(gait: Gait, stance: np.ndarray, floor: float) -> np.ndarray:
    """(T, 2, 4, 4)."""
    tilted = rigid(rotation(-gait.slopes[..., None] * X)) @ stance if gait.slopes.any() else stance
    return np.asarray(root_transforms_at(gait.feet, floor + gait.lifts) @ tilted)


def lacking(skeleton: Skeleton, legs: Legs, footing: Footing, gait: Gait) -> np.ndarray:
    """How far the hips must come down for both legs to reach."""
    at, index, floor = skeleton.positions, skeleton.index, float(footing.root_transform[1, 3])
    root, soles, dips = at[index[ROOT]], soles_of(gait, footing.stance, floor), []
    flexion, tilt, twist = gait.pelvis.T[..., None]
    turns = rotation(flexion * X) @ rotation(-tilt * Z) @ rotation(twist * Y)
    bases = footing.base_at(root_transforms_at(gait.places, floor + gait.heights), gait.shifts) @ rigid(turns, root)
    for leg, side in enumerate(SIDES):
        joints = at[[index[f"{side}_{part}"] for part in ("hip", "knee", "ankle")]]
        length = _EXTENDED * np.linalg.norm(joints[0] - joints[2])
        ankles = (soles[:, leg] @ rocked(legs, gait.rolls[:, leg], joints[2, 1]))[:, :3, 3]
        x, y, z = (transform_points(bases, joints[0] - root) - ankles).T
        dips.append(y - np.sqrt(np.maximum(length**2 - x**2 - z**2, 0)))
    return np.asarray(np.maximum(np.max(dips, axis=0), 0))


def _pelvis_path(start: np.ndarray, steps: Sequence[Step], times: np.ndarray) -> np.ndarray:
    """Its place and the height of the ground under it, (T, 4). As a foot lands, it is part of the way to that one."""
    last = np.r_[start, 0.0]
    moments, knots = [0.0, _LEAD + 0.07], [last, last]
    for step in steps:
        here = np.r_[step.fall.place, step.fall.height]
        knots.append(last + np.interp(step.flight, (0, 1), _PASSED) * (here - last))
        knots[-1][3] = min(last[3], here[3]) + (0.5 if step.fall.slope else 0.15) * abs(here[3] - last[3])
        moments.append(step.lands - 0.1 * (step is steps[-1]))
        last = here
    return _smooth(np.column_stack([np.interp(times, moments, column) for column in np.transpose(knots)]), 0.13)


def _rhythm(start: np.ndarray, steps: Sequence[Step], times: np.ndarray, full: float) -> list[np.ndarray]:
    """The stride's phase; and how far it is stepping at all, with full steps, and with flight, each from 0 to 1."""
    if not steps:
        return list(np.zeros((4, len(times))))
    first, last = steps[0], steps[-1]
    moments = [first.lands - 2 * first.seconds, *(step.lands for step in steps), last.lands + last.seconds]
    phases = np.interp(times, moments, first.fall.foot / 2 + np.r_[-1, np.arange(len(steps) + 1) / 2])
    places = np.array([start, *(step.fall.place for step in steps)])
    ahead = np.clip(seen_from(places[:-1], places[1:])[:, 1] / full, 0, 1)
    reach, flight = (np.interp(times, moments[:-1], np.r_[0, each]) for each in (ahead, [s.flight for s in steps]))
    stepping = 1.0 * ((times > first.lifts - 0.1) & (times < last.lands - 0.05))
    return [_smooth(phases, 0.05), *(_smooth(each, 0.1) for each in (stepping, reach, flight))]


def _leaning(places: np.ndarray, flight: np.ndarray, size: float) -> np.ndarray:
    """The root's angles: forward with the speed, and into starts, stops and curves."""
    velocities = np.gradient(places * [1, 1, 0], axis=0) * RATE
    facing, pushes = places * [0, 0, 1], _smooth(np.gradient(velocities, axis=0) * RATE, 0.12)
    (_, speed, _), (aside, ahead, _) = (seen_from(facing, facing + each).T for each in (velocities, pushes))
    changes = np.clip(_INTO_A_CHANGE / GRAVITY * np.column_stack([ahead, aside, 0 * ahead]), -_MOST_LEAN, _MOST_LEAN)
    return np.asarray(changes + np.outer(np.clip(speed / size, 0, 1) * np.interp(flight, (0, 1), _LEAN), [1, 0, 0]))


def _smooth(values: np.ndarray, seconds: float) -> np.ndarray:
    from scipy.ndimage import gaussian_filter1d

    return np.asarray(gaussian_filter1d(values, seconds * RATE, axis=0, mode="nearest", truncate=2.35))


def _widened(values: np.ndarray, seconds: float) -> np.ndarray:
    from scipy.ndimage import maximum_filter1d

    return np.asarray(maximum_filter1d(values, round(seconds * RATE) | 1))
