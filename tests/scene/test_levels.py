"""A level's named nodes are objects."""

import numpy as np
import pytest
import trimesh
from staging import baked

import vhuman as vh

TABLE = (1.0, 0.8, 0.6)


def level(path, floor=0.0, width=6.0):
    """A floor whose top is at that height, a table with a can, a stool of two pieces, and two posts of one name."""
    scene = trimesh.Scene()

    def add(name, mesh, at, parent=None):
        place = trimesh.transformations.translation_matrix(at)
        scene.add_geometry(mesh, node_name=name, geom_name=name, transform=place, parent_node_name=parent)

    add("Floor", trimesh.creation.box((width, 0.2, width)), (0, floor - 0.1, 0))
    scene.graph.update("Furniture", matrix=trimesh.transformations.translation_matrix((0, floor, 0)))
    add("Table", trimesh.creation.box(TABLE), (0, 0.4, 1), "Furniture")
    add("Can", trimesh.creation.box((0.05, 0.12, 0.05)), (-0.2, 0.86, 0.85), "Furniture")
    scene.graph.update("Stool", "Furniture", matrix=trimesh.transformations.translation_matrix((1, 0, -0.8)))
    add("Stool_seat", trimesh.creation.box((0.4, 0.05, 0.4)), (0, 0.425, 0), "Stool")
    add("Stool_leg", trimesh.creation.box((0.1, 0.4, 0.1)), (0, 0.2, 0), "Stool")
    scene.export(path)
    return path


def names(scene):
    return {thing.name for thing in scene.objects}


@pytest.mark.parametrize("floor", [0.0, -0.005, 0.08])
def test_its_floor_is_walked_on_and_its_nodes_are_used(tmp_path, floor):
    scene = vh.Scene()
    scene.add_object("Level", model=level(tmp_path / "level.glb", floor), fixed=True, loose="C?n")
    body = scene.add_character("Body", position=(0, max(floor, 0), -0.8))
    assert names(scene) == {"Level/Floor", "Level/Table", "Level/Can", "Level/Stool"}
    body.run("pick-up", object="Level/Can")
    body.run("sit-down", seat="Level/Stool")
    baked(scene)
    assert scene["Level/Can"].held_by and body.position[1] == pytest.approx(max(floor, 0), abs=0.002)


def test_the_whole_still_bears_things_moves_and_goes(tmp_path):
    scene = vh.Scene()
    whole = scene.add_object("Level", model=level(tmp_path / "level.glb"), fixed=True)
    ball = scene.add_object("Ball", sphere=0.03, position=(0.3, 0, 1), on="Level")
    assert ball.position[1] == pytest.approx(TABLE[1] + 0.03, abs=1e-3)
    whole.position = (5, 0, 0)
    assert scene["Level/Table"].position == pytest.approx((5, 0.4, 1))
    scene.remove("Level/Table")
    assert "Level/Stool" in scene
    scene.remove(whole)
    assert names(scene) == {"Ball"} and "Level/Furniture" not in scene


def test_furniture_stays_one_object_unless_the_scene_names_a_part(tmp_path, write):
    level(tmp_path / "desk.glb", width=2.5)
    desk = '<object name="Desk" model="desk.glb" fixed="true"/>'
    assert names(vh.Scene.load(write("a.xml", f"<scene>{desk}</scene>"))) == {"Desk"}
    ball = '<object name="Ball" sphere="0.03" position="0.3 0 1" on="Desk/Table"/>'
    assert "Desk/Stool" in names(vh.Scene.load(write("b.xml", f"<scene>{desk}{ball}</scene>")))


def test_check_lists_the_names_and_a_wrong_one_gets_a_suggestion(tmp_path, write, command):
    level(tmp_path / "level.glb")
    start = '<scene><character name="B"/><object name="Level" model="level.glb" fixed="true" loose="{}"/>{}</scene>'
    ran = command("check", write("a.xml", start.format("Can", "")))
    assert "Level/Can (loose)" in ran.out and "Level/Table\n" in ran.out
    assert "Did you mean 'Can'?" in command("check", write("b.xml", start.format("Cann", ""))).err
    run = '<run plan="pick-up"><param name="object">Can</param></run>'
    assert "Did you mean 'Level/Can'?" in command("check", write("c.xml", start.format("Can", run))).err


def test_one_node_is_a_model_and_a_sunk_floor_is_told_of(tmp_path, caplog):
    scene, path = vh.Scene(), level(tmp_path / "level.glb", -0.5)
    can = scene.add_object("Can", model=f"{path}#Can")
    assert np.array(can._thing.shape.bounds) == pytest.approx(np.outer([-1, 1], (0.025, 0.06, 0.025)), abs=1e-6)
    scene.add_object("Level", model=path, fixed=True)
    assert "the floor of Level is at y = -0.5" in caplog.text
