"""Which grip an object is used in, and by which part, going by its shape alone."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...geometry.shape import Shape
from ...geometry.solids import distances, pack
from ...geometry.transforms import Y, across, rigid, unit
from ...geometry.tree import cast
from .affordance import Affordance, Handle
from .cloud import principal
from .port import Port

_POINTS = 8000
_SLICE = 0.006  # metres, as are all that follow
_FIST = 0.075  # the length of handle, or the height of opening, that four fingers need
_THICKEST = 0.062  # of a handle
_PEN = 0.085, 0.26, 0.0225  # its least and greatest length, and its greatest girth
_CROOKED = 0.007  # by which a handle may stray from a line
_FLAT, _THIN = 0.6, 0.5  # a blade has this share of its surface facing one way, and is this thin for its width
_WIDEST_DISH = 0.31  # that is taken in one hand
_DISHED = 5.0  # the least curvature of a bowl, in 1/m
_UPRIGHT = 0.8  # a cosine


def find_handle(shape: Shape, ports: tuple[Port, ...]) -> Handle:
    """`ports` are those that were found from the shape."""
    best, loops = ports[0], [port for port in ports if port.kind == "loop"]
    if loops and np.ptp(shape.bounds, axis=0).min() > 0.045:
        if (
            len(loops) > 1
            or abs(loops[0].frame[1, 1]) < _UPRIGHT
            or not (opening := _opening(shape, loops[0].frame[:3, 3]))
        ):
            return Handle("none")
        out = opening.frame[:3, 2]
        inner = opening.frame[:3, 3] + opening.half[2] * out
        bar = inner + min(cast(shape.tree, (inner + 0.001 * out)[None], out[None].copy())[0], 0.04) / 2 * out
        ends = bar + np.outer([-1, 1], opening.half[1] * Y)
        return Handle("fist" if 2 * opening.half[1] > _FIST else "loop", ends)
    if best.kind == "rim":
        sizes = np.ptp(shape.bounds, axis=0)
        is_a_dish = abs(best.frame[1, 1]) < 0.3 and sizes[1] < 0.5 * sizes[::2].min() and sizes.max() < _WIDEST_DISH
        return Handle("rim" if is_a_dish and not any(port.kind == "handle" for port in ports) else "none")
    if best.kind not in ("handle", "body") or best.form == "sphere":
        return Handle("none")
    return _tool(shape, best)


def affordance_from(shape: Shape, handle: Handle, cup: Port | None, holds: bool) -> Affordance:
    """`cup` is the inside of one, and `holds` says that it has a hollow of any depth."""
    inside = () if cup is None else (cup,)
    if handle.ends is None or handle.grip in ("rim", "none"):
        return Affordance(handle.grip, inside, is_upright=handle.grip == "rim")
    (butt, neck), (points, normals) = handle.ends, shape.samples(_POINTS)
    axis, length = unit(neck - butt), float(np.linalg.norm(neck - butt))
    along = (points - butt) @ axis
    aside = points - butt - np.outer(along, axis)
    radii, middle = np.linalg.norm(aside, axis=1), (butt + neck) / 2
    opening = (
        _opening(shape, middle)
        if abs(axis[1]) > _UPRIGHT and np.linalg.norm((shape.centre - middle)[::2]) > 0.03
        else None
    )
    near = radii[np.abs(along - length / 2) < max(0.25 * length, _SLICE)]
    girth = 2 * float(np.median(near[near < 3 * near.min() + 0.012])) if len(near) else 0.02
    tip = points[along > along.max() - 0.002].mean(0)
    if opening is not None:
        return Affordance(handle.grip, inside, butt, neck, girth, -opening.frame[:3, 2], tip, opening, True)
    beyond, is_fist = along > length + _SLICE, handle.grip == "fist"
    front = (
        _front(aside[beyond], normals[beyond], axis, girth, float(along.max()) - length)
        if is_fist and beyond.sum() > 20
        else np.zeros(3)
    )
    if handle.grip == "pen" and beyond.sum() > 20:
        front = _hollow(points[beyond & (along > along.max() - 0.045)])
    blade = _blade(points[beyond], normals[beyond], axis, handle.grip) if beyond.sum() > 20 and not holds else ()
    is_reversible = handle.grip == "pen" and not beyond.any()
    found = Affordance(handle.grip, (*inside, *blade), butt, neck, girth, front, tip, None, holds, is_reversible)
    return replace(found, is_in_line=is_fist and bool(radii[along > length + 0.02].max(initial=1) < 0.3 * girth))


def _opening(shape: Shape, bar: np.ndarray) -> Port | None:
    """The hole between an upright bar and the body."""
    out = across(bar - shape.bounds.mean(0), Y)
    through, reach = np.cross(Y, out), np.arange(-0.06, 0.021, 0.002)
    tries = (bar + reach[:, None, None] * out + np.arange(-0.02, 0.021, 0.004)[:, None] * Y).reshape(-1, 3)
    room = distances(pack([(shape, np.eye(4))]), tries)[:, 0]
    hits = np.array(
        [cast(shape.tree, tries, np.tile(way, (len(tries), 1))) for way in (Y, -Y, out, -out, through, -through)]
    )
    enclosed = np.isfinite(hits[:4]).all(0) & (hits[4:] > 0.03).all(0) & (room > 0.004)
    if not enclosed.any():
        return None
    best = int(np.argmax(np.where(enclosed, room + 0.1 * hits[:2].min(0), -1)))
    up, down, outward, inward = hits[:4, best]
    middle = tries[best] + (up - down) / 2 * Y + (outward - inward) / 2 * out
    half = np.array([0.002, up + down, outward + inward]) / 2
    return Port("opening", "box", rigid(np.column_stack([through, Y, out]), middle), half)


def _tool(shape: Shape, port: Port) -> Handle:
    """A straight handle with something else on one end, or else a rod of a pen's size."""
    points, (_, axis, _, middle) = shape.samples(_POINTS)[0], port.frame[:3].T
    along = (points - middle) @ axis
    size, girth = float(np.ptp(along)), 2 * float(np.sqrt(port.half[0] * port.half[2]))
    if 2 * port.half[1] > 0.9 * size and np.linalg.norm(np.cross(points - middle, axis), axis=1).max() < girth:
        if not (_PEN[0] < size < _PEN[1] and girth < _PEN[2] and port.half[0] > 0.5 * port.half[2]):
            return Handle("none")
        ends = middle + np.outer([along.min(), along.max()], axis)
        radii = np.linalg.norm(np.cross(points - middle, axis), axis=1)
        low, high = radii[along < along.min() + 0.015].mean(), radii[along > along.max() - 0.015].mean()
        if min(low, high) > 0.75 * max(low, high):
            return Handle("pen", ends)
        ends = ends if high < low else ends[::-1]
        return Handle("pen", np.array([ends[0], ends[1] + 0.012 * unit(ends[0] - ends[1])]))
    if port.kind == "body" and (2 * port.half[1] > 0.45 * size or size < 0.25):
        return Handle("none")
    if (ends := _straight_run(points, port)) is None:
        return Handle("none")
    axis, length = unit(ends[1] - ends[0]), float(np.linalg.norm(ends[1] - ends[0]))
    along = (points - ends[0]) @ axis
    radii = np.linalg.norm(np.cross(points - ends[0], axis), axis=1)
    reaches = [np.hypot(past, radii)[past > 0].max(initial=0) for past in (-along, along - length)]
    if reaches[0] > reaches[1]:
        ends, along = ends[::-1], length - along
    own, working = radii[(along > 0) & (along < length) & (radii < _THICKEST)], along > length + 0.01
    if working.sum() < 20 or 2 * np.median(own) > _THICKEST:
        return Handle("none")
    has_head = np.quantile(radii[working], 0.95) > 1.6 * np.quantile(own, 0.9)
    sizes = np.ptp(points[working] @ principal(points[working]), axis=0)
    is_slim = sizes[0] < 0.9 * np.median(own) and sizes[2] > 0.04
    if not (has_head or is_slim):
        return Handle("none")
    is_knife = along.max() - length > 0.42 * size and sizes[0] < 0.25 * sizes[1]
    is_fine = size < _PEN[1] and 2 * np.median(own) < _PEN[2] and radii[working].max() < 0.03
    return Handle("pen" if is_fine and not is_knife else "fist", ends)


