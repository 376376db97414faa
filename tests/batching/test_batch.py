"""`vhuman batch`, on local processes and on a scheduler that the test starts on loopback."""

import csv
import json
import shutil
import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import psutil
import pyarrow.parquet as pq
import pytest
import trimesh
from staging import REPOSITORY
from wearing import until

from vhuman.batching import parcels
from vhuman.batching.jobs import Job, Settings, work
from vhuman.formats.reading import read_asset
from vhuman.support.xml import Value

WORDS = ["--seeds", "3", "--frames", "--param", "hand=RightHand"]
FIRST_TO_BAKE_DIES = """
import contextlib, os, psutil
from vhuman.batching import jobs

def dying(self, *words, bake=jobs.Scene.bake):
    with contextlib.suppress(FileExistsError):
        os.mkdir("died")
        psutil.Process().kill()
    return bake(self, *words)

jobs.Scene.bake = dying
"""


def started(*words, **options):
    return subprocess.Popen([sys.executable, "-m", *map(str, words)], text=True, **options)


def records(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*.done.json")}


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("pick-up-*")}


@pytest.fixture(scope="module")
def meshes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("meshes")
    trimesh.creation.box((0.05, 0.1, 0.05)).export(folder / "=block.obj")
    (folder / "broken.glb").write_bytes(b"glTF\2\0\0\0")
    return folder


@pytest.fixture(scope="module")
def resumed(meshes, tmp_path_factory):
    """Killed after its first clip, and run again."""
    folder = tmp_path_factory.mktemp("clips")
    words = "vhuman", "batch", meshes, "-o", folder, "--workers", 1, *WORDS
    with started(*words, stderr=subprocess.DEVNULL) as first:
        until(lambda: records(folder), 240)
        family = [psutil.Process(first.pid), *psutil.Process(first.pid).children(recursive=True)]
        listening = {link.laddr.ip for p in family for link in p.net_connections() if link.status == "LISTEN"}
        first.kill()
    before = records(folder)
    assert not psutil.wait_procs(family[1:], 20)[1] or all(p.status() == "zombie" for p in family[1:] if p.is_running())
    second = started(*words, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    return folder, before, listening, *second.communicate(), second.returncode


def test_it_goes_on_after_a_kill_and_does_nothing_twice(resumed):
    folder, before, listening, out, errors, code = resumed
    assert 1 <= len(before) < len(records(folder)) == 3 and before.items() <= records(folder).items()
    assert f"{len(before)} were done before" in out and "Traceback" not in errors
    assert (code, listening) == (1, {"127.0.0.1"})


def test_the_manifest_has_every_clip_and_the_bad_asset(resumed):
    with (resumed[0] / "manifest.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [(row["object"], row["status"]) for row in rows] == [("'=block", "succeeded")] * 3 + [
        ("broken", "error")
    ] * 3
    assert "broken.glb" in rows[3]["reason"] and float(rows[0]["quality"]) > 0 and rows[0]["hand"] == "RightHand"
    assert read_asset(resumed[0] / rows[0]["file"]).key_times(0)[-1] == pytest.approx(float(rows[0]["duration"]), 1e-3)
    frames, other = (np.load(resumed[0] / row["file"].replace(".glb", ".npz")) for row in rows[:2])
    wrist = frames["positions"][-1, list(frames["joints"]).index("r_wrist")]
    assert np.linalg.norm(wrist - frames["object"][-1, :3, 3]) < 0.18
    assert not frames["touching"][0].any() and frames["touching"][-1].any()
    assert not np.allclose(frames["object"][0], other["object"][0])


def test_a_cluster_that_loses_a_worker_gives_the_same_files(resumed, meshes, tmp_path):
    (away := tmp_path / "away").mkdir()
    shutil.copytree(meshes, tmp_path / "mine")
    quiet = {"cwd": away, "stderr": subprocess.DEVNULL}
    local = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard", "--scheduler-file", "at.json"
    with ExitStack() as stack:

        def daemon(*words):
            stack.enter_context(process := started(*words, *local, **quiet))
            stack.callback(process.kill)
            return process

        daemon("distributed.cli.dask_scheduler", "--port", 0)
        (away / "doom.py").write_text(FIRST_TO_BAKE_DIES)
        each = "--nthreads", 1, "--no-nanny", "--preload", "doom.py"
        workers = [daemon("distributed.cli.dask_worker", *each) for _ in range(2)]
        until(lambda: (away / "at.json").is_file() and (away / "at.json").read_text().endswith("}"), 60)
        address = json.loads((away / "at.json").read_text())["address"]
        words = "mine", "-o", "out", "--scheduler", address, "--manifest", "out/all.parquet", *WORDS
        client = stack.enter_context(started("vhuman", "batch", *words, cwd=tmp_path, stderr=subprocess.PIPE))
        stack.callback(client.kill)
        assert "Traceback" not in client.communicate(timeout=240)[1]
        assert sorted(worker.poll() is None for worker in workers) == [False, True]
    assert contents(tmp_path / "out") == contents(resumed[0])
    assert pq.read_table(tmp_path / "out/all.parquet")["status"].to_pylist() == ["succeeded"] * 3 + ["error"] * 3


def test_a_job_needs_none_of_the_files_that_it_was_packed_from(tmp_path):
    shutil.copytree(REPOSITORY / "objects", folder := tmp_path / "mine" / "objects")
    (plan := folder.parent / "raise.xml").write_text('<plan><call plan="inner.xml"/><Lift height="0.2"/></plan>')
    plan.with_name("inner.xml").write_text('<plan><call plan="grasp-object"/></plan>')
    thing, (plans, takes) = parcels.of_object(folder / "mug.xml"), parcels.of_plan(Value("plan", str(plan), ""), [])
    shutil.rmtree(folder.parent)
    job = Job(str(plan), frozenset(takes), 0, Settings((".bvh",), False, 30, "y", 1, None, None, ()))
    outcome = work(job, None, thing, plans, parcels.of_grasps([]))
    assert outcome.row["status"] == "succeeded" and outcome.files[".bvh"].startswith(b"HIERARCHY")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--plan", "pickup!"], "Did you mean 'pick-up'"),
        (["--param", "hnad=left"], "Did you mean 'hand'"),
        (["--format", "blend"], "unknown output format"),
        (["--manifest", "all.xls"], ".csv or .parquet"),
    ],
)
def test_what_is_wrong_for_every_clip_is_refused_at_once(command, meshes, tmp_path, words, cause):
    result = command("batch", meshes, "-o", tmp_path / "out", *words)
    assert result.code == 2 and cause in result.err and not (tmp_path / "out").exists()
