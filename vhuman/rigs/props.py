"""What a rig has in its hands that is not of them: weapons and shields, and the sockets that those hang from."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ..body.hanim import SIDES
from ..formats.asset import SkinnedSurface
from .bones import Bones

_LARGER_THAN_A_RING, _LARGER_THAN_A_HAND = 0.75, 1.7  # forearms across
_SOCKET = re.compile("slot|socket|weapon|prop|item|attach|hold|grip", re.IGNORECASE)


def props_in_hands(bones: Bones, joints: Mapping[str, int], surfaces: Sequence[SkinnedSurface]) -> tuple[int, ...]:
    """The nodes of large meshes that ride rigidly on a hand. Where the hands are rigid pieces too, only larger ones."""
    props, movers = list[int](), dict[int, set[int]]()
    for surface in surfaces:
        movers.setdefault(surface.node, set()).update(np.unique(surface.joints[surface.weights > 0]).tolist())
    for side in SIDES:
        wrist, forearm = joints[f"{side}_wrist"], bones.distance(joints[f"{side}_elbow"], joints[f"{side}_wrist"])
        in_hand = {node for node in range(len(bones.names)) if wrist in bones.lineage(node)}
        has_skin = any(len(own) > 1 and own & in_hand for own in movers.values())
        for node in (node for node, own in movers.items() if len(own) == 1 and own <= in_hand):
            points = np.vstack([surface.posed(bones.world).vertices for surface in surfaces if surface.node == node])
            if np.ptp(points, axis=0).max() > forearm * (_LARGER_THAN_A_RING if has_skin else _LARGER_THAN_A_HAND):
                props.append(node)
    return tuple(props)


def socket_of(names: Sequence[str], parents: np.ndarray, joints: Mapping[str, int], side: str) -> int | None:
    """The node under a wrist that a game hangs props from."""
    under = [joints[f"{side}_wrist"]]
    for node in under:
        under += [child for child in np.flatnonzero(parents == node).tolist() if child not in joints.values()]
    return next((node for node in under[1:] if _SOCKET.search(names[node])), None)
