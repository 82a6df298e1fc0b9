"""The one analyser that documents, queries, stop lists and synonyms all pass through."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from bowsql.settings import Analysis
from bowsql.text.characters import SENTENCE_END
from bowsql.text.runs import runs_of, with_shared_marked
from bowsql.text.stemmers import stem, stemmer_version
from bowsql.text.synonyms import Rule
from bowsql.text.words import WordFinder

T = TypeVar("T")

# Raise this whenever the same text and settings would give other terms.
RULES_VERSION = 1


class Synonym(NamedTuple):
    """A rule after analysis: `size` adjacent stems, joined by spaces, stand for `term`, which is shown as `word`."""

    stems: str
    size: int
    term: str
    word: str
    # Its number among the units of n-grams, where words have the positive ones.
    unit: int


def analysis_version(analysis: Analysis) -> str:
    """What, besides the settings, decides the terms. Terms made under two versions must never meet."""
    return f"rules {RULES_VERSION}, {stemmer_version(analysis)}"


class Analyzer:
    """The three functions that SQL calls. They keep no state and may run on several threads."""

    def __init__(self, analysis: Analysis, stop_words: Sequence[str], mark_sentences: bool = False) -> None:
        self._analysis = analysis
        self._kept = frozenset(analysis.keep_words)
        self.words = WordFinder(analysis, mark_sentences)
        # An entry that falls apart (`well-being`) must not stop its parts, but one in an unspaced script is its pairs.
        # Names are made of the words of the default list (`Will`, `May`), so `--chars` goes without it.
        listed = () if analysis.chars and analysis.stop_words == "default" else stop_words
        entries = self._words_of([*listed, *analysis.add_stop_words])
        self._stop_words = {SENTENCE_END} | {
            word.casefold() for words in entries if len(words) == 1 or _are_pairs(words) for word in words
        }
        self._stop_negations = analysis.stop_words == "default"
        if analysis.chars:
            # A stop word goes before it is cut up: `the` is also a run of `other`.
            cut = partial(runs_of, analysis=analysis, stop_words=self._stop_words)
            self.words, self._stop_words = WordFinder(analysis, mark_sentences, cut), set()

    @property
    def functions(self) -> dict[str, tuple[Callable[[Sequence[str]], list[Any]], str]]:
        """Each function by its name in SQL, with its result type."""
        return {
            "bow_words": (self.words, "string"),
            "bow_is_stopword": (self.are_stop_words, "boolean"),
            "bow_stem": (self.stems, "string"),
        }

    def are_stop_words(self, words: Sequence[str]) -> list[bool]:
        folded = map(str.casefold, words)
        stops = [word in self._stop_words or (self._stop_negations and "'" in word) for word in folded]
        return self._unless_kept(words, stops, lambda _: False)

    def stems(self, words: Sequence[str]) -> list[str]:
        return self._unless_kept(words, stem(words, self._analysis), lambda word: word)

    def agreement(self, text: str, shared_terms: Collection[str]) -> str:
        """Under `--chars`, the folded text with brackets around what these terms cover: `[harbo]u[rview]`."""
        assert self._analysis.chars
        words = " ".join(WordFinder(self._analysis, False)(text.split())).split()
        return " ".join(with_shared_marked(word, self._analysis.chars, shared_terms) for word in words)

    def synonyms(self, rules: Sequence[Rule]) -> list[Synonym]:
        """The rules by stem, so that they catch inflected forms, with chains followed to their end."""
        sources = self._words_of([source for source, _ in rules])
        targets = self._words_of([target for _, target in rules])
        distinct = list({word for words in sources + targets for word in words})
        stem_of = dict(zip(distinct, self.stems(distinct), strict=True))

        def key(words: list[str]) -> str:
            return " ".join(stem_of[word] for word in words)

        target_of: dict[str, list[str]] = {}
        for source, target in zip(sources, targets, strict=True):
            if source and target:
                target_of.setdefault(key(source), target)
        for target in filter(None, targets):
            target_of.setdefault(key(target), target)

        synonyms: list[Synonym] = []
        for stems, target in target_of.items():
            chain = [key(target)]
            while (following := key(target_of[chain[-1]])) not in chain:
                chain.append(following)
            term = min(chain[chain.index(following) :])
            if term != stems or " " in stems:
                shown = next(target_of[link] for link in [stems, *chain] if key(target_of[link]) == term)
                synonyms.append(Synonym(stems, stems.count(" ") + 1, term, " ".join(shown), -1 - len(synonyms)))
        return synonyms

    def _unless_kept(self, words: Sequence[str], results: list[T], for_kept: Callable[[str], T]) -> list[T]:
        if not self._kept:
            return results
        return [for_kept(word) if word in self._kept else result for word, result in zip(words, results, strict=True)]

    def _words_of(self, texts: Sequence[str]) -> list[list[str]]:
        found = self.words([text.replace("\n", " ") for text in texts])
        return [[word for word in words.split() if word != SENTENCE_END] for words in found]


def _are_pairs(words: list[str]) -> bool:
    return all(len(word) == 2 and word >= "\u0e01" for word in words)
