"""Drawing a scene with OpenGL, one snapshot at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial

import numpy as np
from pyglet import gl

from ..animation.program import Priority
from ..body.figure import Skin
from ..formats.recording import CharacterTrack, ObjectTrack
from ..geometry.transforms import transform_points
from ..rendering.camera import Camera
from ..rendering.frame_contents import corners
from ..rendering.studio import lamps
from . import overlays, shaders
from .gpu import GpuModel, Program, ShadowMap, new
from .panels import RANK_COLORS
from .state import DrawState


class SceneRenderer:
    """Takes only meshes, sensors and ports from the tracks. All motion comes from the snapshots."""

    _solids: list[GpuModel]
    _bones: list[GpuModel]
    _idle: list[GpuModel]
    _touching: list[GpuModel]
    _ranked: list[dict[Priority, GpuModel]]
    _ports: list[GpuModel]

    def __init__(self, characters: Sequence[CharacterTrack], objects: Sequence[ObjectTrack]) -> None:
        self._surface, self._caster = Program(shaders.SKIN, shaders.SURFACE), Program(shaders.SKIN, shaders.CASTER)
        self._backdrop, self._screen = Program(shaders.SCREEN, shaders.BACKDROP), new(gl.glGenVertexArrays)
        self._near_map, self._far_map = ShadowMap("near_map"), ShadowMap("far_map")
        self._models: dict[tuple[str, int], tuple[object, GpuModel]] = {}  # by its part and its source's id
        self.set_tracks(characters, objects)

    def set_tracks(self, characters: Sequence[CharacterTrack], objects: Sequence[ObjectTrack]) -> None:
        """Show these from now on. What was there before keeps its models."""
        old, self._models = self._models, {}

        def model(part: str, source: object, make: Callable[[], Sequence[Skin]]) -> GpuModel:
            name = (part, id(source))
            overlay = not part.startswith("solid")
            self._models[name] = old.pop(name) if name in old else (source, GpuModel(make(), overlay=overlay))
            return self._models[name][1]

        self._characters, self._corners = characters, [corners(track) for track in objects]
        self._solids, self._bones, self._idle, self._touching, self._ranked, self._ports = [], [], [], [], [], []
        for k, track in enumerate(characters):
            figure, balls = track.figure, partial(overlays.sensor_balls, track.sensors)
            self._solids.append(model(f"solid {k}", figure, partial(list, figure.skins)))
            self._bones.append(model(f"bones {k}", figure, _one(overlays.bones, figure.skeleton)))
            self._idle.append(model(f"idle {k}", figure, _one(balls, overlays.IDLE)))
            self._touching.append(model(f"touching {k}", figure, _one(balls, overlays.TOUCHING)))
            colored = {rank: _one(overlays.bones, figure.skeleton, color) for rank, color in RANK_COLORS.items()}
            self._ranked.append({rank: model(f"{rank} {k}", figure, make) for rank, make in colored.items()})
        for thing in objects:
            skins = [overlays.rigid_skin(surface) for surface in thing.surfaces].copy
            self._solids.append(model(f"solid {thing.name}", thing.surfaces, skins))
            self._ports.append(model(f"ports {thing.name}", thing.surfaces, _one(overlays.port_cages, thing.ports)))
        for _, unused in old.values():
            unused.delete()

    def draw(self, snapshot: DrawState, camera: Camera, size: tuple[int, int], shown: Collection[str]) -> None:
        """Fill a framebuffer of this size. `shown` may hold "skeleton", "sensors" and "ports"."""
        skinning = [joints @ c.figure.bind for c, joints in zip(self._characters, snapshot.joints, strict=True)]
        for model, matrices in zip(self._solids, skinning + [m[None] for m in snapshot.objects], strict=True):
            model.pose(matrices)
        aspect, toward = size[0] / size[1], lamps(camera)
        centre, radius = self._bounds(snapshot)
        subject = min(1.2 * camera.distance * camera.slope * max(aspect, 1.0), 2 * radius)
        depth = radius + float(np.linalg.norm(centre - camera.target))
        near_box, far_box = _box(camera.target, subject, depth, toward[0]), _box(centre, radius, radius, toward[0])
        gl.glDisable(gl.GL_BLEND)
        gl.glEnable(gl.GL_DEPTH_TEST)
        self._near_map.cast(self._solids, self._caster, near_box)
        self._far_map.cast(self._solids, self._caster, far_box)

        gl.glViewport(0, 0, *size)
        studio = {"eye": camera.eye, "lamps": toward.T, "near_box": near_box, "far_box": far_box}
        rays = camera.frame[:3, :3] * (camera.slope * aspect, -camera.slope, 1)
        self._backdrop.use(rays=rays, subject=camera.target, **studio)
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glBindVertexArray(self._screen)
        gl.glDrawArrays(gl.GL_TRIANGLES, 0, 3)
        gl.glEnable(gl.GL_DEPTH_TEST)
        self._surface.use(projection=projection(camera, aspect), **studio)
        for layer in (self._solids, self._overlays(snapshot, shown)):  # overlays show through what is solid
            gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
            for model in layer:
                model.draw(self._surface)
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glBindVertexArray(0)
        gl.glActiveTexture(gl.GL_TEXTURE0)

    def _overlays(self, snapshot: DrawState, shown: Collection[str]) -> list[GpuModel]:
        posed: list[tuple[GpuModel, np.ndarray]] = []
        for models, joints, ranks in zip(self._ranked, snapshot.joints, snapshot.ranks, strict=False):
            for rank in set(ranks.tolist()) & models.keys():
                owned = np.ones((len(ranks), 1, 4))
                owned[ranks != rank, :, :3] = 0  # the other bones shrink to nothing
                posed.append((models[rank], joints * owned))
        if "skeleton" in shown and not snapshot.ranks:
            posed += zip(self._bones, snapshot.joints, strict=True)
        if "sensors" in shown:
            for k, track in enumerate(self._characters):
                for model, lit in ((self._idle[k], ~snapshot.touching[k]), (self._touching[k], snapshot.touching[k])):
                    posed.append((model, overlays.sensor_frames(track.sensors, snapshot.joints[k], lit)))
        if "ports" in shown:
            posed += zip(self._ports, [matrix[None] for matrix in snapshot.objects], strict=True)
        for model, matrices in posed:
            model.pose(matrices)
        return [model for model, _ in posed]

    def _bounds(self, snapshot: DrawState) -> tuple[np.ndarray, float]:
        """A sphere round everything, with room for the skin. It grows in steps, to keep shadows still."""
        points = [joints[:, :3, 3] for joints in snapshot.joints] + list(
            map(transform_points, snapshot.objects, self._corners)
        )
        every = np.vstack(points or [np.zeros(3)])
        low, high = np.floor(every.min(0) * 2 - 0.5) / 2, np.ceil(every.max(0) * 2 + 0.5) / 2
        return (low + high) / 2, float(np.linalg.norm(high - low) / 2)


def _one(make: Callable[..., Skin], *arguments: object) -> Callable[[], list[Skin]]:
    return lambda: [make(*arguments)]


def projection(camera: Camera, aspect: float) -> np.ndarray:
    """(4, 4) from the world to OpenGL's clip space, with no far plane."""
    lens = np.diag([1 / (camera.slope * aspect), -1 / camera.slope, 1.0, 0.0])
    lens[2, 3], lens[3, 2] = -2 * 0.02 * camera.distance, 1.0
    return np.asarray(lens @ camera.view)


def _box(centre: np.ndarray, radius: float, depth: float, toward: np.ndarray) -> np.ndarray:
    """(4, 4): a lamp's parallel view of a place."""
    view = Camera(centre, centre - toward).view
    return np.asarray(np.diag([1 / radius, 1 / radius, 1 / depth, 1.0]) @ view)
