"""An engine that runs nothing and writes down what it is asked to run."""

import re
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import NoReturn

import pyarrow as pa

from bowsql.engines.base import NO_LAYOUT, BlockJob, Engine, Layout
from bowsql.engines.dialect import DIALECTS
from bowsql.engines.resources import Resources
from bowsql.text import Analyzer


class Transcript(Engine):
    plain_join_rows = 1

    def __init__(self, dialect: str, schema: str | None) -> None:
        super().__init__(Resources())
        self.dialect = DIALECTS[dialect]
        self._schema = schema or self.dialect.default_schema
        self._parts: list[str] = []
        self._unwritten_views: dict[str, str] = {}
        self.note(self.dialect.publishing_note)

    @property
    def text(self) -> str:
        return "\n\n".join(self._parts) + "\n"

    @property
    def schema(self) -> str:
        return self._schema

    def note(self, text: str) -> None:
        self._parts.append("\n".join(f"-- {line}" for line in text.splitlines()))

    def execute(self, sql: str) -> None:
        for view in re.findall(r"\bstep_\w+", sql):
            if select := self._unwritten_views.pop(view, None):
                self._create("or replace temporary view", view, select)
        self._parts.append(f"{sql};")

    def inline(self, name: str, select: str) -> str:
        """A view reads better than a subquery. It is written down when it is first used."""
        self._unwritten_views[f"step_{name}"] = select
        return f"step_{name}"

    def stage(self, name: str, select: str) -> str:
        self._create(self.dialect.scratch_table, f"scratch_{name}", select)
        return f"scratch_{name}"

    def produce(self, name: str, select: str, layout: Layout = NO_LAYOUT) -> str:
        self._create("table", self.qualified(name), select)
        return self.qualified(name)

    def load(self, name: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> str:
        if any(map(len, batches)):
            self.note(f"The client fills {name} ({', '.join(schema.names)}).")
        return name

    def functions(self, analyzer: Analyzer) -> AbstractContextManager[None]:
        self.note(self.dialect.functions_note)
        return nullcontext()

    def run_kernel(self, job: BlockJob, progress: Callable[[float], None]) -> str:
        self.note("The kernel reads these weights and fills scratch_nominated (adoc, bdoc) with the pairs to score.")
        self.execute(job.left(None))
        return "scratch_nominated"

    def fetch(self, sql: str) -> pa.Table:
        """Only counts are asked for, and there are no rows."""
        return pa.table({"total": [0]})

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("A transcript has no database.")

    _transaction = run_user_sql = columns = _publish = _refuse

    def _close(self) -> None:
        """There is nothing to release."""

    def _create(self, kind: str, name: str, select: str) -> None:
        lines = select.splitlines()
        comments = next(number for number, line in enumerate(lines) if not line.startswith("--"))
        self.execute("\n".join([*lines[:comments], f"create {kind} {name} as", *lines[comments:]]))
