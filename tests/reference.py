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


def weight(weighting, count, df, n, relative_length):
    return {
        "binary": 1,
        "tf": count,
        "idf": 1 + math.log(n / df),
        "tfidf": count * math.log(n / df),
        "log-tfidf": (1 + math.log(count)) * (1 + math.log(n / df)),
        "smooth-tfidf": count * (1 + math.log((1 + n) / (1 + df))),
        "bm25": math.log(1 + (n - df + 0.5) / (df + 0.5)) * count / (count + 1.2 * (0.25 + 0.75 * relative_length)),
    }[weighting]


class Weighing:
    """The weights that some documents give. A term that they lack is taken to have been in one of them."""

    def __init__(self, counts, weighting="log-tfidf", low=1, high=math.inf, most=None):
        self.n, self.weighting = len(counts), weighting
        self.df, totals = Counter(term for bag in counts.values() for term in bag), sum(counts.values(), Counter())
        self.included = set(
            sorted((t for t in self.df if low <= self.df[t] <= high), key=lambda t: (-totals[t], t))[:most]
        )
        self.includes_unseen = low <= 1 <= high and len(self.included) < (most or math.inf)
        self.mean = sum(totals[term] for term in self.included) / self.n or 1

    def includes(self, term):
        return term in self.included if term in self.df else self.includes_unseen

    def unit_vector(self, bag):
        kept = {term: count for term, count in bag.items() if self.includes(term)}
        length = sum(kept.values()) / self.mean
        vector = {t: weight(self.weighting, c, self.df[t] or 1, self.n, length) for t, c in kept.items()}
        return {t: w / (math.hypot(*vector.values()) or 1) for t, w in vector.items()}


def unit_vectors(counts, weighting="log-tfidf", low=1, high=math.inf):
    """From {id: Counter} to {id: {term: weight}}."""
    weighing = Weighing(counts, weighting, low, high)
    return {id: weighing.unit_vector(bag) for id, bag in counts.items()}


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
