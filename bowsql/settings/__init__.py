"""A corpus's settings: their defaults, the presets, and how options change them."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from typing import Any, TypedDict

from bowsql.errors import UsageError
from bowsql.settings import checks
from bowsql.settings.checks import one_of, or_none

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
    reweigh_after: int | float | str | None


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
    reweigh_after: str | None = "10%"

    @property
    def analysis(self) -> Analysis:
        return Analysis(**{field.name: getattr(self, field.name) for field in fields(Analysis)})

    @property
    def pairs_kept(self) -> str:
        best = f"each document's {self.top_k} best" if self.top_k else "all pairs"
        return f"{best} at or above {self.min_similarity:g}" if self.min_similarity else best

    def keeps_best(self, count: int) -> bool:
        """Whether so many of each document's best pairs are sure to be stored."""
        return not self.min_similarity and (self.top_k or count) >= count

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


def parse_option(name: str, value: object) -> Any:
    """A setting's value as it is stored, from what a user typed or passed."""
    return _PARSERS[name](f"--{name.replace('_', '-')}", value)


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


_PARSERS: dict[str, checks.Check] = {
    "preset": one_of(PRESETS),
    "language": one_of(LANGUAGES),
    "numbers": checks.flag,
    "keep_case": checks.flag,
    "strip_accents": checks.flag,
    "strip_html": checks.flag,
    "stop_words": or_none(checks.name_or_path),
    "add_stop_words": or_none(checks.word_list, ()),
    "keep_words": or_none(checks.word_list, ()),
    "stemmer": one_of(STEMMERS),
    "synonyms": or_none(checks.name_or_path),
    "ngrams": or_none(partial(checks.whole_number, most=3), 1),
    "min_df": or_none(checks.count_or_share),
    "max_df": or_none(checks.count_or_share),
    "max_terms": checks.optional_count,
    "weighting": one_of(WEIGHTINGS),
    "top_k": checks.optional_count,
    "min_similarity": or_none(checks.number_between),
    "all_pairs": checks.flag,
    "method": one_of(METHODS),
    "partition_by": or_none(checks.name_or_path),
    "reweigh_after": or_none(checks.count_or_share),
}
