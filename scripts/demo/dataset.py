"""A data set as published: numbered clips in one folder, and a table of genres, artists and splits."""

from itertools import product
from random import Random

from .clips import ERROR_PAGE, cut_short, quiet_excerpt, recorded
from .collection import Collection, Fault
from .styles import STYLES, ambient, breakbeat, chiptune, music_box

SPLIT_OF_ARTIST = ("train", "train", "train", "test")  # within each genre
CLIPS_PER_ARTIST = 3


def add_dataset(collection: Collection, random: Random) -> None:
    download = collection.within("download")
    rows = ["filename,genre,artist,split"]

    def add(genre: str, artist: str, split: str, content: bytes | str | None) -> str:
        name = f"{len(rows):04}.wav"
        rows.append(f"{name},{genre},{artist},{split}")
        if content is not None:
            download.add(f"audio/{name}", content)
        return name

    for number, (genre, split) in enumerate(product(STYLES, SPLIT_OF_ARTIST), 1):
        for _ in range(CLIPS_PER_ARTIST):
            add(genre, f"artist-{number:02}", split, recorded(random, STYLES[genre](random)))

    track = music_box(random)
    original = add("music-box", "artist-17", "train", recorded(random, track))
    excerpt = add("music-box", "artist-18", "test", quiet_excerpt(track))
    download.faults += [
        Fault(excerpt, "repeat", original),
        Fault(excerpt, "leak", original),
        Fault(add("ambient", "artist-01", "test", recorded(random, ambient(random))), "leak"),
        Fault(
            add("ambient", "artist-19", "train", recorded(random, chiptune(random))), "mislabel", "chiptune"
        ),
        Fault(
            add("breakbeat", "artist-05", "train", cut_short(recorded(random, breakbeat(random)))), "damage"
        ),
        Fault(add("chiptune", "artist-09", "train", ERROR_PAGE), "unreadable"),
        Fault(add("chiptune", "artist-10", "train", None), "missing"),
    ]
    download.add("meta/clips.csv", "\n".join(rows) + "\n")
