"""Reading glTF and VRM, from small files that are written here by the rules of the specification."""

import base64
import copy
import json

import DracoPy
import numpy as np
import pytest
from performances import RIGS, glb, real
from recordings import image
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

from vhuman.formats.reading import read_asset
from vhuman.support.errors import InputError

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 2, 0], [0, 2, 0]], "f4")
FACES = np.array([[0, 1, 2], [0, 2, 3]], "u2")
WEIGHTS = np.array([[1, 0, 0, 0], [1, 0, 0, 0], [0.25, 0.75, 0, 0], [0, 1, 0, 0]], "f4")
TURNS = Rotation.from_rotvec([[0, 0, 0], [0, 0, np.pi / 2]])


class Sample:
    """A square on two joints, the upper of which turns. That joint's node comes before its parent's."""

    def __init__(self):
        self.buffer, self.json = b"", {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": []}
        binds = np.tile(np.eye(4, dtype="f4"), (2, 1, 1))
        binds[1, 3, 1] = -1  # by columns
        arrays = {"POSITION": SQUARE, "TEXCOORD_0": SQUARE[:, :2] / 2, "WEIGHTS_0": WEIGHTS}
        arrays["JOINTS_0"] = np.tile(np.array([0, 1, 0, 0], "u1"), (4, 1))
        self.attributes = {name: self.array(values) for name, values in arrays.items()}
        self.primitive = {"attributes": self.attributes, "indices": self.array(FACES.ravel()), "material": 0}
        self.sampler = {"input": self.array(np.array([1, 3], "f4")), "output": self.array(TURNS.as_quat().astype("f4"))}
        self.target, self.reference = {"node": 0, "path": "rotation"}, {"index": 0}
        self.json |= {
            "scenes": [{"nodes": [1, 2]}],
            "nodes": [{"name": "tip", "translation": [0, 1, 0]}, {"children": [0]}, {"mesh": 0, "skin": 0}],
            "meshes": [{"primitives": [self.primitive]}],
            "skins": [{"joints": [1, 0], "inverseBindMatrices": self.array(binds)}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": self.reference, "roughnessFactor": 0.5}}],
            "textures": [{"source": 0}],
            "images": [{"bufferView": self.view(image("PNG")), "mimeType": "image/png"}],
            "animations": [
                {"name": "bow", "samplers": [self.sampler], "channels": [{"sampler": 0, "target": self.target}]}
            ],
        }

    def view(self, data, **more):
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(data)} | more)
        self.buffer += data + bytes(-len(data) % 4)
        self.json["buffers"] = [{"byteLength": len(self.buffer)}]
        return len(self.json["bufferViews"]) - 1

    def array(self, values, **more):
        kind = {"b": 5120, "B": 5121, "h": 5122, "H": 5123, "f": 5126}[values.dtype.char]
        shape = ["SCALAR", f"VEC{values.shape[-1]}", "MAT4"][values.ndim - 1]
        accessor = {"bufferView": self.view(values.tobytes()), "componentType": kind, "type": shape}
        self.json["accessors"].append(accessor | {"count": len(values)} | more)
        return len(self.json["accessors"]) - 1

    def require(self, extension):
        self.json["extensionsUsed"] = self.json["extensionsRequired"] = [extension]

    def read(self, folder, name="rig.glb"):
        (folder / name).write_bytes(glb(json.dumps(self.json), self.buffer))
        return read_asset(folder / name)


def check(asset):
    """The asset is the sample, whatever form it came in."""
    (skinned,) = asset.skinned_surfaces()
    bowed = skinned.posed(asset.world_matrices(asset.sample("bow", [3]))[0])
    expected = np.array([[0, 0, 0], [1, 0, 0], [-0.5, 2, 0], [-1, 1, 0]])
    order = np.abs(skinned.surface.vertices[:, None] - SQUARE).sum(2).argmin(1)  # Draco renumbers vertices
    np.testing.assert_allclose(bowed.vertices, expected[order], atol=0.01)
    assert sorted(map(sorted, order[bowed.faces].tolist())) == FACES.tolist()
    assert bowed.material.texture[0, 0].tolist() == [200, 100, 0]
    assert "extensionsRequired" not in asset.document
    assert not any("sparse" in item or "normalized" in item for item in asset.document["accessors"])


