"""Small tables with known faults."""

import csv
import random


def write(path, rows, **dialect):
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(
            file, list(rows[0]), delimiter="\t" if path.suffix == ".tsv" else ",", **dialect
        )
        writer.writeheader()
        writer.writerows(rows)
    return path


def read(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t" if path.suffix == ".tsv" else ","))


def feature_rows(labels=("blues", "jazz", "rock"), size=30, columns=8, seed=1):
    """Classes that lie far apart. The row `wrong` is of the second class, filed under the first."""
    rng = random.Random(seed)
    centres = [[rng.gauss(0, 5) for _ in range(columns)] for _ in labels]

    def row(name, label, centre):
        return {"id": name, "label": label} | {
            f"f{i}": f"{rng.gauss(x, 1):.4f}" for i, x in enumerate(centre)
        }

    rows = [row(f"c{k}-{i}", label, centres[k]) for k, label in enumerate(labels) for i in range(size)]
    return [*rows, row("wrong", labels[0], centres[min(1, len(labels) - 1)])]


def sequence_rows(groups=8, size=6, length=50, seed=1):
    """Families of melodies. The row `wrong` is of `tune1`, filed under `tune0`."""
    rng = random.Random(seed)
    steps = [-5, -4, -3, -2, -2, -1, 0, 1, 2, 2, 3, 4, 5]
    themes = [rng.choices(steps, k=length) for _ in range(groups)]

    def row(name, label, theme):
        varied = [rng.choice(steps) if rng.random() < 0.15 else step for step in theme]
        return {"id": name, "label": label, "sequence": " ".join(map(str, varied))}

    rows = [row(f"t{k}-{i}", f"tune{k}", theme) for k, theme in enumerate(themes) for i in range(size)]
    return [*rows, row("wrong", "tune0", themes[1])]


def abc_tune(sequence, number=1):
    """The intervals as a tune in ABC, folded into two octaves."""
    names = ["=C", "^C", "=D", "^D", "=E", "=F", "^F", "=G", "^G", "=A", "^A", "=B"]
    pitches = [12]
    for step in map(int, sequence.split()):
        pitches.append((pitches[-1] + step) % 24)
    notes = [names[p % 12].lower() if p >= 12 else names[p] for p in pitches]
    bars = [" ".join(notes[i : i + 4]) for i in range(0, len(notes), 4)]
    return f"X:{number}\nM:4/4\nL:1/4\nK:C\n{' | '.join(bars)} |]\n\n"
