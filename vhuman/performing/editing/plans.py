"""Editing a scene's plans: the height and the length of their carries and throws."""

from __future__ import annotations

from dataclasses import replace

from ...motion.style import Scaling
from ...scene.scene import Scene
from ...scene.styles import current_style, set_style
from .features import infer
from .inertial_velocity import Velocity
from .parameterisation import JUMP_DISTANCE, JUMP_HEIGHT, check_factor

PLAN_EDITS = {  # each with the edit of a clip whose gesture it shares
    "carry-height": JUMP_HEIGHT,
    "carry-length": JUMP_DISTANCE,
    "throw-height": JUMP_HEIGHT,
    "throw-length": JUMP_DISTANCE,
}


def infer_plan_edits(reference: Velocity, gesture: Velocity) -> list[str]:
    """A gesture tells a height from a length, but not a carry from a throw."""
    meant = JUMP_HEIGHT if infer(reference, gesture, list(PLAN_EDITS.values())) == JUMP_HEIGHT else JUMP_DISTANCE
    return [edit for edit, like in PLAN_EDITS.items() if like == meant]


def scale_plans(scene: Scene, edits: list[str], factor: float) -> list[str]:
    """For all that its characters do from now on. The list is filled with what comes of it, as they do."""
    check_factor(factor)
    outcomes: list[str] = []
    factors = dict.fromkeys(edits, factor)
    carries, throws = (
        Scaling(factors.get(f"{act}-height"), factors.get(f"{act}-length"), outcomes) for act in ("carry", "throw")
    )
    for character in scene.characters:
        set_style(character, replace(current_style(character), carries=carries, throws=throws))
    return outcomes
