"""`check`, and the index that a scan leaves for it."""

import json
import random
import shutil
import subprocess
import time

import pytest
import tables
from layouts import shard
from sounds import album, save, song

INDEX = ".oddnote-index"
ROWS = tables.sequence_rows(groups=12)[:-1]


def write_tune(path, row):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(tables.abc_tune(row["sequence"]))
    return path


def let_file_times_pass():
    """A file that was written in the scan's own tick of the clock is not trusted to be unchanged."""
    time.sleep(0.05)


@pytest.fixture
def site(scan, tmp_path):
    """A folder `tunes` and its `report`, which lack the last version of each tune, and all of `tune11`."""
    for row in ROWS:
        if not row["id"].endswith("-5") and row["label"] != "tune11":
            write_tune(tmp_path / f"tunes/{row['label']}/{row['id']}.abc", row)
    let_file_times_pass()
    scan(tmp_path / "tunes", out=tmp_path / "report")
    return tmp_path


@pytest.fixture
def check(program, tmp_path):
    def check(*words, against=tmp_path / "report", **options):
        command = [program, "check", *map(str, words), "--against", against, "--json"]
        done = subprocess.run(command, capture_output=True, timeout=300, **options)
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    return check


def others(answer, kind):
    return [finding["other_id"] for finding in answer["findings"] if finding["kind"] == kind]


def test_a_saved_index_answers_as_the_collection_does_and_reads_none_of_it(check, site, program):
    uploads = [write_tune(site / f"new/{n}.abc", ROWS[n]) for n in (0, 5, 11, 70)]
    written = (site / "report" / INDEX).stat()
    for label in ((), ("--label", "tune0")):
        assert check(*uploads, *label) == check(*uploads, *label, against=site / "tunes")
    assert (site / "report" / INDEX).stat().st_ino == written.st_ino
    trace = ["strace", "-f", "-e", "trace=openat", program, "check", uploads[1], "--against", site / "report"]
    opened = subprocess.run(trace, capture_output=True, text=True).stderr
    assert "5.abc" in opened and "t0-0.abc" not in opened


def test_a_text_without_music_gets_a_verdict_when_it_is_named_beside_a_folder(check, site):
    write_tune(site / "new/one.abc", ROWS[5])
    (site / "letter.txt").write_text("Dear all, the tunes are in the folder.\n")
    verdicts = {answer["id"]: answer["verdict"] for answer in check(site / "new", site / "letter.txt")}
    assert verdicts == {"one.abc": "ok", str(site / "letter.txt"): "unreadable"}


def test_added_changed_and_removed_files_are_taken_in(check, site):
    upload = write_tune(site / "new.abc", ROWS[5])
    assert others(check(upload)[0], "repeat") == []
    added = shutil.copy(upload, site / "tunes/tune0/added.abc")
    assert others(check(upload)[0], "repeat") == ["tune0/added.abc"]
    let_file_times_pass()
    check(upload)
    added.unlink()
    shutil.copyfile(upload, site / "tunes/tune0/t0-1.abc")
    assert others(check(upload)[0], "repeat") == ["tune0/t0-1.abc"]
    let_file_times_pass()
    check(upload)
    (site / "tunes/tune0/t0-1.abc").unlink()
    assert others(check(upload)[0], "repeat") == []


def test_a_label_that_changes_inside_a_shard_is_taken_in(check, scan, tmp_path):
    def pack(part, label):
        members = [
            (f"{part}-{n}.{ending}", text)
            for n, row in enumerate(ROWS[6 * part : 6 * part + 5])
            for ending, text in (("abc", tables.abc_tune(row["sequence"])), ("cls", label))
        ]
        path = shard(tmp_path / f"{'shard' * (part + 1)}.tar", members)
        let_file_times_pass()
        return path

    scan(*(pack(part, f"tune{part}") for part in range(6)), out=tmp_path / "report")
    upload = write_tune(tmp_path / "new.abc", ROWS[17])
    assert check(upload)[0]["likeliest"][0]["label"] == "tune2"
    pack(2, "other")
    assert check(upload)[0]["likeliest"][0]["label"] == "other"


