"""Scores and chord sheets as a scan sees them."""

import subprocess

import pytest

HEAD = "X:1\nM:4/4\nL:1/8\n"
FIRST, SECOND = "GABc d2Bd|e2ce d2B2|cBAG FGAB|A2F2 G4", "gfed e2dB|cdec B2G2|ABcd efga|f2d2 g4"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode("latin-1"))
    return folder


def test_a_book_gives_an_item_per_tune_and_a_finding_for_the_broken_one(scan, tmp_path):
    book = f"X:1\nT:Bourrée à trois\nK:G\n{FIRST}|\n\nX:2\nK:?\nABC|\n\nX:3\nK:G\n{SECOND}|\n"
    result = scan(write(tmp_path, {"dances/book.abc": book}))
    assert sorted(result.items) == [f"dances/book.abc#{number}" for number in (1, 2, 3)]
    (finding,) = result.findings("unreadable")
    assert finding["id"] == "dances/book.abc#2"
    assert finding["reason"].startswith("Line 7:")


def test_repeats_key_octave_and_tempo_do_not_tell_copies_apart(scan, tmp_path):
    files = {
        "one/marked.abc": f"{HEAD}K:G\n|:{FIRST}::{SECOND}:|\n",
        "two/written.abc": f"{HEAD}K:G\n{FIRST}|{FIRST}|{SECOND}|{SECOND}|]\n",
        "three/moved.abc": f"{HEAD}Q:1/4=200\nK:Gb octave=-1\n|:{FIRST}::{SECOND}:|\n",
    }
    result = scan(write(tmp_path, files))
    assert {name for row in result.findings("repeat") for name in (row["id"], row["other_id"])} == set(files)


def test_one_song_in_two_keys_and_under_a_capo(scan, tmp_path):
    in_g = "G D Em C\nSome words\nG D C G\nAm Bm C D\nEm C G D\n"
    in_a = "A E Fism D\nSome words\nA E D A\nHm Cism D E\nFism D A E\n"
    result = scan(
        write(tmp_path, {"song/g.txt": in_g, "song/a.txt": in_a, "song/capo.txt": "Capo 2\n" + in_g}),
        "--label-from",
        "folder:1",
    )
    items = result.items
    assert not result.flagged
    assert int(items["song/g.txt"]["key_shift"]) - int(items["song/a.txt"]["key_shift"]) == 2
    assert "capo" in items["song/capo.txt"]["remarks"]
    assert "German" in items["song/a.txt"]["remarks"]


STEPS = [str(step) for step in range(-11, 12)]
CHORDS = [
    f"{root}:{third}"
    for root in ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]
    for third in ("maj", "min")
]


@pytest.mark.parametrize("words", [STEPS, CHORDS])
def test_every_symbol_survives_mafft(run, tmp_path, words):
    table = f"id\tlabel\tsequence\na b\tone\t{' '.join(words)}\nc\tone\t{' '.join(words[:9] + words[12:])}\n"
    write(tmp_path, {"table.tsv": table})
    source = write(tmp_path, {"plain.fasta": run("sequence", tmp_path / "table.tsv", "--fasta").stdout})
    aligned = subprocess.run(
        ["mafft", "--text", source / "plain.fasta"], check=True, capture_output=True, text=True
    )
    assert "---" in aligned.stdout
    write(tmp_path, {"aligned.fasta": aligned.stdout})
    assert run("sequence", tmp_path / "aligned.fasta").stdout == table
