"""Run a command for a limited time, and leave none of its processes behind."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from nib_assistant.execution import supervisor
from nib_indexer import NibError

_MOST_OUTPUT_BYTES = 32 * 2**20
_POLL_SECONDS = 0.1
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
    """None if it was stopped: the time ran out, or it printed too much."""
    stdout: str
    stderr: str
    seconds: float
    printed_too_much: bool = False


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
    environment: Mapping[str, str] | None = None,
    merge_errors: bool = False,
    max_output: int | None = None,
    afterwards: Sequence[str] = (),
) -> Finished:
    """Run `command`, and then `afterwards` however it ends, even if this process is killed."""
    orders = json.dumps(supervisor.Orders(obey_permissions, dict(environment or {}), afterwards))
    inherited = {name: value for name, value in os.environ.items() if name not in _NOT_INHERITED}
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
        with (
            open(watched, "rb"),
            subprocess.Popen(
                [sys.executable, "-P", "-m", supervisor.__name__, str(watched), orders, *command],
                cwd=cwd,
                env=inherited | {"PWD": os.path.abspath(cwd)},
                stdin=given,
                stdout=output,
                stderr=output if merge_errors else errors,
                pass_fds=[watched],
                start_new_session=True,
            ) as process,
            open(lifeline, "wb"),
        ):
            code = _wait(process, started + timeout, lambda: _is_over(output, max_output))
        seconds = round(time.perf_counter() - started, 3)
        process.wait()
        flooded = code is None and _is_over(output, max_output)
        return Finished(code, _end_of(output), _end_of(errors), seconds, flooded)


def _wait(
    process: subprocess.Popen[bytes], deadline: float, must_stop: Callable[[], bool]
) -> int | None:
    while (left := deadline - time.perf_counter()) > 0 and not must_stop():
        with suppress(subprocess.TimeoutExpired):
            return process.wait(min(left, _POLL_SECONDS))
    return None


def _is_over(file: IO[bytes], size: int | None) -> bool:
    return size is not None and os.fstat(file.fileno()).st_size > size


def _end_of(file: IO[bytes]) -> str:
    file.seek(max(file.seek(0, os.SEEK_END) - _MOST_OUTPUT_BYTES, 0))
    return file.read().decode(errors="replace")
