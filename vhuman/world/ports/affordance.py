"""An object's affordance: the grip in which it is used, and the parts that are not for the hand."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from ...geometry.transforms import rigid, unit
from .port import Port

GRIPS = ("fist", "pen", "loop", "rim", "none")


@dataclass(frozen=True, eq=False)
class Handle:
    """What is found from a shape, or said in an annotation. The rest of an `Affordance` follows from it."""

    grip: str  # one of GRIPS
    ends: np.ndarray | None = None  # (2, 3) of its axis: the butt, and the neck, which is toward the working end

    def changed(self, linear: np.ndarray) -> Handle:
        return self if self.ends is None else replace(self, ends=self.ends @ linear.T)


@dataclass(frozen=True, eq=False)
class Affordance:
    """In the object's space. Only `grip` and `keep_off` mean anything for a rim, or for no grip."""

    grip: str
    keep_off: tuple[Port, ...] = ()  # a blade, a spoon's bowl, the inside of a cup
    butt: np.ndarray = field(default_factory=lambda: np.zeros(3))
    neck: np.ndarray = field(default_factory=lambda: np.zeros(3))
    girth: float = 0.0  # the handle's diameter
    front: np.ndarray = field(default_factory=lambda: np.zeros(3))  # of its face, edge or bowl; zero if it has none
    tip: np.ndarray = field(default_factory=lambda: np.zeros(3))  # the farthest point along the handle's axis
    opening: Port | None = None  # of a loop: X through it, and Y along the handle
    is_upright: bool = False  # it holds something, so it is kept level
    is_reversible: bool = False  # its two ends look alike
    is_in_line: bool = False  # it works with the point of a slim shaft, which therefore leads the hand
    needs_front: bool = False  # the work cannot be done unless that is turned the usual way in the hand

    @property
    def axis(self) -> np.ndarray:
        return unit(self.neck - self.butt)

    @property
    def length(self) -> float:
        """Of the handle."""
        return float(np.linalg.norm(self.neck - self.butt))

    def reversed(self) -> Affordance:
        return replace(self, butt=self.neck, neck=self.butt, tip=self.butt)

    def markers(self) -> list[Port]:
        """For pictures: where the hand goes, and the working end."""
        if not self.length:
            return []
        grip = replace(self.stretch((self.butt + self.neck) / 2, self.length), name=f"{self.grip} grip")
        end = Port("working end", "sphere", rigid(position=self.tip), np.full(3, 0.006))
        return [grip] if self.opening is not None or self.is_reversible else [grip, end]

    def for_a_taker(self) -> Port | None:
        """The part of a tool's handle that is left free when it is handed over."""
        if self.grip not in ("fist", "pen") or self.is_upright or self.is_reversible:
            return None
        length = min(self.length - 0.06 * bool(self.keep_off), 0.12)
        return self.stretch(self.butt + length / 2 * self.axis, length) if length > 0.04 else None

    def stretch(self, middle: np.ndarray, length: float) -> Port:
        """A part of the handle, as a port."""
        x = unit(np.cross(self.axis, np.eye(3)[np.abs(self.axis).argmin()]))
        frame = rigid(np.column_stack([x, self.axis, np.cross(x, self.axis)]), middle)
        return Port("handle", "cylinder", frame, np.array([self.girth, length, self.girth]) / 2, None, "handle")
