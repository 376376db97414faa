"""Pouring, drinking, pointing, pressing, placing with an orientation, dropping, throwing and using."""

import numpy as np
import pytest
from staging import REPOSITORY, TICK, TOP, Take, add_can, at_table, finish, succeed

import vhuman as vh
from vhuman.geometry.solids import distances, pack
from vhuman.geometry.transforms import inverse, transform_points, unit
from vhuman.world.triggers import trigger_of

OBJECTS = REPOSITORY / "objects"
DRILL = REPOSITORY.parent / "shared" / "data" / "objects" / "power_drill.obj"
BOTTLE_TOP, MUG_MOUTH = (0, 0.218, 0), (0, 0.098, 0)


def add(scene, name, x, z=0.45):
    return scene.add_object(name, annotation=OBJECTS / f"{name.lower()}.xml", position=(x, 0, z), on="Table")


def add_block(scene, name, x, size=0.05, **facts):
    return scene.add_object(name, box=(size, size, size), position=(x, 0, 0.45), on="Table", **facts)


def test_the_lip_is_over_the_mouth_while_it_pours_and_at_the_lips_while_it_drinks():
    scene, body = at_table()
    add(scene, "Bottle", -0.25), add(scene, "Mug", 0)
    body.run("pour", object="Bottle", into="Mug", duration=0.2)
    body.run("drink", duration=0.2)
    take = Take.of(scene)
    bottle, mug = take.objects["Bottle"], take.objects["Mug"]
    top, tipped = transform_points(bottle, BOTTLE_TOP), bottle[:, 1, 1] < 0
    pouring, drinking = tipped & (top[:, 1] < 1.3), tipped & (top[:, 1] > 1.3)
    over = top[pouring] - transform_points(mug[0], MUG_MOUTH)
    assert np.hypot(*over.T[::2]).max() < 0.03
    assert 0.01 < over[:, 1].min() < over[:, 1].max() < 0.09
    assert np.array_equal(mug[0], mug[-1])
    frame = np.flatnonzero(drinking)[drinking.sum() // 2]
    assert np.linalg.norm(take.skin(frame) - top[frame], axis=1).min() < 0.01
    assert -0.09 < (top - take.path("l_eyeball_joint"))[frame] @ take.joint("skullbase")[frame, :3, 1] < -0.04
    assert bottle[-1, 1, 1] > 0.97


def test_a_pour_follows_a_vessel_that_is_moved_and_keeps_its_bottle_when_halted():
    scene, body = at_table()
    bottle, mug = add(scene, "Bottle", -0.25)._thing, add(scene, "Mug", 0)
    task = body.run("pour", object="Bottle", into="Mug")

    def step_until(lowest, highest):
        while not lowest < bottle.transform[1, 1] < highest:
            assert not task.done, task
            scene.step(TICK)

    step_until(-1, 0.3)
    mug.position = mug.position + np.array([0.06, 0, 0])
    step_until(0.9, 1)
    step_until(-1, 0)
    assert transform_points(bottle.transform, BOTTLE_TOP)[0] == pytest.approx(0.06, abs=0.03)
    task.halt()
    scene.step(0.6)
    assert bottle.holder is not None


def test_a_bottle_keeps_out_of_the_guest_who_holds_the_mug():
    scene = vh.Scene()
    guest, host = (
        scene.add_character("Guest", height=1.66, position=(-0.75, 0, 0.1), heading=80),
        scene.add_character("Host"),
    )
    scene.add_object("Table", box=(1.5, TOP, 0.4), position=(0.05, TOP / 2, 0.6), fixed=True)
    bottle = add(scene, "Bottle", -0.05)._thing
    add(scene, "Mug", -0.5, 0.55)
    succeed(scene, guest.run("pick-up", object="Mug"))
    host.run("pour", object="Bottle", into="Mug", duration=0.1)
    take = Take.of(scene)
    frames, solid = take.objects["Bottle"], pack([(bottle.shape, np.eye(4))])
    assert frames[:, 1, 1].min() < 0
    for k in range(len(frames) // 3, len(frames), 8):
        assert distances(solid, transform_points(inverse(frames[k]), take.skin(k))).min() > 0


def test_the_eyes_and_the_finger_aim_at_the_target():
    scene, body = at_table()
    target = np.array([1.5, 2.0, 2.0])
    body.run("point-at", position=target, duration=0.2)
    body.run("look-at", position=(-1, 1.2, 2))
    take = Take.of(scene)
    frame = take.path("l_wrist")[:, 1].argmax()
    knuckle, tip = take.path("l_index1")[frame], take.path("l_index3")[frame]
    assert unit(tip - knuckle) @ unit(target - tip) > np.cos(np.radians(5))
    eye = take.joint("l_eyeball_joint")[-1]
    assert eye[:3, 2] @ unit((-1, 1.2, 2) - eye[:3, 3]) > np.cos(np.radians(2))


def test_a_button_travels_under_the_fingertip_and_springs_back():
    scene, body = at_table()
    scene.add_object("Button", urdf=OBJECTS / "button.urdf", position=(-0.15, TOP, 0.5))
    body.run("press", object="Button")
    take = Take.of(scene)
    heights = take.objects["Button/cap"][:, 1, 3]
    assert (np.ptp(heights), heights[-1]) == pytest.approx((0.008, heights[0]), abs=2e-4)
    for frame in np.flatnonzero(heights < heights[0] - 1e-4)[::6]:
        x, y, z = (take.skin(frame) - (-0.15, TOP + 0.033 + heights[frame] - heights[0], 0.5)).T
        assert abs(y[np.hypot(x, z) < 0.017].min()) < 0.002


def test_blocks_are_stacked_squarely_and_a_can_is_laid_down():
    scene, body = at_table()
    lower, upper, can = add_block(scene, "A", 0, heading=20), add_block(scene, "B", -0.15), add_can(scene, x=-0.35)
    succeed(scene, body.run("stack", object="B", onto="A"))
    assert upper.position - lower.position == pytest.approx((0, 0.05, 0), abs=5e-4)
    assert np.abs(inverse(lower._thing.transform) @ upper._thing.transform)[0, :3].max() > 0.9999
    succeed(scene, body.run("pick-and-place", object="Can", orientation="on-side"))
    assert (can._thing.transform[1, 1], can.position[1]) == pytest.approx((0, TOP + 0.032), abs=0.002)


def test_a_die_lands_in_a_loose_mug_and_is_carried_in_it():
    scene, body = at_table()
    die, mug = add_block(scene, "Die", -0.18, 0.02), add(scene, "Mug", 0)
    for plan, given in (("drop", {"object": "Die", "into": "Mug"}), ("pick-up", {"object": "Mug"})):
        succeed(scene, body.run(plan, **given))
        x, y, z = transform_points(inverse(mug._thing.transform), die.position)
        assert np.hypot(x, z) < 0.03
        assert y == pytest.approx(0.016, abs=0.004)


def test_a_die_that_rolls_in_a_mug_twice_stays_in_it():
    """It rests between the two, while the mug moves on."""
    scene, body = at_table()
    mug = add(scene, "Mug", -0.15)
    die = scene.add_object("Die", box=(0.02, 0.02, 0.02), position=np.add(mug.position, (0, 0.03, 0)))
    succeed(scene, body.run("drink", object="Mug"))
    x, y, z = transform_points(inverse(mug._thing.transform), die.position)
    assert np.hypot(x, z) < 0.035 and 0 < y < 0.04


def test_a_falling_mug_keeps_its_hollow():
    scene = vh.Scene()
    mug = scene.add_object("Mug", annotation=OBJECTS / "mug.xml", position=(0, 0.02, 0))
    die = scene.add_object("Die", box=(0.02, 0.02, 0.02), position=(0, 0.13, 0))
    scene.step(0.7)
    assert transform_points(inverse(mug._thing.transform), die.position)[1] < 0.022


def test_a_thrown_ball_flies_freely_to_its_target():
    scene, body = at_table()
    add(scene, "Ball", -0.2)
    body.run("throw", object="Ball", position=(0.3, 0.034, 2.5))
    path = Take.of(scene).objects["Ball"][:, :3, 3]
    top, landing = path[:, 1].argmax(), (path[:, 1] < 0.09).argmax()
    assert np.diff(path[top : landing - 1], 2, axis=0).mean(0) / TICK**2 == pytest.approx((0, -9.81, 0), abs=0.1)
    assert path[landing, ::2] == pytest.approx((0.3, 2.5), abs=0.08)


def test_only_the_index_finger_moves_to_the_trigger_after_a_change_of_grip():
    scene, body = at_table()
    drill = add(scene, "Drill", -0.2)
    succeed(scene, body.run("pick-up", object="Drill", port="motor"))
    assert succeed(scene, body.run("change-grip", port="grip")).grasps[-1].port == "grip"
    body.run("use")
    take = Take.of(scene)
    assert np.ptp(take.path("r_index3"), axis=0).max() > 0.01
    assert np.ptp(take.path("r_middle3"), axis=0).max() < 0.001
    skin = transform_points(inverse(drill._thing.transform), take.skin(80))
    assert np.linalg.norm(skin - (0, 0.136, 0.032), axis=1).min() < 0.012


@pytest.mark.skipif(not DRILL.is_file(), reason=f"there is no {DRILL}")
def test_a_scanned_drills_trigger_is_found_from_its_shape():
    trigger = trigger_of(vh.Scene().add_object("Drill", model=DRILL)._thing)
    assert trigger.point == pytest.approx((-0.06, 0.04, 0.024), abs=0.012)
    assert trigger.front[0] < -0.9


@pytest.mark.parametrize(
    ("plan", "given", "reason"),
    [
        ("drink", {}, "Body does not hold anything to drink"),
        ("use", {"object": "Can"}, "Can has no pistol grip, and no port named trigger beside a grip"),
        ("pick-and-place", {"object": "Can", "into": "Table"}, "Table is not open at the top"),
        ("throw", {"object": "Can", "position": (0, 0, 30)}, "cannot throw Can there: it is beyond a swing"),
    ],
)
def test_what_cannot_be_done_fails_with_a_reason(plan, given, reason):
    scene, body = at_table()
    add_can(scene)
    assert finish(scene, body.run(plan, **given)).reason.startswith(reason)


@pytest.mark.parametrize(
    ("plan", "given", "message"),
    [
        ("look-at", {}, "needs an at or a position"),
        ("pour", {"into": "Table", "tilt": 5}, "from 30 to 150"),
        ("put-down", {"orientation": "sideways"}, "on-side"),
        ("throw", {"at": "Body"}, "its own target"),
    ],
)
def test_wrong_parameters_are_refused(plan, given, message):
    with pytest.raises(vh.InputError, match=message):
        at_table()[1].run(plan, **given)
