"""Run a command for a limited time, and leave none of its processes behind."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from nib_assistant.execution import supervisor
from nib_indexer import NibError

_MOST_OUTPUT_BYTES = 32 * 2**20
# These would lead a command back to the user's own checkout.
_NOT_INHERITED = (
    "CLAUDE_PROJECT_DIR",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_WORK_TREE",
    "OLDPWD",
)


class Finished(NamedTuple):
    code: int | None
    """None if the time ran out."""
    stdout: str
    stderr: str
    seconds: float


def require_unix() -> None:
    if os.name != "posix":
        raise NibError("Agents and tests can be run only on a Unix system. On Windows, use WSL.")


def run_contained(
    command: Sequence[str],
    cwd: Path,
    timeout: float,
    stdin: str = "",
    *,
    obey_permissions: bool = False,
) -> Finished:
    mode = supervisor.OBEY_PERMISSIONS if obey_permissions else "as-is"
    environment = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
    # Files, not pipes: nothing blocks on a reader, and a killed command's output is kept.
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        watched, lifeline = os.pipe()
        started = time.perf_counter()
        code = None
        with (
            open(watched, "rb"),
            subprocess.Popen(
                [sys.executable, "-P", "-m", supervisor.__name__, str(watched), mode, *command],
                cwd=cwd,
                env=environment | {"PWD": str(cwd)},
                stdin=given,
                stdout=output,
                stderr=errors,
                pass_fds=[watched],
                start_new_session=True,
            ) as process,
            open(lifeline, "wb"),
            suppress(subprocess.TimeoutExpired),
        ):
            code = process.wait(timeout)
        seconds = round(time.perf_counter() - started, 3)
        process.wait()
        return Finished(code, _end_of(output), _end_of(errors), seconds)


def _end_of(file: IO[bytes]) -> str:
    file.seek(max(file.seek(0, os.SEEK_END) - _MOST_OUTPUT_BYTES, 0))
    return file.read().decode(errors="replace")
