"""Random tables in every dialect that oddnote reads, as pieces of bytes whose join is the file."""

import json
import random
from dataclasses import dataclass

LABELS = ("blués", "jazz", "rock 'n' roll")
NOTES = ("", "plain", "a, b", "a; b", 'say "hi"', "=1+1", "@ann", "-2 +2", "two\nlines", " padded ", "café")
ENCODINGS = [("utf-8", b"", None), ("utf-8", b"\xef\xbb\xbf", None), ("cp1252", b"", None)]
ENCODINGS += [("utf-16-le", b"\xff\xfe", None), ("utf-16-be", b"\xfe\xff", None), ("gb18030", b"", "gb18030")]


def random_rows(rng, count):
    spellings = ["{:.3f}", "{:.18e}", "{:+.2f}", "{:.1E}"]
    return [
        {"id": f"{n:03}", "label": LABELS[n % 3], "note": rng.choice(NOTES)}
        | {f"f{i}": rng.choice(spellings).format(rng.gauss(0, 9)) for i in range(3)}
        for n in range(count)
    ]


@dataclass
class Dialect:
    """`write(rows)` gives the same bytes for a row whatever the other rows are."""

    seed: int

    def __post_init__(self):
        rng = random.Random(self.seed)
        self.form = ["delimited", "delimited", "delimited", "lines", "list", "keyed", "nested"][self.seed % 7]
        self.encoding, self.mark, named = rng.choice(ENCODINGS)
        self.options = ["--encoding", named] if named else []
        self.delimiter, self.end = rng.choice(",;\t|"), rng.choice(["\n", "\r\n", "\r"])
        self.quote_all, self.indent = rng.random() < 0.3, rng.choice([None, 1])
        self.title = rng.choice(["", "", f"Clips of May{self.end}{self.end}", f"# made by hand{self.end}"])
        self.tail = rng.choice(["", self.end])
        self.suffix = {"delimited": ".csv", "lines": ".jsonl"}.get(self.form, ".json")

    def cell(self, text):
        special = self.quote_all or any(c in text for c in f'"\n{self.delimiter}')
        return '"' + text.replace('"', '""') + '"' if special else text

    def text(self, rows):
        dump = lambda value: json.dumps(value, ensure_ascii=False, indent=self.indent)  # noqa: E731
        if self.form == "lines":
            return "".join(json.dumps(row, ensure_ascii=False) + self.end for row in rows)
        if self.form == "keyed":
            return dump({row["id"]: {k: v for k, v in row.items() if k != "id"} for row in rows})
        if self.form != "delimited":
            return dump(rows if self.form == "list" else {"version": 2, "clips": rows, "by": ["me"]})
        lines = [rows[0].keys(), *(row.values() for row in rows)]
        return (
            self.title
            + "".join(self.delimiter.join(map(self.cell, line)) + self.end for line in lines)
            + self.tail
        )

    def write(self, rows):
        return self.mark + self.text(rows).encode(self.encoding)
