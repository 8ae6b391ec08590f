"""Cover recordings: made-up songs in several keys, tempi and timbres."""

import numpy as np
import pytest
import soundfile

RATE = 8000
SONGS, VERSIONS = 6, 4


def triads(song, key):
    rng = np.random.default_rng(song)
    roots, thirds = rng.integers(12, size=24), rng.integers(3, 5, size=24)
    return (np.c_[roots, roots + thirds, roots + 7] + key) % 12


def write_recording(path, chords, rng):
    time = np.arange(int(rng.uniform(0.4, 0.7) * RATE)) / RATE
    pitches = 261.63 * 2 ** ((chords + rng.uniform(-0.3, 0.3)) / 12)
    brightness = rng.uniform(0.2, 0.6)
    tones = sum(brightness**k * np.sin(2 * np.pi * k * pitches[..., None] * time) for k in (1, 2, 3))
    soundfile.write(path.with_suffix(".wav"), 0.2 * (tones.sum(1) * np.exp(-4 * time)).ravel(), RATE)


def write_chroma(path, chords, rng):
    frames = np.repeat(np.eye(12)[chords].sum(1), rng.integers(2, 5), axis=0)
    np.save(path.with_suffix(".npy"), frames + rng.uniform(0, 0.3, frames.shape))


@pytest.mark.parametrize("write", [write_recording, write_chroma])
def test_a_cover_of_another_song_is_flagged_and_covers_are_not_repeats(scan, tmp_path, write):
    rng = np.random.default_rng(0)
    for song in range(SONGS):
        (tmp_path / f"song{song}").mkdir()
        for version in range(VERSIONS):
            write(tmp_path / f"song{song}/{version}", triads(song, key=song + 2 * version), rng)
    write(tmp_path / "song0/stray", triads(3, key=0), rng)
    result = scan(tmp_path, "--versions")
    (flagged,) = result.flagged
    assert flagged.startswith("song0/stray")
    assert result.items[flagged]["suggested_label"] == "song3"
    if write is write_recording:
        assert not result.findings("repeat")
