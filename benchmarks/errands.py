"""Shipped scenes, with a rig in every part: python benchmarks/errands.py [SCENE ...] [--rigs builtin RIG ...]"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from lxml import etree

import vhuman as vh

SCENES = Path(__file__).resolve().parents[1] / "scenes"


def cast(scene: str, rig: Path, folder: Path) -> Path:
    tree = etree.parse(SCENES / f"{scene}.xml")
    for plans in tree.iter("plans"):
        plans.set("folder", str(SCENES / plans.get("folder")))
    for character in tree.iter("character") if str(rig) != "builtin" else ():
        etree.strip_attributes(character, "build", "hand-size", "color")
        character.attrib.update({"model": str(rig.resolve()), "height": character.get("height", "1.75")})
    tree.write(file := folder / f"{scene}-{rig.stem}.xml")
    return file


def main(options: argparse.Namespace, folder: Path) -> None:
    for scene, rig in product(options.scenes, options.rigs):
        begun, file = time.process_time(), cast(scene, rig, folder)
        clip = vh.Scene.load(file).bake()
        seconds, faults = time.process_time() - begun, [task.reason for task in clip.tasks if task.reason]
        clip.save(glb := file.with_suffix(".glb"))
        verdict = "the plans succeed"
        if options.measure and not faults:
            done = subprocess.run([options.python, options.measure, glb], capture_output=True, text=True)
            result = json.loads(done.stdout)
            faults, verdict = result["faults"], f"no fault: {result['figures']}"
        print(f"{file.stem}: {clip.duration:.0f} s, baked in {seconds:.0f}; {'; '.join(faults) or verdict}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenes", nargs="*", default=["kitchen"])
    parser.add_argument("--rigs", type=Path, nargs="+", default=[Path("builtin")])
    parser.add_argument("--measure", type=Path, help="a script that judges a GLB")
    parser.add_argument("--python", default=sys.executable, help="the one to run that script with")
    parser.add_argument("--keep", type=Path, help="a folder for the scenes and the GLBs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (arguments.keep or Path(scratch)).mkdir(parents=True, exist_ok=True)
        main(arguments, arguments.keep or Path(scratch))
