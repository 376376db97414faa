"""An arm with the trunk that helps it: its chain, what it finds comfortable, and the room that it takes up."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..body.colliders import FREE_HUMERUS
from ..body.hanim import ROOT, angle_names, kind
from ..body.proxy_spheres import ProxySpheres
from ..body.skeleton import Skeleton
from ..geometry.solids import pack
from ..geometry.transforms import transform_points
from .chain import LIMITS, OFFSET, SLIDE, Chain
from .clearance import clearances
from .ik import Solution, solve
from .motion_model import STOOP

# Degrees: the easiest value of each angle while the hand works, and how far from it costs one unit of effort.
_COMFORT: dict[str, dict[str, tuple[float, float]]] = {
    "root": {"flexion": (0, 6.5)},
    "spine": {"flexion": (0, 7), "tilt": (0, 4), "twist": (0, 9)},
    "sternoclavicular": {"protraction": (2, 8), "elevation": (0, 4)},
    "shoulder": {"flexion": (15, 45), "abduction": (12, 17), "twist": (12, 32)},
    "elbow": {"flexion": (68, 36)},
    "wrist": {"pronation": (22, 48), "flexion": (-17, 19), "deviation": (3, 14)},
}
_STRAIGHTEST_ELBOW = np.radians(10)  # short of the singularity, and of looking locked
MOST_TWIST = np.radians(98)
_ABDUCTION = -8  # the shoulder's, among the chain's hinges
_FLARES = np.radians([20, 45, 75])  # added to the abduction that is easiest
# For a reach over a high edge, with the hand hanging from the wrist. Degrees added to the easiest, by hinge.
_OVERHEAD = ({-11: 15, -9: 20, -8: 90, -3: -30, -2: 45}, {-11: 15, -9: 80, -8: 10, -6: -30, -3: 45, -2: 60})
_OUTWARD, _OFF_A_BELLY = {-8: 3, -7: -2}, 0.3  # for each step round a belly, until it is so many forearms off
_SHORT_OF_GIMBAL_LOCK = np.radians(76)  # for an arm that works with its elbow out
_FLESH = 0.008  # metres by which the coarse spheres of a forearm and a trunk may overlap
_GIVING, _PRESSING = 0.25, 1500.0  # of an upper arm's radius; and the cost of a metre beyond that
_SWING, _SOONEST_SWING = 30.0, 6.0  # radians of flare for a metre in the chest, and at most for a radian of adduction
_HUMERUS = 0.08  # upper arms: the radius of the sphere that keeps its bone out of the chest
_ORIGIN, _NO_SOLIDS = np.eye(4)[None], pack([])
_STOOP = 0.7 * STOOP.bend  # radians of forward bend that are easiest for a trunk over bent legs
_HIPS_BACK = np.array([0.0, -0.024, -0.22])  # hip heights for each radian of bending forward, to keep the balance


@dataclass(frozen=True, eq=False)
class Limb:
    """The chain's base is where the character stands, and its tip is the wrist."""

    chain: Chain
    easiest: np.ndarray  # (n,) radians
    give: np.ndarray  # (n,) radians for one unit of effort
    trunk: np.ndarray  # (n,) bool: the hinges that both arms share
    spheres: np.ndarray  # (S, 5): centre, radius, and the chain's frame that carries it; the trunk's come first
    trunk_spheres: int
    upper_spheres: int  # how many there are before those that keep off the trunk
    free: np.ndarray  # (n,) bool: the hinges that a plan may move

    @cached_property
    def mobility(self) -> np.ndarray:
        return np.where(self.free, self.give / self.give[self.free].max(), 0.0) ** 2

    def without_trunk(self) -> Limb:
        return replace(self, free=self.free & ~self.trunk)

    def with_only(self, hinges: np.ndarray) -> Limb:
        return replace(self, free=self.free & hinges)

    def without_hips(self) -> Limb:
        return replace(self, free=self.free & (self.chain.joints != self.chain.joints[0]))

    def over(self, legs: np.ndarray, stoop: float, most_bow: float = np.inf) -> Limb:
        """Above bent legs, whose spheres, (S, 4) from the base, take the place of the straight ones.

        With `stoop` from 0 to 1, the trunk finds it ever easier to bend forward. The pelvis tips no farther
        than `most_bow`, where the thighs meet the belly.
        """
        kept = self.spheres[self.spheres[:, 4] > 0]
        spheres = np.vstack([np.column_stack([legs, np.zeros(len(legs))]), kept])
        more, bending = len(spheres) - len(self.spheres), self.trunk & (self.chain.columns == 0)
        chain = replace(self.chain, hinges=self.chain.hinges.copy())
        chain.limits[0, 1] = min(chain.limits[0, 1], most_bow)
        most = bending * chain.limits[:, 1]
        return replace(
            self,
            chain=chain,
            easiest=self.easiest + stoop * np.minimum(_STOOP * most / most.sum(), 0.6 * most),
            give=self.give * (1 + stoop * bending),
            spheres=spheres,
            trunk_spheres=self.trunk_spheres + more,
            upper_spheres=self.upper_spheres + more,
        )

    def used_to(self, angles: np.ndarray) -> Limb:
        """Finding it easiest as it is at these angles."""
        return replace(self, easiest=angles)

    def flared(self, radians: float) -> Limb:
        """Finding it easiest with the elbow that much farther out."""
        easiest = self.easiest.copy()
        easiest[_ABDUCTION] += radians
        return replace(self, easiest=easiest)

    def around_its_trunk(self) -> Limb:
        """For a stout body: finding it easiest with the arm as far out and forward as keeps it off the belly."""
        easiest, give = self.easiest.copy(), self.give.copy()
        give[_ABDUCTION] *= 1.5
        for _ in range(15):
            frames, trunk = self.chain.frames(np.eye(4), easiest), self.spheres[: self.trunk_spheres]
            centres = transform_points(frames[trunk[:, 4].astype(int)], trunk[:, :3])
            elbow, wrist = frames[[-5, -1], :3, 3]
            line = np.linspace((elbow + wrist) / 2, wrist + 0.6 * (wrist - elbow), 6)
            if (np.linalg.norm(line[:, None] - centres, axis=2) - trunk[:, 3]).min() > _OFF_A_BELLY * np.linalg.norm(
                wrist - elbow
            ):
                break
            easiest[list(_OUTWARD)] += np.radians(list(_OUTWARD.values()))
        chain = replace(self.chain, hinges=self.chain.hinges.copy())
        chain.limits[_ABDUCTION, 1] = _SHORT_OF_GIMBAL_LOCK
        return replace(self, chain=chain, easiest=easiest, give=give)

    def overhead(self) -> list[Limb]:
        """Finding it easiest with the elbow high, out or in front, and letting a sleeve brush things."""
        spheres, give = self.spheres.copy(), 2 * self.give
        give[-3] = self.give[-3]  # the forearm is not to be wrung
        spheres[self.trunk_spheres :, 3] -= _FLESH
        limbs = [replace(self, easiest=self.easiest.copy(), give=give, spheres=spheres) for _ in _OVERHEAD]
        for limb, turns in zip(limbs, _OVERHEAD, strict=True):
            limb.easiest[list(turns)] += np.radians(list(turns.values()))
        return limbs

    def loaded(self, loads: np.ndarray) -> np.ndarray:
        """Its own spheres and then, carried by the wrist, those of each of K loads: (K, S, 5)."""
        own = len(self.spheres)
        spheres = np.empty((len(loads), own + loads.shape[1], 5))
        spheres[:, :own], spheres[:, own:, :4], spheres[:, own:, 4] = self.spheres, loads, len(self.chain) + 1
        return spheres

    def extended(self, offset: np.ndarray) -> Limb:
        """The same limb, with its tip at a point of the hand."""
        if (key := offset.tobytes()) not in self._extended:
            hinges = self.chain.hinges.copy()
            hinges[-1, OFFSET] += offset
            self._extended.clear()
            self._extended[key] = replace(self, chain=replace(self.chain, hinges=hinges))
        return self._extended[key]

    @cached_property
    def _extended(self) -> dict[bytes, Limb]:
        return {}

    def effort(self, angles: np.ndarray) -> float:
        off = (angles - self.easiest) * self._stiffness
        return float(off.dot(off))

    @cached_property
    def _stiffness(self) -> np.ndarray:
        return np.asarray(self.free / self.give)

    def ease(self, angles: np.ndarray) -> np.ndarray:
        """Set the free hinges to their easiest."""
        return np.where(self.free, self.easiest, angles)

    def reach(self, base: np.ndarray, wrist: np.ndarray, start: np.ndarray, orient: bool = True) -> Solution:
        """The most comfortable way to put the wrist there. One that would wring the forearm does not reach.

        The elbow swings out by as much as the arm would press into the chest, so the angles along a path are smooth.
        """
        found = solve(self.chain, base, wrist, start, mobility=self.mobility, preferred=self.easiest, orient=orient)
        if found.reached and (depth := self.depth_in_chest(found.angles)):
            out = self.easiest.copy()
            out[_ABDUCTION] += min(_SWING * depth, -_SOONEST_SWING * found.angles[_ABDUCTION], _FLARES[-1])
            swung = solve(self.chain, base, wrist, found.angles, mobility=self.mobility, preferred=out, orient=orient)
            found = swung if swung.reached and abs(self.twist(swung.angles)) < MOST_TWIST else found
        return found._replace(reached=False) if found.reached and abs(self.twist(found.angles)) >= MOST_TWIST else found

    def reach_past_trunk(self, base: np.ndarray, wrist: np.ndarray, start: np.ndarray) -> tuple[Solution, float]:
        """The same, with the elbow as far out as it takes; and how deep the forearm still is in the trunk."""
        best = found = self.reach(base, wrist, start)
        depth = self.depth_in_trunk(best.angles) if best.reached else 0.0
        for flare in _FLARES if depth > 0 else ():
            found = self.flared(flare).reach(base, wrist, found.angles)
            if not found.reached:
                break
            if (now := self.depth_in_trunk(found.angles)) < depth:
                best, depth = found, now
            if depth == 0:
                break
        return best, depth

    def depth_in_trunk(self, angles: np.ndarray) -> float:
        given = (
            self.chain.hinges,
            _ORIGIN,
            angles[None].copy(),
            self.spheres[None],
            self.trunk_spheres,
            self.upper_spheres,
        )
        return max(0.0, -float(clearances(*given, _NO_SOLIDS)[0, :, 1].min()) - _FLESH)

    def depth_in_chest(self, angles: np.ndarray) -> float:
        """Of the arm just above the elbow, beyond what its flesh gives. It takes some adduction."""
        if angles[_ABDUCTION] > 0 or self.upper_spheres == self.trunk_spheres:
            return 0.0
        first = self.trunk_spheres
        spheres = self.spheres[None, : min(first + 2, self.upper_spheres)]
        rooms = clearances(self.chain.hinges, _ORIGIN, angles[None].copy(), spheres, first, first, _NO_SOLIDS)
        return max(0.0, -float((rooms[0, first:, 1] + _GIVING * spheres[0, first:, 3]).min()))

    def discomfort(self, angles: np.ndarray) -> float:
        """The effort, and more for an arm that is pressed into the chest."""
        return self.effort(angles) + _PRESSING * self.depth_in_chest(angles)

    def twist(self, angles: np.ndarray) -> float:
        """How far the thumb's side is turned about the forearm. A bent wrist adds to the pronation."""
        forearm, hand = self.chain.frames(_ORIGIN[0], angles)[-5::4]  # the wrist has the last three hinges
        x, _, z, _ = hand[:, 2].dot(forearm).tolist()
        return math.atan2(x, z)


