"""A live hand among objects."""

import numpy as np
import pytest
from wearing import CAN, CLOSED, OPEN, handshake, motion, pick_and_place, table_with_can

from vhuman.geometry.solids import distances
from vhuman.geometry.transforms import rigid, rotation
from vhuman.imitation.devices.quantities import shaped
from vhuman.imitation.recording.demonstration import HandState
from vhuman.imitation.recording.recorder import Recorder
from vhuman.world.world import solids_of


def played(keys, side="r", seed=None, unseen=(0, 0)):
    """With a seed, each joint jitters by 1.5° and drifts by 3°, and the wrist by 1.5 mm and 4 mm."""
    recorder, rng = Recorder(table_with_can()), np.random.default_rng(seed)
    phases, moments = rng.uniform(0, 7, 48), []
    for time, posture, wrist in motion(keys):
        if seed is not None:
            error = np.sin(time + phases) * ([0.05] * 45 + [0.004] * 3) + rng.normal(0, [0.026] * 45 + [0.0015] * 3)
            posture = posture + error[:45].reshape(15, 3)
            wrist = rigid(position=error[45:]) @ wrist @ rigid(rotation(rng.normal(0, 0.005, 3)))
        moments.append(recorder.step(time, {} if unseen[0] < time < unseen[1] else {side: HandState(posture, wrist)}))
    return recorder, moments


def holds(moments, side="r"):
    """The times at which it takes hold and lets go."""
    seen = [moment for moment in moments if side in moment.hands]
    carrying = [False, *(moment.hands[side].carried is not None for moment in seen)]
    return [seen[k].time for k in np.flatnonzero(np.diff(carrying))]


def can(recorder):
    return recorder.world.things["Can"].transform[:3, 3]


@pytest.mark.parametrize("side", "lr")
def test_either_hand_carries_a_can_with_its_fingers_on_the_surface(side):
    recorder, moments = played(pick_and_place(side), side)
    taken, left = holds(moments, side)
    assert 0.6 < taken < 1.0 and 2.6 < left < 3.05
    assert can(recorder) == pytest.approx(CAN + np.array([0.2, 0, 0]), abs=0.002)
    lifted, hand = moments[102], recorder.hands[side].hand
    state, thing = lifted.hands[side], recorder.world.things["Can"]
    thing.transform = lifted.moved["Can"]
    assert thing.transform[1, 3] == pytest.approx(CAN[1] + 0.15, abs=0.002)
    assert {contact.sensor[9:12] for contact in state.contacts} >= {"thu", "ind", "mid", "rin"}
    assert np.abs(distances(solids_of([thing]), np.array([c.point for c in state.contacts]))).max() < 0.001

    def depth(posture):
        gaps = distances(solids_of([thing]), hand.sphere_centres(posture, state.wrist))[:, 0]
        return -(gaps - hand.arrays.spheres[:, 3])[hand.sphere_links > 1].min()

    assert depth(state.posture) < 0.001 and depth(state.measured) > 0.01


@pytest.mark.parametrize("seed", range(5))
def test_a_noisy_drifting_hand_drops_nothing(seed):
    recorder, moments = played(pick_and_place(), seed=seed, unseen=(1.3, 1.6))
    taken, left = holds(moments)
    assert 0.6 < taken < 1.0 and 2.6 < left < 3.05
    assert can(recorder) == pytest.approx(CAN + np.array([0.2, 0, 0]), abs=0.015)


@pytest.mark.parametrize("posture", [OPEN, (OPEN + CLOSED) / 2, CLOSED])
@pytest.mark.parametrize("way", [(0, 0, 0.15), (0.15, 0, 0), (0, -0.12, 0)])
def test_brushing_past_or_through_picks_nothing_up(posture, way):
    keys = [(0, posture, handshake("r", np.negative(way))), (1.5, posture, handshake("r"))]
    recorder, moments = played([*keys, (2.5, posture, handshake("r", np.negative(way)))], seed=1)
    assert any(moment.hands["r"].contacts for moment in moments)
    assert not holds(moments) and can(recorder) == pytest.approx(CAN)


def test_fingers_on_one_side_hold_nothing():
    beside = handshake("r", (-0.01, 0, 0.065))
    _, moments = played([(0, OPEN, beside), (1, shaped((20, -38, 0, 0), (55, 65, 40)), beside), (1.5, OPEN, beside)])
    assert any(moment.hands["r"].contacts for moment in moments) and not holds(moments)


def test_a_can_that_is_let_go_in_the_air_falls():
    keys = pick_and_place()[:4]
    recorder, _ = played([*keys, (2.0, OPEN, keys[-1][2]), (3.0, OPEN, keys[-1][2])])
    assert can(recorder)[1] < CAN[1] + 0.002


def test_a_can_is_not_pushed_through_the_table():
    recorder, moments = played(pick_and_place(down=0.06))
    assert min(moment.moved["Can"][1, 3] for moment in moments if moment.moved) > CAN[1] - 0.001
    assert can(recorder) == pytest.approx(CAN + np.array([0.2, 0, 0]), abs=0.002)


def test_a_hand_that_stays_lost_lets_go():
    recorder, _ = played([*pick_and_place()[:4], (4.5, CLOSED, handshake("r"))], unseen=(1.6, 9))
    assert recorder.hands["r"].held is None and can(recorder)[1] < CAN[1] + 0.002


def test_one_hand_passes_the_can_to_the_other():
    up = (0, 0.15, 0)
    right = [*pick_and_place()[:3], *((t, p, handshake("r", up)) for t, p in [(1.5, CLOSED), (2.2, CLOSED)])]
    right += [(2.6, OPEN, handshake("r", up)), (3, OPEN, handshake("r", up))]
    left = [(t, p, handshake("l", up)) for t, p in [(0, OPEN), (1.6, OPEN), (2, CLOSED), (3, CLOSED)]]
    recorder = Recorder(table_with_can())
    for (time, *r), (_, *l) in zip(motion(right), motion(left), strict=True):  # noqa: E741
        moment = recorder.step(time, {"r": HandState(*r), "l": HandState(*l)})
    assert (moment.hands["r"].carried, moment.hands["l"].carried) == (None, "Can")
    assert can(recorder)[1] == pytest.approx(CAN[1] + 0.15, abs=0.005)
