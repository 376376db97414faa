"""The scene, and the one fixed-step loop that serves a game, the window and a bake."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..behaviors.actor import Actor, Stage
from ..behaviors.anatomy import Anatomy
from ..behaviors.crowding import hand_spheres
from ..behaviors.events import Collision
from ..behaviors.sitting import start_seated
from ..formats.meshes import read_mesh
from ..geometry.transforms import Y, rigid, rotation
from ..grasping.database import GraspDatabase
from ..grasping.pinning import read_pin
from ..planning.database import PlanDatabase
from ..support.errors import InputError, log, unknown
from ..world.annotation import up_axis
from ..world.mechanisms import Link
from ..world.objects import DENSITY, Thing, resting
from ..world.urdf import read_urdf
from ..world.world import FLOOR, World
from .arguments import checked, number
from .assembling import assemble
from .casting import make_figure, read_clip
from .clip import Clip
from .handles import Character, SceneObject
from .making import check_size, make_model
from .overlaps import overlaps
from .recorder import Recorder
from .task import Task

TICK = 1 / 60
LONGEST_BAKE = 3600.0  # seconds
_TAIL = 0.5  # seconds that a bake goes on after the last plan ends
_LONGEST_TAIL = 5.0  # while things are still falling or rolling

PathLike = str | os.PathLike[str]


class Scene:
    """Characters and objects. Lengths are metres, angles degrees; Y is up, and the floor is at y = 0."""

    def __init__(self, *, seed: int = 0, plans: Iterable[PathLike] = (), grasps: Iterable[PathLike] = ()) -> None:
        """`plans` and `grasps` are folders to add to the two databases. The same seed gives the same motion."""
        self._seed = int(number("seed", seed, 0, 2**53))
        self._plans = PlanDatabase(_folders(plans))
        self._stage = Stage(World(), GraspDatabase(_folders(grasps)), read_clip)
        self._characters: dict[str, Character] = {}
        self._objects: dict[str, SceneObject] = {}
        self._anatomies: dict[tuple[object, ...], Anatomy] = {}
        self._tasks: list[Task] = []
        self._unplaced: list[Thing] = []  # those that may have to fall
        self._newcomers: set[str] = set()  # not yet tested for overlaps
        self._ticks, self._owed = 0, 0.0
        self._fresh: list[Collision] = []

    @classmethod
    def load(
        cls, path: PathLike, *, seed: int = 0, plans: Iterable[PathLike] = (), grasps: Iterable[PathLike] = ()
    ) -> Scene:
        """Read a scene file, and queue its runs."""
        from .scene_file import read_scene

        scene = read_scene(cls, Path(path), seed, _folders(plans), _folders(grasps))
        scene._warn_of_overlaps(f"{path}: ")
        return scene

    def __getitem__(self, name: str) -> Any:
        """The `Character` or `SceneObject` of that name."""
        if (found := self._characters.get(name) or self._objects.get(name)) is None:
            raise InputError(unknown("character or object", str(name), [*self._characters, *self._objects]))
        return found

    def __contains__(self, name: object) -> bool:
        return name in self._characters or name in self._objects

    @property
    def characters(self) -> tuple[Character, ...]:
        return tuple(self._characters.values())

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        return tuple(self._objects.values())

    @property
    def tasks(self) -> tuple[Task, ...]:
        """Those that are queued or running."""
        return tuple(task for task in self._tasks if not task.done)

    @property
    def time(self) -> float:
        return self._ticks * TICK

    def add_character(
        self,
        name: str,
        *,
        model: PathLike | None = None,
        height: float | None = None,
        build: float | None = None,
        hand_size: float | None = None,
        mapping: PathLike | None = None,
        hands: PathLike | None = None,
        position: ArrayLike = (0, 0, 0),
        heading: float = 0,
        seat: str | SceneObject | None = None,
    ) -> Character:
        """The arguments are those of a scene file's <character>."""
        self._check_name(name)
        spot = rigid(_turn(heading), checked("position", position, 3))
        recipe = (model, height, build, hand_size, mapping, hands)
        if recipe not in self._anatomies:
            self._anatomies[recipe] = Anatomy(make_figure(*recipe))
        rng = np.random.default_rng([self._seed, zlib.crc32(name.encode())])
        actor = Actor(name, self._anatomies[recipe], spot, self._stage, rng)
        if seat is not None:
            start_seated(actor, seat.name if isinstance(seat, SceneObject) else seat)
        self._stage.actors[name] = actor
        self._characters[name] = Character(actor, self._plans, self._tasks)
        self._newcomers.add(name)
        return self._characters[name]

    def add_object(
        self,
        name: str,
        *,
        model: PathLike | None = None,
        annotation: PathLike | None = None,
        box: ArrayLike | None = None,
        sphere: float | None = None,
        cylinder: ArrayLike | None = None,
        up: str = "y",
        scale: ArrayLike = 1,
        mass: float | None = None,
        position: ArrayLike = (0, 0, 0),
        heading: float = 0,
        on: str | SceneObject | None = None,
        fixed: bool = False,
        pin: PathLike | None = None,
        urdf: PathLike | None = None,
        opening: float | None = None,
        belt: ArrayLike | None = None,
        spin: float = 0,
    ) -> SceneObject:
        """The arguments are those of a scene file's <object>."""
        self._check_name(name)
        things, spot, turn = self._stage.world.things, checked("position", position, 3), _turn(heading)
        if up not in ("y", "z"):
            raise InputError(f"up must be 'y' or 'z', but is {up!r}.")
        sources = {"model": model, "annotation": annotation, "box": box, "sphere": sphere, "cylinder": cylinder}
        if urdf is not None:
            if any(value is not None for value in (*sources.values(), on, belt, pin)) or spin:
                raise InputError("a URDF takes a position, a heading, one scale and an opening. Leave out the rest.")
            top = read_urdf(Path(urdf), read_mesh, number("scale", scale, 1e-6, 1e6))
            return self._add_mechanism(name, assemble(name, top, rigid(turn, spot)), opening)
        belt, spin = np.zeros(3) if belt is None else checked("belt", belt, 3, -5, 5), number("spin", spin, -720, 720)
        fixed = bool(fixed or belt.any() or spin)
        factors = checked("scale", scale, 3 if np.ndim(scale) and np.size(scale) > 1 else 1, 1e-6, 1e6)
        made = make_model(name, dict(sources), fixed).changed(factors[:, None] * up_axis(up))
        fixed = fixed or made.guide is not None
        if opening is not None and made.guide is None:
            raise InputError(f"{name} is on no hinge or slider, so it has no opening. Leave that out.")
        check_size(name, made, fixed)
        for port in made.ports:
            if port.grasp_type:
                self._stage.grasps.find(port.grasp_type, annotation)
        transform: np.ndarray | None = rigid(turn, spot)
        if on is not None:
            on, supports = on.name if isinstance(on, SceneObject) else on, {FLOOR.name: FLOOR, **things}
            if on not in supports:
                raise InputError(unknown("object to stand on", on, supports))
            transform = resting(made.shape, turn, spot, supports[on])
        if transform is None:
            raise InputError(f"{name} is not over {on} at x = {spot[0]:g}, z = {spot[2]:g}. Change its position.")
        weighed = (
            made.mass or max(DENSITY * made.shape.volume, 0.002) if mass is None else number("mass", mass, 1e-6, 1e9)
        )
        files = [*made.pinned] if pin is None else [Path(pin)]
        pins = [read_pin(file, self._stage.grasps, made.linear) for file in files]
        thing = Thing(name, made.shape, transform, weighed, bool(fixed), made.ports, made.keep_off)
        thing.linear, self._stage.pins[thing] = made.linear, pins
        if on is None and not fixed:
            self._unplaced.append(thing)
        if made.guide is not None:
            thing.link = Link(made.guide, place=transform, parts={thing: np.eye(4)})
            return self._add_mechanism(name, [thing], opening or 0.0)
        thing.belt, thing.spin = belt, float(np.radians(spin))
        if belt.any() or spin:
            self._stage.world.drives.append(thing)
        return self._admit(thing)

    def _add_mechanism(self, name: str, parts: list[Thing], opening: float | None) -> SceneObject:
        share = number("opening", opening or 0, 0, 1)
        for part in parts:
            self._check_name(part.name)
        for link in dict.fromkeys(part.link for part in parts):
            if link is not None and link.guide is not None:
                link.value = link.value_at(share)
        for part in parts:
            part.transform = part.link.placed()[part] if part.link else part.transform
            self._admit(part)
        return self._objects[name]

    def _admit(self, thing: Thing) -> SceneObject:
        self._stage.world.things[thing.name] = thing
        self._objects[thing.name] = SceneObject(thing, self._stage.world)
        self._newcomers.add(thing.name)
        return self._objects[thing.name]

    def step(self, dt: float) -> list[Collision]:
        """Let `dt` seconds pass, in ticks of 1/60 s; what is left over is kept. Returns the sensors' events."""
        self._owed += number("dt", dt, 0, LONGEST_BAKE)
        collisions = []
        while self._owed > TICK - 1e-9:
            self._owed -= TICK
            self._tick()
            collisions += self._fresh
        return collisions

    def bake(self, fps: float = 30) -> Clip:
        """Run until every task is done and everything is at rest, and return all that happened."""
        fps, tasks, start = number("fps", fps, 1, 240), self.tasks, self.time
        self._admit_newcomers()
        for character in self._characters.values():
            character._begin(start)  # a clip that starts now is in the first frame
        recorder, idle = Recorder(self._stage, TICK), 0.0
        while idle < _TAIL or (idle < _LONGEST_TAIL and not self._stage.world.at_rest):
            if self.time - start > LONGEST_BAKE:
                for task in self.tasks:
                    task._fail(f"the bake passed its limit of {LONGEST_BAKE:.0f} seconds")
            self._tick()
            recorder.take(self._fresh)
            idle = 0.0 if self._tasks else idle + TICK
        return Clip(recorder.finish(fps), tasks, recorder.collisions, start, self._seed)

    def _tick(self) -> None:
        world, actors = self._stage.world, self._stage.actors.values()
        self._admit_newcomers()
        for character in self._characters.values():
            character._think(self.time, TICK, self._fresh)
        self._tasks[:] = self.tasks
        for actor in actors:
            actor.move(TICK)
        world.step(self._hand_spheres, TICK)
        self._fresh = [collision for actor in actors for collision in actor.sense()]
        self._ticks += 1

    def _admit_newcomers(self) -> None:
        self._warn_of_overlaps()
        while self._unplaced:
            self._stage.world.let_go(self._unplaced.pop(0))

    def _warn_of_overlaps(self, where: str = "") -> None:
        if self._newcomers:
            for warning in overlaps(self._stage, self._newcomers):
                log.warning(where + warning)
            self._newcomers.clear()

    def _hand_spheres(self) -> np.ndarray:
        arms = [arm for actor in self._stage.actors.values() for arm in actor.arms.values()]
        return np.vstack([np.empty((0, 4)), *map(hand_spheres, arms)])

    def _check_name(self, name: str) -> None:
        if not isinstance(name, str) or not name or name != name.strip():
            raise InputError(f"{name!r} cannot be a name. Use text that neither starts nor ends with a space.")
        if name in self._characters or name in self._objects or name.lower() == FLOOR.name:
            raise InputError(f"the name {name!r} is taken. Give each character and object its own.")


def _turn(heading: float) -> np.ndarray:
    return rotation(np.radians(number("heading", heading)) * Y)


def _folders(folders: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(folders)] if isinstance(folders, str | os.PathLike) else [Path(folder) for folder in folders]
