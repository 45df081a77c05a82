"""The workers that all repositories of a process share. One that fails costs a single parse."""

from __future__ import annotations

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from functools import cache

from nib_indexer.base.errors import NibError
from nib_indexer.base.processes import Tether
from nib_indexer.files.content import UNTRUSTED
from nib_indexer.store.record import Record
from nib_indexer.workspace.parsing.jobs import Extent, Job
from nib_indexer.workspace.parsing.worker import Worker

_JOBS_PER_WORKER = 40
_MAX_WORKERS = 16
# A batch is some 50 ms of work, which is how long an urgent order waits for its turn.
_BATCH = {Extent.WORDS: 200, Extent.FACTS: 24, Extent.PASSAGES: 16}
_MAX_UNCOLLECTED = 200
_TICK_SECONDS = 0.05
_STUCK_SECONDS = 0.5
_IDLE_SECONDS = 2.0
_WORN_JOBS = 200
_UNREADABLE = (
    "An index worker's reply could not be read. If mcp-nib was upgraded while it ran, restart it."
)


@dataclass(eq=False)
class _Order:
    jobs: deque[Job]
    is_urgent: bool
    records: list[Record] = field(default_factory=list)
    crashed_once: set[str] = field(default_factory=set)
    failure: str = ""


class Pool:
    """Starts as many workers as the orders deserve, and keeps one warm for the next edit."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._has_jobs = threading.Condition(self._lock)
        self._has_records = threading.Condition(self._lock)
        self._orders: list[_Order] = []
        self._workers: dict[Worker, _Order | None] = {}
        self._tether: Tether | None = None

    def run(
        self, jobs: Sequence[Job], checkpoint: Callable[[], None], *, urgent: bool = False
    ) -> Generator[Record, None, None]:
        """Yield a record for each job, in any order. `checkpoint` may raise to give up.

        Urgent jobs are done ahead of all others. Work pauses while records are not taken.
        """
        order, left = _Order(deque(jobs), urgent), len(jobs)
        with self._lock:
            self._orders.append(order)
            self._orders.sort(key=lambda each: (not each.is_urgent, len(each.jobs)))
        try:
            while left:
                checkpoint()
                records = self._collect(order)
                left -= len(records)
                yield from records
        finally:
            with self._lock:
                self._orders.remove(order)
                if left:
                    self._dismiss(order)

    def rest(self) -> None:
        """End the workers that have nothing to do."""
        with self._lock:
            self._dismiss(None)

    def _collect(self, order: _Order) -> list[Record]:
        with self._lock:
            self._hire(order)
            self._has_jobs.notify_all()
            self._has_records.wait_for(lambda: order.records or order.failure, _TICK_SECONDS)
            if order.failure:
                raise NibError(order.failure)
            for worker in self._working_on(order):
                worker.enforce_limits()
            records, order.records = order.records, []
            return records

    def _working_on(self, order: _Order | None) -> list[Worker]:
        return [worker for worker, taken in self._workers.items() if taken is order]

    def _hire(self, order: _Order) -> None:
        wanted = min(-(-len(order.jobs) // _JOBS_PER_WORKER), most_workers())
        if order.is_urgent and order.jobs and all(map(self._is_stuck, self._workers)):
            wanted = min(len(self._workers), most_workers()) + 1
        try:
            while len(self._workers) < wanted:
                self._tether = self._tether or Tether()
                self._workers[worker := Worker(self._tether)] = None
                threading.Thread(target=self._drive, args=[worker], daemon=True).start()
        except OSError as error:
            raise NibError(f"Could not start a process to index with: {error}.") from error

    def _is_stuck(self, worker: Worker) -> bool:
        is_busy = worker.has_started and self._workers[worker] is not None
        return is_busy and worker.silence > _STUCK_SECONDS

    def _dismiss(self, order: _Order | None) -> None:
        for worker in self._working_on(order):
            worker.kill()
            self._strike_off(worker)

    def _strike_off(self, worker: Worker) -> None:
        self._workers.pop(worker, None)
        self._has_jobs.notify_all()
        if not self._workers and self._tether is not None:
            self._tether.close()
            self._tether = None

    def _drive(self, worker: Worker) -> None:
        """Feed one worker for as long as it lives."""
        while taken := self._take(worker):
            order, batch = taken
            try:
                records = list(worker.work(batch))
            except (TypeError, ValueError):
                order.failure = _UNREADABLE
                break
            with self._lock:
                order.records += records
                if unfinished := batch[len(records) :]:
                    self._recover(worker, order, unfinished)
                elif worker in self._workers:
                    self._workers[worker] = None
                self._has_records.notify_all()
        worker.close()

    def _take(self, worker: Worker) -> tuple[_Order, list[Job]] | None:
        """Wait for a batch of jobs. None means that the worker is not needed any more."""
        with self._lock:
            while worker in self._workers:
                for order in self._orders:
                    if order.jobs and len(order.records) < _MAX_UNCOLLECTED:
                        self._workers[worker] = order
                        share = -(-len(order.jobs) // len(self._workers))
                        size = min(share, _BATCH[order.jobs[0].extent])
                        return order, [order.jobs.popleft() for _ in range(size)]
                # After many jobs, a worker's heap is not worth keeping.
                is_kept = len(self._workers) == 1 and worker.jobs_done < _WORN_JOBS
                if not self._has_jobs.wait(None if is_kept else _IDLE_SECONDS) and not self._orders:
                    self._strike_off(worker)
        return None

    def _recover(self, worker: Worker, order: _Order, unfinished: list[Job]) -> None:
        """Take back the jobs of a worker that died on the first of them."""
        code = worker.close()
        self._strike_off(worker)
        job, *others = unfinished
        order.jobs.extend(others)
        if not worker.has_started:
            order.failure = f"No index worker starts (exit code {code}). Run `mcp-nib doctor`."
        elif job.fault:
            order.records.append(Record(job.path, UNTRUSTED, b"", "reading it crashed or stalled"))
        elif worker.overrun or job.path in order.crashed_once:
            fault = f"the parser {worker.overrun or 'crashed on it'}"
            order.jobs.append(job._replace(fault=fault))
        else:  # The file may be innocent: the process could have been killed from outside.
            order.crashed_once.add(job.path)
            order.jobs.append(job)


@cache
def shared_pool() -> Pool:
    return Pool()


if sys.platform != "win32":  # A forked child has none of the threads that drive the workers.
    os.register_at_fork(after_in_child=shared_pool.cache_clear)


@cache
def most_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, _MAX_WORKERS)
