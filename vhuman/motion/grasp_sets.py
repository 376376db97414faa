"""Grasp sets: the proved grasps of one hand on one shape, kept in the object's frame and fitted to each new situation.

A set is searched for once, at a standard table, for each way up that the object rests, each eighth of a turn that it is
seen from, and each band of heights. It depends on nothing else, so a clip is the same whether or not it was stored.
Characters who are scaled from one standard figure share its sets.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np

from ..animation.limb import Limb
from ..geometry.primitives import primitive
from ..geometry.surface import Material
from ..geometry.transforms import X, Y, Z, across, inverse, rigid, rotation, unit
from ..grasping.budget import PLACEMENT, SETTLING
from ..grasping.choices import Choice, Reacher, natural_reach
from ..grasping.costs import EFFORT
from ..grasping.hold_test import strength_of, target_of
from ..grasping.pools import Pool
from ..grasping.problem import PIVOT
from ..grasping.search import Option, finalists, fingerprint, option_of, rows_of
from ..support.cache import Arrays, cached
from ..support.threads import aside
from ..world.objects import Thing
from ..world.world import solids_of
from .anatomy import Anatomy

SECTORS = 8
HEIGHTS = 0.75, 0.95, 1.15, 1.35, 1.55  # hip heights: the middles of the bands
_SPOT = np.array([0.2, 0.0, 0.5])  # hip heights to the hand's side, and ahead
_TABLE = np.array([1.5, 0.02, 1.0])  # its half size, in hip heights
_EDGE = 0.16  # hip heights from the object's middle to the table's edge
_TILTS = 50  # steps in each part of the object's up vector
_KEPT, _STORED = 5, 5000  # grasps in a set, and sets on disk
_IF_ROUND = 0.6  # of a search, for a ball or a cylinder: by symmetry many placements are alike, and its best is as good
_TURNS = np.radians([0, 14, -14, 30, -30, 55, -55, 85, -85])  # about the upright, at which each grasp is tried
_SCATTER = np.radians(6)
_NUDGES, _NUDGE_SIZE = 60, 0.4
_REFITTING = 800  # further nudges, times the share by which a hand differs in size from its standard
_ROUGH = 2.0  # what a grasp mostly costs beyond that at the table, until it is nudged
_WORSE = 7.0  # the cost beyond that of the set's best, at which a search of this very situation is worth its time
_HALF_TURNS = np.array([np.diag(signs) for signs in ((1, 1, 1), (1, -1, -1), (-1, 1, -1), (-1, -1, 1))], float)


class View(NamedTuple):
    """How an object is presented to a hand, in round figures."""

    up: tuple[int, ...]  # in its own axes
    sector: int
    height: float


def from_set(
    anatomy: Anatomy,
    reacher: Reacher,
    thing: Thing,
    choices: Sequence[Choice],
    obstacles: Sequence[Thing],
    rng: np.random.Generator,
) -> Iterator[tuple[Option, float]]:
    """Those of the set's grasps that are about as good here as at its table, each with the work that it took."""
    if (seen := view_of(anatomy, reacher, thing)) is None:
        return
    standard, side = anatomy.standard, reacher.hand.side
    known, solids = grasp_set(standard, side, thing, choices, seen[0]), solids_of([thing, *obstacles])
    if not len(known["costs"]):
        return
    natural, smaller = natural_reach(reacher, thing.centre), standard.hands[side].length / reacher.hand.length - 1
    expected = known["costs"] + EFFORT * reacher.limb.effort(natural) + reacher.reluctance
    place, target, work = thing.transform @ rigid(seen[1]), target_of(thing, obstacles), 0.0

    nudges = _NUDGES + round(_REFITTING * abs(smaller))

    def fitted(k: int) -> Pool:
        turns = rotation(np.outer(_TURNS + rng.normal(0, _SCATTER) * (_TURNS != 0), Y))
        wrists = rigid(turns, thing.centre - turns @ thing.centre) @ place @ known["wrists"][k]
        parameters = np.tile(known["parameters"][k], (len(turns), 1))
        pool = Pool(reacher, choices[known["indices"][k, 1]], thing, rng, wrists, parameters, natural)
        pool.wrists = wrists @ rigid(position=smaller * pool.problem.vectors[PIVOT])  # so the hollow stays where it was
        pool.improve(solids, len(_TURNS), 0, 0.0, 1)[0]()
        return pool

    pools, unfitted = list[Pool](), list(range(len(known["costs"])))
    while pools or unfitted:
        if unfitted and not (pools and pools[0].costs.min() < expected[unfitted[0]] + _ROUGH):
            pools = sorted([*pools, fitted(unfitted.pop(0))], key=lambda pool: pool.costs.min())
            work += PLACEMENT * len(_TURNS)
            continue
        aside((pool := pools.pop(0)).improve(solids, 1, nudges, _NUDGE_SIZE)[0])
        work += PLACEMENT * nudges
        if pool.costs[0] < expected.min() + _WORSE:
            found = rows_of([(pool, 0)], [reacher], choices, solids)
            yield option_of(found, 0, [reacher], thing, choices, obstacles, target), work + SETTLING
            work = 0.0


def view_of(anatomy: Anatomy, reacher: Reacher, thing: Thing) -> tuple[View, np.ndarray] | None:
    """With the rotation, in the thing's own space, that leaves it looking the same and makes it fit that view.

    None if it is too high or too low for any set.
    """
    bulk = anatomy.bulk
    height = (thing.centre[1] - reacher.base[1, 3] - bulk.rise) / bulk.reach
    band = min(HEIGHTS, key=lambda middle: abs(middle - height))
    if abs(band - height) > 0.51 * (HEIGHTS[1] - HEIGHTS[0]):
        return None
    return _view(thing, _facing(reacher.limb, reacher.base, thing.centre).T @ thing.transform[:3, :3], band)


