"""A folk-song archive: tunes in families, a book of unsorted ones, and a new transcription."""

from random import Random

from .collection import Collection
from .tunes import add_families, compose, variant

VARIANTS_IN_THE_BOOK = (4, 3, 3, 1, 1)  # of each of its tunes


def add_archive(collection: Collection, random: Random) -> None:
    families = add_families(collection.within("tunes"), random)
    collection.add("new.abc", variant(random, families["harvest-air"], "Untitled"))

    tunes = [tune for count in VARIANTS_IN_THE_BOOK for tune in [compose(random, "4/4")] * count]
    random.shuffle(tunes)
    pages = (variant(random, tune, f"Tape {number}", number) for number, tune in enumerate(tunes, 1))
    collection.add("fieldwork.abc", "\n".join(pages))