def _straight_run(points: np.ndarray, port: Port) -> np.ndarray | None:
    """The ends of the stretch, in and beyond a port, that is slim, even and straight."""
    local = (points - port.frame[:3, 3]) @ port.frame[:3, :3]
    local = local[np.hypot(local[:, 0], local[:, 2]) < 2 * port.half[::2].max() + 0.015]
    count = int(np.abs(local[:, 1]).max() / _SLICE) + 1
    rows = (local[:, 1] / _SLICE + count).astype(int)
    low, high = np.full((2 * count, 2), np.inf), np.full((2 * count, 2), -np.inf)
    np.minimum.at(low, rows, local[:, ::2])
    np.maximum.at(high, rows, local[:, ::2])
    heights, widths = (np.arange(2 * count) - count + 0.5) * _SLICE, np.abs(high - low).max(1)
    within = np.flatnonzero((np.abs(heights) < port.half[1]) & np.isfinite(widths))
    if len(within) * _SLICE < 0.6 * _FIST:
        return None
    usual = np.median(widths[within])
    even = (widths < 1.3 * usual + 0.002) & (widths > 0.45 * usual)
    runs = np.split(np.arange(len(even)), np.flatnonzero(np.diff(even)) + 1)
    run = max(runs, key=lambda run: even[run[0]] * np.isin(run, within).sum())
    if len(run) * _SLICE < 0.6 * _FIST:
        return None
    middles = (low[run] + high[run]) / 2
    slope, offset = np.polyfit(heights[run], middles, 1)
    if np.quantile(np.linalg.norm(middles - np.outer(heights[run], slope) - offset, axis=1), 0.9) > _CROOKED:
        return None
    ends = heights[run[[0, -1]]] + np.array([-0.5, 0.5]) * _SLICE
    return np.asarray(
        np.insert(np.outer(ends, slope) + offset, 1, ends, axis=1) @ port.frame[:3, :3].T + port.frame[:3, 3]
    )


