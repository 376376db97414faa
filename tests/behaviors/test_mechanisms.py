"""Hinges, sliders, belts and turntables."""

import numpy as np
import pytest
from staging import CAN, REPOSITORY, TICK, Take, add_can, at_table, depth_in_box, finish, succeed

import vhuman as vh
from vhuman.geometry.transforms import inverse, transform_points

OBJECTS = REPOSITORY / "objects"
URDF = """<robot name="r">
  <link name="base"><visual><geometry><box size="0.2 0.4 0.6"/></geometry></visual></link>
  <link name="flap">
    <visual><origin xyz="0 0.1 0"/><geometry><cylinder radius="0.01" length="0.3"/></geometry></visual>
  </link>
  <joint name="j" type="revolute">
    <parent link="base"/><child link="flap"/><origin xyz="0.5 0 1"/>
    <axis xyz="0 0 1"/><limit lower="-1.5708" upper="0"/>
  </joint>
</robot>"""
FLAP = """<annotated-object>
  <scale>0.01</scale>
  <grasp-port type="CYLINDRICAL"><position>0 0 -10</position><radius>1.5</radius><length>12</length></grasp-port>
  {}
</annotated-object>"""


def test_a_hand_stays_on_a_door_while_the_feet_make_room():
    scene = vh.Scene()
    body = scene.add_character("Body")
    scene.add_object("Cupboard", urdf=OBJECTS / "cupboard.urdf", position=(0.2, 0, 0.75), heading=180)
    body.run("open", object="Cupboard")
    take = Take.of(scene)
    assert scene["Cupboard/door"].opening == pytest.approx(1)
    handle, door = take.objects["Cupboard/door/handle"], take.objects["Cupboard/door"]
    moving = np.flatnonzero(np.abs(np.diff(handle, axis=0)).max((1, 2)) > 1e-6)
    seen = [transform_points(inverse(handle[moving]), take.path(f"{side}_index3")[moving]) for side in "lr"]
    from_bar = min((np.hypot(*points.T[::2]) for points in seen), key=np.max)
    assert from_bar.max() < 0.04
    assert np.ptp(from_bar) < 0.002
    assert np.linalg.norm(np.diff(take.path("HumanoidRoot")[moving[[0, -1]]], axis=0)) > 0.2
    for frame in moving[::15]:
        assert depth_in_box(transform_points(inverse(door[frame]), take.skin(frame)), 0, (0.018, 0.56, 1.7)) < 0.003


def test_a_drawer_takes_its_contents_along_and_is_stopped_by_an_obstacle():
    scene = vh.Scene()
    body = scene.add_character("Body")
    scene.add_object("Counter", urdf=OBJECTS / "counter.urdf", position=(-0.15, 0, 0.8), heading=180)
    die = scene.add_object("Die", box=(0.03, 0.03, 0.03), position=(-0.15, 0.75, 0.7), on="Counter/drawer")
    before = die.position
    succeed(scene, body.run("open", object="Counter", to=0.5))
    assert die.position - before == pytest.approx((0, 0, -0.16), abs=1e-6)
    scene.add_object("Pole", cylinder=(0.01, 0.8), position=(0.05, 0.4, 0.28), fixed=True)
    assert finish(scene, body.run("open", object="Counter")).reason == "Pole is in the way of Counter/drawer/front"
    assert scene["Counter/drawer"].opening == pytest.approx(0.5)


def test_urdf_is_stood_upright_and_the_limit_nearer_to_zero_is_closed(write):
    scene = vh.Scene()
    base = scene.add_object("R", urdf=write("r.urdf", URDF))
    flap = scene["R/flap"]
    assert np.ptp(base._thing.box(), axis=0) == pytest.approx((0.4, 0.6, 0.2))
    assert np.ptp(flap._thing.box(), axis=0)[1] == pytest.approx(0.3)
    assert (base.opening, flap.opening) == (None, 0)
    assert flap.position == pytest.approx((0.1, 1, 0.5))
    flap.opening = 1
    assert flap.position == pytest.approx((0, 1, 0.6), abs=1e-5)
    base.position = (1, 0, 0)
    assert flap.position == pytest.approx((1, 1, 0.6), abs=1e-5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('<child link="flap"/>', '<child link="flop"/>', "unknown link 'flop'"),
        ('<child link="flap"/>', '<child link="base"/>', "must form one tree"),
        ('lower="-1.5708"', 'lower="-1,5708"', "decimal comma"),
        ('radius="0.01"', 'radius="1cm"', "no unit"),
        ("revolute", "revolut", "Did you mean 'revolute'"),
        ("</robot>", "", "bad XML"),
        ('<box size="0.2 0.4 0.6"/>', '<mesh filename="package://x/none.stl"/>', "no mesh file"),
    ],
)
def test_a_bad_urdf_is_refused_with_its_line(write, old, new, message):
    scene = vh.Scene()
    with pytest.raises(vh.InputError, match=rf"r\.urdf:\d+: .*{message}"):
        scene.add_object("R", urdf=write("r.urdf", URDF.replace(old, new)))
    assert scene.objects == ()


@pytest.mark.parametrize(
    ("guide", "end"),
    [
        ("<slider><axis>1 0 0</axis><range>0 15</range></slider>", (-0.05, 1.1, 0.55)),
        ("<hinge><position>0 0 10</position><axis>0 1 0</axis><range>0 30</range></hinge>", (-0.25, 1.1, 0.5634)),
    ],
    ids=["slider", "hinge"],
)
def test_an_annotation_gives_a_hinge_or_a_slider_in_the_models_units(write, guide, end):
    scene = vh.Scene()
    body = scene.add_character("Body")
    flap = scene.add_object("Flap", annotation=write("flap.xml", FLAP.format(guide)), position=(-0.2, 1.1, 0.55))
    succeed(scene, body.run("open", object="Flap"))
    assert flap.position == pytest.approx(end, abs=1e-4)


def test_only_what_has_a_hinge_can_be_opened():
    _, body = at_table()
    with pytest.raises(vh.InputError, match="Table has no hinges or sliders"):
        body.run("open", object="Table")


def test_things_are_taken_from_a_belt_and_a_turntable():
    scene = vh.Scene.load(REPOSITORY / "scenes/conveying.xml")
    take = Take.of(scene)
    assert scene["Second"].held_by[0] == "Packer"
    assert scene["Carton"].held_by[0] == "Cook"
    assert take.objects["Second"][-1, 0, 3] < 0.6
    assert scene["First"].position[0] == pytest.approx(0.5 - 0.15 * scene.time, abs=1e-6)


def test_a_belt_stops_a_thing_at_a_barrier_and_drops_one_off_its_end():
    scene = vh.Scene()
    scene.add_object("Table", box=(1, 0.5, 0.6), position=(0, 0.25, 0), belt=(0.5, 0, 0))
    scene.add_object("Stop", box=(0.02, 0.1, 0.2), position=(0.3, 0.56, 0.2), fixed=True)
    stopped, dropped = add_can(scene, "A", 0, 0.2), add_can(scene, "B", 0, -0.2)
    scene.step(150 * TICK)
    assert stopped.position[0] == pytest.approx(0.29 - CAN[0], abs=0.01)
    assert dropped.position[0] > 0.5
    assert dropped.position[1] < 0.1
