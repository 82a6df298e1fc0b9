"""The errors that bowsql raises. Each message gives the cause and the remedy in a line or two."""

import importlib
import re
from types import ModuleType
from urllib.parse import unquote


class BowsqlError(Exception):
    """Anything that bowsql refuses or cannot do. The command line exits with `exit_code`."""

    exit_code = 1


class UsageError(BowsqlError, ValueError):
    """An option or argument that makes no sense."""

    exit_code = 2


class SourceError(BowsqlError):
    """Documents that cannot be read or stored as they are."""

    exit_code = 3


class NotFoundError(BowsqlError, LookupError):
    """A corpus, document or partition that does not exist."""

    exit_code = 4


class RefusedError(BowsqlError):
    """Work that would lose data or pass a stated limit."""

    exit_code = 5


class BusyError(BowsqlError):
    """A database that is locked or out of reach. Trying again later may work."""

    exit_code = 6


class DatabaseError(BowsqlError):
    """A statement that the database rejected or could not finish."""

    exit_code = 7


class InterruptedAfterCommit(KeyboardInterrupt):
    """Ctrl-C that came too late: the command's work is saved."""


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an optional extra, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise BowsqlError(
            f"This needs the `{extra}` extra ({error}). In bowsql's folder, run: pip install '.[{extra}]'"
        ) from error


def without_password(message: str, url: str) -> str:
    """Drivers may echo a URL's password or token, or a piece of one that held an unescaped `@`."""
    found = re.findall(r"://[^:/]*:(.+)@|(?:password|passwd|pwd|token)(?:=|%3D)([^&;\s]+)", url, re.IGNORECASE)
    for secret in map("".join, found):
        for piece in filter(None, [secret, unquote(secret), *secret.split("@")]):
            message = message.replace(piece, "***")
    return message
