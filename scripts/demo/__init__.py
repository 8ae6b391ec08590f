"""The demo collection. Everything in it is composed here from a seed, with the standard library alone."""

from pathlib import Path
from random import Random

from .clips import add_clips
from .collection import Collection, Fault
from .sheets import add_sheets
from .tunes import add_tunes

__all__ = ["Fault", "make_demo"]


def make_demo(folder: Path, seed: int = 0) -> list[Fault]:
    """Writes one sub-folder per label and returns what a scan should find."""
    collection = Collection(folder)
    for add in (add_clips, add_tunes, add_sheets):
        add(collection, Random(f"{seed} {add.__name__}"))
    return collection.faults
