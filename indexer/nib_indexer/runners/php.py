"""PHPUnit and Pest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from nib_indexer.runners.runner import (
    Case,
    Command,
    Runner,
    any_of,
    below,
    distinct,
    grouped,
    method_of,
)

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile


class PhpUnit(Runner):
    test_names = r"test.*"
    hook_names = r"setUp(BeforeClass)?|tearDown(AfterClass)?"
    hook_marks = r"(Before|After)(Class)?"

    def is_case(self, file: SourceFile, symbol: Symbol) -> bool:
        return symbol.kind == "method" and (
            super().is_case(file, symbol) or "@test" in file.doc(symbol).split()
        )

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        for folder, own in grouped(cases, lambda case: self._project(case.path, "composer.json")):
            if self._nearest(own[0].path, "composer.json", holding=b'"pestphp/pest"'):
                files = distinct(below(folder, each.path) for each in own)
                yield Command(folder, ("vendor/bin/pest", *files))
            # Before its version 10, PHPUnit takes only one path.
            elif names := [f"{s.name}::{method_of(e)}" for e in own for s in self._suites_in(e)]:
                yield Command(folder, ("vendor/bin/phpunit", "--filter", f"/{any_of(names)}/"))
