#!/usr/bin/env python3
"""Writes a small collection of audio clips, melodies and chord sheets with planted faults."""

import argparse
import csv
import dataclasses
import sys
from pathlib import Path

from demo import KINDS, Fault, make_demo


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write it")
    parser.add_argument("--kind", choices=KINDS, default="mixed", help="the others are those of docs/guides")
    parser.add_argument("--seed", type=int, default=0, help="another seed composes another collection")
    parser.add_argument("--list", action="store_true", help="print the planted faults as CSV")
    arguments = parser.parse_args()

    faults = make_demo(arguments.folder, arguments.kind, arguments.seed)
    if arguments.list:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(field.name for field in dataclasses.fields(Fault))
        writer.writerows(map(dataclasses.astuple, faults))


if __name__ == "__main__":
    main()
