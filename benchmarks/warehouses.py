"""Builds on a throwaway PostgreSQL or Spark cluster, and Spark MLlib's route to the same pairs.

python benchmarks/warehouses.py postgres|spark|mllib FILE.parquet...

The text is in a table before the clock starts. Spark is `local-cluster` with two executors of one core.
"""

import os
import random
import sys
import time
from itertools import pairwise
from pathlib import Path

import pyarrow.parquet as pq
from timing import HERE, median_seconds, print_header, print_row

import bowsql
from bowsql.text.stop_words import ENGLISH

sys.path.append(str(HERE.parent / "tests"))
from servers import postgres_server, spark_session

CLUSTER = "local-cluster[2,1,4096]"
CLUSTER_SETTINGS = {"spark.executor.memory": "4g", "spark.driver.memory": "4g", "spark.sql.shuffle.partitions": "8"}


def timed_build(database, schema, *sources, **options):
    """The seconds in all, and those of the kernel."""
    marks = {}
    with bowsql.connect(
        database, schema=schema, progress=lambda step, _: marks.setdefault(step, time.time())
    ) as corpus:
        start = time.time()
        corpus.build(*sources, **options)
    steps = {step: end - begun for (step, begun), (_, end) in pairwise([*marks.items(), ("", time.time())])}
    return f"{time.time() - start:.1f} s", ", ".join(f"{step.lower()} {spent:.1f}" for step, spent in steps.items())


def postgres(sources):
    import psycopg

    with postgres_server() as url, psycopg.connect(url(), autocommit=True) as client:
        for source in sources:
            table = pq.read_table(source, columns=["id", "title", "body"])
            client.execute(f"create schema {source.stem}; create table {source.stem}.t (id int, title text, body text)")
            with client.cursor().copy(f"copy {source.stem}.t from stdin") as copy:
                for row in table.to_pylist():
                    copy.write_row([row["id"], row["title"], row["body"].replace("\0", " ")])
            print_row(f"PostgreSQL, {source.stem}", *timed_build(url(), source.stem, table=f"{source.stem}.t"))
            print_row("the same, reweighted", *timed_build(url(), source.stem, weighting="tfidf"))
            ids = random.Random(0).sample(table["id"].to_pylist(), 21)
            with bowsql.connect(url(), schema=source.stem) as corpus:
                print_row("`similar`", f"{median_seconds(corpus.similar, ids) * 1000:.1f} ms", "")
                texts = [" ".join(body.split()[:8]) for body in table["body"][:21].to_pylist()]
                print_row("`search`", f"{median_seconds(corpus.search, texts) * 1000:.0f} ms", "")


def on_cluster(job):
    def each(sources):
        import pyspark

        os.environ.update(SPARK_HOME=pyspark.__path__[0], SPARK_SCALA_VERSION="2.13")
        with spark_session(CLUSTER, **CLUSTER_SETTINGS) as spark:
            for source in sources:
                frame = spark.read.parquet(str(source)).select("id", "title", "body")
                frame.repartition(8).write.saveAsTable(source.stem)
                job(spark, source.stem)

    return each


def spark_build(spark, table):
    print_row(f"Spark, {table}", *timed_build(spark, f"{table}_text", table=table))


def mllib(spark, table):
    """TF-IDF, then exact `columnSimilarities`. It neither stems nor picks each document's best."""
    from pyspark.ml import Pipeline, feature
    from pyspark.mllib.linalg import Vectors
    from pyspark.mllib.linalg.distributed import IndexedRowMatrix

    start = time.time()
    stages = [
        feature.RegexTokenizer(inputCol="body", outputCol="words", pattern=r"\W+"),
        feature.StopWordsRemover(inputCol="words", outputCol="kept", stopWords=ENGLISH.split()),
        feature.CountVectorizer(inputCol="kept", outputCol="counts"),
        feature.IDF(inputCol="counts", outputCol="weights"),
    ]
    weighted = Pipeline(stages=stages).fit(spark.table(table)).transform(spark.table(table))
    rows = IndexedRowMatrix(weighted.select("id", "weights").rdd.map(lambda row: (row[0], Vectors.fromML(row[1]))))
    pairs = rows.toCoordinateMatrix().transpose().toRowMatrix().columnSimilarities()
    count = pairs._java_matrix_wrapper.call("entries").count()
    print_row(f"MLlib, {table}", f"{time.time() - start:.1f} s", f"{count:,} pairs, counted in the JVM")


if __name__ == "__main__":
    print_header("Job", "Time", "Of which, in seconds")
    jobs = {"postgres": postgres, "spark": on_cluster(spark_build), "mllib": on_cluster(mllib)}
    jobs[sys.argv[1]]([Path(name).resolve() for name in sys.argv[2:]])
