"""The live stage, as the tick thread sees it. It knows nothing of sockets.

A module can add pages, messages and models to a stage. Like all modules below `vhuman`, these are private to the
project.

    from pathlib import Path

    from vhuman.cli.serve import run_stage
    from vhuman.formats.reading import read_asset
    from vhuman.viewing.web.messages import numbers
    from vhuman.viewing.web.stage import LiveStage

    stage = LiveStage(title="Fox")  # or LiveStage(scene, title, folder)
    stage.add_page("pad", Path("pad"), "Pen pad")
    rest = read_asset("fox.glb").world_matrices()
    fox = stage.show("Fox", Path("fox.glb").read_bytes(), rest)


    def place(client, message):
        moved = rest.copy()
        moved[:, :3, 3] += numbers(message, "position", 3)
        fox.pose(moved)
        stage.broadcast({"type": "fox.placed", "by": client.id})


    stage.on("fox.place", place)
    run_stage(stage, page="pad")

Handlers and callbacks run on the tick thread, between ticks, and may do to `stage.scene` whatever a game may.

- `add_page(name, folder, title)`: serves the folder at `/NAME/`, and links to its `index.html` from the main page.
- `on(type, handler)`: calls `handler(client, message)`. A dictionary that it returns goes into the reply, and so does
  an `InputError`. `messages.text` and `messages.numbers` check fields.
- `on_tick(callback)`: calls back with 1/60 s, before the scene steps.
- `on_join(callback)`, `on_leave(callback)`: call back with the client, which has an `id` and `send(message)`.
- `on_close(callback)`: calls back when the stage closes.
- `broadcast(message, keep=False)`: sends to all; numpy arrays become lists. With `keep`, the newest of that type also
  goes to whoever joins.
- `show(name, glb, transforms=None)`, `hide(name)`: puts the bytes of an uncompressed GLB on the stage. The model's
  `pose(transforms)` takes (N, 4, 4) in the world, one for each node in the file's order, or `None` to hide it.
- `aside(work, then)`: runs `work()` on another thread, and `then(result)` on the tick thread. A handler may return
  this, to reply afterwards.
- `fence.allow(path)`: lets the tick thread read a file or a folder besides the scene's.
- `tick()`, `run()`, `stopping`: one tick; 60 a second; and the event that ends those.

`run_stage(stage, host, port, page)` serves, prints the address and runs. A test can use `with Server(stage, port=0) as
server`, from `viewing.web.server`, with `server.url(page)`, and call `stage.tick()` itself.

A page needs a plain `<head>`, into which the server puts an import map for `three` and `stage/`. Its scripts must be
files, since inline ones are blocked. `/stage/base.css` has the colours and controls.

    import { Cast } from "stage/cast.js";
    import { Link } from "stage/link.js";
    import { View } from "stage/view.js";

    const link = new Link(); // reconnects by itself
    new Cast(new View(document.querySelector("canvas")), link); // draws the stage; give the canvas a size in CSS
    link.on("fox.placed", ({ by }) => console.log(by)); // also "hello", "poses" and "close"
    link.on("hello", () => link.send({ type: "fox.place", position: [0, 0, 1] })); // `await link.ask(…)` has the reply
"""

from __future__ import annotations

import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any, TypeVar

import numpy as np

from ...scene.handles import Character, SceneObject
from ...scene.inspection import members_of
from ...scene.scene import Scene
from ...scene.stepping import TICK
from ...support.errors import InputError, log, unknown
from ...support.fence import Fence
from ...support.files import shipped
from .clients import Client
from .messages import LIMITS, VERSION, Message, encoded
from .models import StageModel, facts_of, model_of
from .redaction import without_folders
from .snapshots import StageSnapshot

_READING = 0.004  # seconds of a tick after which the remaining messages wait for the next
_MOST_LAG = 0.1  # seconds that are made up for; beyond that, the scene's time slips
_MOST_JOBS = 8

T = TypeVar("T")
Handler = Callable[[Client, Message], "Message | Future[Message | None] | None"]


