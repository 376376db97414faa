"""Fitting a hand to an object, as near to a reference as its skin allows: one step of an in-hand move.

A small least-squares problem keeps the working digits on the object, and all skin out of it and out of other digits.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ..body.hand import HIGH, INFLUENCES, LOW, OFFSET, skin_points
from ..geometry.solids import distances
from ..geometry.transforms import rigid, rotation, unit
from .contact_refinement import probe
from .database import GraspType
from .grasp import Grasp
from .hold_test import target_of

_ITERATIONS = 5
_PRESSED, _DEEPEST = -0.0004, -0.0008  # metres: the gap of a pad at work, and the least of any skin
_NEAR, _EACH = 0.005, 5  # the skin samples that are watched: those within this many metres, and this many on a link
_BETWEEN = 0.0005  # metres by which the skin between the usual samples may be deeper
_SPHERES_OUT = 0.0019, 0.0006  # metres by which spheres may stand out of the skin: in the palm, and in the fingers
_KEPT_CLEAR = 0.004  # metres, by a digit that is not to touch
_NUDGE = 1e-5
# What each kind of error is divided by: metres for the skin, radians for the joints, and both for the hand's place.
_SOLID, _TOUCHING, _WRAPPING, _CROSSING, _RESTING = 0.00012, 0.0003, 0.0025, 0.0005, 0.003
_POSTURE, _JERK = 0.3, 0.1
_PLACE, _DRIFT = np.array([0.06] * 3 + [0.004] * 3), np.array([0.04] * 3 + [0.002] * 3)
_LONGEST = 0.12, 0.002  # of one iteration's step
_SETTLED = 0.03  # radians, of a step after which no more are needed
_CLEARINGS, _TOLERATED = 3, 0.0004  # steps that only bring skin out, while any is this many metres too deep
_KEPT, _SHORT = 0.3, 4.0  # in those: the weight of keeping each pad's gap, and of a short step
_FIRM = 3000.0  # the error of a radian beyond a joint's limit
_NEWTON_STEPS, _SHARES = 30, 0.75 ** np.arange(24)  # and the shares of one that its line search tries
_SEATING = 30  # times that the palm counts, beside a finger's segment
_WITHIN_THE_ROW = 0.01  # metres by which the thumb keeps short of the last finger, or it would pry the handle out
_OFF_A_BONE = 0.0022  # metres; in some rigs the bones lie just under the skin
_THUMB_TIP = 3  # a link


@dataclass(frozen=True, eq=False)
class Reference:
    """The grip that an in-hand move is to end in."""

    kind: GraspType
    middle: np.ndarray  # a point of the handle's axis, in the thing's space
    end: np.ndarray  # the thing's turn in the wrist's frame, and where that point is there
    posture: np.ndarray
    rests: dict[int, np.ndarray] = field(default_factory=dict)  # points in the thing's space for some links' pads
    give: float = 1.0  # times the usual, by which the hand may turn from it
    axis: np.ndarray | None = None  # of a handle that the thumb is to hold against the fingers on the way


class HandFitter:
    """Its unknowns are the hand's departure from the reference: a turn about the handle, a shift, and the angles."""

    def __init__(self, pinch: Grasp, aim: Reference) -> None:
        self.hand = hand = pinch.hand
        self.target, self.kind, self.middle = target_of(pinch.thing), aim.kind, aim.middle
        self.aim = aim
        spheres = np.zeros((len(hand.arrays.spheres), INFLUENCES, 5))
        spheres[:, 0] = np.column_stack([hand.arrays.spheres[:, :3], np.ones(len(spheres)), hand.sphere_links])
        bones = np.zeros((90, INFLUENCES, 5))
        for rows, link in zip(np.split(bones, 10), (k for k in range(1, 16) if k % 3), strict=True):
            rows[:, 0] = [(*share * hand.arrays.links[link + 1, OFFSET], 1, link) for share in np.linspace(1 / 9, 1, 9)]
        self.all_samples = np.vstack([hand.arrays.skin, hand.fine_skin(), bones, spheres])
        slack = np.where((hand.sphere_links % 3 == 1) | (hand.sphere_links == 0), *_SPHERES_OUT)
        self.all_radii = -_BETWEEN * (np.arange(len(self.all_samples)) >= len(hand.arrays.skin))
        self.all_radii[-len(spheres) - len(bones) :] = np.r_[
            [_OFF_A_BONE] * len(bones), hand.arrays.spheres[:, 3] - slack
        ]
        self.sphere_count, self.free = (
            len(spheres),
            np.argwhere(hand.arrays.links[1:, HIGH] > hand.arrays.links[1:, LOW]),
        )
        owners = hand.arrays.skin[:, 0, 4].astype(int)
        off = np.linalg.norm(hand.arrays.skin[:, 0, :3] - hand.pads[owners], axis=1)
        self.all_pads = np.array([np.where(owners == link, off, np.inf).argmin() for link in range(16)])
        self.departure = np.zeros(6 + len(self.free))
        self.pinching = {(link - 1) // 3 for link in pinch.contacts.links.tolist() if link}
        self.wanted = [own for name in aim.kind.touches if (own := hand.link(name)) is not None]
        self.working = {(link - 1) // 3 for link in self.wanted if link}
        self.overlaps = np.maximum(-self._sphere_gaps(hand.sphere_centres(pinch.closed)), 0.001)

    def fit(self, wrist: np.ndarray, posture: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
        before, rows = self.departure.copy(), tuple(self.free.T)
        staying = 1 / np.r_[_PLACE * np.repeat([self.aim.give, 1], 3), np.full(len(self.free), _POSTURE)]
        steady = 1 / np.r_[_DRIFT, np.full(len(self.free), _JERK)]
        low, high = (
            np.r_[[sign * np.inf] * 6, (self.hand.arrays.links[1:, limit] - posture)[rows]]
            for sign, limit in ((-1, LOW), (1, HIGH))
        )
        self.departure = np.clip(self.departure, low, high)
        self._watch(*self._posed(wrist, posture))
        for _ in range(_ITERATIONS):
            slopes, errors, is_bound = self._linearised(*self._posed(wrist, posture), share)
            pull = staying**2 * self.departure + steady**2 * (self.departure - before)
            step = _solve(
                slopes, errors, is_bound, staying**2 + steady**2, pull, low - self.departure, high - self.departure
            )
            longest = max(np.abs(step[6:]).max() / _LONGEST[0], np.abs(step[3:6]).max() / _LONGEST[1], 1.0)
            self.departure += step / longest
            if np.abs(step[6:]).max() < _SETTLED and np.abs(step[3:6]).max() < _SETTLED / 20:
                break
        for _ in range(_CLEARINGS):  # a long step leaves skin deeper than its slopes foretold
            slopes, errors, is_bound = self._linearised(*self._posed(wrist, posture), share)
            if errors[is_bound].min(initial=0) > -_TOLERATED / _SOLID:
                break
            slopes = slopes * np.where(is_bound, 1, _KEPT)[:, None]
            limits, stiffness = (low - self.departure, high - self.departure), _SHORT * steady**2
            self.departure += _solve(slopes, errors * is_bound, is_bound, stiffness, 0 * stiffness, *limits)
        return self._posed(wrist, posture)

    def least_gap(self, wrist: np.ndarray, posture: np.ndarray) -> float:
        """Near the last fit."""
        return float(
            (probe(self.target, skin_points(self.samples, self.hand.frames(posture, wrist)))[0] - self.radii).min()
        )

    def _watch(self, wrist: np.ndarray, posture: np.ndarray) -> None:
        """The skin's samples where they are near, the nearest of each link, and the spheres."""
        points = skin_points(self.all_samples, self.hand.frames(posture, wrist))
        gaps, starts = distances(self.target.solids, points)[:, 0], self.hand.arrays.starts[1]
        is_watched, usual = gaps < _NEAR, len(self.hand.arrays.skin)
        for start, end in pairwise(starts):
            is_watched[start:end] = gaps[start:end] < max(gaps[start:end].min(initial=1), 0) + _NEAR
        is_watched[-self.sphere_count :] = is_watched[self.all_pads] = True
        self.samples, self.first_fine = self.all_samples[is_watched], int(is_watched[:usual].sum())
        self.pads = np.cumsum(is_watched)[self.all_pads] - 1
        self.links, self.first_sphere = self.samples[:, 0, 4].astype(int), len(self.samples) - self.sphere_count
        self.radii = self.all_radii[is_watched]

    def _posed(self, wrist: np.ndarray, posture: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        turn, posture = rotation(self.departure[:3]), posture.copy()
        posture[tuple(self.free.T)] += self.departure[6:]
        return rigid(turn, self.middle - turn @ self.middle + self.departure[3:6]) @ wrist, self.hand.limited(posture)

    def _sphere_gaps(self, centres: np.ndarray) -> np.ndarray:
        radii = self.hand.arrays.spheres[:, 3]
        return np.asarray(np.linalg.norm(centres[:, None] - centres, axis=2) - radii[:, None] - radii)

    def _linearised(self, wrist: np.ndarray, posture: np.ndarray, share: float) -> tuple[np.ndarray, ...]:
        """Rows of slopes and errors, each scaled, and which of them count only while they are negative."""
        points = skin_points(self.samples, self.hand.frames(posture, wrist))
        gaps = probe(self.target, points)[0] - self.radii
        terms = self._terms(gaps, share)
        centres, links = points[self.first_sphere :], self.links[self.first_sphere :]
        apart, digits, is_outer = (
            self._sphere_gaps(centres) + self.overlaps,
            (links - 1) // 3,
            (links > 0) & (links % 3 != 1),
        )
        may_cross = is_outer[:, None] & (links > 0) & (digits[:, None] != digits) & (is_outer | (digits[:, None] == 0))
        first, second = np.nonzero(may_cross & (digits[:, None] < digits) & (apart < 0.003))
        chosen = np.r_[[term[0] for term in terms], first + self.first_sphere, second + self.first_sphere].astype(int)
        motions, count = self._motions(chosen, points[chosen], wrist, posture), len(terms)
        own = points[chosen[:count]]
        nudged = probe(self.target, (own[:, None] + _NUDGE * np.eye(3)).reshape(-1, 3))[0].reshape(-1, 3)
        normals = unit(nudged - (gaps + self.radii)[chosen[:count], None])
        _, aims, scales, is_bound = np.array(terms).T
        slopes = np.einsum("pi,pik->pk", normals, motions[:count]) / scales[:, None]
        parting = motions[count : count + len(first)] - motions[count + len(first) :]
        crossings = np.einsum("pi,pik->pk", unit(centres[first] - centres[second]), parting) / _CROSSING
        errors = np.r_[(gaps[chosen[:count]] - aims) / scales, apart[first, second] / _CROSSING]
        slopes, is_bound = np.vstack([slopes, crossings]), np.r_[is_bound, np.ones(len(first))].astype(bool)
        rests = {
            link: (rest, share * (1 if link == _THUMB_TIP else 2)) for link, rest in self.aim.rests.items()
        } | self._thumb_rest(points, gaps, share)
        for link, (rest, pull) in rests.items():
            if self.links[(pad := self.pads[[link]])[0]] == link:
                slopes = np.vstack([slopes, pull / _RESTING * self._motions(pad, points[pad], wrist, posture)[0]])
                errors, is_bound = (
                    np.r_[errors, pull / _RESTING * (points[pad[0]] - rest)],
                    np.r_[is_bound, [False] * 3],
                )
        return slopes, errors, is_bound

    def _thumb_rest(self, points: np.ndarray, gaps: np.ndarray, share: float) -> dict[int, tuple[np.ndarray, float]]:
        """Until a fist has closed, the thumb's pad is drawn to a point opposite the fingers: that, and how hard."""
        is_on = (self.links[: self.first_fine] > 3) & (gaps[: self.first_fine] < _KEPT_CLEAR / 2)
        if self.aim.axis is None or not is_on.any():
            return {}
        axis, pad = self.aim.axis, points[self.pads[_THUMB_TIP]]
        out = points[: self.first_fine][is_on] - self.middle
        along = min((pad - self.middle) @ axis, (out @ axis).max() - _WITHIN_THE_ROW)
        out -= np.outer(out @ axis, axis)
        rest = self.middle + along * axis - np.linalg.norm(out, axis=1).mean() * unit(out.mean(0))
        return {_THUMB_TIP: (rest, float(np.interp(share, (0, 0.2, 0.75, 1), (0, 1.5, 1.5, 0))))}

    def _terms(self, gaps: np.ndarray, share: float) -> list[tuple[int, float, float, bool]]:
        """For each sample that matters: the gap that it is to have, the scale of its error, and if more gap is free."""
        terms, nearest = [], {}
        for link in np.unique(self.links).tolist():
            own = np.flatnonzero(self.links == link)
            skin, fine, spheres = np.split(own, np.searchsorted(own, [self.first_fine, self.first_sphere]))
            is_clear = link > 0 and (link - 1) // 3 in self.kind.clear
            least = _DEEPEST + is_clear * min(1.0, 3 * share) * (_KEPT_CLEAR - _DEEPEST)
            for group in (skin, fine, spheres):
                near = group[np.argsort(gaps[group])[:_EACH]]
                terms += [(k, least, _SOLID * (1 + 4 * is_clear), True) for k in near[gaps[near] < _NEAR + least]]
            if len(skin):
                nearest[link] = int(skin[gaps[skin].argmin()])
        for digit in self.working:
            outer = [nearest[link] for link in (2 + 3 * digit, 3 + 3 * digit) if link in nearest]
            if outer and (digit in self.pinching or share > (0.15 if self.aim.give == 1 else 0.6)):
                k = min(outer, key=lambda k: gaps[k])
                terms.append((k, _PRESSED, _TOUCHING + 0.3 * max(gaps[k], 0), False))
        if (ending := (share - 0.55) / 0.45) > 0:
            wanted = [nearest[link] for link in self.wanted if link in nearest]
            wanted += [nearest[0]] * _SEATING * (0 in self.wanted)
            terms += [(k, _PRESSED, (_WRAPPING / 3 + 0.4 * max(gaps[k], 0)) / ending, False) for k in wanted]
        return terms

    def _motions(self, chosen: np.ndarray, points: np.ndarray, wrist: np.ndarray, posture: np.ndarray) -> np.ndarray:
        """(P, 3, unknowns): how each of those samples moves."""
        motions, samples = np.zeros((len(chosen), 3, len(self.departure))), self.samples[chosen]
        motions[:, :, :3] = np.cross(np.eye(3), (points - self.middle)[:, None]).transpose(0, 2, 1)
        motions[:, :, 3:6] = np.eye(3)
        digits = (self.links[chosen] - 1) // 3
        for segment, column in {(row % 3, column) for row, column in self.free.tolist()}:
            nudged = posture.copy()
            nudged[segment::3, column] += _NUDGE
            moved = (skin_points(samples, self.hand.frames(nudged, wrist)) - points) / _NUDGE
            for k in np.flatnonzero((self.free[:, 0] % 3 == segment) & (self.free[:, 1] == column)):
                motions[:, :, 6 + k] = moved * (digits == self.free[k, 0] // 3)[:, None]
        return motions


def _solve(
    slopes: np.ndarray,
    errors: np.ndarray,
    is_bound: np.ndarray,
    stiffness: np.ndarray,
    pull: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
) -> np.ndarray:
    """The step of least squared error, by Newton's method with a line search; without one, the active rows cycle."""
    firm = _FIRM * np.eye(len(pull))
    has_low, has_high = np.isfinite(low), np.isfinite(high)
    slopes = np.vstack([slopes, firm[has_low], -firm[has_high]])
    errors = np.r_[errors, -_FIRM * low[has_low], _FIRM * high[has_high]]
    most = np.r_[np.where(is_bound, 0, np.inf), np.zeros(has_low.sum() + has_high.sum())]  # of an error that counts
    step = np.zeros(len(pull))
    for _ in range(_NEWTON_STEPS):
        active = errors + slopes @ step < most
        rows = slopes[active]
        whole = np.linalg.solve(rows.T @ rows + np.diag(stiffness), -rows.T @ errors[active] - pull)
        if np.array_equal(errors + slopes @ whole < most, active):
            return np.asarray(np.clip(whole, low, high))
        tried = step + _SHARES[:, None] * (whole - step)
        costs = (np.minimum(errors + tried @ slopes.T, most) ** 2).sum(1) + tried**2 @ stiffness + 2 * tried @ pull
        step = tried[costs.argmin()]
    return np.asarray(np.clip(step, low, high))
