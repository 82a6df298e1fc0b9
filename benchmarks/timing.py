"""Timing whole processes and single calls, and printing the figures as Markdown."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

BOWSQL = [sys.executable, "-m", "bowsql"]
HERE = Path(__file__).parent
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9)
"""


class Run(NamedTuple):
    seconds: float
    gigabytes: float


def run(command, **environment) -> Run:
    """A process's time and peak memory. A small process starts it, as a child inherits its parent's peak."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"} | environment
    launch = [sys.executable, "-c", MEASURE, *map(str, command)]
    return Run(*map(float, subprocess.run(launch, env=variables, stdout=subprocess.PIPE, check=True).stdout.split()))


def timed(*arguments) -> float:
    """The seconds that Python takes with these arguments."""
    return run([sys.executable, *arguments]).seconds


def build(source: Path, database: Path, *options, **environment) -> Run:
    """`bowsql build` into a new file."""
    database.unlink(missing_ok=True)
    return run([*BOWSQL, "build", source, "--db", database, "--quiet", *options], **environment)


def compile_kernel() -> None:
    """So that no timed build has to."""
    run([*BOWSQL, "build", HERE.parent / "fixtures/companies.csv", "--method=kernel", "--db=:memory:", "-q"])


def median_seconds(call, arguments) -> float:
    """The median time of a call over these arguments. The first only warms up."""
    times = []
    for argument in arguments:
        start = time.perf_counter()
        call(argument)
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def print_header(*names: str) -> None:
    print_row(*names)
    print("|---" * len(names) + "|")


def print_row(*cells) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
