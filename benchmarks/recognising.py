"""The pen's recogniser on writers that it was not fitted to: python benchmarks/recognising.py FOLDER

Five times, a fifth of the writers is left out. A writer then teaches two samples of each letter, and is tested
on the other three. A rejected letter counts as wrong. The peer is the plain way: the nearest of 64-point templates over
shears, with one template of each letter from each of the other writers.
"""

import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np

from vhuman.performing.pen.recogniser import LETTERS, Recogniser

sys.path += [str(Path(__file__).parents[1] / name) for name in ("tools", "tests")]
from fit_letters import examples, fit, scribbled, writers_in
from scribbles import scribble

FOLDS = 5


def template(ink, shear: float = 0.0) -> np.ndarray:
    points = ink.points[:, :2] @ [[1, 0], [shear, 1]]
    way = np.r_[0, np.cumsum(np.hypot(*np.diff(points, axis=0).T))]
    path = np.interp(np.linspace(0, way[-1], 64), way, points @ [1, 1j])
    return ((path - path.mean()) / np.ptp(points, axis=0).max()).astype(np.complex64)


def main(folder: Path) -> None:
    rng, writers = np.random.default_rng(0), writers_in(folder)
    shapes, scribbles, counts, times = [examples(writer, rng) for writer in writers], scribbled(rng), Counter(), []
    for fold in range(FOLDS):
        letters = fit([own for k, own in enumerate(shapes) if k % FOLDS != fold], scribbles)
        plain, others = Recogniser(None, letters), [w for k, w in enumerate(writers) if k % FOLDS != fold]
        known = [(letter, template(ink)) for other in others for letter, ink in dict(other).items() if ink]
        templates = np.array([path for _, path in known])
        for writer in writers[fold::FOLDS]:
            inks = {letter: [ink for own, ink in writer if own == letter] for letter in LETTERS}
            personal = Recogniser({letter: [*filter(None, own[:2])] for letter, own in inks.items()}, letters)
            for letter, own in inks.items():
                for k, ink in enumerate(own):
                    said, begun = ink and plain.read(ink).symbol, time.perf_counter()
                    counts.update({"all": 1, "right": said == letter, "rejected": said is None})
                    if k >= 2:
                        counts.update({"later": 1, "taught": bool(ink) and personal.read(ink).symbol == letter})
                        times.append(time.perf_counter() - begun)
                    if k == 2 and ink:
                        begun = time.perf_counter()
                        gaps = [
                            np.abs(templates - template(ink, s)).mean(1)
                            for s in np.tan(np.radians([-30, -15, 0, 15, 30]))
                        ]
                        counts.update({"third": 1, "peer": known[np.min(gaps, 0).argmin()][0] == letter})
                        counts["seconds"] += time.perf_counter() - begun
        counts["scribbles"] += sum(plain.read(scribble(rng)).symbol is None for _ in range(200))
    print(f"new writers: {counts['right'] / counts['all']:.1%} of {counts['all']}, {counts['rejected']} rejected")
    print(f"with two samples of each: {counts['taught'] / counts['later']:.1%} of {counts['later']}")
    print(f"templates: {counts['peer'] / counts['third']:.1%}, {1000 * counts['seconds'] / counts['third']:.1f} ms")
    print(f"scribbles rejected: {counts['scribbles']} of {200 * FOLDS}")
    print(f"a letter takes {1000 * np.mean(times):.2f} ms, 99th percentile {1000 * np.percentile(times, 99):.2f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
