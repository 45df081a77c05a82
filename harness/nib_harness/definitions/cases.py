"""A case is one use of a name, and the place where it is known to be defined."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, PositiveInt

from nib_harness.jsonl import read_records, write_records
from nib_indexer.base.errors import NibError


class Case(BaseModel, frozen=True):
    format: Literal[1] = 1
    file: str
    line: PositiveInt
    symbol: str
    column: PositiveInt | None = None
    """In bytes, from 1. It tells apart the uses of one name on a line."""
    definition_file: str | None
    """None if the name is defined outside the repository."""
    definition_line: PositiveInt | None
    alternatives: tuple[tuple[str, PositiveInt], ...] = ()
    """Other places that are as right, such as the other branches of a union."""

    @property
    def id(self) -> str:
        return f"{self.file}:{self.line}{f':{self.column}' if self.column else ''} {self.symbol}"

    @property
    def places(self) -> tuple[tuple[str, int], ...]:
        if self.definition_file is None:
            return ()
        return ((self.definition_file, self.definition_line or 1), *self.alternatives)


def read_cases(path: Path) -> list[Case]:
    """Read a file of cases. A repeated use counts once."""
    cases = {case.id: case for case in (record.parse(Case) for record in read_records(path))}
    if not cases:
        raise NibError(f"{path} holds no cases. Make some with --save.")
    return list(cases.values())


def write_cases(path: Path, cases: list[Case]) -> None:
    write_records(path, (case.model_dump(mode="json") for case in cases))
