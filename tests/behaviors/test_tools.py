"""Grips for use, the ways of getting to them, and work with tools."""

import numpy as np
import pytest
from staging import GAME, REPOSITORY, TICK, TOP, at_table, baked, needs_game, succeed

import vhuman as vh
from vhuman.geometry.transforms import X, Y, Z, inverse, transform_points
from vhuman.grasping.hold_test import Contacts
from vhuman.motion.tilt_sampling import covers_mouth

OBJECTS = REPOSITORY / "objects"
FACE, PEN_POINT, SPOON_TIP = (0.05, 0, 0.275), (0, 0, 0.145), (0, 0.009, 0.188)


def bench(tool, heading, x=-0.25, z=0.42):
    scene, body = at_table()
    return (
        scene,
        body,
        scene.add_object("Tool", annotation=OBJECTS / f"{tool}.xml", position=(x, 0, z), heading=heading, on="Table"),
    )


def add_block(scene, size=(0.08, 0.05, 0.08)):
    return scene.add_object("Block", box=size, position=(0.05, 0, 0.5), on="Table", fixed=True)


def trail(scene, task, thing, point):
    """Where a point of the thing is at each tick."""
    points = []
    while not task.done:
        scene.step(TICK)
        points.append(transform_points(thing._thing.transform, point))
    assert task.reason is None
    return np.array(points)


def in_its_space(thing, body, *joints):
    side = thing.held_by[1][0].lower()
    return transform_points(inverse(thing._thing.transform), [body.joint(f"{side}_{name}")[0] for name in joints])


def test_a_hammer_is_worked_into_the_fist_while_its_head_lies_and_is_laid_down_again():
    scene, body, hammer = bench("hammer", -90, x=0.3)
    task, start, arm = body.run("pick-up", object=hammer), hammer._thing.transform, body._actor.arms["l"]
    moved = []
    while not task.done:
        offset, posture = arm.grip and arm.grip.offset, arm.posture
        scene.step(TICK)
        if offset is not None and not np.allclose(offset, arm.grip.offset, atol=1e-4):
            lowest = transform_points(hammer._thing.transform, hammer._thing.shape.extremes)[:, 1].min()
            moved.append((np.abs(arm.posture - posture).max(), lowest - TOP))
    fingers, heights = np.transpose(moved)
    assert len(moved) > 20 and fingers.min() > 1e-4 and np.abs(heights).max() < 0.0025
    assert "palm" in task.grasp.touching
    index, little, wrist = in_its_space(hammer, body, "index1", "pinky1", "wrist")
    assert little[2] + 0.04 < index[2] < 0.2
    assert wrist[0] < -0.04  # so the face is away from it
    succeed(scene, body.run("put-down"))
    assert hammer._thing.transform == pytest.approx(start, abs=0.004)


def test_a_hammer_in_the_fist_withstands_nearly_every_pull_in_pybullet():
    """About one such grip in four slips in one or two of the six directions, so no single pose tells."""
    withstood = []
    for x in (0.26, 0.28, 0.3, 0.32, 0.34):
        scene, body, hammer = bench("hammer", -90, x=x)
        withstood.append(succeed(scene, body.run("pick-up", object=hammer)).grasp.verify())
    assert min(withstood) >= 4 and withstood.count(6) >= 3


@needs_game
def test_no_corner_passes_through_a_finger_between_two_steps_of_a_move_in_the_hand():
    scene, top = vh.Scene(), 0.92251
    body = scene.add_character("Body", model=GAME.parent / "rigs" / "sintel.glb", height=1.8135)
    scene.add_object("Table", box=(1.2, top, 0.7), position=(0, 0.46125, 0.6), fixed=True)
    model, place = GAME.parent / "objects" / "phillips_screwdriver.obj", (-0.25705, 0, 0.42983)
    tool = scene.add_object("Thing", model=model, up="z", mass=0.097, position=place, heading=-128, on="Table")
    task, depths = body.run("pick-up", object=tool), []
    while not task.done:
        scene.step(TICK)
        depths += [arm.contacts(tool._thing).depth for arm in body._actor.arms.values() if arm.grip]
    assert task.reason is None and max(depths) < 0.003


@needs_game
@pytest.mark.parametrize("heading", [60, 90, 120])
def test_a_gloved_palm_takes_an_axe_without_sinking_into_it(heading, caplog):
    scene = vh.Scene()
    body = scene.add_character("Body", model=GAME.parent / "rigs" / "sintel.glb", height=1.75)
    scene.add_object("Table", box=(1.4, TOP, 0.7), position=(0, TOP / 2, 0.6), fixed=True)
    facts = {"model": GAME / "axe.glb", "up": "z", "scale": 0.3, "mass": 0.9}
    axe = scene.add_object("Axe", **facts, position=(-0.15, 0, 0.42), heading=180 + heading, on="Table")
    assert succeed(scene, body.run("pick-up", object=axe)).grasp.category == "medium-wrap"
    assert "handiest" not in caplog.text


