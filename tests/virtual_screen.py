"""A virtual X screen, for the tests that open a window."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest


@contextmanager
def xvfb(*options):
    if not shutil.which("Xvfb"):
        pytest.skip("the window's tests need Xvfb and Mesa")
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x800x24", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield f":{number}"
        finally:
            server.terminate()
