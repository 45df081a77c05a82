"""Run a command in a container that has no network, no root and capped memory."""

from __future__ import annotations

import os
import shutil
import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from nib_assistant.execution.process import Finished, run_contained
from nib_indexer import NibError

ENGINES = ("docker", "podman")
DEFAULT_MEMORY = "2g"

_NOBODY = 65534
_MAX_PROCESSES = 1024
_CHECK_SECONDS = 60


@dataclass(frozen=True)
class Container:
    image: str
    engine: str = "docker"
    memory: str = DEFAULT_MEMORY

    @classmethod
    def ready(cls, image: str, engine: str | None, memory: str = DEFAULT_MEMORY) -> Container:
        """Check that an engine runs and has the image, before anything is spent on a model."""
        choices = [engine] if engine else ENGINES
        if (found := next(filter(shutil.which, choices), None)) is None:
            raise NibError(f"There is no {' or '.join(choices)} on PATH. Install it.")
        check = run_contained([found, "image", "inspect", "--", image], Path(), _CHECK_SECONDS)
        if check.code != 0:
            cause = check.stderr.strip().partition("\n")[0].rstrip(".?") or "it does not answer"
            advice = f"Start {found}, and pull or build the image"
            raise NibError(f"{found} cannot use the image {image}: {cause}. {advice}.")
        return cls(image, found, memory)

    def run(
        self,
        command: Sequence[str],
        mounts: Mapping[str, Path],
        workdir: str,
        timeout: float,
        environment: Mapping[str, str] | None = None,
        *,
        max_output: int | None = None,
    ) -> Finished:
        """Run `command` with scratch folders mounted, by where they show. Errors go to stdout."""
        name = f"mcp-nib-{uuid.uuid4().hex}"
        variables = {"HOME": "/tmp", **(environment or {})}
        start = [
            *(self.engine, "run", "--rm", "--pull=never", f"--name={name}", "--network=none"),
            *self._user(mounts.values()),
            *("--cap-drop=ALL", "--security-opt=no-new-privileges", "--log-driver=none"),
            *(f"--memory={self.memory}", f"--memory-swap={self.memory}"),
            *(f"--pids-limit={_MAX_PROCESSES}", f"--workdir={workdir}"),
            # `Z` lets a container read the folder where SELinux is on.
            *(f"--volume={folder}:{inside}:Z" for inside, folder in mounts.items()),
            *(f"--env={variable}={value}" for variable, value in variables.items()),
            *(f"--entrypoint={command[0]}", "--", self.image, *command[1:]),
        ]
        # The container is the engine's child, and outlives a client that is killed.
        remove = [self.engine, "rm", "--force", name]
        return run_contained(
            start, Path(), timeout, merge_errors=True, max_output=max_output, afterwards=remove
        )

    def _user(self, folders: Iterable[Path]) -> list[str]:
        """Run as the folders' owner, so that we can delete what is written; but never as root."""
        if os.getuid() == 0:
            for folder in folders:
                for path in (folder, *folder.rglob("*")):
                    os.lchown(path, _NOBODY, _NOBODY)
            return [f"--user={_NOBODY}:{_NOBODY}"]
        own_ids = ["--userns=keep-id"] if Path(self.engine).name == "podman" else []
        return [f"--user={os.getuid()}:{os.getgid()}", *own_ids]
