"""Walking over uneven ground: a way up or down stairs, ramps and kerbs, and footfalls that are on them."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ..animation.locomotion.footing import root_transforms_at
from ..animation.locomotion.footsteps import FORWARD, Footfall, flowing, rounded, seen_from, steps_to
from ..animation.locomotion.walking import Walking
from ..collision.policy import Violation
from ..geometry.transforms import Y, transform_points
from ..support.jobs import pause
from ..world.terrain import STAIR, Terrain, floors_at, has_steps, heights_under
from .burden import carriage
from .path_planner import PathPlanner
from .walk_validation import prove_walk, walk_of

_STEEPEST = np.radians(22)
_PACE = 0.8  # of that on a level floor
_SPACING = 0.02  # metres between the places that are tried for a footfall
_FLUSH = 0.002  # metres by which the ground under a sole may be uneven
_GAPS = (0.03, 0.035)  # hip heights that a riser must be behind the heel, and ahead of the toes
_TOES = 1.45  # how far the tip of a foot is ahead of its ankle, as a multiple of how far its ball is
_HANDY = (0.75, 1.2, 2.1)  # hip heights from a point to stand, at best and at most; and below it, at most
_RING = 0.25 * np.column_stack([np.sin(_TURNS := np.linspace(0, 2 * np.pi, 32, endpoint=False)), np.cos(_TURNS)])
_MOST_ASKEW = 0.6  # radians
_SAME_FLOOR = 0.03  # metres


class TerrainPlanner:
    """It knows the body and its surroundings from a planner for the level floor, which is the one to try first."""

    def __init__(self, level: PathPlanner) -> None:
        self.level, self.actor, self.size = level, level.actor, level.actor.footing.hip_height
        self.things = [*level.things, *level.underfoot]
        self._ground = [thing for thing in self.things if thing.fixed]
        self.is_needed = has_steps(self.things, level.floor, STAIR * self.size)
        self.obstruction: Violation | None = None

    @cached_property
    def _terrain(self) -> Terrain:
        level, here = self.level, self.actor.root_transform[:3, 3]
        ends, discs = np.array([here, np.insert(level.toward, 1, level.floor)]), level.standing_discs()
        return Terrain(self.things, discs, ends, level.height, level.half_width + 0.03, STAIR * self.size)

    def floor_at(self, point: np.ndarray) -> float:
        """Of those at its x and z, the nearest to its y; or else the one that the body is on."""
        if not self.is_needed:
            return self.level.floor
        if not len(floors := floors_at(self._ground, point[None, ::2], self.level.height, STAIR * self.size)[1]):
            return self.level.floor
        floor = float(floors[np.abs(floors - point[1]).argmin()])
        floor = float(self._under(point[None], np.array(floor - 1.9 * STAIR * self.size))[0])  # to the last digit
        return self.level.floor if abs(floor - self.level.floor) < _SAME_FLOOR else floor

    def place_near(self, point: np.ndarray) -> tuple[np.ndarray, float] | None:
        """One that faces a point from a floor that is better for reaching it than this, and that floor's height."""
        if not self.is_needed:
            return None
        terrain, (best, most, tallest) = self._terrain, self.size * np.array(_HANDY)
        apart, rise = np.linalg.norm((point - terrain.points)[:, ::2], axis=1), point[1] - terrain.points[:, 1]
        costs = terrain.costs + 6 * np.abs(apart - best) + 20 * np.maximum(rise - 1.2 * self.size, 0)
        for node in np.argsort(np.where((apart < most) & (rise > 0) & (rise < tallest), costs, np.inf))[:200]:
            x, floor, z = terrain.points[node]
            place = np.array([x, z, np.arctan2(point[0] - x, point[2] - z)])
            if np.isfinite(costs[node]) and apart[node] < most and self._is_level(place, floor):
                is_here = abs(floor - self.level.floor) < _SAME_FLOOR and np.isfinite(
                    self.level.lengths(place[None])[0]
                )
                return None if is_here else (place, float(floor))
        return None

    def way_to(self, place: np.ndarray, floor: float, pace: float) -> Walking | None:
        """To a place on the floor of that height. A heading of NaN is the one that it arrives with."""
        if not self.is_needed:
            return None
        terrain, start, end = self._terrain, self.level.start, np.insert(place[:2], 1, floor)
        node = terrain.nearest(end, np.isfinite(terrain.costs))
        if np.linalg.norm((terrain.points[node] - end) * [1, 4, 1]) > self.size:
            return None
        corners = terrain.way_to(node)
        corners = corners[np.r_[True, np.diff(corners[:, ::2], axis=0).any(1)]]
        ahead = np.arctan2(*(corners[-1] - corners[max(len(corners) - 2, 0)])[::2])
        place = np.r_[place[:2], ahead if np.isnan(place[2]) else place[2]]
        ends = np.r_[corners[0, ::2], start[2]], np.r_[corners[-1, ::2], place[2]]
        way = np.vstack([start, ends[0], flowing(corners[:, ::2], start[2], place[2]), ends[1], place])
        going = carriage(self.actor, min(pace * _PACE, 1.3))
        if (falls := self._footfalls(way, going.stride)) is None or abs(
            falls[-1].height + self.level.floor - floor
        ) > 0.01:
            return None
        self.obstruction = prove_walk(self.actor, walking := walk_of(self.actor, falls, going))
        return None if self.obstruction else walking

    def _footfalls(self, way: np.ndarray, stride: float) -> list[Footfall] | None:
        """By dynamic programming over the places along the way: steps as near to the usual as the treads allow."""
        line, steps = rounded(way, self.size, stride)
        marks = np.linspace(0, steps[-1], 2 + int(steps[-1] * FORWARD * self.size * stride / _SPACING))
        places = np.column_stack([np.interp(marks, steps, column) for column in line.T])
        floors = self._floors_along(places)
        places[:, 2] += self._squaring(places, floors)
        heights, _, is_firm = np.stack([self._footholds(places, floors, foot) for foot in (0, 1)], 1)
        costs, before = np.full((2, len(places)), np.inf), np.zeros((2, len(places)), int)
        costs[:, 0], heights[:, 0] = 0.0, self.level.floor
        for k in range(1, len(places)):
            pause()
            for foot in np.flatnonzero(is_firm[:, k]).tolist():
                lengths, rises = marks[k] - marks[:k], np.abs(heights[foot, k] - heights[1 - foot, :k]) / self.size
                options = costs[1 - foot, :k] + (lengths + 2 * rises - 0.9) ** 2 + 0.1
                options[(lengths > 1.1) | (rises > STAIR)] = np.inf
                before[foot, k], costs[foot, k] = options.argmin(), options.min()
        foot, chosen = int(costs[:, -1].argmin()), [len(places) - 1]
        if not (np.isfinite(costs[foot, -1]) and is_firm[:, -1].all()):
            return None
        while earlier := int(before[foot, chosen[-1]]):
            foot, chosen = 1 - foot, [*chosen, earlier]
        falls = steps_to(places[0], places[chosen[::-1]], foot, self.size)
        return self._grounded(falls, [floors[k] for k in (chosen[::-1] + chosen[:1] * len(falls))[: len(falls)]])

    def _floors_along(self, places: np.ndarray) -> np.ndarray:
        """The height of the ground under each place, followed from the first."""
        floors = [self.level.floor]
        for place in places[1:]:
            floors.append(float(self._under(np.insert(place[None, :2], 1, 0, axis=1), np.array(floors[-1]))[0]))
        return np.array(floors)

    def _squaring(self, places: np.ndarray, floors: np.ndarray) -> np.ndarray:
        """The turn at each place that has the feet square to stairs or a slope which the way meets askew."""
        from scipy.ndimage import gaussian_filter1d

        ring = np.insert(places[:, None, :2] + _RING * self.size, 1, 0, axis=2)
        rises = self._under(ring, floors[:, None]) - floors[:, None]
        x, z = (np.where(np.abs(rises) < 2 * STAIR * self.size, rises, 0) @ _RING).T
        askew = gaussian_filter1d(np.hypot(x, z) * np.exp(2j * (np.arctan2(x, z) - places[:, 2])), 0.15 / _SPACING)
        is_off_an_end = np.minimum(np.arange(len(places)), np.arange(len(places))[::-1]) * _SPACING / 0.3
        turns = np.clip(np.angle(askew) / 2, -_MOST_ASKEW, _MOST_ASKEW) * np.clip(np.abs(askew) / 0.02, 0, 1)
        return np.asarray(gaussian_filter1d(turns, 0.08 / _SPACING) * np.clip(is_off_an_end, 0, 1))

    def _under(self, points: np.ndarray, floors: np.ndarray) -> np.ndarray:
        """The ground at the x and z of points, shaped (..., 3), up to two stairs above those floors."""
        starts = points * (1 - Y) + (floors + 2 * STAIR * self.size)[..., None] * Y
        return heights_under(self._ground, starts.reshape(-1, 3)).reshape(starts.shape[:-1])

    def _outline(self, places: np.ndarray, foot: int, along: np.ndarray) -> np.ndarray:
        """Points of a foot at each place, so far ahead of its ankle, on its two edges: (places, along, 2, 3)."""
        edges = np.stack(np.broadcast_arrays(0.045 * self.size * np.array([-1, 1]), 0, along[:, None]), -1)
        soles = root_transforms_at(places, 0.0) @ self.actor.footing.stance[foot]
        return transform_points(soles[:, None, None], edges)

    def _footholds(self, places: np.ndarray, floors: np.ndarray, foot: int) -> np.ndarray:
        """Three rows: the sole's height and slope at each place, and whether it is firm there.

        It must lie flush from the arch to the ball. The heel or the toes may jut over an edge, but be in nothing.
        """
        heel, ball = self.actor.anatomy.legs.heel[2], self.actor.anatomy.legs.ball[2]
        tip = ball * (_TOES if "l_metatarsal" in self.actor.skeleton.index else 1)
        along = np.array([0.25 * ball, 0.6 * ball, min(1.02 * ball, 0.8 * tip), 0, tip, heel])
        along = np.r_[along, heel - _GAPS[0] * self.size, tip + _GAPS[1] * self.size]
        points = self._outline(places, foot, along)
        ground = self._under(points, floors[:, None, None])
        ahead = seen_from(places[:, None, None], points[..., [0, 2, 1]])[..., 1]
        rise = (ground[:, 2] - ground[:, 0]).mean(1) / (ahead[:, 2] - ahead[:, 0]).mean(1)
        heights = (ground[:, 1] - rise[:, None] * ahead[:, 1]).max(1)
        above = ground - heights[:, None, None] - rise[:, None, None] * ahead
        slack = _FLUSH + 0.02 * np.abs(rise)  # a ramp is seldom met quite square
        is_firm = (above[:, :3].min((1, 2)) > -slack) & (above[:, :6].max((1, 2)) < _FLUSH)
        is_firm &= (above.max((1, 2)) < 0.03 * self.size) & (np.abs(rise) < np.tan(_STEEPEST))
        return np.array([heights.round(9), np.arctan(rise).round(6), is_firm])

    def _is_level(self, place: np.ndarray, floor: float) -> bool:
        holds = np.array([self._footholds(place[None], np.array([floor]), foot)[:, 0] for foot in (0, 1)])
        return bool(np.allclose(holds, [floor, 0, 1], atol=_FLUSH))

    def _grounded(self, falls: list[Footfall], floors: list[float]) -> list[Footfall] | None:
        """With their heights, and the ground that each foot must clear. None if one has ended on an edge."""
        legs, start, found = self.actor.anatomy.legs, self.level.floor, list[Footfall]()
        were, along = [self.level.start] * 2, np.linspace(legs.heel[2] - 0.015, _TOES * legs.ball[2] + 0.015, 6)
        for fall, floor in zip(falls, floors, strict=True):
            height, slope, is_firm = self._footholds(fall.place[None], np.array([floor]), fall.foot)[:, 0]
            if not is_firm:
                return None
            swing = self._outline(np.linspace(were[fall.foot], fall.place, 41), fall.foot, along)
            tilts = np.outer(np.tan(np.linspace(found[-2].slope if len(found) > 1 else 0, slope, len(swing))), along)
            over = (self._under(swing, np.array(floor)).max(2) - tilts).max(1) - start
            found.append(fall._replace(height=height - start, slope=slope, over=over))
            were[fall.foot] = fall.place
        return None if found[-1].slope else found
