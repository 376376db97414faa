"""A character that the host owns."""

import numpy as np
import pytest
from pyquaternion import Quaternion
from staging import CAN, TICK

import vhuman as vh


def test_it_has_the_pose_that_it_is_given_and_nothing_stops_it():
    scene = vh.Scene()
    model, player = scene.add_character("Model", position=(3, 0, 0), idle="still"), scene.add_character("Player")
    scene.add_object("Wall", box=(2, 2, 0.1), position=(0, 1, 1), fixed=True)
    model.run("Gesture", symbol="bow")
    for tick in range(60):
        scene.step(TICK)
        joints, shift = {name: model.joint(name) for name in model.joints}, np.array([-3, 0, tick / 30])
        turns = {name: turn for name, (_, turn) in joints.items()}
        player.set_pose(model.position + shift, 0, turns, hips=joints["HumanoidRoot"][0] + shift)
    scene.step(TICK)
    assert joints["skullbase"][0][2] > 0.1
    for name in ("skullbase", "r_wrist", "l_ankle", "r_index3"):
        assert player.joint(name)[0] == pytest.approx(joints[name][0] + shift, abs=0.002)
    with pytest.raises(vh.InputError, match="Did you mean 'r_wrist'"):
        player.set_pose((0, 0, 0), 0, {"r_wirst": Quaternion()})


def test_an_npc_keeps_out_of_its_way():
    scene, apart = vh.Scene(), []
    player, npc = scene.add_character("Player"), scene.add_character("Npc", position=(0, 0, 5), heading=180)
    for tick in range(900):
        player.set_pose((0, 0, min(tick / 60, 6)), 0)
        task = npc.run("walk-to", position=(0, 0, -1)) if tick == 20 else None
        scene.step(TICK)
        apart.append(np.linalg.norm(npc.position - player.position))
    assert not task and not npc.tasks and npc.position[2] == pytest.approx(-1, abs=0.02) and min(apart) > 0.5


def test_an_npc_hands_it_a_thing_and_takes_that_back():
    scene = vh.Scene()
    player, npc = scene.add_character("Player"), scene.add_character("Npc", position=(0.5, 0, 2), heading=180)
    can = scene.add_object("Can", cylinder=CAN, held_by=npc)
    for holder, plan, given in (("Player", "hand-over", {"to": player}), ("Npc", "take-from", {"from": player})):
        task = npc.run(plan, **given)
        while not task.done:
            player.set_pose((0, 0, 0), 0)
            scene.step(TICK)
        assert task.reason is None and can.held_by[0] == holder
    assert not player.position.any()
