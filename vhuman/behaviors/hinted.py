"""The parameters with which a plan says how it would like a reach to be made."""

from __future__ import annotations

import numpy as np

from ..support.errors import InputError
from ..world.objects import Thing
from . import parameters
from .hints import Hint, hold_on, seen_to_own
from .parameters import Parameter
from .travel import Travelling


class Hinted(Travelling):
    prefer_hand = Parameter(parameters.side, "A hint: the hand to try first.")
    prefer_type = Parameter(parameters.grasp_type, "A hint: the type of grasp to try first.")
    prefer_port = Parameter(parameters.text, "A hint: the port, or the kind of port, to try first.")
    posture = Parameter(parameters.finger_angles, "A hint: the fingers on the object, such as index1.flexion=40.")
    fingers = Parameter(parameters.direction, "A hint: where the hand points, as left, up and toward the object.")
    palm = Parameter(parameters.direction, "With fingers: where the palm faces, in the same axes.")
    hold_at = Parameter(
        parameters.vector, "With fingers: the middle of the grasp in those axes. The object's sides are at ±1."
    )
    in_hand = Parameter(
        parameters.vector,
        "The same point from the wrist, in hand lengths: toward the fingers, toward the thumb, and out of the palm.",
    )
    approach = Parameter(parameters.direction, "A hint: the way in which the hand comes in, in the axes of fingers.")
    heading = Parameter(
        parameters.angle, "Degrees: the object's turn for which those ways are given. They then turn with the object."
    )
    opening = Parameter(parameters.gap, "Metres by which the thumb and index finger open wider than they end up.")
    arc = Parameter(parameters.arc, "How high the wrist's path arches, as a share of the distance, from 0 to 1.")

    def check_hint(self) -> None:
        if (self.fingers is None) != (self.palm is None) or (self.hold_at is not None and self.fingers is None):
            raise InputError("fingers and palm go together, and hold-at needs both. Give them.", self.where)
        if self.fingers is not None and self.palm is not None and abs(self.fingers @ self.palm) > 0.9:
            raise InputError("fingers and palm are nearly the same line. Set them at right angles.", self.where)

    def hint(self, thing: Thing) -> Hint:
        """The plan's hints, and where it gives none, the habits of the character's style."""
        spot, habit = self.actor.spot, self.actor.style.habit(thing, self.actor.spot)
        to_own = seen_to_own(thing, spot, self.heading)
        hold = None
        if self.fingers is not None and self.palm is not None:
            hold = hold_on(thing, to_own, (self.fingers, self.palm), self.hold_at, self.in_hand)
        kind = self.prefer_type or (self.actor.stage.grasps.find(habit.type) if habit.type else None)
        return Hint(
            self.prefer_hand or (None if hold else habit.side),
            None if kind is None or kind.cannot_lift else kind,
            self.prefer_port.text if self.prefer_port else habit.port,
            self.posture,
            hold,
            None if self.approach is None else np.asarray(to_own @ self.approach),
        )

    def manner(self) -> tuple[float | None, float | None]:
        """The opening and the arc."""
        style = self.actor.style
        return (
            style.opening if self.opening is None else self.opening,
            style.reach_arc if self.arc is None else self.arc,
        )
