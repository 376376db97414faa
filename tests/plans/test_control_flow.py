"""Conditions, loops, fallbacks, time-outs and signals. A plan leaves a trail of signals to show which way it went."""

import pytest
from lxml import etree
from staging import PAPER, REPOSITORY, add_can, at_table, degrees, needs_paper

import vhuman as vh


def say(word):
    return f'<signal name="{word}"/>'


def trail(scene, task):
    words = []
    scene.on("signal", lambda event: words.append(event.signal))
    assert task.wait(5).done
    return " ".join(words), task.reason


@pytest.fixture
def table():
    scene, body = at_table()
    add_can(scene, "Can-1", x=0.4), add_can(scene, "Can-2"), add_can(scene, "Pot", x=3, on="floor")
    return scene, body


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ('exists="Pot"', True),
        ('exists="Ghost"', False),
        ('holding="anything"', False),
        ('free="Pot" near="Table"', True),
        ('free="Pot" near="Pot"', False),
        ('near="Pot" within="3.1"', True),
        ('object="Pot" on="floor"', True),
        ('object="Pot" on="Table"', False),
        ('value="$MOOD" equals="Calm"', True),
        ('signal="unsent"', False),
    ],
)
def test_a_condition_chooses_a_branch(table, plan, condition, holds):
    steps = [f"<{tag} {condition}>{say('then')}<else>{say('else')}</else></{tag}>" for tag in ("if", "unless")]
    file = plan('<variable name="mood" default="calm"/>', *steps)
    assert trail(table[0], table[1].run(file)) == ("then else" if holds else "else then", None)


@pytest.mark.parametrize(
    ("steps", "words", "reason"),
    [
        (f'<repeat times="3">{say("a")}</repeat><repeat times="0">{say("b")}</repeat>', "a a a", None),
        (f"<for-each>{say('$OBJECT')}</for-each>", "Can-2 Can-1 Pot", None),
        (f'<for-each variable="x" objects="P?t, *-1">{say("$X")}</for-each>', "Can-1 Pot", None),
        (f'<for-each on="floor">{say("$OBJECT")}</for-each>', "Pot", None),
        (f"<fallback><Lift/>{say('a')}{say('b')}</fallback>", "a", None),
        ('<fallback><fail reason="a"/><fail reason="b"/></fallback>', "", "a; and then b"),
        (f"<retry>{say('a')}<Lift/></retry>{say('b')}", "a a a", "the right hand holds nothing"),
        (f'<retry>{say("a")}<unless signal="x"><signal name="x" to="Body"/><fail/></unless></retry>', "a x a", None),
        ('<until signal="x"><signal name="x" to="Body"/></until>', "x", None),
        (f'<timeout seconds="0.2"><Wait duration="0.1"/></timeout>{say("a")}', "a", None),
        ('<timeout seconds="0.1"><Wait duration="3"/></timeout>', "", "Wait 3 is not done after the time-out of 0.1 s"),
        (f'<fallback><timeout seconds="0.1"><retry><Wait/></retry></timeout>{say("a")}</fallback>', "a", None),
        (f'<if exists="Ghost"><call plan="pick-up" object="Ghost"/></if>{say("a")}', "a", None),
        ('<await signal="x"/>', "", "it awaits signal x, and nobody is left to bring that about"),
    ],
)
def test_the_way_that_a_plan_takes(table, plan, steps, words, reason):
    assert trail(table[0], table[1].run(plan(steps))) == (words, reason)


def test_a_loop_of_steps_that_take_no_time_lets_ticks_pass(table, plan):
    scene, body = table
    task = body.run(plan(f'<while exists="Pot">{say("a")}</while>')).wait(0.1)
    assert not task.done
    scene.remove("Pot")
    assert task.wait(0.1).status is vh.Status.SUCCEEDED


def test_a_branch_that_is_given_up_stops_moving(table, plan):
    _, body = table
    turn = '<timeout seconds="0.5"><Posture angles="skullbase.twist=20" end="2"/></timeout>'
    body.run(plan(f'<fallback>{turn}<Wait duration="1.6"/></fallback>')).wait()
    assert 0 < degrees(body, "skullbase")[0] < 10


def test_signals_are_kept_and_counted_and_come_from_the_host_too(plan):
    scene = vh.Scene()
    ann, bob = scene.add_character("Ann"), scene.add_character("Bob", position=(2, 0, 0))
    ann.run(plan(say("go"), say("go"))).wait()
    waits = [body.run("wait-for", signal="Go") for body in (bob, bob, bob, ann)]
    scene.step(0.2)
    assert [task.done for task in waits] == [True, True, False, False]
    scene.signal("go", to=ann)
    scene.step(0.1)
    assert [task.done for task in waits[2:]] == [False, True]


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ("<if><Wait/></if>", "needs a condition"),
        ('<if holdng="Pot"><Wait/></if>', "Did you mean 'holding'?"),
        ('<if free="Pott"><Wait/></if>', "Did you mean 'Pot'?"),
        ('<if on="Table"><Wait/></if>', "on goes with object"),
        ('<if open="Pot"><Wait/></if>', "on no hinge"),
        ('<if exists="Pot"><else/><Wait/></if>', "as its last child"),
        ('<if exists="Ghost"><Reach object="Ghost" tempo="9"/></if>', "from 0.2 to 2"),
        ('<for-each><Place beside="$OBJECT" onto="Tabel"/></for-each>', "Did you mean 'Table'?"),
        ('<repeat times="1.5"><Wait/></repeat>', "whole number"),
        ("<timeout><Wait/></timeout>", "needs seconds"),
        ("<retry/>", "has no steps"),
        ('<signal name="a" to="Bod"/>', "Did you mean 'Body'?"),
        ("<Raech/>", "Did you mean 'Reach'?"),
        ('<Wait duration="1"><param name="duration">2</param></Wait>', "given twice"),
        ('<retry><if exists="Pot"><call plan="plan-0.xml"/></if></retry>', "without end"),
        ("<retry>" * 190 + "<Wait/>" + "</retry>" * 190, "limit of 200 levels"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_refused_before_anything_runs(table, plan, step, message):
    with pytest.raises(vh.InputError) as error:
        table[1].run(file := plan("\n", step))
    assert message in str(error.value)
    assert str(error.value).startswith(f"{file}:2: ") or "limit" in message


@pytest.fixture
def schema(command):
    return etree.XMLSchema(etree.fromstring(command("schema").out.encode()))


def test_the_shipped_plans_fit_the_schema_and_mistakes_do_not(schema):
    for file in (*REPOSITORY.glob("plans/*.xml"), *REPOSITORY.glob("examples/plans/*.xml")):
        schema.assertValid(etree.parse(file))
    assert schema.validate(etree.fromstring('<plan><Reach position="0 1 .5" hand="$H" walk="false"/></plan>'))
    for step in (
        '<Lift object="Can"/>',
        '<Lift height="10cm"/>',
        '<Reach position="1 2"/>',
        '<Rest hand="foot"/>',
        '<behavior type="Raech"/>',
        '<behavior type="Reach"><param name="objct"/></behavior>',
        "<timeout><Wait/></timeout>",
    ):
        assert not schema.validate(etree.fromstring(f"<plan>{step}</plan>")), step


@needs_paper
def test_the_papers_plan_fits_the_schema(schema):
    schema.assertValid(etree.parse(PAPER / "plan.xml"))
