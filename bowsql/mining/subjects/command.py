"""`related`: learn the subjects if need be, and store a list of each document's closest."""

from dataclasses import asdict

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.mining.functions import define_functions
from bowsql.mining.subjects.following import KIND, naming_the_list, stored_lists
from bowsql.mining.subjects.graph import neighbor_graphs
from bowsql.mining.subjects.learning import FEWEST_DOCUMENTS, learn, unit_rows
from bowsql.mining.subjects.lists import Listing
from bowsql.mining.subjects.rule import ListRule
from bowsql.mining.subjects.vectors import MOST_SUBJECTS
from bowsql.mining.weights import read_weights, solver_threads
from bowsql.output.result import Result, counted
from bowsql.pipeline.results import (
    NewResult,
    check_result_names,
    record_results,
    save_results,
    stored_results,
    table_name,
)
from bowsql.pipeline.session import Session
from bowsql.questions.openings import with_openings

_CELLS = pa.schema([("item", pa.int32()), ("bowsql_subject", pa.int32()), ("weight", pa.float64())])


def related(session: Session, rule: ListRule, into: str, n: int | None) -> Result:
    name, stored, notes = table_name(into, KIND), stored_results(session), []
    check_result_names(session, [name], KIND)
    listing, results = Listing.of(session, rule), {}
    learned = stored.get("bowsql_coordinates")
    if rule.by == "subject" and not (learned and learned.options["build"] == session.state.build):
        notes = _learn(session)
        # Their scores came from the subjects that have just been replaced.
        for other, its_rule in stored_lists(stored).items():
            if other != name and its_rule.by == "subject":
                with naming_the_list(other):
                    results[other] = _whole_list(Listing.of(session, its_rule))
        notes += [f"Also renewed {', '.join(results)}."] * bool(results)
    results[name] = _whole_list(listing)
    session.progress("Saving", None)
    save_results(session, results)
    notes += define_functions(session)
    notes.append(f"Listed {counted(session.count(session.stored[name]), 'pair')} by {rule.by} in the table {name}.")
    if rule.columns and (without := session.state.documents - session.count(listing.members)):
        notes.append(f"Left out {counted(without, 'document')} with no {' or no '.join(rule.columns.values())}.")
    shown = Result(session.read(session.stored[name], "id, rank", n), notes=notes)
    return with_openings(session, shown, title="id", neighbor_title="neighbor_id")


def _whole_list(listing: Listing) -> NewResult:
    comment = f"One row is one of a document's closest by {listing.rule.by}, ranked from 1."
    return NewResult(listing.rows(listing.members, listing.offered), comment, KIND, asdict(listing.rule))


def _learn(session: Session) -> list[str]:
    """Store the subjects of every partition. Returns what to tell the user."""
    parts, loadings, coordinates, subjects = read_weights(session), [], [], 0
    graphs = neighbor_graphs(session, parts)
    with solver_threads(session, "scipy.sparse", is_sparse=True):
        for done, (part, weights) in enumerate(parts.items()):
            session.progress("Learning subjects", done / len(parts) or None)
            found = learn(weights.matrix, graphs[part], session.engine.resources.threads)
            loadings.append(_cells(weights.terms[found.columns], part, found.loadings.astype(np.float64)))
            coordinates.append(_cells(weights.docs, part, unit_rows(found.coordinates.astype(np.float64))))
            subjects += found.loadings.shape[1]
    _store(session, "bowsql_loadings", "bowsql_term", loadings)
    _store(session, "bowsql_coordinates", "bowsql_doc", coordinates)
    record_results(
        session, {name: (name, {"build": session.state.build}) for name in ("bowsql_loadings", "bowsql_coordinates")}
    )
    notes = [f"Learned {counted(subjects, 'subject')} from {counted(session.state.documents, 'document')}."]
    if small := sum(len(weights.docs) < FEWEST_DOCUMENTS for weights in parts.values()):
        where = f"in {counted(small, 'partition')}" if session.settings.partition_by else "here"
        notes.append(f"Subjects need {FEWEST_DOCUMENTS} documents, so {where} the scores come from words alone.")
    return notes


def _cells(items: NDArray[np.int32], part: int, weights: NDArray[np.floating]) -> pa.RecordBatch:
    """Every cell of each row that is not all 0."""
    has_any, subjects = weights.any(axis=1), np.arange(weights.shape[1], dtype=np.int32) + part * MOST_SUBJECTS + 1
    columns = [np.repeat(items[has_any], len(subjects)), np.tile(subjects, has_any.sum()), weights[has_any].ravel()]
    return pa.record_batch(columns, schema=_CELLS)


def _store(session: Session, name: str, item: str, batches: list[pa.RecordBatch]) -> None:
    cells = session.load("cells", pa.Table.from_batches(batches, _CELLS).rename_columns({"item": item}))
    session.produce(name, cells)
    session.drop(cells)
