"""Finding the table in a CSV file, as spreadsheets and loggers save it."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from .errors import InputError, log
from .text import File, lines_of

_DELIMITERS = ("\t", ";", "|", ",", " ")
_MOST_TITLE_LINES = 100
_COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's error
_BLANKS = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"}


@dataclass(frozen=True)
class Table:
    path: File
    delimiter: str
    line: int  # of the header, or else of the first row
    header: tuple[str, ...]  # empty if there is none
    width: int

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}"

    def rows(self, ragged: bool = False) -> Iterator[tuple[str, list[str]]]:
        """Each row's place and cells. Blank lines, comments and repeated headers are left out.

        A row that ends early is an error, unless the table may be `ragged`.
        """
        for number, line in lines_of(self.path):
            if number < self.line or _COMMENT.match(line):
                continue
            cells, where = _cells(line, self.delimiter), f"{self.path}:{number}"
            if not cells or tuple(cells) == self.header:
                continue
            short = len(cells) < self.width and line.count(self.delimiter) < self.width - 1
            if short and not line.endswith("\n"):  # the logger was stopped in the middle of it
                _warn_of_cut(where)
                return
            if (short and not ragged) or len(cells) > self.width:
                fix = "Correct or delete that line."
                if self.delimiter == "," and not short:
                    fix = "If its numbers have decimal commas, save it with semicolons between the cells."
                raise InputError(f"has {len(cells)} cells, but the table has {self.width} columns. {fix}", where)
            if self.delimiter == "," and '"' in line:
                _check_commas(cells, where)
            yield where, cells + [""] * (self.width - len(cells))


def find_table(path: File, known: Callable[[str], bool]) -> Table | None:
    """It starts at the first line that names two `known` columns, or that is a row of numbers."""
    lines = list(islice(lines_of(path), _MOST_TITLE_LINES))
    for number, line in lines:
        for delimiter in _DELIMITERS:
            cells = _cells(line.lstrip("#"), delimiter)
            may_be_prose = delimiter == " " or _COMMENT.match(line)
            if sum(map(known, cells)) >= 2 and (not may_be_prose or _heads(lines[number:], delimiter, len(cells))):
                return Table(path, delimiter, number, tuple(cells), len(cells))
            numbers = sum(parse_number(cell) is not None for cell in cells)
            if numbers > 4 and numbers >= len(cells) - 1 and not _COMMENT.match(line):
                return Table(path, delimiter, number, (), len(cells))
    return None


def _heads(below: list[tuple[int, str]], delimiter: str, width: int) -> bool:
    """Is the next line a row of numbers that wide?"""
    cells = next((_cells(line, delimiter) for _, line in below if line.strip() and not _COMMENT.match(line)), [])
    return len(cells) == width and 2 * sum(parse_number(cell) is not None for cell in cells) >= width


@lru_cache(maxsize=8)
def _warn_of_cut(where: str) -> None:
    """Once, however often the table is read."""
    log.warning("%s: the last row is cut short, and is left out.", where)


def _check_commas(cells: list[str], where: str) -> None:
    """Among cells that commas set apart, "1,033" is a decimal only if another's comma plainly is."""
    marked = [cell for cell in cells if "," in cell and parse_number(cell) is not None]
    if marked and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in marked):
        raise InputError(f"{marked[0]!r} may have a decimal comma or one of thousands. Write it without.", where)


def number(cell: str, column: str, where: str) -> float:
    """NaN for a cell with no value."""
    if cell.lower() in _BLANKS:
        return math.nan
    if (value := parse_number(cell)) is None:
        raise InputError(f"{column} is {cell[:40]!r}. Write a plain number, with no unit, or leave it empty.", where)
    return value


def parse_number(cell: str) -> float | None:
    """None for a cell that is no number."""
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return value if abs(value) < 1e16 else None


def _cells(line: str, delimiter: str) -> list[str]:
    """Without the empty ones at the end."""
    try:
        quoted = csv.reader([line.rstrip()], delimiter=delimiter, skipinitialspace=True)
        cells = line.split() if delimiter == " " else [cell.strip() for cell in next(quoted, [])]
    except csv.Error:
        return [line]
    while cells and not cells[-1]:
        cells.pop()
    return cells
