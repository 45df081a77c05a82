"""A case is one symbol, with the lines that are known to use it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator, PositiveInt

from nib_harness.cases.fields import Commit, Name, RelativePath
from nib_harness.datasets import Packed, read_dataset
from nib_harness.jsonl import write_records
from nib_indexer.base.errors import NibError
from nib_indexer.languages import language_of

REPOSITORIES_FILE = "repositories.jsonl"


class Line(NamedTuple):
    path: RelativePath
    number: PositiveInt

    def __str__(self) -> str:
        return f"{self.path}:{self.number}"


def _split(value: object) -> object:
    return value.rsplit(":", 1) if isinstance(value, str) else value


Lines = Annotated[tuple[Annotated[Line, BeforeValidator(_split)], ...], Packed]


class SymbolRow(BaseModel, frozen=True):
    """A definition, and its uses as `path:line`."""

    repo: RelativePath | None = None
    path: RelativePath
    line: PositiveInt
    name: Name
    kind: str = "symbol"
    uses: Lines
    either: Lines = ()
    """Lines that are right listed or not, such as imports and declarations."""


class RepositoryRow(BaseModel, frozen=True):
    """What the uses of one repository were taken from."""

    repo: RelativePath | None = None
    commit: Commit | None = None
    language: str = ""
    oracle: str = ""
    uncovered: Annotated[tuple[RelativePath, ...], Packed] = ()
    """Files that the oracle did not compile."""


@dataclass(frozen=True)
class ReferenceCase:
    symbol: SymbolRow
    repository: RepositoryRow
    languages: frozenset[str]
    """Those in which the oracle found any of this repository's definitions or uses."""

    @property
    def id(self) -> str:
        repo = f"{self.symbol.repo}/" if self.symbol.repo else ""
        return f"{repo}{self.symbol.path}:{self.symbol.line}:{self.symbol.name}"

    @property
    def language(self) -> str:
        return self.repository.language or _language(self.symbol.path)

    @cached_property
    def uses(self) -> frozenset[Line]:
        return frozenset(self.symbol.uses)

    def scored(self, listed: Iterable[Line]) -> set[Line]:
        """Keep the lines of an answer that the oracle can call right or wrong."""
        return {line for line in listed if line in self.uses or self._is_no_use(line)}

    def _is_no_use(self, line: Line) -> bool:
        return (
            line not in (*self.symbol.either, (self.symbol.path, self.symbol.line))
            and line.path not in self.repository.uncovered
            and _language(line.path) in self.languages
        )


def read_cases(path: Path, repositories: Path | None = None) -> list[ReferenceCase]:
    """Read a file of symbols. Their repositories are described beside it, if anywhere."""
    symbols = [record.parse(SymbolRow) for record in read_dataset(path, "uses")]
    if not symbols:
        raise NibError(f"{path} holds no cases. Each line should be one JSON object.")
    return as_cases(symbols, _read_repositories(repositories or path.with_name(REPOSITORIES_FILE)))


def write_cases(path: Path, cases: Sequence[ReferenceCase]) -> None:
    """Write a file of symbols, and add their repositories to those described beside it."""
    beside = path.with_name(REPOSITORIES_FILE)
    described = _read_repositories(beside) | {case.symbol.repo: case.repository for case in cases}
    write_records(path, (_as_record(case.symbol) for case in cases))
    write_records(beside, (row.model_dump() for row in described.values()))


def as_cases(
    symbols: Sequence[SymbolRow], described: Mapping[str | None, RepositoryRow]
) -> list[ReferenceCase]:
    languages: dict[str | None, set[str]] = {}
    for symbol in symbols:
        paths = {symbol.path, *(use.path for use in symbol.uses)}
        languages.setdefault(symbol.repo, set()).update(map(_language, paths))
    cases = (
        ReferenceCase(
            symbol,
            described.get(symbol.repo) or RepositoryRow(repo=symbol.repo),
            frozenset(languages[symbol.repo]),
        )
        for symbol in symbols
    )
    return list({case.id: case for case in cases}.values())


def cases_about(
    folder: str, commit: str | None, cases: Sequence[ReferenceCase]
) -> list[ReferenceCase]:
    """Choose a checkout's cases: by its commit, else by its folder's name, else the only ones."""
    repos = {case.symbol.repo: case.repository for case in cases}
    chosen = (
        {repo for repo, row in repos.items() if commit and row.commit == commit}
        or {repo for repo in repos if repo and PurePosixPath(repo).name.lower() == folder.lower()}
        or set(repos)
    )
    if len(chosen) > 1:
        raise NibError(
            f"Cannot tell which cases are about {folder}. Check out the commit of one of these, "
            f"or name the folder after it: {', '.join(sorted(map(str, chosen)))}."
        )
    return [case for case in cases if case.symbol.repo in chosen]


def _as_record(row: SymbolRow) -> dict[str, object]:
    lines = {"uses": list(map(str, row.uses)), "either": list(map(str, row.either))}
    return row.model_dump(exclude=set(lines)) | lines


def _read_repositories(path: Path) -> dict[str | None, RepositoryRow]:
    records = read_dataset(path, "repo") if path.exists() else []
    return {row.repo: row for row in (record.parse(RepositoryRow) for record in records)}


def _language(path: str) -> str:
    language = language_of(path)
    return language.name if language else PurePosixPath(path).suffix
