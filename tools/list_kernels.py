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
from vhuman.support.precompile import LIST, name_of, spelling_of

# The slowest come at the two ends, where the workers begin.
PACKAGES = ("grasping", "geometry", "body", "world", "collision", "motion", "rendering", "formats", "animation")


def called() -> dict[str, list]:
    """Those that Python has called in this process."""
    modules = [module for name, module in sys.modules.items() if name.startswith("vhuman.")]
    kernels = {value for module in modules for value in vars(module).values() if hasattr(value, "py_func")}
    return {
        name_of(kernel): sorted(([*map(spelling_of, signature)] for signature in kernel.signatures), key=json.dumps)
        for kernel in kernels
        if kernel.signatures
    }


def place(name: str) -> tuple[int, bool, str]:
    package = name.split(".")[1]
    return PACKAGES.index(package) if package in PACKAGES else 4, "local_search" not in name, name


if __name__ == "__main__":
    with TemporaryDirectory() as folder, patch.dict("os.environ", VHUMAN_CACHE=folder):
        for scene in ("demo", "kitchen"):
            vh.Scene.load(shipped("scenes") / f"{scene}.xml").bake().save(Path(folder, "clip.glb"))
    found = called()
    rows = (f"{json.dumps(name)}: {json.dumps(found[name])}" for name in sorted(found, key=place))
    LIST.write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
