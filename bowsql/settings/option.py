"""How a setting is given, on the command line or as a keyword argument."""

from typing import NamedTuple

from bowsql.settings import checks


class Option(NamedTuple):
    check: checks.Check
    # What stands for the value in the help. A switch, which is on or off, has none.
    metavar: str | None
    help: str
    repeatable: bool = False
    default: object = None


def switch(help: str) -> Option:
    return Option(checks.flag, None, help)


def choice(names: str, help: str) -> Option:
    return Option(checks.one_of(names.split("|")), names, help)
