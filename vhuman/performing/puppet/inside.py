"""Showing the hand that works a puppet, bare or in a puppet that is cut open."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...body.figure import Figure
from ...geometry.transforms import X, Y, Z, across, inverse, rigid, rotation, transform_points, unit
from ..bare_hands import bare_hand, hand_pose
from ..troupe import PosedFigure
from .joints import ARMS, HEAD, LEGS, arm_angles

_SIZE = 0.76 / 0.3  # of the built-in hand, for each metre of the puppet's height
_LEAN = 0.27  # radians toward the little finger, which brings the wrist under the index finger's tip
_SLEEVE = 0.17  # of the puppet's height: how far down an arm a finger points
_CURL = 0.25  # radians, at each further joint of a finger in a sleeve
_NOD = np.array([0.1, 0.4, 0.5])  # how the index finger's three joints share a nod
_ROOTS = np.array([1, 7, 10, 13])  # the first joints of the thumb and of the three last fingers


def cut_open(figure: Figure) -> Figure:
    """Without the front of its trunk, down to the hips. Head, arms and legs stay whole."""
    skeleton, skins = figure.skeleton, []
    ends = {skeleton.index[name] for name in (HEAD, *ARMS, *LEGS) if name in skeleton.index}
    whole = np.array([not ends.isdisjoint(skeleton.lineage(joint)) for joint in range(len(skeleton))])
    middle, bottom = skeleton.positions[skeleton.index[HEAD], 2], 0.7 * skeleton.positions[0, 1]
    for skin, posed in zip(figure.skins, figure.posed(skeleton.frames(skeleton.neutral())), strict=True):
        tops, kept = posed.vertices[posed.faces].max(1), (skin.weights * whole[skin.joints]).sum(1) > 0.97
        faces = posed.faces[kept[posed.faces].any(1) | (tops[:, 2] < middle) | (tops[:, 1] < bottom)]
        if len(faces):
            material = replace(skin.surface.material, double_sided=True)
            skins.append(replace(skin, surface=replace(skin.surface, faces=faces, material=material)))
    return Figure(skeleton, tuple(skins), figure.bind)


class InnerHand:
    """Upright, with its palm forward and the end of its index finger in the neck."""

    def __init__(self, puppet: Figure, height: float, side: str) -> None:
        self._side, self._scale, self._left = side, _SIZE * height, 1 if side == "r" else -1
        self._bare, self._skeleton = bare_hand(side).scaled(self._scale), puppet.skeleton
        self._upright = np.zeros((15, 3))
        self._upright[3, 0] = _LEAN
        hand, palm = self._bare.skeleton, self._left * X
        turn = rotation(self._left * _LEAN * Z) @ np.column_stack([self._left * Z, -Y, palm])
        finger = hand.frames(self._pose(self._upright))[hand.index[f"{side}_index3"], :3, 3]
        neck = self._skeleton.positions[self._skeleton.index[HEAD]] - self._skeleton.positions[0]
        self._mount = rigid(turn, neck - turn @ finger)

        # A digit in a sleeve is aimed as an arm is, so its first joint gets an arm's axes.
        axes, ups = hand.axes.copy(), -unit(hand.offsets[_ROOTS + 1])
        for root, up in zip(_ROOTS, ups, strict=True):
            ahead = across(palm, up)
            axes[root] = np.cross(up, ahead), up, ahead
        self._aimed = replace(self._bare, skeleton=replace(hand, axes=axes))
        thumb, fingers = (self._skeleton.index[name] for name in ARMS[:: self._left])
        self._arms, self._reach = [thumb, fingers, fingers, fingers], _SLEEVE * height

    def bare(self, name: str, posture: np.ndarray, pose: np.ndarray, placement: np.ndarray) -> PosedFigure:
        """In that posture, where it would be in a puppet of that pose and place."""
        return PosedFigure(
            name, self._bare, self._pose(posture), self._skeleton.frames(pose, placement)[0] @ self._mount
        )

    def inside(self, name: str, pose: np.ndarray, placement: np.ndarray) -> PosedFigure:
        """As it would hold a puppet of that pose and place: the thumb in one sleeve, three fingers in the other."""
        frames, hand, posture = self._skeleton.frames(pose, placement), self._aimed.skeleton, self._upright.copy()
        wrist = frames[0] @ self._mount
        _, nod, tilt = pose[self._skeleton.index[HEAD]]
        posture[[3, 4, 5], [1, 0, 0]] = nod * _NOD
        posture[4, 1] = -0.5 * self._left * tilt
        posture[7::3, 0] = posture[8::3, 0] = _CURL
        goals = transform_points(inverse(wrist), transform_points(frames[self._arms], -self._reach * Y))
        for root, goal in zip(_ROOTS, goals, strict=True):
            way = hand.axes[root] @ (goal - hand.positions[root] + hand.positions[0])
            posture[root - 1] = arm_angles(*unit([way[0], way[1], max(way[2], 0.0)]))
        return PosedFigure(name, self._aimed, self._pose(posture), wrist)

    def _pose(self, posture: np.ndarray) -> np.ndarray:
        pose = hand_pose(self._side, posture)
        pose[-1] *= self._scale
        return pose
