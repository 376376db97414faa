"""First guesses at where a wrist could be for a type of grasp."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..body.hand import AXES, FLEXION, PAD, Hand
from ..geometry.solids import distances, pack
from ..geometry.transforms import across, rigid, rotation, transform_points, unit
from ..geometry.tree import cast
from ..support.memo import weak_cache
from ..world.objects import Thing
from ..world.ports.port import Port
from .database import GraspType, Lie

_SITES = 400
_ROLLS = 16
_FARTHEST_OUT = 0.2  # hand lengths
_TYPICAL = 0.7  # the share of the guesses that follow the type's typical object, if it has one
_LONG = 1.4  # times as long as wide


@dataclass(frozen=True, eq=False)
class Sites:
    """Points on an object, in the world, each with the chord that runs through the object from it."""

    points: np.ndarray
    inward: np.ndarray
    widths: np.ndarray  # infinity where the chord does not come out again


def find_sites(thing: Thing, port: Port | None) -> Sites:
    points, normals = thing.shape.samples(_SITES * (1 if port is None else 20))
    if port is not None:
        beyond = port.outside(points)
        near = np.flatnonzero(beyond <= beyond.min() + 0.006)
        points, normals = (values[near[:: max(1, len(near) // _SITES)]] for values in (points, normals))
    solids = pack([(thing.shape, np.eye(4))])
    flipped = distances(solids, points + 0.002 * normals) < distances(solids, points - 0.002 * normals)
    inward = np.where(flipped, normals, -normals)
    widths = cast(thing.shape.tree, points + 2e-4 * inward, inward)
    return Sites(transform_points(thing.transform, points), inward @ thing.transform[:3, :3].T, widths)


@weak_cache
def facings(hand: Hand, grasp_type: GraspType) -> np.ndarray:
    """(16, 3): the way that each link should push on the object, in its own frame."""
    ways = hand.arrays.links[:, PAD].copy()
    for name, surface in grasp_type.touches.items():
        if link := hand.link(name):
            along = np.cross(ways[link], hand.arrays.links[link, AXES + FLEXION[link - 1]])
            side = across(across(hand.directions[1], along), ways[link])
            ways[link] = unit({"pad": ways[link], "tip": ways[link] + along, "side": side, "far-side": -side}[surface])
    return ways


def touch_points(hand: Hand, grasp_type: GraspType) -> np.ndarray:
    """(16, 3): the middle of the surface with which each link should touch, in its own frame."""
    points, ways = hand.pads.copy(), facings(hand, grasp_type)
    for name, surface in grasp_type.touches.items():
        if surface == "pad" or not (link := hand.link(name)):
            continue
        if surface == "tip":
            spheres = hand.arrays.spheres[hand.sphere_links == link]
            foremost = spheres[(spheres[:, :3] @ ways[link] + spheres[:, 3]).argmax()]
            points[link] = foremost[:3] + foremost[3] * ways[link]
        else:  # the far side mirrors the near one about the bone
            points[link] = hand.flanks[link] + 2 * max(0.0, -hand.flanks[link] @ ways[link]) * ways[link]
    return points


@weak_cache
def jaws(hand: Hand, grasp_type: GraspType, share: float) -> np.ndarray | None:
    """Where the first digit touches, and the middle of the two that oppose it, part-way closed.

    The first is the thumb, or a finger that presses with its far side. None if there is no such digit.
    """
    surfaces = {link: surface for name, surface in grasp_type.touches.items() if (link := hand.link(name))}
    outermost = [max(own) for digit in range(5) if (own := [k for k in surfaces if (k - 1) // 3 == digit])]
    if len(outermost) < 2 or (outermost[0] > 3 and surfaces[outermost[0]] != "far-side"):
        return None
    frames = hand.frames(hand.limited(grasp_type.start + share * (grasp_type.end - grasp_type.start)))
    points = transform_points(frames[outermost], touch_points(hand, grasp_type)[outermost])
    return np.array([points[0], points[1:3].mean(0)])


@weak_cache
def anchor(hand: Hand, grasp_type: GraspType) -> tuple[np.ndarray, np.ndarray]:
    """The point of the open hand that is brought to the object, and the way that it faces."""
    if (lie := grasp_type.lie) is not None:
        return hand.length * (lie.at - lie.width / 2 * lie.across) @ hand.directions, lie.across @ hand.directions
    link = hand.link(grasp_type.rests_on) if grasp_type.rests_on else None
    links = [k for name in grasp_type.touches if (k := hand.link(name)) is not None] if link is None else [link]
    share = 0.5 if link is None else 0.0
    frames = hand.frames(hand.limited(grasp_type.start + share * (grasp_type.end - grasp_type.start)))[links]
    way = unit(np.einsum("lij,lj->i", frames[:, :3, :3], facings(hand, grasp_type)[links]))
    return transform_points(frames, touch_points(hand, grasp_type)[links]).mean(0), way


def propose(
    hand: Hand,
    grasp_type: GraspType,
    sites: Sites,
    natural: np.ndarray,
    aim: np.ndarray,
    count: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """Up to `count` wrist frames, favouring those turned like `natural` that take hold near `aim`."""
    if grasp_type.cannot_lift:
        return np.empty((0, 4, 4))

    def likeliest(wrists: np.ndarray, spots: np.ndarray, misfit: np.ndarray, most: int) -> np.ndarray:
        strain = misfit + _strain(hand, wrists, natural)
        odds = -strain - 2.5 * np.linalg.norm(spots - aim, axis=1) / hand.length + rng.gumbel(size=strain.shape)
        return np.ascontiguousarray(wrists.reshape(-1, 4, 4)[np.argsort(-odds.ravel())[:most]])

    found = np.empty((0, 4, 4))
    if grasp_type.lie is not None and np.isfinite(sites.widths).any():
        found = likeliest(*_as_it_lies(hand, grasp_type, grasp_type.lie, sites, rng), int(_TYPICAL * count))
    wrists, spots = _at_any_roll(hand, grasp_type, sites, rng)
    return np.concatenate([found, likeliest(wrists, spots, np.zeros(1), count - len(found))]) if len(spots) else found


def easiest(hand: Hand, wrists: np.ndarray, natural: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `count` of the wrist frames, favouring those turned like `natural`."""
    odds = rng.gumbel(size=len(wrists)) - 0.4 * _strain(hand, wrists, natural)
    return np.ascontiguousarray(wrists[np.argsort(-odds)[:count]])


