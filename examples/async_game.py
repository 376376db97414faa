"""An NPC's script as a coroutine, beside a game loop that never waits for a search."""

import asyncio

import vhuman as vh


async def game(scene):
    while True:
        scene.step(1 / 60)
        await asyncio.sleep(0)  # a real game draws here, and waits for its next frame


async def main():
    scene = vh.Scene()
    body = scene.add_character("Body")
    scene.add_object("Table", box=(1.2, 0.9, 0.6), position=(0, 0.45, 0.55), fixed=True)
    scene.add_object("Apple", sphere=0.037, position=(-0.3, 0, 0.45), on="Table")
    scene.budget = 0.004
    scene.on("grasp", lambda event: print(f"{event.character} has {event.object}"))

    running = asyncio.create_task(game(scene))
    print(await body.run("pick-up", object="Apple"))
    running.cancel()


asyncio.run(main())
