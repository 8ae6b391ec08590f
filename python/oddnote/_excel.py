"""Reads a workbook's largest sheet as a table."""

from __future__ import annotations

import csv
import io
import warnings
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

MOST_ROWS = 1 << 20  # Excel's own limit


@dataclass(frozen=True)
class Sheet:
    """Without its empty rows and columns."""

    title: str
    part: str
    """Its name in the workbook's zip."""
    rows: dict[int, dict[int, str]]
    """Rows and columns have their numbers in the sheet, from 1."""

    @property
    def columns(self) -> list[int]:
        return sorted({column for row in self.rows.values() for column in row})


def _text(value: Any) -> str:
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return str(int(value) if whole else value)


def _read(sheet: Any) -> Sheet:
    sheet.reset_dimensions()  # many programs write wrong ones
    rows = {}
    for number, values in enumerate(islice(sheet.iter_rows(values_only=True), MOST_ROWS), 1):
        texts = {column: _text(value) for column, value in enumerate(values, 1) if value is not None}
        if cells := {column: text for column, text in texts.items() if text.strip()}:
            rows[number] = cells
    return Sheet(sheet.title, sheet._worksheet_path.lstrip("/"), rows)


def largest_sheet(file: Path) -> Sheet:
    """Of those that are not hidden. A formula gives the value that it had when it was saved."""
    with warnings.catch_warnings(), file.open("rb") as stream:
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no cells
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        sheets = (_read(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible")
        return max(sheets, key=lambda sheet: sum(map(len, sheet.rows.values())))


def table(file: Path) -> bytes:
    sheet = largest_sheet(file)
    columns, text = sheet.columns, io.StringIO()
    rows = ([row.get(column, "") for column in columns] for row in sheet.rows.values())
    csv.writer(text, delimiter="\t").writerows(rows)
    return text.getvalue().encode()
