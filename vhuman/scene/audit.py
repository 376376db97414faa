"""Judging a bake from its frames alone, on the real skin and the objects' own surfaces: not on the colliders."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from ..body.colliders import HANDS, parts_of_joints
from ..body.hanim import DIGITS, SIDES, kind
from ..collision.proximity import least_distance, solid_of
from ..formats.recording import CharacterTrack, ObjectTrack, Recording, is_present
from ..geometry.surface import merged, scatter
from ..geometry.transforms import inverse, transform_points
from ..geometry.tree import branches, signed_distances, tree_over
from ..support.gravity import GRAVITY
from ..world.objects import Thing

FIGURES = (
    "hand_depth",
    "body_depth",
    "floor_depth",
    "object_depth",
    "character_depth",
    "slip",
    "foot_slide",
    "floating",
)
_SAMPLES = 4000, 6000  # spread over the faces of the hands and of the rest, besides the vertices
_ON_THE_FLOOR = 0.004  # metres
_CLEAR = 0.01  # metres from everything, at which an object has only hands to bear it
_NEAR_SKIN = 0.025  # metres from another's skin, within which a point is tested for being inside it
_TICK = 1 / 60  # seconds
_AT_WORK = 0.00002  # metres a frame, of a finger
_IN_HAND = 0.003  # metres from skin


@dataclass(eq=False)
class _Skin:
    """Points all over a character."""

    track: CharacterTrack

    def __post_init__(self) -> None:
        figure = self.track.figure
        skeleton = figure.skeleton
        joints = np.concatenate([s.joints[np.arange(len(s.joints)), s.weights.argmax(1)] for s in figure.skins])
        vertices, self.faces = merged(figure.posed(skeleton.frames(skeleton.neutral())))
        in_hand = np.isin(parts_of_joints(skeleton)[joints], list(HANDS.values()))
        groups = zip((in_hand[self.faces].all(1), ~in_hand[self.faces].all(1)), _SAMPLES, strict=True)
        spread = [(self.faces[own], *scatter(vertices, self.faces[own], count)) for own, count in groups if own.any()]
        corners = np.vstack([faces[chosen] for faces, chosen, _ in spread])
        shares, rows = np.vstack([shares for *_, shares in spread]), np.arange(corners.size) // 3
        self._blend = csr_array((shares.ravel(), (rows, corners.ravel())), (len(corners), len(vertices)))
        self.in_hand, self.vertex_count = np.r_[in_hand, in_hand[corners].all(1)], len(vertices)
        ankles = [skeleton.index[f"{side}_ankle"] for side in SIDES]
        feet = [[j for j in range(len(skeleton)) if ankle in skeleton.lineage(j)] for ankle in ankles]
        self.feet = [np.flatnonzero(np.isin(joints, foot) & (vertices[:, 1] < 0.03)) for foot in feet]
        self.wrists = {name[0]: joint for joint, name in enumerate(skeleton.names) if kind(name) == "wrist"}
        self.frames: np.ndarray = np.zeros(0)
        self.show(0)
        self.floor, self.frames = float(self.box[0, 1]) * (self.track.placements[0, 1, 3] > 0), np.zeros(0)

    @cached_property
    def branches(self) -> tuple[np.ndarray, np.ndarray]:
        return branches(self.points[: self.vertex_count], self.faces)

    def show(self, frame: int) -> bool:
        """Has it moved since the last?"""
        frames = self.track.frames(frame)
        if has_moved := not np.array_equal(frames, self.frames):
            vertices = merged(self.track.figure.posed(frames))[0]
            self.frames = frames
            self.points = np.vstack([vertices, self._blend @ vertices])
            self.hands_and_rest = self.points.compress(self.in_hand, 0), self.points.compress(~self.in_hand, 0)
            self.box = np.array([[column.min(), column.max()] for column in vertices.T]).T
        return has_moved


class Audit:
    """Each figure is in metres, but `floating`, which is in seconds."""

    def __init__(self, recording: Recording, things: Mapping[str, Thing]) -> None:
        self._recording, self._things = recording, things
        self._skins = {track.name: _Skin(track) for track in recording.characters}
        self._figures = {name: np.zeros((recording.frame_count, len(FIGURES))) for name in self._skins}
        self._boxes: dict[str, np.ndarray] = {}
        self._slides = {name: [(np.zeros((0, 3)), 0.0)] * 2 for name in self._skins}
        for frame in range(recording.frame_count):
            self._measure(frame)
        self._measure_slips()

    def worst(self, character: str, start: float, end: float) -> dict[str, float]:
        """For one character, between two times of the clip."""
        fps = self._recording.fps
        rows = self._figures[character][max(int(start * fps), 0) : int(np.ceil(end * fps)) + 1]
        worst = dict(zip(FIGURES, rows.max(0, initial=0).tolist(), strict=True))
        return worst | {"floating": float(rows[:, FIGURES.index("floating")].sum())}

    def _note(self, names: list[str], frame: int, figure: str, value: float) -> None:
        for name in names:
            row = self._figures[name][frame]
            row[FIGURES.index(figure)] = max(row[FIGURES.index(figure)], value)

    def _measure(self, frame: int) -> None:
        """Only pairs of which one has moved are measured again."""
        skins = {name: skin for name, skin in self._skins.items() if is_present(skin.track, frame)}
        objects = [track for track in self._recording.objects if is_present(track, frame)]
        stirred = {name for name, skin in skins.items() if skin.show(frame)}
        for track in objects:
            if track.name not in self._boxes or not np.array_equal(*track.transforms[frame - 1 : frame + 1]):
                extremes = transform_points(track.transforms[frame], self._things[track.name].shape.extremes)
                self._boxes[track.name] = np.array([extremes.min(0), extremes.max(0)])
                stirred.add(track.name)
        boxes = np.array([self._boxes[track.name] for track in objects]).reshape(-1, 2, 3)

        def near(box: np.ndarray) -> Iterator[ObjectTrack]:
            return (
                objects[k]
                for k in np.flatnonzero(((boxes[:, 0] < box[1] + _CLEAR) & (boxes[:, 1] > box[0] - _CLEAR)).all(1))
            )

        for name, skin in skins.items():
            self._note([name], frame, "floor_depth", -skin.box[0, 1])
            self._measure_feet(name, frame)
            for track in near(skin.box):
                if {name, track.name} & stirred:
                    for figure, points in zip(FIGURES, skin.hands_and_rest, strict=False):
                        self._note([name], frame, figure, -self._distance(track, frame, points, 0.0))
        for pair in combinations(skins, 2):
            if stirred.intersection(pair):
                depth = max(_depth_in(skins[one], skins[other]) for one, other in permutations(pair))
                self._note(list(pair), frame, "character_depth", depth)
        for track in objects:
            if frame and not self._things[track.name].fixed and (track.name in stirred or frame % 5 == 0):
                self._measure_object(track, frame, [*near(self._boxes[track.name])], skins, track.name in stirred)

    def _distance(self, track: ObjectTrack, frame: int, points: np.ndarray, within: float) -> float:
        points = _within(points, self._boxes[track.name], within)
        if not len(points):
            return within
        return least_distance(
            solid_of(self._things[track.name].shape), transform_points(inverse(track.transforms[frame]), points), within
        )

    def _measure_object(
        self, track: ObjectTrack, frame: int, near: list[ObjectTrack], skins: dict[str, _Skin], has_moved: bool
    ) -> None:
        """What it does is laid to those who touch it, or else to everybody."""

        def outline(own: ObjectTrack) -> np.ndarray:
            return transform_points(own.transforms[frame], self._things[own.name].shape.outline)

        gap = float(self._boxes[track.name][0, 1])
        for other in (other for other in near if other is not track):
            gap = min(
                gap,
                self._distance(other, frame, outline(track), _CLEAR),
                self._distance(track, frame, outline(other), _CLEAR),
            )
        if -1e-4 < gap < _CLEAR:
            return
        touching = [
            name for name, skin in skins.items() if self._distance(track, frame, skin.points, _CLEAR) < _IN_HAND
        ]
        if has_moved:
            self._note(touching or list(skins), frame, "object_depth", -gap)
        heights = transform_points(
            track.transforms[max(frame - 2, 0) : frame + 3], self._things[track.name].shape.centre
        )[:, 1]
        is_falling = (np.diff(heights, 2) * self._recording.fps**2 < -GRAVITY / 2).any()
        if gap >= _CLEAR and not touching and not is_falling:
            self._note(list(skins), frame, "floating", (1 if has_moved else 5) / self._recording.fps)

    def _measure_feet(self, name: str, frame: int) -> None:
        """A foot slides by as much as its slowest point on the floor does, for as long as it stays down."""
        skin = self._skins[name]
        for foot, own in enumerate(skin.feet):
            (before, slid), sole = self._slides[name][foot], skin.points[own]
            down = (
                np.maximum(sole[:, 1], before[:, 1]) < skin.floor + _ON_THE_FLOOR if len(before) else np.zeros(0, bool)
            )
            step = float(np.linalg.norm((sole - before)[down, ::2], axis=1).min()) if down.any() else np.inf
            self._slides[name][foot] = sole, slid + step if step < 0.5 else 0.0
            self._note([name], frame, "foot_slide", self._slides[name][foot][1])

    def _measure_slips(self) -> None:
        """How far a held object has moved in the wrist's frame since the fingers last moved."""
        recording, tracks = self._recording, {track.name: track for track in self._recording.objects}
        for k, mark in enumerate(recording.marks):
            ends = (m.time for m in recording.marks[k + 1 :] if (m.character, m.side) == (mark.character, mark.side))
            end = next(ends, recording.duration) - _TICK if mark.kind == "grasp" else 0.0
            skin, extremes, first = self._skins[mark.character], self._things[mark.object].shape.extremes, None
            digits, was = (
                [
                    k
                    for k, name in enumerate(skin.track.figure.skeleton.names)
                    if re.fullmatch(rf"{mark.side}_({'|'.join(DIGITS)})3", name)
                ],
                None,
            )
            for frame in range(int(np.ceil(mark.time * recording.fps - 1e-6)), int(end * recording.fps) + 1):
                wrist = (frames := skin.track.frames(frame))[skin.wrists[mark.side]]
                fingers = transform_points(inverse(wrist), frames[digits, :3, 3])
                is_worked, was = was is not None and np.abs(fingers - was).max(initial=0) > _AT_WORK, fingers
                held = transform_points(inverse(wrist) @ tracks[mark.object].transforms[frame], extremes)
                first = held if first is None or is_worked else first
                self._note([mark.character], frame, "slip", float(np.linalg.norm(held - first, axis=1).max()))


def _depth_in(skin: _Skin, other: _Skin) -> float:
    """Of the first's points in the second."""
    if (skin.box[0] > other.box[1]).any() or (skin.box[1] < other.box[0]).any():
        return 0.0
    vertices = other.points[: other.vertex_count]
    points = _within(skin.points, other.box, 0.0)
    if not len(points) or not len(
        theirs := _within(other.points, np.array([points.min(0), points.max(0)]), _NEAR_SKIN)
    ):
        return 0.0
    points = points[np.isfinite(KDTree(theirs, balanced_tree=False).query(points, distance_upper_bound=_NEAR_SKIN)[0])]
    return -float(signed_distances(tree_over(vertices, *other.branches), points)[0].min()) if len(points) else 0.0


def _within(points: np.ndarray, box: np.ndarray, margin: float) -> np.ndarray:
    for axis in (0, 2, 1):
        points = points[(points[:, axis] > box[0, axis] - margin) & (points[:, axis] < box[1, axis] + margin)]
    return points
