"""What an application may change in a running scene beyond the public API, and the state that takes it back."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ..animation.locomotion.steering import Steering
from ..geometry.transforms import Y, inverse, rigid, rotation, transform_points
from ..motion.anatomy import Anatomy
from ..support.errors import InputError, log
from ..world.ports.port import Port
from .arguments import placement
from .handles import Character, SceneGroup, SceneObject
from .host_edits import parts_of
from .level_loader import Level
from .scene import Scene, check_new_name

_RAISED = 0.002  # metres by which a rider is above the bottom of what it rides on


@dataclass(frozen=True, eq=False)
class SavedState:
    """All that an edit can change of a character or an object."""

    transform: np.ndarray
    heading: float = 0.0  # degrees, of a character
    openings: dict[str, float] = field(default_factory=dict)  # of a mechanism's parts, by name
    ports: tuple[Port, ...] = ()


def save_state(handle: Character | SceneObject) -> SavedState:
    if isinstance(handle, Character):
        return SavedState(handle._actor.root_transform.copy(), handle.heading)
    links = {part.name: part.link for part in parts_of(handle._thing)}
    openings = {name: min(max(link.opening, 0), 1) for name, link in links.items() if link and link.guide}
    return SavedState(handle._thing.transform, 0.0, openings, handle._thing.ports)


def restore_state(scene: Scene, name: str, state: SavedState, moves: bool) -> None:
    """Unless it `moves`, the character or object stays where it is."""
    handle = scene[name]
    if isinstance(handle, Character):
        if moves:
            handle.heading, handle.position = state.heading, state.transform[:3, 3]
        return
    set_ports(handle, state.ports)
    if moves:
        for part, opening in state.openings.items():
            if part in scene:
                scene[part].opening = opening
        set_transform(handle, state.transform)


def set_transform(handle: SceneObject, transform: np.ndarray) -> None:
    handle._put(transform)


def set_ports(handle: SceneObject, ports: tuple[Port, ...]) -> None:
    handle._thing.ports = ports


def steer(character: Character, angle: float) -> None:
    """Turn a character that runs `Steer`, by an angle in radians. Any other ignores it."""
    if isinstance(walking := character._actor.walking, Steering):
        walking.angle = angle


def add_body(scene: Scene, name: str, anatomy: Anatomy, root_transform: np.ndarray) -> Character:
    """As `Scene.add_character`, with an anatomy that has been fitted already."""
    check_new_name(scene, name)
    return scene._add_actor(name, anatomy, root_transform)


def precompute(scene: Scene) -> None:
    """Do all that is slow about the scene's shapes and bodies, so that `transplant` does not hold up a tick."""
    for shape in (handle._thing.shape for handle in scene.objects):
        _ = shape.outline, shape.radius, shape.tree, shape.form or shape.field
    for anatomy in (handle._actor.anatomy for handle in scene.characters):
        _ = anatomy.all_proxy_spheres, anatomy.limbs, anatomy.collider


def transplant(scene: Scene, name: str, source: Scene) -> None:
    """Move in the one character or object that `source` has. A character takes over its namesake's place and tasks."""
    old = scene._simulation.handles.get(name)
    requests = [task._order for task in old.tasks] if isinstance(old, Character) else []
    if old is not None:
        scene.remove(name)
    if source.characters:
        root_transform = upright_transform(old if isinstance(old, Character) else source[name])
        check_new_name(scene, name)
        facts = source._declared[name].facts
        motion = {own: facts[own] for own in ("manner", "idle", "walk") if own in facts}
        body = scene._add_actor(name, source[name]._actor.anatomy, root_transform, **motion)
        for request in filter(None, requests):
            try:
                body._task_queue.add(request)
            except InputError as error:
                log.warning(f"{name} leaves out {request.plan.name}: {error}")
        return
    things = list(source._simulation.world.things.values())
    if is_level(source._simulation.handles.get(name)):
        scene._admit_level(name, Level(things, source._simulation.groups), source[name]._thing.transform)
        return
    scene._admit(name, things)
    scene._simulation.pins.update(source._simulation.pins)
    scene._loop.unplaced.extend(thing for thing in things if not thing.fixed)


def is_level(handle: object) -> bool:
    return isinstance(handle, SceneGroup)


def bounds_of(handle: SceneObject) -> np.ndarray:
    """(2, 3) along its own axes."""
    if not is_level(handle):
        return handle._thing.shape.bounds
    back = inverse(handle._thing.transform)
    points = np.vstack([transform_points(back @ part.transform, part.shape.extremes) for part in handle._parts()])
    return np.array([points.min(0), points.max(0)])


def allow_rising(character: Character) -> None:
    """From now on, it gets up from a seat for whatever it cannot do there."""
    character._actor.may_leave_seat = True


def part_names(handle: Character | SceneObject) -> list[str]:
    """The names of all the parts of the mechanism that an object belongs to, or else the handle's own."""
    return [part.name for part in parts_of(handle._thing)] if isinstance(handle, SceneObject) else [handle.name]


def riders_of(scene: Scene, name: str) -> list[str]:
    """The loose objects in or above an object, which fall if it goes."""
    if not isinstance(handle := scene[name], SceneObject):
        return []
    corners = np.vstack([part.box() for part in parts_of(handle._thing)])
    low, high = corners.min(0), corners.max(0)

    def is_over(box: np.ndarray) -> bool:
        return bool((box[1] > low).all() and (box[0] < high)[::2].all() and box[0, 1] > low[1] + _RAISED)

    return [o.name for o in scene.objects if not o._thing.fixed and not o.held_by and is_over(o._thing.box())]


def upright_transform(handle: Character | SceneObject) -> np.ndarray:
    """A place that a scene file can hold. A tilted object is stood up, with its lowest point as high as it is."""
    if isinstance(handle, Character):
        return placement(handle.position, handle.heading)
    thing = handle._thing
    place = thing.transform if thing.link is None else thing.link.root.place
    upright = rigid(rotation(yaw_of(place) * Y), place[:3, 3])
    if thing.link is None and place[1, 1] < 1 - 1e-9:
        now, then = (transform_points(transform, thing.shape.extremes) for transform in (place, upright))
        shift = transform_points(place, thing.shape.centre) - transform_points(upright, thing.shape.centre)
        upright[:3, 3] += shift[0], now[:, 1].min() - then[:, 1].min(), shift[2]
    return upright


def yaw_of(transform: np.ndarray) -> float:
    """The rotation about the vertical that is nearest to a transform's, in radians."""
    return float(np.arctan2(transform[0, 2] - transform[2, 0], transform[0, 0] + transform[2, 2]))
