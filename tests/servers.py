"""Throwaway PostgreSQL, PgBouncer and Spark servers."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path


def postgres_programs():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [Path(shutil.which("initdb") or "")]
    if not found[-1].is_file():
        raise RuntimeError("PostgreSQL's server is not installed (Debian: apt-get install postgresql).")
    return found[-1].parent


def _server_folder():
    """A new folder, and the words before a command that run it as the folder's owner. The servers refuse root."""
    folder = Path(tempfile.mkdtemp(prefix="bowsql-pg-"))
    if os.geteuid() != 0:
        return folder, []
    shutil.chown(folder, "postgres")
    return folder, ["runuser", "-u", "postgres", "--"]


@contextmanager
def postgres_server(standby_of=None):
    """Yields a function from a role to its URL. `analyst` is an ordinary role that may create schemas.

    Given a superuser's URL of another server, this one is its standby.
    """
    folder, as_owner = _server_folder()

    def run(program, *arguments):
        subprocess.run(
            [*as_owner, postgres_programs() / program, *arguments], check=True, capture_output=True, cwd=folder
        )

    data = folder / "data"
    # An ICU collation orders text unlike its bytes, as most real databases do.
    locale = ["--locale", "C.UTF-8", "--locale-provider", "icu", "--icu-locale", "en-US"]
    if standby_of:
        run("pg_basebackup", "-D", data, "-d", standby_of, "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
    else:
        run("initdb", "-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync", *locale)
    run("pg_ctl", "-D", data, "-l", folder / "log", "-w", "-o", f"-k {folder} -c listen_addresses=", "start")
    try:
        roles = "create role analyst login; create role reader login; grant create on database postgres to analyst"
        if not standby_of:
            run("psql", "-h", folder, "-U", "postgres", "-c", roles)
        yield lambda role="analyst": f"postgresql://{role}@/postgres?host={folder}"
    finally:
        run("pg_ctl", "-D", data, "-m", "immediate", "stop")
        shutil.rmtree(folder)


@contextmanager
def pgbouncer(server_url):
    """Yields `analyst`'s URL through a pooler that resets a server connection after every transaction."""
    folder, as_owner = _server_folder()
    (folder / "users").write_text('"analyst" ""')
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\npostgres = host={server_url.partition('host=')[2]}\n"
        f"[pgbouncer]\nunix_socket_dir = {folder}\nauth_type = trust\nauth_file = {folder}/users\n"
        "pool_mode = transaction\nserver_reset_query_always = 1\n"
    )
    program = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer"
    user = ["--user", "postgres"] if as_owner else []
    with subprocess.Popen([program, "--quiet", *user, folder / "pgbouncer.ini"]) as process:
        try:
            while not (folder / ".s.PGSQL.6432").exists():
                assert process.poll() is None
                time.sleep(0.02)
            yield f"postgresql://analyst@/postgres?host={folder}&port=6432"
        finally:
            process.kill()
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
