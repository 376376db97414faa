"""A grasp that served before is offered again, before any search, for a like thing in about the same place."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..geometry.transforms import inverse, transform_points
from ..grasping.grasp import Grasp
from ..world.objects import Thing
from ..world.supports import FLOOR
from .actor_state import ArmState
from .plan_cache import METRE, SAME, SIMILAR, Aim, CacheKey, facing, key_of

_BESIDE = 0.12  # metres from a thing, or from where it is to go, within which others have a say in its grasp


class CachedGrasp(NamedTuple):
    side: str
    grasp: Grasp
    angles: np.ndarray
    cost: float  # the arm's effort, and what the search does not know of


@dataclass(frozen=True, eq=False)
class GraspCacheKey:
    """A reach, as far as it is like others."""

    arm: ArmState
    thing: Thing
    key_of: CacheKey

    @staticmethod
    def of(arms: list[ArmState], thing: Thing, facts: tuple[object, ...], aims: list[Aim]) -> GraspCacheKey:
        """`aims` say where the thing is to be carried to."""
        spots = [point for aim in aims for point in aim.points]
        actor, points = arms[0].actor, [*thing.box(), *spots]
        near = actor.world.near(np.array(points), _BESIDE, but=thing)
        facts += (
            *(aim.facts for aim in aims),
            *(arm.hand for arm in arms),
            thing.laden_mass,
            thing.fixed,
            thing.ports,
            *actor.context.pins.get(thing, ()),
        )
        numbers = (
            [arm.angles for arm in arms],
            METRE * transform_points(inverse(actor.base), np.reshape(spots, (-1, 3))),
        )
        return GraspCacheKey(arms[0], thing, key_of(facts, actor.base, [thing, *near], *numbers))

    def recall(self, exactly: bool) -> CachedGrasp | None:
        known: CachedGrasp | None = self.arm.actor.context.cache.recall(self.key_of, SAME if exactly else SIMILAR)
        turn = facing(self.thing, self.arm.actor.base)
        return known and known._replace(grasp=_turned(known.grasp, turn, self.thing))

    def learn(self, known: CachedGrasp) -> None:
        back = inverse(facing(self.thing, self.arm.actor.base))
        self.arm.actor.context.cache.learn(self.key_of, known._replace(grasp=_turned(known.grasp, back, FLOOR)))


def _turned(grasp: Grasp, turn: np.ndarray, thing: Thing) -> Grasp:
    return replace(grasp, thing=thing, wrist=turn @ grasp.wrist, contacts=grasp.contacts.turned(turn))
