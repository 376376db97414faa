"""Getting an arm from here to there: what Reach, Lift, Move, Place and Rest share."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..geometry.transforms import Y, rigid, rotation
from ..motor.program import Priority
from ..motor.reaching import InverseKinematics
from ..motor.route import Route
from ..world.objects import Thing
from . import parameters
from .arm import Arm, Grip
from .base import HandBehavior
from .crowding import intrusion
from .errand import Errand, steady
from .events import Collision, Failure
from .parameters import Parameter

_MISS = 0.002  # metres by which a wrist may end off its goal
_PATIENCE = 1.0  # seconds that it gets to close that gap
_TICKS_TO_STOP = 2

Ends = list[tuple[np.ndarray, float]]  # transforms to choose from, each with a cost of its own


def turned_about(transform: np.ndarray, pivot: np.ndarray, heading: float) -> np.ndarray:
    """Turn about the upright line through a point."""
    turn = rotation(heading * Y)
    return np.asarray(rigid(turn, pivot - turn @ pivot) @ transform)


def headings(arm: Arm, start: np.ndarray, end: np.ndarray) -> list[tuple[float, float]]:
    """Turns about the upright for a thing carried between two points, with costs. The first goes with the arm."""
    shoulder = arm.actor.frames[arm.actor.skeleton.index[f"{arm.side}_shoulder"], :3, 3]
    (x0, _, z0), (x1, _, z1) = start - shoulder, end - shoulder
    swing = 0.7 * np.arctan2(z0 * x1 - x0 * z1, x0 * x1 + z0 * z1)
    return [(turn, (turn / 0.6) ** 2) for turn in swing + np.array([0, -0.3, 0.3, -0.6, 0.6, -1.0, 1.0, -swing])]


def easiest_first(
    arm: Arm, wrists: Iterable[tuple[np.ndarray, float]], start: np.ndarray
) -> list[tuple[float, np.ndarray]]:
    """Of wrist frames, each with a cost of its own, the angles for those within reach, and their whole cost."""
    limb, found = arm.limb, []
    for wrist, cost in wrists:
        angles, reached, _ = limb.reach(arm.base, wrist, start)
        if reached:
            found.append((cost + limb.effort(angles), angles))
    return sorted(found, key=lambda entry: entry[0])


class Travelling(HandBehavior):
    """A behavior that takes a hand along a route."""

    tempo = Parameter(parameters.tempo, "Times the natural speed, from 0.2 to 2.")

    _known: dict[str, np.ndarray]
    _riding: list[Thing]
    _journeys: dict[Arm, tuple[InverseKinematics, float]] | None = None  # and the last tick's intrusion
    _overdue = 0.0

    def lasting(self, natural: float) -> float:
        return super().lasting(natural / (self.tempo or self.actor.style.tempo or 1.0))

    def travel(self, errand: Errand, route: Route, duration: float, delay: float = 0.0) -> None:
        arm, limb = errand.arm, errand.limb
        self._known = {thing.name: thing.transform for thing in errand.obstacles}
        self._riding = self.world.riders(arm.grip.thing) if arm.grip else []
        motion = InverseKinematics(route, self.actor.base, Priority.ACTION, limb.mobility, duration)
        motion.delay, motion.target = delay, arm.pursuit
        if (clip := self.actor.clip) is not None:  # its sway goes on in the spine
            then = limb.chain.read(clip.present)
            motion.sway = lambda: (limb.chain.read(clip.present) - then) * limb.trunk
        if arm.motion is not None:
            self.actor.arbiter.stop(arm.motion)
            arm.motion.done = True
        arm.motion = self.run(motion)
        self._journeys = {**(self._journeys or {}), arm: (motion, intrusion(arm)[0])}

    def update(self, dt: float) -> bool:
        self._watch()
        if not super().update(dt):
            return False
        arm = self.arm
        if arm.motion is None or (arm.motion.miss < _MISS and (arm.pursuit is None or arm.pursuit.caught_up)):
            return True
        self._overdue += dt
        if self._overdue > _PATIENCE:
            raise Failure(f"{arm} cannot get there, or keep up: it ends {max(arm.motion.miss, _MISS) * 100:.1f} cm off")
        return False

    def _watch(self) -> None:
        journeys = self._journeys or {}
        for arm, (motion, before) in journeys.items():
            if arm.motion is not motion and motion.progress < 1 - 1e-9:
                raise Failure(f"another behavior took {arm} from {type(self).__name__} before it was done")
            depth, culprit = intrusion(arm)
            journeys[arm], closing = (motion, depth), depth - before
            if closing > 1e-4 and depth + _TICKS_TO_STOP * closing > 0:
                self._recoil(f"{arm} ran into {culprit}")

    def _recoil(self, reason: str) -> None:
        for program in self.programs:
            program.halt(within=0.03)
        raise Failure(reason)

    def on_collision(self, collision: Collision) -> None:
        """The route is clear of everything that was there, so only what has moved since can be hit."""
        arm, thing = self.arm, self.world.things.get(collision.object)
        if (
            thing is None
            or collision.hand != arm.name
            or not self.programs
            or thing.holder is arm
            or thing in self._riding
        ):
            return
        if (arm.grasp is None or thing is not arm.grasp.thing) and self._known.get(thing.name) is not thing.transform:
            self._recoil(f"{arm} ran into {thing.name}, which moved into its way")


class Carrying(Travelling):
    """A behavior that takes what a hand holds somewhere."""

    arc = Parameter(parameters.arc, "How high the path arches, as a share of the distance, from 0 to 1.")

    def held(self) -> Grip:
        if (grip := self.choose_arm(holding=True).grip) is None:
            grasp = self.arm.grasp
            fixed = f"{grasp.thing.name} is fixed in place" if grasp is not None and grasp.thing.fixed else None
            raise Failure(fixed or f"{self.arm} holds nothing")
        self._thing = grip.thing
        return grip

    @abstractmethod
    def ends(self, arm: Arm, thing: Thing, start: np.ndarray) -> Ends:
        """Where the thing may end, if it starts at that transform. A Reach asks too, to choose a grasp that suits."""

    def carry(self, there: str, arrive: np.ndarray | None = None, ends: Ends | None = None) -> np.ndarray:
        """Take the held thing to the easiest of its ends, and return that. `there` words it for a failure."""
        grip, arm = self.held(), self.arm
        ends = ends or self.ends(arm, grip.thing, grip.thing.transform)
        self.actor.look_at(lambda: grip.thing.centre)
        to_wrist = np.linalg.inv(grip.offset)
        options = easiest_first(arm, [(end @ to_wrist, cost) for end, cost in ends], arm.coming_angles)
        errand = Errand.now(arm).toward(np.array([end[:3, 3] for end, _ in ends]))
        errand = replace(errand, arc=self.actor.style.carry_arc if self.arc is None else self.arc)
        reasons, fingers = [], steady(arm.posture)
        for angles in self._in_order(errand, [angles for _, angles in options]):
            if culprit := errand.in_the_way(angles, arm.posture):
                reasons.append(f"{culprit} is in the way")
                continue
            try:
                route = errand.route(angles, fingers, arrive)
            except Failure as failure:
                reasons.insert(0, str(failure))
                if len(reasons) > 3:
                    break
                continue
            arm.pursuit = None
            self.travel(errand, route, self.lasting(route.duration))
            return np.asarray(arm.limb.chain.tip(arm.base, angles) @ grip.offset)
        raise Failure(f"cannot take {grip.thing.name} {there}: {reasons[0] if reasons else 'that is out of reach'}")

    def _in_order(self, errand: Errand, options: list[np.ndarray]) -> Iterable[np.ndarray]:
        """The arm's angles at each end, in the order in which to try them. They come the easiest first."""
        return options

    def update(self, dt: float) -> bool:
        if self.arm.grip is None:
            raise Failure(f"{self._thing.name} is no longer in {self.arm}")
        return super().update(dt)
