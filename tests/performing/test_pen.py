"""Reading ink, and making its gestures."""

import gzip
import json
from itertools import product

import numpy as np
import pytest
from performances import real
from scribbles import W, as_ink, scribble
from staging import REPOSITORY, TICK, add_can, at_table

import vhuman as vh
from vhuman.animation.gestures import weights
from vhuman.body.colliders import Part
from vhuman.collision.world import Pairing
from vhuman.motion.gestures.keys import GESTURES
from vhuman.motion.gestures.prototypes import shipped_prototypes
from vhuman.performing.pen.handwriting import Handwriting, Scribble, read_handwriting
from vhuman.performing.pen.ink import as_lists, ink_of
from vhuman.performing.pen.inkml import read_inkml

TURN = np.linspace(0, 1, 60)


def star(rng):
    corners = np.exp(1j * (np.pi / 2 + 0.8 * np.pi * np.arange(6))) + rng.normal(0, 0.08, (6, 2)) @ [1, 1j]
    path = np.interp(5 * TURN, range(6), corners)
    return as_ink(0.5 + 0.2 * np.column_stack([path.real, path.imag]))


def saved(path, ink):
    path.write_text(json.dumps({"strokes": as_lists(ink), "letter": "ignored"}))
    return path


def poses_of(scene, body, task):
    poses = []
    while not task.done:
        scene.step(TICK)
        poses.append(body._actor.pose)
    assert task.status == "succeeded", task
    return np.array(poses)


def test_size_speed_pressure_and_slant_each_set_their_part_of_the_style():
    def style(size=0.3, seconds=0.6, pressure=0.5, slant=0.0):
        encoding = Handwriting().encode(as_ink(size * W @ [[1, 0], [slant, 1]], seconds=seconds, pressure=pressure))
        assert encoding.symbol == "w"
        return np.array(encoding.style)

    assert style()[[0, 2]] == pytest.approx([(0.3 * 0.8**0.5 - 0.1) / 0.5, 0.3 / 0.7], abs=0.001)
    changes = [style(0.5, 1.0), style(seconds=0.4), style(pressure=0.8), style(slant=0.25)] - style()
    assert (changes.diagonal() > 0.15).all() and np.abs(changes - np.diag(changes.diagonal())).max() < 0.08
    assert style(size=900, pressure=np.nan)[[0, 2]].tolist() == [0.5, 0.5]


def test_a_writers_letters_are_read_and_scribbles_are_not():
    rng, writer = np.random.default_rng(7), Handwriting()
    for _ in range(40):
        with pytest.raises(Scribble, match="the nearest are"):
            writer.encode(scribble(rng))
    rows = [json.loads(line) for line in gzip.decompress(real("pen/writer-002.jsonl.gz").read_bytes()).splitlines()]
    assert np.mean([writer.encode(ink_of(row["strokes"])).symbol == row["letter"] for row in rows]) > 0.95


def test_a_star_is_taught_and_given_a_gesture_and_its_encoding_plays_the_same(command, tmp_path):
    rng = np.random.default_rng(0)
    *samples, new = (saved(tmp_path / f"{k}.json", star(rng)) for k in range(3))
    assert command("pen", new, "--recognize").out != "★\n"
    assert command("pen", *samples, "--teach", "★", "--handwriting", "me.json").code == 0
    letter = saved(tmp_path / "w.json", as_ink(0.3 * W))
    assert command("pen", new, letter, "--recognize", "--handwriting", "me.json").out == "★\nw\n"
    assert "no gesture has the symbol" in command("pen", new, "--handwriting", "me.json", "-o", "a.glb").err
    (tmp_path / "mine.xml").write_text('<gestures><gesture symbol="★" like="cheer"/></gestures>', "utf-8")
    assert (
        command("pen", new, "--handwriting", "me.json", "--library", "mine.xml", "-o", "a.glb", "-o", "sent.json").code
        == 0
    )
    assert command("pen", "sent.json", "--library", "mine.xml", "-o", "b.glb").code == 0
    assert (tmp_path / "a.glb").read_bytes() == (tmp_path / "b.glb").read_bytes()
    assert (tmp_path / "sent.json").stat().st_size < 160


