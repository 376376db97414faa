"""Planners are functions of a state: they leave the scene alone, and the scene cannot change what they see."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from staging import TICK, add_can, at_table

from vhuman.animation.route import Route
from vhuman.geometry.transforms import rigid
from vhuman.motion import motion_request
from vhuman.motion.grasp_planner import GraspRequest, plan_grasp
from vhuman.motion.motion_request import MotionRequest
from vhuman.motion.plan_cache import CacheKey, PlanCache
from vhuman.support.failure import Code, Failure


def afresh(state, world):
    return replace(state, world=world, context=replace(state.context, cache=PlanCache(), rng=np.random.default_rng(0)))


def grasp_plan(state, thing):
    return plan_grasp([state.arms["r"]], GraspRequest(state.world[thing]))


def test_a_worker_plans_the_same_from_a_detached_state_while_the_scene_changes():
    scene, body = at_table()
    can, state = add_can(scene), body._actor.state()
    expected, detached = grasp_plan(afresh(state, state.world), can._thing), afresh(state, state.world.detached())
    can.position = (0.4, 1.2, 0.6)
    scene.remove("Table")
    body.run("walk-to", position=(2, 0, 0))
    with ThreadPoolExecutor(1) as pool:
        planning = pool.submit(grasp_plan, detached, can._thing)
        while not planning.done():
            scene.step(TICK)
    assert planning.result().grasp.wrist_in_world == pytest.approx(expected.grasp.wrist_in_world)
    assert planning.result().motion.route.control == pytest.approx(expected.motion.route.control)


def test_planning_ahead_from_another_stance_leaves_the_scene_as_it_is():
    scene, body = at_table()
    can, actor = add_can(scene), body._actor
    assert body.run("pick-up", object=can).wait().status == "succeeded"
    before, state = (actor.frames.copy(), actor.base.copy(), can._thing.transform.copy()), actor.state()
    there = state.standing_at(rigid(position=(0, 0, -2)) @ state.root_transform, np.array([0, -0.2, 0]))
    assert there.world[can._thing].centre - can._thing.centre == pytest.approx([0, -0.2, -2], abs=1e-6)
    assert can._thing in there.world.near(there.arms["r"].wrist[None, :3, 3], 0.2)
    assert can._thing not in there.world.near(state.arms["r"].wrist[None, :3, 3], 0.05)
    assert all(map(np.array_equal, before, (actor.frames, actor.base, can._thing.transform)))
    with pytest.raises(AttributeError, match="cannot be changed"):
        there.world[can._thing].transform = np.eye(4)


@pytest.mark.parametrize("side", "lr")
def test_a_route_that_wrings_the_forearm_a_little_is_turned_back(monkeypatch, side):
    arm = at_table()[1]._actor.state().arms[side]
    start = arm.angles
    start[[-8, -3]] = np.radians([30, 80])
    control = np.tile(start, (8, 1))
    control[1:-1, -3] = np.radians(107)
    wrung = Route.through(arm.limb.chain, arm.base, control)
    monkeypatch.setattr(motion_request, "candidate_routes", lambda *_: [wrung])
    route = replace(MotionRequest.of(arm), angles=start).plan(start).route
    most = [max(abs(arm.limb.twist(at)) for at in own.at(np.linspace(0, 1, 41))) for own in (wrung, route)]
    assert np.degrees(most[0]) > 104 and 90 < np.degrees(most[1]) < 100.5


def test_a_route_that_would_wring_the_forearm_is_refused(monkeypatch):
    _, body = at_table()
    arm = body._actor.state().arms["r"]
    goal = arm.angles + 0.3 * (np.arange(len(arm.angles)) == len(arm.angles) - 8)
    MotionRequest.of(arm).plan(goal)
    control = np.linspace(arm.angles, goal, 8)
    control[1:-1, -3] = np.radians(125)
    wrung = Route.through(arm.limb.chain, arm.base, control)
    monkeypatch.setattr(motion_request, "candidate_routes", lambda *_: [wrung])
    with pytest.raises(Failure, match="twisted too far") as raised:
        MotionRequest.of(afresh(arm.actor, arm.world).arms["r"]).plan(goal)
    assert raised.value.code is Code.OUT_OF_REACH


def test_the_plan_cache_forgets_the_kinds_that_were_used_least_lately():
    cache, keys = PlanCache(), [CacheKey(kind, np.array([float(k)])) for kind in range(200) for k in range(40)]
    for key in keys:
        cache.learn(key, key)
        assert cache.recall(keys[0]) is keys[0]
    assert cache.recall(keys[-1]) is keys[-1] and sum(cache.recall(key) is not None for key in keys) <= 2500


def test_a_state_is_freed_without_the_collector():
    scene, body = at_table()
    body.run("walk-to", position=(0, 0, -2))
    scene.step(0.5)
    gc.disable()
    try:
        state = body._actor.state(with_forecast=True)
        assert state.arms["r"].other.other.actor is state
        state = weakref.ref(state)
        assert state() is None
    finally:
        gc.enable()
