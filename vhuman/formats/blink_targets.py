"""The morph targets with which a rig shuts its eyes."""

from __future__ import annotations

import re

import numpy as np

from .gltf_builder import Json

_BOTH_EYES = re.compile(r"(^|[^a-z])(eyes?_?)?blink$|eyes?_?closed?$", re.IGNORECASE)
_ONE_EYE = re.compile(r"blink[_. ]?(l|r|left|right)$", re.IGNORECASE)


def eyes_shut(document: Json, node: int) -> np.ndarray:
    """The weight of each morph target of a node's mesh in a blink: by VRM's expression, or else by their names."""
    number = document["nodes"][node]["mesh"]
    mesh, extensions = document["meshes"][number], document.get("extensions", {})
    weights = np.zeros(len(mesh["primitives"][0].get("targets", ())))
    groups = extensions.get("VRM", {}).get("blendShapeMaster", {}).get("blendShapeGroups", ())
    binds = (bind for group in groups if group.get("presetName") == "blink" for bind in group.get("binds", ()))
    bound = {bind.get("index"): bind.get("weight", 100) / 100 for bind in binds if bind.get("mesh") == number}
    blink = extensions.get("VRMC_vrm", {}).get("expressions", {}).get("preset", {}).get("blink", {})
    bound |= {
        bind.get("index"): bind.get("weight", 1)
        for bind in blink.get("morphTargetBinds", ())
        if bind.get("node") == node
    }
    extras = (own for own in (mesh.get("extras"), mesh["primitives"][0].get("extras")) if isinstance(own, dict))
    names: list[object] = next((own["targetNames"] for own in extras if isinstance(own.get("targetNames"), list)), [])
    for pattern, most in ((_BOTH_EYES, 1), (_ONE_EYE, 2)):
        bound = bound or dict.fromkeys([k for k, name in enumerate(names) if pattern.search(str(name))][:most], 1.0)
    return np.array([bound.get(k, 0.0) for k in range(len(weights))], float)
