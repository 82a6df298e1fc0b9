"""Reading a few texts on the client, as a build would, so that a search needs no scratch table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from bowsql.pipeline.session import Relation, Session
from bowsql.questions.new_texts import check_analysis
from bowsql.text import Analyzer, is_lone_character
from bowsql.text.characters import HANGUL, SENTENCE_END, UNSPACED

# As `is_lone_character`, in a pattern that every engine reads alike.
_LONE_CHARACTER = f"^[{UNSPACED}{HANGUL}]$"
_analyzer = lru_cache(maxsize=8)(Analyzer)


class Word(NamedTuple):
    spelling: str
    stem: str
    # None for a stop word.
    term: str | None


class Reader:
    """It remembers the words of every piece of text that it has read."""

    def __init__(self, session: Session) -> None:
        check_analysis(session)
        state = session.state
        self._session = session
        self._analyzer = _analyzer(state.settings.analysis, state.stop_words, state.needs_word_order)
        self._synonyms: dict[str, str] = {}
        self.words_of: dict[str, list[Word]] = {}

    def pieces(self, texts: Sequence[str]) -> list[list[str]]:
        """Each text cut at its white space. `words_of` then has these pieces."""
        cut = [text.split() for text in self.without_tags(texts)]
        self.learn(set().union(*cut))
        return cut

    def words(self, pieces: Iterable[str]) -> list[Word]:
        return [word for piece in pieces for word in self.words_of[piece]]

    def terms(self, words: Sequence[Word]) -> Counter[str]:
        """With phrases that have a synonym, and runs of terms."""
        units = self._with_phrases(words)
        sizes = range(1, self._session.settings.ngrams + 1)
        runs = (units[start : start + size] for size in sizes for start in range(len(units) - size + 1))
        return Counter(" ".join(run) for run in runs if all(run))

    def _with_phrases(self, words: Sequence[Word]) -> list[str]:
        """The terms, and "" for a stop word. The longest phrase at a place wins, unless it starts inside another."""
        units, stems = [], [word.stem for word in words]
        reached = covered = 0
        for place, word in enumerate(words):
            ends = range(min(place + self._session.state.longest_synonym, len(words)), place + 1, -1)
            end = next((end for end in ends if " ".join(stems[place:end]) in self._synonyms), 0)
            if end and place >= reached:
                units.append(self._synonyms[" ".join(stems[place:end])])
                covered = end
            elif place >= covered:
                units.append(word.term or "")
            reached = max(reached, end)
        return units

    def learn(self, given: set[str]) -> None:
        pieces = list(given - self.words_of.keys())
        found = [words.split() for words in self._analyzer.words(pieces)]
        spellings = list(set().union(*found))
        stems, stops = self._analyzer.stems(spellings), self._analyzer.are_stop_words(spellings)
        if stems and self._session.state.longest_synonym:
            rules = self._session.stored.bowsql_synonyms
            self._synonyms.update(self._session.rows("questions/synonyms_of", rules, stems=sorted(set(stems))))
        known = {
            spelling: Word(spelling, stem, None if is_stop else self._synonyms.get(stem, stem))
            for spelling, stem, is_stop in zip(spellings, stems, stops, strict=True)
        }
        self.words_of.update(zip(pieces, ([known[each] for each in words] for words in found), strict=True))

    def without_tags(self, texts: Sequence[str]) -> Sequence[str]:
        session = self._session
        if not (session.settings.strip_html and any("<" in text for text in texts)):
            return texts
        return list(session.fetch("questions/given_bodies", bodies=texts)["body"].to_pylist())


def asked_terms(session: Session, counts: Counter[str], part: int) -> Relation:
    """The rows of `asked` for one text that has terms."""
    asked = looked_up(session, session.inline("questions/typed", counts=list(counts.items()), part=part))
    return within_pairs(session, asked) if any(map(is_lone_character, counts)) else asked


def looked_up(session: Session, given: Relation) -> Relation:
    return session.inline("questions/looked_up", session.stored.vocabulary, given=given).called("asked")


def within_pairs(session: Session, asked: Relation) -> Relation:
    vocabulary = session.stored.vocabulary
    return session.inline("questions/within_pairs", asked, vocabulary, lone_character=_LONE_CHARACTER).called("asked")


def meanings(words: Iterable[Word]) -> list[str]:
    """What a phrase is compared by: every word counts, in any inflection."""
    return [word.term or word.stem for word in words if word.spelling != SENTENCE_END]
