"""Showing an object's ports, and moving one."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace

import numpy as np

from ...geometry.transforms import rigid
from ...scene.arguments import checked
from ...scene.editing import set_ports
from ...scene.inspection import thing_of
from ...support.errors import InputError, log, unknown
from ...support.xml import read_xml
from ...world.affordances import affordance_of
from ...world.annotation_writer import port_lines
from ...world.objects import Thing
from ...world.ports import find_ports
from ...world.ports.port import Port
from .clients import Client
from .commands import object_in
from .edits import Edits
from .messages import Message, numbers, text
from .models import port_facts
from .stage import LiveStage


class Ports:
    def __init__(self, stage: LiveStage, edits: Edits) -> None:
        self._stage, self._edits = stage, edits
        stage.on("ports", self._list)
        stage.on("port", self._move)

    def _list(self, client: Client, message: Message) -> Future[Message | None]:
        thing = thing_of(object_in(self._stage, message))
        return self._stage.aside(lambda: thing.ports or find_ports(thing.shape), lambda ports: _told(thing, ports))

    def _move(self, client: Client, message: Message) -> Future[Message | None]:
        """Ports that were found from the shape become the object's own."""
        handle, name = object_in(self._stage, message), text(message, "port")
        thing, position = thing_of(handle), checked("position", numbers(message, "position", 3), 3)

        def move(ports: tuple[Port, ...]) -> Message:
            if name not in (names := [port.name for port in ports]):
                raise InputError(unknown("port", name[:80], names))
            ports = tuple(replace(p, frame=rigid(p.frame[:3, :3], position)) if p.name == name else p for p in ports)
            if (node := self._edits.document.elements.get(thing.name)) is None:
                set_ports(handle, ports)
                log.warning(f"{thing.name} is a part, so its ports are not saved. Copy their XML to its annotation.")
                return _told(thing, ports)
            xml = "".join(["<object>", *port_lines(ports), "</object>"])
            self._edits.set_ports(replace(node, children=read_xml(node.file, data=xml.encode()).children), ports)
            return _told(thing, ports)

        return self._edits.aside(lambda: thing.ports or find_ports(thing.shape), move)


def _told(thing: Thing, ports: Sequence[Port]) -> Message:
    """The XML is in the model file's own units and axes, as an annotation needs it."""
    lines = port_lines([port.changed(np.linalg.inv(thing.linear)) for port in ports])
    use = affordance_of(thing)
    marks = [*use.markers(), *(replace(region, name=f"keep off: {region.name}") for region in use.keep_off)]
    return {
        "ports": list(map(port_facts, ports)),
        "marks": list(map(port_facts, marks)),
        "xml": "".join(f"{line}\n" for line in lines),
    }
