"""What an unseen mesh costs as its faces grow tenfold: python benchmarks/meshes.py [SUFFIX]

The mesh is a vase, smooth or with 0.1 mm of a scanner's noise. Each size runs in fresh processes, first with an empty
cache and then with a full one, and the kernels are compiled beforehand. Times are the processor's, in seconds.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

FACES = (16_000, 100_000, 160_000, 1_000_000)
STAGES = ("load", "solid", "tree", "field", "ports")


def write_vase(path: Path, faces: int, noise: float) -> None:
    import trimesh

    side = int(np.sqrt(faces / 2))
    along = np.linspace(0, np.pi, side + 1)
    outline = np.column_stack([0.04 * np.sin(along) ** 0.5 * (1 + 0.3 * np.sin(2 * along)), -0.08 * np.cos(along)])
    outline[[0, -1], 0] = 0
    mesh = trimesh.creation.revolve(100 * outline, sections=side).apply_scale(0.01)
    mesh.vertices += np.random.default_rng(0).normal(0, noise, mesh.vertices.shape)
    mesh.export(path)


def measure(path: Path) -> None:
    from vhuman.formats.meshes import read_mesh
    from vhuman.geometry.shape import Shape
    from vhuman.world.ports import find_ports

    marks = [time.process_time()]
    shape = Shape(tuple(read_mesh(path)))
    for stage in (lambda: None, lambda: shape.mesh, lambda: shape.tree, lambda: shape.field, lambda: find_ports(shape)):
        stage()
        marks.append(time.process_time())
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    seconds = "".join(f"{value:7.2f}" for value in (*np.diff(marks), marks[-1] - marks[0]))
    print(f"{seconds}{peak:7.0f}{len(shape.mesh[1]):9}")


def main() -> None:
    suffix = sys.argv[1] if len(sys.argv) > 1 else "obj"
    print(f"{'':26}{''.join(f'{name:>7}' for name in (*STAGES, 'all', 'MB'))}{'kept':>9}")
    cases = [(50_000, 0.0)] + [(faces, 0.0) for faces in FACES] + [(faces, 0.0001) for faces in FACES[1::2]]
    for number, (faces, noise) in enumerate(cases):
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, f"vase.{suffix}")
            subprocess.run([sys.executable, __file__, "--write", path, str(faces), str(noise)], check=True)
            for state in ("unseen", "cached") if number else ("warm-up",):
                command, setting = [sys.executable, __file__, "--measure", path], {"VHUMAN_CACHE": scratch}
                row = subprocess.run(command, check=True, capture_output=True, text=True, env=os.environ | setting)
                print(f"{faces:>9} {'noisy' if noise else 'smooth':<7}{state:<9}{row.stdout}", end="", flush=True)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--write"]:
        write_vase(Path(sys.argv[2]), int(sys.argv[3]), float(sys.argv[4]))
    elif sys.argv[1:2] == ["--measure"]:
        measure(Path(sys.argv[2]))
    else:
        main()
