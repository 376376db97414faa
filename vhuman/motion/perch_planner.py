"""How a body perches on a seat with its feet off the floor, and from where it hops there."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np

from ..animation.idle import SWING
from ..animation.locomotion.footing import place_of, root_transforms_at
from ..animation.locomotion.footsteps import offset
from ..animation.locomotion.gait import RATE
from ..animation.locomotion.hop import Hop, hop_onto
from ..animation.preview import Footwork
from ..body.colliders import SKIN
from ..collision.policy import BODY
from ..collision.world import Pairing
from ..geometry.transforms import Y, rigid
from ..support.failure import Code, Failure
from ..world.objects import Thing
from .actor_state import ActorState
from .seat_planner import ON_A_SEAT, seated_pose, top_of_seat
from .trajectory import Trajectory

_LOWEST, HIGHEST_PERCH = 0.27, 0.95  # hip heights
_THIGHS = 0.18  # hip heights from an adult's hip joints down to a seat, at the most
_SHINS = np.radians([15, 50, 80])  # forward of the plumb line
_OVER = (0.03, 0.1, 0.18, 0.28, 0.4, 0.55)  # hip heights by which a hop rises above its higher end
_BEARINGS = np.radians([0, 45, -45, 90, -90, 180, 135, -135])  # from the way that it faces
_APART = np.arange(0.3, 2.3, 0.15)  # hip heights
_ROOM = 0.05  # metres round the spot that it hops from


def perch_on(body: ActorState, seat: Thing, heading: float) -> tuple[np.ndarray, np.ndarray]:
    """The root transform, which is under the dangling feet, and the pelvis offset."""
    size, skeleton, top = body.footing.hip_height, body.skeleton, top_of_seat(body, seat, HIGHEST_PERCH + 0.2)
    if not _LOWEST < top / size < HIGHEST_PERCH:
        heights = f"{_LOWEST * size:.2f} to {HIGHEST_PERCH * size:.2f} m"
        raise Failure(f"{seat.name} is no seat for {body.name}: it must be {heights} high", Code.UNSUITABLE)
    knee, ankle = (skeleton.positions[skeleton.index[f"l_{part}"], 1] for part in ("knee", "ankle"))
    middle, most = seat.box().mean(0)[::2], _THIGHS * size + body.anatomy.bulk.front / 2
    for forward, shin in product(np.linspace(0, 0.5 * size, 8), _SHINS):
        ahead, below = 0.97 * (size - knee) + (knee - ankle) * np.sin(shin), (knee - ankle) * np.cos(shin) + ankle
        pelvis_offset, above = np.array([0, below - size, -ahead]), 0.05 * size
        place, pose = (
            offset(np.r_[middle, heading], np.array([0, ahead + forward, 0])),
            seated_pose(body, pelvis_offset),
        )
        while above < most:
            root = root_transforms_at(place, max(body.root_transform[1, 3] + max(top + above - below, 0), 0))
            frames = body.standing_at(root, pelvis_offset, pose).frames
            on_it = Pairing(body.body, frames[None], seat, seat.transform[None, None], ON_A_SEAT)
            if (depth := -float(on_it.gaps(np.zeros(len(SKIN))).min())) < BODY.contact / 2:
                return root, pelvis_offset
            above += depth
    raise Failure(f"{body.name} does not fit onto {seat.name} facing that way", Code.UNSUITABLE)


def hops_onto(body: ActorState, seated: np.ndarray, pelvis_offset: np.ndarray, floor: float) -> Iterator[Hop]:
    """The lowest clear one from each side. Each starts from the floor, facing as the body will sit."""
    size, hips, starts = body.footing.hip_height, place_of(seated @ rigid(position=pelvis_offset * (1 - Y))), []
    policy = body.policy(self_collision=False)
    policy = replace(policy, held={*policy.held, *product(SKIN, body.load)})
    for bearing in _BEARINGS:
        places = (offset(hips, apart * size * np.array([np.sin(bearing), np.cos(bearing), 0])) for apart in _APART)
        for start in (root_transforms_at(place, floor) for place in places):
            standing = body.standing_at(start, np.zeros(3)).volume()
            if body.collisions.clearance(standing, _ROOM, policy, 1.0)[0] >= _ROOM:
                starts.append(start)
                break
    for over in _OVER:
        for start in starts.copy():
            hop = hop_onto(start, seated, pelvis_offset, over * size, size)
            if trajectory_of(body, hop).obstruction(margin=-1.0, self_collision=False) is None:
                starts = [other for other in starts if other is not start]
                yield hop


def trajectory_of(body: ActorState, hop: Hop) -> Trajectory:
    footing, count = body.footing, len(hop.roots)
    bases, soles = footing.base_at(hop.roots, hop.pelvis_offsets), hop.roots[:, None] @ footing.stance
    footwork = Footwork(bases, soles, np.zeros((count, 2)), np.zeros((count, 2, SWING)))
    return Trajectory(body, np.arange(count) / RATE, np.repeat(body.pose[None], count, 0), (), footwork)
