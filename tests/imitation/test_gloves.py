"""Serial gloves, against emulators of their firmware."""

import time
from contextlib import closing

import numpy as np
import pytest
from emulators import CyberGloveBox, LucidGloves, SimulatedCable
from wearing import Cable, repeating

import vhuman as vh
from vhuman.imitation.devices.calibration import Calibration
from vhuman.imitation.devices.catalogue import open_hand_input
from vhuman.imitation.devices.cyberglove import CyberGlove
from vhuman.imitation.devices.device import Linked
from vhuman.imitation.devices.hand_input import HandInput, Wiring
from vhuman.imitation.devices.opengloves import OpenGloves
from vhuman.imitation.devices.quantities import curls
from vhuman.imitation.recording.recorder import Recorder
from vhuman.imitation.recording.storage import read_demonstration
from vhuman.imitation.recording.take import Take


class Worn:
    def __init__(self, firmware):
        self.cable, self.ticks = SimulatedCable(firmware), 0
        self.glove = Linked(self.cable, OpenGloves())
        self.hand_input = HandInput({"r": Wiring(self.glove)})

    def follow(self, ticks):
        """The hand, or None, at each tick of 1/60 s."""
        hands = []
        for self.ticks in range(self.ticks + 1, self.ticks + 1 + ticks):  # noqa: B020
            self.cable.wait_until(self.ticks / 60)
            hands.append(self.hand_input.read(self.ticks / 60).get("r"))
        return hands


@pytest.mark.parametrize("build", [{}, {"top": 1023}, {"legacy": True}, {"feedback": False}])
def test_lucidgloves_is_followed_at_every_tick_up_to_a_full_fist(build):
    worn = Worn(firmware := LucidGloves(**build))
    worn.follow(5)
    for curl in np.linspace(0, 1, 60):
        firmware.curls = [curl] * 5
        assert curls(worn.follow(1)[0].posture) == pytest.approx([curl] * 5, abs=0.04)
    assert curls(worn.follow(30)[-1].posture) == pytest.approx([1] * 5, abs=0.01)
    assert worn.hand_input.dropouts == worn.hand_input.garbled == 0


@pytest.mark.parametrize("legacy", [False, True])
def test_its_servos_hold_and_free_a_finger_without_delay(legacy):
    worn = Worn(firmware := LucidGloves(legacy=legacy))
    worn.follow(120)
    worn.glove.resist(np.array([1, 0.25, 1, 1, 0]))
    worn.follow(2)
    assert firmware.servos == [0, 750, 0, 0, 1000] and len(firmware.received) < 30
    worn.glove.close()
    assert firmware.servos == [0] * 5


def test_a_lost_answer_or_a_line_sent_before_the_port_opened_costs_no_second():
    worn = Worn(LucidGloves(top=1023))
    worn.cable.wait_until(0.01)
    worn.cable.receive()
    assert worn.follow(6)[-1] is not None
    worn.cable._out = b""
    assert all(worn.follow(60))


def test_a_cyberglove_is_polled_again_after_a_lost_request():
    cable = SimulatedCable(CyberGloveBox(bytes(range(1, 23))))
    glove, times = Linked(cable, CyberGlove()), []
    for tick in range(60):
        cable.wait_until(tick / 60)
        times += [sample.time for sample in glove.read(tick / 60)]
        if tick == 20:
            cable._out = b""
    assert len(times) >= 50 and np.diff(times).max() < 0.15


def test_a_glove_that_is_unplugged_and_put_back_loses_nothing_of_the_recording(tmp_path):
    port, plugged, stages = tmp_path / "ttyUSB0", {}, []

    def plug(curl):
        plugged.update(cable=Cable(), firmware=LucidGloves())
        plugged["firmware"].curls = [curl] * 5
        plugged["cable"].write(b"ets Jun  8 2016 00:22:57\r\nrst:0x1 (POWERON_RESET)\r\n")  # an ESP32 starts up
        port.symlink_to(plugged["cable"].port)

    def wear():
        if plugged:
            plugged["cable"].write(plugged["firmware"].run(time.monotonic(), plugged["cable"].read()))
        seen = take.moment is not None and bool(take.moment.hands)
        if not stages and seen and take.moments > 10:
            plugged["cable"].write(b"A819B81")
            plugged.pop("cable").close()
            plugged.clear()
            port.unlink()
            stages.append(take.moments)
        elif len(stages) == 1 and not seen:
            plug(0.7)
            stages.append(take.moments)
        elif len(stages) == 2 and seen and curls(take.moment.hands["r"].posture)[1] > 0.6:
            take.stop.set()

    plug(0.2)
    with closing(open_hand_input({"r": f"opengloves:{port}"}, {}, Calibration())) as hand_input:
        take = Take(hand_input, Recorder(vh.Scene()), tmp_path / "a.jsonl", 30)
        with repeating(wear, 0.002):
            take.run(30)
    plugged["cable"].close()
    moments = list(read_demonstration(tmp_path / "a.jsonl"))
    index = [round(curls(moment.hands["r"].posture)[1], 2) for moment in moments if moment.hands]
    assert len(moments) == take.moments > len(index) and len(stages) == 2
    assert index == sorted(index) and set(index) == {0.2, 0.7}
