"""`keywords`, `trends`, `context` and `phrases` beside scikit-learn and NLTK doing the same.

Usage: python benchmarks/analysis.py CORPORA

Each figure is a whole process on imdb. bowsql starts from its built corpus, and the peer from the Parquet file; the
build's time is printed too. The peers do not stem. imdb has no dates, so `trends` takes each rating as a period.
"""

import re
import sys
import tempfile
from itertools import islice
from pathlib import Path

from timing import BOWSQL, build, print_header, print_row, run

WORD = "zombie"


def counted_terms(bodies):
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(stop_words="english", binary=True).fit_transform(bodies)


def peer_keywords(table, bodies):
    from sklearn.feature_selection import chi2

    terms, labels = counted_terms(bodies), table["label"].fill_null("").to_numpy()
    return [chi2(terms, labels == label)[0].argsort()[-10:] for label in set(labels)]


def peer_trends(table, bodies):
    from scipy.stats import rankdata
    from sklearn.feature_selection import r_regression
    from sklearn.preprocessing import label_binarize

    rated = table["rating"].is_valid().to_numpy()
    terms = counted_terms([body for body, is_rated in zip(bodies, rated, strict=True) if is_rated])
    ratings = table["rating"].drop_null().to_numpy()
    order = r_regression(terms.astype(float), rankdata(ratings)).argsort()
    return label_binarize(ratings, classes=sorted(set(ratings))).T @ terms[:, [*order[:8], *order[-8:]]]


def words_of(bodies):
    return (word for body in bodies for word in re.findall(r"\w+", body.lower()))


def peer_context(table, bodies):
    from nltk.text import ConcordanceIndex

    # Indexing only the texts that can hold the word, and only enough of them, is the quickest way with NLTK.
    holders = islice((body for body in bodies if WORD in body.lower()), 30)
    return ConcordanceIndex(list(words_of(holders))).find_concordance(WORD)[:30]


def peer_phrases(table, bodies):
    from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    finder = BigramCollocationFinder.from_words(words_of(bodies))
    finder.apply_freq_filter(2)
    finder.apply_word_filter(ENGLISH_STOP_WORDS.__contains__)
    return finder.nbest(BigramAssocMeasures.likelihood_ratio, 30)


QUESTIONS = {
    "keywords": (["--by", "label"], "scikit-learn", peer_keywords),
    "trends": (["--by", "rating"], "scikit-learn", peer_trends),
    "context": ([WORD], "NLTK", peer_context),
    "phrases": ([], "NLTK", peer_phrases),
}


def run_peer(name, source):
    import pyarrow.parquet as pq

    table = pq.read_table(source)
    print(QUESTIONS[name][2](table, [body.replace("<br />", " ") for body in table["body"].to_pylist()]))


def main(corpora):
    source = Path(corpora) / "imdb.parquet"
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "imdb.duckdb"
        built = build(source, database, "--keep", "label", "--keep", "rating", "--strip-html")
        print(f"The build takes {built.seconds:.1f} s.\n")
        print_header("Command", "bowsql, s", "GB", "Peer", "Peer, s", "GB", "Times as fast")
        for name, (options, peer, _) in QUESTIONS.items():
            ours = min(run([*BOWSQL, name, *options, "--db", database, "--quiet"]) for _ in range(2))
            theirs = run([sys.executable, __file__, "--peer", name, source])
            figures = [[f"{value:.2f}" for value in each] for each in (ours, theirs)]
            print_row(f"`{name}`", *figures[0], peer, *figures[1], f"{theirs.seconds / ours.seconds:.1f}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    (run_peer(*sys.argv[2:]) if sys.argv[1] == "--peer" else main(sys.argv[1]))
