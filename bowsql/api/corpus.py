"""The public face: every command is a method of `Corpus`. Each imports its work when called, to start quickly."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from bowsql.api.analysis import Analysis
from bowsql.api.asking import Asking
from bowsql.api.exporting import Exporting
from bowsql.api.grouping import Grouping
from bowsql.api.learning import Learning
from bowsql.api.reporting import Reporting
from bowsql.errors import NotFoundError
from bowsql.output.result import Result
from bowsql.settings import SettingOptions
from bowsql.sources.source import BuildArguments, Source, SourceArguments, split_arguments

if TYPE_CHECKING:
    from bowsql.api.tables import Tables


def connect(
    database: Any = None,
    *,
    schema: str | None = None,
    threads: int | None = None,
    memory_limit: str | int | None = None,
    progress: Callable[[str, float | None], None] | None = None,
    wait: str | float | None = None,
) -> "Corpus":
    """Open a corpus at a path or URL, or on a DuckDB connection, a SQLAlchemy engine or connection, or Spark.

    The default is `$BOWSQL_DB`, else `corpus.duckdb`. Closing the corpus closes only what this opened. `progress` is
    called with the step under way and, where that is known, the share of it that is done. `wait` is how long a command
    waits for a lock, such as `60s`.
    """
    return Corpus(database, schema, threads, memory_limit, progress, wait)


class Corpus(Grouping, Learning, Reporting, Asking, Analysis, Exporting):
    """Documents, their terms and their similarities, in one schema. `n=None` gives every row."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def demo(self, n: int | None = 10) -> Result:
        """Build the thirty bundled companies, and give the closest pairs."""
        from bowsql.engines.scripts import bundled

        built = self.build(bundled("fixtures") / "companies.csv", keep="sector")
        return Result(self.pairs(n).to_arrow(), notes=built.notes)

    def build(
        self,
        *sources: object,
        replace: bool = False,
        max_removed: int | float | str | None = None,
        **options: Unpack[BuildArguments],
    ) -> Result:
        """Load, index and score. With no source, rebuild the stored documents. Settings not given stay as stored."""
        from bowsql.api.following import follow
        from bowsql.pipeline.build import build

        source, settings = split_arguments(sources, options)
        with self._session("build", may_be_new=True, sources=sources) as session:
            return build(session, follow, source, settings, replace, max_removed)

    def add(self, *sources: object, replace: bool = False, **options: Unpack[SourceArguments]) -> Result:
        """Add documents; one whose id is known is updated. `replace` lets it overwrite another tenant's or folder's."""
        from bowsql.api.following import follow
        from bowsql.pipeline.build import add

        source = Source.of(sources, options)
        with self._session("add", may_be_new=True, sources=sources) as session:
            return add(session, follow, source, replace)

    def remove(self, *ids: object) -> Result:
        """Remove documents, given as ids or as lists of ids."""
        from bowsql.api.following import follow
        from bowsql.pipeline.build import remove

        with self._session("remove") as session:
            return remove(session, follow, self._flattened(ids))

    def sync(
        self,
        *sources: object,
        changed_at: str | None = None,
        max_removed: int | float | str | None = "50%",
        **options: Unpack[BuildArguments],
    ) -> Result:
        """Make the corpus equal to a source, by default the last one, by adding, updating and removing."""
        from bowsql.api.following import follow
        from bowsql.pipeline.build import sync

        source, settings = split_arguments(sources, options)
        with self._session("sync", may_be_new=True, sources=sources) as session:
            return sync(session, follow, source, settings, changed_at, max_removed)

    def script(self, dialect: str | None = None, **settings: Unpack[SettingOptions]) -> str:
        """The SQL that a build runs, under the stored settings and those given here."""
        from bowsql.pipeline.recipe.script import build_script

        dialect = dialect or self._engine.dialect.name
        return build_script(self._stored_state(), settings, dialect, self._schema)

    def check_output(self, path: str | os.PathLike[str], *inputs: str) -> None:
        """Refuse to write over a database, a source of the corpus, or a file that these paths, URLs or queries read."""
        from bowsql.pipeline.output_guard import check_against_corpus, check_against_inputs

        if Path(path).is_file():
            check_against_inputs(path, inputs)
            with suppress(NotFoundError), self._session(may_be_new=True) as session:
                check_against_corpus(session, path)

    @property
    def tables(self) -> "Tables":
        """The corpus's tables as SQLAlchemy Core tables, such as `corpus.tables.similarity`."""
        from bowsql.api.tables import describe_tables

        with self._session() as session:
            return describe_tables(session)
