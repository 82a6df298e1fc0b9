"""A corpus in its schema: opening it for one command, migrating it, and publishing what the command made."""

import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime

import pyarrow as pa

from bowsql.engines import scripts
from bowsql.engines.base import Derived, Engine, Publication
from bowsql.errors import NotFoundError, RefusedError
from bowsql.pipeline.session import Progress, Session
from bowsql.pipeline.state import State

# Each public relation with its comment.
PUBLIC = {
    "documents": "One row is a document.",
    "documents_terms": "One row is a term of a document, with its count and its unit-length weight.",
    "vocabulary": "One row is a term, pruned ones too.",
    "similarity": "One row is a pair, once, with aid > bid. Pairs kept: {pairs}. To look up a document, use neighbors.",
    "neighbors": "One row is a kept pair seen from one side, ranked from 1. Pairs kept: {pairs}.",
    "shared_terms": "One row is a term's part of the cosine of any two documents. Filter on aid and bid.",
    "bowsql_status": "The one row is the corpus: its counts, its settings and whether it is stale.",
}
PRIVATE = ("bowsql_migrations", "bowsql_corpus", "bowsql_documents", "bowsql_parts", "bowsql_forms", "bowsql_synonyms")
MINED = (
    *("duplicates", "clusters", "cluster_merges", "topics", "document_topics"),
    *("predictions", "model_terms", "model_labels", "model_quality", "model_held_out"),
)
# A comment marks the tables that later commands leave behind as bowsql's own.
MINING_MARK = "bowsql mining: "
MATCH_MARK = "bowsql match: "


@contextmanager
def open_session(engine: Engine, progress: Progress, write: bool, may_be_new: bool = False) -> Iterator[Session]:
    """A transaction on the corpus. Where there is none yet, the session's `state.build` is 0."""
    with engine.transaction(write):
        existing = engine.objects()
        session = Session(engine, State(), {name: engine.published(name) for name in (*PUBLIC, *PRIVATE)}, progress)
        version = session.first("state/version").version if "bowsql_migrations" in existing else 0
        if version > max(scripts.migrations()):
            raise RefusedError(f"This corpus was written by a newer bowsql (format {version}). Upgrade bowsql.")
        if write and "bowsql_migrations" in existing:
            _migrate(session, version)
        if "bowsql_corpus" in existing:
            session.state = read_state(session, with_synonyms=write)
        if not session.state.build and not may_be_new:
            raise NotFoundError(f"There is no corpus in schema {engine.schema}. {_where_else(session)}")
        yield session


def read_state(session: Session, with_synonyms: bool) -> State:
    rows = session.fetch("state/current", with_synonyms=with_synonyms).to_pylist()
    return State.from_row(rows[0]) if rows else State()


def claim_schema(session: Session) -> None:
    """Prepare a schema for its first build, unless the user has tables there that bowsql would replace."""
    existing = session.engine.objects()
    if taken := [name for name in PUBLIC if name in existing]:
        raise RefusedError(
            f"Schema {session.engine.schema} has a `{taken[0]}` that bowsql did not create. "
            "Give the corpus a schema of its own with --schema NAME."
        )
    if "bowsql_migrations" not in existing:
        session.engine.create_schema()
        _migrate(session, 0)


def publish_build(session: Session) -> list[str]:
    """Show the session's tables and state to other clients. Returns the mining tables that this emptied."""
    engine, state = session.engine, session.state
    mined = [name for name, comment in engine.objects().items() if (comment or "").startswith(MINING_MARK)]
    emptied = sorted(name for name in mined if session.count(engine.published(name)))
    session.load("new_state", pa.Table.from_pylist([state.to_row()]))
    engine.publish(
        Publication(
            tables=session.produced,
            derived=derived_relations(session),
            emptied=emptied,
            comments={name: f"bowsql: {text.format(pairs=state.settings.pairs_kept)}" for name, text in PUBLIC.items()},
            record=session.sql("state/record", built_at=f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S}"),
        )
    )
    return emptied


def derived_relations(session: Session) -> dict[str, Derived]:
    names = {name: session.engine.qualified(name) for name in (*PUBLIC, *PRIVATE)}
    return {
        name: Derived(session.sql(f"views/{name}", **names), looked_up=name == "neighbors")
        for name in ("neighbors", "shared_terms", "bowsql_status")
    }


def save_results(session: Session, tables: Mapping[str, tuple[str, str]], mark: str = MINING_MARK) -> None:
    """Publish scratch tables or subqueries under public names, each with its comment, in place of an earlier run's."""
    check_result_names(session, list(tables), mark)
    produced = {name: session.produce_from(name, relation) for name, (relation, _) in tables.items()}
    comments = {name: mark + comment for name, (_, comment) in tables.items()}
    session.engine.publish(Publication(tables=produced, comments=comments))
    session.tables |= {name: session.engine.published(name) for name in tables}


def check_result_names(session: Session, names: list[str], mark: str = MINING_MARK) -> None:
    """Refuse to replace a table that the same kind of command did not create."""
    existing = session.engine.objects()
    for name in names:
        assert mark == MATCH_MARK or name in MINED
        if name.lower() in existing and not (existing[name.lower()] or "").startswith(mark):
            remedy = "Give --into another name" if mark == MATCH_MARK else "Rename it, or build in another --schema"
            raise RefusedError(f"There is already a `{name}` that this command did not create. {remedy}.")


def has_results(session: Session, name: str) -> bool:
    """Whether a mining table is there and filled. If so, scripts can refer to it."""
    if not (session.engine.objects().get(name) or "").startswith(MINING_MARK):
        return False
    session.tables[name] = session.engine.published(name)
    return session.count(session.tables[name]) > 0


def _where_else(session: Session) -> str:
    found = session.rows("state/other_corpora") if session.engine.has_information_schema else []
    if others := [shlex.quote(row.name) for row in found if row.name != session.engine.schema]:
        return f"Give --schema {' or '.join(others)}, or run `bowsql build SOURCE`."
    return "Run `bowsql build SOURCE`, or check --db and --schema."


def _migrate(session: Session, version: int) -> None:
    for number, script in scripts.migrations().items():
        if number > version:
            for statement in filter(None, re.split(r";\s*$", session.sql(script), flags=re.MULTILINE)):
                session.engine.execute(statement)
            session.engine.execute(session.sql("state/migrated", version=number))
