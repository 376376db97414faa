"""Inside and outside, for meshes as they come."""

import numpy as np
import pytest
import trimesh
from household import box, cup, mesh_of, rod, shape_from, turned

from vhuman.geometry.solids import distances, pack
from vhuman.geometry.surface import face_normals
from vhuman.geometry.topology import numbered
from vhuman.geometry.tree import build_tree, signed_distances
from vhuman.geometry.vertex_clustering import simplified
from vhuman.world.bullet import mesh_pieces

RADIUS = 0.03


def both_distances(shape, points):
    """By the tree, and by the field."""
    points = np.array(points, float)
    return signed_distances(shape.tree, points)[0], distances(pack([(shape, np.eye(4))]), points)[:, 0]


def spoiled(how):
    ball, rng = trimesh.creation.icosphere(3, RADIUS), np.random.default_rng(0)
    v, f, middles = np.array(ball.vertices), np.array(ball.faces), ball.triangles_center
    some = np.where(rng.random((len(f), 1)) < 0.5, f, f[:, ::-1])
    soup = np.arange(f.size).reshape(-1, 3)
    return {
        "all flipped": (v, f[:, ::-1]),
        "some flipped": (v, some),
        "doubled": (v, np.vstack([f, f])),
        "doubled back to back": (np.vstack([v, v]), np.vstack([f, f[:, ::-1] + len(v)])),
        "loose triangles": (v[some.ravel()], soup),
        "cracked everywhere": (v[some.ravel()] + rng.normal(0, 1e-6, (f.size, 3)), soup),
        "pinholes": (v, some[rng.random(len(f)) > 0.08]),
        "no base": (v, some[middles[:, 1] > -0.7 * RADIUS]),
        "torn side": (v, some[middles[:, 0] < 0.85 * RADIUS]),
        "shell in a shell": (np.vstack([v, v / 2]), np.vstack([f, f[:, ::-1] + len(v)])),
        "needles": (v, np.vstack([f, f[:, [0, 0, 1]]])),
    }[how]


@pytest.mark.parametrize(
    "how",
    [
        *("all flipped", "some flipped", "doubled", "doubled back to back", "loose triangles", "cracked everywhere"),
        *("pinholes", "no base", "torn side", "shell in a shell", "needles"),
    ],
)
def test_a_spoiled_ball_is_still_a_solid_ball(how):
    offset = np.array([120.0, -35, 800])
    vertices, faces = spoiled(how)
    points = np.random.default_rng(1).uniform(-0.04, 0.04, (3000, 3))
    radii = np.linalg.norm(points, axis=1)
    clear = (radii < 0.6 * RADIUS) | (radii > 1.1 * RADIUS)
    exact, rough = both_distances(shape_from(vertices + offset, faces), points[clear] + offset)
    assert np.array_equal(exact < 0, radii[clear] < RADIUS)
    assert np.array_equal(rough < 0, radii[clear] < RADIUS)


def test_overlapping_shells_are_one_solid_though_one_is_flipped():
    bar, post = box((100, 20, 20)), box((24, 100, 24))
    shape = shape_from(np.vstack([bar.vertices, post.vertices]), np.vstack([bar.faces, post.faces[:, ::-1] + 8]))
    for found in both_distances(shape, [(0, 0, 0), (0.04, 0, 0), (0, 0.04, 0), (0.03, 0.03, 0)]):
        assert (found < 0).tolist() == [True, True, True, False]
    points, _ = shape.samples(2000)
    assert not (np.abs(points) < [0.0115, 0.049, 0.0115]).all(1).any()


def test_boxes_that_share_a_face_are_solid():
    mesh = box((40, 40, 40)) + box((40, 40, 40), (0, 40, 0)) + box((40, 40, 40), (40, 0, 0))
    points = [(0, 0.015, 0), (0, 0.025, 0), (0.015, 0, 0), (0.025, 0, 0), (0.03, 0.03, 0)]
    for found in both_distances(shape_from(mesh.vertices, mesh.faces), points):
        assert (found < 0).tolist() == [True, True, True, True, False]


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("wall", [1, 0])
def test_a_cup_with_a_thin_wall_or_a_single_sheet_is_hollow(wall, flipped):
    mesh = cup(35, 35, 100, wall) if wall else turned((0, 0), (35, 0), (35, 100))
    shape = shape_from(mesh.vertices, mesh.faces[:, :: -1 if flipped else 1])
    points = [(0, 0.05, 0), (0.028, 0.02, 0), (0, 0.008, 0), (0.041, 0.05, 0), (0.035 - wall / 2000, 0.05, 0)]
    exact, rough = both_distances(shape, points)
    assert exact[:4] == pytest.approx([0.035 - wall / 1000, 0.007 - wall / 1000, 0.008 - wall / 1000, 0.006], abs=3e-4)
    assert rough[1:4] == pytest.approx(exact[1:4], abs=3e-4)
    assert exact[4] < 0


