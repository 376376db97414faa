"""Frames from across a file's clips, and what they show of a skeleton that has no skin to show it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..body.hanim import ROOT, SIDES
from ..formats.asset import Asset
from ..geometry.transforms import rigid, unit
from .rotations import angle, rotation_part, snapped

_FRAMES, _MOST_MATRICES = 240, 200_000  # frames times nodes
CLEAR_BEND = 12.0  # degrees: a slighter one does not show a hinge
_UPRIGHT = np.cos(np.radians(40))  # between a standing body and the vertical
_NEAR_THE_FLOOR, _LYING = 0.3, (-0.05, 0.12)  # of the leg's length: the height of ankles, and of a lying body's joints


@dataclass(frozen=True, eq=False)
class MotionSample:
    asset: Asset
    local: np.ndarray  # (F, N, 4, 4)

    @classmethod
    def of(cls, asset: Asset, animations: Sequence[int | str]) -> MotionSample:
        """Keys that are spread evenly over each of those animations."""
        most = max(min(_FRAMES, _MOST_MATRICES // len(asset.names)) // len(animations), 2)
        keys = {animation: asset.key_times(animation) for animation in animations}
        picks = {a: np.linspace(0, len(k) - 1, min(most, len(k))).round().astype(int) for a, k in keys.items()}
        return cls(asset, np.concatenate([asset.sample(a, keys[a][picks[a]]) for a in animations]))

    @cached_property
    def world(self) -> np.ndarray:
        return self.asset.world_matrices(self.local)

    @cached_property
    def turns(self) -> np.ndarray:
        """(F, N, 3, 3) each node's rotation in the file's world."""
        return rotation_part(self.world)

    @property
    def at(self) -> np.ndarray:
        return self.world[..., :3, 3]

    def span(self, start: int, end: int) -> np.ndarray:
        """(F, 3) the unit direction from one node to another."""
        return unit(self.at[:, end] - self.at[:, start])

    def tip(self, node: int) -> int | None:
        """The node that marks the end of a last bone, if there is one."""
        children = np.flatnonzero(self.asset.parents == node).tolist()
        return children[0] if len(children) == 1 and self.span(node, children[0]).any() else None

    def seen_from(self, node: int, ways: np.ndarray) -> np.ndarray:
        """Directions (F, 3) of the file's world, in a node's own axes."""
        return np.asarray(np.einsum("fji,fj->fi", self.turns[:, node], ways))

    def mean_pose(self) -> np.ndarray:
        """Local matrices (N, 4, 4): the mean of the half of the frames in which the body is most stretched out."""
        moving = np.ptp(self.world, axis=0).any((1, 2))
        spread = self.at[:, moving].var(1).sum(1) if moving.any() else np.zeros(len(self.local))
        chosen = self.local[spread >= np.median(spread)]
        turns = rotation_part(chosen)
        scales = turns[0].swapaxes(-1, -2) @ chosen[0, :, :3, :3]
        return rigid(rotation_part(turns.mean(0)) @ scales, np.median(chosen[..., :3, 3], axis=0))

    def bend(self, node: int, upper: np.ndarray, lower: np.ndarray, least: float = CLEAR_BEND) -> np.ndarray | None:
        """The axis, in a node's own, about which one direction (F, 3) bends into another by `least` degrees."""
        axes = self.seen_from(node, np.cross(upper, lower))
        sines = np.linalg.norm(axes, axis=1, keepdims=True)
        return unit((axes * sines**2).sum(0)) if sines.max() > np.sin(np.radians(least)) else None

    def up(self, joints: Mapping[str, int], assumed: np.ndarray) -> np.ndarray:
        """The vertical of the motion, which a converter may have left unlike that of the rest pose.

        It is another axis only if the body stands on that axis's floor, and neither stands nor lies on the
        assumed one. The first frame does not count, since it may be an added T pose.
        """
        ankles, hips, shoulders = (self.middle(joints, part) for part in ("ankle", "hip", "shoulder"))
        body, leg = unit(shoulders - ankles), np.linalg.norm(hips - ankles, axis=1).max()
        axis = snapped(np.median(body, axis=0), 90)
        if angle(axis, assumed) < 45 or (body[1:] @ assumed > _UPRIGHT).any() or np.median(body @ axis) < _UPRIGHT:
            return assumed
        nodes = [*{*self.asset.below([node for name, node in joints.items() if name != ROOT])}]
        lowest = np.quantile((self.at[:, nodes] @ assumed).min(1), [0.1, 0.9]) / leg
        lies = _LYING[0] < lowest[0] and lowest[1] < _LYING[1]
        return axis if abs(np.quantile(ankles @ axis, 0.1)) < _NEAR_THE_FLOOR * leg and not lies else assumed

    def middle(self, joints: Mapping[str, int], part: str) -> np.ndarray:
        return np.asarray(self.at[:, [joints[f"{side}_{part}"] for side in SIDES]].mean(1))

    def thumb_hinges(self, joints: Mapping[str, int]) -> dict[int, np.ndarray]:
        """The axis of each thumb's outermost joint that clearly bends, in the axes of the bone before it."""
        hinges = {}
        for side in SIDES:
            chain = [joints[name] for k in (1, 2, 3) if (name := f"{side}_thumb{k}") in joints]
            if len(chain) < 3:
                continue
            ways = [self.span(*chain[:2]), self.span(*chain[1:])]
            tip, onward = self.tip(chain[2]), self.turns[:, chain[2]] @ self.seen_from(chain[1], ways[1])[0]
            ways.append(onward if tip is None else self.span(chain[2], tip))
            for k in (1, 0):
                if (hinge := self.bend(chain[k], ways[k], ways[k + 1])) is not None:
                    hinges[chain[k]] = hinge
                    break
        return hinges
