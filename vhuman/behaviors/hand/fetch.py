"""Taking a thing up for a behavior that needs it, and taking it anew."""

from __future__ import annotations

from collections.abc import Iterable

from ...actor.generator_step import Script
from ...actor.steps import Pause
from ...support.failure import Code, Failure
from ...world.objects import Thing
from ..behavior import Behavior
from ..transport.lift import Lift
from .grasp_close import GraspClose
from .reach import Reach
from .release import Release
from .rest import Rest

_STILL = 0.3  # seconds, after the monitor has stopped the hand


def fetch(owner: Behavior, thing: Thing, later: Iterable[Behavior], lifts: bool = True, **known: object) -> Script:
    """Reach for a thing and close the hand, with a grasp that suits the `later` steps. `known` is for the Reach."""
    sequel: list[Behavior] = [owner.spawn(GraspClose), *([owner.spawn(Lift)] if lifts else [])]
    yield owner.spawn(Reach, object=thing, later=[*sequel, *later], **known)
    yield sequel[0]
    if not owner.lifts_on_its_way():
        yield from sequel[1:]


def regrasp(
    owner: Behavior,
    side: str,
    thing: Thing,
    later: Iterable[Behavior],
    lifts: bool,
    either: bool = False,
    **known: object,
) -> Script:
    """Let go of a thing that stands, and fetch it again: with that hand, or with `either`."""
    owner.needs.append(thing)
    yield owner.spawn(Release, hand=side)
    yield owner.spawn(Rest, hand=side)
    terms = {"hand": None if either else side, "insists": not any(known.values()), **known}
    try:
        yield from fetch(owner, thing, later := list(later), lifts, **terms)
    except Failure as failure:  # the owner cannot start afresh, with an empty hand
        if failure.code is not Code.COLLISION:
            raise
        yield Pause(_STILL)
        yield from fetch(owner, thing, later, lifts, is_retry=True, **terms)
