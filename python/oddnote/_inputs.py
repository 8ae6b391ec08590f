"""Turns what a user holds into the library's dataset.

NumPy and pandas are imported where they are needed, here and elsewhere, so that the command starts quickly.
"""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Iterable, Sized
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from . import _core
from ._options import StrPath

if TYPE_CHECKING:
    import numpy.typing as npt
    import pandas as pd

Data: TypeAlias = "StrPath | pd.DataFrame | npt.NDArray[Any] | Iterable[StrPath] | Iterable[Iterable[object]]"
Column: TypeAlias = "Iterable[object] | None"

FLOAT_COLUMNS_AS_TEXT = 8  # enough for the table reader to know a feature table when it sees one


def dataset_of(data: Data, options: _core.Options, **columns: Column) -> _core.Dataset:
    """`columns` are any of labels, ids, splits and artists."""
    given = {name: values for name, values in columns.items() if values is not None}
    if isinstance(data, str | os.PathLike) and not given:
        return _core.read_dataset([data], options)

    import numpy as np
    import pandas as pd

    if isinstance(data, str | os.PathLike | pd.DataFrame) and given:
        raise TypeError(f"a path or a data frame brings its own {' and '.join(given)}")
    if isinstance(data, pd.DataFrame):
        return _from_frame(data, options)
    if hasattr(data, "toarray"):
        raise TypeError("a sparse matrix must be made dense first, with .toarray()")
    if hasattr(data, "__array__") and np.asarray(data).dtype.kind in "fiub":
        return _from_matrix(np.asarray(data), given)
    if isinstance(data, dict | bytes) or not isinstance(data, Iterable):
        raise TypeError(f"expected a path, a data frame, a matrix or a list, not {type(data).__name__}")
    rows: list[Any] = list(data)
    if _are_measurements(rows):
        return _from_matrix(_stacked(rows), given)
    return _from_list(rows, given)


def _are_measurements(rows: list[Any]) -> bool:
    """Floats are features, unless they are whole numbers in rows of several lengths: those are tokens."""
    import numpy as np

    if not rows or not all(_is_list(row) and isinstance(row, Sized) for row in rows):
        return False
    if any(isinstance(cell, float | np.floating) and cell % 1 > 0 for cell in rows[0]):
        return True
    return set(map(len, rows)) == {len(rows[0])} - {0} and np.asarray(list(rows[0])).dtype.kind in "fc"


def _stacked(rows: list[Any]) -> npt.NDArray[Any]:
    import numpy as np

    try:
        matrix = np.array(rows)
        return matrix if matrix.dtype.kind == "f" else np.array(matrix.tolist(), dtype=float)
    except (TypeError, ValueError) as error:
        raise _core.Error(f"rows of features must hold real numbers, equally many each: {error}") from None


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _text(value: Any) -> str:
    import pandas as pd

    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if pd.isna(value) else str(value)


def _name(value: Any) -> str:
    """A missing value turns a column of integers into floats, but its labels are still `1`, not `1.0`."""
    import numpy as np

    return _text(int(value) if isinstance(value, float | np.floating) and value.is_integer() else value)


def _tokens(row: Any) -> str:
    if not _is_list(row):
        return _text(row)
    words = [str(token) for token in row]
    for word in words:
        if word.split() != [word]:
            raise _core.Error(f"a token must be one word, not {word!r}")
    return " ".join(words)


def frame_in(data: object) -> pd.DataFrame | None:
    """Tells a data frame without importing pandas."""
    pandas = sys.modules.get("pandas")
    return cast("pd.DataFrame", data) if pandas and isinstance(data, pandas.DataFrame) else None


def frame_parts(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[int], list[int]]:
    """The frame with its named index as columns, the places of those that the table reader sees, and the rest."""
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(drop=set(frame.index.names) <= set(frame.columns))
    if frame.columns.nlevels > 1:
        frame = frame.set_axis(
            [".".join(str(name) for name in names if name != "") for names in frame.columns], axis=1
        )
    fractional = [
        i for i, dtype in enumerate(frame.dtypes) if dtype.kind == "f" and (frame.iloc[:, i] % 1 > 0).any()
    ]
    bulk = fractional[FLOAT_COLUMNS_AS_TEXT:]
    return frame, sorted(set(range(frame.shape[1])) - set(bulk)), bulk


