"""A live stage on a loopback port of its own, and a client of it."""

from __future__ import annotations

import http.client
import json
import threading
import time
from contextlib import contextmanager

import trimesh
from websockets.sync.client import connect

from vhuman.performing.pen.handwriting import Handwriting
from vhuman.viewing.web.clients import Client
from vhuman.viewing.web.director import Director
from vhuman.viewing.web.pen import Pad
from vhuman.viewing.web.phone import Phone
from vhuman.viewing.web.server import Server
from vhuman.viewing.web.uploads import routes_for

TABLE = """<scene>
  <character name="Body"/>
  <object name="Table" box="1.2 0.9 0.6" position="0 0.45 0.55" fixed="true"/>
  {}
</scene>"""
CAN = '<object name="Can" cylinder="0.032 0.13" position="-0.2 0 0.44" on="Table"/>'
PATIENCE = 240  # seconds, which leave room for compiling


@contextmanager
def ticking(stage, **options):
    with Server(stage, port=0, **options) as server:
        (thread := threading.Thread(target=stage.run)).start()
        try:
            yield server
        finally:
            stage.stopping.set()
            thread.join()


def director_of(folder, objects=CAN, clips=()):
    folder.mkdir(exist_ok=True)
    (file := folder / "table.xml").write_text(TABLE.format(objects), "utf-8")
    director = Director(file)
    Pad(director.stage, Handwriting(), None)
    Phone(director.stage, clips)
    return director


@contextmanager
def served(folder, objects=CAN, **options):
    director = director_of(folder, objects)
    with ticking(director.stage, routes=routes_for(director.edits), **options) as server:
        yield server


class Caller:
    """Keeps all that it has heard but the poses."""

    def __init__(self, server, **options):
        address = server.url().replace("http", "ws").replace("/?", "/ws?")
        self._link = connect(
            address if "?" in address else address + "ws", proxy=None, max_size=None, ping_interval=None, **options
        )
        self.heard, self._count = [], 0

    def __enter__(self):
        self.socket = self._link.__enter__()
        return self

    def __exit__(self, *_):
        self.socket.close_timeout = 0.1
        self._link.__exit__(None, None, None)

    def until(self, type, check=lambda message: True, **fields):
        deadline = time.monotonic() + PATIENCE
        while True:
            message = json.loads(self.socket.recv(max(deadline - time.monotonic(), 0)))
            self.heard += [] if message["type"] == "poses" else [message]
            if message["type"] == type and fields.items() <= message.items() and check(message):
                return message
            assert time.monotonic() < deadline, f"no {type} with {fields}; the last were {self.heard[-3:]}"

    def ask(self, type, **fields):
        self._count += 1
        self.socket.send(json.dumps({"type": type, "id": self._count, **fields}))
        return self.until("reply", id=self._count)

    def ending(self, task):
        return self.until("event", lambda event: event["kind"] in ("success", "failure", "halt"), task=task)

    def models(self):
        scene = next(message for message in self.heard[::-1] if message["type"] == "scene")
        return {model["name"]: model for model in scene["models"]}


class Driver:
    """A client with no socket, which ticks the stage itself and so never waits for the clock."""

    def __init__(self, director, paused=False):
        self.live, self.client, self.heard, self._count = director.stage, Client(1, lambda: None), [], 0
        self.live.on_join(lambda client: setattr(self.live, "is_paused", paused))
        self.live.clients = (self.client,)

    def __enter__(self):
        self.until(lambda: self.heard)
        return self

    def __exit__(self, *_):
        self.live.close()

    @property
    def scene(self):
        return self.live.scene

    def until(self, condition):
        """While slow work is under way, the scene stands still."""
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline, f"it never happened; the last messages were {self.heard[-3:]}"
            if self.live._jobs and not self.client.inbox:
                self.live._worker.submit(int).result()
            self.live.tick()
            while self.client.outbox:
                self.heard.append(json.loads(self.client.outbox.popleft()))
        return found

    def ask(self, type, **fields):
        self._count += 1
        self.client.inbox.append({"type": type, "id": self._count, **fields})
        return self.until(lambda: next((m for m in self.heard[::-1] if m.get("id") == self._count), None))

    def do(self, type, **fields):
        reply = self.ask(type, **fields)
        assert reply["ok"], reply
        return reply

    def latest(self, type):
        return next(message for message in self.heard[::-1] if message["type"] == type)

    def download(self, name):
        return self.live.downloads[name]()()


def fetch(server, path, headers=(), body=None, tls=None):
    """The status and the bytes. The path goes as it is written."""
    address = "127.0.0.1", server.port
    link = http.client.HTTPSConnection(*address, context=tls) if tls else http.client.HTTPConnection(*address)
    try:
        link.request("GET" if body is None else "POST", path, body, dict(headers))
        response = link.getresponse()
        return response.status, response.read()
    finally:
        link.close()


def upload(server, files, query=""):
    head = '--gap\r\nContent-Disposition: form-data; name="file"; filename="{}"\r\n\r\n'
    body = b"".join(head.format(name).encode() + data + b"\r\n" for name, data in files.items()) + b"--gap--\r\n"
    return fetch(server, f"/upload?{query}", {"Content-Type": "multipart/form-data; boundary=gap"}, body)


def block_obj(size=(0.05, 0.1, 0.05)):
    return trimesh.creation.box(size).export(file_type="obj").encode()
