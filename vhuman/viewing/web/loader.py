"""Building scenes from the stage's document, away from the tick thread."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...motion.anatomy import Anatomy
from ...scene.editing import precompute
from ...scene.scene import Scene, build_scene, resolve_overlaps
from ...scene.scene_file import Around
from ...support.errors import InputError, log
from ...support.fence import Fence
from ...support.xml import Node
from .document import SceneDocument, with_attributes


@dataclass(eq=False)
class Loader:
    fence: Fence
    uploads: Path  # has a folder for each, whose files can name nothing outside it
    trusted: Path | None  # the scene file that may name any other, since no client has had a say in it
    seed: int = 0
    plans: Sequence[Path] = ()
    grasps: Sequence[Path] = ()
    _humans: dict[tuple[object, ...], Anatomy] = field(default_factory=dict)

    def load(self, document: SceneDocument) -> Scene:
        """Raises `InputError` for any mistake."""
        scene = self._build(document.root, self.plans, self._fenced)
        resolve_overlaps(scene, document.file)
        for node in document.others:
            if node.file == self.trusted and not node.is_("run"):
                with self._fenced(node):
                    self.fence.allow(node.need("folder").path)
        return scene

    def load_possible(self, document: SceneDocument) -> tuple[Scene, dict[Node, str]]:
        """Leaves out what cannot be, such as a run whose object was removed. Also returns those, with the causes."""
        left_out: dict[Node, str] = {}

        @contextmanager
        def forgiving(node: Node) -> Iterator[None]:
            try:
                with self._fenced(node):
                    yield
            except InputError as error:
                left_out[node] = _cause(error, node)

        scene = self._build(document.root, self.plans, forgiving)
        try:
            resolve_overlaps(scene)
        except InputError as error:
            log.warning(str(error))
        return scene, left_out

    def load_alone(self, document: SceneDocument, node: Node) -> Scene:
        """One character or object in an empty scene, with all that is slow about its shape done."""
        grasps = [other for other in document.others if other.is_("grasps")]
        root = replace(
            document.root, children=(*grasps, with_attributes(node, on=None, seat=None, heldby=None, hand=None))
        )
        try:
            scene = self._build(root, (), self._fenced)
        except InputError as error:
            raise InputError(_cause(error, node)) from None
        precompute(scene)
        return scene

    def is_upload(self, node: Node) -> bool:
        return node.file.parent.parent == self.uploads

    def _build(self, root: Node, plans: Sequence[Path], around: Around) -> Scene:
        return build_scene(root, self.seed, plans, self.grasps, around, self._humans)

    def _fenced(self, node: Node) -> AbstractContextManager[None]:
        if self.is_upload(node):
            return Fence([node.file.parent]).standing()
        return self.fence.standing(learning=node.file == self.trusted)


def warn_of(left_out: dict[Node, str]) -> None:
    for node, cause in left_out.items():
        title = node.get("plan" if node.is_("run") else "name")
        log.warning(f"the {node.tag} {title.text + ' ' if title else ''}is left out: {cause}")


def _cause(error: InputError, node: Node) -> str:
    return str(error).removeprefix(f"{node.where}: ")
