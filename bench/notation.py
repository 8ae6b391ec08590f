"""Usage: python bench/notation.py FOLDER...

CPU time to read the scores in each folder: the whole `oddnote sequence` process, start-up included, against
music21's parser alone.
"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path

from music21 import converter
from timing import BUILD

SUFFIXES = {".abc", ".krn", ".mid", ".musicxml", ".mxl", ".xml"}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def oddnote_seconds(folder: Path) -> float:
    start = children_seconds()
    program = os.environ.get("ODDNOTE", BUILD / "oddnote")
    subprocess.run([program, "sequence", folder, "--threads", "1"], check=True, capture_output=True)
    return children_seconds() - start


def music21_seconds(files: list[Path]) -> float:
    start = time.process_time()
    for file in files:
        converter.parse(file, forceSource=True, storePickle=False)
    return time.process_time() - start


def main() -> None:
    for folder in map(Path, sys.argv[1:]):
        files = [file for file in folder.rglob("*") if file.suffix in SUFFIXES]
        ours, theirs = oddnote_seconds(folder), music21_seconds(files)
        print(f"| {folder.name} | {len(files)} | {ours:.2f} s | {theirs:.1f} s | {theirs / ours:.0f} |")


if __name__ == "__main__":
    main()
