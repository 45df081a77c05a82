"""One server on one scratch copy of the repository."""

from __future__ import annotations

import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar

from nib_harness.speed.figures import Arm, Samples, milliseconds_since
from nib_harness.speed.mapping import Question, Server, Values, fill
from nib_harness.speed.resources import disk_mb, peak_mb_of, resident_mb
from nib_harness.speed.workload import Edit, Query, Workload
from nib_harness.surfaces.stdio import StdioClient
from nib_indexer.base.errors import NibError
from nib_indexer.base.processes import Tether

T = TypeVar("T")

EDITS = 10
FRESH_SECONDS = 5
ROW_SECONDS = 15
"""A slow server is asked no more of a row's queries once they have taken this long."""
_COLD_FIGURES: dict[Question, str] = {
    "references": "cold_references",
    "find_symbol": "cold_find_symbol",
}
_POLL_SECONDS = 0.02
_INHERITED = ("PATH", "LANG", "LC_ALL", "TMPDIR", "PYTHONPATH")


def scratch_environment(home: Path) -> dict[str, str]:
    """None of the user's keys, settings or caches."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return inherited | {"HOME": str(home)}


def _for_a_while(items: Iterable[T]) -> Iterator[T]:
    deadline = time.perf_counter() + ROW_SECONDS
    return takewhile(lambda _: time.perf_counter() < deadline, items)


class Trial:
    """Every step adds its samples to `arm`."""

    def __init__(self, server: Server, arm: Arm, root: Path, home: Path, work: Workload) -> None:
        self.server = server
        self.arm = arm
        self._root = root
        self._home = home
        self._work = work
        self._queries = {
            name: own for name, own in work.queries.items() if own and name in server.calls
        }
        self._places: Values = {"repo": str(root), "home": str(home), "python": sys.executable}
        self._env = scratch_environment(home) | fill(server.env, self._places)
        self._own_names = {entry.name for entry in root.iterdir()}

    def start_cold(self, number: int) -> None:
        """From a spawn with no index to one answer, for a server that need not build one first."""
        if self.server.unfinished is None:
            return
        for question, query in self._cold_queries(number):
            self._reset()
            started = time.perf_counter()
            with self._serve() as client:
                samples = self.arm.samples[_COLD_FIGURES[question]]
                self._ask(client, question, query, samples, started)

    def index(self, number: int = 0) -> None:
        """Build the index from nothing."""
        self._reset()
        samples, size_before = self.arm.samples, disk_mb(self._root, self._home)
        if self.server.index:
            command = fill(self.server.index, self._places)
            with Tether() as tether, samples["index"].timing():
                peak = peak_mb_of(command, self._root, self._env, tether.group)
            samples["peak"].first.append(peak)
        else:
            self.start(figure="index")
        samples["disk"].first.append(disk_mb(self._root, self._home) - size_before)
        if self.server.unfinished is None and self.server.index:
            # Its first answer comes after the whole index, so that counts as a part of it.
            for question, query in self._cold_queries(number):
                started = time.perf_counter() - samples["index"].first[-1] / 1000
                with self._serve() as client:
                    self._ask(client, question, query, samples[_COLD_FIGURES[question]], started)

    def start(self, figure: str = "start", with_common: bool = False) -> None:
        """From the spawn to the answer to the first question that the server has a tool for."""
        if not self._queries:
            raise NibError("The repository gave no query for any of the mapped calls.")
        question, queries = next(iter(self._queries.items()))
        started = time.perf_counter()
        with self._serve() as client:
            self._ask(client, question, queries[-1], self.arm.samples[figure], started)
            if with_common and "references" in self._queries:
                self._ask_about_common(client)

    def converse(self, with_repeats: bool) -> None:
        """In one server: every query once, then every query again, then edits."""
        with self._serve() as client:
            for question, queries in self._queries.items():
                for query in _for_a_while(queries):
                    self._ask(client, question, query, self.arm.samples[question])
            for question, queries in self._queries.items() if with_repeats else ():
                again = Samples()
                for query in _for_a_while(queries):
                    self._ask(client, question, query, again)
                self.arm.samples[question].repeats = again.first
            if "find_symbol" in self._queries:
                self._edit(client, self._work.edit, self.arm.samples["edit"])
            self.arm.samples["resident"].first.append(resident_mb(client.pid))

    def _cold_queries(self, number: int) -> Iterator[tuple[Question, Query]]:
        for question in _COLD_FIGURES:
            if queries := self._queries.get(question):
                yield question, queries[number % len(queries)]

    def _ask_about_common(self, client: StdioClient) -> None:
        """After one ordinary query, so that the time is not that of loading the server's code."""
        self._ask(client, "references", self._queries["references"][-1], Samples())
        self._ask(client, "references", self._work.common, self.arm.samples["common"])
        if "next_page" in self.server.calls:
            self._ask(client, "next_page", self._work.common, self.arm.samples["next_page"])

    def _ask(
        self,
        client: StdioClient,
        question: Question,
        query: Query,
        samples: Samples,
        started: float | None = None,
    ) -> None:
        tool, arguments = self._call_for(question, query.values)
        started = started or time.perf_counter()
        reply = client.call(tool, arguments)
        elapsed = milliseconds_since(started)
        is_unfinished = bool(self.server.unfinished and self.server.unfinished in reply.text)
        if reply.is_error or is_unfinished or query.expected not in reply.text:
            samples.failures.append(f"{tool} {str(arguments)[:200]}: {reply.text[:200]}")
        else:
            samples.first.append(elapsed)
            samples.reply_chars.append(len(reply.text))

    def _edit(self, client: StdioClient, edit: Edit, samples: Samples) -> None:
        """Rename a symbol, and ask for it until the reply places the new name in its file."""
        for number in _for_a_while(range(EDITS)):
            name = f"zq{number}renamed"
            tool, arguments = self._call_for("find_symbol", {"name": name, "path": edit.path})
            started = time.perf_counter()
            (self._root / edit.path).write_bytes(edit.before + name.encode() + edit.after)
            while not all(part in client.call(tool, arguments).text for part in (name, edit.path)):
                if time.perf_counter() - started > FRESH_SECONDS:
                    samples.failures.append(f"still stale after {FRESH_SECONDS} s")
                    return
                time.sleep(_POLL_SECONDS)
            samples.first.append(milliseconds_since(started))

    def _call_for(self, question: Question, values: Values) -> tuple[str, dict[str, Any]]:
        call = self.server.calls[question]
        return call.tool, fill(call.arguments, {**self._places, **values})

    def _serve(self) -> StdioClient:
        return StdioClient(fill(self.server.serve, self._places), cwd=self._root, env=self._env)

    def _reset(self) -> None:
        """Empty the home, and drop the folders that the server made in the repository."""
        made = [entry for entry in self._root.iterdir() if entry.name not in self._own_names]
        for folder in (self._home, *made):
            shutil.rmtree(folder, ignore_errors=True)
        self._home.mkdir(parents=True)
        for name, text in self.server.files.items():
            path = (self._home / name).resolve()
            if not path.is_relative_to(self._home):
                raise NibError(f"`files` may only write under the scratch home, not {name}.")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(fill(text, self._places), encoding="utf-8")
