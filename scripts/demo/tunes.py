"""Tune families in ABC: each tune as several singers might have remembered it."""

from random import Random

from .collection import Collection, Fault

FAMILIES = ("ferry-reel", "harvest-air", "lantern-waltz", "millers-march", "winter-carol")
VARIANTS_PER_FAMILY = 7
KEYS = "CDFGA"
LETTERS = "CDEFGAB"
RHYTHMS = {  # the lengths of a bar's notes, in eighths
    "4/4": [(2, 2, 2, 2), (3, 1, 2, 2), (2, 1, 1, 2, 2), (1, 1, 1, 1, 2, 2), (2, 2, 1, 1, 2)],
    "3/4": [(2, 2, 2), (3, 1, 2), (2, 1, 1, 2), (1, 1, 2, 2), (2, 1, 1, 1, 1)],
}

Bar = list[tuple[int, int]]  # each note's scale degree and length
Tune = tuple[str, list[Bar]]  # the metre and the bars


def phrase(random: Random, metre: str, last_degree: int) -> list[Bar]:
    """Four bars that wander and come to rest."""
    bars, degree = [], random.choice([0, 2, 4, 7])
    for _ in range(3):
        bar = []
        for length in random.choice(RHYTHMS[metre]):
            bar.append((degree, length))
            step = random.choice([-4, -3, -2, -2, -1, -1, -1, 0, 1, 1, 1, 2, 2, 3, 4])
            degree += step if -2 <= degree + step <= 8 else -step
        bars.append(bar)
    return [*bars, [(last_degree + 1, 2), (last_degree, sum(RHYTHMS[metre][0]) - 2)]]


def compose(random: Random, metre: str) -> Tune:
    return metre, phrase(random, metre, 4) + phrase(random, metre, 2) + phrase(random, metre, 0)


def vary(random: Random, bar: Bar) -> Bar:
    notes: Bar = []
    for degree, length in bar:
        chance = random.random()
        if chance < 0.06:
            notes.append((degree + random.choice([-1, 1]), length))
        elif chance < 0.12 and length == 2:
            notes += [(degree, 1), (degree + random.choice([-1, 0, 1]), 1)]
        elif chance > 0.96 and notes:
            notes[-1] = (notes[-1][0], notes[-1][1] + length)
        else:
            notes.append((degree, length))
    return notes


def abc_note(key: str, degree: int, length: int) -> str:
    octave, step = divmod(LETTERS.index(key) + degree, 7)
    name = LETTERS[step] + "," * -octave if octave <= 0 else LETTERS[step].lower() + "'" * (octave - 1)
    return name + (str(length) if length > 1 else "")


def variant(random: Random, tune: Tune, title: str, number: int = 1) -> str:
    metre, bars = tune
    key = random.choice(KEYS)
    written = [" ".join(abc_note(key, *note) for note in vary(random, bar)) for bar in bars]
    lines = [" | ".join(written[i : i + 4]) + " |" for i in range(0, len(written), 4)]
    return f"X:{number}\nT:{title}\nM:{metre}\nL:1/8\nK:{key}\n" + "\n".join(lines) + "]\n"


def add_families(collection: Collection, random: Random) -> dict[str, Tune]:
    """Files one variant in the wrong family. Returns the tune of each."""
    tunes = {family: compose(random, "3/4" if "waltz" in family else "4/4") for family in FAMILIES}
    for family, tune in tunes.items():
        for number in range(1, VARIANTS_PER_FAMILY + 1):
            collection.add(f"{family}/variant-{number}.abc", variant(random, tune, family))

    misfiled = variant(random, tunes["millers-march"], "ferry-reel")
    collection.plant(Fault("ferry-reel/variant-8.abc", "mislabel", "millers-march"), misfiled)
    return tunes


def add_tunes(collection: Collection, random: Random) -> None:
    add_families(collection, random)
    stranger = variant(random, compose(random, "4/4"), "winter-carol")
    collection.plant(Fault("winter-carol/variant-8.abc", "outlier"), stranger)
