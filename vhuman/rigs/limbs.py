"""Finding arms and legs from a skeleton's shape alone, and telling whether four limbs make a humanoid."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations, pairwise, permutations

import numpy as np

from ..body.hanim import SIDES
from ..geometry.transforms import across, unit
from .bones import Bones
from .names import Ambiguous
from .rotations import angle

ARM, LEG = ("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle")
LIMBS = [f"{side}_{part}" for limb in (ARM, LEG) for side in SIDES for part in limb]

# As shares of a limb's two long bones: the way from the trunk to its first joint, and from its last to the skin's end.
_TYPICAL: dict[tuple[str, ...], tuple[float, float]] = {ARM: (0.38, 0.36), LEG: (0.14, 0.24)}
_MOST_PAIRS, _LONGEST_PATH = 6, 12
_CLOSE = 0.45  # readings that differ by less than this are both possible
_WORST = 2.5  # the most that a pair of limbs may cost


@dataclass(frozen=True)
class _Pair:
    junction: int
    limbs: tuple[tuple[int, ...], ...]  # three joints on one side, and three on the other
    cost: float


def middle(bones: Bones, joints: Mapping[str, int], part: str) -> np.ndarray:
    return np.asarray((bones.at[joints[f"l_{part}"]] + bones.at[joints[f"r_{part}"]]) / 2)


def flaw(bones: Bones, joints: Mapping[str, int], upright: bool = True) -> str | None:
    """Why these twelve joints are not a humanoid's limbs, if they are not."""
    trunk = middle(bones, joints, "shoulder") - middle(bones, joints, "hip")
    size = float(np.linalg.norm(trunk))
    pairs = [(f"{s}_{limb[k]}", f"{s}_{limb[k + 1]}") for limb in (ARM, LEG) for s in SIDES for k in (0, 1)]
    for first, second in [*pairs, ("l_hip", "r_hip"), ("l_shoulder", "r_shoulder"), ("l_hip", "l_shoulder")]:
        if not bones.distance(joints[first], joints[second]) > 0.03 * size > 0:
            return f"{first} and {second} are in the same place"
        if (first, second) in pairs and joints[second] in bones.lineage(joints[first]):
            return f"{first} hangs from {second}"
    if upright and angle(trunk, middle(bones, joints, "hip") - middle(bones, joints, "ankle")) > 50:
        return "the legs stand across the spine, as an animal's do"
    return None


def facing(bones: Bones, joints: Mapping[str, int]) -> float:
    """Positive if the feet point forward with the sides as given, negative if backward, and 0 if they do not tell."""
    up = unit(middle(bones, joints, "shoulder") - middle(bones, joints, "ankle"))
    forward = np.cross(across(bones.at[joints["l_hip"]] - bones.at[joints["r_hip"]], up), up)
    total = 0.0
    for side in SIDES:
        ankle = joints[f"{side}_ankle"]
        skin_vertices = bones.skin_vertices.of(bones.below(ankle))
        foot = skin_vertices.centre if len(skin_vertices) else bones.at[bones.below(ankle)].mean(0)
        total += (foot - bones.at[ankle]) @ forward / bones.distance(ankle, joints[f"{side}_knee"])
    return total if abs(total) > 0.04 else 0.0


def swapped(joints: Mapping[str, int]) -> dict[str, int]:
    return {{"l_": "r_", "r_": "l_"}.get(name[:2], name[:2]) + name[2:]: node for name, node in joints.items()}


