"""The GLB writer, read back by the rules of the glTF 2.0 specification. The other display tests share `puppet`."""

import io
import json
import struct
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from PIL import Image
from recordings import box, puppet, still
from scipy.spatial.transform import Rotation

from vhuman.formats.glb import write_glb
from vhuman.formats.gltf_builder import GltfBuilder
from vhuman.formats.recording import ObjectTrack, Recording
from vhuman.geometry.surface import Material, Surface
from vhuman.geometry.transforms import rigid, rotation, transform_points


class Written:
    def __init__(self, recording):
        file = io.BytesIO()
        write_glb(recording, file)
        self.raw = file.getvalue()
        magic, version, total, length, kind = struct.unpack_from("<4sIII4s", self.raw)
        assert (magic, version, total, kind, length % 4, total % 4) == (b"glTF", 2, len(self.raw), b"JSON", 0, 0)
        self.doc, self.buffer = json.loads(self.raw[20 : 20 + length]), self.raw[28 + length :]
        (self.animation,) = self.doc["animations"]
        samplers = [(c["target"], self.animation["samplers"][c["sampler"]]) for c in self.animation["channels"]]
        self.channels = {(t["node"], t["path"]): (self.read(s["input"]), self.read(s["output"])) for t, s in samplers}

    def bytes(self, index):
        view = self.doc["bufferViews"][index]
        assert view["byteOffset"] % 4 == 0
        return self.buffer[view["byteOffset"] :][: view["byteLength"]]

    def read(self, index):
        accessor = self.doc["accessors"][index]
        dtype = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        return np.frombuffer(self.bytes(accessor["bufferView"]), dtype).reshape(accessor["count"], -1)

    def world(self, index, frame=None):
        """A node's transform in a frame, or its default one."""
        node, values = self.doc["nodes"][index], []
        for path in ("rotation", "translation"):
            animated = frame is not None and (index, path) in self.channels
            values.append(self.channels[index, path][1][frame] if animated else node[path])
        local = rigid(Rotation.from_quat(values[0]).as_matrix(), values[1])
        above = [k for k, other in enumerate(self.doc["nodes"]) if index in other.get("children", [])]
        return self.world(above[0], frame) @ local if above else local

    def tagged(self, key):
        return {n["extras"][key]: k for k, n in enumerate(self.doc["nodes"]) if key in n.get("extras", {})}


@pytest.mark.parametrize("frame", [None, 7, 15])
def test_the_skin_plays_back_where_the_recording_has_it(frame):
    recording = puppet(heading=2.0, at=(1, 0, -2))
    glb, body = Written(recording), recording.characters[0]
    (skin,) = glb.doc["skins"]
    bind = glb.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
    matrices = np.array([glb.world(joint, frame) for joint in skin["joints"]]) @ bind
    expected = body.figure.posed(body.frames(frame or 0))
    for primitive, surface in zip(glb.doc["meshes"][0]["primitives"], expected, strict=True):
        points, joints, weights = (glb.read(primitive["attributes"][k]) for k in ("POSITION", "JOINTS_0", "WEIGHTS_0"))
        blended = np.einsum("vk,vkij->vij", weights, matrices[joints])
        np.testing.assert_allclose(transform_points(blended, points), surface.vertices, atol=1e-5)
        assert (weights[:, 1:] == 0).all() and (joints[:, 1:] == 0).all(), "a joint may not repeat in a vertex"


def test_names_and_marks_are_kept_as_text():
    name = 'Zoë "<&>" 手'
    glb = Written(puppet(name=name))
    assert list(glb.tagged("character")) == [name] and list(glb.tagged("object")) == [f"{name}'s cube"]
    assert "r_index1" in glb.tagged("hanim") and "hat" not in glb.tagged("hanim")
    mark = {"time": 1.3, "kind": "grasp", "character": name, "side": "r", "object": f"{name}'s cube"}
    (written,) = glb.animation["extras"]["marks"]
    assert written.items() >= mark.items() and written["node"] == glb.tagged("hanim")[written["bone"]]


