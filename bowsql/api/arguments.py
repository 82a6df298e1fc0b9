"""Arguments that several methods take."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from bowsql.settings.checks import one_of
from bowsql.sources.source import Source, SourceArguments

if TYPE_CHECKING:
    from bowsql.questions.subjects import Subjects


def flattened(values: Iterable[object]) -> list[object]:
    """Values, whether given one by one or in lists."""
    groups = (each if isinstance(each, Iterable) and not isinstance(each, str) else [each] for each in values)
    return [value for group in groups for value in group]


def subjects_if(by: str, *others: str) -> "Subjects | None":
    """The learned subjects if `by` asks for them, and None if it is one of the others."""
    if one_of((*others, "subject"))("--by", by) != "subject":
        return None
    from bowsql.mining.subjects import asking

    return asking


def new_texts(source: object, text: Any, options: SourceArguments) -> tuple[Source, Sequence[str]]:
    """Several sources come as a tuple, since a list is itself a source."""
    items = source if isinstance(source, tuple) else () if source is None else (source,)
    return Source.of(items, options), text if isinstance(text, list | tuple) else [text]
