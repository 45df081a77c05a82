"""`cargo test`. Its JSON is not stable yet, so its lines are read."""

from __future__ import annotations

import re
from collections.abc import Iterator

from nib_assistant.runners.runner import ALL, Job, Outcome, Output, Result, Runner

_TARGET = re.compile(r"^ +(?:Running (?:unittests )?|Doc-tests )(\S+).*\n", re.MULTILINE)
_TEST = re.compile(r"^test (.+) \.\.\. (ok|FAILED|ignored)\b", re.MULTILINE)
# A patch moves a documentation test to another line, and it is still the same test.
_LINE_NUMBER = re.compile(r" \(line (\d+)\)")
_INTEGRATION_TEST = re.compile(r"tests/([\w][\w-]*)\.rs")
_OUTCOMES = {"ok": Outcome.PASSED, "FAILED": Outcome.FAILED, "ignored": Outcome.SKIPPED}


class CargoTest(Runner):
    suffixes = (".rs",)
    project_files = ("Cargo.toml",)

    def command(self, job: Job) -> list[str]:
        """A file under `tests/` is a target of its own; any other stands for its whole package."""
        files = [_INTEGRATION_TEST.fullmatch(test.path) for test in job.tests]
        targets = {f"--test={file[1]}" for file in files if file} if all(files) else set()
        return ["cargo", "test", "--no-fail-fast", *sorted(targets), "--", *job.names]

    def results(self, output: Output) -> Iterator[Result]:
        _, *sections = _TARGET.split(output.log)
        for target, printed in zip(sections[::2], sections[1::2], strict=True):
            for name, word in sorted(_TEST.findall(printed), key=_line_of):
                yield f"{target}::{_LINE_NUMBER.sub('', name)}", _OUTCOMES[word]
            if "\ntest result: " not in printed:
                yield f"{target}::{ALL}", Outcome.FAILED


def _line_of(test: tuple[str, str]) -> int:
    found = _LINE_NUMBER.search(test[0])
    return int(found[1]) if found else 0
