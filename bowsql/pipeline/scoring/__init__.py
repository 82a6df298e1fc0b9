"""Scoring pairs with the self-join, and choosing which pairs it is asked about."""

from bowsql.pipeline.scoring.job import MOST_PAIRS, Job, choose_method
from bowsql.pipeline.scoring.self_join import SIMILARITY, cosines, score_pairs, scoring_steps

__all__ = ["MOST_PAIRS", "SIMILARITY", "Job", "choose_method", "cosines", "score_pairs", "scoring_steps"]
