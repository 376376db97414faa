"""The plan language and the plan database. Waits make a plan's structure show in how long it takes."""

import pytest
from staging import TICK, add_can, at_table, call, degrees, do, finish, in_turn, succeed, together

import vhuman as vh


def wait(seconds, **given):
    return do("Wait", duration=seconds, **given)


def seconds_of(plan, folders=(), /, **given):
    scene = vh.Scene(plans=folders)
    return pytest.approx(succeed(scene, scene.add_character("Body").run(plan, **given)).ended, abs=3 * TICK)


def test_steps_nest_to_any_depth(plan):
    assert seconds_of(plan(wait(0.2), wait(0.3))) == 0.5
    assert seconds_of(plan(together(wait(0.2), wait(0.3)))) == 0.3
    assert seconds_of(plan(together(wait(0.4), in_turn(wait(0.2), together(wait(0.1), wait(0.3)))), wait(0.2))) == 0.7
    deep = wait(0.2)
    for _ in range(90):
        deep = together(in_turn(deep))
    assert seconds_of(plan(deep)) == 0.2


def test_begin_and_end_count_from_the_steps_turn(plan):
    assert seconds_of(plan(wait(0.2), wait(0.1, begin=0.3))) == 0.6
    assert seconds_of(plan(wait(0.2), do("Wait", begin_time=0.1, end_time=0.3))) == 0.5


def test_many_short_steps_do_not_drift(plan):
    assert seconds_of(plan(*[wait(0.1)] * 20)) == 2


@pytest.mark.parametrize("written", ["$PAUSE_TIME", "$pausetime", "${Pause-Time}"])
@pytest.mark.parametrize("given", ["pause_time", "PAUSETIME"])
def test_variables_match_in_any_case(plan, written, given):
    assert seconds_of(plan(wait(written)), **{given: 0.3}) == 0.3


def test_a_variable_may_be_part_of_a_value(plan):
    assert seconds_of(plan(wait("0.${TENTHS}0")), tenths=4) == 0.4


def test_a_missing_value_comes_from_the_plan_and_then_from_the_behavior(plan):
    declared = plan('<variable name="t" default="0.3"/>', wait("$T"))
    assert seconds_of(declared) == 0.3
    assert seconds_of(declared, t=None) == 0.3
    assert seconds_of(declared, t=0.1) == 0.1
    assert seconds_of(plan(wait("$T"))) == 1


def test_a_called_plan_sees_its_callers_variables_unless_the_call_sets_them(write):
    write("sub/inner.xml", f'<plan><variable name="t" default="0.9"/>{wait("$T")}</plan>')
    outer = write("outer.xml", f"<plan>{call('sub/inner.xml')}{call('sub/inner.xml', t='$U')}</plan>")
    assert seconds_of(outer, t=0.2, u=0.4) == 0.6
    assert seconds_of(outer, u=0.1) == 1.0


def test_a_users_folder_adds_plans_and_overrides_the_shipped_ones(write):
    folder = write("own/a.xml", f"<plan><name>pick-up</name>{call('Dawdle')}</plan>").parent
    write("own/deeper/dawdle.XML", f"<plan>{wait(0.3)}</plan>")
    write("own/scene.xml", "<scene/>")
    assert seconds_of("pick-up", [folder]) == 0.3
    write("own/b.xml", f"<plan><name>Pick_Up</name>{wait(1)}</plan>")
    with pytest.raises(vh.InputError, match=r"b.xml:1: .*a.xml is also named"):
        vh.Scene(plans=[folder])


def test_plans_that_call_each_other_without_end_are_refused(write):
    write("b.xml", f"<plan>{together(call('a.xml'))}</plan>")
    with pytest.raises(vh.InputError, match="without end: a > b > a"):
        seconds_of(write("a.xml", f"<plan>{call('b.xml')}</plan>"))


