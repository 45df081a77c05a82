"""The questions that span files. Every tool asks them of one `Analysis`."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal

from nib_indexer.analysis.account import Accounts
from nib_indexer.analysis.calls import Calls
from nib_indexer.analysis.chain import Chain, Consult
from nib_indexer.analysis.changes import Changes
from nib_indexer.analysis.changes_in_roots import changes_in_roots
from nib_indexer.analysis.definitions import Definitions
from nib_indexer.analysis.exports import exported
from nib_indexer.analysis.exposure import Exposure, exposures
from nib_indexer.analysis.hierarchy import Hierarchy
from nib_indexer.analysis.impact import Impact, impact_of
from nib_indexer.analysis.imports import Imports
from nib_indexer.analysis.messages import Messages
from nib_indexer.analysis.references import References
from nib_indexer.analysis.routes import Routes
from nib_indexer.analysis.steps import Covers, Follow, Node, Step, path_of, symbols_among
from nib_indexer.analysis.suites import Suites
from nib_indexer.analysis.tests import Selection, select_tests
from nib_indexer.analysis.third_party import ThirdParty
from nib_indexer.analysis.walk import Walk
from nib_indexer.resolve.cache import CachingResolver
from nib_indexer.workspace.roots.entering import EnteringView
from nib_indexer.workspace.roots.view import View

if TYPE_CHECKING:
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.ids import SymbolId
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.model.verdict import Verdict
    from nib_indexer.resolve.protocol import Resolver
    from nib_indexer.workspace.dependencies import Mention
    from nib_indexer.workspace.snapshot import Snapshot

Relation = Literal[
    "callers", "callees", "bases", "subclasses", "overrides", "imports", "importers", "tests"
]


class Analysis:
    """Made for one call and used by one thread, so that its parts share what they work out."""

    def __init__(self, snapshot: Snapshot, resolvers: Sequence[Resolver] = ()) -> None:
        """`resolvers` are asked, in order, about what neither the syntax nor SCIP settles."""
        self.snapshot = snapshot = View.of(snapshot)
        self._syntax = syntax = CachingResolver(snapshot)
        self._chain = chain = Chain(snapshot, syntax, [*_scip(snapshot), *resolvers])
        self.definitions = Definitions(snapshot, syntax, chain)
        self.references = References(snapshot, syntax, chain)
        self.accounts = Accounts(snapshot, self.references)
        self.hierarchy = Hierarchy(snapshot, syntax, chain)
        self.imports = Imports(snapshot, syntax, chain)
        self.third_party = ThirdParty(snapshot, syntax, chain)
        self.routes = Routes(snapshot, syntax)
        self.messages = Messages(snapshot, syntax)
        self.calls = Calls(
            snapshot,
            chain,
            self.definitions,
            self.references,
            self.hierarchy,
            self.routes,
            self.messages,
        )
        self.suites = Suites(snapshot, self.hierarchy)

    def about(self, nodes: Collection[Node]) -> Analysis:
        """Return the analysis for a subject. One in a dependency must be seen from the inside."""
        is_installed = any(self.snapshot.package_of(path_of(node)) for node in nodes)
        return Analysis(EnteringView.around(self.snapshot)) if is_installed else self

    def verdicts(
        self, file: SourceFile, uses: Sequence[Use], consult: Consult = Consult.UNLESS_SETTLED
    ) -> list[Verdict]:
        return self._chain.resolve(file, uses, consult)

    def identity(self, symbol: Symbol) -> SymbolId:
        return self._syntax.identity(symbol)

    def are_unrelated(self, namesakes: Sequence[Symbol]) -> bool:
        return self._syntax.are_unrelated(namesakes)

    def outermost(self, namesakes: Sequence[Symbol]) -> list[Symbol]:
        """Leave out those that only share an address because what holds them has no name."""
        named = [each for each in namesakes if not self._syntax.is_in_unnamed_scope(each)]
        return named or list(namesakes)

    def exposures(self, symbol: Symbol) -> list[Exposure]:
        """Return the ways in which a symbol may be reached although no code names it."""
        return list(exposures(self.snapshot, self._syntax, symbol))

    def exported(self, mention: Mention) -> list[Symbol]:
        return exported(self.snapshot, mention)

    def walk(self) -> Walk:
        return Walk(self.snapshot, self.references)

    def follow(self, relation: Relation, subject: Collection[Node] = ()) -> Follow:
        """Return one step along a relation. Overloads within `subject` are not told apart."""
        among = symbols_among(subject)
        steps: dict[Relation, Follow] = {
            "callers": partial(self.calls.callers, among=among),
            "callees": self.calls.callees,
            "bases": self.hierarchy.bases,
            "subclasses": self.hierarchy.subtypes,
            "overrides": self.hierarchy.overrides,
            "imports": lambda node: self.imports.imported(path_of(node)),
            "importers": lambda node: self.imports.importers(path_of(node)),
            "tests": partial(self.calls.users, among=among),
        }
        return steps[relation]

    def tests(self, walk: Walk, subject: Collection[Node], depth: int, covers: Covers) -> Selection:
        return select_tests(self, walk, map(Step, subject), depth, covers)

    def changes_since(self, base: str, covers: Covers) -> Changes:
        return changes_in_roots(self.snapshot, base, covers)

    def impact(self, changes: Changes, walk: Walk) -> Impact:
        return impact_of(self, changes, walk)


def _scip(snapshot: Snapshot) -> list[Resolver]:
    if not snapshot.views.get("scip", {}).get("files"):
        return []
    from nib_indexer.resolve.scip.resolver import ScipResolver  # Others need not load SQLite.

    return [ScipResolver(snapshot)]
