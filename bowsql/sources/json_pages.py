"""Finds the records in what a web API returns: one page of results, or several pages saved in one file."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from bowsql.errors import SourceError
from bowsql.sources.columns import fold, holds_body
from bowsql.sources.options import SourceOptions
from bowsql.sources.paths import record_paths

COUNTS = ("count", "total", "total_count")


def records_of(values: Iterator[Any], options: SourceOptions, name: str) -> Iterator[Any]:
    """A page is an array of records, or an object around one, such as `{"count": 2, "results": [...]}`."""
    values = chain.from_iterable(value if value == [] or _is_records(value) else [value] for value in values)
    first = list(islice(values, 2))
    if first and all(_page(value, options) is not None for value in first):
        return _records_of_pages(chain(first, values), options, name)
    if len(first) == 1 and isinstance(first[0], dict) and not _holds_body(first[0], options):
        # Without the body, the records of a lone page still give the more helpful list of columns.
        lists = _lists(first[0], options) or list(filter(_is_records, _inner(first[0])))
        if len(lists) == 1:
            return iter(lists[0])
    return chain(first, values)


def _records_of_pages(pages: Iterator[Any], options: SourceOptions, name: str) -> Iterator[Any]:
    for number, value in enumerate(pages, start=1):
        if (records := _page(value, options)) is None:
            raise SourceError(f"Item {number} of {name} is not a page of records like those before it. Remove it.")
        yield from records


def _page(value: Any, options: SourceOptions) -> list[Any] | None:
    """Its records, if this is surely a page. An object with an id is a record, though its comments have bodies."""
    if not isinstance(value, dict) or _holds_body(value, options):
        return None
    if fold(options.id or options.usual.id or "id") in map(fold, value):
        return None
    inner, lists = _inner(value), _lists(value, options)
    if not (lists or options.body or options.usual.body) and value.keys() & COUNTS:
        # The error that follows is to list the records' columns, not the page's.
        lists = list(filter(_is_records, inner))
    if lists:
        return lists[0] if len(lists) == 1 else None
    has_no_text = not any(each and isinstance(each, str | list) for each in inner)
    return [] if [] in inner and (has_no_text or 0 in map(value.get, COUNTS)) else None


def _lists(value: dict[str, Any], options: SourceOptions) -> list[list[Any]]:
    return [each for each in _inner(value) if _is_records(each) and holds_body(record_paths(each[0]), options)]


def _holds_body(value: dict[str, Any], options: SourceOptions) -> bool:
    return holds_body(record_paths(value, through_lists=False), options)


def _inner(value: dict[str, Any]) -> list[Any]:
    return [each for outer in value.values() for each in (outer.values() if isinstance(outer, dict) else [outer])]


def _is_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)
