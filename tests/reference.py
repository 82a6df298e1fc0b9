"""An independent reading of the T-SQL recipe and of the weighting table, in plain Python."""

import math
import re
from collections import Counter
from pathlib import Path

import Stemmer

from bowsql.text.stop_words import ENGLISH

COMPANIES = Path(__file__).parents[1] / "fixtures" / "companies.csv"
STOP_WORDS = set(ENGLISH.split())


def recipe_terms(body):
    porter = Stemmer.Stemmer("porter")
    words = [word[:24] for word in re.findall("[a-z]+", re.sub("['’]", "", body.lower()))]
    return Counter(word if len(word) < 3 else porter.stemWord(word) for word in words if word not in STOP_WORDS)


def unit_vectors(counts, weighting="log-tfidf", low=1, high=math.inf):
    """From {id: Counter} to {id: {term: weight}}."""
    n, df = len(counts), Counter(term for bag in counts.values() for term in bag)
    kept = {id: {t: c for t, c in bag.items() if low <= df[t] <= high} for id, bag in counts.items()}
    mean = sum(sum(bag.values()) for bag in kept.values()) / n

    def weight(c, d, length):
        return {
            "binary": 1,
            "tf": c,
            "idf": 1 + math.log(n / d),
            "tfidf": c * math.log(n / d),
            "log-tfidf": (1 + math.log(c)) * (1 + math.log(n / d)),
            "smooth-tfidf": c * (1 + math.log((1 + n) / (1 + d))),
            "bm25": math.log(1 + (n - d + 0.5) / (d + 0.5)) * c / (c + 1.2 * (0.25 + 0.75 * length / mean)),
        }[weighting]

    vectors = {id: {t: weight(c, df[t], sum(bag.values())) for t, c in bag.items()} for id, bag in kept.items()}
    return {id: {t: w / (math.hypot(*v.values()) or 1) for t, w in v.items()} for id, v in vectors.items()}


def cosine(a, b):
    return round(math.fsum(weight * b.get(term, 0) for term, weight in a.items()), 9)


def kept_pairs(vectors, top_k=None, min_similarity=0):
    """{(aid, bid): score} with aid > bid."""
    kept = {}
    for id, vector in vectors.items():
        ranked = sorted((-cosine(vector, vectors[other]), other) for other in vectors if other != id)
        for score, other in ranked[:top_k]:
            if -score > 0 and -score >= min_similarity:
                kept[max(id, other), min(id, other)] = -score
    return kept


def stored_pairs(corpus):
    rows = corpus.pairs(None)
    pairs = {(row.aid, row.bid): row.similarity for row in rows}
    assert len(pairs) == len(rows)
    return pairs
