"""A character's style, which an application may learn, scale and replace."""

from __future__ import annotations

from ..motion.style import Style
from .handles import Character


def current_style(character: Character) -> Style:
    return character._actor.style


def set_style(character: Character, style: Style) -> None:
    character._actor.style = style
