"""A partition's column never takes the name of a column that a mining result has already."""

import pytest

from bowsql.mining.learning.model import VIEWS
from bowsql.mining.partitions import _OWN_COLUMNS
from bowsql.pipeline.build import _RESERVED
from bowsql.pipeline.store import MINED

BODIES = ["red hen lays eggs", "fast car needs fuel", "hen eats grain", "car has wheels"]


@pytest.fixture
def results(corpus):
    rows = [{"body": BODIES[n % 4], "kind": "ab"[n % 2], "amount": n % 2, "tenant": "x"} for n in range(40)]
    corpus.build([*rows, {"body": "red car", "tenant": "x"}], keep=["kind", "amount"], partition_by="tenant")
    found = [corpus.duplicates(), corpus.cluster(2, algorithm="hierarchical"), corpus.topics(2)]
    for learn, column in ((corpus.classify, "kind"), (corpus.predict, "amount")):
        views = [view for view in VIEWS if column == "kind" or view != "labels"]
        found += [learn(column), *(learn(show=view) for view in views)]
        found += [corpus.sql(f"select * from {table}") for table in MINED]
    return [result.to_arrow().column_names for result in found]


def test_every_column_beside_a_partition_is_listed(results):
    beside = {name for names in results if "tenant" in names for name in names} - {"tenant", "id", "title"}
    beside = {name for name in beside if not name.startswith("bowsql_")}
    assert {"typical_id", "f1", "group_size"} <= beside <= {*_OWN_COLUMNS.split(), *_RESERVED.split()}
