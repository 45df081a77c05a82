"""The call graph, one step at a time."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from nib_indexer.analysis.clients import Clients
from nib_indexer.analysis.definitions import MAX_NAMESAKES, Definitions
from nib_indexer.analysis.steps import Node, Remark, Step, best_of_each, is_type, name_of
from nib_indexer.base.paths import source_first
from nib_indexer.frameworks.row import ROUTE
from nib_indexer.model.verdict import Doubt, Grade, Reason, Verdict

if TYPE_CHECKING:
    from nib_indexer.analysis.chain import Chain
    from nib_indexer.analysis.hierarchy import Hierarchy
    from nib_indexer.analysis.messages import Messages
    from nib_indexer.analysis.references import References
    from nib_indexer.analysis.routes import Routes
    from nib_indexer.model.facts import Symbol
    from nib_indexer.model.source import SourceFile, Use
    from nib_indexer.workspace.snapshot import Snapshot

_DOTTED_NAME = re.compile(r"[\w$.:>-]{1,60}")


@dataclass
class Outgoing:
    """Every call that a symbol makes, by where it leads."""

    ours: list[Step] = field(default_factory=list)
    external: list[Step] = field(default_factory=list)
    """Each at its call."""
    vague: list[str] = field(default_factory=list)
    """Names with too many definitions for a guess to help."""
    indirect: list[str] = field(default_factory=list)
    """Locals and parameters that are called."""


class Calls:
    def __init__(
        self,
        snapshot: Snapshot,
        chain: Chain,
        definitions: Definitions,
        references: References,
        hierarchy: Hierarchy,
        routes: Routes,
        messages: Messages,
    ) -> None:
        self._snapshot = snapshot
        self._chain = chain
        self._definitions = definitions
        self._references = references
        self._hierarchy = hierarchy
        self._routes = routes
        self._messages = messages
        self._clients = Clients(snapshot, routes)
        self._outgoing: dict[Symbol, Outgoing] = {}

    def users(self, node: Node, among: Collection[Symbol] = ()) -> list[Step]:
        """Return the code that may run differently if `node` changes."""
        if isinstance(node, str):
            return []
        uses = [] if node.kind == ROUTE else self._references.of(node, among)
        uses = [step for step in uses if step.kind != "import"]
        if self._references.was_cut and self._references.is_late:  # The answer is partial anyway.
            return uses
        return [*self.requests(node), *self._messages.senders(node), *uses]

    def requests(self, handler: Symbol) -> list[Step]:
        """Return the routes of a handler and, as guesses, the code whose URL fits one."""
        routes = self._routes.of(handler)
        own = [Step(handler, kind=ROUTE, callee=each.name, route=each) for each in routes]
        clients = (step for each in routes for step in self._clients.of(each))
        return own + best_of_each(clients, lambda step: (step.path, step.line))

    def callers(self, node: Node, among: Collection[Symbol] = ()) -> list[Step]:
        uses = self.users(node, among)
        calls = [step for step in uses if step.kind in ("call", ROUTE)]
        if not isinstance(node, str) and "accessor" in node.modifiers:
            # Reading a property calls it; naming it in its own setter's decorator does not.
            calls += (s for s in uses if s.kind == "use" and name_of(s.node) != node.qualified)
        return calls

    def callees(self, node: Node) -> list[Step]:
        """To call a type is to run its constructor, not all of its methods."""
        if isinstance(node, str):
            return []
        if is_type(node):
            return [Step(each) for each in self._hierarchy.constructors(node)]
        steps = self.outgoing(node).ours or self._implementations(node)
        return best_of_each(steps, lambda step: step.node)

    def _implementations(self, method: Symbol) -> list[Step]:
        """A call of a method that only declares itself goes on in those that replace it."""
        returns = self._snapshot.facts(method.path).returns.between(method.start, method.end)
        if method.kind != "method" or any(True for _ in returns):
            return []
        steps = [
            step._replace(remark=Remark.IMPLEMENTS)
            for step in self._hierarchy.overrides(method)
            if step.remark is not Remark.IN_A_BASE and not source_first(step.path)
        ]
        if len(steps) == 1 and method.is_declaration:
            return steps
        doubt = Reason(Doubt.DISPATCH, method.qualified.rpartition(".")[0])
        return [step._replace(reason=step.reason or doubt) for step in steps]

    def external(self, node: Node) -> list[Step]:
        """Return the calls that leave the repository."""
        if isinstance(node, str) or is_type(node):
            return []
        # What stands before the name only marks the symbol, as a decorator does.
        return [each for each in self.outgoing(node).external if each.offset >= node.name_start]

    def leaving(self, starts: Collection[Node], reached: Collection[Step]) -> list[Step]:
        """Return one call of each outside name, by `starts` or what they are proven to reach."""
        own = [step for node in starts for step in self.external(node)]
        further = [
            step._replace(via=each.node, depth=each.depth + 1)
            for each in reached
            if each.is_proven
            for step in self.external(each.node)
        ]
        return best_of_each([*own, *further], lambda step: step.callee)

    def outgoing(self, symbol: Symbol) -> Outgoing:
        if symbol not in self._outgoing:
            file, outgoing = self._snapshot.file(symbol.path), Outgoing()
            calls = file.calls_in(symbol.start, symbol.end)
            for use, verdict in zip(calls, self._chain.resolve(file, calls), strict=True):
                self._snapshot.checkpoint()
                self._sort_into(outgoing, file, use, verdict)
                outgoing.ours += self._messages.handlers(file, use)
            self._outgoing[symbol] = outgoing
        return self._outgoing[symbol]

    def _sort_into(self, outgoing: Outgoing, file: SourceFile, use: Use, verdict: Verdict) -> None:
        has_no_lead = not (verdict.is_settled or verdict.targets)
        if has_no_lead and len(self._snapshot.files_defining(use.name)) > MAX_NAMESAKES:
            outgoing.vague.append(use.name)
            return
        verdict = self._definitions.ranked(file, use, verdict)
        if not verdict.targets or verdict.grade is Grade.EXTERNAL:
            step = Step.at(file, use, verdict.reason)
            callee = verdict.package or _as_written(file, use)
            outgoing.external.append(step._replace(kind="external", callee=callee))
        elif symbol := verdict.targets[0].symbol:
            outgoing.ours.append(Step(symbol, verdict.reason, call_line=use.line))
        else:
            outgoing.indirect.append(use.name)


def _as_written(file: SourceFile, use: Use) -> str:
    """Return a callee with its receiver, if that is a plain name."""
    if use.receiver:
        written = file.span(use.receiver.receiver_start, use.end)
        if _DOTTED_NAME.fullmatch(written):
            return written
    return use.name
