"""Finds the uses of a symbol: every occurrence of one of its names, resolved and compared."""

from __future__ import annotations

import itertools
import math
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from nib_indexer.analysis.steps import Covers, Step, everywhere
from nib_indexer.analysis.templates import dialect_of, template_spellings, template_uses
from nib_indexer.analysis.usage import Usage
from nib_indexer.base import limits
from nib_indexer.base.caches import Lru
from nib_indexer.base.paths import source_first
from nib_indexer.base.sorted_paths import parent_of
from nib_indexer.model.verdict import SYNTAX, Doubt, Grade, Link, Reason, Target, Verdict

if TYPE_CHECKING:
    from nib_indexer.analysis.chain import Chain
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot


_ACCOUNT_SECONDS = 0.5
"""What it is worth to have no line unchecked, when the page is full already."""
_SECONDS_TO_REPLY = 3.0
_KEPT_WORK = 100_000
_LEAST_WORK_TO_KEEP = 200
_PREFETCHED_FILES = 64


class References:
    def __init__(self, snapshot: Snapshot, syntax: SyntaxResolver, chain: Chain) -> None:
        self._seconds = limits.PARTIAL_ANSWER_SECONDS - _SECONDS_TO_REPLY
        self._for_now = math.inf
        self.was_cut = False
        """Whether the deadline has stopped any search."""
        self._snapshot = snapshot
        self._syntax = syntax
        self._chain = chain
        self._searches: dict[tuple[frozenset[Symbol], Covers], Usage] = {}
        self._kept: Lru[Usage] = snapshot.cached(("usages", len(chain)), lambda: Lru(_KEPT_WORK))

    def stop_after(self, seconds: float) -> None:
        """End searches once the call has taken this long."""
        self._seconds = min(self._seconds, seconds)

    @contextmanager
    def stopping_after(self, seconds: float) -> Iterator[None]:
        """Do as `stop_after` does, for a while only."""
        self._for_now = seconds
        try:
            yield
        finally:
            self._for_now = math.inf

    @property
    def is_late(self) -> bool:
        return self._chain.call.elapsed > min(self._seconds, self._for_now)

    def of(self, symbol: Symbol, among: Collection[Symbol] = ()) -> list[Step]:
        """Return the uses of a symbol, with those of its overloads if it is `among` them."""
        if symbol not in among:
            return self.search([symbol]).steps
        identity = self._syntax.identity
        wanted = identity(symbol).overload_set
        namesakes = (each for each in among if each.name == symbol.name)
        return self.search([s for s in namesakes if identity(s).overload_set == wanted]).steps

    def search(self, symbols: Sequence[Symbol], covers: Covers = everywhere) -> Usage:
        """Find the uses of symbols of one name, which need not be told from each other."""
        return self._advance(self._usage(symbols, covers, goes_on=False), lambda: False)

    def page(self, symbols: Sequence[Symbol], covers: Covers, start: int, end: int) -> Usage:
        """Search until the lines of one page are settled, and it is known that more follow."""
        usage = self._usage(symbols, covers, goes_on=start > 0)
        call, leisure = self._chain.call, 0 if start else _ACCOUNT_SECONDS
        return self._advance(usage, lambda: usage.settled > end and call.elapsed > leisure)

    def _usage(self, symbols: Sequence[Symbol], covers: Covers, goes_on: bool) -> Usage:
        """A question that was answered in full starts anew: a language server may be up by now."""
        key = frozenset(symbols), covers
        if key not in self._searches:
            kept = self._kept.get(key)
            if kept is not None and (goes_on or (kept.unchecked and not kept.awaits_verdicts)):
                self._searches[key] = kept.copy()
            else:
                files = self._likeliest_first(symbols[0], self._candidates(symbols, covers))
                self._searches[key] = Usage(symbols, covers, deque(files))
        return self._searches[key]

    def _advance(self, usage: Usage, is_enough: Callable[[], bool]) -> Usage:
        subject, work_before = _Subject(self._syntax, usage.symbols), usage.work
        try:
            for number in itertools.count():
                if not usage.unchecked or is_enough():
                    break
                if self.is_late:
                    self.was_cut = True
                    usage.end_round()
                    break
                if number % _PREFETCHED_FILES == 0:
                    ahead = itertools.islice(usage.unchecked, _PREFETCHED_FILES)
                    self._snapshot.prefetch(path for path, _ in ahead)
                self._check_next(usage, subject)
        finally:
            if usage.work > max(work_before, _LEAST_WORK_TO_KEEP):
                key, weight = (frozenset(usage.symbols), usage.covers), len(usage.unchecked)
                self._kept.put(key, usage.copy(), usage.work + weight)
        return usage

    def _check_next(self, usage: Usage, subject: _Subject) -> None:
        self._snapshot.checkpoint()
        path, names = usage.unchecked[0]
        file = self._snapshot.file(path)
        seen = [use for name in names for use in file.uses_of(name)]
        uses = [use for use in seen if use.kind != "definition"]
        steps, external = [], []
        verdicts = self._chain.resolve(file, uses, matters=partial(subject.doubts, file))
        for use, verdict in zip(uses, verdicts, strict=True):
            if link := subject.link(file, use, verdict):
                steps.append(subject.step(file, use, link))
            elif verdict.grade is Grade.EXTERNAL:
                external.append(Step(path, line=use.line))
        usage.awaits_verdicts |= any(verdict.is_pending for verdict in verdicts)
        symbol = usage.symbols[0]
        for at, doubt in (e for s in usage.symbols for e in self._syntax.injections(file, s)):
            steps.append(Step(file.enclosing(at) or path, doubt, "use", at, file.line_of(at)))
        if dialect := dialect_of(path, self._snapshot.family_of(symbol.path)):
            steps += template_uses(file, dialect, symbol)
        usage.check_off(seen, steps, external)

    def _likeliest_first(
        self, symbol: Symbol, files: dict[str, list[str]]
    ) -> list[tuple[str, list[str]]]:
        """Source before tests; in each, first those beside the symbol or that name its owner."""
        owners, folder = symbol.qualified.split(".")[-2:-1], parent_of(symbol.path)
        near = {path for owner in owners for path in self._snapshot.files_with_word(owner)}

        def distance(path: str) -> tuple[bool, int, bool, str]:
            is_near = path in near or parent_of(path) == folder
            return path != symbol.path, source_first(path), not is_near, path

        return [(path, files[path]) for path in sorted(files, key=distance)]

    def _candidates(self, symbols: Sequence[Symbol], covers: Covers) -> dict[str, list[str]]:
        """Return the files that could name the symbols, each with the names to look for."""
        family = self._snapshot.family_of(symbols[0].path)
        is_local = all(map(self._syntax.is_local, symbols))
        names = dict.fromkeys(name for each in symbols for name in self._syntax.spellings(each))
        found: dict[str, list[str]] = {}
        for name in names:
            paths = {s.path for s in symbols} if is_local else self._snapshot.files_with_word(name)
            for path in paths:
                if self._snapshot.family_of(path) == family and covers(path):
                    found.setdefault(path, []).append(name)
        for name in () if is_local else template_spellings(symbols[0], family):
            for path in self._snapshot.files_with_word(name):
                if dialect_of(path, family) and covers(path):
                    found.setdefault(path, [])
        return found


