"""Texts from outside the corpus, sent through the corpus's own steps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa

from bowsql.errors import RefusedError, UsageError
from bowsql.pipeline.loading.incoming import conform, has_integer_ids, stage_incoming
from bowsql.pipeline.recipe.counting import count_terms
from bowsql.pipeline.recipe.weighing import in_corpus_numbers, weigh_as_stands
from bowsql.pipeline.session import Relation, Session
from bowsql.sources.source import Source
from bowsql.text import analysis_version


class NewTexts(NamedTuple):
    """`numbered` has `doc`, `id`, `title`, `part` and `part_value`; `documents` has `id` and `body`."""

    numbered: Relation
    documents: Relation
    size: int
    notes: Sequence[str] = ()
    has_ids: bool = False


def given_texts(session: Session, texts: Sequence[str], part: int) -> NewTexts:
    """Typed texts, with `doc` from 0 and `id` from 1."""
    documents = typed_documents(session, texts)
    return NewTexts(_numbered(session, documents, part), documents, len(texts))


def cleaned(texts: Sequence[str]) -> list[str]:
    """Typed texts, without what no database can hold."""
    if odd := [text for text in texts if not isinstance(text, str)]:
        raise UsageError(f"The text must be a string, not {type(odd[0]).__name__}. For many texts, use match().")
    return [text.replace("\0", " ").encode(errors="replace").decode() for text in texts]


def typed_documents(session: Session, texts: Sequence[str]) -> Relation:
    bodies = pa.array(cleaned(texts), pa.string())
    rows = {"id": pa.arange(1, len(texts) + 1), "title": pa.nulls(len(texts), pa.string()), "body": bodies}
    return session.load("documents", pa.table(rows))


def read_texts(session: Session, source: Source, part: int | None, first_id: int = 1) -> NewTexts:
    """A source's rows. With no partition named, each row brings its own. Rows without ids count from `first_id`."""
    usual = replace(session.state.loading.columns, keep=tuple(session.settings.kept_fields))
    source = replace(source, options=replace(source.options, usual=usual))
    incoming = stage_incoming(session, source.keeping(session.settings.partition_by) if part is None else source)
    conformed = conform(session, incoming, has_integer_ids(session, incoming), first_id, {})
    documents = session.copy(conformed).called("documents")
    session.drop(incoming.rows)
    numbered = session.copy(_numbered(session, documents, part))
    return NewTexts(numbered, documents, incoming.size, incoming.notes, incoming.has_ids)


def weigh_texts(session: Session, texts: NewTexts) -> Relation:
    """A scratch table, `vectors`, with the columns of `documents_terms`. An unknown term matches nothing."""
    check_analysis(session)
    counted, _ = in_corpus_numbers(session, count_terms(session, texts.numbered, texts.documents, texts.size == 1))
    return weigh_as_stands(session, texts.numbered, counted, joins_corpus=False)["documents_terms"].called("vectors")


def check_analysis(session: Session) -> None:
    stored, installed = session.state.analysis_version, analysis_version(session.settings.analysis)
    if stored != installed:
        raise RefusedError(f"The corpus's terms come from {stored}, and this is {installed}. Run `bowsql build` first.")


def _numbered(session: Session, documents: Relation, part: int | None) -> Relation:
    return session.inline("load/numbered_texts", documents, session.stored.bowsql_parts, part=part).called("numbered")
