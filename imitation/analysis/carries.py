"""The path of a carried object among the others, from its first grasp to its last release."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import binary_closing, find_objects, gaussian_filter1d, label

from vhuman.behaviors.tools.retrace import ADULT_REACH
from vhuman.geometry.solids import distances, pack
from vhuman.geometry.transforms import Y, from_quaternion, inverse, quaternion, rigid, rotation_vector, transform_points
from vhuman.motion.grasp_hints import line_of_sight
from vhuman.world.affordances import affordance_of
from vhuman.world.objects import Thing
from vhuman.world.ports.affordance import Affordance
from vhuman.world.supports import FLOOR

from ..events import Action, ShownPath
from ..events.writer import spelled
from ..recording.demonstration import HAND_LENGTH, Setting
from .samples import DecimatedSeries

RATE = 30  # samples a second, up to `_ROOM` of them
SMALL = 0.3  # metres of radius; on a larger thing, it does not matter where the work was done
_ROOM, _POINTS, _NEIGHBOURS = 3600, 64, 12
_SMOOTHING, _NEAR = 0.03, 0.2  # seconds, and metres
_HIPS = ADULT_REACH / HAND_LENGTH  # in hand lengths

Places = Mapping[Thing, np.ndarray]


class CarryLog:
    def __init__(self, thing: Thing, others: Iterable[Thing]) -> None:
        self._thing, self._rows = thing, DecimatedSeries[tuple[float, np.ndarray, Places]](2 * _ROOM)
        self._first = {other: other.transform for other in others if other is not thing}
        self._moved: Places = {}
        self._last: np.ndarray | None = None

    def add(self, time: float, moved: Iterable[Thing]) -> None:
        """A reading that is repeated is that of a tracker which has fallen silent."""
        if others := {other: other.transform for other in moved if other is not self._thing}:
            self._moved = {**self._moved, **others}
        if self._last is None or not np.array_equal(self._last, self._thing.transform):
            self._last = self._thing.transform
            self._rows.add((time, self._last, self._moved))

    def carry(self, start: float, end: float, setting: Setting) -> Carry | None:
        """None if it hardly moved."""
        rows = [row for row in self._rows if start <= row[0] <= end]
        if len(rows) < 5 or end - start < 0.3:
            return None
        seen, raw = np.array([row[0] for row in rows]), np.array([row[1] for row in rows])
        times, turns = np.linspace(start, end, min(round((end - start) * RATE) + 1, _ROOM)), quaternion(raw)
        turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(1) < 0, -1, 1))[:, None]
        columns = np.column_stack([np.interp(times, seen, own) for own in (*raw[:, :3, 3].T, *turns.T)])
        columns = gaussian_filter1d(columns, _SMOOTHING / (times[1] - times[0]), axis=0, mode="nearest")
        transforms, at = rigid(from_quaternion(columns[:, 3:]), columns[:, :3]), np.searchsorted(seen[:-1], times)
        centres = transform_points(transforms, self._thing.shape.centre)

        def gap(other: Thing) -> float:
            low, high = other.at(self._first[other]).box()
            apart = np.linalg.norm(centres - np.clip(centres, low, high), axis=1).min() - self._thing.shape.radius
            return 0.0 if other in self._moved else float(apart)

        near = [other for other in sorted(self._first, key=gap)[:_NEIGHBOURS] if gap(other) < _NEAR]
        places = {other: np.array([rows[k][2].get(other, self._first[other]) for k in at]) for other in near}
        return Carry(
            self._thing, times, transforms, places | {FLOOR: FLOOR.transform[None].repeat(len(at), 0)}, setting
        )


@dataclass(frozen=True, eq=False)
class Carry:
    thing: Thing
    times: np.ndarray  # (K,) even
    transforms: np.ndarray  # (K, 4, 4)
    places: Places  # (K, 4, 4) of each thing that it comes near
    setting: Setting

    @property
    def step(self) -> float:
        return float(self.times[1] - self.times[0])

    @cached_property
    def use(self) -> Affordance:
        return affordance_of(self.thing)

    @property
    def is_tool(self) -> bool:
        return self.use.grip in ("fist", "pen") and not self.use.is_upright

    @cached_property
    def points(self) -> np.ndarray:
        """Of its surface, in its own space. They include the farthest each way."""
        shape = self.thing.shape
        ends = shape.extremes[np.r_[shape.extremes.argmin(0), shape.extremes.argmax(0)]]
        return np.vstack([ends, *(own[:: 1 + len(own) // _POINTS] for own in (shape.outline, shape.extremes))])

    @cached_property
    def nearness(self) -> dict[Thing, tuple[np.ndarray, np.ndarray]]:
        """For each neighbour: the gap at each sample, and the carried thing's nearest point, in its own space."""
        found, own = {}, pack([(self.thing.shape, np.eye(4))])
        for other, places in self.places.items():
            seen = inverse(places) @ self.transforms
            points = np.broadcast_to(self.points, (len(seen), *self.points.shape))
            gaps = distances(pack([(other.shape, np.eye(4))]), transform_points(seen[:, None], points).reshape(-1, 3))
            gaps = gaps.reshape(len(seen), -1)
            if other.shape.radius < self.thing.shape.radius:  # it might pass between those points
                theirs = transform_points(
                    inverse(seen)[:, None], other.shape.outline[:: 1 + len(other.shape.outline) // 24]
                )
                gaps = np.hstack([gaps, distances(own, theirs.reshape(-1, 3)).reshape(len(seen), -1)])
                points = np.hstack([points, theirs])
            found[other] = gaps.min(1), points[np.arange(len(seen)), gaps.argmin(1)]
        return found

    def track(self, point: np.ndarray) -> np.ndarray:
        """(K, 3) in the world, of a point of the thing's."""
        return transform_points(self.transforms, point)

    def speeds(self, point: np.ndarray) -> np.ndarray:
        return np.asarray(np.linalg.norm(np.gradient(self.track(point), self.step, axis=0), axis=1))

    def runs(self, mask: np.ndarray, shortest: float, lapse: float = 0.15) -> list[slice]:
        """The stretches of at least so many seconds in which a mask holds, but for lapses."""
        width = max(round(lapse / self.step), 1)
        closed = binary_closing(np.pad(mask, width), np.ones(width, bool))[width:-width] | mask
        return [rows for (rows,) in find_objects(label(closed)[0]) if self.seconds(rows) >= shortest]

    def seconds(self, rows: slice) -> float:
        return float((rows.stop - rows.start) * self.step)

    def action(self, name: str, rows: slice, target: Thing | None, point: np.ndarray, **facts: float | str) -> Action:
        """With the path of that point of the thing's, as the demonstrator saw it."""
        spots, bounds, size = self.track(point)[rows], self.thing.shape.bounds, None
        middle, floor = spots.mean(0), self.setting.stance[1, 3]
        if target is None or target is FLOOR:
            offsets = spots - middle + (middle[1] - floor) * ADULT_REACH / (_HIPS * self.setting.hand_length) * Y
        else:
            low, high = target.at(self.places[target][(rows.start + rows.stop) // 2]).box()
            size = float((high - low)[::2].mean()) if target.shape.radius < SMALL else None
            middle = (middle if size is None else (low + high) / 2) * (1 - Y) + high[1] * Y
            offsets = spots - middle
        sight = line_of_sight(self.setting.stance, middle)
        turns = np.degrees(rotation_vector(sight.T @ self.transforms[rows, :3, :3]))
        poses = np.hstack([(offsets @ sight).round(4), turns.round(1)])
        kept = np.linspace(0, len(poses) - 1, len(poses) // 2 + 1 + (len(poses) < 2)).round().astype(int)
        shares = (point - bounds.mean(0)) / np.maximum(np.ptp(bounds, axis=0) / 2, 1e-6)
        spelt = {own: spelled(value, 2) for own, value in facts.items()}
        times = self.times[rows]
        return Action(
            name,
            times[0],
            times[-1],
            None if target is None else target.name,
            spelt,
            ShownPath(poses[kept], shares.round(2), size),
        )


def turning_points(values: np.ndarray, least: float) -> list[int]:
    """The rows at which a series turns back by at least that much, with those at which it sets off and ends."""
    found, low, high, way = list[int](), 0, 0, 0
    for k, value in enumerate(values.tolist()):
        low, high = k if value < values[low] else low, k if value > values[high] else high
        if way <= 0 and value > values[low] + least:
            found, way, high = [*found, low], 1, k
        elif way >= 0 and value < values[high] - least:
            found, way, low = [*found, high], -1, k
    return [*found, high if way > 0 else low] if way else []


def tempo_of(natural: float, shown: float) -> float:
    """From the seconds that a behavior takes by itself, and those that it was shown in."""
    return float(np.clip(natural / max(shown, 1e-3), 0.4, 1.3))
