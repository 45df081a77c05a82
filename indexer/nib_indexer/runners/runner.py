"""What is asked of a language's test runners, with the answers that most of them share."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from posixpath import basename, dirname, join
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeVar

from nib_indexer.base.paths import folders_above, is_test_path
from nib_indexer.model.facts import CALLABLE_KINDS, TEST, Symbol

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile
    from nib_indexer.workspace.snapshot import Snapshot

K = TypeVar("K", bound=Hashable)

_REGEX_SYNTAX = re.compile(r"[\\^$.*+?()\[\]{}|/]")


class Case(NamedTuple):
    """What a runner can select: a test or, where none can be told, a class or a whole file."""

    path: str
    symbol: Symbol | None = None
    heir: Symbol | None = None
    """The class that runs it, if that inherits it. Then `path` is this class's."""

    @property
    def name(self) -> str:
        if self.symbol and self.heir:
            return f"{self.heir.qualified}.{self.symbol.name}"
        return self.symbol.qualified if self.symbol else ""


class Command(NamedTuple):
    folder: str
    words: tuple[str, ...]


class Runner:
    """Patterns must match a whole name, or the last part of a decorator's."""

    test_names: ClassVar[str] = r"(?i:test).*"
    test_marks: ClassVar[str] = r"Test"
    hook_names: ClassVar[str] = r"(?i:set_?up|tear_?down).*"
    hook_marks: ClassVar[str] = ""
    hook_calls: ClassVar[tuple[str, ...]] = ()
    """Functions whose callback runs around each test of a group."""
    shared_files: ClassVar[str] = ""
    """The files whose top-level code runs for all tests in and below their folder."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def is_case(self, file: SourceFile, symbol: Symbol) -> bool:
        if symbol.kind == TEST:
            return "group" not in symbol.modifiers
        if symbol.kind not in CALLABLE_KINDS:
            return False
        if _is_called(self.test_names, symbol) and is_test_path(file.path):
            parent = file.facts.parent_of(symbol)
            return parent is None or parent.kind not in (*CALLABLE_KINDS, TEST)
        return has_mark(self.test_marks, file, symbol)

    def is_hook(self, file: SourceFile, symbol: Symbol) -> bool:
        """Whether the runner calls this for tests that never name it."""
        return symbol.kind in CALLABLE_KINDS and (
            _is_called(self.hook_names, symbol) or has_mark(self.hook_marks, file, symbol)
        )

    def is_in_hook(self, file: SourceFile, offset: int) -> bool:
        uses = (use for name in self.hook_calls for use in file.uses_of(name))
        calls = filter(None, (file.facts.call_of(use.end) for use in uses))
        return any(call.span[0] <= offset < call.span[1] for call in calls)

    def readers(self, file: SourceFile, offset: int) -> list[int] | None:
        """If a byte is in a value that is made on demand, return the bytes that ask for it."""
        return None

    def is_collected(self, file: SourceFile, suite: Symbol, has_heirs: bool) -> bool:
        """Whether the tests of a class run under its own name."""
        return "abstract" not in suite.modifiers and suite.kind not in ("interface", "trait")

    def folder_served(self, file: SourceFile, holder: Symbol | None) -> str | None:
        """Return the folder for all of whose tests the hooks of a file or a class run."""
        is_shared = holder is None and re.fullmatch(self.shared_files, basename(file.path))
        return dirname(file.path) if is_shared else None

    def commands(self, cases: Sequence[Case]) -> Iterable[Command]:
        """Yield what runs at least these. A case with no symbol stands for all of its file."""
        return ()

    def _nearest(self, path: str, *names: str, holding: bytes = b"") -> str | None:
        """Return the closest file above `path` that has one of these names, and matches."""
        for folder in folders_above(dirname(path)):
            for each in (join(folder, name) for name in names):
                if each in self._snapshot and re.search(holding, self._snapshot.data(each)):
                    return each
        return None

    def _project(self, path: str, *manifests: str) -> str:
        """Return the closest folder with one of these files, or else the root."""
        found = self._nearest(path, *manifests)
        return dirname(found) if found else getattr(path, "root", "")

    def _suite_of(self, case: Case) -> Symbol | None:
        """Return the class under whose name a test runs."""
        if case.heir or case.symbol is None or case.symbol.is_type:
            return case.heir or case.symbol
        parent = self._snapshot.facts(case.path).parent_of(case.symbol)
        return parent if parent and parent.is_type else None

    def _suites_in(self, case: Case) -> list[Symbol]:
        if suite := self._suite_of(case):
            return [suite]
        return [each for each in self._snapshot.facts(case.path).symbols if each.kind == "class"]


def has_mark(pattern: str, file: SourceFile, symbol: Symbol) -> bool:
    names = file.decorators(symbol) if pattern else ()
    return any(re.fullmatch(pattern, re.split(r"[.:\\]", name)[-1]) for name in names)


def method_of(case: Case) -> str:
    return case.symbol.name if case.symbol and case.symbol.kind in CALLABLE_KINDS else ""


def grouped(cases: Iterable[Case], key: Callable[[Case], K]) -> Iterator[tuple[K, list[Case]]]:
    groups: dict[K, list[Case]] = {}
    for case in cases:
        groups.setdefault(key(case), []).append(case)
    yield from groups.items()


def below(folder: str, path: str) -> str:
    """Spell a path from a folder above it, so that no program takes it for an option."""
    rest = path[len(folder) :].lstrip("/")
    return f"./{rest}" if rest.startswith(("-", "@", "+")) else rest


def any_of(texts: Iterable[str]) -> str:
    """Return a regular expression for these very texts, valid in each runner's dialect."""
    return "|".join(_REGEX_SYNTAX.sub(r"\\\g<0>", text) for text in distinct(texts))


def distinct(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(words))


def _is_called(pattern: str, symbol: Symbol) -> bool:
    return re.fullmatch(pattern, symbol.name) is not None
