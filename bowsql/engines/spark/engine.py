"""Spark, in this process or through Spark Connect. The functions and the kernel run on the executors."""

import math
import re
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial, reduce
from typing import Any

import pyarrow as pa
from pyspark.errors import ParseException, PySparkException
from pyspark.sql.functions import arrow_udf
from pyspark.sql.pandas.types import from_arrow_schema

from bowsql.engines.base import (
    NO_LAYOUT,
    PAIR_SCHEMA,
    BlockFunction,
    BlockJob,
    Engine,
    Layout,
    Publication,
    Rows,
    in_bounded_tables,
    on_arrow,
)
from bowsql.engines.dialect import DIALECTS
from bowsql.engines.resources import Resources
from bowsql.engines.spark.connect import connect_to
from bowsql.engines.spark.versions import Versions
from bowsql.errors import BowsqlError, BusyError, DatabaseError, RefusedError, without_password
from bowsql.kernel import TooManyPairsError
from bowsql.text import Analyzer

# Two blocks of this many weights take about a gigabyte in a Python worker.
BLOCK_WEIGHTS = 10_000_000
SMALLEST_BLOCK_WEIGHTS = 3_000_000
ROWS_SENT_IN_THE_PLAN = 100


class SparkEngine(Engine):
    dialect = DIALECTS["spark"]
    plain_join_rows = 20_000_000
    has_information_schema = False
    block_join_rows = 2_000_000_000

    def __init__(self, database: Any, schema: str | None, resources: Resources) -> None:
        super().__init__(resources)
        self._url = database if isinstance(database, str) else ""
        self._session = None if self._url else database
        self._requested_schema = schema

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
        with self._explaining_failures():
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
            return self.spark.sql(sql).toArrow()

    def run_user_sql(self, sql: str, write: bool, limit: int | None) -> pa.Table:
        catalog, sql = self.spark.catalog, sql.strip().rstrip(";")
        current = catalog.currentDatabase()
        catalog.setCurrentDatabase(self.schema if catalog.databaseExists(self.schema) else current)
        try:
            if not write and not re.match(r"(show|describe|desc|explain)\b", sql, re.IGNORECASE):
                self._check_is_query(sql)
            frame = self.spark.sql(sql)
            return (frame if limit is None else frame.limit(limit)).toArrow()
        finally:
            catalog.setCurrentDatabase(current)

    def columns(self, relation: str) -> dict[str, str]:
        with self._explaining_failures():
            return dict(self.spark.sql(f"select * from {relation} r").dtypes)

    def stage(self, name: str, select: str) -> str:
        with self._explaining_failures():
            return self._name_frame(name, self.spark.sql(select).localCheckpoint())

    def append(self, relation: str, select: str) -> str:
        # A view on the union would save this copy, but the optimiser fails on unions of checkpoints.
        whole = self.stage("appended", f"select * from {relation} union all (\n{select}\n)")
        self.drop(relation)
        return whole

    def drop(self, relation: str) -> None:
        if relation in self._scratch:
            self._scratch.remove(relation)
            self.spark.catalog.dropTempView(relation)

    def load(self, name: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> str:
        storable = pa.schema(map(_storable, schema))

        def sent(table: pa.Table) -> Any:
            frame = self.spark.createDataFrame(
                table.cast(storable), from_arrow_schema(storable, prefer_timestamp_ntz=True)
            )
            return frame if len(table) <= ROWS_SENT_IN_THE_PLAN else frame.localCheckpoint()

        first, *more = map(sent, in_bounded_tables(schema, batches))
        return self._name_frame(name, reduce(type(first).unionAll, more, first).localCheckpoint() if more else first)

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

    def _publish(self, publication: Publication) -> None:
        self._versions.publish(publication)

    def objects(self) -> Mapping[str, str | None]:
        return self._versions.objects()

    @contextmanager
    def functions(self, analyzer: Analyzer) -> Iterator[None]:
        for name, (function, result_type) in analyzer.functions.items():
            self.spark.udf.register(name, arrow_udf(on_arrow(function, result_type), result_type))
        try:
            yield
        finally:
            for name in analyzer.functions:
                self.execute(f"drop temporary function if exists {name}")

    def kernel_blocks(self, weights: int, pairs: int) -> int:
        """Large blocks are sent to fewer tasks; but three of them at least keep a few executors busy."""
        return max(1, math.ceil((weights + pairs) / BLOCK_WEIGHTS), min(3, weights // SMALLEST_BLOCK_WEIGHTS))

    def run_kernel(self, job: BlockJob, progress: Callable[[float], None]) -> str:
        progress(0)
        select = self.own_sql("tasks", left=job.left(None), right=job.right and job.right(None), blocks=job.blocks)
        run = partial(_run_task, job.function, job.blocks, job.right is None, self.resources.thread_limit or 1)
        # A stated number of partitions keeps Spark from merging tasks that are small in bytes but long to run.
        tasks = self.spark.sql(select).repartition(4 * len(job.block_pairs()), "task").groupBy("task")
        with self._explaining_failures():
            pairs = tasks.applyInArrow(lambda table: run(table), from_arrow_schema(PAIR_SCHEMA))
            return self._name_frame("nominated", pairs.localCheckpoint())

    def _close(self) -> None:
        if self._url and self._session is not None:
            with suppress(PySparkException):
                self._session.stop()
            self._session = None

    def _name_frame(self, name: str, frame: Any) -> str:
        relation = f"bowsql_{uuid.uuid4().hex[:8]}_{name}"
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


def _run_task(function: BlockFunction, blocks: int, within_one_set: bool, threads: int, rows: pa.Table) -> pa.Table:
    import pyarrow.compute as pc

    def weights(side: pa.Table) -> pa.Table:
        cells = side["cells"].combine_chunks()
        term, weight = cells.flatten().flatten()
        return pa.table({"doc": side["doc"].take(pc.list_parent_indices(cells)), "term": term, "weight": weight})

    first, second = divmod(rows["task"][0].as_py(), blocks)
    sides = [lambda: weights(rows.filter(rows["is_left"])), lambda: weights(rows.filter(pc.invert(rows["is_left"])))]
    return function(sides[:1] if within_one_set and first == second else sides, threads, lambda _: None)


def _storable(field: pa.Field) -> pa.Field:
    if pa.types.is_unsigned_integer(field.type):
        return field.with_type(pa.decimal128(20, 0) if field.type == pa.uint64() else pa.int64())
    return field.with_type(pa.string()) if pa.types.is_time(field.type) else field


def _explain(message: str) -> Exception:
    if too_many := re.search(r"TooManyPairsError: (\d+)", message):
        return TooManyPairsError(int(too_many[1]))
    if missing := re.search(r"ModuleNotFoundError: (.*)", message):
        return DatabaseError(f"Spark's executors say: {missing[1]}. Install bowsql in the Python that they run.")
    if re.search("UNAVAILABLE|RETRIES_EXCEEDED|Connection refused|stopped SparkContext", message):
        return BusyError("No connection to Spark. The last finished build stands; check --db and the server.")
    lines = [line.strip() for line in message.splitlines() if line.strip()]
    cause = next((line for line in lines if line.startswith(("[", ":"))), lines[0])
    return DatabaseError(f"Spark: {cause[:400]}")