class LiveStage:
    """Steps a scene, takes its clients' messages between ticks, and offers them every tick's poses."""

    def __init__(self, scene: Scene | None = None, title: str = "Stage", folder: Path | None = None) -> None:
        """`folder` is the one that clients may name files in. Without it, they have only the shipped ones."""
        self.scene, self.title, self.folder = scene or Scene(), title, folder
        self.fence = Fence([*map(shipped, ("plans", "objects", "grasp_db", "scenes")), *([folder] if folder else [])])
        self.pages: dict[str, str] = {}  # their titles, by name
        self.files: dict[str, Path] = {}  # further folders, by the first part of their addresses
        self.opens_gallery = False  # on a page that comes before any scene has been chosen
        self.scripts: list[str] = []  # the addresses of modules for the main page
        self.downloads: dict[str, Callable[[], Callable[[], bytes]]] = {}  # called on the tick thread, and then aside
        self.is_paused = False  # the scene does not step, though the ticks go on
        self.hidden: set[str] = set()  # the scene's characters and objects that are left out of the poses
        self.clients: tuple[Client, ...] = ()  # the server's thread replaces it
        self.models: dict[str, StageModel] = {}  # by id
        self.ticks, self.snapshot = 0, StageSnapshot(0, 0.0, {}, {})
        self.wake: Callable[[], None] = lambda: None  # the server's thread, which then sends what is new
        self.stopping = Event()  # set it, from any thread, to end `run`
        self._handlers: dict[str, Handler] = {}
        self._hooks: dict[str, list[Callable[..., object]]] = {"tick": [], "posed": [], "join": [], "leave": []}
        self._closers: list[Callable[[], object]] = []
        self._members: list[Character | SceneObject] = []  # of the scene, when it was last described
        self._own: dict[Character | SceneObject, StageModel] = {}  # the characters first
        self._guests: dict[str, StageModel] = {}
        self._kept: dict[str, str] = {}
        self._known: set[Client] = set()
        self._calls: deque[Callable[[], None]] = deque()
        self._worker, self._jobs, self._is_stale = ThreadPoolExecutor(1, "vhuman-stage"), 0, True

    def add_page(self, name: str, folder: Path, title: str) -> None:
        """Serve a folder at /NAME/, with its index.html as a page that the main one links to."""
        self.pages[name], self.files[name] = title, folder

    def on(self, kind: str, handler: Handler) -> None:
        """Take the messages of a type. What the handler returns goes into the reply, as does an `InputError`."""
        if kind in self._handlers:
            raise InputError(f"messages of the type {kind!r} already have a handler. Choose another name.")
        self._handlers[kind] = handler

    def on_tick(self, callback: Callable[[float], object]) -> None:
        """Call back with 1/60 s, after the tick's messages and before the scene steps."""
        self._hooks["tick"].append(callback)

    def on_posed(self, callback: Callable[[StageSnapshot], object]) -> None:
        self._hooks["posed"].append(callback)

    def on_join(self, callback: Callable[[Client], object]) -> None:
        self._hooks["join"].append(callback)

    def on_leave(self, callback: Callable[[Client], object]) -> None:
        self._hooks["leave"].append(callback)

    def on_close(self, callback: Callable[[], object]) -> None:
        self._closers.append(callback)

    def redacted(self, text: str) -> str:
        """Without the server's folders, which are no business of a client's."""
        return without_folders(text, (*self.fence.places, Path(tempfile.gettempdir())))

    def broadcast(self, message: Message, keep: bool = False) -> None:
        """With `keep` it is a state: the newest of its type also greets whoever joins, and a repeat is not sent."""
        text = encoded(message)
        if keep:
            if self._kept.get(message["type"]) == text:
                return
            self._kept[message["type"]] = text
        for client in self._known:
            client.send(text)

    def show(
        self, name: str, glb: bytes, transforms: np.ndarray | None = None, joints: Sequence[str] = ()
    ) -> StageModel:
        """Put any GLB on the stage, in place of an earlier one of that name. It is seen once it has a pose.

        `joints` are for one from `figure_glb`, whose pose is then its joints' frames.
        """
        if name in self.scene:
            raise InputError(f"the name {name!r} is taken by the scene. Choose another.")
        model = self._guests[name] = StageModel(name, "model", lambda: glb, joints)
        model.pose(transforms)
        self.describe()
        return model

    def hide(self, name: str) -> None:
        self._guests.pop(name, None)
        self.describe()

    def describe(self) -> None:
        """Have the clients told anew of what is on the stage."""
        self._is_stale = True

    def aside(self, work: Callable[[], T], then: Callable[[T], Message | None]) -> Future[Message | None]:
        """Do slow work on another thread, and then finish on the tick thread. A handler may return the result."""
        if self._jobs >= _MOST_JOBS:
            raise InputError(f"the stage is busy with its limit of {_MOST_JOBS} slow jobs. Try again shortly.")
        outcome: Future[Message | None] = Future()

        def finish(job: Future[T]) -> Message | None:
            self._jobs -= 1
            return then(job.result())

        self._jobs += 1
        self._worker.submit(work).add_done_callback(lambda job: self.call(lambda: finish(job), outcome))
        return outcome

    def call(self, work: Callable[[], Any], outcome: Future[Any] | None = None) -> Future[Any]:
        """From any thread: have the tick thread do something before its next tick."""
        future = outcome or Future()

        def attempt() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except Exception as error:
                    future.set_exception(self._explained(error))

        self._calls.append(attempt)
        return future

    def run(self) -> None:
        """Tick 60 times a second until `stopping` is set."""
        due = time.perf_counter()
        while not self.stopping.is_set():
            self.tick()
            due = max(due + TICK, time.perf_counter() - _MOST_LAG)
            time.sleep(max(due - time.perf_counter(), 0.0005))

    def tick(self) -> None:
        with self.fence.standing():
            self._meet()
            for _ in range(len(self._calls)):
                self._calls.popleft()()
            self._read()
            self._tell("tick", TICK)
            with self._surviving():
                self.scene.step(0 if self.is_paused else TICK)
            self.ticks += 1
            self._update_models()
            shown = {s: m for s, m in self._own.items() if m.name not in self.hidden} if self.hidden else self._own
            self.snapshot = StageSnapshot.of(self.ticks, self.scene.time, shown, self._guests.values())
            self._tell("posed", self.snapshot)
        self.wake()

    def close(self) -> None:
        """Whoever is still there has left."""
        self.clients = ()
        self._meet()
        self._worker.shutdown(wait=False, cancel_futures=True)
        while self._closers:
            self._closers.pop()()

    def _meet(self) -> None:
        clients = self.clients
        for client in self._known.difference(clients):
            self._known.remove(client)
            self._tell("leave", client)
        for client in clients:
            if not client.is_greeted:
                self._update_models()
                pages = [{"name": name, "title": title} for name, title in self.pages.items()]
                hello = {"type": "hello", "version": VERSION, "client": client.id, "title": self.title, "rate": 60}
                hello |= {"gallery": True} if self.opens_gallery else {}
                client.send(
                    hello
                    | {"limits": LIMITS, "accepts": sorted(self._handlers), "pages": pages, "scripts": self.scripts}
                )
                for text in self._kept.values():
                    client.send(text)
                client.is_greeted = True
                self._known.add(client)
                self._tell("join", client)

    def _read(self) -> None:
        """One from each in turn, so that nobody can crowd the others out."""
        deadline = time.perf_counter() + _READING
        while (waiting := [client for client in self._known if client.inbox]) and time.perf_counter() < deadline:
            for client in waiting:
                self._answer(client, client.inbox.popleft())

    def _answer(self, client: Client, message: Message) -> None:
        try:
            if message["type"] not in self._handlers:
                raise InputError(unknown("type of message", message["type"][:80], self._handlers))
            outcome = self._handlers[message["type"]](client, message)
            if isinstance(outcome, Future):
                outcome.add_done_callback(lambda done: client.reply(message, _outcome_of(done)))
            else:
                client.reply(message, outcome)
        except Exception as error:
            client.reply(message, self._explained(error))

    def _update_models(self) -> None:
        if (members := members_of(self.scene)) != self._members or self._is_stale:
            self._members, subjects = members, sorted(members, key=lambda member: isinstance(member, SceneObject))
            self._own = {subject: self._own.get(subject) or model_of(subject) for subject in subjects}
            self.models = {model.id: model for model in (*self._own.values(), *self._guests.values())}
            models = [model.described() | facts_of(subject) for subject, model in self._own.items()]
            self.broadcast({"type": "scene", "models": models + [m.described() for m in self._guests.values()]}, True)
            self._is_stale = False

    def _tell(self, hook: str, argument: object) -> None:
        for callback in tuple(self._hooks[hook]):
            with self._surviving():
                callback(argument)

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.broadcast({"type": "notice", "text": str(self._explained(error)), "error": True})

    def _explained(self, error: Exception) -> InputError:
        """A fault of ours is logged in full, and a client is told only that there was one."""
        if isinstance(error, InputError):
            return InputError(self.redacted(str(error)))
        if isinstance(error, OSError) and error.filename is not None:
            return InputError(f"a file cannot be used ({error.strerror}). Check its name.")
        log.error("the stage goes on after a fault", exc_info=error)
        return InputError(f"the stage met a fault ({type(error).__name__}). Its terminal has the details.")


def _outcome_of(done: Future[Message | None]) -> Message | Exception | None:
    return error if isinstance(error := done.exception(), Exception) else done.result()
