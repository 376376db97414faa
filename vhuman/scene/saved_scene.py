"""A running scene as a file: what it was built from, where everything is, and how far each task has got."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from ..actor.actor import Actor
from ..animation.locomotion.footing import place_of, root_transforms_at
from ..behaviors.behavior import Notes
from ..behaviors.playback.play import Play
from ..support.errors import InputError
from ..support.fence import check_allowed
from ..support.files import replacing, shipped
from ..support.json_files import check_format, read_json
from ..support.xml import Value, key
from ..world.objects import Thing
from ..world.ports.port import Port
from ..world.terrain import ground_under
from .handles import Character
from .loop import Loop
from .saved_hands import Json, described, restore_arms
from .task import Task

FORMAT, VERSION = "vhuman-saved-scene", 1
_KEYS = ("seed", "time", "plans", "grasps", "declarations", "objects", "characters")
LARGEST = 64_000_000  # bytes
_FILES = ("model", "annotation", "urdf", "pin", "mapping", "hands", "idle", "walk")
_WORDS = ("builtin", "alive", "still")  # that stand in place of a file
_SHIPPED = "shipped:"
_PLACING = ("on", "seat", "held_by", "hand", "as_modelled")

Adder = TypeVar("Adder", bound=Callable[..., Any])


class Declaration(NamedTuple):
    """What `add_character` or `add_object` was called with."""

    kind: str
    facts: dict[str, Any]


def declares(kind: str) -> Callable[[Adder], Adder]:
    """For a scene's method that adds something: keep what a save needs to add it again, but for where it is."""

    def decorate(add: Adder) -> Adder:
        @wraps(add)
        def noted(scene: Any, name: str, **facts: Any) -> Any:
            added = add(scene, name, **facts)
            kept = {own: value for own, value in facts.items() if value is not None and own not in _PLACING}
            kept |= {own: Path(kept[own]).absolute() for own in _FILES if own in kept and kept[own] not in _WORDS}
            scene._declared.pop(name, None)
            scene._declared[name] = Declaration(kind, kept)
            return added

        return cast(Adder, noted)

    return decorate


def write_scene(
    path: Path, loop: Loop, seed: int, folders: dict[str, list[Path]], declared: dict[str, Declaration]
) -> None:
    simulation, folder = loop.simulation, path.resolve().parent
    saved = {
        "format": FORMAT,
        "version": VERSION,
        "seed": seed,
        "time": simulation.time,
        **{name: [_from_folder(own, folder) for own in paths] for name, paths in folders.items()},
        "declarations": [
            {"name": name, "kind": kind, **{own: _fact(own, value, folder) for own, value in facts.items()}}
            for name, (kind, facts) in declared.items()
            if name in simulation.handles
        ],
        "objects": {name: _thing(loop, thing) for name, thing in simulation.world.things.items()},
        "characters": {name: _actor(loop, actor, folder) for name, actor in simulation.actors.items()},
    }
    with replacing(path) as file:
        file.write(json.dumps(saved, allow_nan=False, ensure_ascii=False).encode())


def read_scene(path: Path, make: Callable[..., Any]) -> Any:
    """`make` gives an empty scene for a seed and the folders of plans and grasps."""
    saved = check_format(read_json(path, LARGEST), FORMAT, VERSION, _KEYS, path, "Scene.save")
    try:
        return _restored(saved, path.parent, make, str(path))
    except InputError as error:
        raise InputError(str(error), path) from None
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise InputError(f"is damaged ({error!r}). Load an earlier save.", path) from None


def _from_folder(path: Path | str, folder: Path) -> str:
    whole = Path(path).resolve()
    for name in ("objects", "plans"):
        if whole.is_relative_to(shipped(name).resolve()):
            return f"{_SHIPPED}{name}/{whole.relative_to(shipped(name).resolve()).as_posix()}"
    return Path(os.path.relpath(whole, folder) if whole.anchor == folder.anchor else whole).as_posix()


def _in_folder(text: str, folder: Path) -> Path:
    top, _, rest = text.removeprefix(_SHIPPED).partition("/")
    return check_allowed(shipped(top) / rest if text.startswith(_SHIPPED) else folder / text, None)


def _fact(name: str, value: Any, folder: Path) -> Any:
    return _from_folder(value, folder) if name in _FILES and value not in _WORDS else np.asarray(value).tolist()


def _thing(loop: Loop, thing: Thing) -> Json:
    """One that fingers are only working into the hand goes back to where it lay."""
    world, grip = loop.simulation.world, getattr(thing.holder, "grip", None)
    is_tilted = grip is not None and grip.is_braced and abs(thing.transform[1, :3] @ grip.taken_from[1, :3]) < 1 - 1e-6
    saved: Json = {"transform": (grip.taken_from if grip and is_tilted else thing.transform).tolist()}
    saved |= {"filled": True} if thing.is_filled else {}
    saved |= {"joint": thing.link.value} if thing.link is not None else {}
    saved |= {"velocity": world.velocity_of(thing)} if world.is_moving(thing) else {}
    ports = [{name: np.asarray(value).tolist() for name, value in vars(port).items()} for port in thing.ports]
    return saved | ({"ports": ports} if ports else {})


