"""The motor program that moves a chain's tip by inverse kinematics."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..body.skeleton import SHIFT
from ..geometry.frames import displace, set_origin
from ..geometry.vectors import add, descend, direction, length, origin, put, row, set_frame, spin, sub, times, unrotate
from ..support.bundles import Bundle, Floats, Floats2, Floats3, Ints, opener
from ..support.jit import kernel
from .chain import LIMITS, SLIDE, hinge_vector, pose_chain
from .clock import WHOLE, clamped_minimum_jerk
from .ik import LEVER, turn_to
from .ik_tracking import track
from .locomotion.gait_playback import sway_of
from .locomotion.walking import Walking
from .program import Kernel, TimedProgram
from .pursuit import Pursuit
from .route import Route, angles_at

_BASE, _PLANNED_PLACE, _PLANNED_END, _TARGET, _PLACE, _WANTED, _SHIFTED = range(7)  # of `frames`
_HAS_TARGET, _HEEDS_FROM, _MISS = range(3)  # of `now`

# Radians a second at which a hinge leaves its route: for what is out of reach, and for a solution that is far off.
_STRAINING, _CATCHING_UP = 3.0, 10.0
_BEHIND = 0.003  # metres that the tip counts as missing by, until it has caught up
_RETURN = 0.08  # seconds in which half of a departure from the route goes, unless the tip needs it


class _Reaching(NamedTuple):
    hinges: Floats3
    joints: Ints
    columns: Ints
    control: Floats2
    ways: Floats
    mobility: Floats
    place: Floats2
    frames: Floats3
    sway: Floats
    walk: Ints  # the address of one whose sway it takes too, or 0; then each hinge's row in that one's scope, or -1
    departure: Floats
    now: Floats


_open = opener(_Reaching)


class InverseKinematics(TimedProgram):
    """Takes the tip along the path that it has on a route, and then keeps it there.

    The route also seeds the solver, which so only has to make up for what has changed since it was planned:
    a `target` that has moved, or hinges that are not this program's.
    """

    kernel, reads_pose = Kernel.ROUTE, False

    def __init__(self, route: Route, place: np.ndarray, priority: int, mobility: np.ndarray, duration: float) -> None:
        """`place` is where the character stands. The path goes along if that moves, unless it has met a target."""
        chain = route.chain
        rows = sorted(set(chain.joints[mobility > 0].tolist()))
        super().__init__(np.array([*rows, SHIFT] if chain.slides and mobility[0] else rows, int), priority, duration)
        self.route, self.place, self.mobility = route, place, mobility
        self.target: Pursuit | None = None  # of the frame in which the tip should end
        self.sway: Callable[[], np.ndarray] | None = None  # angles to add to the route's
        self._walking: Walking | None = None
        self.heeds_from = 0.0  # the share of the time until which it keeps to the route, wherever the target is
        self._frames, self._now, self._sway = np.zeros((7, 4, 4)), np.zeros(3), np.zeros(len(chain))
        self._walk = np.zeros(1 + len(chain), np.int64)
        self._frames[:_TARGET] = route.base, place, chain.tip(route.base, route.control[-1])
        self._departure = np.zeros(len(chain))  # from the route's angles
        given = (chain.hinges, chain.joints, chain.columns, route.control, route.ways, mobility)
        own = (place, self._frames, self._sway, self._walk, self._departure, self._now)
        self._bundle = Bundle(_Reaching._make([*map(np.ascontiguousarray, given), *own]))
        self.address = self._bundle.address

    @property
    def miss(self) -> float:
        """Metres from where the tip should be now."""
        return float(self._now[_MISS])

    @miss.setter
    def miss(self, metres: float) -> None:
        self._now[_MISS] = metres

    @property
    def is_at_rest(self) -> bool:
        return self.done and self.is_passive and self.target is None and (self._walking is None or self._walking.done)

    @property
    def is_passive(self) -> bool:
        return self.kernel is Kernel.ROUTE and self.sway is None and (self.target is None or self.target.is_still(self))

    def keep_step(self, walking: Walking) -> None:
        """Add the angles that a walk gives the trunk, until that is over. It must have set off."""
        is_swayed, self._walking = self.route.chain.joints[:, None] == walking.scope, walking
        self._walk[0], self._walk[1:] = walking.address, np.where(is_swayed.any(1), is_swayed.argmax(1), -1)
        self.sway = None

    def planned_for(self, place: np.ndarray) -> None:
        """The character has yet to get to where it stood for the route."""
        self._frames[_PLANNED_PLACE] = place

    def states(self, pose: np.ndarray, mine: np.ndarray, dt: float) -> np.ndarray | None:
        self._now[_HAS_TARGET], self._now[_HEEDS_FROM] = self.target is not None, self.heeds_from
        if self.target is not None:
            self._frames[_TARGET] = self.target(dt)
        if self.sway is not None:
            self._sway[:] = self.sway()
        return None


@kernel
def _aim(address: int, progress: float, planned: np.ndarray) -> None:
    """Fill in the frame that the tip is to have.

    A target's move is taken up early, so that the last stretch is as planned, seen from the target.
    """
    r = _open(address)
    frames, links = r.frames, np.empty((len(planned) + 2, 4, 4))
    share = r.now[_HAS_TARGET] * clamped_minimum_jerk((progress - r.now[_HEEDS_FROM]) / (0.7 - r.now[_HEEDS_FROM]))
    pose_chain(r.hinges, links, frames[_BASE], planned)
    set_frame(frames, _WANTED, links[-1])
    if share > 0.0:
        set_frame(frames, _SHIFTED, links[-1])
        displace(frames, _SHIFTED, _PLANNED_END, _TARGET)
        turn, start = turn_to(frames, _WANTED, frames[_SHIFTED]), origin(frames, _WANTED)
        spin(frames, _WANTED, unrotate(frames, _WANTED, direction(turn)), share * length(turn))
        set_origin(frames, _WANTED, add(start, times(sub(origin(frames, _SHIFTED), start), share)))
    set_frame(frames, _PLACE, r.place)
    if not r.now[_HAS_TARGET] or progress < WHOLE:  # one that was halted is not where it was planned
        displace(frames, _WANTED, _PLANNED_PLACE, _PLACE)


@kernel
def follow_route(
    address: int, progress: float, scope: np.ndarray, pose: np.ndarray, mine: np.ndarray, dt: float, states: np.ndarray
) -> None:
    r = _open(address)
    hinges, count = r.hinges, len(r.joints)
    planned, start, angles, mobility = np.empty(count), np.empty(count), np.empty(count), np.empty(count)
    angles_at(r.control, r.ways, clamped_minimum_jerk(progress), planned)
    _aim(address, progress, planned)
    kept = 0.5 ** (dt / _RETURN) if progress < 1.0 else 1.0  # only the planned posture has been proved clear
    shift = row(pose, len(pose) - 1)  # less the chain's own, as in `Chain.base`
    for k in range(count):
        present, planned[k] = pose[r.joints[k], r.columns[k]], planned[k] + r.sway[k]
        if r.walk[0] and r.walk[1 + k] >= 0:
            planned[k] += sway_of(r.walk[0], r.walk[1 + k], r.columns[k])
        low, high = min(hinges[k, LIMITS, 0], planned[k]), max(hinges[k, LIMITS, 1], planned[k])
        mobility[k] = r.mobility[k] * mine[r.joints[k]]
        wanted = min(max(planned[k] + kept * r.departure[k] * (mobility[k] > 0.0), low), high)
        angles[k] = start[k] = wanted if mine[r.joints[k]] else present  # a hinge that is locked sways too
        shift = sub(shift, times(hinge_vector(hinges, k, SLIDE), present))
    descend(r.frames, _PLACE, _PLACE, shift)
    r.now[_MISS], _ = track(hinges, r.frames[_PLACE], r.frames[_WANTED], angles, mobility, LEVER, 2e-5, 2e-4)
    most = _STRAINING * dt if r.now[_MISS] > 1e-3 else _CATCHING_UP * dt if dt else np.inf
    for k in range(count):
        if abs(angles[k] - start[k]) > most:
            angles[k] = min(max(angles[k], start[k] - most), start[k] + most)
            r.now[_MISS] = r.now[_MISS] if r.now[_MISS] > 1e-3 else _BEHIND
        r.departure[k] = angles[k] - planned[k]
        shift = add(shift, times(hinge_vector(hinges, k, SLIDE), angles[k]))
    for s in range(len(scope)):
        put(states, s, shift if scope[s] == len(pose) - 1 else row(pose, scope[s]))
        for k in range(count):
            if r.joints[k] == scope[s]:
                states[s, r.columns[k]] = angles[k]
