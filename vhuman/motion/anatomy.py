"""What is worked out from a figure once, and shared by every character that has it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np

from ..animation.limb import Limb, build_limb
from ..animation.locomotion.footing import Footing
from ..animation.locomotion.stance import Stance
from ..animation.motion_model import STOOP
from ..body.bulk import Bulk, bulk_of
from ..body.colliders import HANDS, LEGS, Part, fit_collider, parts_of_joints
from ..body.figure import Figure
from ..body.hand import Hand
from ..body.hand_model import fit_hand
from ..body.hanim import SIDES, kind
from ..body.legs import Legs, fit_legs
from ..body.postures import relaxed
from ..body.proxy_spheres import ProxySpheres, fit_proxy_spheres
from ..collision.swept_gaps import Sought, gaps_over_time
from ..geometry.sphere_tree import SphereTree, scaled_tree
from ..geometry.transforms import transform_points
from ..support.bundles import Bundle

_FARTHER_OUT = np.radians(np.arange(0, 51, 1.0))
_OFF_THE_THIGH = 0.05  # hand lengths
_IN_THE_LAP = np.radians([6, 52, 55])  # the shoulder's flexion, the elbow's, and the pronation


class Anatomy:
    def __init__(self, figure: Figure, twin: Anatomy | None = None, scale: float = 1.0) -> None:
        """A `twin` has the same shape, but for that scale. It lends its hands, its collider and its grasp sets."""
        self.figure, self._twin, self._scale = figure, twin, scale
        self._seated: dict[tuple[float, ...], np.ndarray] = {}
        self._bent_limbs: dict[tuple[str, bool, bytes], Limb] = {}

    def scaled(self, factor: float) -> Anatomy:
        return self if factor == 1 else Anatomy(self.figure.scaled(factor), self, factor)

    @property
    def standard(self) -> Anatomy:
        """The one whose grasp sets it shares."""
        return self if self._twin is None else self._twin.standard

    @cached_property
    def bulk(self) -> Bulk:
        return self._twin.bulk if self._twin and self._scale == 1 else bulk_of(self.figure)

    @cached_property
    def proxy_spheres(self) -> ProxySpheres:
        return fit_proxy_spheres(self.figure, self.bulk.reach)

    @cached_property
    def collider(self) -> Bundle[SphereTree]:
        if (twin := self._twin) is None:
            return Bundle(fit_collider(self.figure, self.bulk.is_stout))
        return twin.collider if self._scale == 1 else Bundle(scaled_tree(twin.collider.arrays, self._scale))

    @cached_property
    def parts(self) -> np.ndarray:
        """The collider's part that each joint moves."""
        return parts_of_joints(self.figure.skeleton)

    @cached_property
    def trunk_line(self) -> np.ndarray:
        """The joints from the root to the last one that both arms share."""
        limb = self.limbs["r"]
        return self.figure.skeleton.lineages(limb.chain.joints[limb.trunk][-1:])

    @cached_property
    def legs(self) -> Legs:
        return fit_legs(self.figure)

    @cached_property
    def all_proxy_spheres(self) -> ProxySpheres:
        """With the shins and feet, which come last."""
        parts = (self.proxy_spheres, self.legs.proxy_spheres)
        return ProxySpheres(
            np.concatenate([part.joints for part in parts]), np.vstack([part.spheres for part in parts])
        )

    @cached_property
    def on_legs(self) -> np.ndarray:
        """Which spheres of `all_proxy_spheres` the legs carry."""
        names = self.figure.skeleton.names
        return np.array([kind(names[joint]) in ("hip", "knee", "ankle") for joint in self.all_proxy_spheres.joints])

    def seated(self, thighs: np.ndarray) -> np.ndarray:
        """The relaxed pose with the elbows as bent as it takes for the hands to clear thighs at those hip angles."""
        if self.bulk.is_stout:  # it has no lap
            return self.rest
        if (degrees := tuple(2 * np.ceil(np.degrees(thighs) / 2))) not in self._seated:
            index, pose = self.figure.skeleton.index, self.rest.copy()
            for side in SIDES:
                shoulder, elbow, wrist, hip = (index[f"{side}_{p}"] for p in ("shoulder", "elbow", "wrist", "hip"))
                pose[[shoulder, elbow, wrist], 0] = _IN_THE_LAP
                sitting = pose.copy()
                sitting[hip] = np.radians(degrees)
                pose[elbow, 0] += self._turn_to_clear(sitting, side, elbow, 0, LEGS)
            self._seated[degrees] = pose
        return self._seated[degrees]

    def _turn_to_clear(self, pose: np.ndarray, side: str, joint: int, column: int, parts: Sequence[Part]) -> float:
        """The least that an angle must grow for a hand to be clear of those parts. 0 if nothing helps."""
        poses = np.repeat(pose[None], len(_FARTHER_OUT), 0)
        poses[:, joint, column] += _FARTHER_OUT
        frames = np.array([self.figure.skeleton.frames(self.figure.skeleton.constrained(pose)) for pose in poses])
        own = [HANDS[side], *[Part.LEFT_BONE + SIDES.index(side)] * self.bulk.is_stout]
        pairs, tree = np.array([*product(own, parts)], np.int64), self.collider.address
        wanted = np.full(len(pairs), _OFF_THE_THIGH * self.hands[side].length)
        gaps = gaps_over_time(tree, frames, tree, False, frames, pairs, wanted, 1.0, 0.0, 0 * wanted, Sought.ALL.value)
        clear = gaps.min(0) >= wanted[0]
        return float(_FARTHER_OUT[max(np.flatnonzero(~clear), default=-1) + 1]) if clear[-1] else 0.0

    @cached_property
    def hands(self) -> dict[str, Hand]:
        if (twin := self._twin) is None:
            return {side: fit_hand(self.figure, side) for side in SIDES}
        return twin.hands if self._scale == 1 else {side: hand.scaled(self._scale) for side, hand in twin.hands.items()}

    @cached_property
    def limbs(self) -> dict[str, Limb]:
        return {side: build_limb(self.figure.skeleton, self.proxy_spheres, side, self.bulk.is_stout) for side in SIDES}

    def limb_over(self, side: str, footing: Footing, stance: Stance, rest: np.ndarray, is_seated: bool) -> Limb:
        """An arm and the trunk, over the legs as a footing bends them."""
        limb, pelvis_offset = self.limbs[side], footing.pelvis_offset
        if not pelvis_offset.any():
            return limb
        if (known := (side, is_seated, pelvis_offset.round(2).tobytes())) not in self._bent_limbs:
            skeleton, spheres, legs = self.figure.skeleton, self.all_proxy_spheres, self.on_legs
            stoop = 0.0 if is_seated else float(np.clip(-pelvis_offset[1] / footing.hip_height / STOOP.crouch, 0, 1))
            pose, bow = rest.copy(), 0.0 if is_seated else self._most_bow(limb, footing, stance)
            limb.chain.write(pose, limb.over(np.empty((0, 4)), stoop, bow).easiest)
            frames = skeleton.frames(stance.standing(pose, footing))[spheres.joints[legs]]
            centres = transform_points(frames, spheres.spheres[legs, :3] - skeleton.positions[spheres.joints[legs]])
            limb = limb.over(np.column_stack([centres, spheres.spheres[legs, 3]]), stoop, bow)
            self._bent_limbs[known] = limb.without_hips() if is_seated else limb
        return self._bent_limbs[known]

    def _most_bow(self, limb: Limb, footing: Footing, stance: Stance) -> float:
        """How far the pelvis can tip forward before the hips run out of flexion."""
        skeleton, pose, angles = self.figure.skeleton, self.rest.copy(), limb.chain.read(self.rest)
        hip = skeleton.index["l_hip"]
        for angles[0] in np.linspace(limb.chain.limits[0, 1], 0, 13):
            limb.chain.write(pose, angles)
            if stance.standing(pose, footing)[hip, 0] < skeleton.limits[hip, 0, 1] - 0.03:
                break
        return float(angles[0])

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
        for side in SIDES:
            shoulder = skeleton.index[f"{side}_shoulder"]
            pose[shoulder, 1] += self._turn_to_clear(pose, side, shoulder, 1, (Part.TRUNK, *LEGS))
        return pose
