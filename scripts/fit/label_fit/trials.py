"""Feature tables, and the wrong labels that are known in them or planted."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from label_fit.detector import Integers

TEXT_COLUMNS = ("id", "label", "truth", "artist", "split")
FLIPPED_SHARE = 0.05
SIMILAR_SHARE = 0.1
BATCH_SHARE = 0.04
BATCH_SIZES = range(5, 17)


@dataclass
class Trial:
    features: NDArray[np.float32]
    labels: Integers
    truth: Integers
    groups: Integers | None

    @property
    def wrong(self) -> NDArray[np.bool_]:
        return np.not_equal(self.labels, self.truth)


def read_table(path: Path) -> Trial:
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    features = np.array([[v for k, v in row.items() if k not in TEXT_COLUMNS] for row in rows], np.float32)
    both = [[row["label"] for row in rows], [row.get("truth", row["label"]) for row in rows]]
    numbers = {name: k for k, name in enumerate(dict.fromkeys(sorted(both[0]) + sorted(both[1])))}
    labels, truth = np.array([[numbers[name] for name in names] for names in both])
    artists = [row.get("artist") or f"#{i}" for i, row in enumerate(rows)]
    groups = np.unique(artists, return_inverse=True)[1] if "artist" in rows[0] else None
    return Trial(features, labels, truth, groups)


def flipped(table: Trial, random: np.random.Generator) -> Integers:
    labels, count = table.labels.copy(), table.labels.max() + 1
    for label in range(count):
        members = np.flatnonzero(table.labels == label)
        some = random.choice(members, max(1, round(FLIPPED_SHARE * len(members))), replace=False)
        labels[some] = (label + random.integers(1, count, len(some))) % count
    return labels


def similar(table: Trial, random: np.random.Generator) -> Integers:
    """Items picked at random go to the label whose centre is nearest to that of their own."""
    points = table.features / (table.features.std(axis=0) + 1e-30)
    centres = np.array([points[table.labels == k].mean(axis=0) for k in range(table.labels.max() + 1)])
    nearest = np.linalg.norm(centres[:, None] - centres, axis=2).argsort(axis=1)[:, 1]
    return np.where(random.random(len(points)) < SIMILAR_SHARE, nearest[table.labels], table.labels)


def batched(table: Trial, groups: Integers, random: np.random.Generator) -> Integers:
    labels, count = table.labels.copy(), table.labels.max() + 1
    batches = groups * count + table.labels
    for batch in random.permutation(np.unique(batches)):
        members = batches == batch
        if members.sum() in BATCH_SIZES and np.mean(labels != table.labels) < BATCH_SHARE:
            labels[members] = (batch + random.integers(1, count)) % count
    return labels


def trials_of(table: Trial, rounds: int, seed: int) -> Iterator[tuple[str, list[Trial]]]:
    """The table as it is. If few of its labels are known to be wrong, also with errors planted."""
    yield "real" if table.wrong.any() else "untouched", [table]
    if table.wrong.mean() > SIMILAR_SHARE:
        return
    random, plain = np.random.default_rng(seed), replace(table, truth=table.labels)
    yield "flipped", [replace(plain, labels=flipped(table, random)) for _ in range(rounds)]
    yield "similar", [replace(plain, labels=similar(table, random)) for _ in range(rounds)]
    if table.groups is not None:
        named = [replace(plain, labels=batched(table, table.groups, random)) for _ in range(rounds)]
        yield "batch-named", named
        yield "batch", [replace(trial, groups=None) for trial in named]
