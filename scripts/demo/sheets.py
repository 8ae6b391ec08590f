"""Songs as chord sheets: each as several players might have written it down, in a key of their own."""

from random import Random

from .collection import Collection, Fault

SONGS = {  # verse, chorus and bridge, in C
    "blue-door": ("C Am F G C Am Dm G", "F G Em Am F G C G", "Dm Em F G"),
    "night-bus": ("Am G F E Am G F E", "Dm Am Dm E F C Dm E", "F Fm C E"),
    "paper-boats": ("C E Am F C E F Fm", "C A D G C A Dm G", "Am D Am G"),
    "slow-river": ("C Bb F C Eb Bb F C", "Ab Bb C Gm Ab Eb Bb G", "F Gm F Bb"),
    "tin-roof": ("C Em Bm D C Em D G", "Am Bm C D Em A C B", "Em D A B"),
}
VERSIONS_PER_SONG = 6
ROOTS = ("C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B")
EASY_KEYS = (0, 2, 4, 5, 7, 9)
WORDS = ("morning", "window", "river", "turning", "slowly", "homeward", "golden", "shadow", "calling", "over")
WORD_WIDTH = 9


def triad(name: str, key: int) -> tuple[int, bool]:
    """The root, moved to `key`, and whether the chord is minor."""
    return ROOTS.index(name.removesuffix("m")) + key, name.endswith("m")


def chord(random: Random, name: str, key: int) -> str:
    """Moved to `key`, now and then with a colour note or heard as its relative."""
    root, minor = triad(name, key)
    if random.random() < 0.05:
        root, minor = root + (3 if minor else -3), not minor
    colour = random.choice(["7", "add9"]) if random.random() < 0.15 else ""
    return ROOTS[root % 12] + ("m" if minor else "") + colour


def sung_lines(random: Random, chords: list[str], inline: bool) -> list[str]:
    words = random.sample(WORDS, len(chords))
    if inline:
        return [" ".join(f"[{name}]{word}" for name, word in zip(chords, words, strict=True))]
    return ["".join(text.ljust(WORD_WIDTH) for text in line).rstrip() for line in (chords, words)]


def version(random: Random, song: str, inline: bool = False) -> str:
    """Chords over lyrics, or ChordPro if `inline`."""
    sections = dict(zip(("Verse", "Chorus", "Bridge"), SONGS[song], strict=True))
    form = ["Verse", "Chorus", "Verse", "Chorus", "Bridge", "Chorus"]
    if random.random() < 0.3:
        form.pop()
    key, lines = random.choice(EASY_KEYS), []
    for section in form:
        lines.append(f"{{comment: {section}}}" if inline else f"[{section}]")
        chords = [chord(random, name, key) for name in sections[section].split()]
        for i in range(0, len(chords), 4):
            lines += sung_lines(random, chords[i : i + 4], inline)
        lines.append("")
    return "\n".join(lines)


def add_sheets(collection: Collection, random: Random) -> None:
    for song in SONGS:
        for number in range(1, VERSIONS_PER_SONG + 1):
            inline = number % 3 == 0
            item = f"{song}/version-{number}.{'cho' if inline else 'txt'}"
            collection.add(item, version(random, song, inline))

    collection.plant(Fault("blue-door/version-7.txt", "mislabel", "night-bus"), version(random, "night-bus"))
