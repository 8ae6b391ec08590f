"""What a collection declares by the names of its files and folders, and by the small files beside them."""

import io
import json
import random
import re

import numpy as np
import pytest
import soundfile
import sounds
import tables
from layouts import CLIPS, assert_read, lay_out, put, shard


def leaks(result):
    return sorted((row["id"], row["cause"]) for row in result.findings("leak"))


def test_a_name_in_square_brackets_is_a_name(run, tmp_path):
    lay_out(tmp_path, "[a,b]/{label}/{n}.wav")
    put(tmp_path / "a/other.wav", CLIPS[0].bytes)
    assert run("scan", "[a,b]", "--out", "[r]", cwd=tmp_path).stdout.startswith("Found 9 items")
    assert (tmp_path / "[r]/report.json").exists()


def test_braces_stand_for_several_inputs_unless_a_file_has_that_name(run, scan, tmp_path):
    for number in range(3):
        clips = CLIPS[number::3]
        shard(tmp_path / f"s-{number + 9:03}.tar", [(f"{c.label}/{c.n}.wav", c.bytes) for c in clips])
    assert_read(scan(tmp_path / "s-{009..011}.tar"))
    assert "s-012.tar" in run("scan", tmp_path / "s-{009..012}.tar", "--out", tmp_path / "r", code=2).stderr
    lay_out(tmp_path / "{a,b}", "{label}/{n}.wav")
    assert_read(scan(tmp_path / "{a,b}"))


def test_the_files_of_a_sample_share_their_name_up_to_its_first_dot(scan, tmp_path):
    endings = lambda c: {"audio.wav": c.bytes, "accent.cls": str(c.n % 2), "label.cls": c.label}  # noqa: E731
    members = [(f"{c.n}.{ending}", content) for c in CLIPS for ending, content in endings(c).items()]
    result = scan(shard(tmp_path / "a.tar", members))
    assert_read(result)
    assert "0.accent.cls" in result.stdout


def test_a_shard_that_uses_its_keys_again_gives_every_sample(scan, tmp_path):
    members = [
        (f"{c.n % 2}.{end}", data) for c in CLIPS for end, data in (("cls", c.label), ("wav", c.bytes))
    ]
    assert_read(scan(shard(tmp_path / "a.tar", members)))


def test_a_member_that_a_later_one_replaces_is_counted(scan, tmp_path):
    result = scan(shard(tmp_path / "a.tar", [("a.wav", CLIPS[0].bytes), ("a.wav", CLIPS[1].bytes)]))
    assert [round(item["seconds"], 2) for item in result.report["items"]] == [CLIPS[1].seconds]
    assert "1 file (replaced by a later member of the same name)" in result.stdout


def test_a_class_file_wins_over_folders_and_over_a_hint(scan, tmp_path):
    lay_out(tmp_path, "part{fold}/{n}.wav", "part{fold}/{n}.cls", "", "{label}")
    assert_read(scan(tmp_path))
    lay_out(tmp_path, "", "part{fold}/{n}.json", "", '{{"mood": "m{fold}", "split": "{split}"}}')
    assert_read(scan(tmp_path), splits=True)


def test_a_word_inside_another_is_no_hint(scan, tmp_path):
    lay_out(tmp_path, "{n}.wav", "a.csv", "path,stage,word_count,mood", "{n}.wav,s{fold},{fold},{label}")
    assert_read(scan(tmp_path))


@pytest.mark.parametrize(
    ("files", "options"),
    [
        ("speaker=s{fold}/split={split}/genre={label}/{n}.wav", []),
        ("split={split}/kind={label}/{n}.wav", []),
        ("year=202{fold}/part={split}/kind={label}/{n}.wav", ["--label-column", "kind"]),
    ],
)
def test_hive_folders_are_columns(scan, tmp_path, files, options):
    lay_out(tmp_path, files)
    result = scan(tmp_path, *options)
    assert_read(result, splits=True)
    assert bool(result.findings("leak")) == ("speaker" in files)


def test_a_table_that_pyarrow_partitioned_gets_its_columns_back(scan, tmp_path):
    import pyarrow
    import pyarrow.dataset

    rows = tables.feature_rows(("r&b / soul", "jazz", "rock"), size=10)
    rows = [row | {"split": "test" if n % 4 == 0 else "train"} for n, row in enumerate(rows)]
    pyarrow.dataset.write_dataset(
        pyarrow.Table.from_pylist(rows),
        tmp_path / "set",
        format="csv",
        partitioning=["split", "label"],
        partitioning_flavor="hive",
    )
    read = {(item["id"], item["label"], item["split"]) for item in scan(tmp_path / "set").report["items"]}
    assert read == {(row["id"], row["label"], row["split"]) for row in rows}


