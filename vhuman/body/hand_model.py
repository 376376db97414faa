"""Working out a hand's contact model and its sensors from the figure's own skeleton and skin."""

from __future__ import annotations

from functools import cache
from pathlib import Path

import numpy as np

from ..geometry import sphere_packing
from ..geometry.sphere_packing import cover, inscribed
from ..geometry.surface import face_normals, merged, scatter
from ..geometry.transforms import across, inverse, transform_points, unit
from ..geometry.tree import build_tree, signed_distances
from ..support.cache import Arrays, cached, digest
from ..support.errors import InputError
from .figure import Figure
from .hand import AXES, FLEXION, HIGH, INFLUENCES, LINKS, LOW, OFFSET, PAD, Hand, HandArrays
from .hanim import DIGITS, hand_directions, thumb_directions
from .postures import HALF_CLOSED
from .sensors import Sensors

_SAMPLES = 3600  # about 3.5 mm apart on an adult's hand
_FINE_SAMPLES = 16000
_TOLERANCE = 0.007  # of the hand's length: how far the skin may stand out of the spheres
_MOST_SPHERES = {"palm": 44, "thumb1": 12, "thumb3": 10, "index3": 8, "middle3": 8}
_MOST_IN_A_SEGMENT = 7


def fit_hand(figure: Figure, side: str) -> Hand:
    skeleton = figure.skeleton
    joints = np.array([skeleton.index.get(f"{side}_{name}", -1) for name in ("wrist", *LINKS[1:])])
    directions = hand_directions(side, dict(zip(skeleton.names, skeleton.positions, strict=True)))
    pose = skeleton.neutral()  # skin shifts as joints bend, so everything is measured in the middle of a grasp
    pose[joints[1:][joints[1:] >= 0]] = HALF_CLOSED[joints[1:] >= 0]
    frames = skeleton.frames(skeleton.constrained(pose))
    links, positions, along = _links(figure, joints, directions)
    key = digest(figure.digest, joints, directions, frames, links, along, Path(__file__), Path(sphere_packing.__file__))
    fit = cached("hands", key, lambda: _fit(figure, joints, directions, frames, (links, positions, along)), keep=120)

    @cache
    def fine_skin() -> np.ndarray:
        kept = cached("fine-skins", key, lambda: {"skin": _sample(figure, joints, frames, _FINE_SAMPLES)[0]}, keep=60)
        return kept["skin"]

    names, balls = tuple(f"sensor_{side}_{name}" for name in fit["sensors"].tolist()), fit["balls"]
    sensors = Sensors(names, joints[fit["carriers"]], balls[:, :3], balls[:, 3])
    arrays = HandArrays(links, fit["spheres"], fit["skin"], fit["starts"])
    measures = float(fit["length"]), arrays, fit["pads"], fit["flanks"]
    return Hand(side, joints, directions, *measures, sensors, fit["carriers"], fine_skin)


