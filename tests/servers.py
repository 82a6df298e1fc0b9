"""Throwaway PostgreSQL and Spark servers."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path


def postgres_programs():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [Path(shutil.which("initdb") or "")]
    if not found[-1].is_file():
        raise RuntimeError("PostgreSQL's server is not installed (Debian: apt-get install postgresql).")
    return found[-1].parent


@contextmanager
def postgres_server():
    """Yields a function from a role to its URL. `analyst` is an ordinary role that may create schemas."""
    folder = Path(tempfile.mkdtemp(prefix="bowsql-pg-"))
    as_owner = []
    if os.geteuid() == 0:
        shutil.chown(folder, "postgres")
        as_owner = ["runuser", "-u", "postgres", "--"]

    def run(program, *arguments):
        subprocess.run(
            [*as_owner, postgres_programs() / program, *arguments], check=True, capture_output=True, cwd=folder
        )

    data = folder / "data"
    # An ICU collation orders text unlike its bytes, as most real databases do.
    locale = ["--locale", "C.UTF-8", "--locale-provider", "icu", "--icu-locale", "en-US"]
    run("initdb", "-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync", *locale)
    run("pg_ctl", "-D", data, "-l", folder / "log", "-w", "-o", f"-k {folder} -c listen_addresses=", "start")
    try:
        roles = "create role analyst login; create role reader login; grant create on database postgres to analyst"
        run("psql", "-h", folder, "-U", "postgres", "-c", roles)
        yield lambda role="analyst": f"postgresql://{role}@/postgres?host={folder}"
    finally:
        run("pg_ctl", "-D", data, "-m", "immediate", "stop")
        shutil.rmtree(folder)


@contextmanager
def spark_session(master="local[2]", **settings):
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    from pyspark.sql import SparkSession

    with tempfile.TemporaryDirectory(prefix="bowsql-spark-") as folder:
        defaults = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.sql.warehouse.dir": folder,
            "spark.sql.shuffle.partitions": "2",
            "spark.driver.memory": "2g",
            "spark.log.level": "ERROR",
        }
        session = SparkSession.builder.master(master).config(map=defaults | settings).getOrCreate()
        try:
            yield session
        finally:
            session.stop()
