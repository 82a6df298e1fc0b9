"""A corpus's settings: their defaults, the presets, and how options change them."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from fractions import Fraction
from typing import Any, TypedDict

from bowsql.errors import UsageError

WEIGHTINGS = ("binary", "tf", "idf", "tfidf", "log-tfidf", "smooth-tfidf", "bm25")
STEMMERS = ("snowball", "porter", "lemma", "none")
METHODS = ("auto", "sql", "kernel")
# Snowball's languages, with the ISO 639-1 codes that stop lists and lemma dictionaries go by.
LANGUAGES = {
    "arabic": "ar", "armenian": "hy", "basque": "eu", "catalan": "ca", "czech": "cs", "danish": "da", "dutch": "nl",
    "english": "en", "esperanto": "eo", "estonian": "et", "finnish": "fi", "french": "fr", "german": "de",
    "greek": "el", "hindi": "hi", "hungarian": "hu", "indonesian": "id", "irish": "ga", "italian": "it",
    "lithuanian": "lt", "nepali": "ne", "norwegian": "no", "persian": "fa", "polish": "pl", "portuguese": "pt",
    "romanian": "ro", "russian": "ru", "serbian": "sr", "sesotho": "st", "spanish": "es", "swedish": "sv",
    "tamil": "ta", "turkish": "tr", "yiddish": "yi",
}  # fmt: skip


class SettingOptions(TypedDict, total=False):
    """The settings as keyword arguments. One left out stays as stored; `None` is the command line's `none`."""

    preset: str
    language: str
    numbers: bool
    keep_case: bool
    strip_accents: bool
    strip_html: bool
    stop_words: str | os.PathLike[str] | None
    add_stop_words: str | Iterable[str] | None
    keep_words: str | Iterable[str] | None
    stemmer: str | None
    synonyms: str | os.PathLike[str] | None
    ngrams: int
    min_df: int | float | str | None
    max_df: int | float | str | None
    max_terms: int | str | None
    weighting: str
    top_k: int | str | None
    min_similarity: float | str | None
    all_pairs: bool
    method: str
    partition_by: str | None


@dataclass(frozen=True)
class Analysis:
    """The settings that turn text into terms. Changing one means reading every document again."""

    words: str = "unicode"
    language: str = "english"
    numbers: bool = True
    keep_case: bool = False
    strip_accents: bool = False
    strip_html: bool = False
    stop_words: str | None = "default"
    add_stop_words: tuple[str, ...] = ()
    keep_words: tuple[str, ...] = ()
    stemmer: str = "snowball"
    synonyms: str | None = None
    ngrams: int = 1


@dataclass(frozen=True)
class Settings(Analysis):
    """Everything that decides a corpus's tables, apart from its documents."""

    min_df: str | None = None
    max_df: str | None = None
    max_terms: int | None = None
    weighting: str = "log-tfidf"
    partition_by: str | None = None
    top_k: int | None = 10
    min_similarity: float | None = None
    method: str = "auto"

    @property
    def analysis(self) -> Analysis:
        return Analysis(**{field.name: getattr(self, field.name) for field in fields(Analysis)})

    @property
    def pairs_kept(self) -> str:
        best = f"each document's {self.top_k} best" if self.top_k else "all pairs"
        return f"{best} at or above {self.min_similarity:g}" if self.min_similarity else best

    def weighs_like(self, other: "Settings") -> bool:
        """Whether the two differ at most in which pairs they keep, and how those are found."""
        return replace(self, top_k=other.top_k, min_similarity=other.min_similarity, method=other.method) == other

    def changed_by(self, options: Mapping[str, Any]) -> "Settings":
        if unknown := options.keys() - _PARSERS.keys():
            raise UsageError(f"There is no setting {min(unknown)!r}. The settings are: {', '.join(_PARSERS)}.")
        given = {name: parse_option(name, value) for name, value in options.items()}
        base = self
        if preset := given.pop("preset", None):
            # A preset never merges tenants: only `--partition-by none` does.
            base = replace(PRESETS[preset], partition_by=self.partition_by)
        return replace(base, **_with_pair_rule(given, base))

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Settings":
        stored: dict[str, Any] = json.loads(text)
        stored |= {name: tuple(value) for name, value in stored.items() if isinstance(value, list)}
        return cls(**stored)


PRESETS = {
    "default": Settings(),
    "tsql": Settings(
        words="tsql", numbers=False, stemmer="porter", min_df="2", max_df="2/3", weighting="tf", top_k=None
    ),
}


