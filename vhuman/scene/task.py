"""One run of a plan."""

from __future__ import annotations

from enum import Enum

from ..behaviors.base import Notes
from ..behaviors.events import Collision, Failure
from ..planning.interpreter import Step
from .grasp import Grasp


class Status(str, Enum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    HALTED = "halted"

    def __str__(self) -> str:
        return str(self.value)


class Task:
    """A plan that a character is carrying out, or will. Get one from `Character.run`."""

    def __init__(self, plan: str, character: str, step: Step, notes: Notes) -> None:
        self.plan, self.character = plan, character
        self.status = Status.QUEUED
        self.reason: str | None = None  # why it failed or was halted
        self.started: float | None = None  # in the scene's time
        self.ended: float | None = None
        self._step, self._notes = step, notes
        self._grasps: list[Grasp] = []

    def __repr__(self) -> str:
        return f"<Task {self.plan} of {self.character}: {self.status}{f' ({self.reason})' if self.reason else ''}>"

    @property
    def done(self) -> bool:
        return self.status not in (Status.QUEUED, Status.RUNNING)

    @property
    def grasps(self) -> list[Grasp]:
        self._grasps += [Grasp(grasp) for grasp in self._notes.grasps[len(self._grasps) :]]
        return list(self._grasps)

    @property
    def grasp(self) -> Grasp | None:
        """The latest grasp."""
        return self.grasps[-1] if self._notes.grasps else None

    def halt(self) -> None:
        """Stop it. The body slows to rest where it is, and keeps what it holds."""
        self._stop(Status.HALTED, "halted")

    def _fail(self, reason: str) -> None:
        self._stop(Status.FAILED, reason)

    def _stop(self, status: Status, reason: str) -> None:
        if not self.done:
            for behavior in self._step.running():
                behavior.stop()
            self.status, self.reason = status, reason

    def _update(self, time: float, dt: float, collisions: list[Collision]) -> None:
        if self.status is Status.QUEUED:
            self.status, self.started = Status.RUNNING, time
        try:
            for collision in collisions:
                for behavior in self._step.running():
                    if behavior.actor.name == collision.character:
                        behavior.feel(collision)
            self._step.prepare()
            if dt and self._step.update(dt):
                self.status = Status.SUCCEEDED
        except Failure as failure:
            self._fail(str(failure))
        self.ended = time if self.done else None
