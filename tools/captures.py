"""Captured people on the built-in human's skeleton, so that all have one size."""

import csv
import gzip
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.ndimage import gaussian_filter1d

from vhuman.body.human import build_human
from vhuman.rigs.clips import load_clip

RATE = 60  # samples a second
SKELETON = build_human().skeleton
HIP_HEIGHT = float(SKELETON.positions[SKELETON.index["l_hip"], 1])


@dataclass(eq=False)
class Capture:
    path: Path
    source: str
    category: str
    shows: str

    @property
    def name(self) -> str:
        return self.path.name.removesuffix(".bvh.gz")

    @property
    def person(self) -> str:
        return self.name.partition("_")[0]

    @property
    def has_own_skeleton(self) -> bool:
        """The others were retargeted onto one skeleton, which bends their knees too far and slides their feet."""
        return "shared" not in self.source

    @cached_property
    def poses(self) -> np.ndarray:
        with TemporaryDirectory() as folder:
            (file := Path(folder) / "clip.bvh").write_bytes(gzip.decompress(self.path.read_bytes()))
            return load_clip(file, SKELETON, fps=RATE)[0]

    @cached_property
    def frames(self) -> np.ndarray:
        return np.array([SKELETON.frames(pose) for pose in self.poses])

    def at(self, *joints: str) -> np.ndarray:
        """The path of a joint, or of the middle of several."""
        path = self.frames[..., :3, 3][:, [SKELETON.index[joint] for joint in joints]].mean(1)
        return gaussian_filter1d(path, 1.5, axis=0, mode="nearest")

    def turns(self, joint: str) -> np.ndarray:
        return self.frames[:, SKELETON.index[joint], :3, :3]


def speed(path: np.ndarray) -> np.ndarray:
    return np.linalg.norm(np.gradient(path, axis=0), axis=1) * RATE


@cache
def captures_in(folder: Path) -> list[Capture]:
    with (folder / "index.tsv").open(encoding="utf-8") as index:
        rows = list(csv.DictReader(index, delimiter="\t"))
    return [Capture(folder / row["file"], row["set"], row["category"], row["shows"]) for row in rows]
