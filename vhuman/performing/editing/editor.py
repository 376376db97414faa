"""The path editor: refits a clip's poses and timing to handles that have moved.

Handles are put on the path of the pelvis: at its ends, at the lowest point of each step, and at each take-off, apex and
landing. The edit moves them, and the poses are fitted to the new path.

- A planted foot moves as a whole, so it slides no more than it did. The hips turn and come down for a longer step.
- A flight that rises k times as high lasts √k times as long, so it has the clip's own gravity. The push and the landing
  are retimed to meet its speed.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...animation.locomotion.path_deformation import spatial
from ...body.hanim import SIDES, kind
from ...geometry.transforms import Y, rigid, rotation, transform_points
from ...support.errors import InputError
from .flight import Timing, eased, retimed
from .floor_path import FloorPath
from .hip_adjustment import hip_shifts, hip_twist
from .legs import about, solve_leg
from .motion import Motion
from .parameterisation import STRIDE, Handles, check_edit, check_factor, find_handles

_DEEPEST = 0.55  # legs by which the hips may be lowered


@dataclass(frozen=True, eq=False)
class Edited:
    motion: Motion
    frames: np.ndarray  # the source's frame that each new one comes from
    lowered: float  # metres by which the hips had to come down, at most


class OutOfReach(InputError):
    pass


def edit_motion(motion: Motion, edit: str, factor: float) -> Edited:
    """Scale a clip's jump height, jump distance or stride."""
    check_edit(motion, edit)
    check_factor(factor)
    handles = find_handles(motion)
    try:
        return refit(motion, handles, handles.scaled(edit, factor))
    except OutOfReach as error:
        fits, fails = 1.0, factor
        for _ in range(6):
            try:
                refit(motion, handles, handles.scaled(edit, middle := (fits + fails) / 2))
                fits = middle
            except OutOfReach:
                fails = middle
        raise InputError(f"{error} This clip takes a factor of up to {np.floor(20 * fits) / 20:g}.") from None


def describe(motion: Motion, edit: str, factor: float, edited: Edited) -> str:
    handles = find_handles(motion)
    before = handles.extent(edit, handles.places) * motion.metres
    count, noun = (len(motion.contacts.steps), "step") if edit == STRIDE else (len(motion.contacts.jumps), "jump")
    text = f"{edit.replace('-', ' ')} ×{factor:.2f}: {before:.2f} m becomes {before * factor:.2f} m"
    text += f" over {count} {noun}s" if edit == STRIDE else f" in the largest of {count} {noun}s" * (count > 1)
    return text + f"; the hips come down by up to {100 * edited.lowered:.0f} cm" * (edited.lowered > 0.02)


def refit(motion: Motion, handles: Handles, placed: np.ndarray) -> Edited:
    """Of the handles' heights, only those of the apexes count."""
    apexes = np.flatnonzero(handles.kinds == "apex")
    timing = retimed(motion, list(placed[apexes, 1] - handles.places[apexes - 1, 1]))
    posed, course, source = motion.at(timing.frames), FloorPath(motion, handles, placed), np.arange(len(motion))

    def carried(change: tuple[np.ndarray, np.ndarray], pivots: np.ndarray, frames: np.ndarray) -> np.ndarray:
        shifts, turns = (np.interp(frames, source, values) for values in change)
        return np.asarray(rigid(None, spatial(shifts) + timing.shifts) @ about(rotation(turns[:, None] * Y), pivots))

    body = carried(course.pelvis(), posed.pelvis, timing.steady)
    feet = [carried(course.foot(foot), posed.feet[:, foot, 0], timing.frames) for foot in (0, 1)]
    body[:, :3, 3] += eased(transform_points(body, posed.pelvis) - posed.pelvis, timing.flights, motion.fps)
    for foot, change in enumerate(feet):
        change[:, 1, 3] = np.maximum(change[:, 1, 3], _lowest_drop(posed.feet[:, foot, :, 1].min(1), timing))
    planted, now = np.zeros((len(posed), 2), bool), np.arange(len(posed))
    for foot, plants in enumerate(motion.contacts.plants):
        for first, last in plants:
            planted[(timing.frames > first - 0.5) & (timing.frames < last + 0.5), foot] = True
    pelvis = hip_twist(posed, feet, body) @ body
    shifts = hip_shifts(posed, pelvis, feet, planted)
    for start, end in timing.flights:  # a flight stays a parabola
        flying = (now > start) & (now < end)
        shifts[flying] = np.linspace(shifts[int(start)], shifts[int(np.ceil(end))], flying.sum() + 2)[1:-1]
    pelvis[:, :3, 3] += shifts
    if (dip := -shifts[:, 1]).max() > _DEEPEST:
        raise OutOfReach(f"the step at {dip.argmax() / posed.fps:.2f} s would be out of the legs' reach.", posed.source)
    return Edited(_posed(posed, pelvis, body, feet), timing.frames, float(dip.max()) * motion.metres)


def _lowest_drop(sole: np.ndarray, timing: Timing) -> np.ndarray:
    """A foot in a lowered jump keeps a tenth of its height over the floor."""
    drop = np.zeros(len(sole))
    for start, end in timing.flights:
        own = slice(int(start), int(np.ceil(end)) + 1)
        drop[own] = -0.9 * np.maximum(sole[own] - np.linspace(sole[own][0], sole[own][-1], len(sole[own])), 0)
    return drop


def _posed(posed: Motion, pelvis: np.ndarray, facing: np.ndarray, feet: list[np.ndarray]) -> Motion:
    """With the pelvis and each foot moved by those transforms. The trunk and the knees turn only as `facing` does."""

    def untwisted(node: int) -> np.ndarray:
        return np.asarray(
            rigid(None, transform_points(pelvis, posed.path(node)) - transform_points(facing, posed.path(node)))
            @ facing
        )

    changes, hips = {posed.root: pelvis}, posed.lineage(posed.joints["l_hip"])
    for node in [node for name, node in posed.joints.items() if kind(name) == "spine" and node not in hips][:1]:
        changes[node] = untwisted(node)
    for side, change in zip(SIDES, feet, strict=True):
        nodes = posed.leg(side)
        body, knee, ankle = untwisted(nodes[0]), *map(posed.path, nodes[1:])
        thigh = body @ posed.space @ posed.in_file(nodes[0])
        upper, lower = solve_leg(
            thigh, transform_points(body, knee), transform_points(body, ankle), transform_points(change, ankle)
        )
        short = transform_points(lower @ body, ankle) - transform_points(change, ankle)
        changes |= dict(zip(nodes, (upper @ body, lower @ body, rigid(None, short) @ change), strict=True))
    local, back = posed.local.copy(), np.linalg.inv(posed.space)
    for node, change in changes.items():
        above = next((changes[other] for other in posed.lineage(node)[-2::-1] if other in changes), np.eye(4))
        parent = back @ above @ posed.space @ posed.in_file(int(posed.parents[node]))
        local[:, node] = np.linalg.solve(parent, back @ change @ posed.space @ posed.in_file(node))
    return posed.with_local(local)
