"""Results that are remembered for as long as the object that they are about."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Function = TypeVar("Function", bound=Callable[..., Any])


def weak_cache(function: Function) -> Function:
    """Like `functools.cache`, but it does not keep its first argument alive. No result may refer to that.

    A hand or a shape brings its whole model along, so even a small `lru_cache` of them holds gigabytes.
    """
    known = WeakKeyDictionary[Any, dict[tuple[Any, ...], Any]]()

    @wraps(function)
    def remembered(owner: Any, /, *others: Any) -> Any:
        if (own := known.get(owner)) is None:
            own = known[owner] = {}
        if others not in own:
            own[others] = function(owner, *others)
        return own[others]

    return cast(Function, remembered)
