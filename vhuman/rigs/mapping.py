"""Which bone is which H-Anim joint: from the user's word, the file's table, the names or the shape, in that order.

The twelve joints of the arms and legs come from the first of these that gives them:

1. The mapping file.
2. The file's own table: VRM's, H-Anim's, or the `extras.hanim` of a GLB that vhuman wrote.
3. Names: Mixamo, Unreal, Rigify, VRoid, Biped, Character Creator, Daz, CMU and others with the same words. They are
   checked against the geometry, and the feet decide which side is the left.
4. The skeleton's shape: two long pairs of like chains, with a human's proportions.

The spine (up to 17 bones), the neck, the clavicles and the toes follow from the hierarchy. Fingers go by name, or else
by their place on the hand. Metacarpals and tips are recognised and stay rigid. A digit with fewer than three bones
keeps its first joints.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..body.hanim import DIGITS, ROOT, SIDES, kind
from ..geometry.transforms import unit
from ..support.errors import InputError
from .bones import Bones
from .digits import Chains, find_digits
from .limbs import LIMBS, facing, flaw, limbs_by_shape, middle, swapped
from .names import Ambiguous, all_named, is_end, limbs_by_name, named, side_of, words

SPINE = (*(f"vl{n}" for n in range(5, 0, -1)), *(f"vt{n}" for n in range(12, 0, -1)))
NECK = (*(f"vc{n}" for n in range(7, 0, -1)), "skullbase")
FINGERS = tuple(f"{digit}{segment}" for digit in DIGITS for segment in (1, 2, 3))
_ARM, _LEG = ("sternoclavicular", "shoulder", "elbow", "wrist"), ("hip", "knee", "ankle", "metatarsal")
JOINTS = (  # all that can be mapped, parents first
    ROOT,
    *SPINE,
    *NECK,
    *(f"{side}_{part}" for side in SIDES for part in ("eyeball_joint", *_LEG, *_ARM)),
    *(f"{side}_{part}" for side in SIDES for part in FINGERS),
)


@dataclass(frozen=True, eq=False)
class BoneMap:
    joints: dict[str, int]  # H-Anim name to node, in the order of JOINTS
    basis: str  # what the limbs were found from

    def parent(self, name: str) -> str | None:
        """The mapped joint that this one hangs from."""
        side, part = name[:2], name[2:]
        if part in FINGERS:
            line = [f"{side}wrist", *(f"{name[:-1]}{k}" for k in (1, 2, 3))]
        elif part in (*_LEG, *_ARM):
            line = [ROOT, *(side + p for p in _LEG)] if part in _LEG else [ROOT, *SPINE, *(side + p for p in _ARM)]
        else:
            line = [ROOT, *SPINE, *NECK, name]
        return next((joint for joint in line[: line.index(name)][::-1] if joint in self.joints), None)


def map_bones(
    bones: Bones, table: Mapping[str, int], overrides: Mapping[str, int | None], upright: bool = True
) -> BoneMap:
    """An override of None leaves a joint out. Unless it has to be `upright`, the skeleton may sit or crouch."""
    stated = {name: node for name, node in overrides.items() if node is not None}
    taken = set(stated.values())
    table = {name: node for name, node in table.items() if name in JOINTS}
    if all(name in table for name in LIMBS) and not flaw(bones, table, False) and facing(bones, table) < 0:
        table = swapped(table)  # the file was mirrored
    limbs, basis = _limbs(bones, table, stated, upright)
    found = _trunk(bones, limbs)
    for side in SIDES:
        found |= _extremities(bones, limbs, side)
    # Whoever names one joint of a chain names the chain.
    for chain in (SPINE, NECK[:-1], *([f"{s}_{d}{k}" for k in (1, 2, 3)] for s in SIDES for d in DIGITS)):
        if any(name in table for name in chain):
            found = {name: node for name, node in found.items() if name not in chain}
    found = {name: node for name, node in found.items() if node not in table.values()} | table
    found = {name: node for name, node in found.items() if node not in taken and node not in limbs.values()}
    found = {name: node for name, node in (found | limbs | stated).items() if overrides.get(name, 0) is not None}
    return BoneMap(_closed_up(found), basis)


def with_digits(side: str, chains: Chains) -> dict[str, int]:
    return {f"{side}_{digit}{k}": node for digit, chain in chains.items() for k, node in enumerate(chain, 1)}


def _closed_up(joints: dict[str, int]) -> dict[str, int]:
    """A digit that lacks a bone lacks its last one, since the first is the one that spreads or opposes."""
    kept = {name: node for name, node in joints.items() if name[2:] not in FINGERS}
    for side in SIDES:
        chains = {d: [joints[name] for k in (1, 2, 3) if (name := f"{side}_{d}{k}") in joints] for d in DIGITS}
        kept |= with_digits(side, chains)
    return {name: kept[name] for name in JOINTS if name in kept}


def _limbs(
    bones: Bones, table: Mapping[str, int], stated: Mapping[str, int], upright: bool
) -> tuple[dict[str, int], str]:
    given = {name: node for name, node in {**table, **stated}.items() if name in LIMBS}
    found, problem = given, None
    try:
        for basis in ("the mapping file" if set(LIMBS) <= set(stated) else "the file's table", "names", "shape"):
            guess = {}
            if basis in ("names", "shape"):
                wanted = [name for name in LIMBS if name not in given]
                guess = limbs_by_name(bones, wanted) if basis == "names" else limbs_by_shape(bones)
            if len(guess) == len(LIMBS) and not flaw(bones, guess) and facing(bones, guess) < 0:
                guess = swapped(guess)
            if len(limbs := guess | given) == len(LIMBS):
                if not (reason := flaw(bones, limbs, upright=upright and bool(guess))):
                    return limbs, basis
                problem = problem or reason
            found = max(found, limbs, key=len)
    except Ambiguous as error:
        raise _refusal(bones, f"its skeleton is ambiguous: {error}", found) from None
    raise _refusal(bones, f"it is no humanoid: {problem or 'two arms and two legs were not found'}", found)


def _refusal(bones: Bones, cause: str, found: Mapping[str, int]) -> InputError:
    labels = [bones.label(int(node)) for node in np.flatnonzero(bones.usable)]
    if len(labels) < len(LIMBS):
        return InputError(f"it has no skeleton for a humanoid, only {len(labels)} bones. Rig it first.", bones.path)
    missing = [name for name in LIMBS if name not in found]
    lines = [
        f"{cause}.",
        f"  Found: {', '.join(f'{name} = {bones.label(node)}' for name, node in found.items()) or 'no joint'}.",
        f"  Missing: {', '.join(missing) or 'nothing'}.",
        f"  Bones: {', '.join(labels[:40])}{f' and {len(labels) - 40} more' if len(labels) > 40 else ''}.",
        f"  If it is a humanoid, name its joints in {bones.path.stem}.rig.xml, beside it:",
        f'  <rig><joint name="{(missing or LIMBS)[0]}" bone="..."/></rig>',
    ]
    return InputError("\n".join(lines), bones.path)


def _trunk(bones: Bones, limbs: Mapping[str, int]) -> dict[str, int]:
    hips, shoulders = ([limbs[f"{side}_{part}"] for side in SIDES] for part in ("hip", "shoulder"))
    pelvis, chest, root = bones.junction(*hips), bones.junction(*shoulders), bones.junction(*hips, *shoulders)
    low, high = middle(bones, limbs, "hip"), middle(bones, limbs, "shoulder")
    rise = (bones.at - low) @ (high - low) / ((high - low) @ (high - low))
    while root >= 0 and (above := int(bones.parents[root])) >= 0 and "spine" in words(bones.names[root]):
        if not {"pelvis", "hips", "hip"} & set(words(bones.names[above])):
            break
        root = above  # Biped hangs the thighs from the first spine bone
    spine = bones.between(root, chest) if chest >= 0 else []
    spine = [node for node in spine if node not in bones.lineage(pelvis) and rise[node] > -0.3]
    neck = []
    if not spine:  # the hierarchy is flat, so only the names can tell
        spine, neck = (sorted(all_named(bones, part), key=lambda node: rise[node]) for part in ("spine", "neck"))
        spine = [node for node in spine if node != root and rise[node] < 1]
    limb_roots = {node for limb in limbs.values() for node in bones.lineage(limb)}
    head = _head(bones, spine[-1], limb_roots, rise) if spine else None
    if head is not None:
        neck = bones.between(spine[-1], head)[:-1] or [node for node in neck if node != head]

    # H-Anim's names are spread over the chain, so that three bones are vl5, vl1 and vt6.
    places = np.rint(np.interp(np.linspace(0, 1, len(spine)), [0, 0.5, 1], [0, 4, 11])).astype(int)
    names = [SPINE[k] for k in places] if len(set(places)) == len(spine) else SPINE
    joints = dict(zip(names, spine, strict=False)) | dict(zip(NECK[:-1], neck, strict=False))
    joints |= {} if root < 0 else {ROOT: root}
    return joints | ({} if head is None else {"skullbase": head})


def _head(bones: Bones, chest: int, limb_roots: set[int], rise: np.ndarray) -> int | None:
    if (head := named(bones, "skullbase")) is not None and head not in limb_roots:
        return head
    path = [chest]
    while onward := [child for child in bones.children[path[-1]] if child not in limb_roots]:
        path.append(max(onward, key=lambda n: (bones.mass[bones.below(n)].sum(), rise[bones.below(n)].max())))
    path = [node for node in path[1 : len(NECK) + 1] if rise[node] > 0.9]
    if bones.mass[path].any():
        return next(node for node in path if bones.mass[node] >= 0.5 * bones.mass[path].max())
    return next((node for node in path[::-1] if bones.children[node]), path[0] if path else None)


def _extremities(bones: Bones, limbs: Mapping[str, int], side: str) -> dict[str, int]:
    shoulder, elbow, wrist, knee, ankle = (
        limbs[f"{side}_{part}"] for part in ("shoulder", "elbow", "wrist", "knee", "ankle")
    )
    collar = bones.between(bones.junction(limbs["l_shoulder"], limbs["r_shoulder"]), shoulder)[:-1]
    collar = [node for node in collar if bones.distance(node, shoulder) > 0.1 * bones.distance(shoulder, elbow)]
    toes = [
        node
        for node in bones.below(ankle)[1:]
        if bones.distance(node, ankle) > 0.2 * bones.distance(knee, ankle) and not is_end(bones.names[node])
        if bones.mass[bones.below(node)].any() or not bones.mass.any()
    ]
    eye = named(bones, "eyeball_joint", side)
    parts = {
        "sternoclavicular": collar[0] if collar else named(bones, "sternoclavicular", side),
        "metatarsal": next((node for node in all_named(bones, "metatarsal", side) + toes if node in toes), None),
        "eyeball_joint": eye if eye is not None and _is_ball(bones, eye) else None,
    }
    hand = bones.below(wrist)[1:] or [
        node
        for node in np.flatnonzero(bones.usable).tolist()
        if side_of(bones.names[node]) == side_of(bones.names[wrist])
        if bones.distance(node, wrist) < 1.5 * bones.distance(elbow, wrist)
    ]
    up = middle(bones, limbs, "shoulder") - middle(bones, limbs, "hip")
    forward = unit(np.cross(bones.at[limbs["l_hip"]] - bones.at[limbs["r_hip"]], up))
    joints = {f"{side}_{part}": node for part, node in parts.items() if node is not None and kind(f"{side}_{part}")}
    return joints | with_digits(side, find_digits(bones, wrist, hand, forward))


def _is_ball(bones: Bones, eye: int) -> bool:
    """A drawn iris on a distant pivot would leave its socket if it turned as far as an eyeball does."""
    skin_vertices = bones.skin_vertices.of([eye])
    return bool(
        len(skin_vertices)
        and np.linalg.norm(skin_vertices.centre - bones.at[eye]) < 0.5 * np.ptp(skin_vertices.points, axis=0).max()
    )
