"""Commands for playing creatures and puppets."""

from __future__ import annotations

from collections.abc import Callable

from .creatures import drive, map
from .puppet import puppet

COMMANDS: tuple[Callable[..., None], ...] = (map, drive, puppet)
