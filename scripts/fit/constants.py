"""Fits any constants of the detectors again, whole numbers too, by a coordinate search.

    python scripts/fit/constants.py --set likelihood TABLE...
    python scripts/fit/constants.py --constant groups/default_method.cpp:kDefaultCut --objective f1 TABLE...

Each table has a column `label`, and `path`, `sequence` or features. The search copies the
sources to --work, and there changes one number at a time, builds the program and scans the tables with
faults planted. So it fits the very code that is shipped, at the price of a build and a scan for each step.
It prints the best values.
"""

import argparse
import csv
import math
import random
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
Row = dict[str, str]
Outcome = list[tuple[bool, float, bool]]  # for each item: whether its label is wrong, its score and its flag

# Each set is an objective, and the constants that were chosen by it.
SETS = {
    "hmm": (
        "auc",
        {
            "groups/emissions.cpp": "kMelodyVariation kChordVariation kBySemitones kBySharedNotes kSameRoot"
            " kSameDirection kSurprisePower kSameContour kContourWidth kSameReturn kSameDuration kSameAccent",
            "groups/pair_hmm.cpp": "kWholeRatio kLengthPseudocount kAsymmetryCost",
            "groups/normaliser.cpp": "kCommonDeviation kLeastDeviation kStyleDeviation",
            "groups/group_fit.cpp": "kLinkDecay kPlainCloseness kUsualWeight",
        },
    ),
    "likelihood": (
        "likelihood",
        {
            "groups/posterior.cpp": "kAmongStrangers kAmongDecoys kHalfTrustMates kRivalPower kRivalOffset"
            " kRivalCeiling kUnseenRivals"
        },
    ),
    "cut": ("f1", {"groups/default_method.cpp": "kDefaultCut"}),
    "scores": (
        "families",
        {
            "groups/scores/chroma_alignment_simd.cpp": "kChanceCosine kWarpCost kEntryCost",
            "groups/scores/shingle_index.cpp": "kHalfWeightScores",
            "versions/versions.cpp": "kScoreCaution",
        },
    ),
    "families": ("families", {"versions/families.cpp": "kJoiningLogOdds kSupportShare"}),
    "covers": (
        "families",
        {
            "../audio/chroma.cpp": "kTreble kBass",
            "covers/features.cpp": "kContextFrames",
            "covers/qmax.hpp": "threshold most_gain most_loss warp_cost",
            "covers/alignment.cpp": "kRegisterWeights kFaintChange",
            "covers/candidates.cpp": "kShingleStep kShingleBass kShingleCentring",
            "covers/background.cpp": "kHubDiscount",
        },
    ),
}
NUMBER = re.compile(r"(?<![\w.])\d+\.?\d*(?:e-?\d+)?(F?)")


def read_table(path: Path) -> list[Row]:
    csv.field_size_limit(1 << 30)
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def read_items(table: Path) -> list[Row]:
    return [
        {"label": row["label"], "path": str((table.parent / row["path"]).resolve())}
        if "path" in row
        else {"label": row["label"], "sequence": row["sequence"]}
        if "sequence" in row
        else {name: cell for name, cell in row.items() if name != "id"}
        for row in read_table(table)
    ]


