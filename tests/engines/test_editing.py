"""What every engine does for the pipeline: producing, editing and publishing tables."""

from contextlib import contextmanager

import pyarrow as pa
import pytest

from bowsql.engines.base import Layout, Publication, Rows

FRUIT = {"id": [1, 2, 3], "name": ["apple", "pear", "fig"], "stock": [10, 20, 30]}


@pytest.fixture
def engine(anywhere):
    """An engine whose schema holds the table `fruit` and the view `total`."""
    engine = anywhere._engine
    with engine.transaction(write=True):
        engine.create_schema()
        engine.produce("fruit", f"select * from {given(engine, **FRUIT).relation}", Layout(("id",), hashed=("name",)))
        assert "fruit" in engine.objects()
        total = f"select cast(sum(stock) as bigint) as stock from {engine.qualified('fruit')}"
        engine.publish(Publication({"total": total}, {"fruit": "It's fruit.", "total": "All of it."}))
    return engine


@contextmanager
def writing(engine):
    with engine.transaction(write=True):
        yield
        engine.publish(Publication())


def given(engine, **columns):
    table = pa.table(columns)
    return Rows(engine.load("given", table.schema, table.to_batches()), tuple(columns))


def published(engine, name):
    with engine.transaction(write=False):
        return sorted(engine.rows(f"select * from {engine.qualified(name)}"))


def test_an_edit_deletes_updates_and_inserts_from_the_table_as_it_was(engine):
    with writing(engine):
        copy = Rows(f"(select id + 10 as id, name from {engine.current('fruit')} where id < 3)", ("name", "id"))
        updated = given(engine, id=[2, 9], name=[None, "plum"], stock=[5, 7])
        engine.edit("fruit", ("id",), deleted=given(engine, id=[1, 3], stock=[10, 0]), updated=updated, inserted=copy)
        assert engine.rows(f"select count(*) from {engine.current('fruit')}") == [(4,)]
    assert published(engine, "fruit") == [(2, None, 5), (3, "fig", 30), (11, "apple", None), (12, "pear", None)]
    assert published(engine, "total") == [(35,)]


def test_columns_are_added_and_tables_dropped_with_the_rest_or_not_at_all(engine):
    def change():
        prices = given(engine, price=[1.5])
        engine.add_columns("fruit", prices)
        engine.edit("fruit", ("id",), deleted=given(engine, id=[3]))
        engine.edit("fruit", (), updated=prices)
        engine.drop_table("spare")
        assert "spare" not in engine.objects()

    with writing(engine):
        engine.produce("spare", "select 1 as one")
    with pytest.raises(ZeroDivisionError), writing(engine):
        change()
        raise ZeroDivisionError
    assert published(engine, "fruit") == list(zip(*FRUIT.values(), strict=True))
    with writing(engine):
        assert "spare" in engine.objects()
        change()
    assert published(engine, "fruit") == [(1, "apple", 10, 1.5), (2, "pear", 20, 1.5)]
    with writing(engine):
        assert {"fruit": "It's fruit.", "total": "All of it."}.items() <= engine.objects().items()
        assert "spare" not in engine.objects()
        engine.edit("fruit", (), deleted=Rows("", ()))
    assert published(engine, "fruit") == []


def test_rows_stream_and_a_command_goes_on_after_a_users_query(engine):
    with engine.transaction(write=False):
        assert engine.run_user_sql("select name from fruit where id = 3", False, None)["name"].to_pylist() == ["fig"]
        copy = engine.stage("copy", f"select * from {engine.current('fruit')}")
        assert pa.Table.from_batches(engine.stream(f"select * from {copy} order by id", 2)).to_pydict() == FRUIT


def test_a_table_produced_anew_keeps_its_comment(engine):
    with writing(engine):
        engine.produce("fruit", f"select * from {engine.current('fruit')} where id = 1")
        assert engine.objects()["fruit"] == "It's fruit."
    with engine.transaction(write=False):
        assert engine.objects()["fruit"] == "It's fruit."
    assert published(engine, "total") == [(10,)]
