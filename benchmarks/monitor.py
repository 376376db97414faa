"""What the collision monitor adds to a tick: python benchmarks/monitor.py

The monitor's share is timed within the same ticks as the rest, so that the machine's drift cancels. The characters at
tables have their grasps and routes known, so that no planning hides it.
"""

import time

import numpy as np
from crowds import CYCLE, busy

import vhuman as vh
from vhuman.scene import loop


def shares(scene: vh.Scene, ticks: int) -> tuple[float, float]:
    """Seconds a tick: of the monitor, and of the rest."""
    spent, take_back = [], loop.take_back

    def timed(simulation) -> None:
        begun = time.perf_counter()
        take_back(simulation)
        spent.append(time.perf_counter() - begun)

    loop.take_back, begun = timed, time.perf_counter()
    scene.step(ticks / 60)
    loop.take_back = take_back
    return sum(spent) / ticks, (time.perf_counter() - begun - sum(spent)) / ticks


def walking(count: int) -> vh.Scene:
    """Each on its own long way, between two rows of tables."""
    scene = vh.Scene()
    for k in range(count):
        scene.add_character(f"{k}", position=(3 * k, 0, 0)).run("walk-to", position=(3 * k, 0, 14))
        for z in np.arange(1, 14, 2):
            scene.add_object(f"Table{k} {z}", box=(1.2, 0.9, 0.6), position=(3 * k + 1.05, 0.45, z), fixed=True)
    return scene


def main() -> None:
    for title, scene, lead, count in (("at tables", busy(40), 3 * CYCLE, 40), ("walking", walking(20), 60, 20)):
        scene.step(lead / 60)
        monitor, rest = shares(scene, 2 * CYCLE)
        print(f"{title}: {1e6 * monitor / count:.1f} µs a character, on {1e6 * rest / count:.0f}: {monitor / rest:.0%}")
    for count in (1, 1000):
        scene = vh.Scene()
        for k in range(count):
            scene.add_character(f"{k}", position=(2 * (k % 32), 0, 2 * (k // 32)))
        scene.step(1)
        print(f"{count} idle: {1e6 * shares(scene, 3000)[0]:.1f} µs a tick for them all")


if __name__ == "__main__":
    main()
