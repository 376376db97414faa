"""How long a character of 100,000 triangles takes to be ready for a grasp, beside trimesh's time to load its file.

Run: python benchmarks/rig_loading.py [RIG.glb]. It exits 1 if that takes over 3 times as long, and also over 2 s.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import trimesh

from vhuman.body.hand_model import fit_hand
from vhuman.body.human import build_human
from vhuman.body.proxy_spheres import fit_proxy_spheres
from vhuman.formats.glb import write_glb
from vhuman.formats.recording import CharacterTrack, Recording
from vhuman.motion.anatomy import Anatomy
from vhuman.rigs.rig_loader import load_rig

TRIANGLES = 100_000


def write_character(path: Path) -> None:
    """The built-in human, with further layers of its skins until it is heavy enough."""
    figure = build_human()
    for skin in figure.skins * 2:
        if sum(len(other.surface.faces) for other in figure.skins) < TRIANGLES:
            layer = replace(skin.surface, vertices=skin.surface.vertices + 0.001 * skin.surface.normals)
            figure = replace(figure, skins=(*figure.skins, replace(skin, surface=layer)))
    track = CharacterTrack("Body", figure, np.eye(4)[None], figure.skeleton.neutral()[None], (), np.zeros((1, 0), bool))
    with path.open("wb") as file:
        write_glb(Recording(30, 1, (track,), ()), file)


def make_ready(path: Path) -> int:
    figure = load_rig(path)
    fit_hand(figure, "l"), fit_hand(figure, "r"), fit_proxy_spheres(figure, Anatomy(figure).bulk.reach)
    return sum(len(skin.surface.faces) for skin in figure.skins)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(folder) / "character.glb"
        if len(sys.argv) == 1:
            write_character(path)
        first = seconds(lambda: make_ready(path))  # this one also loads the compiled kernels
        runs = [(seconds(lambda: make_ready(path)), seconds(lambda: trimesh.load(path))) for _ in range(5)]
        ours, theirs = np.median(runs, axis=0)
        print(f"{make_ready(path):,} triangles: ready in {ours:.2f} s ({first:.2f} s the first time)")
    print(f"trimesh loads the file in {theirs:.3f} s: a ratio of {ours / theirs:.1f}")
    return int(ours > max(3 * theirs, 2.0))


if __name__ == "__main__":
    sys.exit(main())
