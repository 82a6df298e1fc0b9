"""The SQL that a first build runs, in order, for a person to review."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bowsql.engines import scripts
from bowsql.engines.dialect import DIALECTS
from bowsql.engines.transcript import Transcript
from bowsql.kernel import Keep
from bowsql.pipeline import indexing, store
from bowsql.pipeline.scoring import Job, choose_method, score_pairs
from bowsql.pipeline.session import Session
from bowsql.pipeline.state import State
from bowsql.pipeline.texts import Texts
from bowsql.settings.checks import one_of


def build_script(state: State, options: Mapping[str, Any], dialect: str, schema: str | None) -> str:
    engine = Transcript(one_of(tuple(DIALECTS))("--dialect", dialect), schema)
    tables = {name: engine.qualified(name) for name in (*store.PUBLIC, *store.PRIVATE)}
    state = indexing.with_options(state, options)
    session = Session(engine, replace(state, build=1), tables, lambda *_: None)
    for migration in scripts.migrations().values():
        engine.execute(session.sql(migration).removesuffix(";"))
    engine.note(f"The source is loaded into {tables['documents']} (id, title, body, then the kept columns).")
    session.stage("build/00_roster")
    if not state.build or "synonyms" in options:
        indexing.load_synonyms(session)
    indexing.count_terms(session, Texts(session, tables["documents"]))
    indexing.weigh_terms(session, reuse=False)

    settings = session.settings
    job = Job(tables["documents_terms"], None, Keep.of(settings.top_k, settings.min_similarity), 1, 0, 0, 0)
    if choose_method(session, job, settings.method) == "sql":
        engine.note("A large corpus runs the next step in blocks, or on the kernel's pairs: see --method kernel.")
    score_pairs(session, job, settings.method)
    session.produce("build/90_similarity")
    for name, derived in store.derived_relations(session).items():
        engine.execute(f"create view {tables[name]} as\n{derived.select}")
    return engine.text
