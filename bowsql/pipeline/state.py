"""What bowsql remembers about a corpus: one row of `bowsql_corpus`."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from bowsql.settings import Settings
from bowsql.sources import UsualColumns
from bowsql.sources.source import frozen
from bowsql.text import Analyzer, Rule, analysis_version, check_stemmer, read_stop_words, read_synonyms


@dataclass(frozen=True)
class Loading:
    """What later loads must know of earlier ones."""

    columns: UsualColumns = field(default_factory=UsualColumns)
    integer_ids: bool = True
    highest_id: int = 0
    # The first id, the size and the fingerprint of recent loads that came without ids, to recognise a retry.
    batches: tuple[tuple[int, int, str | None], ...] = ()
    # What `sync` follows, as JSON, and its --changed-at column.
    source: str | None = None
    changed_at: str | None = None


@dataclass(frozen=True)
class Numbering:
    """The first private numbers that were never given. A document, term, form or partition keeps its own for life."""

    next_doc: int = 0
    next_term: int = 0
    next_form: int = 0
    next_part: int = 1
    # Whether documents' numbers rise with their ids, as they do until a smaller id is added.
    in_id_order: bool = True


@dataclass(frozen=True)
class State:
    build: int = 0
    documents: int = 0
    empty_documents: int = 0
    terms: int = 0
    included_terms: int = 0
    pairs: int = 0
    analysis_version: str = ""
    # In words; 0 if there are no synonyms.
    longest_synonym: int = 0
    settings: Settings = field(default_factory=Settings)
    loading: Loading = field(default_factory=Loading)
    numbering: Numbering = field(default_factory=Numbering)
    # What the user's files held, so that the corpus works without them.
    stop_words: tuple[str, ...] = ()
    synonyms: tuple[Rule, ...] = ()

    @property
    def needs_word_order(self) -> bool:
        return self.settings.ngrams > 1 or self.longest_synonym > 1

    def analyzer(self) -> Analyzer:
        return Analyzer(self.settings.analysis, self.stop_words, mark_sentences=self.needs_word_order)

    def with_options(self, options: Mapping[str, Any]) -> "State":
        """The state under changed settings. A word list is read when it is named; otherwise the stored copy serves."""
        state, settings = self, self.settings.changed_by(options)
        starts_afresh = not self.build or "preset" in options
        follows_language = settings.stop_words == "default" and settings.language != self.settings.language
        if starts_afresh or follows_language or "stop_words" in options:
            state = replace(state, stop_words=read_stop_words(settings.analysis))
        if starts_afresh or "synonyms" in options:
            state = replace(state, synonyms=read_synonyms(settings.synonyms))
        check_stemmer(settings.analysis)
        return replace(state, settings=settings, analysis_version=analysis_version(settings.analysis))

    def analyses_like(self, other: "State") -> bool:
        """Whether a text gives the same terms, in the same partition, under both."""
        one, two = ((s.analysis_version, s.settings.analysis, s.stop_words, s.synonyms) for s in (self, other))
        return one == two and self.settings.partition_by == other.settings.partition_by

    def to_row(self) -> dict[str, object]:
        """In the columns of `bowsql_corpus`, which spells out the main settings for SQL clients."""
        main = ("pairs_kept", "top_k", "min_similarity", "weighting", "language", "stemmer")
        return vars(self) | {
            **{name: getattr(self.settings, name) for name in main},
            "numbering": json.dumps(asdict(self.numbering)),
            "settings": self.settings.to_json(),
            "loading": json.dumps(asdict(self.loading)),
            "stop_words": json.dumps(self.stop_words),
            "synonyms": json.dumps(self.synonyms),
        }

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "State":
        loading = frozen(json.loads(row["loading"]))
        parsed: dict[str, Any] = {
            "settings": Settings.from_json(row["settings"]),
            "loading": Loading(**loading | {"columns": UsualColumns(**loading["columns"])}),
            "numbering": Numbering(**json.loads(row["numbering"])),
            "stop_words": tuple(json.loads(row["stop_words"])),
            "synonyms": tuple(map(tuple, json.loads(row["synonyms"]))),
        }
        return cls(**{each.name: row[each.name] for each in fields(cls)} | parsed)
