"""Which tests execute each function, from a coverage.py report with a context for each test."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pydantic import BaseModel, ValidationError

from nib_harness.jsonl import read_bytes
from nib_indexer import NibError, Symbol, is_test_path

if TYPE_CHECKING:
    from nib_indexer import Snapshot, SourceFile

HOW_TO_RECORD = "`pytest --cov=PACKAGE --cov-context=test`, then `coverage json --show-contexts`"


class _Measured(BaseModel):
    contexts: dict[int, list[str]]


class Report(BaseModel):
    files: dict[str, _Measured]

    @classmethod
    def read(cls, path: Path) -> Report:
        try:
            return cls.model_validate_json(read_bytes(path))
        except ValidationError:
            raise NibError(f"{path} is no report with contexts. Run {HOW_TO_RECORD}.") from None


class Case(NamedTuple):
    function: Symbol
    tests: frozenset[str]
    """Each as `path::Class.name`, whatever its parameters."""

    @property
    def id(self) -> str:
        return f"{self.function.path}:{self.function.line}:{self.function.qualified}"


def cases_in(report: Report, snapshot: Snapshot) -> Iterator[Case]:
    """Yield the functions outside of tests that some test executes, be it in its set-up."""
    for written, measured in sorted(report.files.items()):
        path = written.replace("\\", "/")
        if path not in snapshot or is_test_path(path):
            continue
        file, executed = snapshot.file(path), defaultdict[Symbol, set[str]](set)
        for line, contexts in sorted(measured.contexts.items()):
            if function := _function_at(file, line):
                executed[function].update(_test_of(each) for each in contexts if "::" in each)
        yield from (Case(each, frozenset(tests)) for each, tests in executed.items() if tests)


def _function_at(file: SourceFile, line: int) -> Symbol | None:
    """A function's own header runs when it is defined, which is no call of it."""
    around = (
        each
        for each in reversed(file.symbols)
        if each.kind in ("function", "method") and each.line < line <= each.end_line
    )
    return next((each for each in around if line >= file.line_of(each.body)), None)


def _test_of(context: str) -> str:
    path, _, name = context.rpartition("|")[0].partition("::")
    return f"{path}::{name.partition('[')[0].replace('::', '.')}"
