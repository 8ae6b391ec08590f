"""Edits the XML of a workbook where it stands. Libraries write a workbook anew, and so lose its charts and
the values of its formulas."""

from __future__ import annotations

import html
import io
import posixpath
import re
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from pathlib import Path

from openpyxl.formula.translate import Translator
from openpyxl.utils import column_index_from_string, get_column_letter

from ._excel import MOST_ROWS, Sheet, largest_sheet


def _element(names: str) -> re.Pattern[str]:
    """Its groups are the tag, the attributes and the content. None of the elements may nest."""
    return re.compile(rf"<((?:\w+:)?(?:{names}))(\s(?:[^>\"]|\"[^\"]*\")*?)?(?:/>|>(.*?)</\1>)", re.DOTALL)


ROW, CELL, FORMULA = _element("row"), _element("c"), _element("f")
ANY_FORMULA = _element("f|formula[12]?|definedName|calculatedColumnFormula")
BOUND_TO_CELLS = _element("mergeCell|hyperlink|conditionalFormatting|dataValidation|comment|threadedComment")
LISTS = _element("mergeCells|hyperlinks|dataValidations")
REFERENCE = re.compile(
    r"""\"[^\"]*\"|(?<![\w.$])(?P<sheet>(?:'(?:[^']|'')+'|[\w.\[\]]+)!)?
    (?:(?P<left>\$?[A-Z]{1,3}\$?|\$?(?=\d+:\$?\d))(?P<top>\d+)(?::(?P<right>\$?[A-Z]{0,3}\$?)(?P<bottom>\d+))?)
    (?![\w(!])|\[[^\]]*\]""",
    re.VERBOSE,
)


def _attribute(attributes: str | None, name: str) -> str:
    found = re.search(rf'\s{name}="([^"]*)"', attributes or "")
    return found[1] if found else ""


def _without(attributes: str | None, names: str) -> str:
    return re.sub(rf'\s(?:{names})="[^"]*"', "", attributes or "")


def _written(tag: str, attributes: str | None, content: str | None) -> str:
    return f"<{tag}{attributes or ''}" + ("/>" if content is None else f">{content}</{tag}>")


class _Shift:
    """Moves references up past the dropped rows of one sheet, as deleting them in Excel would."""

    def __init__(self, title: str, dropped: list[int]) -> None:
        self.title, self.dropped = title, dropped

    def row(self, number: int) -> int:
        return number - bisect_left(self.dropped, number)

    def references(self, text: str, own_sheet: bool) -> str:
        def moved(found: re.Match[str]) -> str:
            sheet = found["sheet"] or ""
            title = sheet[1:-2].replace("''", "'") if sheet.startswith("'") else sheet[:-1]
            if found["top"] is None or not (title.lower() == self.title.lower() if sheet else own_sheet):
                return found[0]
            top, last = self.row(int(found["top"])), int(found["bottom"] or found["top"])
            bottom = last if last == MOST_ROWS else last - bisect_right(self.dropped, last)
            if bottom < top:
                return f"{sheet}#REF!"
            return f"{sheet}{found['left']}{top}" + (f":{found['right']}{bottom}" if found["bottom"] else "")

        return REFERENCE.sub(moved, text)

    def formulas(self, xml: str, own_sheet: bool) -> str:
        def moved(found: re.Match[str]) -> str:
            old = html.unescape(found[3] or "")
            new = self.references(old, own_sheet)
            return found[0] if new == old else _written(found[1], found[2], html.escape(new, quote=False))

        return ANY_FORMULA.sub(moved, xml)

    def ranges(self, xml: str) -> str:
        """Those in attributes. What was bound to dropped cells alone goes with them."""

        def moved(found: re.Match[str]) -> str:
            ranges = [self.references(cells, True) for cells in found[2].split()]
            return f'{found[1]}"{" ".join(cells for cells in ranges if cells != "#REF!")}"'

        def counted(found: re.Match[str]) -> str:
            count = len(BOUND_TO_CELLS.findall(found[3] or ""))
            attributes = re.sub(r' count="\d+"', f' count="{count}"', found[2] or "")
            return _written(found[1], attributes, found[3]) if count else ""

        xml = re.sub(r'(\s(?:sq)?ref=)"([^"]*)"(?=[^<>]*>)', moved, xml)
        xml = BOUND_TO_CELLS.sub(lambda found: "" if 'ref=""' in (found[2] or "") else found[0], xml)
        return LISTS.sub(counted, xml)

    def note_boxes(self, vml: str) -> str:
        def moved(shape: re.Match[str]) -> str:
            row = re.search(r"(?<=:Row>)\d+", shape[0])  # from 0
            if row is None:
                return shape[0]
            number = int(row[0]) + 1
            if self.row(number) == self.row(number + 1):
                return ""
            return f"{shape[0][: row.start()]}{self.row(number) - 1}{shape[0][row.end() :]}"

        return _element("shape").sub(moved, vml)


def _unshared(xml: str) -> str:
    """Gives each cell its own formula: a shared one may be in a row that goes, or differ afterwards."""
    shared: dict[str, Translator] = {}

    def in_cell(cell: re.Match[str]) -> str:
        def own(formula: re.Match[str]) -> str:
            if _attribute(formula[2], "t") != "shared":
                return formula[0]
            place, number = _attribute(cell[2], "r"), _attribute(formula[2], "si")
            if formula[3]:
                shared[number] = Translator("=" + html.unescape(formula[3]), place)
            text = html.escape(shared[number].translate_formula(place)[1:], quote=False)
            return _written(formula[1], _without(formula[2], "t|si|ref"), text)

        return FORMULA.sub(own, cell[0])

    return CELL.sub(in_cell, xml) if 't="shared"' in xml else xml


