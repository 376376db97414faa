"""The parts that are installed only on request."""

from __future__ import annotations

from importlib.util import find_spec

from .errors import InputError


def need(extra: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise InputError(
            f'this needs {", ".join(missing)}. In a clone of vhuman, install it with: pip install ".[{extra}]"'
        )
