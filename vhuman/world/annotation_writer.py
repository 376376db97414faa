"""Writing ports as the paper's annotated-object XML, for a person to edit."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
from numpy.typing import ArrayLike

from ..support.xml import legal
from .annotation import FORMS, up_axis
from .ports.affordance import Affordance
from .ports.port import Port

_TYPES = {form: name for name, form in FORMS.items()}
_STAMP = "<!-- From vhuman annotate, which will not replace this file once you have edited it. {:08x} -->\n"
_ADVICE = """\
  <!-- Lengths and axes are the model file's own. Angles are degrees about X, then Y, then Z.
       A hand prefers the port with the least reluctance. A box is pinched along its first size.
       To bar a part, change its grasp-port to keep-off, and remove its kind and reluctance. -->"""
_GRIP_ADVICE = (
    "  <!-- For use: fist, pen, loop, rim or none, on the handle from its butt to the working end's side. -->"
)


def annotation_xml(
    ports: Sequence[Port], mesh: Path, folder: Path, up: str = "y", scale: float = 1.0, use: Affordance | None = None
) -> bytes:
    """For a file in `folder`. The ports are in metres with Y up, which `up` and `scale` make of the mesh."""
    source = mesh.parent.resolve() / mesh.name
    with suppress(ValueError):  # there is no relative path to another drive
        source = Path(os.path.relpath(source, folder.resolve()))
    lines = [f"<name>{escape(legal(mesh.stem))}</name>", f"<model>{escape(source.as_posix())}</model>"]
    lines += [f"<up>{up}</up>"] * (up != "y") + [f"<scale>{scale:.12g}</scale>"] * (scale != 1)
    lines = ['<annotated-object version="1">', *(f"  {line}" for line in lines), _ADVICE]
    lines += [f"  {line}" for line in port_lines(ports, up, scale)]
    if use is not None and use.grip != "none":
        ends = (_text(end @ up_axis(up) / scale, _decimals(scale)) for end in (use.butt, use.neck))
        places = ' from="{}" to="{}"'.format(*ends) if use.length else ""
        lines += [_GRIP_ADVICE, f'  <grip type="{use.grip}"{places}/>']
    body = "\n".join([*lines, "</annotated-object>", ""]).encode()
    return _STAMP.format(zlib.crc32(body)).encode() + body


def port_lines(ports: Sequence[Port], up: str = "y", scale: float = 1.0) -> list[str]:
    lines = []
    decimals = _decimals(scale)
    for port in ports:
        facts = _facts(port.changed(up_axis(up).T / scale), decimals)
        lines.append(f'<grasp-port type="{_TYPES[port.form]}">')
        lines += [f"  <{tag}>{escape(legal(text))}</{tag}>" for tag, text in facts.items() if text]
        lines.append("</grasp-port>")
    return lines


def is_unedited(data: bytes) -> bool:
    """Is it just as `annotation_xml` made it?"""
    stamp, _, body = re.sub(rb"\r\n", b"\n", data).partition(b"\n")
    return stamp + b"\n" == _STAMP.format(zlib.crc32(body)).encode()


def _decimals(scale: float) -> int:
    """To a tenth of a millimetre."""
    return max(0, int(np.ceil(np.log10(scale) + 4)))


def _facts(port: Port, decimals: int) -> dict[str, str | None]:
    turn, half = port.frame[:3, :3], np.maximum(port.half, 10.0**-decimals)
    facts = {"name": port.name, "kind": port.kind, "reluctance": f"{port.reluctance:g}", "grasp-type": port.grasp_type}
    facts["position"] = _text(port.frame[:3, 3], decimals)
    if port.form == "box":
        return facts | {"size": _text(2 * half, decimals), "rotation": _text(np.degrees(_angles(turn)), 1)}
    facts["radius"] = _text(half[0], decimals)
    if port.form == "cylinder":
        way = turn[:, 1] * np.sign(turn[np.abs(turn[:, 1]).argmax(), 1])
        facts |= {"length": _text(2 * half[1], decimals), "axis": _text(way, 3)}
    return facts


def _angles(turn: np.ndarray) -> tuple[float, float, float]:
    """About X, then Y, then Z. The last is what remains after the first, so that it holds at Y = ±90° too."""
    x = np.arctan2(turn[2, 1], turn[2, 2])
    second = np.cos(x) * turn[:, 1] - np.sin(x) * turn[:, 2]
    return x, np.arctan2(-turn[2, 0], np.hypot(turn[2, 1], turn[2, 2])), np.arctan2(-second[0], second[1])


def _text(values: ArrayLike, decimals: int) -> str:
    return " ".join(np.format_float_positional(v, decimals, trim="-") for v in np.round(np.ravel(values), decimals) + 0)
