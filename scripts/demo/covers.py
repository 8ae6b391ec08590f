"""The songs of the chord sheets as recordings: each by two bands, in their own key, tempo and timbre."""

from random import Random

from .clips import recorded
from .collection import Collection
from .sheets import SONGS, triad
from .synth import RATE, Sound, envelope, instrument, play

BANDS = 2


def cover(random: Random, song: str) -> Sound:
    chords = " ".join(SONGS[song]).split()
    key, bar = random.randrange(12), random.uniform(1.0, 1.4)
    harmonics = [1, *(random.uniform(0.1, 1) / k for k in range(2, 5))]
    voice = instrument(harmonics, envelope(bar, 0.02, random.uniform(0.6, 2)), 1)
    track = [0.0] * round(len(chords) * bar * RATE)
    for i, name in enumerate(chords):
        root, minor = triad(name, key)
        play(track, i * bar, voice(40 + root % 12))
        for interval in (0, 3 if minor else 4, 7):
            play(track, i * bar, voice(60 + (root + interval) % 12))
    return track


def add_covers(collection: Collection, random: Random) -> None:
    for song in SONGS:
        for band in range(1, BANDS + 1):
            collection.add(f"recordings/{song}-{band}.wav", recorded(random, cover(random, song)))
