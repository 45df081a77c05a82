"""Memory and disk, of a process with all of its descendants and of a folder."""

from __future__ import annotations

import subprocess
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from nib_harness.speed.figures import MEGABYTE
from nib_indexer.base.errors import NibError

_SAMPLE_SECONDS = 0.1


def resident_mb(pid: int) -> float:
    """Pages that several of the processes share count for each."""
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        for process in (parent, *parent.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_info().rss
    return total / MEGABYTE


def disk_mb(*folders: Path) -> float:
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return sum(path.lstat().st_size for path in files) / MEGABYTE


def peak_mb_of(
    command: Sequence[str], cwd: Path, env: Mapping[str, str], group: int | None
) -> float:
    """Run a command to its end in a process group, and return the most memory it was seen with."""
    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                command,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=group,
            )
        except OSError as error:
            raise NibError(f"Cannot start {command[0]}: {error.strerror}. Is it on PATH?") from None
        # Waiting on a thread, since `wait(timeout)` polls and would blur the moment of the end.
        waiter = threading.Thread(target=process.wait)
        waiter.start()
        peak = 0.0
        while waiter.is_alive():
            peak = max(peak, resident_mb(process.pid))
            waiter.join(_SAMPLE_SECONDS)
        if process.returncode:
            log.seek(0)
            said = log.read()[-500:].decode(errors="replace").strip()
            raise NibError(f"{command[0]} ended with status {process.returncode}: {said}")
    return peak
