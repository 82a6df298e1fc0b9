"""Spark, in this process or through Spark Connect. The functions and the kernel run on the executors."""

import math
import re
import uuid
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import pyarrow as pa
from pyspark.errors import AnalysisException, ParseException, PySparkException
from pyspark.sql.functions import pandas_udf

from bowsql.engines.base import (
    NO_LAYOUT,
    PAIR_SCHEMA,
    BlockJob,
    Engine,
    Layout,
    Publication,
    ReadOnlyError,
    Rows,
    in_bounded_tables,
    on_arrow,
)
from bowsql.engines.dialect import DIALECTS
from bowsql.engines.resources import Resources
from bowsql.engines.spark import frames, tasks
from bowsql.engines.spark.column_types import spark_type
from bowsql.engines.spark.connect import connect_to
from bowsql.engines.spark.versions import Versions
from bowsql.errors import BowsqlError, BusyError, DatabaseError, RefusedError, without_password
from bowsql.kernel import TooManyPairsError
from bowsql.text import Analyzer

# What a Python worker takes by itself, and for each weight of a block. A task holds two blocks.
WORKER_BYTES = 200 * 10**6
BYTES_PER_BLOCK_WEIGHT = 80
DEFAULT_TASK_MEMORY = 10**9
FEWEST_BLOCK_WEIGHTS = 500_000
# Below this, sending the weights to more tasks costs more than it gains.
SHARED_BLOCK_WEIGHTS = 3_000_000


