"""Worker processes for parsing. One that crashes or stalls costs the file that it was on."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue

import msgpack

from nib_indexer.base import limits
from nib_indexer.base.errors import NibError
from nib_indexer.base.processes import Tether
from nib_indexer.files.content import read_content
from nib_indexer.store.record import Record

PARSER_FAULT = "the parser "
"""How the reason for such a skip starts."""

_FILES_PER_WORKER = 40
_MAX_WORKERS = 16
# Few enough paths to fit in a pipe, so that a write to a stalled worker cannot block.
_QUEUED_FILES = 12
_LONGEST_SILENCE_SECONDS = 180.0
_TICK_SECONDS = 0.1
_OUT_OF_CPU_TIME = -signal.SIGPROF if hasattr(signal, "SIGPROF") else None

_Inbox = SimpleQueue[tuple["_Worker", bytes]]
"""Output as it arrives from any worker. No bytes means that it has died."""


class Pool:
    """Starts as many workers as a batch deserves, and keeps one warm for the next edit."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._workers: list[_Worker] = []
        self._tether: Tether | None = None
        self._inbox = _Inbox()

    def records(self, paths: Iterable[str]) -> Generator[Record | None, None, None]:
        """Yield a record for each path, in any order, and None now and then while waiting."""
        todo = deque(paths)
        wanted = min(len(todo) // _FILES_PER_WORKER + 1, _cores(), _MAX_WORKERS)
        crashed_once: set[str] = set()
        is_finished = False
        try:
            while todo or any(worker.queue for worker in self._workers):
                self._hand_out(todo, wanted)
                yield None
                yield from self._collect(todo, crashed_once)
            is_finished = True
        finally:
            # After a large batch, a worker's heap is not worth keeping.
            if wanted > 1 or not is_finished:
                self.close()

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
        if self._tether is not None:
            self._tether.close()
        self._workers, self._tether, self._inbox = [], None, _Inbox()

    def _hand_out(self, todo: deque[str], wanted: int) -> None:
        try:
            while todo and len(self._workers) < wanted:
                self._tether = self._tether or Tether()
                self._workers.append(_Worker(self._root, self._tether, self._inbox))
        except OSError as error:
            raise NibError(f"Could not start a process to index with: {error}.") from error
        for worker in self._workers:
            if len(worker.queue) <= _QUEUED_FILES // 2:
                room = min(_QUEUED_FILES - len(worker.queue), len(todo))
                worker.send([todo.popleft() for _ in range(room)])

    def _collect(self, todo: deque[str], crashed_once: set[str]) -> Iterator[Record]:
        try:
            worker, chunk = self._inbox.get(timeout=_TICK_SECONDS)
        except Empty:
            for worker in [each for each in self._workers if each.is_stalled()]:
                yield from self._retire(worker, todo, crashed_once, is_stalled=True)
            return
        if worker not in self._workers:  # Its last words, after it was retired.
            return
        if chunk:
            yield from worker.receive(chunk)
        else:
            yield from self._retire(worker, todo, crashed_once, is_stalled=False)

    def _retire(
        self, worker: _Worker, todo: deque[str], crashed_once: set[str], *, is_stalled: bool
    ) -> Iterator[Record]:
        """Stop a failed worker, take back its queue, and deal with the file that it was on."""
        self._workers.remove(worker)
        code = worker.stop()
        if not worker.has_started:
            raise NibError(f"No index worker starts (exit code {code}). Run `mcp-nib doctor`.")
        if not worker.queue:
            return
        path = worker.queue.popleft()
        todo.extend(worker.queue)
        if is_stalled or code == _OUT_OF_CPU_TIME:
            yield self._skipped(path, f"took over {limits.PARSE_SECONDS:g} s on it")
        elif path in crashed_once:
            yield self._skipped(path, "crashed on it")
        else:  # The file may be innocent: the process could have been killed from outside.
            crashed_once.add(path)
            todo.append(path)

    def _skipped(self, path: str, fault: str) -> Record:
        content = read_content(f"{self._root}/{path}")
        return Record(path, content.stamp, content.digest, PARSER_FAULT + fault)


class _Worker:
    def __init__(self, root: Path, tether: Tether, inbox: _Inbox) -> None:
        # Neither the current folder nor the caller's script may lead to a repository's code.
        self._process = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-m",
                "nib_indexer.workspace.update.worker",
                root,
                str(limits.PARSE_SECONDS),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            cwd="/",
            process_group=tether.group,
        )
        assert self._process.stdin is not None
        self._input = self._process.stdin.fileno()
        self.queue: deque[str] = deque()
        self.has_started = False
        self._unpacker = msgpack.Unpacker(max_buffer_size=0, read_size=2**16)
        self._last_heard = time.monotonic()
        # A thread, so that the worker need not wait on a full pipe while the store is busy.
        self._reader = threading.Thread(target=self._relay, args=(inbox,), daemon=True)
        self._reader.start()

    def send(self, paths: list[str]) -> None:
        if not self.queue:
            self._last_heard = time.monotonic()
        self.queue.extend(paths)
        with suppress(OSError):  # Its death shows when its output is read.
            os.write(self._input, b"".join(map(msgpack.packb, paths)))

    def receive(self, chunk: bytes) -> list[Record]:
        """Return the records that this piece of output completes."""
        self.has_started, self._last_heard = True, time.monotonic()
        self._unpacker.feed(chunk)
        records = [Record(*fields) for fields in self._unpacker if fields is not None]
        for _ in records:
            self.queue.popleft()
        return records

    def is_stalled(self) -> bool:
        """A worker that spins ends itself. This finds one that waits for ever."""
        silence = time.monotonic() - self._last_heard
        if not self.queue or silence < limits.PARSE_SECONDS:
            return False
        import psutil

        status = psutil.Process(self._process.pid).status()
        is_idle = status in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
        return (is_idle and self.has_started) or silence > _LONGEST_SILENCE_SECONDS

    def stop(self) -> int:
        with self._process as process:
            process.kill()
            self._reader.join()
        return process.returncode

    def _relay(self, inbox: _Inbox) -> None:
        assert self._process.stdout is not None
        while chunk := self._process.stdout.read(2**16):
            inbox.put((self, chunk))
        inbox.put((self, b""))


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
