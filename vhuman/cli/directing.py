"""Commands for directing with a phone or a pen."""

from __future__ import annotations

from collections.abc import Callable

from .edit import edit

COMMANDS: tuple[Callable[..., None], ...] = (edit,)
