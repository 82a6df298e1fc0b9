"""The command line: its streams, formats, errors and config files."""

import csv
import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import bowsql
from bowsql.cli.main import cli as group

HOSTILE = ["=1+1", "@sum(A1)", "\x1b[2Jgone", "[bold]x[/bold] <b>y</b>", "100% {x} {{ y }} 'q' \"d\"", "a\rb"]


@pytest.fixture
def built(cli):
    Path("d.csv").write_text("id,body\n1,red fox\n2,red hen\n3,red owl\n")
    assert cli("build", "d.csv").code == 0
    return cli


def test_the_demo_shows_ten_pairs_and_can_be_run_again(cli):
    for _ in range(2):
        done = cli("demo")
        assert (done.code, len(done.out.splitlines())) == (0, 12)
        assert "each document's 10 best" in done.err
    assert cli("similar", "JPM", "--db", "demo.duckdb", "--format", "csv").out.splitlines()[1].startswith("1,GS,")


def test_every_command_is_a_method():
    assert all(callable(getattr(bowsql.Corpus, name)) for name in group.commands)


def test_help_loads_no_heavy_library():
    code = (
        "import sys; from bowsql.cli.main import run; run(['build', '--help']);"
        "sys.exit(' '.join({'duckdb', 'pyarrow', 'numpy', 'rich', 'sqlalchemy'} & set(sys.modules)) or None)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr == ""


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("build absent.csv", 3, "absent.csv"),
        ("build d.csv --body words", 3, "'id', 'body'"),
        ("build --min-df 9", 2, "--min-df"),
        ("build --top-k 0", 2, "--top-k"),
        ("build --all-pairs --top-k 2", 2, "--all-pairs"),
        ("build --weighting best", 2, "log-tfidf"),
        ("build --max-df 1.5", 2, "50%"),
        ("build --memory-limit lots", 2, "2GB"),
        ("build --table absent", 3, "--table"),
        ("build --keep body", 2, "source"),
        ("match d.csv --into model_terms", 2, "another command"),
        ("similar 9", 4, "search"),
        ("pairs -n many", 2, "-n"),
        ("pairs --colour", 2, "--help"),
        ("pairs --schema other", 4, "build"),
        ("pairs --db absent.duckdb", 4, "--db"),
        ("pairs --db mysql://me:secret@host/db", 2, "--from"),
        ("pairs --db jdbc:postgresql://me:secret@host/db", 2, "postgresql://"),
        ("pairs --output corpus.duckdb --format csv", 2, "--db"),
        ("pairs --output pairs.docx", 2, ".csv"),
        ("pairs --output absent/pairs.csv", 1, "--output"),
        ("sql selec", 7, "selec"),
    ],
)
def test_a_mistake_gets_a_short_error_and_changes_nothing(built, arguments, code, words):
    before = built("status").out, sorted(Path().iterdir())
    done = built(*arguments.split())
    assert (done.code, done.out) == (code, "")
    assert words in done.err
    assert len(done.err.splitlines()) <= 2
    assert "secret" not in done.err
    assert (built("status").out, sorted(Path().iterdir())) == before


@pytest.mark.parametrize(("command", "source"), [("match", "d.csv"), ("build", "*.csv"), ("add", ".")])
def test_output_never_replaces_a_source(built, command, source):
    before = Path("d.csv").read_text()
    done = built(command, source, "--output", "./d.csv")
    assert (done.code, "which this command reads" in done.err, Path("d.csv").read_text()) == (2, True, before)


def test_a_piped_table_lines_up_wide_characters(cli):
    lines = cli("sql", "select unnest(['狐狸', 'a fox']) as t, 1 as n", "--db", ":memory:").out.splitlines()
    assert lines[2:] == ["狐狸   1", "a fox  1"]


def test_negative_ids(cli):
    Path("d.csv").write_text("id,body\n-1,red fox\n-2,red hen\n")
    cli("build", "d.csv")
    assert cli("similar", "-1", "-n", "1", "--format", "csv").out.splitlines()[1].startswith("1,-2,")


def test_a_failed_first_build_leaves_no_file(cli):
    assert cli("build", "absent.csv").code == 3
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    "statement", ["delete from documents", "select 1; drop table similarity", "copy documents to 'x.csv'"]
)
def test_sql_needs_write_to_write(built, statement):
    assert built("sql", statement).code == 5
    assert built("sql", statement, "--write").code == 0


