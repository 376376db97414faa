"""Where a character's lips and eyes are. Few rigs have a joint for them, so they are found on the skin."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..geometry.surface import merged, scatter
from ..geometry.transforms import Z
from ..geometry.tree import build_tree, cast
from ..support.memo import weak_cache
from .figure import Figure
from .hanim import kind

_MOUTH = 0.36  # of the way from the chin up to the eyes


@dataclass(frozen=True, eq=False)
class Face:
    """In the frame of the joint that carries the head."""

    joint: int
    lips: np.ndarray
    eyes: np.ndarray
    skin: np.ndarray  # (N, 3) points of the front of the head


@weak_cache
def face_of(figure: Figure) -> Face:
    skeleton = figure.skeleton
    kinds = np.array([kind(name) for name in skeleton.names])
    head = int(np.flatnonzero(np.isin(kinds, ("root", "spine", "neck")))[-1])
    origin, (vertices, faces) = skeleton.positions[head], merged(figure.posed(skeleton.frames(skeleton.neutral())))
    strongest = np.concatenate([s.joints[np.arange(len(s.joints)), s.weights.argmax(1)] for s in figure.skins])
    own = np.isin(strongest, [joint for joint in range(len(skeleton)) if head in skeleton.lineage(joint)])
    own = own if own[faces].all(1).any() else vertices[:, 1] > origin[1]
    vertices, faces = vertices - origin, faces[own[faces].any(1)]
    chosen, shares = scatter(vertices, faces, 6000)
    skin = np.einsum("pk,pkj->pj", shares, vertices[faces[chosen]])
    middle = skin[np.abs(skin[:, 0]) < 0.1 * np.ptp(skin[:, 0])]
    low = middle[middle[:, 1] < 0.5 * middle[:, 1].max()]
    chin, eyeballs = low[low[:, 2] > 0.6 * low[:, 2].max(), 1].min(), skeleton.positions[kinds == "eyeball_joint"]
    eyes = eyeballs[:, 1].mean() - origin[1] if len(eyeballs) else (chin + middle[:, 1].max()) / 2
    starts = np.array([[1e-4, chin + share * (eyes - chin), skin[:, 2].max() + 0.01] for share in (_MOUTH, 1)])
    hits = cast(build_tree(vertices, faces), starts, np.tile(-Z, (2, 1)))
    lips, between = starts - np.where(np.isfinite(hits), hits, 0.01)[:, None] * Z
    return Face(head, lips, between, skin[skin[:, 2] > 0.3 * lips[2]])
