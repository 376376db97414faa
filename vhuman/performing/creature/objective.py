"""What a mapping is worth: the paper's likeness, control and comfort, and the costs of awkward fingers."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from . import hands
from .creature import Creature

SAMPLES = 10_000

# Estimates from 0 to 1, for the thumb to the little finger. `_BOUND`: how far a digit drags the others along.
# `_HIDDEN`: how often a camera on the thumb's side loses it behind them. The pairs are each digit with the next.
_BOUND, _HIDDEN = np.array([0.0, 0.05, 0.25, 0.5, 0.3]), np.array([0.0, 0.0, 0.2, 0.4, 0.5])
_BOUND_PAIRS, _HIDDEN_PAIRS = np.array([0.0, 0.2, 0.6, 0.6]), np.array([0.1, 0.3, 0.3, 0.3])
_SEGMENT = np.array([0 if part == "wrist" else int(part[-1]) for part in hands.PARTS] * 2)
_END_JOINT, _ROOT = 0.5, 15.0  # a fingertip bends with the joint before it, and a root cannot be moved alone at all


@dataclass(frozen=True)
class Weights:
    similarity: float = -5.0  # the paper's ws, for each radian between a joint's angles and its driver's
    control: float = 0.8  # wc, for each radian of range that they share
    comfort: float = -0.01  # wf, for each point of discomfort
    dependence: float = -1.0  # for fingers that cannot move alone
    occlusion: float = -0.5  # for fingers that hide each other
    crossing: float = -1.0  # for a limb on the far hand, or out of order along it
    reach: float = -15.0  # for each radian of the clips that a hand cannot follow from its starting pose


PAPER = Weights(dependence=0.0, occlusion=0.0, crossing=0.0, reach=0.0)


@dataclass(frozen=True, eq=False)
class Objective:
    """Q of a mapping, averaged over G × P. A mapping is an (N,) array with each control joint's driver."""

    sides: str
    below: np.ndarray  # (N, N): control joint q hangs from i
    table: np.ndarray  # (N, 36) what each driver adds
    overlaps: np.ndarray  # (N, 36) the paper's C
    neighbours: np.ndarray  # (4,) what a digit and the next add, if both are in use
    sharing: float  # what each further limb on one finger adds
    constant: float  # the comfort of G, which no mapping changes

    @property
    def limbs(self) -> np.ndarray:
        """(N,) the first control joint of the unbranched run that each is in."""
        limbs, ends = np.arange(len(self.below)), ~self.below.any(1)
        tips = (self.below | np.eye(len(limbs), dtype=bool))[:, ends]
        return np.array([np.flatnonzero((tips == tips[joint]).all(1))[0] for joint in limbs])

    def score(self, drivers: np.ndarray) -> float:
        fingers = hands.FINGER[drivers]
        used = np.isin(np.arange(10), fingers).reshape(2, 5)
        pairs = {pair for pair in zip(self.limbs.tolist(), fingers.tolist(), strict=True) if pair[1] >= 0}
        total = self.table[np.arange(len(drivers)), drivers].sum() + self.sharing * (len(pairs) - used.sum())
        return float(self.constant + total + ((used[:, :-1] & used[:, 1:]) @ self.neighbours).sum())


def objective_of(creature: Creature, controls: list[int], sides: str, weights: Weights, poses: np.ndarray) -> Objective:
    """`poses` is G, from `hands.sample_poses`."""
    angles = creature.angles[:, controls]
    low, high = angles.min(0)[:, None], angles.max(0)[:, None]
    overlaps = np.maximum(np.minimum(high, hands.HIGH) - np.maximum(low, hands.LOW), 0).sum(-1)
    table = weights.similarity * _mean_distances(angles[creature.key_frames], poses) + weights.control * overlaps

    digit, on_finger = hands.DIGIT, hands.DIGIT >= 0
    bound = on_finger * (_BOUND[digit] + _END_JOINT * (_SEGMENT == 3) + _ROOT * (_SEGMENT == 0))
    hidden = on_finger * _HIDDEN[digit] * _SEGMENT / 3
    busy = 0.5 + creature.motion[controls] / max(creature.motion[controls].max(), 1e-9)
    table += np.outer(busy, weights.dependence * bound + weights.occlusion * hidden)
    table += weights.crossing * _crossing(creature, controls, sides)

    neighbours = weights.dependence * _BOUND_PAIRS + weights.occlusion * _HIDDEN_PAIRS
    constant = weights.comfort * float(hands.discomfort(poses, sides).mean())
    below = creature.below[np.ix_(controls, controls)]
    return Objective(sides, below, table, overlaps, neighbours, 4 * weights.dependence, constant)


def _mean_distances(angles: np.ndarray, poses: np.ndarray) -> np.ndarray:
    """(N, 36): the paper's S, averaged over every pair of a creature's pose and a hand's."""
    bends, asides = np.ascontiguousarray(poses[:, : hands.PER_HAND].T, np.float32)
    means = np.zeros((angles.shape[1], hands.PER_HAND))
    for pose in angles.astype(np.float32):
        for joint, (bend, aside) in enumerate(pose):
            means[joint] += np.sqrt((bends - bend) ** 2 + (asides - aside) ** 2).mean(1)
    return np.tile(means / len(angles), 2)


def _crossing(creature: Creature, controls: list[int], sides: str) -> np.ndarray:
    """A left limb belongs on the left hand, and the front one on the thumb's side."""
    places = creature.skeleton.positions[: len(creature.nodes)]
    reach = np.array([places[creature.below[joint] | (np.arange(len(places)) == joint)].mean(0) for joint in controls])
    left = np.tanh((reach[:, 0] - places[0, 0]) / (0.03 * creature.size[0] + 1e-12))
    wrong = np.maximum(np.outer(left, np.where(hands.SIDE == 0, -1, 1)), 0) * (len(sides) == 2)
    behind = (reach[:, 2].max() - reach[:, 2]) / max(np.ptp(reach[:, 2]), 1e-9)
    return np.asarray(wrong + 0.3 * (hands.DIGIT >= 0) * (behind[:, None] - hands.DIGIT / 4) ** 2)
