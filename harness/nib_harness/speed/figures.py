"""What is measured, in which unit, and against which floor."""

from __future__ import annotations

import math
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

MEGABYTE = 1e6


class Figure(NamedTuple):
    label: str
    unit: str
    floor: str = ""
    """The figure of the floors that this one is divided by."""


FLOORS = {
    "parse": Figure("Parse the main language, on one thread", "ms"),
    "start": Figure("Empty server: spawn to first answer", "ms"),
    "call": Figure("Empty server: one call", "ms"),
    "resident": Figure("Empty server: resident memory", "MB"),
    "rg": Figure("rg, the whole process, on the same literals", "ms"),
}
FIGURES = {
    "cold_references": Figure("Spawn with no index, to a complete references", "ms", "parse"),
    "cold_find_symbol": Figure("Spawn with no index, to find_symbol", "ms", "parse"),
    "index": Figure("Cold index", "ms", "parse"),
    "start": Figure("Spawn to first answer, warm", "ms", "start"),
    "find_symbol": Figure("find_symbol", "ms", "call"),
    "read_code": Figure("read_code", "ms", "call"),
    "outline": Figure("outline", "ms", "call"),
    "definition": Figure("definition", "ms", "call"),
    "references": Figure("references", "ms", "call"),
    "common": Figure("references of a common name", "ms", "call"),
    "next_page": Figure("Its next page", "ms", "call"),
    "callers": Figure("related: callers", "ms", "call"),
    "search_text": Figure("search_text, a literal", "ms", "call"),
    "explore_phrase": Figure("explore, a phrase", "ms", "call"),
    "explore_issue": Figure("explore, a whole issue", "ms", "call"),
    "edit": Figure("Edit, then the fresh answer", "ms", "call"),
    "resident": Figure("Resident memory after the calls", "MB", "resident"),
    "peak": Figure("Peak memory while indexing", "MB"),
    "disk": Figure("Index on disk", "MB"),
}


@dataclass
class Samples:
    """The values of one figure. A try that gave no answer is counted, and has no value."""

    first: list[float] = field(default_factory=list)
    repeats: list[float] = field(default_factory=list)
    reply_chars: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    @contextmanager
    def timing(self) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.first.append(milliseconds_since(started))


@dataclass
class Arm:
    """All that was measured of one server, or of the floors."""

    name: str
    samples: defaultdict[str, Samples] = field(default_factory=lambda: defaultdict(Samples))
    error: str = ""
    """Why measuring ended early, if it did."""

    def median(self, figure: str) -> float | None:
        return median(self.samples[figure].first) if figure in self.samples else None


def milliseconds_since(started: float) -> float:
    return (time.perf_counter() - started) * 1000


def median(values: list[float]) -> float | None:
    return statistics.median(values) if values else None


def p95(values: list[float]) -> float | None:
    """By nearest rank, so it is a value that was seen."""
    return sorted(values)[math.ceil(0.95 * len(values)) - 1] if values else None
