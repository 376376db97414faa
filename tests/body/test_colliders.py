"""The sphere trees against the skin that they stand for, and the queries against brute force."""

from __future__ import annotations

import numpy as np
import pytest
from household import shape_of

import vhuman as vh
from vhuman.body.colliders import SKIN, Part
from vhuman.collision.policy import ContactPolicy
from vhuman.collision.world import Pairing
from vhuman.geometry.sphere_tree import sphere_centres
from vhuman.geometry.surface import merged
from vhuman.geometry.transforms import inverse, rigid, rotation, transform_points, unit
from vhuman.geometry.tree import signed_distances
from vhuman.world.objects import Thing
from vhuman.world.swept_volume import SweptVolume

WITH_AN_OBJECT = tuple((part, None) for part in SKIN)


@pytest.fixture(scope="module")
def actor():
    return vh.Scene().add_character("Body", height=1.68, build=0.8)._actor


def random_frames(actor, rng):
    return actor.skeleton.frames(actor.skeleton.constrained(rng.normal(0, 0.6, actor.pose.shape)))


def test_the_nodes_hold_their_leaves_in_poses_that_it_was_not_built_for(actor):
    tree, rng = actor.anatomy.collider.arrays, np.random.default_rng(1)
    parents = np.full(len(tree.radii), -1)
    for node, (first, count) in enumerate(tree.children):
        parents[first : first + count] = node
    leaves = np.flatnonzero(tree.children[:, 1] == 0)
    for _ in range(6):
        centres, above = sphere_centres(tree, random_frames(actor, rng)), parents[leaves]
        while (kept := above >= 0).any():
            reach = np.linalg.norm(centres[leaves] - centres[above], axis=1) + tree.radii[leaves]
            excess = (reach - tree.radii[above])[kept]
            assert excess.max() < 0.015 and (excess > 0.001).sum() < len(leaves) / 1000
            above = np.where(kept, parents[above], -1)


@pytest.mark.parametrize("name", ["book", "mug", "bat"])
def test_the_gap_to_an_object_is_that_of_the_real_skin(actor, name):
    rng, shape = np.random.default_rng(2), shape_of(name)
    for _ in range(6):
        frames = random_frames(actor, rng)
        skin = merged(actor.anatomy.figure.posed(frames))[0]
        way = unit(rng.normal(size=3))
        place = rigid(rotation(rng.normal(size=3)))
        place[:3, 3] = skin[(skin @ way).argmax()] + (0.01 + shape.radius) * way - transform_points(place, shape.centre)
        real = signed_distances(shape.tree, transform_points(inverse(place), skin))[0].min()
        pairing = Pairing(actor.body, frames[None], Thing(name, shape, place, 1), place[None, None], WITH_AN_OBJECT)
        assert pairing.gaps(np.ones(len(SKIN))).min() == pytest.approx(real, abs=0.003)


def test_a_wall_of_a_millimetre_through_an_arm_is_deep_in_it():
    scene = vh.Scene()
    body = scene.add_character("Body")
    sheet = scene.add_object("Sheet", box=(0.1, 0.001, 0.3), position=(3, 1, 0), fixed=True)._thing
    middle = (body.joint("r_elbow")[0] + body.joint("r_wrist")[0]) / 2 - (0.01, 0, 0)
    violation = scene._simulation.collisions.check(SweptVolume.still({}, {sheet: rigid(position=middle)}))
    assert (violation.obstacle, violation.obstacle_part) == (body._actor.body, Part.RIGHT_FOREARM)


def test_a_sweep_finds_the_first_moment_and_lets_a_movement_leave_a_contact():
    scene = vh.Scene()
    scene.add_object("Wall", box=(0.1, 1, 1), position=(1, 0.5, 0), fixed=True)
    box = scene.add_object("Box", box=(0.1, 0.1, 0.1), position=(0, 0, 0), on="floor")._thing
    times = np.linspace(0, 1, 101)
    start, collisions = SweptVolume.still({}, {box: box.transform}).at(times), scene._simulation.collisions
    through = start.transformed(rigid(position=np.outer(times, (2, 0.2, 0))))
    violation = collisions.sweep(through)
    assert str(violation) == "Wall is in the way of Box" and violation.time == pytest.approx(0.45, abs=0.011)
    assert collisions.sweep(start.transformed(rigid(position=np.outer(times, (0.5, 0.2, 0))))) is None
    assert collisions.sweep(through, ContactPolicy(ignored=[violation.obstacle])) is None
    assert collisions.sweep(start.transformed(rigid(position=np.outer(times, (0, -0.01, 0))))).obstacle.name == "floor"