def test_calibrating_spreads_a_small_hand_over_the_whole_range(command, tmp_path):
    inks = [as_ink(size * W) for size in np.linspace(20, 60, 8)]
    files = [saved(tmp_path / f"{k}.json", ink) for k, ink in enumerate(inks)]
    assert command("pen", *files, "--calibrate", "--pad", 1000, "--handwriting", "me.json").code == 0
    writer = read_handwriting(tmp_path / "me.json")
    sizes = [writer.encode(ink_of(as_lists(ink), 1000)).style[0] for ink in inks]
    assert sizes[0] == 0 and sizes[-1] == 1 and 0.3 < sizes[3] < 0.5


def test_inkml_with_differences_is_the_same_ink(tmp_path):
    (file := tmp_path / "a.inkml").write_text("""<ink xmlns="http://www.w3.org/2003/InkML">
      <definitions><context><traceFormat><channel name="X"/><channel name="Y" max="200"/>
        <channel name="F" max="100"/><channel name="T" units="ms"/></traceFormat></context></definitions>
      <traceGroup><trace>10 20 50 0, '3'-4'0'10, "1"0"5"0, 0-1 0 0, !30!#A!80!45</trace></traceGroup>
      <trace type="penUp">0 0 0 50</trace></ink>""")
    ink = read_inkml(file)
    rows = [(10, -20, 0, 0.5), (13, -16, 0.01, 0.5), (17, -12, 0.02, 0.55), (21, -7, 0.03, 0.6), (30, -10, 0.045, 0.8)]
    assert ink.pad == 200 and ink.points == pytest.approx(np.array(rows))


def inkml(write, body):
    traces = "".join(f'<trace xml:id="t{y}">{",".join(f"{x} {-y}" for x in range(6))}</trace>' for y in (1, 2, 3))
    defined = f'<definitions><traceGroup xml:id="all">{traces}</traceGroup><traceView xml:id="v" traceDataRef="#t3"/>'
    return read_inkml(
        write("a.inkml", f'<ink xmlns="http://www.w3.org/2003/InkML">{defined}</definitions>{body}</ink>')
    )


@pytest.mark.parametrize(
    ("body", "strokes"),
    [
        ('<traceView traceDataRef="#t2"/>', [(2, 0, 5)]),
        ('<traceView traceDataRef="#t1" from="2"/><traceView traceDataRef="#v" to="3"/>', [(1, 1, 5), (3, 0, 2)]),
        ('<traceView traceDataRef="#all" from="1:5" to="3:2"/>', [(1, 4, 5), (2, 0, 5), (3, 0, 1)]),
        ('<traceGroup><traceView traceDataRef="#all" from="2" to="2"/></traceGroup>', [(2, 0, 5)]),
        (
            '<trace id="0">0 0,1 0,2 0,3 0,4 0</trace><traceGroup><traceView traceDataRef="0"/></traceGroup>',
            [(0, 0, 4)],
        ),
    ],
    ids=["a trace", "part of one, and a view", "across a group", "in a group", "a label, as in CROHME"],
)
def test_inkml_draws_what_its_views_select(write, body, strokes):
    assert [(s[0, 1], s[0, 0], s[-1, 0]) for s in inkml(write, body).strokes] == strokes


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<traceView traceDataRef="other.inkml#t1"/>', "not in this file"),
        ('<traceView xml:id="me" traceDataRef="#me"/>', "in a circle"),
        ('<traceView traceDataRef="#t1" from="0"/>', "Count from 1"),
        ('<traceView traceDataRef="#t1" to="7"/>', "outside the ink"),
        ('<traceView traceDataRef="#t1" from="one"/>', "whole numbers"),
    ],
)
def test_a_bad_view_is_explained(write, body, message):
    with pytest.raises(vh.InputError, match=f"a.inkml:1: .*{message}"):
        inkml(write, body)


def test_each_inkml_trace_is_read_by_its_own_context(write):
    def context(name, *channels):
        listed = "".join(f'<channel name="{channel}"/>' for channel in channels)
        return f'<context xml:id="{name}"><inkSource><traceFormat>{listed}</traceFormat></inkSource></context>'

    contexts = f"<definitions>{context('mouse', 'X', 'Y')}{context('pen', 'F', 'Y', 'X')}</definitions>"
    body = '<trace contextRef="#mouse">1 2,3 4,5 6</trace><context contextRef="#pen"/><trace>1 2 3,1 4 5</trace>'
    assert inkml(write, contexts + body).points[:, :2].tolist() == [[1, -2], [3, -4], [5, -6], [3, -2], [5, -4]]