def test_a_stored_move_into_the_fist_ends_as_the_fitted_one(tmp_path, monkeypatch):
    def end():
        scene, body, hammer = bench("hammer", 90)
        succeed(scene, body.run("pick-up", object=hammer))
        return np.append(body._actor.pose, hammer._thing.transform)

    monkeypatch.setenv("VHUMAN_CACHE", str(tmp_path))
    fitted = end()
    monkeypatch.delattr("vhuman.grasping.in_hand._fitted_steps")
    assert np.array_equal(end(), fitted)


def test_a_mug_whose_handle_faces_away_is_turned_and_taken_by_it():
    scene, body = at_table()
    mug = scene.add_object("Mug", model=OBJECTS / "mug.glb", mass=0.3, position=(0, 0, 0.45), heading=-90, on="Table")
    body.run("pick-up", object=mug)
    baked(scene)
    middle, last = in_its_space(mug, body, "index2", "index3")
    assert middle[2] * (2 * last[2] - middle[2]) < 0 and 0.038 < last[0] < 0.066
    assert mug._thing.transform[1, 1] > 0.999


@pytest.mark.parametrize("heading", [0, 90, 180, 270])
def test_a_mug_with_ports_is_not_picked_up_over_its_mouth(heading):
    scene, body = at_table(1.9)
    scene.add_object("Stand", box=(0.5, 0.7, 0.4), position=(0, 0.35, -0.5), fixed=True)
    mug = scene.add_object("Mug", annotation=OBJECTS / "mug.xml", position=(0, 0, -0.45), heading=heading, on="Stand")
    succeed(scene, body.run("pick-up", object=mug))
    assert not covers_mouth(mug._thing.holder.grasp)


def test_a_plate_is_drawn_to_the_edge_and_taken_with_the_thumb_on_top():
    scene, body = at_table()
    plate = scene.add_object(
        "Plate", model=OBJECTS / "bowl.glb", scale=(1.6, 0.4, 1.6), mass=0.3, position=(-0.1, 0, 0.48), on="Table"
    )
    path = trail(scene, task := body.run("pick-up", object=plate), plate, (0, 0, 0))
    assert path[path[:, 1] < TOP + 0.001, 2].min() < 0.25 + 0.09
    pushes = {part.rstrip("123"): push[1] for part, _, push in task.grasp.contacts}
    assert pushes["thumb"] < -0.5 < 0.5 < pushes["middle"]


def test_a_knife_that_is_only_moved_is_not_taken_by_its_blade():
    scene, body, knife = bench("knife", 180, z=0.5)
    task = succeed(scene, body.run("pick-and-place", object=knife, onto="Table", position=(-0.1, 0, 0.5)))
    assert max(point[2] for _, point, _ in task.grasp.contacts) < 0.125


def test_a_named_type_is_honoured():
    scene, body, hammer = bench("hammer", 90)
    assert succeed(scene, body.run("pick-up", object=hammer, grasptype="palmar")).grasp.category == "palmar"


def test_a_hammer_strikes_with_its_face():
    scene, body, hammer = bench("hammer", 90)
    add_block(scene)
    gaps = np.linalg.norm(
        trail(scene, body.run("strike", object=hammer, at="Block", times=2), hammer, FACE) - (0.05, TOP + 0.05, 0.5),
        axis=1,
    )
    assert np.count_nonzero(np.diff((gaps < 0.006).astype(int)) == 1) == 2


def test_a_pen_follows_its_lines_and_is_lifted_between_them():
    scene, body, pen = bench("pen", -90)
    task = body.run("draw", object=pen, at="Table", position=(-0.1, 0, 0.45), path="0 0 0.04 0 / 0 0.03 0.04 0.03")
    path = trail(scene, task, pen, PEN_POINT) - (-0.1, TOP, 0.45)
    drawn = path[(path[:, 1] < 0.0015) & (np.linalg.norm(path, axis=1) < 0.07)]
    assert np.minimum(np.abs(drawn[:, 2]), np.abs(drawn[:, 2] - 0.03)).max() < 0.001
    assert [drawn[:, 0].min(), drawn[:, 0].max(), np.ptp(drawn[:, 2])] == pytest.approx([-0.04, 0, 0.03], abs=0.002)


def test_a_spoon_goes_round_in_the_bowl_and_then_level_to_the_lips():
    scene, body, spoon = bench("spoon", -90)
    bowl = scene.add_object("Bowl", annotation=OBJECTS / "bowl.xml", position=(0, 0, 0.43), on="Table")
    path = trail(scene, body.run("stir", object=spoon, into=bowl, times=2), spoon, SPOON_TIP) - bowl.position
    x, _, z = path[(path[:, 1] < 0.018) & (np.hypot(path[:, 0], path[:, 2]) < 0.06)].T
    assert np.ptp(np.unwrap(np.arctan2(x - x.mean(), z - z.mean()))) > 3.8 * np.pi
    task, highest = body.run("eat", dish=bowl), np.eye(4)
    while not task.done:
        scene.step(TICK)
        highest = max(highest, spoon._thing.transform, key=lambda at: at[1, 3])
    assert task.reason is None and highest[1, 3] > 1.45 and highest[1, 1] > 0.9


