"""Seeded questions drawn from a repository. No two are alike, so no cache of replies can help."""

from __future__ import annotations

import random
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from nib_harness.speed.mapping import Question, Values
from nib_indexer import is_test_path
from nib_indexer.base.errors import NibError
from nib_indexer.model.facts import CALLABLE_KINDS, TYPE_KINDS

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.workspace.snapshot import Snapshot

_TRIES_PER_QUERY = 50
_ISSUE_PARTS = 4
_WORD = re.compile(r"[A-Z]?[a-z]{2,}")
_FRAGMENT = re.compile(r"\w{4,}(?:\W{1,3}\w{2,})?")


@dataclass(frozen=True)
class Query:
    values: Values
    expected: str = ""
    """What a reply must contain to count as an answer."""

    def under(self, folder: str) -> Query:
        """The same question about a copy of the repository in `folder`."""
        if "path" not in self.values:
            return self
        return replace(self, values={**self.values, "path": f"{folder}/{self.values['path']}"})


@dataclass(frozen=True)
class Edit:
    """A file, split around the name of one of its functions or types."""

    path: str
    before: bytes
    after: bytes


@dataclass(frozen=True)
class Workload:
    queries: dict[Question, list[Query]]
    edit: Edit
    common: Query
    """A symbol whose name is in many files."""

    def under(self, folder: str) -> Workload:
        moved = {name: [each.under(folder) for each in own] for name, own in self.queries.items()}
        edit = replace(self.edit, path=f"{folder}/{self.edit.path}")
        return Workload(moved, edit, self.common.under(folder))


def draw_workload(
    snapshot: Snapshot,
    count: int,
    seed: int,
    edit_path: str | None,
    issues: list[str],
    common: str | None = None,
) -> Workload:
    """Draw up to `count` queries for each question. A small repository gives fewer."""
    draw = _Draw(snapshot, random.Random(seed))
    makers: dict[Question, Callable[[], Query | None]] = {
        "find_symbol": draw.symbol,
        "read_code": draw.symbol,
        "outline": draw.file,
        "definition": draw.call_site,
        "references": draw.shared_symbol,
        "callers": draw.shared_symbol,
        "search_text": draw.literal,
        "explore_phrase": draw.phrase,
        "explore_issue": (lambda: Query({"text": draw.rng.choice(issues)}))
        if issues
        else draw.issue,
    }
    queries = {name: list(islice(_distinct(make, count), count)) for name, make in makers.items()}
    return Workload(queries, draw.edit(edit_path), draw.common(common))


def _distinct(make: Callable[[], Query | None], count: int) -> Iterator[Query]:
    seen: list[Query] = []
    for _ in range(count * _TRIES_PER_QUERY):
        if (query := make()) and query not in seen:
            seen.append(query)
            yield query


class _Draw:
    """Picks functions and types outside of tests, each as likely as any other."""

    def __init__(self, snapshot: Snapshot, rng: random.Random) -> None:
        self.snapshot = snapshot
        self.rng = rng
        self.symbols = [
            symbol
            for path in snapshot.paths
            if not is_test_path(path)
            for symbol in snapshot.facts(path).symbols
            if symbol.kind in CALLABLE_KINDS | TYPE_KINDS
            and symbol.name.isidentifier()
            and not symbol.name.startswith("__")
        ]
        if not self.symbols:
            raise NibError("The repository has no functions or types to ask about. Pick another.")

    def symbol(self) -> Query:
        symbol = self._pick()
        return Query(_values_of(symbol), symbol.name)

    def shared_symbol(self) -> Query | None:
        """A symbol whose name occurs in another file too: a private one is too easy."""
        symbol = self._pick()
        is_shared = len(self.snapshot.files_with_word(symbol.name)) > 1
        return Query(_values_of(symbol)) if is_shared else None

    def file(self) -> Query:
        return Query({"path": self._pick().path})

    def call_site(self) -> Query | None:
        symbol = self._pick()
        file = self.snapshot.file(symbol.path)
        calls = file.calls_in(symbol.body, symbol.end)
        if not calls or not self.snapshot.files_defining((use := self.rng.choice(calls)).name):
            return None
        # Some servers take a regex with one group in place of a position, and want it unique.
        before = file.span(file.offset_of(use.line - 3), use.offset)
        around = f"{re.escape(before)}({re.escape(use.name)})"
        return Query({"path": file.path, "line": use.line, "name": use.name, "regex": around})

    def literal(self) -> Query | None:
        """One or two words as they stand in some line of code."""
        symbol = self._pick()
        line = self.rng.randint(symbol.line, symbol.end_line)
        fragments = _FRAGMENT.findall(self.snapshot.file(symbol.path).lines[line - 1])
        if not fragments:
            return None
        text = self.rng.choice(fragments)
        return Query({"text": text, "regex": re.escape(text)})

    def phrase(self) -> Query:
        symbol = self._pick()
        doc = self.snapshot.file(symbol.path).doc(symbol)
        words = _WORD.findall(f"{doc} {symbol.qualified} {symbol.path}")
        return Query({"text": " ".join(words[: self.rng.randint(4, 8)]) or symbol.name})

    def issue(self) -> Query:
        """Prose, code and a traceback, at about the length of a real report."""
        parts = []
        for symbol in (self._pick() for _ in range(_ISSUE_PARTS)):
            file = self.snapshot.file(symbol.path)
            code = file.span(symbol.head, symbol.end)[:250]
            frame = f'File "{symbol.path}", line {symbol.line}, in {symbol.name}'
            parts.append(f"{file.doc(symbol)[:200]}\n```\n{code}\n```\n{frame}")
        return Query({"text": "\n\n".join(parts)})

    def edit(self, path: str | None) -> Edit:
        """In the given file, or else in the one whose code runs longest."""
        last = max(self.symbols, key=lambda each: each.end)
        path = self.snapshot.relative(path) if path else last.path
        symbols = [symbol for symbol in self.symbols if symbol.path == path]
        if not symbols:
            raise NibError(
                f"--edit needs a source file with a function or type; {path} is not one."
            )
        symbol = self.rng.choice(symbols)
        data, start = self.snapshot.data(path), symbol.name_start
        return Edit(path, data[:start], data[start + len(symbol.name.encode()) :])

    def common(self, qualified: str | None) -> Query:
        """The named symbol, or else the callable whose name the most files hold."""
        if qualified is None:
            symbols = [s for s in self.symbols if s.kind in CALLABLE_KINDS] or self.symbols
        elif not (symbols := [each for each in self.symbols if each.qualified == qualified]):
            raise NibError(f"--common needs a function or type outside tests; {qualified} is none.")
        holders = cache(self.snapshot.count_files_with_word)
        return Query(_values_of(max(symbols, key=lambda symbol: holders(symbol.name))))

    def _pick(self) -> Symbol:
        return self.rng.choice(self.symbols)


def _values_of(symbol: Symbol) -> Values:
    return {
        "path": symbol.path,
        "line": symbol.line,
        "name": symbol.name,
        "qualified": symbol.qualified,
        "slashed": symbol.qualified.replace(".", "/"),
        "kind": symbol.kind,
    }
