"""The software renderer, the automatic cameras, and the pictures that they make."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageSequence
from recordings import RED, box, puppet, quad, red, still

from vhuman.formats.recording import Mark, ObjectTrack, Recording
from vhuman.geometry.transforms import transform_points
from vhuman.rendering.closeup import CloseUp
from vhuman.rendering.frame_contents import surfaces_at, working_hands
from vhuman.rendering.moments import lettering, moments
from vhuman.rendering.overview import overview
from vhuman.rendering.palette import Palette
from vhuman.rendering.pictures import write_contact_sheet, write_gif
from vhuman.rendering.raster import Camera, render

FRONT = Camera((0, 1, 1), (0, 1, 0), 90)  # at z = 0 it sees x from -1 to 1 and y from 0 to 2
WALL = [(-1, 2, 0), (-1, 0, 0), (1, 0, 0), (1, 2, 0)]


def yellow(picture):
    return picture[..., :2].min(-1) > 1.8 * picture[..., 2] + 10


def test_a_square_lands_on_its_pixels_with_a_smooth_edge():
    picture = render([quad([(0, 1.5, 0), (0, 1, 0), (0.525, 1, 0), (0.525, 1.5, 0)])], FRONT, (60, 40))
    assert picture.shape == (40, 60, 3) and picture.dtype == np.uint8
    assert red(picture)[10:20, 30:40].all() and red(picture).sum() == 100
    assert picture[15, 39, 1] + 40 < picture[15, 40, 1] < picture[15, 41, 1] - 30


@pytest.mark.parametrize("order", [1, -1])
def test_the_nearer_surface_wins(order):
    assert red(render([quad(WALL), quad(np.add(WALL, (0, 0, -0.001)), (0, 0, 1))][::order], FRONT, (16, 16))).all()


def test_a_back_face_is_lit_like_a_front_face():
    front, back = (render([quad(WALL[::order])], FRONT, (16, 16)).astype(int) for order in (1, -1))
    assert np.abs(front - back).max() <= 1


def test_a_triangle_that_passes_behind_the_eye_is_drawn():
    picture = render([quad([(-99, 0.9, -99), (-99, 0.9, 99), (99, 0.9, 99), (99, 0.9, -99)])], FRONT, (32, 32))
    assert red(picture)[16:].all() and not red(picture)[:16].any()


def test_a_texture_is_upright_and_perspective_correct():
    texture = np.full((64, 64, 3), 200, np.uint8)
    texture[:32, :32, 1:] = 0
    # The texture's middle is at (0.5, 1, -1), which is column 40. Linear interpolation would put it at column 29.
    picture = render([quad([(-1, 2, 0), (-1, 0, 0), (2, 0, -2), (2, 2, -2)], texture=texture)], FRONT, (64, 64))
    assert np.flatnonzero(red(picture)[28]).max() in (39, 40) and not red(picture)[33:].any()


def test_a_fine_texture_averages_out_at_a_distance():
    noise = np.random.default_rng(0).integers(0, 256, (512, 512, 3), np.uint8)
    assert render([quad(WALL, texture=noise)], FRONT, (16, 16))[2:8, 2:14, 0].std() < 5


def test_alpha_cuts_holes():
    texture = np.full((8, 8, 4), 255, np.uint8)
    texture[:, 4:, 3] = 0
    picture = render([quad(WALL, texture=texture), quad(np.add(WALL, (0, 0, -0.01)))], FRONT, (16, 16))
    assert red(picture)[2:14, 9:15].all() and not red(picture)[:, 1:7].any()


def test_textures_are_srgb_and_colours_are_linear():
    textured = quad(WALL, texture=np.full((2, 2, 3), 128, np.uint8))
    painted = replace(quad(WALL, (0.5, 0.5, 0.5)), colors=np.full((4, 3), 2 * 0.2159))
    first, second = (render([surface], FRONT, (8, 8)).astype(int) for surface in (textured, painted))
    assert np.abs(first - second).max() <= 1


def test_a_small_thing_in_a_large_scene_casts_its_shadow_away_from_the_lamp():
    scene = [box((8, 1, 8), (0, 0.5, 0), (0.5, 0.5, 0.5)), box((0.01, 0.05, 0.01), (0, 1.025, 0), RED)]
    for from_right in (False, True):
        picture = render(scene, Camera((0, 1.2, 0.2), (0, 1, 0), 30, from_right), (96, 96))
        dark = (picture[..., 0] < 0.85 * np.median(picture[..., 0])) & ~red(picture)
        left, right = dark[:, :41].sum(), dark[:, 55:].sum()
        assert (left if from_right else right) > 40 and min(left, right) == 0


def test_degenerate_input_draws_the_empty_studio():
    empty = render([], FRONT, (16, 16))
    junk = [quad([(0, 1, 0)] * 4), replace(quad(WALL), faces=np.zeros((0, 3), int))]
    junk.append(replace(quad(WALL), vertices=np.full((4, 3), np.nan)))
    assert np.abs(render(junk, FRONT, (16, 16)).astype(int) - empty).max() <= 1
    assert red(render([box((1, 1, 1), color=RED)], Camera((0, 3, 0), (0, 0, 0)), (8, 8)))[4, 4], "looking straight down"
    with pytest.raises(ValueError, match="apart from its target"):
        Camera((0, 1, 0), (0, 1, 0))


@pytest.mark.parametrize(("side", "heading"), [("r", 0.0), ("l", 2.5)])
def test_the_close_up_shows_hand_and_object_and_glides(side, heading):
    recording = puppet(side, heading, at=(3, 0, -2))
    follow = CloseUp(recording, working_hands(recording)[0])
    cameras, others = follow.cameras(), follow.cameras(other_side=True)
    for frame in (0, 7, 13):
        picture = render(surfaces_at(recording, frame), cameras[frame], (48, 48))
        assert red(picture).mean() > 0.05
    assert yellow(picture).mean() > 0.005
    ahead = np.array([camera.frame[:3, 2] for camera in cameras])
    assert (ahead[1:] * ahead[:-1]).sum(1).min() > np.cos(np.radians(15))
    assert ahead[13] @ others[13].frame[:3, 2] < 0.5


def test_the_close_up_goes_round_an_obstacle():
    recording = puppet()
    camera = CloseUp(recording, working_hands(recording)[0]).cameras()[13]
    screen = box((0.3, 0.3, 0.3), (camera.eye + camera.target) / 2)
    recording = replace(recording, objects=(*recording.objects, *still(screen, frames=16).objects))
    cameras = camera, CloseUp(recording, working_hands(recording)[0]).cameras()[13]
    before, after = (red(render(surfaces_at(recording, 13), c, (48, 48))).mean() for c in cameras)
    assert before == 0 and after > 0.05


@pytest.mark.parametrize("side", ["l", "r"])
def test_without_marks_the_busier_hand_is_followed(side):
    assert [hand.side for hand in working_hands(replace(puppet(side), marks=()))] == [side]


def pair():
    a, b = puppet(), puppet("l", 2.0, name="Other", at=(2, 0, 1))
    return Recording(10, 16, a.characters + b.characters, a.objects + b.objects, a.marks + b.marks)


@pytest.mark.parametrize("aspect", [0.6, 2.0])
def test_the_overview_holds_everyone_and_no_more(aspect):
    recording = pair()
    camera = overview(recording, working_hands(recording), aspect)
    points = transform_points(camera.view, np.vstack([s.vertices for f in (0, 15) for s in surfaces_at(recording, f)]))
    assert 0.75 < np.abs(points[:, :2] / points[:, 2:] / camera.slope / (aspect, 1)).max() < 1


def test_moments_tell_the_story():
    recording = puppet(frames=41)
    marks = Mark(1.5, "grasp", "Body", "r", "Mug"), Mark(3.1, "release", "Body", "r", "Mug")
    recording = replace(recording, marks=marks)
    frames, labels = zip(*moments(recording, working_hands(recording), 5), strict=True)
    assert labels == ("reach", "grasp Mug", "carry", "release Mug", "end") and frames[1:] == (15, 23, 31, 40)
    assert lettering("Zoë's\nmug") == "Zoe's mug"


def test_a_contact_sheet_has_a_close_up_row_for_each_hand():
    file, calls = io.BytesIO(), []
    write_contact_sheet(pair(), file, lambda *call: calls.append(call), tile=96, columns=3)
    sheet = np.asarray(Image.open(file))
    assert calls == [(1, 3), (2, 3), (3, 3)]
    assert red(sheet[-100:, -100:]).mean() > 0.05 and red(sheet[-200:-100, -100:]).mean() > 0.05
    assert 0 < red(sheet[:-200]).mean() + yellow(sheet[:-200]).mean() < 0.01


@pytest.mark.parametrize(("write", "kind"), [(write_contact_sheet, "PNG"), (write_gif, "GIF")])
def test_sparse_recordings_still_give_a_picture(write, kind):
    bare = ObjectTrack("Bare", (), (), np.tile(np.eye(4), (2, 1, 1)))
    size = {"tile": 32} if kind == "PNG" else {"height": 32}
    for recording in (puppet(frames=1), still(box((1, 1, 1))), Recording(30, 2, (), (bare,)), Recording(30, 1, (), ())):
        file = io.BytesIO()
        write(recording, file, **size)
        assert Image.open(file).format == kind


@pytest.mark.parametrize("fps", [10, 30, 60])
def test_a_gif_plays_at_real_speed_and_does_not_flicker(fps):
    file = io.BytesIO()
    write_gif(replace(puppet(frames=25), fps=fps, marks=()), file, height=64)
    frames = [(f.info["duration"], np.asarray(f.convert("RGB"))) for f in ImageSequence.Iterator(Image.open(file))]
    delays, pictures = zip(*frames, strict=True)
    assert sum(delays[:-1]) == pytest.approx(24_000 / fps, abs=5) and min(delays) >= 50
    assert all((picture[:8, :8] == pictures[0][:8, :8]).all() for picture in pictures)
    assert (pictures[0][:64] != pictures[-1][:64]).any()


def test_the_palette_keeps_gradients_and_small_patches():
    picture = np.tile(np.arange(60, 188, dtype=np.uint8)[None, :, None], (64, 1, 3))
    picture[:4, :4] = 250, 10, 10
    assert np.abs(np.asarray(Palette([picture]).apply(picture).convert("RGB")).astype(int) - picture).max() <= 3
