"""One hand on its own, in its wrist's frame: sixteen links, their skin, and spheres that stand in for the skin.

Link 0 is the palm, and link 1 + 3·digit + segment is a finger's or the thumb's segment. A *posture* is an array
shaped (15, 3): the angles of links 1 to 15, as in a pose. A link that the rig lacks is there, but bare and locked.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ..geometry.transforms import transform_points
from ..geometry.vectors import Vec, add, descend, place, put, row, set_frame, spin, times
from ..support.jit import inlined, kernel, leaf
from .hanim import DIGITS, angle_names
from .sensors import Sensors

LINKS = ("palm", *(f"{digit}{segment}" for digit in DIGITS for segment in (1, 2, 3)))
FLEXION = np.array([angle_names(f"r_{link}").index("flexion") for link in LINKS[1:]])  # each row's column

# Rows of a link's entry in `HandArrays.links`.
OFFSET, AXES, LOW, HIGH, PAD = 0, 1, 4, 5, 6
INFLUENCES = 6  # links that move one sample: the middle of a palm may follow the wrist and all five digits
_UNPOSED = np.tile(np.eye(4), (16, 1, 1))


class HandArrays(NamedTuple):
    links: np.ndarray  # (16, 7, 3): offset from the parent, three axes, limits, and the way that the pad faces
    spheres: np.ndarray  # (S, 4): centre in its link's frame, and radius
    skin: np.ndarray  # (N, INFLUENCES, 5): for each of a sample's links, heaviest first: position in it, weight, link
    starts: np.ndarray  # (2, 17): where each link's spheres start, and where its skin samples do


@dataclass(frozen=True, eq=False)
class Hand:
    side: str
    joints: np.ndarray  # (16,) each link's joint in the skeleton, or -1
    directions: np.ndarray  # `hanim.hand_directions`
    length: float  # from the wrist to the farthest fingertip
    arrays: HandArrays
    pads: np.ndarray  # (16, 3) the middle of each link's gripping surface, in its frame
    flanks: np.ndarray  # (16, 3) the same, for the side that faces the thumb
    sensors: Sensors
    sensor_links: np.ndarray
    fine_skin: Callable[[], np.ndarray] = field(compare=False)  # like `arrays.skin`, dense enough to find a corner

    @cached_property
    def rows(self) -> np.ndarray:
        """The rows of a pose that the fingers use."""
        return np.asarray(self.joints[1:][self.joints[1:] >= 0])

    @property
    def hollow(self) -> np.ndarray:
        """The point that it would close around."""
        return np.asarray(self.length * (0.55 * self.directions[0] + 0.2 * self.directions[2]))

    @cached_property
    def sphere_links(self) -> np.ndarray:
        return np.repeat(np.arange(16), np.diff(self.arrays.starts[0]))

    def scaled(self, factor: float) -> Hand:
        links, spheres, skin, starts = self.arrays
        links, sensors, fine_skin = links.copy(), self.sensors, self.fine_skin
        links[:, OFFSET] *= factor
        sizes = np.array([factor, factor, factor, 1, 1])
        return replace(
            self,
            length=self.length * factor,
            arrays=HandArrays(links, spheres * factor, skin * sizes, starts),
            pads=self.pads * factor,
            flanks=self.flanks * factor,
            sensors=replace(sensors, centres=sensors.centres * factor, radii=sensors.radii * factor),
            fine_skin=cache(lambda: fine_skin() * sizes),
        )

    def link(self, name: str) -> int | None:
        """The link of that name, or else the last one before it in its digit that has skin."""
        link = LINKS.index(name)
        candidates = range(link, link - (link - 1) % 3 - 1, -1) if link else [0]
        return next((k for k in candidates if self.arrays.starts[0, k + 1] > self.arrays.starts[0, k]), None)

    def posture(self, pose: np.ndarray) -> np.ndarray:
        return np.asarray(pose.take(self.joints[1:], 0) * self._has_joint)

    @cached_property
    def _has_joint(self) -> np.ndarray:
        return (self.joints[1:, None] >= 0).repeat(3, 1).astype(float)

    def angles(self, posture: np.ndarray) -> np.ndarray:
        """A posture as values for `rows`."""
        return np.asarray(posture[self.joints[1:] >= 0])

    def limited(self, posture: np.ndarray) -> np.ndarray:
        return np.asarray(np.clip(posture, self.arrays.links[1:, LOW], self.arrays.links[1:, HIGH]))

    def frames(self, posture: np.ndarray, wrist: np.ndarray | None = None) -> np.ndarray:
        frames = _UNPOSED.copy()
        pose_hand(self.arrays.links, frames, _UNPOSED[0] if wrist is None else np.ascontiguousarray(wrist), posture)
        return frames

    def sphere_centres(self, posture: np.ndarray, wrist: np.ndarray | None = None) -> np.ndarray:
        return _sphere_centres(self.arrays.spheres, self.sphere_links, self.frames(posture, wrist))

    def skin_points(self, posture: np.ndarray, wrist: np.ndarray | None = None) -> np.ndarray:
        return skin_points(self.arrays.skin, self.frames(posture, wrist))

    def crossing(self, posture: np.ndarray) -> float:
        """How deep any digit's outer segments are in another's."""
        links, radii, centres = self.sphere_links, self.arrays.spheres[:, 3], self.sphere_centres(posture)
        outer = (links > 0) & (links % 3 != 1)
        digits, radii, centres = (links[outer] - 1) // 3, radii[outer], centres[outer]
        depths = radii[:, None] + radii - np.linalg.norm(centres[:, None] - centres, axis=2)
        return float(depths[digits[:, None] != digits].max(initial=0))

    def aperture(self, posture: np.ndarray) -> float:
        """From the thumb's pad to the index finger's."""
        links = [self.link("thumb3") or 0, self.link("index3") or 0]
        thumb, index = transform_points(self.frames(posture)[links], self.pads[links])
        return float(np.linalg.norm(thumb - index))


@leaf
def link_vector(links: np.ndarray, link: int, which: int) -> Vec:
    return links[link, which, 0], links[link, which, 1], links[link, which, 2]


@leaf
def pose_digit(links: np.ndarray, frames: np.ndarray, posture: np.ndarray, digit: int) -> None:
    """Fill in one digit's three frames from the palm's."""
    for link in range(1 + 3 * digit, 4 + 3 * digit):
        parent = 0 if link == 1 + 3 * digit else link - 1
        descend(frames, parent, link, link_vector(links, link, OFFSET))
        for k in range(3):
            spin(frames, link, link_vector(links, link, AXES + k), posture[link - 1, k])


@leaf
def pose_hand(links: np.ndarray, frames: np.ndarray, wrist: np.ndarray, posture: np.ndarray) -> None:
    set_frame(frames, 0, wrist)
    for digit in range(5):
        pose_digit(links, frames, posture, digit)


@inlined
def skin_point(skin: np.ndarray, frames: np.ndarray, sample: int) -> Vec:
    point = (0.0, 0.0, 0.0)
    for k in range(INFLUENCES):
        if skin[sample, k, 3] <= 0.0:
            break
        local = (skin[sample, k, 0], skin[sample, k, 1], skin[sample, k, 2])
        point = add(point, times(place(frames, int(skin[sample, k, 4]), local), skin[sample, k, 3]))
    return point


@kernel
def _sphere_centres(spheres: np.ndarray, links: np.ndarray, frames: np.ndarray) -> np.ndarray:
    centres = np.empty((len(spheres), 3))
    for s in range(len(spheres)):
        put(centres, s, place(frames, links[s], row(spheres, s)))
    return centres


@kernel
def skin_points(skin: np.ndarray, frames: np.ndarray) -> np.ndarray:
    points = np.empty((len(skin), 3))
    for sample in range(len(skin)):
        put(points, sample, skin_point(skin, frames, sample))
    return points
