"""Making a thing from the facts that a scene gives about it."""

from __future__ import annotations

import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..formats.meshes import read_mesh
from ..geometry.primitives import primitive
from ..geometry.shape import Form, Shape
from ..geometry.surface import Material
from ..support.errors import InputError, log
from ..world.annotation import Model, read_annotation
from .arguments import checked, linear_color, number

SMALLEST, LARGEST = 0.001, 1000.0  # metres across
_LOOSE, _USUALLY_LOOSE, _USUALLY_FIXED = (0.003, 3.0), (0.008, 1.0), (0.008, 30.0)  # of a mesh
_UNITS = {"millimetres": 0.001, "centimetres": 0.01, "inches": 0.0254, "metres": 1.0}
_FURNITURE = Material("furniture", (0.42, 0.27, 0.14), 0.6)
_PAINTS = ((0.05, 0.25, 0.5), (0.6, 0.12, 0.06), (0.1, 0.36, 0.16), (0.75, 0.45, 0.04), (0.3, 0.14, 0.45))


def make_model(name: str, sources: dict[str, object], fixed: bool, color: str | None = None) -> Model:
    """`sources` has the scene's model, annotation, box, sphere and cylinder: all None but one."""
    given = [kind for kind, value in sources.items() if value is not None]
    if len(given) != 1:
        found = f"has {' and '.join(given)}" if given else "has no shape"
        raise InputError(f"the object {name!r} {found}. Give it one of: {', '.join(sources)}.")
    (kind,) = given
    value = sources[kind]
    if color is not None and kind in ("model", "annotation"):
        raise InputError(f"the object {name!r} has its file's colours. A color is for a box, a sphere or a cylinder.")
    if kind == "model":
        return Model(Shape(tuple(read_mesh(Path(str(value))))))
    if kind == "annotation":
        return read_annotation(Path(str(value)), read_mesh)
    form: Form
    sizes = np.asarray(value, object)
    if kind == "box":
        form, half = "box", checked("box", sizes, 3, 1e-5) / 2
    elif kind == "sphere":
        form, half = "sphere", np.full(3, number("sphere", sizes, 1e-5))
    else:
        form, half = "cylinder", checked("cylinder", sizes, 2, 1e-5)[[0, 1, 0]] * [1, 0.5, 1]
    paint = Material("paint", paint_of(name), 0.4)
    material = _FURNITURE if fixed else paint
    return Model(primitive(form, half, material if color is None else replace(material, color=linear_color(color))))


def paint_of(name: str) -> tuple[float, float, float]:
    return _PAINTS[zlib.crc32(name.encode()) % len(_PAINTS)]


def check_size(name: str, model: Model, fixed: bool) -> None:
    """Refuse a size that cannot be meant, and warn of one that is likely to come from the wrong unit."""
    size, meshed = float(np.ptp(model.shape.bounds, axis=0).max()), model.shape.form is None
    fact = f"the object {name!r} is {size:.3g} m across"
    hint = _scales_to_try(size, abs(np.linalg.det(model.linear)) ** (1 / 3), fixed) if meshed else "Set its scale."
    usual = _USUALLY_FIXED if fixed else _USUALLY_LOOSE
    if not SMALLEST <= size <= LARGEST:
        raise InputError(f"{fact}, outside the limits of {SMALLEST:g} to {LARGEST:g} m. {hint}")
    if meshed and not fixed and not _LOOSE[0] <= size <= _LOOSE[1]:
        raise InputError(f"{fact}, which no hand could take. {hint} If the size is right, make it a fixed object.")
    if meshed and not usual[0] <= size <= usual[1]:
        log.warning(f"{fact}, which is {'large' if size > usual[1] else 'small'}. {hint}")


def _scales_to_try(size: float, scale: float, fixed: bool) -> str:
    """The units that would give it a usual size, the likeliest first."""
    typical, (least, most) = (1.5, (0.2, 30.0)) if fixed else (0.12, (0.008, 1.0))
    sizes = {unit: size / scale * metres for unit, metres in _UNITS.items()}
    likely = sorted(
        (unit for unit in sizes if least <= sizes[unit] <= most),
        key=lambda unit: abs(np.log(sizes[unit] / typical)) + (unit == "inches"),
    )
    tries = [f"{_UNITS[unit]:g} if it is in {unit} ({sizes[unit]:.3g} m)" for unit in likely]
    return f"Try a scale of {', or '.join(tries) or f'{scale * typical / size:.2g}, which makes it {typical:g} m'}."
