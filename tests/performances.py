"""Recordings for the tests of file formats, and the real files that some of them use."""

import struct
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from vhuman.body.human import build_human
from vhuman.formats.recording import CharacterTrack, Mark, ObjectTrack, Recording
from vhuman.geometry.primitives import primitive
from vhuman.geometry.surface import Material
from vhuman.geometry.transforms import Y, rigid, rotation
from vhuman.rigs.rig_loader import load_rig

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
RIGS = [
    *("cesium-man.glb", "quaternius-female.glb", "quaternius-male.glb", "sintel.glb", "vroid.glb", "xbot.glb"),
    *("zombie.glb", "vrm0-david.vrm", "mixamo.fbx", "hanim-jin-loa4.x3d", "hanim-joe-kick.x3d"),
]
FPS, FRAMES, GRASP = 15, 12, 3


def real(name):
    if not (DATA / name).is_file():
        pytest.skip(f"../shared/data/{name} is not beside this clone")
    return DATA / name


@cache
def performance(rig=None, name="Body"):
    """Every joint sweeps between two seeded poses while the body walks and spins. The right hand takes a box."""
    figure = build_human() if rig is None else load_rig(real(f"mocap/{rig}" if ".bvh" in rig else f"rigs/{rig}"))
    skeleton, steps = figure.skeleton, np.linspace(0, 1, FRAMES)
    ends = np.random.default_rng(3).uniform(*np.moveaxis(skeleton.limits, -1, 0), (2, len(skeleton), 3))
    poses = [np.vstack([(1 - step) * ends[0] + step * ends[1], [0, -0.1 * step, 0]]) for step in steps]
    placements = rigid(rotation((2 + 5 * steps[:, None]) * Y), np.outer(steps, [0.5, 0, 1]) + np.array([1, 0, -2]))
    poses = np.array([skeleton.constrained(pose) for pose in poses])
    body = CharacterTrack(name, figure, placements, poses, (), np.zeros((FRAMES, 0), bool))
    hand = np.array([body.frames(max(frame, GRASP))[skeleton.index["r_wrist"]] for frame in range(FRAMES)])
    surfaces = primitive("box", np.array([0.02, 0.03, 0.05]), Material()).surfaces
    box = ObjectTrack("Box", surfaces, (), hand @ rigid(rotation([0.3, 0.5, -1]), [0.04, -0.1, 0.02]))
    return Recording(FPS, FRAMES, (body,), (box,), (Mark(GRASP / FPS, "grasp", name, "r", "Box"),))


def joints(recording):
    """Each joint's (F, 3) positions in the world, by name."""
    track = recording.characters[0]
    frames = np.array([track.frames(frame) for frame in range(recording.frame_count)])
    return dict(zip(track.figure.skeleton.names, frames[..., :3, 3].transpose(1, 0, 2), strict=True))


def saved(write, recording, path):
    with path.open("wb") as file:
        write(recording, file)
    return path


def played(asset, times, animation=0):
    """(F, nodes, 4, 4) in the world."""
    return asset.world_matrices(asset.sample(animation, times))


def glb(text, buffer=b""):
    """A binary glTF of any text at all."""
    chunks = [(b"JSON", text.encode() + b" " * (-len(text.encode()) % 4)), (b"BIN\0", buffer)]
    body = b"".join(struct.pack("<I4s", len(data), kind) + data for kind, data in chunks)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
