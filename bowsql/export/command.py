"""`export`: which tables are copied, and what the user is told."""

from collections.abc import Sequence

import pyarrow as pa

from bowsql.errors import NotFoundError, RefusedError
from bowsql.export.connecting import open_target
from bowsql.export.tables import describe
from bowsql.output.result import Result, counted
from bowsql.pipeline.registry import PUBLIC
from bowsql.pipeline.results import public_names
from bowsql.pipeline.session import Session


def export(session: Session, names: Sequence[str], url: str, schema: str | None, wait: float) -> Result:
    names = _chosen(session, names)
    with open_target(url, schema, wait) as target:
        tables = [describe(session, name, target.exact_digits) for name in names]
        target.replace(tables)
    counts = pa.Table.from_pylist([{"table": table.name, "rows": table.size} for table in tables])
    listed = ", ".join(f"{table.name} ({counted(table.size, 'row')})" for table in tables)
    return Result(counts, notes=[f"Exported {listed}."])


def _chosen(session: Session, asked: Sequence[str]) -> list[str]:
    public = public_names(session)
    names = list(dict.fromkeys(map(str.lower, asked)))
    # The user's own tables and views stand in the same schema.
    own = [name for name in session.engine.objects() if not name.startswith("bowsql_")]
    if unknown := [name for name in names if name not in (*public, *own)]:
        listed = ", ".join(dict.fromkeys([*public, *own]))
        raise NotFoundError(f"The corpus's schema has no table {unknown[0]!r} to export. It has: {listed}.")
    if "shared_terms" in names:
        raise RefusedError(
            "`shared_terms` covers every pair of documents. Export `documents_terms`, and join it there."
        )
    return names or ["neighbors", *(name for name in public if name not in PUBLIC)]
