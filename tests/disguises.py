"""The built-in human as other tools would have written it, for the tests of rigs."""

import io
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from vhuman.body.figure import Figure
from vhuman.body.hanim import DIGITS
from vhuman.body.human import build_human
from vhuman.body.human.proportions import symmetric_pose
from vhuman.formats.gltf_builder import GltfBuilder
from vhuman.formats.keyframes import decomposed
from vhuman.geometry.transforms import inverse, rigid, rotation, transform_points
from vhuman.rigs.rotations import swing

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the sample rigs in ../shared/data are absent")
T_POSE = {"shoulder": {"abduction": 90}}
Z_UP = rotation([np.pi / 2, 0, 0])


@cache
def human():
    return build_human()


def neutral_skin(figure):
    return np.vstack([s.vertices for s in figure.posed(figure.skeleton.frames(figure.skeleton.neutral()))])


def positions(skeleton, names):
    return skeleton.positions[[skeleton.index[name] for name in names]]


@dataclass
class Draft:
    """A rig to be edited and then written. Joints go by their H-Anim names, and stand in the bind pose."""

    parents: dict
    frames: dict
    skins: list
    order: list  # the joint that each number in a skin stands for
    rest: dict = field(default_factory=dict)  # local rotations that take a joint from its bind pose to its rest pose

    @classmethod
    def of(cls, angles=None):
        """Bound as the built-in human is, or bound again at those angles."""
        figure, skeleton = human(), human().skeleton
        if angles is not None:
            frames = skeleton.frames(skeleton.constrained(symmetric_pose(skeleton, angles)))
            skins = [replace(skin, surface=s) for skin, s in zip(figure.skins, figure.posed(frames), strict=True)]
            figure = Figure(skeleton, tuple(skins), inverse(frames))
        names = list(skeleton.names)
        parents = {name: names[p] if p >= 0 else None for name, p in zip(names, skeleton.parents, strict=True)}
        return cls(parents, dict(zip(names, inverse(figure.bind), strict=True)), list(figure.skins), names)

    def at(self, name):
        return self.frames[name][:3, 3]

    def without(self, *parts):
        """Drop the joints whose names have one of these in them. Their skin and children pass to their parents."""
        for name in [name for name in self.parents if any(part in name for part in parts)]:
            parent = self.parents.pop(name)
            del self.frames[name]
            self.parents = {child: parent if above == name else above for child, above in self.parents.items()}
            self.order = [parent if joint == name else joint for joint in self.order]
        return self

    def add(self, name, parent, place, above=None):
        self.parents[name], self.frames[name] = parent, rigid(self.frames[parent][:3, :3], place)
        if above:
            self.parents[above] = name
        return self

    def with_tips(self):
        for last in (f"{side}_{digit}3" for side in "lr" for digit in DIGITS):
            self.add(f"{last}_tip", last, transform_points(self.frames[last], 0.022 * self._way(last)))
        return self

    def with_metacarpals(self):
        for side, digit in ((side, digit) for side in "lr" for digit in DIGITS[1:]):
            wrist, knuckle = f"{side}_wrist", f"{side}_{digit}1"
            self.add(f"{side}_{digit}0", wrist, 0.6 * self.at(wrist) + 0.4 * self.at(knuckle), above=knuckle)
        return self

    def rolled(self, rng, freely=False):
        """Point each bone along one of its own axes, with any roll about it; or give it any axes at all."""
        axis = np.eye(3)[rng.integers(3)] * rng.choice([-1, 1])
        for name, frame in self.frames.items():
            turn = swing(axis, self._way(name)) @ rotation(axis * rng.uniform(-np.pi, np.pi))
            self.frames[name] = frame @ rigid(Rotation.random(random_state=rng).as_matrix() if freely else turn)
        return self

    def _way(self, name):
        skeleton = human().skeleton
        if name[2:-1] in DIGITS and name in skeleton.index:
            way = skeleton.offsets[skeleton.index[name[:-1] + "2"]]
            return way / np.linalg.norm(way)
        return np.array([0.0, -1, 0])

    def write(self, path, names=None, unit=1.0, armature=1.0, turn=None, extend=None):
        """`unit` is in metres, and `armature` scales the top node. `extend(gltf, nodes)` may add to the file."""
        gltf, size = GltfBuilder(), 1 / unit / armature
        top = rigid(np.eye(3) if turn is None else turn) @ np.diag([armature] * 3 + [1])
        nodes = {None: gltf.node({"name": "Armature", "matrix": top.T.ravel().tolist()})}
        frames = {name: rigid(frame[:3, :3], frame[:3, 3] * size) for name, frame in self.frames.items()}
        while waiting := [name for name, parent in self.parents.items() if name not in nodes and parent in nodes]:
            for name in waiting:
                local = inverse(frames.get(self.parents[name], np.eye(4))) @ frames[name] @ rigid(self.rest.get(name))
                node = {key: value.tolist() for key, value in decomposed(local).items() if key != "scale"}
                nodes[name] = gltf.node(node | ({"name": names(name)} if names else {}), nodes[self.parents[name]])
        slots = np.array([list(frames).index(name) for name in self.order])
        bind = gltf.accessor(inverse(np.array(list(frames.values()))))
        skin = gltf.add("skins", {"joints": [nodes[name] for name in frames], "inverseBindMatrices": bind})
        for part in self.skins:
            surface = replace(part.surface, vertices=part.surface.vertices * size)
            mesh = gltf.add("meshes", {"primitives": [gltf.primitive(surface, slots[part.joints], part.weights)]})
            gltf.node({"mesh": mesh, "skin": skin}, nodes[None])
        if extend:
            extend(gltf, nodes)
        file = io.BytesIO()
        gltf.write(file)
        path.write_bytes(file.getvalue())
        self.nodes = nodes
        return path


def disguised(seed, path):
    """No names, rolled axes, other units, another way up and another facing, a posed rest, and more twist bones."""
    rng, draft = np.random.default_rng(seed), Draft.of()
    for side in "lr":
        for top, bottom in (("hip", "knee"), ("shoulder", "elbow"), ("elbow", "wrist")):
            top, bottom = f"{side}_{top}", f"{side}_{bottom}"
            draft.add(f"{top}_roll", top, (draft.at(top) + draft.at(bottom)) / 2, above=bottom)
    draft.rolled(rng)
    draft.rest = {name: rotation(rng.normal(0, 0.25, 3)) for name in draft.frames}
    turn = (Z_UP if rng.random() < 0.5 else np.eye(3)) @ rotation([0, rng.uniform(-np.pi, np.pi), 0])
    draft.write(path, unit=rng.choice([1, 0.01, 0.001]), armature=rng.choice([1, 0.01]), turn=turn)
    return path
