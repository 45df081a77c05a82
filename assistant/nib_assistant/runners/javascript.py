"""Jest and Vitest, which write the same report."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, Field, ValidationError

from nib_assistant.runners.runner import ALL, Job, Outcome, Output, Result, Runner

_OUTCOMES = {"passed": Outcome.PASSED, "failed": Outcome.FAILED}
_TITLE_SEPARATOR = " > "


class _Test(BaseModel):
    title: str
    groups: list[str] = Field(alias="ancestorTitles")
    status: str


class _File(BaseModel):
    name: str
    status: str
    tests: list[_Test] = Field(alias="assertionResults")


class _Report(BaseModel):
    files: list[_File] = Field(alias="testResults")


class _NodeRunner(Runner):
    suffixes = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
    program: ClassVar[str]

    def is_project(self, folder: Path) -> bool:
        package = folder / "package.json"
        is_named = package.is_file() and f'"{self.program}"'.encode() in package.read_bytes()
        return is_named or any(folder.glob(f"{self.program}.config.*"))

    def results(self, output: Output) -> Iterator[Result]:
        try:
            report = _Report.model_validate_json(output.report)
        except ValidationError:
            return
        for file in report.files:
            path = os.path.relpath(file.name, output.project)
            for test in file.tests:
                titles = _TITLE_SEPARATOR.join(filter(None, [*test.groups, test.title]))
                yield f"{path}::{titles}", _OUTCOMES.get(test.status, Outcome.SKIPPED)
            if file.status == "failed" and all(test.status != "failed" for test in file.tests):
                yield f"{path}::{ALL}", Outcome.FAILED

    def _installed(self, job: Job) -> str:
        """The project's own copy, or its workspace's, else the one on PATH. Never a download."""
        for folder in (job.project, *job.project.parents):
            program = folder / "node_modules" / ".bin" / self.program
            if folder.is_relative_to(job.root) and program.exists():
                return os.path.relpath(program, job.project)
        return self.program

    def _name_filter(self, job: Job) -> list[str]:
        titles = (re.escape(name.rpartition(_TITLE_SEPARATOR)[2]) for name in job.names)
        return [f"--testNamePattern={'|'.join(titles)}"] if job.names else []


class Jest(_NodeRunner):
    program = "jest"

    def command(self, job: Job) -> list[str]:
        return [
            *(self._installed(job), "--ci", "--no-watchman", "--bail=0"),
            *("--json", f"--outputFile={job.report}", *self._name_filter(job)),
            *(re.escape(path.removeprefix(".")) for path in job.paths),
        ]


class Vitest(_NodeRunner):
    program = "vitest"

    def command(self, job: Job) -> list[str]:
        return [
            *(self._installed(job), "run", "--bail=0", "--reporter=default", "--reporter=json"),
            *(f"--outputFile.json={job.report}", *self._name_filter(job), *job.paths),
        ]
