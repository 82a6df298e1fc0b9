"""A dbt-duckdb Python model in three lines.

from bowsql.dbt import neighbors
def model(dbt, session):
    return neighbors(dbt, session, dbt.ref("tickets"), body="description")
"""

from typing import Any, Unpack

from bowsql.api.corpus import connect
from bowsql.sources.source import BuildArguments


def neighbors(
    dbt: Any,
    session: Any,
    source: object,
    *,
    schema: str | None = None,
    max_removed: int | float | str | None = None,
    **options: Unpack[BuildArguments],
) -> Any:
    """Make a corpus equal to `source`, and return its `neighbors` for dbt to store as the model.

    The corpus lives in `schema`: by default the model's schema and name, joined by `_`. The model states its
    settings in full, so one that is taken out of the model goes back to its default.
    """
    schema = schema or f"{dbt.this.schema}_{dbt.this.identifier}"
    defaults: BuildArguments = {"preset": "default", "partition_by": None}
    with connect(session, schema=schema) as corpus:
        corpus.build(source, replace=True, max_removed=max_removed, **defaults | options)
        return corpus.sql("select * from neighbors order by id, rank").to_arrow()
