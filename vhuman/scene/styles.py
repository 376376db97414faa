"""A character's style, which an application may learn, scale and replace."""

from __future__ import annotations

from ..actor.style import Habit, Scaling, Situation, Style
from .handles import Character

__all__ = ["Habit", "Scaling", "Situation", "Style", "current_style", "set_style"]


def current_style(character: Character) -> Style:
    return character._actor.style


def set_style(character: Character, style: Style) -> None:
    character._actor.style = style
