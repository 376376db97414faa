"""Virtual humans that really hold what they pick up.

These names are the public API. Modules below the package are private, and may change.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .behaviors.events import Collision, Failure
    from .scene.clip import Clip
    from .scene.events import Event
    from .scene.extending import behavior, do
    from .scene.grasp import Grasp
    from .scene.handles import Character, SceneObject
    from .scene.programs import MotorProgram
    from .scene.scene import Scene
    from .scene.task import Status, Task
    from .support.errors import InputError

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
    "Collision": "behaviors.events",
    "Event": "scene.events",
    "Failure": "behaviors.events",
    "Grasp": "scene.grasp",
    "InputError": "support.errors",
    "MotorProgram": "scene.programs",
    "Scene": "scene.scene",
    "SceneObject": "scene.handles",
    "Status": "scene.task",
    "Task": "scene.task",
    "behavior": "scene.extending",
    "do": "scene.extending",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that `vhuman --help` does not wait for numba."""
    if name not in _HOMES:
        raise AttributeError(f"module 'vhuman' has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
