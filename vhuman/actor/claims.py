"""Who is after which thing, so that two characters never go for the same one."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..world.objects import Thing
from .activity import Activity

if TYPE_CHECKING:
    from .actor import Actor

_ARMS_LENGTH = 2.0  # metres, at the most


class Claims:
    """A claim lasts while its behavior runs, and then while a hand stays in place around the thing."""

    def __init__(self) -> None:
        self._things: dict[Activity, object] = {}  # or their mechanisms' links
        self._claimants: dict[object, dict[Activity, None]] = {}

    def rival(self, actor: Actor, thing: Thing) -> Actor | None:
        """Somebody else who is after it. Furniture is there for everybody."""
        if thing.fixed and (thing.link is None or thing.link.guide is None):
            return None
        wanted = [(behavior.actor, thing) for behavior in self._claimants.get(thing.link or thing, ())]
        for other in actor.stage.crowd.near(thing.box(), _ARMS_LENGTH):
            arms = (arm for arm in other.arms.values() if arm.pursuit is not None and not arm.pursuit.lost)
            wanted += [(other, arm.grasp.thing) for arm in arms if arm.grasp is not None]
        whole = thing.link or thing
        return next((other for other, t in wanted if other is not actor and (t.link or t) is whole), None)

    def add(self, behavior: Activity, thing: Thing) -> None:
        self.drop(behavior)
        whole = self._things[behavior] = thing.link or thing
        self._claimants.setdefault(whole, {})[behavior] = None

    def drop(self, behavior: Activity) -> None:
        if (whole := self._things.pop(behavior, None)) is not None:
            del self._claimants[whole][behavior]
            if not self._claimants[whole]:
                del self._claimants[whole]

    def __len__(self) -> int:
        return len(self._things)
