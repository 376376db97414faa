"""A clip on its own skeleton, in the one form that the editor works on."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...animation.locomotion.foot_contacts import Contacts, find_contacts
from ...body.hanim import ROOT, SIDES
from ...body.skeleton import SHIFT, Skeleton
from ...formats.keyframes import composed, decomposed
from ...geometry.transforms import Y, rigid, unit
from ...rigs.angles import angles_about, turns_of
from ...rigs.rotations import swing

_USUAL_LEG = 0.85  # metres


@dataclass(frozen=True, eq=False)
class Motion:
    """Its *space* has Y up, and the length of a leg as its unit."""

    parents: np.ndarray  # (N,)
    local: np.ndarray  # (F, N, 4, 4), in the file's own units and axes
    fps: float
    joints: dict[str, int]  # H-Anim name to node
    root: int  # the node that moves the whole body
    source: object = None  # what a message names

    def __len__(self) -> int:
        return len(self.local)

    def lineage(self, node: int) -> list[int]:
        return [*self.lineage(int(self.parents[node])), node] if node >= 0 else []

    def in_file(self, node: int) -> np.ndarray:
        """A node's matrices (F, 4, 4) in the file's world, or the identity's for -1."""
        for member in self.lineage(node):
            if member not in self._world:
                self._world[member] = self._world[int(self.parents[member])] @ self.local[:, member]
        return self._world[node]

    @cached_property
    def _world(self) -> dict[int, np.ndarray]:
        return {-1: np.tile(np.eye(4), (len(self), 1, 1))}

    def leg(self, side: str) -> list[int]:
        return [self.joints[f"{side}_{part}"] for part in ("hip", "knee", "ankle")]

    @cached_property
    def leg_length(self) -> float:
        """In the file's units."""
        places = np.array([[self.in_file(node)[0, :3, 3] for node in self.leg(side)] for side in SIDES])
        return float(np.linalg.norm(np.diff(places, axis=1), axis=2).sum() / 2)

    @property
    def metres(self) -> float:
        """The length of a leg. In a file that is in neither metres nor centimetres, it is taken to be an adult's."""
        return next((leg for leg in (self.leg_length, self.leg_length / 100) if 0.45 < leg < 1.3), _USUAL_LEG)

    @cached_property
    def space(self) -> np.ndarray:
        """From the file's world. Up is the file's axis that the body stands along most."""
        ends = [self.in_file(self.joints[name])[:, :3, 3] for name in ("l_shoulder", "l_ankle")]
        up = (ends[0] - ends[1]).mean(0)
        return rigid(swing(up * (np.abs(up) == np.abs(up).max()), Y) / self.leg_length)

    def path(self, node: int) -> np.ndarray:
        return np.asarray(self.in_file(node)[:, :3, 3] @ self.space[:3, :3].T)

    @cached_property
    def pelvis(self) -> np.ndarray:
        """The pelvis's own node if it lies by the hips, as a BVH's root does, and else the point between them."""
        hips = (self.path(self.joints["l_hip"]) + self.path(self.joints["r_hip"])) / 2
        own = self.path(self.joints.get(ROOT, self.root))
        return np.asarray(own if np.linalg.norm(own - hips, axis=1).max() < 0.3 else hips)

    @cached_property
    def feet(self) -> np.ndarray:
        """(F, 2, 3, 3): each ankle, ball and tip. A foot that lacks one repeats the one before."""
        feet = []
        for side in SIDES:
            nodes = [self.joints[f"{side}_ankle"]]
            for name in (f"{side}_metatarsal", None):
                children = np.flatnonzero(self.parents == nodes[-1])
                nodes.append(self.joints.get(name or "", int(children[0]) if len(children) else nodes[-1]))
            feet.append(np.stack([self.path(node) for node in nodes], 1))
        return np.stack(feet, 1)

    @cached_property
    def contacts(self) -> Contacts:
        return find_contacts(self.pelvis, self.feet, self.fps)

    def with_local(self, local: np.ndarray) -> Motion:
        """Other frames, in the same space."""
        other = replace(self, local=local)
        vars(other).update(space=self.space, leg_length=self.leg_length)
        return other

    def at(self, frames: np.ndarray) -> Motion:
        """At frames that need not be whole. Those that are, are copied exactly."""
        local = self.local[np.rint(frames).astype(int)]
        if len(between := np.flatnonzero(np.abs(frames - np.rint(frames)) > 1e-6)):
            before, moving = frames[between].astype(int), np.flatnonzero((self.local != self.local[0]).any((0, 2, 3)))
            needed, rows = np.unique(np.r_[before, before + 1], return_inverse=True)
            keys, share = decomposed(self.local[np.ix_(needed, moving)]), (frames[between] - before)[:, None, None]
            first, second = ({name: values[half] for name, values in keys.items()} for half in np.split(rows, 2))
            second["rotation"] *= np.where((first["rotation"] * second["rotation"]).sum(-1, keepdims=True) < 0, -1, 1)
            parts = {name: (1 - share) * first[name] + share * second[name] for name in first}
            local[np.ix_(between, moving)] = composed(parts["translation"], unit(parts["rotation"]), parts["scale"])
        return self.with_local(local)


def motion_of(skeleton: Skeleton, poses: np.ndarray, fps: float, source: object = None) -> Motion:
    local = rigid(turns_of(skeleton.axes, poses[:, :SHIFT]), skeleton.offsets)
    local[:, 0, :3, 3] += poses[:, SHIFT]
    return Motion(skeleton.parents, local, fps, skeleton.index, skeleton.index[ROOT], source)


def poses_of(skeleton: Skeleton, motion: Motion) -> np.ndarray:
    """The inverse of `motion_of`."""
    usual = skeleton.limits.copy()
    usual[0, 2] = -np.inf, np.inf  # the body may spin
    angles = angles_about(skeleton.axes, motion.local[..., :3, :3], usual)
    return np.concatenate([angles, motion.local[:, :1, :3, 3] - skeleton.offsets[0]], axis=1)
