"""Analyse a recording of a hand that sets a can beside a block, and do the same in another scene."""

from pathlib import Path

import vhuman as vh
from vhuman.imitation import analyze, imitate

analyze(Path(__file__).parent / "recordings/can.jsonl.gz", "events.xml", "timeline.png")

scene = vh.Scene()
body = scene.add_character("Body", height=1.68)
scene.add_object("Table", box=(1.2, 0.85, 0.6), position=(0, 0.425, 0.55), fixed=True)
scene.add_object("Bottle", cylinder=(0.028, 0.17), position=(-0.3, 0, 0.42), on="Table")
scene.add_object("Block", box=(0.06, 0.06, 0.06), position=(0.08, 0, 0.48), on="Table")

task = imitate(body, "events.xml")
scene.bake().save("imitated.glb")
print(task.status, task.reason or "with the bottle for the can; wrote events.xml, timeline.png and imitated.glb")
