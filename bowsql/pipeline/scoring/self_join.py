"""Running the self-join: on all pairs a block at a time, or on the pairs that the kernel names."""

import math
from dataclasses import replace
from functools import partial

from bowsql.errors import RefusedError
from bowsql.kernel import TooManyPairsError
from bowsql.pipeline.scoring import job as limits
from bowsql.pipeline.scoring.job import Job, choose_method
from bowsql.pipeline.scoring.nominating import nominate
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.steps import Relations, Rows, Step, room_for, run_steps

# The least score above 0, as scores are rounded to nine decimals.
LEAST_SCORE = 1e-9
SIMILARITY = Step("build/90_similarity", "scores bowsql_documents", Rows.STORED)


def cosines(
    session: Session, left: str, right: str | None, floor: float = 0.0, candidates: str | None = None
) -> Relation:
    """The self-join as a subquery, `scores`: over all pairs of `left` and `right`, or only over the `candidates`."""
    script = "build/81_candidate_scores" if candidates else "build/80_scores"
    values = {"left": left, "right": right or left, "one_set": right is None, "floor": max(floor, LEAST_SCORE)}
    return session.inline(script, candidates=candidates, **values).called("scores")


def score_pairs(session: Session, job: Job, method: str = "auto") -> Relation:
    """A scratch table, `scores`, of the kept pairs: `adoc`, `bdoc` and `similarity`."""
    most = limits.MOST_PAIRS
    if job.best_pairs > most:
        raise RefusedError(
            f"This needs room for {job.best_pairs:,} pairs; the limit is {most:,}. "
            "Use a smaller --top-k, or --min-similarity alone."
        )
    try:
        if job.keeps_all and job.fewest_pairs > most:
            raise TooManyPairsError(int(job.fewest_pairs))
        by_kernel, lengths = choose_method(session, job, method) == "kernel", session.stored.bowsql_documents
        if session.state.numbering.in_id_order:
            return _score(session, job, by_kernel, lengths)
        return _score_by_place(session, job, by_kernel, lengths)
    except TooManyPairsError as error:
        raise RefusedError(
            f"This would keep some {float(f'{error.estimate:.2g}'):,.0f} pairs or more; the limit is {most:,}. "
            "Use a small --top-k, a higher --min-similarity, or --max-df to prune common terms."
        ) from None


def scoring_steps(job: Job, by_kernel: bool) -> list[Step]:
    values = {"one_set": job.right is None, "floor": max(job.keep.floor, LEAST_SCORE)}
    if not by_kernel:
        scores = Step("build/80_scores", "left right", values=values, run=partial(_in_blocks, job))
        return [scores, *[_best(job)] * bool(job.keep.best)]
    # The kernel needs the memory that the database can spare. A change goes on to use what that has cached.
    room = room_for(job.weights, 0) if job.right is None else None
    return [
        Step("scoring/weights", "left", Rows.SENT, "candidates", room=room, run=partial(_candidates, job)),
        *[Step("scoring/shorter_first", "candidates lengths", result="candidates")] * (job.right is None),
        Step(
            "build/81_candidate_scores",
            "candidates left right",
            Rows.SCRATCH,
            "scores",
            values,
            room=room_for(job.weights + 8 * job.best_pairs, 12) if job.keep.all_from is None else None,
            run=partial(_in_spans, job),
        ),
    ]


def _score(session: Session, job: Job, by_kernel: bool, lengths: Relation) -> Relation:
    given = [job.left.called("left"), (job.right or job.left).called("right"), lengths.called("lengths")]
    return run_steps(session, scoring_steps(job, by_kernel), given, "scores")["scores"]


def _score_by_place(session: Session, job: Job, by_kernel: bool, lengths: Relation) -> Relation:
    """Ties go to the smaller number. Where numbers are not in id order, places in that order stand in for them."""
    places = session.stage("scoring/places", session.stored.bowsql_documents)

    def placed(rows: Relation, column: str = "bowsql_doc", others: str = "r.bowsql_term, r.freq_norm") -> Relation:
        return session.inline("scoring/by_place", places, rows=rows, column=column, others=others)

    job = replace(
        job,
        left=job.left if job.new_left else placed(job.left),
        right=placed(job.right) if job.right else None,
        floors=placed(job.floors, "doc", "r.floor") if job.floors else None,
    )
    by_place = _score(session, job, by_kernel, placed(lengths, "doc", "r.length"))
    scores = session.stage("scoring/by_number", by_place, places, new_left=job.new_left)
    session.drop(by_place, places)
    return scores.called("scores")


def _best(job: Job) -> Step:
    values = {"keep": job.keep, "one_set": job.right is None, "floors": job.floors}
    return Step("scoring/best", "scores", result="scores", values=values)


def _keep_best(session: Session, job: Job, scores: Relation) -> Relation:
    best = run_steps(session, [_best(job)], [scores.called("scores")], "scores")["scores"]
    session.drop(scores)
    return best


def _in_blocks(job: Job, session: Session, step: Step, inputs: Relations) -> Relation:
    blocks = max(1, min(math.ceil(job.join_rows / session.engine.block_join_rows), job.choosers))
    scores = None
    for block in range(blocks):
        session.progress("Scoring pairs", block / blocks)
        if scores and job.keep.best:
            scores = _keep_best(session, job, scores)
        left = inputs["left"]
        if blocks > 1:
            left = session.inline("scoring/block", rows=left, column="bowsql_doc", blocks=blocks, block=block)
        scores = session.append(scores, step.script, left=left, right=inputs["right"], **step.values)
        if job.keep.all_from is not None and job.possible_pairs > limits.MOST_PAIRS:
            reaching = session.first("scoring/reaching", scores=scores, floor=job.keep.all_from).pairs
            if (estimate := reaching * blocks // (block + 1)) > limits.MOST_PAIRS:
                raise TooManyPairsError(estimate)
    assert scores
    return scores


def _candidates(job: Job, session: Session, step: Step, _: Relations) -> Relation:
    blocks = session.engine.kernel_blocks(job.weights, job.best_pairs)
    candidates = nominate(session, job, step.script, blocks, limits.MOST_PAIRS)
    return _keep_best(session, job, candidates) if blocks > 1 and job.keep.best else candidates


def _in_spans(job: Job, session: Session, step: Step, inputs: Relations) -> Relation:
    """The second documents' terms are looked up in memory, so a span of those documents is taken at a time."""
    spans = session.engine.resources.blocks(job.weights, session.engine.block_weights)
    numbers = session.first("scoring/last_candidate", inputs["candidates"]).doc + 1 if spans > 1 else 0
    scores = None
    for span in range(spans):
        session.progress("Scoring pairs", span / spans)
        ends = {"first": numbers * span // spans, "last": numbers * (span + 1) // spans - 1}
        narrowed = {
            name: session.inline("scoring/span", rows=inputs[name], column=column, **ends)
            for name, column in {"candidates": "bdoc", "right": "bowsql_doc"}.items()
            if spans > 1
        }
        scores = session.append(scores, step.script, **{**inputs, **narrowed}, **step.values)
    assert scores
    return scores
