import json
from unittest import mock

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bowsql.errors import SourceError
from bowsql.sources import json_files


@pytest.mark.parametrize(
    "text",
    [
        '{"body": "fox"}\n{"body": "hen"}\n',
        '\ufeff{"body": "fox"}\r\n\r\n{" Body": "hen"}',
        '[\n {"text": "fox"},\n {"text": "hen"}\n]',
        '["fox", "hen"]',
        '{"count": 2, "links": [{"to": 1}], "results": [{"body": "fox"}, {"body": "hen"}]}',
    ],
)
def test_layouts(load, write, text):
    assert load(write("d.json", text)).to_pydict() == {"title": [None, None], "body": ["fox", "hen"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"body": "fox"}\n\n{"body": "hen}\n{"body": "owl"}\n', r"d\.jsonl, line 3: not valid JSON"),
        ('{"body": "fox"}\n{"body": "hen"\n{"body": "owl"}\n', "lines 2 to 3"),
        ('[{"body": "fox"},', "ends before"),
        ('{"body": "fox"}\n7\n', "Item 2"),
        ('{"body": {"0": "fox", "1": "hen"}}', "holds objects"),
        ('{"total": 2, "issues": [{"review": "fox"}]}' * 2, "its columns are: 'review'"),
        ('{"review": "fox"}', "--body; its columns are: 'review'"),
        (b'{"body": "caf\xe9"}', "--encoding"),
    ],
)
def test_errors_name_the_cause(load, write, text, message):
    with pytest.raises(SourceError, match=message):
        load(write("d.jsonl", text))


def test_the_last_record_has_a_say_in_every_type(load, write):
    records = [{"id": number, "body": None, "stars": None, "price": 1} for number in range(9000)]
    records.append({"id": "x", "title": "last", "body": "half an emoji \ud83d", "stars": 3, "price": 1.5})
    table = load(write("d.jsonl", "\n".join(map(json.dumps, records))), keep=("stars", "price"))
    assert table.schema.types == [pa.string(), pa.string(), pa.string(), pa.int64(), pa.float64()]
    assert table.take([1, 9000]).to_pylist() == [
        {"id": "1", "title": None, "body": "", "stars": None, "price": 1.0},
        {"id": "x", "title": "last", "body": "half an emoji ?", "stars": 3, "price": 1.5},
    ]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text('a é😀"\\\n[]{},'), max_size=6), st.booleans(), st.integers(1, 30))
def test_blocks_may_end_anywhere(load, tmp_path_factory, bodies, as_array, block):
    records = [{"body": body, "other": [-1.5e-7, None, False, float("-inf")]} for body in bodies]
    path = tmp_path_factory.getbasetemp() / "round-trip.json"
    path.write_text(json.dumps(records, indent=1) if as_array else "\n".join(map(json.dumps, records)))
    with mock.patch.object(json_files, "BLOCK_CHARACTERS", block):
        assert load(path)["body"].to_pylist() == bodies


def test_empty_lists_and_objects_get_types_that_can_be_stored(load, write):
    table = load(write("d.json", '{"body": "a", "l": [], "m": {}, "n": [{}], "o": {"x": null}}'), keep=tuple("lmno"))
    assert table.schema.types[2:] == [pa.list_(pa.string()), pa.string(), pa.string(), pa.struct({"x": pa.string()})]
    assert list(table.to_pylist()[0].values())[2:] == [[], "{}", "[{}]", {"x": None}]


FOX, HEN = {"id": 1, "body": "fox"}, {"id": 2, "body": "hen"}


@pytest.mark.parametrize(
    "pages",
    [
        [[FOX], [], [HEN]],
        [{"expand": "names", "total": 2, "issues": [FOX]}, {"expand": "names", "total": 2, "issues": [HEN]}],
        [{"data": {"nodes": [FOX, HEN]}}, {"data": {"nodes": []}}],
        [{"id": "export 7", "issues": [FOX, HEN]}],
    ],
)
def test_pages_of_an_api(load, write, pages):
    for text in (json.dumps(pages), "".join(map(json.dumps, pages))):
        assert load(write("d.json", text))["body"].to_pylist() == ["fox", "hen"]


def test_an_error_among_pages_is_refused(load, write):
    pages = [{"issues": [FOX]}, {"issues": [HEN]}, {"errorMessages": ["Rate limit"], "warnings": []}]
    with pytest.raises(SourceError, match=r"Item 3 .* not a page"):
        load(write("d.json", json.dumps(pages)))


def test_records_that_lack_a_body_are_not_taken_for_pages(load, write):
    records = [{"id": 7, "comments": [FOX]}, {"id": 8, "comments": [HEN]}, {"id": 9, "body": "owl"}]
    assert load(write("d.json", json.dumps(records)))["id"].to_pylist() == [7, 8, 9]
    with pytest.raises(SourceError, match="'review'"):
        load(write("d.json", '{"review": "fox", "tags": []}'))


@pytest.mark.parametrize("text", ['{"expand": "names", "total": 0, "issues": []}', '{"issues": [], "isLast": true}'])
def test_a_day_without_tickets(corpus, write, text):
    corpus.build([FOX, HEN])
    assert corpus.add(write("d.json", text))[0].added == 0
    assert len(corpus.match(write("d.json", text))) == 0


def test_jira_clouds_rich_text(load, write):
    def node(kind, *content):
        parts = [{"type": "text", "text": each} if isinstance(each, str) else each for each in content]
        return {"type": kind, "content": parts}

    mention = {"type": "mention", "attrs": {"id": "1", "text": "@ops"}}
    items = node("bulletList", node("listItem", node("paragraph", "fox")), node("listItem", node("paragraph", "hen")))
    document = node("doc", node("paragraph", "Re", "start ", mention, {"type": "hardBreak"}, "now"), items)
    records = [{"fields": {"description": each}} for each in (document, None, "owl")]
    table = load(write("d.json", json.dumps(records)), body=("fields.description",))
    assert table["body"].to_pylist() == ["Restart @ops\nnow\nfox\nhen", "", "owl"]


@pytest.mark.parametrize("command", ["add", "sync"])
def test_a_value_that_was_cleared_is_cleared(anywhere, command):
    kept = ["owner.name", "labels.name", "labels.id"]
    anywhere.build([FOX | {"owner": {"name": "ops"}, "labels": [{"id": 5, "name": "bug"}]}], keep=kept)
    anywhere.add([FOX])
    select = "select * from documents order by id"
    before = tuple(anywhere.sql(select)[0])[3:]
    assert before[0] == "ops"
    anywhere.add([HEN | {"owner": None, "labels": []}], keep=kept)
    assert tuple(anywhere.sql(select)[0])[3:] == before
    getattr(anywhere, command)([each | {"owner": None, "labels": []} for each in (FOX, HEN)])
    assert tuple(anywhere.sql(select)[0])[3:] in [(None, [], []), (None, "[]", "[]")]


def test_empty_lists_leave_a_stored_list_its_type(corpus):
    corpus.build([FOX | {"labels": [{"id": 5}], "votes": [3]}], keep=["labels", "votes"])
    corpus.add([HEN | {"labels": [], "votes": []}])
    rows = corpus.sql("select labels, votes from documents order by id")
    assert list(map(tuple, rows)) == [([{"id": 5}], [3]), ([], [])]
