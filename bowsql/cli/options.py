"""Groups of options that several commands take."""

from bowsql.cli.command import flag, option
from bowsql.settings import METHODS, PRESETS, STEMMERS, WEIGHTINGS


def _choices(names: object) -> str:
    return "|".join(names)  # type: ignore[arg-type]


SEED = option("--seed", metavar="N", help="The same seed gives the same result. [default: 0]")
ANALYSIS = [
    option("--preset", metavar=_choices(PRESETS), help="Reset the settings; tsql is the T-SQL recipe's."),
    option("--language", metavar="NAME", help="A Snowball language, for the stemmer and stop list. [default: english]"),
    option("--stemmer", metavar=_choices(STEMMERS), help="[default: snowball]"),
    option("--stop-words", metavar="FILE", help="A file of stop words, default or none."),
    option("--add-stop-words", metavar="A,B", help="More stop words."),
    option("--keep-words", metavar="A,B", help="Terms to keep just as typed, such as C++,IT."),
    option("--synonyms", metavar="FILE", help="A file of `car, auto => vehicle` lines, wordnet, its folder, or none."),
    option("--ngrams", metavar="1|2|3", help="Also count runs of this many terms. [default: 1]"),
    flag("--numbers/--no-numbers", help="Whether digits belong to words. [default: numbers]"),
    flag("--keep-case/--no-keep-case", help="Tell Apple from apple."),
    flag("--strip-accents/--no-strip-accents", help="Read café as cafe."),
    flag("--strip-html/--no-strip-html", help="Drop tags and decode entities."),
]
BOUNDS = [
    option("--min-df", metavar="N|SHARE", help="Prune terms in fewer documents: 2, 0.01, 1% or none."),
    option("--max-df", metavar="N|SHARE", help="Prune terms in more documents: 20, 50%, 2/3 or none."),
]
METHOD = option("--method", metavar=_choices(METHODS), help="How pairs are found; the result is the same.")
SETTINGS = [
    *ANALYSIS,
    *BOUNDS,
    option("--max-terms", metavar="N", help="Keep only the N most frequent terms, or none."),
    option("--weighting", metavar="NAME", help=f"{', '.join(WEIGHTINGS)}. [default: log-tfidf]"),
    option("--top-k", metavar="K", help="Keep each document's K best pairs. [default: 10]"),
    option("--min-similarity", metavar="T", help="Keep the pairs that score T or more."),
    flag("--all-pairs/--no-all-pairs", help="Keep every pair that shares a term."),
    METHOD,
    option("--partition-by", metavar="COL", help="Make each value of this column a corpus of its own, or none."),
]