class SparkEngine(Engine):
    dialect = DIALECTS["spark"]
    plain_join_rows = 20_000_000
    has_information_schema = False
    block_join_rows = 2_000_000_000

    def __init__(self, database: Any, schema: str | None, resources: Resources) -> None:
        super().__init__(resources)
        self._url = database if isinstance(database, str) else ""
        self._session = None if self._url else database
        self._catalog, self._requested_schema = self._parse_schema(schema)
        self._has_checkpoints = True

    @property
    def schema(self) -> str:
        return self._schema

    @property
    def spark(self) -> Any:
        if self._session is None:
            self._session = connect_to(self._url)
        return self._session

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[None]:
        """Spark has none. New versions of tables stay unseen until `publish`, and are dropped if it never comes."""
        with self._explaining_failures(), self._native_tables():
            self._schema: str = self._requested_schema or self.spark.catalog.currentDatabase()
            self._versions = Versions(self, self.spark)
            try:
                if write:
                    self._versions.finish_interrupted_publication()
                yield
            finally:
                with suppress(BowsqlError, PySparkException):
                    self._versions.drop_unpublished()
                    self._drop_scratch()

    def execute(self, sql: str) -> None:
        with self._explaining_failures():
            self.spark.sql(sql)

    def fetch(self, sql: str) -> pa.Table:
        with self._explaining_failures():
            return frames.to_arrow(self.spark.sql(sql))

    def stream(self, select: str, rows: int) -> Generator[pa.RecordBatch, None, None]:
        with self._explaining_failures():
            yield from frames.to_batches(self.spark.sql(select))

    def run_user_sql(self, sql: str, write: bool, limit: int | None) -> pa.Table:
        catalog, sql = self.spark.catalog, sql.strip().rstrip(";")
        current = f"{self.quote(catalog.currentCatalog())}.{self.quote(catalog.currentDatabase())}"
        if catalog.databaseExists(self.qualified_schema):
            self.execute(f"use {self.qualified_schema}")
        try:
            if not write and not re.match(r"(show|describe|desc|explain)\b", sql, re.IGNORECASE):
                self._check_is_query(sql)
            frame = self.spark.sql(sql)
            return frames.to_arrow(frame if limit is None else frame.limit(limit))
        finally:
            self.execute(f"use {current}")

    def columns(self, relation: str) -> dict[str, str]:
        with self._explaining_failures():
            return dict(self.spark.sql(f"select * from {relation} r").dtypes)

    def stage(self, name: str, select: str) -> str:
        with self._explaining_failures():
            return self._keep(name, self.spark.sql(select))

    def append(self, relation: str, select: str) -> str:
        # A view on the union would save this copy, but the optimiser fails on unions of checkpoints.
        whole = self.stage("appended", f"select * from {relation} union all (\n{select}\n)")
        self.drop(relation)
        return whole

    def drop(self, relation: str) -> None:
        if relation in self._scratch:
            self._scratch.remove(relation)
            if relation.startswith(f"{self.qualified_schema}."):
                self.execute(f"drop table if exists {relation}")
            else:
                self.spark.catalog.dropTempView(relation)

    def load(self, name: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> str:
        with self._explaining_failures():
            parts = [self._keep(name, frames.from_arrow(self.spark, t)) for t in in_bounded_tables(schema, batches)]
        if len(parts) == 1:
            return parts[0]
        whole = self.stage(name, " union all ".join(f"select * from {part}" for part in parts))
        for part in parts:
            self.drop(part)
        return whole

    def own_source(self, source: object) -> str | None:
        return self._name_frame("source", source) if hasattr(type(source), "createOrReplaceTempView") else None

    def produce(self, name: str, select: str, layout: Layout = NO_LAYOUT) -> str:
        return self._versions.create(name, select)

    def current(self, name: str) -> str:
        return self._versions.current(name)

    def add_columns(self, name: str, rows: Rows) -> None:
        types = self.columns(rows.relation)
        added = "".join(f", cast(null as {types[column]}) as {self.quote(column)}" for column in rows.columns)
        self.produce(name, f"select *{added} from {self.current(name)}")

    def drop_table(self, name: str) -> None:
        self._versions.remove(name)

    def _edit(self, name: str, key: tuple[str, ...], changes: dict[str, Rows]) -> None:
        table = self.current(name)
        rows = {"deleted": changes.get("delete"), "updated": changes.get("update"), "inserted": changes.get("insert")}
        self.produce(
            name, self.own_sql("edited", table=table, key=key, types=list(self.columns(table).items()), **rows)
        )

    def publish(self, publication: Publication) -> None:
        self._versions.publish(publication)

    def objects(self) -> Mapping[str, str | None]:
        return self._versions.objects()

    @contextmanager
    def functions(self, analyzer: Analyzer) -> Iterator[None]:
        for name, (function, result_type) in analyzer.functions.items():
            call = partial(tasks.on_series, on_arrow(function, result_type))
            self.spark.udf.register(name, pandas_udf(_plain_function(call), result_type))
        try:
            yield
        finally:
            for name in analyzer.functions:
                self.execute(f"drop temporary function if exists {name}")

    def kernel_blocks(self, weights: int, pairs: int) -> int:
        """Large blocks are sent to fewer tasks; but three of them at least keep a few executors busy."""
        memory = (self.resources.memory_limit or DEFAULT_TASK_MEMORY) - WORKER_BYTES
        block_weights = max(memory // BYTES_PER_BLOCK_WEIGHT, FEWEST_BLOCK_WEIGHTS)
        return max(1, math.ceil((weights + pairs) / block_weights), min(3, weights // SHARED_BLOCK_WEIGHTS))

    def run_kernel(self, job: BlockJob, progress: Callable[[float], None]) -> str:
        progress(0)
        select = self.own_sql("tasks", left=job.left(None), right=job.right and job.right(None), blocks=job.blocks)
        run = partial(tasks.run_tasks, job.function, job.blocks, job.right is None, self.resources.thread_limit or 1)
        with self._explaining_failures():
            # A stated number of partitions keeps Spark from merging tasks that are small in bytes but long to run.
            rows = self.spark.sql(select).repartition(4 * len(job.block_pairs()), "task").sortWithinPartitions("task")
            return self._keep("nominated", rows.mapInArrow(_plain_function(run), spark_type(pa.struct(PAIR_SCHEMA))))

    def _close(self) -> None:
        if self._url and self._session is not None:
            with suppress(PySparkException):
                self._session.stop()
            self._session = None

    @contextmanager
    def _native_tables(self) -> Iterator[None]:
        """Spark 3 makes Hive text tables by default, and those cannot hold a line break."""
        setting, is_hive = "spark.sql.legacy.createHiveTableByDefault", False
        # A server that hides the setting has its own format.
        with suppress(AnalysisException):
            is_hive = self.spark.conf.get(setting) == "true"
        if is_hive:
            self.spark.conf.set(setting, "false")
        try:
            yield
        finally:
            if is_hive:
                self.spark.conf.set(setting, "true")

    def _keep(self, name: str, frame: Any) -> str:
        """Compute a frame once: into a local checkpoint or, on a server that has none, a table of the schema."""
        if self._has_checkpoints:
            try:
                return self._name_frame(name, frame.localCheckpoint())
            except Exception as error:
                if not isinstance(error, NotImplementedError) and not re.search(
                    "(?i)checkpoint.*not supported", str(error)
                ):
                    raise
                self._has_checkpoints = False
        self.create_schema()
        self._scratch.append(relation := self.qualified(_scratch_name(name)))
        frame.write.saveAsTable(relation)
        return relation

    def create_schema(self) -> None:
        # Even `if not exists` may need the right to create schemas.
        if not self.spark.catalog.databaseExists(self.qualified_schema):
            super().create_schema()

    def _name_frame(self, name: str, frame: Any) -> str:
        relation = _scratch_name(name)
        frame.createOrReplaceTempView(relation)
        self._scratch.append(relation)
        return relation

    def _check_is_query(self, sql: str) -> None:
        try:
            self.spark.sql(f"select * from (\n{sql}\n)")
        except ParseException:
            raise RefusedError("This is not a valid query. If it is meant to change something, add --write.") from None

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if isinstance(error, PySparkException) or type(error).__module__.startswith(("py4j", "grpc")):
                raise _explain(without_password(str(error), self._url)) from None
            raise


def _scratch_name(name: str) -> str:
    return f"bowsql_scratch_{uuid.uuid4().hex[:8]}_{name}"


def _plain_function(call: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Spark inspects a function's signature, and understands one plain argument."""
    return lambda argument: call(argument)


def _explain(message: str) -> Exception:
    if too_many := re.search(r"TooManyPairsError: (\d+)", message):
        return TooManyPairsError(int(too_many[1]))
    if missing := re.search(r"ModuleNotFoundError: (.*)", message):
        return DatabaseError(f"Spark's executors say: {missing[1]}. Install bowsql in the Python that they run.")
    if re.search("UNAVAILABLE|RETRIES_EXCEEDED|Connection refused|stopped SparkContext", message):
        return BusyError("No connection to Spark. The last finished build stands; check --db and the server.")
    if re.search("INSUFFICIENT_PERMISSIONS|PERMISSION_DENIED|AccessControlException|Permission denied", message):
        return ReadOnlyError(f"Spark: {message.strip().splitlines()[0][:400]}")
    lines = [line.strip() for line in message.splitlines() if line.strip()]
    cause = next((line for line in lines if line.startswith(("[", ":"))), lines[0])
    return DatabaseError(f"Spark: {cause[:400]}")
