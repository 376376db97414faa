"""The best mapping, as an integer program that HiGHS solves to a gap of zero.

The constraints are the paper's: each joint has one driver and no driver has two, a joint's descendants are driven by
its driver's, and two hands differ by at most a third of the joints.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import coo_array

from ...support.errors import InputError
from . import hands
from .objective import Objective

_PATIENCE = 120.0  # seconds
_INFEASIBLE = 2  # scipy's status


class _Program:
    """Variables from 0 to 1, their worth, and rows of the form low ≤ Σ plus − Σ minus ≤ high."""

    def __init__(self) -> None:
        self.worth: list[float] = []
        self._rows: list[tuple[np.ndarray, np.ndarray, float, float]] = []

    def variables(self, worth: np.ndarray) -> np.ndarray:
        self.worth += worth.ravel().tolist()
        return np.arange(len(self.worth) - worth.size, len(self.worth)).reshape(worth.shape)

    def row(self, plus: object, minus: object = (), low: float = -np.inf, high: float = 0.0) -> None:
        self._rows.append((np.array(plus, int).ravel(), np.array(minus, int).ravel(), low, high))

    def constraints(self) -> LinearConstraint:
        plus, minus, low, high = zip(*self._rows, strict=True)
        counts = [len(entry) for entry in plus + minus]
        rows, signs = (
            np.repeat(np.tile(np.arange(len(low)), 2), counts),
            np.repeat(np.repeat([1, -1], len(low)), counts),
        )
        matrix = coo_array((signs, (rows, np.concatenate(plus + minus))), (len(low), len(self.worth)))
        return LinearConstraint(matrix.tocsr(), low, high)


def best_mapping(objective: Objective, names: Sequence[str]) -> tuple[np.ndarray, bool]:
    """Each control joint's driver, and whether that is proven best. If there is none, the error says why."""
    _check_size(objective, names)
    if (found := _solve(objective)) is None:
        raise InputError(_conflict(objective, names))
    return found


def _solve(objective: Objective, balanced: bool = True) -> tuple[np.ndarray, bool] | None:
    program, below, count = _Program(), objective.below, len(objective.below)
    u = program.variables(objective.table)
    for joint in range(count):
        program.row(u[joint], low=1, high=1)
    for driver in range(len(hands.NAMES)):
        program.row(u[:, driver], high=1)
    # The paper's rule is a product. Linear, and tighter for being summed over all that hangs from k, it is:
    # Σ u[i, k and below] ≤ Σ u[q, below k], for each nearest control joint q under i.
    for joint, child in np.argwhere(below & ~(below @ below)):
        for driver, under in enumerate(hands.BELOW):
            program.row([u[joint, driver], *u[joint, under]], u[child, under])
    if balanced and len(objective.sides) == 2:
        program.row(u[:, hands.SIDE == 0], u[:, hands.SIDE == 1], -(count // 3), count // 3)
    if objective.sharing or objective.neighbours.any():
        _add_fingers(program, objective, u)

    # A joint needs a driver with room under it for what hangs from it, and one above it for each that it hangs from.
    upper = np.ones(len(program.worth))
    upper[u] = np.isin(np.arange(len(hands.NAMES)), hands.joints_of(objective.sides))
    upper[u] *= (below.sum(1)[:, None] <= hands.BELOW.sum(1)) & (below.sum(0)[:, None] <= hands.BELOW.sum(0))
    result = milp(
        -np.array(program.worth),
        constraints=program.constraints(),
        integrality=np.ones(len(upper), int),
        bounds=Bounds(0, upper),
        options={"mip_rel_gap": 0.0, "time_limit": _PATIENCE},
    )
    if result.status == _INFEASIBLE:
        return None
    if result.x is None:
        raise InputError(f"no mapping was found in {_PATIENCE:g} s. Choose fewer control joints.")
    return result.x[u].argmax(1), result.status == 0


def _add_fingers(program: _Program, objective: Objective, u: np.ndarray) -> None:
    """Whether each finger is in use, each limb is on it, and it is in use together with the next."""
    limbs = np.unique(objective.limbs, return_inverse=True)[1]
    used = program.variables(np.full(10, -objective.sharing))
    on = program.variables(np.full((limbs.max() + 1, 10), objective.sharing))
    for finger in range(10):
        own = u[:, np.equal(hands.FINGER, finger)]
        program.row(used[finger], on[:, finger])
        for joint, limb in enumerate(limbs):
            program.row(own[joint], on[limb, finger])
        for limb, flag in enumerate(on[:, finger]):
            program.row(flag, used[finger])
            program.row(flag, own[limbs == limb])
    for side in (0, 5):
        for digit, both in enumerate(program.variables(objective.neighbours)):
            program.row(used[side + digit : side + digit + 2], both, high=1)


def _check_size(objective: Objective, names: Sequence[str]) -> None:
    below, most = objective.below, hands.PER_HAND * len(objective.sides)
    if len(names) > most:
        has = "two hands have" if len(objective.sides) == 2 else "one hand has"
        way = "Choose fewer, let one finger drive several as in --joint A+B, or leave the choice to vhuman."
        raise InputError(f"there are {len(names)} control joints, but {has} {most} joints, each used once. {way}")
    if below[:, deepest := below.sum(0).argmax()].sum() >= hands.LONGEST_CHAIN:
        chain = ", ".join(names[joint] for joint in (*np.flatnonzero(below[:, deepest]), deepest))
        way = "Leave some out, and they follow along the chain; or join them, as in --joint A+B."
        raise InputError(f"{chain} hang from one another, but the hierarchy of a hand is five joints deep. {way}")


def _conflict(objective: Objective, names: Sequence[str]) -> str:
    """Leave out every joint without which there is still no mapping. What remains is the conflict."""

    def possible(kept: list[int]) -> bool:
        below, table = objective.below[np.ix_(kept, kept)], np.zeros((len(kept), len(hands.NAMES)))
        bare = replace(objective, below=below, table=table, neighbours=np.zeros(4), sharing=0.0)
        return _solve(bare, balanced=False) is not None

    kept = list(range(len(names)))
    if possible(kept):
        top = int(objective.below.sum(1).argmax())
        return (
            f"the hands cannot be balanced: their shares of the {len(names)} control joints may differ by "
            f"{len(names) // 3}, but {names[top]} and all under it, {objective.below[top].sum() + 1} in all, must go "
            f"on one hand. Leave {names[top]} out, add joints for the other hand, or use --hands right."
        )
    for joint in kept[::-1]:
        if not possible(fewer := [other for other in kept if other != joint]):
            continue
        kept = fewer
    return (
        f"{', '.join(names[joint] for joint in kept)} do not fit together: a joint's driver must hang from the driver "
        f"of each joint above it, and the fingers run out. Leave out one of these, best {names[kept[0]]}."
    )
