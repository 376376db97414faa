"""How likely a held posture is under each type of grasp, for anybody or for one user."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, solve
from scipy.spatial.distance import cdist

from .population import Population, offset_and_gain

_TAILS = 6  # degrees of freedom of Student's t: one odd finger must not rule a type out
_SHARED = 0.65  # the share of a person's habit that similar types have in common
_SIMILAR = 20.0  # the squared distance between two types' means, in standard deviations, at which that falls to 1/e


class Example(NamedTuple):
    angles: np.ndarray  # (16,) from `angles_of`
    grasp: str | None = None  # the type's full name, if it is known


class PostureModel:
    """The population's model, given what one user has shown.

    Examples of any kind give the user's offset and gain for each angle. Labelled ones also give the user's habit
    in their own types, and in similar ones: the habits are a Gaussian process over the types' means.
    """

    def __init__(self, population: Population, examples: Sequence[Example] = ()) -> None:
        names = population.names.tolist()
        labels = dict.fromkeys(example.grasp for example in examples if example.grasp)
        shown = {name: np.array([angles for angles, grasp in examples if grasp == name]) for name in labels}
        self.offset, self.gain, evidence = _levelling(population, shown, examples)
        shown = {name: self._levelled(angles) for name, angles in shown.items()}
        for name in shown:
            if name not in names:
                population = population.with_type(name, shown[name].mean(0))
        self.names: list[str] = population.names.tolist()
        rows = {self.names.index(name): angles for name, angles in shown.items()}
        self._means, doubts = _habits(population, population.offsets / (evidence + 1), rows)
        covariances = doubts + population.within
        self._precisions, self._volumes = np.linalg.inv(covariances), np.linalg.slogdet(covariances)[1]

    def log_likelihoods(self, angles: np.ndarray) -> np.ndarray:
        """(..., 16) angles give (..., types), up to a constant."""
        errors = self._levelled(angles)[..., None, :] - self._means
        squares = np.einsum("...ci,cij,...cj->...c", errors, self._precisions, errors)
        return np.asarray(-0.5 * self._volumes - (16 + _TAILS) / 2 * np.log1p(squares / _TAILS))

    def _levelled(self, angles: np.ndarray) -> np.ndarray:
        return np.asarray((angles - self.offset) / self.gain)


def _levelling(
    population: Population, shown: dict[str, np.ndarray], examples: Sequence[Example]
) -> tuple[np.ndarray, np.ndarray, int]:
    """The user's offset and gain, and how many grasps they rest on. Unlabelled grasps are taken to be of all types."""
    rows = [row for row, name in enumerate(population.names) if name in shown]
    angles = [shown[population.names[row]].mean(0) for row in rows]
    unlabelled = [example.angles for example in examples if example.grasp is None]
    if not angles and not unlabelled:
        return np.zeros(16), np.ones(16), 0
    weights = np.bincount(rows, minlength=len(population.names)) + len(unlabelled) / len(population.names)
    mean = np.average(population.means, 0, weights)
    scatter = (population.means - mean) ** 2 + np.diagonal(population.between + population.within, axis1=1, axis2=2)
    angles += unlabelled
    return *offset_and_gain(np.array(angles), mean, np.average(scatter, 0, weights)), len(angles)


def _habits(population: Population, offsets: np.ndarray, shown: dict[int, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The user's own mean for each type, and the covariance that is left in it."""
    means, count = population.means, len(population.means)
    if not shown:
        return means, population.between + offsets
    spread = np.sqrt(means.var(0) + np.diag((population.between + population.within).mean(0)))
    likeness = _SHARED * np.exp(-cdist(means / spread, means / spread, "sqeuclidean") / _SIMILAR)
    np.fill_diagonal(likeness, 1)
    values, vectors = np.linalg.eigh(population.between / np.outer(spread, spread))
    roots = spread[:, None] * (vectors * np.sqrt(values)[:, None]) @ vectors.swapaxes(1, 2)
    rows = list(shown)
    prior = np.einsum("ij,iab,jcb->iajc", likeness[:, rows], roots, roots[rows], optimize=True) + offsets[:, None]
    prior = prior.reshape(count, 16, -1)
    # Repeats are mostly on one object, so they tell less than independent grasps would.
    noise = block_diag(*(population.within[row] * (1 + 1 / len(shown[row])) / 2 for row in rows))
    seen = prior[rows].reshape(len(noise), -1) + noise
    gains = solve(seen, prior.reshape(count * 16, -1).T, assume_a="pos").T.reshape(prior.shape)
    surprises = np.concatenate([shown[row].mean(0) - means[row] for row in rows])
    return means + gains @ surprises, population.between + offsets - gains @ prior.swapaxes(1, 2)
