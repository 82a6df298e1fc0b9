"""Reducing words to stems or dictionary lemmas."""

from collections.abc import Sequence
from itertools import compress, count
from operator import not_

import Stemmer

from bowsql.errors import UsageError
from bowsql.settings import LANGUAGES, Analysis

_LEMMA_CODES = LANGUAGES | {"norwegian": "nb", "serbian": "hbs"}


def stem(words: Sequence[str], analysis: Analysis) -> list[str]:
    """A stem for each word, never an empty one."""
    if analysis.stemmer == "none" or analysis.chars:
        return list(words)
    folded = [word.lower() for word in words] if analysis.keep_case else words
    if analysis.stemmer == "lemma":
        stems = _lemmas(folded, analysis.word_language)
    elif analysis.stemmer == "porter":
        stems = [
            word if len(word) < 3 else stem for word, stem in zip(folded, _snowball(folded, "porter"), strict=True)
        ]
    else:
        stems = _snowball(folded, analysis.word_language)
    if analysis.keep_case:
        stems = list(map(_in_case_of, words, stems))
    # An address is no word of the language. Few words have punctuation, and only they are looked at.
    for number in compress(count(), map(not_, map(str.isalnum, words))):
        if "." in words[number] or "/" in words[number]:
            stems[number] = words[number]
    return stems if all(stems) else [stem or word for word, stem in zip(words, stems, strict=True)]


def stemmer_version(analysis: Analysis) -> str:
    if analysis.stemmer == "none" or analysis.chars:
        return "no stemmer"
    if analysis.stemmer == "lemma":
        import simplemma

        return f"simplemma {simplemma.__version__}"
    return f"PyStemmer {Stemmer.version()}"


def check_stemmer(analysis: Analysis) -> None:
    """Refuse a stemmer that does not know the language."""
    if analysis.stemmer == "porter" and analysis.word_language != "english":
        raise UsageError(f"--stemmer porter is for English. Use --stemmer snowball for {analysis.word_language}.")
    if analysis.stemmer == "lemma":
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        if _LEMMA_CODES[analysis.word_language] not in SUPPORTED_LANGUAGES:
            raise UsageError(f"There is no lemma dictionary for {analysis.word_language}. Use --stemmer snowball.")


def _snowball(words: Sequence[str], algorithm: str) -> list[str]:
    # A stemmer is not thread-safe, so each call makes its own; with no cache, since no word comes twice.
    stems: list[str] = Stemmer.Stemmer(algorithm, 0).stemWords(words)
    return stems


def _lemmas(words: Sequence[str], language: str) -> list[str]:
    import simplemma

    lemmatizer = simplemma.Lemmatizer(cache_max_size=0)
    lemmas = (lemmatizer.lemmatize(word, _LEMMA_CODES[language]).casefold() for word in words)
    # A term with a space would pass for an n-gram.
    return [word if " " in lemma else lemma for word, lemma in zip(words, lemmas, strict=True)]


def _in_case_of(word: str, stem: str) -> str:
    if word.isupper():
        return stem.upper()
    cased = (letter.upper() if model.isupper() else letter for model, letter in zip(word, stem, strict=False))
    return "".join(cased) + stem[len(word) :]
