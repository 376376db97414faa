"""The hands of a BVH clip, of a whole body or of a hand alone."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from vhuman.body.hanim import DIGITS, SIDES
from vhuman.formats.asset import Asset
from vhuman.formats.reading import read_asset
from vhuman.rigs.names import digit_of, is_end, side_of
from vhuman.support.errors import InputError

from ..devices.landmarks import model_hand, solve_hand
from .demonstration import HAND_LENGTH, Demonstration, HandState, Moment, Setting

_UNITS = np.array([1, 0.01, 0.001, 0.0254, 0.1])  # BVH does not state its own
_LENGTHS = (0.14, 0.24)  # of a hand, in a unit that is likely to be the right one
_CHUNK = 256  # frames


def read_bvh(path: Path, side: str) -> Demonstration:
    """`side` is for a hand whose joints' names do not tell."""
    asset = read_asset(path)
    named = {side_of(name) for name in asset.names if digit_of(name)} - {""}
    chains = {s: found for s in (SIDES if named else (side,)) if (found := _chains(asset, s if named else ""))}
    if not chains:
        fix = "Export it with five digits of three joints each, named as in RightHandIndex1."
        raise InputError(f"has no hand with fingers. {fix}", path)
    times, first = asset.key_times(), next(iter(chains))
    solved = solve_hand(model_hand(first), _landmarks(_world(asset, times[:1]), *chains[first])[0])
    if solved is None:
        raise InputError("has a hand whose bones have no length. Export it again, with their offsets.", path)
    length = solved.scale * model_hand(first).length
    metres = next((u for u in _UNITS if _LENGTHS[0] < u * length < _LENGTHS[1]), HAND_LENGTH / length)

    def moments() -> Iterator[Moment]:
        for start in range(0, len(times), _CHUNK):
            world = _world(asset, times[start : start + _CHUNK])
            points = {s: metres * _landmarks(world, *found) for s, found in chains.items()}
            for k, time in enumerate(times[start : start + _CHUNK].tolist()):
                hands = {s: solve_hand(model_hand(s), own[k]) for s, own in points.items()}
                yield Moment(time, {s: HandState(hand.posture, hand.wrist) for s, hand in hands.items() if hand})

    return Demonstration(Setting(hand_length=float(metres * length), source=path.name), moments)


def _world(asset: Asset, times: np.ndarray) -> np.ndarray:
    return asset.world_matrices(asset.sample(0, times))


def _chains(asset: Asset, side: str) -> tuple[int, list[int], np.ndarray] | None:
    """The wrist; the last three joints of each digit; and each tip in its last joint's frame."""
    joints, tips, lines, rest = [], [], [], asset.local_matrices()[:, :3, 3]
    for digit in DIGITS:
        own = [n for n in asset.order if digit_of(asset.names[n]) == digit and side_of(asset.names[n]) == side]
        bones = [node for node in own if not is_end(asset.names[node])]
        if len(bones) < 3:
            return None
        if len(bones) > (3 if digit == "thumb" else 4) or (len(bones) == 4 and _ends_in_tip(rest, bones)):
            bones.pop()
        joints += bones[-3:]
        beyond = [node for node in own if asset.parents[node] == bones[-1] and rest[node].any()]
        tips.append(rest[beyond[0]] if beyond else 0.85 * rest[bones[-1]])
        line = [bones[0]]
        while line[-1] >= 0:
            line.append(int(asset.parents[line[-1]]))
        lines.append(line)
    wrist = next(node for node in lines[0] if all(node in line for line in lines))
    return (wrist, joints, np.array(tips)) if wrist >= 0 else None


def _ends_in_tip(rest: np.ndarray, bones: list[int]) -> bool:
    """Of four joints in a finger, the last is a tip, unless the first is in the palm and has the longest bone."""
    return bool(np.linalg.norm(rest[bones[0]]) > np.linalg.norm(rest[bones[1]]))


def _landmarks(world: np.ndarray, wrist: int, joints: list[int], tips: np.ndarray) -> np.ndarray:
    """(F, 21, 3)"""
    frames = world[:, joints].reshape(-1, 5, 3, 4, 4)
    ends = np.einsum("fdij,dj->fdi", frames[:, :, 2, :3, :3], tips) + frames[:, :, 2, :3, 3]
    digits = np.concatenate([frames[..., :3, 3], ends[:, :, None]], 2).reshape(-1, 20, 3)
    return np.concatenate([world[:, wrist, None, :3, 3], digits], 1)
