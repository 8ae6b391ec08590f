"""Workbooks as inputs and as exports, read back by openpyxl."""

import zipfile

import numpy as np
import oddnote
import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table


def rewrite(file, part, change):
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[part] = change(parts[part].decode())
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


@pytest.fixture
def book(tmp_path):
    """Clip n is in row n + 4 of the second sheet, from column B."""
    workbook = openpyxl.Workbook()
    notes, sheet = workbook.active, workbook.create_sheet("It's data")
    notes["A1"] = "=SUM('It''s data'!D4:D63)+'It''s data'!D20+D20&\"D20\""
    sheet["B1"] = "My clips"
    sheet.merge_cells("B1:C1")
    noise = np.random.default_rng(0).normal(size=(60, 4))
    rows = [["id", "label", "w", "x", "y", "z"]]
    rows += [[f"clip{n}", ["folk", "R&B"][n % 2], *(noise[n] + 6 * (n % 2)).tolist()] for n in range(60)]
    for number, row in enumerate(rows, 3):
        for column, value in enumerate(row, 2):
            sheet.cell(number, column, value)
    sheet["H4"], sheet["H5"], sheet["H30"] = "=D4", "=D5", "=LOG10($D$30)+SUM(10:12)"
    sheet["C14"].font = Font(bold=True)
    sheet["B4"].comment, sheet["B30"].comment = Comment("goes", "me"), Comment("stays", "me")
    sheet["B4"].hyperlink = "clip0.wav"
    sheet.add_table(Table(displayName="clips", ref="B3:G63"))
    workbook.defined_names["labels"] = DefinedName("labels", attr_text="'It''s data'!$C$4:$C$63")
    chart = BarChart()
    chart.add_data(Reference(sheet, 4, 4, 4, 63))
    notes.add_chart(chart)
    workbook.save(tmp_path / "clips.xlsx")

    def share(xml):
        xml = xml.replace("<f>D4</f>", '<f t="shared" ref="H4:H5" si="0">D4</f>')
        return xml.replace("<f>D5</f>", '<f t="shared" si="0"/>')

    rewrite(tmp_path / "clips.xlsx", "xl/worksheets/sheet2.xml", share)
    return tmp_path / "clips.xlsx"


def exported(book, name, verdicts):
    (book.parent / "decided.csv").write_text("id,verdict,new_label\n" + verdicts)
    oddnote.scan(book).export(book.parent / name, verdicts=book.parent / "decided.csv")
    return book.parent / name


def test_nothing_decided_gives_the_same_bytes(book):
    assert exported(book, "same.xlsx", "clip1,keep,\n").read_bytes() == book.read_bytes()


def test_only_decided_cells_and_rows_change_and_references_follow(book):
    clean = exported(book, "clean.xlsx", "clip0,drop,\nclip7,drop,\nclip10,relabel,=<R&B>\n")
    before, after = (openpyxl.load_workbook(file) for file in (book, clean))
    rows = [list(row[:7]) for row in before.worksheets[1].values if row[1] not in ("clip0", "clip7")]
    rows[11][2] = "=<R&B>"
    sheet = after.worksheets[1]
    assert [list(row[:7]) for row in sheet.values] == rows
    assert sheet["C12"].font.bold and sheet["C12"].data_type == "s"
    assert (sheet["H4"].value, sheet["H28"].value) == ("=D4", "=LOG10($D$28)+SUM(9:10)")
    assert after.worksheets[0]["A1"].value == "=SUM('It''s data'!D4:D61)+'It''s data'!D18+D20&\"D20\""
    assert [(cell.row, cell.comment.text) for cell in sheet["B"] if cell.comment] == [(28, "stays")]
    assert sheet["B4"].hyperlink is None
    assert (sheet.tables["clips"].ref, str(sheet.merged_cells)) == ("B3:G61", "B1:C1")
    assert after.defined_names["labels"].attr_text.endswith("$C$4:$C$61")
    with zipfile.ZipFile(book) as old, zipfile.ZipFile(clean) as new:
        assert old.namelist() == new.namelist()
        assert b"$D$4:$D$61" in new.read("xl/charts/chart1.xml")
        assert old.read("xl/styles.xml") == new.read("xl/styles.xml")


def test_a_workbook_is_exported_as_text_under_such_a_name(book):
    lines = exported(book, "clean.csv", "clip0,drop,\n").read_text().splitlines()
    assert (lines[0], lines[1][:10], len(lines)) == ("id,label,w,x,y,z", "clip1,R&B,", 60)


def test_a_broken_workbook_is_an_error(book):
    rewrite(book, "xl/worksheets/sheet2.xml", lambda xml: xml[:900])
    with pytest.raises(oddnote.Error, match="cannot be read as Excel"):
        oddnote.scan(book)
