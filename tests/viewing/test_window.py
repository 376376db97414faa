"""The window, on a virtual screen of its own, and its state without one."""

import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pyglet
import pytest
from recordings import puppet, quad, red
from virtual_screen import xvfb

from vhuman.formats.recording import Recording
from vhuman.geometry.transforms import transform_points
from vhuman.rendering.frame_contents import surfaces_at
from vhuman.rendering.raster import Camera, render
from vhuman.viewing.state import DrawState, Orbit, Playhead
from vhuman.viewing.window import open_window, show

SIZE = 480, 360


@pytest.fixture(scope="module")
def screen():
    with xvfb() as display, pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISPLAY", display)
        yield


@pytest.fixture
def window(screen):
    window = open_window("test", SIZE)
    yield window
    window.close()


@pytest.fixture
def player(window):
    from vhuman.viewing.player import Player

    player = Player(window, puppet())
    press(player, "H")
    return player


def send(player, *event):
    player.window.dispatch_event(*event)
    player.window.dispatch_events()


def press(player, *names):
    for name in names:
        symbol = getattr(pyglet.window.key, name)
        send(player, "on_key_press", symbol, 0)
        send(player, "on_text_motion", symbol)


def drag(player, start, end, button=1):
    send(player, "on_mouse_press", *start, button, 0)
    send(player, "on_mouse_drag", *end, end[0] - start[0], end[1] - start[1], button, 0)


def pixels():
    assert pyglet.gl.glGetError() == 0
    image = pyglet.image.get_buffer_manager().get_color_buffer().get_image_data()
    return np.frombuffer(image.get_bytes("RGBA", 4 * SIZE[0]), np.uint8).reshape(SIZE[1], SIZE[0], 4)[::-1, :, :3]


def scene(player):
    """What the window shows between the key hint and the timeline."""
    player.on_draw()
    return pixels()[50:-52].astype(int)


def test_playback_loops_pauses_and_stays_in_range():
    playback = Playhead(10, 11)
    frames = []
    for dt in (0.35, 1.0, 0.6):
        playback.advance(dt)
        frames.append(playback.frame)
    assert frames == [3, 10, 1]
    playback.seek(-4)
    playback.advance(0.5)
    assert playback.frame == 0


def test_panning_keeps_the_scene_under_the_pointer_and_orbiting_never_flips():
    base, orbit = Camera((1, 2, 3), (0, 1, 0)), Orbit()
    orbit.pan(base, 0.25, 0.1)
    x, y, z = transform_points(orbit.applied(base).view, base.target)
    assert np.array([x, -y]) / z / base.slope / 2 == pytest.approx([0.25, 0.1])
    orbit.turn(base, 0, -5)
    camera = orbit.applied(base)
    assert camera.eye[1] > 4 and camera.eye[2] > camera.target[2] and camera.distance == pytest.approx(base.distance)


def test_the_window_agrees_with_the_software_renderer(window):
    from vhuman.viewing.scene_renderer import SceneRenderer

    texture = np.random.default_rng(0).integers(0, 256, (4, 4, 4), np.uint8).repeat(32, 0).repeat(32, 1)
    poster = quad([(0.3, 1.6, 0), (0.3, 0.6, 0), (1.3, 0.6, 0), (1.3, 1.6, 0)], texture=texture)
    recording = puppet(heading=0.5)
    prop = replace(recording.objects[0], surfaces=(poster,), transforms=np.tile(np.eye(4), (16, 1, 1)))
    recording, camera = replace(recording, objects=(prop,)), Camera((0, 1.5, 3), (0.2, 1, 0), 40)
    SceneRenderer(recording.characters, recording.objects).draw(DrawState.of(recording, 12), camera, SIZE, ())
    drawn, expected = pixels(), render(surfaces_at(recording, 12), camera, SIZE)
    assert (np.abs(drawn.astype(int) - expected).max(-1) > 30).mean() < 0.02
    assert (red(drawn) & red(expected))[:, :240].sum() > 0.7 * red(expected)[:, :240].sum() > 0


