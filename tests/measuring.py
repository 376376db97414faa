"""Measuring a BVH file with none of the editor's code, but for the reader of its channels."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from vhuman.formats.reading import read_asset
from vhuman.rigs.rig_loader import read_mapped

CMU_UNIT = 0.056444


class Measured:
    """In metres. The first frame, which may be a T pose, is left out."""

    def __init__(self, path: Path, metres: float) -> None:
        asset, joints = read_asset(path), read_mapped(path).found.joints
        times = asset.key_times(0)[1:]
        places = asset.world_matrices(asset.sample(0, times))[..., :3, 3] * metres
        self.fps, self.root = (len(times) - 1) / np.ptp(times), places[:, joints["HumanoidRoot"]]
        balls = [joints[f"{side}_metatarsal"] for side in "lr"]
        self.feet = places[:, [[asset.parents[ball], ball, list(asset.parents).index(ball)] for ball in balls]]

    def flight(self) -> tuple[float, float]:
        """The frames, around the top, at which the last part of a foot passes 1 cm above where it stood."""
        apex, toes, ends = int(self.root[:, 1].argmax()), self.feet[..., 1].reshape(-1, 6), []
        for way, standing in ((-1, toes[:apex]), (1, toes[apex:])):
            floor = np.median(standing[np.abs(np.gradient(standing, axis=0)).max(1) * self.fps < 0.05], axis=0)
            gaps = (toes[apex::way] - floor).min(1) - 0.01
            k = int((gaps <= 0).argmax())
            ends.append(apex + way * (k - gaps[k] / (gaps[k] - gaps[k - 1])))
        return ends[0], ends[1]

    def at(self, frame: float) -> np.ndarray:
        return np.array([np.interp(frame, np.arange(len(self.root)), axis) for axis in self.root.T])

    def extent(self, edit: str) -> float:
        if edit == "stride":
            return float(np.linalg.norm((self.root[-1] - self.root[0])[::2]))
        start, end = map(self.at, self.flight())
        return float(self.root[:, 1].max() - start[1] if edit == "jump-height" else np.hypot(*(end - start)[::2]))

    def gravity(self) -> float:
        start, end = self.flight()
        frames = np.arange(round(0.9 * start + 0.1 * end), round(0.1 * start + 0.9 * end) + 1)
        return float(-2 * np.polyfit(frames / self.fps, self.root[frames, 1], 2)[0])

    def plants(self) -> list[tuple[int, np.ndarray]]:
        """A foot, and the frames of a tenth of a second or more in which its toe goes slower than 25 cm/s."""
        found, reach = [], max(1, round(0.025 * self.fps))
        for foot in (0, 1):
            toe = np.pad(self.feet[:, foot, 1], [(reach, reach), (0, 0)], "edge")
            speeds = np.linalg.norm(toe[2 * reach :] - toe[: -2 * reach], axis=1) * self.fps / (2 * reach)
            still = np.flatnonzero(speeds < 0.25)
            runs = np.split(still, np.flatnonzero(np.diff(still) > 1) + 1)
            found += [(foot, run) for run in runs if len(run) >= 0.1 * self.fps]
        return found

    def slide(self, foot: int, frames: np.ndarray) -> float:
        toe = self.feet[frames, foot, 1, ::2]
        return float(np.linalg.norm(toe[:, None] - toe, axis=2).max())


def added_slide(source: Measured, edited: Measured) -> float:
    """The most that any plant of the source slides more in the edit. Those after a flight count from the end."""
    more, top = len(edited.root) - len(source.root), source.root[:, 1].argmax()
    slides = []
    for foot, frames in source.plants():
        if not more or not frames[0] < top < frames[-1]:
            slides.append(edited.slide(foot, frames + more * (frames[0] > top)) - source.slide(foot, frames))
    return max(slides)
