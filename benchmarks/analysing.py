"""How fast `vhuman analyze` goes through a long recording, and in how much memory. It exits 1 if it misses a target.

A synthetic two-handed demonstration at 60 Hz is repeated to each length. The whole command is timed, with its start,
the events and the plot. Its speed is by processor time, which other load on the machine changes least.
Run: python benchmarks/analysing.py
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from demonstrations import RATE, Script, recorded

from vhuman.imitation.recording.demonstration import Demonstration
from vhuman.imitation.recording.storage import DemonstrationWriter

MINUTES = (2.5, 10)  # from 2.5 up the plot has its full width, and so takes the same memory
SPEED, GROWTH = 20, 1.05

# A child's peak memory starts from its parent's size, so a small process starts the command and reports on it.
_MEASURING = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.PIPE, text=True)
summary = [line for line in child.stdout if " grasps in " in line]
_, status, usage = os.wait4(child.pid, 0)
megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
print(summary[0].split()[0], usage.ru_utime + usage.ru_stime, megabytes)
sys.exit(status > 0)
"""


def write_looped(demonstration: Demonstration, seconds: float, path: Path) -> None:
    moments = list(demonstration)
    moments[0] = replace(moments[0], moved={prop.name: prop.transform for prop in demonstration.setting.objects})
    with DemonstrationWriter(path, demonstration.setting) as writer:
        for frame in range(round(seconds * RATE)):
            writer.write(replace(moments[frame % len(moments)], time=frame / RATE))


def measure(recording: Path, *options: str) -> tuple[int, float, float, float]:
    """The grasps found, the seconds on the clock and of the processor, and the peak megabytes."""
    outputs = ["-o", recording.with_suffix(".xml"), "-o", recording.with_suffix(".png")]
    command = [sys.executable, "-m", "vhuman", "analyze", recording, *outputs, *options]
    start = time.perf_counter()
    grasps, busy, memory = subprocess.check_output([sys.executable, "-c", _MEASURING, *command], text=True).split()
    return int(grasps), time.perf_counter() - start, float(busy), float(memory)


def main() -> None:
    if not hasattr(os, "wait4"):
        print("Peak memory cannot be measured on this system.")
        return
    script = Script.among(["Can", "Ball", "Block"], "rrl")
    for name in script.sides:
        script.brush(name)
        script.move(name)
    demonstration, met = recorded(script), True
    print("going by  minutes  grasps  clock s  processor s  times real time  peak MB")
    with tempfile.TemporaryDirectory() as folder:
        paths = {minutes: Path(folder) / f"{minutes}.jsonl" for minutes in MINUTES}
        for minutes, path in paths.items():
            write_looped(demonstration, 60 * minutes, path)
        measure(paths[MINUTES[0]])  # compiles whatever has to be
        for name, options in {"contacts": (), "posture": ("--by-posture",)}.items():
            peaks = []
            for minutes, path in paths.items():
                grasps, clock, seconds, peak = measure(path, *options)
                peaks.append(peak)
                met &= peak < GROWTH * peaks[0] and (minutes != 10 or 60 * minutes / seconds >= SPEED)
                speed = 60 * minutes / seconds
                print(f"{name:<9}{minutes:8}{grasps:8}{clock:9.1f}{seconds:13.1f}{speed:17.0f}{peak:9.0f}")
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
