"""Whether a hand is in another hand, arm or body. Routes do not foresee those that move, so this is watched for."""

from __future__ import annotations

import numpy as np

from ..body.hanim import SIDES
from ..geometry.transforms import moved
from ..world.bodies import BULK, FOREARM, deepest_in
from .actor import Actor
from .arm import Arm

_SWAY = 0.04  # how far a load strays from its way, in a walk


def hand_spheres(arm: Arm) -> np.ndarray:
    """Rows of centre and radius, in the world."""
    sensors = arm.hand.sensors
    return np.column_stack([sensors.positions(arm.actor.frames), sensors.radii])


def body_spheres(actor: Actor) -> np.ndarray:
    """The same for the trunk, head, arms and thighs."""
    bulk = actor.anatomy.bulk
    centres = moved(actor.frames[bulk.joints], bulk.spheres[:, :3] - actor.skeleton.positions[bulk.joints])
    return np.column_stack([centres, bulk.spheres[:, 3]])


def outline(actor: Actor, space: np.ndarray | None = None, but: Arm | None = None) -> np.ndarray:
    """The same for the whole body and what it holds, seen through `space`. `but` leaves out an arm, or a pair."""
    bulk, skeleton = actor.anatomy.whole_bulk, actor.skeleton
    centres = moved(actor.frames[bulk.joints], bulk.spheres[:, :3] - skeleton.positions[bulk.joints])
    out = [] if but is None else [but, but.other] if but.bears or but.astride else [but]
    left_out = [skeleton.index[f"{arm.side}_{part}"] for arm in out for part in ("shoulder", "elbow")]
    parts = [np.column_stack([centres, bulk.spheres[:, 3]])[~np.isin(bulk.joints, left_out)]]
    for arm in (arm for arm in actor.arms.values() if arm not in out):
        parts.append(hand_spheres(arm)[::2] + np.array([0, 0, 0, 0.005]))
        if arm.grip is not None:
            points = arm.grip.thing.shape.extremes
            parts.append(np.insert(moved(arm.grip.thing.transform, points[:: 1 + len(points) // 40]), 3, _SWAY, axis=1))
    spheres = np.vstack(parts)
    return spheres if space is None else np.column_stack([moved(space, spheres[:, :3]), spheres[:, 3]])


def overlap(these: np.ndarray, those: np.ndarray) -> float:
    """The depth of the deepest pair of spheres; negative if all are apart."""
    apart = np.linalg.norm(these[:, None, :3] - those[:, :3], axis=2)
    return float((these[:, 3:] + those[:, 3] - apart).max(initial=-np.inf))


def intrusion(arm: Arm) -> tuple[float, int, int]:
    """How far a hand is in its fellow, the other forearm or another character, beyond the slack; and in what."""
    crowd = arm.actor.stage.crowd
    return deepest_in(arm.actor.body.address, SIDES.index(arm.side), crowd.grid.address, crowd.addresses)


def intruded(arm: Arm, slot: int, part: int) -> str:
    """The same in words."""
    if slot < 0 or (other := arm.actor.stage.crowd.grid.members[slot]) is None:
        return "the other arm" if part == FOREARM else str(arm.other)
    return other.name if part == BULK else f"{other.arms[SIDES[part]]} of {other.name}"
