"""From texts to counted terms. Documents and queries go through the same steps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import pyarrow as pa

from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.state import State
from bowsql.pipeline.steps import Relations, Rows, Step, room_for, run_steps

T = TypeVar("T")
MOST_SCANS = 16
BYTES_PER_WORD = 6
SYNONYM_SCHEMA = pa.schema(
    {"stems": pa.string(), "size": pa.int32(), "term": pa.string(), "word": pa.string(), "unit": pa.int32()}
)


class Counted(NamedTuple):
    forms: Relation
    counts: Relation


def count_terms(session: Session, numbered: Relation, documents: Relation, are_few: bool = False) -> Counted:
    """Count the terms of the `numbered` rows of `documents`. Forms and terms get numbers of their own, from 0."""
    chunks = () if are_few else session.rows("text/chunks", numbered=numbered)
    given = [numbered.called("numbered"), documents.called("documents"), session.stored.bowsql_synonyms]
    # A text from outside the corpus may have only a body.
    fields = dict(session.settings.fields)
    lacking = list(fields.keys() - session.engine.columns(documents).keys()) if fields else []
    room = _room(session, numbered, chunks)
    # Counting beside the functions spares an engine that cannot call them from joining every word to its term.
    steps = [
        replace(step, calls_python=step.makes != "texts", room=room if step.run else None)
        for step in counting_steps(session.state, chunks, lacking)
    ]
    return Counted(**run_steps(session, steps, given, "forms counts"))


def counting_steps(state: State, chunks: Sequence[Any] = (), lacking: Sequence[str] = ()) -> list[Step]:
    """`chunks` are rows of text/chunks. With none, the texts are read as one. `lacking` names fields to leave out."""
    if not state.settings.weight:
        return _steps_for_texts(state, chunks)
    # Each field is counted as a text of its own, so no n-gram joins two.
    size = len(state.settings.weight) + 1
    spread = [
        each._replace(first_doc=each.first_doc * size, last_doc=each.last_doc * size + size - 1) for each in chunks
    ]
    bodies, *counting = _steps_for_texts(state, spread)
    fields = Step("text/field_texts", "texts numbered documents", Rows.INLINE, "texts", {"lacking": lacking})
    return [bodies, fields, *counting, Step("text/field_counts", "counts", result="counts")]


def _steps_for_texts(state: State, chunks: Sequence[Any]) -> list[Step]:
    forms = Step("build/40_forms", "lexicon", doing="Counting terms")
    if state.needs_word_order:
        return [
            *word_steps(state, chunks),
            *order_steps(state),
            forms,
            Step("text/ngram_counts", "ngrams forms", result="counts"),
        ]
    partitioned = [Step("text/by_partition", "lexicon words part_pieces", Rows.INLINE, "lexicon")]
    counts = Step("build/50_counts", "texts words forms", run=partial(in_blocks, chunks))
    return [*word_steps(state, chunks), *partitioned * bool(state.settings.partition_by), forms, counts]


def word_steps(state: State, chunks: Sequence[Any] = ()) -> list[Step]:
    """As far as `words` and `lexicon`."""
    partitioned = bool(state.settings.partition_by)
    return [
        Step("text/texts", "numbered documents", Rows.INLINE, doing="Finding words"),
        Step("build/10_pieces", "texts", result="part_pieces" * partitioned, run=partial(_at_once, chunks)),
        *[Step("text/distinct_pieces", "part_pieces", result="pieces")] * partitioned,
        Step("build/20_words", "pieces", calls_python=True),
        Step("build/30_lexicon", "words", calls_python=True),
        *[Step("text/synonyms", "lexicon bowsql_synonyms", Rows.INLINE, "lexicon")] * bool(state.longest_synonym),
    ]


def order_steps(state: State) -> list[Step]:
    """From `words` to `tokens`, which keep their order, and to a `lexicon` of the runs of them."""
    has_phrases, longest = state.longest_synonym > 1, {"longest_synonym": state.longest_synonym}
    return [
        Step("text/units", "lexicon", doing="Finding runs of words"),
        Step("text/tokens", "texts words units", Rows.INLINE),
        *[Step("text/phrases", "tokens bowsql_synonyms", Rows.INLINE, "tokens", longest)] * has_phrases,
        Step("text/ngrams", "tokens"),
        Step(
            "text/ngram_lexicon", "ngrams units bowsql_synonyms", Rows.INLINE, "lexicon", {"has_phrases": has_phrases}
        ),
    ]


def load_synonyms(session: Session) -> tuple[Session, Relation]:
    """The synonym rules after analysis, in a scratch table, and a session that knows how long they are."""
    rules = session.state.analyzer().synonyms(session.state.synonyms)
    rows = session.load("bowsql_synonyms", pa.Table.from_pylist([rule._asdict() for rule in rules], SYNONYM_SCHEMA))
    return session.under(longest_synonym=max((rule.size for rule in rules), default=0)), rows


def _at_once(chunks: Sequence[Any], session: Session, step: Step, inputs: Relations) -> Relation:
    return session.stage(step.script, texts=_scans(session, inputs["texts"], chunks))


def in_blocks(chunks: Sequence[Any], session: Session, step: Step, inputs: Relations) -> Relation:
    """A block of texts at a time, which bounds the memory."""
    engine, rows = session.engine, None
    blocks = _deal(chunks, engine.resources.blocks(_bulk(session, chunks), engine.block_text_bytes)) or [chunks]
    for done, block in enumerate(blocks):
        session.progress("Counting terms", done / len(blocks))
        rows = session.append(rows, step.script, **{**inputs, "texts": _scans(session, inputs["texts"], block)})
    assert rows
    return rows


def _bulk(session: Session, chunks: Sequence[Any]) -> int:
    """The bytes of ordinary text that would give as many terms. Under --chars, every letter begins one."""
    return sum(chunk.size for chunk in chunks) * (BYTES_PER_WORD if session.settings.chars else 1)


def _room(session: Session, numbered: Relation, chunks: Sequence[Any]) -> int | None:
    """For a step that reads the texts. Those that a thread is reading cannot spill."""
    if (room := room_for(_bulk(session, chunks) // BYTES_PER_WORD, 8)) is None:
        return None
    return room + 3 * session.engine.resources.threads * int(session.first("text/longest", numbered=numbered).size)


def _scans(session: Session, texts: Relation, chunks: Sequence[Any]) -> Relation:
    """The texts of these chunks, in a range for each thread."""
    scans = _deal(chunks, min(session.engine.resources.threads, MOST_SCANS))
    ranges = [(scan[0].first_doc, scan[-1].last_doc) for scan in scans]
    return session.inline("text/in_ranges", texts=texts, ranges=ranges) if ranges else texts


def _deal(items: Sequence[T], hands: int) -> list[Sequence[T]]:
    """Consecutive runs of nearly equal length, none empty."""
    hands = min(hands, len(items))
    return [items[len(items) * hand // hands : len(items) * (hand + 1) // hands] for hand in range(hands)]
