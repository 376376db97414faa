"""Real Chromium, and the outside check of a GLB. Set VHUMAN_SCREENSHOTS to a folder to keep pictures of the pages."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from serving import PATIENCE
from staging import REPOSITORY

_FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking", "--disable-component-update"]
MEASURE = REPOSITORY.parent / "shared" / "acceptance" / "measure.py"
PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    if not (program := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=_FLAGS) as browser:
        yield browser


@contextmanager
def opened(browser, address, script=None, **options):
    """It is a fault if the page throws, or asks for anything that is not the stage's."""
    with browser.new_context(**{"viewport": {"width": 960, "height": 600}, **options}) as context:
        page, faults = context.new_page(), []
        own = ("data:", "blob:", "/".join(address.split("/")[:3]))
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
        if script:
            page.add_init_script(script)
        page.goto(address)
        yield page
        assert faults == [], faults


def keep(page, name):
    if folder := os.environ.get("VHUMAN_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def until_true(page, expression):
    """`app` is the main page's. Playwright's own wait would need the `eval` that the page forbids."""
    return page.evaluate(
        f"""async () => {{
          const {{ app }} = await import("/stage/main.js");
          const moment = () => new Promise((go) => setTimeout(go, 100));
          for (const end = Date.now() + {1000 * PATIENCE}; Date.now() < end; await moment()) {{
            const found = {expression};
            if (found) return found;
          }}
          throw new Error("It did not come true. The page says: " + document.querySelector("#toasts").textContent);
        }}"""
    )


def on_screen(page, point):
    """Where a point of the scene is on the page."""
    return until_true(
        page,
        f"""(({{ x, y }}, box) => [box.left + (x + 1) * box.width / 2, box.top + (1 - y) * box.height / 2])(
          app.view.camera.position.clone().fromArray({list(map(float, point))}).project(app.view.camera),
          app.view.canvas.getBoundingClientRect())""",
    )


def faults_of(glb):
    if not MEASURE.is_file():
        pytest.skip("../shared/acceptance/measure.py is not beside this clone")
    return json.loads(subprocess.run([sys.executable, MEASURE, glb], capture_output=True, text=True).stdout)["faults"]
