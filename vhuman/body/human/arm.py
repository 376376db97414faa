"""The left arm and hand. They are sculpted as one surface and then parted at the wrist, so no seam can show."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np

from ...geometry.transforms import rigid
from ..hanim import DIGITS
from ..skeleton import Skeleton
from .clay import Loft, ramp
from .decimation import thin
from .hand import SPREAD, Hand
from .mesher import Mesh, contour, settle, slit
from .pieces import Piece, Weights, handed_down
from .proportions import FOREARM, HAND_AXES, UPPER_ARM, symmetric_pose

_TOP = -450.0  # where the arm ends, well inside the sleeve

# From the wrist toward the fingers: the back and the front of the arm, then its outer and its inner side.
_SECTIONS = [
    (-480, -48, 47, -43, 41),
    (-390, -47, 49, -41, 40),
    (-330, -41, 43, -37, 37),
    (-272, -38, 36, -38, 38),
    (-205, -41, 43, -39, 39),
    (-140, -36, 37, -31, 32),
    (-70, -30, 30, -24, 24.5),
    (-22, -27.5, 27.5, -19, 19.5),
    (0, -28.5, 28, -18, 18),
]


def arm_weights(along: np.ndarray) -> Weights:
    """For points that lie `along` the arm from the shoulder."""
    wrist = UPPER_ARM + FOREARM
    steps = {
        "l_shoulder": ramp(along, 40, 220),
        "l_elbow": ramp(along, UPPER_ARM - 38, UPPER_ARM + 38),
        "l_forearm_twist1": np.clip((along - UPPER_ARM - 20) / 75, 0, 1),
        "l_forearm_twist2": np.clip((along - UPPER_ARM - 95) / 75, 0, 1),
        "l_forearm_twist3": np.clip((along - UPPER_ARM - 170) / 65, 0, 1),
        "l_wrist": ramp(along, wrist - 24, wrist + 22),
    }
    return handed_down("l_upper_arm_twist", steps)


def _outlined(hand: Hand, mesh: Mesh) -> tuple[Mesh, np.ndarray]:
    """Add edges along the creases, the nails and the wrist, and say which faces lie beyond the wrist.

    The vertices gain two columns: the thumb's share, and 1 on a nail.
    """
    vertices, faces = mesh
    vertices = np.c_[vertices, hand.thumb_share(vertices.T, faces), np.zeros(len(vertices))]
    for crease, offset in product(range(len(hand.creases(vertices.T[:3]))), (-1, 0, 1)):
        (vertices, faces), _ = slit((vertices, faces), hand.creases(vertices.T[:3])[crease][0] - offset)
    for margin in (0.35, -0.35):
        (vertices, faces), outside = slit((vertices, faces), hand.nails(vertices.T[:3]) - margin)
    vertices[faces[~outside], 4] = 1
    return slit((vertices, faces), vertices[:, 0])


def arm_and_hand(skeleton: Skeleton, frames: np.ndarray, build: float, hand_size: float) -> tuple[Piece, Piece]:
    """Both pieces, placed on joints that stand at `frames`."""
    spread = skeleton.frames(symmetric_pose(skeleton, SPREAD))
    hand = Hand({name: spread[skeleton.index[f"l_{name}1"], :3, :3] for name in DIGITS}, build)

    # The work is done at the hand's own scale, so that its mesh is as fine for a small hand as for a large one.
    sections = np.array(_SECTIONS, float)
    fleshy = ramp(sections[:, :1], -10, -200)
    sections[:, 1:] *= 1 + fleshy * ((0.86 + 0.28 * build) / hand_size - 1)
    sections[:, 0] /= hand_size
    limb = Loft(sections, (20, 16), 2.2, 0.025)

    def shape(p: np.ndarray) -> np.ndarray:
        d = limb(*p)
        near = p[0] > -30
        d[near] += ramp(p[0, near], -25, 6) * (hand.shape(p[:, near]) - d[near])
        return d

    def stretch(p: np.ndarray) -> np.ndarray:
        """Grid cells grow up the arm, which has no fine detail."""
        up = np.maximum(-p[0] - 20, 0)
        return np.vstack([p[0] - 2 * up, p[1:] * (1 + np.minimum(up / 70, 1))])

    def spacing(p: np.ndarray) -> np.ndarray:
        return np.asarray(10 + 31 * ramp(p[0], 0, -80) - 4 * np.maximum(hand.hinges(p), hand.nails(p) < 2))

    top = _TOP / hand_size
    vertices, faces = contour(lambda p: shape(stretch(p)), (-20 + (top + 20) / 3, -78, -38), (196, 92, 76), 2.0)
    mesh = stretch(vertices.T).T, faces
    mesh = thin(lambda p: np.maximum(shape(p), top + 6 - p[0]), mesh, round(7850 + 1150 / hand_size**2), spacing, 0.3)
    (vertices, faces), beyond = _outlined(hand, mesh)
    vertices, thumb, nail = vertices[:, :3], vertices[:, 3], vertices[:, 4]
    normals = settle(shape, vertices, 0.6)[1]

    whole = Piece("skin", vertices, faces, normals, hand.colors(vertices.T, normals.T, nail), {"thumb": thumb})
    arm, palm = whole.only(~beyond & (vertices[faces, 0].min(1) > top + 8)), whole.only(beyond)
    place = frames[skeleton.index["l_wrist"]] @ rigid(HAND_AXES.T)

    def finished(piece: Piece, weights: Weights) -> Piece:
        return replace(piece, vertices=piece.vertices * hand_size, weights=weights).placed(place)

    along = arm.vertices[:, 0] * hand_size + UPPER_ARM + FOREARM
    return finished(arm, arm_weights(along)), finished(palm, hand.weights(palm.vertices.T, palm.weights["thumb"]))