def test_a_corner_is_its_prototype_and_the_middle_weighs_all_alike():
    assert weights([0.5] * 4).tolist() == [1 / 16] * 16 and weights([0, 1, 0, 1])[0b0101] == 1
    assert weights([0.2, 0.9, 0.4, 0.7]).sum() == pytest.approx(1)
    wave = shipped_prototypes(vh.Scene().add_character("Body")._actor.anatomy, "w")
    states = wave.blend([0, 1, 0, 1])
    assert states[np.rint(60 * wave.times[0b0101]).astype(int)] == pytest.approx(wave.states[0b0101], abs=0.08)
    assert len(wave.blend([0.5] * 4)) / 60 == pytest.approx(wave.times[:, -1].mean(), abs=0.04)


def test_every_gesture_moves_plainly_smoothly_and_clear_of_the_body_at_every_corner():
    actor = vh.Scene().add_character("Body")._actor
    skeleton, pairs = actor.skeleton, ((Part.RIGHT_HAND, Part.TRUNK), (Part.RIGHT_HAND, Part.HEAD))
    assert len(GESTURES) >= 10
    for symbol, corner in product(GESTURES, product((0, 1), repeat=4)):
        states = (prototypes := shipped_prototypes(actor.anatomy, symbol)).blend(corner)
        own = ~np.isin(prototypes.scope, [*actor.arms["l"].hand.rows, *actor.arms["r"].hand.rows])
        assert np.ptp(states, axis=0).sum() > 0.5 and np.abs(np.diff(states[:, own], axis=0)).max() < 0.24, (
            symbol,
            corner,
        )
        for state in states[::12] if prototypes.scope[~own].size else ():
            pose = actor.anatomy.rest.copy()
            pose[prototypes.scope] = state
            frames = skeleton.frames(pose)[None]
            assert Pairing(actor.body, frames, actor.body, frames, pairs).gaps(np.zeros(2)).min() == 0, (symbol, corner)


def test_a_character_at_a_table_waves_with_its_free_hand_and_keeps_its_cup_still():
    scene, body = at_table()
    can = add_can(scene)
    assert body.run("pick-up", object="Can", hand="RightHand").wait().status == "succeeded"
    held, touched, top = can.position, [], 0
    scene.on("contact", lambda event: event.hand == "LeftHand" and touched.append(event.object))
    task = body.run("Gesture", symbol="wave", size=1)
    while not task.done:
        scene.step(TICK)
        top = max(top, body.joint("l_wrist")[0][1])
        assert np.linalg.norm(can.position - held) < 0.01
    assert (task.status, touched) == ("succeeded", []) and top > 1.6
    assert "not free" in body.run("Gesture", symbol="w", hand="RightHand").wait().reason
    assert body.run("put-down").wait().status == "succeeded"


def test_a_library_from_clips_aligns_their_keys_and_names_a_missing_corner(tmp_path):
    for name, (degrees, seconds) in {"low": (40, 0.5), "high": (120, 1.5)}.items():
        body = (scene := vh.Scene()).add_character("Body")
        body.run("Posture", angles=f"r_elbow.flexion={degrees}", end=seconds)
        body.run("Posture", angles="r_elbow.flexion=14", end=2 - seconds)
        scene.bake().save(tmp_path / f"{name}.bvh")
    low, high = '<prototype style="0" clip="low.bvh" keys="0.5"/>', '<prototype style="1" clip="high.bvh" keys="1.5"/>'
    for name, inner in (("whole", low + high), ("half", low)):
        (tmp_path / f"{name}.xml").write_text(
            f'<gestures><gesture symbol="e" parameters="emphasis">{inner}</gesture></gestures>'
        )
    body = (scene := vh.Scene()).add_character("Body")
    poses = poses_of(scene, body, body.run("Gesture", symbol="e", library=tmp_path / "whole.xml"))
    elbow = np.degrees(poses[:, body._actor.skeleton.index["r_elbow"], 0])
    assert (elbow.max(), elbow.argmax() * TICK) == pytest.approx((80, 1), rel=0.1)
    with pytest.raises(vh.InputError, match=r"half\.xml:1: e has no prototype for 1"):
        body.run("Gesture", symbol="e", library=tmp_path / "half.xml")


def test_the_shipped_ink_is_a_wave(command):
    assert command("pen", REPOSITORY / "examples" / "wave.json", "--recognize").out == "w\n"
