"""The nodes of a GLB with plain buffers, as matrices in Blender's world, frame by frame.

Blender's own importer would make a second armature, with other axes.
"""

import json
import struct

import numpy as np
from mathutils import Matrix, Quaternion

_Z_UP = Matrix.Rotation(np.pi / 2, 4, "X")
_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


class Baked:
    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self._document, self._buffer = json.loads(data[20 : 20 + length]), data[28 + length :]
        self.nodes, animation = self._document["nodes"], self._document.get("animations", [{}])[0]
        self.marks, self.fps = (animation.get("extras", {}).get(*pair) for pair in (("marks", []), ("fps", 1)))
        self._channels = {
            (channel["target"]["node"], channel["target"]["path"]): (
                self._floats(own["input"]),
                self._floats(own["output"]),
            )
            for channel in animation.get("channels", [])
            for own in [animation["samplers"][channel["sampler"]]]
        }
        end = max((times[-1] for times, _ in self._channels.values()), default=0)
        self.times = np.arange(round(end * self.fps) + 1) / self.fps
        self._parents = {child: node for node, own in enumerate(self.nodes) for child in own.get("children", [])}
        self._worlds = {}
        joints = [joint for skin in self._document.get("skins", []) for joint in skin["joints"]]
        self.bones = {self.nodes[joint].get("name"): joint for joint in joints[::-1]}

    def world(self, node):
        """For each frame. A node keeps glTF's axes."""
        if node not in self._worlds:
            above = self.world(self._parents[node]) if node in self._parents else [_Z_UP] * len(self.times)
            paths = zip(*(self._values(node, path) for path in _REST), strict=True)
            self._worlds[node] = [
                parent @ Matrix.LocRotScale(at, Quaternion(np.roll(turn, 1)).normalized(), size)
                for parent, (at, turn, size) in zip(above, paths, strict=True)
            ]
        return self._worlds[node]

    def motion_of(self, name):
        """What has been done to an object that was exported where it stood, for each frame."""
        node = next(k for k, own in enumerate(self.nodes) if own.get("extras", {}).get("object") == name)
        return [matrix @ _Z_UP.inverted() for matrix in self.world(node)]

    def _values(self, node, path):
        if (node, path) not in self._channels:
            return [self.nodes[node].get(path, _REST[path])] * len(self.times)
        times, values = self._channels[node, path]
        return np.column_stack([np.interp(self.times, times, own) for own in values.reshape(len(times), -1).T])

    def _floats(self, accessor):
        view = self._document["bufferViews"][self._document["accessors"][accessor]["bufferView"]]
        return np.frombuffer(self._buffer, "<f4", view["byteLength"] // 4, view["byteOffset"]).astype(float)
