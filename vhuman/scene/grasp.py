"""A grasp that held, as a Python user sees it."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ..body.hand import LINKS
from ..body.hanim import HAND_NAMES
from ..grasping import grasp as grasping
from ..grasping.hold_test import strength_of
from ..grasping.pins import Pin, pin_xml
from ..grasping.quality import patches, quality
from ..support.errors import InputError
from ..support.files import replacing


class Grasp:
    """A grasp that passed the hold test. Get one from `Task.grasp`."""

    def __init__(self, grasp: grasping.Grasp) -> None:
        self._grasp, self._held = grasp, list[int]()
        self.object = grasp.thing.name
        self._hands = [grasp] if grasp.second is None else [grasp, grasp.second]
        self._contacts = grasp.contacts if grasp.second is None else grasp.contacts.joined(grasp.second.contacts)
        self.hand = "+".join(HAND_NAMES[own.hand.side] for own in self._hands)
        self.category, self.taxonomy = grasp.type.category, grasp.type.taxonomy
        self.port = grasp.port.name if grasp.port else None
        self.touching = tuple(map(self._part, np.unique(self._contacts.links)))  # of the hand: palm, thumb3, index2...
        self.depth = self._contacts.depth  # metres by which the deepest skin is pressed in
        self.squeeze = self._contacts.squeeze(grasp.thing)  # the total normal force that it takes, in weights

    def __repr__(self) -> str:
        return f"<Grasp of {self.object}: {self.category}, {self.hand}>"

    def _part(self, link: int) -> str:
        """In a two-handed hold, with r_ or l_ before it."""
        hand, own = divmod(link, len(LINKS))
        return LINKS[own] if len(self._hands) == 1 else f"{self._hands[hand].hand.side}_{LINKS[own]}"

    @property
    def contacts(self) -> list[tuple[str, np.ndarray, np.ndarray]]:
        """For each patch of skin: the part of the hand, a point and the way that it pushes, in the object's space."""
        return [(self._part(link), point, push) for link, point, push, _ in patches(self._contacts)]

    @cached_property
    def quality(self) -> float:
        """Ferrari and Canny's ε. Above 0, the hand can resist any push and any turn."""
        return quality(self._contacts, self._grasp.thing)

    def verify(self) -> int:
        """Of six directions of gravity, in how many the free object stays in the squeezing hand, in PyBullet."""
        from ..grasping.physics_check import directions_held

        if not self._held:
            grasp, strength = self._grasp, sum(strength_of(own.hand, own.type.strength) for own in self._hands)
            self._held.append(
                directions_held(
                    grasp.hand, grasp.closed, grasp.wrist, self._contacts, grasp.thing, strength, grasp.second
                )
            )
        return self._held[0]

    def save(self, path: str | os.PathLike[str], *, mirrored: bool = False) -> None:
        """Write it as XML that can be edited, and pinned to the object. `mirrored` writes it for the other hand."""
        with replacing(Path(path)) as file:
            write_grasp(self, file, mirrored)

    def _describe(self) -> dict[str, Any]:
        plain = ("object", "hand", "category", "taxonomy", "port", "touching", "depth", "squeeze", "quality")
        return {
            **{name: getattr(self, name) for name in plain},
            "contacts": [{"part": part, "point": point, "push": push} for part, point, push in self.contacts],
            "directions_held": self._held[0] if self._held else None,
        }


def write_grasp(grasp: Grasp, file: BinaryIO, mirrored: bool = False) -> None:
    """Write to an open file what `Grasp.save` would."""
    if len(grasp._hands) > 1:
        raise InputError(f"{grasp.object} is in both hands, and only one hand's grasp can be saved. Name a hand.")
    pin, thing = Pin.of(grasp._grasp), grasp._grasp.thing
    file.write(pin_xml(pin.for_side("l" if pin.side == "r" else "r", thing) if mirrored else pin, thing.linear))
