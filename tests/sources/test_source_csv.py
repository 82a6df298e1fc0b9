import csv
import gzip
import io
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bowsql.errors import SourceError
from bowsql.sources import SourceOptions, UsualColumns, delimited, read

CLEAN = {"id": ["1", "2"], "title": [None, None], "body": ["red fox, hen", "owl"]}
SAME_AS_CLEAN = {
    "plain": 'id,body\n1,"red fox, hen"\n2,owl\n',
    "no last line end": 'id,body\n1,"red fox, hen"\n2,"owl"',
    "carriage returns": 'id,body\r1,"red fox, hen"\r2,owl\r',
    "tabs": "id\tbody\n1\tred fox, hen\n2\towl\n",
    "excel in europe": "\ufeffSurvey 2026;;\r\n;;\r\n ID ;Body;\r\n1;red fox, hen;\r\n;;\r\n2;owl;\r\n",
    "a stray quote in a title": '"Best of, 2026\n\nid;body\n1;red fox, hen\n2;owl\n',
    "sep line": "sep=|\nid|text\n1|red fox, hen\n2|owl\n",
    "spaces after commas": 'body, id\n "red fox, hen" , 1\nowl, 2\n',
    "only the header ends in a comma": 'id,body,\n1,"red fox, hen"\n2,owl\n',
    "only the rows do": 'id,body\n1,"red fox, hen",\n \n"",""\n2,owl,,\n',
}


@pytest.mark.parametrize("text", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_files_as_people_save_them(load, write, text):
    assert load(write("d.csv", text)).to_pydict() == CLEAN


def test_gzip_and_other_encodings(load, write):
    path = write("d.csv.gz", gzip.compress(SAME_AS_CLEAN["tabs"].encode("utf-16")))
    assert load(path, encoding="utf-16").to_pydict() == CLEAN


@pytest.mark.parametrize(
    ("text", "options", "bodies"),
    [
        ("body\nred, fox\nblue; hen\n", {}, ["red, fox", "blue; hen"]),
        ('body\nfox\n""\n\nhen\n', {}, ["fox", "", "hen"]),
        ("id,body\n1,'tis\n2,dogs'\n3,#5\" nail\n4,NA\n5,\n", {}, ["'tis", "dogs'", '#5" nail', "NA", ""]),
        ('id\tbody\n1\t"Great" he said\n', {"quote": None}, ['"Great" he said']),
        ("id|body\n1|'a|b''s'\n", {"separator": "|", "quote": "'"}, ["a|b's"]),
        ("red fox\nblue hen\n", {"header": False}, ["red fox", "blue hen"]),
        ("1;a, b, c\n2;d\n", {"header": False, "body": ("column2",)}, ["a, b, c", "d"]),
        ("a,b\nx,y\n,y\nx,\n", {"body": ("A", "b")}, ["x\n\ny", "y", "x"]),
        ("body\nred\0fox\n", {}, ["red fox"]),
        ("id,body\n", {}, []),
        ("", {}, []),
    ],
)
def test_bodies(load, write, text, options, bodies):
    assert load(write("d.csv", text), **options)["body"].to_pylist() == bodies


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ('id,body\n1,"red\nfox"\n3,hen, elk\n', {}, r"d\.csv, line 4: expected 2 cells, found 3"),
        ("Title\r\n\r\nid,body\r\n1,fox\r\nhen\r\n", {}, "line 5: expected 2 cells, found 1"),
        ('id,body\n1,fox\n2,"hen\n3,owl\n', {}, "line 3: .*quote"),
        ('id,body\n1,"fox\n2,"hen"\n', {}, "line 2: .*--quote"),
        ("body\ncafé\n".encode("cp1252"), {}, "--encoding"),
        (b"body\n" + b"fox\n" * 100 + b"caf\xe9\n", {}, "--encoding"),
        (b"body\n\x81\n", {"encoding": "cp1252"}, "not cp1252 text"),
        ("body\nfox\n", {"encoding": "klingon"}, "Unknown --encoding"),
        ("Report\nkey;review\n1;a, b, c\n2;d\n", {}, "--body; its columns are: 'key', 'review'"),
        ("kind,content\nimage,a\ntext,b\nimage,c\n", {}, "--body; its columns are: 'kind', 'content'"),
        ("body,body\na,b\n", {}, "several columns"),
        ("1;a,b\n2;c,d\n", {"header": False}, "--separator"),
        ("body\nfox\n", {"separator": "||"}, "one ASCII character"),
        (gzip.compress(b"body\nfox\n")[:-9], {}, "Cannot read .*d.csv"),
    ],
)
def test_errors_name_the_cause(load, write, content, options, message):
    with pytest.raises(SourceError, match=message):
        load(write("d.csv", content), **options)


