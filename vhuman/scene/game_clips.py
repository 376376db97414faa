"""Cutting a bake into game clips: one for each named task, with its travel and with its loop closed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from ..animation.locomotion.foot_contacts import smoothed
from ..animation.locomotion.footing import place_of, root_transforms_at
from ..body.skeleton import SHIFT
from ..formats.recording import CharacterTrack, Mark, ObjectTrack, Recording, Take
from ..geometry.transforms import Y, inverse, rigid, rotation, transform_points
from ..support.errors import InputError

Track = TypeVar("Track", CharacterTrack, ObjectTrack)

_TRAVELS = 0.15  # metres; a loop that ends nearer than this to its start is closed on the spot
_WALKS, _STEADY = 1.5, 0.85  # metres from which a loop is one stride; and the share of the top speed that this has
_STRIDE = 0.5, 1.9  # seconds
_EVEN = 0.25  # seconds over which the hips' sway is left out of the travel


class Cut(NamedTuple):
    name: str
    character: str
    start: float  # seconds into the bake
    end: float
    loops: bool
    is_one_lap: bool


def game_clips(recording: Recording, cuts: Sequence[Cut], is_library: bool, key_error: float) -> Recording:
    """The cuts end to end. In a library each starts at the origin, and has only its character and what that moves."""
    parts, takes, marks, first = list[Recording](), list[Take](), list[Mark](), 0
    for cut in cuts:
        part = _between(recording, *_frames_of(recording, cut))
        part = _closed(part, cut.character) if cut.loops else part
        cast = (
            _cast(part, cut.character)
            if is_library
            else [t.name for t in part.characters] + [t.name for t in part.objects]
        )
        parts.append(_at_the_origin(part, cut.character) if is_library else part)
        takes.append(Take(cut.name, first, first + part.frame_count - 1, cut.loops, frozenset(cast)))
        marks += [replace(mark, time=mark.time + first / part.fps) for mark in part.marks if mark.character in cast]
        first += part.frame_count
    shown = {name for take in takes for name in take.cast}
    characters = [
        replace(
            _joined(own, ("placements", "poses", "touching", "present", "blinks")),
            travel=np.concatenate([_travel(t, recording.fps) for t in own]),
        )
        for own in zip(*(part.characters for part in parts), strict=True)
        if own[0].name in shown
    ]
    objects = [
        _joined(own, ("transforms", "present"))
        for own in zip(*(part.objects for part in parts), strict=True)
        if own[0].name in shown
    ]
    return Recording(recording.fps, first, tuple(characters), tuple(objects), tuple(marks), tuple(takes), key_error)


def _track(recording: Recording, name: str) -> CharacterTrack:
    return next(track for track in recording.characters if track.name == name)


def _hips(track: CharacterTrack) -> np.ndarray:
    return transform_points(track.placements, track.poses[:, SHIFT])


def _frames_of(recording: Recording, cut: Cut) -> tuple[int, int]:
    """Of a loop that walks, the stride that comes nearest to closing."""
    fps, track = recording.fps, _track(recording, cut.character)
    first, last = (min(round(time * fps), recording.frame_count - 1) for time in (cut.start, cut.end))
    if last <= first:
        raise InputError(f"the run {cut.name!r} takes no time, so it makes no clip. Give it a duration, or no name.")
    hips = _hips(track)[first : last + 1, ::2]
    if (
        not cut.loops
        or cut.is_one_lap
        or np.linalg.norm(hips[-1] - hips[0]) < _WALKS * track.figure.skeleton.positions[0, 1]
    ):
        return first, last
    speeds = np.linalg.norm(np.gradient(smoothed(hips, _EVEN * fps), axis=0), axis=1)
    steady, poses = first + np.flatnonzero(speeds > _STEADY * speeds.max()), track.poses[:, :SHIFT]
    pairs = [(a, b) for a in steady.tolist() for b in steady.tolist() if _STRIDE[0] < (b - a) / fps < _STRIDE[1]]
    return min(
        pairs, key=lambda p: np.abs(poses[[p[0] - 2, p[0]]] - poses[[p[1] - 2, p[1]]]).sum(), default=(first, last)
    )


def _between(recording: Recording, first: int, last: int) -> Recording:
    """What is held as it starts is marked as grasped then."""
    start, end, frames = first / recording.fps, last / recording.fps, slice(first, last + 1)
    before = {(mark.character, mark.side): mark for mark in recording.marks if mark.time <= start + 1e-9}
    marks = [replace(mark, time=0.0) for mark in before.values() if mark.kind == "grasp"]
    marks += [replace(mark, time=mark.time - start) for mark in recording.marks if start + 1e-9 < mark.time <= end]

    def cut(track: Track) -> Track:
        arrays = {name: rows[frames] for name, rows in vars(track).items() if isinstance(rows, np.ndarray)}
        return replace(track, **arrays)  # type: ignore[arg-type]

    characters, objects = tuple(map(cut, recording.characters)), tuple(map(cut, recording.objects))
    return Recording(recording.fps, last + 1 - first, characters, objects, tuple(marks))


def _closed(part: Recording, name: str) -> Recording:
    """With what differs between the character's last frame and its first spread over them all, but for its travel."""
    track, shares = _track(part, name), np.linspace(0, 1, part.frame_count)
    change, moved = track.poses[-1] - track.poses[0], track.placements[-1, :3, 3] - track.placements[0, :3, 3]
    change[:SHIFT] -= 2 * np.pi * np.round(change[:SHIFT] / (2 * np.pi))
    stays = Y if np.linalg.norm(np.diff(_hips(track)[[0, -1], ::2], axis=0)) > _TRAVELS else np.ones(3)
    change[SHIFT] *= stays
    turn = place_of(inverse(track.placements[0]) @ track.placements[-1])[2] * (not (stays == Y).all())
    placements = (
        rigid(None, -np.outer(shares, moved * stays)) @ track.placements @ rigid(rotation(-np.outer(shares, turn * Y)))
    )
    closed = replace(track, poses=track.poses - np.multiply.outer(shares, change), placements=placements)
    holds = {mark.object: mark for mark in part.marks if mark.character == name}

    def carried(own: ObjectTrack) -> ObjectTrack:
        if (mark := holds.get(own.name)) is None or mark.time > 0:
            return own
        wrist = track.figure.skeleton.index[f"{mark.side}_wrist"]
        was, now = (np.array([each.frames(k)[wrist] for k in range(part.frame_count)]) for each in (track, closed))
        return replace(own, transforms=now @ inverse(was) @ own.transforms)

    characters = tuple(closed if own is track else own for own in part.characters)
    return replace(part, characters=characters, objects=tuple(map(carried, part.objects)))


