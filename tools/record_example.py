"""Write the synthetic recording that examples/show_it_once.py analyses: python tools/record_example.py"""

import gzip
import sys
import tempfile
from pathlib import Path

import numpy as np

REPOSITORY = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(REPOSITORY / "tests"))

from demonstrations import Script, performance  # noqa: E402

from vhuman.imitation.recording.storage import DemonstrationWriter  # noqa: E402

if __name__ == "__main__":
    script = Script.among(["Can", "Block"], "rr", seed=1)
    script.brush("Can")
    apart = script.places["Block"][:3, 3] - script.places["Can"][:3, 3]
    script.move("Can", np.array([apart[0] - 0.13, 0, apart[2]]), turn=0.3)
    demonstration = performance(script, "cyberglove")
    with tempfile.TemporaryDirectory() as folder:
        with DemonstrationWriter(Path(folder) / "plain.jsonl", demonstration.setting) as writer:
            for moment in demonstration:
                writer.write(moment)
        target = REPOSITORY / "examples/recordings/can.jsonl.gz"
        target.parent.mkdir(exist_ok=True)
        target.write_bytes(gzip.compress(writer.path.read_bytes(), mtime=0))
