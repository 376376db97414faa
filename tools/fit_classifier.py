"""Fit the shipped posture model to the HUST recordings: python tools/fit_classifier.py GLOVES"""

import argparse
from pathlib import Path

from glove_trials import population_of, read_subjects

from vhuman.imitation.analysis.population import SHIPPED
from vhuman.support.files import replacing

CREDIT = (
    "Means and covariances of the HUST data set, recorded and labelled by Liu, Xiong, Xiong and Huang, 2016 "
    "(doi 10.1371/journal.pone.0146193)."
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gloves", type=Path, help="the folder with subject-01.csv.gz and the rest")
    subjects = read_subjects(parser.parse_args().gloves)
    if not subjects:
        parser.error("that folder has no subject-*.csv.gz")
    with replacing(SHIPPED) as file:
        population_of(subjects).save(file, CREDIT)
    print(f"Wrote {SHIPPED.name}, from {sum(map(len, subjects))} trials of {len(subjects)} people.")
