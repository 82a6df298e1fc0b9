"""Input that is huge, sparse or deeply nested is read, or refused, under a cap on memory and time."""

import gzip
import struct
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bowsql.errors import SourceError
from bowsql.sources import SourceOptions, choose_columns

SCRIPT = """
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from bowsql import BowsqlError
from bowsql.sources import SourceOptions, read
try:
    documents = read(sys.argv[1:], SourceOptions(lines=sys.argv[1].endswith(".log.gz")))
    print([body.split()[-1:] for batch in documents.batches() for body in batch["body"].to_pylist()])
except BowsqlError as error:
    print(error)
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The peak of memory is read from /proc.")


def capped(path, megabytes=700):
    answer, peak = subprocess.check_output([sys.executable, "-c", SCRIPT, path], text=True).splitlines()
    assert int(peak) < megabytes * 1024
    return answer


@pytest.mark.parametrize(
    ("extension", "opening"),
    [
        ("txt", b""),
        ("log", b""),
        ("csv", b'body\n"'),
        ("jsonl", b'{"body": "'),
        ("eml", b"Subject: a\n\n"),
        ("mbox", b"From a Mon Jan  1 09:00:00 2024\n\n"),
    ],
)
def test_a_small_gzip_of_one_huge_document(write, extension, opening):
    path = write(f"d.{extension}.gz", gzip.compress(opening) + gzip.compress(b"fox " * 2_500_000) * 200)
    answer = capped(path)
    assert "the limit is 100,000,000 bytes" in answer or "the row runs past 128 MB" in answer


def test_a_small_parquet_file_of_one_huge_document(load, tmp_path):
    pq.write_table(pa.table({"body": ["fox " * 26_000_000]}), tmp_path / "d.parquet", compression="zstd")
    assert "the limit is" in capped(tmp_path / "d.parquet", megabytes=200)


NESTED = {
    "spaces.md": " " * 800_000,
    "brackets.md": "[a](" * 10_000,
    "comments.md": "a <!--" * 100_000,
    "quotes.md": ">" * 100_000 + "[a](b)",
    "divs.html": "<div>" * 160_000,
    "closed.html": "<div>" * 80_000 + "</div>" * 80_000,
    "strays.html": "<ul><li></b>" * 80_000,
    "styles.html": "".join(f"<p><b id={number}>" for number in range(60_000)),
    "attributes.html": "<p " + " ".join(f'a{number}=">"' for number in range(300_000)) + ">",
    "script.html": "<script>a<b " + "c " * 20_000 + "</script>",
    "headings.html": "<h1><div>" * 80_000,
    "quotes.eml": "Subject: a\n\n" + "On wrote " * 100_000,
}


@pytest.mark.parametrize("name", NESTED)
def test_time_does_not_grow_with_the_square(write, name):
    assert capped(write(name, NESTED[name] + " fox")) == "[['fox']]"


@pytest.mark.parametrize("cell", ["Z1048576", "XFD1048576"])
def test_a_stray_cell_is_named(tmp_path, cell):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"] = "body", "fox"
    book.create_sheet("Other")[cell] = "x"
    book.active[cell].number_format = "0.00"
    book.save(tmp_path / "d.xlsx")
    assert capped(tmp_path / "d.xlsx", megabytes=250) == "[['fox']]"
    book.active[cell] = "x"
    book.save(tmp_path / "d.xlsx")
    assert "reach row 1,048,576" in capped(tmp_path / "d.xlsx", megabytes=250)


def test_a_stray_cell_in_a_binary_workbook(tmp_path):
    def record(kind, *fields):
        """Kinds as in the [MS-XLSB] specification. A field is a text or a 32-bit number."""
        data = b"".join(
            struct.pack("<I", len(each)) + each.encode("utf-16-le")
            if isinstance(each, str)
            else struct.pack("<I", each)
            for each in fields
        )
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(data)]) + data

    def saved(far_cell):
        rows = {0: record(6, 0, 0, "body"), 1: record(6, 0, 0, "fox"), 1_048_575: far_cell}
        cells = b"".join(record(0, row, 0, 0, 0) + cell for row, cell in rows.items())
        link = '<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin"/></Relationships>'
        with zipfile.ZipFile(tmp_path / "d.xlsb", "w") as book:
            book.writestr("xl/workbook.bin", record(156, 0, 1, "rId1", "Notes") + record(144) + record(132))
            book.writestr("xl/_rels/workbook.bin.rels", link)
            book.writestr(
                "xl/worksheets/sheet1.bin", record(148, 0, 1_048_575, 0, 25) + record(145) + cells + record(146)
            )
        return tmp_path / "d.xlsb"

    assert capped(saved(record(1, 25, 0)), megabytes=250) == "[['fox']]"
    message = capped(saved(record(6, 25, 0, "x")), megabytes=250)
    assert "'Notes'" in message and "reach row 1,048,576 and column 26" in message


def test_a_stray_cell_in_opendocument(load, tmp_path):
    def saved(last):
        space = "urn:oasis:names:tc:opendocument:xmlns"
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
        rows = [("", cell("body")), ("", cell("fox")), (' table:number-rows-repeated="1048573"', "<table:table-cell/>")]
        rows.append(("", f'<table:table-cell table:number-columns-repeated="25"/>{last and cell(last)}'))
        table = "".join(f"<table:table-row{repeat}>{cells}</table:table-row>" for repeat, cells in rows)
        spaces = " ".join(f'xmlns:{name}="{space}:{name}:1.0"' for name in ("office", "table", "text"))
        with zipfile.ZipFile(tmp_path / "d.ods", "w") as book:
            book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            book.writestr("META-INF/manifest.xml", "<manifest/>")
            sheet = f'<office:spreadsheet><table:table table:name="A">{table}</table:table></office:spreadsheet>'
            book.writestr("content.xml", f"<office:document-content {spaces}>{sheet}</office:document-content>")
        return tmp_path / "d.ods"

    assert capped(saved(""), megabytes=250) == "[['fox']]"
    assert "reach row 1,048,576" in capped(saved("x"), megabytes=250)


def test_a_word_file_that_unzips_past_the_limit(load, tmp_path):
    pytest.importorskip("docx")
    with zipfile.ZipFile(tmp_path / "d.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
        file.writestr("word/document.xml", b" " * 31_000_000)
    with pytest.raises(SourceError, match="unzips to over"):
        load(tmp_path / "d.docx")


@pytest.mark.parametrize(
    ("value", "message"), [("[" * 2000 + "]" * 2000, "nested too deeply"), ("1" * 5000, "too many digits")], ids=len
)
def test_json_that_python_cannot_hold(load, write, value, message):
    with pytest.raises(SourceError, match=f"line 2: .*{message}"):
        load(write("d.jsonl", f'{{"body": "fox"}}\n{{"body": "hen", "x": {value}}}'))


def test_a_deep_value_is_kept_as_json(load, write):
    value = "[" * 100 + "]" * 100
    assert load(write("d.jsonl", f'{{"body": "fox", "x": {value}}}'), keep=("x",))["x"].to_pylist() == [value]


def test_a_python_number_with_too_many_digits(load):
    with pytest.raises(SourceError, match="too many digits"):
        load([{"body": "fox", "x": 10**5000}], keep=("x",))


def test_choosing_many_columns_looks_at_each_name_a_few_times():
    class Name(str):
        comparisons = 0
        __hash__ = str.__hash__

        def __eq__(self, other):
            Name.comparisons += 1
            return str.__eq__(self, other)

    names = tuple(Name(f"c{number}") for number in range(5000))
    assert choose_columns(["body", *names], SourceOptions(keep=names), "d").keep == names
    assert Name.comparisons < 20 * len(names)
