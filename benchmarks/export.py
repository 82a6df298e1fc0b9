"""`bowsql export` of a million neighbours to SQLite, PostgreSQL and MariaDB: the first time, and over the old rows.

python benchmarks/export.py CORPUS.parquet [sqlite] [postgres] [mariadb]
"""

import argparse
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from timing import BOWSQL, HERE, build, print_header, print_row, run

import bowsql

sys.path += [str(HERE.parent / "tests"), str(HERE.parent / "tests/export")]
from mariadb_server import mariadb_server
from servers import postgres_server

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("corpus", type=Path, help="100,000 documents or more, such as wordnet")
parser.add_argument("databases", nargs="*", default=["sqlite", "postgres", "mariadb"])

if __name__ == "__main__":
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        build(arguments.corpus, database := Path(folder, "corpus.duckdb"))
        with bowsql.connect(database) as corpus:
            ((rows,),) = corpus.sql("select count(*) from neighbors")
        servers = {
            "sqlite": lambda: nullcontext(f"sqlite:///{folder}/site.db"),
            "postgres": postgres_server,
            "mariadb": mariadb_server,
        }
        print_header("To", "Rows", "First export", "Later export", "Memory")
        for name in arguments.databases:
            with servers[name]() as url:
                command = [*BOWSQL, "export", "--db", database, "--quiet", "--to", url() if callable(url) else url]
                if name == "postgres":
                    command += ["--to-schema", "site"]
                first, later = run(command), run(command)
            print_row(
                name, f"{rows:,}", f"{first.seconds:.1f} s", f"{later.seconds:.1f} s", f"{first.gigabytes:.2f} GB"
            )
