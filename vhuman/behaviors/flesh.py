"""The last word on a movement with a load: the whole skin, and the whole of the thing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..geometry.solids import distances
from ..geometry.surface import merged
from ..geometry.transforms import inverse, moved, rigid
from ..motor.timing import minimum_jerk
from ..world.objects import Thing
from ..world.world import solids_of
from .actor import Actor
from .arm import Arm
from .events import Failure

SINKING = 0.75  # the share of a reach's time in which the hips get down
_GIVE = 0.006  # metres by which flesh and clothes may be pressed in
_GRAZE = 0.0012  # and by which a load may seem to be in something


@dataclass(frozen=True, eq=False)
class Flesh:
    """Its checks raise `Failure`. Moments are shares of a movement's time."""

    actor: Actor
    obstacles: Sequence[Thing] = ()
    sink: np.ndarray | None = None  # as an `Errand` has it

    def _lag(self, moment: float) -> np.ndarray:
        """How far the hips still are from where the movement was planned."""
        if self.sink is None or self.actor.true_sink is None:
            return np.zeros(3)
        return np.asarray((1 - minimum_jerk(min(moment / SINKING, 1.0))) * (self.actor.true_sink - self.sink))

    def _shifted(self, transform: np.ndarray, moment: float) -> np.ndarray:
        return np.asarray(rigid(position=self.actor.spot[:3, :3] @ self._lag(moment)) @ transform)

    def check_load(self, thing: Thing, places: np.ndarray, moments: np.ndarray) -> None:
        solids = solids_of(self.obstacles)
        outlines = (moved(self._shifted(p, t), thing.shape.outline) for p, t in zip(places, moments, strict=True))
        depths = -np.array([distances(solids, outline).min(0) for outline in outlines])
        excess = (depths - np.maximum(_GRAZE, depths[[0, -1]].max(0).clip(max=2 * _GRAZE))).max(0)
        if excess.max(initial=0) > 0:
            raise Failure(f"{self.obstacles[int(excess.argmax())].name} is in the way of {thing.name}")

    def check_body(
        self,
        thing: Thing,
        angles: Mapping[Arm, np.ndarray],
        moments: np.ndarray,
        places: np.ndarray | None = None,
        postures: Mapping[Arm, np.ndarray] | None = None,
    ) -> None:
        """With the arms at those angles, and the thing at those places if it is carried."""
        actor, others = self.actor, [other for other in self.obstacles if other is not thing]
        solids, own, standing = solids_of(others), solids_of([thing]), thing.transform
        for k, moment in enumerate(moments):
            pose = actor.pose.copy()
            for arm, way in angles.items():
                arm.limb.chain.write(pose, way[k])
            for arm, posture in (postures or {}).items():
                pose[arm.hand.rows] = arm.hand.angles(posture)
            place = standing if places is None else self._shifted(places[k], moment)
            with actor.imagining(actor.spot, actor.footing.sink + self._lag(moment), pose):
                skin = merged(actor.anatomy.figure.posed(actor.frames))[0]
            near = skin[np.linalg.norm(skin - moved(place, thing.shape.centre), axis=1) < thing.shape.radius]
            if distances(own, moved(standing @ inverse(place), near)).min(initial=0) < -_GIVE:
                raise Failure(f"{thing.name} would press into {actor.name}")
            above = skin[skin[:, 1] > actor.spot[1, 3] + 0.02]
            depths = -distances(solids, above[:: 1 + len(above) // 8000].copy()).min(0)
            if depths.max(initial=0) > _GIVE:
                raise Failure(f"{others[int(depths.argmax())].name} is in the way of {actor.name}")
