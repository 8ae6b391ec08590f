"""Generated scores and annotations, read by `oddnote sequence` and by abc2midi, music21 and mir_eval."""

import csv
import io
import itertools
import math
import random
import subprocess
import zipfile

import mir_eval
import music21
import pytest

ROOTS = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]


@pytest.fixture
def sequences(run):
    def sequences(path, *options):
        rows = csv.DictReader(io.StringIO(run("sequence", path, *options).stdout), delimiter="\t")
        return [row["sequence"].split() for row in rows]

    return sequences


def steps(pitches):
    return [str(int(math.fmod(b - a, 12))) for a, b in itertools.pairwise(pitches)]


def abc_bar(rng):
    """Four quarter notes' worth, at L:1/8."""

    def note():
        return (
            rng.choice(["", "", "", "", "^", "_", "="])
            + rng.choice("CDEFGABcdefgab")
            + rng.choice(["", "", "", ",", "'"])
        )

    def tied():
        pitch = note()
        return f"{pitch}-{pitch}"

    beats = [
        lambda: note() + "2",
        lambda: note() + rng.choice(["", ">", "<"]) + note(),
        lambda: "(3" + note() + note() + note(),
        lambda: '"Am"{ag}' + note() + "z",
        lambda: f"({note()}/{note()}/){note()}",
        tied,
    ]
    return " ".join(rng.choice(beats)() for _ in range(4))


def abc_tune(rng, number):
    key = rng.choice(["C", "G", "Bb", "F#m", "Ador", "Dmix", "E Phrygian", "Flyd", "Ebmaj", "Bloc", "D ^g"])
    forms = ["|:{}|{}:|{}|{}|]", "{}|{}::{}|{}:|", "|:{}|1 {}:|2 {}||{}|]", "|:{}|[1,2 {}:|[3 {}||[K:A]{}|]"]
    body = rng.choice(forms).format(*(abc_bar(rng) for _ in range(4)))
    return f"X:{number}\nT:Tune\nM:4/4\nL:1/8\nK:{key}\n{body}\n\n"


def played_by_abc2midi(book, number, out):
    subprocess.run(
        ["abc2midi", book, str(number), "-NGRA", "-NGUI", "-o", out], check=True, capture_output=True
    )
    midi = music21.midi.MidiFile()
    midi.readstr(out.read_bytes())
    return [event.pitch for track in midi.tracks for event in track.events if event.isNoteOn()]


def test_abc_and_midi_agree_with_abc2midi(sequences, tmp_path):
    rng = random.Random(1)
    book = tmp_path / "book.abc"
    book.write_text("".join(abc_tune(rng, number) for number in range(1, 61)))
    (tmp_path / "midi").mkdir()
    expected = [steps(played_by_abc2midi(book, n, tmp_path / f"midi/{n:02}.mid")) for n in range(1, 61)]
    assert sequences(book, "--play-repeats") == expected
    assert sequences(tmp_path / "midi") == expected


@pytest.mark.parametrize(
    ("fields", "music", "written_out"),
    [
        ("U:W = !accent!\nU:J = !tenuto!", "WC JD E F|", None),
        ('U:k = !accent!\nU:s = "^up"', 'kC sD "sus"kE kF', "C D E F"),
        ("m: ~G3 = GAG", "~G3 c|~G3/2 A/ G,2|", "GAG c|G3/2 A/ G,2|"),
        ("m: ~n2 = (3o/n/m/ n", "~G2 ~B2|~C,2 ~^f2|", "(3A/G/F/ G (3c/B/A/ B|(3D,/C,/B,,/ C, (3g/^f/e/ f|"),
        ("m: Q = CQ\nm: Tn = !accent!n/p/", '"Q"Q TA|[m:Q = FE]Q c2|', "C A/c/|FE c2|"),
    ],
)
def test_abc_symbols_and_macros(run, tmp_path, fields, music, written_out):
    """abc2midi knows the symbols H to W and no macros, so it plays the others written out."""
    tune = "X:1\nT:Tune\nM:2/4\nL:1/8\n{}K:G\n{}\n"
    plain = tmp_path / "plain.abc"
    plain.write_text(tune.format("", written_out) if written_out else tune.format(fields + "\n", music))
    expected = steps(played_by_abc2midi(plain, 1, tmp_path / "plain.mid"))
    for text in (tune.format(fields + "\n", music), f"{fields}\n\n" + tune.format("", music)):
        (tmp_path / "tune.abc").write_text(text)
        (row,) = csv.DictReader(io.StringIO(run("sequence", tmp_path / "tune.abc").stdout), delimiter="\t")
        assert row["sequence"].split() == expected