def test_a_limb_whose_open_ends_are_buried_is_solid():
    mesh = mesh_of("mug")
    assert both_distances(shape_from(mesh.vertices, mesh.faces), [(0.069, 0.048, 0)])[0] < -0.005


@pytest.mark.parametrize("flipped", [False, True])
def test_a_room_is_empty_and_its_furniture_is_not(flipped):
    mesh = box((4000, 2500, 3000), (0, 1250, 0)) + rod(300, (0, 10, 0), (0, 700, 0))
    shape = shape_from(mesh.vertices, mesh.faces[:, :: -1 if flipped else 1])
    assert signed_distances(shape.tree, np.array([(1, 1, 0), (0, 0.4, 0)]))[0] == pytest.approx([0.76, -0.3], abs=0.005)


@pytest.mark.parametrize("name", ["mug", "cup", "knife"])
def test_a_dense_mesh_is_simplified_to_within_a_third_of_a_millimetre(name):
    mesh = mesh_of(name)
    fine = mesh.subdivide(iterations=6 if name == "knife" else 4)
    dense = shape_from(fine.vertices, fine.faces)
    vertices, faces = dense.mesh
    assert len(faces) < len(fine.faces) / 2
    real = build_tree(mesh.vertices, mesh.faces)
    assert np.abs(signed_distances(real, vertices[faces[::3]].mean(1))[0]).max() < 3e-4
    assert np.abs(signed_distances(dense.tree, np.array(fine.vertices[::11]))[0]).max() < 3e-4


def test_simplifying_keeps_a_ball_closed_and_round():
    ball = trimesh.creation.icosphere(6, RADIUS)
    vertices, faces = simplified(np.array(ball.vertices), np.array(ball.faces))
    assert len(faces) < len(ball.faces) / 3
    assert np.abs(face_normals(vertices, faces).sum(0)).max() < 1e-12
    assert np.linalg.norm(vertices[faces].mean(1), axis=1).min() > RADIUS - 3e-4


def test_numbering_agrees_with_sorting():
    keys = np.random.default_rng(0).integers(0, 500, 3000) << 40
    numbers, firsts = numbered(keys)
    assert np.array_equal(keys[firsts][numbers], keys)
    assert sorted(firsts) == sorted(np.unique(keys, return_index=True)[1])


@pytest.mark.parametrize("height", [735, 744, 753])
def test_a_thin_table_top_in_a_room_is_where_the_field_has_it(height):
    mesh = box((3000, 2200, 3000), (0, 1100, 0)) + box((1200, 10, 600), (0, height - 5, 0))
    points = np.random.default_rng(0).uniform((-0.5, 0, -0.2), (0.5, 0.04, 0.2), (200, 3))
    _, rough = both_distances(shape_from(mesh.vertices, mesh.faces), points + np.array([0, height / 1000, 0]))
    assert rough == pytest.approx(points[:, 1], abs=5e-4)


def test_a_large_mesh_goes_to_pybullet_in_pieces_that_macos_takes():
    ball = trimesh.creation.icosphere(6)
    for faces, vertices in (
        (ball.faces, ball.vertices),
        (np.arange(ball.faces.size).reshape(-1, 3), ball.triangles.reshape(-1, 3)),
    ):
        pieces = mesh_pieces(np.array(vertices), np.array(faces))
        assert max(len(own) for own, _ in pieces) <= 8192 and max(len(indices) for _, indices in pieces) <= 32768
        areas = [trimesh.Trimesh(own, indices.reshape(-1, 3), process=False).area for own, indices in pieces]
        assert sum(areas) == pytest.approx(ball.area)