def test_cells_stay_as_typed(load, write):
    table = load(write("d.csv", "id,body,Stars\n007,a,1.10\n1.10,b,\n,c,3\n"), keep=("stars",))
    assert table["id"].to_pylist() == ["007", "1.10", None]
    assert table["stars"].to_pylist() == ["1.10", None, "3"]


def test_text_in_unnamed_columns_is_counted_but_row_labels_are_not(write):
    documents = read(
        [write("d.csv", ",body,,\n0,red, fox, hen\n1,owl,, \n2,elk,,x\n")], SourceOptions(spilled="ignore")
    )
    assert sum(map(len, documents.batches())) == 3
    assert documents.notes == ["Rows that spill text into unnamed columns, which was not read: 2."]


def test_totals_are_not_documents_unless_they_have_words(write):
    rows = "id,title,body,hours\n1, Fox, red fox,2\nSubtotal,,,2\nTotal,Total,oil and gas,1\nGRAND TOTAL:,,2,3\n"
    rows += "TOTAL,7 tickets,,\n,Total,,3\ntotals,,12345 67890,\n,,,5\n"
    documents = read([write("d.csv", rows)], SourceOptions())
    found = [tuple(row.values()) for batch in documents.batches() for row in batch.to_pylist()]
    assert [body for _, _, body in found] == [" red fox", "oil and gas", "12345 67890", ""]
    assert found[0] == ("1", "Fox", " red fox")
    assert documents.notes == ["Rows of totals, which are not documents: 4."]


@pytest.mark.parametrize("header", ["body\n", ""])
def test_a_cell_of_many_megabytes(load, write, header):
    body = "red fox hen\n" * 1_500_000
    path = write("d.csv", f'{header}"{body}"\nowl\n')
    assert load(path, header=bool(header))["body"].to_pylist() == [body, "owl"]


def test_a_quote_that_never_closes_is_not_buffered_for_ever(load, write):
    with mock.patch.multiple(delimited, BLOCK_BYTES=8, LONGEST_ROW_BYTES=64), pytest.raises(SourceError) as error:
        load(write("d.csv", 'body\n"fox\n' + "hen\n" * 100))
    assert "line 2: the row runs past" in str(error.value)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    bodies=st.lists(st.text("a é\"',;\t\r\n\ufeff", max_size=8), max_size=8),
    separator=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    block=st.integers(1, 40),
)
def test_whatever_python_writes_comes_back(load, tmp_path_factory, bodies, separator, line_end, block):
    def line(*cells):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerow(cells)
        return text.getvalue().removesuffix("\r\n") + line_end

    text = line("body", "id") + "".join(line(body, number) for number, body in enumerate(bodies))
    path = tmp_path_factory.getbasetemp() / "round-trip.csv"
    with mock.patch.object(delimited, "BLOCK_BYTES", block):
        path.write_bytes(text.encode())
        assert load(path)["body"].to_pylist() == bodies
        path.write_bytes((text + line("a", "b", "c")).encode())
        with pytest.raises(SourceError, match=f"line {len(text.encode().splitlines()) + 1}:"):
            load(path)


@pytest.mark.parametrize(
    ("text", "options", "listed"),
    [
        ("ticket,kind\nT1,image\n\nT2,text\nT3,video\n", {}, "'ticket', 'kind'"),
        ("ticket,kind\nT1,image\nT2,text\nT3,video\n", {"body": ("text",)}, "'ticket', 'kind'"),
        ("field,type\nid,integer\ntitle,text\nday,date\n", {}, "'field', 'type'"),
        ("kind\ntext\nimage\n", {}, "'kind'"),
        ("part\nhead\nbody\nleg\n", {}, "'part'"),
        (",kind,note\n0,image,\n1,text,hello\n2,video,\n", {}, "'kind', 'note'"),
        ("key;note\n1;photos, text, video\n2;none\n3;all\n", {}, "'key', 'note'"),
        ("key;note\n1;photos,text,video\n2;none\n3;all\n", {}, "'key', 'note'"),
        ("note\nphotos, text, video\nnone\nall\n", {}, "'note'"),
        (
            "Summary,Key,Owner,Details\nLogin fails,T-1,,Nothing\nSlow,T-2,,An age\n",
            {},
            "'Summary', 'Key', 'Owner', 'Details'",
        ),
        ("label,note,,\nok,a,b,c\nok,d,,\n", {}, "'label', 'note'"),
        ("Export\nBy,Ann\n\nkey,stars,review\n1,,a\n2,5,b\n", {}, "'key', 'stars', 'review'"),
    ],
)
def test_a_header_is_never_found_among_the_data(load, write, text, options, listed):
    with pytest.raises(SourceError, match=f"columns are: {listed}\\. If there is no header, give --no-header"):
        load(write("d.csv", text), **options)


