"""A program written against a release keeps working: no line of `samples/interface.txt` is ever taken out."""

import runpy

from staging import REPOSITORY


def test_nothing_public_is_lost_or_added_by_accident():
    promised = set((REPOSITORY / "tests/samples/interface.txt").read_text("utf-8").splitlines())
    present = set(runpy.run_path(str(REPOSITORY / "tools/describe_interface.py"))["interface"]())
    assert sorted(promised - present) == [], "These were released, and must stay"
    assert sorted(present - promised) == [], "If these are to be public, add them with tools/describe_interface.py"
