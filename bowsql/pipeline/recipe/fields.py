"""The columns that `--weight` has analysed beside the body."""

from bowsql.errors import UsageError
from bowsql.pipeline.lookup import find_column, kept_columns
from bowsql.pipeline.session import Session


def with_field_columns(session: Session) -> Session:
    """The session with each field spelled as its column of `documents` is."""
    settings = session.settings
    if not settings.weight:
        return session
    if "title" in dict(settings.fields) and not (session.state.build or session.state.loading.columns.title):
        raise UsageError("--weight title needs titles, and the source has none. Name their column with --title.")
    columns = {"title": "text"} | kept_columns(session)
    spelled = {find_column(columns, "--weight", name): weight for name, weight in settings.fields}
    return session.under(settings=settings.changed_by({"weight": spelled}))
