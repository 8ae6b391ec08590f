"""`oddnote align` and the sequence paper's methods, against parasail, MAFFT and SciPy."""

import random
import re
import subprocess

import numpy as np
import parasail
import pytest
from scipy import stats

ROOTS = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]
STEPS = [-5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 7]


def variant(ancestor, rng):
    steps = []
    for step in ancestor:
        fate = rng.randrange(20)
        steps += [[], [rng.choice(STEPS)], [step, rng.choice(STEPS)], [step]][min(fate, 3)]
    return steps


def family(name, size=8, length=50):
    """Variants of one melody, and a stranger, by id."""
    rng = random.Random(name)
    ancestor = rng.choices(STEPS, k=length)
    tunes = {f"{name}{k}": variant(ancestor, rng) for k in range(size)}
    return tunes | {f"{name}-stranger": rng.choices(STEPS, k=length)}


def write_groups(path, groups):
    rows = [
        f"{name}\t{label}\t{' '.join(map(str, tokens))}\n"
        for label, members in groups.items()
        for name, tokens in members.items()
    ]
    path.write_text("id\tlabel\tsequence\n" + "".join(rows), encoding="utf-8")
    return path


def letters(steps):
    return "".join(chr(ord("L") + step) for step in steps)


def records(fasta):
    return {lines[0].split()[0]: "".join(lines[1:]) for lines in map(str.splitlines, fasta.split(">")[1:])}


def matched_pairs(rows):
    """Every two equal symbols that share a column, each named by its row and its place in the sequence."""
    pairs = set()
    for a, b in ((a, b) for a in rows for b in rows if a < b):
        i = j = 0
        for x, y in zip(rows[a], rows[b], strict=True):
            i, j = i + (x != "-"), j + (y != "-")
            if x == y != "-":
                pairs.add((a, i, b, j))
    return pairs


@pytest.fixture
def tunes(tmp_path):
    return write_groups(tmp_path / "tunes.tsv", {name: family(name) for name in ("jig", "reel")})


@pytest.mark.parametrize("aligner", ["mafft", "progressive"])
def test_fasta_holds_every_member_with_the_stranger_last(run, tunes, aligner):
    rows = records(run("align", tunes, "--label", "jig", "--fasta", "--aligner", aligner).stdout)
    assert list(rows)[0] == "consensus:jig"
    assert list(rows)[-1] == "jig-stranger"
    assert len({len(row) for row in rows.values()}) == 1
    del rows["consensus:jig"]
    assert {name: row.replace("-", "") for name, row in rows.items()} == {
        name: letters(steps) for name, steps in family("jig").items()
    }


def test_alignment_agrees_with_mafft(run, tmp_path):
    members = {name: steps for name, steps in family("air", length=120).items() if "stranger" not in name}
    plain = tmp_path / "plain.fasta"
    plain.write_text("".join(f">{name} air [melody]\n{letters(steps)}\n" for name, steps in members.items()))
    mafft = subprocess.run(["mafft", "--quiet", "--text", plain], capture_output=True, text=True, check=True)
    theirs = matched_pairs(records(mafft.stdout))
    ours = matched_pairs(records(run("align", plain, "--fasta", "--no-consensus").stdout))
    assert len(ours) >= 0.99 * len(theirs)
    assert len(ours & theirs) > 0.85 * len(
        theirs
    )  # a gap beside equal symbols has several equally good places


def test_view_wraps_and_loses_nothing(run, tunes):
    text = run("align", tunes, "--width", 60).stdout
    assert re.findall(r"(?m)^(\w+): 9 sequences", text) == ["jig", "reel"]
    assert max(map(len, text.splitlines())) <= 60
    assert "\x1b" not in text
    shown = " ".join(re.findall(r"(?m)^reel3 +\d+% (.*)", text))
    assert [int(step) for step in re.findall(r"-?\d+", shown)] == family("reel")["reel3"]


def test_chords_are_shown_in_the_key_of_the_best_member(run, tmp_path):
    song = [(0, "maj"), (9, "min"), (5, "maj"), (7, "maj"), (0, "maj"), (4, "min"), (5, "maj"), (7, "maj")]

    def sheet(chords, key):
        return [f"{ROOTS[(root + key) % 12]}:{quality}" for root, quality in chords]

    sheets = {"a": sheet(song, 7), "b": sheet(song, 9), "c": sheet([*song[:5], (2, "min"), *song[6:]], 4)}
    lines = run("align", write_groups(tmp_path / "songs.tsv", {"song": sheets})).stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[3:]] == [
        "consensus G Em C D G Bm C D",
        "a 100% G Em C D G Bm C D",
        "b 100% -2 G Em C D G Bm C D",
        "c 88% +3 G Em C D G Am*C D",
    ]


def test_odd_names_and_words_stay_text(run, tmp_path):
    members = {"é" * 80: ["la", "\x1b[2J", "ré"], "two": ["la", "ré"]}
    table = write_groups(tmp_path / "words.tsv", {"red\x1b[31m": members})
    text = run("align", table).stdout
    assert "\x1b" not in text
    assert "…" + "é" * 32 + " " in text
    assert len(records(run("align", table, "--fasta").stdout)) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label", "waltz"], "'jig', 'reel'|'jig' and 'reel'"),
        (["--aligner", "muscle"], "mafft or progressive"),
        (["--width", "5"], "at least 40"),
    ],
)
def test_wrong_calls_name_their_cause(run, tunes, options, message):
    assert re.search(message, run("align", tunes, *options, code=2).stderr)


def test_pairwise_scorer_and_z_score_match_parasail_and_scipy(scan, tunes):
    members = {name: letters(steps) for name, steps in family("jig").items()}
    matrix = parasail.matrix_create(letters(range(-11, 12)), 10, -10)

    def similarity(a, b):
        return parasail.nw(a, b, 8, 4, matrix).score / max(len(a), len(b))

    means = [np.mean([similarity(members[a], members[b]) for b in members if b != a]) for a in members]
    result = scan(tunes, "--method", "pw-8-4/z-score")
    scores = [float(result.items[name]["score"]) for name in members]
    assert scores == pytest.approx(-stats.zscore(means), abs=1e-3)
    assert result.flagged == {"jig-stranger", "reel-stranger"}


def test_ensemble_flags_strangers_and_leaves_a_pair_unjudged(scan, tmp_path):
    groups = {"jig": family("jig"), "pair": family("pair", size=1)}
    result = scan(write_groups(tmp_path / "tunes.tsv", groups), "--method", "ensemble")
    assert result.flagged == {"jig-stranger"}
    assert result.items["pair0"]["score"] == ""


def test_an_aligned_fasta_is_scored_as_it_stands(scan, tmp_path):
    fasta = tmp_path / "rows.fasta"
    fasta.write_text(">a x\nABCDEF---\n>b x\nABCDEG---\n>c x\nABCDEH---\n>d x\n---ABCDEF\n")
    assert scan(fasta, "--method", "pid/threshold").flagged == {"d"}
    assert scan(fasta, "--method", "pid/threshold/mafft").flagged == set()