QUALTRICS = 'Response ID,Why?\n"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}"\n'


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Text\n\nid,body\n1,fox\n2,hen\n", {}),
        ("By,Ann\nOn,Monday\n\nid,body\n1,fox\n2,hen\n", {}),
        ("By,Ann\nkey,stars,body\n1,,fox\n2,,hen\n", {}),
        ("id|body\n1|fox\n2|hen\n", {}),
        (f"ResponseId,body\n{QUALTRICS}R_1,fox\nR_2,hen\n", {}),
        ("ResponseId,body\nResponse ID,Why?\nR_1,fox\nR_2,hen\n", {}),
        ("Respondent ID,body\n,Open-Ended Response\n1,fox\n2,hen\n", {}),
        ("key,body\nNumber,Your answer\n1,fox\n2,hen\n", {"skip_rows": 1}),
        ("By,Ann\nkey,body\n1,fox\n2,hen\n", {"skip_rows": 1}),
        ("Survey\nkey,body\n1,fox\n2,hen\n", {"skip_rows": 1}),
        ("Survey\nkey,body\nNumber,Your answer\n1,fox\n2,hen\n", {"skip_rows": 2}),
        ("note,x\n" * 80 + "key,body\n1,fox\n2,hen\n", {"skip_rows": 80}),
        ("Survey\n1,fox\n2,hen\n", {"skip_rows": 1, "header": False, "body": ("#2",)}),
        ("Why?,Why?\na,fox\nb,hen\n", {"body": ("#2",)}),
        ("Survey\nkey,stars,\n1,,fox\n2,5,hen\n", {"body": ("#3",), "id": "key"}),
    ],
)
def test_rows_that_are_no_documents(load, write, text, options):
    assert load(write("d.csv", text), **options)["body"].to_pylist() == ["fox", "hen"]


@pytest.mark.parametrize(
    "text",
    [
        "label,text,,\nok,late,,\nok,at noon, with keys, or not\n",
        "label,text\nok,late\nok,at noon, with keys, or not\n",
        "text,,,label\nlate,,,ok\nat noon, with keys, or not,ok\n",
    ],
)
def test_spilled_text_is_refused_joined_or_ignored(load, write, text):
    path = write("d.csv", text)
    with pytest.raises(SourceError, match=r"line 3: .*' with keys'.*--spilled join.*--spilled ignore"):
        load(path)
    assert load(path, spilled="join")["body"].to_pylist() == ["late", "at noon, with keys, or not"]
    assert load(path, spilled="ignore")["body"].to_pylist() == ["late", "at noon"]


def test_text_that_pushed_other_columns_along_is_not_joined(load, write):
    with pytest.raises(SourceError, match=r"line 2: 'ok' is in a column with no name\. Leave"):
        load(write("d.csv", "text,label,\nat noon, with keys,ok\n"), spilled="join")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            "a;'Late goal; cheers'\nb;'Rise'\n",
            {"header": False, "separator": ";", "body": ("column2",)},
            '--quote "\'"',
        ),
        ("'id','body'\n1,'fox'\n", {}, '--quote "\'"'),
        ("By,Ann\nkey,body\n1,fox\n", {}, "if row 2 is the header, give --skip-rows 1"),
        ("Why?,Why?\na,b\n", {"body": ("why?",)}, "position: '#1', '#2'"),
        ("a,b\n1,2\n", {"body": ("#3",)}, "no column '#3'"),
        ("key,note\n1,a\n", {"usual": UsualColumns(body=("review",))}, "no column 'review', which the corpus's bodies"),
        ("key,note\n1,a\n", {"usual": UsualColumns(body=("#2",))}, "no column '#2'"),
    ],
)
def test_errors_point_to_the_option(load, write, text, options, message):
    with pytest.raises(SourceError, match=message):
        load(write("d.csv", text), **options)
