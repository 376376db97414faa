"""Turning a hand into the neutral pose: flat, with straight digits whose pads face where H-Anim's axes expect them."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..body.hanim import DIGITS, hand_directions, thumb_directions
from ..body.human.proportions import digit_axes
from ..geometry.transforms import across, rotation, unit
from .bones import Bones, SkinVertices
from .rotations import aligning, angle, angle_about, ramp, rotation_part, swing


def hand_turns(bones: Bones, joints: Mapping[str, int], side: str, forearm: np.ndarray) -> dict[str, np.ndarray]:
    """The turns of the wrist and of the digits. A hand with no fingers goes with the forearm."""
    neutral = hand_directions(side, {})
    chains = {d: [joints[name] for k in (1, 2, 3) if (name := f"{side}_{d}{k}") in joints] for d in DIGITS}
    chains = {digit: chain for digit, chain in chains.items() if chain}
    palm = _palm(bones, joints, side, chains)
    wrist = forearm if palm is None else aligning(palm[0], palm[1], neutral[0], neutral[1])
    turns = {f"{side}_wrist": wrist}
    for digit, chain in chains.items():
        ways = _segments(bones, chain, joints[f"{side}_wrist"]) @ wrist.T
        if digit == "thumb":
            along, pad = thumb_directions(neutral)
            turn = _thumb(ways, neutral, bones.skin_vertices.of(chain[-1:]), wrist)
            for node, way in zip(chain, ways, strict=True):
                if node in bones.hinges:
                    hinge = swing(way, ways[0]) @ wrist @ rotation_part(bones.world[node]) @ bones.hinges[node]
                    turn = _rolled_to_hinge(turn, hinge, along, pad)
        else:
            along, _, pad = digit_axes(digit) @ neutral  # fanned as the hand is that the grasps were written for
            turn = _finger(ways, along, pad)
        for segment, way in enumerate(ways, 1):
            turn = swing(turn @ way, along) @ turn
            turns[f"{side}_{digit}{segment}"] = turn @ wrist
    return turns


def _palm(bones: Bones, joints: Mapping[str, int], side: str, chains: dict[str, list[int]]) -> np.ndarray | None:
    """Rows: toward the fingers, and toward the thumb's side."""
    fingers, wrist = [chain for digit, chain in chains.items() if digit != "thumb"], joints[f"{side}_wrist"]
    if len(fingers) > 1:
        return hand_directions(side, {name: bones.at[node] for name, node in joints.items()})[:2]
    if not fingers or "thumb" not in chains:
        return None
    # A mitten has no row of knuckles, but it is wider than it is thick.
    distal = unit(bones.at[fingers[0][0]] - bones.at[wrist])
    # A thumb that has moved has left the plane of the palm, all but its base.
    thumb = chains["thumb"][:1] if bones.is_from_motion else bones.below(chains["thumb"][0])
    aside = bones.at[thumb].mean(0) - bones.at[wrist]
    if np.linalg.norm(np.cross(aside, distal)) < 1e-4 * bones.distance(wrist, joints[f"{side}_elbow"]):
        return None
    radial = across(aside, distal)
    widest, flatness = _cross_section(bones.skin_vertices.of([wrist, *fingers[0]]), distal)
    return np.array([distal, widest * np.sign(widest @ radial) if flatness > 1.2 else radial])


def _segments(bones: Bones, chain: list[int], wrist: int) -> np.ndarray:
    """The way that each bone of a digit points. For the last, a tip, its own axes or its skin must show it."""
    ways = unit(np.diff(bones.at[[wrist, *chain]], axis=0))
    last, skin_vertices = chain[-1], bones.skin_vertices.of(bones.below(chain[-1]))
    skin = unit(skin_vertices.centre - bones.at[last]) if len(skin_vertices) else None
    hints = [unit(bones.at[tip] - bones.at[last]) for tip in bones.children[last][:1]]
    if len(chain) == 3:
        frames = rotation_part(bones.world[chain])
        first, second = ways[1] @ frames[0], ways[2] @ frames[1]
        if angle(first, second) < 1:
            hints.append(frames[2] @ second)  # the rig's bones all point along one of their own axes
    hints = [hint for hint in hints if hint.any() and (skin is None or angle(hint, skin) < 25)]
    if not hints and skin is not None:
        hints = [_axis(skin_vertices, bones.at[last], skin)]
    return np.vstack([ways[1:], hints[0] if hints and angle(hints[0], ways[-1]) < 100 else ways[-1]])


