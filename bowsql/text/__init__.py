"""Text to terms, as plain functions over lists of strings. Nothing here knows a database."""

from bowsql.text.analyzer import Analyzer, Synonym, analysis_version
from bowsql.text.characters import is_lone_character
from bowsql.text.language_hint import other_language
from bowsql.text.stemmers import check_stemmer
from bowsql.text.stop_words import read_stop_words
from bowsql.text.synonyms import Rule, read_synonyms

__all__ = [
    "Analyzer",
    "Rule",
    "Synonym",
    "analysis_version",
    "check_stemmer",
    "is_lone_character",
    "other_language",
    "read_stop_words",
    "read_synonyms",
]
