#!/usr/bin/env python3
"""Shows which groups of the features of src/audio/rich pay for themselves.

    oddnote features CLIPS > a.csv
    scripts/fit/ablate_features.py a.csv [b.csv ...] [--without 'bass_.*' ...]

The loss of a table is how often, under leave-one-out kernel ridge regression, a wrong label of one clip
scores above the right label of another: one less the AUC for flipped labels. Each line gives the loss
without some groups, in per cent above the loss with all: for each table, then their geometric mean.
"""

import argparse
import csv
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RIDGE = 0.1
LEAST_LOSS = 0.002  # added to each loss, so that a table with almost none does not decide the mean


class Table:
    def __init__(self, path: Path) -> None:
        with path.open(newline="", encoding="utf-8") as file:
            header, *rows = csv.reader(file)
        columns = [k for k, name in enumerate(header) if name not in ("id", "label", "artist", "split")]
        self.groups = [re.sub(r"_\d+$", "", header[k]) for k in columns]
        labels = np.unique([row[header.index("label")] for row in rows], return_inverse=True)[1]
        self.right = np.eye(labels.max() + 1, dtype=bool)[labels]
        values = np.array([[row[k] for k in columns] for row in rows], float)
        self.values = np.clip((values - values.mean(axis=0)) / (values.std(axis=0) + 1e-12), -4, 4)

    def left_out_scores(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        squares = (values**2).sum(axis=1)
        distances = squares[:, None] + squares - 2 * values @ values.T
        inverse = np.linalg.inv(np.exp(-distances / distances.mean()) + RIDGE * np.eye(len(values)))
        targets = self.right - self.right.mean(axis=0)
        return np.asarray(self.right - inverse @ targets / np.diag(inverse)[:, None])

    def loss(self, without: str = "") -> float:
        scores = self.left_out_scores(self.values[:, [not re.fullmatch(without, g) for g in self.groups]])
        wrong = np.sort(scores[~self.right])
        return LEAST_LOSS + float(1 - np.searchsorted(wrong, scores[self.right]).mean() / len(wrong))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--without", nargs="*", help="patterns of groups (default: each group in turn)")
    args = parser.parse_args()

    tables = [Table(path) for path in args.tables]
    whole = np.array([table.loss() for table in tables])
    print("loss:", *(f"{path.stem} {loss:.4f}" for path, loss in zip(args.tables, whole, strict=True)))
    for pattern in dict.fromkeys(tables[0].groups) if args.without is None else args.without:
        ratios = np.array([table.loss(pattern) for table in tables]) / whole
        print(*(f"{100 * (ratio - 1):+6.1f}" for ratio in (*ratios, np.exp(np.log(ratios).mean()))), pattern)


if __name__ == "__main__":
    main()
