"""The sentences closest to the centroid of a document's sentences, or of a cluster's documents."""

import html
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from bowsql.errors import NotFoundError, RefusedError, UsageError
from bowsql.mining.recommend.command import centroid
from bowsql.mining.summarize.sentences import split_sentences
from bowsql.output.result import Result, counted
from bowsql.pipeline.results import stored_results
from bowsql.pipeline.scoring import cosines
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.new_texts import check_analysis, given_texts, weigh_texts
from bowsql.questions.ranking import named, ranked
from bowsql.questions.served import find_served, served

# A cluster's sentences come from this many of its most typical documents.
TYPICAL_DOCUMENTS = 50
# The shortlist is compared with itself, which bounds how many sentences can be picked.
SHORTLIST, SHORTLIST_PER_SENTENCE, MOST_SENTENCES = 200, 4, 500
# With fewer terms, a sentence is a heading or a fragment, and is picked last.
FEWEST_TERMS = 4
# A sentence this close to a picked one repeats it.
REPETITION = 0.8
OVERLAP_PENALTY = 0.5


class Sentence(NamedTuple):
    id: int | str
    part: int
    position: int
    text: str


def summarize(session: Session, id: object, cluster: object, n: int | None) -> Result:
    if (id is None) == (cluster is None):
        raise UsageError("`summarize` takes either a document's id or --cluster N.")
    if n is not None and n > MOST_SENTENCES:
        raise RefusedError(f"A summary has at most {MOST_SENTENCES} sentences. -n none gives all, with their scores.")
    check_analysis(session)
    if cluster is None:
        (document,) = find_served(session, [id])
        subject, whole, ids, notes = f"Document {document.id}", None, [document.id], list[str]()
    else:
        subject = f"Cluster {cluster}"
        whole, ids, notes = _cluster(session, cluster)

    sentences = _read_sentences(session, ids) if ids else []
    relations = _shortlist(session, sentences, whole, n) if sentences else ()
    shortlist = session.rows("state/all_rows", rows=relations[0], order="doc", n=None) if relations else []
    if n is None or not shortlist:
        picked: Sequence[int] = range(len(sentences))[:n]
    else:
        picked = sorted(_pick(session, shortlist, session.inline("mining/summarize/shortlist_weights", *relations), n))
    if not sentences:
        notes.append(f"{subject} has no sentences to summarize.")
    elif not shortlist:
        notes.append(f"{subject} has no weighted terms, so these are its opening sentences.")
    else:
        notes.append(f"Picked {len(picked):,} of {counted(len(sentences), 'sentence')}.")
    scores = {row.doc: row.similarity for row in shortlist}
    rows = _table(session, [sentences[number] for number in picked], [scores.get(number, 0.0) for number in picked])
    return Result(rows, notes=notes, unshown=["id"] * (cluster is None))


def _cluster(session: Session, cluster: object) -> tuple[str, list[int | str], list[str]]:
    """A cluster's centroid, the ids of its most typical documents, and a note that says so."""
    if not (str(cluster).isdecimal() and len(str(cluster)) < 10):
        raise UsageError(f"--cluster takes a cluster's number, not {cluster!r}.")
    if "clusters" not in stored_results(session):
        raise NotFoundError("The corpus has no clusters. Run `bowsql cluster` first.")
    number, stored = int(str(cluster)), session.stored
    size = session.first("mining/summarize/cluster_size", stored.clusters, cluster=number)
    if not size.documents:
        raise NotFoundError(f"There is no cluster {number}. Choose one from {size.lowest} to {size.highest}.")
    members = session.inline("mining/summarize/members", stored.documents_terms, stored.clusters, cluster=number)
    whole = centroid(session, members)
    scores = cosines(session, whole, members)
    typical = ranked(session, named(session, scores, served(session)), "score", TYPICAL_DOCUMENTS)
    note = f"Cluster {number} has {counted(size.documents, 'document')}"
    note += f"; the sentences come from the {len(typical)} most typical." if 0 < len(typical) < size.documents else "."
    return whole, typical["id"].to_pylist(), [note]


def _read_sentences(session: Session, ids: Sequence[int | str]) -> list[Sentence]:
    """The documents' sentences, cut from the text that the analyser reads."""
    numbered = session.inline("questions/served_among", served(session), ids=ids).called("numbered")
    sources = session.inline("mining/summarize/sources", session.stored.documents, ids=ids)
    texts = session.inline("text/texts", numbered, documents=sources)
    return [
        Sentence(row.id, row.part, position, text)
        for row in session.rows("mining/summarize/texts", texts, numbered)
        for position, text in enumerate(split_sentences(row.body, session.settings.language), 1)
    ]


def _shortlist(
    session: Session, sentences: Sequence[Sentence], whole: str | None, n: int | None
) -> tuple[Relation, Relation]:
    """The sentences closest to the whole, by default their own centroid, and the vectors of all, by their places."""
    texts = given_texts(session, [sentence.text for sentence in sentences], sentences[0].part)
    weights = weigh_texts(session, texts)
    shortlist = session.stage(
        "mining/summarize/shortlist",
        weights,
        texts.documents,
        scores=cosines(session, weights, whole or centroid(session, weights)),
        fewest_terms=FEWEST_TERMS,
        n=None if n is None else max(SHORTLIST, SHORTLIST_PER_SENTENCE * n),
    )
    return shortlist, weights


def _pick(session: Session, shortlist: Sequence[Any], weights: Relation, n: int) -> list[int]:
    """One at a time, the most relevant sentence, marked down by its highest cosine with a picked one."""
    numbers, relevance, is_fragment = map(np.array, zip(*shortlist, strict=True))
    pairs = session.read(cosines(session, weights, None))
    a, b = (np.searchsorted(numbers, pairs[side].to_numpy()) for side in ("adoc", "bdoc"))
    overlap = np.eye(len(numbers))
    overlap[a, b] = overlap[b, a] = pairs["similarity"].to_numpy()

    picked: list[int] = []
    available = np.ones(len(numbers), bool)
    while len(picked) < n and available.any():
        merit = relevance * (1 - OVERLAP_PENALTY * overlap[picked].max(axis=0, initial=0))
        choice = available & ~is_fragment if (available & ~is_fragment).any() else available
        picked.append(int(np.argmax(np.where(choice, merit, -1))))
        available &= overlap[picked[-1]] < REPETITION
    return [int(number) for number in numbers[picked]]


def _table(session: Session, sentences: Sequence[Sentence], scores: Sequence[float]) -> pa.Table:
    readable = html.unescape if session.settings.strip_html else str
    id_type = pa.int64() if session.state.loading.integer_ids else pa.string()
    return pa.table(
        {
            "id": pa.array([sentence.id for sentence in sentences], id_type),
            "position": pa.array([sentence.position for sentence in sentences], pa.int32()),
            "similarity": pa.array(scores, pa.float64()),
            "sentence": pa.array([readable(sentence.text) for sentence in sentences], pa.string()),
        }
    )
