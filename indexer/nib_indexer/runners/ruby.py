"""RSpec and Minitest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from nib_indexer.runners.runner import Case, Command, Runner, below, distinct, grouped

if TYPE_CHECKING:
    from nib_indexer.model.source import SourceFile

_PLAIN = "bundle exec ruby -Ilib -Itest"


class RubyRunners(Runner):
    test_names = r"test_.*"
    test_marks = ""
    hook_names = r"(before_|after_)?(setup|teardown)"
    hook_calls = (
        "before",
        "after",
        "around",
        "background",
        "let!",
        "subject!",
        "setup",
        "teardown",
    )
    shared_files = r"(spec|rails|test)_helper\.rb"

    def readers(self, file: SourceFile, offset: int) -> list[int] | None:
        group = file.enclosing(offset)
        for use in (*file.uses_of("let"), *file.uses_of("subject")):
            call = file.facts.call_of(use.end)
            if group and call and call.span[0] <= offset < call.span[1]:
                labels = (file.span(*each) for each in call.operands[1:2])
                names = [each[1:] for each in labels if each.startswith(":")]
                names += ("subject", "is_expected", "should") * (use.name == "subject")
                return [
                    each.offset
                    for each in file.uses_in(group.start, group.end)
                    if each.name in names and not call.span[0] <= each.offset < call.span[1]
                ]
        return None

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        for (folder, program), own in grouped(cases, self._program):
            if program == _PLAIN:
                for path in distinct(below(folder, each.path) for each in own):
                    yield Command(folder, (*program.split(), path))
            else:
                yield Command(folder, (*program.split(), *distinct(_place(folder, e) for e in own)))

    def _program(self, case: Case) -> tuple[str, str]:
        folder = self._project(case.path, "Gemfile")
        if case.path.endswith("_spec.rb") or "/spec/" in f"/{case.path}":
            return folder, "bundle exec rspec"
        return folder, "bin/rails test" if self._nearest(case.path, "bin/rails") else _PLAIN


def _place(folder: str, case: Case) -> str:
    has_line = case.symbol and not case.heir and not case.symbol.is_type
    return below(folder, case.path) + (f":{case.symbol.line}" if case.symbol and has_line else "")
