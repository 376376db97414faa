"""Planning a walk through a furnished hall: python benchmarks/paths.py

The hall has 36 tables with four mugs on each. Between two walks, one mug is moved. The same walks are planned with the
scene's floor map, and with an empty one each time.
"""

import time

import numpy as np

import vhuman as vh
from vhuman.motion.path_planner import PathPlanner
from vhuman.support.files import shipped
from vhuman.world.floor_map import FloorMap

SPACING = np.array([2.5, 0, 2.2])

if __name__ == "__main__":
    scene, rng, mugs = vh.Scene(), np.random.default_rng(0), []
    actor = scene.add_character("Body", position=SPACING / 2)._actor
    for i, j in np.ndindex(6, 6):
        middle = SPACING * (i, 0, j)
        table = scene.add_object(f"Table{i}{j}", box=(1.2, 0.8, 0.7), position=np.add(middle, (0, 0.4, 0)), fixed=True)
        for x in (-0.45, -0.15, 0.15, 0.45):
            mug = {"annotation": shipped("objects") / "mug.xml", "position": np.add(middle, (x, 0, 0)), "on": table}
            mugs.append(scene.add_object(f"Mug{len(mugs)}", **mug))
    kept, seconds = actor.context.floor_map, []
    for _ in range(60):
        moved = mugs[rng.integers(len(mugs))]
        moved.position = np.add(moved.position, (0, 0, 0.01))
        place = np.r_[SPACING[::2] * (rng.integers(5, size=2) + 0.5), 0]
        for actor.context.floor_map in (FloorMap(), kept):
            begun = time.process_time()
            assert PathPlanner(actor.state(), place[:2]).way_to(place) is not None
            seconds.append(time.process_time() - begun)
    fresh, shared = np.median(np.reshape(seconds, (-1, 2)), axis=0)
    print(
        f"a walk takes {1e3 * shared:.0f} ms to plan and prove; with an empty map, {fresh / shared:.1f} times as long"
    )
