"""`keywords`: the terms that mark each group off from the other documents."""

import pyarrow as pa

from bowsql.errors import UsageError
from bowsql.output.result import Result
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.analysis.scope import Scope


def keywords(scope: Scope, by: str | None, n: int | None) -> Result:
    session = scope.session
    if by is None:
        if scope.where is None:
            raise UsageError("Say which documents to compare, with --by COL or --where SQL.")
        everyone = Scope.within(session, scope.part).documents
        valued = session.inline(
            "questions/analysis/marked", everyone=everyone, chosen=scope.documents, label=scope.where
        )
    else:
        valued = scope.by_column(by)
    table = find_keywords(session, valued, n, only_named=by is None)
    nothing = "No term is more common in one group than in the rest. Check that there are two groups to compare."
    unshown = ["term", *["group"] * (by is None)]
    return Result(table, [nothing] * (n != 0 and not len(table)), unshown=unshown, bars="score")


def find_keywords(session: Session, valued: Relation, n: int | None, only_named: bool = False) -> pa.Table:
    """`valued` gives each `doc` a `value`. With `only_named`, the documents without one are just compared with."""
    groups = session.stage("questions/analysis/groups", valued=valued)
    tallies = session.inline("questions/analysis/group_terms", groups, session.stored.documents_terms)
    surprise = session.inline("questions/analysis/surprise", tallies=tallies)
    return session.fetch("questions/analysis/keywords", surprise, session.stored.vocabulary, n=n, only_named=only_named)
