"""The scene: what a host adds to, removes from and steps."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..actor.actor import Actor, Simulation
from ..actor.clip_loader import own_idle, own_walk
from ..actor.events import Collision
from ..actor.secondary_motion import SecondaryMotion
from ..actor.steps import TICK
from ..animation.idle_motion import IDLES, IdleMotion
from ..animation.manner import MANNERS
from ..behaviors.parameters import BOTH, SIDE_NAMES
from ..grasping.database import GraspDatabase
from ..motion.anatomy import Anatomy
from ..plans.database import PlanDatabase
from ..support.errors import InputError, quiet, unknown
from ..support.failure import Failure
from ..support.xml import Node, Value
from ..world.annotation import read_ports
from ..world.objects import Thing
from ..world.supports import FLOOR
from ..world.world import World
from .arguments import PathLike, number, placement
from .bake import LONGEST_BAKE, bake
from .character_loader import make_anatomy, modelled_place, read_clip
from .clip import Clip
from .equipment import put_in_hand
from .handles import Character, SceneGroup, SceneObject
from .host_edits import remove_actor, remove_thing
from .level_loader import Level, load_level
from .loop import Loop
from .object_loader import linear_of, make_furniture, make_thing
from .saved_scene import Declaration, declares, read_scene, write_scene
from .scene_file import Around, at_line_of, declarations_in, folders_in, queue_run, read_root
from .task import Callback, Task
from .task_queue import TaskQueue
from .warm_up import prepare, prepare_hands, spare_the_collector, warm_up

_LONGEST_REHEARSAL = 40.0  # seconds
_MOST_ANATOMIES = 16  # kept for characters to come


class Scene:
    """Characters and objects. Lengths are metres, angles degrees; Y is up, and the floor is at y = 0."""

    def __init__(self, *, seed: int = 0, plans: Iterable[PathLike] = (), grasps: Iterable[PathLike] = ()) -> None:
        """`plans` and `grasps` are folders to add to the two databases. The same seed gives the same motion."""
        self._seed = int(number("seed", seed, 0, 2**53))
        self._folders, self._declared = {"plans": _folders(plans), "grasps": _folders(grasps)}, dict[str, Declaration]()
        self._simulation = Simulation(World(), GraspDatabase(self._folders["grasps"]), read_clip)
        self._loop = Loop(self._simulation, PlanDatabase(self._folders["plans"]))
        self._anatomies: dict[tuple[object, ...], Anatomy] = {}
        self._owed = 0.0

    @classmethod
    def load(
        cls, path: PathLike, *, seed: int = 0, plans: Iterable[PathLike] = (), grasps: Iterable[PathLike] = ()
    ) -> Scene:
        """Read a scene file, and queue its runs. A `.json` is one that `save` wrote, which has its own seed."""
        if Path(path).suffix.lower() == ".json":
            scene: Scene = read_scene(
                Path(path),
                lambda seed, *own: cls(
                    seed=seed, plans=[*own[0], *_folders(plans)], grasps=[*own[1], *_folders(grasps)]
                ),
            )
            return scene
        scene = build_scene(read_root(Path(path)), seed, _folders(plans), _folders(grasps), kind=cls)
        resolve_overlaps(scene, path)
        return scene

    def save(self, path: PathLike) -> None:
        """Write the scene as it is, with its tasks, to a `.json` file for `load`. It is written whole or not at all."""
        if Path(path).suffix.lower() != ".json":
            raise InputError("a saved scene is a JSON file. End its name with .json.", path)
        write_scene(Path(path), self._loop, self._seed, self._folders, self._declared)

    def __getitem__(self, name: str) -> Any:
        """The `Character` or `SceneObject` of that name."""
        if name not in self._simulation.handles:
            raise InputError(unknown("character or object", str(name), self._simulation.handles))
        return self._simulation.handles[name]

    def __contains__(self, name: object) -> bool:
        return name in self._simulation.handles

    @property
    def characters(self) -> tuple[Character, ...]:
        return tuple(self[name] for name in self._simulation.actors)

    @property
    def objects(self) -> tuple[SceneObject, ...]:
        return tuple(self[name] for name in self._simulation.world.things)

    @property
    def tasks(self) -> tuple[Task, ...]:
        """Those that are queued or running."""
        return tuple(task for task in self._loop.tasks if not task.done)

    @property
    def time(self) -> float:
        return self._simulation.time

    @property
    def budget(self) -> float | None:
        """Seconds of real time that a `step` spends on thinking, as a rule. With None, it has no limit."""
        return self._loop.scheduler.budget

    @budget.setter
    def budget(self, seconds: float | None) -> None:
        before, self._loop.scheduler.budget = (
            self.budget,
            None if seconds is None else number("budget", seconds, 1e-4, 1),
        )
        if before is None and seconds is not None:
            warm_up(Scene)
            prepare_hands(self._simulation.actors.values())
            prepare(self._simulation.world.things.values(), self._simulation.world)
            spare_the_collector()

    @declares("character")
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
        color: str | None = None,
        manner: str | None = None,
        idle: PathLike = "alive",
        walk: PathLike | None = None,
        as_modelled: bool = False,
    ) -> Character:
        """The arguments are those of a scene file's <character>."""
        check_new_name(self, name)
        if (manner or "plain") not in MANNERS:
            raise InputError(unknown("manner", str(manner), MANNERS))
        if idle not in IDLES and not Path(idle).suffix:
            raise InputError(unknown("idle", str(idle), IDLES) + " Or give a clip, as FILE#ANIMATION.")
        root_transform, recipe = placement(position, heading), (model, height, build, hand_size, mapping, hands, color)
        known = self._anatomies
        known[recipe] = known.pop(recipe) if recipe in known else make_anatomy(*recipe)
        if len(self._anatomies) > _MOST_ANATOMIES:
            del self._anatomies[next(iter(self._anatomies))]
        root_transform = root_transform @ modelled_place(known[recipe]) if as_modelled else root_transform
        return self._add_actor(name, known[recipe], root_transform, seat, manner, idle, walk)

    def _add_actor(
        self,
        name: str,
        anatomy: Anatomy,
        root_transform: np.ndarray,
        seat: str | SceneObject | None = None,
        manner: str | None = None,
        idle: PathLike = "alive",
        walk: PathLike | None = None,
    ) -> Character:
        seed = [self._seed, zlib.crc32(name.encode())]
        actor = Actor(name, anatomy, root_transform, self._simulation, np.random.default_rng(seed))
        variety = np.random.default_rng([*seed, 1])
        actor.given_manner, actor.quirks = MANNERS.get(manner or ""), tuple(variety.uniform(-1, 1, len(actor.quirks)))
        signs = None if idle == "still" else IdleMotion(variety)
        loop = None if idle in IDLES else own_idle(actor, Path(idle), variety.uniform())
        actor.shown_pose = SecondaryMotion(actor, signs, loop).pose
        actor.context.own_stride = None if walk is None else own_walk(actor, Path(walk))
        if seat is not None:
            try:
                actor.start_seated(self._simulation.thing(_name_of(seat), "object to sit on"))
            except Failure as failure:
                raise InputError(f"{failure}. Change the seat or the heading.") from None
        self._simulation.actors = {
            **self._simulation.actors,
            name: actor,
        }  # a planning job may be going through the old one
        self._simulation.crowd.add(actor)
        task_queue = self._loop.task_queues[actor] = TaskQueue(actor, self._loop)
        character = self._simulation.handles[name] = Character(task_queue, self._loop)
        self._simulation.newcomers.append(name)
        if self.budget is not None:
            prepare_hands([actor])
        return character

    @declares("object")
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
        color: str | None = None,
        loose: str | Iterable[str] | None = None,
        held_by: str | Character | None = None,
        hand: str | None = None,
    ) -> SceneObject:
        """The arguments are those of a scene file's <object>."""
        check_new_name(self, name)
        place = placement(position, heading)
        if up not in ("y", "z"):
            raise InputError(f"up must be 'y' or 'z', but is {up!r}.")
        sources: dict[str, object] = {"model": model, "annotation": annotation}
        sources |= {"box": box, "sphere": sphere, "cylinder": cylinder}
        if held_by is None and hand is not None:
            raise InputError("a hand is for an object that is held. Give held-by, or leave the hand out.")
        if held_by is not None and (fixed or spin or any(value is not None for value in (on, urdf, belt, loose))):
            raise InputError(
                "an object that is held is loose, and stands on nothing. Leave out fixed, on and the like."
            )
        if urdf is not None:
            if any(value is not None for value in (*sources.values(), on, belt, pin, color)) or spin:
                raise InputError("a URDF takes a position, a heading, one scale and an opening. Leave out the rest.")
            return self._admit(name, make_furniture(name, Path(urdf), scale, place, opening))
        loose = loose if loose is None or isinstance(loose, str) else ",".join(loose)
        others = (annotation, box, sphere, cylinder, pin, opening, belt, color)
        is_plain = model is not None and not spin and all(value is None for value in others)
        if loose is not None and not is_plain:
            raise InputError("loose names nodes of a model. With it, give only a position, a heading, up and scale.")
        if is_plain and (fixed or loose is not None):
            stands = place if on is None else self._lowered(name, sources, place, up, scale, on)
            if level := load_level(name, Path(str(model)), linear_of(scale, up), stands, loose):
                return self._admit_level(name, level, stands)
            fixed = True
        facts: dict[str, Any] = {"up": up, "scale": scale, "mass": mass, "fixed": fixed, "pin": pin, "color": color}
        facts |= {"on": None if on is None else _name_of(on), "opening": opening, "belt": belt, "spin": spin}
        thing = make_thing(self._simulation, name, sources, place, **facts)
        if held_by is not None:
            return self._equip(_name_of(held_by), thing, hand or "RightHand")
        if on is None and not thing.fixed:
            self._loop.unplaced.append(thing)
        return self._admit(name, [thing])

    def remove(self, target: str | SceneObject | Character) -> None:
        """A character drops what it holds. A part of a mechanism takes the whole with it."""
        handle, simulation = self[_name_of(target)], self._simulation
        if not isinstance(target, str) and handle is not target:
            raise InputError(f"{target!r} is not in this scene. Give the name of the one that is.")
        with self._loop.event_bus.holding():
            if isinstance(handle, Character):
                remove_actor(handle._task_queue)
                del self._loop.task_queues[handle._actor]
                del simulation.handles[handle.name]
                return
            self._spare_thoughts()
            for part in handle._parts():
                remove_thing(simulation, part)
                del simulation.handles[part.name]
            for group, parts in list(simulation.groups.items()):
                if all(part in simulation.changes.gone for part in parts):
                    del simulation.groups[group]
                    simulation.handles.pop(group, None)

    def on(self, kind: str, callback: Callback) -> Callable[[], None]:
        """Call back with each `Event` of a kind, between ticks. Returns a function that ends this."""
        return self._loop.event_bus.add(kind, callback)

    def signal(self, name: str, to: str | Character | None = None) -> None:
        """Send what a plan's <await signal> waits for, to one character or to all."""
        actors = self._simulation.actors
        if not isinstance(name, str) or not name.strip():
            raise InputError(f"{name!r} cannot be a signal's name. Use a word.")
        if to is not None and _name_of(to) not in actors:
            raise InputError(unknown("character", _name_of(to), actors))
        self._simulation.signals.send(name, None, actors.values() if to is None else [actors[_name_of(to)]])

    def step(self, dt: float) -> list[Collision]:
        """Let `dt` seconds pass, in ticks of 1/60 s; what is left over is kept. Returns the sensors' events."""
        self._owed += number("dt", dt, 0, LONGEST_BAKE)
        collisions = []
        self._loop.scheduler.begin_step()
        while self._owed > TICK - 1e-9:
            self._owed -= TICK
            self._loop.tick(is_live=True)
            collisions += self._loop.fresh
        return collisions

    def bake(self, fps: float = 30) -> Clip:
        """Run until every task is done and everything is at rest, and return all that happened. It has no budget."""
        return bake(self._loop, number("fps", fps, 1, 240), self._seed)

    def _admit(self, name: str, things: list[Thing]) -> SceneObject:
        world = self._simulation.world
        for thing in things:
            check_new_name(self, thing.name)
        self._spare_thoughts()
        for thing in things:
            world.add(thing)
            self._simulation.changes.add(thing, self.time)
            self._simulation.handles[thing.name] = SceneObject(thing, self._simulation)
            self._simulation.newcomers.append(thing.name)
        if self.budget is not None:
            prepare(things, world)
        return self[name]  # type: ignore[no-any-return]

    def _equip(self, holder: str, thing: Thing, hand: str) -> SceneObject:
        if holder not in (actors := self._simulation.actors):
            raise InputError(unknown("character", holder, actors))
        side = (SIDE_NAMES | {BOTH: BOTH})[Value("hand", hand, "").choice([*SIDE_NAMES, BOTH])]

        def rehearse(things: list[Thing]) -> tuple[Character, str | None]:
            backstage = Scene(seed=self._seed)
            backstage._simulation.grasps, backstage._simulation.pins = self._simulation.grasps, self._simulation.pins
            twin = backstage._add_actor(holder, actors[holder].anatomy, np.eye(4), idle="still")
            backstage._admit(thing.name, things)
            twin.run("pick-up", object=thing.name, hand=hand)
            tasks = (*twin.tasks, twin.run("Rest"))
            with quiet():
                tasks[-1].wait(_LONGEST_REHEARSAL)
            return twin, None if thing.holder else tasks[0].reason or "it took too long"

        put_in_hand(actors[holder], thing, side, rehearse, lambda: self._admit(thing.name, [thing]))
        self._simulation.newcomers.remove(thing.name)
        return self[thing.name]  # type: ignore[no-any-return]

    def _admit_level(self, name: str, level: Level, place: np.ndarray) -> SceneObject:
        self._admit(level.parts[0].name, level.parts)
        self._loop.unplaced += [thing for thing in level.parts if not thing.fixed]
        self._simulation.groups |= level.groups
        for group, parts in level.groups.items():
            self._simulation.handles[group] = SceneGroup(group, parts, place, self._simulation)
        return self[name]  # type: ignore[no-any-return]

    def _lowered(
        self, name: str, sources: dict[str, object], place: np.ndarray, up: str, scale: ArrayLike, on: str | SceneObject
    ) -> np.ndarray:
        """Where a fixed model stands, as a whole, on a support."""
        plain: dict[str, Any] = dict.fromkeys(("mass", "pin", "opening", "belt", "color"))
        plain |= {"up": up, "scale": scale, "on": _name_of(on), "fixed": True, "spin": 0}
        self._simulation.pins.pop(whole := make_thing(self._simulation, name, sources, place, **plain))
        return whole.transform

    def _spare_thoughts(self) -> None:
        """One that waits may be in the middle of the list of things, and keeps that as it was."""
        if self._simulation.lookahead or any(task_queue.is_thinking for task_queue in self._loop.awake):
            self._simulation.world.things = dict(self._simulation.world.things)


