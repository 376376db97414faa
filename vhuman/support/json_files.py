"""Reading a JSON file, however an editor saved it."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .errors import InputError, unknown
from .fence import check_allowed


def read_json(path: Path, most_bytes: int) -> Any:
    try:
        with check_allowed(path).open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read it ({error.strerror}). Check the path.", path) from None
    if len(data) > most_bytes:
        raise InputError(f"is larger than the limit of {most_bytes / 1e6:g} MB. Is it the right file?", path)
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeError:
        text = data.decode("cp1252", "replace")
    try:
        return json.loads(text.lstrip("\ufeff").rstrip("\x1a\0"))
    except json.JSONDecodeError as error:
        cause = f"is not JSON ({error.msg})" if text.strip() else "is empty"
        raise InputError(f"{cause}. Mend it, or save it again.", f"{path}:{error.lineno}") from None
    except (RecursionError, ValueError):
        raise InputError("nests too deep, or has too long a number. Is it the right file?", path) from None


def check_format(facts: Any, name: str, version: int, keys: Iterable[str], path: Path) -> dict[str, Any]:
    """For one of our own formats, which has those keys besides its name and version."""
    if not isinstance(facts, dict) or facts.get("format") != name:
        raise InputError(f'has no "format": "{name}". Is it the right file?', path)
    if facts.get("version", 1) != version:
        raise InputError(f"has version {facts['version']!r}, and this vhuman reads {version}. Upgrade vhuman.", path)
    for stranger in sorted(facts.keys() - {"format", "version", *keys}):
        raise InputError(unknown("key", stranger[:80], keys), path)
    return facts
