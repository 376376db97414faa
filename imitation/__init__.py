"""Show it once: record a demonstration, find its grasp events, and have a character do the same.

These names are the public API. Modules below the package are private, and may change.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .analysis.outputs import analyze
    from .replay.generator import generate_plan
    from .replay.imitator import apply_style, imitate
    from .replay.style_learner import learn

__all__ = ["analyze", "apply_style", "generate_plan", "imitate", "learn"]

_HOMES = {
    "analyze": "analysis.outputs",
    "apply_style": "replay.imitator",
    "generate_plan": "replay.generator",
    "imitate": "replay.imitator",
    "learn": "replay.style_learner",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `vhuman --help` does not wait for numba."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return list(__all__)