def _from_frame(frame: pd.DataFrame, options: _core.Options) -> _core.Dataset:
    """The table reader gives columns their roles, as in a file. The bulk of a wide table bypasses it."""
    import pandas as pd

    frame, seen, bulk = frame_parts(frame)
    table = frame.iloc[:, seen]
    if (blank := table.isna().all(axis=1).to_numpy()).any():
        # The reader passes over blank rows, which would put the later ones out of step with the frame.
        raise _core.Error(f"row {blank.argmax()} of the data frame is empty; drop or fill it first")
    for i, (name, values) in enumerate(table.items()):
        if pd.api.types.is_object_dtype(values) and any(map(_is_list, values)):
            table.isetitem(i, [cell_text(cell, str(name)) for cell in values])
        elif values.dtype.kind == "f" and _are_whole(values.dropna()):
            table.isetitem(i, values.astype("Int64").array)  # as in _name

    text = table.to_csv(index=False).encode(errors="surrogateescape")
    dataset = _core.parse_table(text, Path.cwd(), options)
    dataset.name = "data frame"
    if bulk and dataset.form == _core.Form.features:
        numbers = frame.iloc[:, bulk]
        dataset.append_features(numbers.to_numpy("float32", na_value=float("nan")), list(map(str, numbers)))
    return dataset


def _are_whole(values: pd.Series[float]) -> bool:
    return bool(((values % 1 == 0) & (values.abs() < 2.0**63)).all())


def cell_text(cell: Any, column: str) -> str:
    if column.lower() in ("sequence", "tokens"):
        return _tokens(cell)
    return json.dumps([_name(value) for value in cell]) if _is_list(cell) else _name(cell)


def _from_matrix(matrix: npt.NDArray[Any], columns: dict[str, Iterable[object]]) -> _core.Dataset:
    if matrix.ndim != 2:
        raise _core.Error(f"a matrix needs a row for each item, but the array's shape is {matrix.shape}")
    dataset = _listed("matrix", _core.Form.features, [(None, "")] * len(matrix), columns)
    dataset.append_features(
        matrix if matrix.dtype in ("float32", "float64") else matrix.astype("float32"), []
    )
    return dataset


def _from_list(rows: list[Any], columns: dict[str, Iterable[object]]) -> _core.Dataset:
    if all(isinstance(row, str | os.PathLike) for row in rows):
        columns.setdefault("ids", [os.fspath(row) for row in rows])
        return _listed("files", _core.Form.files, [(Path(row).absolute(), "") for row in rows], columns)
    return _listed("sequences", _core.Form.sequences, [(None, _tokens(row)) for row in rows], columns)


def _are_indicators(labels: list[Any]) -> bool:
    if not all(_is_list(row) and isinstance(row, Sized) and len(row) == len(labels[0]) for row in labels):
        return False
    values = {value for row in labels for value in row}
    return values == {0, 1} and len(labels[0]) > 1


def _listed(
    name: str, form: _core.Form, contents: list[tuple[Path | None, str]], columns: dict[str, Iterable[object]]
) -> _core.Dataset:
    """`contents` has each item's file and sequence."""
    cells: dict[str, list[Any]] = {
        role: [""] * len(contents) for role in ("ids", "labels", "splits", "artists")
    }
    for role, values in columns.items():
        if isinstance(values, dict | set):
            raise TypeError(
                f"{role} must be in the items' order, which a {type(values).__name__} does not give"
            )
        cells[role] = list(values)
        if not _is_list(values) or len(cells[role]) != len(contents):
            raise _core.Error(f"{role} needs one entry for each of the {len(contents)} items")
    if _are_indicators(cells["labels"]):
        raise _core.Error("the labels look one-hot; give each item its label, or its list of labels")

    dataset = _core.Dataset()
    dataset.name, dataset.form = name, form
    for (file, sequence), item, label, split, artist in zip(contents, *cells.values(), strict=True):
        labels = [text for text in map(_name, label if _is_list(label) else [label]) if text]
        dataset.add_item(_name(item), labels, _name(split), _name(artist), file, sequence)
    return dataset