def document_bound(text: str) -> int | tuple[int, int]:
    """A count of documents, or an exact share of them as a numerator and a denominator."""
    if text.isdecimal():
        return int(text)
    share = Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)
    if not 0 <= share <= 1 or share.denominator > 10**18:
        raise ValueError(text)
    return share.as_integer_ratio()


def parse_option(name: str, value: object) -> Any:
    """A setting's value as it is stored, from what a user typed or passed."""
    parse, expected = _BOUND if name == "max_removed" else _PARSERS[name]
    try:
        return parse(value)
    except (ValueError, TypeError, ZeroDivisionError):
        raise UsageError(f"--{name.replace('_', '-')} takes {expected}, not {value!r}.") from None


def parse_bound(value: object) -> str:
    if isinstance(value, float):
        # A float's shortest decimal is what was typed, unless it came from a division such as 2/3.
        share = Fraction(value).limit_denominator(10**9)
        value = repr(value) if Fraction(repr(value)) == share else f"{share.numerator}/{share.denominator}"
    text = str(value).strip()
    document_bound(text)
    return text


def _with_pair_rule(given: dict[str, Any], stored: Settings) -> dict[str, Any]:
    """--top-k, --min-similarity and --all-pairs are one setting: giving any replaces the stored one."""
    all_pairs = given.pop("all_pairs", None)
    limited = given.get("top_k") or given.get("min_similarity")
    if all_pairs and limited:
        raise UsageError("--all-pairs keeps every pair, so it cannot go with --top-k or --min-similarity.")
    if all_pairs or "top_k" in given or given.get("min_similarity") is not None:
        return {"top_k": None, "min_similarity": None} | given
    if "min_similarity" in given or (all_pairs is False and not stored.min_similarity):
        # Undoing a threshold or --all-pairs must not turn into keeping every pair.
        return {"top_k": stored.top_k or Settings.top_k, "min_similarity": None} | given
    return given


def _one_of(choices: Iterable[str]) -> tuple[Callable[[Any], str], str]:
    def parse(value: object) -> str:
        if (text := str(value).strip().lower()) not in choices:
            raise ValueError(text)
        return text

    return parse, f"one of {', '.join(choices)}"


def _or_none(parse: Callable[[Any], Any], none: object = None) -> Callable[[Any], Any]:
    return lambda value: none if str(value).strip().lower() == "none" else parse(value)


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise TypeError(value)
    return value


def _count(value: object, most: int = 2**31 - 1) -> int:
    if not 1 <= (count := int(str(value))) <= most:
        raise ValueError(value)
    return count


def _score(value: str | float) -> float:
    if not 0 <= (score := float(value)) <= 1:
        raise ValueError(value)
    return score


def _words(value: str | Iterable[str]) -> tuple[str, ...]:
    words = value.split(",") if isinstance(value, str) else value
    return tuple(sorted({str.strip(word) for word in words} - {""}))


def _single_words(value: str | Iterable[str]) -> tuple[str, ...]:
    words = _words(value)
    if any(len(word.split()) > 1 for word in words):
        raise ValueError(value)
    return words


_FLAG = (_flag, "true or false")
_LIMIT = (_or_none(_count), "a whole number from 1, or none")
_BOUND = (_or_none(parse_bound), "a count (5), a share (0.5, 50% or 2/3) or none")
_PARSERS: dict[str, tuple[Callable[[Any], Any], str]] = {
    "preset": _one_of(PRESETS),
    "language": _one_of(LANGUAGES),
    "numbers": _FLAG,
    "keep_case": _FLAG,
    "strip_accents": _FLAG,
    "strip_html": _FLAG,
    "stop_words": (_or_none(os.fspath), "default, none or a file"),
    "add_stop_words": (_or_none(_words, ()), "words separated by commas, or none"),
    "keep_words": (_or_none(_single_words, ()), "single words separated by commas (phrases go in --synonyms), or none"),
    "stemmer": _one_of(STEMMERS),
    "synonyms": (_or_none(os.fspath), "a file, wordnet, a WordNet folder or none"),
    "ngrams": (_or_none(lambda value: _count(value, most=3), 1), "1, 2 or 3"),
    "min_df": _BOUND,
    "max_df": _BOUND,
    "max_terms": _LIMIT,
    "weighting": _one_of(WEIGHTINGS),
    "top_k": _LIMIT,
    "min_similarity": (_or_none(_score), "a number from 0 to 1, or none"),
    "all_pairs": _FLAG,
    "method": _one_of(METHODS),
    "partition_by": (_or_none(str), "a column or none"),
}
