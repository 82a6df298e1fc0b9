"""A session that runs nothing. What a command would store for a while becomes a step of a function's one SELECT."""

from dataclasses import dataclass, field
from typing import Any

from bowsql.engines.functions import StoredFunctions
from bowsql.pipeline.session import Relation, Session, Stored, made_by


class _AsFunctionsName(Stored):
    def __init__(self, functions: StoredFunctions, now: Stored) -> None:
        self._functions, self._now = functions, now

    def __getitem__(self, name: str) -> Relation:
        # Which results there are is asked while the function is composed.
        return self._now[name] if name == "bowsql_results" else Relation(name, self._functions.table(name))

    def __getattr__(self, name: str) -> Relation:
        return self[name]


@dataclass(frozen=True, kw_only=True)
class Composing(Session):
    functions: StoredFunctions
    steps: list[tuple[str, str]] = field(default_factory=list)

    @property
    def stored(self) -> Stored:
        return _AsFunctionsName(self.functions, Stored(self.engine))

    def stage(self, script: str, /, *relations: Relation, **values: Any) -> Relation:
        self.steps.append((f"{made_by(script)}_{len(self.steps)}", self.sql(script, *relations, **values)))
        return Relation(made_by(script), self.steps[-1][0])

    def matching(self, rows: Relation, keys: str, /, *, negated: bool = False, **column: str) -> Relation:
        assert not negated
        ((own, key),) = column.items()
        return self.inline("functions/matching", rows=rows, keys=keys, column=own, key=key).called(rows.name)

    def select(self, script: str, /, *relations: Relation, **values: object) -> str:
        """The steps so far, and then this script."""
        return self.sql("functions/body", steps=self.steps, answer=self.sql(script, *relations, **values))
