"""The SQL that a first build runs, in order, for a person to review."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from bowsql.engines.dialect import DIALECTS
from bowsql.kernel import Keep
from bowsql.pipeline.recipe.counting import counting_steps
from bowsql.pipeline.recipe.weighing import weighing_steps
from bowsql.pipeline.registry import TABLES
from bowsql.pipeline.scoring import SIMILARITY, Job, scoring_steps
from bowsql.pipeline.session import Relation, made_by, render, timestamp
from bowsql.pipeline.state import State
from bowsql.pipeline.steps import Rows, Step
from bowsql.settings.checks import one_of

NUMBERING = [
    Step("load/digests", "documents", Rows.INLINE, values={"are_many": True}),
    Step("load/numbered", "digests"),
]


def build_script(state: State, options: Mapping[str, Any], dialect_name: str, schema: str | None) -> str:
    dialect = DIALECTS[one_of(tuple(DIALECTS))("--dialect", dialect_name)]
    state = state.with_options(options)
    if not state.build or "synonyms" in options:
        sizes = (rule.size for rule in state.analyzer().synonyms(state.synonyms))
        state = replace(state, longest_synonym=max(sizes, default=0))
    settings = state.settings
    sql, home = partial(render, dialect, settings), dialect.quote(schema or dialect.default_schema)
    known = {name: Relation(name, f"{home}.{dialect.quote(name)}") for name in TABLES}
    known |= {"left": known["documents_terms"], "right": known["documents_terms"], "lengths": known["bowsql_documents"]}
    job = Job(known["left"], None, Keep.of(settings.top_k, settings.min_similarity), 0, 0, 0, 0)

    parts = [
        f"-- {dialect.publishing_note}\n-- {dialect.functions_note}\n"
        f"-- The source is loaded into {known['documents']} (id, title, body, then the kept columns).\n"
        "-- A large corpus runs some steps in blocks, and scores the kernel's pairs: see --method kernel."
    ]
    steps = [*NUMBERING, *counting_steps(state), *weighing_steps(settings, timestamp())]
    for step in [*steps, *scoring_steps(job, by_kernel=settings.method == "kernel"), SIMILARITY]:
        select = sql(step.script, **step.inputs(known), **step.values)
        is_view = step.rows in (Rows.INLINE, Rows.STORED)
        name = f"{'step' if is_view else 'scratch'}_{made_by(step.script)}"
        if step.rows is Rows.SENT:
            name = f"scratch_{step.makes}"
            parts.append(f"-- The kernel reads these weights, and fills {name} (adoc, bdoc).\n{select};")
        else:
            parts.append(_create("or replace temporary view" if is_view else dialect.scratch_table, name, select))
        if step.rows is Rows.STORED:
            declared = sql("state/declared", rows=name, columns=TABLES[step.makes].columns_under(settings))
            parts.append(_create("table", known[step.makes], declared.partition("\n")[2]))
        else:
            known[step.makes] = Relation(step.makes, name)
    views = (table for table in TABLES.values() if table.view)
    parts += [_create("view", known[table.name], sql(f"views/{table.view}", **known)) for table in views]
    return "\n\n".join(parts) + "\n"


def _create(kind: str, name: str, select: str) -> str:
    lines = select.splitlines()
    comments = next(number for number, line in enumerate(lines) if not line.startswith("--"))
    return "\n".join([*lines[:comments], f"create {kind} {name} as", *lines[comments:]]) + ";"
