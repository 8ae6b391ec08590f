"""The steps around a scan: features, sequences, alignments, and measuring the detectors."""

from __future__ import annotations

import contextlib
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from . import _core
from ._inputs import Column, Data, dataset_of
from ._job import run
from ._options import Options, StrPath, native_options

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack

Token: TypeAlias = int | str


def _warn(faults: list[str]) -> None:
    for fault in faults:
        warnings.warn(fault, stacklevel=3)


def features(
    data: Data,
    labels: Column = None,
    *,
    rate: float | None = None,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """The features of audio files, as a table that `scan` takes. An unreadable file gives a warning.

    >>> import oddnote
    >>> table = oddnote.features(["demo/ambient/take-01.wav"], ["ambient"], features="paper")
    >>> table.loc["demo/ambient/take-01.wav", "label"], table.select_dtypes("number").shape
    ('ambient', (1, 76))
    """
    import pandas as pd

    native = native_options(options)
    watch = _core.Watch(native)
    found = run(
        lambda: _core.extract_features(dataset_of(data, native, options, rate, labels=labels), native),
        watch,
        progress,
    )
    _warn(found.faults)
    table = pd.DataFrame(found.features, pd.Index(found.ids, name="id"), found.feature_names, copy=False)
    for name, cells in (("artist", found.artists), ("split", found.splits)):
        if any(cells):
            table.insert(0, name, cells)
    table.insert(0, "label", [(native.label_separator or ";").join(names) for names in found.labels])
    return table


def read_sequence(file: StrPath, *, tune: int | None = None, **options: Unpack[Options]) -> list[Token]:
    """A melody as semitone steps, or a chord sheet as chords in its written key.

    `tune` picks one of a file's several tunes or annotations, from 1.

    >>> import oddnote, pathlib
    >>> _ = pathlib.Path("tune.abc").write_text("X:1\\nK:G\\nGAB2 GF|")
    >>> oddnote.read_sequence("tune.abc")
    [2, 2, -4, -1]
    >>> _ = pathlib.Path("song.cho").write_text("[G]Morning [Em7]on the [D/F#]river")
    >>> oddnote.read_sequence("song.cho")
    ['G:maj', 'E:min', 'D:maj']
    """
    native = native_options(options)
    found = _core.extract_sequences(_core.read_dataset([file], native), native)
    sequences = found.sequences
    if len(sequences) == 1 and not found.faults and tune in (None, 1):
        return sequences[0]
    for item, sequence in zip(found.ids, sequences, strict=True):
        if item.endswith(f"#{tune}"):
            return sequence
    advice = f"{file} holds {len(sequences)} readable sequences; choose one with tune="
    raise _core.Error("; ".join([*found.faults, advice] if sequences else found.faults or [advice]))


@dataclass(frozen=True, eq=False)
class Alignment:
    """The members of one label side by side. None stands in a gap."""

    label: str
    rows: pd.DataFrame
    """A row for each id, the closest to the consensus first."""
    consensus: list[Token | None]
    agreement: dict[str, float]
    """Of the columns that a member or the consensus fills, the share where they are equal."""
    key_shift: dict[str, int]
    """The semitones by which a member's chords were moved."""


def align(
    data: Data,
    labels: Column = None,
    *,
    ids: Column = None,
    label: str | None = None,
    aligner: str = "mafft",
    progress: bool | None = None,
    **options: Unpack[Options],
) -> list[Alignment]:
    """Aligns the sequences of each label, or of `label` alone. `aligner` is `mafft` or `progressive`.

    >>> import oddnote
    >>> tune, shortened = [4, 3, -2, 5, 1, -7, 2, 0, -4], [4, 3, -2, 5, -7, 2, 0, -4]
    >>> [group] = oddnote.align([tune, tune, shortened], ids=["a", "b", "c"])
    >>> group.rows.loc["c"].tolist(), group.consensus
    ([4, 3, -2, 5, None, -7, 2, 0, -4], [4, 3, -2, 5, 1, -7, 2, 0, -4])
    """
    import pandas as pd

    native = native_options(options)
    groups, faults = run(
        lambda: _core.align(
            dataset_of(data, native, options, labels=labels, ids=ids), native, label, aligner
        ),
        _core.Watch(native),
        progress,
    )
    _warn(faults)
    return [
        Alignment(
            name,
            pd.DataFrame(rows, pd.Index(members, name="id"), dtype=object),
            consensus,
            dict(zip(members, agreement, strict=True)),
            dict(zip(members, shifts, strict=True)),
        )
        for name, members, rows, consensus, agreement, shifts in groups
    ]


class Evaluation:
    """How well each method finds faults in a collection. Its text is that of `oddnote evaluate`."""

    def __init__(self, native: _core.Evaluation) -> None:
        self._native = native

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """By the stem of the file that `save` writes."""
        import pandas as pd

        tables = {name: pd.DataFrame(rows, columns=header) for name, header, rows in self._native.tables}
        for table in tables.values():
            for column in table.columns:
                with contextlib.suppress(ValueError):  # a column of names
                    table[column] = pd.to_numeric(table[column])
        return tables

    @property
    def notes(self) -> list[str]:
        return self._native.notes

    def save(self, folder: StrPath) -> None:
        """Writes the tables and plots, as `oddnote evaluate --out` does."""
        self._native.save(folder)

    def __repr__(self) -> str:
        return self._native.markdown()

    _repr_markdown_ = __repr__


def evaluate(
    data: Data,
    labels: Column = None,
    *,
    truth: StrPath | None = None,
    runs: int | None = None,
    progress: bool | None = None,
    **options: Unpack[Options],
) -> Evaluation:
    """Plants faults in a labelled collection `runs` times, and measures how many each method finds.

    `truth` is a table of known faults, with the column `id`.

    >>> import numpy as np, oddnote
    >>> matrix = np.random.default_rng(0).normal(size=(120, 6)) + 5 * np.eye(3).repeat(40, 0).repeat(2, 1)
    >>> evaluation = oddnote.evaluate(matrix, np.repeat(["folk", "jazz", "rock"], 40), runs=2)
    >>> "auto" in set(evaluation.tables["planted"]["method"])
    True
    """
    native = native_options(options)
    watch = _core.Watch(native)
    return Evaluation(
        run(
            lambda: _core.evaluate(dataset_of(data, native, options, labels=labels), native, truth, runs),
            watch,
            progress,
        )
    )
