"""Kernels alone take a character through a movement, and its plan sleeps meanwhile. That changes no pose."""

import sys

import numpy as np
import pytest
from staging import TICK, add_can, at_table

import vhuman as vh
from vhuman.animation.target import Target
from vhuman.scene.loop import Loop
from vhuman.world.objects import RidingOn


def calls_in_a_quiet_tick(count, order):
    """The fewest calls of Python functions in any of six ticks: a walker looks ahead in every tenth."""
    scene, counts = vh.Scene(), []
    for k in range(count):
        scene.add_object(f"Table{k}", box=(1.2, 0.9, 0.6), position=(9 * k, 0.45, 0.55), fixed=True)
        scene.add_object(f"Can{k}", cylinder=(0.03, 0.12), position=(9 * k - 0.2, 0, 0.44), on=f"Table{k}")
        order(scene.add_character(f"{k}", position=(9 * k, 0, 0)), k)
    scene.step(0.3)
    before = scene["0"].transforms.copy()
    for _ in range(6):
        calls = []
        sys.setprofile(lambda _, event, __, calls=calls: calls.append(event))
        scene.step(TICK)
        sys.setprofile(None)
        counts.append(calls.count("call"))
    assert not np.allclose(scene["0"].transforms, before, atol=1e-3)
    return min(counts)


@pytest.mark.parametrize(
    "order",
    [
        lambda body, k: body.run("walk-to", position=(9 * k, 0, -3)),
        lambda body, k: body.run("pick-up", object=f"Can{k}"),
    ],
    ids=["walking", "reaching"],
)
def test_a_further_character_in_mid_movement_calls_no_python(order):
    assert calls_in_a_quiet_tick(5, order) == calls_in_a_quiet_tick(1, order)


def disturbed_errand():
    """The can is nudged as the hand comes, a crate is put in the way, and the next errand is cancelled."""
    scene, body = at_table()
    can, poses = add_can(scene), []
    scene.add_object("Side", box=(1, 0.85, 0.6), position=(0, 0.425, -3.5), fixed=True)
    task = body.run("pick-and-place", object=can, onto="Side")
    for tick in range(900):
        if 25 <= tick < 30:
            can.position = can.position + np.array([0.002, 0, 0])
        if tick == 190:
            scene.add_object("Crate", box=(0.5, 0.6, 0.3), position=(0, 0.3, -2), fixed=True)
        if tick == 800:
            second = body.run("walk-to", position=(2, 0, -1))
        if tick == 860:
            second.cancel()
        scene.step(TICK)
        poses.append(body._actor.frames)
    assert task.status == "succeeded"
    return np.array(poses)


def test_every_pose_is_as_if_each_plan_and_target_were_asked_at_every_tick(monkeypatch):
    asleep = disturbed_errand()
    monkeypatch.setattr(Loop, "_due", lambda loop, _: loop.awake)
    for kind in (Target, RidingOn):
        monkeypatch.setattr(kind, "is_still", lambda *_: False)
    assert np.abs(disturbed_errand() - asleep).max() < 1e-9
