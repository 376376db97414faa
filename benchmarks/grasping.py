"""The grasp search, on one core: python benchmarks/grasping.py [MESH...]

Meshes are in metres, with Z up, as scans often are. With none, it takes the shipped mug at about 16,000 faces.
A time runs from an object on a table to a chosen grasp that is proved against the skin. For an unseen mesh it also
covers reading the file, the distance field and the ports, with an empty cache. Kernels are compiled beforehand.
"""

import logging
import os
import resource
import shutil
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numba
import numpy as np
import trimesh

import vhuman as vh
from vhuman.geometry.transforms import transform_points
from vhuman.grasping.choices import Choice
from vhuman.grasping.closure import close_hand
from vhuman.grasping.pools import Pool
from vhuman.grasping.wrist_sampling import find_sites
from vhuman.motion import grasp_sets
from vhuman.motion.grasp_planner import GraspRequest, first_that_works, reacher_of
from vhuman.support.failure import Failure
from vhuman.support.files import shipped
from vhuman.world.bullet import pose_of
from vhuman.world.world import solids_of

STEP = 0.004  # metres that a sphere moves between PyBullet's queries: less than the smallest radius


def stage(mesh: Path):
    """The right arm, the object, and the seconds that the object took to load."""
    scene = vh.Scene()
    arm = scene.add_character("Body")._actor.arms["r"]
    scene.add_object("Table", box=(1.2, 0.9, 0.7), position=(0, 0.45, 0.6), fixed=True)
    arm.hand.fine_skin()  # the character is ready before the clock starts
    begun = time.perf_counter()
    thing = scene.add_object("Thing", model=mesh, up="z", mass=0.2, position=(-0.15, 0, 0.44), on="Table")._thing
    return arm, thing, time.perf_counter() - begun


def seconds_to_grasp(mesh: Path, cache: Path, unseen: bool) -> float:
    for folder in cache.iterdir():
        if unseen and "human" not in folder.name:
            shutil.rmtree(folder)
    if unseen:
        grasp_sets._slot.cache_clear()
    arm, thing, loading = stage(mesh)
    begun = time.perf_counter()
    try:
        state = arm.actor.state().arms["r"]
        first_that_works({reacher_of(state): state}, GraspRequest(thing.state), lambda *found: found)
    except Failure:
        return float("inf")
    return time.perf_counter() - begun + loading * unseen


def seconds_in_new_places(mesh: Path) -> list[float]:
    """For an object that has been grasped from every side. Each time it lies otherwise, beside two new boxes."""
    rng, scene, taken = np.random.default_rng(0), vh.Scene(), []
    actor = scene.add_character("Body")._actor
    scene.add_object("Table", box=(1.2, 0.9, 0.7), position=(0, 0.45, 0.6), fixed=True)
    for k, heading in enumerate([*range(0, 360, 45), *rng.uniform(0, 360, 8)]):
        spot = np.array([-0.15, 0, 0.44]) + (k >= 8) * rng.uniform(-1, 1, 3) * [0.1, 0, 0.05]
        added = [scene.add_object("Thing", model=mesh, up="z", mass=0.2, position=spot, heading=heading, on="Table")]
        for n, turn in enumerate(rng.uniform([-1.3, 0.5], [-0.5, 1.3]) if k >= 8 else ()):
            beside = spot + (added[0]._thing.shape.radius + 0.1) * np.array([np.sin(turn), 0, np.cos(turn)])
            added.append(scene.add_object(f"Box{n}", box=(0.06, 0.1, 0.06), position=beside, on="Table"))
        begun, state = time.perf_counter(), actor.state().arms["r"]
        try:
            first_that_works({reacher_of(state): state}, GraspRequest(added[0]._thing.state), lambda *found: found)
            taken.append(time.perf_counter() - begun)
        except Failure:
            taken.append(float("inf"))
        actor.context.budget.spent = 0.0
        for own in added:
            scene.remove(own)
    return taken[8:]


def close_with_pybullet(arm, thing, grasp_type, wrist: np.ndarray) -> None:
    """Step each digit until one of its spheres touches, bisect to the contact, and wrap the outer segments on."""
    hand, bullet = arm.hand, arm.world.bullet
    pieces, (position, orientation) = bullet.exact(thing.shape), pose_of(thing.transform)
    posture, links, radii = grasp_type.start.copy(), hand.sphere_links, hand.arrays.spheres[:, 3]
    low, high = thing.box()

    def touching(trial: np.ndarray, own: np.ndarray) -> int | None:
        for sphere, centre in zip(
            own, transform_points(hand.frames(trial, wrist)[links[own]], hand.arrays.spheres[own, :3]), strict=True
        ):
            if (
                (centre > low - radii[sphere]).all()
                and (centre < high + radii[sphere]).all()
                and any(
                    bullet.getClosestPoints(
                        -1,
                        -1,
                        0.0,
                        collisionShapeA=bullet.ball(float(radii[sphere])),
                        collisionShapeB=surface,
                        collisionShapePositionA=centre.tolist(),
                        collisionShapePositionB=position,
                        collisionShapeOrientationB=orientation,
                    )
                    for surface in pieces
                )
            ):
                return int(links[sphere])
        return None

    for digit in range(5):
        first: int | None = 1 + 3 * digit
        while first is not None and first <= 3 + 3 * digit:
            own, way = np.flatnonzero((links >= first) & (links <= 3 + 3 * digit)), np.zeros_like(posture)
            way[first - 1 : 3 + 3 * digit] = (grasp_type.end - posture)[first - 1 : 3 + 3 * digit]
            travel = np.linalg.norm(hand.sphere_centres(posture + way) - hand.sphere_centres(posture), axis=1).max()
            free, blocked, link = 0.0, 1.0, None
            for blocked in np.linspace(0, 1, 2 + int(travel / STEP)):
                if (link := touching(posture + blocked * way, own)) is not None:
                    break
                free = blocked
            for _ in range(5 * (blocked > free)):
                middle = (free + blocked) / 2
                free, blocked = (middle, blocked) if touching(posture + middle * way, own) is None else (free, middle)
            posture, first = posture + free * way, None if link is None else link + 1


