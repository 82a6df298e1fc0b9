"""The command line: arguments, output and progress. It calls only the public API."""

from bowsql.cli.main import main

__all__ = ["main"]
