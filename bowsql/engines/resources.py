"""The threads and memory that a command may use."""

import math
import os
import re
from dataclasses import dataclass

from bowsql.errors import UsageError
from bowsql.settings.checks import optional_count, or_none

# The kernel's peak for a weight and for a kept pair, as measured.
BYTES_PER_WEIGHT = 34
BYTES_PER_PAIR = 24
DEFAULT_KERNEL_MEMORY = 4 * 10**9
SMALLEST_MEMORY_LIMIT = 64 * 10**6


@dataclass(frozen=True)
class Resources:
    thread_limit: int | None = None
    memory_limit: int | None = None

    @classmethod
    def parse(cls, threads: int | None, memory_limit: str | int | None) -> "Resources":
        return cls(optional_count("--threads", threads), or_none(_bytes)("--memory-limit", memory_limit))

    @property
    def threads(self) -> int:
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.thread_limit or usable or 1

    @property
    def database_memory(self) -> int | None:
        """The database keeps what it has cached while the kernel runs, so the two share the limit."""
        return self.memory_limit and self.memory_limit // 2

    def blocks(self, size: float, block: float) -> int:
        """Into how many blocks to cut some work. Each block repeats a part of it, so with no limit they grow too."""
        blocks = max(1, math.ceil(size / block))
        return blocks if self.memory_limit else min(blocks, math.ceil(2 * math.sqrt(blocks)))

    def kernel_blocks(self, weights: int, pairs: int) -> int:
        budget = self.memory_limit // 2 if self.memory_limit else DEFAULT_KERNEL_MEMORY
        needed = weights * BYTES_PER_WEIGHT + pairs * BYTES_PER_PAIR
        return 1 if needed <= budget else math.ceil(2 * needed / budget)


def _bytes(option: str, size: object) -> int:
    parsed = re.fullmatch(r"(\d+(?:\.\d+)?) ?(?:([kmgt])(i?))?b?", str(size).strip().lower())
    if parsed:
        base = 1024 if parsed[3] else 1000
        limit: int = round(float(parsed[1]) * base ** " kmgt".index(parsed[2] or " "))
        if limit >= SMALLEST_MEMORY_LIMIT:
            return limit
    raise UsageError(f"{option} takes a size of 64MB or more, such as 2GB, not {size!r}.")
