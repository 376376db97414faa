"""Each behavior, its times, its failures, and what a halt leaves behind."""

import re

import numpy as np
import pytest
import trimesh
from staging import (
    CAN,
    TICK,
    TOP,
    Take,
    add_can,
    at_table,
    call,
    degrees,
    depth_in_box,
    do,
    finish,
    hand_spheres,
    overlap,
    pose_of,
    succeed,
    together,
)

import vhuman as vh
from vhuman.body.hanim import DIGITS

STANDING = TOP + CAN[1] / 2


def hollow(body, side):
    return body._actor.arms[side].hollow


@pytest.mark.parametrize(("point", "side"), [((-0.3, 1.2, 0.4), "r"), ((0.3, 1.5, 0.3), "l")])
def test_reach_takes_the_nearer_hand_to_a_point_and_rest_undoes_it(plan, point, side):
    scene, body = at_table()
    rest = pose_of(body)
    succeed(scene, body.run(plan(do("Reach", position=" ".join(map(str, point))))))
    assert hollow(body, side) == pytest.approx(point, abs=0.005)
    succeed(scene, body.run(plan(do("Rest"))))
    scene.step(1)
    assert np.degrees(np.abs(pose_of(body) - rest)).max() < 0.5


def test_posture_turns_the_joints_that_it_names(plan):
    scene, body = at_table()
    before = pose_of(body)
    succeed(scene, body.run(plan(do("Posture", angles="skullbase.twist=20, L_Index2.Flexion = 80"))))
    scene.step(1)
    assert (degrees(body, "skullbase")[0], degrees(body, "l_index2")[0]) == pytest.approx((20, 80))
    turned = {body._actor.skeleton.names[row] for row in np.flatnonzero((np.abs(pose_of(body) - before) > 1e-6).any(1))}
    assert turned == {"skullbase", "l_index2", "l_shoulder"}  # the idle arm makes room for the finger


def test_a_hand_opens_and_closes_on_nothing(plan):
    scene, body = at_table()
    relaxed = degrees(body, "l_middle2")[0]
    succeed(scene, body.run(plan(do("GraspOpen", hand="left"))))
    opened = degrees(body, "l_middle2")[0]
    task = succeed(scene, body.run(plan(do("GraspClose", hand="left"))))
    assert opened < relaxed < degrees(body, "l_middle2")[0]
    assert degrees(body, "r_middle2")[0] == pytest.approx(relaxed)
    assert task.grasp is None


@pytest.mark.parametrize(
    ("behavior", "given"),
    [
        ("Posture", {"angles": "r_index2.flexion=90"}),
        ("GraspOpen", {}),
        ("GraspClose", {}),
        ("Reach", {"position": "-0.3 1.2 0.3"}),
    ],
)
def test_a_behavior_moves_from_its_begin_to_its_end(plan, behavior, given):
    scene, body = at_table()
    task, still = body.run(plan(do(behavior, begin=0.5, end=2, **given))), pose_of(body)
    scene.step(0.5)
    assert np.allclose(pose_of(body), still)
    scene.step(0.75)
    midway = pose_of(body)
    succeed(scene, task)
    assert task.ended == pytest.approx(2, abs=2.5 * TICK)
    assert min(np.abs(midway - still).max(), np.abs(midway - pose_of(body)).max()) > 0.05


def test_lift_move_and_place_carry_and_release_drops(plan):
    scene, body = at_table()
    can = add_can(scene)
    succeed(scene, body.run(plan(call("grasp-object", object="Can"), do("Lift", height=0.25))))
    assert can.position[1] == pytest.approx(STANDING + 0.25, abs=0.002)
    succeed(scene, body.run(plan(do("Move", position="0 1.1 0.45"), do("Move", by="-0.1 0 0.05"))))
    assert can.position == pytest.approx([-0.1, 1.1, 0.5], abs=0.002)
    succeed(scene, body.run(plan(do("Place"))))
    assert can.position == pytest.approx([-0.2, STANDING, 0.44], abs=0.002)
    assert can.held_by == ("Body", "RightHand")
    succeed(scene, body.run(plan(do("Lift"), do("Rest"))))
    assert can.held_by == ("Body", "RightHand")
    succeed(scene, body.run(plan(do("Move", position="-0.15 1.15 0.55"), do("Release"))))
    scene.bake()
    assert can.held_by is None
    assert can.position[1] < STANDING + 0.002


def test_opening_the_fingers_is_enough_to_drop_a_thing(plan):
    scene, body = at_table()
    can = add_can(scene)
    body.run(plan(call("pick-up", object="Can"), do("GraspOpen")))
    assert [event["type"] for event in scene.bake().report()["events"] if "sensor" not in event] == ["grasp", "release"]
    assert can.position[1] < STANDING + 0.002


