"""A tiny wavetable synthesiser."""

import io
import math
import struct
import wave
from array import array
from collections.abc import Callable, Sequence
from functools import cache
from itertools import cycle
from operator import add, mul
from random import Random

RATE = 16_000
TABLE = 512  # samples in one period
LOOP = 400  # a note repeats a loop at least this long, which keeps it within two cents of its pitch

Sound = list[float]


def envelope(seconds: float, attack: float, decay: float) -> Sound:
    """Rises for `attack` seconds, falls by 1/e every `decay` seconds, and fades out without a click."""
    count = round(seconds * RATE)
    fall = math.exp(-1 / (decay * RATE))
    shape = [fall**i for i in range(count)]
    rise = min(round(attack * RATE), count // 2)
    for i in range(rise):
        shape[i] *= i / rise
        shape[-1 - i] *= i / rise
    return shape


def instrument(harmonics: Sequence[float], shape: Sound, gain: float) -> Callable[[float], Sound]:
    """A function from a MIDI pitch to its note."""
    table = [
        gain * sum(level * math.sin(math.tau * k * i / TABLE) for k, level in enumerate(harmonics, 1))
        for i in range(TABLE)
    ]

    @cache
    def note(pitch: float) -> Sound:
        period = RATE / (440 * 2 ** ((pitch - 69) / 12))
        periods = math.ceil(LOOP / period)
        length = round(periods * period)
        loop = [table[i * periods * TABLE // length % TABLE] for i in range(length)]
        return list(map(mul, cycle(loop), shape))

    return note


def noise(random: Random, decay: float, gain: float) -> Sound:
    """A hi-hat or a snare drum."""
    return [gain * level * (2 * random.random() - 1) for level in envelope(4 * decay, 0.001, decay)]


def glide(start: float, end: float, shape: Sound, gain: float) -> Sound:
    """A sine that slides between two frequencies in Hz: a kick drum, or a bird."""
    sound, phase = [], 0.0
    for i, level in enumerate(shape):
        phase += math.tau * start * (end / start) ** (i / len(shape)) / RATE
        sound.append(gain * level * math.sin(phase))
    return sound


def play(track: Sound, second: float, sound: Sound) -> None:
    """Mixes `sound` into `track`; what runs past the end is lost."""
    start = round(second * RATE)
    part = slice(start, start + len(sound))
    track[part] = map(add, track[part], sound)


def wav(track: Sound, peak: float) -> bytes:
    """A 16-bit mono file whose loudest sample is `peak` of full scale."""
    gain = 32767 * peak / max(max(track), -min(track))
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, RATE, len(track), "NONE", ""))
        file.writeframes(array("h", [math.floor(gain * sample) for sample in track]).tobytes())
    return content.getvalue()


def chunk(name: str, body: bytes) -> bytes:
    return name.encode() + struct.pack("<I", len(body)) + body + bytes(len(body) % 2)


def tagged(file: bytes, *, title: str, artist: str, album: str, genre: str) -> bytes:
    """A file from `wav`, with an INFO list before its samples."""
    tags = {"INAM": title, "IART": artist, "IPRD": album, "IGNR": genre}
    info = chunk("LIST", b"INFO" + b"".join(chunk(key, text.encode() + b"\0") for key, text in tags.items()))
    samples = file.index(b"data")
    return chunk("RIFF", file[8:samples] + info + file[samples:])
