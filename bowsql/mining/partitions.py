"""What the results of mining call the partition."""

from bowsql.pipeline.session import Session

_OWN_COLUMNS = """
    actual baseline cluster documents error f1 group_id group_size has_evidence held_out highest intercept label
    left_id left_step lowest measure model precision prediction recall right_id right_step score size step term
    titles_differ topic typical_id typical_title weight word words
"""


def partition_column(session: Session) -> str | None:
    """Its own name, unless a result has a column of that name, as it may well have for `topic` or `label`."""
    name = session.settings.partition_by
    return f"partition_{name}" if name and name.lower() in _OWN_COLUMNS.split() else name
