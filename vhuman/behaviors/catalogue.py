"""The behaviors that a plan can name."""

from __future__ import annotations

from ..support.errors import InputError, unknown
from ..support.xml import Value, key
from .base import Behavior
from .drink import Drink
from .grasp_close import GraspClose
from .grasp_in_clip import GraspInClip
from .grasp_open import GraspOpen
from .hand_over import HandOver, SwitchHands
from .lift import Lift
from .move import Move
from .operate import Operate
from .place import Place
from .play import Play
from .posture import Posture
from .pour import Pour
from .reach import Reach
from .regrip import Regrip
from .release import Release
from .rest import Rest
from .sit import Sit
from .sitting import Stand
from .wait import Wait
from .walk import Walk

BEHAVIORS: tuple[type[Behavior], ...] = (
    Reach,
    GraspOpen,
    GraspClose,
    Lift,
    Move,
    Place,
    Release,
    HandOver,
    SwitchHands,
    Rest,
    Pour,
    Drink,
    Regrip,
    Operate,
    Walk,
    Sit,
    Stand,
    Posture,
    Wait,
    Play,
    GraspInClip,
)


def find_behavior(name: Value) -> type[Behavior]:
    for behavior in BEHAVIORS:
        if key(behavior.__name__) == key(name.text):
            return behavior
    raise InputError(unknown("behavior", name.text, [behavior.__name__ for behavior in BEHAVIORS]), name.where)