def test_space_pauses_and_keys_step(player):
    first = scene(player)
    player.tick(0.5)
    playing = scene(player)
    press(player, "SPACE")
    player.tick(0.5)
    assert (first != playing).any() and (scene(player) == playing).all()
    for name, frame in [("RIGHT", 6), ("LEFT", 5), ("UP", 13), ("UP", 15), ("DOWN", 13), ("HOME", 0), ("END", 15)]:
        press(player, name)
        assert player.playback.frame == frame


def test_dragging_the_timeline_scrubs_and_leaves_the_camera(player):
    press(player, "END")
    last = scene(player)
    drag(player, (300, 16), (0, 16))
    assert player.playback.frame == 0 and (scene(player) != last).any()
    drag(player, (300, 16), (479, 200))
    assert (scene(player) == last).all()


def test_the_mouse_moves_the_camera_and_r_resets_it(player):
    first = scene(player)
    drag(player, (200, 200), (260, 200), pyglet.window.mouse.RIGHT)
    assert np.nonzero(red(scene(player)))[1].mean() - np.nonzero(red(first))[1].mean() == pytest.approx(60, abs=6)
    press(player, "R")
    send(player, "on_mouse_scroll", 0, 0, 0, 3)
    assert red(scene(player)).sum() > 1.5 * red(first).sum()
    press(player, "R")
    drag(player, (200, 200), (300, 200))
    assert (scene(player) != first).any()
    press(player, "R")
    assert (scene(player) == first).all()


def test_c_goes_to_the_hand_and_back(player):
    first = scene(player)
    press(player, "C")
    assert red(scene(player)).sum() > 20 * red(first).sum()
    press(player, "C")
    assert (scene(player) == first).all()


@pytest.mark.parametrize(("name", "strong", "weak"), [("K", 2, 0), ("S", 1, 0), ("P", 2, 1)])
def test_each_overlay_comes_and_goes(player, name, strong, weak):
    press(player, "C", "END")
    counts = []
    for _ in range(3):
        picture = scene(player)
        counts.append((picture[..., strong] > picture[..., weak] + 90).sum())
        press(player, name)
    assert counts[0] == counts[2] == 0 and counts[1] > 100


def test_a_sensor_is_lit_only_while_it_touches(player):
    press(player, "C", "HOME")
    plain = scene(player)
    press(player, "S")
    idle = scene(player)
    assert (idle != plain).any() and not (idle[..., 1] > idle[..., 0] + 90).any()


def test_h_shows_the_legend(player):
    hidden = scene(player)[:200, 20:100].mean()
    press(player, "H")
    assert scene(player)[:200, 20:100].mean() < hidden - 60


@pytest.mark.parametrize("recording", [puppet(frames=1), Recording(30, 1, (), ())], ids=["one frame", "empty"])
def test_show_runs_until_q(screen, recording):
    captions = []

    def leave(dt):
        for window in list(pyglet.app.windows):
            captions.append(window.caption)
            for name in ("K", "S", "P", "C"):
                window.dispatch_event("on_key_press", getattr(pyglet.window.key, name), 0)
            window.draw(0)
            window.dispatch_event("on_key_press", pyglet.window.key.Q, 0)

    pyglet.clock.schedule_once(leave, 0.05)
    show(recording, "Küche")
    assert captions == ["Küche"] and not list(pyglet.app.windows)


def refusal(**environment):
    code = """
from vhuman.formats.recording import Recording
from vhuman.support.errors import InputError
from vhuman.viewing.window import show
try:
    show(Recording(30, 1, (), ()), "test")
except InputError as error:
    print(error)
"""
    environment = {k: v for k, v in os.environ.items() if k != "DISPLAY"} | environment
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=60)
    assert "Traceback" not in done.stderr and "-o OUT.png" in done.stdout
    return done.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_is_explained():
    assert "no display" in refusal()


def test_missing_or_old_opengl_is_explained():
    with xvfb("-extension", "GLX") as display:
        assert "OpenGL 3.3" in refusal(DISPLAY=display)
    with xvfb() as display:
        assert "OpenGL 3.3" in refusal(DISPLAY=display, MESA_GL_VERSION_OVERRIDE="2.1")
