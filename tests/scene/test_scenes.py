"""Scene files, the loop, and the objects' physics."""

import numpy as np
import pytest
import trimesh
from pyquaternion import Quaternion
from staging import TOP, Take, add_can, at_table, do, pose_of, succeed

import vhuman as vh
from vhuman.geometry.transforms import transform_points

TABLE = '<object name="Table" box="1.2 0.75 0.6" position="0 0.375 0.55" fixed="true"/>'


@pytest.fixture
def load(write):
    return lambda *lines: vh.Scene.load(write("room/scene.xml", "\n".join(["<scene>", *lines, "</scene>"])))


def bounds(thing):
    vertices = transform_points(thing._thing.transform, thing._thing.shape.mesh[0])
    return np.array([vertices.min(0), vertices.max(0)])


def test_primitives_are_upright_and_centred(load):
    scene = load(
        '<object name="Box" box="0.1 0.2 0.3" position="1 2 3" heading="90" scale="2"/>',
        '<object name="Ball" sphere="0.1" position="0 1 0" mass="0.12"/>',
        '<object name="Can" cylinder="0.1 0.5" position="0 5 0"/>',
    )
    assert np.allclose(bounds(scene["Box"]), [(0.7, 1.8, 2.9), (1.3, 2.2, 3.1)])
    assert np.allclose(bounds(scene["Ball"]), [(-0.1, 0.9, -0.1), (0.1, 1.1, 0.1)])
    assert np.allclose(bounds(scene["Can"]), [(-0.1, 4.75, -0.1), (0.1, 5.25, 0.1)])
    assert scene["Ball"].mass == 0.12
    assert scene["Box"].mass == pytest.approx(500 * 0.2 * 0.4 * 0.6)


def test_an_objects_own_ports_replace_its_annotations_and_are_not_scaled(load):
    port = '<grasp-port type="SPHERICAL"><name>rim</name><position>0 0.1 0</position><radius>0.01</radius></grasp-port>'
    mug = load(f'<object name="Mug" annotation="mug.xml" scale="2">{port}</object>')["Mug"]
    assert mug.ports == ("rim",) and mug._thing.ports[0].frame[:3, 3] == pytest.approx([0, 0.1, 0])
    with pytest.raises(vh.InputError, match=r"scene\.xml:2: <grasp-port> needs a radius"):
        load('<object name="Ball" sphere="0.03"><grasp-port type="SPHERICAL"/></object>')


def test_a_model_is_turned_up_then_scaled_then_headed(load, write):
    write("room/models/brick.obj", trimesh.creation.box(bounds=[(0, 0, 0), (1, 2, 3)]).export(file_type="obj"))
    scene = load('<object name="Brick" model="models/brick.obj" up="z" scale="0.1" heading="90" position="0 1 0"/>')
    assert np.allclose(bounds(scene["Brick"]), [(-0.2, 1, -0.1), (0, 1.3, 0)])


def test_on_centres_the_bounding_box_in_any_order_and_it_stays(load, write):
    write("room/brick.obj", trimesh.creation.box(bounds=[(5, 5, 5), (5.1, 5.2, 5.3)]).export(file_type="obj"))
    scene = load(
        '<object name="Ball" sphere="0.03" position="0.2 9 0.4" on="Brick"/>',
        '<object name="Brick" model="brick.obj" heading="35" position="0.2 0 0.4" on="Table"/>',
        '<object name="Mug" annotation="mug.xml" position="2 1 2" on="Floor"/>',
        TABLE,
    )
    scene.step(1)
    assert bounds(scene["Brick"]).mean(0) == pytest.approx([0.2, 0.85, 0.4])
    assert scene["Ball"].position == pytest.approx([0.2, 0.98, 0.4])
    assert bounds(scene["Mug"])[0, 1] == pytest.approx(0, abs=1e-9)


def test_a_character_has_its_height_place_and_heading(load):
    scene = load('<character name="Ann" height="1.5" position="2 0 1" heading="90" idle="still"/>')
    take = Take.of(scene)
    assert (take.skin(0)[:, 1].min(), take.skin(0)[:, 1].max()) == pytest.approx((0, 1.5), abs=0.015)
    ann = scene["Ann"]
    assert ann.joint("HumanoidRoot")[0][::2] == pytest.approx([2, 1], abs=0.05)
    assert ann.joint("HumanoidRoot")[1].rotate([0, 0, 1]) == pytest.approx([1, 0, 0])
    assert ann.joint("l_wrist")[0][2] < 0.9 < 1.1 < ann.joint("r_wrist")[0][2]
    assert np.ptp(take.poses, axis=0).max() < 1e-6


