"""From events to plans and styles. Nothing here moves."""

import json
import subprocess
import sys

import numpy as np
import pytest
from lxml import etree
from staging import add_can, at_table

import vhuman as vh
from vhuman import imitation
from vhuman.animation.route import natural_time
from vhuman.geometry.transforms import rigid
from vhuman.grasping.database import GraspDatabase
from vhuman.imitation import events as ev
from vhuman.imitation.replay.imitator import queue
from vhuman.motion.style import Habit, Situation
from vhuman.motion.style_file import read_style

SIZES = {"sphere": (0.07, 0.07, 0.07), "cylinder": (0.06, 0.13, 0.06), "box": (0.2, 0.02, 0.15)}


def state(name, form, x=0.0, scale=1.0):
    return ev.ObjectState(name, rigid(position=(x, 0.95, 0.45)), scale * np.array(SIZES[form]), form)


def grasp(time, name=None, side=None, category=None, **facts):
    categories = (ev.Category("schlesinger", category),) if category else ()
    return ev.Event(time, "grasp", side, (name,) if name else (), categories=categories, **facts)


def release(time, side=None, **placement):
    return ev.Event(time, "release", side, placement=ev.Placement(**placement) if placement else None)


@pytest.fixture
def shown(tmp_path):
    def write(*events, objects=()):
        ev.write_events(ev.EventSequence(events, tuple(objects)), tmp_path / "events.xml")
        return tmp_path / "events.xml"

    return write


@pytest.fixture
def planned(shown, tmp_path):
    def generate(*events, **options):
        imitation.generate_plan(shown(*events), tmp_path / "mine" / "task.xml", **options)
        return etree.parse(tmp_path / "mine" / "task.xml").getroot()

    return generate


def outline(parent):
    """Plans and behaviors by name, with a tuple for what is parallel."""
    steps = [step for step in parent if step.tag in ("call", "behavior", "parallel", "sequential")]
    named = [step.get("plan") or step.get("type") or outline(step) for step in steps]
    return tuple(named) if parent.tag == "parallel" else named


def values(root, name, plan="grasp-object"):
    return [call.findtext(f"param[@name='{name}']") for call in root.iterfind(f".//call[@plan='{plan}']")]


def test_gaps_take_the_last_value_received(planned):
    root = planned(
        grasp(1, "Cup", "l", "tip", port="rim"), release(2, onto="Tray"), grasp(5, "Pot"), release(6), grasp(9, "Cup")
    )
    assert values(root, "prefer-hand") == ["LeftHand"] * 3
    assert values(root, "prefer-type") == ["schlesinger:tip"] * 3
    assert values(root, "prefer-port") == ["rim", None, "rim"]
    assert values(root, "onto", "put-down") == ["$TRAY"] * 2


def test_a_posture_with_no_category_is_looked_up_in_the_grasp_database(planned):
    kinds = [GraspDatabase().find(name) for name in ("lateral", "hook")]
    events = [grasp(k, "Key", "r", joints=ev.joint_turns("r", (t.start + t.end) / 2)) for k, t in enumerate(kinds)]
    assert values(planned(*events), "prefer-type") == [kind.name for kind in kinds]


def test_a_hand_lets_go_before_its_next_grasp_if_the_file_has_no_releases(planned):
    assert outline(planned(grasp(1, "A", "r"), grasp(3, "B"))) == ["grasp-object", "Release", "grasp-object"]


def test_hands_that_overlap_work_in_parallel_and_others_in_turn(planned):
    both = [grasp(1, "A", "r"), grasp(1.2, "B", "l"), release(3, "r", onto="T"), release(3.1, "l", onto="T")]
    root = planned(*both, grasp(6, "C", "r"), release(7, onto="T"), grasp(9, "D", "l"))
    in_turn = ["grasp-object", "put-down", "Rest", "grasp-object"]
    assert outline(root) == [("grasp-object",) * 2, ("put-down",) * 2, "Rest", *in_turn]
    assert values(root, "hand") == ["RightHand", "LeftHand", None, None]