def test_only_what_moves_has_a_channel():
    glb = Written(puppet())
    moving = {(glb.doc["nodes"][node]["name"], path) for node, path in glb.channels}
    assert moving == {("r_shoulder", "rotation"), ("HumanoidRoot", "translation")}


def test_quaternions_keep_their_sign_through_full_turns():
    turns = rigid(rotation(np.linspace(0, 14, 40)[:, None] * [0.6, 0.8, 0]))
    glb = Written(Recording(10, 40, (), (ObjectTrack("Top", (box((1, 1, 1)),), (), turns),)))
    keys = glb.channels[0, "rotation"][1]
    assert ((keys[1:] * keys[:-1]).sum(1) > 0.9).all()
    np.testing.assert_allclose(Rotation.from_quat(keys).as_matrix(), turns[:, :3, :3], atol=1e-6)


@pytest.mark.parametrize(("frames", "times"), [(1, [0]), (2, [0, 0.1]), (31, [0, 3])])
def test_a_still_scene_lasts_its_whole_duration(frames, times):
    for recording in (still(box((1, 1, 1)), frames=frames), Recording(10, frames, (), ())):
        ((keys, _),) = Written(recording).channels.values()
        assert keys.ravel() == pytest.approx(times)


@pytest.mark.parametrize(("alpha", "mode"), [(255, "OPAQUE"), (0, "MASK")])
def test_materials_textures_and_colours(alpha, mode):
    texture = np.array([[[255, 0, 0, 255]], [[0, 0, 255, alpha]]], np.uint8)
    material = Material("paint", (0.1, 0.2, 0.3), 0.4, 1.0, texture, double_sided=True)
    cube = replace(box((1, 1, 1)), material=material, uv=np.full((36, 2), 0.25), colors=np.full((36, 3), 0.5))
    glb = Written(still(cube, cube, replace(cube, uv=None)))
    textured, bare = glb.doc["materials"]
    model = textured["pbrMetallicRoughness"]
    assert (model["baseColorFactor"], model["roughnessFactor"], model["metallicFactor"]) == ([0.1, 0.2, 0.3, 1], 0.4, 1)
    assert textured["alphaMode"] == mode and textured["doubleSided"]
    assert "baseColorTexture" not in bare["pbrMetallicRoughness"], "a texture needs coordinates"
    (image,) = glb.doc["images"]
    assert (np.asarray(Image.open(io.BytesIO(glb.bytes(image["bufferView"]))).convert("RGBA")) == texture).all()
    attributes = glb.doc["meshes"][0]["primitives"][0]["attributes"]
    assert (glb.read(attributes["TEXCOORD_0"]) == 0.25).all() and (glb.read(attributes["COLOR_0"]) == 0.5).all()


@pytest.mark.parametrize(("count", "size"), [(65535, 2), (65536, 4)])
def test_indices_avoid_the_reserved_value_and_normals_are_unit(count, size):
    glb = Written(still(Surface(np.zeros((count, 3)), np.array([[0, 1, count - 1]]), np.zeros((count, 3)))))
    (primitive,) = glb.doc["meshes"][0]["primitives"]
    indices = glb.read(primitive["indices"])
    assert (indices.itemsize, indices.max()) == (size, count - 1)
    assert np.linalg.norm(glb.read(primitive["attributes"]["NORMAL"]), axis=1) == pytest.approx(1)


def test_the_builder_extends_a_file_that_trimesh_then_reads():
    glb, file = Written(still(box((1, 1, 1)))), io.BytesIO()
    builder = GltfBuilder(glb.doc, glb.buffer)
    builder.node({"mesh": builder.add("meshes", {"primitives": [builder.primitive(box((1, 1, 1), (3, 0, 0)))]})})
    builder.write(file)
    bounds = trimesh.load(io.BytesIO(file.getvalue()), file_type="glb").bounds
    np.testing.assert_allclose(bounds, [[-0.5, -0.5, -0.5], [3.5, 0.5, 0.5]])
