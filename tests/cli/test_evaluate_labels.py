"""`oddnote evaluate` on features and audio."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest
import soundfile
from sklearn.metrics import f1_score, roc_auc_score

METHODS = ["robust-logit", "kmeans", "knn", "lof", "auto"]
LABELS = ["=1+1", "a|<script>", "plain"]


def save_table(path, rows):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def read_table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def save_classes(path, wrong=()):
    """Three classes that only the columns without `mfcc` in their name tell apart."""
    random = np.random.default_rng(0)
    rows = [
        [f"i{i}", LABELS[(i + (i in wrong)) % 3], *(random.normal(size=6) + 7 * np.eye(6)[i % 3])]
        for i in range(120)
    ]
    return save_table(path, [["id", "label", "a", "b", "c", "MFCC0", "MFCC1", "x_mfcc2"], *rows])


def test_planted_faults_are_found_only_where_the_features_allow(run, tmp_path):
    stdout = run("evaluate", save_classes(tmp_path / "<a&b>.csv"), "--out", tmp_path, "--runs", 4).stdout
    planted = read_table(tmp_path / "planted.csv")
    assert [row["method"].split(":")[0] for row in planted] == METHODS
    assert all(float(row["auc"]) > 0.9 for row in planted)
    assert float(planted[-1]["f1"]) > 0.9
    assert float(planted[-1]["suggested"]) > 0.9
    assert all(float(row["auc"]) < 0.75 for row in read_table(tmp_path / "planted-mfcc.csv"))
    assert read_table(tmp_path / "false-alarms.csv")[-1]["flagged"] == "0"
    assert planted[0]["auc"] in stdout
    texts = [element.text for element in ElementTree.parse(tmp_path / "roc.svg").iter()]
    assert {"Planted wrong labels in <a&b>.csv", "auto"} <= set(texts)


def test_known_faults_are_scored_as_a_scan_scores_them(run, scan, tmp_path):
    table = save_classes(tmp_path / "table.csv", wrong={0, 1, 3})
    faults = [["i0", "mislabel"], ["i1", "Outlier"], ["i5", "mislabel"], ["i7", "damage"], ["i8", "repeat"]]
    truth = save_table(tmp_path / "truth.csv", [["ID", "Fault"], *faults])
    run("evaluate", table, "--truth", truth, "--out", tmp_path, "--runs", 1)

    for row in read_table(tmp_path / "known-faults.csv"):
        items = scan(table, "--method", row["method"]).rows
        wrong = [item["id"] in ("i0", "i1", "i5") for item in items]
        assert float(row["f1"]) == pytest.approx(
            f1_score(wrong, [i["flagged"] == "true" for i in items]), abs=1e-3
        )
        if row["method"] != "auto":  # whose smallest scores tie once they are rounded for the file
            assert float(row["auc"]) == pytest.approx(
                roc_auc_score(wrong, [float(i["score"]) for i in items]), abs=1e-3
            )
    by_label = [row for row in read_table(tmp_path / "known-faults-by-label.csv") if row["method"] == "auto"]
    assert {row["label"]: (row["known"], row["flagged"], row["recall"]) for row in by_label} == {
        "a|<script>": ("1", "2", "1.000"),
        "plain": ("2", "1", "0.500"),
    }
    assert read_table(tmp_path / "false-alarms.csv")[0]["items"] == "116"
    page = (tmp_path / "evaluation.md").read_text()
    assert r"a\|\<script\>" in page
    assert "'repeat'" in page


def test_the_result_follows_the_seed_and_not_the_threads(run, tmp_path):
    table = save_classes(tmp_path / "table.csv")

    def planted(*options):
        run("evaluate", table, "--out", tmp_path, "--runs", 2, *options)
        return (tmp_path / "planted-mfcc.csv").read_text()

    assert planted("--threads", 1) == planted("--threads", 2) != planted("--seed", 7)


def test_audio_is_judged_on_the_papers_features_and_on_the_default_ones(run, tmp_path):
    random = np.random.default_rng(0)
    for label in ("hiss", "rumble"):
        (tmp_path / "clips" / label).mkdir(parents=True)
        for i in range(8):
            sound = np.convolve(random.normal(size=8000), np.ones(1 if label == "hiss" else 30))
            soundfile.write(
                tmp_path / f"clips/{label}/{label}{i}.wav", sound / np.abs(sound).max() / 2, 16000
            )
    truth = save_table(tmp_path / "truth.csv", [["id"], ["hiss3"]])
    run("evaluate", tmp_path / "clips", "--truth", truth, "--out", tmp_path / "out", "--runs", 2)
    rows = read_table(tmp_path / "out/false-alarms.csv")
    assert [(row["features"], row["method"]) for row in rows] == [
        *(("paper", m) for m in METHODS),
        ("rich", "auto"),
    ]
    assert {row["items"] for row in rows} == {"15"}
    assert float(read_table(tmp_path / "out/planted.csv")[0]["auc"]) > 0.9


def test_wrong_calls_name_their_cause(run, tmp_path):
    table = save_classes(tmp_path / "table.csv")
    for words, cause in [
        ([table, "--runs", 0], "runs"),
        ([table, "--truth", save_table(tmp_path / "a.csv", [["id"], ["stranger"]])], "names an item"),
        ([table, "--truth", save_table(tmp_path / "b.csv", [["clip"], ["i1"]])], "no column called id"),
        ([save_table(tmp_path / "c.csv", [["label", "x"], ["a", 1], ["a", 2]])], "two labels"),
    ]:
        assert cause in run("evaluate", *words, "--out", tmp_path / "out", code=2).stderr
    assert not (tmp_path / "out/evaluation.md").exists()
