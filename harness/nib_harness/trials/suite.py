"""A repository's tests: how they are installed and started, and what one run of them showed."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nib_harness.cases.rows import Commands
from nib_harness.trials import outcomes
from nib_harness.trials.shell import Image, Shell, open_shell
from nib_harness.trials.workspace import Workspace
from nib_indexer import NibError

_OUTPUT_KEPT = 4_000
_ERROR_KEPT = 600
_TESTS = "{tests}"


class InstallError(NibError):
    """The install command failed."""


class Outcome(NamedTuple):
    code: int | None
    """None if the time ran out."""
    passed: set[str]
    output: str


@dataclass(frozen=True)
class Suite:
    commands: Commands
    timeout: float
    image: Image | None = None

    @property
    def regression_command(self) -> str:
        """What runs all tests. Empty if none is wanted, or if the test command runs them anyway."""
        test, given = self.commands.test_command, self.commands.regression_command
        return given if given is not None else test if _TESTS in test else ""

    @property
    def always_runs_all(self) -> bool:
        return _TESTS not in self.commands.test_command

    @contextmanager
    def installed(self, workspace: Workspace) -> Iterator[Shell]:
        with open_shell(self.image, workspace.scratch) as shell:
            if script := self.commands.install_command:
                done = shell.run(["/bin/sh", "-c", script], self._folder(workspace), self.timeout)
                if done.code != 0:
                    ending = "ran out of time" if done.code is None else f"exited with {done.code}"
                    output = (done.stdout + done.stderr).strip()[-_ERROR_KEPT:]
                    raise InstallError(f"--install-command {ending}: {output}")
            yield shell

    def run(
        self, command: str, shell: Shell, workspace: Workspace, files: Sequence[str] = ()
    ) -> Outcome:
        folder = self._folder(workspace)
        report = workspace.scratch / ("tests.xml" if files else "all-tests.xml")
        relative = (os.path.relpath(workspace.root / path, folder) for path in files)
        # As arguments, not as part of the script, file names cannot become commands.
        arguments = [f"./{path}" if path.startswith("-") else path for path in relative]
        script = ["/bin/sh", "-c", _script(command), "sh", *arguments]
        done = shell.run(["env", f"TEST_REPORT={report}", *script], folder, self.timeout)
        output = f"{done.stdout}\n{done.stderr}"
        passed = outcomes.passed_in_report(report) or outcomes.passed_in_output(output, folder)
        return Outcome(done.code, passed, output.strip()[-_OUTPUT_KEPT:])

    def _folder(self, workspace: Workspace) -> Path:
        folder = workspace.root / (self.commands.workdir or "")
        if not folder.is_dir():
            raise InstallError(f"The code has no folder {self.commands.workdir}. Check --workdir.")
        return folder


def _script(command: str) -> str:
    for runner, flags in outcomes.NAMING_FLAGS.items():
        starts_it = rf"(?<![\w.-]){runner}\s[^;&|\n]*?(?<!-- ){re.escape(_TESTS)}"
        command = re.sub(starts_it, rf"\g<0> {flags}", command)
    exports = (
        f'export {name}="${name} {more}"' for name, more in outcomes.NAMING_VARIABLES.items()
    )
    filled = command.replace(_TESTS, '"$@"').replace("{report}", '"$TEST_REPORT"')
    return "\n".join([*exports, filled])
