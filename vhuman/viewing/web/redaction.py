"""Taking the server's folders out of a text that goes to a client."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

_PART = r"""(?:[^\s/\\'"<>]+[/\\]+)"""  # one folder of a path
_ANY = rf"(?:[A-Za-z]:)?[/\\]+{_PART}+"


def without_folders(text: str, places: Iterable[Path]) -> str:
    """Each absolute path becomes its last name. `places` and their parents are known even if they have spaces."""
    if "/" not in text and "\\" not in text:
        return text
    spaced = {str(folder) for place in places for folder in (place, *place.parents) if " " in folder.name}
    known = [rf"{re.escape(folder)}[/\\]+{_PART}*" for folder in sorted(spaced, key=len, reverse=True)]
    folders = "|".join([*known, _ANY])
    return re.sub(rf"(?<![\w.<>/\\:-])(?:{folders})(?=\S)", "", text)
