"""Fits the weights by which two scores, melodies or chord sheets are taken for one piece.

    cmake --build --preset release --target pair_evidence
    python scripts/fit/versions.py build/release/scripts/fit/pair_evidence TABLE...

Each table has the columns `label`, which names the piece, and `path` or `sequence`. If it has a column
`title`, items of one title are one piece as well. Prints the constants of score_comparer.cpp and
sequence_evidence.cpp.
"""

import argparse
import csv
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

# Labels from file names and titles part some copies and join some strangers. Without these allowances, the
# weights would bend to explain them.
PARTED = 0.07
JOINED = 0.001
RIDGE = 1e-5


@dataclass
class Pairs:
    """The candidate pairs of one kind in one table."""

    offsets: NDArray[np.float64]
    terms: NDArray[np.float64]
    same: NDArray[np.bool_]


def read_pairs(tool: Path, table: Path) -> dict[str, Pairs]:
    csv.field_size_limit(1 << 30)
    with open(table, newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file, delimiter="\t" if table.suffix == ".tsv" else ","))
    files = "path" in rows[0]
    lines = [str(table.parent / row["path"]) if files else row["sequence"] for row in rows]
    command = [str(tool.resolve()), "files" if files else "cells"]
    output = subprocess.run(
        command, input="\n".join(lines), stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    pieces = np.array([row.get("title", row["label"]) for row in rows])
    by_kind = defaultdict(list)
    for line in output.splitlines():
        kind, *numbers = line.split()
        by_kind[kind].append([float(number) for number in numbers])
    found = {}
    for kind, listed in by_kind.items():
        values = np.array(listed)
        first, second = values[:, :2].astype(int).T
        found[kind] = Pairs(values[:, 2], values[:, 3:], pieces[first] == pieces[second])
    return found


def fit(tables: list[Pairs]) -> NDArray[np.float64]:
    """Logistic regression with noisy labels. A table counts by the root of its number of true pairs."""
    terms = np.vstack([pairs.terms for pairs in tables])
    offsets = np.concatenate([pairs.offsets for pairs in tables])
    same = np.concatenate([pairs.same for pairs in tables])
    shares = np.concatenate([np.full(len(pairs.same), (1 + pairs.same.sum()) ** -0.5) for pairs in tables])
    shares /= shares[same].sum()

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        true = expit(terms @ weights + offsets)
        said = JOINED + (1 - PARTED - JOINED) * true
        likelihood = np.where(same, said, 1 - said)
        slope = np.where(same, -shares, shares) / likelihood * (1 - PARTED - JOINED) * true * (1 - true)
        return -shares @ np.log(likelihood) + RIDGE * weights @ weights, slope @ terms + 2 * RIDGE * weights

    weights: NDArray[np.float64] = minimize(loss, np.zeros(terms.shape[1]), jac=True).x
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tool", type=Path)
    parser.add_argument("tables", type=Path, nargs="+")
    args = parser.parse_args()
    by_kind = defaultdict(list)
    for table in args.tables:
        for kind, pairs in read_pairs(args.tool, table).items():
            by_kind[kind].append(pairs)
    for kind, name in (
        ("scores", "kScoreWeights"),
        ("melody", "kMelodyWeights"),
        ("chords", "kChordWeights"),
    ):
        if kind not in by_kind:
            continue
        weights = fit(by_kind[kind])
        print(name, "= {" + ", ".join(f"{weight:.2f}" for weight in weights) + "}")
        if kind == "scores":
            strangers = np.concatenate([pairs.terms[~pairs.same] @ weights for pairs in by_kind["random"]])
            middle, rare = np.quantile(strangers, [0.5, 0.99])  # the upper tail is what matters
            print(f"kStrangerLogOdds = {middle:.1f}\nkStrangerDeviation = {(rare - middle) / 2.33:.2f}")


if __name__ == "__main__":
    main()
