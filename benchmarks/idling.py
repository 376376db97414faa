"""What signs of life cost: python benchmarks/idling.py

They are worked out when a pose is read, so the tick is timed with nobody reading, and then with one joint of each read.
"""

import time

import vhuman as vh

COUNT, TICKS = 200, 120


def crowd(idle: str) -> vh.Scene:
    scene = vh.Scene()
    for k in range(COUNT):
        scene.add_character(f"{k}", position=(2 * (k % 16), 0, 2 * (k // 16)), idle=idle)
    scene.step(1)
    return scene


def seconds_a_tick(scene: vh.Scene, reads: bool) -> float:
    begun = time.perf_counter()
    for _ in range(TICKS):
        scene.step(1 / 60)
        for character in scene.characters if reads else ():
            character.joint("skullbase")
    return (time.perf_counter() - begun) / TICKS


def main() -> None:
    scenes = {idle: crowd(idle) for idle in ("still", "alive")}
    for reads in (False, True):
        still, alive = (min(seconds_a_tick(scene, reads) for _ in range(2)) for scene in scenes.values())
        what = "each pose read at every tick" if reads else "no pose read"
        print(
            f"{COUNT} idle, {what}: {1e6 * alive / COUNT:.2f} µs a character, {alive / still:.2f} times a still one's"
        )


if __name__ == "__main__":
    main()
