"""Fixtures. Bakes are shared, so a test must not step the scene of one."""

from __future__ import annotations

import logging
import sys
from itertools import count
from types import SimpleNamespace

import pytest
from staging import Take, add_can, at_table

from vhuman.cli.main import main


@pytest.fixture
def plan(tmp_path):
    """Writes steps to a plan file."""
    numbers = count()

    def write(*steps: str):
        path = tmp_path / f"plan-{next(numbers)}.xml"
        path.write_text(f"<plan>{''.join(steps)}</plan>")
        return path

    return write


@pytest.fixture
def write(tmp_path):
    """Writes text to a file of that name."""

    def write(name: str, text: str):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def command(monkeypatch, capfd, tmp_path):
    """Runs `vhuman` in this process, in the test's folder."""

    def run(*arguments: object):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["vhuman", *map(str, arguments)])
        monkeypatch.setattr(logging.getLogger("vhuman"), "handlers", [])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        return SimpleNamespace(code=stop.value.code, out=out, err=err)

    return run


@pytest.fixture(scope="session")
def picked_up() -> Take:
    scene, body = at_table(idle="still")
    add_can(scene)
    body.run("pick-up", object="Can")
    return Take.of(scene)


@pytest.fixture(scope="session")
def placed() -> Take:
    scene, body = at_table(idle="still")
    add_can(scene)
    body.run("pick-and-place", object="Can", onto="Table", position=(0.05, 0, 0.5))
    return Take.of(scene)
