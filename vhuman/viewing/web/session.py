"""The scene file that a stage has open: restarting it, saving it, and opening another."""

from __future__ import annotations

from concurrent.futures import Future

from ...plans.database import stamp_of
from ...scene.inspection import plans_of
from ...scene.scene import Scene
from ...scene.stepping import BUDGET
from ...support.errors import InputError, log
from .clients import Client
from .document import SceneDocument
from .drafts import Draft, Drafts, Subject, read_drafts
from .edits import Edits
from .loader import warn_of
from .messages import Message, flag, text
from .notices import Warnings
from .reports import Reports
from .scene_store import SceneStore
from .scene_writer import SceneWriter, drafts_file, folder_of

_Opened = tuple[SceneDocument, Scene, dict[Subject, Draft]]


class SceneSession:
    def __init__(self, edits: Edits, drafts: Drafts, reports: Reports, warnings: Warnings) -> None:
        """Loads the scene of the edits' document."""
        self._edits, self._drafts, self._reports, self._warnings = edits, drafts, reports, warnings
        self._stage, self._loader, self._store = edits.stage, edits.loader, SceneStore(edits.document.file)
        self._stored_drafts: dict[Subject, Draft] = {}
        self._opened = self._saves = 0
        self._stage.fence.allow(self._store.folder)
        self._begin(self._load(edits.document))
        edits.on_change = self._tell
        handlers = {"scene.list": self._list, "scene.save": self._save, "scene.open": self._open}
        for kind, handler in (handlers | {"restart": self._restart}).items():
            self._stage.on(kind, handler)

    @property
    def is_saved(self) -> bool:
        document = self._edits.document
        return self._drafts.edited == self._stored_drafts and not document.changes_since(document.stored)

    def _restart(self, client: Client, message: Message) -> Future[Message | None]:
        """The file is read again if it has changed, and the edits win over it."""
        runs, document = flag(message, "runs", True), self._edits.document

        def load() -> tuple[SceneDocument, Scene]:
            fresh = _reread(document)
            scene, left_out = self._loader.load_possible(fresh)
            warn_of({node: cause for node, cause in left_out.items() if runs or not node.is_("run")})
            scene.budget = BUDGET
            for task in () if runs else scene.tasks[::-1]:
                task.halt()
            return fresh, scene

        def swap(loaded: tuple[SceneDocument, Scene]) -> None:
            (fresh, scene), edits, old = loaded, self._edits, self._stage.scene
            if fresh is not document and edits.document.stamp == document.stamp:
                edits.document = fresh.edited(edits.document.changes_since(document.elements))
            self._swap(scene)
            edits.catch_up(fresh.elements, old)
            self._tell()

        self._warnings.clear()
        return self._edits.aside(load, swap)

    def _list(self, client: Client, message: Message) -> Future[Message | None]:
        store, file = self._store, self._edits.document.file

        def look() -> Message:
            names = {"scenes": [*store.scenes(False)], "shipped": [*store.scenes(True)], "summaries": store.summaries()}
            return names | {"folder": store.folder.name, "name": store.name_for(file)}

        return self._stage.aside(look, lambda found: found)

    def _save(self, client: Client, message: Message) -> Future[Message | None]:
        document, drafts = self._edits.document, self._drafts.edited
        name = text(message, "name") if "name" in message else self._store.name_for(document.file)
        replaces = flag(message, "replace", False)

        def write() -> tuple[SceneDocument, dict[Subject, Draft]]:
            target = self._store.target(name, document.file, replaces)
            with self._stage.fence.standing():
                written = SceneWriter(self._loader, document, target).write(drafts)
            self._loader.trusted = None  # from now on, a file may hold what a client wrote
            return written

        def adopt(written: tuple[SceneDocument, dict[Subject, Draft]]) -> Message:
            saved, self._stored_drafts = written
            self._edits.document = saved.edited(self._edits.document.changes_since(document.elements))
            newer = {subject: d for subject, d in self._drafts.edited.items() if d is not drafts.get(subject)}
            self._drafts.edited = self._stored_drafts | newer
            if any(subject.plan for subject in drafts.keys() - self._stored_drafts):
                plans_of(self._stage.scene).add_folder(folder_of(saved.file) / "plans")
                plans_of(self._stage.scene).refresh()
            self._saves += 1
            self._tell()
            return {"name": name, "file": f"{self._store.folder.name}/{saved.file.name}"}

        return self._edits.aside(write, adopt)

    def _open(self, client: Client, message: Message) -> Future[Message | None]:
        name, is_shipped = text(message, "name"), flag(message, "shipped", False)
        if not flag(message, "discard", False) and not self.is_saved:
            raise InputError("the scene has changes that are not saved. Save them first, or discard them.")
        self._warnings.clear()
        return self._stage.aside(
            lambda: self._load(SceneDocument.read(self._store.find(name, is_shipped))), self._begin
        )

    def _load(self, document: SceneDocument) -> _Opened:
        scene, drafts = self._loader.load(document), {}
        scene.budget = BUDGET
        if (file := drafts_file(document.file)).is_file():
            try:
                drafts = read_drafts(file)
            except InputError as error:
                log.warning(f"the drafts are left out: {error}")
        return document, scene, drafts

    def _begin(self, opened: _Opened) -> None:
        document, scene, self._stored_drafts = opened
        self._edits.begin(document)
        self._drafts.edited = self._stored_drafts
        self._opened += 1
        self._swap(scene)
        self._tell()

    def _swap(self, scene: Scene) -> None:
        for task in self._stage.scene.tasks[::-1]:
            task.halt()
        self._stage.scene = scene
        self._edits.note_starts()
        self._reports.listen()

    def _tell(self) -> None:
        stage, file = self._stage, self._edits.document.file
        stage.title, stage.folder = file.stem, file.parent
        counts = {"opened": self._opened, "saves": self._saves}
        state = {"type": "document", "title": stage.title, "saved": self.is_saved} | counts
        stage.broadcast(state | self._edits.stack.labels, keep=True)


def _reread(document: SceneDocument) -> SceneDocument:
    if stamp_of(document.file) == document.stamp:
        return document
    try:
        return SceneDocument.read(document.file).edited(document.changes_since(document.stored))
    except InputError as error:
        log.warning(f"the scene is as it was last read: {error}")
        return document
