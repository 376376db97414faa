"""Every reader of users' files, with a sample, and the facts that the sample holds.

The samples in `samples/1` are as version 1 of each format stores them. They are never changed: a later version adds a
folder of its own.
"""

from functools import cache
from pathlib import Path

import numpy as np

import vhuman as vh
from vhuman.formats.meshes import read_mesh
from vhuman.formats.reading import read_asset
from vhuman.grasping.database import GraspDatabase, read_grasp
from vhuman.grasping.pins import read_pin
from vhuman.imitation.analysis.user_model import read_examples
from vhuman.imitation.devices.calibration import Calibration
from vhuman.imitation.events import read_events
from vhuman.imitation.recording.sources import read_recording
from vhuman.motion.gestures.library import gestures_in
from vhuman.motion.style_file import read_style
from vhuman.performing.creature.storage import read_mapping
from vhuman.performing.editing.logs import read_log
from vhuman.performing.pen.handwriting import read_handwriting
from vhuman.performing.pen.reader import read_pen_file
from vhuman.plans.plan import read_plan
from vhuman.rigs.bones import read_bones
from vhuman.rigs.overrides import read_overrides
from vhuman.scene.validation import check_file
from vhuman.world.annotation import read_annotation

SAMPLES = Path(__file__).parent / "samples" / "1"
grasps = cache(GraspDatabase)


def scene(path):
    loaded = vh.Scene.load(path)
    characters = [[c.name, c.position, c.heading] for c in loaded.characters]
    return characters, [[o.name, o.position] for o in loaded.objects], [task.plan for task in loaded.tasks]


def annotation(path):
    model = read_annotation(path, read_mesh)
    return model.mass, model.shape.bounds[1], [[p.name, p.form, p.frame[:3, 3], p.half] for p in model.ports]


def urdf(path):
    (stage := vh.Scene()).add_object("It", urdf=path)
    return [[thing.name, np.ptp(thing._thing.box(), axis=0)] for thing in stage.objects]


def grasp_type(path):
    kind = read_grasp(path)
    return kind.name, kind.strength, np.degrees(kind.start[0]), np.degrees(kind.end[4])


def pinned(path):
    pin = read_pin(path, grasps(), np.eye(3))
    return pin.type.name, pin.side, np.degrees(pin.posture[0])


def events(path):
    found = read_events(path)
    return [o.name for o in found.objects], [[e.time, e.type, e.side, len(e.contacts)] for e in found.events]


def bvh(path):
    asset = read_asset(path)
    return asset.names, asset.sample(0, np.array([1.0]))[0, 0, :2]


def x3d(path):
    asset = read_asset(path)
    return asset.animation_names, [skin.surface.vertices.max(0) for skin in asset.skinned_surfaces()]


def hands(path):
    moments = list((shown := read_recording(path)).moments())
    last = [[m.time, np.degrees(m.hands["r"].posture[4, 0])] for m in moments if "r" in m.hands][-1:]
    return len(moments), [prop.name for prop in shown.setting.objects], last


def phone(path):
    samples = read_log(path)
    return samples.times, samples.acceleration[:, 1]


def ink(path):
    found = read_pen_file(path)
    return found.pad, len(found.points), np.nan_to_num(found.points[-1], nan=-1)


def calibration(path):
    found = Calibration.load(path)
    gloves = [[g.sensors, np.diag(g.weights), g.offsets, g.dead] for g in found.gloves["r"]]
    return found.hand_length, gloves, [mount[:3, 3] for mount in found.mounts.values()]


def style(path):
    found = read_style(path, grasps())
    return found.tempo, found.carry_arc, [[met.name, met.size, habit.side, habit.type] for met, habit in found.examples]


def mapping(path):
    found = read_mapping(path)
    return found.sides, [found.creature.names[joint] for joint in found.controls], found.drivers, found.moment[0]


def handwriting(path):
    found = read_handwriting(path)
    return found.ranges["slant"], [[symbol, len(inks)] for symbol, inks in found.samples.items()]


def plan(path):
    check_file(path, [], [])
    found = read_plan(path)
    return found.name, [type(step).__name__ for step in found.body.steps]


READERS = {
    "scene.xml": scene,
    "plan.xml": plan,
    "generated-plan.xml": plan,
    "annotation.xml": annotation,
    "hatch.urdf": urdf,
    "wedge.obj": lambda path: [[len(s.faces), s.vertices.max(0)] for s in read_mesh(path)],
    "grasp-type.xml": grasp_type,
    "pinned.xml": pinned,
    "events.xml": events,
    "arm.bvh": bvh,
    "jo.x3d": x3d,
    "arm.rig.xml": lambda path: list(read_overrides(path, read_bones(read_asset(SAMPLES / "arm.bvh"), [])).items()),
    "gestures.xml": lambda path: [[symbol, entry.name] for symbol, entry in gestures_in(path).items()][12:],
    "glove.csv": hands,
    "demonstration.jsonl": hands,
    "phone.csv": phone,
    "ink.json": ink,
    "ink.inkml": ink,
    "gesture.json": lambda path: list(read_pen_file(path).as_message().values()),
    "calibration.json": calibration,
    "model.json": lambda path: [[grasp, np.degrees(angles[:2])] for angles, grasp in read_examples(path, grasps())],
    "style.json": style,
    "mapping.json": mapping,
    "handwriting.json": handwriting,
}


def facts(name, path):
    """As plain lists, with numbers to three places."""
    return _plain(READERS[name](path))


def _plain(value):
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(part) for part in value]
    return round(float(value), 3) + 0.0 if isinstance(value, float | np.number) else value