def limbs_by_shape(bones: Bones) -> dict[str, int]:
    """Arms and legs are long pairs of like chains. The legs branch off nearer the root, and the feet point ahead."""
    paths = _longest_paths(bones)
    twins = [
        (paths[a][0], junction, paths[a][1], paths[b][1])
        for junction, children in enumerate(bones.children)
        for a, b in combinations([child for child in children if len(paths[child][1]) >= 3], 2)
        if abs(paths[a][0] - paths[b][0]) < 0.12 * paths[a][0]
    ]
    twins.sort(key=lambda twin: -twin[0] * (1e-9 + min(bones.mass[path].sum() for path in twin[2:])))
    pairs = [{limb: _read_pair(bones, limb, *twin[1:]) for limb in (ARM, LEG)} for twin in twins[:_MOST_PAIRS]]

    readings = []
    for upper, lower in permutations(pairs, 2):
        arms, legs = upper[ARM], lower[LEG]
        limb_nodes = {node for limb in legs.limbs for node in limb}
        nested = limb_nodes & set(bones.lineage(arms.junction))
        if nested or arms.junction == legs.junction or max(arms.cost, legs.cost) > _WORST:
            continue
        if len(bones.lineage(legs.junction)) > len(bones.lineage(arms.junction)):
            continue
        sideways = [bones.at[pair.limbs[0][0]] - bones.at[pair.limbs[1][0]] for pair in (arms, legs)]
        first, second = legs.limbs[:: 1 if sideways[0] @ sideways[1] > 0 else -1]
        joints = dict(zip(LIMBS, [*arms.limbs[0], *arms.limbs[1], *first, *second], strict=True))
        arm, leg = (bones.distance(joints[f"l_{limb[0]}"], joints[f"l_{limb[1]}"]) for limb in (ARM, LEG))
        if flaw(bones, joints) is None and 0.3 < arm / leg < 2.5:
            readings.append((arms.cost + legs.cost, joints))
    if not readings:
        return {}
    (cost, best), *others = sorted(readings, key=lambda reading: reading[0])
    if others and others[0][0] < cost + _CLOSE:
        joint = next(joint for joint in LIMBS if best[joint] != others[0][1][joint])
        rivals = " and ".join(repr(bones.label(found[joint])) for found in (best, others[0][1]))
        raise Ambiguous(f"it has more than four limbs, and {rivals} could each be a {joint[2:]}")
    if not (ahead := facing(bones, best)):
        raise Ambiguous("neither its names nor its feet tell left from right")
    return best if ahead > 0 else swapped(best)


def _longest_paths(bones: Bones) -> dict[int, tuple[float, list[int]]]:
    """For each node, the longest way from its parent down through it. Branches that move no skin give way."""
    paths: dict[int, tuple[float, list[int]]] = {}
    for root in np.flatnonzero(bones.parents < 0):
        for node in bones.below(int(root))[::-1]:
            onward = [paths[child] for child in bones.children[node]]
            length, path = max(onward, key=lambda way: (bones.mass[way[1]].any(), way[0]), default=(0.0, []))
            paths[node] = length + (0.0 if node == root else bones.distance(node, bones.parents[node])), [node, *path]
    return paths


def _read_pair(bones: Bones, limb: tuple[str, ...], junction: int, *paths: list[int]) -> _Pair:
    best = []
    for path in paths:
        choices = list(combinations(range(min(len(path), _LONGEST_PATH)), 3))
        tails = {k: _tail(bones, path[k]) for k in {choice[2] for choice in choices}}
        cost, choice = min((round(_cost(bones, limb, junction, path, c, tails[c[2]]), 6), c) for c in choices)
        best.append((cost, tuple(path[k] for k in choice)))
    return _Pair(junction, tuple(nodes for _, nodes in best), max(cost for cost, _ in best))


def _tail(bones: Bones, node: int) -> tuple[float, int]:
    """How far a hand or a foot at this node would reach, and how many digits would part there."""
    skin_vertices = bones.skin_vertices.of(bones.below(node))
    points = skin_vertices.points if len(skin_vertices) else bones.at[bones.below(node)]
    digits = sum(bool(bones.children[child]) for child in bones.children[node])
    return float(np.linalg.norm(points - bones.at[node], axis=1).max()), digits


def _cost(
    bones: Bones,
    limb: tuple[str, ...],
    junction: int,
    path: list[int],
    choice: tuple[int, ...],
    tail: tuple[float, int],
) -> float:
    first, second, third = (path[k] for k in choice)
    upper, lower = bones.distance(first, second), bones.distance(second, third)
    if min(upper, lower) < 1e-9:
        return np.inf
    total, (before, after) = upper + lower, _TYPICAL[limb]
    cost = 3 * np.log(upper / lower / 1.1) ** 2
    cost += 6 * (bones.distance(junction, first) / total - before) ** 2 + 2 * (tail[0] / total - after) ** 2
    for start, end in pairwise(choice):  # what lies between two joints must be a twist bone
        line = unit(bones.at[path[end]] - bones.at[path[start]])
        for skipped in path[start + 1 : end]:
            cost += 0.02 + 8 * np.linalg.norm(np.cross(bones.at[skipped] - bones.at[path[start]], line)) / total
    return float(cost + (0.5 if limb == ARM and tail[1] < 2 else 0.0))
