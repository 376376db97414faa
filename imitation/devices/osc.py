"""Reading Open Sound Control 1.0, message by message, so that a bad one does not take its bundle with it."""

from __future__ import annotations

import struct
from collections.abc import Iterator

_BUNDLE = b"#bundle\0"
_BUNDLE_HEADER = 16  # bytes, with the time tag
_DEEPEST = 16  # bundles within bundles


def messages_in(packet: bytes, depth: int = 0) -> Iterator[bytes]:
    """The messages of a datagram, unchecked. An empty one stands for the rest of a bundle that is cut short."""
    if not packet.startswith(_BUNDLE) or len(packet) < _BUNDLE_HEADER or depth > _DEEPEST:
        yield packet
        return
    end = _BUNDLE_HEADER
    while end < len(packet):
        start = end + 4
        end = start + int.from_bytes(packet[end:start], "big")
        yield from messages_in(packet[start:end] if end <= len(packet) else b"", depth + 1)


def address_of(message: bytes) -> tuple[bytes, int]:
    """A message's address, and where its type tags start. Raises ValueError if it is no message."""
    if len(message) % 4 or not message.startswith(b"/"):
        raise ValueError("not OSC")
    return _string(message, 0)


def arguments_of(message: bytes, start: int) -> tuple[bytes, tuple[float, ...], str]:
    """A message's string, if it starts with one, and the numbers that follow, with the type tags of these."""
    tags, at = _string(message, start)
    name, at = _string(message, at) if tags.startswith(b",s") else (b"", at)
    rest = tags[2 if tags.startswith(b",s") else 1 :].decode("ascii")
    numeric = rest[: len(rest) - len(rest.lstrip("if"))]
    try:
        return name, struct.unpack_from(f">{numeric}", message, at), numeric
    except struct.error:
        raise ValueError("cut short") from None


def _string(message: bytes, start: int) -> tuple[bytes, int]:
    end = message.index(0, start)
    return message[start:end], end // 4 * 4 + 4
