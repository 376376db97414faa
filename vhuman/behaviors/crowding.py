"""Whether a hand is in another hand, arm or body. Routes do not foresee those that move, so this is watched for."""

from __future__ import annotations

import numpy as np

from ..geometry.transforms import moved
from .actor import Actor
from .arm import Arm

HAND_SLACK = 0.003  # metres by which spheres may overlap before the skins surely do
_SWAY = 0.04  # how far a load strays from its way, in a walk
BODY_SLACK = 0.02  # the body's spheres are coarse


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


def intrusion(arm: Arm) -> tuple[float, str]:
    """How far a hand is in its fellow, the other forearm or another character, beyond the slack; and in which."""
    actor, hand = arm.actor, hand_spheres(arm)
    forearm = body_spheres(actor)[actor.anatomy.bulk.joints == actor.skeleton.index[f"{arm.other.side}_elbow"]]
    found = [
        (overlap(hand, hand_spheres(arm.other)) - HAND_SLACK, str(arm.other)),
        (overlap(hand, forearm) - BODY_SLACK, "the other arm"),
    ]
    for other in actor.stage.actors.values():
        span = other.skeleton.positions[:, 1].max()
        if other is not actor and np.linalg.norm(other.frames[0, :3, 3] - arm.wrist[:3, 3]) < span:
            found.append((overlap(hand, body_spheres(other)) - BODY_SLACK, other.name))
            found += [
                (overlap(hand, hand_spheres(a)) - HAND_SLACK, f"{a} of {other.name}") for a in other.arms.values()
            ]
    return max(found)