def _fit(
    figure: Figure, joints: np.ndarray, directions: np.ndarray, frames: np.ndarray, bones: tuple[np.ndarray, ...]
) -> Arrays:
    """What is measured on the skin. `bones` are as `_links` gives them."""
    links, positions, along = bones
    skin, points, normals, vertices, faces = _sample(figure, joints, frames, _SAMPLES)
    exposed = _exposed(points, normals, vertices, faces)
    owners = skin[:, 0, 4].astype(int)
    to_link = inverse(frames[joints])[owners]
    local, facing = transform_points(to_link, points), np.einsum("pij,pj->pi", to_link[:, :3, :3], normals)
    length = float(((local + positions[owners]) @ directions[0]).max())
    balls = np.zeros((len(points), 4))
    balls[exposed] = inscribed(points[exposed], normals[exposed], 0.0025 * length, 0.11 * length)
    balls[:, :3] = transform_points(to_link, balls[:, :3])

    spheres, pads, flanks = [], np.zeros((16, 3)), np.zeros((16, 3))
    sensors: list[tuple[str, int, np.ndarray]] = []
    for link, name in enumerate(LINKS):
        own = np.flatnonzero((owners == link) & exposed)
        most = _MOST_SPHERES.get(name, _MOST_IN_A_SEGMENT)
        tolerance = _TOLERANCE * length * (0.6 if name.endswith("3") else 1)  # tips come closest to things
        offered = balls[own[:: 1 + len(own) // 300]]
        spheres.append(offered[cover(local[own], offered, tolerance, most)] if len(own) else offered)
        if not len(own):
            continue
        last = link > 0 and (link % 3 == 0 or not (owners == link + 1).any())
        reach = (local[own] @ along[link]).max()
        if link == 0:
            middle = local[own].mean(0) + along[0] * (0.75 * reach - local[own].mean(0) @ along[0])
        else:
            middle = along[link] * (0.55 * reach if last else np.linalg.norm(links[link + 1, OFFSET]) / 2)
        pad = own[_facing(local[own], facing[own], middle, links[link, PAD])]
        pads[link] = local[pad]
        flanks[link] = local[own[_facing(local[own], facing[own], middle, across(directions[1], along[link]))]]
        sensors.append((name, link, balls[pad]))
        if last:
            tip = own[(local[own] @ unit(along[link] + 0.6 * links[link, PAD])).argmax()]
            sensors.append((f"{DIGITS[(link - 1) // 3]}_tip", link, balls[tip]))

    names, carriers, sensor_balls = zip(*sensors, strict=True)
    starts = np.array([np.cumsum([0, *map(len, spheres)]), np.searchsorted(owners, np.arange(17))])
    model = {"length": np.array(length), "spheres": np.vstack(spheres), "skin": skin, "starts": starts}
    marks = {"pads": pads, "flanks": flanks, "balls": np.array(sensor_balls)}
    return model | marks | {"sensors": np.array(names), "carriers": np.array(carriers)}


def _links(figure: Figure, joints: np.ndarray, directions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The links' table, their neutral positions from the wrist, and the way that each one points."""
    skeleton = figure.skeleton
    links, positions, along = np.zeros((16, 7, 3)), np.zeros((16, 3)), np.tile(directions[0], (16, 1))
    links[:, PAD] = directions[2]
    along[1:4], links[1:4, PAD] = thumb_directions(directions)
    for link, joint in enumerate(joints[1:], 1):
        parent = 0 if link % 3 == 1 else link - 1
        positions[link] = positions[parent] if joint < 0 else skeleton.positions[joint] - skeleton.positions[joints[0]]
        links[link, OFFSET] = positions[link] - positions[parent]
        if joint >= 0:
            links[link, AXES : AXES + 3] = skeleton.axes[joint]
            links[link, LOW], links[link, HIGH] = skeleton.limits[joint].T
            if link > 3:
                along[link] = np.cross(directions[2], skeleton.axes[joint, FLEXION[link - 1]])
    return links, positions, unit(along)


def _facing(points: np.ndarray, normals: np.ndarray, start: np.ndarray, way: np.ndarray) -> int:
    """The sample where a line through `start` leaves the skin."""
    off_line = np.linalg.norm(np.cross(points - start, way), axis=1)
    return int((off_line + (normals @ way < 0.3)).argmin())


def _sample(figure: Figure, joints: np.ndarray, frames: np.ndarray, count: int) -> tuple[np.ndarray, ...]:
    """Skin samples, sorted by the link that moves them most; their positions and normals at `frames`; and the mesh."""
    skeleton = figure.skeleton
    link_of = np.full(len(skeleton), -1)
    for joint, parent in enumerate(skeleton.parents):
        link_of[joint] = np.argmax(joints == joint) if joint in joints else link_of[parent] if parent >= 0 else -1
    slots, weights = np.vstack([s.joints for s in figure.skins]), np.vstack([s.weights for s in figure.skins])
    vertices, faces = merged([skin.surface for skin in figure.skins])
    faces = faces[((weights * (link_of[slots] >= 0)).sum(1) >= 0.5)[faces].all(1)]
    if not len(faces):
        raise InputError(f"the character has no skin on {skeleton.names[joints[0]]}, so it cannot hold anything.")
    posed = merged(figure.posed(frames))[0]
    chosen, shares = scatter(posed, faces, count)
    corners = faces[chosen]

    # Blending is linear, so all that a link adds to a sample folds into one weight and one position in its frame.
    slots, weights = slots[corners], weights[corners] * shares[..., None]
    carried = np.maximum(link_of[slots], 0)  # the forearm's share is taken as the palm's
    to_link = inverse(frames[joints[np.maximum(link_of, 0)]]) @ frames @ figure.bind
    local = transform_points(to_link[slots], vertices[corners][:, :, None])
    totals = np.zeros((count, 16, 4))
    weighted = weights[..., None] * np.concatenate([local, np.ones((*weights.shape, 1))], -1)
    np.add.at(totals, (np.arange(count)[:, None, None], carried), weighted)
    top = np.argsort(-totals[..., 3], axis=1)[:, :INFLUENCES, None]
    totals = np.take_along_axis(totals, top, 1)
    weight = totals[..., 3:]
    skin = np.concatenate([totals[..., :3] / np.maximum(weight, 1e-12), weight / weight.sum(1, keepdims=True), top], -1)

    order = np.argsort(top[:, 0, 0], kind="stable")
    points = np.einsum("pk,pkj->pj", shares, posed[corners])
    normals = unit(face_normals(posed, corners))
    return skin[order], points[order], normals[order], posed, faces


def _exposed(points: np.ndarray, normals: np.ndarray, vertices: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """Which samples show. A hand that is made of overlapping pieces, or wears a glove, has skin within its skin."""
    lifted = points + 0.003 * np.linalg.norm(np.ptp(points, axis=0)) * normals
    exposed = signed_distances(build_tree(vertices, faces), lifted)[0] > 0
    return np.asarray(exposed | (exposed.mean() < 0.2))  # inside out: better all of it than none
