"""The list of everyday kernels, and compiling them on other processes."""

import inspect
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

from vhuman.support.precompile import compile_all, listed, spelling_of, type_of

SMALL = ["vhuman.geometry.grid:_unfile", "vhuman.geometry.grid:box_around", "vhuman.geometry.topology:numbered"]


def test_every_listed_signature_fits_its_kernel():
    """If this fails, run tools/list_kernels.py."""
    for name, signatures in listed().items():
        parameters = inspect.signature(resolve_name(name).py_func).parameters
        for signature in signatures:
            assert len(signature) == len(parameters), name
            assert [spelling_of(type_of(spelling)) for spelling in signature] == signature


def test_a_pick_up_calls_listed_kernels_with_the_listed_types(picked_up):
    """If this fails, run tools/list_kernels.py."""
    used = {name: kernel for name in listed() if (kernel := resolve_name(name)).signatures}
    assert len(used) > 20
    for name, kernel in used.items():
        assert any([*map(spelling_of, signature)] in listed()[name] for signature in kernel.signatures), name


def test_workers_fill_the_cache_and_import_nothing_from_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    (work := tmp_path / "work").mkdir()
    (work / "json.py").write_text("raise SystemExit")
    monkeypatch.setattr(sys, "path", [str(Path(folder).resolve()) for folder in sys.path])
    monkeypatch.chdir(work)
    done = []
    compile_all(SMALL, 2, lambda: done.append(1))
    assert len(done) == len(SMALL)
    program = f"""from vhuman.support.precompile import *
for name in {SMALL}:
    resolve_name(name).compile(tuple(map(type_of, listed()[name][0])))
    print(len(resolve_name(name).stats.cache_hits))"""
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True, cwd=tmp_path)
    assert loaded.stdout.split() == ["1"] * len(SMALL)
