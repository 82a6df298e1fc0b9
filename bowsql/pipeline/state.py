"""What bowsql remembers about a corpus: one row of `bowsql_corpus`."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from bowsql.settings import Settings
from bowsql.sources import UsualColumns
from bowsql.text import Analyzer, Rule


@dataclass(frozen=True)
class Loading:
    """What later loads must know of earlier ones."""

    columns: UsualColumns = field(default_factory=UsualColumns)
    integer_ids: bool = True
    highest_id: int = 0
    # The first id and the size of recent loads that came without ids, to recognise a retry.
    batches: tuple[tuple[int, int], ...] = ()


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
    # What the user's files held, so that the corpus works without them.
    stop_words: tuple[str, ...] = ()
    synonyms: tuple[Rule, ...] = ()

    @property
    def needs_word_order(self) -> bool:
        return self.settings.ngrams > 1 or self.longest_synonym > 1

    def analyzer(self) -> Analyzer:
        return Analyzer(self.settings.analysis, self.stop_words, mark_sentences=self.needs_word_order)

    def analyses_like(self, other: "State") -> bool:
        """Whether a text gives the same terms under both."""
        one, two = ((s.analysis_version, s.settings.analysis, s.stop_words, s.synonyms) for s in (self, other))
        return one == two

    def to_row(self) -> dict[str, object]:
        return vars(self) | {
            "settings": self.settings.to_json(),
            "loading": json.dumps(asdict(self.loading)),
            "stop_words": json.dumps(self.stop_words),
            "synonyms": json.dumps(self.synonyms),
        }

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "State":
        loading = _frozen(json.loads(row["loading"]))
        parsed = {
            "settings": Settings.from_json(row["settings"]),
            "loading": Loading(**loading | {"columns": UsualColumns(**loading["columns"])}),
            "stop_words": tuple(json.loads(row["stop_words"])),
            "synonyms": tuple(map(tuple, json.loads(row["synonyms"]))),
        }
        return cls(**{**row, **parsed})


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
