"""`go test`, read from its JSON events."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_pascal

from nib_assistant.runners.runner import ALL, Job, Outcome, Output, Result, Runner

_OUTCOMES = {"pass": Outcome.PASSED, "fail": Outcome.FAILED, "skip": Outcome.SKIPPED}


class _Event(BaseModel):
    model_config = ConfigDict(alias_generator=to_pascal)

    action: str
    package: str = ""
    test: str = ""
    output: str = ""


class GoTest(Runner):
    suffixes = (".go",)
    project_files = ("go.mod",)

    def command(self, job: Job) -> list[str]:
        packages = (
            f"./{posixpath.dirname(path)}" if self.runs(path) else f"./{path}/..."
            for path, _ in job.tests
        )
        names = "|".join(re.escape(name.partition("/")[0]) for name in job.names)
        only = [f"-run=^({names})$"] if names else []
        return ["go", "test", "-json", "-count=1", *only, *dict.fromkeys(packages)]

    def results(self, output: Output) -> Iterator[Result]:
        ends = [event for event in _events(output.log) if event.action in _OUTCOMES]
        explained = {event.package for event in ends if event.test and event.action == "fail"}
        for event in ends:
            if event.test:
                yield f"{event.package}::{event.test}", _OUTCOMES[event.action]
            elif event.action == "fail" and event.package not in explained:
                yield f"{event.package}::{ALL}", Outcome.FAILED

    def readable(self, log: str) -> str:
        return "".join(event.output for event in _events(log))


def _events(log: str) -> Iterator[_Event]:
    for line in log.splitlines(keepends=True):
        try:
            yield _Event.model_validate_json(line)
        except ValidationError:  # The compiler's own words.
            yield _Event.model_validate({"Action": "output", "Output": line})
