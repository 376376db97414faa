"""Editing motion by a factor, by mimed gestures and by steering."""

import numpy as np
import phones
import pytest
from measuring import CMU_UNIT, Measured, added_slide
from performances import real
from PIL import Image
from scipy.spatial.transform import Rotation
from staging import TICK, add_can, at_table

import vhuman as vh
from vhuman.formats.reading import read_asset
from vhuman.performing.editing.browser import browser_samples
from vhuman.performing.editing.features import infer, ratio
from vhuman.performing.editing.inertial_velocity import Samples, steering_angle, velocity_of
from vhuman.performing.editing.logs import read_log

FACTORS = {"jump-height": 2.98, "jump-distance": 1.77, "stride": 1.75}


@pytest.mark.parametrize(
    ("clip", "edit"),
    [
        *(("jump", "jump-height"), ("forward-jump", "jump-distance"), ("walk", "stride")),
        *(("02_04", "jump-height"), ("16_01", "jump-height"), ("07_01", "stride"), ("35_01", "stride")),
    ],
)
def test_the_written_file_has_the_factor_its_feet_and_its_gravity(command, tmp_path, clip, edit):
    source, metres = (real(f"mocap/{clip}.bvh"), CMU_UNIT) if clip[0].isdigit() else (tmp_path / "source.bvh", 1)
    if metres == 1:
        assert command("edit", clip, f"--{edit}", "--factor", 1, "--fps", 60, "-o", source).code == 0
    assert command("edit", source, f"--{edit}", "--factor", FACTORS[edit], "-o", "out.bvh").code == 0
    old, new = Measured(source, metres), Measured(tmp_path / "out.bvh", metres)
    assert new.extent(edit) / old.extent(edit) == pytest.approx(FACTORS[edit], rel=0.02)
    assert added_slide(old, new) < 0.01 and read_asset(source).names == read_asset(tmp_path / "out.bvh").names
    assert edit == "stride" or new.gravity() == pytest.approx(old.gravity(), rel=0.02)


@pytest.mark.parametrize("seconds", [0.5, 1.3])
def test_the_ratio_of_two_clean_hops_is_that_of_their_heights(seconds):
    def hop(height, length):
        times = np.arange(-0.5, length + 0.5, 0.002)
        up = 2 * np.pi**2 * height / length**2 * np.cos(2 * np.pi * times / length) * ((times > 0) & (times < length))
        return velocity_of(Samples(times, np.outer(up, [0, 1, 0]), np.tile([0, 9.8, 0], (len(up), 1))))

    assert ratio(hop(0.1, 0.8), hop(0.298, seconds), "jump-height") == pytest.approx(2.98, rel=0.01)


@pytest.mark.parametrize("edit", FACTORS)
@pytest.mark.parametrize("app", ["ios", "android", "phyphox"])
def test_a_noisy_phone_in_any_grip_gives_the_ratio_and_the_edit(tmp_path, edit, app):
    rng, gestures = np.random.default_rng(len(edit + app)), []
    for k, times in enumerate((1, FACTORS[edit])):
        sizes = (0.1 * times, 0) if edit == "jump-height" else (0.12, 0.25 * times)
        motion = phones.mime(rng, *sizes, 3 + k if edit == "stride" else 1, rng.uniform(0.6, 1))
        log = (
            phones.phyphox(tmp_path / "a.csv", motion)
            if app == "phyphox"
            else phones.sensor_logger(tmp_path, motion, app)
        )
        gestures.append(velocity_of(read_log(log)))
    assert infer(*gestures) == edit and ratio(*gestures, edit) == pytest.approx(FACTORS[edit], rel=0.05)


def test_the_command_infers_the_edit_and_says_what_it_assumed(command, tmp_path):
    rng = np.random.default_rng(0)
    logs = [phones.phyphox(tmp_path / f"{k}.csv", phones.mime(rng, height)) for k, height in enumerate((0.1, 0.2, 0))]
    result = command("edit", "jump", "--reference", logs[0], "--gesture", logs[1], "--plot", "v.png", "-o", "a.glb")
    assert result.code == 0 and "There is no orientation" in result.out
    assert float(result.out.partition("jump height ×")[2][:4]) == pytest.approx(2, rel=0.05)
    flat = command("edit", "jump", "--reference", logs[0], "--gesture", logs[2], "-o", "b.glb")
    assert flat.code == 2 and "2.csv: has no clear features" in flat.err
    walk = command("edit", "walk", "--jump-height", "--factor", 2, "-o", "b.glb")
    assert walk.code == 2 and "no jump" in walk.err and not (tmp_path / "b.glb").exists()


