"""Machine code is made once and kept, and the kernel works without a place to keep it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bowsql

CALLEE = """
from bowsql.kernel.compiled import inlined

@inlined
def scaled(value, factor):
    return value * factor + {offset}
"""
PROGRAM = """
import numpy as np
from bowsql.kernel.callee import scaled
from bowsql.kernel.compiled import compiled

@compiled
def total(grid, factor):
    result = 0.0
    for row in range(3):
        result += scaled(grid[row, 2], factor)
    return int(result)

print(total(np.arange(12).reshape(4, 3), 0.5))
"""


@pytest.fixture
def run(tmp_path):
    """Runs a program beside a copy of the package, and gives its result and whether it came from the cache."""
    shutil.copytree(Path(bowsql.__file__).parent, tmp_path / "bowsql", ignore=shutil.ignore_patterns("*.nb[ic]"))
    (tmp_path / "program.py").write_text(PROGRAM)

    def run_program(offset=0, **variables):
        (tmp_path / "bowsql/kernel/callee.py").write_text(CALLEE.format(offset=offset))
        home = dict.fromkeys(["XDG_CACHE_HOME", "HOME"], str(tmp_path / "home"))
        environment = os.environ | home | {"NUMBA_DEBUG_CACHE": "1", "NUMBA_CACHE_DIR": ""} | variables
        done = subprocess.run(
            [sys.executable, tmp_path / "program.py"], env=environment, text=True, capture_output=True
        )
        return done.stderr if done.returncode else (int(done.stdout.split()[-1]), "data loaded" in done.stdout)

    return run_program


def test_code_is_compiled_again_only_if_its_source_changed_or_its_file_is_damaged(run, tmp_path):
    assert [run(), run()] == [(7, False), (7, True)]
    (saved,) = tmp_path.rglob("program.total*.nbc")
    saved.write_bytes(saved.read_bytes()[:-100])
    assert [run()[0], run(), run(offset=10)] == [7, (7, True), (37, False)]


def test_an_installation_that_cannot_be_written_to_uses_the_users_cache(run, tmp_path):
    (tmp_path / "__pycache__").touch()
    assert [run(), run()] == [(7, False), (7, True)]
    assert list((tmp_path / "home").rglob("program.total*.nbc"))


def test_no_folder_at_all_need_be_writable(run, tmp_path):
    (tmp_path / "__pycache__").touch()
    (tmp_path / "home").touch()
    assert run() == (7, False)


def test_where_numba_cannot_run_the_error_names_the_way_round(run, tmp_path):
    assert "BowsqlError" in (error := run(NUMBA_DISABLE_JIT="1")) and "--method sql" in error
    (tmp_path / "numba.py").write_text("raise ImportError('Numba needs an older NumPy')")
    assert "older NumPy). Unset any NUMBA_ variables, or use --method sql" in run()