def test_a_thing_goes_onto_another_only_once_that_is_down(planned):
    root = planned(grasp(1, "A", "r"), grasp(1.1, "B", "l"), release(3, "r", onto="T"), release(3.1, "l", onto="A"))
    assert outline(root) == [("grasp-object", ["grasp-object", "Lift"]), "put-down", "Rest", "put-down", "Rest"]


def test_an_object_that_changes_hands_is_put_where_the_last_lets_go(planned):
    root = planned(grasp(1, "A", "r"), grasp(2, "A", "l"), release(3, "r"), release(4, "l", onto="T"))
    assert outline(root) == ["grasp-object", "SwitchHands", "put-down", "Rest"]
    assert values(root, "onto", "put-down") == ["$T"]


def test_odd_names_stay_text_and_do_not_leak_into_the_called_plans(planned, tmp_path):
    names = ["$5 <mug> & co", "Hand", "hand!", "Чашка", "Position"]
    events = [e for k, name in enumerate(names) for e in (grasp(4 * k, name, port="$top"), release(4 * k + 1))]
    planned(*events)
    scene, body = at_table(plans=[tmp_path / "mine"])
    for k, name in enumerate(names):
        add_can(scene, name, x=0.1 * k)
    reach = next(iter(body.run("task")._step.current()))
    while not hasattr(reach, "behavior"):
        reach = next(iter(reach.current()))
    reaches = [step for step in (reach.behavior, *reach.behavior.later) if type(step).__name__ == "Reach"]
    assert [(step.object.name, step.prefer_port.text, step.hand) for step in reaches] == [
        (n, "$top", None) for n in names
    ]


def test_a_users_own_grasp_plan_is_selected_and_given_what_it_takes(planned, write, caplog):
    own = write(
        "own/g.xml",
        """<plan name="grasp-object"><behavior type="Reach"><param name="object">$OBJECT</param></behavior>
        <behavior type="GraspClose"><param name="grasp-type">$GRASPTYPE</param></behavior></plan>""",
    )
    root = planned(grasp(1, "A", "l", "tip", port="rim"), plans=[own.parent])
    assert (values(root, "hand"), values(root, "grasptype")) == (["LeftHand"], ["schlesinger:tip"])
    assert "does not take port" in caplog.text


def matched(file, scene, **mapping):
    return {
        name: (m.thing.name, m.by) for name, m in queue(scene["Body"], file, mapping, None, True, False).matches.items()
    }


def test_objects_are_matched_by_map_then_name_then_shape(shown):
    scene, _ = at_table()
    add_can(scene, "Tin", x=0.3), add_can(scene, "soup_can", x=0.1)
    scene.add_object("Orange", sphere=0.04, position=(-0.1, 0, 0.4), on="Table")
    scene.add_object("Board", box=(0.18, 0.02, 0.24), position=(-0.35, 0, 0.5), heading=30, on="Table")
    slab = ev.ObjectState("Desk", rigid(position=(0, 0.8, 0.6)), np.array([1.2, 0.03, 0.6]), "box", True)
    objects = [state("Ball", "sphere"), state("Soup-Can", "cylinder"), state("Tray", "box"), slab]
    file = shown(
        grasp(1, "Ball"), release(2, onto="Tray"), grasp(3, "Soup-Can"), release(4, onto="Desk"), objects=objects
    )
    by_shape = {"Ball": ("Orange", "shape"), "Tray": ("Board", "shape"), "Desk": ("Table", "shape")}
    assert matched(file, scene) == by_shape | {"Soup-Can": ("soup_can", "name")}
    assert matched(file, scene, Ball="soup_can") == by_shape | {
        "Ball": ("soup_can", "map"),
        "Soup-Can": ("Tin", "shape"),
    }


def test_with_no_shape_in_the_events_the_type_of_grasp_may_tell_but_only_of_one(shown):
    scene, _ = at_table()
    add_can(scene, x=0.2)
    scene.add_object("Orange", sphere=0.04, position=(-0.1, 0, 0.4), on="Table")
    file = shown(grasp(1, "Ball-1", "r", "spherical"))
    assert matched(file, scene) == {"Ball-1": ("Orange", "shape")}
    scene.add_object("Apple", sphere=0.04, position=(-0.3, 0, 0.4), on="Table")
    with pytest.raises(vh.InputError, match='--map "Ball-1=NAME"'):
        matched(file, scene)


