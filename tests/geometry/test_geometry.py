"""Transforms and distances, against scipy, trimesh and formulas."""

import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation, Slerp

from vhuman.geometry import transforms as tf
from vhuman.geometry.linear import solve_positive
from vhuman.geometry.primitives import primitive
from vhuman.geometry.shape import Shape
from vhuman.geometry.solids import distances, pack
from vhuman.geometry.surface import Material, Surface, vertex_normals
from vhuman.geometry.tree import build_tree, cast, signed_distances
from vhuman.geometry.vectors import cos_and_sin

TURNS = Rotation.random(200, 0)
RING, TUBE = 0.04, 0.015


def points_within(half, count=400):
    return np.random.default_rng(1).uniform(-half, half, (count, 3))


def shape_of(mesh):
    vertices, faces = np.array(mesh.vertices), np.array(mesh.faces)
    return Shape((Surface(vertices, faces, vertex_normals(vertices, faces)),))


def from_torus(points):
    return np.hypot(np.hypot(points[:, 0], points[:, 1]) - RING, points[:, 2]) - TUBE


@pytest.fixture(scope="module")
def torus():
    return trimesh.creation.torus(RING, TUBE, major_sections=96, minor_sections=48)


def test_rotations_agree_with_scipy():
    matrices = TURNS.as_matrix()
    assert np.allclose(tf.rotation(TURNS.as_rotvec()), matrices)
    assert np.allclose(tf.rotation_vector(matrices), TURNS.as_rotvec())
    assert np.allclose(tf.quaternion(matrices), TURNS.as_quat(canonical=True))
    assert np.allclose(tf.from_quaternion(-3 * TURNS.as_quat()), matrices)


@pytest.mark.parametrize("angle", [0, 1e-10, np.pi - 1e-9, np.pi], ids=["none", "tiny", "nearly half", "half"])
@pytest.mark.parametrize("axis", [(1, 0, 0), (0, 1, 0), (0, 0, 1), (0.6, -0.8, 0)])
def test_degenerate_turns_survive_a_round_trip(angle, axis):
    matrix = Rotation.from_rotvec(angle * np.array(axis)).as_matrix()
    assert np.allclose(tf.rotation(tf.rotation_vector(matrix)), matrix, atol=1e-8)


def test_rigid_transforms_invert_and_move_points():
    points = points_within(2, 200)
    transforms = tf.rigid(TURNS.as_matrix(), points[::-1])
    assert np.allclose(tf.inverse(transforms), np.linalg.inv(transforms))
    assert np.allclose(tf.transform_points(transforms, points), TURNS.apply(points) + points[::-1])


def test_interpolation_is_a_slerp_and_a_line():
    start, end = tf.rigid(TURNS[:2].as_matrix(), [(0, 0, 0), (1, 2, 3)])
    shares = np.linspace(0, 1, 7)
    found = tf.between(start, end, shares)
    assert np.allclose(found[:, :3, :3], Slerp([0, 1], TURNS[:2])(shares).as_matrix())
    assert np.allclose(found[:, :3, 3], shares[:, None] * [1, 2, 3])


def test_the_small_solver_agrees_with_lapack():
    root = np.random.default_rng(2).normal(size=(6, 6))
    matrix, vector = root @ root.T + np.eye(6), np.arange(6.0)
    expected = np.linalg.solve(matrix, vector)
    solve_positive(matrix, vector)
    assert np.allclose(vector, expected)


def test_the_tree_finds_the_nearest_of_all_triangles():
    triangles = points_within(1, 600).reshape(-1, 3, 3) * 0.2 + points_within(1, 200)[::-1, None]
    points = points_within(1.5, 60)
    found, feet = signed_distances(build_tree(triangles.reshape(-1, 3), np.arange(600).reshape(-1, 3)), points)
    for point, distance, foot in zip(points, found, feet, strict=True):
        candidates = trimesh.triangles.closest_point(triangles, np.tile(point, (200, 1)))
        assert abs(distance) == pytest.approx(np.linalg.norm(candidates - point, axis=1).min())
        assert np.linalg.norm(foot - point) == pytest.approx(abs(distance))


