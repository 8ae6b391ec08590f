"""Layouts that could be misread. The scan stops, or says what it did not find, and does not guess."""

from layouts import CLIPS, lay_out, put


def test_two_likely_readings_stop_the_scan_and_name_the_way_out(run, tmp_path):
    def refusal(*layout):
        top = tmp_path / str(len(list(tmp_path.iterdir())))
        for part in layout:
            lay_out(top, *part)
        return run("scan", top, "--out", tmp_path / "r", code=2).stderr

    assert "--root" in refusal(("a/{n}.wav b/{n}.wav", "t.csv", "file,label", "{n}.wav,{label}"))
    assert "--label-column" in refusal(
        ("{n}.wav", "t.csv", "file,mood,instrument", "{n}.wav,m{fold},{label}")
    )
    rivals = [
        ("{n}.wav", "a.csv", "file,label", "{n}.wav,{label}"),
        ("", "b.csv", "file,label", "{n}.wav,x{fold}"),
    ]
    assert "name one of them" in refusal(*rivals)


def test_a_row_whose_file_is_gone_is_not_given_a_namesake(scan, tmp_path):
    lay_out(
        tmp_path / "set",
        "audio/{label}/{fold}{split}.wav",
        "meta/a.csv",
        "path,label",
        "{label}/{fold}{split}.wav,{label}",
    )
    (tmp_path / "set/audio/bell/1train.wav").unlink()
    assert [row["id"] for row in scan(tmp_path / "set").findings("missing")] == ["bell/1train.wav"]


def test_a_table_of_clips_does_not_pass_for_features(run, tmp_path):
    put(tmp_path / "set/meta/a.csv", "ytid,start_s,end_s,genre\naaa,30,40,rock\nbbb,0,10,pop\n")
    assert "--root" in run("scan", tmp_path / "set/meta/a.csv", "--out", tmp_path / "r", code=2).stderr


def test_a_scan_that_could_judge_nothing_is_no_clean_bill(scan, tmp_path):
    lay_out(tmp_path, "audio/{n}.wav")
    said = scan(tmp_path).stdout
    assert "under 0 labels" in said and "No label was judged" in said and "No findings" not in said


def test_a_table_of_features_is_not_matched_to_files_that_happen_to_lie_nearby(scan, tmp_path):
    lay_out(tmp_path, "other/{n}.wav other/{label}.wav")
    lines = [f"{c.n + 10},{c.label},{c.n},{c.n % 4},{c.n % 5},{c.n % 7},{c.n * 3}\n" for c in CLIPS]
    put(tmp_path / "own/a.csv", "id,label,a,b,c,d,e\n" + "".join(lines))
    put(tmp_path / "own/b.csv", "name,label,a\n" + "".join(f"r{c.n},{c.label},{c.n}\n" for c in CLIPS))
    for name in ("a.csv", "b.csv"):
        assert {item["medium"] for item in scan(tmp_path / "own" / name).report["items"]} == {"features"}


def test_a_few_rows_that_could_mean_several_files_are_findings(scan, tmp_path):
    lay_out(tmp_path, "a/{n}.wav", "t.csv", "file,label", "{n}.wav,{label}")
    put(tmp_path / "b/10.wav", CLIPS[1].bytes)
    [finding] = scan(tmp_path / "t.csv").findings("missing")
    assert (finding["id"], finding["cause"]) == ("10.wav", "ambiguous")


def test_an_export_does_not_replace_a_list_that_gave_the_splits(run, scan, tmp_path):
    lay_out(tmp_path, "{label}/{n}.wav", "{split}_list.txt", "", "{label}/{n}.wav")
    said = run("export", scan(tmp_path).folder, "--flags", "--out", tmp_path / "test_list.txt", code=2)
    assert "is an input" in said.stderr


def test_an_export_does_not_pass_a_text_table_off_as_json(run, scan, tmp_path):
    lay_out(tmp_path, "{label}/{n}.wav")
    said = run("export", scan(tmp_path).folder, "--flags", "--out", tmp_path / "clean.jsonl", code=2)
    assert "name a .csv" in said.stderr and not (tmp_path / "clean.jsonl").exists()
