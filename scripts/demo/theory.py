"""Scales. A degree counts scale notes from the tonic, which is 0, and may leave the octave."""

MAJOR = (0, 2, 4, 5, 7, 9, 11)
MINOR = (0, 2, 3, 5, 7, 8, 10)


def semitones(degree: int, scale: tuple[int, ...] = MAJOR) -> int:
    octave, step = divmod(degree, len(scale))
    return 12 * octave + scale[step]
