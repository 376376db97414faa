"""Correcting people's posture until our hand really holds the prop, and drawing the line of closing through it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from grasp_recipes import Prop, Recipe
from scipy.optimize import least_squares

from vhuman.body.hand import FLEXION, HIGH, LINKS, LOW, Hand
from vhuman.body.hanim import DIGITS
from vhuman.geometry.transforms import across, inverse, rigid, rotation, transform_points, unit
from vhuman.grasping.database import GraspDatabase, Lie
from vhuman.grasping.wrist_sampling import facings, touch_points

_MM = 0.001
_CLEARANCE = 0.009  # that a digit keeps from the prop, if it keeps clear
_STARTS = 5
_FLEX = np.eye(3, dtype=bool)[FLEXION]  # (15, 3): which angles are flexions


@dataclass(frozen=True, eq=False)
class Fit:
    start: np.ndarray
    held: np.ndarray
    end: np.ndarray
    lie: Lie
    prop: np.ndarray  # its transform, in the wrist's frame
    correction: float  # degrees from people's posture: the root mean square over the 16 measured angles
    gap: float  # metres: the worst of the named surfaces


def distance(prop: Prop, points: np.ndarray) -> np.ndarray:
    """Signed, from points in the prop's own space."""
    if prop.form == "sphere":
        return np.asarray(np.linalg.norm(points, axis=-1) - prop.size[0])
    if prop.form == "cylinder":
        radial = np.hypot(points[..., 0], points[..., 2])
        beyond = np.stack([radial - prop.size[0], np.abs(points[..., 1]) - prop.size[1] / 2], -1)
    else:
        beyond = np.abs(points) - np.array(prop.size) / 2
    return np.asarray(np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(-1), 0))


def _inward(prop: Prop, points: np.ndarray) -> np.ndarray:
    steps = 2 * _MM * np.eye(3)
    return unit(distance(prop, points[:, None] - steps) - distance(prop, points[:, None] + steps))


