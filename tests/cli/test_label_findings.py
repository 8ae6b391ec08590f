"""How a scan words wrong labels: batches, the estimated share, the short list, and spellings."""

import random
import re

import pytest
import tables


def clouds(seed, apart, columns, albums, tracks, sound=0.0):
    rng = random.Random(seed)
    rows = []
    for label in "abcde":
        centre = [rng.gauss(0, apart) for _ in range(columns)]
        for album in range(albums):
            own = [rng.gauss(x, sound) for x in centre]
            rows += [
                {"id": f"{label}{album}-{track}", "label": label, "artist": f"band {label}{album}"}
                | {f"f{k}": f"{rng.gauss(x, 1):.4f}" for k, x in enumerate(own)}
                for track in range(tracks)
            ]
    return rows


def without_artists(rows):
    return [{key: value for key, value in row.items() if key != "artist"} for row in rows]


def estimate(text):
    found = re.search(r"share of wrong labels: ([\d.]+)% \(90% interval: ([\d.]+)% to ([\d.]+)%\)", text)
    return tuple(map(float, found.groups()))


@pytest.mark.parametrize("named", [True, False])
def test_a_misfiled_album_is_one_finding_and_each_member_is_flagged(scan, tmp_path, named):
    rows = clouds(1, 1.5, 40, albums=10, tracks=8, sound=0.6)
    members = {f"b3-{track}" for track in range(8)}
    rows = [row | {"label": "d"} if row["id"] in members else row for row in rows]
    result = scan(tables.write(tmp_path / "a.csv", rows if named else without_artists(rows)))
    assert result.flagged == members
    assert {result.items[member]["suggested_label"] for member in members} == {"b"}
    (batch,) = [finding for finding in result.report["findings"] if finding["cause"] == "batch"]
    assert (batch["kind"], batch["label"], batch["other_label"]) == ("label-cluster", "d", "b")
    assert not batch.get("id") and {other["id"] for other in batch["related"]} == members
    assert ("the artist 'band b3'" in batch["reason"]) == named

    keeps = [{"id": member, "verdict": "keep", "kinds": "label-cluster"} for member in members]
    assert not scan(tmp_path / "a.csv", "--verdicts", tables.write(tmp_path / "v.csv", keeps)).findings()


def test_the_summary_estimates_the_share_of_wrong_labels(run, tmp_path):
    rows = without_artists(clouds(2, 1.5, 20, albums=1, tracks=100))
    rng = random.Random(2)
    for row in rows[::10]:
        row["label"] = rng.choice([label for label in "abcde" if label != row["label"]])
    done = run("scan", tables.write(tmp_path / "a.csv", rows), "--out", tmp_path / "out")
    share, low, high = estimate(done.stdout)
    assert low <= 10 <= high and abs(share - 10) < 1 and high - low < 4


@pytest.fixture
def overlapping(tmp_path):
    return tables.write(tmp_path / "a.csv", without_artists(clouds(3, 0.7, 10, albums=1, tracks=200)))


def possible(result):
    return [row for row in result.findings("mislabel") if row["cause"] == "possible"]


def test_an_export_keeps_what_is_only_possibly_wrong(scan, run, overlapping, tmp_path):
    result = scan(overlapping, "--ignore", "mislabel/fits-another", "--fail-on", "any", out=tmp_path / "out")
    assert 20 <= len(possible(result)) <= 40
    run("export", tmp_path / "out", "--relabel", "--out", tmp_path / "clean.csv")
    assert (tmp_path / "clean.csv").read_bytes() == overlapping.read_bytes()


@pytest.mark.parametrize("verdict", ["relabel", "drop", "keep"])
def test_verdicts_move_the_estimate_and_the_depth_of_the_list(scan, overlapping, tmp_path, verdict):
    first = scan(overlapping)
    rows = [
        {"id": row["id"], "verdict": verdict, "new_label": row["other_label"] * (verdict == "relabel")}
        for row in possible(first)
    ]
    second = scan(overlapping, "--verdicts", tables.write(tmp_path / "verdicts.csv", rows))
    before, after = (estimate(" ".join(result.report["notes"]))[0] for result in (first, second))
    if verdict == "keep":
        assert after < before / 2 and not possible(second)
    else:
        assert after > 2 * before and len(second.flagged) > len(first.flagged)


def test_a_tag_that_the_features_say_nothing_about_gets_a_note_and_no_finding(scan, tmp_path):
    rng = random.Random(4)
    rows = without_artists(clouds(4, 1.5, 20, albums=1, tracks=60))
    rows = [row | {"label": f"{row['label']};{rng.choice(['free', 'paid'])}"} for row in rows]
    result = scan(tables.write(tmp_path / "a.csv", rows), "--label-separator", ";")
    assert not result.findings()
    assert any("say nothing" in note and "'free' and 'paid'" in note for note in result.report["notes"])


def test_signs_tell_labels_apart_and_hyphens_do_not(scan, tmp_path):
    apart = ("val-1", "val1", "val+1", "-6 dB", "6 dB", "bpm<90", "bpm>90", "warm+ loud-", "warm- loud+")
    alike = ("1980-1990", "1980 1990", "post - rock", "post-rock")
    result = scan(tables.write(tmp_path / "a.csv", tables.feature_rows(apart + alike, size=3)))
    pairs = {frozenset((row["label"], row["other_label"])) for row in result.findings("label-spelling")}
    assert pairs == {frozenset(alike[:2]), frozenset(alike[2:])}
