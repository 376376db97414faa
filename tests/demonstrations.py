"""Synthetic demonstrations: a scripted user, faulty sensors, a protocol's bytes, and the real recorder.

The true events are the script's. A grasp is when its fingers pass through the posture that meets the object, on their
way to a squeeze, and a release is when they pass back through it. The postures come from the grasp search.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from staging import TOP, at_table
from wearing import osc, unity, xr_packet

import vhuman as vh
from vhuman.animation.timing import minimum_jerk
from vhuman.body.postures import RELAXED_HAND
from vhuman.geometry.transforms import X, Y, between, rigid, rotation, transform_points, unit
from vhuman.geometry.tree import signed_distances
from vhuman.imitation.devices.calibration import Calibration, GloveMap
from vhuman.imitation.devices.cyberglove import SENSORS_22, CyberGlove
from vhuman.imitation.devices.device import Linked
from vhuman.imitation.devices.hand_input import HandInput, Wiring
from vhuman.imitation.devices.landmarks import model_hand
from vhuman.imitation.devices.quantities import CLENCHED, SENSORS, STRAIGHT
from vhuman.imitation.devices.vmc import Vmc
from vhuman.imitation.devices.xr import XrHands
from vhuman.imitation.recording.demonstration import Demonstration, Moment
from vhuman.imitation.recording.recorder import Recorder

RATE = 60
KINDS = {
    "Can": ({"cylinder": (0.032, 0.13)}, "cylindrical"),
    "Bottle": ({"cylinder": (0.024, 0.18)}, "cylindrical"),
    "Ball": ({"sphere": 0.038}, "spherical"),
    "Block": ({"box": (0.045, 0.05, 0.045)}, "palmar"),
    "Carton": ({"box": (0.04, 0.12, 0.07)}, "palmar"),
    "Die": ({"box": (0.02, 0.025, 0.02)}, "tip"),
}
NEAR_MISSES = ("brush", "hover", "touch", "fist")
PROTOCOLS = ("webxr", "cyberglove")
_SQUEEZED = 1.5  # a closing runs from 0, wide open, through 1, on the object, to this
_OPENING = 0.4  # radians by which the digits are open as the hand arrives
_MIRROR = np.diag([-1.0, 1, 1, 1])


class Truth(NamedTuple):
    time: float
    type: str
    side: str
    object: str
    position: np.ndarray  # of the object


class Grip(NamedTuple):
    wrist: np.ndarray  # with the object at the origin, unturned
    approach: np.ndarray
    wide: np.ndarray
    closed: np.ndarray
    closing: np.ndarray  # the way that the digits close, in which each one's busiest joint has 1


@cache
def grip_for(kind: str, side: str) -> Grip:
    if side == "l":
        right = grip_for(kind, "r")
        return right._replace(wrist=_MIRROR @ right.wrist @ _MIRROR, approach=right.approach * [-1, 1, 1])
    scene, body = at_table()
    scene.add_object(kind, position=(-0.15, 0, 0.45), on="Table", **KINDS[kind][0])
    task = body.run("pick-up", object=kind, hand="RightHand", grasptype=KINDS[kind][1])
    while task.grasp is None:
        assert not task.done, task.reason
        scene.step(1 / RATE)
    grasp = task.grasp._grasp
    travel = (grasp.type.end - grasp.type.start).reshape(5, 9)
    closing = (travel / np.maximum(np.abs(travel).max(1, keepdims=True), 0.2)).reshape(15, 3)
    wide = grasp.hand.limited(grasp.closed - _OPENING * closing)
    return Grip(grasp.wrist, grasp.wrist[:3, :3] @ grasp.approach, wide, grasp.closed, closing)


@dataclass
class Script:
    """One hand at a time moves among objects that stand in a row, each in a lane of its own."""

    rng: np.random.Generator
    scene: vh.Scene
    sides: dict[str, str]  # the hand for each object
    places: dict[str, np.ndarray]  # each object's transform, as the script believes it to be
    truths: list[Truth] = field(default_factory=list)
    near_misses: int = 0
    end: float = 0.5

    def __post_init__(self) -> None:
        self._now = {side: (RELAXED_HAND, self._home(side)) for side in sorted(set(self.sides.values()))}
        self._starts = {side: [0.0] for side in self._now}
        self._moves = {side: [(1.0, lambda _, now=now: now)] for side, now in self._now.items()}

    @classmethod
    def among(cls, kinds: list[str], sides: str, seed: int = 0) -> Script:
        rng, (scene, _) = np.random.default_rng(seed), at_table()
        for lane, kind in enumerate(kinds):
            position, heading = (0.4 * (lane - (len(kinds) - 1) / 2), 0, rng.uniform(0.42, 0.5)), rng.uniform(-25, 25)
            scene.add_object(kind, position=position, heading=heading, on="Table", **KINDS[kind][0])
        scene._loop.admit_newcomers()
        places = {kind: scene._simulation.world.things[kind].transform for kind in kinds}
        return cls(rng, scene, dict(zip(kinds, sides, strict=True)), places)

    @classmethod
    def random(cls, seed: int, kinds: tuple[str, ...] = tuple(KINDS)) -> Script:
        """Three objects are each moved once, with two to four near misses in between."""
        rng = np.random.default_rng([seed, 1])
        chosen = rng.permutation(kinds)[:3].tolist()
        script = cls.among(chosen, rng.choice(["rrr", "lll", "rrl"])[: len(chosen)], seed)
        acts = [("move", kind) for kind in chosen]
        acts += [(str(rng.choice(NEAR_MISSES)), str(rng.choice(chosen))) for _ in range(rng.integers(2, 5))]
        for row in rng.permutation(len(acts)):
            getattr(script, acts[row][0])(acts[row][1])
        return script

    def at(self, time: float) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """Each hand's posture and wrist."""
        hands = {}
        for side, starts in self._starts.items():
            row = bisect_right(starts, time) - 1
            seconds, move = self._moves[side][row]
            hands[side] = move(min((time - starts[row]) / seconds, 1))
        return hands

    def move(self, name: str, by: np.ndarray | None = None, turn: float | None = None, arc: float = 0.1) -> None:
        side, grip, rng, start = self.sides[name], self._grip(name), self.rng, self.places[name]
        if by is None:
            by = np.array([rng.uniform(-0.05, 0.05), 0, (0.44 if start[2, 3] > 0.55 else 0.66) - start[2, 3]])
        turn = rng.uniform(-0.4, 0.4) if turn is None else turn
        goal = rigid(rotation(turn * Y) @ start[:3, :3], start[:3, 3] + by)
        self._come_to(name)
        squeeze = rng.uniform(0.15, 0.35) * grip.closing

        def closing(share: float) -> np.ndarray:
            gone = _SQUEEZED * minimum_jerk(share)
            beyond = max(gone - 1, 0) / (_SQUEEZED - 1)
            return grip.wide + min(gone, 1) * (grip.closed - grip.wide) + beyond * squeeze

        meeting = brentq(lambda share: _SQUEEZED * minimum_jerk(share) - 1, 0, 1)
        seconds = rng.uniform(0.25, 0.55)
        self.truths.append(Truth(self.end + meeting * seconds, "grasp", side, name, start[:3, 3]))
        self._add(side, seconds, lambda share: (closing(share), start @ grip.wrist))
        self.end += rng.uniform(0.05, 0.3)
        self._go(side, rng.uniform(0.7, 1.4), closing(1), goal @ grip.wrist, arc)
        self.end += rng.uniform(0.05, 0.3)
        seconds = rng.uniform(0.25, 0.55)
        self.truths.append(Truth(self.end + (1 - meeting) * seconds, "release", side, name, goal[:3, 3]))
        self._add(side, seconds, lambda share: (closing(1 - share), goal @ grip.wrist))
        self.places[name] = goal
        self._leave(name)

    def hover(self, name: str) -> None:
        """The hand comes round the object, begins to close, and thinks better of it."""
        side, grip = self.sides[name], self._grip(name)
        self._come_to(name)
        self._go(side, 0.3, grip.wide + 0.3 * (grip.closed - grip.wide), self._now[side][1])
        self.end += self.rng.uniform(0.2, 0.5)
        self._go(side, 0.3, grip.wide, self._now[side][1])
        self._leave(name)
        self.near_misses += 1

    def brush(self, name: str) -> None:
        """A loose hand sweeps over the object, up to a centimetre deep in it."""
        side, wrist = self.sides[name], self._resting_on(name, RELAXED_HAND, self.rng.uniform(0.002, 0.01))
        sweep = 0.13 * X * self.rng.choice([-1, 1])
        self._go(side, 0.7, RELAXED_HAND, rigid(position=-sweep) @ wrist, 0.1)
        self._go(side, self.rng.uniform(0.4, 1.2), RELAXED_HAND, rigid(position=sweep) @ wrist)
        self._rise(side)

    def touch(self, name: str) -> None:
        """A flat hand rests on the object."""
        side, wrist = self.sides[name], self._resting_on(name, STRAIGHT, 0.003)
        self._go(side, 0.8, STRAIGHT, wrist, 0.1)
        self.end += self.rng.uniform(0.3, 0.8)
        self._rise(side)

    def fist(self, name: str) -> None:
        """The hand closes on nothing, a centimetre over the object."""
        side, wrist = self.sides[name], self._resting_on(name, (STRAIGHT + CLENCHED) / 2, -0.01)
        self._go(side, 0.8, STRAIGHT, wrist, 0.1)
        self._go(side, 0.4, CLENCHED, wrist)
        self.end += self.rng.uniform(0.3, 0.6)
        self._rise(side)

    def _grip(self, name: str) -> Grip:
        return grip_for(name, self.sides[name])

    def _home(self, side: str) -> np.ndarray:
        """Palm down, with the fingers ahead."""
        outward = -1 if side == "r" else 1
        axes = np.column_stack([[0, 0, 1], -outward * X, -Y]) @ model_hand(side).directions
        return rigid(axes, (0.25 * outward, TOP + 0.3, 0.15))

    def _resting_on(self, name: str, posture: np.ndarray, depth: float) -> np.ndarray:
        """The wrist of a level hand whose fingers are that deep in the top of the object."""
        hand, place = model_hand(self.sides[name]), self.places[name]
        tree, wrist = self.scene._simulation.world.things[name].shape.tree, self._home(hand.side)
        wrist[:3, 3] = place[:3, 3] + (0, 0.25, -0.13)
        for _ in range(8):
            centres = transform_points(np.linalg.inv(place), hand.sphere_centres(posture, wrist))
            wrist[1, 3] -= (signed_distances(tree, centres)[0] - hand.arrays.spheres[:, 3]).min() + depth
        return wrist

    def _come_to(self, name: str) -> None:
        side, grip, place = self.sides[name], self._grip(name), self.places[name]
        there, (posture, here) = place @ grip.wrist, self._now[side]
        before = there[:3, 3] - 0.15 * place[:3, :3] @ grip.approach + 0.03 * Y

        def reaching(share: float) -> tuple[np.ndarray, np.ndarray]:
            gone, early = minimum_jerk(share), minimum_jerk(min(share / 0.65, 1))
            position = (1 - gone) ** 2 * here[:3, 3] + 2 * gone * (1 - gone) * before + gone**2 * there[:3, 3]
            return posture + early * (grip.wide - posture), rigid(between(here, there, early)[:3, :3], position)

        self.end += 0.3
        self._add(side, self.rng.uniform(0.7, 1.2), reaching)

    def _leave(self, name: str) -> None:
        side, back = self.sides[name], -self.places[name][:3, :3] @ self._grip(name).approach
        self._go(side, 0.35, self._now[side][0], rigid(position=0.1 * unit(back + 0.2 * Y)) @ self._now[side][1])
        self._go(side, 0.5, RELAXED_HAND, self._home(side), 0.05)

    def _rise(self, side: str) -> None:
        self._go(side, 0.5, RELAXED_HAND, self._home(side), 0.08)
        self.near_misses += 1

    def _go(self, side: str, seconds: float, posture: np.ndarray, wrist: np.ndarray, arc: float = 0.0) -> None:
        first, here = self._now[side]

        def going(share: float) -> tuple[np.ndarray, np.ndarray]:
            gone = minimum_jerk(share)
            lift = rigid(position=4 * arc * gone * (1 - gone) * Y)
            return first + gone * (posture - first), lift @ between(here, wrist, gone)

        self._add(side, seconds, going)

    def _add(self, side: str, seconds: float, move: Callable[[float], tuple[np.ndarray, np.ndarray]]) -> None:
        self._starts[side].append(self.end)
        self._moves[side].append((seconds, move))
        self._now[side], self.end = move(1.0), self.end + seconds


