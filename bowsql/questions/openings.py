"""On screen, a document with no title is shown by its opening words. Rows that a program reads keep their null."""

from collections.abc import Mapping
from copy import copy
from typing import Any

import pyarrow as pa

from bowsql.output.result import Result
from bowsql.pipeline.session import Relation, Session

OPENING_CHARACTERS = 48
# Nobody reads a longer table on screen.
MOST_OPENINGS = 2000


class _WithOpenings(Result):
    # Each column of titles, with the column of their ids and the texts by id.
    _stand_ins: dict[str, tuple[str, Mapping[Any, str]]]

    def dump(self, stream: Any, format: str = "table") -> None:
        Result.dump(self._on_screen() if format == "table" else self, stream, format)

    def __repr__(self) -> str:
        return Result.__repr__(self._on_screen())

    def _repr_html_(self) -> str:
        return Result._repr_html_(self._on_screen())

    def _on_screen(self) -> Result:
        shown = copy(self)
        for title, (id, bodies) in self._stand_ins.items():
            pairs = zip(self._table[title].to_pylist(), self._table[id].to_pylist(), strict=True)
            filled = pa.array([given or _opening(bodies.get(key) or "") for given, key in pairs], pa.string())
            shown._table = shown._table.set_column(self.columns.index(title), title, filled)
        return shown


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
    stand_ins = getattr(result, "_stand_ins", {}) | {title: (id, bodies) for title, id in columns.items()}
    filled = _WithOpenings(result.to_arrow())
    vars(filled).update(vars(result), _stand_ins=stand_ins)
    return filled


def _opening(body: str) -> str:
    text = " ".join(body[: 4 * OPENING_CHARACTERS].split())
    if len(text) <= OPENING_CHARACTERS:
        return text
    start = text[:OPENING_CHARACTERS]
    return f"{start.rpartition(' ')[0] if ' ' in start[OPENING_CHARACTERS // 2 :] else start}…"