def _strain(hand: Hand, wrists: np.ndarray, natural: np.ndarray) -> np.ndarray:
    """A twist costs less than a swing. For a turn R, tr R = 1 + 2 cos θ, and R − Rᵀ = 2 sin θ [axis]."""
    turns, easy = wrists[..., :3, :3], natural[:3, :3]
    angle = np.arccos(np.clip((np.einsum("...ij,ij->...", turns, easy) - 1) / 2, -0.9999, 0.9999))
    along = np.einsum("...ij,ij->...", turns, easy @ np.cross(np.eye(3), hand.directions[0])) / (2 * np.sin(angle))
    twist = np.minimum(along**2, 1)
    return np.asarray(angle**2 * (twist + (1 - twist) / 0.6**2))


def _at_any_roll(
    hand: Hand, grasp_type: GraspType, sites: Sites, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Wrists (rolls, P, 4, 4) that bring the jaws across each chord, or the anchor to each site, and the P spots."""
    shares = np.linspace(0.1, 1, 10)
    pinches = [] if grasp_type.rests_on else [j for s in shares if (j := jaws(hand, grasp_type, s)) is not None]
    if pinches:
        spans = np.diff(pinches, axis=1)[:, 0]
        apertures = np.linalg.norm(spans, axis=1)
        fits = sites.widths < apertures[0]
        stage = np.abs(sites.widths[fits, None] - apertures).argmin(1)
        points, ways = np.mean(pinches, axis=1)[stage], unit(spans)[stage]
        inward = sites.inward[fits]
        spots = sites.points[fits] + inward * sites.widths[fits, None] / 2
    else:
        point, way = anchor(hand, grasp_type)
        inward, spots = sites.inward, sites.points
        # A thick object lies farther out along the hand than a thin one, beyond the thumb.
        farthest = _FARTHEST_OUT * hand.length * (1.0 if grasp_type.lie is None else 0.3)
        points = point + rng.uniform(0, farthest, (len(spots), 1)) * hand.directions[0]
        ways = np.broadcast_to(way, spots.shape)
    if not len(spots):
        return np.empty((_ROLLS, 0, 4, 4)), spots
    rolls = (np.arange(_ROLLS)[:, None] + rng.random(len(spots))) * 2 * np.pi / _ROLLS
    there, own = _frame_along(inward), _frame_along(ways)  # a roll mixes the second and the third axis
    fixed = there[:, :, :1] * own[:, None, :, 0]
    even = there[:, :, 1:] @ own[:, :, 1:].swapaxes(1, 2)
    odd = there[:, :, 2, None] * own[:, None, :, 1] - there[:, :, 1, None] * own[:, None, :, 2]
    parts = np.zeros((len(spots), 3, 4, 4))
    parts[:, :, :3, :3] = np.stack([fixed, even, odd], 1)
    parts[:, :, :3, 3] = -np.einsum("pkij,pj->pki", parts[:, :, :3, :3], points)
    parts[:, 0, :, 3] += np.insert(spots, 3, 1, axis=1)
    shares = np.stack([np.ones_like(rolls), np.cos(rolls), np.sin(rolls)], -1).swapaxes(0, 1)
    return (shares @ parts.reshape(-1, 3, 16)).reshape(-1, _ROLLS, 4, 4).swapaxes(0, 1), spots


def _as_it_lies(
    hand: Hand, grasp_type: GraspType, lie: Lie, sites: Sites, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Wrists that have the object lie as the type's typical one does, their spots, and how ill each spot's width fits.

    A long object runs either way along `lie.along`. Any other has its middle that way.
    """
    closed = np.isfinite(sites.widths)
    inward, widths = sites.inward[closed], sites.widths[closed]
    point, way = anchor(hand, grasp_type)
    spots = sites.points[closed]
    if not grasp_type.rests_on:
        point, spots = hand.length * lie.at @ hand.directions, spots + inward * widths[:, None] / 2
    middle = sites.points.mean(0)
    _, extents, axes = np.linalg.svd(sites.points - middle, full_matrices=False)
    long = len(extents) > 1 and extents[0] > _LONG * extents[1]
    onward = across((axes[0] if long else middle - spots) + rng.normal(0, 1e-3, spots.shape), inward)
    along = lie.along @ hand.directions
    turns = np.stack([inward, onward, np.cross(inward, onward)], -1) @ np.array([way, along, np.cross(way, along)])
    rolls = np.array([0, np.pi * long] * 2)[:, None] + rng.normal(0, 0.06, (4, len(spots)))
    turns = rotation(rolls[..., None] * inward) @ turns
    misfit = 2.0 * np.log((widths / hand.length + 0.03) / (lie.width + 0.03)) ** 2
    return rigid(turns, spots - turns @ point), spots, misfit


def _frame_along(ways: np.ndarray) -> np.ndarray:
    """Rotations whose first columns are the given unit vectors."""
    second = across(np.eye(3)[np.abs(ways).argmin(1)], ways)
    return np.stack([ways, second, np.cross(ways, second)], -1)
