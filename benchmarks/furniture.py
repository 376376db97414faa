"""How loading furniture grows with its parts and its faces, and which of PyBullet's own URDFs load.

python benchmarks/furniture.py           a cabinet, and the same with ten times the parts or the faces
python benchmarks/furniture.py open      the same, and the drawer is opened too
python benchmarks/furniture.py pybullet  every URDF in pybullet_data
"""

import json
import logging
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

PARTS, FACES = 40, 192  # of the usual drawer, and of each of its parts


def write_cabinet(folder, parts, faces):
    """A drawer whose front is overlapping slats. Each part is an OBJ of its own, in the link's space."""

    def visual(name, size, centre):
        cells = max(1, round((faces / 12) ** 0.5))
        steps = np.linspace(-0.5, 0.5, cells + 1)
        side = np.stack([np.full((cells + 1,) * 2, 0.5), *np.meshgrid(steps, steps, indexing="ij")], -1).reshape(-1, 3)
        points = np.vstack([np.roll(side, k, 1) * sign for k in range(3) for sign in (1, -1)]) * size + centre
        corner = np.arange(len(side)).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1)
        quads = corner + np.array([1, cells + 2, cells + 3, 2])
        quads = np.vstack([quads[:, :: 1 - k % 2 * 2] + k * len(side) for k in range(6)])
        path = folder / f"part-{len(written)}.obj"
        written.append(path)
        lines = [*(f"v {x:.6f} {y:.6f} {z:.6f}" for x, y, z in points), *("f {} {} {} {}".format(*q) for q in quads)]
        path.write_text("\n".join([f"mtllib {path.stem}.mtl", "usemtl oak", *lines]))
        path.with_suffix(".mtl").write_text("newmtl oak\nKd 0.45 0.3 0.15\n")
        return f'<visual name="{name}"><geometry><mesh filename="{path.name}"/></geometry></visual>'

    written, rng = [], np.random.default_rng(0)
    base = [visual("side", (0.45, 0.02, 1), (0, y, 0.5)) for y in (-0.3, 0.3)]
    base += [visual("top", (0.45, 0.62, 0.02), (0, 0, 1.01)), visual("plinth", (0.45, 0.58, 0.76), (0, 0, 0.38))]
    drawer = [visual("bottom", (0.42, 0.54, 0.01), (0.01, 0, 0.79))]
    drawer += [visual("wall", (0.42, 0.01, 0.16), (0.01, y, 0.87)) for y in (-0.27, 0.27)]
    drawer += [visual("post", (0.05, 0.012, 0.012), (0.265, y, 0.89)) for y in (-0.07, 0.07)]
    drawer += [visual("handle-1", (0.016, 0.06, 0.016), (0.29, y, 0.89)) for y in (-0.05, 0, 0.05)]
    for k, y in enumerate(np.linspace(-0.26, 0.26, parts - len(drawer))):
        drawer.append(visual(f"front-{k}", (0.018, 0.05, 0.2) * rng.uniform(0.95, 1.05, 3), (0.235, y, 0.885)))
    (folder / "cabinet.urdf").write_text(
        f'<robot name="cabinet"><link name="base">{"".join(base)}</link><link name="drawer">{"".join(drawer)}</link>'
        '<joint name="runner" type="prismatic"><parent link="base"/><child link="drawer"/><axis xyz="1 0 0"/>'
        '<limit lower="0" upper="0.3"/></joint></robot>'
    )
    return folder / "cabinet.urdf"


def measure(urdf, opening):
    """In a fresh process with an empty cache, and after a warm-up that loads the libraries and the kernels."""
    import vhuman as vh

    def run(path, name):
        scene, start = vh.Scene(), time.process_time()
        scene.add_object(name, urdf=path, position=(0, 0, 0.85), heading=180)
        for part in scene.objects:
            part._thing.shape.field  # noqa: B018 - what any motion near it needs first
        return scene, time.process_time() - start

    def megabytes():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    (small := urdf.parent / "small").mkdir()
    (small / "one.urdf").write_text(
        '<robot name="one"><link name="a"><visual><geometry><mesh filename="part-10.obj" scale=".1 .1 .1"/>'
        "</geometry></visual></link></robot>"
    )
    run(small / "one.urdf", "One")
    before = megabytes()
    scene, seconds = run(urdf, "Cabinet")
    found = {"objects": len(scene.objects), "load s": seconds, "load MB": megabytes() - before}
    if opening:
        task, start = scene.add_character("Body").run("open", object="Cabinet"), time.process_time()
        while not task.done:
            scene.step(1 / 60)
        found |= {"open s": time.process_time() - start, "peak MB": megabytes(), "outcome": task.reason or "opened"}
    print(json.dumps(found))


def growth(opening):
    usual = None
    for title, parts, faces in (
        ("usual", PARTS, FACES),
        ("10 x parts", 10 * PARTS, FACES),
        ("10 x faces", PARTS, 10 * FACES),
    ):
        with tempfile.TemporaryDirectory() as folder:
            command = [sys.executable, __file__, "measure", str(write_cabinet(Path(folder), parts, faces)), *opening]
            found = json.loads(subprocess.check_output(command, env=os.environ | {"VHUMAN_CACHE": f"{folder}/cache"}))
        usual = usual or found
        outcome = found.pop("outcome", "")
        cells = (f"{name} {value:.3g} (x {value / max(usual[name], 1e-9):.1f})" for name, value in found.items())
        print(f"{title:<11} {parts:>4} parts", *cells, outcome, sep="   ", flush=True)


def pybullets_own():
    import pybullet
    import pybullet_data

    import vhuman as vh

    logging.disable(logging.WARNING)
    pybullet.connect(pybullet.DIRECT)
    theirs, refusals = 0, []
    for path in sorted(Path(pybullet_data.getDataPath()).rglob("*.urdf")):
        pybullet.resetSimulation()
        try:
            pybullet.loadURDF(str(path))
            theirs += 1
            vh.Scene().add_object(path.stem, urdf=path)
        except pybullet.error:
            continue
        except vh.InputError as error:
            refusals.append(error)
    print(f"\nPyBullet loads {theirs}, and vhuman {theirs - len(refusals)} of those", *refusals, sep="\n")


if __name__ == "__main__":
    if sys.argv[1:2] == ["measure"]:
        measure(Path(sys.argv[2]), "open" in sys.argv[3:])
    elif sys.argv[1:] == ["pybullet"]:
        pybullets_own()
    else:
        growth(sys.argv[1:])
