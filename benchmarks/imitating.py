"""One demonstration, replayed in seeded scenes: python benchmarks/imitating.py [--measure measure.py --python PYTHON]

The demonstration is synthetic. The built-in human puts a ball on a plate, a mug beside the plate and a can on a book,
and its grasp events are noted with a glove's and a tracker's errors. In each scene every object is moved, turned and
resized by up to 25%, and in two of three, one is swapped for another that must be matched by its shape.

Beside imitation stands plain replay: the same joint angles, with a hand taking whatever its fingers then hold.

A scene ends as demonstrated if each object is on its support, the mug and the can are upright, the mug's gap is at most
5 cm wider than it was shown, and nothing else has moved. `measure.py` is an outside check of the exported GLB. Failures
among seeds 0 to 24 guided the behaviors' design, so later ones are the fairer estimate.
"""

import argparse
import json
import logging
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

import vhuman as vh
from vhuman.animation.playback import Playback
from vhuman.animation.program import Priority
from vhuman.geometry.transforms import Y, rigid, rotation, unit
from vhuman.imitation import events as ev
from vhuman.imitation import imitate
from vhuman.world.footprints import Footprint

SHARED = Path(__file__).resolve().parents[2] / "shared"
TICK = 1 / 60
RIGS = [None, "quaternius-male.glb", "quaternius-female.glb", "sintel.glb", "xbot.glb", "vroid.glb", "mixamo.fbx"]
# Each object as it was shown, and then what it may be swapped for. A text names a scan.
KINDS = {
    "Plate": {"Plate": {"model": "plate", "scale": 0.75}, "Tray": {"box": (0.2, 0.015, 0.16)}},
    "Book": {"Book": {"box": (0.11, 0.035, 0.15)}, "Tin": {"cylinder": (0.065, 0.04)}},
    "Ball": {"Ball": {"model": "tennis_ball"}, "Berry": {"model": "strawberry"}},
    "Mug": {"Mug": {"model": "mug"}, "Tumbler": {"cylinder": (0.036, 0.1), "mass": 0.15}},
    "Can": {
        "Can": {"model": "tomato_soup_can"},
        "Candle": {"model": "candle_thin"},
        "Tuna": {"model": "tuna_fish_can"},
    },
}
SHOWN = {"Plate": (0.02, 0.45), "Book": (-0.21, 0.53), "Ball": (-0.18, 0.36), "Mug": (0.36, 0.4), "Can": (-0.36, 0.42)}
TASK = [
    ("Ball", "RightHand", "Plate", (0.02, 0, 0.45)),
    ("Mug", "LeftHand", "Table", (0.21, 0, 0.47)),
    ("Can", "RightHand", "Book", (-0.21, 0, 0.53)),
]
JOINT_ERROR, WRIST_ERROR, TURN_ERROR = np.radians(4), 0.004, np.radians(3)  # standard deviations
FARTHER = 0.05  # metres by which a gap may be wider than it was shown
TILT = np.radians(10)


def set_table(data: Path, seed: int, rig: str | None = None, height: float = 1.75) -> vh.Scene:
    scene, top = vh.Scene(seed=seed), 0.515 * height
    scene.add_character("Body", model=rig and data / "rigs" / rig, height=height)
    scene.add_object("Table", box=(1.3, top, 0.7), position=(0, top / 2, 0.6), fixed=True)
    return scene


def facts_of(data: Path, facts: dict, size: float = 1.0) -> dict:
    scale = size * facts.get("scale", 1)
    if "model" in facts:
        scan = next(o for o in json.loads((data / "objects/objects.json").read_text()) if o["name"] == facts["model"])
        model = data / "objects" / scan["file"]
        return {"model": model, "up": scan["up"], "scale": scale * scan["scale"], "mass": scan["mass"] * scale**3}
    return facts | {"scale": scale}


