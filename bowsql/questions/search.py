"""Ranking the corpus for one new text."""

from bowsql.output.result import Result
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.session import Session
from bowsql.questions.new_texts import one_text, weigh_texts
from bowsql.questions.pairs import rank_corpus
from bowsql.settings.checks import one_of


def search(session: Session, text: str, n: int | None, by: str, partition: object) -> Result:
    by = one_of(("bm25", "cosine"))("--by", by)
    part = find_partition(session, partition, required=True) or 0
    weights = weigh_texts(session, one_text(session, text, part))
    if by == "cosine":
        found = rank_corpus(session, weights, n)
    else:
        scores = session.inline("questions/bm25")
        found = Result(session.fetch("questions/ranked", scores=scores, measure="score", except_doc=None, n=n))
    if not len(found):
        found.notes.append("No document shares a weighted term with this text. `bowsql analyze TEXT` shows why.")
    return found