def _front(aside: np.ndarray, normals: np.ndarray, axis: np.ndarray, girth: float, length: float) -> np.ndarray:
    """Where a head stands out, a blade or a barrel is thinner, or a hammer is blunter. Zero if both sides are alike."""
    wide = across(principal(aside)[:, 2], axis)
    out, through = aside @ wide, aside @ np.cross(axis, wide)
    low, high = np.quantile(out, [0.003, 0.997])
    ends = out < low + 0.15 * (high - low), out > high - 0.15 * (high - low)
    thick = [float(np.ptp(through[end])) + 0.0002 for end in ends]
    is_blade = np.ptp(through) < 0.25 * (high - low) and length > high - low
    if abs(low + high) > max(0.25 * (high - low), 0.6 * girth):
        return np.asarray(wide * np.sign(low + high))
    if is_blade or np.ptp(through) > 1.35 * girth:
        return np.asarray(wide * np.sign(thick[0] - thick[1]) * (max(thick) > 1.3 * min(thick)))
    blunt = [int((end & (sign * normals @ wide > 0.9)).sum()) for end, sign in zip(ends, (-1, 1), strict=True)]
    return np.asarray(
        wide * np.sign(blunt[1] - blunt[0]) * (high - low > 2.2 * girth and max(blunt) > 1.6 * min(blunt))
    )


def _hollow(points: np.ndarray) -> np.ndarray:
    """The way that a spoon's bowl faces. Zero if they are not dished."""
    ways = principal(points)
    local = (points - points.mean(0)) @ ways
    bends = np.linalg.lstsq(np.column_stack([local[:, 1:] ** 2, np.ones(len(local))]), local[:, 0])[0][:2]
    return np.asarray(
        ways[:, 0] * np.sign(bends.sum()) * (abs(bends.sum()) > _DISHED and np.ptp(local[:, 1]) > 2 * _SLICE)
    )


def _blade(points: np.ndarray, normals: np.ndarray, axis: np.ndarray, grip: str) -> tuple[Port, ...]:
    """The box round a working end that is flat, or that goes into a mouth."""
    thin = across(principal(np.vstack([normals, -normals]))[:, 2], axis)
    turn = np.column_stack([thin, axis, np.cross(thin, axis)])
    low, high = (points @ turn).min(0), (points @ turn).max(0)
    is_flat = np.mean(np.abs(normals @ thin) > 0.8) > _FLAT and high[0] - low[0] < _THIN * (high[2] - low[2]) + 0.004
    if high[2] - low[2] < 2 * _SLICE or not (is_flat or grip == "pen"):
        return ()
    low[1] += _SLICE
    name = "bowl" if grip == "pen" else "blade"
    return (Port(name, "box", rigid(turn, turn @ (low + high) / 2), np.abs(high - low) / 2 + 0.001),)
