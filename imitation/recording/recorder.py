"""The user's hands in, and moments out. It knows neither devices, nor a clock, nor a window.

    recorder, decoder = Recorder(scene), XrHands()
    with DemonstrationWriter(path, recorder.setting) as writer:
        for time, packets in stream:
            user = {s.part: HandState(s.posture, s.frame) for s in decoder.decode(packets, time)}
            writer.write(recorder.step(time, user))

A `HandInput` gives `user` from any mix of devices, calibrated.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from vhuman.body.hanim import SIDES
from vhuman.scene.handles import Character
from vhuman.scene.inspection import character_state, world_of
from vhuman.scene.scene import Scene
from vhuman.scene.stepping import TICK, admit_newcomers

from ..devices.landmarks import model_hand, solve_hand
from .clasp import Clasp
from .demonstration import HAND_LENGTH, HandState, Moment, Prop, Setting
from .depenetration import slide
from .live_hand import LiveHand, sized_hand
from .surroundings import Surroundings

_LONGEST_CATCH_UP = 0.25  # seconds of physics in one step


class Recorder:
    """The demonstrator stands in for a character, by default the scene's first. Plans are not run."""

    def __init__(
        self, scene: Scene, hand_length: float = HAND_LENGTH, source: str = "", stand_in: Character | None = None
    ) -> None:
        admit_newcomers(scene)
        self.world = world_of(scene)
        things = self.world.things.values()
        stand_in = stand_in or next(iter(scene.characters), None)
        stance = np.eye(4) if stand_in is None else character_state(stand_in).base
        others = [character for character in scene.characters if character is not stand_in]
        props = tuple(Prop(t.name, t.shape, t.transform, t.mass, t.fixed) for t in things)
        self.setting = Setting(props, hand_length, stance, source, {other.name: other.position for other in others})
        around = Surroundings(self.world)
        self.hands = {side: LiveHand(sized_hand(side, hand_length)[1], self.world, around) for side in SIDES}
        self._clasp = Clasp(self.hands, self.world, around)
        self._written = {thing: thing.transform for thing in things if not thing.fixed or thing.link}
        self._simulated = -np.inf

    def warm_up(self) -> None:
        """Do now what is slow the first time, so that a live recording does not stall at its first grasp."""
        world, around = self.world, Surroundings(self.world)
        LiveHand(self.hands["r"].hand, world, around).follow(0.0, HandState(np.zeros((15, 3)), np.eye(4)))
        slide(around.solids([]), np.zeros((1, 3)), np.zeros(3))
        solve_hand(model_hand("r"), np.zeros((21, 3)))
        for thing in world.things.values():
            world.bullet.exact(thing.shape)
            if not thing.fixed:
                world.bullet.hull(thing.shape)
                world.supported(thing)

    def step(self, time: float, user: Mapping[str, HandState]) -> Moment:
        """`user` has the posture, and the wrist in the world, of each hand that is tracked."""
        self._simulated = max(self._simulated, time - _LONGEST_CATCH_UP)
        while self._simulated + TICK < time + 1e-6:
            self._simulated += TICK
            self.world.step(_no_hands, TICK)
        self._clasp.carry(time, user)
        hands = {side: self.hands[side].follow(time, state) for side, state in user.items()}
        for side in self.hands.keys() - user.keys():
            self.hands[side].miss(time)
        self._clasp.watch(time, hands)
        if self._clasp.thing is not None:
            hands = {side: replace(state, carried=self._clasp.thing.name) for side, state in hands.items()}
        openings = {own.name: own.link.opening for hand in self.hands.values() if (own := hand.held) and own.link}
        changed = {thing: thing.transform for thing, was in self._written.items() if thing.transform is not was}
        self._written |= changed
        return Moment(time, hands, {thing.name: transform for thing, transform in changed.items()}, openings)


def _no_hands(box: np.ndarray) -> np.ndarray:
    """A tracked hand goes through things, and would fling them if it could push."""
    return np.empty((0, 4))
