"""The built-in human, generated from its height, its build and the size of its hands.

The body and each hand are separate articulated models, joined at the wrists. They share a ring of vertices there, so
the seam stays shut in every pose. The same hands can be fitted to a rig.

The skins come in this order: skin (head and arms), eyes, hair, shirt, trousers, shoes, left hand, right hand. Each hand
is a single surface that is open only at the wrist. There is no body under the clothes.

Ten leaf joints copy a share of another joint's angle: `upper_arm_twist` −0.6 of the shoulder's twist, `forearm_twist1`
to `3` 0.35, 0.7 and all of the wrist's pronation, and `eyelid` 0.8 of the eye's flexion. `Skeleton.constrained` sets
them, so pass a pose through it before drawing.

The skin is made in five steps:

1. Each piece is a distance field: lofts through tables of sections, blended with pads, bones and facial features.
2. Surface nets mesh the field, and edge collapses thin it to a budget. Triangles stay small at knuckles, lids and lips.
3. Edges are cut along nails, creases, hems and the wrist, so that those borders are crisp. Normals come from the field.
4. Weights are smooth ramps along each chain of joints, four to a vertex.
5. Elbows and fingers are bent part of the way with dual quaternions, and bound there with the arms 32° out. Linear
   blending thins a joint by cos(θ/2) at θ from the bind pose, so a fist keeps its knuckles.

The result is cached by `build`, `hand_size` and the source code, in the user's cache folder or in `VHUMAN_CACHE`. A new
height needs no new sculpting.
"""

from .figures import build_body, build_hand, build_human

__all__ = ["build_body", "build_hand", "build_human"]
