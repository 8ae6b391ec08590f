"""The audio part of the demo."""

from functools import partial
from random import Random

from .collection import Collection, Fault
from .styles import STYLES, ambient, birdsong, breakbeat, chiptune, music_box
from .synth import RATE, Sound, wav

CLIPS_PER_STYLE = 12
ERROR_PAGE = "<!DOCTYPE html>\n<html><head><title>404 Not Found</title></head><body>Not Found</body></html>\n"


def with_dropouts(track: Sound) -> Sound:
    """As if a recorder had lost buffers."""
    for second, length in ((2.3, 0.12), (2.9, 0.05), (3.3, 0.2), (4.1, 0.08)):
        start, count = round(second * RATE), round(length * RATE)
        track[start : start + count] = [0.0] * count
    return track


def recorded(random: Random, track: Sound) -> bytes:
    return wav(track, peak=random.uniform(0.5, 0.85))


def cut_short(file: bytes) -> bytes:
    """As if a download had stopped."""
    return file[: len(file) * 3 // 5]


def quiet_excerpt(track: Sound) -> bytes:
    return wav(track[round(1.2 * RATE) :], peak=0.35)


def add_clips(collection: Collection, random: Random) -> None:
    record = partial(recorded, random)
    for label, compose in STYLES.items():
        for number in range(1, CLIPS_PER_STYLE + 1):
            collection.add(f"{label}/take-{number:02}.wav", record(compose(random)))

    collection.plant(Fault("ambient/take-13.wav", "mislabel", "chiptune"), record(chiptune(random)))
    collection.plant(Fault("breakbeat/take-13.wav", "mislabel", "music-box"), record(music_box(random)))
    collection.plant(Fault("chiptune/take-13.wav", "outlier"), record(birdsong(random)))
    collection.plant(Fault("ambient/take-14.wav", "damage"), record(with_dropouts(ambient(random))))
    collection.plant(Fault("chiptune/take-14.mp3", "unreadable"), ERROR_PAGE)
    collection.plant(Fault("breakbeat/take-14.wav", "damage"), cut_short(record(breakbeat(random))))

    original, track = "music-box/take-13.wav", music_box(random)
    collection.add(original, record(track))
    collection.plant(Fault("music-box/take-14.wav", "repeat", original), quiet_excerpt(track))
