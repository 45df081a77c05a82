"""pytest, unittest and Django's runner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from posixpath import dirname, join, splitext
from typing import TYPE_CHECKING

from nib_indexer.languages.python.fixtures import fixture_name, is_autouse
from nib_indexer.runners.runner import Case, Command, Runner, below, distinct, grouped

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile

_SETTINGS = ("pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini")
_MAY_NAME_PYTEST = (*_SETTINGS, "requirements.txt", "requirements-dev.txt", "Pipfile")


class PythonRunners(Runner):
    test_names = r"test.*"
    test_marks = ""
    hook_names = (
        r"(async)?([sS]etUp|[tT]earDown)(Class|Module|TestData)?"
        r"|(setup|teardown)(_(method|class|function|module))?|pytest_\w+"
    )
    shared_files = r"conftest\.py"

    def is_case(self, file: SourceFile, symbol: Symbol) -> bool:
        is_collected = not file.path.endswith("conftest.py") and super().is_case(file, symbol)
        return is_collected and not fixture_name(file, symbol)

    def is_hook(self, file: SourceFile, symbol: Symbol) -> bool:
        return super().is_hook(file, symbol) or is_autouse(file, symbol)

    def is_collected(self, file: SourceFile, suite: Symbol, has_heirs: bool) -> bool:
        """A mixin has no base, and no name by which pytest would find it."""
        bases = {file.last_name(span) for span in file.base_spans(suite)} - {"object", "ABC"}
        return bool(bases) or suite.name.startswith("Test") or not has_heirs

    def commands(self, cases: Sequence[Case]) -> Iterator[Command]:
        for (folder, program), own in grouped(cases, self._program):
            select = _node_id if program == "pytest" else _label
            start = join(folder, "tests") if "runtests" in program else folder
            yield Command(folder, (*program.split(), *distinct(select(start, e) for e in own)))

    def _program(self, case: Case) -> tuple[str, str]:
        path = case.path
        folder = self._project(path, *_SETTINGS, "setup.py", "manage.py")
        if (
            self._nearest(path, "conftest.py", "pytest.ini")
            or self._nearest(path, *_MAY_NAME_PYTEST, holding=rb"\bpytest\b")
            or b"import pytest" in self._snapshot.file(path).data
        ):
            return folder, "pytest"
        if manager := self._nearest(path, "manage.py"):
            return dirname(manager), "python manage.py test"
        if self._nearest(path, "runtests.py", holding=b"django") == join(
            folder, "tests/runtests.py"
        ):
            return folder, "python tests/runtests.py"
        file = self._snapshot.file(path)
        has_bases = any(map(file.base_spans, self._suites_in(case)))
        return folder, "python -m unittest" if has_bases else "pytest"


def _node_id(folder: str, case: Case) -> str:
    return "::".join([below(folder, case.path), *filter(None, case.name.split("."))])


def _label(folder: str, case: Case) -> str:
    module = splitext(below(folder, case.path))[0].removesuffix("/__init__").replace("/", ".")
    return f"{module}.{case.name}" if case.name else module