def test_a_thing_does_not_follow_a_hand_that_has_not_closed(plan):
    scene, body = at_table()
    can = add_can(scene)
    task = finish(scene, body.run(plan(do("Reach", object="Can"), do("Lift"))))
    assert task.reason == "the right hand holds nothing"
    succeed(scene, body.run(plan(do("Rest"))))
    assert can.position == pytest.approx([-0.2, STANDING, 0.44])


def test_place_finds_room_on_a_small_support():
    scene, body = at_table()
    can = add_can(scene)
    scene.add_object("Book", box=(0.12, 0.04, 0.12), position=(0.05, 0, 0.5), on="Table")
    succeed(scene, body.run("pick-and-place", object=can, onto=scene["Book"]))
    assert can.position == pytest.approx([0.05, STANDING + 0.04, 0.5], abs=0.002)


def test_sensors_report_the_can_while_the_fingers_close(picked_up):
    events = [event for event in picked_up.clip.report()["events"] if event["type"] == "collision"]
    assert {event["object"] for event in events} == {"Can"}
    assert {"thumb", "index"} <= {digit for digit in DIGITS for event in events if digit in event["sensor"]}
    assert all(abs(event["time"] - picked_up.marks["grasp"] * TICK) < 0.5 for event in events)


@pytest.mark.parametrize("grouped", [True, False])
def test_a_finger_group_stops_when_one_of_its_fingers_does(write, plan, grouped):
    fingers = ("index", "middle", "ring")
    start, end = ("".join(f'<joint name="{f}1" flexion="{angle}"/>' for f in fingers) for angle in (0, 60))
    group = "<finger-group>index middle</finger-group>" * grouped
    facts = "<category>flap</category><strength>9</strength><touches>index3</touches>"
    scene = vh.Scene(
        grasps=write("own/flap.xml", f"<grasp>{facts}{group}<start>{start}</start><end>{end}</end></grasp>").parent
    )
    body = scene.add_character("Body")
    raised = do("Posture", angles="r_elbow.flexion=90")
    succeed(scene, body.run(plan(raised, do("GraspOpen", grasp_type="flap"))))
    hand = body._actor.anatomy.hands["r"]
    halfway = pose_of(body)
    halfway[body.joints.index("r_index1"), 1] = np.radians(40)
    frames = body._actor.skeleton.frames(halfway, body._actor.base)
    spot = hand.sensors.positions(frames)[hand.sensors.names.index("sensor_r_index3")]
    scene.add_object("Peg", sphere=0.004, position=spot, fixed=True)
    succeed(scene, body.run(plan(do("GraspClose", grasp_type="flap"))))
    index, middle, ring = (degrees(body, f"r_{finger}1")[1] for finger in fingers)
    assert 15 < index < 40
    assert (middle, ring) == pytest.approx((index if grouped else 60, 60), abs=1.5)


def test_fingers_do_not_pierce_a_wall_of_one_millimetre(tmp_path):
    outline = [(0, 0), (0.035, 0), (0.035, 0.11), (0.034, 0.11), (0.034, 0.001), (0, 0.001)]
    trimesh.creation.revolve(np.array(outline), sections=64).export(tmp_path / "cup.stl")
    scene, body = at_table()
    scene.add_object("Cup", model=tmp_path / "cup.stl", up="z", mass=0.1, position=(-0.2, 0, 0.44), on="Table")
    body.run("pick-up", object="Cup", grasptype="cylindrical")
    take = Take.of(scene)
    cup = take.objects["Cup"][-1]
    x, y, z = ((take.skin(-1) - cup[:3, 3]) @ cup[:3, :3]).T
    assert 0.0335 < np.hypot(x, z)[(y > 0.002) & (y < 0.108)].min() < 0.036


def test_reach_catches_a_moving_object():
    scene, body = at_table()
    can = add_can(scene, x=-0.35)
    task = body.run("pick-up", object="Can")
    while not task.done:
        if not can.held_by:
            can.position = can.position + np.array([0.2 * TICK, 0, 0])
        scene.step(TICK)
    assert task.status is vh.Status.SUCCEEDED, task.reason
    assert can.position[1] > STANDING + 0.1


def test_reach_starts_again_without_a_pop_if_the_object_jumps():
    scene, body = at_table()
    can = add_can(scene)
    task, wrists = body.run("pick-up", object="Can"), []
    while not task.done:
        if len(wrists) == 40:
            can.position = can.position + np.array([0.15, 0, 0.1])
        scene.step(TICK)
        wrists.append(body.joint("r_wrist")[0])
    assert can.held_by == ("Body", "RightHand"), task.reason
    assert np.linalg.norm(np.diff(wrists, 2, axis=0), axis=1).max() / TICK**2 < 40


