"""The only writer of a pose."""

from __future__ import annotations

import numpy as np

from ..body.skeleton import SHIFT, Skeleton
from .program import MotorProgram, Priority

_SHORTEST_BLEND = 0.15  # seconds
_BLEND_PER_RADIAN = 0.5


class Arbiter:
    """Gives each bone to the program of highest priority that has it in scope, and holds it to its limits.

    When a bone changes owner, the difference in angle and in speed between what it was doing and what it is now
    told is added to the new states, and fades to nothing along a cubic. So no bone pops.
    """

    def __init__(self, skeleton: Skeleton, pose: np.ndarray) -> None:
        self.skeleton = skeleton
        self.pose = skeleton.constrained(pose)
        self.owners = np.full(len(pose), None, object)
        self._programs: list[MotorProgram] = []  # newest first
        self._claims: dict[MotorProgram, np.ndarray] = {}  # which bones of its scope each still wants
        self._low, self._high = np.full((2, len(pose), 3), [[[-np.inf]], [[np.inf]]])
        self._low[:SHIFT], self._high[:SHIFT] = skeleton.limits[..., 0], skeleton.limits[..., 1]
        self._speed, self._gap, self._gap_speed = np.zeros((3, len(pose), 3))
        self._blend_left = np.zeros(len(pose))

    @property
    def programs(self) -> tuple[MotorProgram, ...]:
        return tuple(self._programs)

    def blending(self, rows: np.ndarray) -> bool:
        """Is any of these bones still visibly on its way to what its owner asks?"""
        return bool(np.abs(self._gap[rows]).max(initial=0) > 1e-4)

    def start(self, program: MotorProgram) -> None:
        self._programs.insert(0, program)
        self._claims[program] = np.ones(len(program.scope), bool)

    def stop(self, program: MotorProgram) -> None:
        if self._claims.pop(program, None) is not None:
            self._programs.remove(program)

    def release(self, rows: np.ndarray) -> None:
        """Make finished programs let go of these bones."""
        freed = np.zeros(len(self.pose), bool)
        freed[rows] = True
        for program in [program for program in self._programs if program.done]:
            self._claims[program] &= ~freed[program.scope]
            if not self._claims[program].any():
                self.stop(program)

    def cut(self) -> None:
        """Take the programs' states at once, with no blend and no time passing: for a character's first pose."""
        self.owners = self._award()[0]
        self._blend_left[:], self._gap[:], self._gap_speed[:] = 0, 0, 0
        self.step(0.0)

    def restate(self, rows: np.ndarray, states: np.ndarray) -> None:
        """Say the same posture anew, for a body whose base has been moved under it."""
        self.pose = self.pose.copy()
        self.pose[rows], self._speed[rows] = states, 0

    def step(self, dt: float) -> None:
        for program in [program for program in self._programs if program.done and not program.keeps]:
            self.stop(program)
        owners, awards = self._award()
        pose = self.pose.copy()
        seen = pose.view()
        seen.flags.writeable = False
        for program, won in sorted(awards, key=lambda award: award[0].reads_pose):
            rows, was_done = program.scope[won], program.done
            mine = np.zeros(len(pose), bool)
            mine[rows] = True
            pose[rows] = self._resolved(rows, program.step(seen, mine, dt)[won], program, dt)
            if program.done and not was_done and program.keeps:  # then those that finished before it do not
                self._programs.remove(program)
                self.release(rows)
                self._programs.insert(0, program)
            elif program.done and not was_done:
                self.release(rows)
        if len(loose := np.flatnonzero(np.equal(owners, None))):  # type: ignore[call-overload]
            pose[loose] = self._resolved(loose, pose[loose] - self._gap[loose], None, dt)
        self.skeleton.follow(pose)
        self._speed = (pose - self.pose) / dt if dt else np.zeros_like(pose)
        self.pose, self.owners = pose, owners

    def _award(self) -> tuple[np.ndarray, list[tuple[MotorProgram, np.ndarray]]]:
        """Each bone's owner; and, from the highest priority down, which bones of its scope each program won."""
        owners, free, awards = np.full(len(self.pose), None, object), np.ones(len(self.pose), bool), []
        for program in sorted(
            self._programs, key=lambda p: -(min(p.priority, Priority.KEPT) if p.done else p.priority)
        ):
            won = free[program.scope] & self._claims[program]
            free[program.scope[won]], owners[program.scope[won]] = False, program
            awards.append((program, won))
        return owners, awards

    def _resolved(self, rows: np.ndarray, states: np.ndarray, owner: MotorProgram | None, dt: float) -> np.ndarray:
        # A bone that a clip has left beyond a limit may stay there, or come back, but goes no farther.
        low, high = np.minimum(self._low[rows], self.pose[rows]), np.maximum(self._high[rows], self.pose[rows])
        limited = owner is None or owner.limited
        states = np.clip(states, low, high) if limited else states
        if (changed := self.owners[rows] != owner).any():
            fresh = rows[changed]
            self._gap[fresh], self._gap_speed[fresh] = self.pose[fresh] - states[changed], self._speed[fresh]
            self._blend_left[fresh] = _SHORTEST_BLEND + _BLEND_PER_RADIAN * np.abs(self._gap[fresh]).max()
        if not self._blend_left[rows].any():
            return states
        left = np.maximum(self._blend_left[rows], dt)[:, None]
        t, gap, speed = dt / left, self._gap[rows], self._gap_speed[rows]
        self._gap[rows] = (1 - t) ** 2 * ((1 + 2 * t) * gap + t * left * speed)
        self._gap_speed[rows] = (1 - t) * ((1 - 3 * t) * speed - 6 * t * gap / left)
        self._blend_left[rows] = left[:, 0] - dt
        return np.asarray(np.clip(states + self._gap[rows], low, high) if limited else states + self._gap[rows])
