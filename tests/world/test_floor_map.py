"""The scene's one map of its floor, and the ways over it."""

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

import vhuman as vh
from vhuman.world import floor_plan
from vhuman.world.floor_map import FloorMap, Obstacles, Probe

CELL, FIRST, END = 0.07, np.array([-31, -20]), np.array([160, 33])


@pytest.fixture
def hall():
    scene = vh.Scene()
    for k in range(4):
        scene.add_object(f"Table{k}", box=(1.2, 0.8, 0.6), position=(3 * k, 0.4, 0.2), heading=20 * k, fixed=True)
    return scene


def obstacles(scene):
    return Obstacles([thing.state for thing in scene._simulation.world.things.values()], Probe(0.0, 13, 1.0))


def measured(scene):
    points = CELL * (FIRST + np.indices(END - FIRST).reshape(2, -1).T)
    return obstacles(scene).room(points, np.ones(len(scene.objects), bool)).reshape(END - FIRST)


def test_only_the_tiles_by_a_thing_that_has_changed_are_made_anew(hall, monkeypatch):
    floor_map, made, room = FloorMap(), [], Obstacles.room
    monkeypatch.setattr(Obstacles, "room", lambda own, points, near: made.append(points) or room(own, points, near))

    def tiles_made():
        made.clear()
        mapped, places = floor_map.room(obstacles(hall), CELL, FIRST, END), [points[:, 0].min() for points in made]
        assert np.allclose(mapped, measured(hall))
        return places

    assert len(tiles_made()) > 10 and not tiles_made()
    hall["Table3"].position = (9.3, 0.4, 0.5)
    assert min(tiles_made()) > 6
    hall.remove("Table0")
    assert max(tiles_made(), default=0) < 2


@pytest.mark.parametrize("seed", range(4))
def test_the_costs_over_a_grid_are_dijkstras(seed):
    rng, (width, depth) = np.random.default_rng(seed), (23, 17)
    tolls = np.where(rng.random((width, depth)) < 0.35, np.inf, rng.uniform(1, 5, (width, depth)))
    tolls[5, 7], cells = 1.0, np.indices((width, depth)).reshape(2, -1).T
    apart = np.linalg.norm(cells[:, None] - cells, axis=2)
    a, b = np.nonzero((apart > 0) & (apart < 1.5))
    weights = (tolls.ravel()[a] + tolls.ravel()[b]) / 2 * apart[a, b]
    costs, (before, queue) = np.full(tolls.size, np.inf), np.full((2, tolls.size), -1)
    floor_plan._spread(tolls, 5 * depth + 7, costs, before, queue, np.zeros(tolls.size, bool))
    assert np.allclose(costs, dijkstra(coo_array((weights, (a, b))).tocsr(), indices=5 * depth + 7))
    assert np.isfinite(costs).sum() > 100 and (costs[before[before >= 0]] < costs[before >= 0]).all()