def new_scene(data: Path, seed: int) -> tuple[vh.Scene, dict[str, str]]:
    """The scene, and the name that each shown object has in it. Objects stand 4 cm apart or more, within reach."""
    rng = np.random.default_rng(seed)
    height, swapped = rng.uniform(1.6, 1.85), rng.choice(list(KINDS)) if seed % 3 else None
    scene, names = set_table(data, seed, RIGS[seed % len(RIGS)], height), {}
    for shown, kinds in KINDS.items():
        names[shown] = name = str(rng.choice(list(kinds)[1:])) if shown == swapped else shown
        facts = facts_of(data, kinds[name], rng.uniform(0.75, 1.25))
        scene.add_object(name, position=(0, 0, 0.6), heading=rng.uniform(-180, 180), on="Table", **facts)
    things = [scene[name]._thing for name in names.values()]
    prints = [Footprint.of(thing) for thing in things]
    while True:
        spots = rng.uniform((-0.38, 0.36), (0.38, 0.56), (len(things), 2)) * height / 1.75
        placed = [own.at(spot) for own, spot in zip(prints, spots, strict=True)]
        on_table = all(own.middle[1] - own.reach(np.array([0, -1])) > 0.26 for own in placed)
        if on_table and all(a.gap(b) > 0.04 for k, a in enumerate(placed) for b in placed[:k]):
            break
    for thing, own, spot in zip(things, prints, spots, strict=True):
        thing.transform = rigid(position=np.insert(spot - own.middle, 1, 0)) @ thing.transform
    return scene, names


def shown_scene(data: Path) -> vh.Scene:
    scene = set_table(data, 0)
    for name, (x, z) in SHOWN.items():
        scene.add_object(name, position=(x, 0, z), on="Table", **facts_of(data, KINDS[name][name]))
    return scene


def demonstrate(data: Path) -> tuple[ev.EventSequence, np.ndarray, tuple[str, ...]]:
    """The events, each tick's pose, and the names of the joints."""
    scene, rng = shown_scene(data), np.random.default_rng(0)
    actor, world = scene["Body"]._actor, scene._simulation.world
    objects, poses, events = tuple(map(ev.state_of, world.things.values())), [actor.pose], []
    for name, hand, onto, position in TASK:
        task = scene["Body"].run("pick-and-place", object=name, hand=hand, onto=onto, position=position)
        arm, thing, path, apertures, grip = actor.arms[hand[0].lower()], world.things[name], [], [], None
        while not task.done:
            scene.step(TICK)
            poses.append(actor.pose)
            path.append(arm.wrist[:3, 3])
            apertures.append(arm.hand.aperture(arm.posture))
            if arm.grip is not grip:
                event = noted(scene.time, arm, thing, np.array(path), apertures, rng)
                if grip is not None:
                    others = world.things.values()
                    placement = ev.placement_of(
                        thing, grip.taken_from, world.things[onto], others, actor.root_transform
                    )
                    event = replace(event, type="release", placement=placement)
                events.append(event)
                grip, path, apertures = arm.grip, [], []
        assert task.status is vh.Status.SUCCEEDED, task
    return ev.EventSequence(tuple(events), objects), np.array(poses), actor.skeleton.names


def noted(now: float, arm, thing, path: np.ndarray, apertures: list[float], rng: np.random.Generator) -> ev.Event:
    steps = np.linalg.norm(np.diff(path, axis=0), axis=1)
    chord, last = path[-1] - path[0], path[np.linalg.norm(path - path[-1], axis=1) > 0.04][-1]
    up = unit(Y - unit(chord) * unit(chord)[1])
    arc = ((path - path[0]) @ up).max() / np.linalg.norm(chord)
    start = now - TICK * (len(steps) - np.argmax(steps > 1e-5))
    sensors = arm.hand.sensors
    touches = arm.world.touches(sensors.positions(arm.actor.frames), sensors.radii + 0.002)
    kind = arm.grasp.type
    return ev.Event(
        now,
        "grasp",
        arm.side,
        (thing.name,),
        ev.joint_turns(arm.side, arm.hand.limited(arm.posture + rng.normal(0, JOINT_ERROR, (15, 3)))),
        tuple(ev.Contact(sensors.names[t.sensor], thing.name, t.point) for t in touches if t.thing is thing),
        arm.wrist @ rigid(rotation(rng.normal(0, TURN_ERROR, 3)), rng.normal(0, WRIST_ERROR, 3)),
        arm.hand.length,
        (ev.Category(kind.taxonomy, kind.category),),
        state=ev.state_of(thing),
        stance=arm.actor.root_transform,
        manner=ev.Manner(start, steps.sum(), arc, unit(path[-1] - last), max(apertures), apertures[-1]),
    )


