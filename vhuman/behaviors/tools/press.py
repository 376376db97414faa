"""Press: push a button with a fingertip."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...actor.arm import Arm
from ...actor.events import Failure
from ...animation.interpolation import Keys
from ...animation.route import Route
from ...geometry.transforms import Y, inverse, moved, rigid, unit
from ...geometry.tree import cast
from ...motion.index_finger import IndexFinger, free_arms
from ...motion.motion_request import MotionRequest, steady
from ...support.errors import InputError
from ...world.buttons import Spring, stroke_of
from ...world.mechanisms import Link
from .. import parameters
from ..parameters import Parameter
from ..routine import Phase, Routine, traced

_HOVER = 0.03  # metres from which the finger comes in straight
_GIVE = 0.0008  # of the fingertip
_LONGEST_STROKE = 0.06
_PRESSED = 0.8  # of a button's stroke
_SLANTS = (0.0, 0.5, 1.0)  # of the finger from the button's axis, as a slope


@dataclass(frozen=True, eq=False)
class _Push:
    request: MotionRequest
    route: Route
    fingers: Keys
    wrists: np.ndarray
    angles: np.ndarray
    tip: np.ndarray  # in the wrist's frame
    point: np.ndarray  # on the button


class Press(Routine):
    """Pushes a button with the tip of a free hand's index finger, and draws the finger back.

    A part on a slider travels to the open end of its range, and springs back. Any other object is touched in the
    middle of its broadest free side.
    """

    object = Parameter(parameters.thing, "The button, or a whole that has one part on a slider.")
    duration = Parameter(parameters.seconds, "Seconds for which it is held down. By default 0.2.")

    def check(self) -> None:
        super().check()
        if (button := self.object) is None:
            raise InputError("Press needs an object. Name it.", self.where)
        if button.link is not None and button.link.guide is None:
            parts = [next(iter(link.parts)) for link in button.link.children if link.parts and stroke_of(link).any()]
            parts = [part for part in parts if np.linalg.norm(stroke_of(part.link)) <= _LONGEST_STROKE]
            if len(parts) > 1:
                names = ", ".join(part.name for part in parts)
                raise InputError(f"{button.name} has {len(parts)} buttons. Name one of: {names}.", self.where)
            button = parts[0] if parts else button
        self._button = button

    def phases(self) -> Iterator[Phase]:
        button, actor = self._button, self.actor
        if np.linalg.norm(stroke_of(button.link)) > _LONGEST_STROKE:
            raise Failure(f"{button.name} slides too far to be a button; Operate moves it")
        arms = free_arms([actor.arms[side] for side in self.hand or "rl"], button.centre)
        actor.look_at(lambda: button.centre)
        push = yield from self.approach(arms, button.centre + 0.03 * Y, lambda arms: self._plan(arms[0]), button)
        self.arm = self.notes.arms[actor] = arm = push.request.arm
        arm.pursuit, was = None, button.transform
        actor.look_at(lambda: button.centre)
        self.travel(push.request, push.route, seconds := self.lasting(push.route.duration))
        self.run(arm.shaping(push.fingers, seconds))
        yield None
        if self.world.things.get(button.name) is not button or np.abs(button.transform - was).max() > 0.001:
            raise Failure(f"{button.name} is no longer where it was")
        for order, seconds in ((1, 0.4), (-1, 0.35)):
            self.sweep(push.request, push.wrists[::order], push.angles[::order], seconds)
            if button.link is not None and stroke_of(button.link).any():
                self._spring(push, button.link)
            yield None
            if order == 1:
                self._travel = 1.0 if button.link is None or not stroke_of(button.link).any() else button.link.opening
                yield 0.2 if self.duration is None else self.duration

    def shortfall(self) -> str | None:
        return f"{self._button.name} went in by only {self._travel:.0%}" if self._travel < _PRESSED else None

    def _spring(self, push: _Push, link: Link) -> None:
        arm, motion = self.arm, self.arm.motion

        def fingertip() -> np.ndarray | None:
            return moved(arm.wrist, push.tip) if arm.actor not in arm.actor.stage.changes.gone else None

        def expected() -> bool:
            return arm.motion is motion and arm.is_busy and fingertip() is not None

        face = (
            self.world.springs[link].face if link in self.world.springs else push.point + _GIVE * unit(stroke_of(link))
        )
        self.world.springs[link] = Spring(face, fingertip, expected)

    def _faces(self, shoulder: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Points of the button that nothing covers, each with the way to push it."""
        button, stroke = self._button, stroke_of(self._button.link)
        middle, sizes = button.shape.bounds.mean(0), np.ptp(button.shape.bounds, axis=0)
        ways = [
            (size, sign * axis)
            for size, axis in zip(sizes, button.transform[:3, :3].T, strict=True)
            for sign in (1, -1)
        ]
        sight = unit(button.centre - shoulder)
        ways = sorted((way for way in ways if way[1] @ sight > -0.2), key=lambda way: way[0] * (1.5 - way[1] @ sight))
        for way in [unit(stroke)] if stroke.any() else [way for _, way in ways]:
            own = inverse(button.transform)[:3, :3] @ way
            start = middle - 2 * button.shape.radius * own
            if np.isfinite(hit := cast(button.shape.tree, start[None], own[None])[0]):
                yield moved(button.transform, start + hit * own), way

    def _plan(self, arm: Arm) -> _Push:
        button, finger, limb = self._button, IndexFinger.of(arm.hand), arm.limb
        shoulder = self.actor.frames[self.actor.skeleton.index[f"{arm.side}_shoulder"], :3, 3]
        request, stroke = MotionRequest.now(arm).toward(button.box()), float(np.linalg.norm(stroke_of(button.link)))
        going = list(button.link.placed()) if button.link is not None and stroke else [button]
        still = request.declaring(ignored=going)
        fingers, reasons = Keys((0, 0.1, 0.7, 1), (arm.posture, arm.posture, finger.posture, finger.posture)), []
        for point, way in self._faces(shoulder):
            options, away = [], unit((point - shoulder) * [1, 0, 1])
            for slant in _SLANTS:
                for turn in finger.turns(unit(way + slant * (away - way * (away @ way))), away):
                    wrist = rigid(turn, point + _GIVE * way - turn @ finger.tip(turn.T @ way))
                    angles, reached, _ = limb.reach(request.base, wrist, limb.ease(arm.coming_angles))
                    if reached:
                        options.append((limb.effort(angles) + 3 * slant, wrist, angles))
            for _, wrist, angles in sorted(options, key=lambda option: option[0])[:8]:
                wrists = rigid(position=np.outer(np.linspace(-_HOVER, stroke, 6), way)) @ wrist
                try:
                    if violation := request.hand_obstruction([wrists[0], wrist], steady(finger.posture)):
                        raise Failure(str(violation))
                    path = traced(still, wrists, angles, finger.posture)
                    route = request.route(path[0], fingers, _HOVER * way)
                except Failure as failure:
                    reasons.append(str(failure))
                else:
                    return _Push(request, route, fingers, wrists, path, finger.tip(wrist[:3, :3].T @ way), point)
        raise Failure(f"cannot press {button.name}: {reasons[0] if reasons else 'it is out of reach'}")