def build_limb(skeleton: Skeleton, proxy_spheres: ProxySpheres, side: str, is_stout: bool = False) -> Limb:
    root, wrist = skeleton.index[ROOT], skeleton.index[f"{side}_wrist"]
    chain = Chain.between(skeleton, root, wrist, locked=True)  # a clip may use the locked angles too
    kinds = [kind(skeleton.names[joint]) or "" for joint in chain.joints]
    names = [[*angle_names(skeleton.names[j]), "", ""][k] for j, k in zip(chain.joints, chain.columns, strict=True)]
    comforts = [_COMFORT[part].get(name, (0, np.inf)) for part, name in zip(kinds, names, strict=True)]
    easiest, give = np.radians(comforts).T.copy()
    spine = np.array(kinds) == "spine"
    give[spine] *= np.sqrt(3 / max(1, spine.sum()))  # the spine as a whole gives the same, however many joints it has
    chain.hinges[0, SLIDE] = _HIPS_BACK * skeleton.positions[root, 1]
    chain.hinges[0, LIMITS, 0] = 0
    chain.hinges[kinds.index("elbow"), LIMITS, 0] = _STRAIGHTEST_ELBOW

    groups: list[list[list[float]]] = [[], [], []]
    for joint, (*centre, radius) in zip(proxy_spheres.joints, proxy_spheres.spheres, strict=True):
        name = skeleton.names[joint]
        if kind(name) in ("shoulder", "elbow") and name[0] != side:
            continue
        frame = 0 if kind(name) == "hip" else 1 + np.flatnonzero(np.isin(chain.joints, skeleton.lineage(joint)))[-1]
        local = centre - skeleton.positions[chain.joints[frame - 1]] if frame else centre
        groups[{"shoulder": 1, "elbow": 2}.get(kind(name) or "", 0)].append([*local, radius, frame])
    shoulder, elbow = (skeleton.index[f"{side}_{name}"] for name in ("shoulder", "elbow"))
    upper, frame = np.diff(skeleton.positions[[shoulder, elbow]], axis=0)[0], kinds.index("elbow")
    if not is_stout:
        groups[2].insert(0, [*(1 - FREE_HUMERUS) * upper, _HUMERUS * float(np.linalg.norm(upper)), frame])
    spheres, counts = np.array([sphere for group in groups for sphere in group]), np.cumsum(list(map(len, groups)))
    trunk = np.isin(kinds, ("root", "spine"))
    limb = Limb(chain, easiest, give, trunk, spheres, int(counts[0]), int(counts[1]), np.isfinite(give))
    return limb.around_its_trunk() if is_stout else limb
