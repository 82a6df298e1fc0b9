"""A partition's column never takes the name of a column that a mining result has already."""

import pytest

from bowsql.mining.learning.answers import VIEWS
from bowsql.pipeline.registry import clashes_as_partition, partition_column
from bowsql.settings import Settings

BODIES = ["red hen lays eggs", "fast car needs fuel", "hen eats grain", "car has wheels"]


@pytest.fixture
def results(corpus):
    rows = [{"body": BODIES[n % 4], "kind": "ab"[n % 2], "amount": n % 2, "tenant": "x"} for n in range(40)]
    corpus.build([*rows, {"body": "red car", "tenant": "x"}], keep=["kind", "amount"], partition_by="tenant")
    found = [corpus.duplicates(), corpus.cluster(2, algorithm="hierarchical"), corpus.topics(2)]
    for learn, column in ((corpus.classify, "kind"), (corpus.predict, "amount")):
        found += [learn(column), learn(text="red hen", partition="x"), *(learn(show=view) for view in VIEWS)]
    tables = corpus.sql("select name from bowsql_results where name not like 'bowsql%'")
    found += [corpus.sql(f"select * from {row.name}") for row in tables]
    return [result.to_arrow().column_names for result in found]


def test_every_column_beside_a_partition_is_listed(results):
    beside = {name for names in results if "tenant" in names for name in names} - {"tenant", "id", "title"}
    assert {"typical_id", "f1", "group_size"} <= beside
    kept_apart = {
        name for name in beside if clashes_as_partition(name) or partition_column(Settings(partition_by=name)) != name
    }
    assert kept_apart == beside
