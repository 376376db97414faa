"""Two hands that each have a handle: one at either side of a pot, or one beyond the other on a long haft."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, product

import numpy as np

from ..animation.bimanual_route import Pair, reach_both
from ..geometry.transforms import Y, transform_points
from ..grasping.choices import Choice
from ..grasping.grasp import Grasp
from ..grasping.hold_test import strength_of
from ..grasping.search import Option, search
from ..world.affordances import affordance_of
from ..world.objects import Thing
from ..world.ports import find_ports
from ..world.ports.port import Port
from .grasp_planner import reacher_of
from .motion_request import MotionRequest

_PALM, _FARTHEST_APART = 0.09, 0.3  # metres of a haft
_EACH = 4  # grasps that are tried for each hand


def side_handles(thing: Thing) -> list[Port]:
    """Its two, if they are on opposite sides."""
    ports = thing.ports or (() if thing.shape.form else find_ports(thing.shape))
    handles = [port for port in ports if port.kind in ("handle", "loop")]
    if len(handles) != 2:
        return []
    first, second = (port.frame[:3, 3] - thing.shape.bounds.mean(0) for port in handles)
    return handles if first[::2] @ second[::2] < -0.8 * np.linalg.norm(first[::2]) * np.linalg.norm(second[::2]) else []


def holds_by_handles(requests: list[MotionRequest], thing: Thing) -> Iterator[tuple[list[Grasp], Pair]]:
    """For the right arm and the left. Neither hand need hold it alone."""
    actor, limbs = requests[0].arm.actor, [request.limb for request in requests]
    ports, leftward = side_handles(thing), actor.root_transform[:3, 0]
    kinds = ("palmar", "lateral") if ports else ("cylindrical", "palmar")
    ports, rightward = ports or _on_a_haft(thing), 0.1 * Y - leftward  # of an upright haft, the right has the top
    ports.sort(key=lambda port: -float(transform_points(thing.transform, port.frame[:3, 3]) @ rightward))

    def options(request: MotionRequest, port: Port) -> list[Option]:
        choices = [Choice(actor.context.grasps.find(name), (port,), True, is_braced=True) for name in kinds]
        others, seed = [t for t in request.obstacles if t != thing], int(actor.context.rng.integers(2**31))
        found = search([reacher_of(request.arm)], thing, choices, others, seed, budget=actor.context.budget)
        return list(islice((option for option in found if not option.grasp.fault(np.inf)), _EACH))

    if not ports:
        return
    for right, left in sorted(product(*map(options, requests, ports)), key=lambda pair: pair[0].cost + pair[1].cost):
        grasps = [right.grasp, left.grasp]
        strength = sum(strength_of(grasp.hand, right.grasp.type.strength) for grasp in grasps)
        if right.grasp.contacts.joined(left.grasp.contacts).fault(thing, strength):
            continue
        if pair := reach_both(
            limbs, requests[0].base, [own.wrist_in_world for own in grasps], [right.angles, left.angles]
        ):
            yield grasps, pair


def _on_a_haft(thing: Thing) -> list[Port]:
    use = affordance_of(thing)
    if use.grip != "fist" or use.length < 2.3 * _PALM:
        return []
    apart = 1.4 * _PALM if abs(thing.transform[1, :3] @ use.axis) > 0.7 else _FARTHEST_APART
    places = 0.6 * _PALM + np.array([0, min(use.length - 1.2 * _PALM, apart)])
    return [use.stretch(use.butt + place * use.axis, _PALM) for place in places]
