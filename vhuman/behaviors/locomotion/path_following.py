"""Getting a whole body to a place: arms in, up from a crouch or a seat, and then on foot."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ...actor.actor import Actor
from ...actor.collision_response import hold_arm
from ...actor.generator_step import Script, Subtask
from ...actor.steps import TICK, Pause, Until
from ...actor.turn_taking import is_getting_on, is_idle
from ...actor.walk_execution import Striding, halt_walk
from ...animation.foot_locking import STEPPING_IN, stepping_into
from ...animation.interpolation import Interpolation, Keys
from ...animation.locomotion.footing import place_of
from ...animation.locomotion.gait import RATE
from ...animation.locomotion.walking import Walking
from ...animation.program import Priority
from ...body.colliders import HANDS
from ...body.hanim import ROOT
from ...body.skeleton import SHIFT
from ...motion.actor_state import ActorState
from ...motion.overlap import arrival, seconds_before_setting_off
from ...motion.path_planner import PathPlanner
from ...motion.standing_places import out_of_the_way
from ...motion.terrain_planner import TerrainPlanner
from ...motion.trajectory import Trajectory
from ...motion.walk_validation import joined, plan_braking
from ...support.failure import Code, Failure
from ..behavior import Behavior, Notes
from ..hand.rest import WalkOff
from .stand import Stand

_MOST_STOPS = 12
_PAUSE = 0.5  # seconds between two looks for a way
_PATIENCE = 30.0  # seconds for which it waits for others, in all
_COURTESY = 12.0  # and for which it does so as not to stand against one of them
_LEAVING_A_CLIP = 0.7  # seconds
_ARRIVED = 0.02  # metres


class PathFollowing(Behavior):
    """It passes others where they will be, or waits for them. If something comes into the way, it finds another.

    Somebody idle who leaves it no way steps aside, and goes back afterwards.
    """

    is_internal = True
    place: np.ndarray | None = None  # x, z and a heading, which may be NaN; None only to stand up straight
    floor: float | None = None  # its height, if that is not the one of the floor that the body is on
    pace, may_ask = 1.0, True
    early = 0.0  # seconds before its walk's end at which it may end
    walking: Walking | None = None  # the latest, which may be one that has been begun for it
    rehearsed: Walking | None = None  # one to that place, which was planned when the place was chosen
    heir: Behavior | None = None  # to which it leaves the walk; with one from the first, it only sets off
    onward: Callable[[], PathFollowing | None] | None = None  # gives that of the next step, if it may go on into that
    on_setting_off: Callable[[Callable[[], ActorState]], None] | None = None  # is told the state that it will leave
    _asked: tuple[Actor, ...] = ()

    def run(self) -> Script:
        actor = self.actor
        actor.destination = None if self.place is None else self.place[:2]
        try:
            if self.walking is None:
                yield from self._come_to_stand(None if self.place is None else partial(self._walk_off, self.place))
            if self.heir is not None:
                actor.walks_for = self.heir if self.walking is not None else None
            elif self.place is not None:
                yield from self._walk_to(self.place)
        finally:
            actor.destination, actor.is_waiting = None, False

    def stop(self) -> None:
        super().stop()
        if self.walking is not None and self.walking is self.actor.walking:
            halt_walk(self.actor)

    def unmet_goal(self) -> str | None:
        end = self.actor.root_transform if self.actor.walking is None else self.actor.walking.destination
        if self.place is None or self.heir or (off := np.linalg.norm(end[::2, 3] - self.place[:2])) < _ARRIVED:
            return None
        return f"{self.actor.name} has stopped {off:.2f} m from where it was to stand"

    def _walk_off(self, place: np.ndarray, way_home: Trajectory) -> Walking | None:
        """A walk that sets off while the arms come in and the legs straighten, as early as that is clear."""
        there = way_home.outcome(self.actor.root_transform)
        planner = PathPlanner(replace(there, delay=there.delay / 4), place[:2], pace=self.pace)
        walking = self._way(planner, place, self.floor)
        if walking is not None and walking.falls and not self._would_hem_in(planner, walking.gait.places[-1]):
            left = [(HANDS[side], arm.grasp.thing) for side, arm in way_home.body.arms.items() if arm.grasp]
            self.walking, walking.time = walking, -seconds_before_setting_off(way_home, walking, left)
        return self.walking

    def _way(self, planner: PathPlanner, place: np.ndarray, floor: float | None) -> Walking | None:
        """On the level, if there is one."""
        floor = planner.floor if floor is None else floor
        rehearsed, self.rehearsed = self.rehearsed, None
        if rehearsed is not None and planner.still_allows(rehearsed):
            return rehearsed
        if abs(floor - planner.floor) < _ARRIVED and (walking := planner.way_to(place)) is not None:
            return walking
        terrain = TerrainPlanner(planner)
        walking, planner.obstruction = (
            terrain.way_to(place, floor, planner.pace),
            terrain.obstruction or planner.obstruction,
        )
        return walking

    def _come_to_stand(self, walk_off: WalkOff | None = None) -> Script:
        actor = self.actor
        while actor.is_shifting:  # a halted walk has its last steps to make
            yield None
        if actor.footing.is_in_mid_stride:  # it was brought up against something
            actor.walk(plan_braking(actor.state(), [np.zeros(3)]))
            yield Until(lambda: not actor.is_shifting)
        if actor.clip is not None and actor.clip.finished:  # or its last speed would carry a planted foot on
            yield Pause(2 * TICK)
        if actor.clip is not None:
            for arm in actor.arms.values():
                if arm.leads and arm.motion is None:  # the clip had it, and it is not simply to hang
                    hold_arm(actor, arm)
            actor.leave_clip()
            standing = np.repeat(actor.stance.standing(actor.rest)[None], round(STEPPING_IN * RATE), 0)
            rows, movement = np.r_[actor.stance.scope, actor.skeleton.index[ROOT], SHIFT], self.movement()
            steps = (standing + stepping_into(actor.skeleton, actor.pose, standing))[:, rows]
            keys = Keys(np.linspace(0, 1, len(steps)).tolist(), list(steps))
            stepping = movement.start(Interpolation(rows, Priority.ACTION, STEPPING_IN, keys))
            stepping.keeps = stepping.limited = movement.can_halt = False
            yield Pause(_LEAVING_A_CLIP)
        yield self.spawn(Stand, walk_off=walk_off)

    def _walk_to(self, place: np.ndarray) -> Script:
        actor, stops, waited = self.actor, 0, 0.0
        if (walking := self.walking) is not None:
            yield from self._stride(walking)
            if not walking.halted:
                return
            yield from self._come_to_stand()
        while stops < _MOST_STOPS:
            actor.context.hindrances.clear()
            planner = PathPlanner(actor.state(), place[:2], pace=self.pace)
            planner.leaving = [other for other in planner.others if _is_about_to_leave(other, place)]
            walking = self._way(planner, place, self.floor)
            if walking is not None and waited < _COURTESY and self._would_hem_in(planner, walking.gait.places[-1]):
                waited, actor.is_waiting = waited + _PAUSE, True
                yield Pause(_PAUSE)
            elif walking is not None:
                actor.is_waiting, self.walking = False, walking
                yield from self._stride(walking)
                if not walking.halted:
                    return
                stops += 1
                yield from self._come_to_stand()
            elif waited < _PATIENCE and self._may_clear(planner, place):
                waited, actor.is_waiting = waited + _PAUSE, True
                yield Pause(_PAUSE)
            else:
                actor.context.hindrances.clear()
                actor.unreached = place[:2]
                raise Failure(planner.why_no_way(place, self.floor), Code.NO_PATH)
        raise Failure(f"the way of {actor.name} keeps being blocked", Code.NO_PATH)

    def _stride(self, walking: Walking) -> Script:
        """To the end; or, if the next step is another walk, until it passes the place on its way there."""
        actor, early, onward = self.actor, self.early, self.onward and self.onward()
        if onward is not None and onward.place is not None and walking.falls:
            there, end = arrival(actor.state(), walking), walking.destination[:3, 3]
            further = self._way(PathPlanner(there, onward.place[:2], onward.pace), onward.place, onward.floor)
            if further is not None and (both := joined(actor.state(), walking, further)) is not None:
                last = len(walking.gait.places)
                passing = walking.sample + np.linalg.norm(both.path[walking.sample : last] - end, axis=1).argmin()
                walking.divert(both.falls, both.freedom)
                early, onward.walking = (len(both.path) - passing) / RATE, walking
        if self.on_setting_off is not None and walking.falls:
            self.on_setting_off(lambda: arrival(actor.state(), walking))
        yield Striding(actor, walking, early)
        if onward is not None and onward.walking is walking and not walking.halted:
            self.heir = actor.walks_for = onward.heir

    def _would_hem_in(self, planner: PathPlanner, place: np.ndarray) -> bool:
        """Is the place so close to somebody at work that it is better taken once they have left?"""
        present = self.actor.simulation.crowd.actors
        return any(
            other.body in present and is_getting_on(present[other.body]) for other in planner.neighbours_at(place)
        )

    def _may_clear(self, planner: PathPlanner, place: np.ndarray) -> bool:
        """Could the way open, as the others get on or step aside?"""
        present, occupant = self.actor.simulation.crowd.actors, planner.occupant(np.nan_to_num(place))
        others = [present[other.body] for other in planner.others if other.body in present]
        if occupant is not None and not np.isnan(place[2]):
            others = [other for other in others if occupant in (other.body, *other.body.load)]
        if any(
            is_getting_on(other) or (other in self._asked and other.preempting and not other.is_waiting)
            for other in others
        ):
            return True
        idle = [other for other in others if is_idle(other) and other.can_move and other not in self._asked]
        if occupant is not None:
            idle = [
                other for other in idle if occupant in (other.body, *other.body.load) and _is_there_by_chance(other)
            ]
        return bool(self.may_ask and idle) and self._ask_for_way(idle, place, for_good=occupant is not None)

    def _ask_for_way(self, idle: list[Actor], place: np.ndarray, for_good: bool) -> bool:
        """Those step aside who stand on the path that it would take without them. Do any?"""
        planner, count = PathPlanner(self.actor.state(), place[:2]), len(self._asked)
        planner.leaving = planner.absent = [
            other for other in planner.others if any(other.body is o.body for o in idle)
        ]
        if (walking := planner.way_to(place, among_walkers=False)) is None:
            return False
        for other in idle:
            aside = out_of_the_way(other.state(), walking.gait.places[::10, :2])
            if aside is not None and is_idle(other):  # planning may have taken some ticks
                other.preempting, self._asked = (
                    Subtask("MakingWay", self._make_way(other, aside, for_good)),
                    (*self._asked, other),
                )
                other.preempting.is_optional = True
        return len(self._asked) > count

    def _make_way(self, other: Actor, aside: np.ndarray, for_good: bool) -> Script:
        home = place_of(other.root_transform)
        yield PathFollowing(other, {}, Notes(), self.where, place=aside, may_ask=False)
        if for_good:
            return
        try:
            other.is_waiting = True
            yield Until(lambda: self not in self.actor.running)
        finally:
            other.is_waiting = False
        yield PathFollowing(other, {}, Notes(), self.where, place=home, may_ask=False)


def _is_there_by_chance(other: Actor) -> bool:
    """Has it only stayed where its last work took it? A place that a scene or a plan has named, it keeps."""
    chosen = other.chosen_place
    return chosen is not None and bool(np.linalg.norm(other.root_transform[::2, 3] - chosen) < _ARRIVED)


def _is_about_to_leave(other: ActorState, place: np.ndarray) -> bool:
    """Does it stand on that place, and wait only for a way to another?"""
    if other.is_walking or other.destination is None or not other.is_waiting:
        return False
    return bool(
        np.linalg.norm(other.root_transform[::2, 3] - place[:2]) < 0.7 < np.linalg.norm(other.destination - place[:2])
    )
