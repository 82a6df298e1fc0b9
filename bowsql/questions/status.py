"""The corpus's counts, settings and freshness."""

from dataclasses import asdict

import pyarrow as pa

from bowsql.output.result import Result, counted
from bowsql.pipeline.results import stored_results
from bowsql.pipeline.session import Session
from bowsql.text import analysis_version


def status(session: Session) -> Result:
    stored = session.stored
    tables = stored.bowsql_corpus, stored.bowsql_parts, stored.documents, stored.bowsql_documents
    table = session.fetch("views/bowsql_status", *tables).drop_columns("settings")
    for name, value in asdict(session.settings).items():
        if name not in table.column_names:
            table = table.append_column(name, pa.array([",".join(value) if isinstance(value, tuple) else value]))
    notes = []
    if table["stale"][0].as_py():
        notes.append("The corpus is stale: `documents` was edited after the last build. Run `bowsql build`.")
    if (installed := analysis_version(session.settings.analysis)) != session.state.analysis_version:
        table = table.set_column(table.column_names.index("stale"), "stale", pa.array([True]))
        notes.append(f"The corpus is stale: text is now analysed with {installed}. Run `bowsql build`.")
    for name, result in stored_results(session).items():
        if not name.startswith("bowsql_"):
            notes.append(f"{name}: learned at {result.learned_at} UTC, on {counted(result.documents, 'document')}.")
    return Result(table, notes=notes, upright=True)