@pytest.mark.parametrize(
    ("events", "options", "words"),
    [
        ([], [], "has no events"),
        ([grasp(1, "Pen")], [], "events.xml:3: nothing in the scene is named 'Pen'"),
        ([grasp(1, "Can", category="sperical")], [], "Did you mean 'schlesinger:spherical'"),
        ([release(1, "l")], [], "events.xml:3: the left hand lets go"),
        ([grasp(1, "Can"), release(2, onto="Can")], [], "onto or beside itself"),
        ([grasp(1, "Can")], ["--map", "Can"], "expected SHOWN=OBJECT"),
        ([grasp(1, "Can")], ["--map", "Can=Cann"], "in the scene, unknown object 'Cann'"),
        ([grasp(1, "Can")], ["--map", "Cup=Can"], "in the events, unknown object 'Cup'"),
        ([grasp(1, "Can")], ["--character", "Bob"], "unknown character"),
        ([grasp(1, "Can")], ["--style", "scene.xml"], "scene.xml:1: is not JSON"),
        ([grasp(1, "Can")], ["--report", "events.xml"], "is also an input"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(command, shown, write, tmp_path, events, options, words):
    write(
        "scene.xml",
        '<scene><character name="Body"/><object name="Can" sphere=".03" position="0 0 1" on="floor"/></scene>',
    )
    ran = command("imitate", shown(*events).name, "--scene", "scene.xml", "-o", "out.glb", *options)
    assert (ran.code, words in ran.err, (tmp_path / "out.glb").exists()) == (2, True, False), ran.err


def test_a_style_predicts_new_cases_and_has_the_median_manner(shown, command, tmp_path):
    """This person takes things with the left hand until they are well to the right."""
    events = []
    for k, x in enumerate([0.3, 0.1, -0.02, -0.12, -0.3, -0.38]):
        form, category, port = [("sphere", "tip", "body"), ("cylinder", "lateral", "rim")][k % 2]
        slow = (natural_time(0.4) + 0.2) / (0.3 if k == 0 else 0.7)
        manner = ev.Manner(10 * k + 5 - slow, 0.4, 0.3, None, 0.11, 0.06)
        side = "l" if x > -0.2 else "r"
        events.append(
            grasp(10 * k + 5, f"N{k}", side, category, port=port, state=state(f"N{k}", form, x), manner=manner)
        )
    ran = command("learn", shown(*events), "-o", "ada.json")
    assert (ran.code, "grasp type: 6 of 6" in ran.out) == (0, True)
    style = read_style(tmp_path / "ada.json", GraspDatabase())
    assert (style.tempo, style.opening, style.reach_arc, style.carry_arc) == (0.7, 0.05, 0.3, None)

    def predicted(form, x):
        return style.predict(Situation("New", 1.2 * np.array(SIZES[form]), form, x))

    assert predicted("cylinder", -0.1) == Habit("l", "schlesinger:lateral", "rim")
    assert predicted("sphere", -0.34) == Habit("r", "schlesinger:tip", "body")
    assert predicted("box", 0.2) == Habit("l", None, None)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "Upgrade"),
        ({"format": "other"}, "`vhuman learn` wrote"),
        ({"tempo": 9}, "from 0.2 to 2"),
        ({"tempo": "1"}, "must be a number"),
        ({"tempi": 1}, "Did you mean 'tempo'"),
        ({"examples": [{"type": "tipp"}]}, "example 1: unknown grasp type"),
        ({"examples": [{"size": [1, 2]}]}, "3 numbers"),
    ],
)
def test_a_bad_style_is_refused(write, change, words):
    file = write("s.json", json.dumps({"format": "vhuman-style", "version": 1} | change))
    with pytest.raises(vh.InputError, match=words):
        imitation.apply_style(at_table()[1], file)


def test_the_commands_load_without_numpy():
    check = "import sys, vhuman.imitation.commands.imitation; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], timeout=60).returncode == 0
