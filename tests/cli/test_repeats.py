"""Repeats and leaks in audio, on made-up music that the ffmpeg program alters."""

import shutil
import subprocess

import numpy as np
import pytest
import soundfile

RATE = 22050


def song(seed, seconds=12):
    """One band at one tempo: every seed has the same instruments, scale and beat, and other notes."""
    rng = np.random.default_rng(seed)
    time = np.arange(RATE // 4) / RATE
    beats = []
    for beat in range(4 * seconds):
        notes = 220 * 2 ** (rng.choice([-12, -5, 0, 2, 4, 7, 9, 12, 16, 19], 3) / 12)
        tones = sum(
            rng.uniform(0.3, 1) * np.sin(2 * np.pi * k * f * time) / k for f in notes for k in range(1, 7)
        )
        drum = rng.normal(size=time.size) * np.exp(-40 * time) * (beat % 2)
        beats.append(0.08 * (tones * np.exp(-rng.uniform(3, 12) * time) + drum))
    return np.concatenate(beats)


def hit(seed, pitch=180, decay=30, noise=0.3, seconds=0.1):
    time = np.arange(int(seconds * RATE)) / RATE
    rattle = noise * np.random.default_rng(seed).normal(size=time.size)
    return 0.3 * (np.sin(2 * np.pi * pitch * time) + rattle) * np.exp(-decay * time)


def write(path, samples):
    path.parent.mkdir(exist_ok=True)
    soundfile.write(path, samples, RATE, subtype="PCM_16")
    return path


def alter(source, name, *options):
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, *options, source.with_name(name)], check=True)


def pairs(result, kind="repeat"):
    return {frozenset((row["id"], row["other_id"])) for row in result.findings(kind)}


def speed(factor):
    return "-af", f"asetrate={RATE * factor:.0f},aresample={RATE}"


ALTERATIONS = {
    "same.flac": (),
    "low.mp3": ("-b:a", "32k"),
    "phone.wav": ("-ar", "8000"),
    "equalised.wav": ("-af", "volume=-8dB,bass=g=8,treble=g=-8"),
    "late.wav": ("-af", "adelay=37"),
    "fast.wav": speed(1.02),
    "slow.wav": speed(0.96),
}


@pytest.mark.parametrize("make", [song, lambda seed: hit(seed, pitch=150 + 9 * seed)], ids=["songs", "hits"])
def test_each_altered_copy_finds_its_source_and_no_other(scan, tmp_path, make):
    expected = set()
    for seed, (name, options) in enumerate(ALTERATIONS.items()):
        alter(write(tmp_path / f"a/{seed}.wav", make(seed)), name, *options)
        expected.add(frozenset((f"a/{seed}.wav", f"a/{name}")))
    clean = make(len(ALTERATIONS))
    write(tmp_path / "a/clean.wav", clean)
    write(
        tmp_path / "a/noisy.wav", clean + np.random.default_rng(0).normal(0, 0.18 * clean.std(), clean.size)
    )
    assert pairs(scan(tmp_path)) == expected | {frozenset(("a/clean.wav", "a/noisy.wav"))}


def test_excerpts_give_way_to_their_source_and_say_where_they_fall(scan, tmp_path):
    whole = song(1, seconds=30)
    write(tmp_path / "a/whole.wav", whole)
    starts = {"a/early.wav": 2.13, "a/late.wav": 17.71}
    for name, start in starts.items():
        write(tmp_path / name, whole[int(start * RATE) :][: 6 * RATE])
    found = [finding for finding in scan(tmp_path).report["findings"] if finding["kind"] == "repeat"]
    assert {(f["id"], f["other_id"], f["cause"]) for f in found} == {
        (n, "a/whole.wav", "excerpt") for n in starts
    }
    assert {f["id"]: f["offset"] for f in found} == pytest.approx(starts, abs=0.02)