@pytest.mark.parametrize("log", ["phyphox-circle.csv", "phyphox-circle.zip", "sensor-logger/Accelerometer.csv"])
def test_a_real_log_loads_and_plots(command, tmp_path, log):
    assert command("edit", "--gesture", real(f"phone/{log}"), "--plot", "v.png").code == 0
    red, _, blue = np.asarray(Image.open(tmp_path / "v.png"), int)[40:].T
    assert np.ptp(np.nonzero(red > blue + 100)[1]) > 20


def test_only_a_turn_about_the_screen_steers():
    for heading, tip in ((0, 0), (2, 0.9), (-1, -0.6)):
        for quarter in range(4):
            phone = Rotation.from_euler("YXZ", [heading, tip, 0.3 + quarter * np.pi / 2])
            assert steering_angle(phone.inv().apply([0, 1, 0])) == pytest.approx(0.3)
    assert steering_angle(np.array([0.1, 0.1, 1])) == 0


@pytest.mark.parametrize("degrees", [0, 20, 40])
def test_a_steered_walk_has_no_kink_at_its_loop_and_keeps_its_load(degrees):
    scene = vh.Scene()
    body = scene.add_character("Body")
    scene.add_object("Stand", box=(0.1, 0.9, 0.1), position=(-0.25, 0.45, 0.42), fixed=True)
    scene.add_object("Can", cylinder=(0.032, 0.13), position=(-0.25, 0, 0.42), on="Stand")
    assert body.run("pick-up", object="Can").wait().status == "succeeded"
    scene.remove("Stand")
    task, hips, feet = body.run("Steer", angle=degrees), [], []
    scene.step(4)
    for _ in range(4 * (cycle := body._actor.walking.sidecar.frames)):
        scene.step(TICK)
        hips.append(body.joint("HumanoidRoot")[0] @ [1j, 0, 1])
        feet.append(body.joint("l_metatarsal")[0])
    strides = np.diff(hips[::cycle])
    assert np.degrees(np.angle(strides[1:] / strides[:-1])) == pytest.approx(2 * degrees, abs=0.5)
    assert np.abs(np.diff(hips, 2)).max() / TICK**2 < 9
    assert np.percentile(np.linalg.norm(np.diff(feet, axis=0), axis=1), 30) < 0.001
    task.halt()
    scene.step(4)
    assert body._actor.walking is None and scene["Can"]._thing.holder is not None


def test_a_carry_and_a_throw_are_scaled():
    def path(plan, **given):
        scene, body = at_table()
        add_can(scene)
        task, places = body.run(plan, object="Can", **given), []
        while not task.done:
            scene.step(TICK)
            places.append(scene["Can"].position)
        assert task.status == "succeeded", task
        return np.array(places) - places[0]

    plain, high, far = (
        path("pick-and-place", onto="Table", position=(-0.05, 0, 0.44), **factor)
        for factor in ({}, {"height_factor": 2}, {"length_factor": 1.6})
    )
    assert high[:, 1].max() / plain[:, 1].max() == pytest.approx(2, rel=0.2)
    assert far[-1] == pytest.approx(1.6 * plain[-1], abs=0.004)
    low, lobbed = (path("throw", position=(0, 0, 2.4), **factor) for factor in ({}, {"height_factor": 2}))
    assert lobbed[:, 1].max() > low[:, 1].max() + 0.03


@pytest.mark.parametrize(
    ("name", "clock", "acceleration", "gravity"),
    [
        ("Headphone.csv", "seconds_elapsed", "acceleration", 9.80665),
        ("WristMotion.csv", "seconds_elapsed", "acceleration", 1),
        ("renamed.csv", "seconds_elapsed", "acceleration", 1),
        ("core motion.csv", "timestamp", "userAcceleration", 1),
    ],
)
def test_a_wearables_acceleration_is_in_g(write, name, clock, acceleration, gravity):
    columns = [sensor + axis for sensor in ("rotationRate", acceleration, "gravity") for axis in "XYZ"]
    rows = [f"{k / 100},1,2,3,0,0,{push},0,0,{-gravity}" for k, push in enumerate((0.3, -0.3))]
    log = write(f"export/{name}", "\n".join([",".join([clock, *columns]), *rows, ""]))
    for samples in map(read_log, [log, log.parent] if name[0].isupper() else [log]):
        assert samples.acceleration[:, 2] == pytest.approx([2.942, -2.942], abs=1e-3)
        assert samples.gravity[0] == pytest.approx([0, 0, -9.80665])


def test_a_browsers_angles_turn_about_z_then_x_then_y():
    samples = browser_samples(np.arange(2.0), np.ones((2, 3)), None, np.array([[90, 90, 0], [0, 90, 90.0]]), "page")
    assert Rotation.from_quat(samples.orientation).apply([0, 0, 1]) == pytest.approx(np.array([[1, 0, 0]] * 2))