class _Holding:
    """The errors of one hand round one prop, each in units of what is tolerable."""

    def __init__(self, hand: Hand, recipe: Recipe, people: np.ndarray) -> None:
        self.hand, self.recipe, self.people = hand, recipe, people
        named = {**({recipe.rests_on: "pad"} if recipe.rests_on else {}), **recipe.surfaces}
        sketch = replace(GraspDatabase().find("tip"), touches=named)
        self.links = np.array([LINKS.index(name) for name in named])
        self.points, self.ways = touch_points(hand, sketch)[self.links], facings(hand, sketch)[self.links]
        self.owners, self.radii = hand.sphere_links, hand.arrays.spheres[:, 3]
        digits = np.where(self.owners > 1, (self.owners - 1) // 3, -1)
        clear = np.isin(digits, [DIGITS.index(name) for name in recipe.clear.split()])
        # A precision grasp touches with nothing else, and no grasp with the ball of the thumb alone.
        other = ~np.isin(self.owners, self.links) & ((self.owners < 2) | (self.owners % 3 == 1)) & (not recipe.wraps)
        self.room = _CLEARANCE * clear + 2 * _MM * (other & ~clear) + 0.4 * _MM
        beside = (digits[:, None] + 1 == digits) | ((digits[:, None] == 0) & (digits > 0))
        self.pairs = np.nonzero(beside & ((self.owners % 3 != 1) & (self.owners > 0))[:, None])
        self.low, self.high = hand.arrays.links[1:, LOW].copy(), hand.arrays.links[1:, HIGH].copy()
        self.low[0, 1] += np.radians(9)  # so that it can open from here
        self.free = self.high - self.low > 0.01
        self.give = np.radians(np.where(_FLEX, 9.0, 4.0))
        self.give[0], self.give[1, 0] = np.radians([12, 12, 12]), np.radians(5)

    def unpack(self, values: np.ndarray, first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        posture = np.zeros((15, 3))
        posture[self.free] = values[6:]
        return posture, rigid(rotation(values[:3]) @ first[:3, :3], first[:3, 3] + 0.05 * values[3:6])

    def contacts(self, posture: np.ndarray, prop: np.ndarray) -> tuple[np.ndarray, ...]:
        """In the prop's space: the spheres' centres and gaps, and the named surfaces' middles and directions."""
        frames = inverse(prop) @ self.hand.frames(posture)
        centres = transform_points(frames[self.owners], self.hand.arrays.spheres[:, :3])
        ways = np.einsum("lij,lj->li", frames[self.links, :3, :3], self.ways)
        gaps = distance(self.recipe.prop, centres) - self.radii
        return centres, gaps, transform_points(frames[self.links], self.points), ways

    def errors(self, values: np.ndarray, first: np.ndarray) -> np.ndarray:
        (posture, transform), prop = self.unpack(values, first), self.recipe.prop
        centres, gaps, points, ways = self.contacts(posture, transform)
        own = np.where(self.owners == self.links[:, None], gaps, np.inf)
        pushes, tips = _inward(prop, centres[own.argmin(1)]), (self.links % 3 == 0) & (self.links > 0)
        a, b = self.pairs
        crossing = self.radii[a] + self.radii[b] - np.linalg.norm(centres[a] - centres[b], axis=1)
        thumb = (self.links > 0) & (self.links < 4)
        sides = thumb if thumb.any() else self.links == self.links[0]
        others = ~sides & ((self.links % 3 != 1) | self.recipe.wraps)  # in a pinch, a finger's root only steadies
        squeezing = unit(pushes[sides].mean(0)) + unit(pushes[others].mean(0))
        line = unit(points[others].mean(0) - points[sides].mean(0))
        pinch = self.recipe.rests_on not in ("palm", "middle1")
        middle = points.mean(0)
        return np.concatenate(
            [
                ((posture - self.people) / self.give)[self.free],
                (own.min(1) - 0.4 * _MM) / np.where(tips | (not self.recipe.wraps), 0.5 * _MM, 1.2 * _MM),
                distance(prop, points) / np.where((self.links > 0) & (others | sides), 3 * _MM, 12 * _MM),
                (pushes - ways).ravel() / 0.45,
                np.minimum(gaps - self.room, 0) / (0.6 * _MM),
                np.maximum(crossing - 0.5 * _MM, 0) / (1.5 * _MM),
                pinch * np.r_[squeezing / 0.2, (line - unit(pushes[sides].mean(0))) / 0.15],
                np.cross(transform[:3, 1], first[:3, 1]) / 0.25,
                0.3 * values[:3],
                [middle[1] / 0.012] if prop.onward is None else [middle[2] / 0.005, max(middle[0], 0) / 0.003],
            ]
        )

    def first_guess(self, rng: np.random.Generator, noise: float) -> np.ndarray:
        hand, prop = self.hand, self.recipe.prop
        frames = hand.frames(self.people)[self.links]
        points, ways = transform_points(frames, self.points), np.einsum("lij,lj->li", frames[:, :3, :3], self.ways)
        y = unit(np.array(prop.axis) @ hand.directions)
        x = across(np.array(prop.onward or (1, 0.01, -0.6)) @ hand.directions, y)
        if prop.onward is None:
            centre = (points + ways * min(prop.size[0], prop.size[-1])).mean(0)
        else:
            centre = points.mean(0) + x * (prop.size[0] * (1 if prop.form == "cylinder" else 0.5) - 0.018)
        return rigid(np.column_stack([x, y, np.cross(x, y)]), centre + rng.normal(0, noise, 3))


def fit(hand: Hand, recipe: Recipe, opening: np.ndarray, people: np.ndarray) -> Fit:
    """`opening` and `people` are people's postures before the grasp and in it."""
    aim = people.copy()
    for name, degrees in recipe.changes.items():
        aim[LINKS.index(name) - 1, FLEXION[LINKS.index(name) - 1]] += np.radians(degrees)
    problem, rng, tries = _Holding(hand, recipe, hand.limited(aim)), np.random.default_rng(recipe.number), []
    low, high = (np.r_[[sign * 3.0] * 6, ends[problem.free]] for sign, ends in ((-1, problem.low), (1, problem.high)))
    for attempt in range(_STARTS):
        first = problem.first_guess(rng, 0.007 * bool(attempt))
        values = np.clip(np.r_[np.zeros(6), aim[problem.free]], low + 1e-3, high - 1e-3)
        found = least_squares(problem.errors, values, bounds=(low, high), args=(first,), max_nfev=40, ftol=1e-3)
        tries.append((found.cost, *problem.unpack(found.x, first)))
    _, held, prop = min(tries, key=lambda entry: entry[0])

    _, gaps, points, _ = problem.contacts(held, prop)
    start, end = _closing(problem, opening, held, prop)
    measured = _FLEX.copy()
    measured[0, 0] = True
    correction = float(np.degrees(np.sqrt(np.mean((held - people)[measured] ** 2))))
    gap = max(float(gaps[problem.owners == link].min()) for link in problem.links)
    return Fit(start, held, end, _lie(problem, points, prop), prop, correction, gap)


def _closing(problem: _Holding, opening: np.ndarray, held: np.ndarray, prop: np.ndarray) -> tuple[np.ndarray, ...]:
    """The two ends of a straight line of postures that passes through `held`."""
    hand, recipe = problem.hand, problem.recipe
    back = np.zeros((15, 3))  # from the start to `held`
    for digit, name in enumerate(DIGITS):
        rows, own = slice(3 * digit, 3 * digit + 3), np.flatnonzero((problem.links - 1) // 3 == digit)
        people = (np.maximum(held - opening, 0) * _FLEX)[rows]
        if name in recipe.still.split() or (not len(own) and (recipe.still or digit == 0)):
            continue
        if not len(own):
            back[rows] = people * (0.25 if name in recipe.clear.split() else 1.0)
        elif digit == 0 or recipe.surfaces.get(LINKS[problem.links[own[-1]]], "").endswith("side"):
            back[rows] = _pressing(problem, held, prop, own[-1])[rows]
            if recipe.wraps:  # a hooked thumb would bar the way in
                back[1:3] = np.maximum(back[1:3], people[1:])
        else:
            least = np.radians([[24], [20], [10]] if recipe.wraps else [[24], [0], [0]]) * _FLEX[rows]
            back[rows] = np.maximum(people, least)
    start = hand.limited(held - back)
    # It ends where the digits would meet, or where a joint has no farther to go.
    step = held - start
    beyond = np.linspace(0.15, 1.0, 18)
    spare = np.where(step > 0, hand.arrays.links[1:, HIGH] - held, held - hand.arrays.links[1:, LOW])
    most = np.maximum((spare / np.maximum(np.abs(step), 1e-9) + 1e3 * (step == 0)).reshape(5, 9).min(1), 0.15)
    ends = [hand.limited(held + np.minimum(most, share).repeat(3)[:, None] * step) for share in beyond]
    return start, next((end for end in ends if _meeting(problem, end)), ends[-1])


def _pressing(problem: _Holding, held: np.ndarray, prop: np.ndarray, which: int) -> np.ndarray:
    """The least turn of a digit's joints that brings its surface straight on to the prop from some way off."""
    link, points = problem.links[which], problem.contacts(held, prop)[2]
    push, rates = _inward(problem.recipe.prop, points[[which]])[0], np.zeros((15, 3, 3))
    for r, k in zip(*np.nonzero(problem.free), strict=True):
        if r // 3 == (link - 1) // 3:
            nudged = held.copy()
            nudged[r, k] += 1e-4
            rates[r, k] = (problem.contacts(nudged, prop)[2][which] - points[which]) / 1e-4
    ease = np.where(_FLEX, 1.0 if link < 4 else 0.0, 0.0)
    ease[0, 0], ease[3::3, 0] = 0.8, 1.0
    slope = rates @ push * ease
    slope[1:3] = np.maximum(slope[1:3], 0) * 2  # a thumb never straightens as it closes
    travel = 0.032 if link < 4 else 0.011
    return np.asarray(slope * travel / (slope * (rates @ push)).sum())


def _meeting(problem: _Holding, posture: np.ndarray) -> bool:
    """Does a digit that holds press on the thumb, the palm or its neighbour?"""
    centres, radii, owners = problem.hand.sphere_centres(posture), problem.radii, problem.owners
    holding = np.isin(owners, problem.links) & (owners > 0)
    first = holding & ((owners - 1) // 3 == (owners[holding].min() - 1) // 3)
    ours, others = (owners == 0, holding) if problem.recipe.wraps else (first, holding & ~first)
    apart = np.linalg.norm(centres[ours, None] - centres[others], axis=2) - radii[ours, None] - radii[others]
    return bool(apart.min() < -2 * _MM)


def _lie(problem: _Holding, points: np.ndarray, transform: np.ndarray) -> Lie:
    """The chord through the prop from the resting link, or else from the first digit."""
    hand, recipe, prop = problem.hand, problem.recipe, problem.recipe.prop
    first = points[[0 if recipe.rests_on else np.flatnonzero(problem.links < problem.links.min() + 2)[-1]]]
    long = prop.form != "sphere" and prop.size[1] > 2 * prop.size[0]
    if long:
        first[0, 1] = points[(problem.links % 3 != 1) | recipe.wraps, 1].mean()
    if prop.form == "cylinder" and not long and recipe.rests_on == "palm":
        first[0, ::2] = 0
    through = _inward(prop, first)[0]
    line = first + np.linspace(-0.03, 0.17, 801)[:, None] * through
    inside = line[distance(prop, line) <= 0]
    along = np.eye(3)[1 if long else 0] if abs(through[1 if long else 0]) < 0.8 else np.eye(3)[2]
    if prop.onward is not None and prop.form == "cylinder":
        along = -inside.mean(0)
    to_hand = hand.directions @ transform[:3, :3]
    at = hand.directions @ transform_points(transform, inside.mean(0)) / hand.length
    width = float(np.linalg.norm(inside[-1] - inside[0])) / hand.length
    return Lie(at, to_hand @ through, to_hand @ across(along, through), width)
