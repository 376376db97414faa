"""The protocol's messages: reading one that anybody may have sent, and the limits on that."""

from __future__ import annotations

import json
import math
from typing import Any

import numpy as np

from ...support.errors import InputError

VERSION = 1
MOST_CLIENTS = 64
MOST_MESSAGE = 256_000  # bytes
MOST_RATE = 240  # messages a second from one client, which may save up two seconds' worth
MOST_NESTING = 16
MOST_UPLOAD = 64_000_000  # bytes, of all the files in one upload
LIMITS = {"message": MOST_MESSAGE, "rate": MOST_RATE, "nesting": MOST_NESTING, "upload": MOST_UPLOAD}

Message = dict[str, Any]


def decoded(text: str) -> Message:
    try:
        message = json.loads(text, parse_constant=_refuse)
        is_deep = _is_deep(message)
    except RecursionError:
        is_deep = True
    except ValueError as error:
        raise InputError(f"the message is not JSON ({error}). Send one object in each.") from None
    if is_deep:
        raise InputError(f"the message nests deeper than the limit of {MOST_NESTING}. Flatten it.")
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise InputError('the message has no type. Send an object, such as {"type": "cancel"}.')
    if not isinstance(label := message.get("id", 0), str | int | float) or label in (math.inf, -math.inf):
        raise InputError("id must be a number or text.")
    return message


def encoded(message: Message) -> str:
    """Arrays become lists, to a hundredth of a millimetre."""
    return json.dumps(message, separators=(",", ":"), default=_plain)


def text(message: Message, name: str, default: str | None = None) -> str:
    """A field. Without a default, it is required."""
    if not isinstance(value := message.get(name, default), str):
        raise _wrong(message, name, "text")
    return value


def flag(message: Message, name: str, default: bool) -> bool:
    if not isinstance(value := message.get(name, default), bool):
        raise _wrong(message, name, "true or false")
    return value


def numbers(message: Message, name: str, *shape: int) -> np.ndarray:
    """A field of finite numbers. With no shape it is one number, and -1 stands for any length."""
    try:
        values = np.array(message.get(name))
    except ValueError:
        values = np.array(None)
    fits = values.ndim == len(shape) and all(n in (-1, m) for n, m in zip(shape, values.shape, strict=True))
    if not (fits and values.dtype.kind in "if" and np.isfinite(values).all()):
        wanted = " × ".join("N" if n < 0 else str(n) for n in shape)
        raise _wrong(message, name, f"{wanted} numbers" if shape else "a number")
    return values.astype(float)


def _wrong(message: Message, name: str, wanted: str) -> InputError:
    found = f"is {json.dumps(message[name])[:60]}" if name in message else "is missing"
    return InputError(f"{name} must be {wanted}, but {found}.", message.get("type"))


def _is_deep(value: object) -> bool:
    level = [value]
    for _ in range(MOST_NESTING + 1):
        nests = [entry for entry in level if isinstance(entry, dict | list)]
        if not nests:
            return False
        level = [inner for nest in nests for inner in (nest.values() if isinstance(nest, dict) else nest)]
    return True


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is no number")


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return (np.nan_to_num(value.astype(float)).round(5) if value.dtype.kind == "f" else value).tolist()
    raise TypeError(f"a message cannot hold {value!r}")
