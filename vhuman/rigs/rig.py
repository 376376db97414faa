"""A rig's canonical skeleton, and how each node of its file rides on that skeleton.

What is done with each thing that a file may have:

- A T, an A or a bent bind pose, with any bone axes: limbs and digits are straightened. Hinges come from a clear bend,
  or else from the body's and the palm's directions.
- A rest pose unlike the bind pose: rotations come from the bind pose, and lengths from the rest pose.
- Any up axis or facing, a scaled or mirrored armature: it is stood upright, facing +Z.
- Twist bones: those on the forearm share its twist by their place along it. Those near the shoulder hold the arm's
  twist back.
- No twist bones: the forearm's bone takes half the twist. At 85° the skin keeps 93% of its girth, in place of 74%.
- Several meshes and skins, rigid meshes on bones: all deform as in the file. A mesh that hangs from no bone is left
  out, with a warning.
- Hair, skirt and other helper bones: they ride with their parents, and are not simulated.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..body.hanim import ROOT, SIDES, build_skeleton
from ..body.skeleton import Follower, Skeleton
from ..geometry.transforms import Y, quaternion, rigid, rotation, transform_points
from .bones import Bones
from .limbs import middle
from .mapping import FINGERS, BoneMap
from .neutral import neutral_turns, upright

_ON_THE_BONE = 0.15  # a twist bone is nearer to its limb's line than this share of the limb's length
_FOREARM_SHARE = 0.5  # with no twist bones, elbow and wrist each take half: cos(85° / 4) leaves 93% of their girth


@dataclass(frozen=True, eq=False)
class Rig:
    """Everything is in the character's space, but still in the file's units."""

    bones: Bones
    found: BoneMap
    space: np.ndarray  # (4, 4) from the file's world
    skeleton: Skeleton
    carriers: np.ndarray  # (N,) the joint that each node rides on, or -1 if it stays behind
    to_joint: np.ndarray  # (J, 4, 4) rigid: from the rig's own pose into each joint's frame

    @property
    def attachments(self) -> np.ndarray:
        """(N, 4, 4) each node's transform in its carrier's frame, or in the character's space if it has none."""
        return np.asarray(
            np.where(self.carriers[:, None, None] < 0, np.eye(4), self.to_joint[self.carriers]) @ self.bones.world
        )

    def shifted(self, shift: np.ndarray) -> Rig:
        skeleton, matrix = replace(self.skeleton, positions=self.skeleton.positions + shift), rigid(None, shift)
        to_joint = self.to_joint @ rigid(None, -shift)
        return Rig(self.bones.placed(matrix), self.found, matrix @ self.space, skeleton, self.carriers, to_joint)


class Assembly:
    """Joints, added parents first, each with its place in the rig's own pose and its turn into the neutral one."""

    def __init__(self, bones: Bones, found: BoneMap) -> None:
        self.bones, self.found = bones, found
        self.names: list[str] = []
        self.parents: list[int] = []
        self.places: list[np.ndarray] = []
        self.turns: list[np.ndarray] = []
        self.followers: list[Follower] = []
        self.carriers = np.full(len(bones.names), -1)

    def add(self, name: str, parent: str | None, node: int | None, place: np.ndarray, turn: np.ndarray) -> int:
        self.parents.append(-1 if parent is None else self.names.index(parent))
        self.names.append(name)
        self.places.append(place)
        self.turns.append(turn)
        if node is not None:
            self.carriers[node] = len(self.names) - 1
        return len(self.names) - 1

    def add_mapped(self, turns: Mapping[str, np.ndarray]) -> None:
        for name, node in self.found.joints.items():
            if name not in self.names:
                parent = self.found.parent(name) or (self.names[0] if self.names else None)
                self.add(name, parent, node, self.bones.at[node], turns[name])

    def finish(self, space: np.ndarray) -> Rig:
        places, turns = np.array(self.places), np.array(self.turns)
        positions = places.copy()
        for joint, parent in enumerate(self.parents[1:], 1):
            positions[joint] = positions[parent] + turns[parent] @ (places[joint] - places[parent])
        skeleton = build_skeleton(self.names, self.parents, positions, self.followers)
        return Rig(self.bones, self.found, space, skeleton, self._carried(places), rigid(turns) @ rigid(None, -places))

    def _carried(self, places: np.ndarray) -> np.ndarray:
        """A node rides with the one above it. A bone with skin and no joint above it rides with the nearest bone."""
        bones, carriers = self.bones, self.carriers.copy()
        ends = np.arange(len(places))
        starts = np.r_[ends, self.parents[1:]]
        spans = places[np.r_[ends, ends[1:]]] - places[starts]
        for node in sorted(np.flatnonzero(carriers < 0).tolist(), key=lambda node: len(bones.lineage(node))):
            if bones.parents[node] >= 0 and carriers[bones.parents[node]] >= 0:
                carriers[node] = carriers[bones.parents[node]]
            elif bones.bound[node]:
                offsets = bones.at[node] - places[starts]
                along = np.clip((offsets * spans).sum(1) / np.maximum((spans * spans).sum(1), 1e-300), 0, 0.999)
                carriers[node] = starts[np.linalg.norm(offsets - along[:, None] * spans, axis=1).argmin()]
        return carriers