@pytest.mark.parametrize(
    "layout",
    [
        ("{split}/{label}/{n}.wav",),
        ("{split}/{n}.wav", "a.csv", "file,label", "{split}/{n}.wav,{label}"),
        ("x/{n}.wav", "clips_{split}.csv", "file,label", "x/{n}.wav,{label}"),
        ("{label}/{n}.wav", "{split}_list.txt", "", "{label}/{n}.wav"),
        ("{split}/{n}.wav", "{split}/metadata.csv", "file_name,label", "{n}.wav,{label}"),
    ],
)
def test_a_split_may_have_any_name_beside_a_known_one(scan, tmp_path, layout):
    lay_out(tmp_path, *layout)
    for path in sorted(tmp_path.rglob("*"), reverse=True):
        if path.suffix in (".csv", ".txt"):
            path.write_text(path.read_text().replace("test", "unseen"))
        path.rename(path.with_name(path.name.replace("test", "unseen")))
    splits = [item["split"] for item in scan(tmp_path).report["items"]]
    assert sorted(splits) == ["train"] * 6 + ["unseen"] * 3


def test_tables_of_features_are_splits_but_their_source_is_not(scan, tmp_path):
    rows = tables.feature_rows(size=10)
    for name, part in (
        ("train", rows[:20]),
        ("test", rows[20:25]),
        ("hidden", rows[25:]),
        ("features", rows),
    ):
        tables.write(tmp_path / f"{name}.csv", part)
    result = scan(tmp_path)
    assert {item["split"] for item in result.report["items"]} == {"train", "test", "hidden"}
    assert len(result.rows) == len(rows) and "features.csv" in result.stdout


@pytest.mark.parametrize(
    ("table", "head", "row"), [("{split}.txt", "", ""), ("{split}.csv", "path,label", ",{label}")]
)
def test_a_file_in_the_lists_of_two_splits_is_a_leak(scan, tmp_path, table, head, row):
    lay_out(tmp_path, "{label}/{n}.wav", table, head, "{label}/{n}.wav" + row)
    with open(tmp_path / table.format(split="test"), "a") as file:
        file.writelines(f"{c.label}/{c.n + 10}.wav{row.format(label=c.label)}\n" for c in CLIPS[:4])
    result = scan(tmp_path, "--fail-on", "leak", code=1)
    assert leaks(result) == sorted((f"{c.label}/{c.n + 10}.wav", "same-row") for c in CLIPS[:4])