def test_a_skin_follows_its_joints(tmp_path):
    check(Sample().read(tmp_path))


def test_a_specular_glossiness_material_keeps_its_colour_and_texture(tmp_path):
    sample, name = Sample(), "KHR_materials_pbrSpecularGlossiness"
    paint = {"diffuseFactor": [1, 0, 0, 1], "specularFactor": [0, 0, 0], "diffuseTexture": {"index": 0}}
    gold = {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 0.75, 0.25], "glossinessFactor": 0.75}
    sample.require(name)
    sample.json["materials"] = [{"extensions": {name: given}} for given in (paint, gold)]
    sample.json["meshes"][0]["primitives"].append(sample.primitive | {"material": 1})
    red, golden = (skin.surface.material for skin in sample.read(tmp_path).skinned_surfaces())
    assert (red.color, red.metallic, red.texture[0, 0].tolist()) == ((1, 0, 0), 0, [200, 100, 0])
    assert (golden.color, golden.metallic, golden.roughness) == ((1, 0.75, 0.25), 1, 0.25)


@pytest.mark.parametrize(("size", "kind", "padded"), [(3, "f4", 3), (2, "f4", 2), (3, "u1", 4), (3, "i2", 4)])
def test_small_matrices_are_read_by_padded_columns(tmp_path, size, kind, padded):
    sample, columns = Sample(), np.arange(2 * size * padded, dtype=kind).reshape(2, size, padded)
    index = sample.array(columns, type=f"MAT{size}")
    check(asset := sample.read(tmp_path))
    assert asset.accessor(index).tolist() == columns[..., :size].transpose(0, 2, 1).tolist()


def test_extras_may_hold_any_number_but_a_transform_may_not(tmp_path):
    sample = Sample()
    sample.json["extras"] = {"far": 1.7976931348623157e308}
    check(sample.read(tmp_path))
    sample.json["nodes"][0]["translation"] = [1e308, 0, 0]
    with pytest.raises(InputError, match=r"nodes\[0\]\.translation should be 3 finite"):
        sample.read(tmp_path)


def test_an_index_may_be_written_with_a_point(tmp_path):
    sample = Sample()
    sample.json = json.loads(json.dumps(sample.json), parse_int=float)
    check(sample.read(tmp_path))


def test_files_beside_it_and_data_uris(tmp_path):
    sample = Sample()
    (tmp_path / "my skin.png").write_bytes(image("PNG"))
    (tmp_path / "rig.bin").write_bytes(sample.buffer)
    sample.json["images"] = [{"uri": "my%20skin.png"}]
    for address in ("rig.bin", "data:application/octet-stream;base64," + base64.b64encode(sample.buffer).decode()):
        sample.json["buffers"][0]["uri"] = address
        (tmp_path / "rig.gltf").write_text(json.dumps(sample.json), "utf-8-sig")
        check(read_asset(tmp_path / "rig.gltf"))


def test_quantised_interleaved_and_sparse_arrays(tmp_path):
    sample = Sample()
    sample.require("KHR_mesh_quantization")
    padded = np.pad(SQUARE, ((0, 0), (0, 1))).astype("i2")
    padded[2] = 9
    sparse = {"count": 1, "indices": {"bufferView": sample.view(b"\2"), "componentType": 5121}}
    sparse["values"] = {"bufferView": sample.view(SQUARE[2].astype("i2").tobytes())}
    sample.attributes["POSITION"] = sample.array(padded, type="VEC3", sparse=sparse)
    sample.json["bufferViews"][-1]["byteStride"] = 8
    sample.attributes["WEIGHTS_0"] = sample.array((WEIGHTS * 255).astype("u1"), normalized=True)
    sample.sampler["output"] = sample.array((TURNS.as_quat() * 32767).astype("i2"), normalized=True)
    check(sample.read(tmp_path))


def test_draco(tmp_path):
    sample = Sample()
    sample.require("KHR_draco_mesh_compression")
    extra = {5: SQUARE[:, :2] / 2, 6: WEIGHTS, 7: np.tile(np.array([0, 1, 0, 0], "u1"), (4, 1))}
    data = DracoPy.encode(SQUARE, FACES.astype("u4"), generic_attributes=extra)
    position = DracoPy.decode(data).get_attribute_by_type(0)["unique_id"]
    packing = {
        "bufferView": sample.view(data),
        "attributes": dict(zip(sample.attributes, [position, 5, 6, 7], strict=True)),
    }
    sample.primitive["extensions"] = {"KHR_draco_mesh_compression": packing}
    for index in [*sample.attributes.values(), sample.primitive["indices"]]:
        del sample.json["accessors"][index]["bufferView"]
    check(sample.read(tmp_path))
    packing["bufferView"] = sample.view(data[:20])
    with pytest.raises(InputError, match="Draco"):
        sample.read(tmp_path)