def test_reach_waits_for_a_falling_object_to_land():
    scene, body = at_table()
    box = scene.add_object("Box", box=(0.05, 0.08, 0.05), position=(-0.2, TOP + 0.25, 0.44))
    body.run("grasp-object", object=box)
    Take.of(scene)
    assert box.held_by


def test_a_hand_is_free_again_after_its_object_jumped_out_of_reach():
    scene, body = at_table()
    can = add_can(scene)
    task, home = body.run("pick-up", object="Can"), can.position
    scene.step(0.5)
    scene.add_object("Ledge", box=(1, 0.1, 1), position=(0, 2.95, 1), fixed=True)
    can.position = (0, 3 + CAN[1] / 2, 1)
    assert "out of reach" in finish(scene, task).reason and task.code == "out-of-reach"
    can.position = home
    scene.step(0.5)
    assert succeed(scene, body.run("grasp-object", object="Can")).grasp.hand == "RightHand"


def test_a_hand_stops_at_a_thing_that_is_put_in_its_way(plan):
    scene, body = at_table()
    task = body.run(plan(do("Reach", position="-0.2 1.3 0.55")))
    scene.step(0.2)
    scene.add_object("Pane", box=(1, 0.8, 0.05), position=(0, 1.3, 0.525), fixed=True)
    assert finish(scene, task).reason == "cannot reach the point: Pane is in the way"
    assert body._actor.violations == 0


def test_a_reach_goes_around_a_thing_in_its_way():
    scene, body = at_table()
    add_can(scene, z=0.55)
    size, centre = (0.5, 0.12, 0.03), (-0.2, TOP + 0.06, 0.28)
    scene.add_object("Fence", box=size, position=centre, fixed=True)
    body.run("pick-up", object="Can")
    take = Take.of(scene)
    assert max(depth_in_box(take.skin(frame), centre, size) for frame in range(0, len(take.poses), 4)) < 0.002


@pytest.mark.parametrize("moment", ["queued", "reaching", "closing", "carrying", "releasing", "withdrawing"])
def test_after_a_halt_the_body_comes_to_rest_and_can_go_on(plan, placed, moment):
    grasp, release = placed.marks["grasp"], placed.marks["release"]
    ticks = {"queued": 0, "reaching": 40, "closing": grasp - 6, "carrying": grasp + 25, "releasing": release + 1}
    scene, body = at_table(idle="still")
    can = add_can(scene)
    task = body.run("pick-and-place", object="Can", onto="Table", position=(0.05, 0, 0.5))
    rest = pose_of(body)
    scene.step(ticks.get(moment, release + 40) * TICK)
    task.halt()
    wrists = []
    for _ in range(40):
        scene.step(TICK)
        wrists.append(body.joint("r_wrist")[0])
    assert task.status is vh.Status.HALTED
    assert np.linalg.norm(np.diff(wrists, 2, axis=0), axis=1).max() / TICK**2 < 15
    assert np.allclose(wrists[-1], wrists[-15], atol=1e-4)
    assert (can.held_by is not None) == (moment == "carrying")
    succeed(scene, body.run(plan((do("Place") + do("Release")) * bool(can.held_by), do("Rest"))))
    scene.step(1)
    assert np.degrees(np.abs(pose_of(body) - rest)).max() < 0.5
    assert can.position[1] == pytest.approx(STANDING, abs=0.001)


def test_a_plan_can_be_halted_at_any_tick(plan):
    scene = vh.Scene()
    body = scene.add_character("Body")
    steps = (
        together(do("Reach", position="-0.2 1.1 0.3", end=0.3), do("GraspOpen", begin=0.05, end=0.2)),
        *(do(name, end=0.05) for name in ("GraspClose", "Wait", "Release", "Rest")),
    )
    file, tick, task = plan(*steps), 0, None
    while task is None or task.status is vh.Status.HALTED:
        task, tick = body.run(file), tick + (1 if tick < 4 else 4)
        scene.step(tick * TICK)
        task.halt()
        scene.step(0.3)
        succeed(scene, body.run(plan(do("Rest", end=0.2))))
        assert tick < 200
    assert task.status is vh.Status.SUCCEEDED, task.reason
    assert tick > 25


