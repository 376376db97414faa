"""What is worked out from a figure once, and shared by every character that has it."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ..body.bulk import Bulk, fit_bulk
from ..body.figure import Figure
from ..body.hand import Hand
from ..body.hand_fitting import fit_hand
from ..body.hanim import SIDES, kind
from ..body.legs import Legs, fit_legs
from ..body.postures import relaxed
from ..geometry.solids import pack
from ..geometry.transforms import moved
from ..motor.corridor import room_of
from ..motor.limb import Limb, build_limb

_FARTHER_OUT = np.radians(np.arange(0, 41, 1.0))
_IN_THE_LAP = np.radians([6, 52, 55])  # the shoulder's flexion, the elbow's, and the pronation


class Anatomy:
    def __init__(self, figure: Figure) -> None:
        self.figure = figure

    @cached_property
    def bulk(self) -> Bulk:
        return fit_bulk(self.figure)

    @cached_property
    def legs(self) -> Legs:
        return fit_legs(self.figure)

    @cached_property
    def whole_bulk(self) -> Bulk:
        """With the shins and feet, which come last."""
        parts = (self.bulk, self.legs.bulk)
        return Bulk(np.concatenate([part.joints for part in parts]), np.vstack([part.spheres for part in parts]))

    @cached_property
    def on_legs(self) -> np.ndarray:
        """Which spheres of `whole_bulk` the legs carry."""
        names = self.figure.skeleton.names
        return np.array([kind(names[joint]) in ("hip", "knee", "ankle") for joint in self.whole_bulk.joints])

    @cached_property
    def seated(self) -> np.ndarray:
        """The relaxed pose with the elbows as bent as it takes for the hands to clear the thighs of a sitter."""
        skeleton, pose, bulk = self.figure.skeleton, self.rest.copy(), self.bulk
        for side, hand in self.hands.items():
            shoulder, elbow, wrist, hip = (skeleton.index[f"{side}_{p}"] for p in ("shoulder", "elbow", "wrist", "hip"))
            pose[[shoulder, elbow, wrist], 0], thigh = _IN_THE_LAP, bulk.spheres[bulk.joints == hip]
            trial = pose.copy()
            trial[hip, 0] = np.radians(85)
            for more in _FARTHER_OUT:
                trial[elbow, 0] = _IN_THE_LAP[1] + more
                frames = skeleton.frames(trial)
                legs = moved(frames[hip], thigh[:, :3] - skeleton.positions[hip])
                apart = np.linalg.norm(hand.sphere_centres(hand.posture(pose), frames[wrist])[:, None] - legs, axis=2)
                if (apart - hand.arrays.spheres[:, 3:] - thigh[:, 3]).min(initial=1) > 0:
                    break
            pose[elbow] = trial[elbow]
        return pose

    @cached_property
    def hands(self) -> dict[str, Hand]:
        return {side: fit_hand(self.figure, side) for side in SIDES}

    @cached_property
    def limbs(self) -> dict[str, Limb]:
        return {side: build_limb(self.figure.skeleton, self.bulk, side) for side in SIDES}

    @cached_property
    def beside_limbs(self) -> np.ndarray:
        """The joints that are of neither limb and neither hand."""
        arms = [np.r_[self.hands[side].rows, self.limbs[side].chain.joints] for side in SIDES]
        return np.setdiff1d(np.arange(len(self.figure.skeleton)), np.concatenate(arms))

    @cached_property
    def rest(self) -> np.ndarray:
        """The relaxed pose, with the arms as far out as it takes for the hands to clear these hips."""
        skeleton = self.figure.skeleton
        pose = relaxed(skeleton)
        for side, limb in self.limbs.items():
            hand, shoulder = self.hands[side], skeleton.index[f"{side}_shoulder"]
            abduction = (limb.chain.joints == shoulder) & (limb.chain.columns == 1)
            angles = limb.chain.read(pose) + _FARTHER_OUT[:, None] * abduction
            spheres = np.column_stack([hand.sphere_centres(hand.posture(pose)), hand.arrays.spheres[:, 3]])
            room = room_of(limb, np.eye(4), angles, np.tile(spheres, (len(angles), 1, 1)), pack([]))[..., 1]
            clear = room[:, len(limb.spheres) :].min(1) > 0.02 * hand.length
            pose[shoulder, 1] += _FARTHER_OUT[clear.argmax()]
        return pose
