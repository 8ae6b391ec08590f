"""Fits the constants of src/detect/covers that describe strangers and covers, from all pairs of a collection.

    cmake --build --preset release --target cover_pairs
    python scripts/fit/covers.py MANIFEST

The manifest has the columns `path`, of a recording or a `.npy` chroma table, and `label`, its song.
Needs NumPy and SciPy.
"""

import argparse
import csv
import subprocess
from pathlib import Path

import numpy as np
from scipy import stats

# As in background.cpp.
USUAL_FRAMES, SCORE_OFFSET, STRANGER_FREEDOM, STOCK_TAIL_START = 480, 5, 30, 4.8


def fit_background(strangers: np.ndarray, count: int) -> None:
    design = np.zeros((len(strangers), count))
    frames = np.full(count, np.nan)
    for end in "ab":
        design[np.arange(len(strangers)), strangers[end]] = 1
        frames[strangers[end]] = strangers[f"frames_{end}"]
    logs = np.log(strangers["score"] + SCORE_OFFSET)
    terms = np.linalg.lstsq(design, logs, rcond=None)[0]
    deviation = np.std(logs - design @ terms)
    met = np.isfinite(frames)
    lengths = np.log(frames[met] / USUAL_FRAMES)
    slope, half_level = np.polyfit(lengths, terms[met], 1)
    print(f"kUsualLevel = {2 * half_level:.2f}")
    print(f"kLengthSlope = {slope:.2f}")
    print(f"kUsualDeviation = {deviation:.3f}")
    print(f"kTermPriorPairs = {deviation**2 / np.var(terms[met] - slope * lengths):.1f}")
    # The upper tail is all that matters, so the scale is read from there.
    tail = 1 - 10 / len(strangers)
    scale = np.quantile(strangers["closeness"], tail) / stats.t.ppf(tail, STRANGER_FREEDOM)
    print(f"kStrangerScale = {scale:.2f}")
    beyond = strangers["closeness"][strangers["closeness"] > STOCK_TAIL_START] - STOCK_TAIL_START
    if len(beyond):
        print(f"kStockTailShare = {len(beyond) / len(strangers):.2g}")
        print(
            f"kStockTailRate = {1 / beyond.mean():.1f}, from {len(beyond)} pairs: it takes a thousand songs"
        )


def fit_covers(covers: np.ndarray) -> None:
    lower, median = np.quantile(covers["closeness"], [0.25, 0.5])
    print(f"kUsualAffinity = {median:.1f}")
    print(f"kUsualSpread = {(lower - median) / stats.norm.ppf(0.25):.1f}")


def show_trades(pairs: np.ndarray, same: np.ndarray) -> None:
    for cut in np.arange(3.5, 6.1, 0.5):
        tied = pairs["closeness"] >= cut
        print(f"a cut at {cut}: precision {same[tied].mean():.3f}, recall {tied[same].mean():.3f}")
    plain = pairs["rank"][same & (pairs["closeness"] >= 5)]
    for count in (4, 8, 16, 32, 64):
        print(f"{count} candidates hold {np.mean(plain < count):.1%} of the covers with a closeness of 5")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("manifest", type=Path)
    parser.add_argument("--program", type=Path, default=Path("build/release/scripts/fit/cover_pairs"))
    arguments = parser.parse_args()
    with open(arguments.manifest, newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    files = [arguments.manifest.parent / row["path"] for row in rows]
    table = subprocess.run([arguments.program, *files], check=True, stdout=subprocess.PIPE, text=True).stdout
    pairs = np.genfromtxt(table.splitlines(), names=True, dtype=None)
    labels = np.array([row["label"] for row in rows])
    same = labels[pairs["a"]] == labels[pairs["b"]]
    fit_background(pairs[~same], len(rows))
    fit_covers(pairs[same])
    show_trades(pairs, same)


if __name__ == "__main__":
    main()