def _new_cell(prefix: str, old: tuple[str, str | None], text: str) -> tuple[str, str | None]:
    """The attributes and content of a cell that keeps its style, and stays a number if it was one."""
    attributes = _without(old[0], "t|cm|vm")
    if not text:
        return attributes, None
    if (
        old[1]
        and _attribute(old[0], "t") in ("", "n")
        and re.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d*[1-9])?", text)
    ):
        return attributes, f"<{prefix}v>{text}</{prefix}v>"
    text = re.sub(
        r"[\0-\x08\x0b-\x1f]", lambda found: f"_x{ord(found[0]):04X}_", html.escape(text, quote=False)
    )
    return (
        attributes + ' t="inlineStr"',
        f'<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>',
    )


def _edited_rows(xml: str, shift: _Shift, texts: dict[int, dict[int, str]]) -> str:
    number = 0

    def edited(row: re.Match[str]) -> str:
        nonlocal number
        number = int(_attribute(row[2], "r") or number + 1)
        place, prefix = shift.row(number), row[1].removesuffix("row")
        if shift.row(number + 1) == place:
            return ""
        if place == number and number not in texts:
            return row[0]
        cells: dict[int, tuple[str, str | None]] = {}
        column = 0
        for cell in CELL.finditer(row[3] or ""):
            letters = _attribute(cell[2], "r").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            cells[column] = _without(cell[2], "r"), cell[3]
        for column, text in texts.get(number, {}).items():
            cells[column] = _new_cell(prefix, cells.get(column, ("", None)), text)
        content = "".join(
            _written(
                prefix + "c", f' r="{get_column_letter(column)}{place}"{cells[column][0]}', cells[column][1]
            )
            for column in sorted(cells)
        )
        return _written(row[1], f' r="{place}"' + _without(row[2], "r|spans"), content)

    return ROW.sub(edited, xml)


def _cell_texts(
    sheet: Sheet, numbers: list[int], cells: list[tuple[int, int, list[str]]], added: str, runs_on: bool
) -> dict[int, dict[int, str]]:
    """By the sheet's own rows and columns."""
    columns = sheet.columns
    width = len(columns)
    columns += range(columns[-1] + 1, columns[-1] + 2 + max((len(cell[2]) for cell in cells), default=0))
    texts: dict[int, dict[int, str]] = {}
    for row, column, values in cells:
        changes = texts.setdefault(numbers[row], {})
        if runs_on:
            changes |= {old: "" for old in sheet.rows[numbers[row]] if old >= columns[column]}
        changes |= dict(zip(columns[column:], values, strict=False))
    if added and (above := list(sheet.rows)[: -len(numbers)]):
        texts[above[-1]] = {columns[width]: added}
    return texts


def _parts_of(sheet: Sheet, parts: dict[str, bytes]) -> list[str]:
    """Its tables, comments and drawings."""
    folder, name = posixpath.split(sheet.part)
    targets = re.findall(r'Target="([^"]*)"', parts.get(f"{folder}/_rels/{name}.rels", b"").decode())
    names = (posixpath.normpath(posixpath.join(folder, target)).lstrip("/") for target in targets)
    return [name for name in names if name in parts]


def edited(
    file: Path,
    rows: int,
    dropped: list[int],
    cells: list[tuple[int, int, list[str]]],
    added: str,
    runs_on: bool,
) -> bytes:
    """`dropped` and `cells` count the table's `rows` and its columns from 0. It ends with the sheet."""
    if not dropped and not cells:
        return file.read_bytes()
    sheet = largest_sheet(file)
    numbers = list(sheet.rows)[-rows:]
    shift = _Shift(sheet.title, sorted(numbers[row] for row in dropped))
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        parts = {member.filename: archive.read(member) for member in members}

    def edit(name: str, change: Callable[[str], str]) -> None:
        parts[name] = change(parts[name].decode(errors="surrogateescape")).encode(errors="surrogateescape")

    if dropped:
        own = [sheet.part, *_parts_of(sheet, parts)]
        for name in parts:
            if name in own and name.endswith(".vml"):
                edit(name, shift.note_boxes)
            elif name in own and name.endswith(".xml"):
                edit(name, lambda xml: shift.ranges(shift.formulas(_unshared(xml), True)))
            elif re.fullmatch(r"xl/(workbook|(worksheets|charts)/[^/]*)\.xml", name):
                edit(name, lambda xml: shift.formulas(xml, False))
    edit(sheet.part, lambda xml: _edited_rows(xml, shift, _cell_texts(sheet, numbers, cells, added, runs_on)))
    edit(sheet.part, lambda xml: _element("dimension").sub("", xml) if added or runs_on else xml)
    _recalculate(parts, edit)

    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for member in members:
            if member.filename in parts:
                archive.writestr(member, parts.pop(member.filename))
    return output.getvalue()


def _recalculate(parts: dict[str, bytes], edit: Callable[[str, Callable[[str], str]], None]) -> None:
    """Excel works out the formulas when it opens the file. Their old order names cells that have moved."""

    def on_load(found: re.Match[str]) -> str:
        return _written(found[1], _without(found[2], "fullCalcOnLoad") + ' fullCalcOnLoad="1"', found[3])

    if "xl/workbook.xml" in parts:
        edit("xl/workbook.xml", lambda xml: _element("calcPr").sub(on_load, xml))
    if parts.pop("xl/calcChain.xml", None) is not None:
        for name in ("[Content_Types].xml", "xl/_rels/workbook.xml.rels"):
            edit(name, lambda xml: re.sub(r"<[^<>]*calcChain[^<>]*/>", "", xml))
