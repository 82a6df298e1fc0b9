"""Machine code is made once, and later processes run it without numba."""

import os
import subprocess
import sys

import numpy as np
import pytest

from bowsql import BowsqlError
from bowsql.kernel.compiled import compiled

PROGRAM = """
import sys
import numpy as np
from bowsql.kernel.compiled import compiled

def scaled(value, factor):
    return value * factor + {offset}

@compiled
def total(grid_and_factor, rows) -> int:
    grid, factor = grid_and_factor
    result = 0.0
    for row in range(rows):
        result += scaled(grid[row, grid.shape[1] - 1], factor)
    return int(result)

print(total((np.arange(12, dtype=np.int16).reshape(4, 3), 0.5), 3), "numba" in sys.modules)
"""


@pytest.fixture
def run(tmp_path):
    def run_program(offset=0, bytecode=tmp_path / "bytecode"):
        (tmp_path / "program.py").write_text(PROGRAM.format(offset=offset))
        folders = {"PYTHONPYCACHEPREFIX": bytecode, "XDG_CACHE_HOME": tmp_path / "home", "HOME": tmp_path / "home"}
        environment = os.environ | {name: str(folder) for name, folder in folders.items()}
        return subprocess.check_output([sys.executable, tmp_path / "program.py"], env=environment, text=True).strip()

    return run_program


def test_code_is_compiled_again_only_if_its_source_changed_or_its_file_is_damaged(run, tmp_path):
    assert [run(), run()] == ["7 True", "7 False"]
    (saved,) = tmp_path.rglob("total.*.o")
    saved.write_bytes(saved.read_bytes()[:-100])
    assert [run(), run(), run(offset=10)] == ["7 True", "7 False", "37 True"]


def test_an_installation_that_cannot_be_written_to_uses_the_users_cache(run, tmp_path):
    (tmp_path / "file").touch()
    assert [run(bytecode=tmp_path / "file") for _ in range(2)] == ["7 True", "7 False"]
    assert list((tmp_path / "home").rglob("total.*.o"))


def test_a_function_that_may_raise_is_refused():
    @compiled
    def checked(values) -> int:
        if values[0] < 0:
            raise ValueError
        return 1

    with pytest.raises(BowsqlError, match=r"may raise.*--method sql"):
        checked(np.ones(1))