def build_rig(bones: Bones, found: BoneMap, handless: Sequence[str] = ()) -> Rig:
    """The pelvis stands over x = z = 0, and the soles at y = 0. On the `handless` sides, it ends at the wrist."""
    space = upright(bones, found.joints)
    bones = bones.placed(space)
    kept = {name: node for name, node in found.joints.items() if name[0] not in handless or name[2:] not in FINGERS}
    assembly, turns = Assembly(bones, replace(found, joints=kept)), neutral_turns(bones, found)
    assembly.add(ROOT, None, found.joints.get(ROOT), middle(bones, found.joints, "hip"), np.eye(3))
    assembly.add_mapped(turns)
    for side in SIDES:
        _add_twists(assembly, turns, side)
    rig = assembly.finish(space)
    return rig.shifted(-rig.skeleton.positions[0] * [1, 0, 1] - _floor(rig) * Y)


def stature(skeleton: Skeleton) -> float:
    """The height of an adult with these legs and this trunk."""
    shoulder, ankle = (skeleton.positions[skeleton.index[f"l_{part}"], 1] for part in ("shoulder", "ankle"))
    return float(shoulder - ankle) / 0.754


def _floor(rig: Rig) -> float:
    skeleton, skin_vertices = rig.skeleton, rig.bones.skin_vertices
    ankles = [skeleton.index[f"{side}_ankle"] for side in SIDES]
    feet = [joint for joint in range(len(skeleton)) if joint in ankles or skeleton.parents[joint] in ankles]
    soles = skin_vertices.of(np.flatnonzero(np.isin(rig.carriers, feet)))
    if len(soles):
        joints = rig.carriers[soles.owners]
        return float((transform_points(rig.to_joint[joints], soles.points) + skeleton.positions[joints])[:, 1].min())
    above = np.where(np.isin(feet, ankles), 0.045, 0.012) * stature(skeleton)
    return float((skeleton.positions[feet, 1] - above).min())


def _add_twists(assembly: Assembly, turns: Mapping[str, np.ndarray], side: str) -> None:
    """Twist bones lie along a limb. They share out the wrist's pronation, and hold back the shoulder's twist."""
    shoulder, elbow, wrist = (f"{side}_{part}" for part in ("shoulder", "elbow", "wrist"))
    bones, joints = assembly.bones, assembly.found.joints

    def follow(name: str, parent: str, node: int, leader: str, column: int, share: float, wound: float) -> None:
        joint = assembly.add(name, parent, node, bones.at[node], rotation(-Y * share * wound) @ turns[parent])
        assembly.followers.append(Follower(joint, assembly.names.index(leader), column, share))

    for number, (node, along) in enumerate(_along(bones, joints, shoulder, elbow), 1):
        if along < 0.5:
            follow(f"{side}_upper_arm_twist{number}", shoulder, node, shoulder, 2, -0.75 * (1 - along), 0.0)
    shares = [(node, min(1.0, along * 7 / 6)) for node, along in _along(bones, joints, elbow, wrist)]
    if max((share for _, share in shares), default=0.0) < 0.3:
        shares = [(joints[elbow], _FOREARM_SHARE)]
    _, y, _, w = quaternion(turns[elbow] @ turns[wrist].T)  # how far the rig's own pose has the forearm wound
    for number, (node, share) in enumerate(shares, 1):
        follow(f"{side}_forearm_twist{number}", elbow, node, wrist, 0, share, 2 * np.arctan2(y, w))


def _along(bones: Bones, joints: Mapping[str, int], top: str, bottom: str) -> list[tuple[int, float]]:
    """The unmapped bones with skin that lie on the line between two joints, and how far along it each is."""
    start, span = bones.at[joints[top]], bones.at[joints[bottom]] - bones.at[joints[top]]
    offsets = (bones.at - start) / np.linalg.norm(span)
    along, aside = offsets @ span / np.linalg.norm(span), np.linalg.norm(np.cross(offsets, span), axis=1)
    near = (along > -0.05) & (along < 1.02) & (aside < _ON_THE_BONE * np.linalg.norm(span))
    found = []
    for node in np.flatnonzero(near & bones.usable & (bones.mass > 0)).tolist():
        above = [other for other in bones.lineage(node) if other in joints.values()]
        if node not in joints.values() and (above[-1] == joints[top] if above else 0.1 < along[node] < 0.95):
            found.append((node, float(np.clip(along[node], 0, 1))))
    return sorted(found, key=lambda entry: entry[1])
