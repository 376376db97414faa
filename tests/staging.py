"""Small scenes and plans, and a way to watch them tick by tick."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import vhuman as vh
from vhuman.geometry.surface import merged

REPOSITORY = Path(__file__).resolve().parent.parent
PAPER = REPOSITORY.parent / "shared" / "data" / "paper"
needs_paper = pytest.mark.skipif(not PAPER.is_dir(), reason=f"the paper's own files are not in {PAPER}")

GAME = PAPER.parent / "game"
needs_game = pytest.mark.skipif(not GAME.is_dir(), reason=f"the game's level, characters and clips are not in {GAME}")

TICK = 1 / 60
TOP = 0.9  # of the table
CAN = (0.032, 0.13)


def at_table(height: float = 1.75, idle: str = "alive", **options) -> tuple[vh.Scene, vh.Character]:
    """The table is 1.4 m wide, and runs from z = 0.25 to 0.95."""
    scene, top = vh.Scene(**options), TOP * height / 1.75
    body = scene.add_character("Body", height=height, idle=idle)
    scene.add_object("Table", box=(1.4, top, 0.7), position=(0, top / 2, 0.6), fixed=True)
    return scene, body


def add_can(scene: vh.Scene, name: str = "Can", x: float = -0.2, z: float = 0.44, **facts) -> vh.SceneObject:
    return scene.add_object(name, cylinder=CAN, position=(x, 0, z), **{"on": "Table", **facts})


def params(given: dict[str, object]) -> str:
    return "".join(f'<param name="{name}">{value}</param>' for name, value in given.items())


def do(behavior: str, **given: object) -> str:
    return f'<behavior type="{behavior}">{params(given)}</behavior>'


def call(plan: str, **given: object) -> str:
    return f'<call plan="{plan}">{params(given)}</call>'


def together(*steps: str) -> str:
    return f"<parallel>{''.join(steps)}</parallel>"


def in_turn(*steps: str) -> str:
    return f"<sequential>{''.join(steps)}</sequential>"


def finish(scene: vh.Scene, task: vh.Task) -> vh.Task:
    for _ in range(60 * 30):
        if task.done:
            return task
        scene.step(TICK)
    raise AssertionError(f"{task} does not end")


def succeed(scene: vh.Scene, task: vh.Task) -> vh.Task:
    assert finish(scene, task).status is vh.Status.SUCCEEDED, task.reason
    return task


def pose_of(character: vh.Character) -> np.ndarray:
    return character._actor.pose.copy()


def degrees(character: vh.Character, joint: str) -> np.ndarray:
    return np.degrees(pose_of(character)[character.joints.index(joint)])


@dataclass
class Take:
    """A bake of one character, with a frame for every tick."""

    scene: vh.Scene
    clip: vh.Clip

    def __post_init__(self) -> None:
        recording = self.clip._recording
        self.track = recording.characters[0]
        self.skeleton, self.poses = self.track.figure.skeleton, self.track.poses
        self.frames = np.array([self.track.frames(k) for k in range(recording.frame_count)])
        self.objects = {track.name: track.transforms for track in recording.objects}
        self.marks = {mark.kind: round(mark.time * 60) for mark in recording.marks}

    @staticmethod
    def of(scene: vh.Scene) -> Take:
        clip = scene.bake(60)
        assert clip.succeeded, clip.tasks
        assert not faults(clip), faults(clip)
        return Take(scene, clip)

    def joint(self, name: str) -> np.ndarray:
        return self.frames[:, self.skeleton.index[name]]

    def path(self, name: str) -> np.ndarray:
        return self.joint(name)[:, :3, 3]

    def skin(self, frame: int) -> np.ndarray:
        return merged(self.track.figure.posed(self.frames[frame]))[0]


def depth_in_box(points: np.ndarray, centre, size) -> float:
    """Of the deepest point; negative if all are outside."""
    return float((np.asarray(size) / 2 - np.abs(points - centre)).min(1).max())


def depth_in_can(points: np.ndarray, transform: np.ndarray) -> np.ndarray:
    x, y, z = ((points - transform[:3, 3]) @ transform[:3, :3]).T
    return np.minimum(CAN[0] - np.hypot(x, z), CAN[1] / 2 - np.abs(y))


def hand_spheres(arm) -> np.ndarray:
    """Its sensors, as rows of centre and radius."""
    return arm.sensor_arrays.spheres.copy()


def overlap(these: np.ndarray, those: np.ndarray) -> float:
    """The depth of the deepest pair of spheres; negative if all are apart."""
    return float((these[:, 3:] + those[:, 3] - np.linalg.norm(these[:, None, :3] - those[:, :3], axis=2)).max())


LIMITS = {
    "hand_depth": 0.003,
    "body_depth": 0.01,
    "floor_depth": 0.015,
    "object_depth": 0.003,
    "character_depth": 0.01,
    "slip": 0.003,
    "foot_slide": 0.03,
    "floating": 0.0,
}


def faults(clip: vh.Clip) -> list[str]:
    """The figures of the clip's own report that are past their limits."""
    tasks = [task for task in clip.report()["tasks"] if task["measured"]]
    return [
        f"{t['plan']}: {name} {value}" for t in tasks for name, value in t["measured"].items() if value > LIMITS[name]
    ]


def baked(scene: vh.Scene, *statuses: str) -> vh.Clip:
    """Whatever becomes of the tasks, the clip has no fault. With no statuses, they must all succeed."""
    clip = scene.bake()
    assert [task.status for task in clip.tasks] == list(statuses or ["succeeded"] * len(clip.tasks)), clip.tasks
    assert not faults(clip), faults(clip)
    return clip
