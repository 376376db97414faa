"""A disk cache for arrays that are slow to compute. Losing it costs only time."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from .errors import InputError
from .files import replacing

Arrays = dict[str, np.ndarray]
_SEAL = "_seal"


def digest(*parts: np.ndarray | Path | str | float) -> str:
    """A key made from contents. Pass the source file of the code that fills an entry, so that it ages with it."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            total.update(repr((part.shape, part.dtype.str)).encode() + part.tobytes())
        else:
            total.update(part.read_bytes() if isinstance(part, Path) else repr(part).encode())
    return total.hexdigest()[:32]


def cached(kind: str, key: str, compute: Callable[[], Arrays], keep: int = 500) -> Arrays:
    """Load an entry, or compute and store it. A damaged entry is rebuilt, and a read-only cache is skipped.

    Beyond `keep` entries of a kind, the oldest go.
    """
    try:
        folder = Path(os.environ.get("VHUMAN_CACHE") or platformdirs.user_cache_dir("vhuman"))
    except RuntimeError:  # the account has no home folder
        return compute()
    path = folder / kind / f"{key}.npz"
    with suppress(Exception), path.open("rb") as file:  # damage shows as any of a dozen errors, from zip or numpy
        stored = dict(np.load(file))
        if stored.pop(_SEAL) == _seal(key, stored):
            return stored
    arrays = compute()
    sealed: dict[str, Any] = {**arrays, _SEAL: _seal(key, arrays)}
    with suppress(InputError), replacing(path) as draft:
        np.savez(draft, **sealed)
    with suppress(OSError):  # another process may be clearing them too
        if len(entries := list(path.parent.glob("*.npz"))) > keep:
            for old in sorted(entries, key=lambda entry: entry.stat().st_mtime)[: len(entries) - keep * 3 // 4]:
                old.unlink()
    return arrays


def _seal(key: str, arrays: Arrays) -> str:
    """Tells an entry from one with other arrays, or from another key's. The zip's checksums guard the numbers."""
    return digest(key, *(f"{name}{np.shape(array)}{np.asarray(array).dtype}" for name, array in sorted(arrays.items())))