class Wire:
    """A link with no port: what is put in comes out."""

    def __init__(self) -> None:
        self.packets: list[bytes] = []

    def receive(self) -> list[bytes]:
        packets, self.packets = self.packets, []
        return packets

    def send(self, data: bytes) -> None:
        pass


class Faults:
    """One hand's sensors. Every angle jitters by 1.5° and drifts by up to 3°; the wrist by 1 mm and 0.3°, and 4 mm.

    About every five seconds nothing arrives for 50 to 300 ms, and one packet in a hundred is cut short.
    """

    JITTER = np.array([np.radians(1.5)] * 45 + [0.001] * 3 + [np.radians(0.3)] * 3)
    DRIFT = np.array([np.radians(3)] * 45 + [0.004] * 3 + [0] * 3)

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng, self._back = rng, 0.0
        self._phases, self._rates = rng.uniform(0, 2 * np.pi, 51), rng.uniform(0.1, 0.6, 51)

    def spoil(self, time: float, posture: np.ndarray, wrist: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        if time > 0.3 and self._rng.random() < 1 / (5 * RATE):
            self._back = time + self._rng.uniform(0.05, 0.3)
        if time < self._back:
            return None
        error = self.DRIFT * np.sin(self._rates * time + self._phases) + self._rng.normal(0, self.JITTER)
        wrist = rigid(wrist[:3, :3] @ rotation(error[48:]), wrist[:3, 3] + error[45:48])
        free = np.ptp(model_hand("r").arrays.links[1:, 4:6], axis=1) > 0
        return posture + free * error[:45].reshape(15, 3), wrist

    def garble(self, packet: bytes) -> bytes:
        return packet[: self._rng.integers(1, len(packet) - 1)] if self._rng.random() < 0.01 else packet


def _outfit(protocol: str, sides: list[str]) -> tuple[HandInput, Callable[..., list[tuple[Wire, bytes]]]]:
    """What the user wears, and the packets that it sends for a side, a posture and a wrist."""
    if protocol == "webxr":
        headset = Linked(wire := Wire(), XrHands())
        return HandInput(dict.fromkeys(sides, Wiring(headset))), lambda *hand: [(wire, xr_packet(*hand))]
    names, counts = tuple(name for name in SENSORS_22 if name in SENSORS), 70.0  # in a radian
    rows, mount = np.array([SENSORS[name] for name in names]), rigid(rotation([0.3, 1.0, -0.5]), (0.02, 0.03, -0.01))
    glove = GloveMap(names, np.eye(len(names)) / counts, np.full(len(names), -90 / counts))
    wires, trackers = {side: Wire() for side in sides}, Linked(Wire(), Vmc())

    def packets(side: str, posture: np.ndarray, wrist: np.ndarray) -> list[tuple[Wire, bytes]]:
        values = np.clip(90 + counts * rows @ posture.ravel(), 1, 255).round().astype(int).tolist()
        tracker = osc("/VMC/Ext/Tra/Pos", f"LHR-{side}", *unity(wrist @ np.linalg.inv(mount)))
        return [(wires[side], b"G" + bytes([*values, 128, 128, 128, 0])), (trackers.link, tracker.dgram)]

    wirings = {side: Wiring(Linked(wires[side], CyberGlove()), trackers, f"LHR-{side}") for side in sides}
    return HandInput(
        wirings, Calibration(None, {side: [glove] for side in sides}, dict.fromkeys(sides, mount))
    ), packets


def performance(script: Script, protocol: str = "webxr", faulty: bool = True) -> Demonstration:
    """The script as the recorder sees it. Its moments can be gone through once."""
    recorder = Recorder(script.scene, model_hand("r").length, f"a script, through {protocol}")
    outfit, packets = _outfit(protocol, list(script.at(0)))
    faults = {side: Faults(script.rng) for side in outfit.wirings}

    def moments() -> Iterator[Moment]:
        for time in np.arange(0, script.end + 0.3, 1 / RATE).tolist():
            for side, hand in script.at(time).items():
                if (sensed := faults[side].spoil(time, *hand) if faulty else hand) is not None:
                    for wire, packet in packets(side, *sensed):
                        wire.packets.append(faults[side].garble(packet) if faulty else packet)
            yield recorder.step(time, outfit.read(time))

    return Demonstration(recorder.setting, moments)


def recorded(script: Script, protocol: str = "webxr", faulty: bool = True) -> Demonstration:
    live = performance(script, protocol, faulty)
    moments = list(live)
    return Demonstration(live.setting, lambda: iter(moments))


def matched(events, truths: list[Truth], within: float = 0.1) -> list[tuple[object, Truth]]:
    """Pairs with the same type, hand and object, and times that near. Each event and each truth is in one at most."""
    pairs, left = [], list(events)
    for truth in truths:
        alike = [event for event in left if (event.type, event.side, event.object) == truth[1:4]]
        nearest = min(alike, key=lambda event: abs(event.time - truth.time), default=None)
        if nearest is not None and abs(nearest.time - truth.time) <= within:
            pairs.append((nearest, truth))
            left.remove(nearest)
    return pairs