def replay_plainly(scene: vh.Scene, shown: ev.EventSequence, poses: np.ndarray, joints, names) -> vh.Clip:
    """Plays the angles, and tries each grasp at its time. It stops at the first that does not hold."""
    actor, waiting = scene["Body"]._actor, list(shown.events)
    own = np.tile(actor.pose, (len(poses), 1, 1))
    for row, joint in enumerate(joints):
        if joint in actor.skeleton.index:
            own[:, actor.skeleton.index[joint]] = poses[:, row]
    own[:, -1] = poses[:, -1]
    actor.play(Playback(own, np.arange(own.shape[1]), Priority.CLIP))

    def ticking() -> None:
        while waiting and waiting[0].time <= scene.time + 1e-6:
            event = waiting.pop(0)
            if event.type == "grasp":
                kind = scene._simulation.grasps.find(event.categories[0].name)
                if fault := actor.arms[event.side].take(scene[names[event.object]]._thing, kind):
                    task._fail(f"the hand does not hold {names[event.object]}: {fault}")
            else:
                actor.arms[event.side].let_go()

    scene._loop.observers.append(ticking)
    with tempfile.TemporaryDirectory() as folder:
        wait = Path(folder, "wait.xml")
        wait.write_text(f'<plan><behavior type="Wait"><param name="end">{len(poses) * TICK}</param></behavior></plan>')
        task = scene["Body"].run(wait)
    return scene.bake()


def misplaced(scene: vh.Scene, before: dict, shown: ev.EventSequence, names: dict[str, str]) -> list[str]:
    """How the end differs from the demonstration's."""
    world, faults = scene._simulation.world, []
    moved = {names[name]: onto for name, _, onto, _ in TASK}
    for name, thing in world.things.items():
        if name not in moved and np.abs(thing.transform - before[name])[:3, 3].max() > 0.01:
            faults.append(f"{name} moved")
    for name, onto in moved.items():
        thing = world.things[name]
        if thing.holder or world.under(thing.centre, but=thing).name != names.get(onto, onto):
            faults.append(f"{name} is not on the {onto}")
        if name != names["Ball"] and thing.transform[1, :3] @ before[name][1, :3] < np.cos(TILT):
            faults.append(f"{name} is not upright")
    gap = next(event.placement.gap for event in shown.events if event.placement and event.object == "Mug")
    mug, plate = (Footprint.of(world.things[names[name]]) for name in ("Mug", "Plate"))
    if not -0.005 < mug.gap(plate) < gap + FARTHER:
        faults.append(f"{names['Mug']} is {100 * mug.gap(plate):.0f} cm from the Plate")
    return faults


def same_side(scene: vh.Scene, shown: ev.EventSequence, names: dict[str, str]) -> bool:
    """Is the mug within 30° of where it was shown, round the plate? That place is often taken, or out of reach."""
    way = next(event.placement.direction for event in shown.events if event.placement and event.object == "Mug")
    mug, plate = (Footprint.of(scene[names[name]]._thing).middle for name in ("Mug", "Plate"))
    return bool(unit(mug - plate) @ way > np.cos(np.radians(30)))


