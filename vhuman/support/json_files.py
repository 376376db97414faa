"""Reading a JSON file, however an editor saved it."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from .errors import InputError, unknown
from .fence import check_allowed
from .text import decode


def read_json(path: Path, most_bytes: int = 8_000_000) -> Any:
    try:
        with check_allowed(path).open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read it ({error.strerror}). Check the path.", path) from None
    if len(data) > most_bytes:
        raise InputError(f"is larger than the limit of {most_bytes / 1e6:g} MB. Is it the right file?", path)
    text = decode(data)
    try:
        return json.loads(text, object_pairs_hook=partial(_once, path))
    except InputError:
        raise
    except json.JSONDecodeError as error:
        cause = f"is not JSON ({error.msg})" if text.strip() else "is empty"
        raise InputError(f"{cause}. Mend it, or save it again.", f"{path}:{error.lineno}") from None
    except (RecursionError, ValueError):
        raise InputError("nests too deep, or has too long a number. Is it the right file?", path) from None


def _once(path: Path, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(facts := dict(pairs)) < len(pairs):
        twice = next(name for name, count in Counter(name for name, _ in pairs).items() if count > 1)
        raise InputError(f'"{twice[:80]}" is given twice. Keep one.', path)
    return facts


def check_format(facts: Any, name: str, version: int, keys: Collection[str], path: Path, maker: str) -> dict[str, Any]:
    """For one of our formats, which the command or method `maker` writes, with those further keys."""
    if not isinstance(facts, dict) or facts.get("format") != name:
        writer = maker if "." in maker else f"vhuman {maker}"
        raise InputError(f'has no "format": "{name}". Give a file that `{writer}` wrote.', path)
    if (found := facts.get("version", 1)) != version:
        fix = "Upgrade vhuman" if isinstance(found, int) and found > version else "Write it as a plain number"
        raise InputError(f"has version {found!r}, and this vhuman reads {version}. {fix}.", path)
    check_keys(facts, ["format", "version", *keys], path)
    return facts


def check_keys(facts: dict[str, Any], keys: Collection[str], where: object = None) -> None:
    if (stranger := next((name for name in facts if name not in keys), None)) is not None:
        raise InputError(unknown("key", stranger[:80], keys), where)
