"""A creature in a performer's hands: creature = p + (hand − g)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...animation.arbiter import Arbiter
from ...animation.playback import Playback
from ...animation.program import Priority
from ...animation.timing import spring
from ...body.hanim import SIDES
from ...body.skeleton import SHIFT
from ...geometry.transforms import Y, rigid, rotation
from ...support.errors import InputError
from ..feeds import Reading
from ..followers import TRIGGERED, Soles, Told, Tracking, advance, unwind
from ..troupe import Act, PosedFigure
from . import hands
from .chains import gains_of
from .display import ShownHands
from .foot_planting import FootPlanting, idle_legs
from .mapping import Mapping
from .steering import HandSteering


@dataclass(frozen=True, eq=False)
class BaseMotion:
    """Motion that plays on whatever joints the hands leave alone."""

    poses: np.ndarray  # 60 to a second
    loop: bool


class CreatureAct(Act):
    def __init__(
        self,
        mapping: Mapping,
        *,
        name: str = "",
        place: Sequence[float] = (0, 0, 0),
        only: Sequence[str] = (),
        over: BaseMotion | None = None,
        steer: str | None = None,
        following: bool = True,
        rezero: bool = False,
        smoothing: float = 0.03,
        show_hands: bool = False,
    ) -> None:
        """`only` keeps the hands to those joints and all under them. `steer` is the side of the hand that steers.

        With `rezero`, the fingers' first pose counts as the starting one. `smoothing` is a half-life in seconds.
        """
        creature, start = mapping.creature, mapping.start
        self.mapping, self.name, self.clips = mapping, name or creature.name, creature.asset.animation_names
        self.placement, self.arbiter = rigid(None, place), Arbiter(creature.skeleton, start)
        self._rows, self._rezero, self._smoothing = np.arange(len(start)), rezero, smoothing
        self.arbiter.start(Told(self._rows, Priority.STANCE, start, "starting pose"))
        self._under = None if over is None else Playback(over.poses, self._rows, Priority.CLIP, over.loop)
        if self._under is not None:
            self.arbiter.start(self._under)

        soles, driven = Soles(creature.figure), {*mapping.controls, *mapping.copies}
        allowed = self._allowed(only)
        legs = idle_legs(creature, start, soles, driven & set(allowed)) if following and over is None else []
        self.arbiter.start(FootPlanting(creature, start, soles, legs, self._under))
        gains = gains_of(mapping, following, {int(joint) for leg in legs for joint in leg.chain.joints})
        self._gains, self._tracking = gains.reshape(3 * len(start), -1), {}
        for number, side in enumerate(SIDES):
            moved = np.flatnonzero(gains[:, :, hands.SIDE[mapping.drivers] == number].any((1, 2, 3)))
            if len(scope := np.intersect1d(moved, allowed)):
                self._tracking[side] = Tracking(self.arbiter, scope, f"{side} hand")
        if not self._tracking:
            controls = ", ".join(creature.names[joint] for joint in mapping.controls)
            raise InputError(f"--only leaves the hands nothing to drive. The control joints are {controls}.")

        self.angles, self._speeds = mapping.hand_start.copy(), np.zeros_like(mapping.hand_start)
        self._zeros: dict[str, np.ndarray] = {}  # what is added to each hand's angles
        self._forearms: dict[str, np.ndarray] = {}
        self._steer, self._steering = steer, HandSteering(creature.size[2], self.placement)
        self._shown = ShownHands(mapping) if show_hands else None
        self._playing: Playback | None = None
        self._poses: dict[str, np.ndarray] = {}

    def step(self, reading: Reading, dt: float) -> None:
        mapping, start = self.mapping, self.mapping.start
        for side in reading.hands.keys() & set(mapping.sides):
            self._feel(side, reading, dt)
        change = (self.angles - mapping.hand_start).take(mapping.drivers, 0).ravel()
        pose = start + (self._gains @ change).reshape(start.shape)
        for side, tracking in self._tracking.items():
            tracking.follow(pose if side in reading.hands else None, dt)
        if self._playing is not None and self._playing.finished:
            self.arbiter.stop(self._playing)
            unwind(self.arbiter, start if self._under is None else self._under.present)
            self._playing = None
        advance(self.arbiter, dt)
        if self._steer is not None:
            hand = reading.hands.get(self._steer)
            self.placement = self._steering.step(None if hand is None else hand.wrist, dt)
        layering = self._under is not None and not (self._under.loop or self._under.finished)
        self.busy = self._playing is not None or layering

    def prepare(self, clip: str) -> None:
        if clip not in self._poses:
            self._poses[clip] = self.mapping.creature.clip(clip)

    def play(self, clip: str) -> None:
        """The clip takes every joint until it ends. One that is playing is not interrupted."""
        if self._playing is None:
            self.prepare(clip)
            poses = self._poses[clip].copy()
            if self._under is not None:  # which may have wandered off
                poses[:, SHIFT, ::2] += self.arbiter.pose[SHIFT, ::2] - poses[0, SHIFT, ::2]
                poses[:, 0, 0] += self.arbiter.pose[0, 0] - poses[0, 0, 0]
            self._playing, self.busy = Playback(poses, self._rows, TRIGGERED), True
            self.arbiter.start(self._playing)

    def parts(self) -> list[PosedFigure]:
        own = PosedFigure(self.name, self.mapping.creature.figure, self.arbiter.pose, self.placement)
        return [own, *(self._shown.parts(self.name, self.angles, self.placement) if self._shown else ())]

    def _feel(self, side: str, reading: Reading, dt: float) -> None:
        """No device tracks the forearm, so a wrist is taken to be in its starting pose when it is first seen."""
        hand, first = reading.hands[side], SIDES.index(side) * hands.PER_HAND
        own, turn = slice(first, first + hands.PER_HAND), None
        start = self.mapping.hand_start[own]
        if hand.wrist is not None:
            if side not in self._forearms:
                self._forearms[side] = hands.wrist_turn(side, start) @ hand.wrist[:3, :3].T
            turn = hand.wrist[:3, :3]
            if side == self._steer:  # a change of heading is the forearm's, and bends no joint
                turn = rotation(-self._steering.aim * Y) @ turn
            turn = self._forearms[side] @ turn
        angles = hands.angles_of(side, hand.posture, turn)
        if turn is None:
            angles[0] = start[0]
        angles = np.minimum(np.maximum(angles, hands.LOW[own]), hands.HIGH[own])
        if fresh := side not in self._zeros:
            self._zeros[side] = (start - angles) * self._rezero
        angles += self._zeros[side]
        if self._smoothing and not fresh:
            gap, self._speeds[own] = spring(self.angles[own] - angles, self._speeds[own], self._smoothing, dt)
            angles += gap
        self.angles[own] = angles

    def _allowed(self, only: Sequence[str]) -> list[int]:
        creature = self.mapping.creature
        tops = [joint for pattern in only for joint in creature.matching(pattern)] or [0]
        return sorted({*tops, *np.flatnonzero(creature.below[tops].any(0)).tolist()})
