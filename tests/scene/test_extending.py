"""Behaviors and motor programs from a user's own package."""

import numpy as np
import pytest
from staging import add_can, at_table, degrees, succeed

import vhuman as vh
from vhuman.behaviors import catalogue


@pytest.fixture(autouse=True)
def own_catalogue(monkeypatch):
    monkeypatch.setattr(catalogue, "_added", {})


class Bend(vh.MotorProgram):
    def __init__(self, degrees, duration=None):
        self.degrees, self.duration = degrees, duration

    def angles(self, time):
        return {"l_elbow.flexion": self.degrees if time else 0}


def test_a_program_is_held_to_the_limits_and_gives_its_bones_back():
    scene = vh.Scene()
    body = scene.add_character("Body")
    before, stop = degrees(body, "l_elbow")[0], body.start(Bend(400))
    scene.step(1.5)
    assert degrees(body, "l_elbow")[0] == pytest.approx(145)
    stop()
    scene.step(1.5)
    assert degrees(body, "l_elbow")[0] == pytest.approx(before, abs=0.5)
    body.start(Bend(np.nan))
    with pytest.raises(vh.InputError, match=r"in Bend, l_elbow\.flexion must be"):
        scene.step(0.1)
    scene.step(0.1)
    assert np.isfinite(degrees(body, "l_elbow")).all()


def test_a_behavior_gets_parsed_parameters_and_sees_its_steps_fail(plan):
    seen = []

    @vh.behavior
    def try_out(body, thing: vh.SceneObject, hold_for: float = 0.1):
        try:
            yield vh.do("Lift")
        except vh.Failure as failure:
            seen.append((body.name, thing.name, hold_for, str(failure)))
        yield Bend(20, hold_for)

    scene, body = at_table()
    add_can(scene)
    assert succeed(scene, body.run(plan('<TryOut thing="Can" hold-for="0.3"/>'))).ended == pytest.approx(0.3, abs=0.05)
    assert seen == [("Body", "Can", 0.3, "the right hand holds nothing")]
    with pytest.raises(vh.InputError, match="needs the parameter 'thing'"):
        body.run("TryOut")
    task = body.run("TryOut", thing="Can", hold_for=9).wait(0.1)
    scene.remove("Can")
    assert task.wait().reason == "Can is gone"
    assert "Bend" not in [program.title for program in body._actor.arbiter.programs]


def test_a_behavior_that_raises_fails_its_task_and_no_other():
    @vh.behavior
    def broken(body):
        yield None
        yield 1 / 0

    scene, body = at_table()
    with pytest.raises(ZeroDivisionError):
        (task := body.run("Broken")).wait()
    assert task.status is vh.Status.FAILED and succeed(scene, body.run("Wait", duration=0))


def test_what_cannot_be_a_behavior_is_refused():
    def reach(body):
        yield

    def vague(body, amount):
        yield

    for function, message in ((reach, "already uses"), (vague, "annotate amount"), (lambda body: None, "yields")):
        with pytest.raises(vh.InputError, match=message):
            vh.behavior(function)


def test_an_installed_package_adds_its_behaviors_beside_a_broken_one(write, monkeypatch, command):
    write("site/shrugs.py", "import vhuman\n@vhuman.behavior\ndef shrug(body, times: int = 1):\n    yield\n")
    write("site/shrugs-1.dist-info/METADATA", "Name: shrugs\nVersion: 1\n")
    points = write("site/shrugs-1.dist-info/entry_points.txt", "[vhuman.behaviors]\na = missing_module\nb = shrugs\n")
    monkeypatch.syspath_prepend(points.parent.parent)
    catalogue._load_packages.cache_clear()
    ran = command("schema")
    assert 'name="Shrug"' in ran.out and "missing_module cannot be loaded" in ran.err
