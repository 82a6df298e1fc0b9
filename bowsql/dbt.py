"""A dbt-duckdb Python model in three lines.

from bowsql.dbt import neighbors
def model(dbt, session):
    return neighbors(dbt, session, dbt.ref("tickets"), body="description")
"""

import json
import os
import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sized
from typing import Any, Unpack

import pyarrow as pa

from bowsql.api.corpus import Corpus, connect
from bowsql.engines.dialect import DIALECTS
from bowsql.engines.scripts import name_parts
from bowsql.errors import NotFoundError, UsageError
from bowsql.output import printable
from bowsql.pipeline.registry import TABLES
from bowsql.settings import Settings
from bowsql.sources.source import BuildArguments, SourceArguments, split_arguments

Commands = Mapping[str, Mapping[str, Any]]

# The limit on removals that `sync` or `build` has by itself.
USUAL = "usual"
_DIALECT = DIALECTS["duckdb"]
_quote = _DIALECT.quote
# dbt runs models on several threads, and those that share a corpus must take turns.
_turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def neighbors(dbt: Any, session: Any, source: object, **options: Any) -> pa.Table:
    """`table`, for `neighbors`."""
    return table(dbt, session, "neighbors", source, **options).sort_by([("id", "ascending"), ("rank", "ascending")])


def table(
    dbt: Any,
    session: Any,
    name: str,
    source: object = None,
    *,
    learn: Commands | None = None,
    schema: str | None = None,
    max_removed: int | float | str | None = USUAL,
    **options: Unpack[BuildArguments],
) -> pa.Table:
    """Make a corpus equal to `source`, and return one of its public tables for dbt to store as the model.

    `learn` gives the commands that make the table, with their options, as in `{"classify": {"label": "team"}}`.
    The corpus lives in `schema`: by default the model's schema and name, joined by `_`. With no `source`, it is
    left as another model made it.
    """
    parts = name_parts(schema) if schema else [f"{dbt.this.schema}_{dbt.this.identifier}"]
    place = ".".join(map(_quote, [dbt.this.database, *parts][-2:]))
    if name == "shared_terms" or (source is None and options):
        raise UsageError("A model cannot return `shared_terms`, nor give `build`'s options without a source.")
    with _turns[place], connect(session, schema=place) as corpus:
        is_dry, afresh = _kind_of_run(corpus, session, source)
        if source is not None and is_dry:
            _start_empty(corpus, session, source, options)
        elif source is not None:
            _follow(corpus, source, afresh, max_removed, options)
        if learn and not is_dry:
            _learn(corpus, session, place, name, learn, afresh)
        tables = corpus.tables
        if name in tables:
            rows = session.sql(f"from {place}.{_quote(name)}").select(", ".join(map(_quote, tables[name].c.keys())))
            return (rows.limit(0) if is_dry else rows).to_arrow_table()
        if learn and is_dry:
            return _not_yet_learned(corpus, name, learn)
        raise NotFoundError(f"The corpus has no table {name!r}. Give `learn` a command that makes it.")


def _kind_of_run(corpus: Corpus, session: Any, source: object) -> tuple[bool, bool]:
    """Whether dbt has `--empty`, and `--full-refresh`. A Python model is told of neither, but its pre-hook is."""
    ((is_dry, afresh),) = session.sql(_DIALECT.render("dbt/flags", {})).fetchall()
    if is_dry is None:
        # With no hook, a source without rows may come from `--empty`, and so must not empty the corpus.
        is_dry = _count_documents(corpus) == 0 if source is None else isinstance(source, Sized) and not len(source)
        hint = "Without the pre-hook in bowsql's page on dbt, this model cannot see --empty or --full-refresh."
        _log([hint + " It has no rows to read, so it changes no document." * is_dry])
    return bool(is_dry), bool(afresh)


def _follow(corpus: Corpus, source: object, afresh: bool, max_removed: Any, options: BuildArguments) -> None:
    """The model states its settings in full, so one that is taken out of it goes back to its default."""
    stated: dict[str, Any] = {"preset": "default", "partition_by": None} | dict(options)
    if max_removed != USUAL:
        stated["max_removed"] = max_removed
    if afresh or not _count_documents(corpus):
        _log(corpus.build(source, replace=True, **stated).notes)
    else:
        _log(corpus.sync(source, **stated).notes)


def _learn(corpus: Corpus, session: Any, place: str, name: str, learn: Commands, afresh: bool) -> None:
    """A result that follows the corpus's changes is learned again only if it is asked for in another way."""
    record, asked = f"{place}.{_quote(f'bowsql_dbt_{name}')}", json.dumps(learn, sort_keys=True, default=str)
    session.execute(f"create table if not exists {record} (asked varchar)")
    learned = {row.name for row in corpus.sql("select name from bowsql_results where learned_at is not null")}
    follows = name in learned and TABLES[_kind(name, learn)].feature
    if afresh or not follows or session.sql(f"from {record}").fetchall() != [(asked,)]:
        for command, options in learn.items():
            _log(getattr(corpus, command)(**options).notes)
        session.execute(f"create or replace table {record} as select ? as asked", [asked])


def _start_empty(corpus: Corpus, session: Any, source: object, options: BuildArguments) -> None:
    """Give a new corpus its tables, by adding a made-up document with the source's columns and removing it."""
    if _count_documents(corpus) is not None:
        return
    reading: dict[str, Any] = {
        k: v for k, v in options.items() if k in (*SourceArguments.__annotations__, "partition_by")
    }
    if not isinstance(source, str | os.PathLike):
        session.register("bowsql_source", source)
        given = session.table("bowsql_source")
        types = dict(zip(given.columns, map(str, given.types), strict=True))
        typed = [column.lower() for column, _ in split_arguments([source], reading)[0].options.type]
        values = {"types": types, "typed": typed}
        source = session.sql(_DIALECT.render("dbt/made_up_row", values)).to_arrow_table()
        session.unregister("bowsql_source")
    corpus.build(source, **reading)
    corpus.remove([row.id for row in corpus.sql("select id from documents")])


def _not_yet_learned(corpus: Corpus, name: str, learn: Commands) -> pa.Table:
    """No rows, in the columns that the stored format declares. An id or a label has its type in `documents`."""
    settings = Settings(partition_by=corpus.status()[0].partition_by)
    given = {option: value for options in learn.values() for option, value in options.items()}
    documents = corpus.tables.documents.c
    learned = next((given[key] for key in ("label", "target", "by") if given.get(key, "") in documents), "title")
    columns = [each for each in TABLES[_kind(name, learn)].columns_under(settings) if "bowsql_" not in each.name]
    values = {"columns": columns, "partition": settings.partition_by, "learned": learned}
    return corpus.sql(_DIALECT.render("dbt/no_rows", values)).to_arrow()


def _kind(name: str, learn: Commands) -> str:
    """A table's entry in the stored format. One that `into` names has its command's, and the rest are models'."""
    kinds = [name, name.rpartition("_")[0], *reversed([{"match": "matches"}.get(each, each) for each in learn])]
    return next((kind for kind in kinds if kind in TABLES), "predictions")


def _count_documents(corpus: Corpus) -> int | None:
    """None if there is no corpus yet."""
    try:
        return int(corpus.status()[0].documents)
    except NotFoundError:
        return None


def _log(notes: Iterable[str]) -> None:
    from dbt.adapters.events.logging import AdapterLogger  # type: ignore[import-not-found]

    for note in notes:
        AdapterLogger("bowsql").info(printable(note))
