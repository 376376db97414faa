"""Choosing control joints: the limbs whose motion shows most, one to a finger."""

from __future__ import annotations

from itertools import product

import numpy as np

from ...support.errors import InputError
from .creature import Creature

_PER_FINGER, _FINGERS = 3, 5
_STILL = np.radians(1.5)  # a joint that usually strays less is not worth a finger
_SLIGHT = 0.06  # nor is one whose motion shows less than this share of the best one's
_SPLITTING = 0.7  # a limb is given up for its branches only if it is worth less than this share of them
_LONG = 6  # moving joints; the controls of a longer limb are spread along it

Limb = tuple[int, ...]  # joints that hang from one another, from the top down


def choose_controls(creature: Creature, hands: int) -> list[int]:
    """Joints that are sure to have a mapping. For two hands there may be none: see `fits`."""
    worth = np.where(creature.motion > _STILL, creature.motion * np.sqrt(creature.levers), 0.0)
    twins = _twins(creature)
    worth = (worth + worth[twins]) / 2
    worth[0] = 0
    if not worth.any():
        way = "Export clips in which its limbs move, or choose others with --clip."
        raise InputError(f"no joint bends in its clips. {way}", creature.asset.path)
    worth[worth < _SLIGHT * worth.max()] = 0
    limbs = _limbs(creature, worth, twins, _FINGERS * hands)
    chosen = [_picked(limb, worth, _PER_FINGER) for limb in limbs]

    def flat(groups: list[Limb]) -> list[int]:
        return sorted(joint for group in groups for joint in group)

    while chosen and not fits(creature, flat(chosen), hands):  # only the balance can be at fault
        longest = max(range(len(chosen)), key=lambda k: (len(chosen[k]), -worth[list(chosen[k])].sum()))
        if len(chosen[longest]) == 1:
            return []
        chosen[longest] = _picked(limbs[longest], worth, len(chosen[longest]) - 1)

    for joint in np.argsort(-worth, kind="stable")[: np.count_nonzero(worth)].tolist():  # work for the wrists
        trial = list(chosen)
        for one in {joint, int(twins[joint]) if hands == 2 else joint}:
            if (own := next((k for k, limb in enumerate(limbs) if one in limb), None)) is not None:
                trial[own] = _picked(limbs[own], worth, _PER_FINGER + 1)
            elif (under := creature.below[one, flat(chosen)]).any() and (one,) not in trial:
                if hands == 2 and twins[one] == one and (twins[flat(chosen)] != flat(chosen))[under].any():
                    continue  # it would bring a left and a right limb onto one hand
                trial.append((one,))
        chosen = trial if fits(creature, flat(trial), hands) else chosen
    return flat(chosen)


def fits(creature: Creature, controls: list[int], hands: int) -> bool:
    """Can each unbranched run of up to three have a finger, and each joint above such runs a wrist, in balance?"""
    below = creature.below[np.ix_(controls, controls)]
    needs = []  # of each joint with none above it: wrists, fingers, and joints
    for top in np.flatnonzero(~below.any(0)):
        under = np.flatnonzero(below[top])
        ends, inner = ~below[under].any(1), below[np.ix_(under, under)]
        if inner.sum(1).max(initial=0) >= _PER_FINGER or inner[:, ends].sum(1).max(initial=0) > 1:
            return False
        needs.append((ends.sum() > 1 or len(under) >= _PER_FINGER, max(ends.sum(), 1), len(under) + 1))
    table = np.array(needs, int)
    left = np.array(list(product(range(hands), repeat=len(table)))) @ table
    right = table.sum(0) - left
    even = (hands == 1) | (3 * np.abs(left[:, 2] - right[:, 2]) <= len(controls))
    return bool(((np.maximum(left, right)[:, :2] <= (1, _FINGERS)).all(1) & even).any())


def _limbs(creature: Creature, worth: np.ndarray, twins: np.ndarray, fingers: int) -> tuple[Limb, ...]:
    """The limbs, none under another, that are worth most together: a knapsack over the tree."""
    parents, count = creature.skeleton.parents[: len(worth)], len(worth)

    def value(limb: Limb) -> float:
        return float(np.sort(worth[list(limb)])[-_PER_FINGER:].sum())

    paths: dict[int, Limb] = {}
    best: dict[int, list[tuple[float, tuple[Limb, ...]]]] = {}  # for each number of fingers
    for joint in range(count - 1, -1, -1):
        children = np.flatnonzero(parents == joint).tolist()
        single = [child for child in children if twins[child] == child or twins[child] not in children]
        onward = max((paths[child] for child in single), key=value, default=())
        paths[joint] = (joint, *onward) if worth[joint] else onward
        shared: list[tuple[float, tuple[Limb, ...]]] = [(0.0, ())] * (fingers + 1)
        for child in children:
            options = [zip(shared[: n + 1], best[child][n::-1], strict=True) for n in range(fingers + 1)]
            shared = [max(((a + b, x + y) for (a, x), (b, y) in pairs), key=lambda o: o[0]) for pairs in options]
        whole, keep = (value(paths[joint]), (paths[joint],)), _SPLITTING if twins[joint] != joint else 1.0
        best[joint] = [whole if n and whole[0] > keep * option[0] else option for n, option in enumerate(shared)]
    return best[0][fingers][1]


def _twins(creature: Creature) -> np.ndarray:
    """Each joint's mirror image across the body, or else itself. Joints at one place are told apart by their ends."""
    count = len(creature.nodes)
    places, own = creature.skeleton.positions[:count] - creature.skeleton.positions[0], np.arange(count)
    subtrees = creature.below | np.eye(count, dtype=bool)
    marks = np.hstack([places, subtrees @ places / subtrees.sum(1, keepdims=True)])
    gaps = np.linalg.norm(marks[:, None] - marks * [-1, 1, 1, -1, 1, 1], axis=2)
    twins = gaps.argmin(1)
    return np.where((twins[twins] == own) & (gaps.min(1) < 0.02 * creature.size.max()), twins, own)


def _picked(limb: Limb, worth: np.ndarray, count: int) -> Limb:
    if len(limb) <= _LONG:
        return tuple(sorted(sorted(limb, key=lambda joint: -worth[joint])[:count]))
    return tuple(limb[int((k + 0.25) * len(limb) / (count + 0.5))] for k in range(count))
