"""What a tick costs, on one core: python benchmarks/crowds.py [tick] [crowd] [objects] [memory] [hour]

Each character stands at a table, and moves a can to and fro for ever. They set off over five seconds, so that at any
time all stages of the task are under way. The tables are alike, so that grasps and routes are known once the first
character has found them; in the varied crowd, each goal is up to 3 cm off, and every route has to be planned.
"""

import os
import sys
import threading
import time
import tracemalloc
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import psutil
from peers import in_pybullet, urdf_of
from pyquaternion import Quaternion

import vhuman as vh
from vhuman.animation import arbiter
from vhuman.collision import monitor
from vhuman.support.files import shipped
from vhuman.world import bodies, sensor_contacts
from vhuman.world.bullet import pose_of

CYCLE = 300  # ticks, about


def busy(count: int, scatter: float = 0.0, **shape) -> vh.Scene:
    scene, rng = vh.Scene(), np.random.default_rng(0)

    def go(k: int) -> None:
        x, _, z = scene[f"{k}"].position
        to = x - 0.2 * (scene[f"Can{k}"].position[0] > x - 0.1) + rng.uniform(-scatter, scatter)
        scene[f"{k}"].run("pick-and-place", object=f"Can{k}", onto=f"Table{k}", position=(to, 0, z + 0.44))

    for k in range(count):
        x, z = 3.0 * (k % 45), 3.0 * (k // 45)
        scene.add_character(f"{k}", position=(x, 0, z)).run("Wait", duration=0.01 + CYCLE / 60 * k / count)
        scene.add_object(f"Table{k}", box=(1.2, 0.9, 0.6), position=(x, 0.45, z + 0.55), fixed=True)
        scene.add_object(
            f"Can{k}", **shape or {"cylinder": (0.032, 0.13)}, position=(x - 0.2, 0, z + 0.44), on=f"Table{k}"
        )
    scene.on("success", lambda event: go(int(event.character)))
    scene.on("failure", lambda event: sys.exit(str(event.task)))
    return scene


def timed(scene: vh.Scene, count: int, dt: float = 1 / 60) -> np.ndarray:
    times = np.zeros(count)
    for k in range(count):
        begun = time.perf_counter()
        scene.step(dt)
        times[k] = time.perf_counter() - begun
    return times


def tick() -> None:
    """The baseline has PyBullet's IK for the arm, pyquaternion for the skeleton, and a query for each of 21 sensors."""
    scene = busy(1, model=shipped("objects") / "mug.glb")
    actor, thing, states, times = scene["0"]._actor, scene["Can0"]._thing, [], []
    arm, skeleton = actor.arms["r"], actor.skeleton
    while thing.holder is None:
        times += [*timed(scene, 1)]
        states.append((actor.pose, np.linalg.inv(actor.state().arms["r"].base) @ arm.wrist))
    chain, sensors = actor.anatomy.limbs["r"].chain, arm.hand.sensors
    bullet, body = in_pybullet(urdf_of(chain))
    (surface,), (position, turn) = bullet.exact(thing.shape), pose_of(thing.transform)
    other = {"collisionShapeB": surface, "collisionShapePositionB": position, "collisionShapeOrientationB": turn}
    theirs = []
    for pose, wrist in states:
        begun = time.perf_counter()
        angles = bullet.calculateInverseKinematics(body, len(chain), *pose_of(wrist))
        bullet.resetJointStatesMultiDof(body, range(len(chain)), [[angle] for angle in angles])
        frames = {-1: (Quaternion(), actor.base[:3, 3] + pose[-1])}
        for joint, parent in enumerate(skeleton.parents):
            own, place = frames[parent]
            place = place + own.rotate(skeleton.offsets[joint])
            for k in np.flatnonzero(pose[joint]):
                own = own * Quaternion(axis=skeleton.axes[joint, k], angle=pose[joint, k])
            frames[joint] = own, place
        for joint, centre, radius in zip(sensors.joints, sensors.centres, sensors.radii, strict=True):
            at, ball = (frames[joint][1] + frames[joint][0].rotate(centre)).tolist(), bullet.ball(float(radius))
            bullet.getClosestPoints(-1, -1, 0.002, collisionShapeA=ball, collisionShapePositionA=at, **other)
        theirs.append(time.perf_counter() - begun)
    ours, theirs = np.median(times), np.median(theirs)
    print(
        f"a tick of a reach and grasp: {1e6 * ours:.0f} µs; baseline {1e6 * theirs:.0f} µs, {theirs / ours:.0f} times"
    )


def crowd() -> None:
    for count, steps in ((20, 600), (200, 300), (2000, 30)):
        scene = busy(count)
        timed(scene, 1, (3 if count < 1000 else 1.2) * CYCLE / 60)
        times, kernels = with_kernels(scene, steps)
        print(
            f"{count} busy: 1/30 s takes {1000 * times.mean():.1f} ms, {5e5 * times.mean() / count:.0f} µs"
            f" a character and tick, {times.sum() / kernels:.1f} times its batched kernels;"
            f" the 99th percentile is {np.percentile(times, 99) / np.median(times):.2f} times the median"
        )
    scene = vh.Scene()
    for k in range(200):
        scene.add_character(f"{k}", position=(5 * k, 0, 0)).run("walk-to", position=(5 * k, 0, 12))
    timed(scene, 60)
    times, kernels = with_kernels(scene, 150)
    print(f"200 who walk: {5e5 * times.mean() / 200:.0f} µs a character and tick, {times.sum() / kernels:.1f} times")
    timed(scene := busy(10, scatter=0.03), 2 * CYCLE)
    print(f"varied crowd: {1e6 * timed(scene, 2 * CYCLE).mean() / 10:.0f} µs a character and tick, planning included")


KERNELS = (arbiter, "resolve_all"), (bodies, "_locate"), (sensor_contacts, "_feel_all"), (monitor, "_screen")


def with_kernels(scene: vh.Scene, steps: int) -> tuple[np.ndarray, float]:
    """The seconds of each step of 1/30 s, and those of the batched kernels in all."""
    kernels = Counter()
    with ExitStack() as patches:
        for module, name in KERNELS:
            patches.enter_context(patch.object(module, name, clocked(getattr(module, name), kernels)))
        return timed(scene, steps, 1 / 30), kernels[0]


def clocked(kernel, total: Counter):
    def call(*arguments):
        begun, result = time.perf_counter(), kernel(*arguments)
        total[0] += time.perf_counter() - begun
        return result

    return call


def objects() -> None:
    scenes = {name: busy(1) for name in ("50 objects", "5,000 objects", "50 objects and 1,000 idle characters")}
    for scene, count, idle in zip(scenes.values(), (48, 4998, 48), (0, 0, 1000), strict=True):
        for k in range(count):
            scene.add_object(
                f"Box{k}", box=(0.1, 0.1, 0.1), position=(k % 70 / 2 - 17, 0, 1.5 + k // 70 / 2), on="floor"
            )
        for k in range(idle):
            scene.add_character(f"Idler{k}", position=(k % 30 - 15, 0, -2 - k // 30))
        timed(scene, 3 * CYCLE)
    means = np.median([[timed(scene, 2 * CYCLE).mean() for scene in scenes.values()] for _ in range(7)], axis=0)
    for name, mean in zip(scenes, means, strict=True):
        print(f"one busy character among {name}: {1e6 * mean:.0f} µs a tick, {mean / means[0]:.2f} times the first")


def memory() -> None:
    sizes = []
    for count in (1, 21, 1):  # the first loads the kernels
        tracemalloc.start()
        timed(scene := busy(count), CYCLE + 100)
        sizes.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
        del scene
    print(f"each further busy character, with its table and can: {(sizes[1] - sizes[2]) / 20e6:.2f} MB")


def hour() -> None:
    for minutes in (1, 59):
        scene = busy(1)
        scene.on("success", lambda _, s=scene, end=60 * minutes: s.time > end and [task.halt() for task in s.tasks])
        timed(scene, 3 * CYCLE)
        before, begun, peak = anonymous(), time.perf_counter(), [0.0]
        with TemporaryDirectory() as folder, watching(peak):
            scene.bake().save(file := Path(folder, "long.glb"))
            size = file.stat().st_size / 1e6
        took = time.perf_counter() - begun
        print(
            f"a bake of {minutes} min: {took:.0f} s, a GLB of {size:.0f} MB, and {peak[0] - before:.0f} MB more memory"
        )


def anonymous() -> float:
    """Megabytes, without the mapped files that the system can drop."""
    memory = psutil.Process().memory_info()
    return (memory.rss - getattr(memory, "shared", 0)) / 1e6


@contextmanager
def watching(peak: list[float]):
    def watch() -> None:
        while not over.wait(0.02):
            peak[0] = max(peak[0], anonymous())

    over = threading.Event()
    threading.Thread(target=watch).start()
    try:
        yield
    finally:
        over.set()


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    parts = {part.__name__: part for part in (tick, crowd, objects, memory, hour)}
    for part in sys.argv[1:] or parts:
        parts[part]()
