"""The kernels that everyday scenes call: python tools/list_kernels.py

It writes vhuman/support/kernels.json, from which a first run compiles them on every core. Run it after changing a
kernel's arguments.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import vhuman as vh
from vhuman.support.files import shipped
from vhuman.support.jit import _Entry
from vhuman.support.precompile import LIST, name_of, spelling_of

TICK, SEARCH = "vhuman.animation.pose_buffer:resolve_all", "vhuman.grasping.local_search:improve"
# These share their callees with a tick, which the main process compiles early on.
LEFT_TO_MAIN = tuple(
    f"vhuman.animation.{name}" for name in ("clock:", "idle:", "ik:", "preview:", "locomotion.", "pose_buffer:resolve")
)


def called() -> dict[str, list]:
    """Those that Python has called in this process."""
    modules = [module for name, module in sys.modules.items() if name.startswith("vhuman.")]
    kernels = {value for module in modules for value in vars(module).values() if hasattr(value, "py_func")}
    return {
        name_of(kernel): sorted(([*map(spelling_of, signature)] for signature in kernel.signatures), key=json.dumps)
        for kernel in kernels
        if kernel.signatures
    }


def bake(scene: str) -> list[str]:
    """Returns the kernels that it has loaded or compiled, in order."""
    names, usual = [], _Entry.compile

    def noted(kernel, signature):
        names.append(name_of(kernel))
        return usual(kernel, signature)

    noting = patch.object(_Entry, "compile", noted)
    with TemporaryDirectory() as folder, patch.dict("os.environ", VHUMAN_CACHE=folder), noting:
        vh.Scene.load(shipped("scenes") / f"{scene}.xml").bake().save(Path(folder, "clip.glb"))
    return names


def place(name: str, demo: list[str]) -> tuple[int, int]:
    """The grasp search is the slowest, and comes first. Next is what the main process needs between its first tick
    and that search. Then the workers go backwards from the demo's end, to meet it.
    """
    if name.startswith(LEFT_TO_MAIN):
        return 4, 0
    if name not in demo:
        return 3, 0
    if name.startswith("vhuman.grasping."):
        return 0, demo.index(name)
    if demo.index(TICK) < demo.index(name) < demo.index(SEARCH):
        return 1, demo.index(name)
    return 2, -demo.index(name)


if __name__ == "__main__":
    demo, _ = bake("demo"), bake("kitchen")
    found = called()
    order = sorted(found, key=lambda name: (place(name, demo), name))
    rows = (f"{json.dumps(name)}: {json.dumps(found[name])}" for name in order)
    LIST.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
