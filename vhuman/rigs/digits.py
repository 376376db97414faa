"""Finding a hand's fingers, and the three bones of each that bend."""

from __future__ import annotations

import numpy as np

from ..body.hanim import DIGITS
from ..geometry.transforms import unit
from .bones import Bones
from .names import digit_of, is_end

Chains = dict[str, list[int]]  # each digit's bones, outward

_KNUCKLE, _THUMB_BASE = 0.56, 0.3  # from the wrist, as shares of the way to the digit's last joint
_IN_THE_PALM = (
    0.4  # of the next joint's distance from the wrist: nearer than this, even a short chain starts in the palm
)


def find_digits(bones: Bones, wrist: int, among: list[int], forward: np.ndarray) -> Chains:
    """By name `among` those bones, or else from the chains under the wrist. `forward` helps where there is no thumb."""
    chains = _by_name(bones, wrist, among)
    if len(chains) < 2 or not _in_order(bones, chains):
        chains = _by_shape(bones, wrist, forward)
    return {digit: _bending(bones, wrist, digit, chain) for digit, chain in chains.items()}


def _by_name(bones: Bones, wrist: int, among: list[int]) -> Chains:
    chains: Chains = {}
    skinned = bones.mass[among].any()
    for digit in DIGITS:
        own = [node for node in among if digit_of(bones.names[node]) == digit]
        own.sort(key=lambda node: (len(bones.lineage(node)), bones.distance(wrist, node)))
        if own and (bones.mass[own].any() or not skinned):
            chains[digit] = _without_tips(bones, own)
    return chains


def _in_order(bones: Bones, chains: Chains) -> bool:
    """Is the thumb on the index finger's side?"""
    fingers = [chains[digit][0] for digit in DIGITS[1:] if digit in chains]
    if "thumb" not in chains or len(fingers) < 2:
        return True
    thumb = bones.at[chains["thumb"]].mean(0) - bones.at[fingers].mean(0)
    return bool(thumb @ (bones.at[fingers[0]] - bones.at[fingers[-1]]) > -0.5 * bones.distance(*fingers[:2]) ** 2)


def _by_shape(bones: Bones, wrist: int, forward: np.ndarray) -> Chains:
    chains = [_without_tips(bones, chain) for child in bones.children[wrist] for chain in _branches(bones, child)]
    if bones.mass.any():
        chains = [chain for chain in chains if bones.mass[chain].any()]
    if any(len(chain) >= 3 for chain in chains):
        chains = [chain for chain in chains if len(chain) > 1]  # sockets for props, and correctives
    chains = sorted(chains, key=len)[-5:]
    if not chains:
        return {}

    def base(chain: list[int]) -> int:
        return chain[-3:][0]

    chains.sort(key=lambda chain: bones.distance(wrist, base(chain)))
    reaches = [bones.distance(wrist, base(chain)) for chain in chains]
    found = {}
    if len(chains) == 5 or (len(chains) > 1 and reaches[0] < 0.9 * np.median(reaches[1:])):
        found["thumb"] = chains.pop(0)
        centre = np.mean([bones.at[base(chain)] for chain in chains], axis=0)
        distal, aside = unit(centre - bones.at[wrist]), bones.at[found["thumb"]].mean(0) - centre
        forward = aside - distal * (aside @ distal)
    knuckles = bones.at[[base(chain) for chain in chains]]
    row = np.linalg.svd(knuckles - knuckles.mean(0))[2][0]
    chains.sort(key=lambda chain: -np.sign(row @ forward) * (bones.at[base(chain)] @ row))
    return found | dict(zip(DIGITS[1:], chains, strict=False))


def _branches(bones: Bones, node: int) -> list[list[int]]:
    """The chains from this node on. A bone that several fingers share belongs to the palm."""
    onward = [chain for child in bones.children[node] for chain in _branches(bones, child)]
    long = [chain for chain in onward if len(chain) > 1]
    return long if len(long) > 1 else [[node, *max(onward, key=len, default=[])]]


def _without_tips(bones: Bones, chain: list[int]) -> list[int]:
    """A tip marks the end of the finger: there is little or no skin beyond it."""
    while len(chain) > 1:
        last, before = chain[-1], chain[-2]
        if bones.mass[chain].any():
            skin_vertices, bone = bones.skin_vertices.of([last]), bones.at[last] - bones.at[before]
            beyond = ((skin_vertices.points - bones.at[last]) @ bone).max(initial=0) / max(bone @ bone, 1e-300)
            tip = bones.mass[last] == 0 or (len(chain) > 3 and (beyond < 0.4 or is_end(bones.names[last])))
        else:
            tip = is_end(bones.names[last]) or (len(chain) > 3 and not bones.children[last])
        if not tip:
            break
        chain = chain[:-1]
    return chain


def _bending(bones: Bones, wrist: int, digit: str, chain: list[int]) -> list[int]:
    """Leave out the bones in the palm. The thumb's metacarpal moves, so it stays."""
    reaches = np.array([bones.distance(wrist, node) for node in chain])
    if len(chain) > 3 and bones.mass[chain].any():
        start = len(chain) - 3  # the skin has shown that the last is no tip
    elif len(chain) > 3:
        start = int(np.abs(reaches[:-2] / reaches[-1] - (_THUMB_BASE if digit == "thumb" else _KNUCKLE)).argmin())
    else:
        start = 0 if digit == "thumb" else int(np.r_[reaches[:-1] >= _IN_THE_PALM * reaches[1:], True].argmax())
    return chain[start : start + 3]
