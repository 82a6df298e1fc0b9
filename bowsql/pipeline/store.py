"""A corpus in its schema: reading its state, and publishing what a command made of it."""

import shlex
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

from bowsql.engines.base import Publication
from bowsql.errors import NotFoundError, RefusedError
from bowsql.pipeline.registry import FORMAT, PUBLIC, TABLES
from bowsql.pipeline.session import Relation, Session, timestamp
from bowsql.pipeline.state import State

# Records that every corpus has, and that start empty.
RECORDS = ("bowsql_runs", "bowsql_results", "bowsql_seen", "bowsql_files")


def stored_format(session: Session) -> int | None:
    """The format of the corpus in this schema, if there is one."""
    if not {"bowsql_migrations", "bowsql_corpus"} <= session.engine.objects().keys():
        return None
    found = session.first("state/version", session.stored.bowsql_migrations, session.stored.bowsql_corpus)
    if found.version > FORMAT:
        raise RefusedError(f"This corpus was written by a newer bowsql (format {found.version}). Upgrade bowsql.")
    return int(found.version) if found.builds else None


def read_state(session: Session, with_synonyms: bool) -> State:
    (row,) = session.fetch("state/current", session.stored.bowsql_corpus, with_synonyms=with_synonyms).to_pylist()
    return State.from_row(row)


def no_corpus(session: Session) -> NotFoundError:
    found = session.rows("state/other_corpora") if session.engine.has_information_schema else []
    remedy = "Run `bowsql build SOURCE`, or check --db and --schema."
    if others := [shlex.quote(row.name) for row in found if row.name != session.engine.schema]:
        remedy = f"Give --schema {' or '.join(others)}, or run `bowsql build SOURCE`."
    return NotFoundError(f"There is no corpus in schema {session.engine.schema}. {remedy}")


def claim_schema(session: Session) -> None:
    """Prepare a schema for its first build, unless the user has tables there that bowsql would replace."""
    existing = session.engine.objects()
    if taken := [name for name in PUBLIC if name in existing]:
        raise RefusedError(
            f"Schema {session.engine.schema} has a `{taken[0]}` that bowsql did not create. "
            "Give the corpus a schema of its own with --schema NAME."
        )
    session.engine.create_schema()


def start_records(session: Session) -> None:
    """Create the tables that no step fills, and say that the corpus is in today's format."""
    for name in RECORDS:
        session.produce(name, None)
    versions = (one_row(session, version=version) for version in range(1, FORMAT + 1))
    session.produce("bowsql_migrations", session.union("version", *versions))


def with_totals(session: Session) -> Session:
    """The session with a state that counts what the tables now hold."""
    stored, numbering = session.stored, session.state.numbering
    tables = stored.bowsql_documents, stored.vocabulary, stored.vocabulary_words, stored.similarity
    totals = session.first("state/totals", *tables)._asdict()
    # The number of a document or term that has gone is not given again.
    free = {name: max(totals.pop(name), getattr(numbering, name)) for name in list(totals) if name.startswith("next_")}
    return session.under(**totals, numbering=replace(numbering, **free))


def publish_corpus(session: Session, is_whole: bool, **counts: int) -> None:
    """Publish a change to the corpus itself. After a whole table, the views and comments are stored anew too."""
    engine, row = session.engine, session.state.to_row() | {"built_at": timestamp()}
    if not is_whole:
        del row["stop_words"], row["synonyms"]
        session.update("bowsql_corpus", one_row(session, **row))
        publish(session, Publication(), **counts)
        return
    session.produce("bowsql_corpus", one_row(session, **row))
    tables = [Relation(name, engine.qualified(name)) for name in TABLES]
    views = {
        name: session.sql(f"views/{table.view}", *tables)
        for name, table in TABLES.items()
        if table.view and not (table.types and engine.stores_lookups)
    }
    comments = {name: f"bowsql: {text.format(pairs=session.settings.pairs_kept)}" for name, text in PUBLIC.items()}
    publish(session, Publication(views, comments), **counts)


def publish(session: Session, publication: Publication, **counts: int) -> None:
    """Record the command in `bowsql_runs`, and show other clients all that it stored. It comes once, last."""
    run: Mapping[str, object] = {
        "command": session.command,
        "started_at": timestamp(session.started),
        "seconds": round((datetime.now(UTC) - session.started).total_seconds(), 3),
        "documents": session.state.documents,
        **{"added": 0, "updated": 0, "removed": 0, "reweighed": False} | counts,
    }
    session.insert("bowsql_runs", session.inline("state/run", one_row(session, **run), session.stored.bowsql_runs))
    session.engine.publish(publication)


def one_row(session: Session, **row: object) -> Relation:
    return session.inline("state/one_row", row=row)
