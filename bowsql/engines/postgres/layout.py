"""The columns, keys and indexes of bowsql's tables on PostgreSQL."""

import hashlib
from collections.abc import Sequence

from bowsql.engines.base import Engine, Layout
from bowsql.engines.dialect import LONGEST_POSTGRES_NAME

# The first format left its indexes for PostgreSQL to name.
_FIRST_FORMAT_INDEXES = {
    *("documents_id_idx", "documents_terms_id_idx", "documents_terms_bowsql_term_idx"),
    *("vocabulary_term_idx", "vocabulary_bowsql_term_idx", "neighbors_id_idx"),
    *("similarity_aid_idx", "similarity_bid_idx", "similarity_similarity_idx"),
    *("bowsql_documents_id_idx", "bowsql_documents_doc_idx"),
}
OWN_INDEX = "bowsql_index_"
# A reweighing updates every row of these. With room in its page for a second version, a row needs no new index entries.
_REWEIGHED = ("documents_terms", "vocabulary", "neighbors", "bowsql_documents")


def storage(name: str) -> str:
    """The options that a new table is created with."""
    return "with (fillfactor = 48)" if name in _REWEIGHED else ""


def stored_columns(engine: Engine, relation: str) -> dict[str, str]:
    """Each column's type, with its length and collation."""
    return dict(engine.rows(engine.own_sql("columns", relation=relation)))


def lay_out(engine: Engine, name: str, layout: Layout) -> list[str]:
    """Make the indexes that a table lacks. Returns the rest of the work: statements that shut readers out."""
    if layout == Layout():
        return []
    table, quote = engine.qualified(name), engine.quote
    present = dict(engine.rows(engine.own_sql("indexes", relation=table)))
    wanted = {_index_name(name, columns, "btree"): ("", "btree", columns) for columns in layout.indexes}
    wanted |= {_index_name(name, [column], "hash"): ("", "hash", (column,)) for column in layout.hashed}
    exclusive = []
    if layout.key:
        key = _index_name(name, layout.key, "key")
        wanted[key] = ("unique ", "btree", layout.key)
    own = {index for index in present if index.startswith(OWN_INDEX)} or present.keys() & _FIRST_FORMAT_INDEXES
    for index in sorted(own - wanted.keys()):
        exclusive.append(
            f"alter table {table} drop constraint if exists {quote(index)}"
            if present.pop(index)
            else f"drop index if exists {engine.qualified(index)}"
        )
    # A primary key that the user gave the table stays.
    if layout.key and not any(present.values()):
        exclusive.append(f"alter table {table} add primary key using index {quote(key)}")
    for index, (unique, method, columns) in wanted.items():
        if index not in present:
            listed = ", ".join(map(quote, columns))
            engine.execute(f"create {unique}index {quote(index)} on {table} using {method} ({listed})")
    return exclusive


def _index_name(table: str, columns: Sequence[str], kind: str) -> str:
    name = OWN_INDEX + "_".join([table, *columns, kind])
    is_short = len(name.encode()) <= LONGEST_POSTGRES_NAME
    return name if is_short else OWN_INDEX + hashlib.sha256(name.encode()).hexdigest()[:32]