def build_scene(
    root: Node,
    seed: int,
    plans: Iterable[Path],
    grasps: Iterable[Path],
    around: Around = nullcontext,
    humans: dict[tuple[object, ...], Anatomy] | None = None,
    kind: type[Scene] = Scene,
) -> Scene:
    """Each element is read within `around`. If that suppresses its error, the element is left out.

    `humans` carries the anatomies of built-in humans from one build to the next. A rig's file may change meanwhile.
    """
    plans, grasps = [*folders_in(root, "plans", around), *plans], [*folders_in(root, "grasps", around), *grasps]
    scene = kind(seed=seed, plans=plans, grasps=grasps)
    scene._anatomies.update(humans or {})
    for node, facts in declarations_in(root, around):
        with around(node), at_line_of(node):
            if node.is_("character"):
                scene.add_character(node.need("name").text, **facts)
                continue
            ports = read_ports(node)
            thing = scene.add_object(node.need("name").text, **facts)._thing
            for port in ports:
                if port.grasp_type:
                    scene._simulation.grasps.find(port.grasp_type, node.where)
            thing.ports = ports or thing.ports
    characters = {character.name: character for character in scene.characters}
    for node in root.all("run"):
        with around(node):
            queue_run(node, characters)
    if humans is not None:
        humans.clear()
        humans |= {recipe: anatomy for recipe, anatomy in scene._anatomies.items() if recipe[0] is None}
    return scene


def resolve_overlaps(scene: Scene, where: object = None) -> None:
    """Move apart, with a warning, what has been added inside something else. Raises `InputError` for no room."""
    scene._loop.make_room(where)


def check_new_name(scene: Scene, name: str) -> None:
    if not isinstance(name, str) or not name or name != name.strip():
        raise InputError(f"{name!r} cannot be a name. Use text that neither starts nor ends with a space.")
    if name in scene or name.lower() == FLOOR.name:
        raise InputError(f"the name {name!r} is taken. Give each character and object its own.")


def _name_of(target: str | SceneObject | Character) -> str:
    return target.name if isinstance(target, SceneObject | Character) else str(target)


def _folders(folders: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(folders)] if isinstance(folders, str | os.PathLike) else [Path(folder) for folder in folders]