def test_calls_that_multiply_hit_the_limit(write):
    write("0.xml", f"<plan>{wait(1)}</plan>")
    for k in range(1, 40):
        last = write(f"{k}.xml", f"<plan>{call(f'{k - 1}.xml') * 2}</plan>")
    with pytest.raises(vh.InputError, match="limit of 10000 steps"):
        seconds_of(last)


def test_the_papers_spelling_names_a_hand_or_another_character(plan):
    scene = vh.Scene()
    ann, bob = scene.add_character("Ann"), scene.add_character("Bob", position=(2, 0, 0))
    angles = '<param name="angles">skullbase.flexion=15</param>'
    nod = f"<behavior><type>Posture</type><vh_name>Bob</vh_name>{angles}</behavior>"
    succeed(scene, ann.run(plan(nod, "<behavior><type>GraspClose</type><vh_name>LeftHand</vh_name></behavior>")))
    assert (degrees(ann, "skullbase")[1], degrees(bob, "skullbase")[1]) == pytest.approx((0, 15))
    assert degrees(ann, "l_middle2")[0] > degrees(ann, "r_middle2")[0] + 15


def test_a_failure_halts_its_parallel_steps_and_the_tasks_behind_it(plan):
    scene, body = at_table()
    turn = do("Posture", angles="skullbase.twist=20", end=2)
    first, second = body.run(plan(together(turn, do("Lift", begin=0.5)))), body.run(plan(wait(1)))
    assert finish(scene, first).status is vh.Status.FAILED
    assert (second.status, second.started) == (vh.Status.HALTED, None)
    scene.step(2)
    assert 0 < degrees(body, "skullbase")[0] < 10
    succeed(scene, body.run(plan(wait(0.1))))


def test_tasks_follow_one_another_also_past_a_halted_one(plan):
    scene, body = at_table()
    first, second, third = (body.run(plan(wait(0.5))) for _ in range(3))
    second.halt()
    scene.step(0.2)
    assert [str(task.status) for task in (first, second, third)] == ["running", "halted", "queued"]
    assert succeed(scene, third).started == pytest.approx(first.ended)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (do("Raech"), "unknown behavior 'Raech'. Did you mean 'Reach'?"),
        (do("Reach", objct="Can"), "Did you mean 'object'?"),
        (do("Reach", object="Cann"), "Did you mean 'Can'?"),
        (do("Reach", object="Can", port="lid"), "unknown port 'lid'"),
        (do("Reach"), "needs an object or a position"),
        (do("Reach", position="1 2"), "expected 3 numbers"),
        (do("GraspClose", grasp_type="cylindrcal"), "Did you mean 'cylindrical'?"),
        (do("GraspOpen", hand="foot"), "unknown value 'foot'"),
        (do("Lift", height="10cm"), "with no unit"),
        (do("Lift", height=-1), "more than 0"),
        (do("Move"), "needs a position or a by"),
        (do("Place", onto="Tabel"), "Did you mean 'Table'?"),
        (do("Posture", angles="r_elbow.flexion=200"), "goes from 0 to 145 degrees"),
        (do("Posture", angles="r_elbow.twist=2"), "unknown angle 'twist'"),
        (do("Wait", begin=2, end=1), "must be later than begin"),
        (do("Wait", duration=1, seconds=1), "means the same as"),
        (wait("1$X"), "$X has no value"),
        (call("pickup-it"), "Did you mean 'pick-up'?"),
        (call("pick-up"), "needs the parameter 'object'"),
        (call("pick-up", object="Can", hnd="left"), "Did you mean 'hand'?"),
        (call("nowhere.xml"), "does not exist"),
        ('<behavior type="Rest" vh_name="Bod"/>', "Did you mean 'Body'?"),
        ("<paralel/>", "Did you mean 'parallel'?"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs_with_its_line(plan, step, message):
    scene, body = at_table()
    add_can(scene)
    file = plan(wait(1), "\n\n", step)
    with pytest.raises(vh.InputError) as error:
        body.run(file)
    assert str(error.value).startswith(f"{file}:3: ")
    assert message in str(error.value)
    assert scene.tasks == ()