def measured(clip: vh.Clip, file: Path, options: argparse.Namespace) -> list[str]:
    if options.measure is None:
        return []
    clip.save(file)
    done = subprocess.run([options.python, options.measure, file], capture_output=True, text=True, timeout=600)
    if not done.stdout.startswith("{"):
        sys.exit(f"{options.measure} did not run. Is --python one that has its requirements?\n{done.stderr[-500:]}")
    return json.loads(done.stdout)["faults"]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=SHARED / "data", help="with objects/objects.json and rigs/")
    parser.add_argument("--measure", type=Path, help="a script that judges a GLB; without it, only the end is judged")
    parser.add_argument("--python", default=sys.executable, help="the one to run that script with")
    parser.add_argument("--seeds", type=int, nargs="+", default=range(50))
    parser.add_argument("--high-level", action="store_true", help="imitate from the high-level features alone")
    parser.add_argument("--no-plain", action="store_true", help="leave plain replay out")
    parser.add_argument("--keep", type=Path, help="a folder for the events, and a GLB and a picture of each failure")
    return parser.parse_args()


def main(options: argparse.Namespace, folder: Path) -> None:
    shown, poses, joints = demonstrate(options.data)
    ev.write_events(shown, folder / "events.xml")
    if not options.no_plain:
        scene, names = shown_scene(options.data), {name: name for name in KINDS}
        before = {name: thing.transform for name, thing in scene._simulation.world.things.items()}
        replay_plainly(scene, shown, poses, joints, names)
        faults = misplaced(scene, before, shown, names)
        print(
            f"plain replay in the demonstration's own scene: {'; '.join(faults) or 'ends as demonstrated'}", flush=True
        )
    count, seconds = Counter(), []
    grasps = [event for event in shown.events if event.type == "grasp"]
    for seed in options.seeds:
        for way in ["imitation", "plain replay"][: 2 - options.no_plain]:
            scene, names = new_scene(options.data, seed)
            before, begun = (
                {name: t.transform for name, t in scene._simulation.world.things.items()},
                time.process_time(),
            )
            if way == "imitation":
                try:
                    task = imitate(scene["Body"], folder / "events.xml", low_level=not options.high_level)
                except vh.InputError as error:
                    print(f"{seed:3} {way}: {error}", flush=True)
                    continue
                clip = scene.bake()
                count.update(side=int(same_side(scene, shown, names)))
                seconds.append(time.process_time() - begun)
                for grasp, event in zip(task.grasps, grasps, strict=False):
                    count.update(grasps=1, hand=grasp.hand[0].lower() == event.side)
                    count.update(type=grasp.category == event.categories[0].category)
            else:
                clip = replay_plainly(scene, shown, poses, joints, names)
            faults = [task.reason for task in clip.tasks if task.reason] or misplaced(scene, before, shown, names)
            count[way, "ends"] += not faults
            faults = faults or measured(clip, folder / "last.glb", options)
            count[way, "clean"] += not faults
            rig, swap = RIGS[seed % len(RIGS)] or "built-in", set(names.values()) - set(names)
            print(f"{seed:3} {rig:22} {''.join(swap):8} {way:13} {'; '.join(faults) or 'clean'}", flush=True)
            for ending in ("glb", "png") if faults and options.keep and way == "imitation" else ():
                clip.save(folder / f"{seed}.{ending}")

    total = len(options.seeds)
    for way in ["imitation", "plain replay"][: 2 - options.no_plain]:
        clean = f", {count[way, 'clean']} with no fault" if options.measure else " (no --measure: faults not sought)"
        print(f"{way}: {count[way, 'ends']} of {total} end as demonstrated{clean}")
    print(f"of {count['grasps']} grasps, {count['hand']} keep the hand and {count['type']} the type")
    print(f"the mug is on the shown side of the plate in {count['side']} of {total}")
    print(f"median bake: {np.median(seconds):.1f} s of processor time")


if __name__ == "__main__":
    arguments = parse()
    if not (arguments.data / "objects/objects.json").is_file():
        print(f"Nothing measured: the scans and rigs are not in {arguments.data}. Give their folder with --data.")
        sys.exit(0)
    logging.getLogger("vhuman").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        (arguments.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        main(arguments, arguments.keep or Path(scratch))
