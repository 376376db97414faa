"""What a rig has in its hands that is not of them: weapons and shields, and the sockets that those hang from."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ..body.hanim import SIDES
from ..formats.asset import Asset, SkinnedSurface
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


def sockets_of(asset: Asset, joints: Mapping[str, int]) -> dict[str, int]:
    """By side: the node under a wrist that a game hangs props from."""
    under = {side: asset.below([joints[f"{side}_wrist"]])[:0:-1] for side in SIDES if f"{side}_wrist" in joints}
    return {
        side: node
        for side in under
        for node in under[side]
        if _SOCKET.search(asset.names[node]) and node not in joints.values()
    }
