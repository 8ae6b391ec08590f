"""A music library: tagged files in a folder for each artist and album."""

from random import Random

from .clips import cut_short, quiet_excerpt, recorded, with_dropouts
from .collection import Collection, Fault
from .styles import STYLES, ambient, breakbeat, chiptune
from .synth import tagged

ALBUMS = {
    "ambient": ("Fen/Mist", "Halo/Drift", "Isla/Tides", "Nimbus/Haze"),
    "breakbeat": ("Crate/Dust", "Juno/Cuts", "Kit/Rolls", "Vandal/Yard"),
    "chiptune": ("Bit/Level", "Dot/Maze", "Pixel/Boss", "Sprite/Coins"),
    "music-box": ("Ada/Tines", "Elm/Cradle", "Lark/Attic", "Wren/Frost"),
}
TRACKS = range(1, 5)


def add_library(collection: Collection, random: Random) -> None:
    music = collection.within("music")

    def track(folder: str, number: int, genre: str, file: bytes) -> tuple[str, bytes]:
        artist, album = folder.split("/")
        content = tagged(file, title=f"Part {number}", artist=artist, album=album, genre=genre)
        return f"{folder}/{number:02}.wav", content

    for genre, folders in ALBUMS.items():
        for folder in folders:
            for number in TRACKS:
                music.add(*track(folder, number, genre, recorded(random, STYLES[genre](random))))

    for number in TRACKS:
        item, content = track("Arcade/Tokens", number, "ambient", recorded(random, chiptune(random)))
        music.plant(Fault(item, "mislabel", "chiptune"), content)

    item, content = track("Juno/Cuts", 5, "breakbeat", recorded(random, breakbeat(random)))
    music.plant(Fault(item, "damage"), cut_short(content))
    item, content = track("Fen/Mist", 5, "ambient", recorded(random, with_dropouts(ambient(random))))
    music.plant(Fault(item, "damage"), content)

    original = "Elm/Cradle/02.wav"
    music.plant(Fault("Elm/Cradle/02 (copy).wav", "repeat", original), (music.folder / original).read_bytes())

    sound = breakbeat(random)
    original, content = track("Kit/Rolls", 5, "breakbeat", recorded(random, sound))
    music.add(original, content)
    item, content = track("Various/Summer Hits", 1, "breakbeat", quiet_excerpt(sound))
    music.plant(Fault(item, "repeat", original), content)
