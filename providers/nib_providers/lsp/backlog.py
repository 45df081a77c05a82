"""Questions that are put in the background, and the answers to them."""

from __future__ import annotations

import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer import FileChangedError, NibError

if TYPE_CHECKING:
    from nib_indexer import Snapshot, SourceFile
    from nib_providers.lsp.batch import Answer
    from nib_providers.lsp.team import Team

TURN_SECONDS = 30.0
MAX_TURNS = 10
"""A file that is still not answered after this many turns waits for the next call about it."""


class _Job(NamedTuple):
    snapshot: Snapshot
    file: SourceFile
    offsets: frozenset[int]
    answers: dict[int, Answer]
    turns: int = 0


class Backlog:
    """An edit to any file of the language may change what a name means, and ends all answers."""

    def __init__(self, team: Team) -> None:
        self.team = team
        self.opened: float | None = None
        """When the first question came."""
        self._snapshot: Snapshot | None = None
        self._answers: dict[str, dict[int, Answer]] = {}
        self._jobs: OrderedDict[str, _Job] = OrderedDict()
        self._is_working = False
        self._progress = threading.Condition()

    def ask_now(
        self, snapshot: Snapshot, file: SourceFile, offsets: Sequence[int], wait: float
    ) -> dict[int, Answer]:
        """Ask in this thread, and try again what failed before. An answer may be a late one."""
        with self._progress:
            kept = self._kept(snapshot, file)
            answers = {at: kept[at] for at in offsets if at in kept and kept[at].server}
        if missing := [offset for offset in offsets if offset not in answers]:
            answers |= self.team.ask(snapshot, file, missing, wait)
        with self._progress:
            kept |= {at: each for at, each in answers.items() if each.server and not each.is_late}
        return answers

    def ask_soon(
        self, snapshot: Snapshot, file: SourceFile, offsets: Sequence[int], wait: float
    ) -> dict[int, Answer]:
        """Return the answers that are in after `wait` seconds. The others are still sought."""
        with self._progress:
            kept = self._kept(snapshot, file)
            if missing := frozenset(offsets) - kept.keys():
                self._add(_Job(snapshot, file, missing, kept), is_urgent=wait > 0)
                self._progress.wait_for(
                    lambda: missing <= kept.keys() or not self._is_working, max(wait, 0)
                )
            return {offset: kept[offset] for offset in offsets if offset in kept}

    def close(self) -> None:
        with self._progress:
            self._start_over()

    def _kept(self, snapshot: Snapshot, file: SourceFile) -> dict[int, Answer]:
        before = self._snapshot
        if before and before is not snapshot and not self.team.sees_no_change(before, snapshot):
            self._start_over()
        self._snapshot = snapshot
        return self._answers.setdefault(file.path, {})

    def _start_over(self) -> None:
        self._answers = {}
        self._jobs.clear()

    def _add(self, job: _Job, *, is_urgent: bool) -> None:
        path = job.file.path
        earlier = self._jobs.get(path, job)
        self._jobs[path] = job._replace(offsets=job.offsets | earlier.offsets)
        if is_urgent:
            self._jobs.move_to_end(path, last=False)
        if not self._is_working:
            self._is_working, self.opened = True, self.opened or time.monotonic()
            threading.Thread(target=self._work, name="language-server", daemon=True).start()

    def _work(self) -> None:
        try:
            while job := self._next():
                # A job about files that have changed is of no more use.
                with suppress(FileChangedError, NibError):
                    self._do(job)
        except BaseException:
            with self._progress:
                self._rest()
            raise

    def _next(self) -> _Job | None:
        with self._progress:
            if self._jobs:
                return self._jobs.popitem(last=False)[1]
            self._rest()
            return None

    def _rest(self) -> None:
        self._is_working = False
        self._progress.notify_all()

    def _do(self, job: _Job) -> None:
        with self._progress:
            offsets = sorted(job.offsets - job.answers.keys())
        answers = self.team.ask(job.snapshot, job.file, offsets, TURN_SECONDS)
        with self._progress:
            job.answers.update((at, each) for at, each in answers.items() if not each.is_late)
            self._progress.notify_all()
            is_done = job.offsets <= job.answers.keys()
            is_current = job.answers is self._answers.get(job.file.path)
            if is_current and not is_done and job.turns + 1 < MAX_TURNS:
                self._add(job._replace(turns=job.turns + 1), is_urgent=False)
