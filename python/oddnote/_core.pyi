import enum
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

_Path: TypeAlias = str | os.PathLike[str]
_Row: TypeAlias = list[int | str | None]
_Group: TypeAlias = tuple[str, list[str], list[_Row], _Row, list[float], list[int]]

version: str

class Error(ValueError): ...

class Location:
    file: Path

class ExportOptions: ...

class Options:
    method: str
    seed: int
    threshold: float | None
    features: str
    model: str
    versions: bool
    versions_by: str
    play_repeats: bool
    track: int | None
    root: _Path
    path_column: str
    label_column: str
    label_separator: str
    label_file: _Path
    label_from: str
    id_column: str
    split_column: str
    group_columns: list[str]
    path_template: str
    embeddings: _Path
    encoding: str
    select: list[str]
    ignore: list[str]
    fail_on: list[str]
    probabilities: bool
    threads: int
    cache: bool
    def configure(self, file: _Path, /) -> None: ...
    def read_verdicts(self, file: _Path, /) -> None: ...
    def set_remote(self, summarize: Callable[[list[Location]], Iterator[tuple[int, bytes]]], /) -> None: ...

class Watch:
    def __init__(self, options: Options, /) -> None: ...
    def progress(self) -> tuple[str, int, int]: ...
    def cancel(self) -> None: ...
    @property
    def cancelled(self) -> bool: ...

class Form(enum.Enum):
    files = 0
    folder = 1
    sequences = 2
    features = 3

class Dataset:
    form: Form
    name: str
    def add_item(
        self, id: str, labels: list[str], split: str, artist: str, file: _Path | None, sequence: str
    ) -> None: ...
    def append_features(self, numbers: npt.NDArray[Any], names: list[str], /) -> None: ...

class Report:
    input: str
    notes: list[str]
    rows: list[list[int]]
    def items_csv(self) -> bytes: ...
    def findings_csv(self) -> bytes: ...
    def page(self) -> bytes: ...
    def save(self, folder: _Path, verdicts: _Path | None, /) -> None: ...
    failed: bool
    def export(self, file: _Path, options: ExportOptions, /) -> list[str]: ...
    def frame_edits(
        self, options: ExportOptions, folder: _Path | None, /
    ) -> tuple[list[int], list[tuple[int, int, str]], str, list[str]]: ...
    def write_export(self, file: _Path, content: bytes, options: ExportOptions, /) -> None: ...

class Extracted:
    ids: list[str]
    labels: list[list[str]]
    splits: list[str]
    artists: list[str]
    faults: list[str]
    feature_names: list[str]
    features: npt.NDArray[np.float32]
    sequences: list[list[int | str]]

class Evaluation:
    tables: list[tuple[str, list[str], list[list[str]]]]
    notes: list[str]
    def markdown(self) -> str: ...
    def save(self, folder: _Path, /) -> None: ...

def run_command(arguments: list[bytes], /) -> int: ...
def read_dataset(inputs: Sequence[_Path], options: Options, /) -> Dataset: ...
def parse_table(table: bytes, folder: _Path, options: Options, /) -> Dataset: ...
def scan(dataset: Dataset, options: Options, /) -> Report: ...
def check(
    files: Sequence[_Path], label: str, against: Dataset, options: Options, /
) -> list[tuple[str, Report, list[tuple[str, float]]]]: ...
def summarize_files(files: Sequence[Location], options: Options, /) -> list[bytes]: ...
def extract_features(dataset: Dataset, options: Options, /) -> Extracted: ...
def extract_sequences(dataset: Dataset, options: Options, /) -> Extracted: ...
def align(
    dataset: Dataset, options: Options, label: str | None, aligner: str, /
) -> tuple[list[_Group], list[str]]: ...
def evaluate(dataset: Dataset, options: Options, truth: _Path | None, runs: int | None, /) -> Evaluation: ...
def unguard(cell: str, /) -> str: ...
def rules(names: list[str], /) -> str: ...
def export_options(
    verdicts: _Path | None, flags: bool, relabel: bool, repair_splits: bool, exclusions: bool, /
) -> ExportOptions: ...
