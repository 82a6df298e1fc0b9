"""The example project and the manual's recipes, run by a real dbt."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import duckdb
import pytest

import bowsql

DBT = os.environ.get("BOWSQL_TEST_DBT")
DOCS = Path(__file__).parents[1] / "docs"
CLOSEST = {101: 102, 102: 101, 103: 104, 104: 103, 105: 106, 106: 105}

pytestmark = pytest.mark.skipif(
    not DBT, reason="BOWSQL_TEST_DBT does not give the path of a dbt that can import bowsql"
)


def shown(language):
    """The last such block of the manual's page."""
    return re.findall(rf"^```{language}\n(.*?)^```", (DOCS / "dbt.md").read_text(), re.DOTALL | re.MULTILINE)[-1]


class Project:
    def __init__(self, folder):
        self.folder = shutil.copytree(DOCS / "dbt-example", folder)

    def dbt(self, *arguments, code=0):
        done = subprocess.run([DBT, *arguments], cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == code, done.stdout
        return done.stdout

    def rows(self, query, file="warehouse.duckdb"):
        with duckdb.connect(self.folder / file) as connection:
            return connection.sql(query).fetchall()

    def closest(self, **file):
        return dict(self.rows("select ticket_id, closest_ticket_id from closest_tickets where ticket_id < 107", **file))

    def commands(self):
        return [name for (name,) in self.rows("select command from main_ticket_neighbors.bowsql_runs order by run")]

    def remove_hooks(self):
        file = self.folder / "dbt_project.yml"
        file.write_text(file.read_text().partition("    +pre-hook:")[0])

    def edit(self, file, old, new):
        text = (self.folder / file).read_text()
        assert old in text
        (self.folder / file).write_text(text.replace(old, new))


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


def test_the_example_project_passes_twice_and_with_a_full_refresh(project):
    assert "The corpus has 7 documents" in project.dbt("build")
    assert "Nothing has changed" in project.dbt("build")
    assert project.commands() == ["build", "classify"]
    assert project.rows("select build from main_ticket_neighbors.bowsql_corpus") == [(1,)]
    assert project.rows("select id, prediction from ticket_teams") == [(107, "accounts")]

    project.edit("seeds/raw_tickets.csv", "my password,\n", "my password,\n108,Wrong invoice,The invoice is wrong,\n")
    assert "Added 1, updated 0 and removed 0" in project.dbt("build")
    assert project.commands() == ["build", "classify", "sync"]
    assert project.rows("select id, prediction from ticket_teams order by id") == [(107, "accounts"), (108, "billing")]

    project.dbt("build", "--full-refresh")
    assert project.commands()[-1] == "classify"
    assert project.closest() == CLOSEST


def test_a_half_loaded_model_needs_a_full_refresh_and_new_options_are_learned(project):
    project.dbt("build")
    project.edit("models/ticket_teams.py", '"label": "team"', '"label": "team", "seed": 1')
    project.dbt("run", "--select", "ticket_teams")
    assert project.commands() == ["build", "classify", "classify"]
    project.edit("models/tickets.sql", "}}", "}} where ticket_id < 103")
    assert "would remove 5 of 7 documents" in project.dbt("run", "--select", "+ticket_neighbors", code=1)
    project.dbt("run", "--select", "+ticket_neighbors", "--full-refresh")
    assert project.commands()[-1] == "build"
    assert project.rows("select id, neighbor_id from ticket_neighbors") == [(101, 102), (102, 101)]


def test_an_empty_run_gives_the_real_columns_and_spares_the_corpus(project):
    (project.folder / "models/related_tickets.py").write_text(shown("python"))
    models = ["ticket_neighbors", "ticket_teams", "related_tickets"]

    def described():
        return [(project.rows(f"describe {name}"), bool(project.rows(f"from {name}"))) for name in models]

    project.dbt("seed")
    project.dbt("run", "--empty")
    before = described()
    project.dbt("run")
    real, commands = described(), project.commands()
    project.dbt("run", "--empty")
    assert all(has_rows for _, has_rows in real)
    assert before == described() == [(columns, False) for columns, _ in real]
    assert project.commands() == commands
    assert project.rows("select count(*) from main_ticket_neighbors.documents") == [(7,)]


@pytest.mark.parametrize("has_hooks", [True, False])
def test_an_empty_full_refresh_spares_a_corpus_that_may_lose_everything(project, has_hooks):
    project.edit("models/ticket_neighbors.py", "top_k=3", "top_k=3, max_removed=None")
    if not has_hooks:
        project.remove_hooks()
    project.dbt("seed")
    project.dbt("run", "--empty")
    assert ("Without the pre-hook" in project.dbt("run")) != has_hooks
    assert project.closest() == CLOSEST
    commands = project.commands()
    project.dbt("run", "--empty", "--full-refresh")
    assert project.commands() == commands
    assert project.rows("select count(*) from main_ticket_neighbors.documents") == [(7,)]
    assert project.rows("from ticket_neighbors") == []


def test_the_corpus_lives_in_the_models_database(project):
    project.edit("profiles.yml", "threads: 2", "threads: 2\n      attach: [{path: marts.duckdb}]")
    project.edit("dbt_project.yml", "+materialized: table", "+materialized: table\n    +database: marts")
    project.dbt("build")
    assert project.closest(file="marts.duckdb") == CLOSEST
    assert project.rows("select count(*) from main_ticket_neighbors.documents", "marts.duckdb") == [(7,)]
    assert project.rows("select table_name from duckdb_tables()") == [("raw_tickets",)]


def test_the_recipe_for_postgres(project, postgres_url):
    (host,) = parse_qs(urlsplit(postgres_url()).query)["host"]
    server = f"host: {host}, port: 5432, user: analyst, password: '', dbname: postgres, schema: analytics"
    project.edit("profiles.yml", ":\n      type: duckdb\n      path: warehouse.duckdb\n      threads: 2", ": {@}")
    project.edit("profiles.yml", "@", f"type: postgres, {server}")
    for unused in [*project.folder.glob("models/*.py"), project.folder / "models/common_words.sql"]:
        unused.unlink()
    shutil.rmtree(project.folder / "tests")
    project.remove_hooks()
    (project.folder / "models/sources.yml").write_text(shown("yaml"))
    project.edit("models/closest_tickets.sql", "ref('ticket_neighbors')", "source('text', 'neighbors')")
    path = os.pathsep.join([str(Path(sys.executable).parent), str(Path(DBT).parent), os.environ["PATH"]])
    environment = os.environ | {"WAREHOUSE": postgres_url(), "PATH": path}
    recipe = shown("sh")
    for commands in (recipe, recipe, recipe.replace("sync", "build --replace")):
        done = subprocess.run(["bash", "-ec", commands], cwd=project.folder, env=environment, capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()
    with bowsql.connect(postgres_url(), schema="text") as corpus:
        found = corpus.sql("select ticket_id, closest_ticket_id from analytics.closest_tickets where ticket_id < 107")
    assert dict(found) == CLOSEST
