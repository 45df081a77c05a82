"""A change's own tests, as the judge of any other attempt at that change."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from nib_assistant.execution.process import Finished, run_contained
from nib_harness.cases.clones import Clone
from nib_harness.trials.workspace import Workspace
from nib_indexer.base.errors import NibError
from nib_indexer.languages import is_test_path, language_of

TESTS_PLACEHOLDER = "{tests}"

no_sandbox_option = click.option(
    "--no-sandbox",
    is_flag=True,
    help="Accept that this is no sandbox: tests and agents run with all your rights.",
)
test_timeout_option = click.option(
    "--test-timeout",
    type=click.FloatRange(min=0, min_open=True),
    default=600,
    show_default=True,
    metavar="SECONDS",
    help="Time limit of one run of the tests.",
)


def require_consent(given: bool, danger: str) -> None:
    if not given:
        raise NibError(
            f"{danger}, with your rights and your network: a scratch copy is no sandbox. "
            "Pass --no-sandbox to accept that, best in a container."
        )


@dataclass(frozen=True)
class Verifier:
    clone: Clone
    commit: str
    test_files: Sequence[str]
    command: str
    timeout: float

    def run(self, workspace: Workspace, also_restore: Iterable[str] = ()) -> Finished:
        """Put the change's tests in place and run them."""
        with tempfile.TemporaryDirectory(prefix="mcp-nib-") as solved:
            self.clone.check_out(self.commit, Path(solved))
            for path in (*also_restore, *self.test_files):
                workspace.replace(path, Path(solved, path))
        # As arguments, not as part of the script, file names cannot become commands.
        script = self.command.replace(TESTS_PLACEHOLDER, '"$@"')
        tests = [f"./{path}" if path.startswith("-") else path for path in self._tests(workspace)]
        return run_contained(["/bin/sh", "-c", script, "sh", *tests], workspace.root, self.timeout)

    def _tests(self, workspace: Workspace) -> list[str]:
        """Test folders also hold helpers and samples, which a runner would take for tests."""
        present = (path for path in self.test_files if (workspace.root / path).is_file())
        code = list(filter(language_of, present))
        return [path for path in code if is_test_path(Path(path).name)] or code
