"""From texts to weighted terms: scripts 10 to 66. Documents and queries go through the same ones."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from bowsql.engines.base import Engine
from bowsql.pipeline.session import Session
from bowsql.pipeline.state import State
from bowsql.pipeline.texts import Texts
from bowsql.text import analysis_version, check_stemmer, read_stop_words, read_synonyms

SYNONYM_SCHEMA = pa.schema(
    {"stems": pa.string(), "size": pa.int32(), "term": pa.string(), "word": pa.string(), "unit": pa.int32()}
)


def with_options(state: State, options: Mapping[str, Any]) -> State:
    """The state under changed settings. A word list is read when it is named; otherwise the stored copy serves."""
    settings = state.settings.changed_by(options)
    starts_afresh = not state.build or "preset" in options
    follows_language = settings.stop_words == "default" and settings.language != state.settings.language
    if starts_afresh or follows_language or "stop_words" in options:
        state = replace(state, stop_words=read_stop_words(settings.analysis))
    if starts_afresh or "synonyms" in options:
        state = replace(state, synonyms=read_synonyms(settings.synonyms))
    check_stemmer(settings.analysis)
    return replace(state, settings=settings, analysis_version=analysis_version(settings.analysis))


def load_synonyms(session: Session) -> str:
    """Analyse the synonym rules into a scratch table."""
    synonyms = session.state.analyzer().synonyms(session.state.synonyms)
    session.state = replace(session.state, longest_synonym=max((synonym.size for synonym in synonyms), default=0))
    return session.load("bowsql_synonyms", pa.Table.from_pylist([row._asdict() for row in synonyms], SYNONYM_SCHEMA))


def parse(session: Session, texts: Texts) -> None:
    """From the texts to `words` and `lexicon`; and to `tokens` and `ngrams`, for those who need the order."""
    session.progress("Finding words", None)

    def call_functions(host: Engine, pieces: str) -> dict[str, str]:
        hosted = Session(host, session.state, {"pieces": pieces}, session.progress)
        return {"words": hosted.stage("build/20_words"), "stems": hosted.stage("build/30_stems")}

    texts.define(texts.stretches)
    pieces = session.stage("build/10_pieces")
    session.tables |= session.engine.run_with_functions(session.state.analyzer(), pieces, call_functions)
    session.drop("pieces")
    (session.stage if session.state.needs_word_order else session.inline)("build/31_lexicon")
    session.inline("build/33_tokens")
    if session.state.longest_synonym > 1:
        session.inline("build/35_phrases", "tokens")
    if session.state.needs_word_order:
        session.progress("Finding runs of words", None)
        session.stage("build/37_ngrams")
        session.inline("build/38_ngram_words")


def count_terms(session: Session, texts: Texts, last_form: int = 0) -> None:
    """From the texts to `forms` and `counts`."""
    parse(session, texts)
    session.progress("Counting terms", None)
    session.stage("build/40_forms", last_form=last_form)
    if session.state.needs_word_order:
        session.stage("build/50_counts")
    else:
        blocks = texts.blocks()
        (session.stage if len(blocks) > 1 else session.inline)("build/45_piece_terms")
        for done, block in enumerate(blocks):
            session.progress("Counting terms", done / len(blocks))
            texts.define(block)
            (session.append if done else session.stage)("build/50_counts")
    session.drop("words", "stems", "lexicon", "ngrams", "piece_terms")


def weigh_terms(session: Session, reuse: bool) -> None:
    """From `roster` and `counts` to `vocabulary` and `documents_terms`. `reuse` adds the `unchanged` documents."""
    session.progress("Weighting terms", None)
    if reuse:
        session.append("build/reuse/kept_counts", "counts")
    session.inline("build/52_parted_counts")
    session.stage("build/55_usage", reuse=reuse)
    session.produce("build/56_bowsql_parts")
    session.produce("build/60_vocabulary", reuse=reuse)
    session.produce("build/61_bowsql_forms")
    session.drop("forms", "usage")
    session.produce("build/65_bowsql_documents")
    session.produce("build/66_documents_terms")
    session.drop("counts", "roster")
