"""What a command must not overwrite, drop or hand to another tenant."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import bowsql

TENANTS = [
    {"id": 1, "title": "Takeover", "body": "merger plan", "tenant": "north", "note": "secret"},
    {"id": 2, "title": "Pay", "body": "payroll plan", "tenant": "north", "note": None},
]


def write(**files):
    for name, text in files.items():
        (path := Path(name.replace("__", "/").replace("_", "."))).parent.mkdir(exist_ok=True)
        path.write_text(text)


def test_an_id_moves_to_another_tenant_only_on_purpose_and_brings_nothing_along(corpus):
    corpus.build(TENANTS, partition_by="tenant", keep="note")
    theirs = [{"id": 1, "body": "printer jams", "tenant": "south"}]
    with pytest.raises(bowsql.RefusedError, match="--replace") as refusal:
        corpus.add(theirs)
    assert "north" not in str(refusal.value)
    corpus.add(theirs, replace=True)
    assert list(corpus.sql("select title, body, note from documents where id = 1")) == [(None, "printer jams", None)]


def test_a_file_overwrites_only_its_own_document(cli):
    write(one__a_txt="red fox", two__b_txt="red hen")
    assert [cli(*words).code for words in (("build", "one"), ("add", "two"))] == [0, 0]
    write(one__a_txt="red elk", two__a_txt="blue owl")
    refused = cli("add", "two")
    assert (refused.code, "'a.txt'" in refused.err, "--replace" in refused.err) == (5, True, True)
    assert cli("add", "one").code == 0
    assert "red elk" in cli("sql", "from documents").out
    assert cli("add", "two", "--replace").code == 0
    assert "blue owl" in cli("sql", "from documents").out


@pytest.mark.parametrize(
    "source",
    [
        lambda day: {"sources": [[{"body": "printer jams", "day": day}]]},
        lambda day: {"query": f"select 'printer jams' as body, '{day}' as day"},
    ],
    ids=["rows", "query"],
)
def test_rows_that_differ_in_a_column_that_is_not_kept_are_no_retry(corpus, source):
    for day in ("mon", "tue", "tue", "mon"):
        given = source(day)
        corpus.add(*given.pop("sources", ()), **given)
    assert corpus.status()[0].documents == 2


@pytest.mark.parametrize(
    ("command", "target"),
    [
        (["pairs"], "d.csv"),
        (["pairs"], "./link.csv"),
        (["pairs"], "added.csv"),
        (["pairs"], "stop.txt"),
        (["pairs"], "viewed.csv"),
        (["sql", "select * from 'other.csv'"], "other.csv"),
        (["sql", "from read_csv(['oth*.csv'])"], "other.csv"),
        (["sql", "from other.csv"], "other.csv"),
        (["match", "--query", "from 'other.csv'"], "other.csv"),
        (["match", "--from", "sqlite:///shop.db", "--table", "t", "--format", "csv"], "shop.db"),
    ],
)
def test_output_spares_what_is_read(cli, command, target):
    rows = "id,body\n1,red fox\n2,red hen\n"
    write(d_csv=rows, added_csv="id,body\n3,owl\n", other_csv=rows, viewed_csv=rows, stop_txt="the", free_csv="old")
    Path("link.csv").symlink_to("d.csv")
    with closing(sqlite3.connect("shop.db")) as shop:
        shop.execute("create table t as select 'fox' as body")
    cli("build", "d.csv", "--stop-words", "stop.txt")
    cli("add", "added.csv")
    cli("sql", "create view v as from 'viewed.csv'", "--write")
    before = Path(target).read_bytes()
    refused = cli(*command, "-o", target)
    assert (refused.code, target in refused.err, Path(target).read_bytes()) == (2, True, before)
    assert cli(*command, "-o", "free.csv").code == 0


def test_a_renamed_result_is_the_users(corpus):
    corpus.build(["red fox", "red hen"])
    corpus.match(["fox"], into="links")
    corpus.sql("alter table links rename to reviewed", write=True)
    corpus.build(stemmer=None)
    with pytest.raises(bowsql.RefusedError, match="did not create"):
        corpus.match(["hen"], into="reviewed")
    assert list(corpus.sql("select id from reviewed")) == [(1,)]


@pytest.mark.parametrize("table", ["similarity", "vocabulary", "documents_terms", "links"])
def test_a_column_that_the_user_added_is_not_dropped(corpus, table):
    corpus.build(["red fox", "red hen"])
    corpus.match(["fox"], into="links")
    corpus.sql(f"alter table {table} add column checked boolean default true", write=True)
    with pytest.raises(bowsql.RefusedError, match="'checked'"):
        corpus.match(["hen"], into="links") if table == "links" else corpus.add(["owl"])
    assert corpus.sql(f"select checked from {table}")[0].checked


def test_a_source_may_ask_the_corpus_that_it_is_added_to(anywhere):
    anywhere.build(["red fox", "red hen"])
    assert anywhere.add(text for text in ["a fox", "owl"] if not len(anywhere.search(text)))[0].added == 1
    with pytest.raises(bowsql.UsageError, match="inside another command"):
        anywhere.add(str(anywhere.remove(1)) for _ in "x")


def test_a_row_given_twice_is_one_document(corpus):
    assert "Left out 1 row" in " ".join(corpus.build([{"id": 1, "body": "fox"}] * 2).notes)
    assert corpus.status()[0].documents == 1


@pytest.mark.parametrize(
    ("first", "later", "stored"),
    [({"x": 1}, {"x": 2, "y": "new"}, [{"x": 1, "y": None}, {"x": 2, "y": "new"}]), ([1], [0.5], [[1], [0.5]])],
)
def test_a_kept_object_or_list_widens(corpus, first, later, stored):
    corpus.build([{"body": "fox", "k": first}], keep="k")
    corpus.add([{"body": "hen", "k": later}])
    assert [row.k for row in corpus.sql("select k from documents order by id")] == stored
