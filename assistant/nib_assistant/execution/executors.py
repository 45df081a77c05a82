"""Where the tests of a scratch copy run: on this machine, or in a container."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple, Protocol

from nib_assistant.execution.container import Container
from nib_assistant.execution.process import Finished, run_contained
from nib_assistant.execution.scratch import Scratch

DEFAULT_MOUNT = "/testbed"
MAX_OUTPUT_BYTES = 16 * 2**20

_VIRTUAL_ENVIRONMENTS = (".venv", "venv")


class View(NamedTuple):
    """Where a command finds the scratch copy and its output folder."""

    root: PurePath
    output: PurePath


class Executor(Protocol):
    def view(self, scratch: Scratch) -> View: ...

    def run(
        self, command: Sequence[str], scratch: Scratch, folder: str, timeout: float
    ) -> Finished:
        """Run `command` in a folder of the copy. Its errors come with its output."""


class Local:
    """For trusted code: it runs with the user's rights and tools."""

    def view(self, scratch: Scratch) -> View:
        return View(scratch.root, scratch.output)

    def run(
        self, command: Sequence[str], scratch: Scratch, folder: str, timeout: float
    ) -> Finished:
        homes = (scratch.original / folder, scratch.original)
        own = [str(home / name / "bin") for home in homes for name in _VIRTUAL_ENVIRONMENTS]
        programs = os.pathsep.join([*own, *os.get_exec_path(), os.path.dirname(sys.executable)])
        environment = _environment(self.view(scratch), folder)
        imports = [environment["PYTHONPATH"], *map(str, _import_paths(scratch, programs))]
        environment |= {"PATH": programs, "PYTHONPATH": os.pathsep.join(imports)}
        return run_contained(
            command,
            scratch.root / folder,
            timeout,
            environment=environment,
            merge_errors=True,
            max_output=MAX_OUTPUT_BYTES,
        )


@dataclass(frozen=True)
class Contained:
    container: Container
    mount: str = DEFAULT_MOUNT

    def view(self, scratch: Scratch) -> View:
        return View(PurePosixPath(self.mount), PurePosixPath("/mcp-nib"))

    def run(
        self, command: Sequence[str], scratch: Scratch, folder: str, timeout: float
    ) -> Finished:
        view = self.view(scratch)
        mounts = {str(view.root): scratch.root, str(view.output): scratch.output}
        workdir, environment = str(view.root / folder), _environment(view, folder)
        return self.container.run(
            command, mounts, workdir, timeout, environment, max_output=MAX_OUTPUT_BYTES
        )


def _environment(view: View, folder: str) -> dict[str, str]:
    homes = dict.fromkeys([view.root / folder, view.root])
    return {
        # The copy must come before an installed release of the same package.
        "PYTHONPATH": ":".join(f"{home}:{home / 'src'}" for home in homes),
        "PYTHONDONTWRITEBYTECODE": "1",
        "CARGO_TARGET_DIR": str(view.output / "cargo"),
        "CARGO_TERM_COLOR": "never",
        "NO_COLOR": "1",
    }


def _import_paths(scratch: Scratch, programs: str) -> Iterator[Path]:
    """Lead an editable install, and the user's PYTHONPATH, to the copy in place of the original."""
    inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    for path in (Path(each).resolve() for each in inherited):
        yield _in_copy(scratch, path) or path
    if python := shutil.which("pytest", path=programs) or shutil.which("python3", path=programs):
        for listing in Path(python).parent.parent.glob("lib/python*/site-packages/*.pth"):
            lines = os.fsdecode(listing.read_bytes()).splitlines()
            yield from filter(None, (_in_copy(scratch, Path(line)) for line in lines))


def _in_copy(scratch: Scratch, path: Path) -> Path | None:
    inside = path.is_relative_to(scratch.original)
    return scratch.root / path.relative_to(scratch.original) if inside else None
