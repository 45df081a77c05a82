"""`go test`, with testify's suites and Ginkgo."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from posixpath import dirname, join
from typing import TYPE_CHECKING

from nib_indexer.model.facts import TEST
from nib_indexer.runners.runner import Case, Command, Runner, any_of, below, distinct, grouped

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile


class GoTest(Runner):
    test_names = r"(?!TestMain$)(Test|Fuzz|Example)([^a-z].*)?"
    test_marks = ""
    hook_names = r"TestMain|init|(Setup|TearDown)(Suite|Test|SubTest)|(Before|After)Test"
    hook_calls = ("BeforeEach", "JustBeforeEach", "BeforeSuite", "AfterEach", "AfterSuite")

    def is_case(self, file: SourceFile, symbol: Symbol) -> bool:
        """A subtest in a helper runs as part of whichever test calls that."""
        top = _outermost(file, symbol)
        if symbol.kind == TEST and top.kind == "function" and not super().is_case(file, top):
            return False
        return file.path.endswith("_test.go") and super().is_case(file, symbol)

    def folder_served(self, file: SourceFile, holder: Symbol | None) -> str | None:
        return None if holder else dirname(file.path)

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        for folder, own in grouped(cases, lambda case: self._project(case.path, "go.mod")):
            names = [name for case in own for name in self._functions(case) or [""]]
            only = ["-run", f"^({any_of(names)})$"] if all(names) else []
            folders = (below(folder, dirname(each.path)).removeprefix("./") for each in own)
            yield Command(folder, ("go", "test", *distinct(join(".", e) for e in folders), *only))

    def _functions(self, case: Case) -> list[str]:
        """`-run` selects by function. The method of a suite, or a spec, has none to its name."""
        file = self._snapshot.file(case.path)
        tests = [case.symbol] if case.symbol else [s for s in file.symbols if self.is_case(file, s)]
        tops = [_outermost(file, each) for each in tests]
        return [each.name if each.kind == "function" else "" for each in tops]


def _outermost(file: SourceFile, symbol: Symbol) -> Symbol:
    parent = file.facts.parent_of(symbol)
    return _outermost(file, parent) if parent else symbol
