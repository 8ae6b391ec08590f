#!/usr/bin/env python3
"""Measures the label detector on feature tables, and fits any fractional constant of src/detect/labels again.

A table is what `oddnote features` prints: `label`, numbers, and perhaps `artist`. Add a column `truth` where
real errors are known. Each table is judged as it is, and with errors planted at random, between similar
labels and by artist. Needs NumPy and a finished release build.

    scripts/fit/labels.py a.csv b.csv                              the figures, and the scores' reliability
    scripts/fit/labels.py a.csv b.csv --fit kEarShift kEarPower    a coordinate search from today's values
    scripts/fit/labels.py a.csv --review 40                        simulated reviews of the real errors
"""

import argparse
import itertools
import re
from pathlib import Path

import numpy as np
from label_fit.detector import ROOT, Detector, Result, build
from label_fit.trials import Trial, read_table, trials_of

Runs = dict[str, list[tuple[Trial, Result]]]
Suite = dict[str, list[Trial]]

CUT = 0.4
ALARM_COST = 2.0  # of the share of an untouched table that reaches the cut, against F1
BRIER_COST = 1.0
STEPS = (0.3, 0.12)  # shares of a constant's size
BANDS = (0, 0.01, 0.1, CUT, 0.7, 0.9, 1.01)
SITTINGS = 3


def run(detector: Detector, suite: Suite) -> Runs:
    return {
        name: [(t, detector.judge(t.features, t.labels, t.groups)) for t in trials]
        for name, trials in suite.items()
    }


def figures(runs: list[tuple[Trial, Result]]) -> dict[str, float]:
    wrong = np.concatenate([trial.wrong for trial, _ in runs])
    scores = np.concatenate([result.scores for _, result in runs])
    flagged = np.concatenate([result.flagged for _, result in runs])
    caught = (wrong & flagged).sum()
    share, low, high = np.mean([result.rate for _, result in runs], axis=0)
    return {
        "f1": 2 * caught / max(1, wrong.sum() + flagged.sum()),
        "precision": caught / max(1, flagged.sum()),
        "flagged": flagged.mean(),
        "firm": np.mean(scores >= CUT),
        "brier": np.mean((scores - wrong) ** 2),
        "wrong": wrong.mean(),
        "estimate": share,
        "low": low,
        "high": high,
    }


def merit(runs: Runs) -> float:
    rows = [figures(some) for some in runs.values()]
    return float(
        np.mean([r["f1"] - BRIER_COST * r["brier"] if r["wrong"] else -ALARM_COST * r["firm"] for r in rows])
    )


def fit(detector: Detector, suite: Suite, names: list[str]) -> None:
    best = merit(run(detector, suite))
    for step, name in itertools.product(STEPS, names):
        constant = detector.constant(name)
        start = kept = constant.value
        for change in (step * (abs(start) or 1), -step * (abs(start) or 1)):
            while kept == start or (kept - start) * change > 0:
                constant.value = kept + change
                if (reached := merit(run(detector, suite))) <= best:
                    break
                best, kept = reached, constant.value
        constant.value = kept
        print(f"{name} = {kept:.3g}  merit {best:.4f}", flush=True)


def report(runs: Runs) -> None:
    for name, some in runs.items():
        print(f"{name:32}", *(f"{key}={value:.3f}" for key, value in figures(some).items()))
    for kind in ("flipped", "real"):
        pooled = [pair for name, some in runs.items() if name.startswith(kind) for pair in some]
        if not pooled:
            continue
        wrong = np.concatenate([trial.wrong for trial, _ in pooled])
        scores = np.concatenate([result.scores for _, result in pooled])
        for low, high in itertools.pairwise(BANDS):
            if (band := (scores >= low) & (scores < high)).any():
                shares = f"mean {scores[band].mean():.3f}, wrong {wrong[band].mean():.3f}"
                print(f"{kind}, scores from {low}: {band.sum()} items, {shares}")


def review(detector: Detector, name: str, table: Trial, count: int) -> None:
    """A reviewer who knows the truth judges the top of the list, and the table is scanned again."""
    verdicts = np.full(len(table.labels), -1)
    for sitting in range(SITTINGS + 1):
        result = detector.judge(table.features, table.labels, table.groups, verdicts)
        done = verdicts >= 0
        left = table.wrong & ~done
        print(
            f"{name}, after {sitting}: {(table.wrong & done).sum()} of {done.sum()} upheld;",
            f"{result.flagged.sum()} listed, {(result.flagged & left).sum()} of them wrong;",
            "estimate {:.3f} ({:.3f} to {:.3f}),".format(*result.rate),
            f"truly {left.mean():.3f}",
        )
        top = [i for i in np.argsort(-result.scores, kind="stable") if result.flagged[i]][:count]
        if not top:
            return
        for i in top:  # an item that belongs under no label gets one of its own, which is never judged
            verdicts[i] = table.truth[i] if table.truth[i] in table.labels else len(verdicts) + i


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--fit", nargs="+", default=[], metavar="CONSTANT")
    parser.add_argument("--set", nargs="+", default=[], metavar="CONSTANT=VALUE")
    parser.add_argument("--only", default="", help="a regular expression on 'trial table'")
    parser.add_argument("--review", type=int, metavar="ITEMS", help="verdicts in each sitting")
    parser.add_argument("--rounds", type=int, default=4)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--build", type=Path, default=ROOT / "build/release")
    args = parser.parse_args()

    detector = Detector(build(args.build.resolve()))
    for name, value in (setting.split("=") for setting in args.set):
        detector.constant(name).value = float(value)
    tables = {path.stem: read_table(path) for path in args.tables}
    if args.review:
        for name, table in tables.items():
            review(detector, name, table, args.review)
        return
    suite = {
        f"{kind} {name}": trials
        for name, table in tables.items()
        for kind, trials in trials_of(table, args.rounds, args.seed)
        if re.search(args.only, f"{kind} {name}")
    }
    if args.fit:
        fit(detector, suite, args.fit)
    report(run(detector, suite))


if __name__ == "__main__":
    main()
