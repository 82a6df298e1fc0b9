"""What is to be scored, how large that is, and whether the kernel is worth asking."""

from dataclasses import dataclass

from bowsql.kernel import Keep
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.steps import Relations

MOST_PAIRS = 100_000_000
# Grouping and ranking a pair costs the plain self-join about as much as this many joined rows.
ROWS_PER_PAIR = 8
# Sending the kernel this many weights takes about as long as an engine's `plain_join_rows`.
WEIGHTS_PER_PLAIN_JOIN = 1_000_000


@dataclass(frozen=True)
class Job:
    """Vectors to compare, as relations with `bowsql_doc`, `bowsql_term` and `freq_norm`, and the size of the work."""

    left: Relation
    # None for the pairs within `left`. Each then comes once, with the larger id first.
    right: Relation | None
    keep: Keep
    # The documents that choose their best pairs.
    choosers: int
    weights: int
    join_rows: float
    # Bounds on the pairs that share a term.
    possible_pairs: float
    fewest_pairs: float = 0
    # Whether `left` holds texts from outside the corpus, numbered in their own id order.
    new_left: bool = False
    # Rows of `doc` and `floor`: a right document chooses only among pairs that score its floor or more.
    floors: Relation | None = None

    @classmethod
    def within_corpus(cls, session: Session, keep: Keep, weighed: Relations | None = None) -> "Job":
        """All pairs of the corpus, or of some partitions that have just been `weighed`."""
        tables = weighed or session.stored
        cost = session.first("scoring/cost", tables["vocabulary"], tables["bowsql_parts"])
        sizes = cost.documents, cost.weights, cost.join_rows, cost.possible_pairs, cost.fewest_pairs
        return cls(tables["documents_terms"], None, keep, *sizes)

    @classmethod
    def against_corpus(cls, session: Session, left: Relation, rows: int, keep: Keep) -> "Job":
        """The vectors of so many documents or texts against those of the corpus."""
        stored, documents = session.stored, session.state.documents
        cost = session.first("scoring/cost_against_corpus", stored.vocabulary, left=left)
        choosers = rows + documents * keep.both_sides
        return cls(left, stored.documents_terms, keep, choosers, cost.weights, cost.join_rows, rows * documents)

    @property
    def keeps_all(self) -> bool:
        return self.keep.all_from == 0

    @property
    def best_pairs(self) -> int:
        return int(min(self.choosers * self.keep.best, self.possible_pairs, self.join_rows))


def choose_method(session: Session, job: Job, method: str) -> str:
    if method != "auto":
        return method
    cost = job.join_rows + ROWS_PER_PAIR * min(job.join_rows, job.possible_pairs)
    affordable = session.engine.plain_join_rows * max(1, job.weights / WEIGHTS_PER_PLAIN_JOIN)
    return "sql" if job.keeps_all or cost <= affordable else "kernel"
