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


def write_songs(folder, write, songs=SONGS, versions=VERSIONS):
    rng = np.random.default_rng(0)
    for song in range(songs):
        (folder / f"song{song}").mkdir(parents=True)
        for version in range(versions):
            write(folder / f"song{song}/{version}", triads(song, key=song + 2 * version), rng)
    return rng


@pytest.mark.parametrize("by", [[], ["--versions-by", "chords"]])
@pytest.mark.parametrize("write", [write_recording, write_chroma])
def test_a_cover_of_another_song_is_flagged_and_covers_are_not_repeats(scan, tmp_path, write, by):
    rng = write_songs(tmp_path, write)
    write(tmp_path / "song0/stray", triads(3, key=0), rng)
    result = scan(tmp_path, "--versions", *by)
    (flagged,) = result.flagged
    assert flagged.startswith("song0/stray")
    assert result.items[flagged]["suggested_label"] == "song3"
    assert not result.findings("repeat")


def test_covers_without_labels_make_families_and_leaks(scan, tmp_path):
    write_songs(tmp_path, write_recording, versions=2)
    files = sorted(path.relative_to(tmp_path) for path in tmp_path.rglob("*.wav"))
    rows = [f"{path},{'test' if str(path) == 'song2/1.wav' else 'train'}" for path in files]
    (tmp_path / "list.csv").write_text("\n".join(["path,split", *rows]))
    result = scan(tmp_path / "list.csv", "--versions")
    tied = sorted((row["id"][:5], row["other_id"][:5]) for row in result.findings("version"))
    assert tied == [(f"song{song}",) * 2 for song in range(SONGS)]
    assert [row["id"][:5] for row in result.findings("leak")] == ["song2"]


def test_check_names_the_song_of_a_new_cover_and_of_no_other(run, tmp_path):
    rng = write_songs(tmp_path / "songs", write_chroma)
    write_chroma(tmp_path / "known", triads(4, key=1), rng)
    write_chroma(tmp_path / "new", triads(99, key=0), rng)
    against = ["--against", tmp_path / "songs", "--versions"]
    assert "song4" in run("check", tmp_path / "known.npy", *against).stdout
    run("check", tmp_path / "known.npy", *against, "--label", "song4")
    run("check", tmp_path / "known.npy", *against, "--label", "song1", code=1)
    run("check", tmp_path / "new.npy", *against, code=1)


def test_the_way_of_comparing_is_checked(run, tmp_path):
    write_songs(tmp_path, write_chroma, songs=1)
    out = ["--out", tmp_path / "report"]
    assert (
        "chroma or by chords"
        in run("scan", tmp_path, *out, "--versions", "--versions-by", "x", code=2).stderr
    )
