"""The behaviors that a plan can name."""

from __future__ import annotations

from functools import cache
from importlib.metadata import entry_points

from ..support.errors import InputError, log, unknown
from ..support.xml import Value, key
from .base import Behavior
from .drink import Drink
from .drop import Drop
from .gesture import Gesture
from .grasp_close import GraspClose
from .grasp_in_clip import GraspInClip
from .grasp_open import GraspOpen
from .hand_over import HandOver, SwitchHands
from .lift import Lift
from .look_at import LookAt
from .move import Move
from .operate import Operate
from .place import Place
from .play import Play
from .point import Point
from .posture import Posture
from .pour import Pour
from .press import Press
from .reach import Reach
from .regrip import Regrip
from .release import Release
from .rest import Rest
from .sit import Sit
from .sitting import Stand
from .stack import Stack
from .steer import Steer
from .throw import Throw
from .use import Use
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
    Stack,
    Drop,
    Throw,
    Use,
    Press,
    LookAt,
    Point,
    Gesture,
    Operate,
    Walk,
    Steer,
    Sit,
    Stand,
    Posture,
    Wait,
    Play,
    GraspInClip,
)
ENTRY_POINTS = "vhuman.behaviors"

_added: dict[str, type[Behavior]] = {}


def add_behavior(behavior: type[Behavior]) -> None:
    """A user's own. It replaces an earlier one of theirs of that name."""
    _added[key(behavior.__name__)] = behavior


def all_behaviors() -> list[type[Behavior]]:
    _load_packages()
    return [*BEHAVIORS, *_added.values()]


def find_behavior(name: Value) -> type[Behavior]:
    """Other packages are imported only for a name that is not one of ours."""
    for behaviors in (lambda: BEHAVIORS, all_behaviors):
        for behavior in behaviors():
            if key(behavior.__name__) == key(name.text):
                return behavior
    raise InputError(unknown("behavior", name.text, [behavior.__name__ for behavior in all_behaviors()]), name.where)


@cache
def _load_packages() -> None:
    for point in entry_points(group=ENTRY_POINTS):
        try:
            point.load()
        except Exception as error:  # one broken package must not take the others' behaviors with it
            log.warning(f"the behaviors of {point.value} cannot be loaded ({error!r}). Repair or uninstall it.")
