"""Grasp sets spare the search for a known hand and shape, and do not change a clip by being stored."""

import numpy as np
import pytest
from staging import add_can, at_table

import vhuman as vh
from vhuman.actor.arm import Arm
from vhuman.grasping import search
from vhuman.motion import grasp_sets
from vhuman.motion.anatomy import Anatomy
from vhuman.scene.character_loader import make_anatomy
from vhuman.world.bodies import box_over_time


@pytest.fixture
def searches(monkeypatch, tmp_path):
    """With no set in memory or on disk. Lists the searches that are made."""
    made, finalists = [], search.finalists
    for module in (search, grasp_sets):
        monkeypatch.setattr(module, "finalists", lambda *given: made.append(given) or finalists(*given))
    monkeypatch.setattr(grasp_sets, "_source", lambda: str(tmp_path))
    return made


def picked_up(x, z, heading=0, seed=0, neighbours=(), height=1.75):
    scene, body = at_table(height, seed=seed)
    scene.add_object("Can", cylinder=(0.031, 0.11), position=(x, 0, z), heading=heading, on="Table")
    for k, (dx, dz) in enumerate(neighbours):
        scene.add_object(f"Box{k}", box=(0.06, 0.1, 0.06), position=(x + dx, 0, z + dz), on="Table")
    task = body.run("pick-up", object="Can")
    while task.grasp is None and not task.done:
        scene.step(1 / 60)
    assert task.grasp is not None, task.reason
    return body._actor.pose


def test_a_known_shape_in_a_new_place_among_new_neighbours_needs_no_search(searches):
    picked_up(-0.2, 0.45)
    assert len(searches) == 1
    picked_up(-0.33, 0.4, heading=70, neighbours=[(0.13, 0.05), (0.02, 0.16)])
    assert len(searches) == 1


def test_a_set_from_the_disk_gives_the_same_pose_and_another_seed_another(searches):
    cold = picked_up(-0.2, 0.45)
    grasp_sets._slot.cache_clear()
    assert np.array_equal(picked_up(-0.2, 0.45), cold) and len(searches) == 1
    assert not np.allclose(picked_up(-0.2, 0.45, seed=1), cold)


def test_like_hands_share_a_set_whoever_has_filled_it(searches, monkeypatch):
    cold = picked_up(-0.2, 0.45, height=1.68)
    another_cache = f"{grasp_sets._source()} again"
    monkeypatch.setattr(grasp_sets, "_source", lambda: another_cache)
    picked_up(-0.2, 0.45, height=1.8)
    assert np.array_equal(picked_up(-0.2, 0.45, height=1.68), cold) and len(searches) == 2
    picked_up(-0.15, 0.35, height=1.3)
    assert len(searches) == 3


def test_a_scaled_hand_and_collider_are_those_that_would_be_fitted_to_the_figure():
    scaled = make_anatomy(height=1.63)
    fitted = Anatomy(scaled.figure)
    assert scaled.standard is make_anatomy().standard is not scaled
    ours, theirs, frames = scaled.hands["r"], fitted.hands["r"], scaled.figure.skeleton.frames(scaled.rest)
    posture = ours.posture(scaled.rest)
    assert ours.length == pytest.approx(theirs.length) and np.allclose(ours.pads, theirs.pads, atol=1e-3)
    assert np.allclose(ours.skin_points(posture), theirs.skin_points(posture))
    assert np.allclose(ours.fine_skin(), theirs.fine_skin())
    assert np.allclose(ours.sensors.positions(frames), theirs.sensors.positions(frames), atol=1e-3)
    assert np.allclose(*(box_over_time(own.collider.address, frames[None]) for own in (scaled, fitted)), atol=0.01)


def test_prepare_fills_the_sets_that_a_pick_up_then_uses(searches, monkeypatch, write, command):
    monkeypatch.setattr(grasp_sets, "HEIGHTS", (0.95, 1.15))
    can = '<object name="Can" cylinder="0.031 0.11" position="1 0 1" on="floor"/>'
    assert (
        "B, Can: 4 grasp sets" in command("prepare", write("a.xml", f'<scene><character name="B"/>{can}</scene>')).out
    )
    searches.clear()
    picked_up(0.25, 0.42, heading=100)
    assert not searches


def test_a_stored_grasp_that_fails_as_it_closes_is_not_tried_again(monkeypatch):
    tried, take = [], Arm.take

    def fails_once(arm, *arguments):
        tried.append(arm.grasp.wrist)
        return take(arm, *arguments) if len(tried) > 1 else vh.Failure("it slips")

    monkeypatch.setattr(Arm, "take", fails_once)
    scene, body = at_table()
    body.run("pick-up", object=add_can(scene))
    assert scene.bake().succeeded and np.abs(tried[0] - tried[1]).max() > 0.01
