"""Fit the shipped letter recogniser to the DigiLeTs writers: python tools/fit_letters.py FOLDER

The folder has one gzipped file of JSON lines for each writer. Only weights and mean shapes are kept.
"""

import gzip
import json
import sys
import warnings
from dataclasses import asdict
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.neural_network import MLPClassifier

from vhuman.performing.pen.ink import Ink, ink_of
from vhuman.performing.pen.recogniser import FILE, LETTERS, Letters
from vhuman.performing.pen.shapes import lean_of, shape_of
from vhuman.support.errors import InputError

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from scribbles import scribble

COPIES, SCRIBBLES, GAIN = 10, 5000, 6.0


def writers_in(folder: Path) -> list[list[tuple[str, Ink | None]]]:
    """With None for what is too little ink to read."""

    def ink(strokes):
        try:
            return ink_of(strokes)
        except InputError:
            return None

    files = sorted(folder.glob("*.jsonl.gz"))
    rows = ([json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()] for file in files)
    return [[(row["letter"], ink(row["strokes"])) for row in own] for own in rows]


def varied(ink: Ink, rng) -> Ink:
    """Slanted, stretched, turned and bent; sometimes with its strokes in another order, or one of them backwards."""
    linear = np.diag(np.exp(rng.normal(0, 0.15, 2))) + rng.normal(0, [[0, 0.08], [0.28, 0]])
    waves, phases, size = rng.normal(0, 3, (2, 2)), rng.uniform(0, 6.3, 2), ink.sides.max()
    strokes = [stroke[:, :2] / size for stroke in ink.strokes]
    strokes = [(own + 0.05 * np.sin(own @ waves + phases)) @ linear for own in strokes]
    if len(strokes) > 1 and rng.random() < 0.2:
        strokes = [strokes[k][:: rng.choice([1, 1, -1])] for k in rng.permutation(len(strokes))]
    return Ink(tuple(strokes))


def examples(writer, rng) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Shapes (samples, COPIES, features), of which the first is as written; their letters; and their leans."""
    inks = [(LETTERS.index(letter), ink) for letter, ink in writer if ink]
    shapes = [[shape_of(ink), *(shape_of(varied(ink, rng)) for _ in range(COPIES - 1))] for _, ink in inks]
    return np.array(shapes, np.float32), np.array([k for k, _ in inks]), np.array([lean_of(ink) for _, ink in inks])


def scribbled(rng) -> np.ndarray:
    return np.array([shape_of(scribble(rng)) for _ in range(SCRIBBLES)], np.float32)


def fit(writers, scribbles: np.ndarray) -> Letters:
    shapes, letters, leans = map(np.concatenate, zip(*writers, strict=True))
    rows = np.vstack([shapes.reshape(-1, shapes.shape[2]), scribbles])
    labels, mean = np.r_[letters.repeat(COPIES), np.full(len(scribbles), len(LETTERS))], rows.mean(0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it is meant to stop early
        network = MLPClassifier((256,), alpha=0.02, batch_size=256, max_iter=8, random_state=0)
        network.fit(GAIN * (rows - mean), labels)
    (first, second), (bias, last) = network.coefs_, network.intercepts_
    each = [letters == k for k in range(len(LETTERS))]
    centres = [KMeans(6, n_init=1, random_state=0).fit(shapes[own, 0]).cluster_centers_ for own in each]
    hidden, usual = np.vstack([GAIN * first, bias - GAIN * mean @ first]), [np.median(leans[own]) for own in each]
    return Letters(hidden, np.vstack([second, last]), np.array(centres), np.array(usual))


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    fitted = fit([examples(writer, rng) for writer in writers_in(Path(sys.argv[1]))], scribbled(rng))
    np.savez_compressed(FILE, **{name: array.astype(np.float16) for name, array in asdict(fitted).items()})
