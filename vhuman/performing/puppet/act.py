"""A glove puppet on the stage, worked by a body or by a hand."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...animation.arbiter import Arbiter
from ...body.figure import Figure
from ...body.postures import RELAXED_HAND
from ...body.skeleton import SHIFT
from ...geometry.transforms import X, rigid
from ...rigs.rig_loader import height_of
from ..feeds import Reading
from ..followers import Soles, Tracking, advance, unwind
from ..troupe import Act, PosedFigure
from .glove import Glove
from .inside import InnerHand, cut_open
from .joints import limited
from .retarget import Converter
from .rules import Rules
from .stance import Gauge, Stance
from .stunts import TRICKS, Stunt, stunt_poses

_APART = 0.85  # of the puppet's height, between it and what stands beside it


class PuppetAct(Act):
    clips = tuple(TRICKS)

    def __init__(
        self,
        puppet: Figure,
        performer: Figure | str,
        rules: Rules | None = None,
        *,
        show_performer: bool = True,
        show_hand: bool = False,
    ) -> None:
        """The performer is the figure whose poses are read, or the side of the hand that wears the puppet."""
        rules = rules or Rules()
        self.figure, self._height = limited(puppet, rules), height_of(puppet)
        skeleton, self._side = self.figure.skeleton, performer if isinstance(performer, str) else "r"
        self._performer = None if isinstance(performer, str) else performer
        self._gauge, self._glove, self._converter = None, Glove(self._side, self._height), Converter(skeleton, rules)
        if self._performer is not None:
            self._gauge = Gauge(self._performer.skeleton, self._height / height_of(self._performer), rules.smoothing)
        self.arbiter, self._soles, self._rules = Arbiter(skeleton, skeleton.neutral()), Soles(self.figure), rules
        self._tracking = Tracking(self.arbiter, np.arange(len(skeleton) + 1), "performer")
        self._show_performer, self._opened = show_performer, cut_open(self.figure) if show_hand else None
        wanted = show_hand or (show_performer and self._performer is None)
        self._hand = InnerHand(self.figure, self._height, self._side) if wanted else None
        self._body = None if self._performer is None else self._performer.skeleton.neutral()
        self._posture: np.ndarray | None = None
        self._stunt: Stunt | None = None
        self._stunts: dict[str, np.ndarray] = {}
        self._goal = skeleton.neutral()

    def step(self, reading: Reading, dt: float) -> None:
        if (stance := self._measure(reading, dt)) is not None:
            self._goal = self._converter.convert(stance, dt)
            lowest = self._soles.lowest(self.figure.skeleton.frames(self._goal))
            self._goal[SHIFT, 1] -= min(lowest, 0.0)  # with no knees, it cannot crouch
        self._tracking.follow(None if stance is None else self._goal, dt)
        if self._stunt is not None:
            self._stunt.place = self._goal[SHIFT]
            if self._stunt.done:
                unwind(self.arbiter, self._goal)
                self._stunt = None
        advance(self.arbiter, dt)
        self.busy = self._stunt is not None

    def prepare(self, clip: str) -> None:
        if clip not in self._stunts:
            self._stunts[clip] = stunt_poses(TRICKS[clip], self.figure.skeleton, self._soles, self._height)

    def play(self, clip: str) -> None:
        if self._stunt is None:
            self.prepare(clip)
            self._stunt, self.busy = Stunt(clip, self._stunts[clip], self.arbiter.pose), True
            self.arbiter.start(self._stunt)

    def parts(self) -> list[PosedFigure]:
        pose, left, right = self.arbiter.pose, *(rigid(None, way * _APART * self._height * X) for way in (1, -1))
        parts = [PosedFigure("Puppet", self.figure, pose, np.eye(4))]
        if self._show_performer and self._performer is not None and self._body is not None:
            parts.append(PosedFigure("Performer", self._performer, self._body, right))
        elif self._show_performer and self._hand is not None:
            posture = RELAXED_HAND if self._posture is None else self._posture
            parts.append(self._hand.bare("Performer", posture, self._goal, right))
        if self._opened is not None and self._hand is not None:
            parts += [PosedFigure("Open puppet", self._opened, pose, left), self._hand.inside("Hand", pose, left)]
        return parts

    def _measure(self, reading: Reading, dt: float) -> Stance | None:
        if self._gauge is not None and reading.body is not None:
            self._body = reading.body
            return self._gauge.measure(reading.body, dt)
        if self._gauge is not None or (hand := reading.hands.get(self._side)) is None:
            return None
        keep = 0.5 ** (dt / self._rules.smoothing) if self._rules.smoothing else 0.0
        self._posture = hand.posture if self._posture is None else hand.posture + keep * (self._posture - hand.posture)
        return self._glove.measure({**reading.hands, self._side: replace(hand, posture=self._posture)})
