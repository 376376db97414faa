"""Reading objects' meshes, the advice on their size, and the cache."""

import os
import subprocess
import sys

import numpy as np
import pytest
from household import box, mesh_of, shape_of
from performances import real
from PIL import Image

from vhuman.formats.meshes import read_mesh
from vhuman.geometry.shape import Shape
from vhuman.scene.scene import Scene
from vhuman.support.errors import InputError
from vhuman.world.ports import find_ports

WEDGE = """mtllib wedge.mtl
v 0 0 0
v 0.1 0 0
v 0 0.2 0
v 0 0 0.3
vt 0 0
vt 1 0
vt 0 1
usemtl paint
f 1/1 3/2 2/3
f 1/1 2/2 4/3
f 1/1 4/2 3/3
f 2/1 3/2 4/3
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VHUMAN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def volume_in(path):
    return Shape(tuple(read_mesh(path))).volume


@pytest.mark.parametrize("suffix", ["obj", "stl", "ply", "off", "glb", "dae"])
def test_each_format_gives_the_same_solid(tmp_path, suffix):
    box((20, 30, 50), (500, 0, 0)).export(tmp_path / f"box.{suffix}")
    shape = Shape(tuple(read_mesh((tmp_path / f"box.{suffix}").rename(tmp_path / f"a box.{suffix.upper()}"))))
    assert shape.bounds == pytest.approx(np.array([(0.49, -0.015, -0.025), (0.51, 0.015, 0.025)]), abs=1e-6)
    assert shape.volume == pytest.approx(3e-5, rel=1e-4)


@pytest.mark.parametrize("name", ["mixamo.fbx", "vroid.glb"])
def test_an_fbx_and_a_compressed_glb_stand_upright_in_metres(name):
    heights = np.concatenate([surface.vertices[:, 1] for surface in read_mesh(real(f"rigs/{name}"))])
    assert 1.5 < np.ptp(heights) < 2


@pytest.mark.parametrize(
    "data",
    [
        WEDGE.replace("\n", "\r\n").encode("utf-16"),
        WEDGE.replace("\n", "\r").encode("utf-8-sig"),
        WEDGE.replace(" ", "\t").replace("\n", " # é\n  ").encode("cp1252"),
        WEDGE.replace(" ", "   ").encode(),
    ],
)
def test_an_obj_reads_the_same_however_it_was_saved(tmp_path, data):
    (tmp_path / "wedge.obj").write_bytes(data)
    assert volume_in(tmp_path / "wedge.obj") == pytest.approx(0.001)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WEDGE.replace("0.2", "0,2"), r"wedge\.obj:4: has a comma"),
        (WEDGE.replace("0.2", "nan"), "not numbers"),
        (WEDGE.replace("4/3", "9/3"), "cannot be read as a mesh"),
        (WEDGE.partition("vt")[0], "holds no triangles"),
    ],
)
def test_a_bad_obj_is_refused_with_the_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        read_mesh(write("wedge.obj", text))


def test_materials_are_missed_aloud_and_a_changed_texture_is_seen(write, tmp_path, caplog):
    path = write("wedge.obj", WEDGE)
    for _ in range(2):
        assert read_mesh(path)[0].material.texture is None
    assert caplog.text.count("material file 'wedge.mtl'") == 2
    write("wedge.mtl", "newmtl paint\nKd 1 1 1\nmap_Kd C:\\Users\\me\\Paint.PNG\n")
    assert read_mesh(path)[0].material.texture is None
    assert "Paint.PNG" in caplog.text
    for colour in ((255, 0, 0), (0, 0, 255)):
        Image.new("RGB", (4, 4), colour).save(tmp_path / "paint.png")
        assert tuple(read_mesh(path)[0].material.texture[0, 0]) == colour


def test_a_wrong_unit_is_named(tmp_path, caplog):
    mesh_of("mug").apply_scale(100).export(tmp_path / "mug.stl")
    with pytest.raises(InputError, match=r"no hand could take\. Try a scale of 0\.01 if it is in centimetres"):
        Scene().add_object("Mug", model=tmp_path / "mug.stl")
    with pytest.raises(InputError, match=r"Try a scale of 0\.01 if"):
        Scene().add_object("Mug", model=tmp_path / "mug.stl", scale=0.5)
    Scene().add_object("Mug", model=tmp_path / "mug.stl", scale=0.01)
    Scene().add_object("Tower", model=tmp_path / "mug.stl", fixed=True)
    assert not caplog.text
    box((1200, 750, 600)).apply_scale(100).export(tmp_path / "table.stl")
    Scene().add_object("Table", model=tmp_path / "table.stl", fixed=True)
    assert "120 m across, which is large. Try a scale of 0.01 if" in caplog.text


def worked_out(path):
    shape = Shape(tuple(read_mesh(path)))
    return shape.field.values.tobytes(), [(port.name, port.frame.tolist()) for port in find_ports(shape)]


@pytest.mark.parametrize("damage", ["cut short", "empty", "a changed byte", "other arrays", "another entry"])
def test_a_damaged_cache_is_rebuilt(tmp_path, cache, damage):
    mesh_of("key").export(tmp_path / "key.stl")
    expected, entries = worked_out(tmp_path / "key.stl"), sorted(cache.rglob("*.npz"))
    assert [entry.parent.name for entry in entries] == ["fields", "meshes", "ports", "solids"]
    sound = [entry.read_bytes() for entry in entries]
    for k, (entry, data) in enumerate(zip(entries, sound, strict=True)):
        middle = len(data) // 3
        changed = data[:middle] + bytes(255 - byte for byte in data[middle : middle + 99]) + data[middle + 99 :]
        if damage == "other arrays":
            np.savez(entry, **{name: np.zeros(3) if name[0] != "_" else v for name, v in dict(np.load(entry)).items()})
        else:
            spoiled = {"cut short": data[:middle], "empty": b"", "a changed byte": changed}
            entry.write_bytes(spoiled.get(damage, sound[k - 1]))
    assert worked_out(tmp_path / "key.stl") == expected
    assert [entry.stat().st_size for entry in entries] == [len(data) for data in sound]


def test_two_processes_share_a_cache_and_a_third_needs_no_trimesh(tmp_path, cache):
    find_ports(shape_of("coin"))  # compiles the kernels once
    mesh_of("hammer").export(tmp_path / "hammer.obj")
    script = f"""
import sys, pathlib
from vhuman.formats.meshes import read_mesh
from vhuman.geometry.shape import Shape
from vhuman.world.ports import find_ports
shape = Shape(tuple(read_mesh(pathlib.Path({str(tmp_path / "hammer.obj")!r}))))
print(shape.field.values.sum(), find_ports(shape)[0].half, "trimesh" in sys.modules)
"""

    def start():
        return subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True, env=os.environ)

    first, second = (process.communicate(timeout=300)[0].rsplit(maxsplit=1) for process in (start(), start()))
    assert first[0] == second[0]
    assert start().communicate(timeout=300)[0].rsplit(maxsplit=1) == [first[0], "False"]
    assert not list(cache.rglob("*.part"))
