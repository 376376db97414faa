"""Think first: try many placements of a hand's spheres, and offer the ones that hold, best first.

1. Sampling. For each type, some hundreds of wrist frames are drawn at the object's ports, near the arm's easiest turn
   of the hand.
2. Closure. The hand, as about 150 spheres fitted inside its own skin, closes on the object's distance field. A finger
   group stops when one of its fingers touches, and the outer segments wrap on.
3. Local search. The best placements take random steps downhill, in the wrist's frame and in eight ways of varying the
   type's postures.
4. Settling. The best are closed again with the real skin against the real triangles, and must pass the hold test.
5. The approach. The first for which a route is clear is carried out.

A placement's cost adds up:

- Effort: joints near their easiest angles, and a still trunk.
- Touch: the type's surfaces on the object, squarely, off corners; a thumb that opposes.
- Hold: little force against the weight and against jolts, for the type's strength, with a friction of only 0.58.
- Place: the best port, near the centre of mass; a cylinder by its sides.
- Room: clearance from other things and between the fingers, also on the way in.

A settled grasp that would not hold any way up with a friction of 0.5 gives way to one that would.

Unasked, it tries the nearer hand with the cylindrical, spherical, palmar and tip grasps, and Feix's extension type at a
rim. If none works, it tries both hands and more types, for longer, and then other places to stand. The work of one
decision is counted, and it gives up with its reason after about as much as six plain searches take. So the longer
search is made from one place only. If the fingers close and do not hold, because the object has moved, the hand opens
and tries another grasp, twice at most.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..body.hand import Hand
from ..geometry.shape import Shape
from ..geometry.solids import Solids, distances
from ..support.cache import Arrays, cached, digest
from ..support.jobs import pause
from ..support.threads import aside, run_all
from ..world.objects import Thing
from ..world.ports.port import Port
from ..world.world import solids_of
from .budget import PLACEMENT, SETTLING, SearchBudget
from .choices import Choice, Reacher
from .closure import CONTACT
from .contact_refinement import Target
from .costs import approach_way
from .database import GraspType
from .grasp import Candidate, Grasp, settle
from .hold_test import brace_on, target_of
from .local_search import improve
from .pools import GUESSES, Pool
from .problem import CLOSED, READY, RESTING, WIDE
from .wrist_sampling import find_sites

# Rounds of improvement: placements that go on, places assured to each pool, nudges for each, and their size.
_ROUNDS = ((52, 5, 20, 1.0), (20, 1, 50, 0.8), (9, 0, 130, 0.5), (7, 0, 130, 0.35))
_GO_ON = 20  # first guesses of one job that may be among those
_FAIR = 45.0  # unless the best placement costs less than this, a round has twice the nudges
_FINE, _SETTLED = 0.5, 1.0  # a round of nudges so small that gains less than this is the last
_HOPELESS = 105.0  # a placement that costs this much does not hold as spheres, whatever its skin may snag on
_FAR_OFF = 165.0  # and if the best costs this much after a round, further rounds will not mend it
_REMEMBERED = 2000  # searches in the cache
_digests: WeakKeyDictionary[object, str] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Option:
    reacher: Reacher
    grasp: Grasp
    angles: np.ndarray  # the limb's
    cost: float


def search(
    reachers: Sequence[Reacher],
    thing: Thing,
    choices: Sequence[Choice],
    obstacles: Sequence[Thing],
    seed: int,
    thoroughness: int = 1,
    budget: SearchBudget | None = None,
) -> Iterator[Option]:
    """Candidate grasps, settled against the skin as they are asked for. `Grasp.fault` says whether each holds.

    The cache's key is the whole situation, so a remembered search gives just what a fresh one would.
    """
    things = [(t.shape, t.transform) for t in (thing, *obstacles)]

    def work() -> Arrays:
        return finalists(reachers, thing, choices, solids_of([thing, *obstacles]), seed, thoroughness)

    found = cached(
        "grasps",
        fingerprint(reachers, things, thing.laden_mass, thing.fixed, thing.keep_off, choices, seed, thoroughness),
        partial(aside, work) if thoroughness == 1 else work,  # round by round, a short one would wait a tick for each
        keep=_REMEMBERED,
    )
    target, budget = target_of(thing, obstacles), budget or SearchBudget()
    budget.spent += PLACEMENT * float(found["tries"][0])
    for k in range(len(found["costs"])):
        budget.spent += SETTLING
        yield option_of(found, k, reachers, thing, choices, obstacles, target)


def option_of(
    found: Arrays,
    k: int,
    reachers: Sequence[Reacher],
    thing: Thing,
    choices: Sequence[Choice],
    obstacles: Sequence[Thing],
    target: Target,
) -> Option:
    """One of the finalists, settled against the skin."""
    hand, chosen, port = found["indices"][k]
    reacher, choice = reachers[hand], choices[chosen]
    candidate = Candidate._make([found["wrists"][k], *found["ways"][k], *found["postures"][k], found["touching"][k]])
    at = choice.ports[port] if port >= 0 else None
    grasp = aside(partial(settle, reacher.hand, thing, choice, at, target, candidate))
    if choice.is_braced:
        grasp = replace(grasp, brace=brace_on(thing, obstacles))
    return Option(reacher, grasp, found["angles"][k], float(found["costs"][k]))


def work_of(pools: int, thoroughness: int) -> float:
    """About what a search takes of a `SearchBudget`."""
    nudges = 2 * sum(survivors * tries for survivors, _, tries, _ in _ROUNDS)
    return PLACEMENT * thoroughness * (pools * GUESSES + nudges)


def finalists(
    reachers: Sequence[Reacher], thing: Thing, choices: Sequence[Choice], solids: Solids, seed: int, thoroughness: float
) -> Arrays:
    rng, sites = np.random.default_rng(seed), cache(lambda port: aside(partial(find_sites, thing, port)))
    pools = [Pool.guessed(r, choice, thing, sites, thoroughness, rng) for r in reachers for choice in choices]
    run_all([job for pool in pools for job in pool.improve(solids, len(pool.costs), 0, 0.0, _GO_ON)])
    more, tried = thoroughness**0.5, sum(len(pool.costs) for pool in pools)  # placements, and nudges for each
    least = min(pool.costs.min(initial=np.inf) - pool.strain for pool in pools)
    for survivors, assured, usual, size in _ROUNDS:
        tries = round(usual * more * (1 if least < _FAIR else 2))
        # Early costs say little, so a placement pays for each better one in its pool, and other pools get a chance.
        ranked = [np.sort(pool.costs) + size**2 * np.arange(len(pool.costs)) for pool in pools]
        bar = np.sort(np.concatenate([[np.inf], *ranked]))[: round(survivors * more)][-1]
        kept = [max(assured, int((costs <= bar).sum())) for costs in ranked]
        run_all([job for pool, n in zip(pools, kept, strict=True) for job in pool.improve(solids, n, tries, size)])
        tried += sum(len(pool.costs) for pool in pools) * tries
        before, least = least, min(pool.costs.min(initial=np.inf) - pool.strain for pool in pools)
        if least > _FAR_OFF or (least < _FAIR and size <= _FINE and before - least < _SETTLED):
            break

    best = [(pool, k) for pool in pools for k in range(len(pool.costs)) if pool.costs[k] - pool.strain < _HOPELESS]
    best.sort(key=lambda entry: entry[0].costs[entry[1]])
    return rows_of(best, reachers, choices, solids) | {"tries": np.array([tried])}


def rows_of(
    best: Sequence[tuple[Pool, int]], reachers: Sequence[Reacher], choices: Sequence[Choice], solids: Solids
) -> Arrays:
    """Those placements of those pools."""
    return {
        "indices": np.array([(reachers.index(p.reacher), choices.index(p.choice), p.ports[k]) for p, k in best]),
        "wrists": np.array([p.wrists[k] for p, k in best]),
        "ways": np.array(
            [(approach_way(p.problem, p.posture_parameters[k]), p.problem.vectors[RESTING]) for p, k in best]
        ),
        "postures": np.array([p.postures[k, [WIDE, READY, CLOSED]] for p, k in best]),
        "touching": np.array([_touching(p, k, solids) for p, k in best]),
        "angles": np.array([p.angles[k] for p, k in best]),
        "parameters": np.array([p.posture_parameters[k] for p, k in best]),
        "costs": np.array([p.costs[k] for p, k in best]),
    }


def _touching(pool: Pool, k: int, solids: Solids) -> np.ndarray:
    """Which digits a placement has on the object."""
    pause()
    hand = pool.reacher.hand
    centres = hand.sphere_centres(pool.postures[k, CLOSED], pool.wrists[k])
    gaps = distances(solids, centres)[:, 0] - hand.arrays.spheres[:, 3]
    return np.isin(np.arange(5), (hand.sphere_links[gaps < CONTACT + 0.002] - 1) // 3)


def fingerprint(*facts: object) -> str:
    """A key for what a search finds. It changes with the search's code."""
    return digest(_source(), *_contents(facts))


@cache
def _source() -> str:
    """The kernel's name carries a digest of all the kernels that it calls."""
    return digest(improve.__qualname__, *sorted(Path(__file__).parent.glob("*.py")))


def _fields(value: Any) -> list[object]:
    if isinstance(value, Shape):
        return [value.form, value.bounds if value.form else value.tree.corners]
    return [getattr(value, field.name) for field in fields(value) if field.compare]


def _contents(value: object) -> Iterator[np.ndarray | str]:
    if isinstance(value, np.ndarray):
        yield value
    elif isinstance(value, Shape | Hand | GraspType | Port):
        if value not in _digests:
            _digests[value] = digest(*_contents(_fields(value)))
        yield _digests[value]
    elif is_dataclass(value):
        yield from _contents(_fields(value))
    elif isinstance(value, list | tuple):
        yield f"{len(value)} of"
        for entry in value:
            yield from _contents(entry)
    else:
        yield repr(value)
