"""Which bones of a model are a creature's joints, and about which axes they bend."""

from __future__ import annotations

import numpy as np

from ...geometry.transforms import Z, across, rotation_vector, unit
from ...rigs.bones import Bones
from ...rigs.rotations import swing

_TRACE = 0.002  # of the skin: a bone with less may be left behind


def joint_tree(bones: Bones, world: np.ndarray) -> dict[int, int]:
    """Each joint's node and its parent's, from the body down. `world` is (F, N, 4, 4) over the clips.

    A bone that slides about, such as a foot that its rig moves by an IK target, is hung from the bone that it keeps
    still on.
    """
    carried = np.array([bones.mass[bones.below(node)].sum() for node in range(len(bones.names))])
    nodes = np.flatnonzero(bones.usable & (carried > 0)).tolist()
    size = float(np.ptp(bones.skin_vertices.points, axis=0).max())

    def slide(node: int, over: int) -> float:
        turn = world[:, over, :3, :3]
        place = np.einsum("fij,fi->fj", turn, world[:, node, :3, 3] - world[:, over, :3, 3])
        return float(np.linalg.norm((place / np.maximum(np.linalg.norm(turn, axis=1), 1e-12)).std(0))) / size

    body = bones.junction(*(node for node in nodes if bones.mass[node] > _TRACE * bones.mass.max()))
    body = body if body >= 0 else max(nodes, key=lambda node: carried[node])
    while bones.mass[body] < 0.01 and bones.children[body]:
        child = max(bones.children[body], key=lambda node: carried[node])
        if carried[child] < 0.6 or slide(child, body) < 1e-3:
            break
        body = child
    above = bones.lineage(body)[:-1]
    parents = {node: int(bones.parents[node]) for node in nodes if node not in above} | {body: -1}

    def hangs_from_body(node: int, avoiding: int) -> bool:
        while node in parents and node not in (body, avoiding):
            node = parents[node]
        return node == body

    for node, parent in list(parents.items()):
        own = slide(node, parent) if parent in parents else np.inf
        if node != body and own > 0.01:
            best = min((other for other in parents if hangs_from_body(other, node)), key=lambda o: slide(node, o))
            parents[node] = best if slide(node, best) < own / 3 else parent
    order = [body]
    for node in order:
        order.extend(child for child, parent in parents.items() if parent == node)
    return {node: parents[node] for node in order}


def bone_directions(parents: np.ndarray, places: np.ndarray, centres: np.ndarray, masses: np.ndarray) -> np.ndarray:
    """(J, 3): toward the child that carries most, or else toward the middle of the joint's own skin."""
    directions, least = np.tile(Z, (len(parents), 1)), 1e-4 * np.ptp(places, axis=0).max() + 1e-12
    for joint, parent in enumerate(parents):
        children = sorted(np.flatnonzero(parents == joint), key=lambda child: -masses[child])
        ways = [end - places[joint] for end in (*places[children], centres[joint])]
        directions[joint] = next((unit(way) for way in ways if np.linalg.norm(way) > least), directions[parent])
    return directions


def bending_axes(
    parents: np.ndarray, offsets: np.ndarray, directions: np.ndarray, local: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each joint's axes (J, 3, 3) of φ, θ and twist, and its (J, 2) bend from its parent's bone at rest.

    φ is about the axis that the bone swings round most in the clips, whose turns `local` are (F, J, 3, 3). Both
    angles are signed so that their mean is positive, which gives a left and a right limb the same angles.
    """
    turns, axes, rests = rotation_vector(local), np.zeros((len(parents), 3, 3)), np.zeros((len(parents), 2))
    for joint, bone in enumerate(directions):
        swings = turns[:, joint] - np.outer(turns[:, joint] @ bone, bone)
        spread = swings - swings.mean(0)
        main = np.linalg.eigh(spread.T @ spread + 1e-9 * (np.diag([3.0, 2, 1]) - 9 * np.outer(bone, bone)))[1][:, -1]
        pair = np.array([main := across(main, bone), np.cross(bone, main)])
        line = directions[max(parents[joint], 0)]
        rest = rotation_vector(swing(-line if offsets[joint] @ line < 0 else line, bone))  # a tail leaves from behind
        pair *= np.where(pair @ (rest + swings.mean(0)) < 0, -1, 1)[:, None]
        axes[joint], rests[joint] = [*pair, bone], pair @ rest
    return axes, rests
