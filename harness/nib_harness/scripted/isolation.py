"""Run a command where it can reach the scripted model, and no real service or settings."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter

from nib_harness.scripted.script import Exchange, Script
from nib_indexer.base.errors import NibError

# Each run has a network of its own, so a fixed port is always free.
MODEL_PORT = 8642
MODEL_URL = f"http://127.0.0.1:{MODEL_PORT}"
UNSHARE = ("unshare", "--user", "--map-root-user", "--net")

CLAUDE_ENVIRONMENT = {
    "ANTHROPIC_BASE_URL": MODEL_URL,
    "ANTHROPIC_API_KEY": "scripted",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
}
CODEX_FLAGS = (
    "--config=model_provider=scripted",
    "--config=model_providers.scripted="
    f'{{name="scripted",base_url="{MODEL_URL}/v1",wire_api="responses"}}',
    "--config=analytics.enabled=false",
    "--config=check_for_update_on_startup=false",
)


@dataclass(frozen=True)
class Job:
    command: tuple[str, ...]
    scripts: tuple[Script, ...]


@dataclass(frozen=True)
class Outcome:
    returncode: int
    stdout: str
    stderr: str
    exchanges: tuple[Exchange, ...]


def can_isolate() -> bool:
    """Whether this machine lets us make a network namespace."""
    try:
        return subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0
    except OSError:
        return False


def run_isolated(
    command: Sequence[str | Path],
    scripts: Sequence[Script] = (),
    *,
    home: Path,
    cwd: Path,
    path: Sequence[Path] = (),
    environment: Mapping[str, str] | None = None,
    timeout: float = 180,
) -> Outcome:
    """Run `command` in a new network namespace, with only loopback and the scripted model.

    It inherits no variables and its standard input is closed. `path` goes before the system's
    folders on PATH. Claude Code finds the model unaided; Codex needs `CODEX_FLAGS`.
    """
    variables = {
        "HOME": str(home),
        "PATH": os.pathsep.join([*map(str, path), "/usr/local/bin", "/usr/bin", "/bin"]),
        "LANG": "C.UTF-8",
        **CLAUDE_ENVIRONMENT,
        **(environment or {}),
    }
    job = TypeAdapter(Job).dump_json(Job(tuple(map(str, command)), tuple(scripts)))
    with subprocess.Popen(
        [*UNSHARE, sys.executable, "-P", "-m", "nib_harness.scripted.inside"],
        cwd=cwd,
        env=variables,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(job, timeout)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    if process.returncode:
        raise NibError(f"Could not run {command[0]} in isolation: {errors.decode().strip()}")
    return TypeAdapter(Outcome).validate_json(output)
