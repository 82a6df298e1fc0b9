"""What `classify` and `predict` each supply to the steps that they share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from bowsql.engines.resources import Resources
from bowsql.errors import UsageError
from bowsql.mining.learning.linear import Array


class UnlearnableError(UsageError):
    """The filled values allow no model. Other partitions may still have one."""


class Measure(NamedTuple):
    name: str
    model: float
    baseline: float


@dataclass(frozen=True)
class Fit:
    """One partition's model. It has an output for each label, or a single one for a number."""

    # Terms by outputs.
    weights: Array
    # The columns of `model_labels` that this task fills, with a row for each output.
    outputs: Mapping[str, Array]
    # For each output, a row that has it as its value.
    examples: Array
    held_rows: Array
    # The columns of `model_held_out`. `output` counts from 0.
    held_out: Mapping[str, Array]
    measures: list[Measure]
    verdict: str
    beats_baseline: bool


@dataclass(frozen=True)
class Task(ABC):
    command: ClassVar[str]

    seed: int
    resources: Resources

    @abstractmethod
    def answers(self, column: str, values: Array, ids: Array) -> Array:
        """The filled values, given as text, in the form that `fit` takes."""

    @abstractmethod
    def fit(self, column: str, matrix: Any, answers: Array) -> Fit: ...
