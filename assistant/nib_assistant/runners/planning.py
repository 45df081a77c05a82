"""Which runner takes which tests, and in which folder."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from nib_assistant.runners.go import GoTest
from nib_assistant.runners.javascript import Jest, Vitest
from nib_assistant.runners.python import Pytest, Unittest
from nib_assistant.runners.runner import ALL, Runner, Selector
from nib_assistant.runners.rust import CargoTest
from nib_indexer import NibError, is_test_path

RUNNERS: dict[str, Runner] = {
    "pytest": Pytest(),
    "unittest": Unittest(),
    "vitest": Vitest(),
    "jest": Jest(),
    "go": GoTest(),
    "cargo": CargoTest(),
}
WHOLE_SUITE = Selector(".")


class Project(NamedTuple):
    runner: Runner
    folder: str


@dataclass(frozen=True)
class Planner:
    root: Path
    chosen: Runner | None = None
    """The user's choice. Without one, each test goes to the runner of the project around it."""

    def selector(self, text: str) -> Selector:
        """Read `path` or `path::name`. It comes from a model, so it can name nothing but tests."""
        written, _, name = text.partition("::")
        path = PurePosixPath(written.strip())
        if not text.isprintable() or name.startswith("-") or path.is_absolute():
            raise NibError(f"{text!r} is not of the form path or path::name.")
        place = Path(os.path.realpath(self.root / path))
        if not (place.is_relative_to(self.root) and os.path.exists(place)):
            raise NibError(f"There is no {path} in the repository. Give a path from its root.")
        relative = place.relative_to(self.root).as_posix()
        if place.is_dir():
            return Selector(relative)
        if not may_hold_tests(relative):
            raise NibError(f"{path} is no test file. Name one, or a folder of them.")
        return Selector(relative, "" if name == ALL else name)

    def plan(self, tests: Iterable[Selector]) -> dict[Project, list[Selector]]:
        """Group tests by project, with their paths made relative to it."""
        plan: defaultdict[Project, list[Selector]] = defaultdict(list)
        for test in _without_overlap(list(tests)):
            if not (projects := self._projects_of(test.path)):
                advice = "The user can name one with --test-runner or --test-command"
                raise NibError(f"No known test runner has tests in {test.path}. {advice}.")
            for project in projects:
                path = os.path.relpath(test.path, project.folder)
                plan[project].append(
                    WHOLE_SUITE if _holds(test, project) else test._replace(path=path)
                )
        return plan

    def project_of(self, file: str) -> Project | None:
        candidates = [self.chosen] if self.chosen else RUNNERS.values()
        runners = [runner for runner in candidates if runner.runs(file)]
        for folder in PurePosixPath(file).parents:
            for runner in runners:
                if runner.is_project(self.root / folder):
                    return Project(runner, str(folder))
        needs_no_project = runners and (self.chosen or file.endswith(".py"))
        return Project(runners[0], ".") if needs_no_project else None

    def _projects_of(self, path: str) -> list[Project]:
        """A folder belongs to the projects around it. Those inside count only if there is none."""
        files = self._test_files(path) if (self.root / path).is_dir() else [path]
        found = list(dict.fromkeys(filter(None, map(self.project_of, files))))
        around = [each for each in found if PurePosixPath(path).is_relative_to(each.folder)]
        return around or found or ([Project(self.chosen, ".")] if self.chosen else [])

    def _test_files(self, top: str) -> Iterator[str]:
        for folder, folders, names in os.walk(self.root / top):
            folders[:] = sorted(each for each in folders if _may_be_own(Path(folder, each)))
            paths = (Path(folder, name).relative_to(self.root).as_posix() for name in sorted(names))
            yield from filter(looks_like_tests, paths)


def may_hold_tests(path: str) -> bool:
    return is_test_path(path) or looks_like_tests(path)


def looks_like_tests(path: str) -> bool:
    """Test folders also hold helpers and samples, which a runner would not run by itself."""
    name = PurePosixPath(path).name
    is_named_so = is_test_path(name) and name != "conftest.py"
    return is_named_so or name.endswith(".rs") or "__tests__/" in path


def _may_be_own(folder: Path) -> bool:
    is_installed = folder.name == "node_modules" or (folder / "pyvenv.cfg").exists()
    return not (is_installed or folder.name.startswith("."))


def _holds(test: Selector, project: Project) -> bool:
    return PurePosixPath(project.folder).is_relative_to(test.path)


def _without_overlap(tests: list[Selector]) -> list[Selector]:
    whole = {PurePosixPath(test.path) for test in tests if not test.name}
    return [
        test
        for test in dict.fromkeys(tests)
        if whole.isdisjoint(PurePosixPath(test.path).parents)
        and not (test.name and PurePosixPath(test.path) in whole)
    ]
