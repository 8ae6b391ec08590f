"""Four styles of music and one stranger. Each call composes a new piece in its own key, tempo and timbre."""

from collections.abc import Callable, Iterator
from random import Random

from .synth import RATE, Sound, envelope, glide, instrument, noise, play
from .theory import MAJOR, MINOR, semitones

SECONDS = 6


class Piece:
    """A track, with the key and the chords that its parts share."""

    def __init__(self, random: Random, tempo: tuple[int, int], scale: tuple[int, ...]) -> None:
        self.track: Sound = [0.0] * (SECONDS * RATE)
        self.beat = 60 / random.uniform(*tempo)
        self._scale = scale
        self._tonic = random.uniform(45, 54)
        self._roots = [0, *random.sample([2, 3, 4, 5], 3)]

    def steps(self, beats: float) -> Iterator[tuple[int, float]]:
        """The number and the second of each step of a grid."""
        length = beats * self.beat
        return ((i, i * length) for i in range(int(SECONDS / length) + 1))

    def pitch(self, second: float, degree: int) -> float:
        """The pitch `degree` scale notes above the root of the chord at that time."""
        root = self._roots[int(second / self.beat / 4 + 0.01) % len(self._roots)]
        return self._tonic + semitones(root + degree, self._scale)


def music_box(random: Random) -> Sound:
    piece = Piece(random, (84, 116), MAJOR)
    harmonics = [1, random.uniform(0, 0.15), random.uniform(0.05, 0.25)]
    tine = instrument(harmonics, envelope(0.8, 0.003, random.uniform(0.16, 0.26)), 1)
    for i, second in piece.steps(0.5):
        if i % 4 == 0:
            play(piece.track, second, tine(piece.pitch(second, 14)))
        if random.random() < 0.85:
            play(piece.track, second, tine(piece.pitch(second, random.choice([16, 18, 21, 23]))))
    return piece.track


def chiptune(random: Random) -> Sound:
    piece = Piece(random, (132, 168), MAJOR)
    even = random.uniform(0, 0.4)
    square = [1, even, 1 / 3, even / 2, 1 / 5, 0, 1 / 7]
    lead = instrument(square, envelope(piece.beat / 4, 0.004, random.uniform(0.1, 0.3)), 0.6)
    bass = instrument(square, envelope(piece.beat / 2, 0.004, 0.4), random.uniform(0.4, 0.6))
    for i, second in piece.steps(0.25):
        play(piece.track, second, lead(piece.pitch(second, random.choice([7, 9, 11, 14]))))
        if i % 2 == 0:
            play(piece.track, second, bass(piece.pitch(second, 0)))
    return piece.track


def ambient(random: Random) -> Sound:
    piece = Piece(random, (96, 128), random.choice([MAJOR, MINOR]))
    softness = random.uniform(1.6, 2.4)
    swell = envelope(5.5 * piece.beat, random.uniform(0.5, 0.9), 8)
    pad = instrument([k**-softness for k in range(1, 6)], swell, 1)
    for _, second in piece.steps(4):
        for degree in (0, random.choice([4, 7]), random.choice([9, 11])):
            play(piece.track, second, pad(piece.pitch(second, degree)))
    return piece.track


def breakbeat(random: Random) -> Sound:
    piece = Piece(random, (92, 124), MINOR)
    kick = glide(random.uniform(110, 150), 45, envelope(0.2, 0.002, 0.09), 1.4)
    snare = noise(random, random.uniform(0.035, 0.06), random.uniform(0.6, 0.9))
    hat = noise(random, random.uniform(0.008, 0.016), random.uniform(0.2, 0.4))
    bass = instrument([1, random.uniform(0.3, 0.7), 0.3], envelope(0.75 * piece.beat, 0.01, 0.3), 0.5)
    for i, second in piece.steps(0.25):
        if i % 16 == 0 or random.random() < 0.18:
            play(piece.track, second, kick)
        if i % 8 == 4:
            play(piece.track, second, snare)
        if i % 2 == 0 or random.random() < 0.3:
            play(piece.track, second, hat)
        if i % 2 == 0:
            play(piece.track, second, bass(piece.pitch(second, random.choice([0, 0, 2, 4, 7])) - 12))
    return piece.track


def birdsong(random: Random) -> Sound:
    """Chirps over wind: like none of the styles."""
    track = [0.003 * (2 * random.random() - 1) for _ in range(SECONDS * RATE)]
    second = 0.1
    while second < SECONDS:
        shape = envelope(random.uniform(0.05, 0.16), 0.02, 1)
        play(track, second, glide(random.uniform(2500, 4000), random.uniform(3000, 6000), shape, 1))
        second += random.choice([0.12, 0.18, 0.7])
    return track


STYLES: dict[str, Callable[[Random], Sound]] = {
    "ambient": ambient,
    "breakbeat": breakbeat,
    "chiptune": chiptune,
    "music-box": music_box,
}