def test_webp_becomes_png(tmp_path):
    sample = Sample()
    sample.require("EXT_texture_webp")
    sample.json["images"] = [{"bufferView": sample.view(image("WEBP")), "mimeType": "image/webp"}]
    sample.json["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
    check(asset := sample.read(tmp_path))
    assert (asset.document["textures"], asset.document["images"][0]["mimeType"]) == ([{"source": 0}], "image/png")


def test_a_texture_transform_scales_then_turns_then_shifts(tmp_path):
    sample = Sample()
    sample.reference["extensions"] = {
        "KHR_texture_transform": {"offset": [0, 1], "rotation": np.pi / 2, "scale": [2, 1]}
    }
    uv = sample.read(tmp_path).skinned_surfaces()[0].surface.uv
    np.testing.assert_allclose(uv, [[0, 1], [0, 0], [1, 0], [1, 1]], atol=1e-6)


@pytest.mark.parametrize(("mode", "indices"), [(5, [1, 2, 0, 3]), (6, [0, 1, 2, 3])])
def test_strips_and_fans_face_one_way(tmp_path, mode, indices):
    sample = Sample()
    sample.primitive |= {"mode": mode, "indices": sample.array(np.array(indices, "u2"))}
    check(asset := sample.read(tmp_path))
    np.testing.assert_allclose(asset.skinned_surfaces()[0].surface.normals, [[0, 0, 1]] * 4)


def test_a_rigid_mesh_follows_its_node_with_its_default_morph(tmp_path):
    sample = Sample()
    sample.json["nodes"][2] = {"mesh": 0, "weights": [0.5], "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1]}
    sample.primitive["targets"] = [{"POSITION": sample.array(SQUARE)}]
    asset = sample.read(tmp_path)
    np.testing.assert_allclose(
        asset.skinned_surfaces()[0].posed(asset.world_matrices()).vertices - [5, 0, 0], 3 * SQUARE
    )


def test_the_three_interpolations(tmp_path):
    sample, times = Sample(), np.array([0, 1, 1.5, 2.9, 3, 7])
    held = np.clip(times, 1, 3)
    sample.sampler["output"] = sample.array((TURNS.as_quat() * [[1], [-1]]).astype("f4"))  # still the short way
    linear = sample.read(tmp_path).sample(0, times)[:, 0, :3, :3]
    np.testing.assert_allclose(linear, Slerp([1, 3], TURNS)(held).as_matrix(), atol=1e-6)
    sample.sampler["interpolation"] = "STEP"
    np.testing.assert_allclose(sample.read(tmp_path).sample(0, times)[:, 0, 1, 0], times >= 3, atol=1e-6)
    keys = np.random.default_rng(0).normal(size=(6, 3)).astype("f4")
    sample.sampler |= {"interpolation": "CUBICSPLINE", "output": sample.array(keys)}
    sample.target["path"] = "translation"
    curve = CubicHermiteSpline([1, 3], keys[[1, 4]], keys[[2, 3]])
    np.testing.assert_allclose(sample.read(tmp_path).sample(0, times)[:, 0, :3, 3], curve(held), atol=1e-5)
    with pytest.raises(InputError, match="Did you mean 'bow'"):
        sample.read(tmp_path).sample("bowe", times)


def test_the_same_thumb_maps_alike_from_vrm_0_and_vrm_1(tmp_path):
    old, new = Sample(), Sample()
    bones = [{"bone": f"leftThumb{bone}", "node": k} for k, bone in enumerate(["Proximal", "Intermediate", "Distal"])]
    old.json["extensions"] = {"VRM": {"humanoid": {"humanBones": [*bones, {"bone": "jaw", "node": -1}]}}}
    bones = {f"leftThumb{bone}": {"node": k} for k, bone in enumerate(["Metacarpal", "Proximal", "Distal"])}
    new.json["extensions"] = {"VRMC_vrm": {"humanoid": {"humanBones": bones}}}
    for sample in (old, new):
        assert sample.read(tmp_path, "avatar.VRM").humanoid == {"l_thumb1": 0, "l_thumb2": 1, "l_thumb3": 2}


FAULTS = {
    "cycle": lambda s: s.json["nodes"][0].update(children=[1]),
    "two parents": lambda s: s.json["nodes"][2].update(children=[0]),
    r"nodes\[2\].mesh is -1": lambda s: s.json["nodes"][2].update(mesh=-1),
    "NaN where": lambda s: s.json["nodes"][0].update(scale=[np.nan, 1, 1]),
    "POSITION values that are not finite": lambda s: s.attributes.update(POSITION=s.array(SQUARE * np.nan)),
    "more than the limit": lambda s: s.json["accessors"].append(
        {"count": 10**12, "type": "VEC3", "componentType": 5126}
    ),
    "do not fit": lambda s: s.json["accessors"][0].update(count=5),
    "vertex that it does not have": lambda s: s.primitive.update(indices=s.array(np.array([0, 1, 4], "u2"))),
    "uses a joint": lambda s: s.json["skins"][0].update(joints=[1]),
    "run backward": lambda s: s.sampler.update(input=s.array(np.array([2, 1], "f4"))),
    "requires the extension ACME_packing": lambda s: s.require("ACME_packing"),
    "moves 'Rotation'": lambda s: s.target.update(path="Rotation"),
    "not glTF 2": lambda s: s.json["asset"].update(version="1.0"),
    r"gone\.bin: no such file": lambda s: s.json["buffers"][0].update(uri="gone.bin"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named(tmp_path, message):
    FAULTS[message](sample := Sample())
    with pytest.raises(InputError, match=rf"rig\.glb: .*{message}"):
        sample.read(tmp_path)


def test_only_relative_paths_are_followed(tmp_path, caplog):
    sample, there = Sample(), tmp_path / "rig.bin"
    there.write_bytes(sample.buffer)
    for address in (there.as_uri(), str(there), f"/{there}", str(there).replace("/", "%2F")):
        sample.json["buffers"][0]["uri"] = address
        with pytest.raises(InputError, match="only relative paths"):
            sample.read(tmp_path)
    sample = Sample()
    sample.json["images"] = [{"uri": there.as_uri()}]
    assert sample.read(tmp_path).skinned_surfaces()[0].surface.material.texture.min() == 255
    assert "left out the texture" in caplog.text


def test_a_file_cut_short_anywhere_is_refused(tmp_path):
    Sample().read(tmp_path)
    whole = (tmp_path / "rig.glb").read_bytes()
    for length in [*range(24), *range(24, len(whole), 97)]:
        (tmp_path / "rig.glb").write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"cut short|empty|not glTF"):
            read_asset(tmp_path / "rig.glb")


def places(item, path=()):
    for key, value in item.items() if isinstance(item, dict) else enumerate(item) if isinstance(item, list) else ():
        yield (*path, key)
        yield from places(value, (*path, key))


@pytest.mark.parametrize("value", [None, -1, 3, 1.5, "x", [], {}, "deleted"], ids=repr)
def test_any_one_wrong_value_is_refused_or_harmless(tmp_path, value):
    sound = Sample()
    for *path, last in places(sound.json):
        sample = copy.deepcopy(sound)
        holder = sample.json
        for key in path:
            holder = holder[key]
        holder[last] = value
        if value == "deleted":
            del holder[last]
        try:
            asset = sample.read(tmp_path)
        except InputError:
            continue
        for world in asset.world_matrices(
            asset.sample(0, [2]) if asset.animation_names else asset.local_matrices()[None]
        ):
            assert all(np.isfinite(item.posed(world).vertices).all() for item in asset.skinned_surfaces()), (path, last)


@pytest.mark.parametrize("name", RIGS)
def test_a_real_rig_stands_upright_in_metres(name):
    asset = read_asset(real(f"rigs/{name}"))
    world = asset.world_matrices()
    _, height, depth = np.ptp(np.vstack([item.posed(world).vertices for item in asset.skinned_surfaces()]), axis=0)
    assert 1.2 < height < 3 and depth < height / 2
    assert bool(asset.humanoid) == name.endswith((".vrm", ".x3d"))
