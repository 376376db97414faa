"""Within a budget, the next step is planned while this one plays. What is planned so is only a first guess."""

import numpy as np
import pytest
from staging import TICK, add_can, at_table, succeed

from vhuman.behaviors import approach


@pytest.fixture
def searches(monkeypatch):
    """For each search for a stance, whether it is made ahead of its step."""
    made, search, rehearse = [], approach.plan_from_a_stance, approach.DryRun.plan

    def ahead(*given):
        made.append(True)
        return rehearse(*given)

    def counted(arms, *given):
        made.extend([False] * (arms[0].actor.context is arms[0].actor.world.body(arms[0].actor.body).context))
        return search(arms, *given)

    monkeypatch.setattr(approach, "plan_from_a_stance", counted)
    monkeypatch.setattr(approach.DryRun, "plan", ahead)
    return made


def room(budget=1.0):
    scene, body = at_table()
    add_can(scene)
    scene.add_object("Side", box=(1.6, 0.85, 0.6), position=(0, 0.425, -2.5), fixed=True)
    scene._loop.scheduler.budget = budget  # with no warming up
    return scene, body


def until_planned_ahead(scene, body):
    for _ in range(100_000):
        if body._actor.speculative_plan is not None:
            return body._actor.speculative_plan
        scene._loop.scheduler.begin_step()
        scene._loop.scheduler._plan_ahead() if scene._simulation.lookahead else scene.step(TICK)
    raise AssertionError("nothing is planned ahead")


def test_the_place_to_stand_for_a_carry_is_chosen_during_the_reach(searches):
    scene, body = room()
    task = body.run("pick-and-place", object="Can", onto="Side", position=(0.3, 0, -2.35))
    stance = until_planned_ahead(scene, body).stance
    assert scene["Can"].position[2] > 0 and task.grasp is None
    succeed(scene, task)
    assert searches == [False, True]
    assert np.allclose(body.position[::2], stance.place[:2])
    assert np.allclose(scene["Can"].position[::2], (0.3, -2.35), atol=0.005)


def test_a_queued_pick_up_is_planned_during_the_walk_before_it(searches):
    scene, body = room()
    body.position = (0, 0, -1.2)
    body.run("walk-to", position=(0, 0, 0), heading=0)
    task = body.run("pick-up", object="Can")
    planned = until_planned_ahead(scene, body).plan
    assert body.position[2] < -0.5
    assert np.allclose(succeed(scene, task)._notes.grasps[0].wrist, planned.grasp.wrist, atol=2e-3)


def test_it_is_planned_afresh_once_its_object_has_moved(searches):
    scene, body = room()
    body.position = (0, 0, -1.2)
    body.run("walk-to", position=(0, 0, -0.6), heading=90)
    task = body.run("pick-up", object="Can")
    planned = until_planned_ahead(scene, body).stance
    scene["Can"].position = scene["Can"].position + np.array([0.7, 0, 0])
    succeed(scene, task)
    assert searches == [True, False] and abs(body.position[0] - planned.place[0]) > 0.2


def test_a_place_that_is_blocked_meanwhile_is_not_walked_into():
    scene, body = room()
    task = body.run("pick-and-place", object="Can", onto="Side", position=(0.3, 0, -2.35))
    x, z, _ = until_planned_ahead(scene, body).stance.place
    scene.add_object("Crate", box=(0.3, 0.5, 0.3), position=(x, 0.25, z), fixed=True)
    succeed(scene, task)
    assert not body._actor.violations


def test_nothing_is_planned_ahead_without_a_budget(searches):
    scene, body = room(budget=None)
    succeed(scene, body.run("pick-and-place", object="Can", onto="Side", position=(0.3, 0, -2.35)))
    assert searches == [False, False] and not scene._simulation.lookahead