def _axis(skin_vertices: SkinVertices, joint: np.ndarray, rough: np.ndarray) -> np.ndarray:
    """Toward the middle of the outer half of a segment's skin, which its weights and its joint's offset sway least."""
    reach = (skin_vertices.points - joint) @ rough
    outer = reach >= min(reach.max() / 2, reach.max())
    return unit(np.average(skin_vertices.points[outer], 0, skin_vertices.shares[outer]) - joint)


def _cross_section(skin_vertices: SkinVertices, axis: np.ndarray) -> tuple[np.ndarray, float]:
    """The way in which a piece of skin is widest across an axis, and its width over its thickness."""
    if len(skin_vertices) < 8:
        return axis, 1.0
    offsets = skin_vertices.points - skin_vertices.centre
    offsets -= np.outer(offsets @ axis, axis)
    spreads, ways = np.linalg.eigh(offsets.T @ (offsets * skin_vertices.shares[:, None]))
    return ways[:, 2], float(np.sqrt(spreads[2] / max(spreads[1], 1e-300)))


def _finger(ways: np.ndarray, along: np.ndarray, pad: np.ndarray) -> np.ndarray:
    """Undo the knuckle's spread and flexion. The hinge lies across the palm unless a clear curl shows otherwise."""
    hinge = np.cross(along, pad)
    if angle(ways[0], pad) > 30:
        hinge = np.cross(ways[0], pad) * (1 if ways[0] @ along > 0 else -1)
    turn = aligning(ways[0], hinge, along, np.cross(along, pad))
    if len(ways) < 3:
        return turn
    roll = float(angle_about(along, turn @ ways[1], pad))
    trust = ramp(angle(ways[0], ways[1]), 15, 30) * (1 - ramp(abs(np.degrees(roll)), 25, 40))
    return np.asarray(rotation(along * roll * trust) @ turn)


def _thumb(ways: np.ndarray, hand: np.ndarray, tip: SkinVertices, wrist: np.ndarray) -> np.ndarray:
    """A thumb's pad turns as it swings round the hand. Its flat tip, and more so a clear bend, correct that guess.

    One that lies along the fingers, as in many trackers' skeletons, is on no side of the hand, and has not swung.
    """
    distal, radial, _ = hand
    along, pad = thumb_directions(hand)
    opposed = rotation(-distal * angle_about(distal, radial, ways[0]) * ramp(angle(ways[0], distal), 10, 20))
    turn = swing(opposed @ ways[0], along) @ opposed

    widest, flatness = _cross_section(tip, ways[-1] @ wrist)
    across_pad = turn @ swing(ways[-1], ways[0]) @ wrist @ widest
    roll = (float(angle_about(along, across_pad, np.cross(along, pad))) + np.pi / 2) % np.pi - np.pi / 2
    roll *= float(ramp(flatness, 1.1, 1.3) * (1 - ramp(abs(np.degrees(roll)), 50, 70)))
    if len(ways) > 1:
        bent = float(angle_about(along, turn @ ways[-1], pad))
        trust = ramp(angle(ways[0], ways[-1]), 12, 25) * (1 - ramp(abs(np.degrees(bent)), 50, 70))
        roll += float(trust) * (bent - roll)
    return np.asarray(rotation(along * roll) @ turn)


def _rolled_to_hinge(turn: np.ndarray, hinge: np.ndarray, along: np.ndarray, pad: np.ndarray) -> np.ndarray:
    """Roll a thumb so that it bends toward its pad about that hinge, unless the motion only ever bent it backward."""
    roll = angle_about(along, turn @ hinge, np.cross(along, pad))
    return np.asarray(rotation(along * roll) @ turn if abs(roll) < np.radians(120) else turn)
