"""Stout bodies, the props in their hands, and their own walks."""

import numpy as np
import pytest
from staging import CAN, GAME, Take, baked, needs_game

import vhuman as vh
from vhuman.formats.reading import read_asset
from vhuman.rigs.clips import load_clip
from vhuman.world.affordances import affordance_of

BARBARIAN = GAME / "barbarian.glb"


@needs_game
def test_a_stout_body_lifts_a_bottle_from_its_own_table_with_no_weapon_in_the_way(command, tmp_path):
    bottle = vh.__path__[0] + "/../objects/bottle.xml"
    ran = command("grasp", bottle, "--character", BARBARIAN, "-o", "a.glb")
    assert ran.code == 0 and "starts partly inside" not in ran.err, ran.err
    nodes = {node["name"]: node for node in read_asset(tmp_path / "a.glb").nodes}
    assert "mesh" in nodes["Barbarian_Cape"] and "mesh" not in nodes["1H_Axe"] and "kneeIK.l" in nodes


@needs_game
@pytest.mark.parametrize("scale", [0.4, 0.55, 0.7])
def test_an_outsized_sword_still_has_a_handle(scale):
    use = affordance_of(vh.Scene().add_object("Sword", model=GAME / "sword.glb", scale=scale)._thing)
    assert use.grip == "fist" and -0.2 < use.butt[1] / scale < 0 < use.neck[1] / scale < 0.15


@needs_game
def test_its_own_walk_and_idle_show_on_planted_feet():
    scene = vh.Scene()
    clips = {"idle": f"{GAME}/clips.glb#Idle_Loop", "walk": f"{GAME}/clips.glb#Walk_Loop"}
    body = scene.add_character("Body", **clips)
    body.run("walk-to", position=(0, 0, 5))
    take = Take.of(scene)
    elbow, middle = take.skeleton.index["r_elbow"], slice(len(take.poses) // 3, 2 * len(take.poses) // 3)
    theirs = load_clip(GAME / "clips.glb", take.skeleton, "Walk_Loop")[0]
    for extreme in (np.min, np.max):
        assert extreme(take.poses[middle, elbow, 0]) == pytest.approx(extreme(theirs[:, elbow, 0]), abs=0.12)
    fist = load_clip(GAME / "clips.glb", take.skeleton, "Idle_Loop")[0][:, take.skeleton.index["r_middle2"]].mean(0)
    assert take.poses[0, take.skeleton.index["r_middle2"]] == pytest.approx(fist, abs=0.15)
    with pytest.raises(vh.InputError, match="no whole stride"):
        scene.add_character("Other", position=(3, 0, 0), walk=clips["idle"])


def test_a_child_hops_onto_a_stool_with_a_can_and_off_again():
    scene, heights = vh.Scene(), []
    scene.add_object("Stool", cylinder=(0.17, 0.52), position=(0, 0.26, 0), fixed=True)
    body = scene.add_character("Body", height=1.2, position=(0.5, 0, 1))
    scene.add_object("Can", cylinder=np.multiply(CAN, 0.7), held_by=body)
    body.run("sit-down", seat="Stool").on("success", lambda _: heights.append(body.joint("l_ankle")[0][1]))
    body.run("walk-to", position=(1, 0, 1))
    baked(scene)
    assert heights[0] > 0.2 and body.position[1] == 0 and scene["Can"].held_by
