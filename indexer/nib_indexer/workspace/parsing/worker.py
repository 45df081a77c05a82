"""One worker process, as its parent sees it."""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

import msgpack

from nib_indexer.base import limits
from nib_indexer.base.processes import Tether
from nib_indexer.store.record import Record
from nib_indexer.workspace.parsing.jobs import Job


class Worker:
    """One thread gives it work. Any may watch it, or kill it."""

    def __init__(self, tether: Tether) -> None:
        # Neither the current folder nor the caller's script may lead to a repository's code.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __package__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            cwd="/",
            process_group=tether.group,
        )
        tether.hold(self._process.pid)
        self._replies = msgpack.Unpacker(self._process.stdout, max_buffer_size=0, read_size=2**16)
        self._last_heard = time.monotonic()
        self._cpu_when_last_heard = 0.0
        self.has_started = False
        self.jobs_done = 0
        self.overrun = ""
        """The limit for which it was killed, if it was."""

    @property
    def silence(self) -> float:
        return time.monotonic() - self._last_heard

    def work(self, jobs: Sequence[Job]) -> Iterator[Record]:
        """Yield the record of each job in turn, and stop short if the process dies."""
        assert self._process.stdin is not None
        self._last_heard, self.overrun = time.monotonic(), ""
        unsent = memoryview(msgpack.packb(jobs))
        with suppress(OSError):  # Its death shows when its output is read.
            while unsent:
                unsent = unsent[self._process.stdin.write(unsent) :]
        for cpu, fields in islice(self._replies, len(jobs) + (not self.has_started)):
            self._last_heard, self._cpu_when_last_heard = time.monotonic(), cpu
            self.has_started = True
            if fields is not None:
                self.jobs_done += 1
                yield Record(*fields)

    def enforce_limits(self) -> None:
        """Kill it if the job in hand has taken too long. A parser cannot be interrupted."""
        if self.silence > (limits.STALL_SECONDS if self.has_started else limits.START_SECONDS):
            self.kill("stalled on it")
        elif self.silence > limits.PARSE_SECONDS < self._cpu() - self._cpu_when_last_heard:
            self.kill(f"took over {limits.PARSE_SECONDS:g} s on it")

    def kill(self, overrun: str = "") -> None:
        self.overrun = overrun
        self._process.kill()

    def close(self) -> int:
        """End the process, and return its exit code."""
        with self._process as process:
            process.kill()
        return process.returncode

    def _cpu(self) -> float:
        import psutil

        try:
            process = psutil.Process(self._process.pid)
            # On Windows, a virtual environment's Python only launches the real one.
            return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))
        except psutil.Error:
            return 0.0
