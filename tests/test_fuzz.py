"""A damaged file is read or refused, and never crashes. Set VHUMAN_FUZZ to multiply the number of tries."""

import os
import re
import shutil
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from readers import READERS, SAMPLES, facts

import vhuman as vh

SLOW = ("scene.xml", "plan.xml", "generated-plan.xml", "mapping.json")
NUMBERS = ["0", "-1", "0.5", "1e-300", "1e308", "1e999", "99999999999", "9" * 400, "NaN", "Infinity", "-inf", "1,5"]
OTHERS = [
    "",
    "null",
    "true",
    "[]",
    "{}",
    "[[]]",
    '""',
    '"x"',
    "x",
    "\0",
    "é",
    '"\\ud800"',
    "$X",
    "..",
    "<a/>",
    "}",
    "\n",
]
PIECES = {
    "word": r"[\w.+-]+",
    "number": r"(?<![\w.])-?\d[\d.]*",
    "value": r'"[^"\n]*"|\[[^][]*\]|\{[^{}]*\}|(?<=>)[^<>]+(?=</)',
    "line": r"[^\n]*\n",
    "tail": r"(?s)(?=(.+))",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(SAMPLES, tmp_path_factory.mktemp("fuzz") / "samples")


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 2))):
        kind = draw(st.sampled_from(list(PIECES)))
        spans = [found.span(kind == "tail") for found in re.finditer(PIECES[kind], text)] or [(0, 0)]
        (start, end), other = draw(st.sampled_from(spans)), slice(*draw(st.sampled_from(spans)))
        fillings = {"number": NUMBERS, "tail": [""], "line": ["", 2 * text[start:end]]}.get(kind, NUMBERS + OTHERS)
        text = text[:start] + draw(st.sampled_from([text[other], *fillings])) + text[end:]
    return text


@pytest.mark.parametrize("name", READERS)
def test_damage_is_read_or_refused(folder, name):
    tries = (10 if name in SLOW else 40) * int(os.environ.get("VHUMAN_FUZZ", 1))

    @settings(derandomize=True, deadline=None, database=None, max_examples=tries)
    @given(damaged((SAMPLES / name).read_text("utf-8")))
    def attempt(text):
        (path := folder / f"{hash(text)} {name}").write_text(text, "utf-8")
        with suppress(vh.InputError):
            assert not re.search(r"[\[ ]-?(nan|inf)[],]", str(facts(name, path)))
        path.unlink()

    attempt()
