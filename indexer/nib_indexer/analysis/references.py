"""Finds the uses of a symbol: every occurrence of one of its names, resolved and compared."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING

from nib_indexer.analysis.steps import Covers, Step, best_of_each, everywhere
from nib_indexer.languages import family_of, is_test_path
from nib_indexer.model.verdict import SYNTAX, Doubt, Grade, Link, Reason, Target, Verdict

if TYPE_CHECKING:
    from nib_indexer.analysis.chain import Chain
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.resolve.syntax import SyntaxResolver
    from nib_indexer.workspace.snapshot import Snapshot


@dataclass
class Usage:
    """What a search found, and what it saw on the way."""

    steps: list[Step] = field(default_factory=list)
    """Proven ones first, then source before tests."""
    seen: dict[str, list[Use]] = field(default_factory=dict)
    """For each file that was checked, every use of the names, whatever it means."""
    external: list[Step] = field(default_factory=list)
    """The uses that were taken for a library's."""
    unchecked: set[str] = field(default_factory=set)
    """The files for which the time ran out."""

    @cached_property
    def lines(self) -> list[Step]:
        """The best step on each line."""
        return best_of_each(self.steps, lambda step: (step.path, step.line))


class References:
    def __init__(self, snapshot: Snapshot, syntax: SyntaxResolver, chain: Chain) -> None:
        self._snapshot = snapshot
        self._syntax = syntax
        self._chain = chain
        self._searches: dict[tuple[frozenset[Symbol], Covers], Usage] = {}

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
        key = frozenset(symbols), covers
        if key not in self._searches:
            self._searches[key] = self._search(_Subject(self._syntax, symbols), covers)
        return self._searches[key]

    def _search(self, subject: _Subject, covers: Covers) -> Usage:
        usage = Usage()
        for path, names in self._candidates(subject.symbols, covers).items():
            if self._snapshot.out_of_time:
                usage.unchecked.add(path)
                continue
            self._snapshot.checkpoint()
            file = self._snapshot.file(path)
            usage.seen[path] = [use for name in names for use in file.uses_of(name)]
            uses = [use for use in usage.seen[path] if use.kind != "definition"]
            verdicts = self._chain.resolve(file, uses, matters=partial(subject.doubts, file))
            for use, verdict in zip(uses, verdicts, strict=True):
                if link := subject.link(file, use, verdict):
                    usage.steps.append(Step.at(file, use, link.reason))
                elif verdict.grade is Grade.EXTERNAL:
                    usage.external.append(Step(path, line=use.line))
        usage.steps.sort(
            key=lambda at: (not at.is_proven, is_test_path(at.path), at.path, at.offset)
        )
        return usage

    def _candidates(self, symbols: Sequence[Symbol], covers: Covers) -> dict[str, list[str]]:
        """Return the files that could name the symbols, each with the names to look for."""
        family = family_of(symbols[0].path)
        is_local = all(map(self._syntax.is_local, symbols))
        names = dict.fromkeys(name for each in symbols for name in self._syntax.spellings(each))
        found: dict[str, list[str]] = {}
        for name in names:
            paths = {s.path for s in symbols} if is_local else self._snapshot.files_with_word(name)
            for path in paths:
                if family_of(path) == family and covers(path):
                    found.setdefault(path, []).append(name)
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
        for symbol in self.symbols:
            if reason := self._syntax.may_mean(file, use, verdict, symbol):
                return Link(symbol, reason)
        return self._dispatch(verdict)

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
        of_type = self._constructed.link(file, use, verdict) if use.kind == "call" else None
        return of_type and Link(self.symbols[0], of_type.reason or unsure)

    def _has_all(self, targets: Sequence[Target]) -> bool:
        return len(targets) > 1 and all(each.symbol in self for each in targets)

    def _has_any(self, symbols: Iterable[Symbol]) -> bool:
        return any(each in self for each in symbols)
