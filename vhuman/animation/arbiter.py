"""The only writer of a pose."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from ..body.skeleton import Skeleton
from .pose_buffer import LAST, Layer, PoseBuffer, award, resolve_all
from .program import Kernel, MotorProgram, Priority


class Arbiter:
    """Gives each bone to the program of highest priority that has it in scope, and holds it to its limits.

    When a bone changes owner, the difference in angle and in speed between what it was doing and what it is now
    told is added to the new states, and fades to nothing along a cubic. So no bone pops.
    """

    def __init__(self, skeleton: Skeleton, pose: np.ndarray) -> None:
        self.skeleton = skeleton
        self.pose_buffer = PoseBuffer(skeleton, skeleton.constrained(pose))
        self._pose: np.ndarray | None = None
        self.on_change: Callable[[], None] = lambda: None  # told when its programs do
        self.on_schedule: Callable[[bool], None] = lambda _: None  # told whether any of them is improvised
        self._layers: dict[MotorProgram, Layer] = {}  # the newest last
        self._order: list[Layer] = []  # in which they propose
        self._stepped: list[Layer] = []  # those of them that have Python to run
        self._is_stale, self._started = True, 0

    @property
    def pose(self) -> np.ndarray:
        """Replaced, never changed."""
        if self._pose is None:
            self._pose = self.pose_buffer.arrays.before.copy()
        return self._pose

    @property
    def programs(self) -> tuple[MotorProgram, ...]:
        """The newest first."""
        return tuple(self._layers)[::-1]

    @property
    def owners(self) -> list[MotorProgram | None]:
        """Of each bone, in the last step."""
        known = {layer.serial: layer.program for layer in self._order}
        return [known.get(serial) for serial in self.pose_buffer.arrays.owners.tolist()]

    @property
    def is_still(self) -> bool:
        """Would further steps leave the pose as it is, for as long as the programs do not change?"""
        return not (self._is_stale or self.pose_buffer.has_moved) and all(
            layer.program.is_at_rest for layer in self._order
        )

    @property
    def is_passive(self) -> bool:
        """Do kernels alone take it on, until it is reviewed?"""
        return not (self._is_stale or self._stepped)

    @property
    def blending_rows(self) -> np.ndarray:
        return np.asarray(self.pose_buffer.arrays.blend_left > 0)

    def rows_of(self, program: MotorProgram) -> np.ndarray:
        """Marks the bones that it has won."""
        return self._layers[program].mine if program in self._layers else np.zeros(len(self.pose_buffer.seen), bool)

    def blending(self, rows: np.ndarray) -> bool:
        """Is any of these bones still visibly on its way to what its owner asks?"""
        return bool(np.abs(self.pose_buffer.arrays.gap[rows]).max(initial=0) > 1e-4)

    def start(self, program: MotorProgram) -> None:
        self._started, program.review = self._started + 1, self.review
        self._layers.pop(program, None)
        self._layers[program] = Layer(program, self._started, len(self.pose_buffer.seen))
        self.review()

    def stop(self, program: MotorProgram) -> None:
        if self._layers.pop(program, None) is not None:
            self.review()

    def release(self, rows: np.ndarray, but: MotorProgram | None = None) -> None:
        """Make finished programs let go of these bones."""
        freed = np.zeros(len(self.pose_buffer.seen), bool)
        freed[rows] = True
        for program in [program for program in self._layers if program.done and program is not but]:
            if not self._layers[program].give_up(freed):
                self.stop(program)
        self.review()

    def review(self) -> None:
        """A program's priority has changed, or whether it `is_passive`."""
        self._is_stale = True
        self.on_change()

    def cut(self) -> None:
        """Take the programs' states at once, with no blend and no time passing: for a character's first pose."""
        self._schedule()
        self.pose_buffer.cut()
        self.step(0.0)

    def restate(self, rows: np.ndarray, states: np.ndarray) -> None:
        """Say the same posture anew, for a body whose base has been moved under it."""
        self._pose = None
        self.pose_buffer.restate(rows, states)
        self.review()

    def step(self, dt: float) -> None:
        ArbiterBatch([self]).step(dt)

    def _propose(self, dt: float) -> int:
        """Run the programs' Python. Returns how many layers that has had to resolve, for those that read the pose."""
        for layer in self._stepped:
            if layer.program.done != layer.was_done:
                self._is_stale = True
        if self._is_stale:
            self._schedule()
        pose_buffer, first = self.pose_buffer, 0
        for layer in self._stepped:
            program = layer.program
            if program.reads_pose:
                pose_buffer.resolve(first, first := self._order.index(layer), dt)
            if (states := program.step(pose_buffer.seen, layer.mine, dt)) is not None:
                layer.states[:] = states
            if program.done and not layer.was_done:
                self._finish(layer)
        return first

    def _note_ends(self) -> None:
        for layer in self._order:
            if layer.has_run_out:
                layer.program.done = True
                self._finish(layer)

    def _finish(self, layer: Layer) -> None:
        """If it keeps its bones, those that finished before it do not."""
        program = layer.program
        self.release(np.flatnonzero(layer.mine), but=program if program.keeps else None)
        if program.keeps and program in self._layers:
            self._layers[program] = self._layers.pop(program)

    def _schedule(self) -> None:
        self._layers = {program: layer for program, layer in self._layers.items() if program.keeps or not program.done}
        ranked = sorted((self._layers[program] for program in self.programs), key=_rank)
        self._order = sorted(ranked, key=_reads_pose)
        self.pose_buffer.set_order([layer.address for layer in self._order])
        award(self.pose_buffer.address, np.array([layer.address for layer in ranked], np.int64))
        self._stepped = []
        for layer in self._order:
            program = layer.program
            if not program.is_passive:
                self._stepped.append(layer)
            elif (states := program.step(self.pose_buffer.seen, layer.mine, 0.0)) is not None:
                layer.states[:] = states
            layer.was_done = program.done
        self.on_schedule(any(program.is_improvised for program in self._layers))
        self._is_stale = False


class ArbiterBatch:
    """One call of the kernel resolves them all. One whose programs are all passive has no Python run for it."""

    def __init__(self, arbiters: Sequence[Arbiter]) -> None:
        self._arbiters = arbiters
        self._addresses = np.array([arbiter.pose_buffer.address for arbiter in arbiters], np.int64)
        self._ended = np.empty(len(arbiters), np.int64)

    def step(self, dt: float) -> None:
        firsts = [own._propose(dt) if own._is_stale or own._stepped else 0 for own in self._arbiters]
        count = resolve_all(self._addresses, np.array(firsts, np.int64), LAST, dt, self._ended)
        for arbiter in self._arbiters:
            arbiter._pose = None
        for k in self._ended[:count].tolist():
            self._arbiters[k]._note_ends()


def _reads_pose(layer: Layer) -> bool:
    return layer.program.reads_pose or layer.program.kernel > Kernel.GAIT


def _rank(layer: Layer) -> int:
    program = layer.program
    return -(min(program.priority, Priority.KEPT) if program.done else program.priority)
