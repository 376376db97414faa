"""Putting a file's meshes on its canonical skeleton, so that they deform exactly as they do in the file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..body.figure import Figure, Skin, Source
from ..body.hanim import build_skeleton
from ..formats.asset import Asset, SkinnedSurface
from ..geometry.transforms import transform_points, unit
from ..support.errors import log
from .props import sockets_of
from .rig import Rig

_SAME = 2e-5  # of the figure's size: bind matrices that differ by less are one


def skinned(rig: Rig, asset: Asset, surfaces: Sequence[SkinnedSurface]) -> tuple[Figure, list[np.ndarray]]:
    """The figure, and for each skin the matrix that took its mesh into the figure's bind space.

    A joint has one bind matrix, so a node that needs another than its carrier's gets a locked joint of its own.
    """
    skeleton, attachments = rig.skeleton, rig.attachments
    size = float(np.ptp(skeleton.positions, axis=0).max())
    tolerance = _SAME * np.array([10, 10, 10, 10 * size])
    binds, hosts = dict(enumerate(rig.to_joint)), {joint: joint for joint in range(len(skeleton))}
    claimed: dict[int, list[int]] = {}
    skins, primitives, spaces = [], [], []
    for number, skin in enumerate(surfaces):
        used = np.unique(skin.joints[skin.weights > 0])
        if (rig.carriers[used] < 0).any():
            log.warning("%s: %r hangs from no bone, so it is left out.", asset.path, rig.bones.label(skin.node))
            continue
        into = _mesh_space(rig, skin)
        slots = np.zeros(len(rig.carriers), np.int64)
        for node, bind in zip(used, attachments[used] @ skin.inverse_binds[used] @ np.linalg.inv(into), strict=True):
            host = int(rig.carriers[node])
            known = claimed.setdefault(host, [])
            slot = next((j for j in known if (np.abs(binds[j] - bind) < tolerance).all()), None)
            if slot is None:
                slot = len(hosts) if known else host
                binds[slot], hosts[slot] = bind, host
                known.append(slot)
            slots[node] = slot
        surface = skin.surface
        normals = unit(surface.normals @ np.linalg.inv(into[:3, :3]))
        faces = surface.faces if np.linalg.det(into) > 0 else surface.faces[:, ::-1]
        surface = replace(surface, vertices=transform_points(into, surface.vertices), normals=normals, faces=faces)
        skins.append((surface, slots[skin.joints], skin.weights))
        spaces.append(into)
        primitives.append((skin.node, sum(other.node == skin.node for other in surfaces[:number])))

    places = list(hosts.values())
    extra = places[len(skeleton) :]
    names = [*skeleton.names, *(f"{skeleton.names[host]}_bind{k}" for k, host in enumerate(extra))]
    skeleton = build_skeleton(names, [*skeleton.parents, *extra], skeleton.positions[places], skeleton.followers)
    source = Source(
        asset.document,
        asset.buffer,
        rig.space,
        rig.found.joints,
        rig.carriers,
        attachments,
        tuple(primitives),
        (),
        sockets_of(asset, rig.found.joints),
    )
    width = max([4, *(int((weights > 0).sum(1).max()) for *_, weights in skins)])
    narrowed = tuple(Skin(surface, *strongest(joints, weights, width)) for surface, joints, weights in skins)
    return Figure(skeleton, narrowed, np.array(list(binds.values())), source), spaces


def _mesh_space(rig: Rig, skin: SkinnedSurface) -> np.ndarray:
    """From a mesh's own coordinates to the rig's own pose, as the bone that moves most of it has it."""
    node = np.bincount(skin.joints.ravel(), skin.weights.ravel()).argmax()
    return np.asarray(rig.bones.world[node] @ skin.inverse_binds[node])


def strongest(joints: np.ndarray, weights: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Each vertex's influences in `width` columns, the strongest first."""
    padding = (0, 0), (0, max(0, width - joints.shape[1]))
    joints, weights = np.pad(joints, padding), np.pad(weights, padding)
    order = np.argsort(-weights, axis=1, kind="stable")[:, :width]
    joints, weights = np.take_along_axis(joints, order, 1), np.take_along_axis(weights, order, 1)
    return np.where(weights > 0, joints, joints[:, :1]), weights / weights.sum(1, keepdims=True)
