"""What every test runner is given, and what it reports."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PurePath
from typing import ClassVar, NamedTuple

ALL = "*"
"""Ends the id of a result that stands for many tests, as for a file that does not load."""


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"


Result = tuple[str, Outcome]
"""A test's id, such as `tests/test_cart.py::test_total`, and how it went."""


class Selector(NamedTuple):
    """A file or folder of tests or, with `name`, one test in it."""

    path: str
    name: str = ""

    def __str__(self) -> str:
        return f"{self.path}::{self.name}" if self.name else self.path


@dataclass(frozen=True)
class Job:
    root: Path
    project: Path
    """The folder of the copy in which the command starts."""
    tests: Sequence[Selector]
    """Relative to `project`."""
    report: PurePath
    """Where the command may write its report."""

    @property
    def paths(self) -> list[str]:
        """With `./` before it, no path is taken for an option."""
        return list(dict.fromkeys(f"./{test.path}" for test in self.tests if test.path != "."))

    @property
    def names(self) -> list[str]:
        """For a runner that filters all files alike: nothing, if any file is wanted whole."""
        names = [test.name for test in self.tests]
        return names if all(names) else []


class Output(NamedTuple):
    log: str
    report: str
    code: int
    project: PurePath
    """The command's folder, as the command saw it."""


class Runner(ABC):
    suffixes: ClassVar[tuple[str, ...]] = ()
    project_files: ClassVar[tuple[str, ...]] = ()

    def runs(self, path: str) -> bool:
        return path.endswith(self.suffixes)

    def is_project(self, folder: Path) -> bool:
        return any((folder / name).is_file() for name in self.project_files)

    def readable(self, log: str) -> str:
        return log

    @abstractmethod
    def command(self, job: Job) -> list[str]: ...

    @abstractmethod
    def results(self, output: Output) -> Iterator[Result]: ...
