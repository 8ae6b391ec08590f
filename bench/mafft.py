#!/usr/bin/env python3
"""Compares oddnote's MAFFT-style aligner with MAFFT itself, on a sequence table with planted strangers.

Each group gets one sequence from another group and is aligned by both programs. Both alignments are then
scored by oddnote's leave-one-out profile HMM. Times are CPU seconds of whole processes: one for each group
with MAFFT, which takes no more, and with oddnote both that and one for all the groups.
"""

import argparse
import csv
import random
import resource
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from scipy.stats import mannwhitneyu

ROOT = Path(__file__).resolve().parent.parent
SMALLEST_GROUP = 3
Groups = dict[str, list[str]]


def output_of(*words: str | Path) -> str:
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


def timed(commands: list[list[str | Path]]) -> tuple[str, float]:
    """What the commands print, end to end, and the CPU seconds that they take."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    text = "".join(output_of(*command) for command in commands)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return text, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def read_groups(program: Path, source: Path) -> Groups:
    """Each label's sequences as FASTA letters, with the chords of a label in one key."""
    groups = defaultdict(list)
    for record in ("\n" + output_of(program, "align", source, "--fasta", "--no-consensus")).split("\n>")[1:]:
        header, row = record.splitlines()
        groups[header.partition(" ")[2]].append(row.replace("-", ""))
    return groups


def plant(groups: Groups, rounds: int, rng: random.Random) -> list[str]:
    """A FASTA text for each trial. The letters go untagged, so that oddnote too takes them as plain text."""
    trials: list[str] = []
    for label, members in [group for group in groups.items() if len(group[1]) >= SMALLEST_GROUP] * rounds:
        others = [row for other, rows in groups.items() if other != label for row in rows]
        rows = [("member", row) for row in members] + [("stranger", rng.choice(others))]
        rng.shuffle(rows)
        name = f"trial{len(trials)}"
        trials.append("".join(f">{name}-{k}-{kind} {name}\n{row}\n" for k, (kind, row) in enumerate(rows)))
    return trials


def auc_of(program: Path, aligned: str, scorer: str, folder: Path) -> float:
    """The AUC, in percent, of a scorer on alignments as they stand."""
    (folder / "aligned.fasta").write_text(aligned)
    output_of(
        program, "scan", folder / "aligned.fasta", "--method", f"{scorer}/threshold", "--out", folder / "out"
    )
    scores = defaultdict(list)
    with open(folder / "out/items.csv", newline="") as file:
        for row in csv.DictReader(file):
            scores[row["id"].rpartition("-")[2]].append(float(row["score"]))
    wins = mannwhitneyu(scores["stranger"], scores["member"]).statistic
    return float(100 * wins / len(scores["stranger"]) / len(scores["member"]))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("input", type=Path, help="anything that oddnote reads as labelled sequences")
    parser.add_argument("--program", type=Path, default=ROOT / "build/release/oddnote")
    parser.add_argument("--rounds", type=int, default=4, help="strangers tried in each group")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scorers", nargs="+", default=["hmm-viterbi", "hmm-forward"])
    args = parser.parse_args()

    trials = plant(read_groups(args.program, args.input), args.rounds, random.Random(args.seed))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = [folder / f"{k}.fasta" for k in range(len(trials))]
        for file, text in zip([*files, folder / "all.fasta"], [*trials, "".join(trials)], strict=True):
            file.write_text(text)
        ours: list[str | Path] = [args.program, "align", "--fasta", "--no-consensus", "--threads", "1"]
        runs = {
            "mafft --text, a process per group": timed([["mafft", "--quiet", "--text", f] for f in files]),
            "oddnote align, a process per group": timed([[*ours, file] for file in files]),
            "oddnote align, one process": timed([[*ours, folder / "all.fasta"]]),
        }
        print(
            f"| {len(trials)} groups | CPU seconds | " + " | ".join(f"AUC, {s}" for s in args.scorers) + " |"
        )
        print("|---" * (2 + len(args.scorers)) + "|")
        for title, (aligned, seconds) in runs.items():
            aucs = " | ".join(
                f"{auc_of(args.program, aligned, scorer, folder):.1f}" for scorer in args.scorers
            )
            print(f"| {title} | {seconds:.2f} | {aucs} |")


if __name__ == "__main__":
    main()
