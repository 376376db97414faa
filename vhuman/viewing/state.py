"""The window's clock and camera, and the instant that it draws. Nothing here needs a display."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..formats.recording import CharacterTrack, ObjectTrack, Recording, is_present
from ..rendering.camera import Camera, bearing

_END_PAUSE = 0.7  # seconds on the last frame, before playing again
_STEEPEST = np.radians(88)


@dataclass(frozen=True, eq=False)
class DrawState:
    """All that changes in a scene, at one instant. A recording or a live scene can supply it."""

    joints: tuple[np.ndarray, ...]  # for each character: (J, 4, 4) in the world
    touching: tuple[np.ndarray, ...]  # for each character: (S,) bool
    objects: tuple[np.ndarray, ...]  # for each object: (4, 4)
    ranks: tuple[np.ndarray, ...] = ()  # for each character, to color its bones by: (J,) the priority of each owner

    @classmethod
    def of(cls, recording: Recording, frame: int) -> DrawState:
        return cls(
            tuple(track.frames(frame) * _scale(track, frame) for track in recording.characters),
            tuple(track.touching[frame] for track in recording.characters),
            tuple(track.transforms[frame] * _scale(track, frame) for track in recording.objects),
        )


@dataclass
class Playhead:
    fps: float
    frame_count: int
    playing: bool = True
    time: float = 0.0  # runs a little past the end

    @property
    def frame(self) -> int:
        return min(int(self.time * self.fps + 1e-6), self.frame_count - 1)

    def advance(self, dt: float) -> None:
        if self.playing:
            self.time = (self.time + dt) % (self.frame_count / self.fps + _END_PAUSE)

    def seek(self, frame: int) -> None:
        """Go to a frame, or the nearest that exists, and pause there."""
        self.playing, self.time = False, min(max(frame, 0), self.frame_count - 1) / self.fps


@dataclass
class Orbit:
    """What the user has done to a camera. It is relative, so it also applies to a camera that follows a hand."""

    azimuth: float = 0.0  # radians
    elevation: float = 0.0
    zoom: float = 1.0  # times the distance
    shift: tuple[float, float, float] = (0.0, 0.0, 0.0)  # of the target, in metres

    def applied(self, base: Camera) -> Camera:
        azimuth, elevation = _angles(base)
        back = bearing(azimuth + self.azimuth, float(np.clip(elevation + self.elevation, -_STEEPEST, _STEEPEST)))
        target = base.target + self.shift
        return replace(base, eye=target + back * base.distance * self.zoom, target=target)

    def turn(self, base: Camera, right: float, up: float) -> None:
        """Drag the scene round. Like those of `pan`, the distances are in picture heights."""
        elevation = _angles(base)[1]
        self.azimuth -= 4.0 * right
        self.elevation = float(np.clip(self.elevation - 3.0 * up, -_STEEPEST - elevation, _STEEPEST - elevation))

    def pan(self, base: Camera, right: float, up: float) -> None:
        camera = self.applied(base)
        x, y, z = self.shift + camera.frame[:3, :2] @ (-right, up) * 2 * camera.distance * camera.slope
        self.shift = x, y, z

    def approach(self, clicks: float) -> None:
        self.zoom = float(np.clip(self.zoom * 0.88**clicks, 0.02, 20.0))


def _scale(track: CharacterTrack | ObjectTrack, frame: int) -> np.ndarray:
    """What is not there shrinks to nothing."""
    return np.ones(4) if is_present(track, frame) else np.array([0.0, 0, 0, 1])


def _angles(camera: Camera) -> tuple[float, float]:
    x, y, z = camera.eye - camera.target
    return float(np.arctan2(x, z)), float(np.arctan2(y, np.hypot(x, z)))
