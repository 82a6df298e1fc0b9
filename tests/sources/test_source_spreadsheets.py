from datetime import datetime

import pytest

from bowsql.errors import SourceError
from bowsql.sources import SourceOptions, read

openpyxl = pytest.importorskip("openpyxl")


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this survey"])
    book.create_sheet("Blank")
    answers = book.create_sheet("Answers")
    for row in [
        [None, "Survey 2026"],
        [],
        [None, "ID", "Text ", "stars", "size", "seen"],
        [None, 101, "red fox", 4, 1, datetime(2026, 1, 2)],
        [],
        [None, "007", 42, None, "big", datetime(2026, 1, 2, 3, 4), "spilled"],
    ]:
        answers.append(row)
    book.create_sheet("Bare").append(["blue hen"])
    book.save(tmp_path / "d.xlsx")
    return tmp_path / "d.xlsx"


def test_the_first_sheet_with_a_header_is_read(workbook):
    documents = read([workbook], SourceOptions(keep=("stars", "size", "seen"), spilled="ignore"))
    assert [row for batch in documents.batches() for row in batch.to_pylist()] == [
        {"id": "101", "title": None, "body": "red fox", "stars": 4, "size": "1", "seen": datetime(2026, 1, 2)},
        {"id": "007", "title": None, "body": "42", "stars": None, "size": "big", "seen": datetime(2026, 1, 2, 3, 4)},
    ]
    assert documents.untyped_ids
    assert documents.notes == ["Rows that spill text into unnamed columns, which was not read: 1."]


def test_a_named_sheet_without_a_header(load, workbook):
    assert load(workbook, sheet="bare", header=False)["body"].to_pylist() == ["blue hen"]


def test_errors_list_the_choices(load, workbook, write):
    with pytest.raises(SourceError, match=r"--sheet.*'Answers', 'Bare'"):
        load(workbook, sheet="Results")
    with pytest.raises(SourceError, match=r"sheet 'Answers'.*--body.*'ID', 'Text '"):
        load(workbook, body=("review",))
    with pytest.raises(SourceError, match="as a workbook"):
        load(write("other.xlsx", "id,body\n"))


def test_a_table_far_down_with_spilled_text(load, tmp_path):
    book = openpyxl.Workbook()
    for cell, value in {"C200": "id", "D200": "body", "C201": 1, "D201": "at", "E201": 12, "F201": "sharp"}.items():
        book.active[cell] = value
    book.save(tmp_path / "d.xlsx")
    with pytest.raises(SourceError, match=r"row 201: '12' is in a column with no name.*--spilled join"):
        load(tmp_path / "d.xlsx")
    assert load(tmp_path / "d.xlsx", spilled="join")["body"].to_pylist() == ["at 12 sharp"]