def test_sql_returns_every_row_and_needs_no_corpus(built):
    query = ["sql", "select * from range(1000)", "--format", "csv", "--schema", "empty"]
    assert [len(built(*query, *n).out.splitlines()) for n in ([], ["-n", "5"])] == [1001, 6]


def test_quiet_and_the_environment(built, monkeypatch):
    monkeypatch.setenv("BOWSQL_DB", "other.duckdb")
    assert vars(built("build", "d.csv", "--quiet")) == {"code": 0, "out": "", "err": ""}
    assert json.loads(built("status", "--format", "jsonl").out)["documents"] == 3
    assert Path("other.duckdb").exists()


def test_a_config_file_gives_defaults_that_options_override(built):
    Path("c.toml").write_text(
        'db = "c.duckdb"\n[build]\nsources = ["d.csv"]\nmin-similarity = 0.1\nmax_df = 1.0\nkeep-words = ["C#", "IT"]\n'
    )

    def settings():
        status = json.loads(built("status", "--config", "c.toml", "--format", "jsonl").out)
        return [status[name] for name in ("top_k", "min_similarity", "max_df", "keep_words")]

    built("build", "--config", "c.toml")
    assert settings() == [None, 0.1, "1.0", "C#,IT"]
    built("build", "--config", "c.toml", "--top-k", "2")
    assert settings() == [2, None, "1.0", "C#,IT"]
    Path("c.toml").write_text("topk = 3")
    assert "'topk'" in built("build", "--config", "c.toml").err


def test_users_text_stays_text(cli):
    column = 'odd "col" {{ x }} 100%'
    pq.write_table(pa.table({"id": HOSTILE, "title": HOSTILE, "body": ["red fox"] * 6, column: HOSTILE}), "d.parquet")
    assert cli("build", "d.parquet", "--keep", column).code == 0
    for id in HOSTILE:
        assert len(cli("similar", id).out.splitlines()) == 7
    query = ["sql", "from documents"]
    assert sorted(json.loads(line)[column] for line in cli(*query, "--format", "jsonl").out.splitlines()) == sorted(
        HOSTILE
    )
    cli(*query, "--output", "out.parquet")
    assert sorted(pq.read_table("out.parquet")["title"].to_pylist()) == sorted(HOSTILE)
    cells = [row["title"] for row in csv.DictReader(io.StringIO(cli(*query, "--format", "csv").out, newline=""))]
    assert sorted(cells) == sorted(["'=1+1", "'@sum(A1)", *HOSTILE[2:]])
    assert "\x1b" not in cli(*query).out + cli("explain", *HOSTILE[1:3]).err


def test_a_terminal_gets_a_table_that_obeys_no_markup():
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    result = bowsql.Result(pa.table({"[red]name": HOSTILE}))
    result.dump(screen := Terminal())
    assert "[bold]x[/bold]" in screen.getvalue()
    assert "[red]name" in screen.getvalue()
    assert "\x1b[2J" not in screen.getvalue()
    assert "&lt;b&gt;y" in result._repr_html_()


def test_results_convert():
    result = bowsql.Result(pa.table({"id": [2**62 + 1, None], "score": [-0.5, 1.0]}))
    assert result[0].id == result.to_pandas()["id"][0] == result.to_polars()["id"][0] == 2**62 + 1
    result.dump(text := io.StringIO(), "csv")
    assert text.getvalue() == f"id,score\n{2**62 + 1},-0.5\n,1.0\n"


def test_the_printed_script_builds_the_same_table(corpus):
    corpus.build(["red fox", "red hen", "red red owl"], preset="tsql", max_df=None)
    script, expected = corpus.script(), list(corpus.pairs())
    for name in ("bowsql_parts", "vocabulary", "vocabulary_words", "bowsql_documents", "documents_terms", "similarity"):
        corpus.sql(f"drop table {name}", write=True)
    corpus.sql(f"drop view neighbors; drop view shared_terms; drop view bowsql_status; {script}", write=True)
    assert list(corpus.pairs()) == expected
    assert "posexplode" in corpus.script("spark", method="kernel", ngrams=2)


def test_help_lists_every_command_once_under_a_job(cli):
    listed = re.findall(r"^  ([a-z]+) ", cli("--help").out.partition("Options:")[2], re.MULTILINE)
    assert sorted(listed) == sorted(group.commands)