def test_one_characters_runs_follow_one_another_and_characters_act_at_once(load, write):
    write("room/plans/pause.xml", f"<plan>{do('Wait', duration='$T')}</plan>")
    scene = load(
        '<plans folder="plans"/><character name="A"/><character name="B" position="2 0 0"/>',
        '<run plan="pause" character="A"><param name="t">0.5</param></run>',
        '<run plan="plans/pause.xml" character="B"><param name="T" value="0.3"/></run>',
        '<run plan="pause" character="A"/>',
    )
    times = [(task.started, task.ended) for task in scene.bake().tasks]
    assert np.allclose(times, [(0, 0.5), (0, 0.3), (0.5, 1.5)], atol=0.02)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('<object name="X" sphere="0.1" postion="0 0 0"/>', "Did you mean 'position'?"),
        ('<object name="X"><sphere>0.1</sphere></object>', "write <sphere> as an attribute"),
        ('<object name="X"/>', "has no shape"),
        ('<object name="X" sphere="0.1" box="1 1 1"/>', "has box and sphere"),
        ('<object sphere="0.1"/>', "needs a name"),
        ('<object name="Table" sphere="0.1"/>', "is taken"),
        ('<object name="X" sphere="0,1"/>', "decimal comma"),
        ('<object name="X" sphere="0"/>', "more than 0"),
        ('<object name="X" sphere="0.1" scale="1e5"/>', "Set its scale"),
        ('<object name="X" model="gone.obj"/>', "gone.obj"),
        ('<object name="X" sphere="0.1" on="Tabel"/>', "Did you mean 'Table'?"),
        ('<object name="X" sphere="0.1" on="X"/>', "stand on each other"),
        ('<object name="X" sphere="0.1" on="Table" position="5 0 0"/>', "is not over Table"),
        ('<object name="X" sphere="0.1" fixed="maybe"/>', "unknown value 'maybe'"),
        ('<character name="X" height="175"/>', "height"),
        ('<run plan="pick-up" character="Bod"/>', "Did you mean 'Body'?"),
        ('<run plan="pick-up"/>', "needs the parameter 'object'"),
        ('<run plan="pick-up"><param name="object">Mug</param></run>', "unknown object 'Mug'"),
        ('<plans folder="gone"/>', "does not exist"),
    ],
)
def test_a_mistake_names_its_line(load, line, message):
    with pytest.raises(vh.InputError, match=r"scene\.xml:4: ") as error:
        load('<character name="Body"/>', TABLE, line)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("line", "warning"),
    [
        ('<character name="X" position="0 0 0.3"/>', "X starts partly inside Table"),
        ('<character name="X" position="0.1 0 -0.05"/>', "X starts partly inside Body"),
        ('<object name="X" sphere="0.05" position="0 0.77 0.5"/>', "X starts partly inside Table"),
        ('<object name="X" sphere="0.05" position="2 0 0"/>', "X starts partly inside the floor"),
        ('<object name="X" sphere="0.05" position="2 -5 0"/>', "X starts partly inside the floor"),
        ('<object name="X" sphere="0.05" position="0.3 0 0.5" on="Table"/>', "X starts partly inside Ball"),
        ('<object name="X" sphere="0.05" position="0.19 0 0.5" on="Table"/>', None),
        ('<object name="Leg" box="0.1 0.7 0.1" position="0 0.3 0.5" fixed="true"/>', None),
    ],
)
def test_what_starts_inside_something_is_warned_of(load, caplog, line, warning):
    ball = '<object name="Ball" sphere="0.05" position="0.3 0 0.5" on="Table"/>'
    load('<character name="Body"/>', TABLE, ball, line).step(0.05)
    assert len(caplog.messages) == bool(warning)
    assert (warning or "") in caplog.text