def grasp_set(anatomy: Anatomy, side: str, thing: Thing, choices: Sequence[Choice], view: View) -> Arrays:
    """The best first. Costs are without the arm's effort to get to the object at all."""
    facts = anatomy.hands[side], anatomy.limbs[side], thing.shape, thing.laden_mass, thing.keep_off, choices
    key = fingerprint(_source(), *facts, tuple(anatomy.bulk), view)
    lock, arrays = _slot(key)

    def fill() -> None:
        with lock:  # another character may have asked for it first
            if not arrays:
                arrays.update(
                    cached("grasp-sets", key, lambda: _searched(anatomy, side, thing, choices, view), _STORED)
                )

    if not arrays:
        aside(fill)
    return arrays


@lru_cache(512)
def _slot(key: str) -> tuple[Lock, Arrays]:
    return Lock(), {}


@lru_cache(1)
def _source() -> bytes:
    return Path(__file__).read_bytes()


def standard_table(anatomy: Anatomy, side: str, thing: Thing, view: View) -> tuple[Thing, Thing]:
    """The thing as it is seen in that view by a body at the origin, and a table under it."""
    limb, size = anatomy.limbs[side], anatomy.bulk.reach
    spot = anatomy.bulk.spot(_SPOT * [1 if side == "l" else -1, 1, 1] + view.height * Y)
    turn = _facing(limb, np.eye(4), spot) @ rotation(2 * np.pi * view.sector / SECTORS * Y) @ _stood(view.up)
    placed = thing.at(rigid(turn, spot - turn @ thing.shape.centre))
    top = (thing.shape.extremes @ turn[1]).min() + placed.transform[1, 3]
    middle = [spot[0], top - size * _TABLE[1], spot[2] + size * (_TABLE[2] - _EDGE)]
    return placed, Thing("table", primitive("box", size * _TABLE, Material()), rigid(None, middle), 1.0, True)


def views_of(thing: Thing) -> list[View]:
    """All those that it has while it rests the way up that it does."""
    turns = rotation(np.outer(np.linspace(0, 2 * np.pi, 4 * SECTORS), Y)) @ thing.transform[:3, :3]
    return sorted({_view(thing, seen, height)[0] for seen in turns for height in HEIGHTS})


def _view(thing: Thing, seen: np.ndarray, height: float) -> tuple[View, np.ndarray]:
    alike = _symmetry(thing, seen)
    up = tuple(np.rint(_TILTS * (seen @ alike)[1]).astype(int).tolist())
    x, _, z = seen @ alike @ _stood(up)[2]
    return View(up, round(np.arctan2(x, z) / (2 * np.pi) * SECTORS) % SECTORS, height), alike


def _searched(anatomy: Anatomy, side: str, thing: Thing, choices: Sequence[Choice], view: View) -> Arrays:
    limb, (placed, table) = anatomy.limbs[side], standard_table(anatomy, side, thing, view)
    reacher = Reacher(anatomy.hands[side], limb, np.eye(4), limb.easiest)
    thoroughness, target = _IF_ROUND if thing.shape.is_round else 1, target_of(placed, [table])
    found = finalists([reacher], placed, choices, solids_of([placed, table]), 0, thoroughness)

    def holds(k: int) -> bool:
        grasp = option_of(found, k, [reacher], placed, choices, [table], target).grasp
        return grasp.fault(strength_of(reacher.hand, grasp.type.strength)) is None

    proved = list(islice(filter(holds, range(len(found["costs"]))), _KEPT))
    return {
        "indices": found["indices"][proved],
        "wrists": inverse(placed.transform) @ found["wrists"][proved].reshape(-1, 4, 4),
        "parameters": found["parameters"][proved],
        "costs": found["costs"][proved] - EFFORT * limb.effort(natural_reach(reacher, placed.centre)),
    }


def _facing(limb: Limb, base: np.ndarray, point: np.ndarray) -> np.ndarray:
    """The upright axes whose Z points from the shoulder, with the trunk straight, toward a point."""
    shoulder = limb.chain.frames(base, np.zeros(len(limb.chain)))[limb.trunk.sum() + 3, :3, 3]
    x, _, z = point - shoulder
    return rotation(np.arctan2(x, z) * Y)


def _stood(up: Sequence[int]) -> np.ndarray:
    """A rotation that takes that direction to Y."""
    upright = unit(up)
    ahead = across(Z if abs(upright[2]) < 0.8 else Y, upright)
    return np.array([np.cross(upright, ahead), upright, ahead])


def _symmetry(thing: Thing, seen: np.ndarray) -> np.ndarray:
    """Of the rotations that leave it looking the same, the one that like views have in common."""
    form = None if thing.ports or thing.keep_off else thing.shape.form
    if form == "sphere":
        return seen.T
    if form == "box":
        return np.asarray(_HALF_TURNS[np.trace(seen @ _HALF_TURNS, axis1=1, axis2=2).argmax()])
    if form == "cylinder":
        axis = seen[:, 1] * np.sign(seen[:, 1] @ (Y + 0.3 * X) or 1.0)
        ahead = across(Z if abs(axis[1]) > 0.7 else Y, axis)
        return np.asarray(seen.T @ np.column_stack([np.cross(axis, ahead), axis, ahead]))
    return np.eye(3)
