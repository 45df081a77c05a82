"""Where the commands of one trial run: on this machine, or in a container of its own."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from nib_assistant.execution.process import Finished, run_contained
from nib_indexer import NibError

_ENGINES = ("docker", "podman")
_ERROR_KEPT = 500


class EngineError(NibError):
    """No container could be started."""


@dataclass(frozen=True)
class Image:
    name: str
    variables: Sequence[str] = ()
    """Those of this process that the container is given, by name."""

    def for_case(self, case: str) -> Image:
        """SWE-bench names an image after its case, with `_1776_` for the double underscore."""
        swe_bench_id = case.lower().replace("__", "_1776_")
        name = self.name.replace("{instance_id}", case).replace("{swe_bench_id}", swe_bench_id)
        return Image(name, self.variables)


@dataclass(frozen=True)
class Shell:
    """A trial's folder has the same path in its container, so commands read alike in both."""

    entry: Sequence[str] = ()
    """The engine's command that enters the container, less the container's name."""
    container: str = ""

    @property
    def python(self) -> str:
        return "python3" if self.container else sys.executable

    @property
    def mcp_nib(self) -> list[str]:
        # -P keeps the current folder, which may be any repository, off the import path.
        return ["mcp-nib"] if self.container else [sys.executable, "-P", "-m", "nib_server"]

    def run(
        self,
        command: Sequence[str],
        cwd: Path,
        timeout: float,
        stdin: str = "",
        *,
        obey_permissions: bool = False,
    ) -> Finished:
        if self.container:
            command = [*self.entry, f"--workdir={cwd}", self.container, *command]
        return run_contained(command, cwd, timeout, stdin, obey_permissions=obey_permissions)


def find_engine() -> str:
    if engine := next(filter(shutil.which, _ENGINES), None):
        return engine
    raise EngineError("--image needs docker or podman on PATH. Install one, or drop --image.")


@contextmanager
def open_shell(image: Image | None, folder: Path) -> Iterator[Shell]:
    """A container lasts while its standard input is open, so it ends even if we are killed."""
    if image is None:
        yield Shell()
        return
    engine, name = find_engine(), f"mcp-nib-{uuid.uuid4().hex}"
    (folder / "home").mkdir(exist_ok=True)
    # What it writes must be ours to delete. Under podman, the container's root is the user.
    user = [f"--user={os.getuid()}:{os.getgid()}"] if engine == "docker" else []
    start = [
        *(engine, "run", "--rm", "--interactive", f"--name={name}", *user),
        *("--security-opt=no-new-privileges", f"--volume={folder}:{folder}:Z"),
        *(f"--env={variable}" for variable in (f"HOME={folder / 'home'}", *image.variables)),
        *("--entrypoint=/bin/sh", "--", image.name, "-c", "echo && exec cat"),
    ]
    with (
        (folder / "engine.log").open("w+", errors="replace") as log,
        subprocess.Popen(start, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log) as held,
    ):
        if not (held.stdout and held.stdout.readline()):
            log.seek(0)
            cause = log.read().strip()[-_ERROR_KEPT:]
            raise EngineError(f"{engine} cannot start {image.name} ({cause}). Check --image.")
        yield Shell((engine, "exec", "--interactive"), name)
