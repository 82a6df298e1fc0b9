"""On screen, a document with no title is shown by its opening words. Rows that a program reads keep their null."""

from collections.abc import Mapping
from copy import copy
from typing import Any

import pyarrow as pa

from bowsql.output.result import Result
from bowsql.pipeline.session import Relation, Session

OPENING_CHARACTERS = 48
# Nobody reads a longer table on screen.
MOST_OPENINGS = 5000


class _WithOpenings(Result):
    _on_screen: Result

    def dump(self, stream: Any, format: str = "table") -> None:
        Result.dump(self._shown() if format == "table" else self, stream, format)

    def __repr__(self) -> str:
        return repr(self._shown())

    def _repr_html_(self) -> str:
        return self._shown()._repr_html_()

    def _shown(self) -> Result:
        self._on_screen.notes = self.notes
        return self._on_screen


def with_openings(session: Session, result: Result, documents: Relation | None = None, **columns: str) -> Result:
    """Each keyword names a column of titles and the column of their ids, by default `title="id"`."""
    table, columns = result.to_arrow().slice(0, MOST_OPENINGS), columns or {"title": "id"}
    pairs = (
        zip(table[title].to_pylist(), table[id].to_pylist(), strict=True)
        for title, id in columns.items()
        if table[title].null_count
    )
    if not (ids := {id for column in pairs for title, id in column if title is None and id is not None}):
        return result
    rows = documents or session.stored.documents
    bodies = session.rows("questions/openings", documents=rows, ids=sorted(ids), size=4 * OPENING_CHARACTERS)
    return showing_bodies(result, dict(bodies), columns)


def showing_bodies(result: Result, bodies: Mapping[Any, str], columns: Mapping[str, str]) -> Result:
    """The same, for a caller that has the documents' texts at hand."""
    shown = copy(result._shown() if isinstance(result, _WithOpenings) else result)
    table = shown.to_arrow()
    for title, id in columns.items():
        pairs = zip(table[title].to_pylist(), table[id].to_pylist(), strict=True)
        filled = [given or _opening(bodies.get(key) or "") for given, key in pairs]
        table = table.set_column(table.column_names.index(title), title, pa.array(filled, pa.string()))
    shown._table = table
    both = _WithOpenings(result.to_arrow())
    vars(both).update(vars(result), _on_screen=shown)
    return both


def _opening(body: str) -> str:
    text = " ".join(body[: 4 * OPENING_CHARACTERS].split())
    if len(text) <= OPENING_CHARACTERS:
        return text
    start = text[:OPENING_CHARACTERS]
    return f"{start.rpartition(' ')[0] if ' ' in start[OPENING_CHARACTERS // 2 :] else start}…"
