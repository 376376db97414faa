"""What clients cost the live stage's tick: python benchmarks/serving.py [--seconds 300]

A character moves a can to and fro. The stage has no client before and after the run, and twenty during it. One of
those never reads, and the others are in a process of their own.
"""

import argparse
import asyncio
import json
import multiprocessing
import socket
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from websockets.asyncio.client import connect

from vhuman.viewing.web.director import Director
from vhuman.viewing.web.server import Server
from vhuman.viewing.web.session import BUDGET

SCENE = """<scene>
  <character name="Body"/>
  <object name="Table" box="1.2 0.9 0.6" position="0 0.45 0.55" fixed="true"/>
  <object name="Can" cylinder="0.032 0.13" position="-0.2 0 0.44" on="Table"/>
</scene>"""
HANDSHAKE = b"""GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r
Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"""
READERS = 19


def audience(port, count):
    async def read():
        async with connect(f"ws://127.0.0.1:{port}/ws", proxy=None, compression=None) as link:
            while True:
                if (await link.recv(decode=False)).startswith(b'{"type":"poses"'):
                    count.value += 1

    async def main():
        await asyncio.gather(*(read() for _ in range(READERS)))

    asyncio.run(main())


def stall(port):
    (link := socket.socket()).setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    link.connect(("127.0.0.1", port))
    link.sendall(HANDSHAKE)
    return link


def ticks(stage, seconds, port=None):
    """The length of each in which the character moves, as against thinks."""
    body, times, stalled, due = stage.scene["Body"], [], port and stall(port), time.perf_counter()
    for _ in range(round(60 * seconds)):
        if not body.tasks:
            x = -0.2 if stage.scene["Can"].position[0] > -0.1 else 0.0
            body.run("pick-and-place", object="Can", onto="Table", position=(x, 0, 0.44))
        if port and len(stage.clients) == READERS and stage.ticks % 60 == 0:  # it was dropped for its silence
            stalled = stall(port)
        begun, thought = time.perf_counter(), body._task_queue.is_thinking
        stage.tick()
        times += [] if thought or body._task_queue.is_thinking else [time.perf_counter() - begun]
        due = max(due + 1 / 60, time.perf_counter() - 0.1)
        time.sleep(max(due - time.perf_counter(), 0.0005))
    if stalled:
        stalled.close()
    return times


def ticks_to_show(stage, port):
    """From the last tick before a command is sent to the first pose that differs."""

    async def ask():
        async with connect(f"ws://127.0.0.1:{port}/ws", proxy=None) as link:

            async def poses():
                while (message := json.loads(await link.recv()))["type"] != "poses":
                    pass
                return message

            for _ in range(30):
                before = await poses()
            await link.send(json.dumps({"type": "run", "plan": "pick-up", "params": {"object": "Can"}}))
            while (now := await poses())["poses"]["Body"] == before["poses"]["Body"]:
                pass
            return now["tick"] - before["tick"]

    stage.stopping.clear()
    job = stage._worker.submit(asyncio.run, ask())
    job.add_done_callback(lambda _: stage.stopping.set())
    stage.run()
    return job.result()


def main(seconds, file):
    counts = []
    for _ in range(6):  # the first finds the grasp
        with Server(stage := Director(file).stage, port=0) as server:
            counts.append(ticks_to_show(stage, server.port))
    print(f"a command shows after {counts[0]} ticks, and once its grasp is known after {counts[1:]}; budget {BUDGET} s")

    with Server(stage := Director(file, waits=False).stage, port=0) as server:
        ticks(stage, 10)
        alone = ticks(stage, seconds / 10)
        spawn = multiprocessing.get_context("spawn")
        process = spawn.Process(target=audience, args=(server.port, count := spawn.RawValue("q")), daemon=True)
        process.start()
        while len(stage.clients) < READERS:
            ticks(stage, 0.2)
        watched, sizes, heard, begun = [], [], count.value, time.perf_counter()
        for _ in range(5):
            watched += ticks(stage, seconds / 5, server.port)
            sizes.append(round(psutil.Process().memory_info().rss / 1e6))
        rate = (count.value - heard) / READERS / (time.perf_counter() - begun)
        process.terminate()
        alone += ticks(stage, seconds / 10)
    for name, measure in (("median", np.median), ("mean", np.mean)):
        a, b = 1000 * measure(alone), 1000 * measure(watched)
        print(f"{name} tick: {a:.2f} ms alone, {b:.2f} ms with 20 clients: {100 * (b / a - 1):+.0f}%")
    print(f"each reader got {rate:.1f} poses a second; memory after each fifth: {sizes} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=300)
    with TemporaryDirectory() as folder:
        (scene := Path(folder, "table.xml")).write_text(SCENE)
        main(parser.parse_args().seconds, scene)
