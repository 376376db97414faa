"""The live stage: a running scene, served to browsers and engines. Only the server needs the `web` extra."""

from __future__ import annotations

from ...support.extras import need


def check_extra() -> None:
    need("web", "aiohttp", "cryptography", "ifaddr", "pythonosc", "segno")
