"""Writing events as they come, so that a long recording's are never all in memory."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO

from lxml import etree

from ..events import Demonstration, Event, ObjectState, events_xml


def stream_events(events: Iterable[Event], objects: tuple[ObjectState, ...], file: BinaryIO) -> None:
    start = etree.fromstring(events_xml(Demonstration((), objects)))
    with etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element(start.tag, start.attrib):
            xml.write(start.text or "\n", *start)
            for event in events:
                xml.write("  ", *etree.fromstring(events_xml(Demonstration((event,)))))
    file.write(b"\n")
