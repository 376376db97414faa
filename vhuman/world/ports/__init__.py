"""Finding where an object that nobody annotated can be held."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ...geometry.shape import Shape
from ...support.cache import Arrays, cached, digest
from ...support.memo import weak_cache
from ...support.threads import aside
from .port import Port

__all__ = ["find_ports"]

MOST_PORTS = 8


@weak_cache
def find_ports(shape: Shape) -> tuple[Port, ...]:
    """At least one port, the best first."""
    arrays = cached("ports", digest(*shape.mesh, _version()), lambda: aside(lambda: _packed(_ranked(shape))))
    rows = zip(arrays["words"].tolist(), arrays["frames"], arrays["halves"], arrays["reluctances"], strict=True)
    return tuple(
        Port(name, form, frame, half, None, kind, float(reluctance))
        for (name, form, kind), frame, half, reluctance in rows
    )


@cache
def _version() -> str:
    return digest(*sorted(Path(__file__).parent.glob("*.py")))


def _ranked(shape: Shape) -> list[Port]:
    from .handles import choose  # with scipy's image module, which a cached object is spared

    ports = sorted(choose(shape), key=lambda port: port.reluctance)[:MOST_PORTS]
    seen: Counter[str] = Counter()
    named = []
    for port in ports:
        seen[port.name] += 1
        name = port.name if seen[port.name] == 1 else f"{port.name}-{seen[port.name]}"
        named.append(replace(port, name=name, reluctance=round(min(port.reluctance - ports[0].reluctance, 12.0), 1)))
    return named


def _packed(ports: list[Port]) -> Arrays:
    return {
        "words": np.array([(port.name, port.form, port.kind) for port in ports]),
        "frames": np.array([port.frame for port in ports]),
        "halves": np.array([port.half for port in ports]),
        "reluctances": np.array([port.reluctance for port in ports]),
    }
