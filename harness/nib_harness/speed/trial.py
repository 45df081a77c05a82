"""One server on one scratch copy of the repository."""

from __future__ import annotations

import os
import shutil
import sys
import time
from pathlib import Path
from typing import Any

from nib_harness.speed.figures import Arm, Samples, milliseconds_since
from nib_harness.speed.mapping import Question, Server, Values, fill
from nib_harness.speed.resources import disk_mb, peak_mb_of, resident_mb
from nib_harness.speed.workload import Edit, Query, Workload
from nib_harness.surfaces.stdio import StdioClient
from nib_indexer.base.errors import NibError
from nib_indexer.base.processes import Tether

EDITS = 10
FRESH_SECONDS = 5
_POLL_SECONDS = 0.02
_INHERITED = ("PATH", "LANG", "LC_ALL", "TMPDIR", "PYTHONPATH")


def scratch_environment(home: Path) -> dict[str, str]:
    """None of the user's keys, settings or caches."""
    inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return inherited | {"HOME": str(home)}


class Trial:
    """Every step adds its samples to `arm`."""

    def __init__(self, server: Server, arm: Arm, root: Path, home: Path, work: Workload) -> None:
        self.server = server
        self.arm = arm
        self._root = root
        self._home = home
        self._work = work
        self._places: Values = {"repo": str(root), "home": str(home), "python": sys.executable}
        self._env = scratch_environment(home) | fill(server.env, self._places)
        self._own_names = {entry.name for entry in root.iterdir()}

    def index(self) -> None:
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

    def start(self, figure: str = "start") -> None:
        """From the spawn to the answer to the first question that the server has a tool for."""
        asked = (name for name, queries in self._work.queries.items() if queries)
        question = next((name for name in asked if name in self.server.calls), None)
        if question is None:
            raise NibError("The repository gave no query for any of the mapped calls.")
        started = time.perf_counter()
        with self._serve() as client:
            query = self._work.queries[question][-1]
            self._ask(client, question, query, self.arm.samples[figure], started)

    def converse(self) -> None:
        """In one server: every query once, then every query again, then edits."""
        mapped = {
            name: own for name, own in self._work.queries.items() if name in self.server.calls
        }
        with self._serve() as client:
            for question, queries in mapped.items():
                for query in queries:
                    self._ask(client, question, query, self.arm.samples[question])
            for question, queries in mapped.items():
                again = Samples()
                for query in queries:
                    self._ask(client, question, query, again)
                self.arm.samples[question].repeats = again.first
            if "find_symbol" in mapped:
                self._edit(client, self._work.edit, self.arm.samples["edit"])
            self.arm.samples["resident"].first.append(resident_mb(client.pid))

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
        if reply.is_error or query.expected not in reply.text:
            samples.failures.append(f"{tool} {str(arguments)[:200]}: {reply.text[:200]}")
        else:
            samples.first.append(elapsed)
            samples.reply_chars.append(len(reply.text))

    def _edit(self, client: StdioClient, edit: Edit, samples: Samples) -> None:
        """Rename a symbol, and ask for it until the reply places the new name in its file."""
        for number in range(EDITS):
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
