"""Driving a scene from a game: tasks, callbacks, edits, claims and the budget."""

import asyncio
import json
import runpy
import struct

import numpy as np
import pytest
from staging import REPOSITORY, TICK, add_can, at_table, pose_of, succeed

import vhuman as vh
from vhuman.rendering.frame_contents import surfaces_at


def listen(scene, *kinds):
    events = []
    for kind in kinds:
        scene.on(kind, events.append)
    return events


def test_a_held_thing_stays_held_through_an_interruption_and_a_cancellation(plan):
    scene, body = at_table()
    can, events = add_can(scene), listen(scene, "grasp", "release", "success", "halt")
    first = body.run("pick-up", object=can)
    first.on("contact", (contacts := []).append)
    first.on("grasp", lambda _: body.interrupt("Wait", duration=0.4))
    while not can.held_by:
        scene.step(TICK)
    scene.step(0.1)
    assert [str(task.status) for task in body.tasks] == ["running", "queued"] and body.tasks[1] is first
    assert succeed(scene, first) and can.position[1] > 1.06 and "Can" in {event.object for event in contacts}

    second, poses = body.run("Move", by=(0.2, 0.1, 0)).wait(0.4), []
    second.cancel()
    while scene._loop.is_busy:
        scene.step(TICK)
        poses.append(pose_of(body)[[k for k, name in enumerate(body.joints) if "eye" not in name]])
    assert np.abs(np.diff(poses, 2, axis=0)).max() < 0.02  # radians a tick, each tick
    assert can.held_by and all(arm.is_in for arm in body._actor.arms.values()) and second.reason == "cancelled"

    body.position, body.heading = (3, 0, 0), 90
    scene.step(0.2)
    assert can.held_by and can.position[0] > 3.1
    scene.remove(body)
    scene.step(1)
    assert can.position[1] < 0.1 and scene.characters == ()
    told = [(event.kind, event.object or event.task.plan) for event in events]
    assert told == [("grasp", "Can"), ("success", "Wait"), ("success", "pick-up"), ("halt", "Move"), ("release", "Can")]
    with pytest.raises(vh.InputError, match="has been removed"):
        body.run("Wait")


def test_an_interruption_that_fails_leaves_the_queue_alone():
    scene, body = at_table()
    first, second = body.run("Wait", duration=0.2).wait(0.1), body.run("Wait", duration=0)
    assert body.interrupt("Lift").wait().status is vh.Status.FAILED
    assert succeed(scene, second).started == first.ended


def test_tasks_can_be_awaited_and_a_cancelled_wait_cancels_its_task():
    scene, body = at_table()

    async def game():
        while True:
            scene.step(TICK)
            await asyncio.sleep(0)

    async def script():
        running = asyncio.create_task(game())
        short = await body.run("Wait", duration=0.1)
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(long := body.run("Wait", duration=3000), 0.02)
        running.cancel()
        return short.status, (await short).status, long.reason

    assert asyncio.run(script()) == ("succeeded", "succeeded", "cancelled")


def test_a_callback_that_raises_costs_no_other_its_call():
    scene, body = at_table()
    remove = scene.on("success", lambda _: scene.step(1))
    events = listen(scene, "success")
    with pytest.raises(vh.InputError, match="from its own callback"):
        body.run("Wait", duration=0).wait()
    remove()
    body.run("Wait", duration=0).wait()
    assert len(events) == 2
    with pytest.raises(vh.InputError, match="Did you mean 'failure'"):
        scene.on("failed", print)


def test_a_claim_keeps_a_rival_off_and_a_target_that_vanishes_is_a_failure():
    scene, ann = at_table()
    bob, can = scene.add_character("Bob", position=(0, 0, 1.2), heading=180), add_can(scene)
    tasks = [body.run("pick-up", object=can) for body in (ann, bob)]
    scene.step(0.3)
    assert [task.reason for task in tasks] == [None, "Body is already going for Can"]
    scene.remove("Can")
    assert tasks[0].wait().reason == "Can is gone" and not len(scene._simulation.claims)
    with pytest.raises(vh.InputError, match="has been removed"):
        can.position = 0, 1, 0


def test_a_support_that_is_moved_gets_the_thing_all_the_same():
    scene, body = at_table()
    tray = scene.add_object("Tray", box=(0.14, 0.01, 0.14), position=(0.02, 0, 0.42), on="Table", fixed=True)
    can = add_can(scene)
    succeed(scene, body.run("pick-up", object=can))
    task = body.run("put-down", onto=tray).wait(0.3)
    tray.position = tray.position - (0.38, 0, 0)
    succeed(scene, task)
    assert np.abs(can.position - tray.position).max() < 0.075


def test_taking_away_a_seat_a_support_or_a_mechanism():
    scene = vh.Scene()
    scene.add_object("Stool", box=(0.4, 0.45, 0.4), position=(0, 0.225, 0), fixed=True)
    scene.add_object("Belt", box=(1, 0.5, 0.3), position=(2, 0.25, 0), belt=(0.1, 0, 0))
    scene.add_object("Cupboard", urdf=REPOSITORY / "objects/cupboard.urdf", position=(-3, 0, 0))
    body, can = scene.add_character("Body", seat="Stool"), add_can(scene, x=2, z=0, on="Belt")
    for target in ("Stool", "Belt", next(part for part in scene.objects if part.opening is not None)):
        scene.remove(target)
    scene.step(1)
    assert scene.objects == (can,) and can.position[1] < 0.1 and body.joint("l_hip")[0][1] > 0.85


def test_a_bake_shows_things_only_while_they_are_there(tmp_path):
    scene, body = at_table()
    add_can(scene)
    body.run("Wait", duration=0.2).on("success", lambda _: (scene.remove("Can"), add_can(scene, x=0.3)))
    clip = scene.bake(10)
    for ending in ("glb", "x3d", "bvh"):
        clip.save(tmp_path / f"out.{ending}")
    data = (tmp_path / "out.glb").read_bytes()
    document = json.loads(data[20 : 20 + struct.unpack("<I", data[12:16])[0]])
    targets = [channel["target"] for channel in document["animations"][0]["channels"]]
    assert [document["nodes"][t["node"]]["name"] for t in targets if t["path"] == "scale"] == ["Can", "Can (2)"]
    drawn = [[len(s.faces) > 0 for s in surfaces_at(clip._recording, frame)[-2:]] for frame in (0, -1)]
    assert drawn == [[True, False], [False, True]]
    assert [entry["name"] for entry in clip.report()["objects"]] == ["Table", "Can (2)"]


def test_a_search_is_spread_over_ticks_and_can_be_overtaken(monkeypatch):
    monkeypatch.setattr("vhuman.scene.scene.warm_up", lambda _: None)
    scene, body = at_table()
    can, scene.budget = add_can(scene), 1e-4
    task = body.run("pick-up", object=can).wait(0)
    scene.step(3 * TICK)
    assert body.thinking
    task.halt()
    assert not body.thinking and not len(scene._simulation.claims)
    task = body.run("pick-up", object=can)
    scene.step(3 * TICK)
    can.position, scene.budget = np.add(can.position, (0.05, 0, 0)), 0.02
    assert succeed(scene, task) and can.held_by


def test_a_short_soak():
    soak = runpy.run_path(str(REPOSITORY / "benchmarks/soak.py"))["Soak"](seed=3, lulls=0, shifts=0)
    soak.run(200)
    assert not soak.faults
    assert soak.counts["events: success"] > 3 and soak.counts["events: halt"] > 3
