"""The live stage: a running scene, served to browsers and engines. Only the server needs the `web` extra."""

from __future__ import annotations

from importlib.util import find_spec

from ...support.errors import InputError


def check_extra() -> None:
    if missing := [name for name in ("aiohttp", "cryptography", "ifaddr", "pythonosc", "segno") if not find_spec(name)]:
        raise InputError(f'the stage needs {", ".join(missing)}. Run this in your clone: pip install ".[web]"')