@pytest.mark.parametrize(
    ("plan", "tool", "own", "way"), [("cut", "knife", X, -Y), ("turn", "screwdriver", Z, -Y)], ids=["cut", "turn"]
)
def test_the_working_end_is_down_on_the_work(plan, tool, own, way):
    scene, body, thing = bench(tool, 90)
    add_block(scene)
    task, ways = body.run(plan, object=thing, at="Block"), []
    while not task.done:
        scene.step(TICK)
        points = transform_points(thing._thing.transform, thing._thing.shape.outline) - (0.05, TOP + 0.05, 0.5)
        if (np.abs(points) < (0.04, 0.002, 0.04)).all(1).any():
            ways.append(thing._thing.transform[:3, :3] @ own @ way)
    assert task.reason is None and len(ways) > 50 and min(ways) > 0.93


def test_a_sponge_wipes_from_side_to_side():
    scene, body = at_table()
    sponge = scene.add_object("Sponge", box=(0.1, 0.04, 0.06), mass=0.03, position=(-0.25, 0, 0.42), on="Table")
    path = trail(
        scene, body.run("wipe", object=sponge, at="Table", position=(0, 0, 0.5), width=0.24), sponge, (0, -0.02, 0)
    )
    wiped = path[(path[:, 1] < TOP + 0.001) & (path[:, 0] > -0.2), 0]
    assert [wiped.min(), wiped.max()] == pytest.approx([-0.12, 0.12], abs=0.01)


def test_a_bottle_does_not_pour_until_its_cap_is_off():
    scene, body, _ = bench("bowl", 0)
    bottle = scene.add_object("Bottle", annotation=OBJECTS / "bottle.xml", position=(0, 0, 0.42), on="Table")
    cap = scene.add_object("Cap", annotation=OBJECTS / "cap.xml", position=(0, 0, 0.42), on="Bottle")
    refused, start = body.run("pour", object=bottle, into="Tool"), bottle.position
    scene.step(0.1)
    assert "Cap is on Bottle" in refused.reason
    succeed(scene, body.run("unscrew", object=cap))
    assert cap.held_by == ("Body", "RightHand") and cap.position[1] > start[1] + 0.23
    assert bottle.held_by is None and bottle.position == pytest.approx(start, abs=0.001)


def test_what_has_no_handle_does_not_strike():
    scene, body, bowl = bench("bowl", 0)
    task = body.run("strike", object=bowl, at="Table")
    scene.step(0.1)
    assert "has no handle" in task.reason


def test_the_hold_test_counts_the_force_of_the_work():
    pen = bench("pen", 0)[2]._thing
    points = np.array([[x, y, z] for x in (-0.006, 0.006) for y in (-0.002, 0.002) for z in (0.07, 0.09)])
    pinch = Contacts(points, -np.sign(points * X), np.arange(8), 0.0)
    assert pinch.fault_at_work(pen, 70, np.array(PEN_POINT), 1.5 * Y) is None
    assert "40 N of the work" in str(pinch.fault_at_work(pen, 70, np.array(PEN_POINT), 40 * Y))


@pytest.mark.parametrize(("tool", "heading", "axis", "apart"), [("pot", 10, 0, 0.19), ("hammer", 90, 2, 0.1)])
def test_two_hands_take_a_pots_handles_or_a_haft(tool, heading, axis, apart):
    scene, body, thing = bench(tool, heading, x=0, z=0.45)
    task = body.run("pick-up", object=thing, **({"hand": "both"} if tool == "hammer" else {}))
    baked(scene)
    right, left = ([at[axis] for part, at, _ in task.grasp.contacts if part[0] == side] for side in "rl")
    assert np.median(left) - np.median(right) > apart


def test_a_tool_is_offered_handle_first():
    scene, body, hammer = bench("hammer", 90)
    scene.add_character("Guest", position=(1.5, 0, -0.3), heading=-90)
    task = succeed(scene, body.run("hand-over", object=hammer, to="Guest"))
    giving, taking = ([at[2] for _, at, _ in grasp.contacts] for grasp in task.grasps)
    assert max(taking) < 0.14 and np.median(giving) > 0.14


def test_a_ball_is_caught_and_one_that_never_comes_is_not():
    scene = vh.Scene.load(REPOSITORY / "scenes" / "catching.xml")
    baked(scene)
    assert scene["Ball"].held_by == ("Catcher", "RightHand")
    waiting = scene["Thrower"].run("catch", object="Stand", patience=0.5)
    scene.step(1)
    assert "was not thrown" in waiting.reason


@pytest.mark.parametrize("path", ["0 0 1", "0 0", "0 0 0 0", "0 0 30 40", "0 0 0.1 x"])
def test_a_wrong_path_is_refused_before_anything_moves(path):
    with pytest.raises(vh.InputError, match="path"):
        bench("pen", 0)[1].run("draw", object="Tool", at="Table", path=path)
