"""Rows that name stretches of long recordings."""

import csv

import numpy as np
import pytest
import soundfile
from layouts import CLIPS, assert_read, put
from sounds import RATE, causes, encode, save, song


def manifest(folder, rows):
    lines = ["id,path,start,end", *(",".join(map(str, row)) for row in rows)]
    (folder / "spans.csv").write_text("\n".join(lines) + "\n")
    return folder / "spans.csv"


def in_steps(name, count, seconds=3):
    return [(f"{name[0]}{n}", name, n * seconds, (n + 1) * seconds) for n in range(count)]


@pytest.fixture(scope="module")
def tape():
    return np.concatenate([song(seed, 3) for seed in range(8)])


def features(run, source):
    rows = csv.DictReader(run("features", source).stdout.splitlines())
    return {row["id"]: list(row.values())[-100:] for row in rows}


def test_a_span_has_the_features_of_the_same_samples_in_a_file(run, tape, tmp_path):
    stereo = np.stack([tape, np.roll(tape, 99)], axis=1)
    save(tmp_path / "tape.flac", stereo, 2 * RATE)
    rows = [("late", "tape.flac", 9, ""), ("a", "tape.flac", 1.25, 4), ("b", "tape.flac", 0, 3.5)]
    samples = soundfile.read(tmp_path / "tape.flac", dtype="int16")[0]
    for name, _, start, end in rows:
        cut = samples[int(start * 2 * RATE) : int((end or 99) * 2 * RATE)]
        save(tmp_path / f"cuts/{name}.wav", cut, 2 * RATE)
    cuts = features(run, tmp_path / "cuts")
    for _ in ("decoded", "cached"):
        spans = features(run, manifest(tmp_path, rows))
        assert {f"{name}.wav": row for name, row in spans.items()} == cuts


def test_cutting_raises_nothing_and_overlap_is_no_repeat(scan, tape, tmp_path):
    paused = tape.copy()
    paused[12 * RATE : 15 * RATE] = 0
    encode(save(tmp_path / "tape.wav", paused), {tmp_path / "tape.mp3": ""})
    (tmp_path / "tape.wav").unlink()
    rows = [(f"s{n}", "tape.mp3", n, n + 6) for n in range(7)] + [("brief", "tape.mp3", 20, 20.5)]
    assert scan(manifest(tmp_path, [*rows, ("pause", "tape.mp3", 8.5, 14.5)])).findings() == []


def test_damage_belongs_to_the_span_that_holds_it(scan, tape, tmp_path):
    broken = tape.copy()
    broken[int(7.5 * RATE) : int(7.6 * RATE)] = 0
    file = save(tmp_path / "tape.wav", broken)
    file.write_bytes(file.read_bytes()[: 2 * 20 * RATE])
    result = scan(manifest(tmp_path, in_steps("tape.wav", 8)))
    assert causes(result, "damage", "unreadable") == {"t2": ["dropouts"], "t6": ["cut_short"], "t7": ["span"]}
    found = {row["id"]: row for row in result.findings()}
    assert float(found["t2"]["start"]) == pytest.approx(1.5, abs=0.01)
    assert "cut short at 20.0" in found["t7"]["reason"]


def test_a_span_past_the_end_says_so(scan, tape, tmp_path):
    save(tmp_path / "tape.wav", tape)
    rows = [*in_steps("tape.wav", 7), ("over", "tape.wav", 22, 26), ("beyond", "tape.wav", 30, 33)]
    result = scan(manifest(tmp_path, rows))
    assert causes(result, "damage", "unreadable", "oddity") == {"over": ["span_past_end"], "beyond": ["span"]}


def test_an_export_drops_a_copied_span_only_while_its_keeper_is_unchanged(scan, run, tape, tmp_path):
    save(tmp_path / "a.wav", tape[: 12 * RATE])
    save(tmp_path / "b.wav", np.concatenate([tape[15 * RATE :], tape[3 * RATE : 6 * RATE]]))
    rows = [*in_steps("a.wav", 4), *in_steps("b.wav", 3), ("b3", "b.wav", 9, "")]
    result = scan(manifest(tmp_path, rows))
    (repeat,) = result.findings("repeat")
    assert {repeat["id"], repeat["other_id"]} == {"a1", "b3"}

    def kept():
        run("export", result.folder, "--flags", "--out", tmp_path / "clean.csv")
        return [line.split(",")[0] for line in (tmp_path / "clean.csv").read_text().splitlines()[1:]]

    assert kept() == [row[0] for row in rows if row[0] != repeat["id"]]
    save(tmp_path / f"{repeat['other_id'][0]}.wav", song(99, 12))
    assert len(kept()) == len(rows)


@pytest.mark.parametrize(
    ("head", "row"),
    [
        ("path,start,end,label", "{0},{1}"),
        ("path,offset,duration,label", "{0},{2}"),
        ("path,start_ms,end_ms,label", "{3},{4}"),
        ("path,onset,offset,label", "{3},{4}"),
        ("path,start_time,end_time,label", "0:{0:05.2f},0:{1:05.2f}"),
        ("", "{0},{1}"),
    ],
)
def test_rows_that_name_stretches_are_items_tied_by_their_recording(scan, tmp_path, head, row):
    save(tmp_path / "tape.wav", song(1, 10))
    times = [(c.n, c.n + c.seconds, c.seconds, 1000 * c.n, round(1000 * (c.n + c.seconds))) for c in CLIPS]
    lines = [f"tape.wav,{row.format(*time)},{clip.label}\n" for time, clip in zip(times, CLIPS, strict=True)]
    put(tmp_path / "a.csv", head + "\n" + "".join(lines))
    result = scan(tmp_path / "a.csv")
    assert_read(result)
    assert {item["cohort"] for item in result.report["items"]} == {1} and "tape.wav@1-1.51" in result.items


def test_stretches_in_samples_are_refused_and_not_taken_for_one_item(run, tmp_path):
    save(tmp_path / "tape.wav", song(1))
    put(
        tmp_path / "tape.csv",
        "path,start_sample,end_sample,label\ntape.wav,0,9000,a\ntape.wav,9000,18000,b\n",
    )
    assert "in seconds" in run("scan", tmp_path, "--out", tmp_path / "r", code=2).stderr