def random_part(rng, lowest):
    """Eight bars of notes, chords and rests, some tied over the bar line, and the pitches of its top line."""
    part, top = music21.stream.Part([music21.meter.TimeSignature("3/4")]), []
    while (left := 24 - part.highestTime) > 0:
        length, pitch = min(left, rng.choice([0.5, 0.5, 1, 1.5, 2])), rng.randrange(lowest, lowest + 18)
        if rng.random() < 0.1:
            part.append(music21.note.Rest(quarterLength=length))
            continue
        pitches = [pitch - 4, pitch] if rng.random() < 0.2 else None
        event = music21.chord.Chord(pitches) if pitches else music21.note.Note(pitch)
        event.quarterLength = length
        part.append(event)
        top.append(pitch)
    return part.makeNotation(), top


@pytest.mark.parametrize("form", ["musicxml", "mxl", "midi"])
def test_scores_written_by_music21(sequences, tmp_path, form):
    rng = random.Random(2)
    for number in range(3):
        (upper, tune), (lower, bass) = random_part(rng, 64), random_part(rng, 40)
        path = music21.stream.Score([upper, lower]).write(form, tmp_path / f"{number}.{form}")
        assert sequences(path) == [steps(tune)]
        assert sequences(path, "--track", 3 if form == "midi" else 2) == [steps(bass)]


def test_kern_agrees_with_music21(sequences, tmp_path):
    rng = random.Random(3)

    def pitch(letters):
        return rng.choice(letters) * rng.choice([1, 2]) + rng.choice(["", "", "#", "-", "n"])

    lines = ["**kern\t**kern", "*M2/4\t*M2/4"]
    for bar in range(1, 41):
        held, bass = pitch("cdefgab"), "2" + pitch("CDEFGAB")
        first, second = rng.choice(
            [(f"[4{held}", f"4{held}]"), (f"4.{held}", "8r"), (f"8{held}L", "4." + pitch("ceg"))]
        )
        lines += [f"={bar}\t={bar}", f"{bass}\t{first}", f".\t{second}"]
    path = tmp_path / "score.krn"
    path.write_text("\n".join([*lines, "==\t==", "*-\t*-", ""]))
    top = music21.converter.parse(path, forceSource=True, storePickle=False).parts[0].stripTies()
    assert sequences(path) == [steps([note.pitch.midi for note in top.flatten().notes])]


def test_harte_labels_agree_with_mir_eval(sequences, tmp_path):
    roots = [letter + sign for letter in "CDEFGAB" for sign in ["", "#", "b", "bb"]]
    shorthands = (
        "maj min dim aug 7 maj7 min7 dim7 hdim7 minmaj7 maj6 min6 9 maj9 min9 sus2 sus4 1 5 11 min11 13 min13"
    )
    kinds = [*shorthands.split(), "(3,5,b7)", "(b3,5)", "min(*b3)", "maj(*3,9)", "7(#9)", "sus4(b3)"]
    labels = ["N", "X", *roots] + [
        f"{root}:{kind}{bass}" for root in roots for kind in kinds for bass in ["", "/5"]
    ]
    random.Random(4).shuffle(labels)
    path = tmp_path / "song.lab"
    path.write_text("".join(f"{at} {at + 1.001} {label}\n" for at, label in enumerate(labels)))
    encoded = map(mir_eval.chord.encode, labels)
    names = [ROOTS[root] + (":min" if notes[3] else ":maj") for root, notes, _ in encoded if root >= 0]
    assert sequences(path) == [[name for name, _ in itertools.groupby(names)]]


def test_an_archive_is_unpacked_only_up_to_the_limit(scan, tmp_path):
    (tmp_path / "tunes").mkdir()
    (tmp_path / "tunes/good.abc").write_text("X:1\nK:C\nCDEF|GABc|\n")
    with zipfile.ZipFile(tmp_path / "tunes/large.mxl", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("score.musicxml", b" " * (129 << 20))
    (finding,) = scan(tmp_path).findings("unreadable")
    assert finding["id"] == "tunes/large.mxl"
    assert "bytes unpacked" in finding["reason"]
