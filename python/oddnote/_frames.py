"""Applies an export's edits to the data frame that was scanned."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from ._inputs import cell_text, frame_parts

if TYPE_CHECKING:
    import pandas as pd


def edited(
    frame: pd.DataFrame, dropped: list[int], cells: list[tuple[int, int, str]], added: str
) -> pd.DataFrame:
    """`cells` holds a row, a column of the table that the scan saw, and its new text."""
    import numpy as np
    import pandas as pd

    flat, seen, _ = frame_parts(frame)
    levels = flat.shape[1] - frame.shape[1]  # of the index, which lead the columns of `flat`
    changes: dict[int, dict[int, str]] = {}
    for row, column, text in cells:
        changes.setdefault(column, {})[row] = text

    result = frame.copy()
    for column, texts in changes.items():
        if column == len(seen):
            result[added] = [texts.get(row) for row in range(len(frame))]
        elif (place := seen[column]) >= levels:
            result.isetitem(place - levels, _changed(flat.iloc[:, place], texts).array)
        else:
            index = result.index.to_frame(index=False)
            index.isetitem(place, _changed(flat.iloc[:, place], texts).array)
            result.index = pd.MultiIndex.from_frame(index) if levels > 1 else pd.Index(index.iloc[:, 0])
    return result.iloc[np.delete(np.arange(len(frame)), dropped)]


def _changed(column: pd.Series[Any], texts: dict[int, str]) -> pd.Series[Any]:
    """A new cell is the value that has its text elsewhere in the column, so that types stay as they are."""
    import pandas as pd

    values = column.to_list()
    lists = any(pd.api.types.is_list_like(value) for value in values)
    members = (
        member for value in values for member in (value if pd.api.types.is_list_like(value) else [value])
    )
    known = {cell_text(member, ""): member for member in members}
    for row, text in texts.items():
        if lists and text.startswith("["):
            values[row] = [known.get(str(name), name) for name in json.loads(text)]
        else:
            values[row] = known.get(text, text) if text else None
    if isinstance(column.dtype, pd.CategoricalDtype):
        new = {values[row] for row in texts} - {None, *column.cat.categories}
        return pd.Series(values, dtype=column.cat.add_categories(sorted(new)).dtype, name=column.name)
    same_type = all(text in known and text for text in texts.values())
    return pd.Series(values, dtype=column.dtype if same_type else None, name=column.name)
