"""From the facts that a scene gives about an object, to the things that stand in the world."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..actor.actor import Simulation
from ..formats.meshes import read_link_mesh
from ..grasping.pins import read_pin
from ..support.errors import InputError
from ..support.files import split_fragment
from ..world.annotation import Model, up_axis
from ..world.objects import DENSITY, Link, Thing
from ..world.supports import FLOOR, resting
from ..world.urdf import read_urdf
from .arguments import PathLike, checked, number
from .mechanism_loader import assemble
from .object_factory import check_size, make_model, paint_of

_MOST_MODELS = 32


def make_furniture(name: str, urdf: Path, scale: ArrayLike, place: np.ndarray, opening: float | None) -> list[Thing]:
    top = read_urdf(urdf, read_link_mesh, number("scale", scale, 1e-6, 1e6))
    return _opened(assemble(name, top, place), opening)


def make_thing(
    simulation: Simulation,
    name: str,
    sources: dict[str, object],
    place: np.ndarray,
    *,
    up: str,
    scale: ArrayLike,
    mass: float | None,
    on: str | None,
    fixed: bool,
    pin: PathLike | None,
    opening: float | None,
    belt: ArrayLike | None,
    spin: float,
    color: str | None,
) -> Thing:
    belt, spin = np.zeros(3) if belt is None else checked("belt", belt, 3, -5, 5), number("spin", spin, -720, 720)
    fixed = bool(fixed or belt.any() or spin)
    made = _shared_model(simulation, name, sources, fixed, color, linear_of(scale, up))
    fixed = fixed or made.guide is not None
    if opening is not None and made.guide is None:
        raise InputError(f"{name} is on no hinge or slider, so it has no opening. Leave that out.")
    check_size(name, made, fixed)
    for port in made.ports:
        if port.grasp_type:
            simulation.grasps.find(port.grasp_type, sources["annotation"])
    if on is not None:
        spot = place[:3, 3]
        support = FLOOR if on == FLOOR.name else simulation.thing(on, "object to stand on", spot=spot)
        if (lowered := resting(made.shape, place[:3, :3], spot, support)) is None:
            raise InputError(f"{name} is not over {on} at x = {spot[0]:g}, z = {spot[2]:g}. Change its position.")
        place = lowered
    weighed = made.mass or max(DENSITY * made.shape.volume, 0.002) if mass is None else number("mass", mass, 1e-6, 1e9)
    pins = [read_pin(file, simulation.grasps, made.linear) for file in (made.pinned if pin is None else [Path(pin)])]
    thing = Thing(name, made.shape, place, weighed, fixed, made.ports, made.keep_off, made.handle)
    if made.guide is None:
        thing.belt, thing.spin = belt, float(np.radians(spin))
    else:
        thing.link = Link(made.guide, place=place, parts={thing: np.eye(4)})
        _opened([thing], opening)
    thing.linear, simulation.pins[thing] = made.linear, pins
    return thing


def linear_of(scale: ArrayLike, up: str) -> np.ndarray:
    factors = checked("scale", scale, 3 if np.ndim(scale) and np.size(scale) > 1 else 1, 1e-6, 1e6)
    return np.asarray(factors[:, None] * up_axis(up))


def _shared_model(
    simulation: Simulation, name: str, sources: dict[str, object], fixed: bool, color: str | None, linear: np.ndarray
) -> Model:
    """Things that are alike share a shape, with all that is worked out from it."""
    file, known = sources["model"] or sources["annotation"], simulation.models
    try:
        look = split_fragment(Path(str(file)))[0].stat().st_mtime_ns if file else paint_of(name)
    except (OSError, ValueError):
        look = None
    recipe = (
        str([np.asarray(value, object).tolist() for value in sources.values()]),
        fixed,
        str(color),
        look,
        linear.tobytes(),
    )
    known[recipe] = known.pop(recipe) if recipe in known else make_model(name, sources, fixed, color).changed(linear)
    if len(known) > _MOST_MODELS:
        del known[next(iter(known))]
    return known[recipe]


def _opened(parts: list[Thing], opening: float | None) -> list[Thing]:
    share = number("opening", opening or 0, 0, 1)
    for link in dict.fromkeys(part.link for part in parts):
        if link is not None and link.guide is not None:
            link.value = link.value_at(share)
    for root in dict.fromkeys(part.link.root for part in parts if part.link):
        for part, transform in root.placed().items():
            part.transform = transform
    return parts
