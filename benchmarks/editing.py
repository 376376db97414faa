"""How exact motion edits are, measured on the written files; how well mimed ratios are recovered; and the time taken.

Run: python benchmarks/editing.py [FOLDER], where the folder has CMU's 02_04, 16_01, 07_01 and 35_01 as BVH files.
It exits 1 if a factor is 2% off, a plant slides 1 cm more, a ratio from a log with orientation is 5% off,
or an edit takes over a fiftieth of its clip's length. Times are the processor's.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from vhuman.body.human import build_human
from vhuman.formats.writers.bvh import write_bvh
from vhuman.motion.anatomy import Anatomy
from vhuman.performing.editing.browser import browser_samples
from vhuman.performing.editing.clip_file import read_clip_file
from vhuman.performing.editing.editor import edit_motion
from vhuman.performing.editing.features import infer, ratio
from vhuman.performing.editing.footage import Footage, recording_of
from vhuman.performing.editing.inertial_velocity import Velocity, velocity_of
from vhuman.performing.editing.logs import read_log

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
import phones
from measuring import CMU_UNIT, Measured, added_slide

FACTORS = {"jump-height": 2.98, "jump-distance": 1.77, "stride": 1.75}
CAPTURES = {"02_04": "jump-height", "16_01": "jump-height", "07_01": "stride", "35_01": "stride"}
TRIALS = 40


def rewrite(source: Path, edit: str, factor: float, target: Path) -> None:
    clip = read_clip_file(source)
    with target.open("wb") as file:
        clip.write(edit_motion(clip.motion, edit, factor), file)


def exactness(source: Path, metres: float, edit: str, folder: Path) -> bool:
    rewrite(source, edit, FACTORS[edit], folder / "edited.bvh")
    old, new = Measured(source, metres), Measured(folder / "edited.bvh", metres)
    factor, slide = new.extent(edit) / old.extent(edit), added_slide(old, new)
    gravity = "" if edit == "stride" else f", gravity {old.gravity():.2f} to {new.gravity():.2f} m/s²"
    print(
        f"{source.stem}, {edit} ×{FACTORS[edit]}: {old.extent(edit):.3f} to {new.extent(edit):.3f} m, "
        f"{factor / FACTORS[edit] - 1:+.1%}; plants slide {100 * slide:+.2f} cm{gravity}"
    )
    return abs(factor / FACTORS[edit] - 1) <= 0.02 and slide <= 0.01


def sensed(kind: str, motion: phones.Mime, folder: Path) -> Velocity:
    app, _, platform = kind.rpartition("-")
    if app == "browser":
        sent = {name: np.array(values) for name, values in phones.browser(motion, platform).items()}
        return velocity_of(browser_samples(**sent, source=kind))
    log = phones.sensor_logger(folder / "log", motion, platform) if app else phones.phyphox(folder / "a.csv", motion)
    return velocity_of(read_log(log))


def recovery(kind: str, folder: Path) -> bool:
    """Each gesture has a grip, a bias and a duration of its own."""
    rng, errors, inferred = np.random.default_rng(1), [], 0
    for edit, factor in FACTORS.items():
        for _ in range(TRIALS):
            height, length, gestures = rng.uniform(0.08, 0.15), rng.uniform(0.2, 0.3) * (edit != "jump-height"), []
            for times in (1, factor):
                sizes = (times * height, 0) if edit == "jump-height" else (height, times * length)
                hops, rate = rng.integers(3, 6) if edit == "stride" else 1, 60 if "browser" in kind else 100
                grip = Rotation.random(random_state=rng)
                gestures.append(sensed(kind, phones.mime(rng, *sizes, hops, rng.uniform(0.55, 1), grip, rate), folder))
            errors.append(abs(ratio(*gestures, edit) / factor - 1))
            inferred += infer(*gestures) == edit
    print(
        f"{kind}: the ratio is off by {np.median(errors):.1%} in the median and {max(errors):.1%} at worst, "
        f"within 5% in {np.sum(np.array(errors) <= 0.05)} of {len(errors)}; the edit is inferred in {inferred}"
    )
    return max(errors) <= 0.05 or kind == "phyphox"


def least(work: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def speed(source: Path, edit: str, folder: Path) -> bool:
    """The clip is played forward and backward until it lasts ten seconds. Its contacts are found anew each time."""
    head, _, rest = source.read_text().partition("Frames:")
    _, step, _, *rows = rest.strip().splitlines()
    count = round(10 / float(step.split(":")[1])) + 1
    long = folder / "long.bvh"
    long.write_text("\n".join([f"{head}Frames: {count}", step, *((rows + rows[-2:0:-1]) * count)[:count], ""]))
    motion = read_clip_file(long).motion
    alone = least(lambda: edit_motion(motion.with_local(motion.local), edit, 1.3))
    whole = least(lambda: rewrite(long, edit, 1.3, folder / "edited.bvh"))
    print(
        f"{source.stem} for 10 s at {motion.fps:.0f} Hz, {edit}: {1000 * alone:.0f} ms, 1/{10 / alone:.0f} of its "
        f"length; from file to file {1000 * whole:.0f} ms, 1/{10 / whole:.0f}"
    )
    return alone <= 10 / 50


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder, anatomy, clips = Path(name), Anatomy(build_human()), []
        for sample, edit in (("jump", "jump-height"), ("forward-jump", "jump-distance"), ("walk", "stride")):
            with (path := folder / f"{sample}.bvh").open("wb") as file:
                write_bvh(recording_of(Footage(Path(sample)).on(anatomy), anatomy, 60), file)
            clips.append((path, 1.0, edit))
        for captures in sys.argv[1:2]:
            clips += [(Path(captures) / f"{capture}.bvh", CMU_UNIT, edit) for capture, edit in CAPTURES.items()]
        passed = [exactness(*clip, folder) for clip in clips]
        passed += [recovery(kind, folder) for kind in phones.KINDS]
        passed += [speed(path, edit, folder) for path, _, edit in (clips[-3], clips[-1])]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
