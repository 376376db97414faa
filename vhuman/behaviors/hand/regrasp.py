"""Letting go of a thing that stands, and taking it anew."""

from __future__ import annotations

from collections.abc import Iterator

from ...grasping.database import GraspType
from ...support.xml import Value
from ...world.objects import Thing
from ..behavior import Behavior, HandBehavior, Script
from .grasp_close import GraspClose
from .reach import Reach
from .release import Release
from .rest import Rest


class Retaking(Script, HandBehavior):
    """The new grasp is chosen to suit the behaviors in `later`."""

    thing: Thing
    port: Value | None = None
    type: GraspType | None = None

    def steps(self) -> Iterator[Behavior]:
        yield self.spawn(Release, hand=self.hand)
        yield self.spawn(Rest, hand=self.hand)
        reach = self.spawn(Reach, object=self.thing, grasp_port=self.port, grasp_type=self.type, hand=self.hand)
        reach.insists = self.port is None and self.type is None
        reach.later = [close := self.spawn(GraspClose, hand=self.hand), *self.later]
        yield from (reach, close)
