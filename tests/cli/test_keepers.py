"""An export drops a recording only for a better one that holds all of it."""

import csv

import numpy as np
import pytest
from sounds import RATE, encode, save, song


@pytest.fixture
def clean(scan, run, tmp_path):
    """Scans a folder, and gives its repeats by id and the names that an export keeps."""

    def clean(source):
        result = scan(source)
        run("export", result.folder, "--flags", "--out", tmp_path / "kept.csv")
        with open(tmp_path / "kept.csv", newline="", encoding="utf-8") as file:
            kept = {row[0].split("/")[-1] for row in list(csv.reader(file))[1:]}
        return {row["id"]: row for row in result.findings("repeat")}, kept

    return clean


def speed(factor):
    return f"-af asetrate={RATE * factor:.0f},aresample={RATE}"


@pytest.mark.parametrize(
    ("best", "others"),
    [
        ("long-name.flac", {"a.opus": "-b:a 16k", "a.mp3": "-ar 44100 -b:a 320k", "a.m4a": ""}),
        (
            "long-name.flac",
            {"a.wav": "-c:a pcm_u8", "b.wav": "-ar 8000", "a.flac": "-ar 96000 -sample_fmt s32"},
        ),
        ("long-name.mp3", {"a.mp3": "-b:a 24k", "a.opus": "-b:a 16k", "a.wav": "-ar 8000"}),
    ],
    ids=["lossless", "real-quality", "lossy"],
)
def test_the_best_copy_is_kept(clean, tmp_path, best, others):
    stereo = np.c_[song(1) + 0.3 * song(2), song(1)] / 2
    targets = {best: "-b:a 160k"} | others
    encode(save(tmp_path / "source.wav", stereo), {tmp_path / "c" / name: o for name, o in targets.items()})
    repeats, kept = clean(tmp_path / "c")
    assert {name: row["other_id"] for name, row in repeats.items()} == dict.fromkeys(others, best)
    assert kept == {best}


def test_a_lossless_file_is_no_better_than_the_lossy_one_it_came_from(clean, tmp_path):
    encode(save(tmp_path / "source.wav", song(1)), {tmp_path / "c/bought.mp3": "-b:a 64k"})
    encode(tmp_path / "c/bought.mp3", {tmp_path / "c/a.flac": "", tmp_path / "c/a.wav": ""})
    assert clean(tmp_path / "c")[1] == {"bought.mp3"}


def test_a_copy_that_is_better_in_one_way_stays(clean, tmp_path):
    stereo = save(tmp_path / "1.wav", np.c_[song(1), song(2)])
    encode(stereo, {tmp_path / "c/mono.flac": "-ac 1", tmp_path / "c/stereo.mp3": "-b:a 128k"})
    whole = save(tmp_path / "2.wav", song(3, 8))
    encode(whole, {tmp_path / "c/part.flac": "-ss 2 -t 4", tmp_path / "c/whole.mp3": "-b:a 96k"})
    for name, side in {"narrow": 0.2, "wide": 0.6}.items():
        save(tmp_path / f"c/{name}.wav", (song(4)[:, None] + side * song(5)[:, None] * [1, -1]) / 2)
    repeats, kept = clean(tmp_path / "c")
    assert "channels" in repeats["stereo.mp3"]["reason"]
    assert "lossless" in repeats["part.flac"]["reason"]
    assert len(kept) == 6


def test_variants_are_reported_and_kept(clean, tmp_path):
    time = np.arange(8 * RATE) / RATE
    other = song(99, 8)
    variants = {
        "layer": (lambda s: s + other / 8, ""),
        "end differently": (lambda s: np.where(time < 7.4, s, other), ""),
        "begin differently": (lambda s: np.where(time > 3, s, other), ""),
        "one passage": (lambda s: s + other * (np.abs(time - 4) < 0.3), ""),
        "3.1% faster": (lambda s: s, speed(0.97)),
        "stretched": (lambda s: s, "-af atempo=1.04"),
        "shifted in pitch": (lambda s: s, speed(1.04) + f",atempo={1 / 1.04}"),
    }
    for seed, (edit, options) in enumerate(variants.values()):
        save(tmp_path / f"c/{seed}.wav", song(seed, 8))
        encode(
            save(tmp_path / "edited.wav", edit(song(seed, 8))),
            {tmp_path / f"c/{seed}.mp3": "-b:a 96k " + options},
        )
    repeats, kept = clean(tmp_path / "c")
    assert len(kept) == 2 * len(variants) == 2 * len(repeats)
    for name, row in repeats.items():
        assert row["cause"] == "variant"
        assert list(variants)[int(name[0])] in row["reason"]


def test_a_hit_with_another_on_top_stays(clean, tmp_path):
    rng = np.random.default_rng(0)
    first, second = 0.2 * rng.normal(size=(2, RATE // 4)) * np.exp(-np.arange(RATE // 4) / 1500)
    save(tmp_path / "c/plain.wav", first)
    save(tmp_path / "c/layered.wav", first + second / 3)
    repeats, kept = clean(tmp_path / "c")
    assert [row["cause"] for row in repeats.values()] == ["variant"]
    assert len(kept) == 2


def test_being_a_copy_does_not_pass_along_a_chain(clean, tmp_path):
    encode(save(tmp_path / "a.wav", song(1)), {tmp_path / f"c/{n}.wav": speed(1.02**n) for n in range(6)})
    repeats, kept = clean(tmp_path / "c")
    assert 2 <= len(kept) < 6
    for name, row in repeats.items():
        assert row["other_id"] in kept
        assert (name in kept) == (abs(int(name[0]) - int(row["other_id"][0])) > 1)


def test_parts_over_one_backing_track_stay_but_tie_a_leak(scan, clean, tmp_path):
    for name, seed in [("train/a/one", 2), ("test/a/two", 3)]:
        save(tmp_path / f"c/{name}.wav", (song(1, 12) + 0.5 * song(seed, 12)) / 2)
    assert len(scan(tmp_path / "c").findings("leak")) == 1
    assert clean(tmp_path / "c")[1] == {"one.wav", "two.wav"}


def test_two_takes_of_one_phrase_or_note_are_not_repeats(scan, tmp_path):
    notes = 220 * 2 ** (np.random.default_rng(0).integers(12, size=20) / 12)

    def play(rng, hertz, seconds):
        time = np.arange(int(seconds * RATE)) / RATE
        drift = np.cumsum(rng.normal(0, 0.03, time.size)) / 100 + rng.normal(0, 0.002)
        phase = 2 * np.pi * hertz * np.cumsum(1 + drift / 10) / RATE
        tone = sum(rng.uniform(0.5, 1) * np.sin(k * phase) / k for k in range(1, 12))
        shape = np.sin(np.pi * time / seconds) ** rng.uniform(0.5, 1.5)
        return 0.1 * rng.uniform(0.7, 1) * shape * (tone + rng.normal(0, 0.02, time.size))

    for take in range(4):
        rng = np.random.default_rng(take)
        save(tmp_path / f"c/phrase{take}.wav", np.concatenate([play(rng, f, 0.3) for f in notes]))
        save(tmp_path / f"c/note{take}.wav", play(rng, 110, 1))
    assert scan(tmp_path / "c").findings("repeat") == []