@pytest.mark.parametrize(
    ("facts", "given", "reason"),
    [
        (
            {"cylinder": CAN, "position": (0.69, 0, 0.94)},
            {"hand": "right", "walk": False},
            r"X is out of reach, by about \d+ cm",
        ),
        (
            {"sphere": 0.16, "mass": 0.5},
            {"hand": "right", "grasptype": "spherical"},
            r"cannot grasp X: it is 3\d cm across",
        ),
        ({"cylinder": CAN, "mass": 60}, {"hand": "right", "grasptype": "cylindrical"}, "too heavy: 60 kg"),
        ({"cylinder": CAN, "fixed": True}, {}, "X is fixed in place"),
    ],
    ids=["far", "large", "heavy", "fixed"],
)
def test_an_impossible_pick_up_fails_with_the_reason_before_the_hand_moves(facts, given, reason):
    scene, body = at_table(idle="still")
    thing = scene.add_object("X", **{"position": (0, 0, 0.5), "on": "Table", **facts})
    before, wrist = thing.position, body.joint("r_wrist")[0]
    task = finish(scene, body.run("pick-up", object="X", **given))
    assert task.status is vh.Status.FAILED
    assert re.search(reason, task.reason) and task.code not in (None, "other")
    assert np.array_equal(thing.position, before)
    assert np.allclose(body.joint("r_wrist")[0], wrist)


def test_place_refuses_a_spot_that_is_taken_or_off_the_table_and_keeps_hold(plan):
    scene, body = at_table()
    can, _ = add_can(scene), add_can(scene, "Other", x=0.05)
    succeed(scene, body.run("pick-up", object="Can"))
    for step, reason in (
        (do("Place", onto="Table", position="0.05 0 0.44"), "Other is in the way"),
        (do("Place", onto="Table", position="0 0 3"), "would not stay on Table"),
        (do("Move", by="0 2 0"), "out of reach"),
        (do("Reach", object="Can"), "Can is already in the right hand of Body"),
        (do("Reach", object="Other", hand="right"), "the right hand holds Can"),
    ):
        assert reason in finish(scene, body.run(plan(step))).reason
        assert can.held_by == ("Body", "RightHand")
    task = body.run(plan(do("Lift")))
    scene.step(0.2)
    can.position = (0.4, STANDING, 0.8)
    assert finish(scene, task).reason == "Can is no longer in the right hand"


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        (do("Reach", position="0 1 3", walk=False), "the point is out of reach"),
        (do("Reach", position="0 0.85 0.45"), "Table is in the way"),
        (do("Posture", angles="r_shoulder.flexion=80"), "the right hand would hit Table"),
        (do("Posture", angles="r_shoulder.abduction=-40"), "the right hand would hit the body"),
        (
            do("Reach", position="0 1.15 0.35", hand="left") + do("Reach", position="0 1.15 0.35", hand="right"),
            "the left hand is in the way",
        ),
        (
            together(*(do("Reach", position="0 1.15 0.35", hand=side) for side in ("left", "right"))),
            "hand is in the way",
        ),
        (
            together(*(do("Reach", position=f"-0.2 {y} 0.35", hand="right") for y in (1.1, 1.4))),
            "another behavior took the right hand from Reach",
        ),
    ],
    ids=[
        "far point",
        "point in the table",
        "into the table",
        "into the body",
        "hand in the way",
        "hands meet",
        "one hand, two goals",
    ],
)
def test_a_movement_that_cannot_be_made_is_no_success(plan, steps, reason):
    scene, body = at_table()
    task = finish(scene, body.run(plan(steps)))
    assert task.status is vh.Status.FAILED
    assert reason in task.reason


def test_a_hand_does_not_pass_into_another_character(plan):
    scene = vh.Scene()
    body = scene.add_character("A")
    scene.add_character("B", position=(0, 0, 0.55), heading=180)
    assert finish(scene, body.run(plan(do("Reach", position="0 1.25 0.55")))).reason.endswith("B is in the way")


def test_two_hands_that_go_for_one_point_take_turns(plan):
    scene, body = at_table()
    rival = scene.add_character("Rival", position=(0, 0, 1.2), heading=180)
    tasks = [character.run(plan(do("Reach", position="0 1.15 0.6"))) for character in (body, rival)]
    for _ in range(400):
        scene.step(TICK)
        ours, theirs = (hand_spheres(character._actor.arms["r"]) for character in (body, rival))
        assert overlap(ours, theirs) < 0
    assert [task.status for task in tasks] == ["succeeded"] * 2 and tasks[1].ended > tasks[0].ended + 1


def test_parallel_pick_ups_each_keep_to_their_own_hand(plan):
    scene, body = at_table()
    cans = add_can(scene), add_can(scene, "Other", x=0.2)
    succeed(scene, body.run(plan(together(call("pick-up", object="Can"), call("pick-up", object="Other")))))
    assert [can.held_by[1] for can in cans] == ["RightHand", "LeftHand"]
    assert min(can.position[1] for can in cans) > STANDING + 0.1
