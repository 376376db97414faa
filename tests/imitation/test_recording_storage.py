"""The demonstration file."""

import json
import tracemalloc

import numpy as np
import pytest

from vhuman.body.postures import RELAXED_HAND
from vhuman.geometry.primitives import primitive
from vhuman.geometry.shape import Shape
from vhuman.geometry.surface import Material
from vhuman.geometry.transforms import rigid, rotation
from vhuman.imitation.recording.demonstration import Contact, HandState, Moment, Prop, Setting
from vhuman.imitation.recording.storage import DemonstrationWriter, read_demonstration
from vhuman.support.errors import InputError

PLACE = rigid(rotation([0.1, 0.7, -0.2]), (0.1, 0.9, 0.4))
CAN = primitive("cylinder", np.array([0.03, 0.06, 0.03]), Material())


def written(path, count=5, shape=CAN):
    with DemonstrationWriter(path, Setting((Prop("Döse", shape, PLACE, 0.3),), 0.18, PLACE, "test")) as writer:
        touch = Contact("sensor_r_index3", "Döse", np.array([0.1, 0.2, 0.3]))
        hands = {"r": HandState(RELAXED_HAND, PLACE, (touch,), "Döse", 2 * RELAXED_HAND), "l": HandState(RELAXED_HAND)}
        for k in range(count):
            writer.write(Moment(k / 60, hands, {"Döse": PLACE} if k else {}))
    return path


@pytest.mark.parametrize("shape", [CAN, Shape(CAN.surfaces)])
def test_all_that_is_written_is_read(tmp_path, shape):
    shown = read_demonstration(written(tmp_path / "a.jsonl", shape=shape))
    (prop,), moments = shown.setting.objects, list(shown)
    assert (prop.name, prop.mass, prop.shape.form, shown.setting.hand_length) == ("Döse", 0.3, shape.form, 0.18)
    assert prop.size == pytest.approx([0.06, 0.12, 0.06], abs=1e-3)
    right, left = moments[4].hands["r"], moments[4].hands["l"]
    for transform in (prop.transform, shown.setting.stance, right.wrist, moments[4].moved["Döse"]):
        assert transform == pytest.approx(PLACE, abs=1e-6)
    assert right.posture == pytest.approx(RELAXED_HAND, abs=1e-4)
    assert right.measured == pytest.approx(2 * RELAXED_HAND, abs=1e-4)
    assert (right.carried, right.contacts[0][:2], left.wrist) == ("Döse", ("sensor_r_index3", "Döse"), None)
    assert len(list(shown)) == 5


def test_a_file_that_is_cut_anywhere_keeps_its_whole_lines(tmp_path):
    data = written(tmp_path / "a.jsonl").read_bytes()
    for size in range(data.index(b"\n") + 1, len(data) - 20, 97):
        (tmp_path / "cut.jsonl").write_bytes(data[:size] + b"\0" * (size % 2) * 40)
        assert len(list(read_demonstration(tmp_path / "cut.jsonl"))) >= data[:size].count(b"\n") - 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_it_survives_an_editor(tmp_path, encoding):
    path = written(tmp_path / "a.jsonl")
    path.write_bytes(path.read_text().replace("\n", "\r\n\r\n").encode(encoding))
    assert len(list(read_demonstration(path))) == 5


@pytest.mark.parametrize(
    ("line", "change", "message"),
    [
        (0, {"version": 2}, "version 2"),
        (0, {"format": "other"}, "not a demonstration"),
        (0, {"objects": [{}]}, "setting is damaged"),
        (2, {"t": -1}, r":3: .*time goes back"),
        (2, {"r": {"posture": [float("nan")] * 45}}, r":3: .*45 finite numbers"),
        (2, {"moved": {"Ghost": [0] * 12}}, "no object 'Ghost'"),
    ],
)
def test_damage_is_named(tmp_path, line, change, message):
    path = written(tmp_path / "a.jsonl")
    entries = [json.loads(text) for text in path.read_text().splitlines()]
    entries[line] |= change
    path.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    with pytest.raises(InputError, match=message):
        list(read_demonstration(path))


def test_reading_holds_only_a_little_of_a_long_file(tmp_path):
    path = written(tmp_path / "a.jsonl", 1500)
    shown = read_demonstration(path)
    tracemalloc.start()
    count, peak = sum(1 for _ in shown), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1500 and peak < path.stat().st_size / 4
