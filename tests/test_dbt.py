import os
import shutil
import subprocess
from pathlib import Path

import duckdb
import pytest

DBT = os.environ.get("BOWSQL_TEST_DBT")


@pytest.mark.skipif(not DBT, reason="BOWSQL_TEST_DBT does not give the path of a dbt that can import bowsql")
def test_the_example_project_passes_twice_and_with_a_full_refresh(tmp_path):
    project = shutil.copytree(Path(__file__).parents[1] / "docs" / "dbt-example", tmp_path / "project")
    for flags in ([], [], ["--full-refresh"]):
        done = subprocess.run([DBT, "build", *flags], cwd=project, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout
    with duckdb.connect(project / "warehouse.duckdb") as connection:
        closest = dict(connection.sql("select ticket_id, closest_ticket_id from closest_tickets").fetchall())
        builds = connection.sql("select build from main_ticket_neighbors.bowsql_corpus").fetchall()
    assert closest == {101: 102, 102: 101, 103: 104, 104: 103, 105: 106, 106: 105}
    assert builds == [(1,)]