@numba.njit
def close_with_field(hand, solids, wrists, grasp_postures, groups):
    frames, postures, stops = np.zeros((16, 4, 4)), np.zeros((6, 15, 3)), np.zeros((5, 2))
    postures[1], postures[2], postures[3] = grasp_postures[0], grasp_postures[1], grasp_postures[1]
    for wrist in wrists:
        frames[0] = wrist
        close_hand(hand, solids, frames, postures, groups, True, stops, np.zeros(5))


def rate(count: int, work) -> float:
    begun = time.perf_counter()
    work()
    return count / (time.perf_counter() - begun)


def placements_a_second(mesh: Path) -> tuple[float, float, float]:
    """The search's tries, which also solve the arm and test the hold; our closing alone; and PyBullet's closing."""
    arm, thing, _ = stage(mesh)
    grasp_type, solids = arm.actor.simulation.grasps.find("cylindrical"), solids_of([thing, arm.world.things["Table"]])
    rng = np.random.default_rng(0)
    pool = Pool.guessed(
        reacher_of(arm.actor.state().arms["r"]), Choice(grasp_type), thing, lambda _: find_sites(thing, None), 1, rng
    )
    for job in pool.improve(solids, len(pool.costs), 0, 0.0):
        job()
    jobs = pool.improve(solids, 50, 100, 0.7)
    tries = rate(50 * 101, lambda: [job() for job in jobs])
    closing = partial(close_with_field, arm.hand.arrays, solids, pool.wrists, pool.problem.postures, grasp_type.groups)
    closing()
    close_with_pybullet(arm, thing, grasp_type, pool.wrists[0])
    peer = rate(50, lambda: [close_with_pybullet(arm, thing, grasp_type, wrist) for wrist in pool.wrists])
    return tries, rate(50 * 20, lambda: [closing() for _ in range(20)]), peer


def refined(mesh: trimesh.Trimesh, faces: int, path: Path) -> Path:
    """Split the largest triangles until there are about that many."""
    while len(mesh.faces) < faces:
        mesh = mesh.subdivide(np.argsort(-mesh.area_faces)[: min(len(mesh.faces), 1 + (faces - len(mesh.faces)) // 3)])
    trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).export(path)
    return path


def main() -> None:
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        folder, meshes = Path(scratch), [Path(name) for name in sys.argv[1:]]
        (cache := folder / "cache").mkdir()
        os.environ["VHUMAN_CACHE"] = str(cache)
        source = trimesh.load(meshes[0] if meshes else shipped("objects") / "mug.glb", force="mesh", process=False)
        if not meshes:
            source.apply_transform(trimesh.transformations.rotation_matrix(np.pi / 2, [1, 0, 0]))
            meshes = [refined(source, 16_000, folder / "mug.obj")]
        seconds_to_grasp(meshes[0], cache, True)

        together = statistics.median(seconds_to_grasp(mesh, cache, True) for mesh in meshes)
        if hasattr(os, "sched_setaffinity"):
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
        unseen, known = zip(
            *((seconds_to_grasp(m, cache, True), seconds_to_grasp(m, cache, False)) for m in meshes), strict=True
        )
        print(f"grasp search, one core, {len(meshes)} mesh(es)")
        for label, times in (("unseen", unseen), ("cached", known)):
            slowest = meshes[int(np.argmax(times))]
            print(f"  {label}: median {statistics.median(times):.3f} s, slowest {max(times):.3f} s ({slowest.name})")
        anew = np.concatenate([seconds_in_new_places(mesh) for mesh in meshes])
        print(f"  known, in a new place: median {np.median(anew):.3f} s; {np.mean(anew < 0.04):.0%} take under 0.04")
        print(
            f"  unseen, on all cores: median {together:.3f} s, {statistics.median(unseen) / together:.2f} times as fast"
        )
        tries, closings, peer = placements_a_second(meshes[0])
        print(f"  the closing with PyBullet's queries: {peer:.0f} a second")
        print(f"  the same closing, ours: {closings:.0f} a second, {closings / peer:.0f} times as many")
        print(f"  whole tries of the search: {tries:.0f} a second, {tries / peer:.0f} times as many")
        sizes = [max(16_000, len(source.faces)) * factor for factor in (1, 10)]
        small, large = (seconds_to_grasp(refined(source, size, folder / f"{size}.obj"), cache, True) for size in sizes)
        print(f"  {sizes[1]} faces take {large:.2f} s, {large / small:.1f} times as long as {sizes[0]}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"  peak memory: {peak:.0f} MB")


if __name__ == "__main__":
    main()