def test_sounding_alike_is_not_repeating(scan, tmp_path):
    for seed in range(4):
        write(tmp_path / f"a/band{seed}.wav", song(seed))
        write(
            tmp_path / f"a/pause{seed}.wav",
            np.r_[song(10 + seed, 2), np.zeros(20 * RATE), song(20 + seed, 1)],
        )
        write(tmp_path / f"a/jingle{seed}.wav", np.r_[song(99, 4), song(30 + seed, 8)])
        write(tmp_path / f"a/snare{seed}.wav", hit(seed))
        write(tmp_path / f"a/tuned{seed}.wav", hit(0, pitch=60 + 4 * seed, decay=6, noise=0, seconds=1))
        write(tmp_path / f"a/damped{seed}.wav", hit(0, pitch=110, decay=3 * 2**seed, noise=0, seconds=2))
        write(tmp_path / f"a/hat{seed}.wav", hit(50, pitch=0, decay=60 / 1.5**seed, seconds=0.15 * 1.5**seed))
        write(tmp_path / f"a/silent{seed}.wav", np.zeros((5 + seed // 2) * RATE))
        (tmp_path / f"a/empty{seed}.wav").touch()
    assert pairs(scan(tmp_path)) == set()


def test_other_notes_in_one_rhythm_on_one_plain_instrument_are_not_repeats(scan, tmp_path):
    rng = np.random.default_rng(0)
    time = np.arange(RATE // 2) / RATE
    for n in range(40):
        notes = rng.integers(12, size=(8 + 16 * (n % 2), 1, 1)) + np.array([[0], [4], [7]])
        tones = np.sin(2 * np.pi * 262 * 2 ** (notes % 12 / 12) * time).sum(1)
        write(tmp_path / f"a/{n}.wav", 0.2 * (tones * np.exp(-4 * time)).ravel())
    assert pairs(scan(tmp_path)) == set()


def test_a_hit_is_found_inside_any_amount_of_silence(scan, tmp_path):
    for seed, (before, after) in enumerate([(0, 9), (9, 0), (7, 7)]):
        write(tmp_path / f"a/{seed}.wav", hit(seed))
        write(tmp_path / f"a/padded{seed}.wav", np.pad(hit(seed), (before * RATE, after * RATE)))
    assert pairs(scan(tmp_path)) == {frozenset((f"a/{n}.wav", f"a/padded{n}.wav")) for n in range(3)}


def test_copies_of_an_exact_loop_are_found(scan, tmp_path):
    alter(write(tmp_path / "a/beat.wav", np.tile(song(1, seconds=1), 12)), "beat.mp3", "-b:a", "64k")
    alter(write(tmp_path / "a/bar.wav", np.tile(song(2, seconds=2), 6)), "fast.wav", *speed(1.02))
    expected = {frozenset(("a/beat.wav", "a/beat.mp3")), frozenset(("a/bar.wav", "a/fast.wav"))}
    assert pairs(scan(tmp_path)) == expected


def test_a_recording_under_two_labels_and_splits_is_a_conflict_and_a_leak(scan, tmp_path):
    alter(write(tmp_path / "one.wav", song(1)), "two.mp3")
    write(tmp_path / "other.wav", song(2))
    manifest = tmp_path / "manifest.csv"
    manifest.write_text("path,label,split\none.wav,rock,train\ntwo.mp3,jazz,test\nother.wav,jazz,train\n")
    result = scan(manifest)
    assert pairs(result) == pairs(result, "leak") == {frozenset(("one.wav", "two.mp3"))}
    (repeat,) = (finding for finding in result.report["findings"] if finding["kind"] == "repeat")
    assert {repeat["label"], repeat["other_label"]} == {"rock", "jazz"}


def test_many_copies_give_one_row_each_and_one_keeper(scan, tmp_path):
    source = write(tmp_path / "a/source.wav", song(1, seconds=3))
    for n in range(30):
        shutil.copy(source, tmp_path / f"a/copy{n}.wav")
        write(tmp_path / f"a/quieter{n}.wav", song(1, seconds=3) * (0.9 - n / 50))
    rows = scan(tmp_path).findings("repeat")
    assert len(rows) == len({row["id"] for row in rows}) == 60
    assert len({row["other_id"] for row in rows}) == 1