def test_an_object_without_on_falls_unless_it_is_fixed():
    scene, _ = at_table()
    ball = scene.add_object("Ball", sphere=0.04, position=(0, TOP + 0.5, 0.6))
    lamp = scene.add_object("Lamp", sphere=0.04, position=(0.3, 2, 0.6), fixed=True)
    scene.step(0.2)
    assert ball.position[1] == pytest.approx(TOP + 0.5 - 9.81 * 0.2**2 / 2, abs=0.005)
    scene.bake()
    assert ball.position == pytest.approx([0, TOP + 0.04, 0.6], abs=0.002)
    assert lamp.position[1] == 2


def test_an_object_that_is_put_in_the_air_falls_once_it_is_left_alone():
    scene, _ = at_table()
    box = scene.add_object("Box", box=(0.1, 0.04, 0.1), position=(0, 0, 0.6), on="Table")
    for _ in range(6):
        box.position = (0, TOP + 0.1, 0.6)
        scene.step(0.1)
        assert box.position[1] == TOP + 0.1
    box.orientation = Quaternion(axis=(0, 1, 0), degrees=30)
    scene.bake()
    assert box.position[1] == pytest.approx(TOP + 0.02, abs=0.002)
    assert box.orientation.rotate([1, 0, 0]) == pytest.approx([np.sqrt(0.75), 0, -0.5], abs=0.03)


def test_an_object_falls_when_its_support_is_taken_away():
    scene, _ = at_table()
    book = scene.add_object("Book", box=(0.2, 0.04, 0.2), position=(0, 0, 0.5), on="Table")
    die = scene.add_object("Die", box=(0.03, 0.03, 0.03), position=(0, 0, 0.5), on=book)
    book.position = book.position + np.array([0.4, 0, 0])
    scene.bake()
    assert die.position[1] == pytest.approx(TOP + 0.015, abs=0.002)


def pick_up(**options):
    scene, body = at_table(**options)
    add_can(scene)
    return scene, body, body.run("pick-up", object="Can")


def test_steps_of_any_size_give_the_motion_of_a_bake(picked_up):
    scene, body, _ = pick_up()
    for dt in np.random.default_rng(0).uniform(0, 0.12, 35):
        scene.step(dt)
        frame = min(round(scene.time * 60), len(picked_up.poses) - 1)
        assert np.allclose(scene["Can"].position, picked_up.objects["Can"][frame, :3, 3], atol=1e-8)
        assert scene.time < 0.4 or np.allclose(body.joint("r_wrist")[0], picked_up.path("r_wrist")[frame], atol=3e-4)
    assert scene.time > 2


def test_another_seed_gives_another_grasp_that_holds(picked_up):
    scene, body, task = pick_up(seed=1)
    succeed(scene, task)
    assert not np.allclose(pose_of(body), picked_up.poses[-1], atol=0.01)


def test_characters_act_independently(picked_up):
    scene, _, task = pick_up(idle="still")
    other = scene.add_character("Other", position=(0, 0, 1.2), heading=180)
    add_can(scene, "Far", x=0.3, z=0.76)
    theirs = other.run("pick-up", object="Far")
    clip = scene.bake(60)
    assert clip.succeeded
    assert (task.started, theirs.started) == (0, 0)
    assert scene["Far"].held_by == ("Other", "RightHand")
    assert np.allclose(Take(scene, clip).poses[:100], picked_up.poses[:100], atol=1e-6)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda scene: scene["Bod"], "Did you mean 'Body'?"),
        (lambda scene: scene["Body"].joint("r_wirst"), "Did you mean 'r_wrist'?"),
        (lambda scene: scene.step(-1), "dt must be from 0"),
        (lambda scene: scene.step(float("nan")), "dt must be from 0"),
        (lambda scene: scene.bake(0), "fps must be from 1"),
        (lambda scene: scene.add_object("X", box=(1, 1)), "box must be 3 numbers"),
        (lambda scene: scene.add_object("floor", sphere=1), "is taken"),
        (lambda scene: scene.add_character("X", position="here"), "position must be 3 numbers"),
        (lambda scene: scene.bake().save("clip.avi"), "unknown output format"),
    ],
)
def test_misuse_of_the_api_raises_input_error_and_adds_nothing(misuse, message):
    scene, _ = at_table()
    with pytest.raises(vh.InputError) as error:
        misuse(scene)
    assert message in str(error.value)
    assert "Body" in scene
    assert "X" not in scene
