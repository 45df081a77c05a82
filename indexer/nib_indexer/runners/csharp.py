"""xUnit, NUnit and MSTest, through `dotnet test`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from posixpath import dirname
from typing import TYPE_CHECKING

from nib_indexer.base.paths import folders_above
from nib_indexer.runners.runner import Case, Command, Runner, distinct, grouped, has_mark, method_of

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile


class Dotnet(Runner):
    test_names = ""
    test_marks = r"(\w*(Fact|Theory)|Test|TestCase(Source)?|(Data)?TestMethod)(Attribute)?"
    hook_names = r"InitializeAsync|Dispose(Async)?"
    hook_marks = r"(OneTime)?(SetUp|TearDown)|(Test|Class|Assembly)(Initialize|Cleanup)"

    def folder_served(self, file: SourceFile, holder: Symbol | None) -> str | None:
        return dirname(file.path) if holder and has_mark("SetUpFixture", file, holder) else None

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        for folder, own in grouped(cases, self._project_of):
            names = distinct(
                f"FullyQualifiedName~{suite.name}.{method_of(case)}".replace("@", "")
                for case in own
                for suite in self._suites_in(case)
            )
            yield Command(folder, ("dotnet", "test", *(("--filter", "|".join(names)) * any(names))))

    def _project_of(self, case: Case) -> str:
        for folder in folders_above(dirname(case.path)):
            beside = (
                each for each in self._snapshot.paths_under(folder) if dirname(each) == folder
            )
            if any(each.endswith(".csproj") for each in beside):
                return folder
        return self._project(case.path)
