"""A chord site: the sheets that users have sent for each song, and two new uploads."""

from random import Random

from .collection import Collection, Fault
from .sheets import WORDS, add_sheets, version


def add_site(collection: Collection, random: Random) -> None:
    sheets = collection.within("sheets")
    add_sheets(sheets, random)
    sheets.plant(Fault("tin-roof/version-7.txt", "unreadable"), " ".join(WORDS) + "\n")  # lyrics alone

    collection.add("uploads/first.txt", version(random, "slow-river"))
    collection.add("uploads/second.txt", version(random, "paper-boats"))