def _actor(loop: Loop, actor: Actor, folder: Path) -> Json:
    root, crouch = actor.root_transform, actor.footing.pelvis_offset * (actor.seat is None)
    soles = actor.footing.soles[:, :3, 3]
    floor = ground_under(loop.simulation.world, soles[soles[:, 1].argmin()])
    saved: Json = {
        "place": place_of(root).tolist(),
        "floor": floor if actor.perched_over is None else actor.perched_over,
    }
    saved |= {"crouch": crouch.tolist(), "seat": actor.seat and actor.seat.name}
    saved["arms"] = {side: described(arm) for side, arm in actor.arms.items()}
    saved["signals"] = loop.simulation.signals.kept_by(actor)
    saved["tasks"] = [_task(task, actor, folder) for task in loop.task_queues[actor].tasks]
    if actor.clip is not None and actor.clip.loop and not any(isinstance(step, Play) for step in actor.running):
        saved["loop"] = _values(actor.clip.source, folder)
    return saved


def _values(values: Iterable[Value], folder: Path) -> list[list[str]]:
    return [[value.name, value.text, _from_folder(value.folder, folder)] for value in values]


def _task(task: Task, actor: Actor, folder: Path) -> Json:
    if task._order is None or (source := task._order.source) is None:
        raise InputError(f"the plan {task.plan} is in no file, so its task cannot be saved. Wait for it, or cancel it.")
    hand = task._notes.arms.get(actor)
    saved = {"plan": _values(source[:1], folder)[0], "given": _values(source[1:], folder), "hand": hand and hand.side}
    progress = None if task.started is None else task._step.progress()
    return saved | {"name": task.name, "loop": task.loop, "progress": progress}


def _restored(saved: Json, folder: Path, make: Callable[..., Any], where: str) -> Any:
    scene = make(saved["seed"], *([_in_folder(own, folder) for own in saved[name]] for name in ("plans", "grasps")))
    loop: Loop = scene._loop
    simulation, world = loop.simulation, loop.simulation.world
    loop.start_at(float(saved["time"]))
    for declaration in saved["declarations"]:
        facts = {k: _in_folder(v, folder) if k in _FILES and v not in _WORDS else v for k, v in declaration.items()}
        {"object": scene.add_object, "character": scene.add_character}[str(facts.pop("kind"))](
            facts.pop("name"), **facts
        )
    for name in [name for name in world.things if name not in saved["objects"]]:
        scene.remove(name)
    things = {simulation.thing(name): own for name, own in saved["objects"].items()}
    for thing, own in things.items():
        thing.transform, thing.is_filled = _rigid(own["transform"]), bool(own.get("filled"))
        thing.ports = tuple(
            Port(**port | {k: np.array(port[k], float) for k in ("frame", "half")}) for port in own.get("ports", ())
        )
        if thing.link is not None:
            thing.link.value = float(own["joint"])
    for root, thing in {thing.link.root: thing for thing in things if thing.link is not None}.items():
        root.place = thing.transform @ np.linalg.inv(root.placed()[thing]) @ root.place
    for name, own in saved["characters"].items():
        _restore_body(simulation.actors[name], own)
    for name, own in saved["characters"].items():
        _restore_tasks(scene[name], own, folder, where)
    loop.unplaced.clear()
    for thing, own in things.items():
        if "velocity" in own:
            world.let_go(thing, [float(speed) for speed in own["velocity"]])
        elif (
            not thing.fixed
            and thing.holder is None
            and not any(thing in other.cargo for other in things if other.holder)
        ):
            loop.unplaced.append(thing)
    simulation.newcomers.clear()
    return scene


def _rigid(rows: list[list[float]]) -> np.ndarray:
    transform = np.array(rows, float).reshape(4, 4)
    if not (
        np.abs(transform).max() < 1e5 and np.allclose(transform[:3, :3] @ transform[:3, :3].T, np.eye(3), atol=1e-4)
    ):
        raise ValueError("a transform is not rigid")
    return transform


def _restore_body(actor: Actor, saved: Json) -> None:
    root = _rigid(root_transforms_at(np.array(saved["place"], float), float(saved["floor"])).tolist())
    actor.footing.stand(root, np.array(saved["crouch"], float).reshape(3))
    if saved["seat"] is not None:
        actor.start_seated(actor.simulation.thing(saved["seat"]))
    restore_arms(actor, saved["arms"])
    for signal in saved["signals"]:
        actor.simulation.signals.send(signal, None, [actor])
    actor.simulation.signals.fresh.clear()


def _restore_tasks(character: Character, saved: Json, folder: Path, where: str) -> None:
    actor = character._actor

    def values(rows: list[list[str]]) -> dict[str, Value]:
        return {key(name): Value(name, text, where, _in_folder(own, folder)) for name, text, own in rows}

    if "loop" in saved:
        actor.preempting = Play(actor, values(saved["loop"]), Notes(), where, loop=True)
    for own in saved["tasks"]:
        (plan,) = values([own["plan"]]).values()
        task = character._task_queue.add(character._order_of(plan, values(own["given"])))
        task.name, task.loop = own["name"], bool(own["loop"])
        if own["hand"] is not None:
            task._notes.arms[actor] = actor.arms[own["hand"]]
        if own["progress"] is not None:
            task._step.resume(own["progress"])
