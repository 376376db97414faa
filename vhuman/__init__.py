"""Virtual humans that really hold what they pick up.

These names are the public API. Modules below the package are private, and may change.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .actor.events import Collision
    from .scene.clip import Clip
    from .scene.grasp import Grasp
    from .scene.handles import Character, SceneObject
    from .scene.programs import MotorProgram
    from .scene.scene import Scene
    from .scene.task import Event, Status, Task
    from .scene.user_behaviors import behavior, do
    from .support.errors import InputError
    from .support.failure import Failure

__version__ = "0.1.0"
__all__ = [
    "Character",
    "Clip",
    "Collision",
    "Event",
    "Failure",
    "Grasp",
    "InputError",
    "MotorProgram",
    "Scene",
    "SceneObject",
    "Status",
    "Task",
    "behavior",
    "do",
]

_HOMES = {
    "Character": "scene.handles",
    "Clip": "scene.clip",
    "Collision": "actor.events",
    "Event": "scene.task",
    "Failure": "support.failure",
    "Grasp": "scene.grasp",
    "InputError": "support.errors",
    "MotorProgram": "scene.programs",
    "Scene": "scene.scene",
    "SceneObject": "scene.handles",
    "Status": "scene.task",
    "Task": "scene.task",
    "behavior": "scene.user_behaviors",
    "do": "scene.user_behaviors",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `vhuman --help` does not wait for numba."""
    if name not in _HOMES:
        raise AttributeError(f"module 'vhuman' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
