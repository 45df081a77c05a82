"""One step from some code towards the tests that run it, with the odds that it is taken."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterator
from posixpath import basename, dirname
from typing import TYPE_CHECKING, NamedTuple

from nib_indexer.analysis.exposure import Way
from nib_indexer.analysis.steps import Node, Step, symbols_among
from nib_indexer.base.paths import is_test_path
from nib_indexer.frameworks.row import ROUTE
from nib_indexer.model.facts import CALLABLE_KINDS, Symbol
from nib_indexer.model.verdict import Doubt, Reason
from nib_indexer.ranking.index.roles import is_data, is_prose
from nib_indexer.ranking.index.terms import parts_of

if TYPE_CHECKING:
    from nib_indexer.analysis import Analysis

_CALL, _MENTION, _IN_A_TYPE = 0.85, 0.6, 0.2
_IN_TEST_CODE = 0.95
_DISPATCH, _REQUEST, _LINK = 0.7, 0.95, 0.05
_BY_A_FRAMEWORK, _BY_IMPORT = 0.4, 0.15
_SURE_ENOUGH = 0.5
_MAX_SPELLING_FILES = 60
_NO_FRAMEWORK = (Way.EXPORTED, Way.TEST, Way.CONSTRUCTOR, Way.OVERRIDE)


class Lead(NamedTuple):
    step: Step
    odds: float


class Leads:
    def __init__(self, analysis: Analysis, subject: Collection[Symbol]) -> None:
        self._analysis = analysis
        self._snapshot = analysis.snapshot
        self._suites = analysis.suites
        self._subject = subject
        self._known: dict[Node, list[Lead]] = {}
        self.ends: set[Symbol] = set()
        """What only a framework is seen to call."""

    def __contains__(self, node: Node) -> bool:
        return node in self._known

    def __getitem__(self, node: Node) -> list[Lead]:
        if node not in self._known:
            leads = self._of_file(node) if isinstance(node, str) else self._of_symbol(node)
            self._known[node] = [each for each in leads if each.step.node != node]
        return self._known[node]

    def _of_symbol(self, symbol: Symbol) -> Iterator[Lead]:
        holder = None if symbol.kind == ROUTE else self._suites.holder(symbol)
        is_test_code = self._suites.is_test_code(symbol)
        if holder and not holder.is_type and holder.kind != "module":
            yield Lead(Step(holder, offset=symbol.start), _IN_TEST_CODE if is_test_code else _CALL)
            if is_test_code and self._suites.is_case(holder):
                return
        users = self._analysis.calls.users(symbol, self._subject)
        uses = [self.in_handler(step) for step in users if step.kind != ROUTE]
        leads = [Lead(step, self._odds(symbol, step)) for step in uses]
        yield from leads
        if messages := self._analysis.messages.taken_by(symbol) if holder else []:
            yield from (Lead(Step(e, Reason(Doubt.REGISTERED, e.name)), _CALL) for e in messages)
        elif holder and symbol.kind == "field" and not symbol.is_attribute:
            yield Lead(Step(holder, Reason(Doubt.UNCALLED, holder.name)), _BY_A_FRAMEWORK)
        elif len(uses) < len(users):
            if not any(self._suites.is_test_code(step.node) for step in uses):
                self.ends.add(symbol)
                yield from self._sent_by(symbol)
                yield from self._unseen(symbol, holder)
        elif not any(_is_a_use(symbol, each) for each in leads) and self._is_exposed(symbol):
            self.ends.add(symbol)
            yield from self._unseen(symbol, holder)

    def _is_exposed(self, symbol: Symbol) -> bool:
        is_run = symbol.kind in CALLABLE_KINDS or symbol.is_type
        return is_run and any(e.way not in _NO_FRAMEWORK for e in self._analysis.exposures(symbol))

    def _sent_by(self, handler: Symbol) -> Iterator[Lead]:
        """A handler that only hands a message on is tested by sending that."""
        file, messages = self._snapshot.file(handler.path), self._analysis.messages
        for call in file.calls_in(handler.start, handler.end):
            for receiver in symbols_among(step.node for step in messages.handlers(file, call)):
                for each in messages.taken_by(receiver):
                    yield Lead(Step(each, Reason(Doubt.SENT, each.name)), _DISPATCH)

    def _odds(self, symbol: Symbol, step: Step) -> float:
        in_test = self._suites.is_test_code(step.node)
        if step.reason and step.reason.doubt is Doubt.URL:
            return _REQUEST if in_test else _LINK
        if not isinstance(step.node, str) and step.node.kind in ("type", "interface"):
            return _IN_A_TYPE
        is_run = step.kind == "call" or not symbol.is_type
        odds = (_IN_TEST_CODE if in_test else _CALL) if is_run else _MENTION
        if step.reason is None:
            return odds
        if step.reason.doubt is Doubt.DISPATCH:
            return odds * _DISPATCH
        return odds * self._odds_of_a_namesake(symbol, step)

    def _odds_of_a_namesake(self, symbol: Symbol, step: Step) -> float:
        """A name tells more if it is long and few things have it, or if its owner is named too."""
        rivals = max(self._snapshot.cached((Leads, symbol.name), lambda: self._rivals(symbol)), 1)
        odds = (0.8 if len(parts_of(symbol.name.encode())) > 1 else 0.35) / rivals
        owner = symbol.qualified.split(".")[-2:][0]
        receiver = step.reason.subject if step.reason else ""
        if owner != symbol.name and (
            not set(parts_of(owner.encode())).isdisjoint(parts_of(receiver.encode()))
            or owner.encode() in self._snapshot.file(step.path).data
        ):
            return math.pow(odds, 0.4)
        return odds

    def _rivals(self, symbol: Symbol) -> int:
        return len(self._snapshot.files_defining(symbol.name))

    def in_handler(self, step: Step) -> Step:
        """A use in a handler that has no name belongs to its route."""
        node, routes = step.node, self._analysis.routes
        if is_test_path(step.path) or not self._snapshot.facts(step.path).is_parsed:
            return step
        for route in routes.unnamed_in(step.path):
            start, end = route.span
            if start <= step.offset < end and (isinstance(node, str) or node.start <= start):
                return step._replace(node=routes.handler_of(route))
        return step

    def _unseen(self, symbol: Symbol, holder: Symbol | None) -> Iterator[Lead]:
        """A framework finds code by its class, by what it is declared for, or by its name."""
        if holder and holder.is_type:
            yield Lead(Step(holder, Reason(Doubt.UNCALLED, holder.name)), _BY_A_FRAMEWORK)
            return
        for each in self._declared_for(symbol):
            yield Lead(Step(each, Reason(Doubt.REGISTERED, each.name)), _BY_A_FRAMEWORK / 2)
        for name in dict.fromkeys((symbol.name, _stem(symbol.path))):
            yield from self._spellings(name, rf"(?:[\w.:]+[.:])?{re.escape(name)}", _BY_A_FRAMEWORK)
        if not is_test_path(symbol.path):
            yield Lead(Step(symbol.path, Reason(Doubt.LOADED, symbol.path)), _BY_A_FRAMEWORK)

    def _declared_for(self, symbol: Symbol) -> list[Symbol]:
        """Return what its decorators and the type arguments of its bases name."""
        file = self._snapshot.file(symbol.path)
        spans = [(symbol.start, symbol.head)]
        for start, end in file.base_spans(symbol) if symbol.is_type else ():
            spans += [(name[1], end) for name in file.dotted_name((start, end))[-1:]]
        uses = [use for span in spans for use in file.uses_in(*span)]
        verdicts = self._analysis.verdicts(file, uses)
        return [each for verdict in verdicts if verdict.is_proven for each in verdict.symbols]

    def _of_file(self, path: str) -> Iterator[Lead]:
        """A module's top level runs for its importers, and a template for those that name it."""
        language = self._snapshot.language_of(path)
        if language and not language.layout:
            for step in self._analysis.imports.importers(path):
                odds = _MENTION if is_test_path(step.path) else _BY_IMPORT
                yield Lead(Step(step.path, step.reason or Reason(Doubt.LOADED, path)), odds)
            return
        stem, folder = _stem(path), basename(dirname(path))
        name, within = re.escape(stem), re.escape(folder)
        pattern = rf"(?:[\w./-]*{within}[/.]_?{name}(?:\.\w+)*|{re.escape(basename(path))})"
        yield from self._spellings(stem, pattern, _CALL)
        for action in self._snapshot.definitions(stem):
            if action.kind == "method" and _stem(action.path).startswith(f"{folder}_"):
                yield Lead(Step(action, Reason(Doubt.SPELLED, stem)), _DISPATCH)

    def _spellings(self, name: str, pattern: str, odds: float) -> Iterator[Lead]:
        """Yield the code that has a string of this form."""
        word = max(re.findall(r"\w+", name), key=len, default="")
        paths = self._snapshot.files_with_word(word) if word else []
        string = re.compile(rf"""["']{pattern}["']""".encode())
        for path in paths if len(paths) <= _MAX_SPELLING_FILES else ():
            if is_prose(path) or is_data(path):
                continue
            for found in string.finditer(self._snapshot.data(path)):
                node = self._snapshot.file(path).enclosing(found.start()) or path
                yield Lead(Step(node, Reason(Doubt.SPELLED, name), offset=found.start()), odds)


def _is_a_use(symbol: Symbol, lead: Lead) -> bool:
    """A line at the top of a file may only register it, and a namesake may only call its base."""
    node = lead.step.node
    return lead.odds > _SURE_ENOUGH and not isinstance(node, str) and node.name != symbol.name


def _stem(path: str) -> str:
    return basename(path).partition(".")[0].lstrip("_")
