"""Finding which finger drives what, after Jiang, Li, He, Lindlbauer and Yan (2023)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...support.errors import InputError, unknown
from . import hands
from .control_joints import choose_controls
from .creature import Creature
from .objective import PAPER, SAMPLES, Weights, objective_of
from .reference_poses import fitted_start, sampled_pair

HANDS = {"both": "lr", "left": "l", "right": "r"}
WRISTS = ("side-by-side", "stacked", "front-and-back")


@dataclass(frozen=True, eq=False)
class Mapping:
    creature: Creature
    sides: str  # "l", "r" or "lr"
    controls: list[int]  # joints of the creature
    drivers: np.ndarray  # (N,) the joint of the hands that drives each
    hand_start: np.ndarray  # (36, 2): the paper's g
    moment: tuple[str, float]  # the clip and the time of the paper's p
    copies: dict[int, tuple[int, float]] = field(default_factory=dict)  # joint: the control that it copies, and a gain
    wrists: str = WRISTS[0]  # for display only
    weights: Weights = field(default_factory=Weights)
    score: float | None = None
    proven: bool = False

    @cached_property
    def start(self) -> np.ndarray:
        """The pose p, with the body as it usually stands: p may be from a fall, and no finger can right it."""
        pose, usual = self.creature.pose_at(*self.moment), self.creature.poses[self.creature.typical_frame]
        pose[[0, -1]] = usual[[0, -1]]
        return self.creature.skeleton.constrained(pose)

    def hand_for(self, poses: np.ndarray) -> np.ndarray:
        """The paper's g′: the (..., 36, 2) angles, within the hands' ranges, that come nearest to these poses."""
        angles = np.broadcast_to(self.hand_start, (*poses.shape[:-2], *self.hand_start.shape)).copy()
        angles[..., self.drivers, :] += (poses - self.start)[..., self.controls, :2]
        return np.asarray(np.clip(angles, hands.LOW, hands.HIGH))


def find_mapping(
    creature: Creature,
    which: str = "auto",
    joints: Sequence[str] = (),
    weights: Weights | None = None,
    seed: int = 0,
    wrists: str = WRISTS[0],
) -> Mapping:
    """`which` is `auto` or one of HANDS. An entry of `joints` is a name, a pattern, or names joined by `+`."""
    from .solver import best_mapping  # driving does without scipy's optimisers

    if which not in ("auto", *HANDS):
        raise InputError(unknown("choice of hands", which, ("auto", *HANDS)))
    if wrists not in WRISTS:
        raise InputError(unknown("place for the wrists", wrists, WRISTS))
    weights, copies = weights or Weights(), dict[int, tuple[int, float]]()
    if joints:
        controls, copies = _asked_for(creature, joints)
        sides = HANDS.get(which, "lr" if len(controls) > 1 else "r")
    else:
        sides, controls = _chosen(creature, which)
    poses, names = hands.sample_poses(SAMPLES, seed), [creature.names[joint] for joint in controls]
    objective = objective_of(creature, controls, sides, weights, poses)
    try:
        drivers, proven = best_mapping(objective, names)
    except InputError as error:
        if which != "auto" or len(controls) > hands.PER_HAND or sides == "r":
            raise InputError(str(error), creature.asset.path) from None
        return find_mapping(creature, "right", joints, weights, seed, wrists)

    frames = creature.key_frames
    targets = creature.angles[frames][:, controls]
    if weights.reach == PAPER.reach:
        start, pose = sampled_pair(poses, targets, drivers, sides, weights)
    else:
        pose = frames.tolist().index(creature.typical_frame)
        start = fitted_start(targets, pose, drivers, sides, weights)
    moment, score = creature.moments[frames[pose]], objective.score(drivers)
    return Mapping(creature, sides, controls, drivers, start, moment, copies, wrists, weights, score, proven)


def _chosen(creature: Creature, which: str) -> tuple[str, list[int]]:
    """Left to itself, it takes two hands only if they drive more joints than one."""
    options = [HANDS[which]] if which in HANDS else ["r", "lr"]
    sides, controls = max(((s, choose_controls(creature, len(s))) for s in options), key=lambda o: len(o[1]))
    if not controls:
        cause = "its moving joints are one chain, which cannot be shared between two hands"
        raise InputError(f"{cause}. Use --hands right or --hands left.", creature.asset.path)
    return sides, controls


def _asked_for(creature: Creature, entries: Sequence[str]) -> tuple[list[int], dict[int, tuple[int, float]]]:
    """A joined joint bends the same way as the first if it is on its chain, and else as the clips have the two."""
    groups = []
    for entry in entries:
        if "+" in entry and entry not in creature.names:
            groups.append([joint for name in entry.split("+") if name for joint in creature.matching(name.strip())])
        else:
            groups += [[joint] for joint in creature.matching(entry.strip())]
    groups = [list(dict.fromkeys(group)) for group in groups if group]
    named = [joint for group in groups for joint in group]
    if not named:
        raise InputError("--joint names no joint. Write it as --joint NAME or --joint A+B.")
    if 0 in named:
        way = "Leave it out; `vhuman drive --steer` moves the body."
        raise InputError(f"{creature.names[0]} is the body, and every joint hangs from it. {way}", creature.asset.path)
    for joint in named:
        if named.count(joint) > 1:
            raise InputError(f"{creature.names[joint]} is named twice, but can have only one driver. Keep one.")
    bends = creature.angles[..., 0] - creature.angles[..., 0].mean(0)
    copies = {}
    for first, *others in groups:
        mirrored = [not (creature.below[first, joint] or creature.below[joint, first]) for joint in others]
        for joint, twin in zip(others, mirrored, strict=True):
            turn = creature.skeleton.axes[first, 0] @ creature.skeleton.axes[joint, 0]
            copies[joint] = first, -1.0 if (bends[:, first] @ bends[:, joint] if twin else turn) < 0 else 1.0
    return sorted(group[0] for group in groups), copies
