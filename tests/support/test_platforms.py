"""Places that are not a developer's machine: read-only containers, and Windows' redirected output."""

import io
import os
import subprocess
import sys

import numpy as np
import pytest

from vhuman.cli.serve import _print_qr_code
from vhuman.support.cache import cached

PROGRAM = """from vhuman.support.jit import kernel

@kernel
def double(x):
    return 2 * x

print(double(21), sum(double.stats.cache_hits.values()))
"""


@pytest.fixture
def run_read_only(tmp_path):
    """Runs a kernel where files stand in the way of numba's folders, which stops even root from writing there."""
    if sys.platform != "linux":
        pytest.skip("numba's folders are elsewhere")
    (tmp_path / "program.py").write_text(PROGRAM)
    for name in ("__pycache__", "home"):
        (tmp_path / name).touch()
    env = {name: value for name, value in os.environ.items() if name not in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME")}
    env |= {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path)}
    return lambda: subprocess.run([sys.executable, tmp_path / "program.py"], env=env, capture_output=True, text=True)


def test_with_no_writable_package_or_home_kernels_are_kept_in_a_temporary_folder(run_read_only):
    first, second = run_read_only(), run_read_only()
    assert (first.stdout, first.stderr, second.stdout) == ("42 0\n", "", "42 1\n")


def test_a_temporary_folder_that_others_can_write_to_is_not_used(run_read_only, tmp_path):
    (shared := tmp_path / f"vhuman-kernels-{os.getuid()}").mkdir()
    shared.chmod(0o777)
    ran = run_read_only()
    assert ran.stdout == "42 0\n" and "NUMBA_CACHE_DIR" in ran.stderr and not any(shared.iterdir())


def test_an_account_with_no_home_folder_needs_no_cache_and_no_calibration(command, write, monkeypatch):
    def unknown(uid):
        raise KeyError(uid)

    for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "VHUMAN_CACHE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pytest.importorskip("pwd"), "getpwuid", unknown)
    table = write("a.csv", "time,index1\n0,10\n0.1,20\n")
    assert "0 grasps" in command("analyze", table).out
    assert cached("test", "key", lambda: {"a": np.ones(1)})["a"] == 1
    assert command("analyze", table, "--user", "ada").code == 2


@pytest.mark.parametrize(("encoding", "mark"), [("cp1252", "\x1b[7m"), ("utf-8", "▀"), ("cp437", "▀")])
def test_the_qr_code_is_printed_in_what_the_output_can_encode(monkeypatch, encoding, mark):
    monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), encoding, write_through=True))
    _print_qr_code("https://127.0.0.1:8750/?token=abc")
    assert out.buffer.getvalue().decode(encoding).count(mark) > 20


def test_a_name_that_the_output_cannot_encode_is_escaped(command, write, monkeypatch):
    monkeypatch.setattr(sys, "stdout", out := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    assert command("check", write("杯.xml", "<scene/>")).code == 0
    assert b"\\u676f.xml" in out.buffer.getvalue()
