"""The behaviors that a plan can name."""

from __future__ import annotations

from functools import cache
from importlib.metadata import entry_points

from ..support.errors import InputError, log, unknown
from ..support.xml import Value, key
from .behavior import Behavior
from .hand.grasp_close import GraspClose
from .hand.grasp_open import GraspOpen
from .hand.reach import Reach
from .hand.regrip import Regrip
from .hand.release import Release
from .hand.rest import Rest
from .locomotion.sit import Sit
from .locomotion.stand import Stand
from .locomotion.steer import Steer
from .locomotion.walk import Walk
from .playback.grasp_in_clip import GraspInClip
from .playback.play import Play
from .playback.posture import Posture
from .social.gesture import Gesture
from .social.hand_over import HandOver, SwitchHands
from .social.look_at import LookAt
from .social.point import Point
from .tools.drink import Drink
from .tools.operate import Operate
from .tools.pour import Pour
from .tools.press import Press
from .tools.use import Use
from .transport.drop import Drop
from .transport.lift import Lift
from .transport.move import Move
from .transport.place import Place
from .transport.stack import Stack
from .transport.throw import Throw
from .wait import Wait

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
