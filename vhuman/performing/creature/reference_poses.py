"""The reference pair: the pose of the hands to start from, and the creature's pose that goes with it."""

from __future__ import annotations

import numpy as np

from . import hands
from .finger_collisions import overlap
from .objective import Weights

_STEPS = 41  # values tried across a joint's range
_HOMING = 0.05  # for each squared radian from the relaxed hand: it settles what the objective leaves open
_CROWDING = 600.0  # for each metre by which digits are in one another
_BATCH = 250


def pair_score(
    starts: np.ndarray, moves: np.ndarray, targets: np.ndarray, drivers: np.ndarray, sides: str, weights: Weights
) -> np.ndarray:
    """The mean of Q(g′, p′) over P, less the control term that no pair changes, for (..., 36, 2) hand poses g.

    `targets` (P, N, 2) are the control joints' angles in each p′, and `moves` their changes from p.
    """
    wanted = starts[..., None, drivers, :] + moves
    reached = np.clip(wanted, hands.LOW[drivers].astype(wanted.dtype), hands.HIGH[drivers].astype(wanted.dtype))
    poses = np.repeat(starts[..., None, :, :], len(moves), axis=-3)
    poses[..., drivers, :] = reached
    score = weights.comfort * hands.discomfort(poses, sides) + weights.similarity * _lengths(reached - targets)
    return np.asarray((score + (weights.reach * _lengths(wanted - reached) if weights.reach else 0)).mean(-1))


def sampled_pair(
    poses: np.ndarray, targets: np.ndarray, drivers: np.ndarray, sides: str, weights: Weights
) -> tuple[np.ndarray, int]:
    """The paper's way: the best g of the samples G, and the number of the best p.

    A pair's likeness is at most what it would be with φ alone, and its comfort is never positive. That bound comes
    from a table, so only the pairs that it does not rule out are scored in full.
    """
    bounds = np.zeros((len(targets), len(poses)))
    for joint, driver in enumerate(drivers):
        low, high, bends = hands.LOW[driver], hands.HIGH[driver], targets[:, joint, 0]
        offsets = np.linspace(low[0] - bends.max(), high[0] - bends.min() + 1e-9, 2000)
        aside = targets[:, joint, 1] - np.clip(targets[:, joint, 1], low[1], high[1])
        least = np.hypot(np.clip(offsets[:, None] + bends, low[0], high[0]) - bends, aside).mean(1)
        slack = offsets[1] - offsets[0]  # the table's slope is at most 1
        bounds += weights.similarity * (np.interp(poses[:, driver, 0] - bends[:, None], offsets, least) - slack)
    best, pair = -np.inf, (0, 0)
    for pose in np.argsort(-bounds.max(1)).tolist():
        order = np.argsort(-bounds[pose])
        for batch in np.split(order, range(_BATCH, len(order), _BATCH)):
            if bounds[pose, batch[0]] <= best:
                break
            single = (a.astype(np.float32) for a in (poses[batch], targets - targets[pose], targets))
            scores = pair_score(next(single), next(single), next(single), drivers, sides, weights)
            if scores.max() > best:
                best, pair = float(scores.max()), (int(batch[scores.argmax()]), pose)
    return poses[pair[0]], pair[1]


def fitted_start(targets: np.ndarray, pose: int, drivers: np.ndarray, sides: str, weights: Weights) -> np.ndarray:
    """The g for one p, found an angle at a time from the relaxed hand, until no angle can do better.

    Unlike a random one, it keeps the fingers out of one another.
    """
    start, moves = hands.RELAXED.copy(), targets - targets[pose]
    free = [(k, c) for k in hands.joints_of(sides) for c in (0, 1) if hands.HIGH[k, c] > hands.LOW[k, c]]
    for _ in range(8):
        before = start
        for joint, column in free:
            trials = np.repeat(start[None], _STEPS + 2, axis=0)
            trials[1, joint, column] = 0
            trials[2:, joint, column] = np.linspace(hands.LOW[joint, column], hands.HIGH[joint, column], _STEPS)
            homing = _HOMING * (trials[:, joint, column] - hands.RELAXED[joint, column]) ** 2
            scores, best = pair_score(trials, moves, targets, drivers, sides, weights) - homing, -np.inf
            for trial in np.argsort(-scores, kind="stable"):
                if scores[trial] <= best:
                    break
                own = trials[trial].reshape(2, -1, 2)[hands.SIDE[joint]]
                if (score := scores[trial] - _CROWDING * overlap(own)) > best:
                    best, start = score, trials[trial]
        if np.array_equal(before, start):
            break
    return np.asarray(start)


def _lengths(gaps: np.ndarray) -> np.ndarray:
    return np.asarray(np.sqrt(gaps[..., 0] ** 2 + gaps[..., 1] ** 2).sum(-1))
