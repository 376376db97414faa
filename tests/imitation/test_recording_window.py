"""The recording window. It runs in a process of its own, since pyglet cannot outlive its first display."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyglet
import pytest
from wearing import CAN, table_with_can

from vhuman.imitation.devices.calibration import Calibration
from vhuman.imitation.devices.catalogue import open_hand_input
from vhuman.imitation.recording.recorder import Recorder
from vhuman.imitation.recording.take import Take
from vhuman.viewing.window import open_window


def test_the_mouse_and_keys_carry_a_can_and_its_sensors_light():
    from virtual_screen import xvfb

    with xvfb() as display:
        environment = os.environ | {"DISPLAY": display, "PYTHONPATH": str(Path(__file__).parents[1])}
        subprocess.run([sys.executable, __file__], env=environment, check=True, timeout=300)


def carry_a_can():
    window = open_window("test", (480, 360))
    from pyglet.window import key, mouse

    from vhuman.imitation.recording.viewer import RecordingViewer

    hand_input = open_hand_input({"l": "mouse", "r": "mouse"}, {}, Calibration())
    take, clock = Take(hand_input, Recorder(table_with_can()), Path("unwritten.jsonl")), iter(np.arange(0, 99, 1 / 60))
    viewer, can = RecordingViewer(window, take), take.recorder.world.things["Can"]

    def wait(frames=30):
        for _, now in zip(range(frames), clock, strict=False):
            take.moment = take.recorder.step(now, hand_input.read(now))

    def lit():
        viewer.on_draw()
        image = pyglet.image.get_buffer_manager().get_color_buffer().get_image_data()
        red, green, blue, _ = np.frombuffer(image.get_bytes("RGBA"), np.uint8).reshape(-1, 4).T.astype(int)
        return ((green > 150) & (red < 60) & (blue < 90)).sum()

    wait()
    assert lit() == 0
    viewer.on_key_press(key.TAB, 0)
    viewer.on_mouse_scroll(0, 0, 0, -5)
    puppet = hand_input.devices[0].driven
    for axis, (dx, dy) in ((2, (0, 1)), (0, (1, 0))):
        while abs(puppet.goal[axis] - CAN[axis] - 0.005) > 0.003:
            viewer.on_mouse_motion(0, 0, dx, dy)
        wait()
    viewer.on_mouse_press(0, 0, mouse.LEFT, 0)
    wait()
    viewer.on_mouse_scroll(0, 0, 0, 10)
    wait()
    assert take.moment.hands["l"].carried == "Can" and can.transform[1, 3] == pytest.approx(CAN[1] + 0.1, abs=0.003)
    assert lit() > 30
    viewer.on_mouse_release(0, 0, mouse.LEFT, 0)
    wait(90)
    assert can.transform[1, 3] < CAN[1] + 0.002
    window.close()


if __name__ == "__main__":
    carry_a_can()
