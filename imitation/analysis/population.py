"""How people hold their hands in each type of grasp: a mean, and how it varies between people and between objects.

A held posture is 16 angles. For person p, in a grasp of type c,

    (angles − offset[p]) / gain[p] = mean[c] + habit[p, c] + chance

where the offset has the covariance `offsets`, the habit `between[c]`, and chance `within[c]`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import BinaryIO

import numpy as np

from vhuman.body.hand import FLEXION

SHIPPED = Path(__file__).with_name("population.npz")
_VERSION = 1
_POOLED_BETWEEN, _POOLED_WITHIN = 0.6, 0.4  # how far each type's covariances are drawn to those of all types
_JITTER = np.radians(1) ** 2 * np.eye(16)
_DOUBT = 14  # a gain is drawn toward 1 as if by this many grasps


def angles_of(posture: np.ndarray) -> np.ndarray:
    """The thumb's opposition and the 15 flexions of (..., 15, 3) postures: what every glove measures."""
    return np.concatenate([posture[..., 0, :1], posture[..., np.arange(15), FLEXION]], axis=-1)


def offset_and_gain(angles: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of a person whose grasps were expected to have that mean and variance. Few grasps move them little."""
    count = len(angles)
    gain = np.sqrt((count * angles.var(0) / variance + _DOUBT) / (count - 1 + _DOUBT))
    return (angles.mean(0) - mean) * count / (count + 1) + (1 - gain) * mean, gain


@dataclass(frozen=True, eq=False)
class Population:
    names: np.ndarray  # (C,) as in the grasp database
    means: np.ndarray  # (C, 16) radians
    between: np.ndarray  # (C, 16, 16)
    within: np.ndarray  # (C, 16, 16)
    offsets: np.ndarray  # (16, 16)

    @classmethod
    def fit(cls, people: Sequence[Mapping[str, np.ndarray]]) -> Population:
        """From several people's (N, 16) angles for each type. Each must have shown most of the types."""
        names = list(dict.fromkeys(name for person in people for name in person))
        everything = [np.vstack(list(person.values())) for person in people]
        centres = np.array([angles.mean(0) for angles in everything])
        variance = np.mean([angles.var(0) for angles in everything], 0)
        levelled = []
        for person, angles in zip(people, everything, strict=True):
            offset, gain = offset_and_gain(angles, centres.mean(0), variance)
            levelled.append({name: (own - offset) / gain for name, own in person.items()})
        means, between, within = [], [], []
        for name in names:
            groups = [person[name] for person in levelled if name in person]
            personal_means = np.array([group.mean(0) for group in groups])
            chance = np.vstack([group - group.mean(0) for group in groups])
            means.append(personal_means.mean(0))
            between.append(np.cov(personal_means.T))
            within.append(chance.T @ chance / max(len(chance) - len(groups), 1))
        pooled = _pooled(np.array(between), _POOLED_BETWEEN), _pooled(np.array(within), _POOLED_WITHIN)
        return cls(np.array(names), np.array(means), *pooled, np.cov(centres.T))

    def with_type(self, name: str, mean: np.ndarray) -> Population:
        """With one more type, which varies as the others do on average."""
        return Population(
            np.append(self.names, name),
            np.vstack([self.means, mean]),
            np.concatenate([self.between, self.between.mean(0, keepdims=True)]),
            np.concatenate([self.within, self.within.mean(0, keepdims=True)]),
            self.offsets,
        )

    def save(self, file: BinaryIO, credit: str) -> None:
        numbers = {field.name: getattr(self, field.name).astype(np.float32) for field in fields(self)[1:]}
        np.savez_compressed(file, version=_VERSION, credit=credit, names=self.names, **numbers)


@cache
def shipped_population() -> Population:
    """Feix's 33 types, fitted by tools/fit_classifier.py to the HUST data set (Liu, Xiong, Xiong and Huang, 2016)."""
    with np.load(SHIPPED, allow_pickle=False) as file:
        return Population(file["names"], *(file[field.name].astype(float) for field in fields(Population)[1:]))


def _pooled(covariances: np.ndarray, share: float) -> np.ndarray:
    return np.asarray((1 - share) * covariances + share * covariances.mean(0) + _JITTER)