def _cast(part: Recording, name: str) -> list[str]:
    """The character, what it holds, and what moves in nobody's hand."""
    own, held = ({mark.object for mark in part.marks if only in (None, mark.character)} for only in (name, None))
    moving = {track.name for track in part.objects if np.ptp(track.transforms, axis=0).max() > 1e-4}
    return [name, *(own | (moving - held))]


def _at_the_origin(part: Recording, name: str) -> Recording:
    back = inverse(_travel(_track(part, name), part.fps)[0])
    characters = (replace(track, placements=back @ track.placements) for track in part.characters)
    objects = (replace(track, transforms=back @ track.transforms) for track in part.objects)
    return replace(part, characters=tuple(characters), objects=tuple(objects))


def _travel(track: CharacterTrack, fps: float) -> np.ndarray:
    """Frames on the floor under the hips, which face as the body does."""
    headings = np.arctan2(track.placements[:, 0, 2], track.placements[:, 2, 2])
    return root_transforms_at(np.column_stack([smoothed(_hips(track)[:, ::2], _EVEN * fps), headings]), 0.0)


def _joined(tracks: Sequence[Track], fields: Sequence[str]) -> Track:
    given = (name for name in fields if getattr(tracks[0], name) is not None)
    return replace(tracks[0], **{name: np.concatenate([getattr(own, name) for own in tracks]) for name in given})  # type: ignore[arg-type]
