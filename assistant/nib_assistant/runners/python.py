"""pytest, and unittest for a project that does without it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nib_assistant.runners.junit import junit_results
from nib_assistant.runners.runner import ALL, Job, Outcome, Output, Result, Runner, Selector

# Not pytest.ini, which may lie among the tests.
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
# A docstring's first line may come between a test's name and its outcome.
_ENDED = re.compile(r"^(\w+) \(([\w.]+)\)(?:\n.*?)?? \.\.\. (ok$|skipped|expected)", re.MULTILINE)
_FAILED = re.compile(r"^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)", re.MULTILINE)
_NOT_LOADED = "unittest.loader._FailedTest"


class Pytest(Runner):
    suffixes = (".py",)
    project_files = _PROJECT_FILES

    def command(self, job: Job) -> list[str]:
        return [
            *("pytest", "--rootdir=.", "--tb=short", "--color=no"),
            *("--maxfail=0", "--continue-on-collection-errors"),
            *(f"--junitxml={job.report}", "--override-ini=junit_family=xunit1"),
            *(f"./{test}" for test in job.tests if test.path != "."),
        ]

    def results(self, output: Output) -> Iterator[Result]:
        return junit_results(output.report)


class Unittest(Runner):
    suffixes = (".py",)
    project_files = _PROJECT_FILES

    def command(self, job: Job) -> list[str]:
        modules = (module for test in job.tests for module in _modules(job, test))
        return ["python3", "-m", "unittest", "--verbose", "--buffer", "--", *modules]

    def results(self, output: Output) -> Iterator[Result]:
        outcomes = {
            _id_of(name, owner): Outcome.PASSED if word == "ok" else Outcome.SKIPPED
            for name, owner, word in _ENDED.findall(output.log)
        }
        failed = (_id_of(name, owner) for name, owner in _FAILED.findall(output.log))
        yield from (outcomes | dict.fromkeys(failed, Outcome.FAILED)).items()


def _modules(job: Job, test: Selector) -> Iterator[str]:
    path = job.project / test.path
    for file in sorted(path.rglob("test*.py")) if path.is_dir() else [path]:
        names = filter(None, test.name.split("::"))
        yield ".".join([*file.relative_to(job.project).with_suffix("").parts, *names])


def _id_of(name: str, owner: str) -> str:
    """The runner names a module that does not load by its last part, so ids do the same."""
    if owner.startswith(_NOT_LOADED):
        return f"{name.rpartition('.')[2]}::{ALL}"
    return "::".join([*owner.removesuffix(f".{name}").split(".")[-2:], name])
