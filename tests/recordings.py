"""Small recordings and surfaces, built without a scene."""

import io

import numpy as np
import trimesh
from PIL import Image

from vhuman.body.figure import Figure, Skin
from vhuman.body.hanim import build_skeleton
from vhuman.body.sensors import Sensors
from vhuman.formats.recording import CharacterTrack, Mark, ObjectTrack, Recording
from vhuman.geometry.surface import Material, Surface, vertex_normals
from vhuman.geometry.transforms import rigid, rotation
from vhuman.world.ports.port import Port

RED, YELLOW, GREY = (0.8, 0.01, 0.01), (0.8, 0.8, 0.01), (0.15, 0.15, 0.15)


def box(size, at=(0, 0, 0), color=GREY):
    mesh = trimesh.creation.box(size)
    vertices, faces = mesh.vertices[mesh.faces].reshape(-1, 3) + at, np.arange(36).reshape(-1, 3)
    return Surface(vertices, faces, vertex_normals(vertices, faces), Material(color=color, roughness=1.0))


def puppet(side="r", heading=0.0, frames=16, name="Body", at=(0, 0, 0)):
    """A grey figure of boxes that raises a red hand to a yellow cube, in 1.5 s. Its other hand is grey."""
    joints = {"HumanoidRoot": (-1, (0, 1, 0)), "hat": (0, (0, 1.6, 0))}
    parts = [(0, box((0.3, 1.7, 0.16), (0, 0.85, 0)))]
    for s, x in (("l", 0.25), ("r", -0.25)):
        n, color = len(joints), RED if s == side else GREY
        joints |= {f"{s}_shoulder": (0, (x, 1.4, 0)), f"{s}_wrist": (n, (x, 0.9, 0))}
        joints |= {f"{s}_index1": (n + 1, (x, 0.81, 0))}
        parts += [(n, box((0.05, 0.5, 0.05), (x, 1.15, 0))), (n + 1, box((0.03, 0.09, 0.08), (x, 0.855, 0), color))]
        parts += [(n + 2, box((0.02, 0.09, 0.06), (x, 0.765, 0), color))]
    parents, positions = zip(*joints.values(), strict=True)
    skeleton = build_skeleton(list(joints), parents, np.array(positions))
    skins = [Skin(part, np.full((36, 4), joint), np.tile([0.7, 0.3, 0, 0], (36, 1))) for joint, part in parts]
    poses = np.zeros((frames, len(skeleton) + 1, 3))
    poses[:, skeleton.index[f"{side}_shoulder"], 0] = np.linspace(0, 1.3, frames)
    poses[:, -1, 1] = np.linspace(0, -0.02, frames)
    place, finger = rigid(rotation([0, heading, 0]), at), skeleton.index[f"{side}_index1"]
    sensors = Sensors(("tip",), np.array([finger]), np.array([[0, -0.06, 0]]), np.array([0.02]))
    touching = np.arange(frames)[:, None] >= frames - 3
    figure = Figure(skeleton, tuple(skins), rigid(None, -skeleton.positions))
    body = CharacterTrack(name, figure, np.tile(place, (frames, 1, 1)), poses, (sensors,), touching)
    spot = body.frames(frames - 1)[finger] @ rigid(None, (0.04 if side == "r" else -0.04, -0.02, 0))
    ports = tuple(Port(form, form, np.eye(4), np.full(3, 0.04)) for form in ("sphere", "cylinder", "box"))
    cube = ObjectTrack(f"{name}'s cube", (box((0.05,) * 3, color=YELLOW),), ports, np.tile(spot, (frames, 1, 1)))
    return Recording(10, frames, (body,), (cube,), (Mark(max(frames - 3, 0) / 10, "grasp", name, side, cube.name),))


def still(*surfaces, frames=1):
    return Recording(10, frames, (), (ObjectTrack("Thing", surfaces, (), np.tile(np.eye(4), (frames, 1, 1))),))


def quad(corners, color=RED, texture=None):
    vertices, faces = np.array(corners, float), np.array([[0, 1, 2], [0, 2, 3]])
    material = Material(color=color if texture is None else (1, 1, 1), roughness=1.0, texture=texture)
    return Surface(
        vertices, faces, vertex_normals(vertices, faces), material, np.array([[0, 0], [0, 1], [1, 1], [1, 0]])
    )


def red(picture):
    return picture[..., 0] > 1.8 * picture[..., 1:].max(-1) + 10


def image(kind):
    file = io.BytesIO()
    Image.new("RGB", (4, 4), (200, 100, 0)).save(file, kind, lossless=True)
    return file.getvalue()
