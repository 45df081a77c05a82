"""The user's own test command."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nib_assistant.runners.junit import junit_results
from nib_assistant.runners.runner import ALL, Job, Outcome, Output, Result, Runner

_TESTS, _REPORT = "{tests}", "{report}"
_FIRST_SHELL_FAILURE = 126  # From here on: not found, not executable, or killed.


@dataclass(frozen=True)
class ShellCommand(Runner):
    """Without a JUnit report, the exit code is the one result, and stands for every test."""

    template: str

    def runs(self, path: str) -> bool:
        return True

    def is_project(self, folder: Path) -> bool:
        return False

    def command(self, job: Job) -> list[str]:
        # As arguments, not as part of the script, file names cannot become commands.
        script = self.template.replace(_TESTS, '"$@"').replace(_REPORT, '"$nib_report"')
        paths = (path if path.startswith("./-") else path.removeprefix("./") for path in job.paths)
        return ["/bin/sh", "-c", f"nib_report=$1; shift; {script}", "sh", str(job.report), *paths]

    def results(self, output: Output) -> Iterator[Result]:
        if _REPORT in self.template:
            yield from junit_results(output.report)
        elif output.code < _FIRST_SHELL_FAILURE:
            yield ALL, Outcome.FAILED if output.code else Outcome.PASSED