def test_a_damaged_index_is_built_again(check, site):
    upload, index = write_tune(site / "new.abc", ROWS[5]), site / "report" / INDEX
    expected, whole = check(upload, "--label", "tune1"), index.read_bytes()
    assert expected[0]["suggested_label"] == "tune0"
    rng = random.Random(1)
    places = [0, len(whole) - 1, len(whole) - 20, len(whole) - 36, *rng.sample(range(len(whole)), 6)]
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in places]
    for damaged in [b"", whole[:7], whole[: len(whole) // 2], whole[:-1], bytes(len(whole)), *flipped]:
        index.write_bytes(damaged)
        assert check(upload, "--label", "tune1") == expected
        assert index.read_bytes() != damaged
    index.unlink()
    assert check(upload, "--label", "tune1") == expected and index.exists()


def test_a_kill_at_any_moment_leaves_an_index_that_works(check, site, program):
    upload = write_tune(site / "new.abc", ROWS[5])
    expected = check(upload, "--label", "tune1")
    scan = [program, "scan", site / "tunes", "--out", site / "report", "--threads", "1"]
    kills = 0
    for call in ("write", "rename,renameat,renameat2"):
        for nth in range(1, 40):
            trace = ["strace", "-o", "/dev/null", "-e", f"inject={call}:signal=KILL:when={nth}", *scan]
            if subprocess.run(trace, capture_output=True).returncode == 0:
                break
            kills += 1
            assert check(upload, "--label", "tune1") == expected
    assert kills > 10


def test_a_report_folder_that_cannot_take_the_index_still_answers(check, site):
    (site / "report" / INDEX).unlink()
    (site / "report" / INDEX).mkdir()
    assert check(write_tune(site / "new.abc", ROWS[5]), "--label", "tune0")[0]["verdict"] == "ok"


def test_it_is_honest_about_songs_that_it_does_not_know(check, site):
    first, known = write_tune(site / "first.abc", ROWS[66]), write_tune(site / "known.abc", ROWS[5])
    assert [answer["verdict"] for answer in check(first, known, "--label", "new tune")] == ["ok", "mislabel"]
    unknown, familiar = check(first, known)
    assert unknown["likeliest"][0]["label"] == "" and unknown["likeliest"][0]["probability"] > 0.5
    assert familiar["likeliest"][0]["label"] == "tune0"


def test_folders_tables_and_standard_input_bring_their_own_labels(check, site):
    write_tune(site / "new/tune0/good.abc", ROWS[5])
    bad = write_tune(site / "new/tune1/bad.abc", ROWS[17])
    verdicts = {answer["id"]: answer["verdict"] for answer in check(site / "new")}
    assert verdicts == {"tune0/good.abc": "ok", "tune1/bad.abc": "mislabel"}
    table = tables.write(site / "new.tsv", [ROWS[5], ROWS[17] | {"label": "tune1"}])
    assert [answer["verdict"] for answer in check(table)] == ["ok", "mislabel"]
    assert check("-", input=table.read_bytes()) == check(table)
    [piped] = check("-", "--label", "tune1", input=bad.read_bytes())
    assert (piped["id"], piped["suggested_label"]) == ("-", "tune2")
    assert check("-", input=b"\0\1\2")[0]["verdict"] == "unreadable"


def test_splits_and_artists_of_new_rows_make_leaks(check, scan, tmp_path):
    *rows, _ = tables.feature_rows(size=31)
    known = [row | {"split": "train", "artist": f"a{n % 9}"} for n, row in enumerate(rows[3:])]
    scan(tables.write(tmp_path / "train.csv", known), out=tmp_path / "report")
    new = [known[0] | {"id": "copy", "artist": "x"}, rows[0] | {"artist": "A1"}, rows[1] | {"artist": "y"}]
    answers = check(tables.write(tmp_path / "new.csv", [row | {"split": "test"} for row in new]))
    causes = {a["id"]: [f["cause"] for f in a["findings"] if f["kind"] == "leak"] for a in answers}
    assert causes == {"copy": ["repeat"], "c0-0": ["artist"], "c0-1": []}


def test_clips_need_no_labels_and_new_ones_may_repeat_each_other(check, run, tmp_path):
    album(tmp_path / "corpus", 3, first_seed=1)
    save(tmp_path / "new/fresh.wav", song(9))
    shutil.copy(tmp_path / "new/fresh.wav", tmp_path / "new/fresh again.wav")
    save(tmp_path / "new/known.flac", song(2))
    answers = check(tmp_path / "new", against=tmp_path / "corpus")
    assert {a["id"]: a["verdict"] for a in answers} == {
        "fresh.wav": "ok",
        "fresh again.wav": "repeat",
        "known.flac": "repeat",
    }
    gate = ("--against", tmp_path / "corpus", "--fail-on")
    run("check", tmp_path / "new/fresh.wav", *gate, "leak")
    run("check", tmp_path / "new/known.flac", *gate, "leak", code=1)
    assert "no labels" in run("check", tmp_path / "new/fresh.wav", *gate, "mislabel", code=2).stderr


@pytest.mark.parametrize("method", ["auto", "knn"])
def test_rows_are_judged_by_the_method_of_the_scan_unless_one_is_given(check, scan, tmp_path, method):
    *rows, wrong = tables.feature_rows(size=31)
    table = tables.write(tmp_path / "a.csv", rows[1:])
    scan(table, "--method", method, out=tmp_path / "report")
    new = tables.write(tmp_path / "new.csv", [rows[0], wrong])
    good, bad = check(new)
    assert (good["flagged"], bad["flagged"]) == (False, True)
    assert check(new) == check(new, "--method", method, against=table)
    assert check(new, "--method", "auto") == check(new, against=table)


def test_a_number_is_judged_by_regression(check, tmp_path):
    rng = random.Random(1)
    points = [[rng.uniform(0, 1) for _ in range(4)] for _ in range(202)]
    rows = [
        {"id": n, "tempo": f"{60 + 100 * x[0] + rng.gauss(0, 1):.1f}"}
        | {f"f{i}": f"{v:.4f}" for i, v in enumerate(x)}
        for n, x in enumerate(points)
    ]
    wrong = rows[1] | {"tempo": f"{2 * float(rows[1]['tempo']):.1f}"}
    new, known = (
        tables.write(tmp_path / "new.csv", [rows[0], wrong]),
        tables.write(tmp_path / "a.csv", rows[2:]),
    )
    good, bad = check(new, "--label-column", "tempo", against=known)
    assert (good["verdict"], bad["verdict"]) == ("ok", "mislabel")
    assert float(bad["suggested_label"]) == pytest.approx(float(rows[1]["tempo"]), rel=0.1)
