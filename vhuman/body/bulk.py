"""How a stylised body departs from an adult's proportions, for the places in which its hands work."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..geometry.surface import merged
from .colliders import Part, parts_of_joints
from .figure import Figure

_ARM, _SHOULDER = 0.585, 1.56  # an adult's length from shoulder to wrist, and shoulder height, in hip heights
_ALIKE = 0.27  # the share by which the arms may differ from that before they are gone by
_TRUNK = np.array([0.21, 0.15])  # hip heights to the side and ahead, for an adult
_LARGE_HEADS = (0.45, 1.1), (1.0, 0.15)  # hip heights across, and their necks' shares
_STOUT = 0.11  # hip heights beyond that, from which it counts


class Bulk(NamedTuple):
    """In metres. An adult's `reach` is its hip height, and it has no further `side` or `front`."""

    reach: float  # the hip height of an adult with these arms
    rise: float  # by which the shoulders are above that adult's
    side: float  # by which the trunk is wider, on each side,
    front: float  # and stands farther out in front
    neck: float  # the share of its range in which the head takes no more room than an adult's

    @property
    def is_stout(self) -> bool:
        return self.side + self.front > 0

    def spot(self, usual: np.ndarray) -> np.ndarray:
        """A place for a hand, from the body's spot. `usual` is an adult's, in hip heights."""
        return np.asarray(usual * self.reach + [np.sign(usual[0]) * self.side, self.rise, self.front / 2])


def bulk_of(figure: Figure) -> Bulk:
    skeleton = figure.skeleton
    hip, shoulder, wrist = (skeleton.positions[skeleton.index[f"l_{part}"], 1] for part in ("hip", "shoulder", "wrist"))
    reach = (shoulder - wrist) / _ARM
    reach, rise = (hip, 0.0) if abs(reach / hip - 1) < _ALIKE else (reach, shoulder - _SHOULDER * reach)
    vertices = merged(figure.posed(skeleton.frames(skeleton.neutral())))[0]
    strongest = np.concatenate([s.joints[np.arange(len(s.joints)), s.weights.argmax(1)] for s in figure.skins])
    is_trunk = parts_of_joints(skeleton)[strongest] == Part.TRUNK
    waist = vertices[is_trunk & (vertices[:, 1] < (shoulder + wrist) / 2) & (vertices[:, 2] > -0.1 * reach)]
    beyond = np.abs(waist[:, ::2]).max(0, initial=0) - _TRUNK * reach
    side, front = np.maximum(beyond, 0) * (beyond.max() > _STOUT * reach)
    head = vertices[parts_of_joints(skeleton)[strongest] == Part.HEAD]
    width = np.ptp(head[:, 0]) / reach if len(head) else 0.0
    return Bulk(float(reach), float(rise), float(side), float(front), float(np.interp(width, *_LARGE_HEADS)))
