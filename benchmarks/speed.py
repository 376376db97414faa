"""Every comparison of speed and memory, in one run: python benchmarks/speed.py, or make benchmark."""

import subprocess
import sys
from pathlib import Path

SCRIPTS = ("town", "ik", "crowds", "paths", "grasping", "landmarks", "processes", "analysing", "serving")

if __name__ == "__main__":
    sys.exit(
        max([subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")]).returncode for name in SCRIPTS])
    )