def test_the_folds_of_a_cross_validation_are_no_leak(scan, tmp_path):
    lay_out(tmp_path, "{label}/{n}.wav")
    for fold in range(3):
        for split in ("train", "test"):
            names = [f"{c.label}/{c.n + 10}.wav\n" for c in CLIPS if (c.n // 3 == fold) == (split == "test")]
            put(tmp_path / f"fold{fold}_{split}.txt", "".join(names))
    result = scan(tmp_path)
    assert "6 tables (they split the files in several ways" in result.stdout and leaks(result) == []


def test_a_list_names_a_file_that_the_folders_lack(scan, tmp_path):
    lay_out(tmp_path, "{label}/{n}.wav", "{split}_list.txt", "", "{label}/{n}.wav")
    (tmp_path / "bell/16.wav").unlink()
    assert [row["id"] for row in scan(tmp_path).findings("missing")] == ["bell/16.wav"]


def test_a_table_of_durations_hides_no_other_table_and_is_checked(scan, tmp_path):
    lay_out(tmp_path, "clips/{n}.wav", "{split}.tsv", "client_id\tpath", "p{fold}\t{n}.wav")
    lay_out(tmp_path, "", "validated.tsv", "client_id\tpath", "p{fold}\t{n}.wav")
    lengths = [f"{c.n + 10}.wav\t{1000 * c.seconds * (4 if c.n == 2 else 1):.0f}\n" for c in CLIPS]
    put(tmp_path / "clip_durations.tsv", "clip\tduration[ms]\n" + "".join(lengths))
    result = scan(tmp_path)
    assert [name for name, _ in leaks(result)] == ["16.wav", "17.wav", "18.wav"]
    assert [row["id"] for row in result.findings() if row["cause"] == "length_mismatch"] == ["12.wav"]


@pytest.mark.parametrize("source", ["folder:2", r"name:^([a-z]{1,2}\d)_", "tag:comment"])
def test_groups_come_from_where_the_user_says(run, scan, tmp_path, source):
    for clip in CLIPS:
        take = f"t{1 if clip.n == 8 else clip.n}"
        path = tmp_path / f"set/{clip.split}/{take}/{take}_{clip.n}.flac"
        path.parent.mkdir(parents=True)
        with soundfile.SoundFile(path, "w", sounds.RATE, 1) as file:
            file.comment = take
            file.write(soundfile.read(io.BytesIO(clip.bytes))[0])
    result = scan(tmp_path / "set", "--group-from", source)
    assert leaks(result) == [("test/t1/t1_8.flac", "group")]
    # The report's options are read back whole, commas and all.
    assert (
        "unjudged"
        in run("check", tmp_path / "set/test/t1/t1_8.flac", "--against", result.folder, code=1).stdout
    )


def test_a_source_of_groups_that_gives_none_is_refused(run, tmp_path):
    lay_out(tmp_path / "set", "{n}.wav")
    for source, cause in (("folder:3", "no item a group"), ("speaker", "--group-column")):
        said = run("scan", tmp_path / "set", "--out", tmp_path / "r", "--group-from", source, code=2)
        assert cause in said.stderr


def test_tunes_are_grouped_by_a_field_of_their_header(scan, tmp_path):
    for n, split in enumerate(("train", "test")):
        put(tmp_path / f"{split}/a.abc", tables.abc_tune(f"1 {n + 2} 5 {n}").replace("M:", "S:Coleman\nM:"))
    assert leaks(scan(tmp_path, "--group-from", "tag:S")) == [("test/a.abc", "group")]


def test_rows_name_the_tunes_of_a_book(scan, tmp_path):
    tunes = [tables.abc_tune(f"1 2 {n}", n).replace("M:", f"T:Tune {n}\nM:") for n in (1, 2, 3)]
    put(tmp_path / "book.abc", "".join(tunes))
    put(tmp_path / "a.csv", "path,tune,label\nbook.abc,3,jig\nbook.abc,1,reel\nbook.abc,4,air\n")
    result = scan(tmp_path / "a.csv")
    assert [(row["id"], row["title"]) for row in result.rows][:2] == [
        ("book.abc#1", "Tune 1"),
        ("book.abc#3", "Tune 3"),
    ]
    assert [row["id"] for row in result.findings("missing")] == ["book.abc#4"]


CUE = """REM GENRE "Free Jazz"
PERFORMER "Trió"
TITLE "Live"
FILE "Live.wav" WAVE
  TRACK 01 AUDIO
    TITLE "The "first" one"
    INDEX 01 00:00:00
  TRACK 02 AUDIO
    TITLE "Second"
    INDEX 00 00:01:00
    INDEX 01 00:02:15
  TRACK 03 AUDIO
    TITLE "Third"
    INDEX 01 00:05:00
"""


@pytest.mark.parametrize(("given", "encoding"), [(".", "utf-8-sig"), ("Live.cue", "cp1252")])
def test_a_cue_sheet_cuts_an_image_into_tracks(scan, tmp_path, given, encoding):
    sounds.save(tmp_path / "Live.flac", np.concatenate([sounds.song(seed, 3) for seed in range(3)]))
    put(tmp_path / "Live.cue", CUE.replace("\n", "\r\n").encode(encoding))
    items = scan(tmp_path / given).report["items"]
    assert [(item["id"], item["title"], item["label"], round(item["seconds"], 3)) for item in items] == [
        ("Live.flac#1", 'The "first" one', "Free Jazz", 2.2),
        ("Live.flac#2", "Second", "Free Jazz", 2.8),
        ("Live.flac#3", "Third", "Free Jazz", 4),
    ]


def test_a_cue_sheet_that_cannot_be_followed_leaves_its_image_whole(scan, tmp_path):
    sounds.save(tmp_path / "Live.flac", sounds.song(1))
    put(tmp_path / "Live.cue", CUE.replace("00:05:00", "00:01:00"))
    result = scan(tmp_path)
    assert list(result.items) == ["Live.flac"] and "line 14" in result.stdout


def test_lists_of_splits_in_json_need_not_have_the_same_keys(scan, tmp_path):
    lay_out(tmp_path, "{n}.wav")
    rows = [{"wav": f"{c.n + 10}.wav"} | ({"label": c.label} if c.split == "train" else {}) for c in CLIPS]
    put(tmp_path / "a.json", json.dumps({"train": rows[:6], "test": rows[6:]}))
    assert [item["split"] for item in scan(tmp_path / "a.json").report["items"]] == [c.split for c in CLIPS]


def test_what_a_table_holds_beside_its_rows_is_named(scan, tmp_path):
    lay_out(tmp_path, "{n}.wav", "a.csv", "My clips\nof May\npath,label", "{n}.wav,{label}")
    assert "2 lines above the table" in scan(tmp_path / "a.csv").stdout
    rows = [{"wav": f"{c.n + 10}.wav"} for c in CLIPS]
    put(tmp_path / "a.json", json.dumps({"clips": rows, "people": [{"name": "a"}]}))
    assert '"people"' in scan(tmp_path / "a.json").stdout


def test_a_folder_beside_train_is_a_split_if_the_labels_come_from_elsewhere(scan, tmp_path):
    for name, split in (("train", "train"), ("unseen", "test")):
        own = [clip for clip in CLIPS if clip.split == split]
        (tmp_path / "shards" / name).mkdir(parents=True)
        members = [(f"{c.n}.{end}", data) for c in own for end, data in (("cls", c.label), ("wav", c.bytes))]
        shard(tmp_path / f"shards/{name}/0.tar", members)
        for clip in own:
            put(tmp_path / f"loose/{name}/{clip.label}_{clip.n}.wav", clip.bytes)
    for result in (scan(tmp_path / "shards"), scan(tmp_path / "loose", "--label-from", "name:^[a-z]+")):
        assert_read(result)
        assert sorted(item["split"] for item in result.report["items"]) == ["train"] * 6 + ["unseen"] * 3


def test_lists_give_the_splits_where_the_folders_are_named_as_the_labels(scan, tmp_path):
    lay_out(tmp_path, "{label}/{n}.wav", "{split}.csv", "path,label", "{label}/{n}.wav,other")
    put(tmp_path / "metadata.csv", "a,b\n1,2\n")
    result = scan(tmp_path, "--label-from", "folder:1")
    assert_read(result, splits=True)
    assert "1 table (--label-from names the folders): metadata.csv" in result.stdout


def test_a_list_of_one_file_has_no_header(scan, tmp_path):
    lay_out(tmp_path, "{label}/{n}.wav")
    put(tmp_path / "test.txt", "bell/10.wav\n")
    assert [item["id"] for item in scan(tmp_path).report["items"] if item["split"] == "test"] == [
        "bell/10.wav"
    ]


@pytest.mark.parametrize(("key", "options"), [("genre", ()), ("kind", ("--label-column", "kind"))])
def test_partitions_of_a_manifest_get_their_columns_back(scan, tmp_path, key, options):
    lay_out(
        tmp_path, "audio/{n}.wav", "rows/split={split}/" + key + "={label}/0.csv", "path", "audio/{n}.wav"
    )
    assert_read(scan(tmp_path, *options), splits=True)


def test_the_files_of_a_sample_are_equally_long(scan, tmp_path):
    def sound(seed, seconds):
        return sounds.save(tmp_path / "a.wav", sounds.song(seed, seconds)).read_bytes()

    endings = lambda n: {"mix.wav": sound(n, 3), "bass.wav": sound(n + 9, 3 if n else 2), "cls": "0"}  # noqa: E731
    members = [(f"{n}.{ending}", content) for n in range(4) for ending, content in endings(n).items()]
    findings = scan(shard(tmp_path / "a.tar", members)).findings("damage")
    assert [(row["id"], row["cause"]) for row in findings] == [("0.bass.wav", "length_mismatch")]


def test_a_column_of_titles_names_the_items(scan, tmp_path):
    put(tmp_path / "a.tsv", "sequence\tTitle\nC G Am F\tFirst Song\nD A G\t\n")
    assert {item["id"]: item.get("title") for item in scan(tmp_path / "a.tsv").report["items"]} == {
        "1": "First Song",
        "2": None,
    }


@pytest.mark.parametrize("seed", range(8))
def test_each_member_of_an_archive_is_an_item_or_counted(scan, tmp_path, seed):
    rng = random.Random(seed)
    others = [
        "a/.hidden",
        "README.txt",
        "cover.jpg",
        "inner.zip",
        "b/words.txt",
        "notes.csv",
        "x.json",
        "y.cue",
    ]
    members = [(f"{rng.choice('ab')}/{rng.randrange(4)}.wav", clip.bytes) for clip in CLIPS]
    members += [(name, rng.choice(["", "[{", "a,b\n1,2\n"])) for name in rng.sample(others, rng.randrange(9))]
    rng.shuffle(members)
    result = scan(shard(tmp_path / "a.tar", members))
    skipped = [re.match(r"Skipped (\d+) (?:file|table|text file)", note) for note in result.report["notes"]]
    assert len(result.rows) + sum(int(count[1]) for count in skipped if count) == len(members)
