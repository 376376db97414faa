"""One clip of a batch, as a worker bakes it."""

from __future__ import annotations

import io
import logging
import os
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from ..formats.recording import Recording
from ..geometry.transforms import quaternion
from ..motion.anatomy import Anatomy
from ..scene.clip import Clip, clip_recording, write_clip
from ..scene.editing import add_body
from ..scene.inspection import character_state
from ..scene.scene import Scene
from ..scene.tabletop import lay_table
from ..scene.task_requests import queue_task
from ..support.errors import InputError, log
from ..support.threads import on_one_core
from ..support.xml import Value
from .parcels import Parcel

Row = dict[str, Any]

_ASIDE, _AHEAD = (-0.45, 0.45), (0.7, 0.95)  # arm lengths


@dataclass(frozen=True)
class Settings:
    """What all the jobs of a batch share."""

    formats: tuple[str, ...]
    frames: bool
    fps: float
    up: str
    scale: float
    mass: float | None
    height: float | None
    parameters: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Job:
    plan: str
    takes: frozenset[str]  # the plan's variables
    seed: int
    settings: Settings


class Outcome(NamedTuple):
    row: Row
    files: dict[str, bytes]  # by their endings


def refusal(reason: str) -> Outcome:
    return Outcome({"status": "error", "reason": reason}, {})


def work(job: Job, rig: Parcel | None, thing: Parcel, plans: Parcel, grasps: Parcel) -> Outcome:
    """A bad asset is an outcome too."""
    log.addHandler(_SILENCE)
    with TemporaryDirectory(prefix="vhuman-") as scratch, on_one_core():
        folders = [Path(scratch, name) for name in ("object", "plans", "grasps")]
        try:
            (file,), own, types = (
                parcel.unpack(at) for parcel, at in zip((thing, plans, grasps), folders, strict=True)
            )
            return _outcome(_baked(job, rig, file, own, types), job.settings)
        except InputError as error:
            return refusal(_without(folders, str(error)))


def _baked(job: Job, rig: Parcel | None, file: Path, plans: list[Path], grasps: list[Path]) -> Clip:
    settings, rng = job.settings, np.random.default_rng(job.seed)
    scene = Scene(seed=job.seed, plans=[path for path in plans if path.is_dir()], grasps=grasps)
    body = add_body(scene, "Body", _anatomy(rig, settings.height), np.eye(4))
    facts = {"up": settings.up, "scale": settings.scale, "mass": settings.mass, "heading": rng.uniform(0, 360)}
    name = lay_table(scene, body, file, rng.uniform(*_ASIDE), rng.uniform(*_AHEAD), **facts)
    given = {key: Value(key, text, "--param") for key, text in (("object", name), *settings.parameters)}
    plan = next((str(path) for path in plans if path.is_file()), job.plan)
    queue_task(body, Value("plan", plan, "--plan"), {key: value for key, value in given.items() if key in job.takes})
    return scene.bake(settings.fps)


@lru_cache(maxsize=8)
def _anatomy(rig: Parcel | None, height: float | None) -> Anatomy:
    with TemporaryDirectory(prefix="vhuman-") as scratch:
        try:
            model = rig.unpack(Path(scratch))[0] if rig else None
            return character_state(Scene().add_character("Body", model=model, height=height)).anatomy
        except InputError as error:
            raise InputError(_without([Path(scratch)], str(error))) from None


def _without(folders: list[Path], message: str) -> str:
    for folder in folders:
        message = message.replace(f"{folder}{os.sep}", "")
    return message


def _outcome(clip: Clip, settings: Settings) -> Outcome:
    (task,), files = clip.report()["tasks"], {}
    for ending in settings.formats:
        write_clip(clip, Path(f"clip{ending}"), file := io.BytesIO())
        files[ending] = file.getvalue()
    if settings.frames:
        files[".npz"] = _frames(clip_recording(clip))
    row = {"status": task["status"], "reason": task["reason"], "duration": round(clip.duration, 5)}
    for grasp in task["grasps"][-1:]:
        row |= {name: grasp[name] for name in ("hand", "category", "quality", "squeeze", "depth")}
        row["touching"] = " ".join(grasp["touching"])
    return Outcome(row, files)


def _frames(recording: Recording) -> bytes:
    (body,), thing = recording.characters, recording.objects[-1]
    frames = np.array([body.frames(k) for k in range(len(body.poses))])
    np.savez_compressed(
        file := io.BytesIO(),
        version=1,
        fps=recording.fps,
        joints=body.figure.skeleton.names,
        positions=frames[..., :3, 3].astype(np.float32),
        rotations=quaternion(frames).astype(np.float32),
        sensors=[name for hand in body.sensors for name in hand.names],
        touching=body.touching,
        object=thing.transforms.astype(np.float32),
    )
    return file.getvalue()


_SILENCE = logging.NullHandler()  # whoever packed the assets has been warned of them