def planted(items: list[Row], rng: random.Random) -> list[tuple[Row, str]]:
    """Half of the groups get an item of another, which is as often as not left out itself."""
    groups = defaultdict(list)
    for item in items:
        groups[item["label"]].append(item)
    labels = rng.sample(sorted(groups), len(groups))
    hosts, donors = labels[: len(labels) // 2], labels[len(labels) // 2 :]
    strangers = []
    for host, donor in zip(hosts, donors, strict=False):
        strangers.append((groups[donor].pop(rng.randrange(len(groups[donor]))), host))
        if rng.random() < 0.5:
            del groups[donor]
    return strangers + [(item, label) for label, members in groups.items() for item in members]


def trials(items: list[Row], rounds: int, rng: random.Random) -> Iterator[list[tuple[Row, str]]]:
    """The whole collection, and a few of its groups by themselves, where decoys stand in for strangers."""
    labels = sorted({item["label"] for item in items})
    for _ in range(rounds):
        yield planted(items, rng)
        for count in (2, 4, 8):
            few = set(rng.sample(labels, min(count, len(labels))))
            yield planted([item for item in items if item["label"] in few], rng)


def auc(outcome: Outcome) -> float:
    ranked = sorted(outcome, key=lambda each: (each[1], not each[0]))
    right_below = wins = 0
    for wrong, _, _ in ranked:
        wins += right_below * wrong
        right_below += not wrong
    return wins / max(1, right_below * (len(ranked) - right_below))


def likelihood(outcome: Outcome) -> float:
    return sum(math.log(1e-3 + (score if wrong else 1 - score)) for wrong, score, _ in outcome) / len(outcome)


def f1(outcome: Outcome) -> float:
    hits = sum(wrong and flagged for wrong, _, flagged in outcome)
    return 2 * hits / max(1, sum(wrong + flagged for wrong, _, flagged in outcome))


MEASURES: dict[str, Callable[[Outcome], float]] = {"auc": auc, "likelihood": likelihood, "f1": f1}


@dataclass
class Workshop:
    """A copy of the sources, and the tables to try it on."""

    folder: Path
    tables: list[list[Row]]
    objective: str
    rounds: int
    options: list[str]

    def scan(self, rows: list[Row]) -> list[Row]:
        with open(self.folder / "trial.tsv", "w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, ["id", *rows[0]], delimiter="\t")
            writer.writeheader()
            writer.writerows({"id": number, **row} for number, row in enumerate(rows))
        command = ["build/release/oddnote", "scan", "trial.tsv", "--out", "report", *self.options]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        found = {row["id"].split("#")[0]: row for row in read_table(self.folder / "report/items.csv")}
        return [found[str(number)] for number in range(len(rows))]

    def judge_labels(self, items: list[Row]) -> float:
        outcome: Outcome = []
        for trial in trials(items, self.rounds, random.Random(1)):
            results = self.scan([{**item, "label": label} for item, label in trial])
            for (item, label), result in zip(trial, results, strict=True):
                if result["score"]:
                    outcome.append(
                        (label != item["label"], float(result["score"]), result["flagged"] == "true")
                    )
        return MEASURES[self.objective](outcome)

    def find_families(self, items: list[Row]) -> float:
        """The F-measure of the pairs in one family, where precision counts four times as much."""
        results = self.scan([{**item, "label": ""} for item in items])
        families = [result["family"] or f"alone {number}" for number, result in enumerate(results)]
        labels = [item["label"] for item in items]
        said, true, both = (
            sum(math.comb(size, 2) for size in Counter(keys).values())
            for keys in (families, labels, zip(families, labels, strict=True))
        )
        return 17 * both / max(1, 16 * said + true)

    def merit(self) -> float:
        build = ["cmake", "--build", "build/release", "--target", "oddnote"]
        if subprocess.run(build, cwd=self.folder, capture_output=True, check=False).returncode != 0:
            return -math.inf
        measure = self.find_families if self.objective == "families" else self.judge_labels
        return sum(map(measure, self.tables)) / len(self.tables)


def initialiser(text: str, name: str) -> re.Match[str]:
    found = re.search(rf"\b{name}\s*=([^;]*);", text)
    if found is None:
        raise SystemExit(f"there is no constant {name}")
    return found


def scaled(text: str, name: str, index: int, factor: float) -> str:
    """The source with one number of a constant multiplied. 0 and 1 are a table's fixed ends, and stay."""
    found = initialiser(text, name)
    number = list(NUMBER.finditer(text, *found.span(1)))[index]
    value = float(number[0].rstrip("F"))
    if value in (0, 1):
        return text
    declaration = text[: found.start()].rsplit("\n", 1)[-1]
    if re.search(r"\b(u?int|u?int\d+_t|size_t)\b", declaration):
        changed = str((math.ceil if factor > 1 else math.floor)(value * factor))
    else:
        changed = f"{float(f'{value * factor:.3g}')}{'F' if number[1] or 'double' not in declaration else ''}"
    return text[: number.start()] + changed + text[number.end() :]


def search(workshop: Workshop, constants: list[tuple[Path, str]], steps: list[float]) -> None:
    best = workshop.merit()
    if best == -math.inf:
        raise SystemExit(f"the sources in {workshop.folder} do not build")
    print(f"{workshop.objective} at the start: {best:.5f}", flush=True)
    for step in steps:
        for path, name in constants:
            for index in range(len(NUMBER.findall(initialiser(path.read_text(), name)[1]))):
                for factor in (step, 1 / step):
                    before = path.read_text()
                    if (changed := scaled(before, name, index, factor)) == before:
                        break
                    path.write_text(changed)
                    if (merit := workshop.merit()) > best:
                        best = merit
                        break
                    path.write_text(before)
        print(f"after steps of {step}: {best:.5f}", flush=True)
    for path, name in constants:
        print(f"{path.name}: {' '.join(initialiser(path.read_text(), name)[0].split())}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", type=Path, nargs="+")
    chosen = parser.add_mutually_exclusive_group(required=True)
    chosen.add_argument("--set", choices=SETS)
    chosen.add_argument("--constant", action="append", metavar="FILE:NAME", help="FILE lies below src/detect")
    parser.add_argument(
        "--objective", choices=[*MEASURES, "families"], default="likelihood", help="of --constant"
    )
    parser.add_argument("--rounds", type=int, default=4, help="of planted faults")
    parser.add_argument(
        "--steps", type=lambda text: [float(step) for step in text.split(",")], default=[1.4, 1.2, 1.1]
    )
    parser.add_argument("--work", type=Path, default=ROOT / "build/fit")
    args = parser.parse_args()

    work = args.work.resolve()
    shutil.copytree(
        ROOT,
        work,
        ignore=shutil.ignore_patterns("build", ".*"),
        dirs_exist_ok=True,
        copy_function=shutil.copy,
    )
    subprocess.run(["cmake", "--preset", "release"], cwd=work, check=True, stdout=subprocess.DEVNULL)
    objective, named = args.objective, [each.split(":") for each in args.constant or []]
    if args.set:
        objective, files = SETS[args.set]
        named = [[file, name] for file, names in files.items() for name in names.split()]
    options = ["--versions"] if any(file.startswith("covers/") for file, _ in named) else []
    workshop = Workshop(work, [read_items(table) for table in args.tables], objective, args.rounds, options)
    search(workshop, [(work / "src/detect" / file, name) for file, name in named], args.steps)


if __name__ == "__main__":
    main()
