"""Event F1 on synthetic demonstrations, sent through a protocol's bytes and the recorder. See tests/demonstrations.py.

An event is right if its type, hand and object are the script's, and its time is within 100 ms. The segmenter was
developed on seeds from 1000 up. Run: python benchmarks/segmenting.py [--count 200] [--first 0]

In each demonstration, one hand or both move three objects, with two to four near misses: a brush, a hand that begins to
close and withdraws, a flat hand resting, or a fist just above.

Every angle jitters by 1.5° and drifts by up to 3°, and the wrist by 1 mm and 4 mm. About every 5 s nothing arrives for
50 to 300 ms, and 1% of packets are cut short. Half go as WebXR datagrams, and half as CyberGlove records with a VMC
tracker, through the decoders and the recorder. The true times are the script's.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from demonstrations import KINDS, PROTOCOLS, Script, matched, recorded

from vhuman.imitation.analysis import Classifier, analyse


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    options = parser.parse_args()
    classifier, tallies, errors, misplaced = Classifier(), {protocol: Counter() for protocol in PROTOCOLS}, [], []
    for seed in range(options.first, options.first + options.count):
        script, protocol = Script.random(seed), PROTOCOLS[seed % len(PROTOCOLS)]
        events = analyse(recorded(script, protocol), classifier).events
        pairs, loose = matched(events, script.truths), matched(events, script.truths, within=0.5)
        tally = tallies[protocol]
        tally.update(scripts=1, near_misses=script.near_misses, true=len(script.truths), found=len(events))
        tally.update(right=len(pairs), loose=len(loose))
        tally["false"] += sum(event.type == "grasp" for event in events) - sum(e.type == "grasp" for e, _ in loose)
        for event, truth in loose:
            errors.append(abs(event.time - truth.time))
            if event.type == "grasp":
                tally.update(grasps=1, named=int(event.categories[0].category == KINDS[truth.object][1]))
            else:
                tally.update(releases=1, onto=int(event.placement is not None and event.placement.onto == "Table"))
                misplaced.append(np.linalg.norm(event.state.transform[:3, 3] - truth.position))
        if not len(pairs) == len(events) == len(script.truths):
            print(f"seed {seed}: {len(pairs)} right, of {len(events)} found and {len(script.truths)} true", flush=True)
    total = sum(tallies.values(), Counter())
    print("\nSynthetic     scripts  events  near misses  false grasps  precision  recall     F1  F1 within 500 ms")
    for name, t in (*tallies.items(), ("all", total)):
        if t["scripts"]:
            both = t["found"] + t["true"]
            print(
                f"{name:<12}{t['scripts']:9}{t['true']:8}{t['near_misses']:13}{t['false']:14}"
                f"{t['right'] / max(t['found'], 1):11.3f}{t['right'] / t['true']:8.3f}{2 * t['right'] / both:7.3f}"
                f"{2 * t['loose'] / both:18.3f}"
            )
    print("\nTime error: median {:.0f} ms, 95% within {:.0f} ms".format(*np.percentile(errors, [50, 95]) * 1e3))
    print(f"Schlesinger's class is the script's in {total['named']} of {total['grasps']} grasps")
    print(f"{total['onto']} of {total['releases']} releases are onto the table, as scripted")
    print(
        "Error in their place: median {:.0f} mm, 95% within {:.0f} mm".format(*np.percentile(misplaced, [50, 95]) * 1e3)
    )


if __name__ == "__main__":
    main()
