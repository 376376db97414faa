"""The placements that are still in the running for one hand and one choice."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields
from functools import lru_cache, partial
from itertools import product
from math import ceil

import numpy as np

from ..geometry.primitives import primitive
from ..geometry.shape import Shape
from ..geometry.solids import Solids, pack
from ..geometry.surface import Material
from ..geometry.transforms import Y, inverse, rigid, rotation, transform_points, unit
from ..support.gravity import GRAVITY
from ..support.jobs import pause
from ..support.threads import aside
from ..world.objects import Thing
from ..world.ports.port import Port
from .balance import LEVER
from .choices import Choice, Reacher, natural_reach
from .costs import EFFORT
from .hold_test import strength_of
from .local_search import improve
from .problem import OPENING, POSTURE_PARAMETERS, Arm, GraspProblem
from .wrist_sampling import Sites, anchor, easiest, facings, jaws, propose

GUESSES = 260  # for each turn of the hand
# The more thorough a search, the more of these it tries: pronation and radial deviation from the easiest, in radians.
_TURNS = ((0, 0), (-1.2, 0.3), (-2.2, 0.2), (0.6, -0.5), (-1.7, 0.6))
_NUDGE = np.array([0.16] * 3 + [0.045] * 3 + [0.4] * POSTURE_PARAMETERS)  # radians, hand lengths, posture parameters
_TRIES_A_JOB = 250
_SUITED = 6.0  # what a type gains at a port of its own form
_ANYWHERE = 13.0  # the reluctance to hold a thing away from all of its ports
_USUAL_STRAIN = 15.0  # what the arm adds to the cost of a grasp at a table
_PORT_SPREAD = 5.0  # a port that is this much worse gets 1/e as many first guesses
_TETRAHEDRON = unit([[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]])


class Pool:
    def __init__(
        self,
        reacher: Reacher,
        choice: Choice,
        thing: Thing,
        rng: np.random.Generator,
        wrists: np.ndarray,
        posture_parameters: np.ndarray,
        natural: np.ndarray,
    ) -> None:
        """`natural` are the limb's angles for reaching the thing at all."""
        self.reacher, self.choice, self.rng = reacher, choice, rng
        hand, limb, placement = reacher.hand, reacher.limb, choice.placement
        comfort = np.array([limb.easiest, limb.give, limb.mobility])
        self.arm = Arm(limb.chain.hinges, reacher.base, comfort, limb.spheres, limb.trunk_spheres, limb.upper_spheres)
        self.problem = _problem(reacher, choice, thing)
        self.bias = reacher.reluctance + (choice.type.reluctance or 0) - _SUITED
        self._nudge = _NUDGE * np.repeat([1, hand.length, 1], [3, 3, POSTURE_PARAMETERS])
        if placement is not None:
            self._nudge *= np.arange(len(_NUDGE)) >= 6 + OPENING if placement.exact else 0.6
        self.strain = max(0.0, EFFORT * limb.effort(natural) - _USUAL_STRAIN)  # in every cost, whatever the grasp
        self.wrists, self.posture_parameters = wrists, posture_parameters
        self.angles = np.tile(natural, (len(wrists), 1))
        self.costs, self.postures, self.ports = np.zeros(len(wrists)), np.empty(0), np.empty(0, np.int64)

    @staticmethod
    def guessed(
        reacher: Reacher,
        choice: Choice,
        thing: Thing,
        sites: Callable[[Port | None], Sites],
        thoroughness: float,
        rng: np.random.Generator,
    ) -> Pool:
        pause()
        hand, placement, natural = reacher.hand, choice.placement, natural_reach(reacher, thing.centre)
        easy = reacher.limb.chain.tip(reacher.base, natural)
        if placement is not None:
            wrists = np.tile(thing.transform @ placement.wrist, (1 if placement.exact else 24, 1, 1))
            return Pool(reacher, choice, thing, rng, wrists, np.zeros((len(wrists), POSTURE_PARAMETERS)), natural)
        if choice.starts is not None:
            wrists = easiest(hand, thing.transform @ choice.starts, easy, round(GUESSES * thoroughness), rng)
        else:
            ports: list[Port | None] = [*choice.ports, *([] if choice.strict else [None])]
            shares = np.exp(-np.array([port.reluctance if port else _ANYWHERE / 2 for port in ports]) / _PORT_SPREAD)
            counts = np.ceil(GUESSES * min(thoroughness, 1) * shares / shares.sum()).astype(int)
            aims = [*(_aim(thing, port, hand.length) for port in choice.ports), thing.centre]
            distal, radial, palmar = hand.directions
            axes = np.array([np.cross(radial, palmar), np.cross(distal, radial)])
            turns = [
                easy @ rigid(rotation(roll * axes[0]) @ rotation(tip * axes[1]))
                for roll, tip in _TURNS[: ceil(thoroughness)]
            ]
            guesses = product(turns, zip(ports, aims, counts, strict=False))
            wrists = np.vstack(
                [
                    aside(partial(propose, hand, choice.type, _thinned(sites(at), 2 * n), turn, aim, n, rng))
                    for turn, (at, aim, n) in guesses
                ]
            )
            if choice.thumb_on_top and (pinch := jaws(hand, choice.type, 0.5)) is not None:
                wrists = wrists[wrists[:, 1, :3] @ unit(pinch[0] - pinch[1]) > 0.3]
        varied = rng.uniform(-0.4, 0.4, (len(wrists), POSTURE_PARAMETERS))
        return Pool(reacher, choice, thing, rng, wrists, varied, natural)

    def improve(
        self, solids: Solids, keep: int, tries: int, size: float, wanted: int | None = None
    ) -> list[Callable[[], None]]:
        """Keep the best few, and return the jobs that nudge them. The jobs share nothing that they write.

        With `wanted`, only so many of the best need their true costs.
        """
        best = np.argsort(self.costs, kind="stable")[:keep]
        self.wrists, self.posture_parameters, self.angles = (
            self.wrists[best],
            self.posture_parameters[best],
            self.angles[best],
        )
        self.costs, self.postures = np.empty(len(best)), np.empty((len(best), 8, 15, 3))
        self.ports, shape = np.empty(len(best), np.int64), (len(best), tries, len(_NUDGE))
        nudges = self.rng.normal(size=shape) * (self.rng.random(shape) < 0.4) * self._nudge * size
        nudges *= np.exp(self.rng.uniform(-1.8, 0.3, (*shape[:2], 1)))

        def job(part: slice) -> None:
            hand, placements = (
                self.reacher.hand.arrays,
                (self.wrists[part], self.posture_parameters[part], self.angles[part]),
            )
            found = improve(hand, self.problem, self.arm, solids, *placements, nudges[part], wanted or len(best))
            self.costs[part], self.postures[part], self.ports[part] = found[0] + self.bias, found[1], found[2]

        step = max(1, _TRIES_A_JOB // (1 + tries))
        return [partial(job, slice(start, start + step)) for start in range(0, len(best), step)]


def _thinned(sites: Sites, count: int) -> Sites:
    every = slice(None, None, max(1, len(sites.points) // count))
    return Sites(*(getattr(sites, field.name)[every] for field in fields(sites)))


def _regions(thing: Thing, ports: tuple[Port, ...]) -> Solids:
    return pack([(_shape_of(port), thing.transform @ port.frame) for port in ports])


@lru_cache(256)
def _shape_of(port: Port) -> Shape:
    return primitive(port.form, port.half, Material())


def _aim(thing: Thing, port: Port, hand_length: float) -> np.ndarray:
    """The point on a port's long axes that is nearest to the centre of mass, and still leaves room for the hand."""
    play = np.maximum(port.half - 0.25 * hand_length, 0) * (Y if port.form == "cylinder" else port.form == "box")
    local = np.clip(transform_points(inverse(port.frame), thing.shape.centre), -play, play)
    return transform_points(thing.transform @ port.frame, local)


def _problem(reacher: Reacher, choice: Choice, thing: Thing) -> GraspProblem:
    hand, grasp_type, placement = reacher.hand, choice.type, choice.placement
    wanted = np.zeros(16)
    wanted[[link for name in grasp_type.touches if (link := hand.link(name)) is not None]] = 1
    wanted[1:4] *= max(1.0, 0.5 * wanted[4:].sum() / max(1, wanted[1:4].sum()))  # the thumb is half of the fingers
    (point, way), pinch = anchor(hand, grasp_type), jaws(hand, grasp_type, 0.5)
    if placement is not None:
        pivot = placement.pivot
    elif grasp_type.lie is not None:
        pivot = hand.length * grasp_type.lie.at @ hand.directions
    elif grasp_type.rests_on or pinch is None:
        pivot = point + hand.length * (0.15 * way + 0.08 * hand.directions[0])
    else:
        pivot = pinch.mean(0)
    rests_on = hand.link(grasp_type.rests_on) if grasp_type.rests_on else None
    aims = np.zeros((len(choice.ports), 7))
    for entry, port in zip(aims, choice.ports, strict=True):
        suited = port.form == grasp_type.suits and (choice.strict or port.form == "sphere")
        entry[:4] = *_aim(thing, port, hand.length), max(port.reluctance, 0) + _SUITED * (not suited)
        entry[4:] = (thing.transform @ port.frame)[:3, 1] * (port.form == "cylinder")
    radius = min(thing.shape.radius, 0.3 * hand.length) if choice.is_braced else thing.shape.radius
    # Its weight, alone and with jolts from four sides that also try to turn it.
    jolts = np.hstack([0.8 * _TETRAHEDRON, 0.2 * radius / LEVER * _TETRAHEDRON[[1, 2, 3, 0]]])
    loads = np.r_[Y, 0, 0, 0] + np.vstack([np.zeros(6), jolts])
    loads = loads if choice.eye is None else loads[:0]  # a finger is hooked through a loop before the hand takes hold
    return GraspProblem(
        np.array([grasp_type.start, grasp_type.end]),
        grasp_type.groups,
        grasp_type.wraps,
        wanted / max(1, wanted.sum()),
        np.isin(np.arange(5), grasp_type.clear),
        facings(hand, grasp_type),
        -1 if rests_on is None else rests_on,
        np.array(
            [hand.directions[0], hand.directions[2], way, pivot, aims[0, :3] if choice.is_braced else thing.centre]
        ),
        _regions(thing, choice.ports),
        aims,
        np.inf if choice.strict else _SUITED + _ANYWHERE * bool(choice.ports),
        _regions(thing, thing.keep_off),
        _regions(thing, () if choice.eye is None else (choice.eye,)),
        np.empty((0, 4, 4)) if placement is None else (thing.transform @ placement.wrist)[None],
        loads,
        0.0 if thing.fixed else thing.laden_mass * GRAVITY / strength_of(hand, grasp_type.strength),
        hand.length,
    )