def test_the_tree_knows_the_inside_of_a_concave_mesh(torus):
    points = points_within(0.06)
    assert (from_torus(points) < 0).sum() > 20
    assert np.allclose(signed_distances(shape_of(torus).tree, points)[0], from_torus(points), atol=1e-4)


def test_an_open_scan_still_has_an_inside():
    ball = trimesh.creation.icosphere(3, 0.05)
    tree = build_tree(ball.vertices, ball.faces[ball.triangles_center[:, 1] > -0.04])
    assert np.sign(signed_distances(tree, np.array([[0, 0, 0], [0, 0.03, 0], [0, -0.08, 0]]))[0]).tolist() == [
        -1,
        -1,
        1,
    ]


def test_rays_stop_at_the_first_surface_and_miss_the_hole(torus):
    starts, ways = np.array([[-1, 1e-4, 1e-4], [0, 0, 1], [1, 0, 0]]), np.array([[2.0, 0, 0], [0, 0, -1], [1, 0, 0]])
    assert cast(shape_of(torus).tree, starts, ways) == pytest.approx([(1 - RING - TUBE) / 2, np.inf, np.inf], abs=1e-4)


def test_a_placed_field_is_exact_near_the_surface_and_never_too_large_far_off(torus):
    placement = tf.rigid(TURNS[5].as_matrix(), (1, 2, 3))
    solids = pack([(shape_of(torus), placement)])
    near = points_within(0.06, 6000)
    near, far = near[np.abs(from_torus(near)) < 0.003], points_within(0.5)
    assert np.abs(distances(solids, tf.transform_points(placement, near))[:, 0] - from_torus(near)).max() < 2.5e-4
    found = distances(solids, tf.transform_points(placement, far))[:, 0]
    assert (found < from_torus(far) + 0.002).all()
    assert (found > 0.6 * from_torus(far) - 0.002).all()


@pytest.mark.parametrize(
    ("form", "half", "volume"),
    [
        ("box", (0.02, 0.05, 0.03), 8 * 0.02 * 0.05 * 0.03),
        ("sphere", (0.04, 0.04, 0.04), 4 / 3 * np.pi * 0.04**3),
        ("cylinder", (0.03, 0.06, 0.03), np.pi * 0.03**2 * 0.12),
    ],
)
def test_a_primitives_formula_agrees_with_its_mesh(form, half, volume):
    shape, points = primitive(form, np.array(half), Material()), points_within(0.08)
    placement = tf.rigid(TURNS[7].as_matrix(), (0.3, 0, -1))
    found = distances(pack([(shape, placement)]), tf.transform_points(placement, points))[:, 0]
    assert np.allclose(found, signed_distances(shape.tree, points)[0], atol=3e-4)
    assert shape.volume == pytest.approx(volume, rel=0.02)


@pytest.mark.parametrize("count", [20, 70, 150, 400])
def test_inside_is_right_among_many_overlapping_shells(count):
    centres = np.outer(np.linspace(-0.26, 0.26, count), [0, 1, 0])
    sizes = np.random.default_rng(0).uniform(0.95, 1.05, (count, 3)) * [0.018, 0.05, 0.2]
    boxes = [
        trimesh.creation.box(size).subdivide().apply_translation(at) for size, at in zip(sizes, centres, strict=True)
    ]
    slats, points = trimesh.util.concatenate(boxes), points_within(1, 3000) * [0.05, 0.33, 0.15]
    within = (np.abs(points[:, None] - centres) < sizes / 2).all(2).any(1)
    assert np.array_equal(signed_distances(build_tree(slats.vertices, slats.faces), points)[0] < 0, within)


def test_the_kernels_cosine_and_sine_are_numpys():
    angles = np.r_[np.random.default_rng(0).uniform(-20, 20, 500), np.pi * np.arange(-8, 9) / 4]
    assert np.abs([*map(cos_and_sin, angles)] - np.column_stack([np.cos(angles), np.sin(angles)])).max() < 1e-14


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 11, 108])
def test_a_positive_system_of_any_size_is_solved(size):
    rng = np.random.default_rng(size)
    root, vector = rng.normal(size=(size, size)), rng.normal(size=size)
    matrix, solved = root @ root.T + np.eye(size), vector.copy()
    solve_positive(np.tril(matrix), solved)
    assert np.allclose(matrix @ solved, vector)