class _Subject:
    """The symbols that a search is for, and the test of whether a use reaches them."""

    def __init__(self, syntax: SyntaxResolver, symbols: Sequence[Symbol]) -> None:
        self.symbols = symbols
        self._syntax = syntax
        self._name = symbols[0].name
        self._is_replaced: dict[Symbol, bool] = {}
        self._identities = set(map(syntax.identity, symbols))
        owner = syntax.owner(symbols[0]) if syntax.is_constructor(symbols[0]) else None
        self._constructed = _Subject(syntax, [owner]) if owner else None

    def __contains__(self, symbol: Symbol | None) -> bool:
        if symbol is None or symbol.name != self._name:
            return False
        return symbol in self.symbols or self._syntax.identity(symbol) in self._identities

    def link(self, file: SourceFile, use: Use, verdict: Verdict) -> Link | None:
        """Say whether a use reaches the subject, and with what doubt."""
        if verdict.grade is not Grade.EXTERNAL and self._has_any(verdict.symbols):
            is_ours = verdict.grade is Grade.ONE_OF and self._has_all(verdict.targets)
            return Link(self.symbols[0], None if is_ours else verdict.reason)
        if link := self._construction(file, use, verdict):
            return link
        if use.is_label and verdict.source != SYNTAX:
            return None
        for symbol in self.symbols:
            if reason := self._syntax.may_mean(file, use, verdict, symbol):
                return Link(symbol, reason)
        return self._dispatch(verdict)

    def step(self, file: SourceFile, use: Use, link: Link) -> Step:
        """`Timer t(1)` only uses the type, but it calls the constructor."""
        step = Step.at(file, use, link.reason)
        is_run = self._constructed and file.facts.call_of(use.end)
        return step._replace(kind="call") if is_run else step

    def doubts(self, file: SourceFile, use: Use, verdict: Verdict) -> bool:
        """Whether a use would be listed as a guess."""
        link = self.link(file, use, verdict)
        return link is not None and not link.is_proven

    def _dispatch(self, verdict: Verdict) -> Link | None:
        """A compiler names a member but not the receiver, which may be of any subtype."""
        if verdict.source == SYNTAX or verdict.receiver:
            return None
        for member in (each for each in verdict.symbols if each.name == self._name):
            if member not in self._is_replaced:
                others = [*self._syntax.overrides(member)]
                # Assigning a base's field only seems to define another.
                others += self._syntax.overridden(member) if member.is_attribute else ()
                self._is_replaced[member] = self._has_any(link.symbol for link in others)
            if self._is_replaced[member] and (owner := self._syntax.owner(member)):
                return Link(self.symbols[0], Reason(Doubt.DISPATCH, owner.name))
        return None

    def _construction(self, file: SourceFile, use: Use, verdict: Verdict) -> Link | None:
        """Calling a type runs a constructor, whose own name need not be written there."""
        if self._constructed is None:
            return None
        unsure = Reason(Doubt.OVERLOADED, self._name)
        if rivals := [each for each in verdict.constructors if each.name == self._name]:
            if not self._has_any(rivals):
                return None
            is_ours = all(each in self for each in rivals)
            return Link(self.symbols[0], verdict.reason or (None if is_ours else unsure))
        is_made = file.facts.call_of(use.end) is not None
        of_type = self._constructed.link(file, use, verdict) if is_made else None
        return of_type and Link(self.symbols[0], of_type.reason or unsure)

    def _has_all(self, targets: Sequence[Target]) -> bool:
        return len(targets) > 1 and all(each.symbol in self for each in targets)

    def _has_any(self, symbols: Iterable[Symbol]) -> bool:
        return any(each in self for each in symbols)
